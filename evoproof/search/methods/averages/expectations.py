"""Almost sure statements, finiteness, and the passage from expectations to numbers."""

from __future__ import annotations

from collections.abc import Iterator

from evoproof.kernel.algebra import (
    absolute,
    add,
    base_and_exponent,
    divide,
    exp,
    expand,
    factors,
    minus,
    mul,
    negative,
    remembered,
    scaled,
    summands,
)
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.formulas import COMPARISONS, at_least, compare, conjuncts, negate
from evoproof.kernel.goal import Goal, implicit
from evoproof.kernel.normal import put, surely
from evoproof.kernel.rules.expectations import at_outcome, finiteness, outcome_names
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import ONE, TRUE, ZERO, Term, ordered, subterms
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import SCALARS, formulas_of, parts
from evoproof.search.forms.solving import solve, zeros
from evoproof.search.methods.base import Proposals
from evoproof.search.methods.reductions import (
    compacted,
    dropping,
    has_randomness,
    mentions_randomness,
    names_for,
    naming,
)

Polynomial = dict[Term, Term]  # the weight of each product of random factors


def means(*terms: Term) -> list[Term]:
    """The expectations within the terms, inner ones first."""
    return [part for part in subterms(*terms, opaque=BINDERS | {Op.FINITE}) if part.op is Op.EXPECTATION]


def sure(goal: Goal) -> list[Term]:
    """The formulas that are given to hold almost surely."""
    return [formula.args[0] for formula in goal.given if formula.op is Op.SURELY]


@remembered
def _terms_of(body: Term) -> tuple[tuple[Term, Term], ...]:
    found = []
    for part in summands(expand(body)):
        pieces = [
            piece
            for factor in factors(part)
            for piece in (map(exp, summands(expand(factor.args[0]))) if factor.op is Op.EXP else [factor])
        ]
        found.append((mul(*(p for p in pieces if p.random)), mul(*(p for p in pieces if not p.random))))
    return tuple(found)


def polynomial(body: Term) -> Polynomial:
    weights: Polynomial = {}
    for monomial, weight in _terms_of(body):
        weights[monomial] = add(weights.get(monomial, ZERO), weight)
    return {monomial: weight for monomial, weight in weights.items() if weight is not ZERO}


def at_an_outcome(goal: Goal) -> tuple[Goal, dict[Term, Term]]:
    """What is known at one outcome, and the names for the values there. Of the expectations, only those
    that stand inside a body or an almost sure hypothesis are kept."""
    names = outcome_names(goal)
    inner = {*means(*sure(goal), *(atom.args[0] for atom in means(*formulas_of(goal))))}
    given = (at_outcome(h.args[0], names) if h.op is Op.SURELY else h for h in goal.given)
    kept = (h for h in given if not mentions_randomness(h) or (h.op in COMPARISONS and {*means(h)} <= inner))
    return Goal.of(kept, TRUE), names


def to_numbers(plan: Plan, names: dict[Term, Term] | None = None, *, brief: bool = False) -> Plan:
    """Go on with a real name for each expectation. If `brief`, keep only what the conclusion mentions."""
    if plan.goal.show.op is Op.SURELY:
        plan = plan.apply("pointwise")
    goal = plan.goal
    if brief:
        plan = dropping(plan, [h for h in goal.given if not {*means(h)} <= {*means(goal.show)}])
    plan = dropping(plan, [h for h in plan.goal.given if h.op in (Op.SURELY, Op.NOT)])
    atoms = [atom for formula in formulas_of(plan.goal) for atom in parts(formula, ops=(Op.EXPECTATION,))]
    plan = naming(plan, names or names_for(goal, dict.fromkeys(atoms), "m"))
    return dropping(plan, [h for h in plan.goal.given if mentions_randomness(h) and not means(h)])


def in_numbers(oracle: Oracle, plan: Plan) -> Plan:
    """Do so, and eliminate what names can be."""
    before = plan.goal.free
    plan = to_numbers(plan)
    return compacted(oracle, plan, ordered(plan.goal.free - before))


def all_to_numbers(oracle: Oracle, plan: Plan, *, brief: bool = False) -> None:
    """Pass to numbers in every hole of a plan. If `brief`, outcomes need no facts about expectations."""
    for leaf in list(plan.leaves()):
        show = leaf.goal.show
        if show.op is Op.AND:
            leaf.apply("parts")
            all_to_numbers(oracle, leaf, brief=brief)
        elif show.op is not Op.FINITE and has_randomness(leaf.goal) and not oracle.is_evident(leaf.goal):
            if show.op is Op.SURELY and (
                brief or not oracle.is_false(to_numbers(Plan(leaf.goal), brief=True).goal)
            ):
                to_numbers(leaf, brief=True)
            else:
                in_numbers(oracle, leaf)


def _discharged(goal: Goal, hypothesis: Term) -> Plan:
    """Refute all parts of a disjunction but the last."""
    onward = plan = Plan(goal)
    for part in hypothesis.args[:-1]:
        lemma, onward = onward, onward.apply("cut", negate(part))
        for premise in lemma.premises[:2]:
            premise.apply("drop", (hypothesis,))
    onward.apply("alternatives", hypothesis)
    for part, branch in zip(hypothesis.args[:-1], onward.premises, strict=False):
        if part in branch.goal.given:
            branch.apply("contradict", part)
        else:
            branch.apply("contradict", TRUE)
    return plan


def standing_hypotheses(oracle: Oracle, goal: Goal) -> Plan | None:
    """An expectation is finite once its body is defined; a name that an equation fixes is replaced."""
    if not has_randomness(goal):
        return None
    for formula in goal.given:
        if formula.op is Op.OR and all(part.op is Op.FINITE for part in conjuncts(formula.args[-1])):
            return _discharged(goal, formula)
    for formula in sure(goal):
        for name in ordered(formula.free) if formula.op is Op.EQ else ():
            bound = solve(formula, name, lambda _: None) if name.random and name.sort in SCALARS else None
            if bound and name not in bound.place.free and compare(Op.EQ, name, bound.place) is formula:
                return by(goal, "rewrite", name, bound.place)
    return None


def _vanishing(goal: Goal, body: Term) -> Plan:
    """Go on knowing that `body` is almost surely 0, and what that means for a power or an event."""
    plan = Plan(goal)
    onward = plan.apply("vanishes", body)
    base = base_and_exponent(body)[0]
    base = base.args[0] if base.op is Op.ABS else base
    events = [part for part in parts(body, ops=(Op.INDICATOR,)) if body in (part, minus(ONE, part))]
    meaning = [negate(event.args[0]) if event is body else event.args[0] for event in events] or [
        compare(Op.EQ, base)
    ]
    if (plain := surely(meaning[0])) not in onward.goal.given:
        stated = surely(compare(Op.EQ, body))
        onward.apply("cut", plain).apply("drop", (stated,))
    return plan


def null_sets(oracle: Oracle, goal: Goal) -> Proposals:
    """An expectation at the end of its range says what holds almost surely."""
    if not has_randomness(goal):
        return
    there, names = at_an_outcome(goal)
    bodies = []
    for atom in means(*goal.given):
        within = bounds_of(goal.given).range(atom)
        for side, end in ((1, ZERO), (-1, ONE)):
            body = scaled(side, minus(atom.args[0], end))
            is_extreme = within.high <= 0 if side > 0 else within.low >= 1
            if is_extreme and bounds_of(there.given).shows(at_least(at_outcome(body, names))):
                bodies.append((-0.1, body))
    for formula in (goal.show.args[0], *sure(goal)) if goal.show.op is Op.SURELY else ():
        if formula.op is Op.EQ and formula is goal.show.args[0]:
            bodies.append((0.5, mul(formula.args[0], formula.args[0])))
        elif formula.op is Op.GE and formula is not goal.show.args[0]:
            bodies.append((0.7, formula.args[0]))
    for extra, body in bodies:
        plan = _vanishing(goal, body)
        if {*[*plan.leaves()][-1].goal.given} - {*goal.given}:
            yield extra, plan


def _bounds(goal: Goal, body: Term) -> Iterator[tuple[tuple[Term, Term], ...]]:
    """Combinations of bodies with finite expectations that may be larger in size than `body`."""
    if finiteness(goal, body) is TRUE:
        yield ((ONE, body),)
    if len(monomials := polynomial(body)) > 1:
        yield tuple((weight, monomial) for monomial, weight in monomials.items())
    stated = ordered({*goal.given, *implicit(goal)})
    finite = [h.args[0] for h in stated if h.op is Op.FINITE and h.args[0].free & body.free]
    for other in finite:
        weights = polynomial(other)
        ratios = {divide(w, weights[m]) if m in weights else ZERO for m, w in monomials.items()}
        if len(ratios) == 1 and (ratio := ratios.pop()) is not ZERO:
            yield (
                (ratio, other),
                *((negative(mul(ratio, w)), m) for m, w in weights.items() if m not in monomials),
            )
    # |a*b| is at most a^2 + b^2, where b may be 1.
    squares = [mul(factor, factor) for factor in (*factors(body), ONE)[:2]]
    if len(factors(body)) <= 2 and {*squares} <= {*finite, ONE}:
        yield tuple((ONE, square) for square in squares)
    sizes = [ONE, *map(absolute, finite)]
    yield tuple((ONE, size) for size in sizes)
    names = [name for name in ordered(body.free) if name.random and name.sort in SCALARS]
    limits = [formula.args[0] for formula in sure(goal) if formula.op in COMPARISONS]
    ends = {absolute(end) for f in limits for x in names for end in zeros(f, x) if not end.random}
    if ends:
        yield ((absolute(put(body, dict.fromkeys(names, add(ONE, *ends)))), ONE),)
    shares = {absolute(w) for other in finite for w in polynomial(other).values()}
    yield tuple((scaled(4, add(ONE, *shares)), size) for size in sizes)


def short_plans(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    """For an almost sure conclusion, look at one outcome; for a finite expectation, dominate its body."""
    if goal.show.op is Op.SURELY:
        plan = Plan(goal)
        to_numbers(plan, brief=True)
        yield plan
    elif goal.show.op is Op.FINITE:
        for bound in _bounds(goal, goal.show.args[0]):
            if all(finiteness(goal, body) is TRUE for _, body in bound):
                oracle.effort.spend(300)
                plan = by(goal, "dominated", bound)
                all_to_numbers(oracle, plan, brief=True)
                yield plan


def directly(oracle: Oracle, goal: Goal) -> Proposals:
    yield from ((0.1 * place, plan) for place, plan in enumerate(short_plans(oracle, goal)))
    if goal.show.op is Op.SURELY and any(part.op is Op.EXPECTATION for part in subterms(goal.show)):
        # At one outcome, the expectations may still have to be related to each other.
        yield 0.5, by(goal, "pointwise")
