"""Finite sums and products in a goal, and where their ranges can be split."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from evoproof.kernel.algebra import (
    minus,
)
from evoproof.kernel.formulas import in_range
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import opened
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, Term
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.shapes import formulas_of, is_scalar, parts


def totals(*terms: Term) -> list[Term]:
    """The finite sums and products that stand outside every binder."""
    return [total for total in parts(*terms, ops=(Op.SUM, Op.PROD)) if total.args[3] is not INFINITY]


def inside(goal: Goal, total: Term) -> tuple[Goal, Term, Term]:
    """The goal with an index in the sum's range, the body at that index, and the index."""
    body, k = opened(total, goal.free)
    return goal.assuming(in_range(k, *total.args[2:])), body, k


def cuts(longer: Term, shorter: Term) -> Iterator[tuple[Term, Term]]:
    """Where to split one sum so that it shares a limit with another, and how many terms that sets apart."""
    (low, high), (first, last) = longer.args[2:], shorter.args[2:]
    if high is not last and last is not INFINITY:
        yield last, INFINITY if high is INFINITY else minus(high, last)
    if low is not first:
        yield minus(first, ONE), minus(first, low)


def splits(oracle: Oracle, goal: Goal, total: Term, middle: Term) -> bool:
    return oracle.holds(goal, in_range(middle, minus(total.args[2], ONE), total.args[3]))


def next_alignment(oracle: Oracle, goal: Goal) -> tuple[Term, Term] | None:
    """A sum, and where to split it so that it shares its limits with another of the same terms."""
    for longer, shorter in permutations(parts(*formulas_of(goal), ops=(Op.SUM, Op.PROD)), 2):
        if longer.op == shorter.op and longer.args[0] is shorter.args[0]:
            for middle, count in cuts(longer, shorter):
                is_head = count is INFINITY and longer.args[2] is shorter.args[2] and not is_scalar(shorter)
                is_near = count.op is Op.NUM and 0 < count.value < 12
                if (is_near or is_head) and splits(oracle, goal, longer, middle):
                    return longer, middle
    return None
