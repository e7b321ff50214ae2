"""The operators that need nothing but their arguments' values, on batches of floats."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from evoproof.language.operators import Op
from evoproof.search.models.worlds.graph import Node, NoValue, Undefined, computed, number_in

_MOST_FACTORS = 60


def total(*parts: Any) -> Any:
    return reduce(operator.add, parts, 0.0)


def product(*parts: Any) -> Any:
    return reduce(operator.mul, parts, 1.0)


def dot(x: Any, y: Any) -> Any:
    return (x * y).sum(axis=0) if np.ndim(x) > 1 else x * y


def length(x: Any) -> Any:
    """Euclidean, over all entries."""
    return np.sqrt((x * x).sum(axis=tuple(range(x.ndim - 1)))) if np.ndim(x) > 1 else abs(x)


def _times(matrix: Any, other: Any) -> Any:
    return (matrix[:, :, None] * other).sum(axis=1) if other.ndim == 3 else (matrix * other).sum(axis=1)


def transposed(matrix: Any) -> Any:
    return matrix.swapaxes(0, 1)


def _stacked(matrix: Any) -> Any:
    return matrix.transpose(2, 0, 1)


def eigenvalue(matrix: Any, place: int) -> Any:
    return np.linalg.eigvalsh(_stacked(matrix + transposed(matrix)) / 2)[:, place]


def _gamma(x: Any) -> Any:
    return np.exp(np.vectorize(math.lgamma)(np.abs(x) + 1e-300))


# Where a function is undefined it has some value all the same, from which a search can find its way back.
OF_VALUES: dict[Op, Callable[..., Any]] = {
    Op.ADD: total,
    Op.MUL: product,
    Op.NEG: operator.neg,
    Op.DIV: operator.truediv,
    Op.ABS: abs,
    Op.MIN: lambda *parts: reduce(np.minimum, parts),
    Op.MAX: lambda *parts: reduce(np.maximum, parts),
    Op.FLOOR: lambda x: np.floor(x + 1e-12),
    Op.PI: lambda: math.pi,
    Op.INFINITY: lambda: math.inf,
    Op.EXP: np.exp,
    Op.SIN: np.sin,
    Op.COS: np.cos,
    Op.ATAN: np.arctan,
    Op.GAMMA: _gamma,
    Op.DOT: dot,
    Op.NORM: length,
    Op.OUTER: lambda x, y: x[:, None] * y,
    Op.MATMUL: lambda *factors: reduce(_times, factors),
    Op.TRANSPOSE: transposed,
    Op.INV: lambda matrix: np.linalg.inv(_stacked(matrix)).transpose(1, 2, 0),
    Op.TRACE: np.trace,
    Op.DET: lambda matrix: np.linalg.det(_stacked(matrix)),
    Op.FROBENIUS: length,
    Op.SPECTRAL_NORM: lambda matrix: np.linalg.svd(_stacked(matrix), compute_uv=False)[:, 0],
    Op.EIGMIN: lambda matrix: eigenvalue(matrix, 0),
    Op.EIGMAX: lambda matrix: eigenvalue(matrix, -1),
    Op.SIZE: len,
}


def _where_not_negative(function: Callable[..., Any], x: Any, *others: Any) -> Any:
    if not isinstance(x, Node) and number_in(x) < 0:
        raise Undefined
    value = computed(lambda own, *rest: function(abs(own), *rest), x, *others)
    if isinstance(x, Node):
        value.needs = x
    return value


def whole(value: Any, least: float = -math.inf) -> int:
    x = number_in(value)
    if abs(x - round(x)) > 1e-9 or x < least:
        raise Undefined
    return round(x)


def _count(value: Any) -> int:
    if whole(value, 0) > _MOST_FACTORS:
        raise NoValue
    return whole(value)


def _power(base: Any, exponent: Any) -> Any:
    if not isinstance(exponent, Node) and number_in(exponent).is_integer():
        return computed(operator.pow, base, number_in(exponent))
    return _where_not_negative(operator.pow, base, exponent)


def _log(x: Any, *base: Any) -> Any:
    value = _where_not_negative(np.log, x)
    return computed(operator.truediv, value, _log(*base)) if base else value


def _matrix_power(matrix: Any, exponent: Any) -> Any:
    count = _count(exponent)
    return computed(lambda own: reduce(_times, [own] * count, np.eye(len(own))[..., None]), matrix)


def _entry(array: Any, *places: Any) -> Any:
    at = tuple(whole(place, 1) - 1 for place in places)
    return computed(
        lambda own: own[at] if all(map(operator.lt, at, own.shape)) else own.flat[0] * np.nan, array
    )


def _p_norm(x: Any, p: Any) -> Any:
    if p == math.inf:
        return computed(lambda own: abs(own).max(axis=0), x)
    value = computed(lambda own, q: (abs(own) ** q).sum(axis=0) ** (1 / q), x, p)
    if isinstance(p, Node):
        value.needs = computed(operator.sub, p, 1)
    return value


# These look at their arguments while the graph is built.
OF_NODES: dict[Op, Callable[..., Any]] = {
    Op.POW: _power,
    Op.LOG: _log,
    Op.MATPOW: _matrix_power,
    Op.ENTRY: _entry,
    Op.P_NORM: _p_norm,
    Op.FACTORIAL: lambda n: float(math.factorial(_count(n))),
    Op.HARMONIC: lambda n: sum(1 / k for k in range(1, _count(n) + 1)),
    Op.BINOMIAL: lambda n, k: float(math.comb(_count(n), whole(k))) if whole(k) >= 0 else 0.0,
    Op.UNION: operator.or_,
    Op.INTERSECTION: operator.and_,
    Op.DIFFERENCE: operator.sub,
}
