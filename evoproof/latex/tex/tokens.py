"""TeX's tokens, each with its place."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from evoproof.latex.tex.places import SourceFile, Span

PARAGRAPH = r"\par"
COMMENT = "%"  # begins a token that holds a comment addressed to evoproof
PROBLEM = "\0"  # begins a token that is a reason: it spoils only the side of a chain that it stands in
PICTURES = frozenset({"tikzpicture", "pgfpicture", "picture", "pspicture", "tikzcd", "circuitikz", "forest"})

_VERBATIM = "[BL]?[vV]erbatim|lstlisting|minted|comment|filecontents|alltt|py(?:code|block)|luacode|CCSXML"
_TOKEN = re.compile(
    r"[a-zA-Z]+"
    r"|(?P<space>[^\S\n]*\n(?:[^\S\n]*\n)*[^\S\n]*|[^\S\n]{2,}|[^\S ])"
    r"|(?P<comment>%.*(?:\n(?![^\S\n]*\n)[^\S\n]*)?)"
    rf"|\\begin\{{(?P<unprinted>(?:{_VERBATIM}|{'|'.join(sorted(PICTURES))})\*?)\}}"
    r"|(?P<literal>\\(?:verb\*?|lstinline)(?P<fence>[^a-zA-Z\s*{}\[\\]).{0,200}?(?P=fence)"
    r"|\\(?:url|href)(?=\{[^{}#\n]*%)\{[^{}\n]{0,500}\})"
    r"|(?P<tied>\\\s)|\\[a-zA-Z@]+|\\.|#+[1-9]|."
)
_ADDRESSED = re.compile(r"%+\s*evoproof:(.*)")
_BRACES = re.compile(r"\\.|%.*|[{}]")


class Token(NamedTuple):
    """A command, a run of letters, a space, or one character. A macro's tokens stand where it is called."""

    text: str
    source: SourceFile
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, self.end)

    def saying(self, text: str) -> Token:
        """Another token at the same place."""
        return Token(text, self.source, self.start, self.end)

    def problem(self, reason: str) -> Token:
        return self.saying(PROBLEM + reason)


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def is_blank(token: Token) -> bool:
    return token.text[0] in " %"


def spelled(tokens: Iterable[Token]) -> str:
    """The tokens' text without spaces at the ends: for names, labels and numbers."""
    return "".join(token.text for token in tokens if token.text[0] != COMMENT).strip()


def tokenise(source: SourceFile) -> list[Token]:
    """The file's tokens, without comments, verbatim text and pictures."""
    tokens: list[Token] = []
    position = 0
    while position < len(source.text):
        position = _scan(source, position, tokens)
    return tokens


def _scan(source: SourceFile, position: int, tokens: list[Token]) -> int:
    """Add tokens up to the next unprinted environment, and return where to go on."""
    for found in _TOKEN.finditer(source.text, position):
        text, kind = found[0], found.lastgroup
        if kind == "space":
            text = PARAGRAPH if text.count("\n") > 1 else " "
        elif kind == "comment":
            addressed = _ADDRESSED.match(text)
            if not addressed:
                continue
            text = COMMENT + addressed[1].strip()
        elif kind == "literal":
            text = " "
        elif kind == "tied":
            text = "\\ "
        elif kind == "unprinted":
            return _skip_environment(source, found, tokens)
        tokens.append(Token(text, source, found.start(), found.end()))
    return len(source.text)


def _skip_environment(source: SourceFile, begin: re.Match[str], tokens: list[Token]) -> int:
    name = begin["unprinted"]
    closer = rf"\end{{{name}}}"
    end = source.text.find(closer, begin.end())
    place = Token(" ", source, begin.start(), begin.end())
    is_picture = name in PICTURES
    if _closes_a_group(source.text, begin.end(), end if is_picture else begin.end() + 1):
        # It is half of a definition, so the environment opens only where that is used.
        tokens += [place.saying(text) for text in (r"\begin", "{", name, "}")]
        return begin.end()
    tokens.append(place.problem("a picture is not read") if is_picture else place)
    if end < 0:
        return len(source.text)
    return end + len(closer)


def _closes_a_group(text: str, start: int, end: int) -> bool:
    depth = 0
    for found in _BRACES.finditer(text, start, end if end >= 0 else len(text)):
        if found[0] == "{":
            depth += 1
        elif found[0] == "}":
            depth -= 1
            if depth < 0:
                return True
    return False
