"""The folder of reports. A manifest says what evoproof wrote and from what; nothing else is replaced."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from evoproof.errors import InputError
from evoproof.files import check_not_read_only, naming, read_text, write_together

MANIFEST = "manifest.json"
VERDICTS = "verdicts.json"
STEPS = "steps"
MOST_BYTES = 500_000_000


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def source_of(path: Path, out: Path) -> str:
    """What tells this file from others. It survives moving it together with `out`, and names no folder."""
    return digest(ascii(os.path.relpath(path.resolve(), out.resolve())))


class TakenError(InputError):
    """The files of this name were written from another source."""


class ReportFiles:
    """One audit's files under `out`: `NAME.md`, a review's `NAME.html`, and all else in `NAME/`."""

    def __init__(self, out: Path, name: str, source: str = "") -> None:
        self.out = out
        self.source = source
        self.name = name
        self.report = f"{name}.md"
        self.page = f"{name}.html"
        self._manifest = f"{name}/{MANIFEST}"

    def written(self) -> dict[str, list[str]]:
        """The digests of each file that evoproof wrote. A file has two while it is being replaced."""
        own = re.compile(rf"{re.escape(self.name)}(\.md|\.html|(/\w[\w.-]*){{1,2}})")
        files = self._listed()["files"]
        return {path: str(digests).split() for path, digests in files.items() if own.fullmatch(path)}

    def recorded_source(self) -> str:
        """The source of the files that are there, if the manifest has one."""
        return str(self._listed().get("source", ""))

    def _listed(self) -> dict[str, Any]:
        if not os.path.lexists(self.out / self._manifest):
            return {"files": {}}
        with suppress(ValueError, RecursionError):
            match json.loads(self.read(self._manifest)):
                case {"written_by": "evoproof", "files": dict()} as manifest:
                    return dict(manifest)
        raise self._refusal(self._manifest)

    def read(self, path: str) -> str:
        """A file of the report. A link could lead out of the folder, so none is followed."""
        if self._is_linked(path) or (os.path.exists(self.out / path) and not (self.out / path).is_file()):
            raise self._refusal(path)
        return read_text(self.out / path, most_bytes=MOST_BYTES)

    def check_writable(self, *, with_page: bool = False) -> None:
        """Refuse before a long run, rather than after it."""
        with _locked(self.out):
            if not os.access(self.out, os.W_OK):
                raise InputError(f"{self.out}: cannot write there; choose another folder with --out")
            written = self.written()
            further = [path for path in written if path.endswith(".md")]
            for path in dict.fromkeys([self.report, *([self.page] if with_page else []), *further]):
                if self._digest(path) not in (None, *written.get(path, ())):
                    raise self._refusal(path)
                if (self.out / path).exists():
                    check_not_read_only(self.out / path)

    def replace(self, texts: Mapping[str, str]) -> None:
        """Make these the audit's files, or change nothing."""
        with _locked(self.out):
            if self.recorded_source() not in ("", self.source):
                raise TakenError(
                    f"{self.out / self.name}: was written from another source; choose another folder"
                )
            written = self.written()
            new = {path: digest(text) for path, text in texts.items()}
            old = {path: found for path in sorted({*written, *texts}) if (found := self._digest(path))}
            ours = {path: found for path, found in old.items() if found in written.get(path, ())}
            for path in texts:
                if path not in ours and old.get(path, new[path]) != new[path]:
                    raise self._refusal(path)
            for path in ours.keys() - new.keys():
                check_not_read_only(self.out / path)
            changed = {path: text for path, text in texts.items() if old.get(path) != new[path]}
            # The manifest goes first and owns both versions, in case the run is killed half way.
            both = {path: f"{ours.get(path, '')} {new.get(path, '')}" for path in {*ours, *new}}
            write_together({self.out / p: text for p, text in (self._listing(both) | changed).items()})
            for path in ours.keys() - new.keys():
                with naming(self.out / path, "remove it"):
                    (self.out / path).unlink()
                with suppress(OSError):
                    (self.out / path).parent.rmdir()
            write_together({self.out / path: text for path, text in self._listing(new).items()})

    def _listing(self, digests: Mapping[str, str]) -> dict[str, str]:
        manifest = {"written_by": "evoproof", "source": self.source, "files": dict(sorted(digests.items()))}
        return {self._manifest: json.dumps(manifest, indent=1) + "\n"}

    def _is_linked(self, path: str) -> bool:
        parts = path.split("/")
        return any(os.path.islink("/".join([str(self.out), *parts[: end + 1]])) for end in range(len(parts)))

    def _digest(self, path: str) -> str | None:
        if not self._is_linked(path) and not os.path.lexists(self.out / path):
            return None
        try:
            return digest(self.read(path))
        except InputError:
            return "no digest"  # its space keeps it from matching any word of a manifest

    def _refusal(self, path: str) -> InputError:
        return InputError(
            f"{self.out / path}: evoproof did not write this, or it has been edited since; "
            "move it away, or choose another folder with --out"
        )


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Two runs at once take turns."""
    with naming(folder, "use it as the folder of reports"):
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems cannot lock a folder
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
