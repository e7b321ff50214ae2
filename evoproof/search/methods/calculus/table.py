"""The tactics of calculus."""

from __future__ import annotations

from functools import partial

from evoproof.kernel.algebra import remembered
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import Term
from evoproof.search.engine.oracle import Tactic
from evoproof.search.forms.shapes import formulas_of
from evoproof.search.methods.calculus import comparing, evaluating, moving, ranges, rearranging, special
from evoproof.search.methods.calculus.guessing import OF_CALCULUS

CLEAN_UPS = (
    ranges.inside_range,
    ranges.from_range,
    evaluating.evaluate,
    evaluating.convergence,
    special.align_gamma,
)
TACTICS = (
    Tactic("the triangle inequality", -0.55, comparing.triangle, shadow=1),
    Tactic("ranges of integrals", -0.5, moving.join, shadow=1),
    Tactic("linearity", -0.48, partial(rearranging.take_apart, unless_linear=True), shadow=0.5),
    Tactic("linearity", -0.1, partial(rearranging.take_apart, unless_linear=False)),
    Tactic("linearity", -0.45, rearranging.sum_and_integral_exchanged, shadow=0.5),
    Tactic("linearity", -0.45, rearranging.alike_limits, shadow=0.5),
    Tactic("closed forms of integrals", -0.45, rearranging.inside_sums, shadow=0.5),
    Tactic("the triangle inequality", -0.45, comparing.without_bars, shadow=0.5),
    Tactic("comparison of integrands", -0.4, comparing.compare_bodies, shadow=0.5),
    Tactic("comparison of terms", -0.4, comparing.sum_and_integral, shadow=1),
    Tactic("Cauchy-Schwarz", -0.4, comparing.cauchy_schwarz, shadow=1),
    Tactic("changes of variable", -0.3, moving.change_variable, shadow=0.5),
    Tactic("comparison of integrands", -0.25, comparing.through_bounds),
    Tactic("comparison of integrands", -0.25, comparing.with_stated_integrals),
    Tactic("ranges of integrals", -0.1, comparing.on_a_part),
    Tactic("interval arithmetic", 0.1, evaluating.enclosures),
    Tactic("ranges of integrals", -0.2, moving.periods),
    Tactic("integrating factors", -0.2, comparing.integrating_factor, shadow=0.5),
    Tactic("convergence of integrals", -0.2, evaluating.divergence),
    Tactic("examples", -0.2, ranges.neighbourhood),
    Tactic("textbook bounds", 0.05, special.sines_of_multiples, shadow=1),
    Tactic("closed forms of integrals", 0.2, evaluating.evaluate_any),
)


def suited_to(goal: Goal) -> tuple[Tactic, ...]:
    return TACTICS if any(map(_is_of_calculus, formulas_of(goal))) else ()


@remembered
def _is_of_calculus(term: Term) -> bool:
    """An `exists` may say that a body is defined near a place."""
    return term.op in (*OF_CALCULUS, Op.GRAD, Op.SIN, Op.SOME) or any(map(_is_of_calculus, term.args))
