"""What the next side of a chain may have to become, once a side has been corrected."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from evoproof.advice.edits import changes
from evoproof.advice.edits.writing import numeral_value, scaled, summands
from evoproof.errors import EvoproofError
from evoproof.kernel.normal import normal
from evoproof.language import Op, Term
from evoproof.language.terms import make, substitute, subterms
from evoproof.language.types import NUMBERS

_MOST_PLACES = 6


def carried_sides(old: Term, new: Term, side: Term, *, is_upper: bool) -> Iterator[Term]:
    """`side` with the change from `old` to `new`, or with some of its terms scaled to match.

    The tightest come first: the least if `side` is an upper bound, and otherwise the greatest.
    """
    differences = list(changes(old, new))
    ratios = {ratio for _, before, after in differences if (ratio := _ratio(before, after))}
    ratios |= {1 / ratio for ratio in ratios}
    # A number such as 2 stands in too many places to be changed in all.
    same = {before: after for _, before, after in differences if before.free}
    terms = [arg for part in subterms(side, opaque=[Op.APPLY]) if part.op is Op.ADD for arg in part.args]
    own = [term for term in summands(side) if term not in summands(new)]
    groups = [*([term] for term in terms[-_MOST_PLACES:] if term.sort in NUMBERS), own, [side]]
    scalings = [
        {term: scaled(ratio, term) for term in group}
        for ratio in sorted(ratios, reverse=not is_upper)
        for group in groups
    ]
    seen = {side}
    for values in (same, *scalings):
        with suppress(EvoproofError):
            if (changed := substitute(side, values)) not in seen:
                seen.add(changed)
                yield changed


def _ratio(old: Term, new: Term) -> Fraction | None:
    if old.sort in NUMBERS and new.sort in NUMBERS:
        with suppress(EvoproofError):
            return numeral_value(normal(make(Op.DIV, [new, old])))
    return None
