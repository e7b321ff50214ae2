"""The gradient of an expression, by the rules that a reader applies at sight."""

from __future__ import annotations

from dataclasses import replace

from evoproof.latex.expressions.model import INFINITY, Expr, Head, joined, negative, number


def gradient_of(value: Expr, point: Expr, *, is_euclidean: bool) -> Expr | None:
    """That of a sum of multiples of functions at `point`, inner products with it, and squared distances."""
    varying = [place for place, arg in enumerate(value.args) if point in arg.free]
    if value.head is Head.NAME:
        is_called = value.letter and value.arguments[:1] == (point,) and len(varying) == 1
        return Expr(Head.GRADIENT, (value,)) if is_called else None
    if value.head is Head.INNER and not value.text and len(varying) == 1:
        return _signed(value.args[1 - varying[0]], value.args[varying[0]], point)
    if value.head is Head.POWER and value.args[0].head is Head.NORM and value.args[1] == number(2):
        norm = value.args[0]
        is_usual = norm.text == "2" or (not norm.text and is_euclidean)
        return _signed(Expr(Head.TIMES, (number(2), norm.args[0])), norm.args[0], point) if is_usual else None
    slopes = [gradient_of(value.args[place], point, is_euclidean=is_euclidean) for place in varying]
    found = [slope for slope in slopes if slope]
    if not found or len(found) < len(slopes) or INFINITY in value.args:
        return None
    if value.head is Head.ADD:
        return joined(Head.ADD, found)
    is_linear = (value.head is Head.TIMES and len(varying) == 1) or (
        varying == [0]
        and (
            value.head in (Head.NEGATIVE, Head.DIVIDE) or (value.head is Head.RANGED and value.text == "sum")
        )
    )
    args = (*value.args[: varying[0]], *found, *value.args[varying[0] + 1 :])
    return replace(value, args=args) if is_linear else None


def _signed(slope: Expr, inner: Expr, point: Expr) -> Expr | None:
    """The chain rule, where `inner` is the point or its negative beside fixed terms."""
    moving = [term for term in (inner.args if inner.head is Head.ADD else (inner,)) if point in term.free]
    if moving == [point]:
        return slope
    return negative(slope) if moving == [negative(point)] else None
