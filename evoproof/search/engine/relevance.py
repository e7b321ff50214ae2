"""Which of a claim's many assumptions bear on what it shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import log

from evoproof.kernel.algebra import remembered
from evoproof.kernel.goal import Goal
from evoproof.kernel.meaning import restriction
from evoproof.language import Claim
from evoproof.language.operators import Op
from evoproof.language.terms import TRUE, Term, subterms
from evoproof.search.forms.shapes import is_scalar

FEW = 12  # so many are all tried at once
_SIZES = (12, 40, 160)
_TELLING = frozenset(
    {Op.APPLY, Op.GRAD, Op.EXPECTATION, Op.VARIANCE, Op.PROBABILITY, Op.SUM, Op.NORM, Op.DOT}
)
_SIMPLE = 8
_CROWD, _LONG = 8, 350
_NEAREST, _FARTHEST = 5, 6


def clusters(formulas: Sequence[Term], places: Iterable[int], settled: Collection[Term]) -> list[list[int]]:
    """The places in groups, such that no two groups share a name that is not `settled`."""
    groups: dict[int, list[int]] = {}
    home: dict[Term, int] = {}
    for place in places:
        own = [name for name in formulas[place].free if name not in settled]
        joined = [
            other for first in {home[name] for name in own if name in home} for other in groups.pop(first)
        ]
        groups[place] = sorted([*joined, place])
        home |= {
            name: place for other in groups[place] for name in formulas[other].free if name not in settled
        }
    return sorted(groups.values())


def _tiers(claim: Claim) -> tuple[list[int], list[int]]:
    """The assumptions on the conclusion's names or that tie them together; and those that hang on one."""
    shown = {name for name in claim.names if name in claim.show.free or name.value == claim.limit}
    close, loose = [], []
    for group in clusters(claim.assume, range(len(claim.assume)), shown):
        names = Counter(name for place in group for name in claim.assume[place].free)
        is_inner = names.keys() <= shown
        # A name that only one assumption mentions can mostly be chosen so as to satisfy it.
        is_tied = all(count > 1 for name, count in names.items() if name not in shown)
        is_equation = any(claim.assume[place].op in (Op.EQ, Op.ALL) for place in group)
        if is_inner or (len(names.keys() & shown) > 1 and (is_tied or is_equation)):
            close += group
        elif not shown.isdisjoint(names):
            loose += group
    return (close + loose, []) if len(loose) <= FEW // 2 else (close, loose)


@remembered
def _features(formula: Term) -> frozenset[Term]:
    return formula.free.union(part for part in subterms(formula) if part.op in _TELLING)


def _ranked(claim: Claim, places: Sequence[int], most: int) -> list[int]:
    """Those that share most of their rare parts with what is chosen so far; earlier ones count for more."""
    features = {place: _features(claim.assume[place]) for place in places}
    counts = Counter(feature for own in features.values() for feature in own)
    weights = {feature: round(1 + 2 / log(1 + count), 2) for feature, count in counts.items()}
    seen = dict.fromkeys(_features(claim.show), 1.0)

    def score(place: int) -> float:
        shared = sum(sorted(weights[f] * seen[f] for f in features[place] if f in seen))
        new = sum(
            1 if f.op is Op.VAR else 0.3 if f.free <= claim.assume[place].free else 0
            for f in features[place]
            if f not in seen
        )
        return round(shared / (shared + 2 * new + 2) + 0.5 / (1 + place / 2), 6)

    chosen: list[int] = []
    while features and len(chosen) < most:
        for place in sorted(features, key=lambda place: (-score(place), place))[: 1 + len(chosen) // 4]:
            chosen.append(place)
            seen = dict.fromkeys(features.pop(place), 0.5) | seen
    return chosen


def _is_simple(formula: Term) -> bool:
    """A sign or a range of a name or two, or a property, costs nothing to carry."""
    return formula.op is Op.DEFINED or (formula.size <= _SIMPLE and formula.op is not Op.EQ)


def selections(claim: Claim) -> Iterator[list[int]]:
    """Ever larger choices of assumptions, by their places."""
    if len(claim.assume) <= FEW:
        yield list(range(len(claim.assume)))
        return
    close, loose = _tiers(claim)
    restricting = [
        p for p in range(len(claim.assume)) if claim.limit and restriction(claim.with_only([p])) is not TRUE
    ]
    simple = [place for place in close + loose if _is_simple(claim.assume[place])]
    last: list[int] | None = None
    for most, tier in zip(_SIZES, (close, close + loose, close + loose), strict=True):
        chosen = [place for place in tier if place not in simple]
        chosen = chosen if len(chosen) <= most else _ranked(claim, chosen, most)
        names = claim.show.free.union(*(claim.assume[place].free for place in chosen))
        is_small = len(tier) <= 2 * most
        chosen += [
            p
            for p in tier
            if p in simple
            and (is_small or len(claim.assume[p].free - names) < min(2, len(claim.assume[p].free)))
        ]
        if (chosen := sorted({*chosen, *restricting})) != last:
            yield (last := chosen)


def is_crowded(goal: Goal) -> bool:
    """Whether it has long hypotheses of other types than numbers, as a link of a paper has."""
    return len(goal.given) > _CROWD and sum(h.size for h in goal.given if not is_scalar(h)) > _LONG


def nearest(goal: Goal) -> list[Term]:
    """Of many hypotheses, the few that a short proof of a side condition may need."""
    own = _features(goal.show)

    def distance(formula: Term) -> float:
        features = _features(formula)
        return (len(features - own) + formula.size / 15) / (len(features & own) + 0.01)

    near = sorted((h for h in goal.given if not _features(h).isdisjoint(own)), key=distance)
    chosen = [h for h in near if not _is_simple(h) and distance(h) < _FARTHEST][:_NEAREST]
    names = goal.show.free.union(*(h.free for h in chosen))
    simple = [h for h in goal.given if h.size <= _SIMPLE or _is_simple(h)]
    names = names.union(*(h.free for h in simple if not h.free.isdisjoint(names)))
    return [*chosen, *(h for h in simple if h.free <= names)]
