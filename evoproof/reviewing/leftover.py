"""What is left of a link once the parts that its sides share are cancelled."""

from __future__ import annotations

from evoproof.latex.expressions.model import ORDERS, Expr, Head, joined, number, relation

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


def _is_plainly_positive(expr: Expr) -> bool:
    if expr.head in (Head.DIVIDE, Head.TIMES):
        return all(map(_is_plainly_positive, expr.args))
    return (expr.head is Head.NUMBER and expr != number(0)) or (
        expr.head is Head.FUNCTION and expr.text == "exp"
    )


def _step(left: Expr, sign: str, right: Expr, signs: list[Expr]) -> tuple[Expr, str, Expr] | None:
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
            if sign in ORDERS and not _is_plainly_positive(left.args[1]):
                signs.append(relation(left.args[1], ">", number(0)))
            return left.args[0], sign, right.args[0]
    ours, theirs = _factors(left), _factors(right)
    count = next((n for n, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1]), 0)
    if count and not any(factor.head is Head.TRANSPOSE for factor in ours[:count]):
        common = joined(Head.TIMES, ours[:count])
        if sign in ORDERS and not _is_plainly_positive(common):
            signs.append(relation(common, r"\ge" if is_weak else ">", number(0)))
        return joined(Head.TIMES, ours[count:]), sign, joined(Head.TIMES, theirs[count:])
    return None


def leftover(link: Expr) -> Expr:
    """A formula from which the link follows."""
    if link.head is not Head.RELATION or link.text not in _FLIPPED:
        return link
    left, right = link.args
    sign, signs = link.text, list[Expr]()
    while smaller := _step(left, sign, right, signs):
        left, sign, right = smaller
    return joined(Head.AND, [relation(left, sign, right), *signs])
