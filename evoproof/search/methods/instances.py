"""Instances of the hypotheses `all` about sequences, and the way back to plain numbers."""

from __future__ import annotations

from collections.abc import Iterator

from evoproof.kernel.algebra import (
    minus,
)
from evoproof.kernel.formulas import (
    at_least,
    both,
    in_range,
    is_whole,
    positive,
)
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance
from evoproof.language.operators import Op
from evoproof.language.terms import MINUS_ONE, ONE, ZERO, Term, fresh, subterms
from evoproof.language.types import Sort
from evoproof.search.engine.lemmas import indices
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import (
    SCALARS,
    formulas_of,
    mentions_functions,
    parts,
    scalar_names,
)
from evoproof.search.methods.ranges import inside
from evoproof.search.methods.reductions import as_names

MOST_INSTANCES = 16


def function_values(goal: Goal) -> list[Term]:
    """The function values that the goal mentions outside binders, those of the conclusion first."""
    return parts(goal.show, *goal.given, ops=(Op.APPLY,))


def matches(goal: Goal, formula: Term) -> Iterator[Term]:
    """Indices at which a hypothesis `all` mentions one of the goal's function values."""
    yield from (index for index in indices(formula, function_values(goal)) if not index.random)
    if not any(part.op is Op.APPLY and formula.args[1] in part.free for part in subterms(formula.args[0])):
        yield from (name for name in scalar_names(goal.show) if name.sort is Sort.INT)


def usable(goal: Goal, *, new_values: bool) -> Iterator[tuple[Term, Term]]:
    known = set(function_values(goal))
    for formula in (h for h in goal.given if h.op is Op.ALL):
        # With nothing to match, any one instance may still say something about the constants.
        fallback = formula.args[2:3] if new_values and scalar_names(formula.args[0])[1:] else ()
        for index in dict.fromkeys(matches(goal, formula)) or fallback:
            stated = instance(formula, index)
            if goal.assuming(stated) != goal and (
                new_values or known.issuperset(parts(stated, ops=(Op.APPLY,)))
            ):
                yield formula, index


def instantiated(oracle: Oracle, plan: Plan, rounds: int) -> Plan:
    """Use each `all` where it matches; `rounds` times, it may bring in function values that are new."""
    for new_values in [True] * rounds + [False] * 2:
        for formula, index in list(usable(plan.goal, new_values=new_values))[:MOST_INSTANCES]:
            if oracle.holds(plan.goal, both(is_whole(index), in_range(index, *formula.args[2:]))):
                plan = plan.apply("instantiate", formula, index)
    return plan


def as_numbers(oracle: Oracle, plan: Plan) -> Plan:
    """Go on with a fresh real for each function value and each sum of them, keeping only the sums' signs."""
    for total in filter(mentions_functions, parts(*formulas_of(plan.goal), ops=(Op.SUM, Op.PROD))):
        if total.sort not in SCALARS or total.random:
            continue
        lower = [positive(total), at_least(total)]
        if total.op is not Op.SUM:
            lower.insert(0, at_least(total, ONE))
        for options in (lower, [at_least(ONE if total.op is Op.PROD else ZERO, total)]):
            if known := next((fact for fact in options if oracle.is_evident(plan.goal.then(fact))), None):
                plan = plan.apply("cut", known)
        if total.op is Op.PROD and not oracle.is_evident(plan.goal.then(at_least(total, MINUS_ONE))):
            plan = _with_small_product(oracle, plan, total)
    return as_names(plan)


def _with_small_product(oracle: Oracle, plan: Plan, total: Term) -> Plan:
    """Factors between -1 and 1 keep their product there."""
    inner, body, k = inside(plan.goal, total)
    j, (low, high) = fresh("j", Sort.INT, inner.free | {k}), total.args[2:]
    each, so_far = (
        both(at_least(t, MINUS_ONE), at_least(ONE, t)) for t in (body, bind(Op.PROD, body, k, low, j))
    )
    if not oracle.is_evident(inner.then(each)):
        return plan
    return plan.apply("induction", so_far, j, minus(low, ONE), high, 1, False)
