"""The independent evaluator's matrices, which are tuples of rows, and its norms."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations
from typing import Any

import mpmath  # type: ignore[import-untyped]

from tests import independent_numbers as numbers
from tests.independent_numbers import Identity, Undefined, Unsure, add, divide, iv, mul, sign, subtract, whole

_ZERO, _ONE, _HALF = Fraction(0), Fraction(1), Fraction(1, 2)


def is_matrix(x: Any) -> bool:
    return isinstance(x, Identity) or (isinstance(x, tuple) and isinstance(x[0], tuple))


def entries(x: Any) -> list[Any]:
    if isinstance(x, Identity):
        return [x.scale]
    return [entry for part in x for entry in entries(part)] if isinstance(x, tuple) else [x]


def is_zero(x: Any) -> bool:
    return not any(map(sign, entries(x)))


def _rows(matrix: Any) -> Any:
    """For what does not depend on the size. The number 0 is a zero matrix."""
    return matrix if isinstance(matrix, tuple) else (tuple(entries(matrix)),)


def _sized(matrix: Any) -> Any:
    if not isinstance(matrix, tuple) and not is_zero(matrix):
        raise Unsure
    return _rows(matrix)


def entry(array: Any, *places: Any) -> Any:
    if not isinstance(array, tuple):
        raise Unsure
    for place in map(whole, places):
        if not 1 <= place <= len(array):
            raise Undefined
        array = array[place - 1]
    return array


def _transpose(matrix: Any) -> Any:
    return tuple(zip(*matrix, strict=True)) if isinstance(matrix, tuple) else matrix


def _minor(rows: Any, kept: Any, columns: Any) -> Any:
    """By Leibniz's formula."""
    total = _ZERO
    for order in permutations(columns):
        swaps = sum(1 for a, b in combinations(order, 2) if a > b)
        total = add(
            total, mul(Fraction((-1) ** swaps), *(rows[i][j] for i, j in zip(kept, order, strict=True)))
        )
    return total


def _det(matrix: Any) -> Any:
    rows = _sized(matrix)
    return _minor(rows, range(len(rows)), range(len(rows)))


def _inverse(matrix: Any) -> Any:
    if not isinstance(matrix, tuple):
        return Identity(divide(_ONE, entries(matrix)[0]))
    places = range(len(matrix))

    def cofactor(i: int, j: int) -> Any:
        others = ([k for k in places if k != own] for own in (i, j))
        return mul(Fraction((-1) ** (i + j)), _minor(matrix, *others))

    return divide(tuple(tuple(cofactor(j, i) for j in places) for i in places), _det(matrix))


def _power(base: Any, exponent: Any) -> Any:
    if not is_matrix(base):
        return numbers.power(base, exponent)
    if (count := whole(exponent)) < 0:
        raise Undefined
    if count > 64:
        raise Unsure
    return mul(Identity(_ONE).like(base) if isinstance(base, tuple) else Identity(_ONE), *[base] * count)


def _symmetric(matrix: Any) -> bool:
    return is_zero(subtract(matrix, _transpose(matrix)))


def _is_definite(least_sign: int, matrix: Any) -> bool:
    rows = _rows(matrix)
    chosen = (kept for size in range(len(rows)) for kept in combinations(range(len(rows)), size + 1))
    return _symmetric(rows) and all(sign(_minor(rows, kept, kept)) >= least_sign for kept in chosen)


def _eigenvalue(pick: Callable[..., Any], matrix: Any) -> Any:
    rows = _rows(matrix)
    if not _symmetric(rows):
        raise Undefined
    places = range(len(rows))
    if is_zero(tuple(rows[i][j] for i in places for j in places if i != j) or _ZERO):
        return numbers.FUNCTIONS[pick.__name__](*(rows[i][i] for i in places))
    balls = [[mul(iv.mpf(1), x) + iv.mpf(0) if sign(x) else iv.mpf(0) for x in row] for row in rows]
    error = sum(x.delta + abs(x).b * iv.mpf(2) ** -iv.prec for row in balls for x in row)
    with mpmath.workprec(iv.prec + 40):
        middles = mpmath.matrix([[mpmath.mp.make_mpf(x._mpi_[0]) for x in row] for row in balls])
        return iv.mpf(pick(mpmath.eigsy(middles, eigvals_only=True))) + iv.mpf([-4, 4]) * error


def _norm(x: Any, p: Any = None) -> Any:
    if is_matrix(x):
        rows = _rows(x)
        return numbers.power(_eigenvalue(max, mul(_transpose(rows), rows)), _HALF)
    if p is None:
        return numbers.FUNCTIONS["norm"](x)
    sizes = list(map(abs, entries(x)))
    if p is math.inf:
        return numbers.FUNCTIONS["max"](*sizes)
    if sign(subtract(p, _ONE)) < 0:
        raise Undefined
    return numbers.power(add(*(numbers.power(size, p) for size in sizes)), divide(_ONE, p))


def _outer(x: Any, y: Any) -> Any:
    return tuple(mul(a, y) for a in x) if isinstance(x, tuple) and isinstance(y, tuple) else _ZERO


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "^": _power,
    "norm": _norm,
    "frobenius": lambda matrix: numbers.FUNCTIONS["norm"](tuple(entries(_sized(matrix)))),
    "transpose": _transpose,
    "inv": _inverse,
    "det": _det,
    "trace": lambda matrix: add(*(row[i] for i, row in enumerate(_sized(matrix)))),
    "outer": _outer,
    "vector": lambda *coordinates: coordinates,
    "matrix": lambda *rows: rows,
    "symmetric": _symmetric,
    "psd": partial(_is_definite, 0),
    "pd": partial(_is_definite, 1),
    "eigmin": partial(_eigenvalue, min),
    "eigmax": partial(_eigenvalue, max),
}
