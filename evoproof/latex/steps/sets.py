"""Sizes of sets, and sums over them, add up over the parts of a set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evoproof.latex.expressions.model import (
    HOLE,
    INCLUSIONS,
    NOTHING,
    Expr,
    Head,
    conjuncts,
    joined,
    number,
    plain,
    relation,
    throughout,
    unknown,
    with_binders,
)
from evoproof.latex.meaning.shapes import Shape
from evoproof.latex.meaning.types import Types

_UNION, _COMMON, _REST = (f"{HOLE} {sign} {HOLE}" for sign in (r"\cup", r"\cap", r"\setminus"))
_OUTSIDE = (r"\notin", r"\not\in")


def _set_of(total: Expr, types: Types) -> Expr | None:
    """The set that it measures or adds up over."""
    if total.head is Head.BARS and not total.text:
        return total.args[0] if types.shape(total.args[0]) is Shape.THING else None
    if total.head not in (Head.RANGED, Head.OVER) or total.text != "sum":
        return None
    if total.head is Head.RANGED:
        return Expr(Head.INTEGERS, total.args[1:])
    condition = total.args[1]
    return condition.args[1] if condition.text == r"\in" and condition.args[:1] == total.bound else None


def _over(total: Expr, where: Expr) -> Expr:
    """The same size or sum, of another set."""
    if total.head is Head.BARS:
        is_stretch = where.head is Head.INTEGERS
        return (
            _over(Expr(Head.OVER, (number(1),), "sum", (plain("i"),)), where)
            if is_stretch
            else replace(total, args=(where,))
        )
    if where.head is Head.INTEGERS:
        return Expr(Head.RANGED, (total.args[0], *where.args), "sum", total.bound)
    return Expr(Head.OVER, (total.args[0], relation(total.bound[0], r"\in", where)), "sum", total.bound)


def _split(total: Expr, whole: Expr, *parts: Expr) -> Expr:
    return relation(_over(total, whole), "=", joined(Head.ADD, (_over(total, part) for part in parts)))


def _by_operation(total: Expr, where: Expr) -> Iterator[Expr]:
    if where.text not in (_UNION, _COMMON, _REST):
        return
    first, second = where.args
    common = unknown(_COMMON, first, second)
    yield _split(total, first, common, unknown(_REST, first, second))
    if where.text != _REST:
        yield _split(total, second, common, unknown(_REST, second, first))
    if where.text == _UNION:
        yield _split(total, where, first, unknown(_REST, second, first))


def _inclusions(stated: Sequence[Expr]) -> Iterator[tuple[Expr, ...]]:
    for part in (part for expr in stated for part in conjuncts(expr)):
        if part.head is Head.RELATION and part.text in INCLUSIONS:
            yield part.args if "sub" in part.text else part.args[::-1]


def _with_its_complement(total: Expr, totals: Sequence[Expr]) -> Iterator[Expr]:
    r"""The sums over `i \in S` and `i \notin S` make up the one other sum over i."""
    condition = total.args[-1]
    if total.text != "sum" or condition.text not in _OUTSIDE or condition.args[:1] != total.bound:
        return
    inside = _over(total, condition.args[1])
    ranges = {
        replace(other, args=(total.args[0], *other.args[1:]))
        for other in totals
        if (other.text, other.bound) == ("sum", total.bound) and other.args[1] is not NOTHING
    } - {total, inside}
    whole = ranges.pop() if len(ranges) == 1 else replace(total, args=(total.args[0], NOTHING))
    yield relation(whole, "=", joined(Head.ADD, [inside, total]))


def additivity(link: Expr, stated: Sequence[Expr], types: Types) -> Iterator[Expr]:
    """`stated` are the premises that hold without a condition."""
    parts = list(with_binders(link))
    sets = {part: where for part, _ in parts if (where := _set_of(part, types))}
    for total, binders in parts:
        laws = list(_with_its_complement(total, [part for part, _ in parts])) if total.bound else []
        if where := sets.get(total):
            laws += _by_operation(total, where)
            bound = {name for binder in binders for name in binder.bound}
            for smaller, larger in _inclusions(stated):
                rest = unknown(_REST, larger, smaller)
                is_fixed = bound.isdisjoint(smaller.free | larger.free)
                if is_fixed and (where in (smaller, rest) or (where == larger and smaller in sets.values())):
                    laws.append(_split(total, larger, smaller, rest))
        yield from (throughout(binders, law) for law in laws)
