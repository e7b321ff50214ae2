"""Solving a comparison for one name. The answers are guesses; a plan that uses one must prove it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from evoproof.kernel.algebra import (
    add,
    divide,
    exp,
    log,
    minus,
    mul,
    negative,
    power,
    remembered,
    scaled,
    split,
    summands,
)
from evoproof.kernel.formulas import at_least, compare
from evoproof.kernel.normal import normal
from evoproof.kernel.records import stated
from evoproof.kernel.rings import factorise
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, MINUS_ONE, ONE, TWO, ZERO, Term
from evoproof.language.types import Sort
from evoproof.search.forms.shapes import coefficients, polynomial_in, separate

Sign = Callable[[Term], int | None]  # 1 if never negative, -1 if never positive


class Bound(NamedTuple):
    """x is above `place` (side 1), below it (side -1), or equal to it (side 0)."""

    side: int
    place: Term
    strict: bool

    def formula(self, x: Term) -> Term:
        if self.side == 0:
            return compare(Op.EQ, x, self.place)
        return at_least(scaled(self.side, minus(x, self.place)), strict=self.strict)


def solve(formula: Term, x: Term, sign: Sign) -> Bound | None:
    """What a comparison says about x."""
    if formula.op not in (Op.GT, Op.GE, Op.EQ) or x not in formula.free:
        return None
    solved = _isolate(formula.args[0], ZERO, x, 0 if formula.op is Op.EQ else 1, sign, 6)
    return None if solved is None else Bound(*solved, formula.op is Op.GT)


def _isolate(left: Term, right: Term, x: Term, side: int, sign: Sign, fuel: int) -> tuple[int, Term] | None:
    """From left ~ right, where only `left` holds x, to x ~ place."""
    if left is x:
        return side, right
    if fuel == 0 or x not in left.free:
        return None

    def onward(inner: Term, other: Term, flip: int | None) -> tuple[int, Term] | None:
        return None if flip is None else _isolate(inner, other, x, side * flip, sign, fuel - 1)

    a, core, b = separate(left, x)
    if core is not left:
        return onward(core, divide(minus(right, b), a), sign(a) if side else 1)
    if left.op in (Op.EXP, Op.LOG):
        if left.op is Op.EXP and sign(right) == -1:
            return None
        return onward(left.args[0], log(right) if left.op is Op.EXP else exp(right), 1)
    if left.op.record.zero_at and right is ZERO and not side:
        return onward(left.args[0], normal(stated(left.op, left.op.record.zero_at, left.args)), 1)
    if left.op is Op.POW and x not in left.args[1].free:
        base, exponent = left.args
        facing = sign(base) if exponent.sort is Sort.INT else 1
        if exponent is MINUS_ONE and right is not ZERO:
            return onward(
                base, divide(ONE, right), -1 if not side or facing == sign(right) is not None else None
            )
        rising = sign(exponent)
        if facing is None or rising is None or (right is ZERO and rising < 0):
            return None
        even = exponent.op is Op.NUM and exponent.value % 2 == 0
        size = power(right if even else scaled(facing, right), divide(ONE, exponent))
        return onward(base, scaled(facing, size), rising * (facing if even else 1))
    return _after_factoring(minus(left, right), x, side, sign, fuel)


def _after_factoring(term: Term, x: Term, side: int, sign: Sign, fuel: int) -> tuple[int, Term] | None:
    if (linear := coefficients(term, [x])) and x in linear[0] and x not in linear[1].free | linear[0][x].free:
        flip = sign(linear[0][x]) if side else 1
        return None if flip is None else (side * flip, divide(negative(linear[1]), linear[0][x]))
    open_factors = []
    for factor, count in factorise(term):
        facing = 1 if count % 2 == 0 and count < 0 else sign(factor)
        if facing is None or (count > 0 and not side and x in factor.free and factor.op is Op.ADD):
            open_factors.append(factor)
        elif count % 2:
            side *= facing
    if len(open_factors) != 1:
        return None
    if (product := _exponentiated(open_factors[0], x)) is not None:
        return _isolate(product, ZERO, x, side, sign, fuel - 1)
    if separate(open_factors[0], x)[1] is separate(term, x)[1]:
        return _quadratic(open_factors[0], x, side, sign)
    return _isolate(open_factors[0], ZERO, x, side, sign, fuel - 1)


def _exponentiated(term: Term, x: Term) -> Term | None:
    """For a sum of several logarithms in x, a term with the same sign and no such logarithm."""
    logs = [part for part in summands(term) if x in part.free]
    if len(logs) < 2 or any(split(part)[1].op is not Op.LOG for part in logs):
        return None
    left = add(*(part for part in summands(term) if split(part)[0] > 0))
    return minus(exp(left), exp(minus(left, term)))


def _quadratic(term: Term, x: Term, side: int, sign: Sign) -> tuple[int, Term] | None:
    for place in _quadratic_roots(term, x):
        # The other root must lie beyond every value that x takes.
        a, b = (polynomial_in(term, x) or [])[:0:-1]
        if (facing := sign(add(mul(a, add(x, place)), b))) is not None:
            return side * facing, place
    return None


def _quadratic_roots(term: Term, x: Term) -> list[Term]:
    polynomial = polynomial_in(term, x)
    if polynomial is None or len(polynomial) != 3:
        return []
    c, b, a = polynomial
    spread = power(minus(mul(b, b), scaled(4, mul(a, c))), HALF)
    return [divide(minus(scaled(side, spread), b), mul(TWO, a)) for side in (1, -1)]


@remembered
def zeros(term: Term, x: Term) -> tuple[Term, ...]:
    """Closed forms for x at which `term` may vanish."""
    found: list[Term] = []
    for factor, count in factorise(term):
        if count > 0 and x in factor.free:
            solved = _isolate(factor, ZERO, x, 0, lambda part: 1 if len(summands(part)) == 1 else None, 6)
            found += _quadratic_roots(factor, x) or ([solved[1]] if solved else [])
    return tuple(dict.fromkeys(found))
