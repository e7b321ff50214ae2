"""Where something stands in a paper's files."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple


class SourceFile:
    """`name` is relative to the main file's folder."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def __reduce__(self) -> str | tuple[type[SourceFile], tuple[str, str]]:
        """In a copy of the paper, too, what stands nowhere is known by its file."""
        return "_NO_FILE" if self is _NO_FILE else (SourceFile, (self.name, self.text))


class Span(NamedTuple):
    """A stretch of one file. Lines and columns count characters from 1."""

    source: SourceFile
    start: int
    end: int

    @property
    def file(self) -> str:
        return self.source.name

    @property
    def line(self) -> int:
        return self.source.line_of(self.start)

    @property
    def last_line(self) -> int:
        return self.source.line_of(max(self.start, self.end - 1))

    @property
    def column(self) -> int:
        return self.start - self.source.line_starts[self.line - 1] + 1

    @property
    def text(self) -> str:
        """The LaTeX as the author wrote it, macros and layout included."""
        return self.source.text[self.start : self.end]

    def joined(self, other: Span) -> Span:
        """The least span that holds both, if they are in one file; otherwise this one."""
        if other.source is not self.source:
            return other if self.source is NOWHERE.source else self
        return Span(self.source, min(self.start, other.start), max(self.end, other.end))

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def __repr__(self) -> str:
        return f"<{self}>"


_NO_FILE = SourceFile("", "")
NOWHERE = Span(_NO_FILE, 0, 0)


class Notice(NamedTuple):
    """Something that the reader passed over, such as a missing file."""

    span: Span
    message: str

    def __str__(self) -> str:
        return f"{self.span}: {self.message}"
