"""TeX's tokens, each with its place."""

from __future__ import annotations

from typing import NamedTuple

from evoproof.latex.tex.places import SourceFile, Span


class Token(NamedTuple):
    """A command, a run of letters, a space, or one character. A macro's tokens stand where it is called."""

    text: str
    source: SourceFile
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, self.end)
