"""What tokens print in running text, and where maths begins and ends within it."""

from __future__ import annotations

from collections.abc import Sequence

from evoproof.latex.tex.files import UNDECODED
from evoproof.latex.tex.stream import Stream
from evoproof.latex.tex.tokens import COMMENT, PARAGRAPH, PROBLEM, Token, commands, spelled

REFERENCES = commands("ref eqref cref Cref labelcref")
CITATIONS = commands("cite citep citet citealp citealt citeauthor citeyear parencite textcite autocite Citet")

_NEVER_INLINE = frozenset({PARAGRAPH, r"\[", r"\item", r"\end{proof}"}) | {
    rf"\begin{{{name}{star}}}" for name in ("equation", "align", "gather", "multline") for star in ("", "*")
}
_NO_PART_OF_A_TITLE = commands("label thanks footnote")
_PRINTS = {
    **dict.fromkeys(commands("; : , quad qquad enspace hfill newline \\ thinspace par nobreakspace"), " "),
    **dict.fromkeys(["~", "\\ ", "&", UNDECODED], " "),
    **dict.fromkeys(commands("dots ldots textellipsis"), "..."),
    **{f"\\{mark}": mark for mark in "%&#_${}"},
    **{f"\\{letters}": letters for letters in ("o", "O", "l", "L", "i", "ss", "ae", "oe")},
    r"\textendash": "-",
    r"\textemdash": "---",
    r"\nobreakdash": "",
    r"\S": "§",
    "{": "",
    "}": "",
}


def printed_text(token: Token) -> str:
    """An unknown command prints nothing; its arguments are left to print themselves."""
    text = token.text
    if text in _PRINTS:
        return _PRINTS[text]
    return "" if text[0] in ("\\", COMMENT, PROBLEM) else text


def labels_after(stream: Stream) -> tuple[str, ...]:
    """The labels or keys of the reference or citation whose command has just been taken."""
    stream.accept("*")
    stream.option()
    stream.option()
    return tuple(label.strip() for label in spelled(stream.argument()).split(",") if label.strip())


def inline_maths(opener: Token, stream: Stream) -> list[Token] | None:
    """The formula that `opener` begins. None, with nothing taken, if it is not closed in its paragraph."""
    if opener.text == r"\ensuremath":
        return stream.argument()
    closer = "$" if opener.text == "$" else r"\)"
    depth = 0
    for place in range(len(stream.rest) - 1, -1, -1):
        text = stream.rest[place].text
        if text == closer and depth <= 0:
            return stream.cut(place)
        if text == "{":
            depth += 1
        elif text == "}":
            depth -= 1
        elif text in _NEVER_INLINE:
            break
    return None


def plain_words(tokens: Sequence[Token]) -> tuple[str, tuple[str, ...]]:
    """The words of a title or a tag, with any maths as it is typed, and the labels that it cites."""
    stream = Stream(tokens)
    words: list[str] = []
    references: tuple[str, ...] = ()
    while stream.rest:
        token = stream.rest.pop()
        if token.text in REFERENCES:
            references += labels_after(stream)
        elif token.text in CITATIONS:
            labels_after(stream)
            words.append("[cite]")
        elif token.text in _NO_PART_OF_A_TITLE:
            stream.argument()
        elif token.text in ("$", r"\(", r"\ensuremath"):
            maths = inline_maths(token, stream) or []
            words.append(
                f"${''.join(part.text for part in maths if part.text[0] not in (COMMENT, PROBLEM))}$"
            )
        else:
            words.append(printed_text(token))
    return " ".join("".join(words).split()), references
