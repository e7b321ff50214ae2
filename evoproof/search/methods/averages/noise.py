"""An unbiased estimate as its conditional mean plus noise, where only the noise has a variance."""

from __future__ import annotations

from evoproof.kernel.algebra import add, minus
from evoproof.kernel.formulas import equal
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal
from evoproof.language.operators import Op
from evoproof.language.terms import fresh, make, subterms
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.methods.averages.evaluating import solved_for_a_mean
from evoproof.search.methods.averages.knowledge import has_means, related
from evoproof.search.methods.averages.laws import has_head
from evoproof.search.methods.averages.proving import with_definitions
from evoproof.search.methods.lemmas.gathering import taking
from evoproof.search.methods.lemmas.rewriting import Solved, rewritten


def centred(oracle: Oracle, goal: Goal) -> Proposals:
    if goal.show.op is not Op.SURELY or not has_head(goal.show, Op.CONDITIONAL):
        return
    plan, onward = with_definitions(oracle, goal)
    stated = [each for each in related(onward.goal, onward.goal.show) if has_means(each.formula)]
    for solved in filter(None, (solved_for_a_mean(each.formula) for each in stated)):
        estimate, mean = solved.old.args[0], solved.new
        is_plain = estimate.op in (Op.VAR, Op.APPLY) and estimate.sort in (Sort.REAL, Sort.VECTOR)
        if not is_plain or not mean.random or has_means(mean) or estimate in subterms(mean):
            continue
        gap = minus(estimate, mean)
        square, own = (normal(make(Op.DOT, [term, term])) for term in (gap, estimate))
        has_a_variance = any(square in subterms(each.formula) for each in stated)
        if has_a_variance and not oracle.holds(onward.goal, make(Op.FINITE, [own])):
            usable = (
                each
                for each in related(onward.goal, estimate)
                if all(oracle.holds(goal, c) for c in each.conditions)
            )
            noise = fresh("noise", estimate.type, goal.free)
            onward = taking(onward, usable).apply("define", noise, gap)
            rewritten(onward, Solved(equal(noise, gap), estimate, add(noise, mean)))
            yield 0, plan
            return
