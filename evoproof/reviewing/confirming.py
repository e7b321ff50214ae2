"""The premises and conditions with which a link is tried, from the cheapest on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from evoproof.latex.expressions.writing import written
from evoproof.latex.steps.problems import Assumption, Problem
from evoproof.reviewing.conditions import MOST_CONDITIONS, Condition
from evoproof.reviewing.finding import Cited, Finding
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


def cited(assumptions: Sequence[Assumption]) -> list[Cited]:
    return [Cited(one.span.file, one.span.line, written(one.expr)) for one in assumptions]


def cited_by(finding: Finding, problem: Problem) -> list[Assumption]:
    return [one for one in problem.assumptions if cited([one])[0] in finding.premises]


class Attempt(NamedTuple):
    problem: Problem
    conditions: Sequence[Condition]
    way: Try


def attempts(problem: Problem, offered: Sequence[list[Condition]]) -> Iterator[Attempt]:
    """Signs cost a proof little, so they are offered at once, and withdrawn if the link does without."""
    signs, *bounds = offered or [[]]
    yield Attempt(replace(problem, assumptions=[]), [], _WITHOUT_PREMISES)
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
            yield Attempt(narrowed, conditions, way)


def first_confirmed(problem: Problem, tries: Iterable[Attempt], seconds: float) -> Finding | None:
    for narrowed, conditions, way in tries:
        found = confirmed(narrowed, conditions, seconds, way)
        if found and found.conditions:
            return (
                (confirmed(problem, [], seconds, way) if way.is_stepwise else None)
                or confirmed(problem, [], seconds, _FOR_ALL)
                or _weakest(found, narrowed, conditions, seconds, way)
            )
        if found:
            return found
    return None


def _weakest(
    found: Finding, problem: Problem, conditions: Sequence[Condition], seconds: float, way: Try
) -> Finding:
    """With each condition as weak as will do: "positive" for "at least 1", then "not negative"."""
    used = replace(problem, assumptions=cited_by(found, problem))
    needed = [condition for condition in conditions if condition.latex in found.conditions]
    for place in range(len(needed)):
        while weaker := needed[place].weaker:
            trial = [*needed[:place], weaker, *needed[place + 1 :]]
            if not (better := confirmed(used, trial, seconds, way if way.is_stepwise else _WITHOUT_PREMISES)):
                break
            found, needed = better, trial
    return found


def confirmed(problem: Problem, conditions: Sequence[Condition], seconds: float, way: Try) -> Finding | None:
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
        cited([one for one in problem.assumptions if one.term in proof.claim.assume]),
        needed,
        hint=f"assume {', '.join(needed)}" if needed else "",
        certificate=proof.certificate,
    )
