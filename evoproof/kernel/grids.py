"""Arithmetic on small matrices whose entries are normal terms, listed row by row."""

from __future__ import annotations

from collections.abc import Sequence

from evoproof.kernel.algebra import add, divide, minus, mul, power, scaled
from evoproof.kernel.errors import ProofError, require
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, ONE, TWO, ZERO, Term

Rows = list[list[Term]]
_MOST_ROWS = 5


def identity(size: int) -> tuple[Term, ...]:
    return tuple(ONE if i == j else ZERO for i in range(size) for j in range(size))


def _without(rows: Rows, i: int, j: int) -> Rows:
    return [row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]]


def determinant(rows: Rows) -> Term:
    require(len(rows) <= _MOST_ROWS, "a determinant is too large")
    if not rows:
        return ONE
    return add(*(scaled((-1) ** j, mul(x, determinant(_without(rows, 0, j)))) for j, x in enumerate(rows[0])))


def _transposed(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def _product(left: Rows, right: Rows) -> Rows:
    return [[add(*map(mul, row, column)) for column in _transposed(right)] for row in left]


def _eigenvalue(rows: Rows, side: int) -> Term:
    """The largest (side 1) or the least (side -1) of a symmetric matrix."""
    require(len(rows) <= 2, "witness: eigenvalues are computed for two rows at most")
    if len(rows) == 1:
        return rows[0][0]
    (a, b), (_, c) = rows
    spread = power(add(power(minus(a, c), TWO), scaled(4, power(b, TWO))), HALF)
    return mul(HALF, add(a, c, scaled(side, spread)))


def computed(op: Op, values: Sequence[Sequence[Term]], shapes: Sequence[tuple[int, ...]]) -> tuple[Term, ...]:
    """The entries of an operator's value. A vector counts as a column."""
    grids = []
    for value, shape in zip(values, shapes, strict=True):
        width = shape[1] if shape[1:] else 1
        grids.append([list(value[start : start + width]) for start in range(0, len(value), width)])
    rows = grids[0]
    match op:
        case Op.MATMUL:
            for other in grids[1:]:
                rows = _product(rows, other)
        case Op.TRANSPOSE:
            rows = _transposed(rows)
        case Op.INV:
            whole, places = determinant(rows), range(len(rows))
            rows = [
                [divide(scaled((-1) ** (i + j), determinant(_without(rows, j, i))), whole) for j in places]
                for i in places
            ]
        case Op.MATPOW:
            exponent = values[1][0]
            require(
                exponent.op is Op.NUM and exponent.value in range(64), "witness: that power is not computed"
            )
            rows = [[ONE if i == j else ZERO for j in range(len(rows))] for i in range(len(rows))]
            for _ in range(int(exponent.value)):
                rows = _product(rows, grids[0])
        case Op.TRACE:
            return (add(*(row[i] for i, row in enumerate(rows))),)
        case Op.DET:
            return (determinant(rows),)
        case Op.EIGMIN | Op.EIGMAX:
            return (_eigenvalue(rows, 1 if op is Op.EIGMAX else -1),)
        case Op.SPECTRAL_NORM:
            rows = rows if len(rows) <= len(rows[0]) else _transposed(rows)
            return (power(_eigenvalue(_product(rows, _transposed(rows)), 1), HALF),)
        case _:
            raise ProofError(f"witness: {op} cannot be evaluated")
    return tuple(entry for row in rows for entry in row)
