"""Tactics for entropies, divergences and logarithms of sums."""

from __future__ import annotations

from evoproof.kernel.algebra import absolute, add, divide, factors, log, minus, mul
from evoproof.kernel.definedness import holds
from evoproof.kernel.formulas import INEQUALITIES, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, ZERO, Term, fresh
from evoproof.language.types import INT
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import formulas_of, is_scalar, parts
from evoproof.search.methods.aggregates.classical import unknown_sums
from evoproof.search.methods.aggregates.comparing import constraints, sums_in
from evoproof.search.methods.aggregates.estimating import within
from evoproof.search.methods.aggregates.monotone import direction, replacing
from evoproof.search.methods.aggregates.nested import known_value
from evoproof.search.methods.aggregates.plausible import if_plausible
from evoproof.search.methods.aggregates.steps import citing, function, in_numbers
from evoproof.search.methods.base import simplified

_LOG_SUM, _PINSKER = "the log-sum inequality", "Pinsker's inequality"


def _masses(body: Term) -> tuple[Term, Term] | None:
    """p and q, if the body is p*log(p/q), perhaps with a case for p = 0."""
    body = add(*body.args[1:]) if body.op is Op.CASES and ZERO in body.args else body
    logs = [factor for factor in factors(body) if factor.op is Op.LOG]
    if len(logs) != 1 or (p := divide(body, logs[0])) not in factors(logs[0].args[0]):
        return None
    return p, divide(p, logs[0].args[0])


def _cited(plan: Plan, name: str, total: Term, p: Term, q: Term, k: Term) -> Plan:
    """Go on with the fact, its divergence written as the goal writes it."""
    onward = citing(plan, name, a=function(p, k), b=function(q, k), m=total.args[2], n=total.args[3])
    news = [h for h in onward.goal.given if h not in plan.goal.given]
    for stated in (s for s in sums_in(*news) if s.args[0].op is Op.CASES and s is not total):
        onward = onward.apply("congruence", stated, k, instance(total, k))
    return onward


def divergences(oracle: Oracle, goal: Goal) -> Proposals:
    """Bound a divergence from below, by the log-sum inequality or by Pinsker's."""
    if goal.show.op not in INEQUALITIES:
        return
    f, k = goal.show.args[0], fresh("i", INT, goal.free)
    for total in unknown_sums(*formulas_of(goal)):
        if (masses := _masses(instance(total, k))) is None:
            continue
        (p, q), limits = masses, total.args[2:]
        distance, own, other = (bind(Op.SUM, body, k, *limits) for body in (absolute(minus(p, q)), p, q))
        if total not in parts(f) and distance in parts(f):
            plan = Plan(goal)
            in_numbers(oracle, _cited(plan, _PINSKER, total, p, q, k), total)
            yield 0, plan
        elif total in parts(f) and direction(oracle, goal, f, total) == 1:
            own, other = (known_value(oracle, goal, each) or each for each in (own, other))
            bounds = {_LOG_SUM: mul(own, log(divide(own, other))), _PINSKER: mul(HALF, distance, distance)}
            for name in [_LOG_SUM] if is_scalar(q) else [_PINSKER] if distance in parts(f) else bounds:
                plan = Plan(goal)
                compared, onward = replacing(oracle, plan, total, bounds[name], 1)
                cited = simplified(oracle, _cited(compared, name, total, p, q, k), apart=False)
                in_numbers(oracle, cited, *(h for h in cited.goal.given if total in parts(h)))
                yield from if_plausible(oracle, 0, plan, simplified(oracle, onward, apart=True))


def logarithms_of_sums(oracle: Oracle, goal: Goal) -> Proposals:
    """Jensen's inequality: with weights that add up to 1, log(sum(b)) >= sum(w*log(b/w))."""
    f = goal.show.args[0] if goal.show.op in INEQUALITIES else ZERO
    sums = unknown_sums(f)
    for atom in (
        a for a in parts(f, ops=(Op.LOG,)) if a.args[0] in sums and direction(oracle, goal, f, a) == 1
    ):
        inner, body, k = within(goal, atom.args[0])
        low, high = limits = atom.args[0].args[2:]
        for known in constraints(oracle, goal, [total for total in sums if total.args[2:] == limits], k):
            w = instance(known.total, k)
            a = divide(body, w)
            if add(known.weight, known.constant) is ZERO and oracle.holds(inner, holds(positive(a))):
                plan = Plan(goal)
                compared, onward = replacing(oracle, plan, atom, bind(Op.SUM, mul(w, log(a)), k, *limits), 1)
                name = "Jensen's inequality for the logarithm of a mean"
                citing(compared, name, a=function(a, k), b=function(w, k), m=low, n=high)
                yield from if_plausible(oracle, 0, plan, simplified(oracle, onward, apart=True))
