"""Steps that lose nothing, and so are taken without trying any other."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product

from evoproof.kernel.algebra import affine, divide, minus, negative, scaled, split, summands
from evoproof.kernel.bounds import Bounds, bounds_of
from evoproof.kernel.definedness import domain
from evoproof.kernel.formulas import (
    COMPARISONS,
    INEQUALITIES,
    at_least,
    both,
    compare,
    negate,
    positive,
    tighten,
)
from evoproof.kernel.goal import Goal
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, ONE, ZERO, Term, number, subterms
from evoproof.language.types import Sort
from evoproof.search.engine.citations import citations
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import (
    coefficients,
    is_power,
    is_recurrence,
    is_scalar,
    scalar_names,
    stand_in,
    transcendental,
)
from evoproof.search.forms.solving import Bound, solve
from evoproof.search.methods.base import inequality, simplified, with_bounds
from evoproof.search.methods.numbers.cases import on_base
from evoproof.search.methods.ranges import totals
from evoproof.search.sampling.landscape import constant_value


def take_apart(oracle: Oracle, goal: Goal) -> Plan | None:
    if goal.show.op is Op.AND:
        for series in (part.args[0] for part in goal.show.args if part.op is Op.CONVERGES):
            for part in (part for part in goal.show.args if part.op in COMPARISONS):
                if (linear := coefficients(part.args[0], [series])) and series in linear[0]:
                    oracle.ceilings[series] = divide(negative(linear[1]), linear[0][series])
        return by(goal, "parts")
    if goal.show.op in (Op.ALL, Op.EVERY):
        return by(goal, "introduce", stand_in(goal, goal.show))
    for formula in goal.given:
        if formula.op in (Op.EXISTS, Op.SOME):
            return by(goal, "obtain", formula, stand_in(goal, formula))
    if goal.show.op in (Op.GE, Op.EQ) and is_zero(goal.show.args[0]):
        return by(goal, "factor", ONE, ZERO)
    return None


def modus_ponens(oracle: Oracle, goal: Goal) -> Plan | None:
    """Pass from a disjunction to its last part if the others are plainly false, as with a lemma's guards."""
    empty = [h for h in goal.given if h.op is Op.OR and any(negate(part) in h.args for part in h.args)]
    if empty:
        return by(goal, "drop", tuple(empty))
    for formula in (h for h in goal.given if h.op is Op.OR):
        guards, rest = formula.args[:-1], goal.without(formula)
        if all(part.op is not Op.AND and oracle.is_evident(rest.then(negate(part))) for part in guards):
            plan = by(goal, "alternatives", formula)
            for branch, part in zip(plan.premises, guards, strict=False):
                if not oracle.is_evident(branch.goal):
                    denied = branch.apply("contradict", tighten(part))
                    denied.apply("drop", tuple(h for h in denied.goal.given if h not in goal.given))
            return plan
    return None


def plain_algebra(oracle: Oracle, goal: Goal) -> Plan | None:
    """Most algebraic goals fall to Z3 at once, before any rewriting."""
    if goal.show.op in (*COMPARISONS, Op.OR, Op.FALSE) and not transcendental(goal.show):
        oracle.z3(goal, citations(goal, 0), 30_000)
    return None


def add_hypotheses(oracle: Oracle, goal: Goal) -> Plan | None:
    """The conclusion may be no more than a sum of a few hypotheses, however large they are."""
    usable = [
        h for h in goal.given if h.op in INEQUALITIES and affine(h.args[0])[1].op is Op.ADD and h.size > 8
    ]
    for chosen in _combinations(oracle, goal, usable, 3) if len(usable) > 1 else ():
        onward = plan = Plan(goal)
        for formula, core in chosen:
            onward = onward.apply(
                "estimate", _cancelling(onward.goal.show, formula, core), formula.op is Op.GT
            )
        if oracle.settles(plan):
            break
    return None


def _cancelling(show: Term, formula: Term, core: Term) -> Term | None:
    """The conclusion less the positive multiple of a hypothesis that removes `core` from it."""
    own, theirs = (
        {rest: c for c, rest in map(split, summands(f.args[0]))}.get(core, Fraction(0))
        for f in (show, formula)
    )
    return minus(show.args[0], scaled(own / theirs, formula.args[0])) if own * theirs > 0 else None


def _combinations(
    oracle: Oracle, goal: Goal, usable: list[Term], depth: int
) -> Iterator[list[tuple[Term, Term]]]:
    cores = [split(part)[1] for part in summands(inequality(goal) or ZERO) if part.free]
    for formula, core in product(usable, sorted(cores, key=lambda core: -core.size)[:2]) if depth else ():
        if (rest := _cancelling(goal.show, formula, core)) is not None:
            onward = goal.then(at_least(rest, strict=goal.show.op is Op.GT and formula.op is Op.GE))
            others = [other for other in usable if other is not formula]
            later = [[]] if oracle.is_evident(onward) else _combinations(oracle, onward, others, depth - 1)
            yield from ([(formula, core), *steps] for steps in later)


def use_equation(oracle: Oracle, goal: Goal) -> Plan | None:
    """Eliminate a name that the hypotheses fix."""
    bounds = bounds_of(goal.given)
    for formula in goal.given:
        if formula.op is Op.GE and bounds.shows(at_least(negative(formula.args[0]))):
            formula = compare(Op.EQ, formula.args[0])
        for x in (
            sorted(scalar_names(formula), key=lambda n: n.sort is Sort.INT) if formula.op is Op.EQ else ()
        ):
            solved = solve(formula, x, lambda _: None)
            if solved is None or (x.sort is Sort.INT and solved.place.sort is not Sort.INT):
                continue
            linear = affine(minus(x, solved.place))[1] is affine(formula.args[0])[1]
            # A constraint such as a*b*c == 1 is more use to the algebraic tactics as it stands.
            welcome = transcendental(goal.show) or solved.place.size < 3
            if linear or (welcome and oracle.holds(goal, both(domain(solved.place), solved.formula(x)))):
                return by(goal, "rewrite", x, solved.place)
    return None


def explicit_bounds(oracle: Oracle, goal: Goal) -> Plan | None:
    """Solve a hypothesis about one name for that name."""
    for formula in goal.given:
        if len(formula.free) != 1 or formula.op not in INEQUALITIES or not is_scalar(formula):
            continue
        (x,) = formula.free
        solved = None if affine(formula.args[0])[1] is x else solve(formula, x, partial(oracle.sign, goal))
        if solved is None or (place := constant_value(solved.place)) is None:
            continue
        if x.sort is Sort.INT and solved.place.op is not Op.NUM:
            whole = place // 1 + 1 if solved.side > 0 else place // 1
            solved = solved._replace(place=number(whole), strict=False)
        explicit = solved.formula(x)
        if affine(explicit.args[0])[1] is not affine(formula.args[0])[1] and oracle.holds(goal, explicit):
            plan = Plan(goal)
            rest = plan.apply("cut", explicit).apply("drop", (formula,))
            if oracle.holds(rest.goal, formula):
                return plan
    return None


def vanishing_base(oracle: Oracle, goal: Goal) -> Plan | None:
    """Set aside the case in which a power's base is 0; in the other it is an exponential."""
    closed = [Op.ALL, Op.EVENTUALLY, Op.ASYMPTOTICALLY, Op.EXPECTATION]
    # An induction on a weighted sum of function values needs no cases.
    if any(map(is_recurrence, goal.given)) and not all(map(is_scalar, totals(goal.show))):
        closed.append(Op.SUM)
    for power in filter(is_power, subterms(goal.show, opaque=closed)):
        if (
            power.args[0].free <= goal.free
            and oracle.holds(goal, at_least(power.args[0]))
            and not oracle.holds(goal, positive(power.args[0]))
        ):
            return on_base(goal, power)
    return None


def simplify(oracle: Oracle, goal: Goal) -> Plan | None:
    plan = Plan(goal)
    return None if simplified(oracle, plan, apart=False) is plan else plan


def tidy(oracle: Oracle, goal: Goal) -> Plan | None:
    """Drop hypotheses that the others imply or that cannot matter, and forget names that only link them."""
    kept = list(goal.given)
    for formula in reversed(goal.given if len(goal.given) < 16 else ()):
        oracle.effort.spend(60 * len(goal.given))
        if formula.op in (*COMPARISONS, Op.OR) and Bounds(h for h in kept if h is not formula).shows(formula):
            kept.remove(formula)
    samples = oracle.samples(goal)
    if samples is None or goal.show is FALSE or next(iter(samples), None) is None:
        return _dropping(goal, kept)
    # The hypotheses can be satisfied, so those about other names cannot help.
    linked = goal.show.free
    for _ in kept:
        linked = linked.union(*(formula.free for formula in kept if formula.free & linked))
    if plan := _dropping(goal, [formula for formula in kept if formula.free & linked]):
        return plan
    for x in scalar_names(*goal.given):
        if x not in goal.show.free and (plan := _forgetting(oracle, goal, x)):
            return plan
    return None


def _dropping(goal: Goal, kept: list[Term]) -> Plan | None:
    dropped = tuple(formula for formula in goal.given if formula not in kept)
    return by(goal, "drop", dropped) if dropped else None


def _forgetting(oracle: Oracle, goal: Goal, x: Term) -> Plan | None:
    about = tuple(formula for formula in goal.given if x in formula.free)
    bounds = _linear_bounds(oracle, goal, x)
    if bounds is None:
        return None
    if {bound.side for bound in bounds} in ({1}, {-1}):
        # Bounds from one side only can always be met.
        return by(goal, "drop", about)
    exact = x.sort is Sort.REAL or all(bound.place.sort is Sort.INT for bound in bounds)
    plan = Plan(goal)
    return plan if exact and with_bounds(plan, x, bounds).apply("forget", x) else None


def _linear_bounds(oracle: Oracle, goal: Goal, x: Term) -> list[Bound] | None:
    """Every hypothesis about x as a bound on it, if each is linear in x with a slope of plain sign."""
    bounds = []
    for formula in (formula for formula in goal.given if x in formula.free):
        linear = coefficients(formula.args[0], [x]) if formula.op in COMPARISONS else None
        if linear is None or x not in linear[0] or x in linear[0][x].free | linear[1].free:
            return None
        if (bound := solve(formula, x, partial(oracle.sign, goal, strict=True))) is None:
            return None
        bounds.append(bound)
    return bounds


def worst_case(oracle: Oracle, goal: Goal) -> Plan | None:
    """Put a name on which the conclusion depends linearly at the one bound that hurts most."""
    f = inequality(goal)
    for x in scalar_names(f) if f and len(f.free) > 1 and transcendental(f) and is_scalar(f) else ():
        assert f is not None
        linear = coefficients(f, [x])
        if (
            x.sort is Sort.INT
            or linear is None
            or x not in linear[0]
            or x in linear[0][x].free | linear[1].free
        ):
            continue
        side = oracle.sign(goal, linear[0][x], strict=goal.show.op is Op.GT)
        bounds = _linear_bounds(oracle, goal, x) if side else None
        worst = [bound for bound in bounds or () if bound.side in (side, 0)]
        if bounds and len(worst) == 1 and worst[0].side:
            plan = Plan(goal)
            with_bounds(plan, x, bounds).apply("monotone", x, (worst[0].place, True), side, worst[0].strict)
            return plan
    return None
