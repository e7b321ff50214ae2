"""What is left of a link once the parts that its sides share are cancelled."""

from __future__ import annotations

from collections.abc import Iterable

from evoproof.latex.expressions.model import ORDERS, Expr, Head, conjuncts, joined, number, relation

_FLIPPED = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le", "=": "="}
_RISING = {"exp", "log", "bare log", "sqrt"}
_WEAKLY_RISING = {"floor", "ceil"}


def _terms(expr: Expr) -> list[Expr]:
    if expr.head is Head.ADD:
        return [term for arg in expr.args for term in _terms(arg)]
    return [] if expr == number(0) else [expr]


def _factors(expr: Expr) -> list[Expr]:
    return list(expr.args) if expr.head is Head.TIMES else [expr]


def _without_shared(left: list[Expr], right: list[Expr]) -> tuple[list[Expr], list[Expr], list[Expr]]:
    shared, own, rest = [], [], list(right)
    for part in left:
        if part in rest:
            rest.remove(part)
            shared.append(part)
        else:
            own.append(part)
    return own, rest, shared


class _Signs:
    """The sign conditions that a cancellation needs, without those that are plain or stated."""

    def __init__(self, premises: Iterable[Expr]) -> None:
        self.stated = {part for premise in premises for part in conjuncts(premise)}
        self.needed: list[Expr] = []

    def require(self, expr: Expr, *, is_strict: bool) -> None:
        if not self._has_sign(expr, is_strict):
            self.needed.append(relation(expr, ">" if is_strict else r"\ge", number(0)))

    def _has_sign(self, expr: Expr, is_strict: bool) -> bool:
        if expr.head in (Head.DIVIDE, Head.TIMES, Head.ADD):
            return all(self._has_sign(arg, is_strict) for arg in expr.args)
        if expr.head is Head.NUMBER:
            return expr != number(0)
        if expr.head is Head.FUNCTION and expr.text == "exp":
            return True
        if expr.head is Head.POWER or (expr.head is Head.FUNCTION and expr.text == "sqrt"):
            is_square = expr.args[1:] == (number(2),)
            return (is_square and not is_strict) or self._has_sign(expr.args[0], is_strict)
        if expr.head in (Head.BARS, Head.NORM) and not is_strict:
            return True
        bounds = [(">", 0), (">", 1), (r"\ge", 1), *([] if is_strict else [(r"\ge", 0)])]
        return any(
            relation(expr, sign, number(value)) in self.stated
            or relation(number(value), _FLIPPED[sign], expr) in self.stated
            for sign, value in bounds
        )


def _step(left: Expr, sign: str, right: Expr, signs: _Signs) -> tuple[Expr, str, Expr] | None:
    """A smaller relation that implies this one, given what is added to `signs`."""
    own, other, shared = _without_shared(_terms(left), _terms(right))
    if shared and (own or other):
        return joined(Head.ADD, own or [number(0)]), sign, joined(Head.ADD, other or [number(0)])
    if left.head is Head.NEGATIVE and right.head is Head.NEGATIVE:
        return left.args[0], _FLIPPED[sign], right.args[0]
    is_alike = (left.head, left.text, left.bound, left.args[1:]) == (
        right.head,
        right.text,
        right.bound,
        right.args[1:],
    )
    is_weak = sign not in ("<", ">")
    if is_alike and left.args and left.args[0] != right.args[0]:
        is_linear = left.head is Head.MOMENT and left.text == "E"
        is_total = left.head in (Head.RANGED, Head.OVER) and left.text in ("sum", "sup", "inf")
        is_rising = left.head is Head.FUNCTION and (
            left.text in _RISING or (is_weak and left.text in _WEAKLY_RISING)
        )
        if is_rising or (is_weak and (is_linear or is_total)):
            return left.args[0], sign, right.args[0]
        if left.head is Head.DIVIDE:
            if sign in ORDERS:
                signs.require(left.args[1], is_strict=True)
            return left.args[0], sign, right.args[0]
    ours, theirs = _factors(left), _factors(right)
    count = next((n for n, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1]), 0)
    if count and not any(factor.head is Head.TRANSPOSE for factor in ours[:count]):
        common = joined(Head.TIMES, ours[:count])
        if sign in ORDERS:
            signs.require(common, is_strict=not is_weak)
        return joined(Head.TIMES, ours[count:]), sign, joined(Head.TIMES, theirs[count:])
    return None


def leftover(link: Expr, premises: Iterable[Expr] = ()) -> Expr:
    """A formula from which, with the premises, the link follows."""
    if link.head is not Head.RELATION or link.text not in _FLIPPED:
        return link
    left, right = link.args
    sign, signs = link.text, _Signs(premises)
    while smaller := _step(left, sign, right, signs):
        left, sign, right = smaller
    return joined(Head.AND, [relation(left, sign, right), *signs.needed])
