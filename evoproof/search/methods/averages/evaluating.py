"""Means in terms of simpler ones. Each identity becomes a hypothesis, with its proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Self

from evoproof.kernel.formulas import equal
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.kernel.simplify import Simplifier
from evoproof.language.operators import Op
from evoproof.language.terms import Term
from evoproof.search.engine.oracle import Oracle
from evoproof.search.methods.averages.knowledge import Knowledge, Prover, has_means, mean_atoms, related
from evoproof.search.methods.averages.laws import has_head
from evoproof.search.methods.averages.library import Citation, consequences
from evoproof.search.methods.base import recording
from evoproof.search.methods.lemmas.rewriting import Solved, is_equation, solutions

_LARGEST = 600


def solved_for_a_mean(equation: Term, atom: Term | None = None) -> Solved | None:
    """For `atom`, or else for the largest mean that it has with a number in front."""
    wanted = [atom] if atom else mean_atoms(equation)
    options = [
        solved
        for solved, weight in (solutions(equation) if is_equation(equation) and wanted else ())
        if weight.op is Op.NUM and solved.old in wanted
    ]
    return max(options, key=lambda solved: (solved.old.random, solved.old.order), default=None)


def _may_bear_on(formula: Term, atom: Term) -> bool:
    """What is said of a whole sum is no use for one of its terms, and would lead back to that term."""
    is_about_totals = has_head(formula, Op.SUM) or has_head(formula, Op.PROD)
    return has_means(formula) and (not is_about_totals or atom.free <= formula.free)


class Evaluation(Knowledge):
    """Each of the `identities` may make a mean simpler; the first that does is taken.

    As a last resort, they also write out sums and integrals over a law.
    """

    identities: Sequence[Callable[[Evaluation, Term], Term | None]] = ()

    def __init__(self, oracle: Oracle, goal: Goal, prover: Prover) -> None:
        super().__init__(oracle, goal, prover)
        self.is_last_resort = False
        self.conditionings = 0
        self._expanded: dict[Term, Term] = {}

    def branch(self) -> Self:
        other = super().branch()
        other._expanded = dict(self._expanded)
        return other

    def adopt(self, branch: Evaluation) -> None:
        self.goal, self.steps, self._expanded = branch.goal, branch.steps, branch._expanded

    def expanded(self, term: Term) -> Term:
        """In means that nothing simplifies further."""
        for atom in mean_atoms(term):
            if atom not in self._expanded:
                self._expanded[atom] = atom
                self.oracle.effort.spend(100 + 10 * atom.size)
                found = (identity(self, atom) for identity in self.identities if atom.size < _LARGEST)
                simpler = next(filter(None, found), None)
                value = atom if simpler is None else self.expanded(simpler)
                self._expanded[atom] = value
        changes = {atom: new for atom in mean_atoms(term) if (new := self._expanded[atom]) is not atom}
        return put(term, changes) if changes else term

    def stated_about(self, term: Term, ops: tuple[Op, ...]) -> Iterator[Term]:
        """The hypotheses with these heads on the term's means, expanded. They are then among the goal's."""
        candidates = {
            each.formula: each
            for atom in mean_atoms(term)
            for each in related(self.root, atom)
            if each.formula.op in ops
            and each.formula.random == atom.random
            and _may_bear_on(each.formula, atom)
        }
        return (self.expanded(formula) for formula, each in candidates.items() if self.use(each))

    def value(self, term: Term) -> Term:
        """Expanded, with what equations among the hypotheses say of its means."""
        term = self.expanded(term)
        equations = sorted(self.stated_about(term, (Op.EQ, Op.SAME)), key=lambda formula: formula.size)
        while equations:
            if solved := solved_for_a_mean(equations.pop(0)):
                term, *equations = (put(each, {solved.old: solved.new}) for each in (term, *equations))
        return term

    def simplified(self, total: Term) -> Term:
        """With the factors taken out of a sum that do not depend on its index."""
        holds, signs = recording(self.oracle, self.goal)
        new = Simplifier(holds, apart=False, taken=self.goal.free).visit(total)
        is_proved = self.cut(equal(total, new), lambda plan: plan.apply("simplify", tuple(signs), False))
        return new if is_proved else total

    def cited_value(self, atom: Term, cited: Citation | None) -> Term | None:
        """What an instance of a fact makes of a mean, if its conditions hold."""
        for formula in consequences(cited):
            solved = solved_for_a_mean(formula, atom)
            # Of Pr[Z > u] and Pr[Z >= u], the second is the simpler.
            is_simpler = solved and not (solved.new.op is atom.op and has_head(solved.new, Op.GT))
            if cited and solved and is_simpler and (self.has(formula) or self.take("cite", *cited)):
                return solved.new
        return None
