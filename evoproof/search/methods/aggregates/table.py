"""The tactics for unknown sums, products and extrema, for sets, and for series with a known value."""

from __future__ import annotations

from evoproof.kernel.formulas import INEQUALITIES
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import subterms
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Tactic
from evoproof.search.forms.shapes import formulas_of, is_scalar, parts
from evoproof.search.methods.aggregates import (
    aligning,
    certificates,
    classical,
    comparing,
    entropies,
    estimating,
    extrema,
    known_series,
    members,
    nested,
    premises,
)

CLEAN_UPS = (premises.unrelated, members.placed, members.inhabited, known_series.constant)

_SETS = (
    Tactic("members of sets", -0.3, members.at_members, shadow=1.5),
    Tactic("instances of the hypotheses", -0.01, classical.as_values, shadow=1),
    Tactic("sums over subsets", -0.15, members.one_set, shadow=1),
    Tactic("sums over subsets", -0.02, members.across_an_inclusion, only_once=True),
)
_SWITCHES = Tactic("cases", -0.2, members.by_membership, shadow=1)
_EXTREMA = (
    Tactic("suprema and infima", 0.05, extrema.nearly_attained, shadow=0.5),
    Tactic("suprema and infima", -0.1, extrema.extrema, shadow=1),
    Tactic("suprema and infima", -0.1, extrema.finite_extrema, shadow=1),
    Tactic("suprema and infima", -0.05, extrema.all_values, shadow=1),
)
_TOTALS = (
    Tactic("telescoping", -0.07, aligning.telescopes, shadow=1),
    Tactic("single terms", -0.15, nested.single_terms, shadow=1),
    Tactic("inner sums", -0.1, nested.inner_values, shadow=1),
    Tactic("rearranging sums", -0.02, nested.in_the_stated_order),
    Tactic("adding up a recurrence", 0.1, nested.balances, shadow=1),
    Tactic("the triangle inequality", -0.12, estimating.around_sums, shadow=0.5),
    Tactic("rearranging sums", -0.04, aligning.one_range, shadow=0.5),
    Tactic("rearranging sums", -0.035, aligning.triangles, shadow=1),
    Tactic("comparison of terms", -0.02, estimating.products, shadow=0.5),
    Tactic("comparison of terms", -0.06, classical.one_term, shadow=0.7),
    Tactic("comparison of terms", -0.06, classical.positive_mean, shadow=0.7),
    Tactic("divergences", -0.06, entropies.divergences, shadow=1),
    Tactic("Hölder's inequality", -0.01, classical.roots_of_sums, shadow=0.7),
    Tactic("Jensen's inequality", -0.04, entropies.logarithms_of_sums, shadow=0.7),
    Tactic("rearranging sums", -0.035, aligning.windows, shadow=0.7),
    Tactic("squared norms", -0.04, premises.squared_sums, shadow=0.7),
    Tactic("comparison of terms", 0.2, premises.terms_below_total, shadow=0.5),
    Tactic("bounds on sums", -0.005, estimating.bounded_terms, shadow=0.3),
)
_TERM_BY_TERM = Tactic("comparison of terms", -0.03, comparing.term_by_term, shadow=0.7)
# Most equations between sums fall to linearity and substitution, which also read better.
_EQUAL_TERMS = _TERM_BY_TERM._replace(cost=0.05)
_AT_ONE_OUTCOME = Tactic("single outcomes", -0.05, premises.at_one_outcome, shadow=0.7)
_FROM_HYPOTHESES = (
    Tactic("comparison of terms", 0.1, premises.known_totals, shadow=0.5),
    Tactic("the triangle inequality", 0.1, premises.defining_sums, shadow=0.5),
    Tactic("suprema and infima", 0.05, premises.best_term, shadow=0.5),
)
_SERIES = (
    Tactic("creative telescoping", 0.07, certificates.creative_telescoping, shadow=1.5),
    Tactic("series", -0.1, known_series.summed, shadow=2),
    Tactic("series", -0.05, known_series.partial_sums_telescope, shadow=1.5),
    Tactic("series", 0.02, known_series.by_ratio, shadow=2),
    Tactic("series", 0.1, known_series.dominated, shadow=0.5),
    Tactic("series", 0.3, known_series.completed, shadow=0.5),
)


def suited_to(goal: Goal) -> tuple[Tactic, ...]:
    show = goal.show
    if show.op is Op.SURELY:
        return (_AT_ONE_OUTCOME,)
    inside = list(subterms(show))
    is_unknown = not all(map(is_scalar, parts(show, ops=(Op.SUM, Op.PROD, Op.SUP, Op.INF))))
    has_items = any(part.sort in (Sort.ITEM, Sort.SET) for part in inside)
    groups = (
        (_SERIES, any(part.op is Op.SUM for part in inside)),
        (_FROM_HYPOTHESES, not all(map(is_scalar, parts(*goal.given, ops=(Op.SUM,))))),
        (_SETS, has_items),
        ((_SWITCHES,), has_items or parts(show, ops=(Op.CASES,))),
        (_EXTREMA, parts(*show.args[:1], *formulas_of(goal), ops=(Op.SUP, Op.INF))),
        ((_TERM_BY_TERM if show.op in INEQUALITIES else _EQUAL_TERMS,), parts(show, ops=(Op.SUM,))),
        (_TOTALS, is_unknown),
    )
    return tuple(tactic for tactics, applies in groups if applies for tactic in tactics)
