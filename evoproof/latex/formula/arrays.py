"""Cases and matrices, from the atoms of their rows."""

from __future__ import annotations

import re
from collections.abc import Sequence

from evoproof.latex.formula.atoms import Atom, Role, printed, split
from evoproof.latex.formula.brackets import nested
from evoproof.latex.formula.parsing import node_of
from evoproof.latex.formula.remarks import with_settled_words, words_atom
from evoproof.latex.formula.tree import Blank, Cases, Matrix, Node, Text
from evoproof.latex.tex.places import Span

_INTRODUCES = re.compile(r"\W*(?:if|for|when|whenever|on|in case)\b[\s:]*", re.IGNORECASE)
_OTHERWISE = re.compile(r"\W*(?:otherwise|else|elsewhere|o\W?w|o\W?t\W?w|if not)\W*", re.IGNORECASE)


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


def matrix_of(atoms: Sequence[Atom], span: Span) -> Matrix:
    cells = (split(row, lambda atom: atom.role is Role.COLUMN)[0] for row in _rows(atoms))
    return Matrix(tuple(tuple(node_of(cell) for cell in row) for row in cells), span=span)


def cases_of(atoms: Sequence[Atom], span: Span) -> Cases:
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
