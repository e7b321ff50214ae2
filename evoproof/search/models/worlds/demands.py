"""What it takes for a formula to hold: some numbers vanish, and others are not negative."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from evoproof.search.models.worlds.graph import Node, NoValue, Point, computed, is_free, nodes_under

TOLERANCE = 1e-9
STRICTLY = 1e-4


class Row(NamedTuple):
    value: Any
    is_equation: bool


Demand = tuple[Row, ...] | None  # None if it cannot be met
MET: Demand = ()


def constant(is_true: bool) -> Demand:
    return MET if is_true else None


def shortfall(value: Any, is_equation: bool) -> Any:
    """For each point of a batch."""
    missing = abs(value) if is_equation else np.maximum(-value, 0)
    return missing.sum(axis=tuple(range(missing.ndim - 1))) if np.ndim(missing) > 1 else missing


def _row(value: Any, is_equation: bool) -> Demand:
    if isinstance(value, Node):
        return (Row(value, is_equation),)
    return constant(bool(np.all(shortfall(value, is_equation) <= TOLERANCE)))


def equal(left: Any, right: Any) -> Demand:
    if isinstance(left, frozenset):
        return constant(left == right)
    return MET if left is right else _row(computed(operator.sub, left, right), True)


def solve_at_sight(row: Row) -> None:
    """If an unknown stands alone on one side of this equation, it is defined by the other."""
    if not row.is_equation or row.value.function is not operator.sub:
        return
    for side, other in (row.value.args, row.value.args[::-1]):
        if is_free(side) and not side.is_whole and side not in nodes_under([other]):
            side.define(other)
            return


def at_least(left: Any, right: Any, margin: float = 0) -> Demand:
    if not isinstance(left, Node) and not isinstance(right, Node) and margin:
        return constant(bool(np.all(left > right + TOLERANCE * abs(right))))
    return _row(computed(lambda x, y: x - y - margin, left, right), False)


def different(left: Any, right: Any) -> Demand:
    if isinstance(left, frozenset):
        return constant(left != right)
    return at_least(computed(lambda x, y: shortfall(x - y, True), left, right), TOLERANCE, STRICTLY)


def all_of(demands: Iterable[Demand]) -> Demand:
    rows: list[Row] = []
    for demand in demands:
        if demand is None:
            return None
        rows += demand
    return tuple(rows)


def _missing(rows: Sequence[Row]) -> Any:
    kinds = [row.is_equation for row in rows]
    return computed(lambda *values: sum(map(shortfall, values, kinds)), *(row.value for row in rows))


def any_of(demands: Iterable[Demand]) -> Demand:
    """At each point, the demand that is nearest to being met."""
    options = []
    for demand in demands:
        if demand == MET:
            return MET
        options += [demand] if demand else []
    if len(options) < 2:
        return options[0] if options else None
    nearest = computed(lambda *gaps: np.argmin(np.broadcast_arrays(*gaps), axis=0), *map(_missing, options))
    return tuple(
        Row(computed(_if_chosen, nearest, place, row.value, row.is_equation), row.is_equation)
        for place, rows in enumerate(options)
        for row in rows
    )


def _if_chosen(nearest: Any, place: int, value: Any, is_equation: bool) -> Any:
    return np.where(nearest == place, value, 0.0 if is_equation else 1.0)


def truth(demand: Demand) -> Any:
    """1 where it is met, and 0 elsewhere."""
    if not demand:
        return float(demand == MET)
    return computed(lambda missing: (missing <= TOLERANCE) * 1.0, _missing(demand))


def is_met(demand: Demand, point: Point, tolerance: float = 100 * TOLERANCE) -> bool:
    try:
        return demand is not None and all(
            np.all(shortfall(point.of(row.value), row.is_equation) <= tolerance) for row in demand
        )
    except NoValue:
        return False
