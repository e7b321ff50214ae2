"""Tactics for large values of terms with unknown functions in them: the calculus of O-terms."""

from __future__ import annotations

from evoproof.kernel.algebra import (
    add,
    divide,
    expand,
    factors,
    log,
    minus,
    mul,
    negative,
    power,
    scaled,
    split,
    summands,
)
from evoproof.kernel.definedness import domain
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, both, compare, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, opened, put
from evoproof.kernel.rules.growth import follows
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, TWO, ZERO, Term, fresh, make
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import coefficients, is_power, parts
from evoproof.search.methods.base import simplified
from evoproof.search.methods.limits.advising import Adviser
from evoproof.search.methods.limits.known import LARGE, Known, at_large, atoms_of, is_explicit, sum_of_powers
from evoproof.search.methods.reductions import as_names

_LENGTHS = (2, 3, 4)
_TOTALS = (Op.SUM, Op.INTEGRAL, Op.EXPECTATION)


def _opened(goal: Goal) -> tuple[Term, Term] | None:
    """The comparison or growth rate and its name, if unknown functions of that name are in it."""
    if goal.show.op not in LARGE:
        return None
    body, x = opened(goal.show, goal.free)
    is_relation = body.op in (*COMPARISONS, Op.BIG_O, Op.LITTLE_O)
    return (body, x) if is_relation and not is_explicit(body, x) else None


def absorbed(oracle: Oracle, goal: Goal) -> Proposals:
    if (found := _opened(goal)) is None:
        return
    body, x = found
    known = Known(oracle, goal, x)
    for substituting in (False, True):
        adviser = Adviser(known, substituting=substituting)
        for length in _LENGTHS:
            oracle.effort.spend(30 * length * body.size)
            orders = adviser.orders(length)
            if follows(orders, body):
                yield 0, by(goal, "absorb", adviser.record(length))
                return
            if not orders.has_remainders:
                break
        if not adviser.could_substitute:
            return


def at_one_value(oracle: Oracle, goal: Goal) -> Proposals:
    """Plans that pass to one large x, having shown what is needed there."""
    if (found := _opened(goal)) is None:
        return
    body, x = found
    known, plan = Known(oracle, goal, x), Plan(goal)
    if body.op is Op.EQ:
        bases = [part.args[0] for part in parts(body) if is_power(part) or part.op is Op.LOG]
        simplified(oracle, at_large(plan, x, domain(body), known.signs_of(*bases)), apart=True)
        yield 0, plan
    if body.op in (Op.GT, Op.NE):
        yield from _away_from_zero(known, body)
    if body.op in INEQUALITIES:
        yield from _by_closed_form(known, body)
        yield from _term_by_term(known, body)
        yield from _by_bounds(known, body)
        yield from _by_logarithms(known, body)
    elif body.op not in COMPARISONS:
        yield from _with_constant(known, body)


def _away_from_zero(known: Known, body: Term) -> Proposals:
    """What bounds something that is not 0 is not 0; a logarithm is positive beyond 1."""
    f, plan = split(body.args[0])[1], Plan(known.goal)
    if f.op is Op.LOG and known.holds(beyond := at_least(f.args[0], ONE, strict=True)):
        at_large(plan, known.x, beyond)
        yield 0, plan
    for op, small, large, _ in known.rates:
        if large is f and known.holds(compare(Op.NE, small)):
            constant = fresh("C", Sort.REAL, known.goal.free) if op is Op.BIG_O else ONE
            rate, plan = bind(Op.ASYMPTOTICALLY, make(op, [small, large]), known.x), Plan(known.goal)
            at_large(plan.apply("use_growth", rate, constant), known.x, compare(Op.NE, small))
            yield 0, plan


def near_one(oracle: Oracle, goal: Goal) -> Proposals:
    """Compare a product with the exponential of a sum."""
    if (found := _opened(goal)) is None or found[0].op is not Op.GE:
        return
    body, known = found[0], Known(oracle, goal, found[1])
    for product in parts(body, ops=(Op.PROD,)) if parts(body, ops=(Op.SUM,)) else ():
        plan, k = Plan(known.goal), fresh("k", Sort.INT, known.goal.free | {known.x})
        there = at_large(plan, known.x, domain(body), *known.near_one(product))
        values = *product.args[2:], bind(Op.FUN, minus(instance(product, k), ONE), k)
        there.apply("cite", "a product of factors near 1 is nearly an exponential", values)
        if (each := there.premises[0]).goal.show.op is Op.ALL:
            as_names(_at_index(oracle, each.apply("introduce", k), k))
        yield 0, plan


def _by_closed_form(known: Known, body: Term) -> Proposals:
    """For one sum of powers, up to a limit that is not explicit."""
    totals, k = parts(body, ops=(Op.SUM,)), fresh("k", Sort.INT, known.goal.free | {known.x})
    weights = (coefficients(body.args[0], totals) or ({}, ZERO))[0]
    for total, weight in weights.items() if len(totals) == 1 else ():
        if (potential := sum_of_powers(total, k)) is not None:
            (low, high), plan = total.args[2:], Plan(known.goal)
            there = at_large(plan, known.x, domain(body), at_least(high, minus(low, ONE)))
            as_names(there.apply("termwise", ((weight, total),), k, low, high, mul(weight, potential), Op.GE))
            yield 0, plan


def _term_by_term(known: Known, body: Term) -> Proposals:
    """For a combination of sums over one range, some with factors of O-terms in them."""
    if parts(body, ops=(Op.INTEGRAL,)) or any(
        is_explicit(t.args[0], t.args[1]) for t in parts(body, ops=(Op.SUM,))
    ):
        at_large(plan := Plan(known.goal), known.x, domain(body))
        yield 0.1, plan
    totals = parts(body, ops=(Op.SUM,))
    linear = coefficients(expand(body.args[0]), totals)
    if not linear or linear[1] is not ZERO or len({total.args[2:] for total in totals}) != 1:
        return
    plan, k = Plan(known.goal), fresh("k", Sort.INT, known.goal.free | {known.x})
    there = at_large(plan, known.x, domain(body))
    weighted = tuple((weight, total) for total, weight in linear[0].items())
    there.apply("termwise", weighted, k, *totals[0].args[2:], ZERO, Op.GE)
    _at_index(known.oracle, there.premises[1], k)
    yield 0, plan


def _at_index(oracle: Oracle, plan: Plan, k: Term) -> Plan:
    """Go on with what the hypotheses about all indices say of this one."""
    for uniform in (h for h in plan.goal.given if h.op is Op.EVERY and h.args[1].sort is Sort.INT):
        plan = plan.apply("instantiate", uniform, k)
    uniform_ones = tuple(h for h in plan.goal.given if h.op is Op.EVERY)
    return simplified(oracle, plan.apply("drop", uniform_ones), apart=False)


def _by_bounds(known: Known, body: Term) -> Proposals:
    """It may follow from what it says of a bound on an atom, by monotonicity."""
    for atom in atoms_of(body, known.x):
        weight = (coefficients(body.args[0], [atom]) or ({}, ZERO))[0].get(atom)
        wanted = known.explicit_sign(weight) if weight and is_explicit(weight, known.x) else None
        for side, bound in known.bounds(atom):
            # A bound must not bring back what another has just removed.
            is_simpler = all(
                other.order < atom.order or _is_factor(known, other) for other in atoms_of(bound, known.x)
            )
            is_shared = {*atoms_of(bound, known.x)} & {*atoms_of(body, known.x)}
            if wanted in (None, side or wanted) and not _is_factor(known, atom) and (is_simpler or is_shared):
                plan, there = Plan(known.goal), put(body, {atom: bound})
                if atom in atoms_of(there, known.x) or not known.holds(there):
                    continue
                at_large(plan, known.x, there)
                yield 0, plan


def _is_factor(known: Known, atom: Term) -> bool:
    return any({f, g} == {atom, ONE} for _, f, g, _ in known.rates) and atom.args[1:] == (known.x,)


def _is_steep(term: Term, x: Term) -> bool:
    return any((part.op is Op.EXP or is_power(part)) and not is_explicit(part, x) for part in parts(term))


def _by_logarithms(known: Known, body: Term) -> Proposals:
    """For two products, of which one has a power or an exponential that cannot be opened."""
    sides = sorted(summands(body.args[0]), key=lambda part: -split(part)[0])
    if len(sides) != 2 or not _is_steep(body, known.x) or split(sides[0])[0] * split(sides[1])[0] > 0:
        return
    larger, smaller = sides[0], negative(sides[1])
    signs = [positive(f.args[0] if is_power(f) else f) for side in (larger, smaller) for f in factors(side)]
    condition = compare(body.op, logarithm(larger), logarithm(smaller))
    if all(map(known.holds, signs)) and known.holds(condition):
        plan = Plan(known.goal)
        onward = at_large(plan, known.x, *signs, condition).apply("take_logs", larger, smaller)
        simplified(known.oracle, onward, apart=True)
        yield 0, plan


def logarithm(product: Term) -> Term:
    """Of a product of positive factors."""
    return add(*(mul(f.args[1], log(f.args[0])) if is_power(f) else log(f) for f in factors(product)))


def _with_constant(known: Known, relation: Term) -> Proposals:
    """Compare the sides of a growth rate directly, by their logarithms or by the bounds on an atom."""
    is_steep = _is_steep(relation, known.x) and all(side.op is not Op.ADD for side in relation.args)
    is_plain = relation.op is Op.BIG_O and any(
        side.op in (Op.APPLY, Op.LOG, *_TOTALS) for side in relation.args
    )
    if not (is_steep or is_plain):
        return
    sizes = [
        next((s for s in (side, negative(side)) if known.holds(at_least(s))), None) for side in relation.args
    ]
    signs = [at_least(size) for size in sizes if size]
    if all(side.op is Op.LOG for side in relation.args) and relation.op is Op.BIG_O:
        small, large = (side.args[0] for side in relation.args)
        beyond = both(at_least(small, ONE), at_least(large, ONE), at_least(power(large, TWO), small))
        if known.holds(beyond):
            plan = Plan(known.goal)
            there = simplified(known.oracle, at_large(plan.apply("big_o", TWO), known.x, beyond), apart=False)
            there.apply("exponentiate", scaled(2, log(large)), log(small))
            yield 0, plan
    if is_plain:
        plan = Plan(known.goal)
        at_large(plan.apply("big_o", ONE), known.x, *signs)
        yield 0, plan
    if is_steep and sizes[0] and sizes[1]:
        plan = Plan(known.goal)
        is_small = relation.op is Op.LITTLE_O
        constant = fresh("eps", Sort.REAL, known.goal.free) if is_small else ONE
        onward = plan.apply("little_o" if is_small else "big_o", constant)
        bound = at_least(mul(constant, sizes[1]), sizes[0])
        inner = Known(known.oracle, onward.goal.then(bind(Op.EVENTUALLY, bound, known.x)), known.x)
        if any(known.oracle.settles(each) for _, each in _by_logarithms(inner, bound)):
            simplified(known.oracle, at_large(onward, known.x, *signs, bound), apart=False)
            yield 0, plan


def _is_curved(body: Term, x: Term) -> bool:
    """Whether it compares two different functions of its atom, other than powers."""
    varying = [part for part in parts(*body.args) if x in part.free and part.args]
    curved = [part for part in varying if part.op not in (Op.ADD, Op.MUL, Op.APPLY, Op.POW) or is_power(part)]
    return bool(curved) and (body.op not in COMPARISONS or body.args[0].op is Op.ADD or len(curved) > 1)


def composed(oracle: Oracle, goal: Goal) -> Proposals:
    """Where all depends on x through one atom that tends to infinity or to 0, expand in that."""
    if (found := _opened(goal)) is None:
        return
    body, x = found
    atoms = atoms_of(body, x)
    for inner in (atoms[0], divide(ONE, atoms[0])) if len(atoms) == 1 and _is_curved(body, x) else ():
        y = fresh("y", inner.sort, goal.free | {x})
        shape = put(body, {atoms[0]: y if inner is atoms[0] else divide(ONE, y)})
        if x not in shape.free:
            plan = by(goal, "compose", x, y, inner, shape)
            if all(oracle.proves(premise.goal) for premise in plan.premises[1::-1]):
                yield 0, plan


def last_option(oracle: Oracle, goal: Goal) -> Proposals:
    """The earlier parts of a disjunction mostly say that its last is undefined."""
    if goal.show.op is Op.EVENTUALLY and goal.show.args[0].op is Op.OR:
        body, x = opened(goal.show, goal.free)
        if not is_explicit(body.args[-1], x):
            n = fresh("n", x.sort, goal.free)
            yield 0, by(goal, "for_large", n, put(body.args[-1], {x: n}))
