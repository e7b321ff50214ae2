"""Why a comparison holds, where its proof only says that Z3 agrees. Each reason is checked as it is found."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from evoproof.kernel.algebra import (
    add,
    base_and_exponent,
    divide,
    expand,
    factors,
    minus,
    mul,
    negative,
    power,
    split,
    summands,
)
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.calculus import derivative
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import compare
from evoproof.kernel.normal import put
from evoproof.language.operators import Op
from evoproof.language.terms import MINUS_ONE, ONE, TWO, ZERO, Term, make, number, ordered, subterms
from evoproof.language.types import NUMBERS
from evoproof.search.forms.display import written
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import coefficients

_LARGEST = 80
_MOST_CASES = 4
_MOST_STEPS, _MOST_BRANCHES = 2, 4
_COMPARISONS = (Op.GE, Op.GT, Op.EQ)
_POLYNOMIAL = (Op.NUM, Op.VAR, Op.ADD, Op.MUL, Op.POW)


def reason(given: Sequence[Term], comparison: Term) -> str | None:
    """A clause about a normal comparison, such as "it rearranges to `(x - 1)^2/x >= 0`"."""
    if comparison.op not in _COMPARISONS:
        return None
    reasoner, gap = _Reasoner(tuple(given), comparison.op), comparison.args[0]
    for steps in range(_MOST_STEPS + 1):
        with suppress(ProofError):
            if clause := reasoner.why(gap, steps):
                return clause
    return None


def case_distinctions(formula: Term) -> list[Term]:
    """The bars, minima and maxima of a formula, if they are few."""
    found = [part for part in subterms(formula) if part.op in (Op.ABS, Op.MIN, Op.MAX)]
    return [part for part in found if part.free <= formula.free] if len(found) <= _MOST_CASES else []


class _Reasoner:
    """Looks for a few steps that take `gap op 0` to a form whose sign can be read off."""

    def __init__(self, given: tuple[Term, ...], op: Op) -> None:
        self.op, self.bounds = op, bounds_of(given)
        self.given = [h for h in given if h.op in _COMPARISONS and h.size <= _LARGEST]

    def why(self, gap: Term, steps: int) -> str | None:
        if gap.size > _LARGEST:
            return None
        if not steps:
            return self._read_off(gap)
        for words, simpler in islice(self._steps(gap), _MOST_BRANCHES):
            if clause := self.why(simpler, steps - 1):
                return f"{words} {clause}"
        return None

    def _read_off(self, gap: Term) -> str | None:
        if factored(gap) is ZERO:
            return None if self.op is Op.GT else "both sides are the same"
        for rewrite in (factored, _with_squares_completed) if self.op is not Op.EQ else ():
            form = rewrite(gap)
            if form.size <= _LARGEST and self.bounds.shows(compare(self.op, form)):
                sign = ">" if self.op is Op.GT else ">="
                return f"it rearranges to `{written(self._oriented(form))} {sign} 0`"
        return None

    def _oriented(self, product: Term) -> Term:
        """`1/(q*(1 - q))`, where the normal form has `-1/(q*(q - 1))`. The result is for display only."""
        coefficient, rest = split(product)
        parts = []
        for part in factors(rest):
            base, exponent = base_and_exponent(part)
            if base.op is Op.ADD and exponent in (ONE, MINUS_ONE) and self._sign(base) < 0:
                coefficient, turned = -coefficient, add(*map(negative, base.args))
                part = turned if exponent is ONE else make(Op.POW, [turned, exponent])
            parts.append(part)
        parts = parts if parts and coefficient == 1 else [number(coefficient), *parts]
        return make(Op.MUL, parts) if parts[1:] else parts[0]

    def _steps(self, gap: Term) -> Iterator[tuple[str, Term]]:
        if self.op is not Op.EQ:
            yield from self._squared(gap)
        for hypothesis in self.given:
            yield from self._at_the_edge(gap, hypothesis)

    def _squared(self, gap: Term) -> Iterator[tuple[str, Term]]:
        """`a >= b` follows from `a^2 >= b^2` where a is not negative."""
        roots = [part for part in summands(gap) if any(map(_is_root, subterms(part)))]
        for root in roots[-2:]:
            greater = root if split(root)[0] > 0 else minus(gap, root)
            if self._sign(greater) > 0:
                yield "after squaring,", expand(minus(power(greater, TWO), power(minus(greater, gap), TWO)))

    def _at_the_edge(self, gap: Term, hypothesis: Term) -> Iterator[tuple[str, Term]]:
        """Puts in what a hypothesis says of a name: its value, or its worst bound if the gap is linear."""
        for x in (x for x in ordered(gap.free & hypothesis.free) if x.sort in NUMBERS and not x.random):
            linear = coefficients(hypothesis.args[0], [x])
            if not linear or not self.bounds.shows(compare(Op.NE, slope := linear[0].get(x, ZERO))):
                continue
            edge = factored(negative(divide(linear[1], slope)))
            place = f"`{x.value} = {written(edge)}`"
            if hypothesis.op is Op.EQ:
                yield f"with {place},", put(gap, {x: edge})
            elif self.op is not Op.EQ and self._trend(gap, x) * self._sign(slope) > 0:
                yield f"it is hardest at {place}, and there", put(gap, {x: edge})

    def _trend(self, gap: Term, x: Term) -> int:
        linear = coefficients(gap, [x])
        return self._sign(linear[0].get(x, ZERO)) if linear else 0

    def _sign(self, term: Term) -> int:
        """1 if it is never negative, -1 if never positive, and 0 if that is not plain."""
        for form in (term, factored(term)):
            for sign, signed in ((1, form), (-1, negative(form))):
                if self.bounds.shows(compare(Op.GE, signed)):
                    return sign
        return 0


def _is_root(term: Term) -> bool:
    return term.op is Op.POW and term.args[1].op is Op.NUM and term.args[1].value.denominator == 2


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
