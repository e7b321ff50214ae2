"""Repairs that undo a slip: edits that hold in every model, ranked by how likely and how tight they are."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise, takewhile
from statistics import fmean
from typing import NamedTuple

from evoproof.advice.edits import Edit, Slip, changes, edits_of, solved_edits
from evoproof.advice.edits.writing import numeral_value
from evoproof.advice.models import AtWitness, Model
from evoproof.advice.proposals import Family, Proposal, comparisons, literals
from evoproof.advice.rates import Growing
from evoproof.advice.restating import has_sides_apart
from evoproof.language import Claim, Term, links
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, subterms
from evoproof.language.types import NUMBERS
from evoproof.search.forms.effort import Effort

_BANDS = (0, 0.21, 0.33, 0.45, math.inf)  # of costs; the edits of one are made only if they are wanted
# What an edit's own cost counts for. That an identity is restored is evidence enough for almost any edit.
_IN_AN_IDENTITY, _IN_A_BOUND = 0.1, 0.25
# Added to an edit's own cost. The left side is what is given, and the right one what the author worked out.
_ON_THE_LEFT, _FOR_ANOTHER_PLACE, _FACING_A_NUMERAL, _FOR_A_TWIN = 0.07, 0.25, 0.3, 0.3
_FOR_A_SYMBOL, _FREE_SYMBOLS = 0.02, 3  # that is put in or struck out
_FOR_A_LOST_NAME, _FOR_HALF_AN_EQUATION, _LEAST_FOR_TWO_SLIPS = 0.06, 0.06, 0.3
_MOST_ROOM, _MOST_OVERSHOOT = 0.6, 0.75  # an inequality that is looser everywhere is no author's
_MOST_UNLIKELY = 0.75
_FAR_FETCHED, _TOUCHING = 0.35, 0.02  # so unlikely an edit of a bound must leave no more room somewhere
_ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE)
_LEAST_MISS = 1e-9
_MOST_PROPOSALS = 20
_MODELS_TO_SOLVE_IN, _ENOUGH_MODELS = 6, 3
_UNITS_PER_EDIT = 150


class _Fit(NamedTuple):
    """How near to equality a changed formula comes, each from 0 to 1.

    The last two are over the models that break the printed one. `overshoot` is the least share of the change
    that was not needed.
    """

    mean_room: float
    least_room: float
    overshoot: float

    @property
    def cost(self) -> float:
        return 0.15 * self.mean_room + 0.1 * math.sqrt(self.least_room) + 0.25 * self.overshoot


_UNSEEN = _Fit(0.3, 0.3, 0)  # taken for an edit that no model can evaluate


class Editor:
    """`models` satisfy the claim's assumptions, and the most typical come first."""

    def __init__(self, claim: Claim, models: list[Model], effort: Effort) -> None:
        self.claim, self.effort = claim, effort
        self._typical, self._models = models[:_MODELS_TO_SOLVE_IN], list(models)
        self._printed = comparisons(claim.show)
        self._printed_rooms: dict[Model, float | None] = {}
        self._edits = edits_of(claim.show, claim.assume)
        self._made: list[Edit] = []
        self._proposed: set[Term] = set()

    def add(self, counterexample: Model) -> None:
        self._models.insert(0, counterexample)

    def breaks(self, conditions: Sequence[Term], show: Term) -> bool:
        return any(model.breaks(conditions, show) for model in self._typical)

    def families(self) -> Iterator[Family]:
        has_equation = any(link.op is Op.EQ for link in self._printed)
        weight = _IN_AN_IDENTITY if has_equation else _IN_A_BOUND
        sources = [(0.0, self._solved)]
        sources += [(weight * low, partial(self._band, low, high)) for low, high in pairwise(_BANDS)]
        sources += [(_LEAST_FOR_TWO_SLIPS, self._as_bounds)] if self.claim.show.op is Op.EQ else []
        return (Family(cost, partial(self._ranked, edits), has_rivals=True) for cost, edits in sources)

    def _solved(self) -> Iterator[Edit]:
        if self.claim.limit is None:
            return solved_edits(
                self.claim.show, self.claim.assume, lambda term: [m.rough(term) for m in self._typical]
            )
        return (edit for m in self._typical[:1] if isinstance(m, Growing) for edit in m.true_rates())

    def _band(self, low: float, high: float) -> Iterator[Edit]:
        while (not self._made or self._made[-1].cost < high) and (edit := next(self._edits, None)):
            self.effort.spend(_UNITS_PER_EDIT)
            self._made.append(edit)
        return (edit for edit in self._made if low <= edit.cost < high)

    def _as_bounds(self) -> Iterator[Edit]:
        """Who writes `=` for an inequality may make a second slip."""
        halves = [edit for edit in self._band(0, _BANDS[2]) if edit.slip is Slip.RELATION and not edit.path]
        for half in halves if all(self._fit(half.show) is None for half in halves) else ():
            for edit in takewhile(lambda edit: edit.cost < _BANDS[2], edits_of(half.show, self.claim.assume)):
                self.effort.spend(_UNITS_PER_EDIT)
                if edit.slip not in (Slip.SIGN, Slip.CONSTANT):  # those make almost any bound hold
                    cost = half.cost + _unlikeliness(half.show, edit) / 2
                    yield Edit.between(self.claim.show, edit.show, half.slip, cost)

    def _ranked(self, edits: Callable[[], Iterator[Edit]]) -> Iterator[Proposal]:
        if len(self._proposed) >= _MOST_PROPOSALS:
            return
        priced = [(cost, edit.show) for edit in edits() if (cost := self._cost(edit)) is not None]
        for cost, show in sorted(priced, key=lambda pair: pair[0]):
            is_wanted = show not in self._proposed and len(self._proposed) < _MOST_PROPOSALS
            if is_wanted and self._fit(show) is not None:  # there may be new counterexamples by now
                self._proposed.add(show)
                yield Proposal(cost, (), show)

    def _cost(self, edit: Edit) -> float | None:
        """None if the edit is false, or too loose to have been meant."""
        if (fit := self._fit(edit.show)) is None:
            return None
        own, changed = _unlikeliness(self.claim.show, edit), comparisons(edit.show)
        if own > _MOST_UNLIKELY or _turns_midway(edit):
            return None
        lost = _FOR_A_LOST_NAME * len(self.claim.show.free - edit.show.free)
        if all(link.op is Op.EQ or link in self._printed for link in changed):
            return _IN_AN_IDENTITY * own + fit.cost + lost / 4
        is_of_a_link = set(links(edit.old)) <= set(self._printed)
        if edit.slip is Slip.RELATION and edit.cost < _BANDS[1] and is_of_a_link:
            return 0  # a weak sign gives up nothing but the cases of equality
        if edit.slip is Slip.DIRECTION and is_of_a_link:
            # Many edits make a bound loose enough to hold, but it is no accident if the reverse holds.
            return _IN_AN_IDENTITY * own + fit._replace(overshoot=0).cost
        if fit.least_room >= _MOST_ROOM or has_sides_apart(self.claim, edit.show, edit.slip):
            return None
        if edit.slip is Slip.SIGN and self._holds_by_signs_alone(edit.show):
            return None
        if _equations(changed) < _equations(self._printed):
            return _FOR_HALF_AN_EQUATION + _IN_A_BOUND * own + fit.cost + lost if edit.show.free else None
        is_apt = fit.overshoot < _MOST_OVERSHOOT and (edit.cost < _FAR_FETCHED or fit.least_room < _TOUCHING)
        return _IN_A_BOUND * own + fit.cost + lost if is_apt else None

    def _holds_by_signs_alone(self, show: Term) -> bool:
        """As `-Var[X] <= 1/4` does: wherever the printed formula breaks, 0 lies between the sides."""
        printed = literals(self.claim.show)
        broken = [model for model in self._models if (self._printed_room(model) or 0) < 0]
        changed = [link for link in literals(show) if _is_between_numbers(link) and link not in printed]
        pairs = [[*map(model.rough, link.args)] for model in broken for link in changed]
        return bool(pairs) and all(left * right <= 0 and left != right for left, right in pairs)

    def are_alike(self, show: Term, other: Term) -> bool:
        """Whether the models cannot tell the two apart, as with `a/2 <= b` and `a <= 2*b`."""
        ones, others = comparisons(show), comparisons(other)
        if not self._typical or [link.op for link in ones] != [link.op for link in others]:
            return False
        return all(a is b or self._agree(a, b) for a, b in zip(ones, others, strict=True))

    def _agree(self, one: Term, other: Term) -> bool:
        if one.op not in (Op.EQ, *_ORDERS) or one.random or one.args[0].sort not in NUMBERS:
            return False
        has_a_common_side = any(a is b for a, b in zip(one.args, other.args, strict=True))
        if has_a_common_side and len(self._typical) < _ENOUGH_MODELS:
            return False
        values = ([*map(model.rough, (*one.args, *other.args))] for model in self._typical)
        if one.op is Op.EQ:
            return all(math.isclose(a, c) for a, _, c, _ in values)
        return all(math.isclose(a * d, b * c) or math.isclose(a - b, c - d) for a, b, c, d in values)

    def cost_of_room(self, show: Term) -> float:
        """What it costs that a changed formula is not tight."""
        fit = self._fit(show)
        return math.inf if fit is None else fit.cost

    def _fit(self, show: Term) -> _Fit | None:
        """Of the changed comparisons. None if a model breaks the formula, or all fail to evaluate it."""
        rooms: list[tuple[Model, float]] = []
        for link in comparisons(show):
            for place, model in enumerate(self._models):
                room = model.room(link)
                if room is not None and room < 0:
                    self.add(self._models.pop(place))  # it is likely to break the next edit too
                    return None
                if room is not None and link not in self._printed:
                    rooms.append((model, room))
        if not rooms:
            able = sum(self._printed_room(model) is not None for model in self._typical)
            return None if able >= _ENOUGH_MODELS else _UNSEEN
        mended = [(room, -own) for model, room in rooms if (own := self._printed_room(model) or 0) < 0]
        overshoots = (room / (room + miss) for room, miss in mended if miss > _LEAST_MISS)
        least = min((room for room, _ in mended), default=0)
        fit = _Fit(fmean(room for _, room in rooms), least, min(overshoots, default=0))
        if any(not isinstance(model, AtWitness) for model, _ in rooms):
            return fit
        # A counterexample is as plain as can be, so its room says little for or against a bound.
        is_identity = all(link.op is Op.EQ or link in self._printed for link in comparisons(show))
        blended = (fmean([min(own, usual), usual]) for own, usual in zip(fit, _UNSEEN, strict=True))
        return fit if is_identity else _Fit(*blended)

    def _printed_room(self, model: Model) -> float | None:
        if model not in self._printed_rooms:
            rooms = (room for link in self._printed if (room := model.room(link)) is not None)
            self._printed_rooms[model] = min(rooms, default=None)
        return self._printed_rooms[model]


def _unlikeliness(show: Term, edit: Edit) -> float:
    cost = edit.cost + _FOR_A_SYMBOL * max(0, abs(show.size - edit.show.size) - _FREE_SYMBOLS)
    if edit.slip is not Slip.CONSTANT:  # `eps/2 + eps/2` is no slip
        cost += _FOR_A_TWIN * max(-0.5, _twins(edit.show) - _twins(show))
    cost += _FOR_ANOTHER_PLACE * (len(list(changes(edit.old, edit.new))) - 1)
    if edit.slip is Slip.WRAPPER and not edit.path and edit.show.size > show.size:
        cost += _FOR_ANOTHER_PLACE  # who loses one on both sides has only renamed something
    if edit.path and not show.free and any(numeral_value(side) is not None for side in show.args):
        cost += _FACING_A_NUMERAL * (numeral_value(show.args[edit.path[0]]) is None)
    return cost + _ON_THE_LEFT * (edit.path[:1] == (0,))


def _is_between_numbers(link: Term) -> bool:
    """Other than 0, with which only signs are compared anyway."""
    return link.op in _ORDERS and not link.random and link.args[0].sort in NUMBERS and ZERO not in link.args


def _twins(formula: Term) -> int:
    """How many summands repeat another."""
    return sum(len(term.args) - len({*term.args}) for term in subterms(formula) if term.op is Op.ADD)


def _turns_midway(edit: Edit) -> bool:
    """`a <= b >= c` says nothing of its ends."""
    signs = {link.op for link in links(edit.new)} if edit.slip is Slip.DIRECTION else set()
    return bool(signs & {Op.LT, Op.LE} and signs & {Op.GT, Op.GE})


def _equations(formulas: list[Term]) -> int:
    return sum(formula.op is Op.EQ for formula in formulas)
