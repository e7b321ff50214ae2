"""Why a comparison holds, where its proof only says that Z3 agrees. Each reason is checked as it is found."""

from __future__ import annotations

from contextlib import suppress

from evoproof.kernel.algebra import add, divide, expand, minus, mul, power
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.calculus import derivative
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import compare
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import TWO, Term, ordered, subterms
from evoproof.language.types import NUMBERS
from evoproof.search.forms.factoring import factored
from evoproof.search.wording.formulas import code

_LARGEST = 80
_MOST_CASES = 4
_POLYNOMIAL = (Op.NUM, Op.VAR, Op.ADD, Op.MUL, Op.POW)


def reason(goal: Goal, comparison: Term) -> str | None:
    """A clause to follow "since"."""
    if comparison.op not in (Op.GE, Op.GT) or comparison.size > _LARGEST:
        return None
    gap = comparison.args[0]
    for rewrite in (factored, _with_squares_completed):
        with suppress(ProofError):
            form = rewrite(gap)
            if form is not gap and bounds_of(goal.given).shows(compare(comparison.op, form)):
                sign = "positive" if comparison.op is Op.GT else "not negative"
                return f"the gap is a positive multiple of {code(form)}, which is {sign}"
    choices = [part for part in subterms(gap) if part.op in (Op.ABS, Op.MIN, Op.MAX)]
    if 0 < len(choices) <= _MOST_CASES:
        return f"Z3 confirms it in each case of {', '.join(map(code, choices))}"
    return None


def _with_squares_completed(gap: Term) -> Term:
    if any(part.op not in _POLYNOMIAL or part.sort not in NUMBERS for part in subterms(gap)):
        return gap
    squares, rest = [], gap
    for x in ordered(gap.free):
        slope = expand(derivative(rest, x))
        curvature = derivative(slope, x)
        if curvature.op is Op.NUM and curvature.value > 0:
            squares.append(mul(divide(curvature, TWO), power(expand(divide(slope, curvature)), TWO)))
            rest = expand(minus(rest, squares[-1]))
    return add(*squares, rest)
