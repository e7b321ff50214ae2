"""Parts of a binomial sum: Chernoff's method for a tail, and comparison with the whole sum."""

from __future__ import annotations

from functools import partial

from evoproof.kernel.algebra import add, divide, exp, log, minus, mul, negative, power
from evoproof.kernel.facts import fact_instance
from evoproof.kernel.formulas import at_least, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance
from evoproof.kernel.polynomials import Citation
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, ZERO, Term
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.antiderivatives import constant_ratio
from evoproof.search.forms.shapes import is_scalar, parts
from evoproof.search.methods.base import Proposals, inequality
from evoproof.search.methods.numbers.estimates import Estimate, helpful_sides, replaced
from evoproof.search.methods.ranges import inside, totals
from evoproof.search.methods.sums.bounds import rates, simplest_form
from evoproof.search.methods.sums.rearranging import added_up


def chernoff(oracle: Oracle, goal: Goal) -> Proposals:
    """Weight the terms by a power that is at least 1 on the tail, and use the binomial theorem."""
    f = inequality(goal) or ZERO
    for total in (total for total in totals(f) if total.op is Op.SUM):
        (inner, body, k), (low, high) = inside(goal, total), total.args[2:]
        tops = [add(atom.args[0], k) for atom in parts(body, ops=(Op.FACTORIAL,)) if k in atom.free]
        n = next((top for top in tops if k not in top.free and (low is ZERO) != (high is top)), None)
        if n is None or helpful_sides(oracle, goal, f, total) != {-1}:
            continue
        edge, (x, y) = high if low is ZERO else low, rates(body, k)
        if unsure := [c for c in map(positive, (edge, minus(n, edge))) if not oracle.holds(goal, c)]:
            yield 0, by(goal, "cases", unsure[0])
            continue
        # The claim may name its weight. Else make the term at the edge the largest, or nearly so.
        named = [part.args[0] for part in parts(f, ops=(Op.LOG,)) if exp(mul(edge, part)) in parts(f)]
        for weight in (
            *(base for base in named if edge.free.isdisjoint(base.free)),
            divide(mul(edge, y), mul(minus(n, edge), x)),
            divide(mul(edge, y), mul(n, x)),
            divide(edge, mul(n, x)),
        ):
            citation = "the binomial theorem", (n, mul(weight, x), y)
            if totals(n, weight, x, y):
                continue
            (whole,) = totals(fact_instance(*citation)[1])
            weighted = mul(body, exp(mul(minus(k, edge), log(weight))))
            own, known = (simplest_form(oracle, inner, b) for b in (weighted, instance(whole, k)))
            scale = constant_ratio(own, known, k)
            if scale is None or oracle.is_false(inner.then(at_least(weighted, body))):
                continue
            bound = mul(scale, power(add(mul(weight, x), y), n))
            plan, justify = Plan(goal), partial(_by_whole_sum, oracle, citation, total, whole, scale, k)
            replaced(plan, total, Estimate(-1, bound, justify, 0))
            yield 0, plan
            break


def _by_whole_sum(
    oracle: Oracle, citation: Citation, tail: Term, whole: Term, scale: Term, k: Term, plan: Plan
) -> None:
    low, high = tail.args[2:]
    middle, others = (
        (high, (add(high, ONE), whole.args[3])) if low is ZERO else (minus(low, ONE), (ZERO, minus(low, ONE)))
    )
    onward = plan.apply("cite", *citation).apply("split_range", whole, middle)
    onward = added_up(
        onward, {bind(Op.SUM, instance(whole, k), k, low, high): scale, tail: negative(ONE)}, ZERO, k
    )
    onward = added_up(onward, {bind(Op.SUM, instance(whole, k), k, *others): scale}, ZERO, k)
    oracle.z3(onward.goal, (), 100_000)


def completed(oracle: Oracle, goal: Goal) -> Proposals:
    """Write a part of a binomial or exponential sum as the whole less what is missing at its ends."""
    for total in (total for total in totals(goal.show) if total.op is Op.SUM and is_scalar(total)):
        (_, body, k), (low, high) = inside(goal, total), total.args[2:]
        counts = [atom.args[0] for atom in parts(body, ops=(Op.FACTORIAL,)) if k in atom.free]
        n = next((top for count in counts if k not in (top := add(count, k)).free), high)
        if k not in counts or high is INFINITY or (low is ZERO and high is n):
            continue
        within = (at_least(add(high, ONE), low), at_least(n, high), at_least(low))
        if unsure := [c for c in within if not oracle.holds(goal, c)]:
            if not oracle.is_false(goal.then(unsure[0])):
                yield 0.3, by(goal, "cases", unsure[0])
            continue
        whole, head, tail = (
            bind(Op.SUM, body, k, *ends) for ends in ((ZERO, n), (ZERO, minus(low, ONE)), (add(high, ONE), n))
        )
        plan = Plan(goal)
        onward, same = plan.apply("rewrite", total, minus(whole, add(head, tail))), plan.premises[1]
        if high is not n:
            same = same.apply("split_range", whole, high)
        if low is not ZERO:
            same.apply("split_range", bind(Op.SUM, body, k, ZERO, high), minus(low, ONE))
        for rest in (rest for rest in (head, tail) if rest.op is Op.SUM):
            if (f := inequality(onward.goal)) and helpful_sides(oracle, onward.goal, f, rest) == {1}:
                is_positive = partial(added_up, weighted={rest: ONE}, potential=ZERO, k=k)
                onward = replaced(onward, rest, Estimate(1, ZERO, is_positive, 0))
        if not oracle.is_false(onward.goal):
            yield 0, plan
