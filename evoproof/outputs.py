"""Writing to a file that the user named. It replaces nothing but an earlier output of the same kind."""

from __future__ import annotations

import hashlib
import json
import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evoproof.errors import InputError
from evoproof.files import check_not_read_only, naming, write_together

MOST_BYTES = 500_000_000
# The keys by which each command's JSON is known. The first entry that fits decides.
JSON_KEYS = {
    "check": {"status", "results", "standings"},
    "prove": {"status", "results"},
    "replay": {"status", "reports", "proofs", "rejected"},
    "review": {"status", "counts", "notices", "links"},
    "extract": {"title", "relations", "claims", "not_checked"},
    "evolve": {"coefficients", "monomials", "loss_function", "method"},
    "machine run": {"halted", "steps", "output", "space", "ones"},
    "machine decide": {"member"},
    "machine learn": {"machine", "states", "mean_time", "optimal"},
    "machine census": {"machines", "halting", "steps_champion", "ones_champion"},
}
_PNG_END_BYTES = 12


@dataclass(frozen=True)
class Output:
    """A file to write. Making one checks the place, so that a long run is refused before it starts."""

    path: Path
    is_earlier_output: Callable[[bytes], bool]
    refusal: str

    def __post_init__(self) -> None:
        self._check()

    def write(self, content: bytes) -> None:
        """Write it whole or not at all. A pipe or device is written directly."""
        self._check()
        with naming(self.path, "write it"):
            if self._is_stream():
                with self.path.open("ab") as stream:
                    stream.write(content)
            else:
                target = Path(os.path.realpath(self.path)) if self.path.is_symlink() else self.path
                write_together({target: content})

    def _is_stream(self) -> bool:
        # /dev/stdout looks like a file when the shell has sent it to one.
        is_descriptor = str(self.path.parent) in ("/dev", "/dev/fd", "/proc/self/fd")
        return self.path.exists() and (is_descriptor or not self.path.is_file())

    def _check(self) -> None:
        with naming(self.path, "write it"):
            if self.path.is_dir():
                raise InputError(f"{self.path}: is a folder; name a file")
            if not self.path.exists() or self._is_stream():
                return
            size = self.path.stat().st_size
            if size and (size > MOST_BYTES or not self.is_earlier_output(self.path.read_bytes())):
                raise InputError(f"{self.path}: {self.refusal}; move it away, or name another file")
            check_not_read_only(self.path)


def claim_file(path: Path) -> Output:
    """A claim file is there to be edited, so none is ever replaced."""
    return Output(path, lambda _: False, "exists, and may hold your edits")


def json_file(path: Path, command: str) -> Output:
    refusal = f"this would overwrite it, and it is not JSON as `evoproof {command}` wrote it"
    return Output(path, lambda content: _command_that_wrote(content) == command, refusal)


def json_bytes(data: Any) -> bytes:
    return (json.dumps(data, indent=1) + "\n").encode()


def _command_that_wrote(content: bytes) -> str | None:
    """Told by the keys and by the exact layout, since other programs' JSON has a `status` too."""
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        return None
    if not isinstance(data, dict) or json_bytes(data) != content.replace(b"\r\n", b"\n"):
        return None
    return next((command for command, keys in JSON_KEYS.items() if keys <= data.keys()), None)


class ImageFile:
    """An SVG, PDF or PNG file. It carries its kind and its own digest, so that an edit shows too."""

    def __init__(self, path: Path, kind: str) -> None:
        self._kind = kind
        self._suffix = path.suffix.lower()
        refusal = f"this would overwrite it, and it is not a {kind} as evoproof wrote it"
        self._output = Output(path, self._is_sealed, refusal)

    def write(self, image: bytes) -> None:
        self._output.write(self._sealed(image))

    def _seal(self, image: bytes) -> bytes:
        words = f"evoproof {self._kind} {hashlib.sha256(image).hexdigest()}".encode()
        if self._suffix == ".png":
            text = b"Comment\0" + words
            return len(text).to_bytes(4) + b"tEXt" + text + zlib.crc32(b"tEXt" + text).to_bytes(4)
        return b"<!-- " + words + b" -->\n" if self._suffix == ".svg" else b"% " + words + b"\n%%EOF\n"

    def _end_of_seal(self, content: bytes) -> int:
        return len(content) - _PNG_END_BYTES if self._suffix == ".png" else len(content)

    def _sealed(self, image: bytes) -> bytes:
        place = self._end_of_seal(image)
        return image[:place] + self._seal(image) + image[place:]

    def _is_sealed(self, content: bytes) -> bool:
        end = self._end_of_seal(content)
        start = end - len(self._seal(b""))
        return content == self._sealed(content[:start] + content[end:])
