"""Tell a name in upright letters from a word of a sentence, which must never become a factor."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from lark import Token

from evoproof.latex.old_tex import Unreadable

ENDS_OPERAND = {"NUMBER", "NAME", "JOINED_NAME", "CLOSE", "_END", "FACTORIAL", "INFINITY", "TRANSPOSE"}
_STARTS_OPERAND = {"NUMBER", "NAME", "JOINED_NAME", "FUNCTION", "OPERATOR", "INFINITY", "OPEN"}
_STARTS_OPERAND |= {"FRACTION", "BINOMIAL", "ROOT", "BRACED", "_NOT", "_FORALL"}
_DEPTHS = {"OPEN": 1, "_BEGIN": 1, "CLOSE": -1, "_END": -1}


def check_word(tokens: Sequence[Token], place: int, *, is_spaced: bool) -> None:
    """Refuse the name at `place` if it stands as a word would."""
    word, after = tokens[place], tokens[place + 1] if tokens[place + 1 :] else Token("$END", "")
    if after.type in ("SUBSCRIPT", "SUPERSCRIPT"):
        return
    follows_operand = _follows_operand(tokens, place)
    precedes_operand = after.type in _STARTS_OPERAND or (after == "-" and not word.isupper())
    if is_spaced:
        is_prose = follows_operand or precedes_operand
    elif len(word) == 1 or not precedes_operand:
        is_prose = False
    elif place == 0:
        is_prose = not word.isupper() and after not in ("(", "-")
    else:
        is_between = _compares(reversed(tokens[:place]), -1) and _compares(tokens[place:], 1)
        uses = (other for other, token in enumerate(tokens) if token == word)
        is_prose = is_between and all(_follows_operand(tokens, use) for use in uses)
    if is_prose:
        raise Unreadable(
            rf"the word '{word}' stands inside the formula; use symbols, or write \cdot beside a factor"
        )


def _follows_operand(tokens: Sequence[Token], place: int) -> bool:
    return place > 0 and tokens[place - 1].type in ENDS_OPERAND


def _compares(tokens: Iterable[Token], direction: int) -> bool:
    """Whether a relation comes before the enclosing bracket ends."""
    depth = 0
    for token in tokens:
        depth += direction * _DEPTHS.get(token.type, 0)
        if depth < 0 or (depth == 0 and token.type == "RELATION"):
            return depth == 0
    return False
