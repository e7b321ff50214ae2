"""Tactics that bring a sum or an extremum into a conclusion that lacks it, or free it from chance."""

from __future__ import annotations

from evoproof.kernel.algebra import add, divide, minus, mul, negative, summands
from evoproof.kernel.arrays import dot
from evoproof.kernel.formulas import INEQUALITIES, at_least, in_range
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance
from evoproof.kernel.rules.extrema import has_finite_range
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, Term, fresh, subterms
from evoproof.language.types import INT, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import complexity, is_scalar, parts, stand_in
from evoproof.search.methods.aggregates.comparing import as_constraint, constraints, sums_in
from evoproof.search.methods.aggregates.plausible import if_plausible
from evoproof.search.methods.aggregates.steps import calls_at, in_numbers
from evoproof.search.methods.base import simplified
from evoproof.search.methods.lemmas.gathering import Instance
from evoproof.search.methods.lemmas.rewriting import linearised, rewritten, solutions
from evoproof.search.methods.reductions import dropping


def _unknowns(*terms: Term) -> set[Term]:
    return {name for term in terms for name in term.free if not is_scalar(name)}


def known_totals(oracle: Oracle, goal: Goal) -> Proposals:
    """Trade the plain numbers of a conclusion for a sum that a hypothesis compares with such numbers."""
    if goal.show.op not in INEQUALITIES or sums_in(goal.show):
        return
    f = goal.show.args[0]
    plain = add(*filter(is_scalar, summands(f)))
    related = _unknowns(f).union(
        *(_unknowns(h) for h in goal.given if h.op is Op.ALL and _unknowns(h) & _unknowns(f))
    )
    for formula in (h for h in goal.given if h.op in (Op.GE, Op.EQ) and plain is not ZERO):
        sums = [total for total in sums_in(formula) if _unknowns(total.args[0]) & related]
        known = as_constraint(Instance(formula), sums[0]) if len(sums) == 1 else None
        if known is None or not is_scalar(known.constant):
            continue
        multiple = factored(divide(plain, known.constant))
        if known.constant.free.isdisjoint(multiple.free) and (
            formula.op is Op.EQ or oracle.sign(goal, multiple) == 1
        ):
            plan = Plan(goal)
            rest = minus(minus(f, plain), mul(multiple, known.weight, known.total))
            onward = dropping(plan.apply("combine", ((multiple, formula),), rest), [formula])
            yield from if_plausible(oracle, 0, plan, onward)


def defining_sums(oracle: Oracle, goal: Goal) -> Proposals:
    """Put a sum for a vector that a hypothesis equates with it, so that its norm can be bounded."""
    own = {*subterms(goal.show)}
    for formula in (h for h in goal.given if h.op is Op.SAME and goal.show.op in INEQUALITIES):
        if (sums := sums_in(formula)) and own.isdisjoint(sums):
            for solved in [s for s, weight in solutions(formula) if s.old in own and weight.op is Op.NUM][:1]:
                plan = Plan(goal)
                simplified(oracle, rewritten(plan, solved), apart=True)
                yield 0, plan


def squared_sums(oracle: Oracle, goal: Goal) -> Proposals:
    """Once the sums are linear, it no longer shows that the square of one is not negative."""
    show = goal.show
    inner = (part for total in sums_in(show) for part in subterms(total.args[0]) if part.op is Op.SUM)
    vectors = [total for total in inner if total.sort is Sort.VECTOR and total.free <= show.free]
    if vectors and show.op is Op.GE and not vectors[0].random:
        plan = Plan(goal)
        onward = linearised(oracle, plan.apply("cut", at_least(dot(vectors[0], vectors[0]))))
        if not oracle.is_false(in_numbers(oracle, onward).goal):
            yield 0, plan


def best_term(oracle: Oracle, goal: Goal) -> Proposals:
    """If some one of finitely many terms is to be large enough, take the largest."""
    show = goal.show
    if show.op is not Op.EXISTS or show.args[0].op not in INEQUALITIES or not has_finite_range(show):
        return
    k = stand_in(goal, show)
    gap = instance(show, k).args[0]
    moving = add(*(part for part in summands(gap) if k in part.free))
    largest = bind(Op.SUP, moving, k, *show.args[2:])
    if largest.op is Op.SUP and not is_scalar(moving):
        plan = Plan(goal)
        named = plan.apply("attained", largest, k)
        there = named.apply("exhibit", k)
        onward = there.apply("estimate", add(minus(gap, moving), largest), False)
        dropping(onward, [h for h in onward.goal.given if k in h.free])
        yield 0, plan


def at_one_outcome(oracle: Oracle, goal: Goal) -> Proposals:
    """What is to hold almost surely of random sums and extrema is shown at each outcome."""
    folds = parts(*goal.show.args, ops=(Op.SUM, Op.PROD, Op.SUP, Op.INF))
    if any(fold.random for fold in folds) and not any(p.op is Op.CONDITIONAL for p in subterms(goal.show)):
        plan = by(goal, "pointwise")
        # It only looks harder because the sums can now be seen.
        yield min(0, complexity(goal) - complexity(plan.last().goal)), plan


def terms_below_total(oracle: Oracle, goal: Goal) -> Proposals:
    """Note that masses which add up to 1 are at most 1, if a logarithm or a power of them is summed."""
    k = fresh("i", INT, goal.free)
    for total in sums_in(goal.show) if goal.show.op in INEQUALITIES else ():
        curved = calls_at(k, *parts(instance(total, k), ops=(Op.LOG, Op.POW)))
        for known in constraints(oracle, goal, [total], k) if curved else ():
            mass, limits = instance(known.total, k), total.args[2:]
            lemma = bind(Op.ALL, at_least(divide(negative(known.constant), known.weight), mass), k, *limits)
            is_mass = mass in curved and oracle.holds(goal.assuming(in_range(k, *limits)), at_least(mass))
            if is_mass and lemma not in goal.given and not known.stated.steps:
                yield 0, by(goal, "cut", lemma)


def unrelated(oracle: Oracle, goal: Goal) -> Plan | None:
    """Drop what no chain of shared names ties to an unknown sum: each step into it would weigh that anew."""
    folds = parts(*goal.show.args[:1], ops=(Op.SUM, Op.PROD, Op.SUP, Op.INF, Op.SIZE))
    if all(map(is_scalar, folds)) or not _unknowns(goal.show):
        return None
    sized = (h.free for h in goal.given if any(part.op is Op.DIMENSION for part in subterms(h)))
    linked = goal.show.free.union(*sized)
    while (wider := linked.union(*(h.free for h in goal.given if h.free & linked))) != linked:
        linked = wider
    idle = tuple(h for h in goal.given if h.free and h.free.isdisjoint(linked))
    return by(goal, "drop", idle) if idle else None
