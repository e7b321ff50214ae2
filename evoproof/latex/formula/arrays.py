"""Cases and matrices, from the atoms of their rows."""

from __future__ import annotations

import re
from collections.abc import Sequence

from evoproof.latex.formula.atoms import Atom, Role, operand, printed, split
from evoproof.latex.formula.brackets import nested
from evoproof.latex.formula.parsing import node_of
from evoproof.latex.formula.remarks import with_settled_words, words_atom
from evoproof.latex.formula.tree import Blank, Bracket, Cases, Matrix, Node, Text
from evoproof.latex.tex.places import Span
from evoproof.latex.tex.stream import Stream
from evoproof.latex.tex.tokens import Token, is_blank

_MATRIX_BRACKETS = {"p": "()", "b": "[]", "B": (r"\{", r"\}"), "v": "||", "V": (r"\|", r"\|")}
_INTRODUCES = re.compile(r"\W*(?:if|for|when|whenever|on|in case)\b[\s:]*", re.IGNORECASE)
_OTHERWISE = re.compile(r"\W*(?:otherwise|else|elsewhere|o\W?w|o\W?t\W?w|if not)\W*", re.IGNORECASE)


def array_atoms(
    kind: str, atoms: list[Atom], span: Span, before: list[Atom], *, is_outermost: bool
) -> list[Atom]:
    """What an environment adds to the atoms `before` it. Rows of statements stay rows of the display."""
    if kind.endswith("cases"):
        is_system = not before or before[-1].role in (Role.SEPARATOR, Role.CONNECTIVE, Role.WORDS)
        return atoms if is_system and is_outermost else [operand(_cases(atoms, span))]
    if kind == "subarray":
        return rows_as_list(atoms)
    if kind == "aligned" or (kind == "array" and _is_derivation(atoms, before)):
        return atoms
    matrix = _matrix(atoms, span)
    brackets = _MATRIX_BRACKETS.get(kind.replace("small", "").removesuffix("matrix"))
    return [operand(Bracket(brackets[0], matrix, brackets[1], span=span) if brackets else matrix)]


def follows_lone_brace(before: list[Atom], stream: Stream) -> bool:
    r"""Whether the rows just read stand between `\left\{` and `\right.`. If so, both are taken away."""
    opener = printed(before)[-1:]
    ahead = [token.text for token in stream.rest[:-9:-1] if not is_blank(token)]
    if not opener or opener[0].text != r"\{" or ahead[:2] != [r"\right", "."]:
        return False
    before.remove(opener[0])
    return stream.accept(r"\right") and stream.accept(".")


def _is_derivation(atoms: list[Atom], before: list[Atom]) -> bool:
    rows = [printed(row) for row in _rows(atoms)]
    if len(rows) > 1 and all(row[0].text == "+" for row in rows[1:]):
        return True
    is_bracketed = bool(before) and before[-1].role is Role.OPEN
    return not is_bracketed and any(atom.role is Role.RELATION for atom in atoms)


def rows_as_list(atoms: list[Atom]) -> list[Atom]:
    listed: list[Atom] = []
    for row in split(atoms, lambda atom: atom.role is Role.ROW)[0]:
        if listed and printed(row) and listed[-1].role is not Role.SEPARATOR:
            listed.append(Atom(Role.SEPARATOR, ",", listed[-1].span))
        listed += printed(row)
    return listed


def with_text_conditions(tokens: list[Token]) -> list[Token]:
    """The second column of `cases*` is text."""
    done: list[Token] = []
    is_open = False
    for token in tokens:
        if token.text == r"\\" and is_open:
            done.append(token.saying("}"))
            is_open = False
        done.append(token)
        if token.text == "&" and not is_open:
            done += [token.saying(r"\text"), token.saying("{")]
            is_open = True
    return [*done, done[-1].saying("}")] if is_open else done


def _rows(atoms: Sequence[Atom]) -> list[list[Atom]]:
    return [row for row in split(nested(atoms), lambda atom: atom.role is Role.ROW)[0] if printed(row)]


def _bare(atoms: Sequence[Atom]) -> list[Atom]:
    """Without layout, or punctuation at the ends."""
    kept = printed(atoms)
    while kept and kept[-1].role in (Role.SEPARATOR, Role.STOP):
        kept.pop()
    while kept and kept[0].role is Role.SEPARATOR:
        kept.pop(0)
    return kept


def _matrix(atoms: Sequence[Atom], span: Span) -> Matrix:
    cells = (split(row, lambda atom: atom.role is Role.COLUMN)[0] for row in _rows(atoms))
    return Matrix(tuple(tuple(node_of(cell) for cell in row) for row in cells), span=span)


def _cases(atoms: Sequence[Atom], span: Span) -> Cases:
    values, conditions = [], []
    for row in _rows(atoms):
        place = _end_of_value(row)
        values.append(node_of(_bare(row[:place])))
        conditions.append(_condition(row[place:]))
    return Cases(tuple(values), tuple(conditions), span=span)


def _end_of_value(row: list[Atom]) -> int:
    start = row.index(printed(row)[0]) + 1
    for roles in ((Role.COLUMN,), (Role.WORDS, Role.GAP), (Role.SEPARATOR,)):
        for place in range(start, len(row)):
            if row[place].role in roles:
                words = [at for at in range(start, place) if _INTRODUCES.match(row[at].text)]
                return min([place, *words])
    return len(row)


def _condition(atoms: list[Atom]) -> Node:
    kept = with_settled_words(_bare(atoms))
    if not kept:
        return Text("")
    first = kept[0]
    if len(kept) == 1 and _OTHERWISE.fullmatch(first.text):
        return Blank(span=first.span)
    if first.role is Role.WORDS and (found := _INTRODUCES.match(first.text)):
        rest = first.text[found.end() :]
        kept[:1] = [words_atom(rest, first.span)] if rest else []
    return node_of(kept, is_script=True)
