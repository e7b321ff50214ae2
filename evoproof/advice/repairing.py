"""Search for repairs in the order of how little they give up, and keep those that are proved."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

from flint import ctx

from evoproof.advice.choosing import surveyed, unsurveyed
from evoproof.advice.constants import best_constants
from evoproof.advice.counterexamples import Counterexamples
from evoproof.advice.degeneracy import signs_of_room
from evoproof.advice.describing import described
from evoproof.advice.editing import Editor
from evoproof.advice.models import AtNumbers, AtWitness
from evoproof.advice.proposals import Family, Proposal, only
from evoproof.advice.restating import (
    assumes_conclusion,
    bounds_conclusion,
    changes_only_signs,
    compares_with_itself,
    says_the_same,
)
from evoproof.advice.side_conditions import bounds, domain_conditions, pins, usual_conditions
from evoproof.advice.structure_conditions import LEAST_COST, structure_conditions
from evoproof.advice.survey import Survey, point_of
from evoproof.advice.whole_places import rounded_places
from evoproof.errors import InputError
from evoproof.kernel.numeric import PRECISIONS, Point
from evoproof.language import Claim, Term
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, make
from evoproof.language.types import INT, REAL
from evoproof.search import Decision, decide
from evoproof.search.forms.effort import Effort, Exhausted
from evoproof.search.forms.shapes import is_scalar

_MOST_COST = 1.6
_MOST_RESTARTS = 3
_SAMPLES, _SCREENING_SAMPLES = 160, 60
# Shares of the whole effort: a first try at a proof, a second one, and what is spent on an alternative.
_QUICK, _THOROUGH, _ALTERNATIVE = 0.04, 0.3, 0.08
_LONG_SHOTS = 0.15  # the share for all of them together
_UNITS_PER_SYMBOL = 300  # for reading a candidate back and for the kernel's check
_MOST_EDITS = 2
_MOST_UNDECIDED_EDITS = 8  # one that is proved after more is unlikely to be what was meant
# By how much a further repair may be dearer than the best: if it is of the other kind, or of the same.
_OTHER_KIND, _SAME_KIND = 0.2, 0.015
_MOST_FOR_A_FURTHER_EDIT, _MOST_FOR_A_FURTHER_CONDITION = 0.18, 0.33
_EDIT_OF_THE_UNDEFINED = 0.08  # it is likelier that a condition was left unsaid


@dataclass(frozen=True)
class Repair:
    """A proved claim close to the refuted one. `description` has its formulas in backticks."""

    claim: Claim
    description: str
    decision: Decision


def repairs(claim: Claim, decision: Decision, *, seconds: float = 10) -> list[Repair]:
    """At most two that change `show` and one that only adds assumptions, the likeliest to be meant first.

    None is vacuous, pins a name to a value or assumes what is to be shown. The effort is counted, so the
    answer is the same on every run.
    """
    if decision.verdict != "refuted":
        return []
    search = _Search(claim, seconds)
    with ctx.workprec(PRECISIONS[0]), suppress(Exhausted, RecursionError):
        search.run(decision)
    return [repair for _, repair in search.found]


@dataclass(order=True)
class _Task:
    """A family to open (`proposal` is None), or a proposal to decide."""

    priority: float
    order: int
    family: Family = field(compare=False)
    base: _Base = field(compare=False)
    proposal: Proposal | None = field(default=None, compare=False)
    later: Iterator[Proposal] = field(default=iter(()), compare=False)
    restarts: int = field(default=0, compare=False)
    share: float = field(default=_QUICK, compare=False)

    @property
    def cost(self) -> float:
        """Of its proposal, however long that has to wait."""
        return self.base.cost + (self.proposal.cost if self.proposal else self.family.least_cost)


@dataclass(frozen=True)
class _Base:
    """Conditions that are taken for granted before another change is sought."""

    conditions: tuple[Term, ...] = ()
    cost: float = 0
    survey: Survey | None = None


class _Search:
    def __init__(self, claim: Claim, seconds: float) -> None:
        self.claim, self.effort = claim, Effort(seconds)
        self.allowance = self.effort.total
        self.found: list[tuple[float, Repair]] = []
        self.queue: list[_Task] = []
        self.order = count()
        self.undecided: list[_Task] = []  # after their quick try
        self.decided: set[tuple[Claim, float]] = set()
        self.surveys: list[Survey] = []
        self.editors: list[Editor] = []
        self.known = Counterexamples(claim, self.effort)
        self.is_undefined = False
        self.most_cost = _MOST_COST
        self.left_for_long_shots = _LONG_SHOTS * self.allowance

    def run(self, decision: Decision) -> None:
        claim = self.claim
        self.is_undefined = bool(decision.judgement and decision.judgement.reason == "undefined")
        is_sampled = claim.limit is None and all(name.type in (REAL, INT) for name in claim.names)
        if (
            is_sampled
            and is_scalar(claim.show)
            and decision.judgement
            and decision.judgement.witness is not None
        ):
            known = point_of(claim, decision.judgement.witness)
            self.surveys.append(Survey(claim, self.effort, known, _SAMPLES))
        if self.surveys and self.surveys[0].failing:
            self.offer_sampled()
        else:
            self.surveys.clear()
            self.known.add(decision.judgement)
            self.offer_guesses()
        if self.is_undefined:
            self.offer(_Base(), rounded_places(claim.show))
        while self.queue and self.queue[0].priority < self.most_cost:
            task, before = heapq.heappop(self.queue), self.effort.spent
            if task.family.is_long_shot and self.left_for_long_shots <= 0:
                continue
            if task.proposal is None:
                self.advance(replace(task, later=task.family.proposals()))
            else:
                self.attempt(task, task.proposal)
            if task.family.is_long_shot:
                self.left_for_long_shots -= self.effort.spent - before

    def offer(self, base: _Base, *groups: Iterator[Family]) -> None:
        for family in (family for group in groups for family in group):
            self.push(_Task(base.cost + family.least_cost, 0, family, base))

    def push(self, task: _Task) -> None:
        heapq.heappush(self.queue, replace(task, order=next(self.order)))

    def offer_guesses(self) -> None:
        """Without samples to go by, try the commonest repairs."""
        claim = self.claim
        domain, usual = (
            [formula for formula in formulas if formula not in claim.assume]
            for formulas in (domain_conditions(claim.names, claim.show), usual_conditions(claim))
        )
        sets = [*([formula] for formula in [*domain, *usual]), domain, usual, usual + domain]
        guesses = [
            only(Proposal(0.12 + 0.03 * len(conditions), tuple(conditions), claim.show))
            for conditions in sets
            if conditions
        ]
        if self.known.points:
            guesses.append(Family(LEAST_COST, partial(structure_conditions, self.known), is_long_shot=True))
        self.offer(_Base(), iter(guesses))
        self.editors.append(Editor(claim, unsurveyed(self.known), self.effort))
        self.offer(_Base(cost=_EDIT_OF_THE_UNDEFINED * self.is_undefined), self.editors[0].families())

    def offer_sampled(self) -> None:
        whole = self.surveys[0]

        def excluding(conditions: list[Term]) -> list[Term]:
            return [f for f in conditions if not all(whole.holds(f, point) for point in whole.failing)]

        domain, usual = (
            excluding(domain_conditions(self.claim.names, self.claim.show)),
            excluding(usual_conditions(self.claim)),
        )
        self.widen(_Base(survey=whole))
        for conditions in dict.fromkeys(filter(None, (tuple(domain), tuple(dict.fromkeys(usual + domain))))):
            # Authors do leave these unsaid, so the points that they exclude count for little.
            least, lost = min(0.3, whole.loss(0)), min(1, whole.share_lost(conditions))
            base = _Base(conditions, 0.06 + least + 0.2 * (lost - least))
            self.offer(base, iter([Family(0, partial(self.narrowed, base))]))

    def narrowed(self, base: _Base) -> Iterator[Proposal]:
        """The base's conditions alone if they are enough; otherwise the search goes on under them."""
        claim = replace(self.claim, assume=self.claim.assume + base.conditions)
        survey = Survey(claim, self.effort, self.surveys[0].failing, _SAMPLES)
        self.surveys.append(survey)
        if survey.failing:
            self.widen(replace(base, survey=survey))
        else:
            yield Proposal(0, (), claim.show)

    def widen(self, base: _Base) -> None:
        survey, show = base.survey, self.claim.show
        assert survey is not None
        self.offer(base, bounds(survey))
        editor = Editor(survey.claim, surveyed(survey), self.effort)
        self.editors.append(editor)
        if all(survey.is_defined(show, point) for point in survey.failing):
            self.offer(base, editor.families(), best_constants(survey, editor.cost_of_room))
        else:
            self.offer(replace(base, cost=base.cost + _EDIT_OF_THE_UNDEFINED), editor.families())

    def advance(self, task: _Task) -> None:
        if (proposal := next(task.later, None)) is not None:
            self.push(replace(task, priority=task.base.cost + proposal.cost, proposal=proposal))

    def attempt(self, task: _Task, proposal: Proposal) -> None:
        changes_show = proposal.show is not self.claim.show
        if not _is_wanted(self.claim.show, task.cost, proposal.show, self.found):
            return self.advance(task) if task.family.has_rivals else None
        undecided_edits = sum(other.family.has_rivals for other in self.undecided)
        if task.family.has_rivals and task.share == _QUICK and undecided_edits >= _MOST_UNDECIDED_EDITS:
            return None
        conditions = self.needed(
            [*task.base.conditions, *proposal.conditions], proposal.show, len(task.base.conditions)
        )
        claim = _read_back(replace(self.claim, assume=(*self.claim.assume, *conditions), show=proposal.show))
        if claim is None or (claim, task.share) in self.decided:
            return self.advance(task)
        self.decided.add((claim, task.share))
        if changes_show and (compares_with_itself(claim.show, self.claim.show) or self.is_found(claim.show)):
            return self.advance(task)
        if self.surveys:
            if not self.surveys[0].allows(conditions, proposal.show):
                return self.advance(task)
            screen = Survey(claim, self.effort, [], _SCREENING_SAMPLES if conditions else 0)
            if screen.failing:
                return self.restart(task, screen.failing[:3])
            if conditions and (
                pins(self.surveys[0], screen, conditions)
                or assumes_conclusion(self.surveys[0], screen, conditions)
            ):
                return None
        elif self.is_broken(conditions, proposal.show) or self.restates(conditions):
            return self.advance(task)
        decision = self.decide(claim, task.share)
        judgement = decision.judgement
        if judgement is None:
            self.advance(task)
            if task.share == _QUICK and not task.family.is_long_shot:
                # The likeliest gets its second try soon; the others wait until every quick try is made.
                self.retry(task, _MOST_COST - 0.01 if self.undecided else task.priority + 0.08)
                self.undecided.append(task)
        elif judgement.verdict == "refuted" and self.surveys and judgement.witness is not None:
            self.restart(task, point_of(claim, judgement.witness))
        elif (
            judgement.verdict == "proved"
            and judgement.example is not None
            and self.has_room(claim, conditions)
        ):
            assumed = " and ".join(f"`{claim.text(formula)}`" for formula in conditions)
            edited = described(self.claim, proposal.show) if changes_show else ""
            words = ", and ".join(filter(None, [assumed and f"assume {assumed}", edited]))
            self.keep(task.cost, Repair(claim, words, decision))
            if task.family.has_rivals:
                self.advance(task)
        elif not self.surveys:
            if witness := self.known.add(judgement):
                self.editors[0].add(AtWitness(witness, self.known))
            self.advance(task)

    def is_broken(self, conditions: list[Term], show: Term) -> bool:
        return bool(self.known.breaking(conditions, show)) or self.editors[0].breaks(conditions, show)

    def retry(self, task: _Task, priority: float) -> None:
        self.push(replace(task, priority=priority, share=_THOROUGH, later=iter(())))

    def is_found(self, show: Term) -> bool:
        others = (repair.claim.show for _, repair in self.found if repair.claim.show is not self.claim.show)
        return any(says_the_same(show, other) or self.editors[0].are_alike(show, other) for other in others)

    def restates(self, conditions: list[Term]) -> bool:
        """Saying where the claim is defined is a repair, even if the claim then follows at once."""
        domain = domain_conditions(self.claim.names, self.claim.show) if self.is_undefined else []
        return bounds_conclusion(self.known, [formula for formula in conditions if formula not in domain])

    def has_room(self, claim: Claim, conditions: list[Term]) -> bool:
        """Without samples, it takes an example to show that the conditions leave more than a trivial case."""
        signs = signs_of_room(claim, conditions) if self.known.points else []
        never = replace(claim, assume=(*claim.assume, *signs), show=make(Op.EQ, [ZERO, ONE]))
        return not signs or self.decide(never, _THOROUGH / 3).verdict == "refuted"

    def keep(self, cost: float, repair: Repair) -> None:
        """With one repair in hand, look only briefly for others, and only if they are about as likely."""
        ranked, self.found = sorted([*self.found, (cost, repair)], key=lambda pair: pair[0]), []
        for own, found in ranked:
            if _is_wanted(self.claim.show, own, found.claim.show, self.found):
                self.found.append((own, found))
        # What is easy to prove must not stand in for what is likelier.
        likelier = [task for task in self.undecided if task.cost < self.found[0][0]][:2]
        for task in likelier:
            self.retry(task, 0)
        share = _ALTERNATIVE + _THOROUGH * len(likelier)
        self.effort.total = min(self.effort.total, self.effort.spent + int(share * self.allowance))
        self.most_cost = min(self.most_cost, cost + _OTHER_KIND if cost else 0)

    def restart(self, task: _Task, points: list[Point]) -> None:
        """Learn from counterexamples to a proposal, and work its family out again."""
        known = sum(len(survey.failing) + len(survey.holding) for survey in self.surveys)
        for survey in self.surveys:
            for point in points:
                survey.add(point)
        for survey, editor in ((s, e) for s in self.surveys for e in self.editors if e.claim is s.claim):
            for point in filter(survey.admits, points):
                editor.add(AtNumbers(point, self.effort))
        if task.restarts < _MOST_RESTARTS and known < sum(
            len(s.failing) + len(s.holding) for s in self.surveys
        ):
            self.push(replace(task, priority=task.priority + 0.02, proposal=None, restarts=task.restarts + 1))
        else:
            self.advance(task)

    def needed(self, conditions: list[Term], show: Term, granted: int) -> list[Term]:
        """Drop each of the first `granted` conditions, or weaken it, where the points allow."""
        for place in reversed(range(granted)):
            condition = conditions[place]
            if any(condition in domain_conditions(self.claim.names, other) for other in conditions):
                continue  # leaving it out would only hide it in another condition's being defined
            for instead in [[], *([formula] for formula in _weaker(condition))]:
                trial = [*conditions[:place], *instead, *conditions[place + 1 :]]
                if self.surveys[0].allows(trial, show):
                    conditions = trial
                    break
        return list(dict.fromkeys(conditions))

    def decide(self, claim: Claim, share: float) -> Decision:
        self.effort.spend(_UNITS_PER_SYMBOL * sum(formula.size for formula in (*claim.assume, claim.show)))
        units = min(int(share * self.allowance), self.effort.total - self.effort.spent)
        seconds = max(self.effort.seconds_left, 0.01)
        decision = decide(claim, seconds=seconds, share=(units + 0.5) / Effort(seconds).total)
        self.effort.spent += decision.effort
        return decision


def _is_wanted(printed: Term, cost: float, show: Term, found: list[tuple[float, Repair]]) -> bool:
    """Whether a repair is worth offering beside those that are likelier."""
    likelier = [(own, repair.claim.show) for own, repair in found if own <= cost]
    edits = [own for own, other in likelier if other is not printed]
    if likelier and cost >= likelier[0][0] + _OTHER_KIND:
        return False
    if show is printed:
        return not likelier or (len(edits) == len(likelier) and cost < _MOST_FOR_A_FURTHER_CONDITION)
    if edits[_MOST_EDITS - 1 :]:
        return False
    if not likelier or changes_only_signs(show, printed):
        return True
    if any(other is not printed and changes_only_signs(other, printed) for _, other in likelier):
        return False
    return cost < min(_MOST_FOR_A_FURTHER_EDIT, 1.15 * min(edits, default=1) + _SAME_KIND)


def _weaker(condition: Term) -> Iterator[Term]:
    if condition.op in (Op.GT, Op.LT):
        yield make(Op.GE if condition.op is Op.GT else Op.LE, condition.args)
    elif condition.op is Op.GE and condition.args[1] is ONE:
        yield make(Op.GE, [condition.args[0], ZERO])


def _read_back(claim: Claim) -> Claim | None:
    """The claim as its own text reads, so that a stored proof fits what the report shows."""
    try:
        return Claim.parse(**claim.to_json())
    except InputError:
        return None
