"""The status of a link."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from evoproof.language import text
from evoproof.latex.context.passages import Context
from evoproof.latex.document.model import Link, Paper
from evoproof.latex.expressions.model import Expr, Unreadable
from evoproof.latex.expressions.writing import written
from evoproof.latex.steps.problems import Assumption, Problem
from evoproof.latex.steps.reading import Steps
from evoproof.reviewing.advised import Advice, applies
from evoproof.reviewing.conditions import MOST_CONDITIONS, Condition, offers
from evoproof.reviewing.finding import Cited, Finding
from evoproof.reviewing.hints import Hint
from evoproof.reviewing.leftover import leftover
from evoproof.reviewing.narrowing import bridging, closest
from evoproof.reviewing.proving import prove
from evoproof.reviewing.vacuity import is_emptied


class Try(NamedTuple):
    """A share of the effort, and whether it goes to the stepwise method or to the whole search."""

    share: float
    is_stepwise: bool = False


_WITHOUT_PREMISES = Try(0.15)
_FOR_FEW = Try(0.25)
_FOR_ALL = Try(0.5)
_STEPWISE = Try(0.6, is_stepwise=True)


def _cited(assumptions: Sequence[Assumption]) -> list[Cited]:
    return [Cited(one.span.file, one.span.line, written(one.expr)) for one in assumptions]


class Reviewer:
    """Raises InputError for a hint that has no meaning."""

    def __init__(self, paper: Paper, hints: Sequence[Hint] = ()) -> None:
        self.advice = Advice(paper, hints)
        context = Context(paper, self.advice.chosen)
        self.steps = Steps(context, self.advice.declared(context.habits), self.advice.log)
        self.assumed = self.advice.assumed(context.habits)

    def read(self, link: Link) -> Finding:
        """The finding before any search: `given`, `unread`, or `open` with every premise that may be used."""
        return self.reported(link, self._read(link)[0])

    def judge(self, link: Link, seconds: float) -> Finding:
        found = self._judged(link, seconds)
        if found.status == "suspect" and not self._may_be_blamed(link, found):
            return self.read(link)
        return self.reported(link, found)

    def _may_be_blamed(self, link: Link, suspect: Finding) -> bool:
        """A conclusion is blamed only if its correction is what the last display of its proof arrives at."""
        closing = self.steps.closing(link)
        if closing is None:
            return True
        if suspect.corrected is None or not closing.ends_at_its_last_link:
            return False
        spans = {one.span for one in closing.last.display.links}
        last = [text(one.term) for one in self.problem(link).assumptions if one.span in spans]
        return any(premise in last for premise in suspect.corrected["assume"])

    def reported(self, link: Link, found: Finding) -> Finding:
        """A theorem's conclusion stays `given` whatever its check has found, unless that is a slip."""
        reason = self.steps.why_given(link)
        if reason is None or found.status in ("given", "suspect"):
            return found
        return Finding("given", reason=reason, closing=found)

    def problem(self, link: Link, instead: Expr | None = None) -> Problem:
        """With the user's hints. `instead` is another goal at the link's place. Raises Unreadable."""
        scopes = self.steps.scopes(link)
        labels = [hint.text for hint in self.advice.at(link, "use", scopes)]
        assumed = [(expr, hint.span) for hint, expr in self.assumed if applies(hint, link, scopes)]
        return self.steps.problem(link, labels, assumed, instead)

    def _read(self, link: Link) -> tuple[Finding, Problem | None]:
        steps, scopes = self.steps, self.steps.scopes(link)
        if dismissals := self.advice.at(link, "dismiss", scopes):
            return Finding("given", reason=f"dismissed: {dismissals[0].text}".removesuffix(": ")), None
        if (reason := steps.why_given(link)) and not steps.closing(link):
            return Finding("given", reason=reason), None
        try:
            problem = self.problem(link)
        except Unreadable as error:
            return Finding("unread", reason=str(error)), None
        rest = leftover(problem.link, [one.expr for one in problem.assumptions])
        left, running = written(rest), sorted(name.text for name in rest.free - problem.link.free)
        finding = Finding(
            "open",
            problem.claim(one.term for one in problem.assumptions).to_json(),
            _cited(problem.assumptions),
            left=left,
            hint=f"assume {left}" + (rf" \quad \forall {', '.join(running)}" if running else ""),
            readings=list(dict.fromkeys([*steps.context.links[link].doubts, *problem.readings])),
        )
        return finding, problem

    def _judged(self, link: Link, seconds: float) -> Finding:
        finding, problem = self._read(link)
        if problem is None:
            return finding
        if found := _confirmed(replace(problem, assumptions=[]), [], seconds, _WITHOUT_PREMISES):
            return replace(found, readings=finding.readings)
        # Signs cost a proof little, so they are offered at once, and withdrawn if the link does without.
        for narrowed, conditions, way in _attempts(problem):
            found = _confirmed(narrowed, conditions, seconds, way)
            if found and found.conditions:
                found = (
                    (_confirmed(problem, [], seconds, way) if way.is_stepwise else None)
                    or _confirmed(problem, [], seconds, _FOR_ALL)
                    or _weakest(found, narrowed, conditions, seconds, way)
                )
            if found:
                return replace(found, readings=finding.readings)
        return finding


def _weakest(
    found: Finding, problem: Problem, conditions: Sequence[Condition], seconds: float, way: Try
) -> Finding:
    """With each condition as weak as will do: "positive" for "at least 1", then "not negative"."""
    used = replace(
        problem, assumptions=[one for one in problem.assumptions if _cited([one])[0] in found.premises]
    )
    needed = [condition for condition in conditions if condition.latex in found.conditions]
    for place in range(len(needed)):
        while weaker := needed[place].weaker:
            trial = [*needed[:place], weaker, *needed[place + 1 :]]
            if not (
                better := _confirmed(used, trial, seconds, way if way.is_stepwise else _WITHOUT_PREMISES)
            ):
                break
            found, needed = better, trial
    return found


def _attempts(problem: Problem) -> Iterator[tuple[Problem, list[Condition], Try]]:
    """The premises and conditions to try in turn, each with its way of searching."""
    signs, *bounds = list(offers(problem)) or [[]]
    tried = []
    for narrowed, conditions, way in [
        (closest(problem), signs, _FOR_FEW),
        (problem, signs, _STEPWISE),
        (bridging(problem), bounds[0] if bounds else signs, _FOR_FEW),
        (problem, signs, _FOR_ALL),
        *((problem, conditions, _FOR_FEW) for conditions in bounds),
    ]:
        is_narrowed = len(narrowed.assumptions) < len(problem.assumptions)
        if narrowed is problem or (is_narrowed and (narrowed.assumptions, conditions) not in tried):
            tried.append((narrowed.assumptions, conditions))
            yield narrowed, conditions, way


def _confirmed(problem: Problem, conditions: Sequence[Condition], seconds: float, way: Try) -> Finding | None:
    premises = [one.term for one in problem.assumptions]
    added = [condition for condition in conditions if condition.term not in premises]
    assumed = [*premises, *(condition.term for condition in added)]
    proof = prove(problem, assumed, seconds, way.share, stepwise=way.is_stepwise)
    if proof is None:
        return None
    used = {condition.term: condition.latex for condition in added if condition.term in proof.claim.assume}
    needed = list(used.values())
    if len(used) > MOST_CONDITIONS or (used and is_emptied(proof.claim, list(used), seconds)):
        return None
    return Finding(
        "conditional" if needed else "follows",
        proof.claim.to_json(),
        _cited([one for one in problem.assumptions if one.term in proof.claim.assume]),
        needed,
        hint=f"assume {', '.join(needed)}" if needed else "",
        certificate=proof.certificate,
    )
