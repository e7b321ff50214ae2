"""Theorems about a random process: the drift theorems, fitness levels, and Azuma's inequality."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from evoproof.kernel.algebra import add, divide, expand, minus, negative, power, scaled, summands
from evoproof.kernel.formulas import at_least, conjuncts, in_range, indicator, tighten
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, expectation, normal, put
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, TWO, ZERO, Term, fresh, make, subterms
from evoproof.language.types import INT, REAL
from evoproof.search.engine.best_first import Engine
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import parts
from evoproof.search.methods.averages.identities import sigmas_for
from evoproof.search.methods.averages.knowledge import Knowledge, affine_parts, mean_atoms, sources
from evoproof.search.methods.averages.levels import alternatives, level_of
from evoproof.search.methods.averages.library import Citation, citation, consequences
from evoproof.search.methods.averages.theorems import Known, included, solved_bound
from evoproof.search.methods.lemmas.gathering import bare

_EFFORT_FOR_A_CONDITION = 200_000


@dataclass(frozen=True)
class _Drift:
    """While the process runs, `gap >= 0` is assumed. Its conditional `mean` looks ahead to index + 1."""

    gap: Term
    mean: Term
    index: Term

    @property
    def sigmas(self) -> Term:
        return self.sequence(self.mean.args[1])

    def sequence(self, term: Term) -> Term:
        return bind(Op.FUN, term, self.index)

    def moved(self, term: Term, steps: Term) -> Term:
        return put(term, {self.index: add(self.index, steps)})


class _Change(NamedTuple):
    """Of a process (side 1) or its negative, from one time to another."""

    process: Term
    side: int
    first: Term
    last: Term

    def at(self, time: Term) -> Term:
        return scaled(self.side, make(Op.APPLY, [self.process, time]))


def _calls(term: Term) -> list[Term]:
    """The terms of random sequences in it."""
    calls = (part for part in subterms(term) if part.op is Op.APPLY and part.args[0].random)
    return [call for call in calls if call.args[0].kind.parameters == (INT,)]


def _stated(known: Knowledge, index: Term) -> Iterator[Term]:
    """What the hypotheses about all times say at this one; first those with a guard, which is left off."""
    quantified = (bare(h) for h in known.root.given if bare(h).op is Op.ALL and bare(h).args[3] is INFINITY)
    for body in sorted(
        (put(h.args[0], {h.args[1]: index}) for h in quantified), key=lambda b: b.op is not Op.OR
    ):
        yield from map(tighten, conjuncts(body.args[-1] if body.op is Op.OR else body))


def _drifts(known: Knowledge) -> Iterator[_Drift]:
    index = fresh("i", INT, known.goal.free)
    for gap in (formula.args[0] for formula in _stated(known, index) if formula.op in (Op.GE, Op.EQ)):
        means = parts(gap, ops=(Op.CONDITIONAL,))
        shifts = [minus(call.args[1], index) for call in _calls(gap)]
        if len(means) == 1 and shifts and all(shift.op is Op.NUM for shift in shifts):
            back = {index: minus(add(index, ONE), max(shifts, key=lambda shift: shift.value))}
            yield _Drift(put(gap, back), put(means[0], back), index)


def _limit(known: Knowledge, index: Term, value: Term, side: int) -> Term | None:
    """What the value at that time is at most (side 1) or at least, while the process runs."""
    bounds = (solved_bound(known, formula, value, side) for formula in _stated(known, index))
    return next((b for b in bounds if b is not None and not b.random and index not in b.free), None)


def _by_levels(known: Knowledge, time: Term, drift: _Drift) -> Iterator[Citation]:
    """A process that falls goes through the negatives of its levels."""
    now = next((call for call in _calls(drift.gap) if call.args[1] is drift.index), None)
    chance = solved_bound(known, at_least(drift.gap), drift.mean, -1)
    if now is None or chance is None:
        return
    level = fresh("k", INT, known.goal.free | {drift.index})
    for side in (1, -1):
        low, high = (_limit(known, drift.index, now, end * side) for end in (-1, 1))
        rises = at_least(scaled(side, minus(drift.moved(now, ONE), now)), strict=True)
        if low and high and tighten(rises) is tighten(drift.mean.args[0].args[0]):
            values = {"X": drift.sequence(scaled(side, now)), "m": scaled(side, low), "n": scaled(side, high)}
            values["p"] = bind(Op.FUN, put(chance, {now: scaled(side, level)}), level)
            yield citation("the fitness-level theorem", Z=time, F=drift.sigmas, **values)


def _by_drift(known: Knowledge, time: Term, drift: _Drift) -> Iterator[Citation]:
    """The theorem depends on how the loss in one step varies with the potential."""
    index, gap = drift.index, expand(put(drift.gap, {drift.mean: drift.mean.args[0]}))
    ahead = add(*(part for part in summands(gap) if any(call.args[1] is not index for call in _calls(part))))
    weight, later, _ = affine_parts(ahead)
    if (side := known.sign(negative(weight), strict=True)) is None:
        return
    now, x = drift.moved(later, negative(ONE)), fresh("x", REAL, known.goal.free | {index})
    loss = expand(scaled(side, add(divide(minus(gap, ahead), weight), now)))
    loss, low = put(loss, {now: x}), _limit(known, index, now, -side)
    shared = {"Z": time, "F": drift.sigmas}
    if loss.random or index in loss.free:
        return
    if x not in loss.free:
        floor = ZERO if side > 0 else known.limit(put(now, {index: ZERO}), 1)
        for end in dict.fromkeys(filter(None, (floor, low))):
            potential = drift.sequence(scaled(side, minus(now, end)))
            yield citation("the additive drift theorem", X=potential, d=loss, **shared)
    elif side > 0 and low is not None:
        if x not in (rate := factored(divide(loss, x))).free and low is not ZERO:
            yield citation(
                "the multiplicative drift theorem", X=drift.sequence(divide(now, low)), d=rate, **shared
            )
        if high := known.limit(put(now, {index: ZERO}), 1):
            values = {
                "X": drift.sequence(now),
                "h": bind(Op.FUN, factored(loss), x),
                "low": low,
                "high": high,
            }
            yield citation("the variable drift theorem", **values, **shared)


def _take_finite_terms(known: Knowledge, process: Term, first: Term, last: Term) -> None:
    """The first term and each step have a finite mean, and so by induction has every term."""
    index = fresh("i", INT, known.goal.free)
    is_finite = normal(make(Op.FINITE, [make(Op.APPLY, [process, index])]))

    def by_induction(plan: Plan) -> None:
        stop = fresh("j", INT, plan.goal.free | {index})
        plan.apply("introduce", stop).apply("induction", is_finite, index, first, stop, 1, False)

    known.cut(bind(Op.ALL, is_finite, index, first, last), by_induction)


def _with_search(start: Known) -> Known:
    """A branch on which a condition without anything random, as that an integral exists, gets a search."""

    def prover(oracle: Oracle, goal: Goal) -> bool:
        if goal.show.op is Op.AND:
            return all(prover(oracle, goal.then(part)) for part in goal.show.args) and oracle.settles(
                by(goal, "parts")
            )
        if start.prover(oracle, goal) or sources(goal.show):
            return goal in oracle.proofs
        plan = by(goal, "drop", tuple(filter(sources, goal.given)))
        return bool(Engine(oracle, plan.last().goal).run(_EFFORT_FOR_A_CONDITION)) and oracle.settles(plan)

    known = start.branch()
    known.prover = prover
    return known


def _of_a_time(start: Known, atom: Term) -> Iterator[tuple[Known, Term]]:
    for drift in _drifts(start):
        base = _with_search(start)
        find = _by_levels if drift.mean.args[0].op is Op.INDICATOR else _by_drift
        if find is _by_drift:
            _take_finite_terms(base, _calls(drift.gap)[0].args[0], ZERO, INFINITY)
        for cited in find(base, atom.args[0], drift):
            for formula in consequences(cited):
                known = base.branch()
                if (bound := solved_bound(known, formula, atom, 1)) and known.take("cite", *cited):
                    known.prover = start.prover
                    yield known, bound


def _by_steps(start: Known, change: _Change, distance: Term) -> Iterator[tuple[Known, Citation]]:
    """Azuma's inequality for the event that the change is at least the distance."""
    index, (process, side, first, last) = fresh("i", INT, start.goal.free), change
    inside = start.goal.assuming(in_range(index, first, minus(last, ONE)))
    there, later = type(start)(start.oracle, inside, start.prover), make(Op.APPLY, [process, add(index, ONE)])
    step = minus(scaled(side, later), change.at(index))
    low, high = there.limit(step, -1), there.limit(step, 1)
    if low is None or high is None:
        return
    known = start.branch()
    _take_finite_terms(known, process, first, last)
    width = known.simplified(bind(Op.SUM, power(minus(high, low), TWO), index, first, minus(last, ONE)))
    for sigma in (own for own in sigmas_for(there, later) if not there.holds(make(Op.KNOWN, [later, own]))):
        terms = {"X": change.at(index), "a": low, "b": high, "F": sigma}
        values = {name: bind(Op.FUN, term, index) for name, term in terms.items()}
        values |= {"m": first, "n": last, "w": width, "t": distance}
        yield known.branch(), citation("Azuma's inequality for a supermartingale", **values)


def _of_a_change(start: Known, chance: Term) -> Iterator[tuple[Known, Term]]:
    """The chance that X(n) - X(m) is large, or X(n) where X(0) has a bound."""
    tail = level_of(start, chance.args[0].args[0])
    calls = _calls(tail.value) if tail and tail.op in (Op.GE, Op.GT) else []
    if tail is None or len({call.args[0] for call in calls}) != 1 or calls[2:]:
        return
    places = [*(call.args[1] for call in calls), ZERO][:2]
    if any(not place.free <= start.goal.free for place in places):
        return
    if tails := [expectation(indicator(event)) for event in alternatives(tail)]:
        known = start.branch()
        yield from [(known, add(*tails))] if included(known, chance, tails) else ()
        return
    excess = scaled(tail.side, minus(tail.value, tail.level))
    for (first, last), side in product((places, places[::-1]), (1, -1)):
        change = _Change(calls[0].args[0], side, first, last)
        gap = minus(minus(change.at(last), change.at(first)), excess)
        if any(call.args[1] is last for call in _calls(gap)) or not start.holds(at_least(last, first)):
            continue
        distance = start.limit(gap, -1)
        for known, cited in _by_steps(start, change, distance) if distance else ():
            for formula in consequences(cited):
                own = mean_atoms(formula)[:1]
                bound = solved_bound(known, formula, own[0], 1) if own else None
                if bound and known.take("cite", *cited) and included(known, chance, own):
                    yield known, bound


def by_a_process(start: Known, atom: Term) -> Iterator[tuple[Known, Term]]:
    """Upper bounds on the mean of a time, or on the chance that a process moves far."""
    body = atom.args[0]
    if not any(part.op is Op.CONDITIONAL for part in subterms(*start.root.given)):
        return
    if body.op is Op.VAR and body.kind is INT:
        yield from _of_a_time(start, atom)
    elif body.op is Op.INDICATOR:
        yield from _of_a_change(start, atom)
