"""Bounds on means: from hypotheses, term by term, and from the theorems of concentration.toml."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from evoproof.kernel.algebra import add, minus, scaled
from evoproof.kernel.calculus import derivative
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import at_least, indicator, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, expectation, put
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, Term, fresh
from evoproof.language.types import NUMBERS, REAL
from evoproof.search.engine.oracle import Oracle
from evoproof.search.methods.averages import events, identities
from evoproof.search.methods.averages.conditioning import pointwise_bounds
from evoproof.search.methods.averages.knowledge import MEANS, Prover, has_means, mean_atoms, related
from evoproof.search.methods.averages.laws import has_head, inside, with_supports
from evoproof.search.methods.averages.levels import alternatives, level_of
from evoproof.search.methods.averages.library import citation
from evoproof.search.methods.averages.processes import by_a_process
from evoproof.search.methods.averages.theorems import Estimating, by_theorems, included, solved_bound
from evoproof.search.methods.lemmas.gathering import Instance, bare

_MOST_BOUNDED = 8
_MOST_FOR_A_TERM = 4


class Bounding(Estimating):
    identities = (
        events.given_an_event,
        identities.by_linearity,
        identities.given_a_sigma,
        identities.by_facts,
        identities.by_an_identical_law,
        events.by_two_values,
        events.by_events,
        identities.with_a_sum_drawn_out,
        identities.as_a_martingale,
        identities.by_conditioning,
        identities.without_conditioning,
        identities.by_partition,
        identities.term_by_term,
        identities.written_out,
    )

    def __init__(self, oracle: Oracle, goal: Goal, prover: Prover) -> None:
        super().__init__(oracle, goal, prover)
        self._done: frozenset[Term] = frozenset()

    def estimates(self, term: Term, side: int) -> Iterator[tuple[Bounding, Term]]:
        term = self.value(term)
        atoms = [atom for atom in mean_atoms(term) if atom not in self._done and atom.sort in NUMBERS]
        if not atoms or len(self._done) > _MOST_BOUNDED:
            yield self, term
            return
        atom = max(atoms, key=lambda atom: atom.order)
        start = self.branch()
        start._done |= {atom}
        for known, bound in start.branch()._bounds(atom, side * self._direction(term, atom)):
            with suppress(ProofError):
                yield from known.estimates(put(term, {atom: bound}), side)
        yield from start.estimates(term, side)

    def _direction(self, term: Term, atom: Term) -> int:
        """Whether the term seems to rise with the atom."""
        name = fresh("m", REAL, self.goal.free)
        with suppress(ProofError):
            slope = derivative(put(term, {atom: name}), name)
            if name in slope.free and not slope.random:
                # What stands under a logarithm or a root is positive.
                return self.oracle.sign(self.root.assuming(positive(name)), slope) or 1
            return self.sign(put(slope, {name: atom})) or 1
        return 1

    def _bounds(self, atom: Term, side: int) -> Iterator[tuple[Bounding, Term]]:
        """Terms above the atom (side 1) or below it, each on a branch on which that is a hypothesis."""
        if atom.op is Op.EXPECTATION and side > 0:
            yield from by_a_process(self, atom)
        yield from self._by_hypotheses(atom, side)
        if atom.op not in MEANS:
            yield from self._term_by_term(atom, side)
        elif atom.op is Op.CONDITIONAL:
            yield from self._by_pointwise_bounds(atom, side)
        else:
            is_chance = atom.args[0].op is Op.INDICATOR
            if is_chance and side < 0:
                yield from self._by_the_complement(atom)
            if side > 0:
                yield from self._by_other_events(atom) if is_chance else ()
                yield from by_theorems(self, atom)
                yield from self._by_parts(atom) if is_chance else ()
            yield from self._given_a_sigma(atom, side)
            yield from () if is_chance else self._by_limits(atom, side)

    def _by_hypotheses(self, atom: Term, side: int) -> Iterator[tuple[Bounding, Term]]:
        known = self.branch()
        for formula in known.stated_about(atom, (Op.GE, Op.GT)):
            if (bound := solved_bound(known, formula, atom, side)) is not None:
                yield known.branch(), bound
        for each in related(self.root, atom) if not atom.random else ():
            mean = (known := self.branch())._averaged(each)
            if mean and (bound := solved_bound(known, mean, atom, side)) is not None:
                yield known, bound

    def _averaged(self, stated: Instance) -> Term | None:
        """What holds of a conditional mean almost surely holds of the mean."""
        gap = stated.formula.args[0] if stated.formula.op in (Op.GE, Op.GT) else ONE
        if not (gap.random and has_head(gap, Op.CONDITIONAL) and self.use(stated)):
            return None
        is_proved = self.take("cite", *citation("expectation is monotone", X=gap))
        return self.expanded(at_least(expectation(gap))) if is_proved else None

    def _given_a_sigma(self, atom: Term, side: int) -> Iterator[tuple[Bounding, Term]]:
        """Bound the conditional mean, with known factors taken out, and average that bound."""
        body = atom.args[0]
        for sigma in identities.sigmas_for(self, body) if body.op is Op.MUL else ():
            known, bound = next(self.branch().estimates(expectation(body, sigma), side))
            values = {"X": scaled(side, body), "Y": scaled(side, bound), "F": sigma}
            cited = citation("the mean of a bound on a conditional mean", **values)
            if not has_head(bound, Op.CONDITIONAL) and known.take("cite", *cited):
                yield known, scaled(side, expectation(values["Y"]))

    def _by_pointwise_bounds(self, atom: Term, side: int) -> Iterator[tuple[Bounding, Term]]:
        """Take the conditional mean of what a hypothesis or a fact says of the body at every outcome."""
        for each, weighted in islice(pointwise_bounds(self, atom, side), _MOST_FOR_A_TERM):
            known = self.branch()
            if known.use(each) and known.take("average_given", atom.args[1], weighted, Op.GE):
                for formula in (h for h in known.goal.given if h not in self.goal.given and has_means(h)):
                    if (bound := solved_bound(known, bare(formula), atom, side)) is not None:
                        yield known, bound

    def _by_the_complement(self, chance: Term) -> Iterator[tuple[Bounding, Term]]:
        start = self.branch()
        for other in mean_atoms(events.by_complement(start, chance) or ONE):
            yield from ((known, minus(ONE, bound)) for known, bound in start._bounds(other, 1))

    def _by_limits(self, atom: Term, side: int) -> Iterator[tuple[Bounding, Term]]:
        known = self.branch()
        with_supports(known, atom.args[0])
        if (end := known.limit(atom.args[0], side)) is not None:
            weighted = (scaled(side, end), ONE), (scaled(-side, ONE), atom.args[0])
            if known.take("average", weighted, Op.GE):
                yield known, end

    def _term_by_term(self, total: Term, side: int) -> Iterator[tuple[Bounding, Term]]:
        if any(end.random or end is INFINITY for end in total.args[2:]):
            return
        there, body, index = inside(self, total)
        name = (
            "smaller terms have a smaller sum"
            if total.op is Op.SUM
            else "smaller factors have a smaller product"
        )
        for bound in islice(there.bounds_without_means(body, side), _MOST_FOR_A_TERM):
            small, large = (bind(Op.FUN, each, index) for each in (body, bound)[::side])
            known = self.branch()
            if known.take("cite", *citation(name, a=small, b=large, m=total.args[2], n=total.args[3])):
                yield known, known.simplified(bind(total.op, bound, index, *total.args[2:]))

    def _by_other_events(self, atom: Term) -> Iterator[tuple[Bounding, Term]]:
        """A hypothesis bounds the chance of an event that this one implies."""
        for each in related(self.root, atom):
            others = mean_atoms(each.formula) if each.formula.op in (Op.GE, Op.GT, Op.EQ) else ()
            if len(others) == 1 and others[0] is not atom and others[0].args[0].op is Op.INDICATOR:
                known = self.branch()
                if others[0].op is Op.EXPECTATION and included(known, atom, others) and known.use(each):
                    yield known, others[0]

    def _by_parts(self, atom: Term) -> Iterator[tuple[Bounding, Term]]:
        """An `or` is at most as likely as its parts together, and an `and` as any of them."""
        event = atom.args[0].args[0]
        found = level_of(self, event)
        choices = [alternatives(found) if found else event.args if event.op is Op.OR else ()]
        if event.op is Op.AND:
            choices = [[part] for part in event.args]
        for chosen in filter(None, choices):
            chances = [expectation(indicator(part)) for part in chosen]
            if included(known := self.branch(), atom, chances):
                yield known, add(*chances)
