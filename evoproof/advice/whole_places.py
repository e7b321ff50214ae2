"""Repairs that round what must be whole, as authors do silently in a sum up to n/2."""

from __future__ import annotations

from collections.abc import Iterator

from evoproof.advice.edits.edit import part_at
from evoproof.advice.edits.places import places
from evoproof.advice.edits.writing import rewritten
from evoproof.advice.proposals import Family, Proposal, only
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import Term, make
from evoproof.language.types import Sort


def rounded_places(show: Term) -> Iterator[Family]:
    """Ranges keep the whole numbers that they hold; the argument of a count is rounded down."""
    changed = show
    for place in reversed(list(places(show))):  # inner ones first, so that the paths stay true
        term = place.term
        is_count = term.op in (Op.FACTORIAL, Op.BINOMIAL, Op.HARMONIC)
        has_whole_range = term.op in BINDERS and len(term.args) == 4 and term.args[1].sort is Sort.INT
        arguments = range(len(term.args)) if is_count else ()
        for slot in (2, 3) if has_whole_range else arguments:
            value = part_at(changed, (*place.path, slot))
            if value.sort is Sort.REAL:
                whole = make(Op.CEIL if slot == 2 else Op.FLOOR, [value])
                changed = rewritten(changed, (*place.path, slot), whole)
    if changed is not show:
        yield only(Proposal(0.05, (), changed))
