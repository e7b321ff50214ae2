"""Outcomes of earlier runs, one JSON file each.

The cache is the user's own, never the checked folder's, so a paper cannot bring one along.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evoproof.audit.sources import fingerprint
from evoproof.errors import InputError
from evoproof.files import write_together

KEPT_DAYS = 30
_OWN_NAME = re.compile(r"[0-9a-f]{62}\.json|\.evoproof-[0-9a-f]{16}\.tmp")


def cache_folder() -> Path:
    """`$EVOPROOF_CACHE`, or else `evoproof` in the user's cache folder."""
    user = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("EVOPROOF_CACHE") or Path(user, "evoproof")).absolute()


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()


@dataclass(frozen=True)
class Entry:
    """A place in the cache. Whatever goes wrong there costs time, never a run."""

    path: Path | None

    @classmethod
    def of(cls, *key: Any, enabled: bool) -> Entry:
        if not enabled:
            return cls(None)
        digest = _digest([fingerprint(), key])
        return cls(cache_folder() / digest[:2] / f"{digest[2:]}.json")

    def get(self) -> Any:
        """What was put here, or None."""
        with suppress(OSError, ValueError):
            match self.path and json.loads(self.path.read_bytes()):
                case {"value": value, "digest": digest} if digest == _digest(value):
                    return value
        return None

    def put(self, value: Any) -> None:
        if self.path:
            with suppress(InputError, OSError):
                # A manuscript under review is confidential, and so are its formulas.
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_together({self.path: json.dumps({"value": value, "digest": _digest(value)})})


def forget_old() -> None:
    """Remove every old entry, and what a killed run left half written. Other files are not ours."""
    oldest = time.time() - KEPT_DAYS * 86_400
    with suppress(OSError):
        for path in cache_folder().glob("[0-9a-f][0-9a-f]/*"):
            with suppress(OSError):  # another run may have removed it
                if _OWN_NAME.fullmatch(path.name) and path.stat().st_mtime < oldest:
                    path.unlink()
