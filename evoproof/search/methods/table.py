"""The tactics, with what each costs and which goals it suits."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from evoproof.kernel.goal import Goal
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import subterms
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Methods, Oracle, Tactic
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.quadratic_forms import has_only_names
from evoproof.search.forms.shapes import formulas_of, is_scalar, mentions_functions, needs_lemmas
from evoproof.search.methods.aggregates import table as aggregates
from evoproof.search.methods.aggregates.plausible import warily
from evoproof.search.methods.averages import expectations
from evoproof.search.methods.averages import table as averages
from evoproof.search.methods.calculus import table as of_calculus
from evoproof.search.methods.induction import motives, recurrences, sequences
from evoproof.search.methods.lemmas import chaining, descending
from evoproof.search.methods.lemmas import table as lemmas
from evoproof.search.methods.limits import large_values
from evoproof.search.methods.limits import table as o_terms
from evoproof.search.methods.matrices import coordinates
from evoproof.search.methods.matrices import table as matrices
from evoproof.search.methods.numbers import (
    calculus,
    cases,
    clean_up,
    constants,
    dominance,
    estimates,
    factoring,
    integers,
    powers,
    rearranging,
    solver,
    substitution,
    usual_bounds,
)
from evoproof.search.methods.reductions import has, has_randomness
from evoproof.search.methods.squares import certifying
from evoproof.search.methods.sums import binomial_tails, series
from evoproof.search.methods.sums import bounds as sum_bounds
from evoproof.search.methods.sums import inequalities as sum_inequalities
from evoproof.search.methods.sums import rearranging as sums
from evoproof.search.methods.vectors import multipliers, norms

CLEAN_UPS = (
    coordinates.explicit_entries,
    *o_terms.CLEAN_UPS,
    *of_calculus.CLEAN_UPS,
    expectations.standing_hypotheses,
    norms.fewer_vectors,
    clean_up.take_apart,
    descending.suppose,
    clean_up.modus_ponens,
    *aggregates.CLEAN_UPS,
    clean_up.plain_algebra,
    clean_up.use_equation,
    clean_up.explicit_bounds,
    clean_up.simplify,
    powers.common_sign,
    clean_up.vanishing_base,
    sums.align,
    sums.by_argument,
    clean_up.add_hypotheses,
    clean_up.tidy,
    clean_up.worst_case,
)
# Simplifying turns binomials into factorials, so their bounds are tried beside it.
BESIDE_SIMPLIFYING = Tactic("textbook bounds", 0, usual_bounds.binomials)

TACTICS = (
    Tactic("textbook bounds", 0.15, usual_bounds.logarithms_near_1, for_numbers=True),
    Tactic("textbook bounds", 0.4, usual_bounds.falling_factorials, for_numbers=True),
    Tactic("textbook bounds", 0.3, usual_bounds.products, shadow=0.5),
    Tactic("textbook bounds", 0.1, usual_bounds.binomials, for_numbers=True),
    Tactic("worst cases", 0.06, calculus.to_worst_bound, shadow=0.7, for_numbers=True),
    Tactic("exponentials", 0.25, rearranging.exponentials_of_hypotheses, shadow=0.5, for_numbers=True),
    Tactic("changes of variable", 0.08, substitution.fewer_names, shadow=1, for_numbers=True),
    Tactic("sums of squares", 0.04, partial(certifying.certify, level=certifying.EXACT, names=range(2, 10))),
    Tactic("sums of squares", 0.09, partial(certifying.certify, level=certifying.SMALL, names=range(3, 10))),
    Tactic("sums of squares", 1.4, partial(certifying.certify, level=certifying.LARGE, names=range(2, 10))),
    Tactic("factoring", 0.1, factoring.cancel, shadow=1.2, for_numbers=True),
    Tactic("signs term by term", 0.05, factoring.term_by_term, shadow=1.2, for_numbers=True),
    Tactic("signs term by term", 0.45, factoring.pair_off, shadow=0.5, for_numbers=True),
    Tactic("factoring", 0.4, factoring.factor_by_factor),
    Tactic("connectives", 0.3, cases.connectives),
    *o_terms.TACTICS,
    Tactic("asymptotic expansion", 0.2, large_values.leading_term),
    Tactic("connectives", 0.3, large_values.eventual_connectives),
    Tactic("growth rates", 0.3, large_values.growth_hypotheses),
    Tactic("growth rates", 0.3, large_values.impossible_hypotheses),
    Tactic("real numbers for integers", 0.05, integers.relax, shadow=1.5, for_numbers=True),
    Tactic("instances of the hypotheses", -1.5, partial(sequences.to_numbers, rounds=0), shadow=1.5),
    Tactic("instances of the hypotheses", -1.0, partial(sequences.to_numbers, rounds=1), shadow=1.5),
    Tactic("instances of the hypotheses", 1.0, partial(sequences.to_numbers, rounds=4), shadow=1.5),
    Tactic("identities between constants", 0.05, constants.related_logarithms, shadow=1),
    Tactic("signs as lemmas", 0.65, cases.wanted_signs, shadow=0.5),
    Tactic("dominant terms", 0.7, dominance.outweighed, for_numbers=True),
    Tactic("Stirling's series", 0.7, estimates.stirling, shadow=0.5, for_numbers=True),
    Tactic("integer parts", 0.03, integers.against_whole, shadow=1, for_numbers=True),
    Tactic("closed forms of sums", 0.08, binomial_tails.completed, shadow=0.7),
    Tactic("Chernoff's method", 0.1, binomial_tails.chernoff, shadow=1.5, for_numbers=True),
    Tactic("generalising", 0.04, substitution.bounded_rate, shadow=1, for_numbers=True),
    Tactic("generalising", 0.02, substitution.high_powers, shadow=1, for_numbers=True),
    Tactic("the triangle inequality", 0.05, substitution.triangles, shadow=1, for_numbers=True),
    Tactic("worst cases term by term", 0.7, estimates.piecewise_worst, for_numbers=True),
    Tactic("rearranging sums", 0.7, sums.crossovers, shadow=0.5),
    Tactic("rearranging sums", 0.4, sums.named_cuts, shadow=0.5),
    Tactic("whole powers", 0.01, powers.named_power, shadow=1),
    Tactic("induction", 0.7, motives.induction),
    Tactic("adding up a recurrence", 0.05, recurrences.unroll, shadow=0.5),
    Tactic("induction", 0.08, motives.with_leftover, shadow=0.7),
    Tactic("induction", 0.3, motives.through_its_bound, shadow=0.5),
    Tactic("cases", 0.5, sequences.index_cases),
    Tactic("closed forms of sums", 0.05, sum_bounds.closed_forms, shadow=0.5),
    Tactic("closed forms of sums", 0.2, sum_bounds.moments, shadow=0.7),
    Tactic("series", 0.03, series.closed_series, shadow=2),
    Tactic("series", 0.3, series.partial_sums, shadow=0.5),
    Tactic("rearranging sums", 0.6, sums.common_ranges, shadow=0.7),
    Tactic("rearranging sums", 0.3, sums.absorbed, shadow=0.7),
    Tactic("bounds on sums", 0.6, partial(warily, sum_bounds.bound_sums)),
    Tactic("rearranging sums", 1.0, sums.first_terms),
    Tactic("Cauchy-Schwarz", 0.4, sum_inequalities.cauchy_schwarz, shadow=1),
    Tactic("comparison of terms", 0.5, sum_inequalities.with_constraints, shadow=1),
    Tactic("comparison of terms", 0.45, sum_inequalities.some_term_counts, shadow=0.5),
    Tactic("comparison of terms", 0.1, sum_inequalities.proportional, shadow=1),
    Tactic("monotone sequences", 0.02, recurrences.monotone_terms, shadow=0.7),
    Tactic("Jensen's inequality", 0.7, sum_inequalities.tangents),
    Tactic("comparison of terms", 0.55, sum_inequalities.compare_terms),
    Tactic("logarithms", 0.2, rearranging.logarithms_of_hypotheses, shadow=0.7),
    Tactic("logarithms", 0.3, rearranging.logarithms, shadow=1),
    Tactic(
        "derivatives and differences",
        0.5,
        partial(calculus.along_slopes, divided=False),
        shadow=1,
        for_numbers=True,
    ),
    Tactic(
        "derivatives and differences", 0.6, partial(calculus.along_slopes, divided=True), for_numbers=True
    ),
    Tactic("expanding logarithms and sums", 0.2, rearranging.take_apart, shadow=0.7),
    Tactic("equations", 0.6, substitution.solve_equations),
    Tactic("Z3", 0.7, solver.ordered_atoms),
    Tactic("Z3", 0.7, partial(solver.algebra, effort=150_000), for_numbers=True),
    Tactic("cases", 0.45, cases.corners, shadow=0.7),
    Tactic("small integers", 0.4, integers.few_values),
    Tactic("residues", 0.9, integers.residues),
    Tactic("residues", 0.9, integers.one_period, for_numbers=True),
    Tactic("integer parts", 0.5, integers.name_floors, shadow=0.5, for_numbers=True),
    Tactic("interval bisection", 0.45, partial(solver.bisection, most=60), for_numbers=True),
    Tactic("concavity", 0.7, partial(calculus.between_ends, rule="concave"), for_numbers=True),
    Tactic("powers of both sides", 1.2, rearranging.raise_to_power, for_numbers=True),
    Tactic("exponentials", 0.15, rearranging.exponentials, shadow=0.5, for_numbers=True),
    Tactic("textbook bounds", 1.3, estimates.bound_atoms, for_numbers=True),
    Tactic("Z3", 1.5, partial(solver.with_tangents, level=1, effort=30_000), for_numbers=True),
    Tactic("Z3", 1.5, partial(solver.other_methods, effort=20_000), for_numbers=True),
    Tactic("Z3", 1.5, partial(solver.periodic, effort=150_000), for_numbers=True),
    Tactic("splitting sums", 0.7, estimates.split_sum, for_numbers=True),
    Tactic("changes of variable", 2.0, substitution.change_of_variable, for_numbers=True),
    Tactic("contraposition", 2.0, cases.contraposition),
    Tactic("local minima", 2.5, partial(calculus.between_ends, rule="minimum"), for_numbers=True),
    Tactic("interval bisection", 2.0, partial(solver.bisection, most=1000), for_numbers=True),
    Tactic("Z3", 3.5, partial(solver.with_tangents, level=2, effort=80_000), for_numbers=True),
    Tactic("Z3", 4.0, partial(solver.algebra, effort=1_500_000), for_numbers=True),
    Tactic("Z3", 5.0, partial(solver.other_methods, effort=300_000), for_numbers=True),
)


def quick_plans(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    """Plans that the sign oracle may try for goals that Z3 cannot read."""
    yield from o_terms.short_plans(oracle, goal)
    for tactic in (partial(large_values.leading_term, quick=True), large_values.eventual_connectives):
        yield from (plan for extra, plan in tactic(oracle, goal) if extra < 1)
    yield from (plan for _, plan in sequences.whole_powers(oracle, goal))
    yield from averages.short_plans(oracle, goal)
    yield from matrices.short_plans(oracle, goal)
    yield from chaining.short_plans(oracle, goal)
    yield from sequences.short_plans(oracle, goal)
    yield from expectations.short_plans(oracle, goal)


_VECTORS = (
    Tactic("squared norms", 0.0, norms.is_square),
    Tactic("Gram matrices", 0.1, partial(norms.gram_matrix, sizes=range(1, 3))),
    Tactic("multiples of the hypotheses", 0.3, multipliers.s_procedure),
    Tactic(
        "the triangle and Cauchy-Schwarz inequalities", 0.5, partial(norms.norm_inequalities, patient=False)
    ),
    Tactic(
        "the triangle and Cauchy-Schwarz inequalities", 2.0, partial(norms.norm_inequalities, patient=True)
    ),
    Tactic("Gram matrices", 2.0, partial(norms.gram_matrix, sizes=range(3, 5))),
)
_GENERAL = (Tactic("connectives", 0.3, cases.connectives), Tactic("cases", 0.8, cases.corners))


_ALONG_ITERATES = (
    Tactic("induction", -0.3, partial(warily, motives.with_potential), shadow=1.5, only_once=True),
    Tactic("induction", -0.2, motives.along_a_recurrence, shadow=0.7, only_once=True),
)
_WITH_FUNCTIONS = tuple(tactic for tactic in TACTICS if not tactic.for_numbers)
_AFTER_NAMING = ("sums of squares", "factoring", "logarithms", "equations", "Z3")
_BESIDE_LEMMAS = tuple(t for t in _WITH_FUNCTIONS if t.cost > 0 and t.name not in _AFTER_NAMING)


def suited_to(goal: Goal) -> tuple[Tactic, ...]:
    return (
        *matrices.suited_to(goal),
        *aggregates.suited_to(goal),
        *of_calculus.suited_to(goal),
        *_by_types(goal),
    )


def _by_types(goal: Goal) -> tuple[Tactic, ...]:
    """No sample prunes the tactics for numbers on other goals, so they wait until it is about numbers."""
    formulas = formulas_of(goal)
    if all(map(is_scalar, formulas)):
        return TACTICS
    if any(map(needs_lemmas, formulas)):
        return (
            *lemmas.TACTICS,
            *_ALONG_ITERATES,
            *_BESIDE_LEMMAS,
            *(averages.TACTICS if has_randomness(goal) else ()),
        )
    general = _WITH_FUNCTIONS if mentions_functions(goal.show) else TACTICS
    if mentions_functions(*formulas):
        general += lemmas.LATER
    if not (has(Sort.VECTOR, goal) or has_randomness(goal)):
        return general
    mixed = any(part.op in BINDERS or part.op is Op.APPLY for part in subterms(*formulas))
    own = (*(_VECTORS if has_only_names(goal) else lemmas.LATER), *averages.TACTICS)
    return (*own, *(general if mixed else _GENERAL))


METHODS = Methods(CLEAN_UPS, BESIDE_SIMPLIFYING, suited_to, quick_plans)
