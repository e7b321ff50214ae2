"""Repairs that round what must be whole, as authors do silently in a sum up to n/2."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from evoproof.advice.proposals import Family, Proposal, only, places, replaced
from evoproof.language import text
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import INFINITY, Term, make
from evoproof.language.types import Sort


def rounded_places(show: Term) -> Iterator[Family]:
    """Ranges keep the whole numbers that they hold; the argument of a count is rounded down."""
    changed, swaps = show, []
    for path, term in reversed(list(places(show))):  # inner ones first, so that the paths stay true
        is_count = term.op in (Op.FACTORIAL, Op.BINOMIAL, Op.HARMONIC)
        has_whole_range = term.op in BINDERS and len(term.args) == 4 and term.args[1].sort is Sort.INT
        arguments = range(len(term.args)) if is_count else ()
        for place in (2, 3) if has_whole_range else arguments:
            value = reduce(lambda outer, step: outer.args[step], (*path, place), changed)
            if value.sort is Sort.REAL and value is not INFINITY:
                whole = make(Op.CEIL if place == 2 else Op.FLOOR, [value])
                changed = replaced(changed, (*path, place), whole)
                swaps.append(f"`{text(whole)}` for `{text(value)}`")
    if swaps:
        yield only(Proposal(0.05, (), changed, f"write {' and '.join(dict.fromkeys(swaps))}"))
