"""Rough values of terms with vectors and matrices, in floating point. What they show is a guess."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from evoproof.language.operators import Op
from evoproof.language.terms import Term
from evoproof.language.types import Size

_TOLERANCE = 1e-9
_LONGEST_SUM = 12


class NoNumber(Exception):
    """The term is undefined here, or this module cannot evaluate it."""


def _is_zero(x: Any) -> bool:
    return bool(np.abs(x).max() <= _TOLERANCE)


def _least_eigenvalue(matrix: Any) -> float:
    return float(np.linalg.eigvalsh(matrix)[0]) if _is_zero(matrix - matrix.T) else -math.inf


def _inverse(matrix: Any) -> Any:
    if _is_zero(np.linalg.det(matrix)):
        raise NoNumber
    return np.linalg.inv(matrix)


def _whole(x: float, least: int = 0) -> int:
    if x != round(x) or x < least:
        raise NoNumber
    return round(x)


_OPERATIONS: dict[Op, Callable[..., Any]] = {
    Op.ADD: lambda *parts: sum(parts),
    Op.MUL: lambda *parts: math.prod(parts),
    Op.POW: lambda base, exponent: math.pow(0 if abs(base) < _TOLERANCE**1.5 else base, exponent),
    Op.EXP: math.exp,
    Op.LOG: math.log,
    Op.ABS: abs,
    Op.MIN: min,
    Op.MAX: max,
    Op.FLOOR: math.floor,
    Op.INDICATOR: float,
    Op.PI: lambda: math.pi,
    Op.TRUE: lambda: True,
    Op.FALSE: lambda: False,
    Op.NOT: lambda holds: not holds,
    Op.GT: lambda x, _: x > _TOLERANCE,
    Op.GE: lambda x, _: x >= -_TOLERANCE,
    Op.EQ: lambda x, _: _is_zero(x),
    Op.NE: lambda x, _: not _is_zero(x),
    Op.SAME: lambda x, y: _is_zero(x - y),
    Op.DOT: np.dot,
    Op.OUTER: np.outer,
    Op.MATMUL: lambda *factors: reduce(np.dot, factors),
    Op.MATPOW: lambda matrix, k: np.linalg.matrix_power(matrix, _whole(k)),
    Op.TRANSPOSE: np.transpose,
    Op.INV: _inverse,
    Op.TRACE: np.trace,
    Op.DET: np.linalg.det,
    Op.SPECTRAL_NORM: lambda matrix: np.linalg.norm(matrix, 2),
    Op.P_NORM: lambda x, p: np.linalg.norm(x, p if p >= 1 else _whole(-1)),
    Op.INFINITY: lambda: math.inf,
    Op.EIGMIN: _least_eigenvalue,
    Op.EIGMAX: lambda matrix: -_least_eigenvalue(-matrix),
    Op.PSD: lambda matrix: _least_eigenvalue(matrix) >= -_TOLERANCE,
    Op.PD: lambda matrix: _least_eigenvalue(matrix) > _TOLERANCE,
    Op.ENTRY: lambda array, *places: array[tuple(_whole(place, 1) - 1 for place in places)],
}
_JOINS: dict[Op, Callable[..., Any]] = {Op.SUM: sum, Op.PROD: math.prod, Op.ALL: all, Op.EXISTS: any}
_OWN = {Op.NUM, Op.VAR, Op.APPLY, Op.AND, Op.OR, Op.IDENTITY, Op.ORIGIN, Op.DIMENSION}
HEADS = frozenset({*_OPERATIONS, *_JOINS, *_OWN})


def rough_value(term: Term, values: Mapping[Term, Any], sizes: Mapping[Size, int]) -> Any:
    """A function's value is a callable. Raises NoNumber."""

    def shape(part: Term) -> list[int]:
        return [size if isinstance(size, int) else sizes[size] for size in part.value]

    def at(part: Term, known: dict[Term, Any]) -> Any:
        if part not in known:
            known[part] = computed(part, known)
        return known[part]

    def computed(part: Term, known: dict[Term, Any]) -> Any:
        match part.op:
            case Op.NUM:
                return float(part.value)
            case Op.AND | Op.OR:
                return (all if part.op is Op.AND else any)(at(arg, known) for arg in part.args)
            case Op.IDENTITY:
                return np.eye(shape(part)[0])
            case Op.ORIGIN:
                return np.zeros(shape(part))
            case Op.DIMENSION:
                return shape(part)[0]
            case Op.APPLY:
                return known[part.args[0]](*(at(arg, known) for arg in part.args[1:]))
            case op if op in _JOINS:
                body, index, low, high = part.args
                places = range(math.ceil(at(low, known)), math.floor(at(high, known)) + 1)
                if len(places) > _LONGEST_SUM:
                    raise NoNumber
                names = {name: value for name, value in known.items() if name.op is Op.VAR}
                return _JOINS[op](at(body, names | {index: place}) for place in places)
        return _OPERATIONS[part.op](*(at(arg, known) for arg in part.args))

    try:
        with np.errstate(all="ignore"):
            return at(term, dict(values))
    except (ArithmeticError, ValueError, LookupError, TypeError, AttributeError):
        raise NoNumber from None
