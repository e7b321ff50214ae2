"""A few points that satisfy a goal's hypotheses. They prune the search and suggest signs, no more."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from flint import arb

from evoproof.kernel import numeric
from evoproof.kernel.algebra import remembered
from evoproof.kernel.numeric import NoValue, Point, Value
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, Term, subterms
from evoproof.language.types import Sort
from evoproof.search.forms.effort import Effort
from evoproof.search.sampling.space import Space, gene_table

_TERMS_IN_A_SUM = 24
_TRIES_PER_POINT = 5


@remembered
def cost(term: Term) -> int:
    """The effort of evaluating a term once."""
    return (
        2 + term.size + sum(8 * part.args[0].size for part in subterms(term) if part.op in (Op.SUM, Op.PROD))
    )


def _cost_at(term: Term, point: Point) -> int:
    """Sums are about as long as the largest integer, and are not evaluated at all if that is too long."""
    plain = 2 + term.size
    if cost(term) == plain:
        return plain
    length = max((abs(point[n]) for n in term.free if n.sort is Sort.INT and n in point), default=8)
    return plain + (int(length) * (cost(term) - plain) // 10 if length <= _TERMS_IN_A_SUM else 0)


class Samples:
    def __init__(
        self, given: tuple[Term, ...], names: Sequence[Term], effort: Effort, most: int = 56
    ) -> None:
        self.space, self._effort = Space(given, names), effort
        self._wanted = min(24 + 8 * len(names), most) if names else 1
        self._genes = iter(gene_table(len(names), self._wanted * _TRIES_PER_POINT))
        self._price = 10 * len(names) + sum(map(cost, given))
        self._points: list[Point] = []

    def __iter__(self) -> Iterator[Point]:
        """Points are made only as they are needed, since most false goals fail at the first few."""
        for place in range(self._wanted):
            while place == len(self._points):
                if (genes := next(self._genes, None)) is None:
                    return
                self._effort.spend(self._price)
                if (point := self.space.point(genes, terms=_TERMS_IN_A_SUM)) is not None:
                    self._points.append(point)
            yield self._points[place]

    def values(self, term: Term) -> Iterator[Value]:
        """The term's values at the points where it has one."""
        for point in self:
            self._effort.spend(1 if term in point else _cost_at(term, point))
            try:
                yield numeric.value(term, point)
            except NoValue:
                continue

    def signs(self, term: Term) -> set[int]:
        """Which of 1 and -1 the term is seen to have as its sign."""
        seen: set[int] = set()
        for result in self.values(term):
            seen.update([1] if result > 0 else [-1] if result < 0 else [])
            if len(seen) == 2:
                break
        return seen

    def lowest(self, term: Term) -> Point:
        """The point where the term is least. Raises NoValue if it has a value nowhere."""
        if not list(self.values(term)):
            raise NoValue
        return min((point for point in self if term in point), key=lambda point: arb(point[term]).mid())

    def vanishes(self, term: Term) -> bool:
        """Whether the term looks like 0 at every point where it has a value, and has one somewhere."""
        seen = False
        for result in self.values(term):
            if result > 0 or result < 0:
                return False
            seen |= bool(abs(arb(result)) < 1e-15)
        return seen

    def vanishes_at(self, term: Term, x: Term, place: Term) -> bool:
        """Whether the term looks like 0 once x is moved to `place`."""
        seen = 0
        for point in islice(self, 12):
            self._effort.spend(cost(term) + cost(place))
            with suppress(NoValue):
                moved = {name: point[name] for name in (*term.free, INFINITY)} | {
                    x: numeric.value(place, point)
                }
                result = arb(numeric.value(term, moved))
                if abs(result) > 0:
                    return False
                seen += bool(abs(result) < 1e-15)
                if seen > (4 if len(term.free) > 1 else 0):
                    break
        return seen > 0

    def falsifier(self, formula: Term) -> Point | None:
        for point in self:
            self._effort.spend(_cost_at(formula, point))
            try:
                if not numeric.truth(formula, point):
                    return point
            except NoValue:
                continue
        return next(iter(self)) if formula.op in (Op.GT, Op.NE) and self.vanishes(formula.args[0]) else None
