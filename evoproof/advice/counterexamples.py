"""Known counterexamples to a claim that cannot be sampled. They screen repairs, and prove nothing."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from evoproof.kernel import Judgement, ProofError, numeric
from evoproof.kernel.meaning import truth_of
from evoproof.kernel.witnesses import Witness
from evoproof.language import Claim, Term
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, make, number
from evoproof.search.forms.effort import Effort

_LAST_INDEX = number(30)
_MOST_TERMS = 600


class Counterexamples:
    """Each of `points` satisfies the claim's assumptions, and breaks the claim or a proposed repair."""

    def __init__(self, claim: Claim, effort: Effort) -> None:
        self.claim, self.effort = claim, effort
        self.points: list[Witness] = []
        self._truths: dict[tuple[Term, Witness], bool | None] = {}

    def add(self, judgement: Judgement | None) -> Witness | None:
        # The witness of a limit claim is a sequence of points, at which nothing can be evaluated.
        if judgement is None or judgement.witness is None or self.claim.limit is not None:
            return None
        self.points.append(Witness(self.claim, judgement.witness))
        return self.points[-1]

    def holds(self, formula: Term, point: Witness) -> bool | None:
        """Whether it is defined and true there; None if evaluation cannot tell."""
        if (formula, point) not in self._truths:
            self._truths[formula, point] = None
            with suppress(ProofError, numeric.NoValue, RecursionError):
                there = point.at(truth_of(self.claim, _cut_short(formula)))
                self.effort.spend(60 * formula.size + 10 * there.size)
                self._truths[formula, point] = numeric.truth(there, {INFINITY: _MOST_TERMS})
        return self._truths[formula, point]

    def breaking(self, conditions: Sequence[Term], show: Term) -> Witness | None:
        """A known point that breaks the changed claim."""
        admitted = (p for p in self.points if all(self.holds(formula, p) for formula in conditions))
        return next((point for point in admitted if self.holds(show, point) is False), None)


def _cut_short(formula: Term) -> Term:
    """A counterexample differs from a plain formula only at its first few arguments."""
    if formula.op is Op.ALL and formula.args[3:] == (INFINITY,):
        return make(Op.ALL, [*formula.args[:3], _LAST_INDEX])
    return formula
