"""Recurrences between conditional means, as recurrences between numbers."""

from __future__ import annotations

from contextlib import suppress

from evoproof.kernel.algebra import add, divide, expand, minus, mul
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import at_least
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, expectation, opened, put
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, ZERO, Term, fresh
from evoproof.language.types import INT, NUMBERS, REAL, function_type
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import coefficients, is_power, is_recurrence, parts
from evoproof.search.methods.averages.bounding import Bounding
from evoproof.search.methods.averages.expectations import polynomial
from evoproof.search.methods.averages.knowledge import has_means, mean_atoms, sources
from evoproof.search.methods.averages.laws import has_head
from evoproof.search.methods.averages.proving import in_names, settle
from evoproof.search.methods.lemmas.gathering import bare

_MOST_SEQUENCES = 4


def _mean_of(gap: Term, index: Term, wanted: list[Term]) -> Term | None:
    """E[gap] by the tower rule, in the means of `wanted` and of the conditional means' earlier bodies."""
    linear = coefficients(gap, [mean for mean in parts(gap, ops=(Op.CONDITIONAL,)) if mean.sort in NUMBERS])
    if linear is None or any(weight.random for weight in linear[0].values()):
        return None
    terms = [mul(weight, expectation(mean.args[0])) for mean, weight in linear[0].items()]
    rest = linear[1]
    for body in [*(put(mean.args[0], {index: minus(index, ONE)}) for mean in linear[0]), *wanted]:
        own, whole = polynomial(body), polynomial(rest)
        if shared := sorted((m for m in own if m in whole and m is not ONE), key=lambda m: m.order):
            weight = divide(whole[shared[-1]], own[shared[-1]])
            terms.append(mul(weight, expectation(body)))
            rest = expand(minus(rest, mul(weight, body)))
    return add(*terms, *(mul(weight, expectation(m)) for m, weight in polynomial(rest).items()))


def _take_the_mean(known: Bounding, hypothesis: Term) -> None:
    """Go on knowing on average what a hypothesis says of conditional means at every index."""
    formula, show = bare(hypothesis), known.root.show
    if formula.op not in (Op.ALL, Op.EVERY) or formula.args[1].kind is not INT:
        return
    body, index = opened(formula, known.goal.free)
    if body.op is not Op.GE or not has_head(body, Op.CONDITIONAL) or sources(body).isdisjoint(sources(show)):
        return
    totals = parts(show, ops=(Op.SUM,))
    added = (atom for total in totals for atom in mean_atoms(put(total.args[0], {total.args[1]: index})))
    mean = _mean_of(
        body.args[0],
        index,
        [atom.args[0] for atom in added if atom.op is Op.EXPECTATION and atom.sort in NUMBERS],
    )
    # Its terms may be known to have means only where the conclusion adds them up.
    ranges = dict.fromkeys([*(total.args[2:] for total in totals), formula.args[2:] or (ZERO, INFINITY)])
    for limits in ranges:
        if mean is None or known.cut(bind(Op.ALL, at_least(mean), index, *limits)):
            return


def _with_names(plan: Plan) -> Plan:
    """Go on with an unknown sequence for each sequence of means that a recurrence has."""
    for _ in range(_MOST_SEQUENCES):
        recurrences = [h for h in plan.goal.given if is_recurrence(h) and h.args[0].op in (Op.GE, Op.EQ)]
        found = [
            (atom, h.args[1]) for h in recurrences for atom in mean_atoms(h.args[0]) if h.args[1] in atom.free
        ]
        for atom, index in sorted(found, key=lambda pair: pair[0].size)[:1]:
            name = fresh("a", function_type((INT,), REAL), plan.goal.free)
            plan = plan.apply("name_means", name, bind(Op.FUN, atom, index))
    return plan


def on_average(oracle: Oracle, goal: Goal) -> Proposals:
    """Take expectations of the recurrences, which the tactics for sequences can then add up or unroll."""
    spans_many_steps = any(part.op in (Op.SUM, Op.EXP) or is_power(part) for part in parts(goal.show))
    if goal.show.op not in (Op.GE, Op.GT) or not spans_many_steps or not has_means(goal.show):
        return
    known = Bounding(oracle, goal, settle)
    for hypothesis in goal.given:
        _take_the_mean(known, hypothesis)
    plan, last = known.plan()
    with suppress(ProofError):
        if (named := _with_names(last)) is not last and not any(
            a.op is Op.SUM for a in mean_atoms(named.goal.show)
        ):
            in_names(named)
            yield 0, plan
