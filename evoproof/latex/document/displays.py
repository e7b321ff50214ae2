"""Where a display's tokens end, where words interrupt them, and when the next display goes on with them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from evoproof.latex.formula.symbols import KERNS, OPERATORS, RELATIONS, SIGNS, SILENT, SPACES, SPELLINGS
from evoproof.latex.tex.stream import Runaway, Stream
from evoproof.latex.tex.tokens import COMMENT, PARAGRAPH, Token, commands, spelled

_INTERTEXT = commands("intertext shortintertext")
_UNPRINTED = SILENT | SPACES | KERNS | {"&", "{", "}", r"\\", r"\quad"}


def body_of(name: str, stream: Stream) -> list[Token]:
    """Take the tokens of the display that has just been opened, and its closer."""
    closers = {"$$": ("$", r"\]"), r"\[": (r"\]",)}.get(name, (rf"\end{{{name}}}",))
    rest = stream.rest
    for place in range(len(rest) - 1, -1, -1):
        text = rest[place].text
        if text in closers and (text != "$" or (place and rest[place - 1].text == "$")):
            tokens = stream.cut(place)
            if text == "$":
                stream.last = rest.pop()
            return tokens
        if text in (r"\[", rf"\begin{{{name}}}", r"\end{proof}") or (name == "$$" and text == PARAGRAPH):
            break
    raise Runaway("the display is never closed")


def stretches(tokens: Sequence[Token]) -> Iterator[tuple[list[Token], list[Token]]]:
    r"""The maths between one `\intertext` and the next, each with the words after it."""
    stream = Stream(tokens)
    maths: list[Token] = []
    while stream.rest:
        token = stream.rest.pop()
        if token.text in _INTERTEXT:
            yield maths, stream.argument()
            maths = []
        else:
            maths.append(token)
    yield maths, []


def labels_in(tokens: Sequence[Token]) -> list[str]:
    stream = Stream(tokens)
    labels = []
    while stream.rest:
        if stream.rest.pop().text == r"\label":
            stream.option()
            labels.append(spelled(stream.argument()))
    return labels


def goes_on(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether two displays with nothing between them are one formula, broken within a link."""
    last, first = _printed(before)[-2:], _printed(after)[:1]
    ends_in_a_sign = len(last) == 2 and last[0] not in "^_" and last[1] in RELATIONS | SIGNS | OPERATORS
    return ends_in_a_sign or bool(first and first[0] in OPERATORS | {"+"})


def _printed(tokens: Sequence[Token]) -> list[str]:
    stream = Stream(tokens)
    texts = []
    while stream.rest:
        text = stream.rest.pop().text
        text = SPELLINGS.get(text, text)
        if text in (r"\label", r"\tag"):
            stream.argument()
        elif text not in _UNPRINTED and text[0] != COMMENT:
            texts.append(text)
    return texts
