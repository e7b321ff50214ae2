"""Unpack the LaTeX of a source archive. Links, devices and names that lead elsewhere are left out."""

from __future__ import annotations

import gzip
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from evoproof.errors import InputError
from evoproof.files import naming
from evoproof.latex.tex.files import MOST_BYTES

MOST_UNPACKED = 300_000_000
MOST_TEXT = 50_000_000
MOST_MEMBERS = 10_000

_TEXT_SUFFIXES = frozenset({"", ".tex", ".sty", ".cls", ".def", ".cfg", ".clo", ".ltx", ".inc", ".txt"})
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_DAMAGED = (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError)


class _Member(NamedTuple):
    name: str
    size: int
    is_file: bool
    open: Callable[[], IO[bytes] | None]


def is_archive(path: Path) -> bool:
    """arXiv's downloads often have no suffix, so the first bytes decide."""
    with naming(path, "read it"), path.open("rb") as file:
        return _is_packed(file.read(512))


def _is_packed(start: bytes) -> bool:
    return start.startswith((_GZIP, _ZIP)) or start[257:262] == b"ustar"


def unpack(archive: Path, folder: Path) -> None:
    try:
        with naming(archive, "unpack it"), archive.open("rb") as file, tempfile.TemporaryFile() as plain:
            if file.read(len(_GZIP)) != _GZIP:
                _write(_members(file), folder, archive)
                return
            _decompress(archive, plain)
            _write(_members(plain), folder, archive)
    except _DAMAGED as error:
        raise InputError(f"{archive}: cannot unpack it: {error}") from None


def _decompress(archive: Path, plain: IO[bytes]) -> None:
    with gzip.open(archive) as packed:
        while chunk := packed.read(2**20):
            plain.write(chunk)
            if plain.tell() > MOST_UNPACKED:
                raise _too_large(archive, f"{MOST_UNPACKED // 10**6} MB")


def _members(file: IO[bytes]) -> Iterator[_Member]:
    file.seek(0)
    start = file.read(512)
    size = file.seek(0, 2)
    file.seek(0)
    if start.startswith(_ZIP):
        with zipfile.ZipFile(file) as zipped:
            for entry in zipped.infolist():
                yield _Member(
                    entry.filename, entry.file_size, not entry.is_dir(), partial(zipped.open, entry)
                )
    elif _is_packed(start):
        with tarfile.open(fileobj=file, mode="r:") as tar:
            for info in tar:
                yield _Member(info.name, info.size, info.isfile(), partial(tar.extractfile, info))
    else:  # arXiv serves a paper of one file compressed by itself
        yield _Member("main.tex", size, True, lambda: file)


def _write(members: Iterator[_Member], folder: Path, archive: Path) -> None:
    written = 0
    for count, member in enumerate(members, 1):
        if count > MOST_MEMBERS:
            raise _too_large(archive, f"{MOST_MEMBERS:,} files")
        name = PurePosixPath(member.name)
        is_inside = bool(name.parts) and not name.is_absolute() and ".." not in name.parts
        if not member.is_file or not is_inside or name.suffix.lower() not in _TEXT_SUFFIXES:
            continue
        written += min(member.size, MOST_BYTES + 1)
        if written > MOST_TEXT:
            raise _too_large(archive, f"{MOST_TEXT // 10**6} MB of text")
        if content := member.open():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            # A file that is cut short here is still too large to be read, should the paper ask for it.
            (folder / name).write_bytes(content.read(MOST_BYTES + 1))


def _too_large(archive: Path, limit: str) -> InputError:
    return InputError(f"{archive}: holds more than {limit}; unpack it yourself, and name the main file")
