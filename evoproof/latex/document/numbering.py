"""The numbers of sections and theorems, as LaTeX's usual counters would give them."""

from __future__ import annotations

from collections import Counter
from string import ascii_uppercase

from evoproof.latex.document.headings import SECTIONS


class Numbering:
    def __init__(self) -> None:
        self._sections: Counter[str] = Counter()
        self._theorems: Counter[tuple[str, str]] = Counter()
        self._before_appendix: int | None = None

    def begin_appendix(self) -> None:
        self._before_appendix = self._sections["chapter"] or self._sections["section"]

    def next_section(self, name: str) -> str:
        if name in ("part", "paragraph", "subparagraph"):
            return ""
        self._sections[name] += 1
        for lower in SECTIONS[SECTIONS.index(name) + 1 :]:
            self._sections[lower] = 0
        return self._number_of(name)

    def next_theorem(self, counter: str, within: str) -> str:
        if counter in SECTIONS:
            return ""
        prefix = self._number_of(within) if within in SECTIONS else ""
        self._theorems[counter, prefix] += 1
        return f"{prefix}.{self._theorems[counter, prefix]}".lstrip(".")

    def _number_of(self, section: str) -> str:
        levels = SECTIONS[1 : SECTIONS.index(section) + 1]
        numbers = [self._sections[level] for level in levels if level != "chapter" or self._sections[level]]
        parts = [str(number) for number in numbers]
        if parts and self._before_appendix is not None and 0 < numbers[0] - self._before_appendix <= 26:
            parts[0] = ascii_uppercase[numbers[0] - self._before_appendix - 1]
        return ".".join(parts)
