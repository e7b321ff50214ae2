"""The atoms that are not operands, and the signs that are typed as two."""

from __future__ import annotations

import re
from dataclasses import replace

from evoproof.latex.formula import symbols
from evoproof.latex.formula.atoms import Atom, Role, operand
from evoproof.latex.formula.brackets import BARS
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.remarks import words_atom
from evoproof.latex.formula.tree import Symbol
from evoproof.latex.tex.tokens import Token

_ROLES = {
    **dict.fromkeys(symbols.RELATIONS, Role.RELATION),
    **dict.fromkeys(symbols.SIGNS, Role.SIGN),
    **dict.fromkeys(symbols.OPERATORS, Role.OPERATOR),
    **dict.fromkeys(symbols.CONNECTIVES, Role.CONNECTIVE),
    **dict.fromkeys(symbols.OPENERS, Role.OPEN),
    **dict.fromkeys(symbols.CLOSERS, Role.CLOSE),
    **dict.fromkeys(symbols.SPACES, Role.SPACE),
    **dict.fromkeys(BARS, Role.BAR),
    **dict.fromkeys(",;:", Role.SEPARATOR),
    **dict.fromkeys((r"\bmod", r"\pmod"), Role.MODULO),
    "'": Role.PRIME,
    "!": Role.BANG,
    "&": Role.COLUMN,
    r"\quad": Role.GAP,
}
_AS_BARS = {r"\mid": "|", r"\parallel": r"\|", r"\vvvert": "|||"}
_QUANTIFIERS = {
    r"\forall": "for all",
    r"\exists": "there exists",
    r"\nexists": "there is no",
    r"\because": "since",
}
_DEFINES = re.compile(
    r"\\(?:mathrm|text)\{def\w*\.?\}|d e f|\\Delta|\\triangle|\\bigtriangleup", re.IGNORECASE
)


def sign_atom(token: Token) -> Atom | None:
    text = token.text
    if role := _ROLES.get(text):
        return Atom(role, text, token.span)
    if text in symbols.BIG_OPERATORS:
        return Atom(Role.BIG, text[1:], token.span)
    if text in _AS_BARS:
        return Atom(Role.BAR, _AS_BARS[text], token.span)
    if text in symbols.SIDED_BARS:
        return Atom(Role.OPEN if text[1] == "l" else Role.CLOSE, symbols.SIDED_BARS[text], token.span)
    if text in _QUANTIFIERS:
        return words_atom(_QUANTIFIERS[text], token.span)
    return None


def delimiter(size: Token, token: Token) -> Atom | None:
    r"""What `\left`, `\bigr` or the like makes of `token`. None if the size changes nothing."""
    text = symbols.SPELLINGS.get(token.text, token.text)
    span = size.span.joined(token.span)
    if size.text.endswith(("left", "gl")):
        role = Role.OPEN
    elif size.text.endswith(("right", "gr")):
        role = Role.CLOSE
    elif size.text.endswith(("middle", "m")) and text in BARS:
        return Atom(Role.SEPARATOR, text, span)
    elif text == ".":
        return Atom(Role.SPACE, text, span)
    else:
        atom = sign_atom(token.saying({"<": r"\langle", ">": r"\rangle"}.get(text, text)))
        return replace(atom, span=span) if atom else None
    text = {"<": r"\langle", ">": r"\rangle"}.get(text) or symbols.SIDED_BARS.get(text, text)
    if text in symbols.OPENERS | symbols.CLOSERS and not size.text.endswith(("left", "right")):
        role = Role.OPEN if text in symbols.OPENERS else Role.CLOSE
    if text in symbols.OPENERS | symbols.CLOSERS or text in (".", *BARS):
        return Atom(role, text, span)
    return None


def add_sign(atoms: list[Atom], atom: Atom) -> None:
    """Append `atom`, or join it to the one before if the two print one thing."""
    last = atoms[-1] if atoms else None
    if last is None:
        atoms.append(atom)
        return
    span = last.span.joined(atom.span)
    are_signs = {last.role, atom.role} <= {Role.RELATION, Role.SEPARATOR}
    if are_signs and (sign := symbols.PAIRS.get((last.text, atom.text))):
        atoms[-1] = Atom(Role.RELATION, sign, span)
    elif last.role in (Role.SPACE, Role.GAP) and atom.role is Role.SPACE:
        atoms[-1] = Atom(Role.GAP, "", span)
    elif last.text == "=" and atom.role is Role.SUP and atom.node and _DEFINES.fullmatch(latex(atom.node)):
        atoms[-1] = Atom(Role.RELATION, ":=", span)
    elif not _join_names(atoms, atom):
        atoms.append(atom)


def _join_names(atoms: list[Atom], atom: Atom) -> bool:
    r"""`\arg\min`, `\lim\sup` and `\mathbb{V}\mathrm{ar}` are one name each."""
    place = -2 if atoms[-1].role is Role.SPACE and len(atoms) > 1 else -1
    first, second = atoms[place].node, atom.node
    if not isinstance(first, Symbol) or not isinstance(second, Symbol) or atom.role is not Role.OPERAND:
        return False
    name = first.name.lower() + second.name
    if first.font == "bb" and second.font == "rm" and first.name + second.name in symbols.TYPED_PLAIN:
        name = first.name + second.name
    elif atoms[place].role is not Role.OPERAND or not first.font or name not in symbols.WITH_LIMITS:
        return False
    atoms[place:] = [operand(Symbol(name, "rm", span=first.span.joined(second.span)))]
    return True
