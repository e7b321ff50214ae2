"""Gradients, series and the properties of functions and matrices. For a quadratic, they are exact."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evoproof.language.operators import Op
from evoproof.search.models.worlds.demands import STRICTLY, Demand, all_of, at_least, equal
from evoproof.search.models.worlds.graph import Node, NoValue, computed
from evoproof.search.models.worlds.operations import eigenvalue, length, total, transposed

OF_FUNCTIONS = (
    Op.CONVEX,
    Op.CONCAVE,
    Op.STRONGLY_CONVEX,
    Op.SMOOTH,
    Op.LIPSCHITZ,
    Op.INCREASING,
    Op.DECREASING,
)
_NUDGE = 2.0**-9
_SLOWEST_DECAY = 0.6
Function = Callable[[Any], Any]


def _axes(shape: tuple[int, ...]) -> list[Any]:
    return [row[:, None] for row in np.eye(shape[0])] if shape else [1.0]


def _listed(*entries: Any) -> Any:
    return np.stack(np.broadcast_arrays(*map(np.atleast_1d, entries)))


def gradient(function: Function, point: Any, shape: tuple[int, ...]) -> Any:
    slopes = []
    for axis in _axes(shape):
        ends = (function(computed(operator.add, point, side * _NUDGE * axis)) for side in (1, -1))
        slopes.append(computed(lambda right, left: (right - left) / (2 * _NUDGE), *ends))
    return computed(_listed, *slopes) if shape else slopes[0]


def series(terms: Sequence[Any]) -> Any:
    """The last term must show that the rest do not matter."""
    value = computed(total, *terms)
    room = computed(lambda last: _SLOWEST_DECAY - length(last) ** (1 / len(terms)), terms[-1])
    if isinstance(room, Node):
        value.needs = room
    elif np.any(room < 0):
        raise NoValue
    return value


def definite(matrix: Any, *, is_strict: bool) -> Demand:
    least = computed(eigenvalue, matrix, 0)
    return all_of([equal(matrix, computed(transposed, matrix)), at_least(least, 0, STRICTLY * is_strict)])


def of_function(op: Op, function: Function, shape: tuple[int, ...], bound: Any = 0.0) -> Demand:
    """By its slope and its curvature along each axis, at 0."""
    axes = _axes(shape)
    middle = function(0 * axes[0])
    ends = [(function(axis), function(-axis)) for axis in axes]
    curvatures = [computed(lambda right, left, own: right + left - 2 * own, *pair, middle) for pair in ends]
    slopes = [computed(lambda right, left: (right - left) / 2, *pair) for pair in ends]
    if op in (Op.CONVEX, Op.STRONGLY_CONVEX):
        return all_of(at_least(curvature, bound) for curvature in curvatures)
    if op is Op.CONCAVE:
        return all_of(at_least(0, curvature) for curvature in curvatures)
    if op is Op.SMOOTH:
        return all_of(at_least(bound, computed(abs, curvature)) for curvature in curvatures)
    if op is Op.LIPSCHITZ:
        slow = at_least(bound, computed(lambda *each: length(_listed(*each)), *slopes))
    else:
        slow = at_least(slopes[0], 0) if op is Op.INCREASING else at_least(0, slopes[0])
    return all_of([slow, *(equal(curvature, 0) for curvature in curvatures)])
