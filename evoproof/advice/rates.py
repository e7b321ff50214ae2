"""How terms grow, judged from their values at two large arguments. It proves nothing."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product

from flint import arb, ctx, fmpq

from evoproof.advice.edits import Edit, Slip, writing
from evoproof.advice.edits.places import places
from evoproof.advice.models import BROKEN, Model
from evoproof.errors import ProofError
from evoproof.kernel import numeric
from evoproof.kernel.normal import normal
from evoproof.kernel.numeric import PRECISIONS, NoValue, Point, Undecided, Value
from evoproof.language import Claim, parse_term
from evoproof.language.operators import BINDERS, GROWTH, Op
from evoproof.language.terms import INFINITY, ONE, Term, make, number, substitute, subterms, variable
from evoproof.search.forms.display import written
from evoproof.search.forms.effort import Effort
from evoproof.search.sampling.estimates import estimated
from evoproof.search.sampling.landscape import closed_forms, simplest

_SIZES = ((2**30, 2**60), (2**8, 2**10), (2**4, 2**6))  # the later ones where a sum runs up to there
_MOST_TERMS = 5_000
_STEADY = 0.45  # the greatest drift of a ratio that may still have a limit
_POWERS_OF_LOG = (0, 1, -1, 2, 3)


class Growing(Model):
    """The other names keep their values. A formula without a rate is judged at the larger argument."""

    def __init__(self, claim: Claim, fixed: Point, effort: Effort) -> None:
        """Raises Undecided."""
        assert claim.limit is not None
        self.claim, self.effort = claim, effort
        self.n = variable(claim.limit, claim.types[claim.limit])
        self._totals = {part for part in subterms(claim.show) if part.op in BINDERS}
        sides = {place.term for place in places(claim.show) if place.is_in(Op.CHAIN, *GROWTH)}
        for self.sizes in _SIZES:
            names = {name: fixed[name] for name in claim.names if name is not self.n}
            self.points = [names | {self.n: fmpq(size), INFINITY: _MOST_TERMS} for size in self.sizes]
            with suppress(NoValue):
                for term in sorted(
                    {*sides, *(t for t in self._totals if t.free <= claim.show.free)}, key=str
                ):
                    self._values(term)
                return
        raise Undecided

    def _values(self, term: Term) -> list[Value]:
        if any(part.op in BINDERS and part not in self._totals for part in subterms(term)):
            raise Undecided  # another long sum is too dear
        with ctx.workprec(PRECISIONS[1]):
            return [estimated(term, point, self.effort) for point in reversed(self.points)][::-1]

    def value(self, term: Term) -> Value:
        return self._values(term)[-1]

    def truth(self, formula: Term) -> bool:
        self.effort.spend(10 * formula.size)
        return numeric.truth(formula, self.points[-1])

    def _rise(self, f: Term, g: Term) -> float:
        """Of the logarithm of the ratio's size."""
        with ctx.workprec(PRECISIONS[1]):
            early, late = (abs(arb(x) / y) for x, y in zip(self._values(f), self._values(g), strict=True))
            rise = (late / early).log()
        if not rise.rad() < 0.01:
            raise Undecided
        return float(rise)

    def _drift(self, f: Term, g: Term) -> float:
        """The power of a logarithm by which f outgrows g."""
        return self._rise(f, g) / math.log(math.log(self.sizes[1], self.sizes[0]))

    def room(self, formula: Term) -> float | None:
        if formula.op not in GROWTH:
            return super().room(formula)
        try:
            drift = self._drift(*formula.args)
            is_alike = self.value(formula.args[0]) * self.value(formula.args[1]) > 0
        except NoValue:
            return None
        if formula.op is Op.LITTLE_O:
            return BROKEN if drift > -0.1 else min(1, -drift / 20)
        is_too_fast = drift > _STEADY and formula.op is not Op.OMEGA
        is_too_slow = formula.op is not Op.BIG_O and (drift < -_STEADY or not is_alike)
        return BROKEN if is_too_fast or is_too_slow else min(1, abs(drift) / 2)

    def true_rates(self) -> Iterator[Edit]:
        """Each rate replaced by one that the left side keeps step with."""
        show = self.claim.show
        for place in (place for place in places(show) if place.term.op in GROWTH):
            f, printed = place.term.args
            with suppress(NoValue, ProofError):
                for rate in self._fitted(f, printed):
                    op = Op.BIG_O if place.term.op is Op.LITTLE_O else place.term.op
                    edited = writing.rewritten(show, place.path, make(op, [f, rate]))
                    if edited is not show:
                        yield Edit.between(show, edited, Slip.RATE, 0.05 + 0.01 * rate.size)

    def _fitted(self, f: Term, printed: Term) -> Iterator[Term]:
        log = make(Op.LOG, [self.n])
        slow = [writing.power(log, writing.numeral(power)) if power else ONE for power in _POWERS_OF_LOG]
        stems = dict.fromkeys([ONE, printed, *self._exponentials(f)])
        for stem, factor in product(stems, [*slow, make(Op.LOG, [log])]):
            rest = writing.product([stem, factor])
            slope = self._rise(f, rest) / math.log(self.sizes[1] / self.sizes[0])
            if abs(slope) < 20:
                power = simplest(Fraction(slope) - Fraction(1, 25), Fraction(slope) + Fraction(1, 25))
                rate = make(Op.MUL, [make(Op.POW, [self.n, number(power)]), rest])
                if power.denominator <= 4 and abs(self._drift(f, rate)) < _STEADY:
                    yield substitute(self._tidied(rate), {self._tidied(printed): printed})

    def _tidied(self, rate: Term) -> Term:
        return parse_term(written(normal(rate)), self.claim.types)

    def _exponentials(self, f: Term) -> Iterator[Term]:
        per_step = self._rise(f, ONE) / (self.sizes[1] - self.sizes[0])
        if 0.05 < abs(per_step) < 5:
            for base in closed_forms(math.exp(per_step), 20 / self.sizes[1] + 1e-9):
                yield make(Op.POW, [base, self.n])
