"""Premises as a reader remembers them: a chain by its two ends, and without conditions that are met."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from evoproof.latex.context.sentences import Role
from evoproof.latex.expressions.model import EQUALS, Head, conjuncts, relation
from evoproof.latex.steps.surroundings import Premise

_DIRECTIONS = (("<", r"\le"), (">", r"\ge"))


def joint_sign(first: str, second: str) -> str | None:
    signs = {first, second} - EQUALS
    if not signs:
        return "="
    return next(
        (strict if strict in signs else weak for strict, weak in _DIRECTIONS if signs <= {strict, weak}), None
    )


def _joined(first: Premise, second: Premise) -> Premise | None:
    """`a <= c` from `a <= b` and `b <= c`."""
    before, after = first.fact.expr, second.fact.expr
    if not (before.head is after.head is Head.RELATION) or before.args[1] != after.args[0]:
        return None
    sign = joint_sign(before.text, after.text)
    if sign is None or before.args[0] == after.args[1] or first.home is not second.home:
        return None
    guards = tuple(dict.fromkeys([*first.guards, *second.guards]))
    particular = (first.names - first.general) | (second.names - second.general)
    fact = replace(second.fact, expr=relation(before.args[0], sign, after.args[1]), role=Role.ASSERTION)
    return Premise(fact, second.home, guards, (first.general | second.general) - particular)


def with_whole_chains(premises: Sequence[Premise]) -> list[Premise]:
    """Each chain from end to end, just before the best of its links."""
    ends: dict[Premise, Premise] = {}  # for each link, its chain up to there
    last: dict[Premise, Premise] = {}  # for each link, the one that follows it
    previous = None
    for premise in sorted(premises, key=lambda premise: (premise.home.scope.first, premise.fact.rank)):
        link = premise.fact.link
        goes_on = previous is not None and (
            previous.fact.mention is premise.fact.mention
            or (link is not None and link.display.previous is previous.fact.mention.item)
        )
        if previous and goes_on and (whole := _joined(ends.get(previous, previous), premise)):
            ends[premise], last[previous] = whole, premise
        previous = premise
    done: dict[Premise, None] = {}
    for premise in premises:
        final = premise
        while final in last:
            final = last[final]
        done |= dict.fromkeys([ends.get(final, final), premise])
    return list(done)


def without_met_conditions(premises: Sequence[Premise]) -> list[Premise]:
    stated = {
        part
        for premise in premises
        if not premise.guards and not premise.fact.is_pathwise
        for part in conjuncts(premise.fact.expr)
    }
    return [
        replace(
            premise,
            guards=tuple(
                guard
                for guard in premise.guards
                if not (set(conjuncts(guard)) <= stated and guard.free.isdisjoint(premise.general))
            ),
        )
        for premise in premises
    ]
