"""A goal about vectors and functions of them as one about numbers and sequences, for samples to prune."""

from __future__ import annotations

from evoproof.kernel.errors import ProofError
from evoproof.kernel.goal import Goal
from evoproof.language import Claim
from evoproof.language.terms import TRUE
from evoproof.language.types import NUMBERS, Sort
from evoproof.search.models.grids import on_a_grid
from evoproof.search.models.sketches import Sizes, Sketch, open_to_choice


def simplest_case(goal: Goal) -> Goal | None:
    """In one dimension, with the first formula for each function of a point."""
    kinds = [kind for name in goal.free for kind in (name.kind.result or name.kind, *name.kind.parameters)]
    if any(name.random for name in goal.free) or any(
        k.sort not in (*NUMBERS, Sort.VECTOR, Sort.FUNCTION) for k in kinds
    ):
        return None
    claim = Claim(tuple(goal.free), (), TRUE)
    try:
        sketch = Sketch(claim, goal, Sizes(choices=(0,) * len(open_to_choice(claim, goal))))
        return on_a_grid(sketch.goal(goal))
    except (ProofError, KeyError):  # a size may outlast the names that had it
        return None
