"""Spaces that print mean nothing, except beside a word or between two relations."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from evoproof.latex.old_tex import PROBLEM
from evoproof.latex.typesetting import GREEK

WORD_FONTS = (r"\text", r"\mathrm", r"\mathit")
THIN, WIDE = "\N{THIN SPACE}", "\N{EM SPACE}"
_REACH = 40  # how many tokens are looked at around a place
_SIGNS = {"<", ">", "=", r"\le", r"\ge", r"\ne", r"\in"}
_AFTER_NAME = re.compile(r"(_(\w|\{[^{}]*\}))?\s*([<>=]|\\(le|ge|ne|in)\b)")
_NUMBERED = re.compile(rf"\s*{WIDE}\s*{WIDE}\s*\(([\d.]+|\*)\)")
_UNJOINED = PROBLEM + r"only a space parts two relations; write \land or \text{for}, or \cdot for a product"


def with_plain_spaces(flat: Sequence[str]) -> Iterator[str]:
    """One kind of space. One that prints beside a word moves into its braces, and marks it as prose."""
    spaced = {end for place in range(len(flat)) if (end := _end_of_spaced_word(flat, place))}
    has_sign = False
    for place, token in enumerate(flat):
        has_sign |= token in _SIGNS
        if place in spaced:
            yield " "
        if not token.isspace():
            yield token
        elif not (place and flat[place - 1].isspace()):
            is_numbered = _NUMBERED.match("".join(flat[place : place + _REACH]))
            yield (
                r"\quad" if is_numbered else _UNJOINED if has_sign and _starts_relation(flat, place) else " "
            )


def _end_of_spaced_word(flat: Sequence[str], place: int) -> int | None:
    if flat[place] not in WORD_FONTS or [*flat[place + 1 : place + 2]] != ["{"]:
        return None
    word = "".join(takewhile(str.isalpha, flat[place + 2 : place + _REACH]))
    end = place + 2 + len(word)
    if len(word) < (1 if flat[place] == r"\text" else 2) or [*flat[end : end + 1]] != ["}"]:
        return None
    sides = (reversed(flat[max(0, place - _REACH) : place]), flat[end + 1 : end + _REACH])
    gaps = {gap for side in sides for gap in takewhile(_is_gap, side)}
    # A thin space is how authors set a product, as in 2\,\text{OPT} or 2\,\mathrm{cost}.
    is_thin_enough = flat[place] != r"\text" or word.isupper()
    return end if gaps & {WIDE, r"\quad"} or (THIN in gaps and not is_thin_enough) else None


def _is_gap(token: str) -> bool:
    return token.isspace() or token in (r"\quad", "{", "}")


def _starts_relation(flat: Sequence[str], place: int) -> bool:
    """Whether the spaces at `place` are those of `x > 0 \\; y > 0`."""
    gap = list(takewhile(str.isspace, flat[place : place + _REACH]))
    name, *rest = flat[place + len(gap) : place + _REACH] or [""]
    is_wide = WIDE in gap or gap.count(THIN) > 1
    if not (is_wide and _is_symbol(flat[place - 1]) and _is_symbol(name)):
        return False
    return bool(_AFTER_NAME.match("".join(f"{token} " if token in _SIGNS else token for token in rest)))


def _is_symbol(token: str) -> bool:
    return token.isalnum() or token == ")" or token[1:] in GREEK
