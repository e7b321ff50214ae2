"""Every small edit of a formula, the likeliest first."""

from __future__ import annotations

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, count

from evoproof.advice.edits import slips
from evoproof.advice.edits.absurdity import is_absurd
from evoproof.advice.edits.brackets import brackets
from evoproof.advice.edits.edit import Change, Edit, Slip, part_at
from evoproof.advice.edits.places import Stock
from evoproof.advice.edits.writing import rewritten
from evoproof.language.operators import Op
from evoproof.language.signatures import IllTyped
from evoproof.language.terms import Term

# With a lower bound on its costs, so that a rule is not run before its edits are wanted.
_RULES: tuple[tuple[float, Slip, slips.Rule], ...] = (
    (0.05, Slip.RELATION, slips.relations),
    (0.1, Slip.RATE, slips.rates),
    (0.12, Slip.SIGN, slips.signs),
    (0.15, Slip.INDEX, slips.indices),
    (0.15, Slip.CONSTANT, slips.constants),
    (0.18, Slip.EXPONENT, slips.exponents),
    (0.2, Slip.DIRECTION, slips.directions),
    (0.2, Slip.LETTER, slips.letters),
    (0.22, Slip.BRACKET, brackets),
    (0.24, Slip.WRAPPER, slips.extra_wrappers),
    (0.25, Slip.FACTOR, slips.extra_factors),
    (0.3, Slip.WRAPPER, slips.lost_wrappers),
    (0.34, Slip.FACTOR, slips.lost_factors),
    (0.35, Slip.TERM, slips.extra_terms),
    (0.38, Slip.TERM, slips.lost_terms),
)
_EVERYWHERE, _TWICE = 0.1, 0.2  # what the same slip costs more at all its places, and at two of them
_MOST_PAIRED = 5

_Candidate = tuple[float, Slip, tuple[Change, ...]]


def edits_of(show: Term, context: Sequence[Term] = ()) -> Iterator[Edit]:
    """Each is well typed and gives another formula. `context` has premises, whose parts an edit may use."""
    stock, seen, order = Stock(show, context), {show}, count()
    queue: list[tuple[float, int, Slip, tuple[Change, ...]]] = []
    bounds = [*(least for least, _, _ in _RULES[1:]), math.inf]
    for (_, kind, rule), bound in zip(_RULES, bounds, strict=True):
        for cost, slip, parts in _candidates(stock, kind, rule):
            heapq.heappush(queue, (cost, next(order), slip, parts))
        while queue and queue[0][0] <= bound:
            cost, _, slip, parts = heapq.heappop(queue)
            if (edited := applied(show, parts, slip)) is not None and edited not in seen:
                seen.add(edited)
                yield Edit.between(show, edited, slip, cost)


def _candidates(stock: Stock, kind: Slip, rule: slips.Rule) -> Iterator[_Candidate]:
    alike: dict[tuple[Term, Term], dict[Change, float]] = defaultdict(dict)
    for place in stock.places:
        for cost, new in rule(place, stock):
            change = Change(place.path, place.term, new)
            yield cost, Slip.RATE if place.is_in_rate else kind, (change,)
            alike[place.term, new].setdefault(change, cost)
    counts = Counter(place.term for place in stock.places)
    for (old, _), group in alike.items():
        is_substitution = old.op is Op.VAR and len(group) == counts[old]
        if len(group) == 1 or (is_substitution and kind not in (Slip.LETTER, Slip.INDEX)):
            continue
        cost = min(group.values())
        yield cost + _EVERYWHERE, kind, tuple(group)
        for side in dict.fromkeys(change.path[:1] for change in group):
            yield cost + _EVERYWHERE, kind, tuple(change for change in group if change.path[:1] == side)
        if len(group) <= _MOST_PAIRED:
            yield from ((cost + _TWICE, kind, pair) for pair in combinations(group, 2))


def applied(show: Term, parts: Sequence[Change], slip: Slip) -> Term | None:
    """The formula with these changes, if an author could have meant that."""
    edited = show
    try:
        for path, old, new in reversed(parts):  # from the right, so that the other paths stay true
            if part_at(edited, path) is not old:
                return None
            edited = rewritten(edited, path, new)
    except (IllTyped, IndexError):
        return None
    return None if is_absurd(edited, show, slip) else edited
