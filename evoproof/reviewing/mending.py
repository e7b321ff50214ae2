"""The small edits after which a link holds in every model that was tried."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile

from evoproof.advice.edits import Edit, Slip, edits_of, solved_edits
from evoproof.advice.edits.edit import part_at
from evoproof.errors import ProofError
from evoproof.language import Op, Term
from evoproof.language.terms import fresh, make, ordered, substitute, subterms
from evoproof.language.types import ARRAYS, NUMBERS
from evoproof.reviewing.doubting import Doubt
from evoproof.reviewing.evidence import may_tell
from evoproof.search.forms.effort import Effort, Exhausted
from evoproof.search.models.worlds.experiments import Experiments
from evoproof.search.models.worlds.graph import NoValue

_DEAREST_IN_A_BOUND, _DEAREST_IN_AN_IDENTITY, _DEAREST_SOLVED = 0.36, 0.42, 0.65
_LONG_LINK, _LONG_PART = 40, 7
_ON_THE_LEFT, _RIVALS = 0.18, 0.03
_FOR_THE_SIGN = {Slip.DIRECTION: -0.12, Slip.RELATION: 0.35}
_UNITS_PER_EDIT = 150


def _unlikeliness(edit: Edit) -> float:
    """The left side is what was given. To give up an identity is the last resort."""
    return edit.cost + _ON_THE_LEFT * (edit.path[:1] == (0,)) + _FOR_THE_SIGN.get(edit.slip, 0)


class _Shortened:
    """A long link with a name for each long part that both sides share. The slip is not inside those."""

    def __init__(self, goal: Term) -> None:
        self.goal = goal
        shared = {*subterms(goal.args[0])} & {*subterms(goal.args[1])} if goal.size > _LONG_LINK else set()
        self._names: dict[Term, Term] = {}
        for part in ordered(shared):
            if part.size >= _LONG_PART and part.free <= goal.free and part.sort in NUMBERS | ARRAYS:
                self._names[part] = fresh("part", part.type, [*goal.free, *self._names.values()])
        self.show = substitute(goal, self._names)

    def in_full(self, edits: Iterator[Edit]) -> Iterator[Edit]:
        parts = {name: part for part, name in self._names.items() if name in self.show.free}
        for edit in edits:
            is_swap = edit.slip is Slip.LETTER and not parts.keys().isdisjoint(edit.old.free ^ edit.new.free)
            with suppress(ProofError):
                if not is_swap and (show := substitute(edit.show, parts)) is not self.goal:
                    yield Edit.between(self.goal, show, edit.slip, edit.cost) if parts else edit


class Mending:
    """`experiments` start with few premises, where they are quick. What holds there holds under all."""

    def __init__(self, doubt: Doubt, is_wanted: Callable[[Edit, Sequence[Term]], bool]) -> None:
        self.is_wanted = is_wanted
        self.doubt, self.goal = doubt, doubt.problem.goal
        self.effort = Effort(doubt.seconds)
        self.experiments = Experiments(doubt.claim, self.effort)
        self._short = _Shortened(self.goal)
        dearest = _DEAREST_IN_AN_IDENTITY if self.goal.op is Op.EQ else _DEAREST_IN_A_BOUND
        self._unmade = self._short.in_full(
            takewhile(lambda edit: edit.cost < dearest, edits_of(self._short.show, doubt.stated))
        )
        self._made: list[Edit] = []

    def edits(self) -> Iterator[tuple[Edit, list[Term]]]:
        """The likeliest first, each with the premises that it needs. The clock waits for the caller."""
        offered = set()
        for premises in self._stages():
            for edit in sorted(self._fitting(premises), key=_unlikeliness):
                if edit.show not in offered:
                    offered.add(edit.show)
                    with self.effort.paused():
                        yield edit, premises

    def _fitting(self, premises: list[Term]) -> Iterator[Edit]:
        best = math.inf
        with suppress(Exhausted, RecursionError):
            fails = self.experiments.fails_under([*self.doubt.usual, *premises])
            for edit in self._candidates() if fails else ():
                if _unlikeliness(edit) < best + _RIVALS and self._fits(edit, premises):
                    best = min(best, _unlikeliness(edit))
                    yield edit
                if edit.cost > best + _RIVALS - _FOR_THE_SIGN[Slip.DIRECTION]:
                    return

    def _stages(self) -> Iterator[list[Term]]:
        doubt = self.doubt
        yield doubt.bounds
        if not set(doubt.near) <= set(doubt.bounds):
            yield [*doubt.bounds, *doubt.near]

    def _candidates(self) -> Iterator[Edit]:
        yield from list(self._made)
        for edit in self._unmade:
            self.effort.spend(_UNITS_PER_EDIT)
            if may_tell(edit, self.goal):
                self._made.append(edit)
                yield edit
        if self.goal.op is Op.EQ and self.goal.size <= 2 * _LONG_LINK:
            self.experiments.add_typical_points()
            solved = solved_edits(self.goal, self.doubt.stated, self.experiments.values)
            yield from (edit for edit in solved if edit.cost < _DEAREST_SOLVED and may_tell(edit, self.goal))

    def _fits(self, edit: Edit, premises: Sequence[Term]) -> bool:
        """Any bound can be loosened until it holds, so an edited one must be attained."""
        experiments, show = self.experiments, edit.show
        with suppress(NoValue):
            if not experiments.holds_so_far(show) or not self.is_wanted(edit, premises):
                return False
            if edit.slip is Slip.FACTOR and self._vanishes(edit):
                return False
            if len(experiments.counterexamples) == 1:
                experiments.fails_again()
            if show.op is self.goal.op is not Op.EQ:
                is_fit = len(experiments.counterexamples) > 1 and experiments.is_tight(show)
                if not is_fit or self._is_an_identity(show):
                    return False
            return experiments.holds_so_far(show) and not experiments.can_fail(show)
        return False

    def _vanishes(self, edit: Edit) -> bool:
        """A factor that is 0 mends too much."""
        round_it = (part_at(edit.show, edit.path[:depth]) for depth in range(len(edit.path), 0, -1))
        parts = (one for one in round_it if one.free <= edit.show.free and one.sort in NUMBERS | ARRAYS)
        return any(
            self.experiments.holds_so_far(make(Op.EQ, [one, make(Op.NEG, [one])])) for one in islice(parts, 1)
        )

    def _is_an_identity(self, bound: Term) -> bool:
        """Who writes a bound does not mean one. The edit has only undone what the step is about."""
        return not self.experiments.can_fail(make(Op.EQ, bound.args))
