"""The tactics for vectors and random variables, with what each costs."""

from __future__ import annotations

from functools import partial

from evoproof.kernel.goal import Goal
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import subterms
from evoproof.language.types import Sort
from evoproof.search.shapes import formulas_of
from evoproof.search.tactics import (
    cases,
    expectations,
    expectations_moments,
    expectations_tangents,
    vectors,
    vectors_multipliers,
)
from evoproof.search.tactics.base import Tactic
from evoproof.search.tactics.reductions import has, has_randomness

TACTICS = (
    Tactic("squared norms", 0.0, vectors.is_square),
    Tactic("Gram matrices", 0.1, partial(vectors.gram_matrix, sizes=range(1, 3))),
    Tactic("multiples of the hypotheses", 0.3, vectors_multipliers.s_procedure),
    Tactic(
        "the triangle and Cauchy-Schwarz inequalities", 0.5, partial(vectors.norm_inequalities, patient=False)
    ),
    Tactic(
        "the triangle and Cauchy-Schwarz inequalities", 2.0, partial(vectors.norm_inequalities, patient=True)
    ),
    Tactic("Gram matrices", 2.0, partial(vectors.gram_matrix, sizes=range(3, 5))),
    Tactic("single outcomes", 0.0, expectations.directly),
    Tactic("events of probability 0", 0.1, expectations.null_sets),
    Tactic("lemmas", 0.3, expectations.implications),
    Tactic("moments", 0.1, partial(expectations_moments.moments, split_cells=False)),
    Tactic("pointwise inequalities", 0.3, expectations_tangents.tangents),
    Tactic("pointwise inequalities", 0.5, expectations_tangents.bounds),
    Tactic("moments on events", 0.2, partial(expectations_moments.moments, split_cells=True)),
    Tactic("moments", 2.0, partial(expectations_moments.moments, split_cells=False, patient=True)),
    Tactic("moments on events", 2.5, partial(expectations_moments.moments, split_cells=True, patient=True)),
)
_GENERAL = (Tactic("connectives", 0.3, cases.connectives), Tactic("cases", 0.8, cases.corners))


def suited_to(goal: Goal, general: tuple[Tactic, ...]) -> tuple[Tactic, ...]:
    """No sample prunes the tactics for numbers here, so they wait until the goal is reduced to numbers."""
    if not (has(Sort.VECTOR, goal) or has_randomness(goal)):
        return general
    mixed = any(part.op in BINDERS or part.op is Op.APPLY for part in subterms(*formulas_of(goal)))
    return (*TACTICS, *(general if mixed else _GENERAL))
