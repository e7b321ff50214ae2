"""A paper's files. Nothing outside its root folder is read."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from evoproof.errors import InputError
from evoproof.latex.tex.places import SourceFile

MOST_BYTES = 8_000_000
MOST_FILES = 1_000
UNDECODED = "\ufffd"


class Outside(Exception):
    """The file would lie outside the root."""


def read_source(path: Path, name: str) -> SourceFile:
    """Old papers have Latin-1 in their prose, so a byte that is not UTF-8 is marked, not refused."""
    try:
        if not path.is_file():
            raise InputError(f"{name} is not a file")
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{name} is larger than {MOST_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    if "\0" in text or text.startswith("%PDF"):
        raise InputError(f"{name} is not UTF-8 text; give the LaTeX source, saved as UTF-8")
    return SourceFile(name, text)


class Files:
    """`folder` is the main file's, and `root` is that folder or one above it."""

    def __init__(self, folder: Path, root: Path | None = None) -> None:
        self.folder = folder.resolve()
        self.root = root.resolve() if root else self.folder
        if not self.folder.is_relative_to(self.root):
            raise InputError(f"the paper does not lie within the root folder {root}")
        self.read: list[SourceFile] = []
        self._characters = 0

    def find(self, names: Iterable[str], folders: Iterable[Path]) -> Path | None:
        is_outside = False
        for candidate in [folder / name for name in names for folder in folders]:
            try:
                path = candidate.resolve()
                if not path.is_relative_to(self.root):
                    is_outside = True
                elif path.is_file():
                    return path
            except (OSError, RuntimeError, ValueError):  # an overlong name, or a loop of links
                continue
        if is_outside:
            raise Outside
        return None

    def load(self, path: Path) -> SourceFile:
        source = read_source(path, self._name(path))
        self.read.append(source)
        self._characters += len(source.text)
        if self._characters > MOST_BYTES or len(self.read) > MOST_FILES:
            limits = f"{MOST_BYTES:,} characters or {MOST_FILES:,} files"
            raise InputError(f"{source.name} takes the paper past {limits}; review one part at a time")
        return source

    def _name(self, path: Path) -> str:
        shared = next(folder for folder in (self.folder, *self.folder.parents) if path.is_relative_to(folder))
        steps_up = len(self.folder.parts) - len(shared.parts)
        return "../" * steps_up + path.relative_to(shared).as_posix()
