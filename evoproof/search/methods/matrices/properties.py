"""Semidefiniteness by quadratic forms, and bounds on eigenvalues and norms by semidefiniteness."""

from __future__ import annotations

from collections.abc import Iterator

from evoproof.kernel.algebra import divide, negative, power
from evoproof.kernel.formulas import COMPARISONS
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, ZERO
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.completing_squares import under_the_root
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import parts, polynomial_in, stand_in
from evoproof.search.forms.words import is_about_matrices
from evoproof.search.methods.lemmas.gathering import bare, taking
from evoproof.search.methods.matrices.estimates import EQUATIONS, FORMS, Estimate
from evoproof.search.methods.matrices.identities import is_an_identity, proved
from evoproof.search.methods.matrices.norms import not_negative
from evoproof.search.methods.matrices.setting import Setting, cited, is_too_deep, proving, semidefinite

# The sign of a head's coefficient in a conclusion that needs the bound, the fact, and its matrix's name.
_BOUNDS = {
    Op.EIGMIN: (1, "a bound from below on all eigenvalues", "A"),
    Op.EIGMAX: (-1, "a bound from above on all eigenvalues", "A"),
    Op.SPECTRAL_NORM: (-1, "a bound on the norm from the semidefinite order", "X"),
}
_LARGEST_QUICK = 120


def _form_at_a_point(plan: Plan) -> Plan:
    """Go on with the quadratic form at any vector, and leave symmetry as a hole."""
    onward = plan.apply("unfold", plan.goal.show)
    if onward.goal.show.op is Op.AND:
        onward = onward.apply("parts")
    if onward.goal.show.op is Op.EVERY:
        onward = onward.apply("introduce", stand_in(onward.goal, onward.goal.show))
    if onward.goal.show.op is Op.OR:
        onward = onward.apply("choose", onward.goal.show.args[-1])
    return onward


def by_forms(oracle: Oracle, goal: Goal) -> Proposals:
    if goal.show.op in (Op.PSD, Op.PD):
        _form_at_a_point(plan := Plan(goal))
        yield 0, plan
    elif goal.show.op is Op.SURELY and is_about_matrices(goal.show):
        yield 0.1, by(goal, "pointwise")


def by_averaging(oracle: Oracle, goal: Goal) -> Proposals:
    """A mean is semidefinite if what it averages is."""
    if goal.show.op is Op.PSD and (mean := goal.show.args[0]).op is Op.EXPECTATION:
        plan = Plan(goal)
        taking(plan, cited("the mean of a semidefinite matrix is semidefinite", R=mean.args[0]))
        yield 0, plan


def by_the_order(oracle: Oracle, goal: Goal) -> Proposals:
    """Solve the conclusion for an extreme eigenvalue or a norm, and bound the matrix instead."""
    for atom in parts(goal.show, ops=_BOUNDS) if goal.show.op is Op.GE else ():
        side, name, own = _BOUNDS[atom.op]
        polynomial = polynomial_in(goal.show.args[0], atom) or []
        is_pure = len(polynomial) == 2 or (len(polynomial) == 3 and polynomial[1] is ZERO and own == "X")
        if is_pure and oracle.sign(goal, polynomial[-1], strict=True) == side:
            bound = factored(divide(negative(polynomial[0]), polynomial[-1]))
            plan = Plan(goal)
            taking(
                plan, cited(name, c=power(bound, HALF) if polynomial[2:] else bound, **{own: atom.args[0]})
            )
            yield 0, plan


def _quick_plans(oracle: Oracle, goal: Goal) -> Iterator[Plan | None]:
    if is_an_identity(goal):
        yield proved(Setting(oracle, goal))
    elif goal.show.op is Op.SURELY:
        yield by(goal, "pointwise")
    elif goal.show.op in (Op.PSD, Op.PD):
        setting = Setting(oracle, goal)
        for each in (*setting.gathering.found.values(), *map(semidefinite, setting.orders)):
            if each.formula is goal.show:
                taking(plan := Plan(goal), [each])
                yield plan
        if setting.is_symmetric(goal.show.args[0]) and not is_too_deep(oracle, goal.show):
            _form_at_a_point(plan := Plan(goal))
            with proving(oracle, goal.show):
                is_settled = oracle.settles(plan)
            yield plan if is_settled else None
    elif goal.show.op is Op.GE and (array := under_the_root(goal.show.args[0])) is not None:
        taking(plan := Plan(goal), not_negative(array))
        yield plan
        yield Estimate(Setting(oracle, goal)).proof(EQUATIONS)
    elif goal.show.op in COMPARISONS:
        yield Estimate(Setting(oracle, goal)).proof(FORMS)


def short_plans(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    """For the conditions of facts and of being defined."""
    is_small = goal.show.size <= _LARGEST_QUICK or bare(goal.show).op is not Op.GE
    if is_small and is_about_matrices(goal.show):
        yield from filter(None, _quick_plans(oracle, goal))
