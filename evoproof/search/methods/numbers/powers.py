"""Whole powers of a base that may be negative, which never become exponentials."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from evoproof.kernel.algebra import minus, mul, power
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import MINUS_ONE, Term, fresh
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import formulas_of, is_power, parts
from evoproof.search.methods.base import Proposals


def _neighbours(goal: Goal) -> Iterator[tuple[Term, Term, Term]]:
    """x^n, x^(n + gap) and the gap, where that is a positive number."""
    powers = [
        p for p in parts(*formulas_of(goal), ops=(Op.POW,)) if is_power(p) and p.args[1].sort is Sort.INT
    ]
    for lower, higher in permutations(powers, 2):
        gap = minus(higher.args[1], lower.args[1])
        if higher.args[0] is lower.args[0] and gap.op is Op.NUM and gap.value > 0:
            yield lower, higher, gap


def common_sign(oracle: Oracle, goal: Goal) -> Plan | None:
    """Write (-1)^(n + 1) as -(-1)^n beside (-1)^n."""
    for lower, higher, gap in _neighbours(goal):
        if lower.args[0] is MINUS_ONE:
            plan = by(goal, "rewrite", higher, mul(power(MINUS_ONE, gap), lower))
            plan.premises[1].apply("cite", "powers of -1 multiply", (gap, lower.args[1]))
            return plan
    return None


def named_power(oracle: Oracle, goal: Goal) -> Proposals:
    """Name x^n, so that x^(n + 1) can be x times that name; a product would merge the two again."""
    pairs = [pair for pair in _neighbours(goal) if pair[0].args[0].free]
    highers = {higher for _, higher, _ in pairs}
    for lowest in [lower for lower, _, _ in pairs if lower not in highers][:1]:
        name, plan = fresh("y", Sort.REAL, goal.free), Plan(goal)
        onward = plan.apply("define", name, lowest)
        for higher, gap in ((higher, gap) for lower, higher, gap in pairs if lower is lowest):
            step, onward = onward, onward.apply("rewrite", higher, mul(power(lowest.args[0], gap), name))
            step.premises[1].apply("rewrite", name, lowest)
        onward.apply("rewrite", lowest, name)
        yield 0, plan
