"""Reading and writing files, with errors that name the file and the cause."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from evoproof.errors import InputError

MOST_BYTES = 20_000_000


@contextmanager
def naming(path: Path, action: str) -> Iterator[None]:
    """Turn a failure of the file system into bad input."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot {action}: {error.strerror or error}") from None


def read_text(path: Path, *, most_bytes: int = MOST_BYTES) -> str:
    """A UTF-8 file's text, with any line ending read as a newline."""
    try:
        with naming(path, "read it"), path.open(encoding="utf-8-sig") as file:
            text = file.read(most_bytes + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text; save it with the encoding UTF-8") from None
    if len(text) > most_bytes:
        raise InputError(f"{path}: is larger than the limit of {most_bytes // 10**6} MB; split it")
    return text


def check_not_read_only(path: Path) -> None:
    """Renaming a new file into its place would get round the protection."""
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise InputError(f"{path}: is read-only; make it writable, or write somewhere else")


def write_together(contents: Mapping[Path, str | bytes]) -> None:
    """Write every file in full before any takes its place, so that a full disk changes nothing."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            with naming(path, "write it"):
                path.parent.mkdir(parents=True, exist_ok=True)
                draft = path.with_name(f".evoproof-{os.urandom(8).hex()}.tmp")
                with draft.open("xb") as file:
                    drafts[path] = draft
                    if path.exists():
                        check_not_read_only(path)
                        os.fchmod(file.fileno(), stat.S_IMODE(path.stat().st_mode))
                    file.write(content.encode(errors="replace") if isinstance(content, str) else content)
        for path, draft in drafts.items():
            with naming(path, "write it"):
                draft.replace(path)
    except BaseException:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
        raise
