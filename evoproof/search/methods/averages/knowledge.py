"""A goal that gains hypotheses one proved step at a time, and the hypotheses that bear on a term."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from functools import lru_cache
from typing import Any, Self

from evoproof.kernel.algebra import (
    add,
    divide,
    expand,
    factors,
    minus,
    mul,
    negative,
    remembered,
    scaled,
    summands,
)
from evoproof.kernel.bounds import Bounds
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, conjuncts, tighten
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import surely
from evoproof.language.operators import AVERAGING, BINDERS, Op
from evoproof.language.terms import HALF, ONE, ZERO, Term, number, ordered, subterms
from evoproof.language.types import INT, Sort
from evoproof.search.engine.lemmas import Pool, of_hypothesis, shapes_in
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import is_scalar
from evoproof.search.methods.lemmas.gathering import Instance, spelt_out
from evoproof.search.sampling.landscape import fraction

MEANS = (Op.EXPECTATION, Op.CONDITIONAL)
Prover = Callable[[Oracle, Goal], bool]
_MOST_INSTANCES = 4


@remembered
def has_means(term: Term) -> bool:
    return term.op in MEANS or any(map(has_means, term.args))


@remembered
def mean_atoms(term: Term) -> tuple[Term, ...]:
    """Its outermost means, and its sums and products of means."""
    if not has_means(term) or (term.op in AVERAGING and term.op not in (*MEANS, Op.SURELY)):
        return ()
    if term.op in (*MEANS, Op.SUM, Op.PROD):
        return (term,)
    inner = () if term.op in BINDERS else (atom for arg in term.args for atom in mean_atoms(arg))
    return tuple(dict.fromkeys(inner))


@remembered
def sources(term: Term) -> frozenset[Term]:
    """The random names and the sigmas that it mentions."""
    return frozenset(n for n in term.free if n.random or (n.kind.result or n.kind).sort is Sort.SIGMA)


@lru_cache(maxsize=4096)
def _stated(hypothesis: Term, term: Term) -> tuple[Instance, ...]:
    found = list(spelt_out(Instance(hypothesis)))
    for lemma in of_hypothesis(hypothesis):
        choices = list(Pool(shapes_in(term)).instances(lemma, _MOST_INSTANCES))
        if [name.kind for name in lemma.names] == [INT] and not any(
            part.op is Op.APPLY for part in subterms(term)
        ):
            # No call of a sequence tells the index.
            choices += [(name,) for name in ordered(term.free - hypothesis.free) if name.type is INT]
        for values in choices:
            found += spelt_out(Instance(hypothesis), values)
    return tuple({each.formula: each for each in found if each.formula.op not in (Op.ALL, Op.EVERY)}.values())


@remembered
def _carriers(term: Term) -> frozenset[Term]:
    """Its sources, but for a sequence the terms of it that stand outside every binder."""
    calls = [part for part in subterms(term) if part.op is Op.APPLY and part.args[0] in sources(term)]
    plain = (name for name in sources(term) if all(call.args[0] is not name for call in calls))
    return frozenset([*plain, *(call if call.free <= term.free else call.args[0] for call in calls)])


def related(goal: Goal, term: Term) -> Iterator[Instance]:
    """What the hypotheses say of the term's sources, at the indices at which it has them."""
    for hypothesis in goal.given:
        for each in _stated(hypothesis, term) if sources(hypothesis) & sources(term) else ():
            if each.formula.op is Op.INDEPENDENT or _carriers(each.formula) & _carriers(term):
                yield each


def affine_parts(term: Term) -> tuple[Term, Term, Term]:
    """`(c, core, d)` with term = c*core + d, where only the core is random."""
    weights: dict[Term, Term] = {}
    is_linear = all(sum(f.random for f in factors(part)) <= 1 for part in summands(term))
    has_power = any(f.op is Op.POW and f.random for part in summands(term) for f in factors(part))
    for part in summands(expand(term) if is_linear and not has_power else term):
        core = mul(*(factor for factor in factors(part) if factor.random))
        weights[core] = add(weights.get(core, ZERO), mul(*(f for f in factors(part) if not f.random)))
    offset = weights.pop(ONE, ZERO)
    if len(weights) == 1:
        ((core, weight),) = weights.items()
        return weight, core, offset
    return ONE, add(*map(mul, weights, weights.values())), offset


def _without_size(formula: Term) -> Iterator[Term]:
    """Terms that the formula makes non-negative, with an absolute value or a root taken off."""
    if formula.op is Op.EQ:
        yield from (formula.args[0], negative(formula.args[0]))
    elif formula.op in INEQUALITIES:
        yield formula.args[0]
        weight, core, offset = affine_parts(formula.args[0])
        if weight.op is Op.NUM and weight.value < 0:
            most = divide(offset, negative(weight))
            if core.op is Op.ABS:
                yield from (minus(most, scaled(side, core.args[0])) for side in (1, -1))
            elif core.op is Op.POW and core.args[1] is HALF:
                yield minus(mul(most, most), core.args[0])


class Knowledge:
    """`steps` lead from `root` to `goal`. Their side conditions are proved, by `prover`."""

    def __init__(self, oracle: Oracle, goal: Goal, prover: Prover) -> None:
        self.oracle, self.root, self.goal, self.prover = oracle, goal, goal, prover
        self.steps: tuple[tuple[Any, ...], ...] = ()

    def branch(self) -> Self:
        """A copy, on which steps can be tried."""
        return copy(self)

    def holds(self, formula: Term) -> bool:
        return self.prover(self.oracle, self.goal.then(surely(formula)))

    def sign(self, term: Term, *, strict: bool = False) -> int | None:
        if term.random:
            return next((s for s in (1, -1) if self.holds(at_least(scaled(s, term), strict=strict))), None)
        return self.oracle.sign(self.root, term, strict=strict)

    def take(self, *step: Any, proving: Callable[[Plan], object] | None = None) -> bool:
        """Apply a rule if its side conditions can be proved. `proving` begins the proof of the last one."""
        self.oracle.effort.spend(200 + 10 * len(self.goal.given))
        try:
            *sides, onward = by(self.goal, *step).premises
            if proving is not None:
                proving(sides[-1])
        except ProofError:
            return False
        for side in sides:
            if not (
                all(self.prover(self.oracle, hole) for hole in side.holes()) and self.oracle.settles(side)
            ):
                return False
        self.goal, self.steps = onward.goal, (*self.steps, step)
        return True

    def has(self, formula: Term) -> bool:
        return all(tighten(part) in self.goal.given for part in conjuncts(surely(formula)))

    def use(self, stated: Instance) -> bool:
        return self.has(stated.formula) or all(self.take(*step) for step in stated.steps)

    def cut(self, formula: Term, proving: Callable[[Plan], object] | None = None) -> bool:
        return self.has(formula) or self.take("cut", surely(formula), proving=proving)

    def plan(self) -> tuple[Plan, Plan]:
        """The steps as a plan, and its last hole."""
        onward = plan = Plan(self.root)
        for step in self.steps:
            onward = onward.apply(*step)
        return plan, onward

    def limit(self, term: Term, side: int) -> Term | None:
        """What is not random, and seems almost surely to be above the term (side 1) or below it."""
        weight, core, offset = affine_parts(term)
        if core is ZERO or (sign := self.sign(weight)) is None:
            return offset if core is ZERO else None
        stated = [each.formula for each in related(self.goal, core) if each.formula.random]
        for gap in (gap for formula in stated for gap in _without_size(formula)):
            slope, own, rest = affine_parts(gap)
            if own is negative(core):
                slope, own = negative(slope), core
            if own is core and self.sign(slope, strict=True) == -side * sign:
                return add(mul(weight, divide(negative(rest), slope)), offset)
        if core.op is Op.ADD:
            ends = [self.limit(part, side * sign) for part in core.args]
            if all(ends):
                return add(mul(weight, add(*filter(None, ends))), offset)
        known = (h for h in (*stated, *filter(is_scalar, self.goal.given)) if h.op in COMPARISONS)
        within = Bounds(known).range(core)
        end = within.high if side * sign > 0 else within.low
        return add(mul(weight, number(fraction(end))), offset) if abs(end) < 1e9 else None
