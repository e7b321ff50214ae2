"""The code that a cached answer depends on: evoproof, its libraries and the bundled audits."""

from __future__ import annotations

import hashlib
import os
import platform
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import evoproof

PACKAGE = Path(evoproof.__file__).resolve().parent
BUNDLED = ("teytaud_2006/audit_teytaud.py", "valiant_2011/audit_valiant.py")


def bundled_folder() -> Path:
    """Where the two bundled audits are: inside the package in a wheel, beside it in a checkout."""
    inside = PACKAGE / "properties"
    return inside if inside.is_dir() else PACKAGE.parent / "properties"


def is_bundled(path: Path) -> bool:
    return any(path.resolve() == bundled_folder() / name for name in BUNDLED)


@cache
def fingerprint() -> str:
    """A digest of evoproof's own source, and of the versions of Python and of every installed library."""
    libraries = {path.name for folder in sys.path for path in Path(folder).glob("*.*-info")}
    versions = " ".join([sys.version, platform.machine(), *sorted(libraries)])
    return hashlib.sha256(os.fsencode(versions + digest_of(PACKAGE))).hexdigest()


def digest_of(folder: Path) -> str:
    """A digest of the source in a folder, facts and grammars included."""
    digest = hashlib.sha256()
    for path in sorted(_source_files(folder)):
        digest.update(os.fsencode(path.relative_to(folder)) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def is_as_loaded(folder: Path, read_at: int) -> bool:
    """Whether the code in memory is the code on disk, for evoproof and for an audit that was read then."""
    loaded = {PACKAGE: evoproof.IMPORTED_AT, folder: read_at}
    try:
        return all(
            path.stat().st_ctime_ns < since
            for place, since in loaded.items()
            for path in _source_files(place)
        )
    except OSError:
        return False


def _source_files(folder: Path) -> Iterable[Path]:
    return (path for path in folder.rglob("[!.]*") if path.suffix in (".py", ".toml", ".lark"))
