"""Sums and products that are written with dots."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from evoproof.latex.expressions.model import (
    HOLE,
    Expr,
    Head,
    number,
    parts_of,
    plain,
    replaced,
    shifted,
    unknown,
)
from evoproof.latex.expressions.names import sealed


def _pattern(first: Expr, last: Expr, index: Expr, ends: set[tuple[Expr, Expr]]) -> Expr:
    """What the two have in common, with `index` where they differ."""
    if first == last:
        return first
    is_alike = (first.head, first.text, len(first.args)) == (last.head, last.text, len(last.args))
    if (
        is_alike
        and first.args
        and not (first.head is Head.ADD and first.args[0] != last.args[0] and _is_index(first))
    ):
        return replace(
            first, args=tuple(_pattern(a, b, index, ends) for a, b in zip(first.args, last.args, strict=True))
        )
    ends.add((first, last))
    return index


def _is_index(expr: Expr) -> bool:
    return all(
        part.head in (Head.ADD, Head.NEGATIVE, Head.NUMBER) or part.is_plain for part in parts_of(expr)
    )


def with_dots(kind: str, before: list[Expr], after: list[Expr]) -> list[Expr]:
    r"""The terms of `a_1 + a_2 + \dots + a_n`, with the run as one of them."""
    # What the dots stand for depends on how the terms beside them are written, and not just on their values.
    near = [*before[-2:], *after[:1]]
    template = (" + " if kind == "sum" else " ").join(
        [*HOLE * len(before[-2:]), r"\dots", *HOLE * len(after[:1])]
    )
    unread = [*before, sealed("", unknown(template, *near)), *after]
    if not before or not after:
        return unread
    taken = {text for term in (*before, *after) for text in term.symbols}
    index = plain(next(letter for letter in ("i", "j", "k", "l", "i'", "i''") if letter not in taken))
    ends: set[tuple[Expr, Expr]] = set()
    body = _pattern(before[-1], after[0], index, ends)
    if len(ends) != 1:
        return unread
    ((low, high),) = ends
    is_indexed = any(part.head is Head.NAME and index in part.args for part in parts_of(body))
    if not (_is_index(low) and _is_index(high)) or (high.head is Head.NUMBER and low.head is not Head.NUMBER):
        return unread
    count = len(before) - 1
    while (
        count and low.head is Head.NUMBER and replaced(body, {index: shifted(low, -1)}) == before[count - 1]
    ):
        low, count = shifted(low, -1), count - 1
    is_skipping = count and _pattern(before[count - 1], after[0], index, set()) == body
    is_falling = high.head is Head.ADD and high.args[0] == low and high.args[1].head is Head.NEGATIVE
    is_plain_start = low in (number(0), number(1)) or (
        is_indexed and (kind == "sum" or low.head is Head.NUMBER)
    )
    if is_skipping or is_falling or not is_plain_start or (low.head is Head.ADD and low.args[0] == high):
        return unread
    return [*before[:count], Expr(Head.RANGED, (body, low, high), kind, (index,)), *after[1:]]


def family_of(members: Sequence[Expr], taken: Collection[str] = ()) -> Expr | None:
    r"""For `a_1, \dots, a_n`, the statement about all i from 1 to n that has `a_i` for its body."""
    first, last = members[0], members[-1]
    if first.head is not Head.NAME or (first.text, len(first.args)) != (last.text, 1) or len(last.args) != 1:
        return None
    index = plain(next(letter for letter in ("i", "j", "k", "i'") if letter not in {*taken, *last.symbols}))
    is_run = all(
        one == replace(first, args=(shifted(before.args[0], 1),)) for before, one in pairwise(members[:-1])
    )
    if not is_run or first.args[0] not in (number(0), number(1)) or not last.free:
        return None
    return Expr(Head.RANGED, (replace(first, args=(index,)), first.args[0], last.args[0]), "all", (index,))
