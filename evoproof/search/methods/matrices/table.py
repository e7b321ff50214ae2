"""The tactics for matrices and norms."""

from __future__ import annotations

from functools import partial

from evoproof.kernel.goal import Goal
from evoproof.search.engine.oracle import Tactic
from evoproof.search.forms.shapes import formulas_of
from evoproof.search.forms.words import is_about_matrices
from evoproof.search.methods.matrices import coordinates, estimates, identities, iterates, properties, sums

short_plans = properties.short_plans
_TACTICS = (
    Tactic("rewriting products of matrices", -0.2, identities.identities, shadow=1),
    Tactic(
        "bounds on norms and forms", -0.2, partial(estimates.estimate, last_stage=estimates.NORMS), shadow=1
    ),
    Tactic(
        "bounds on norms and forms", 0.2, partial(estimates.estimate, last_stage=estimates.THE_REST), shadow=1
    ),
    Tactic("induction", -0.25, iterates.lyapunov, shadow=1),
    Tactic("induction", -0.4, iterates.stays_definite, shadow=1.5),
    Tactic("comparison of terms", -0.3, iterates.telescoping, shadow=1.5),
    Tactic("the triangle inequality", -0.1, sums.triangle_over_sums, shadow=1),
    Tactic("coordinates", 0.05, coordinates.in_coordinates, shadow=0.5),
    Tactic("quadratic forms", -0.3, properties.by_forms, shadow=1),
    Tactic("the semidefinite order", -0.4, properties.by_averaging, shadow=1),
    Tactic("the semidefinite order", -0.1, properties.by_the_order, shadow=0.3),
    Tactic("rewriting products of matrices", 0.1, identities.inside_sums, shadow=0.3),
    Tactic("rewriting products of matrices", 0.3, identities.rewrite),
)


def suited_to(goal: Goal) -> tuple[Tactic, ...]:
    """A matrix has to bear on the conclusion, if only through a hypothesis."""
    near = (formula for formula in formulas_of(goal) if not formula.free.isdisjoint(goal.show.free))
    return _TACTICS if any(map(is_about_matrices, near)) else ()
