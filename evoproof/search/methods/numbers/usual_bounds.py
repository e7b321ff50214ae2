"""The bounds that a paper applies to every awkward term at once, before it calculates anything."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import permutations

from evoproof.kernel.algebra import add, exp, minus, scaled, split, summands
from evoproof.kernel.facts import fact_instance
from evoproof.kernel.formulas import at_least, both, conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, put
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, fresh
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import is_scalar, parts
from evoproof.search.methods.base import Proposals, inequality
from evoproof.search.methods.numbers.estimates import Estimate, cited_bounds, helpful_sides, replaced
from evoproof.search.methods.ranges import inside, totals

# The plainest come first.
_ON_BINOMIALS = (
    "binomials lie below 2^n",
    "binomials lie below (en/k)^k",
    "binomials lie below n^k/k!",
    "binomials lie above (n/k)^k",
    "binomials lie above (n - k + 1)^k/k!",
)
_ON_FALLING_FACTORIALS = (
    "a falling factorial lies between powers of its ends",
    "a falling factorial lies above a power of n/e",
)
Options = Callable[[Term, set[int]], Iterable[Estimate]]


def _at_once(oracle: Oracle, goal: Goal, atoms: list[Term], options: Options) -> Proposals:
    """Replace each atom by the plainest bound with which the goal survives the samples, or the sharpest."""
    seen = {goal}
    for extra, order in ((0, 1), (0.6, -1)) if atoms and oracle.samples(goal, goal.show) else ():
        onward = plan = Plan(goal)
        for atom in atoms:
            if (f := inequality(onward.goal)) is None or atom not in parts(f):
                continue
            for estimate in [*options(atom, helpful_sides(oracle, goal, f, atom))][::order]:
                if not oracle.is_false(goal.then(put(onward.goal.show, {atom: estimate.bound}))):
                    onward = replaced(onward, atom, estimate)
                    break
        if onward.goal not in seen:
            seen.add(onward.goal)
            some_remain = any(atom in parts(onward.goal.show) for atom in atoms)
            yield extra + 0.5 if some_remain else extra, plan


def binomials(oracle: Oracle, goal: Goal) -> Proposals:
    def options(atom: Term, sides: set[int]) -> Iterator[Estimate]:
        n, k = atom.args
        return cited_bounds(oracle, goal, atom, sides, [(0, (name, (k, n))) for name in _ON_BINOMIALS])

    return _at_once(
        oracle, goal, [atom for atom in parts(goal.show, ops=(Op.BINOMIAL,)) if atom.free], options
    )


def logarithms_near_1(oracle: Oracle, goal: Goal) -> Proposals:
    """log(1 + u) is at most u, which also gives (1 + u)^m <= exp(u*m); and it is at least u/(1 + u)."""

    def options(atom: Term, sides: set[int]) -> Iterator[Estimate]:
        ways = (atom.args[0], ONE), (ONE, atom.args[0])
        return cited_bounds(
            oracle, goal, atom, sides, [(0, ("log lies below its tangents", way)) for way in ways]
        )

    logs = [atom for atom in parts(goal.show, ops=(Op.LOG,)) if atom.free and ONE in summands(atom.args[0])]
    return _at_once(oracle, goal, logs[::-1], options)


def falling_factorials(oracle: Oracle, goal: Goal) -> Proposals:
    """Bound log n! - log k! by the number of factors, taking the closest such pairs first."""
    weights = {rest: weight for weight, rest in map(split, summands(inequality(goal) or ZERO))}
    counts = {a.args[0].args[0]: a for a in weights if a.op is Op.LOG and a.args[0].op is Op.FACTORIAL}
    pairs = [(n, k) for n, k in permutations(counts, 2) if weights[counts[n]] == -weights[counts[k]]]
    onward = plan = Plan(goal)
    for n, k in sorted(pairs, key=lambda pair: (len(minus(*pair).free), minus(*pair).size, -pair[1].size)):
        for citation in ((name, (k, n)) for name in _ON_FALLING_FACTORIALS):
            premise, consequence = fact_instance(*citation)
            for formula in conjuncts(consequence) if oracle.holds(goal, premise) else ():
                f = inequality(onward.goal) or ZERO
                own, theirs = ({r: w for w, r in map(split, summands(g))} for g in (f, formula.args[0]))
                if counts[k] in own and own.get(counts[n], 0) * theirs[counts[n]] > 0:
                    lower = minus(f, scaled(own[counts[n]] / theirs[counts[n]], formula.args[0]))
                    if not oracle.is_false(goal.then(at_least(lower))):
                        before, onward = onward, onward.apply("estimate", lower, False)
                        before.premises[1].apply("cite", *citation)
    if onward is not plan:
        yield 0, plan


def products(oracle: Oracle, goal: Goal) -> Proposals:
    """A product of factors 1 + u lies below exp(sum(u)), and above 1 + sum(u) if they are at most 1."""

    def options(atom: Term, sides: set[int]) -> Iterator[Estimate]:
        inner, body, k = inside(goal, atom)
        gains = bind(Op.SUM, minus(body, ONE), k, *atom.args[2:])
        for side in sides if ONE in summands(body) else ():
            if all(oracle.holds(inner, limit) for limit in _limits(body, side)):
                justify = partial(_factor_by_factor, goal, atom, side)
                yield Estimate(side, add(ONE, gains) if side > 0 else exp(gains), justify, 0)

    return _at_once(oracle, goal, [t for t in totals(goal.show) if t.op is Op.PROD and is_scalar(t)], options)


def _limits(factor: Term, side: int) -> list[Term]:
    return [at_least(factor), at_least(ONE, factor)] if side > 0 else [at_least(factor)]


def _factor_by_factor(goal: Goal, product: Term, side: int, plan: Plan) -> None:
    inner, body, k = inside(goal, product)
    j, (low, high) = fresh("j", Sort.INT, inner.free | {k}), product.args[2:]
    so_far, gains = bind(Op.PROD, body, k, low, j), bind(Op.SUM, minus(body, ONE), k, low, j)
    bounded = at_least(so_far, add(ONE, gains)) if side > 0 else at_least(exp(gains), so_far)
    plan.apply("induction", both(*_limits(so_far, side), bounded), j, minus(low, ONE), high, 1, False)
    step, factor = plan.premises[2], put(body, {k: add(j, ONE)})
    for limit in _limits(factor, side):
        step = step.apply("cut", limit)
    if side < 0:
        step = step.apply("cite", "exp lies above its tangents", (minus(factor, ONE), ZERO))
    for total in (so_far, gains):
        step = step.apply("split_range", put(total, {j: add(j, ONE)}), j)
