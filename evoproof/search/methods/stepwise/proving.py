"""A tree of the ways to make a goal smaller, whose leaves get the whole search in turns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import INEQUALITIES, at_least, conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import surely
from evoproof.kernel.numeric import NoValue
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, Term
from evoproof.search.engine.best_first import Engine
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.methods.aggregates.plausible import doubt
from evoproof.search.methods.averages.knowledge import has_means
from evoproof.search.methods.lemmas.gathering import bare
from evoproof.search.methods.reductions import dropping
from evoproof.search.methods.stepwise import cancelling, entering
from evoproof.search.methods.stepwise.focusing import is_a_property, others_than, ranked

_DEEPEST = 10
_MOST_KEPT = 14
_SIZES = ((0, 1, 3), (1, 3, 7))  # for each round, how many weighty hypotheses a search gets
_TURN = 140_000
_MOST_IN_A_TURN = 250_000
_SHORT = 30


def _only(goal: Goal, chosen: list[Term]) -> Plan:
    plan = Plan(goal)
    dropping(plan, others_than(chosen, goal))
    return plan


def _choices(goal: Goal, sizes: Sequence[int]) -> dict[Goal, Plan]:
    """The goal with ever more hypotheses. With no weighty one, it first has no property either."""
    chosen = ranked(goal, sizes[-1])
    plans = [_only(goal, chosen[:size]) for size in sizes]
    if not sizes[0]:
        plans.insert(0, by(goal, "drop", (*others_than([], goal), *filter(is_a_property, goal.given))))
    return {plan.last().goal: plan for plan in plans}


class Stepwise:
    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self._plans: dict[Goal, tuple[list[Plan], Iterator[Plan]]] = {}
        self._engines: dict[Goal, Engine] = {}
        self._doubts: dict[Goal, float | None] = {}
        self._failed: set[tuple[Goal, int]] = set()
        self._count = 0  # of searches that found nothing

    def proves(self, goal: Goal) -> bool:
        return any(self._solves(goal, turn, 0) for turn in range(len(_SIZES)))

    def _solves(self, goal: Goal, turn: int, depth: int) -> bool:
        if self.oracle.is_evident(goal):
            return True
        if (goal, turn) in self._failed or depth > _DEEPEST:
            return False
        self._failed.add((goal, turn))
        searches = self._count
        with suppress(ProofError, NoValue):
            if lossless := self._simpler(goal):
                return self._finishes(lossless, turn, depth)
            if any(self._finishes(plan, turn, depth + 1) for plan in self._remembered(goal, depth)):
                return True
        # At first, only the smallest goals that may be true are searched.
        return (turn > 0 or searches == self._count) and self._searches(goal, turn)

    def _finishes(self, plan: Plan, turn: int, depth: int) -> bool:
        """Side conditions come last, and are worth more effort once all else is done."""
        holes = [hole for hole in plan.holes() if not self.oracle.is_evident(hole)]
        main = [hole for hole in holes if _is_weighty(hole)]
        if any(map(self._is_reversed, main)):
            return False
        if not all(self._solves(hole, turn, depth) for hole in sorted(main, key=lambda h: h.show.size)):
            return False
        for hole in holes:
            if not (self.oracle.proves(hole) or self._solves(hole, turn, depth)):
                return False
        return self.oracle.settles(plan)

    def _is_reversed(self, goal: Goal) -> bool:
        """Whether it plainly holds the other way round, so that a step has given too much away."""
        show = bare(conjuncts(goal.show)[-1])
        return show.op in INEQUALITIES and bounds_of(goal.given).shows(surely(at_least(ZERO, show.args[0])))

    def _simpler(self, goal: Goal) -> Plan | None:
        """A step beside which nothing else is tried."""
        show = goal.show
        if show.op is Op.AND:
            return by(goal, "parts")
        if bare(show).op not in (*INEQUALITIES, Op.EQ):
            return None
        self.oracle.effort.spend(200 + 10 * show.size + 20 * len(goal.given))
        if plan := cancelling.with_fixed_values(goal) or cancelling.cancelled(goal):
            return plan
        if len(best := ranked(goal, _MOST_KEPT + 1)) > _MOST_KEPT:
            return _only(goal, best[:-1])
        return by(goal, "pointwise") if show.op is Op.SURELY and not has_means(show) else None

    def _remembered(self, goal: Goal, depth: int) -> Iterator[Plan]:
        if bare(goal.show).op not in (*INEQUALITIES, Op.EQ):
            return
        if goal not in self._plans:
            steps = chain(
                entering.along_a_recurrence(goal) if not depth else (),
                cancelling.subtractions(self.oracle, goal),
                cancelling.as_sums(self.oracle, goal),
                entering.under_sums(self.oracle, goal),
                entering.under_means(self.oracle, goal),
                entering.at_an_outcome(goal),
            )
            self._plans[goal] = [], steps
        found, more = self._plans[goal]
        yield from found[:]
        for plan in more:
            self.oracle.effort.spend(500 + 10 * goal.show.size)
            found.append(plan)
            yield plan

    def _searches(self, goal: Goal, turn: int) -> bool:
        """With the fewest hypotheses first, unless samples show that those are not enough."""
        choices, is_suspect = _choices(goal, _SIZES[turn]), False
        for leaf, plan in choices.items():
            if leaf not in self._doubts:
                self._doubts[leaf] = doubt(self.oracle, leaf)
            is_suspect |= self._doubts[leaf] is None
            is_untested = bool(self._doubts[leaf])
            is_bare = not ranked(leaf, 1) and leaf is not next(reversed(choices))
            if self._doubts[leaf] is None or (is_untested and not turn and (is_suspect or is_bare)):
                continue
            if leaf not in self._engines:
                self._engines[leaf] = Engine(self.oracle, leaf)
            with self.oracle.effort.at_most(_MOST_IN_A_TURN):
                self._engines[leaf].run(_TURN // 2 if is_untested else _TURN)
            if leaf in self.oracle.proofs:
                return self.oracle.settles(plan)
            self._count += 1
            if not turn:
                break
        return False


def _is_weighty(hole: Goal) -> bool:
    last = conjuncts(hole.show)[-1]
    return bare(last).op in (*INEQUALITIES, Op.EQ) and (
        last.size > _SHORT or has_means(last) or bare(last).random
    )
