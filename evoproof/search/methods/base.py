"""What tactics have in common."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from evoproof.kernel.algebra import minus, scaled
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.formulas import INEQUALITIES, at_least, negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.simplify import Simplifier
from evoproof.language.operators import Op
from evoproof.language.terms import Term, number, subterms
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.oracle import Proposals as Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.engine.relevance import is_crowded
from evoproof.search.forms.solving import Bound, solve
from evoproof.search.sampling.landscape import simple_number


def is_open(oracle: Oracle, goal: Goal, condition: Term) -> bool:
    """Whether splitting on a condition tells each case something new."""
    return not any(oracle.is_evident(goal.then(formula)) for formula in (condition, negate(condition)))


def inequality(goal: Goal) -> Term | None:
    """f, if the goal is f >= 0 or f > 0."""
    return goal.show.args[0] if goal.show.op in INEQUALITIES else None


def _is_a_choice(formula: Term) -> bool:
    """A disjunction, perhaps under quantifiers."""
    while formula.op in (Op.ALL, Op.EVERY, Op.SURELY):
        formula = formula.args[0]
    return formula.op is Op.OR


def recording(oracle: Oracle, goal: Goal) -> tuple[Callable[[Term], bool], dict[Term, None]]:
    """An oracle for the kernel's simplifier, and the signs that it has confirmed."""
    confirmed: dict[Term, None] = {}
    choices = tuple(filter(_is_a_choice, goal.given))

    def holds(formula: Term) -> bool:
        # A disjunction must not settle its own parts: that would simplify it away.
        if (
            oracle.settles(by(goal.then(formula), "drop", choices))
            if choices
            else oracle.holds(goal, formula)
        ):
            confirmed[formula] = None
        return formula in confirmed

    return holds, confirmed


def _is_settled(goal: Goal, confirmed: dict[Term, None], formula: Term) -> bool:
    if bounds_of(tuple(h for h in goal.given if not _is_a_choice(h))).shows(formula):
        confirmed[formula] = None
    return formula in confirmed


def simplified(oracle: Oracle, plan: Plan, *, apart: bool) -> Plan:
    """Go on with the plan's goal simplified until nothing changes."""
    for _ in range(3):
        goal = plan.goal
        oracle.effort.spend(8 * goal.show.size)
        holds, signs = recording(oracle, goal)
        if is_crowded(goal):
            # Only the conclusion is worth a proof of its signs.
            Simplifier(holds, apart=apart, taken=goal.free).visit(goal.show)
            holds = partial(_is_settled, goal, signs)
        if (simpler := Simplifier(holds, apart=apart, taken=goal.free).goal(goal)) == goal:
            break
        # A hypothesis such as |x| <= 0 yields the very sign that then simplifies it.
        for sign in (
            signs
            if any(Op.ABS in (part.op for part in subterms(h)) for h in {*goal.given} - {*simpler.given})
            else ()
        ):
            if not (
                oracle.holds(simpler, sign) if sign.op is Op.ALL else oracle.is_evident(simpler.then(sign))
            ):
                plan = plan.apply("cut", sign)
        plan = plan.apply("simplify", tuple(signs), apart)
    return plan


def bounds_on(oracle: Oracle, goal: Goal, x: Term) -> list[Bound]:
    """Each hypothesis that can be solved for x."""
    solved = (solve(formula, x, lambda term: oracle.sign(goal, term)) for formula in goal.given)
    return list(dict.fromkeys(bound for bound in solved if bound is not None))


def with_bounds(plan: Plan, x: Term, bounds: list[Bound]) -> Plan:
    """Go on with the bounds as explicit hypotheses, which is the form that the kernel's rules keep."""
    for bound in bounds:
        if plan.goal.assuming(bound.formula(x)) != plan.goal:
            plan = plan.apply("cut", bound.formula(x))
    return plan


def with_range(oracle: Oracle, plan: Plan, term: Term) -> Plan:
    """Go on with the term's best simple constant bounds as hypotheses."""
    goal, within = plan.goal, bounds_of(plan.goal.given).range(term)
    for side, end in ((1, within.low), (-1, within.high)):
        places = [number(0), number(1)]
        if 1e-9 < abs(end) < 1e9:
            places.append(simple_number(end, end - side * abs(end) / 1000))
        places.sort(key=lambda place: -side * place.value)
        options = (at_least(scaled(side, minus(term, p)), strict=s) for p in places for s in (True, False))
        if (found := next((option for option in options if oracle.holds(goal, option)), None)) is not None:
            plan = plan.apply("cut", found)
    return plan
