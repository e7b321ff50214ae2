"""The instances of hypotheses and facts that bear on a goal. A plan takes in only those that it needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from evoproof.kernel.algebra import add, factors, negative, remembered, scaled, split, summands
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError
from evoproof.kernel.facts import fact_instance
from evoproof.kernel.formulas import COMPARISONS, at_least, both, conjuncts, negate, tighten
from evoproof.kernel.goal import Goal, implicit
from evoproof.kernel.normal import instance, surely
from evoproof.kernel.rules.logic import range_of
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import FALSE, TRUE, Term, ordered, subterms
from evoproof.language.types import Size, Sort
from evoproof.search.engine.lemmas import Pool, Schema, facts, of_hypothesis, shapes_in
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.quadratic_forms import products
from evoproof.search.forms.shapes import SCALARS, TRANSCENDENTAL, is_root, is_scalar, parts
from evoproof.search.methods.reductions import is_opaque, outermost

Step = tuple[Any, ...]  # a rule and its arguments
_MOST_IN_A_ROUND = 24
_MOST_OF_A_LEMMA = 12
_MOST_OF_FACTS = 70


class Instance(NamedTuple):
    """A formula that `steps` make a hypothesis, under `conditions`. If random, it holds almost surely."""

    formula: Term
    steps: tuple[Step, ...] = ()
    conditions: tuple[Term, ...] = ()


def bare(formula: Term) -> Term:
    return formula.args[0] if formula.op is Op.SURELY else formula


def spelt_out(stated: Instance, values: Sequence[Term] = ()) -> Iterator[Instance]:
    """What a formula says at these values of its bound names, once its guards are lifted."""
    for hypothesis in map(tighten, conjuncts(surely(stated.formula))):
        formula, steps, conditions = bare(hypothesis), stated.steps, stated.conditions
        if formula.op in (Op.ALL, Op.EVERY) and values:
            with suppress(ProofError):
                inside = surely(range_of(formula, values[0]))
                there = Instance(
                    instance(formula, values[0]),
                    (*steps, ("instantiate", hypothesis, values[0])),
                    (*conditions, *conjuncts(inside)),
                )
                yield from spelt_out(there, values[1:]) if inside is not FALSE else ()
            continue
        if not values:
            yield Instance(formula, steps, conditions)
        if formula.op is Op.OR:
            guards = conjuncts(surely(both(*map(negate, formula.args[:-1]))))
            yield from spelt_out(
                Instance(formula.args[-1], (*steps, ("detach", hypothesis)), (*conditions, *guards)), values
            )


def taking(plan: Plan, instances: Iterable[Instance]) -> Plan:
    """Go on with the instances as hypotheses."""
    for step in dict.fromkeys(step for each in instances for step in each.steps):
        plan = plan.apply(*step)
    return plan


@remembered
def distinct_parts(term: Term) -> int:
    """What it costs to go through a term, since a repeated part is handled once."""
    return sum(1 for _ in subterms(term))


def sizes_of(goal: Goal) -> tuple[Size, ...]:
    return tuple(dict.fromkeys(size for name in ordered(goal.free) for size in name.kind.all_sizes))


def _telling(formula: Term) -> set[Term]:
    """What ties a formula to others: its opaque parts, and its names of anything but functions."""
    names = (name for name in formula.free if name.sort is not Sort.FUNCTION)
    return {*names, *(part for part in shapes_in(formula) if is_opaque(part) or part.sort is Sort.FORMULA)}


def indices_in(*terms: Term) -> set[Term]:
    calls = parts(*terms, ops=(Op.APPLY,))
    return {arg for call in calls for arg in call.args[1:] if arg.sort is Sort.INT}


def _joins_start_and_middle(values: Sequence[Term]) -> bool:
    """As x(0) and x(k) do. A proof seldom compares such points directly."""
    return len({index.op is Op.NUM for index in indices_in(*values)}) > 1


def _is_a_statement(formula: Term) -> bool:
    if not formula.args or formula.args[0].sort is Sort.FUNCTION or formula.op.record.definition:
        return True
    return formula.op in (Op.EVERY, Op.ALL, Op.INDEPENDENT, Op.DISTRIBUTED)


class Gathering:
    """`found` has the instances, the nearest to the conclusion first; or to the terms that it is `about`."""

    def __init__(self, oracle: Oracle, goal: Goal, about: Sequence[Term] = ()) -> None:
        about = about or [goal.show]
        self.oracle, self.goal = oracle, goal
        self.found: dict[Term, Instance] = {}
        self.pool = Pool(part for term in about for part in shapes_in(term))
        self.pool.add_points(atom for term in about for atom in outermost(term) if atom.sort is Sort.VECTOR)
        self._names = {name for term in about for name in term.free}
        self._ground = [each for h in goal.given if not is_scalar(h) for each in spelt_out(Instance(h))]
        self._ground += [Instance(h) for h in goal.given if is_scalar(h) and h.op is Op.EQ]
        self._lemmas = [(lemma, Instance(h)) for h in goal.given for lemma in of_hypothesis(h)]
        self._tried: set[object] = set()
        self._partial: dict[Term, Instance] = {}  # instances that are still quantified
        self._bounds = bounds_of(goal.given)
        self._numbers = Goal(tuple(filter(is_scalar, goal.given)), TRUE)
        oracle.effort.spend(40 * len(goal.given))
        self._take_statements(self._ground)
        self._see_what_is_compared()
        if all(map(is_scalar, about)):
            # A conclusion about numbers has no shapes, so the hypotheses on those numbers lend theirs.
            stated = (each.formula for each in self._ground if each.formula.op in COMPARISONS)
            self.see(*(formula for formula in stated if not formula.free.isdisjoint(self._names)))

    def _take_statements(self, instances: Iterable[Instance]) -> None:
        """Properties and quantified formulas are what the facts' triggers look for."""
        self.pool.add(each.formula for each in instances if _is_a_statement(each.formula))

    @property
    def quantified(self) -> list[Instance]:
        return [each for each in (*self._ground, *self._partial.values()) if each.formula.op is Op.EVERY]

    def _see_what_is_compared(self) -> None:
        """A hypothesis that compares each point with one of the conclusion's is wanted at the others."""
        for each in self.quantified:
            calls = [part for part in shapes_in(each.formula) if part.op is Op.APPLY and part.sort in SCALARS]
            self.see(*(call for call in calls if call.args[-1] in self._names | self.pool.terms.keys()))

    def novelty(self, formula: Term) -> int:
        return sum(1 for part in _telling(formula) if part not in self.pool.terms and part not in self._names)

    def see(self, *terms: Term) -> None:
        for term in terms:
            self.pool.add(part for part in shapes_in(term) if part.sort is not Sort.FORMULA)
            self._names |= term.free

    def _is_hopeless(self, each: Instance) -> bool:
        return any(
            not self._bounds.shows(c) and self.oracle.is_false(self._numbers.then(c))
            for c in each.conditions
            if is_scalar(c)
        )

    def _keep(self, instances: Iterable[Instance], most: int, most_novel: float) -> list[Instance]:
        fresh: dict[Term, Instance] = {}
        for each in instances:
            # Of two ways to one formula, that with fewer conditions is the likelier to be usable.
            rival = fresh.get(each.formula, each)
            if each.formula not in self.found and each.formula is not TRUE:
                fresh[each.formula] = each if len(each.conditions) <= len(rival.conditions) else rival
        ranked = sorted(((self.novelty(f), each) for f, each in fresh.items()), key=lambda pair: pair[0])
        kept = [each for novelty, each in ranked if novelty <= most_novel and not self._is_hopeless(each)][
            :most
        ]
        self.found |= {each.formula: each for each in kept}
        self._take_statements(kept)
        return kept

    def take(self, instances: Iterable[Instance]) -> list[Instance]:
        return self._keep(instances, _MOST_OF_FACTS, float("inf"))

    def _of_lemma(self, lemma: Schema, stated: Instance) -> Iterator[Instance]:
        if lemma.triggers:
            choices: Iterable[tuple[Term, ...]] = self.pool.instances(lemma, _MOST_OF_A_LEMMA)
        else:
            choices = [
                (name,)
                for name in ordered(self._names)
                if (name.kind,) == tuple(own.kind for own in lemma.names)
            ][:3]
        for values in choices:
            if len(values) == 2 and values[0].sort is Sort.INT and values[1].sort is Sort.VECTOR:
                self._partial |= {each.formula: each for each in spelt_out(stated, values[:1])}
            self.oracle.effort.spend(40 + 6 * stated.formula.size)
            yield from spelt_out(stated, values)

    def widen(self, most_novel: float = float("inf"), *, seeing: bool = True) -> list[Instance]:
        """Take the hypotheses that share something with what has been seen so far; return the new ones."""
        near = [
            each
            for each in self._ground
            if not _telling(each.formula).isdisjoint(self.pool.terms) or self._shares_a_name(each.formula)
        ]
        self.oracle.effort.spend(30 * len(self._lemmas))
        near += [each for lemma, stated in self._lemmas for each in self._of_lemma(lemma, stated)]
        kept = self._keep(
            (each for each in near if each.formula.op not in (Op.ALL, Op.EVERY)), _MOST_IN_A_ROUND, most_novel
        )
        if seeing:
            self.see(*(each.formula for each in kept))
        return kept

    def _shares_a_name(self, formula: Term) -> bool:
        """Numbers such as a step size are everywhere, so they tie only an equation to the rest."""
        shared = formula.free & self._names
        return any(
            name.sort in (Sort.VECTOR, Sort.MATRIX)
            or name.random
            or formula.op is Op.EQ
            or name.sort is Sort.FORMULA
            for name in shared
            if name.sort is not Sort.FUNCTION
        )

    def cite(self, level: int) -> list[Instance]:
        """Take the facts whose triggers match, and return those that are new."""
        heads = frozenset(
            term.op
            for term in self.pool.terms
            if not is_scalar(term) and term.op not in TRANSCENDENTAL - BINDERS
        )
        cited = []
        for lemma in facts(level, heads - {Op.POW}, sizes_of(self.goal)):
            self.oracle.effort.spend(150)
            for values in self.pool.instances(lemma, _MOST_OF_A_LEMMA):
                is_early = level == 0 and _joins_start_and_middle(values)
                if not is_early and (lemma.source, values) not in self._tried:
                    self._tried.add((lemma.source, values))
                    self.oracle.effort.spend(300 + 15 * sum(map(distinct_parts, values)))
                    cited += citing(str(lemma.source), values)
        return self.take(cited)

    def is_plain(self, condition: Term) -> bool:
        return condition in implicit(self.goal) or self._bounds.shows(condition)

    def is_usable(self, each: Instance) -> bool:
        """Whether its conditions have short proofs."""
        return all(self.is_plain(c) or self.oracle.holds(self.goal, c) for c in each.conditions)


def citing(name: str, values: tuple[Term, ...]) -> list[Instance]:
    try:
        premise, consequence = fact_instance(name, values)
    except ProofError:
        return []
    return list(spelt_out(Instance(consequence, (("cite", name, values),), conjuncts(premise))))


def squared(bound: Instance) -> Iterator[Instance]:
    """A bound on a norm as one on its square."""
    for side in (1, -1) if bound.formula.op is Op.EQ else (1,):
        gap = scaled(side, bound.formula.args[0])
        norms = [part for part in summands(gap) if any(is_root(f) and products(f) for f in factors(part))]
        below = [part for part in norms if split(part)[0] < 0]
        if len(below) == 1 and (len(norms) == 1 or len(summands(gap)) == 2):
            small = negative(below[0])
            for square in citing("squares keep the order", (small, add(gap, small))):
                yield Instance(
                    square.formula,
                    (*bound.steps, *square.steps),
                    (*bound.conditions, surely(at_least(small))),
                )
