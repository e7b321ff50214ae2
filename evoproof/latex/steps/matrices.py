"""What the notation for matrices says: of roots, pseudo-inverses and entries."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from evoproof.latex.expressions.model import (
    HOLE,
    Expr,
    Head,
    number,
    parts_of,
    relation,
    throughout,
    unknown,
    with_binders,
)
from evoproof.latex.meaning.algebra import HALF, root_power
from evoproof.latex.meaning.shapes import BASIS, ENTRIES, Shape
from evoproof.latex.meaning.types import Types

_DAGGER = re.compile(r"\^\{(?:\\dagger|\\dag|\+)\}$")
_BASIS = re.compile(r"(?:\\\w+\{)?e\}?_\{◻\}")


def _times(*factors: Expr) -> Expr:
    return Expr(Head.TIMES, factors)


def _of_a_root(part: Expr, types: Types) -> Iterator[Expr]:
    if part.head is Head.POWER and types.shape(part) is Shape.MATRIX and root_power(part.args[1]):
        root = replace(part, args=(part.args[0], HALF))
        yield relation(_times(root, root), "=", part.args[0])
        yield Expr(Head.PROPERTY, (root,), "psd")


def _of_a_pseudo_inverse(part: Expr, types: Types) -> Iterator[Expr]:
    """The four equations of Penrose."""
    if part.head not in (Head.NAME, Head.UNKNOWN) or not _DAGGER.search(part.text):
        return
    matrix = replace(part, text=_DAGGER.sub("", part.text)) if part.head is Head.NAME else part.args[0]
    if types.shape(part) is types.shape(matrix) is Shape.MATRIX and part.symbols.isdisjoint(types.complex):
        for first, second in ((matrix, part), (part, matrix)):
            yield relation(_times(first, second, first), "=", first)
            yield Expr(Head.PROPERTY, (_times(first, second),), "symmetric")


def _entry(array: Expr, indices: tuple[Expr, ...]) -> Expr:
    return unknown(ENTRIES[len(indices) - 1], array, *indices)


def _of_an_entry(part: Expr, arrays: Collection[Expr], types: Types) -> Iterator[Expr]:
    """`A_{ij}` is an entry of A, and `e_i` picks the i-th."""
    if part.head is not Head.NAME or part.calls or not part.args:
        return
    for array in arrays:
        shape = {1: Shape.VECTOR, 2: Shape.MATRIX}.get(len(part.args))
        text = f"{array.text}_{{{', '.join(HOLE * len(part.args))}}}"
        if part.text == text and types.shape(array) is shape and types.shape(part) is Shape.SCALAR:
            yield relation(part, "=", _entry(array, part.args))


def laws_of_matrices(link: Expr, types: Types, words: Collection[str]) -> Iterator[Expr]:
    """`words` are the paper's own that bear on notation."""
    parts = list(parts_of(link))
    bases = [part for part in parts if _BASIS.fullmatch(part.text) and types.shape(part) is Shape.VECTOR]
    bases = bases if "basis" in words else []
    has_entries = bases or any(part.text in ENTRIES for part in parts)
    arrays = [name for name in dict.fromkeys(parts) if name.is_plain] if has_entries else []
    for part, binders in with_binders(link):
        laws = [*_of_a_root(part, types), *_of_an_entry(part, arrays, types)]
        if "pseudo-inverse" in words:
            laws += _of_a_pseudo_inverse(part, types)
        if part in bases:
            laws.append(relation(part, "=", unknown(BASIS, *part.args)))
            laws.append(relation(Expr(Head.INNER, (part, part)), "=", number(1)))
        yield from (throughout(binders, law) for law in laws)
