"""The clauses of a formula, with those that hide in a remark in brackets."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from evoproof.latex.formula.tree import Blank, Bracket, Chain, Clause, Formula, Listing, Node, Phrase, Text


def _shared(items: tuple[Node, ...]) -> Node:
    """`a, b > 0` as one relation."""
    *names, last = items
    assert isinstance(last, Chain)
    return replace(last, sides=(Listing(",", (*names, last.sides[0])), *last.sides[1:]))


def _opened(clause: Clause) -> Iterator[Clause]:
    """`(for x > 0)` beside a formula. A bare `(x > 0)` is a condition too."""
    body = clause.body
    if not (isinstance(body, Bracket) and body.left in "([" and clause.joint):
        yield clause
        return
    inside = body.body
    parts: tuple[Node, ...] = inside.parts if isinstance(inside, Phrase) else (inside,)
    if isinstance(inside, Listing) and inside.separator in ",;":
        is_shared = not isinstance(inside.items[0], Chain) and isinstance(inside.items[-1], Chain)
        parts = (_shared(inside.items),) if is_shared else inside.items
    if not any(isinstance(part, Chain | Text) for part in parts):
        yield clause
        return
    words = clause.words or (None if isinstance(parts[0], Text) else Text("for"))
    joint = clause.joint
    for part in parts:
        if isinstance(part, Text):
            words = part
        else:
            yield Clause(part, joint, words, clause.row, span=clause.span)
            words, joint = None, ","
    if words:
        yield Clause(Blank(), joint, words, clause.row, span=clause.span)


def clauses_of(formula: Formula) -> list[Clause]:
    return [part for clause in formula.clauses for part in _opened(clause)]
