"""Newton's method for a point that meets a demand, and for a simple point near it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from evoproof.search.models.worlds.demands import TOLERANCE, Demand, Row
from evoproof.search.models.worlds.graph import Node, NoValue, Point, is_free, nodes_under

_STEP = 1e-7
_LENGTHS = np.array([1, 0.5, 0.2, 0.05, 0.01])
_MOST_STEPS, _MOST_STALLS, _MOST_UNKNOWNS = 40, 3, 400
_LONGEST_MOVE = 4
_LARGEST, _EXACTLY = 1e5, 1e-12
_DENOMINATORS = (1, 2, 4, 10, 100)
_MOST_ONE_BY_ONE = 12


class System:
    """The rows of a demand, as a function of a flat list of unknowns."""

    def __init__(self, rows: Sequence[Row], start: Point) -> None:
        nodes = list(nodes_under(row.value for row in rows))
        needed = (Row(node.needs, False) for node in nodes if node.needs is not None)
        self.rows = list(dict.fromkeys([*rows, *needed]))
        self.unknowns = sorted((node for node in nodes if is_free(node)), key=lambda n: n.rank)
        self.start = start
        self.first = np.concatenate([[], *(start.of(unknown).ravel() for unknown in self.unknowns)])
        self.owners = [unknown for unknown in self.unknowns for _ in range(start.of(unknown).size)]
        if len(self.first) > _MOST_UNKNOWNS:
            raise NoValue
        sizes = [np.size(start.of(row.value)) for row in self.rows]
        self._ends = [0, *accumulate(sizes)]
        self.is_equation = np.repeat([row.is_equation for row in self.rows], sizes)

    def point(self, columns: Any) -> Point:
        values: dict[Node, Any] = {}
        used = 0
        for unknown in self.unknowns:
            size = self.start.of(unknown).size
            values[unknown] = columns[used : used + size].reshape(*unknown.shape, -1)
            used += size
        return self.start.moved(values)

    def at(self, columns: Any) -> Any:
        """A column of the rows' values for each column of unknowns."""
        point, width = self.point(columns), columns.shape[1]
        self.start.effort.spend(len(columns) * width // 30 + 6 * len(self.rows))
        values = [point.of(row.value) for row in self.rows]
        rows = np.empty((len(self.is_equation), width))
        for value, (first, last) in zip(values, pairwise(self._ends), strict=True):
            rows[first:last] = np.reshape(value, (last - first, -1))
        return rows

    def missing(self, values: Any) -> Any:
        return np.where(self.is_equation[:, None], abs(values), np.maximum(-values, 0))

    def solved(self, x: Any, free: Any, room: float = 0.1, tolerance: float = TOLERANCE) -> Any | None:
        """Only the `free` places move. The first steps aim `room` inside an inequality, if there is any."""
        nudges = np.hstack([np.zeros((len(x), 1)), _STEP * np.eye(len(x))[:, free]])
        stalls = 0
        for _ in range(_MOST_STEPS):
            values = self.at(x[:, None] + nudges)
            if not np.isfinite(values).all() or abs(x).max(initial=0) > _LARGEST:
                return None
            missing = self.missing(values[:, :1])
            if missing.max() <= tolerance:
                return x
            if not free.any():
                return None
            slopes = (values[:, 1:] - values[:, :1]) / _STEP
            norms = np.maximum(np.linalg.norm(slopes, axis=1, keepdims=True), 1e-6)
            move = np.zeros(len(x))
            move[free] = self._move(values[:, 0] / norms[:, 0], slopes / norms, room)
            move *= min(1, _LONGEST_MOVE * (1 + abs(x).max()) / (abs(move).max() + 1e-30))
            trials = x[:, None] + move[:, None] * _LENGTHS
            costs = np.nan_to_num(((self.missing(self.at(trials)) / norms) ** 2).sum(axis=0), nan=np.inf)
            best, cost = int(np.argmin(costs)), ((missing / norms) ** 2).sum()
            stalls += bool(costs[best] > 0.8 * cost)
            if stalls > _MOST_STALLS or not np.isfinite(costs[best]):
                return None
            x, room = trials[:, best], room / 3 if room > 0.002 else 0
        return None

    def _move(self, values: Any, slopes: Any, room: float) -> Any:
        """The shortest one that meets the rows, as far as they are linear."""
        active = self.is_equation | (values < 0)
        targets = np.where(self.is_equation, 0, np.where(values < 0, room, np.minimum(values, room))) - values
        damping = 1e-9 + 1e-3 * min(1, float(np.sum(targets[active] ** 2)))
        for _ in range(4):
            rows = slopes[active]
            self.start.effort.spend(30 + rows.size * slopes.shape[1] // 3000)
            move = np.linalg.solve(
                rows.T @ rows + damping * np.eye(slopes.shape[1]), rows.T @ targets[active]
            )
            broken = ~active & (values + slopes @ move < 0)
            if not broken.any():
                break
            active = active | broken
        return move


def solution(demand: Demand, start: Point) -> Point | None:
    if not demand:
        return None if demand is None else start
    try:
        system = System(demand, start)
        x = system.solved(system.first, np.ones(len(system.first), dtype=bool))
    except (NoValue, np.linalg.LinAlgError):
        return None
    return None if x is None else system.point(x[:, None])


def _simple_values(x: float, is_whole: bool) -> Collection[float]:
    denominators = (1,) if is_whole else _DENOMINATORS
    near = [round(x * denominator) / denominator for denominator in denominators]
    return dict.fromkeys([near[0], np.ceil(x), np.floor(x), *near[1:]])


def simplified(demand: Demand, point: Point, wanted: Collection[Node]) -> Point:
    """The wanted unknowns get simple values, at once or in turn, if the others can make up for it."""
    system = System(demand or (), point)
    x, free = system.first, np.ones(len(system.first), dtype=bool)
    is_wanted = np.array([unknown in wanted for unknown in system.owners], dtype=bool)
    for denominator in _DENOMINATORS if is_wanted.sum() > _MOST_ONE_BY_ONE else ():
        steps = np.array([1 if unknown.is_whole else denominator for unknown in system.owners])
        rounded = np.where(is_wanted, np.round(x * steps) / steps, x)
        if (found := system.solved(rounded, ~is_wanted, tolerance=_EXACTLY)) is not None:
            return system.point(found[:, None])
    for place, unknown in enumerate(system.owners):
        free[place] = False
        for value in _simple_values(x[place], unknown.is_whole) if unknown in wanted else ():
            trial = x.copy()
            trial[place] = value
            if (found := system.solved(trial, free, tolerance=_EXACTLY)) is not None:
                x = found
                break
        else:
            free[place] = True
    return system.point(x[:, None])
