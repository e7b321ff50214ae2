"""Tactics that change the names of a goal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import combinations, product

from evoproof.kernel.algebra import (
    absolute,
    add,
    affine,
    divide,
    expand,
    factors,
    minus,
    mul,
    scaled,
    split,
    summands,
)
from evoproof.kernel.definedness import domain
from evoproof.kernel.formulas import COMPARISONS, at_least, both, compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, fresh, subterms
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.factoring import compact
from evoproof.search.forms.shapes import (
    complexity,
    formulas_of,
    is_root,
    is_scalar,
    parts,
    scalar_names,
    transcendental,
)
from evoproof.search.forms.solving import solve
from evoproof.search.methods.base import Proposals, bounds_on, inequality, simplified, with_bounds, with_range
from evoproof.search.sampling.landscape import simple_number


def _repeated(goal: Goal) -> Iterator[Term]:
    """Subterms that may stand for themselves: atoms, their arguments, and whatever occurs twice."""
    counts = Counter(arg for part in parts(*formulas_of(goal)) for arg in part.args)
    inner = [arg for part in parts(goal.show) if part.op in (Op.EXP, Op.LOG, Op.POW) for arg in part.args[:1]]
    inner += [affine(part.args[0])[1] for part in parts(goal.show, ops=(Op.FLOOR,))]
    twice = [part for part in parts(goal.show) if counts[part] > 1]
    for term in dict.fromkeys(
        [*transcendental(goal.show), *filter(is_root, parts(goal.show)), *inner, *twice]
    ):
        if term.free and term.op is not Op.VAR and term.sort is not Sort.FORMULA:
            yield term


def bounded_rate(oracle: Oracle, goal: Goal) -> Proposals:
    """Name a long factor of an exponent, knowing only that it is at least a multiple of some simple term."""
    samples, f = oracle.samples(goal, goal.show), inequality(goal) or ZERO
    exponents = [part.args[0] for part in subterms(f) if part.op is Op.EXP] if samples else []
    rates = [
        r for e in exponents for r in factors(e) if r.size >= 15 and transcendental(r) and r.free <= goal.free
    ]
    simple = [split(piece)[1] for piece in summands(f) if piece.free and not transcendental(piece)]
    for rate, unit in product(rates[:2], [*simple[:2], *(divide(ONE, term) for term in simple[:2])]):
        assert samples is not None
        if unit.free <= rate.free and samples.signs(ratio := divide(rate, unit)) == {1}:
            least = samples.lowest(ratio)[ratio]
            plan, bound = Plan(goal), mul(simple_number(least * 5 / 6, least), unit)
            _renamed(plan.apply("cut", at_least(rate, bound)), rate, fresh("u", Sort.REAL, goal.free))
            yield 0, plan


def _renamed(plan: Plan, term: Term, name: Term) -> Plan:
    """Go on with `name` for `term`, also in the hypotheses where a sum has merged with its neighbours."""
    pieces, restated = [piece for piece in summands(term) if piece.free], {}
    for formula in (h for h in plan.goal.given if h.op in COMPARISONS and term.op is Op.ADD):
        weights = {rest: weight for weight, rest in map(split, summands(formula.args[0]))}
        if all(split(piece)[1] in weights for piece in pieces):
            multiple = weights[split(pieces[0])[1]] / split(pieces[0])[0]
            restated[formula] = compare(formula.op, add(formula.args[0], scaled(multiple, minus(name, term))))
    if not restated:
        return plan.apply("generalise", name, term)
    onward = plan.apply("define", name, term)
    for formula in restated.values():
        before, onward = onward, onward.apply("cut", formula)
        before.premises[1].apply("rewrite", name, term)
    onward = onward.apply("rewrite", term, name)
    return onward.apply(
        "drop", (*restated, *(h for h in onward.goal.given if h.op is Op.EQ and name in h.free))
    )


def high_powers(oracle: Oracle, goal: Goal) -> Proposals:
    """Name the powers whose degree would swamp Z3, knowing only their ranges."""
    powers = [
        p
        for p in parts(goal.show, ops=(Op.POW,))
        if p.free and p.args[1].op is Op.NUM and abs(p.args[1].value) > 12
    ]
    onward = plan = Plan(goal)
    for term in powers:
        onward = with_range(oracle, onward, term).apply(
            "generalise", fresh("u", Sort.REAL, onward.goal.free), term
        )
    if powers:
        yield 0, plan


def triangles(oracle: Oracle, goal: Goal) -> Proposals:
    """Name |x + y|, |x| and |y|, knowing only the triangle inequality; cases on signs would multiply."""
    sizes = parts(goal.show, ops=(Op.ABS,)) if transcendental(goal.show) and is_scalar(goal.show) else []
    for whole in (size for size in sizes if size.args[0].op is Op.ADD):
        bound = add(*map(absolute, summands(whole.args[0])))
        if {*sizes}.issuperset(pieces := parts(bound, ops=(Op.ABS,))):
            plan = Plan(goal)
            onward = plan.apply("cut", both(at_least(bound, whole), *map(at_least, (whole, *pieces))))
            for size in (whole, *pieces):
                onward = onward.apply("generalise", fresh("u", Sort.REAL, onward.goal.free), size)
            yield 0, plan


def _new_names(goal: Goal) -> Iterator[Term]:
    yield from _repeated(goal)
    for atom in transcendental(goal.show):
        if atom.op is Op.EXP:
            yield from (part for part in summands(atom.args[0]) if part.op is not Op.VAR and part.free)
    for x, y in combinations(scalar_names(goal.show)[:4], 2):
        yield from (divide(x, y), mul(x, y), minus(x, y))


def _substituted(oracle: Oracle, goal: Goal, term: Term, x: Term, value: Term) -> Plan:
    name, plan = fresh("u", Sort.REAL, goal.free), Plan(goal)
    named = with_range(oracle, plan, term).apply("define", name, term)
    # The equation is proved with the new name written out again, where it is an identity.
    onward = named.apply("rewrite", x, value)
    named.premises[1].apply("rewrite", name, term)
    onward = simplified(oracle, onward, apart=True)
    onward = onward.apply("drop", tuple(h for h in onward.goal.given if h.op is Op.EQ and name in h.free))
    if onward.goal.show.op in COMPARISONS:
        onward.apply("factor", ONE, compact(onward.goal.show.args[0]))
    return plan


def change_of_variable(oracle: Oracle, goal: Goal) -> Proposals:
    """Give a subterm a name and solve for an old one, if that leaves less to do."""
    if goal.show.op not in COMPARISONS or not (
        transcendental(goal.show) or any(map(is_root, parts(goal.show)))
    ):
        return
    name = fresh("u", Sort.REAL, goal.free)
    for term in list(dict.fromkeys(_new_names(goal)))[:14]:
        for x in (x for x in scalar_names(term) if x.sort is Sort.REAL):
            oracle.effort.spend(60 * goal.show.size)
            solved = solve(compare(Op.EQ, name, term), x, partial(_sign_with, oracle, goal, {name: term}))
            if solved is None:
                continue
            guess = put(put(goal.show, {term: name}), {x: solved.place})
            if guess.op in COMPARISONS and len(transcendental(guess)) <= len(transcendental(goal.show)):
                plan = _substituted(oracle, goal, term, x, solved.place)
                gain = complexity(goal) - complexity(plan.last().goal)
                if gain > -0.3:
                    yield (-min(gain, 1.2) if gain > 0.25 else 1.2), plan


def fewer_names(oracle: Oracle, goal: Goal) -> Proposals:
    """Several names may occur only in one product, as n and p do in n*p."""
    arguments = (atom.args[0] for atom in parts(goal.show, ops=(Op.EXP, Op.LOG, Op.FLOOR)))
    cores = dict.fromkeys(split(piece)[1] for argument in arguments for piece in summands(argument))
    products = [core for core in cores if core.op is Op.MUL and len(core.free) > 1 and is_scalar(core)]
    name = fresh("u", Sort.REAL, goal.free)
    for term in products[:4] if goal.show.op in COMPARISONS else ():
        for x in (x for x in scalar_names(term) if x.sort is Sort.REAL):
            # Which of x and 1/x is a factor?
            values = [v for v in (divide(mul(x, name), term), divide(mul(x, term), name)) if x not in v.free]
            for value in values:
                oracle.effort.spend(10 * goal.show.size)
                guess = expand(put(goal.show.args[0], {x: value}))
                if len(guess.free) < len(goal.show.free) and oracle.holds(
                    goal, put(domain(value), {name: term})
                ):
                    yield 0, _substituted(oracle, goal, term, x, value)
                    return


def _sign_with(oracle: Oracle, goal: Goal, values: dict[Term, Term], term: Term) -> int | None:
    return oracle.sign(goal, put(term, values))


def solve_equations(oracle: Oracle, goal: Goal) -> Proposals:
    """Use an equation that needs dividing or inverting to eliminate a name, or drop names that only link."""
    for x in scalar_names(*goal.given):
        bounds = (
            bounds_on(oracle, goal, x)
            if x not in goal.show.free or any(h.op is Op.EQ for h in goal.given)
            else []
        )
        for bound in bounds:
            if bound.side == 0 and x.sort is Sort.REAL:
                yield 0, by(goal, "rewrite", x, bound.place)
        if x not in goal.show.free and goal.show.free:
            plan = Plan(goal)
            with_bounds(plan, x, bounds).apply("forget", x)
            yield 0.3, plan
