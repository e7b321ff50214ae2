"""Values at a point, also of series and integrals. The error of those two is estimated, not bounded."""

from __future__ import annotations

import math
from itertools import pairwise

from flint import arb, fmpq

from evoproof.kernel import numeric
from evoproof.kernel.algebra import remembered
from evoproof.kernel.numeric import NoValue, Point, Undecided, Undefined, Value
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import INFINITY, MINUS_INFINITY, Term
from evoproof.search.forms.effort import Effort

_TERMS_IN_A_SUM = 60
_LENGTHS = (8, 16, 32, 64, 128, 256)  # of the partial sums
_ENDS = {INFINITY: math.inf, MINUS_INFINITY: -math.inf}


@remembered
def _totals(term: Term) -> tuple[Term, ...]:
    """The outermost binders."""
    return (term,) if term.op in BINDERS else tuple(total for arg in term.args for total in _totals(arg))


def estimated(term: Term, point: Point, effort: Effort) -> Value:
    """As `numeric.value`, with the effort counted."""
    effort.spend(1 if term in point else 8 + term.size // 2)
    point.setdefault(INFINITY, _TERMS_IN_A_SUM)
    for total in (total for total in _totals(term) if total not in point):
        if total.op is Op.INTEGRAL:
            point[total] = _integral(total, point, effort)
        elif total.op is Op.SUM and total.args[-1] is INFINITY:
            point[total] = _series(total, point, effort)
        elif len(total.args) == 4:
            low, high = (numeric.value(limit, point) for limit in total.args[2:])
            length = float(arb(high - low))
            effort.spend(2 * total.args[0].size * int(length) if 0 < length <= point[INFINITY] else 0)
    return numeric.value(term, point)


def _body_at(total: Term, place: Value, point: Point, effort: Effort) -> arb:
    body, index = total.args[:2]
    outer = {name: point[name] for name in total.free if name in point}
    return arb(estimated(body, outer | {index: place}, effort))


def _series(total: Term, point: Point, effort: Effort) -> arb:
    first, terms, sums = numeric.whole(numeric.value(total.args[2], point)), list[arb](), list[arb]()
    for length in _LENGTHS:
        terms += [_body_at(total, fmpq(first + step), point, effort) for step in range(len(terms), length)]
        sums.append(sum(terms, arb(0)))
        last = sum(map(abs, terms[-length // 4 :]), arb(0))
        if sums[1:] and last <= 1e-13 * abs(sums[-1]):
            return sums[-1] + arb(0, last.upper())
    before, step = sums[-2] - sums[-3], sums[-1] - sums[-2]
    if abs(terms[-1]) >= abs(terms[len(terms) // 2 - 1]) > 0:
        raise Undefined
    if not abs(step) < 0.75 * abs(before):
        raise Undecided
    limit, rougher = _extrapolated(sums), _extrapolated(sums[1:])
    if abs(limit - rougher) < 1e-7 * abs(limit):
        return limit + arb(0, abs(limit - rougher).upper())
    tail = step * step / (before - step)  # as if each doubling added the same share of what the last did
    return sums[-1] + tail + arb(0, (abs(tail) / 4 + abs(step) / 20).upper())


def _extrapolated(sums: list[arb]) -> arb:
    """Richardson's method, for a tail in whole powers of 1/length."""
    for power in range(1, len(sums)):
        sums = [longer + (longer - shorter) / (2**power - 1) for shorter, longer in pairwise(sums)]
    return sums[0]


def _integral(total: Term, point: Point, effort: Effort) -> arb:
    from scipy.integrate import quad  # slow to load, and seldom needed

    def height(x: float) -> float:
        return float(_body_at(total, fmpq(*x.as_integer_ratio()), point, effort))

    low, high = (_ENDS.get(limit) or float(arb(numeric.value(limit, point))) for limit in total.args[2:])
    try:
        value, error, _, *trouble = quad(height, low, high, full_output=True, limit=12)
    except (NoValue, OverflowError, ValueError):
        raise Undecided from None
    if trouble or not math.isfinite(value):
        raise Undecided
    return arb(value, 1e-11 * abs(value) + (error if error > 2e-8 * abs(value) else 0))
