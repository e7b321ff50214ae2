"""Short proofs that a value is known to a sigma, and that values are independent."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from evoproof.kernel.errors import ProofError
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import Term, subterms
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.methods.averages.knowledge import related, sources
from evoproof.search.methods.lemmas.gathering import taking


def _known(goal: Goal) -> Iterator[Plan]:
    value, sigma = goal.show.args
    stated = [each for each in related(goal, value) if each.formula.op is Op.KNOWN]
    for each in sorted(stated, key=lambda each: each.formula is not goal.show):
        if each.formula.args[0] is value:
            onward = taking(plan := Plan(goal), [each])
            if each.formula is not goal.show:
                onward.apply("coarser", each.formula.args[1])
            yield plan
    inner = [
        each for each in stated if each.formula.args[0].args and each.formula.args[0] in subterms(*value.args)
    ]
    onward = taking(
        plan := Plan(goal),
        [each for each in inner if each.formula.args[1] is sigma and each.formula.args[0].op is not Op.APPLY],
    )
    if onward.apply("measurable").goal.show is not goal.show:
        yield plan
    elif value.op is sigma.op is Op.APPLY and value.args[0] is sigma.args[0] and len(value.args) == 2:
        yield by(goal, "cite", "a filtration grows", (value.args[0], value.args[1], sigma.args[1]))
    elif sigma.op is Op.SIGMA:
        yield from (by(goal, "coarser", part) for part in sigma.args if part.sort is Sort.SIGMA)


def _groups(hypothesis: Term, wanted: Term) -> Iterator[tuple[tuple[int, ...], ...]]:
    """For each value that is wanted, the places of the independent ones of which it may be a function."""
    inside = [{*subterms(value)} for value in wanted.args]
    groups = [tuple(p for p, part in enumerate(hypothesis.args) if part in own) for own in inside]
    # A value with none of them in it may be known to those that are left.
    left = tuple(p for p in range(len(hypothesis.args)) if all(p not in group for group in groups))
    yield tuple(group or left for group in groups)
    if len(hypothesis.args) == len(wanted.args) == 2:
        yield from (((0,), (1,)), ((1,), (0,)))


def _independent(goal: Goal) -> Iterator[Plan]:
    for each in related(goal, goal.show):
        hypothesis = each.formula
        if hypothesis.op is not Op.INDEPENDENT:
            continue
        steps: list[tuple[Any, ...]]
        if len(hypothesis.args) > 1:
            steps = [
                ("regroup", hypothesis, groups) for groups in dict.fromkeys(_groups(hypothesis, goal.show))
            ]
        else:
            steps = [("distinct_terms", hypothesis)] if sources(goal.show) == sources(hypothesis) else []
        for rule, *arguments in steps:
            with suppress(ProofError):
                taking(plan := Plan(goal), [each]).apply(rule, *arguments)
                yield plan


def short_plans(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    if goal.show.op in (Op.KNOWN, Op.INDEPENDENT):
        oracle.effort.spend(150)
        yield from _known(goal) if goal.show.op is Op.KNOWN else _independent(goal)
