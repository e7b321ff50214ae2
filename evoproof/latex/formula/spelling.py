"""Letters as symbols, names or words, according to their font."""

from __future__ import annotations

from collections.abc import Sequence

from evoproof.latex.formula.atoms import Atom, Role, operand
from evoproof.latex.formula.remarks import is_linking, is_name, words_atom
from evoproof.latex.formula.symbols import BLACKBOARD, TYPED_PLAIN
from evoproof.latex.formula.tree import Number, Symbol
from evoproof.latex.tex.stream import split_letters
from evoproof.latex.tex.text import plain_words, printed_text
from evoproof.latex.tex.tokens import Token

_FONTS_OF_WORDS = ("rm", "bf", "sf", "tt", "sc", "it")


def letters(token: Token, font: str) -> list[Atom]:
    """A run of letters, or the digits of a number."""
    text, span = token.text, token.span
    if text[0] in "0123456789":
        is_symbol = font.startswith(("bf", "bb"))
        return [operand(Symbol(text, font, span=span) if is_symbol else Number(text, span=span))]
    if text in BLACKBOARD:
        return [operand(Symbol(BLACKBOARD[text], "bb", span=span))]
    if len(text) == 1:
        return [operand(Symbol(text, "" if font == "it" else font, span=span))]
    if font in _FONTS_OF_WORDS and is_linking(text):
        return [words_atom(text, span)]
    if font in _FONTS_OF_WORDS or (not font and text in TYPED_PLAIN):
        return [operand(Symbol(text, font or "rm", span=span))]
    atoms = []
    while len(token.text) > 1:
        first, token = split_letters(token, 1)
        atoms += letters(first, font)
    return atoms + letters(token, font)


def text_atoms(tokens: Sequence[Token], font: str) -> list[Atom]:
    r"""What a stretch of `\text` is: space, punctuation, one name, or words."""
    if not tokens:
        return []
    span = tokens[0].span.joined(tokens[-1].span)
    words, references = plain_words(tokens)
    spaced = "".join(map(printed_text, tokens))
    if references:
        return [words_atom(words, span, references)]
    if not words:
        return [Atom(Role.SPACE, " ", span)] if spaced else []
    if words in (",", ";", "."):
        return [Atom(Role.STOP if words == "." else Role.SEPARATOR, words, span)]
    if words.isascii() and words.isdigit():
        return letters(Token(words, *span), font)
    if spaced != words or not (is_name(words) or words == "-"):
        return [words_atom(words, span)]
    symbol = Symbol(words, "" if font == "it" and len(words) == 1 else font, span=span)
    return [Atom(Role.OPERAND, words, span, symbol, is_word=len(words) > 1)]
