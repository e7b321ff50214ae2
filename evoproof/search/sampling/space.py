"""The points that satisfy some hypotheses, each named by a list of real genes.

Names are given values one after another, between the bounds that the earlier ones leave. A gene of 0 is a
middling value, large genes approach a bound on a logarithmic scale, and an infinite gene is the bound itself.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any, NamedTuple

from flint import fmpq

from evoproof.kernel import numeric
from evoproof.kernel.algebra import divide, negative
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.numeric import NoValue, Point, Value
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, ZERO, Term
from evoproof.language.types import Sort
from evoproof.search.forms.shapes import coefficients
from evoproof.search.forms.solving import zeros

Genes = Sequence[float]
MOST_GENE = 5_000


class Limit(NamedTuple):
    """The hypothesis slope*x + rest ~ 0; `place` is where it is tight."""

    op: Op
    slope: Term
    place: Term
    residual: Term = ZERO  # must vanish; a solution of a non-linear equation may be spurious


class Axis(NamedTuple):
    name: Term
    limits: list[Limit]
    low: Any  # exact Arb end points from interval arithmetic, perhaps infinite
    high: Any


def _limit(formula: Term, x: Term) -> Limit | None:
    linear = coefficients(formula.args[0], [x]) if formula.op in (Op.GT, Op.GE, Op.EQ) else None
    if linear is None or x not in linear[0] or x in linear[0][x].free | linear[1].free:
        places = zeros(formula.args[0], x) if formula.op is Op.EQ else ()
        return Limit(Op.EQ, ONE, places[0], formula.args[0]) if places else None
    return Limit(formula.op, linear[0][x], divide(negative(linear[1]), linear[0][x]))


def rational(ball: Any) -> Any:
    if not ball.is_finite():
        raise numeric.Undecided
    mantissa, exponent = ball.mid().man_exp()
    if abs(exponent) > 4 * MOST_GENE:
        raise numeric.Undecided
    return mantissa * fmpq(2) ** int(exponent)


def _grown(gene: float, bits: int) -> Any:
    """A short rational near exp(gene)."""
    exponent, fraction = divmod(max(-MOST_GENE, min(MOST_GENE, gene)) / math.log(2), 1)
    return round(2 ** (fraction + bits)) * fmpq(2) ** (int(exponent) - bits)


class Space:
    def __init__(self, given: tuple[Term, ...], names: Sequence[Term]) -> None:
        self.axes: list[Axis] = []
        self.checks: list[Term] = []
        left, unplaced, bounds = list(given), list(names), bounds_of(given)
        while unplaced:
            options = {x: {h: _limit(h, x) for h in left if x in h.free} for x in unplaced}
            x = max(reversed(unplaced), key=lambda name: _suitability(name, options[name]))
            limits = [limit for limit in options[x].values() if limit]
            # Reversed at the end: the name chosen first gets its value last.
            self.axes.append(Axis(x, limits, *bounds.range(x)[:2]))
            self.checks += [h for h, limit in options[x].items() if not limit]
            left = [h for h in left if x not in h.free]
            unplaced.remove(x)
        self.axes.reverse()
        self.checks += left

    def point(self, genes: Genes, *, terms: int, bits: int = 8) -> Point | None:
        """None unless it satisfies the hypotheses. Sums may have `terms` terms."""
        return self.locate(genes, terms, bits)[0]

    def locate(self, genes: Genes, terms: int, bits: int) -> tuple[Point | None, dict[Term, Term]]:
        """The point, and for each name that sits on a bound, that bound."""
        point: Point = {INFINITY: terms}
        pinned: dict[Term, Term] = {}
        try:
            for axis, gene in zip(self.axes, genes, strict=True):
                point[axis.name], place = self._choose(axis, gene, point, bits)
                if place is not None:
                    pinned[axis.name] = place
                if any(abs(numeric.value(limit.residual, point)) > 0 for limit in axis.limits):
                    return None, pinned
            return (point if all(numeric.truth(check, point) for check in self.checks) else None), pinned
        except NoValue:
            return None, pinned

    def _choose(self, axis: Axis, gene: float, point: Point, bits: int) -> tuple[Value, Term | None]:
        ends: dict[int, tuple[Value, Limit | None]] = {}
        fixed: tuple[Value, Term | None] | None = None
        for limit in axis.limits:
            side, place = numeric.sign(numeric.value(limit.slope, point)), numeric.value(limit.place, point)
            if limit.op is Op.EQ and fixed is None:
                fixed = place, limit.place
                continue
            if side == 0:
                raise numeric.Undecided
            for facing in (1, -1) if limit.op is Op.EQ else (side,):
                closer = facing * (place - ends[facing][0]) if facing in ends else 1
                if closer > 0 or (closer == 0 and limit.op is Op.GT):
                    ends[facing] = place, limit
        if fixed is None:
            for side, end in ((1, axis.low), (-1, axis.high)):
                if end.is_finite() and (side not in ends or side * (end - ends[side][0]) > 0):
                    ends[side] = rational(end), None
            side = 1 if gene < 0 else -1
            place, last = ends.get(side, (None, None))
            if math.isinf(gene) and last is not None and last.op is Op.GE and axis.name.sort is Sort.REAL:
                fixed = place, last.place
                del ends[side]
            else:
                fixed = _between(axis.name.sort, gene, ends, bits), None
        if axis.name.sort is Sort.INT:
            numeric.whole(fixed[0])
        for side, (place, last) in ends.items():
            least = 1 if last is not None and last.op is Op.GT else 0
            if side * numeric.sign(fixed[0] - place) < least:
                raise numeric.Undefined
        return fixed


def _suitability(name: Term, limits: dict[Term, Limit | None]) -> tuple[object, ...]:
    """A name should get its value last if every hypothesis can be solved for it, above all an equation."""
    solves_equation = any(limit and limit.op is Op.EQ for limit in limits.values())
    unsolved = sum(limit is None for limit in limits.values())
    shared = [limit for h, limit in limits.items() if limit and len(h.free) > 1]
    boxed = sum(len(h.free) == 1 for h in limits)
    return solves_equation and name.sort is Sort.REAL, -unsolved, bool(shared), -boxed, -len(shared)


def _between(sort: Sort, gene: float, ends: dict[int, tuple[Value, Limit | None]], bits: int) -> Any:
    gene = math.copysign(7, gene) if math.isinf(gene) else gene
    inner = {}
    for side, (place, limit) in ends.items():
        exact = place if type(place) is fmpq else rational(place.upper() if side > 0 else place.lower())
        if sort is Sort.INT:
            strict = limit is not None and limit.op is Op.GT
            exact = side * fmpq((side * exact).floor() + 1 if strict else (side * exact).ceil())
        inner[side] = exact
    if sort is Sort.INT:
        # Widened by a half, so that rounding reaches each bound.
        inner = {side: end - fmpq(side, 2) for side, end in inner.items()}
    if len(inner) == 2:
        near = 1 if gene < 0 else -1
        share = _grown(-abs(gene) - math.log1p(math.exp(-abs(gene))), bits)
        chosen = inner[near] + (inner[-near] - inner[near]) * share
    elif inner:
        ((side, end),) = inner.items()
        chosen = end + side * _grown(side * gene, bits)
    else:
        size = (
            _grown(abs(gene) - math.log(2) + math.log(-math.expm1(-2 * abs(gene))), bits) if gene else fmpq(0)
        )
        chosen = size if gene > 0 else -size
    return fmpq((chosen + fmpq(1, 2)).floor()) if sort is Sort.INT else chosen


@cache
def gene_table(dimension: int, count: int) -> list[Genes]:
    """The same genes on every run: middling, at the bounds, close together, and spread over many scales."""
    draw = Random(dimension)
    table: list[Genes] = [[gene] * dimension for gene in (0.0, -math.inf, 0.7, math.inf)]
    while len(table) < count:
        spread = (1.0, 2.5, 0.6, 5.0, 1.6, 2.5, 0.15, 9.0)[len(table) % 8]
        common = draw.gauss(0, 2) if len(table) % 3 == 0 else 0
        genes = [common + draw.gauss(0, spread) for _ in range(dimension)]
        table.append(
            [math.copysign(math.inf, g) if dimension > 1 and draw.random() < 0.12 else g for g in genes]
        )
    return table
