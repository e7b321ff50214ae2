"""Multipliers that are formulas in a goal's parameters.

A proof that adds up hypotheses picks its multipliers so that something cancels or touches. Each such wish is
a linear equation. Floating point tries every small set of wishes at sample values of the parameters, and the
sets that work are then solved exactly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import reduce
from itertools import combinations, islice
from math import comb, log10
from typing import Any

import numpy as np
from flint import arb

from evoproof.kernel.algebra import divide, minus, mul
from evoproof.kernel.errors import ProofError
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, Term
from evoproof.search.forms.effort import Effort
from evoproof.search.forms.factoring import factored
from evoproof.search.sampling.samples import Samples

Array = Any
Wish = tuple[Term, ...]  # (t, c1, c2, ...) stands for t == m1*c1 + m2*c2 + ...
Test = Callable[[int, Array], Array]  # which rows of multipliers work at the sample with this number

TOLERANCE = 1e-8
_MOST_SYSTEMS = 12_000
_MOST_IN_ALL = 400_000
_MOST_SUPPORTS = 130
_FUNCTIONS: dict[Op, Callable[..., Array]] = {
    Op.ADD: lambda *xs: reduce(np.add, xs),
    Op.MUL: lambda *xs: reduce(np.multiply, xs),
    Op.MAX: lambda *xs: reduce(np.maximum, xs),
    Op.MIN: lambda *xs: reduce(np.minimum, xs),
    Op.AND: lambda *xs: reduce(np.logical_and, xs),
    Op.OR: lambda *xs: reduce(np.logical_or, xs),
    Op.INDICATOR: lambda x: 1.0 * x,
    Op.PI: lambda: np.pi,
    Op.POW: np.power,
    Op.EXP: np.exp,
    Op.LOG: np.log,
    Op.ABS: np.abs,
    Op.FLOOR: np.floor,
    Op.GT: np.greater,
    Op.GE: np.greater_equal,
    Op.EQ: np.equal,
    Op.NE: np.not_equal,
}


def floats(term: Term, known: dict[Term, Array]) -> Array:
    """The term's values, given arrays for its names; NaN where it has none. Remembers subterms in `known`."""
    if term not in known:
        if term.op is Op.NUM and abs(term.value) < 1e300:
            known[term] = np.float64(term.value)
        elif term.op in _FUNCTIONS:
            with np.errstate(all="ignore"):
                known[term] = _FUNCTIONS[term.op](*(floats(arg, known) for arg in term.args))
        elif term.args and term.op.record.ball:
            ball = getattr(arb, term.op.record.ball)
            known[term] = np.vectorize(lambda x: float(ball(arb(x))), otypes=[float])(
                floats(term.args[0], known)
            )
        else:
            raise ProofError(f"{term.op} has no floating-point value")
    return known[term]


class Parameters:
    """The samples of moderate size, as a column for each name."""

    def __init__(self, samples: Samples, names: Sequence[Term]) -> None:
        rows = [[float(arb(point[name])) for name in names] for point in samples]
        spreads = [max((abs(log10(abs(x))) for x in row if x), default=0) for row in rows]
        widest = 3 if sum(spread < 3 for spread in spreads) >= 16 else 6
        rows = [row for row, spread in zip(rows, spreads, strict=True) if spread < widest]
        self.count = len(rows)
        self.names: dict[Term, Array] = {
            name: np.array([[row[place]] for row in rows]) for place, name in enumerate(names)
        }
        self._known = dict(self.names)

    def only(self, sample: int) -> Parameters:
        single = copy(self)
        single.names = {name: column[sample : sample + 1] for name, column in self.names.items()}
        single.count, single._known = 1, dict(single.names)
        return single

    def table(self, terms: Sequence[Term], more: Mapping[Term, Array] | None = None) -> Array:
        """Values by sample, then by column of the arrays in `more`, then by term."""
        known = {**self.names, **more} if more else self._known
        shape = np.broadcast_shapes((self.count, 1), *(array.shape for array in (more or {}).values()))
        return np.stack([np.broadcast_to(floats(term, known), shape) for term in terms], axis=-1)


def not_negative(rows: Array, multipliers: Array, scale: float) -> Array:
    """For each vector m of multipliers, whether t - m.c is never clearly negative over the rows (t, c).

    `scale` is the size of whatever may have cancelled in t.
    """
    rows = rows[np.isfinite(rows).all(axis=1)]
    sizes = np.abs(rows[:, :1]) + np.abs(rows[:, 1:]) @ np.abs(multipliers.T)
    return (rows[:, :1] - rows[:, 1:] @ multipliers.T >= -TOLERANCE * (sizes + scale / 100)).all(axis=0)


def multipliers(
    effort: Effort, parameters: Parameters, wishes: Sequence[Wish], test: Test, *, always: Sequence[int] = ()
) -> Iterator[list[Term]]:
    """Solutions that pass `test` at every sample, those with few non-zero entries outside `always` first."""
    count = len(wishes[0]) - 1
    table = np.stack([parameters.table(wish)[:, 0] for wish in wishes], axis=1)
    table[~np.isfinite(table).all(axis=2)] = 0
    table /= np.abs(table).max(axis=2, keepdims=True) + 1e-300
    # Coincidences are rarest at the sample with the most distinct entries.
    order = sorted(range(parameters.count), key=lambda s: -len(np.unique(np.abs(table[s]).round(9))))
    useful = _distinct(table[order[0]])
    optional = [column for column in range(count) if column not in always]
    supports = (chosen for size in range(len(optional) + 1) for chosen in combinations(optional, size))
    seen: set[bytes] = set()
    allowance = _MOST_IN_ALL
    for chosen in islice(supports, _MOST_SUPPORTS):
        support = [*always, *chosen]
        rows = [row for row in useful if table[order[0], row, 1:][support].any()]
        while comb(len(rows), len(support)) > _MOST_SYSTEMS:
            rows.pop()
        systems = np.array(list(combinations(rows, len(support))), dtype=int)
        effort.spend(200 + len(systems) * len(support) // 2)
        if (allowance := allowance - len(systems)) < 0:
            return
        for sample in order:
            if not len(systems):
                break
            with np.errstate(all="ignore"):
                solutions, regular = _solved(table[sample], systems, support)
                works = regular.copy()
                works[regular] = test(sample, solutions[regular])
            if sample == order[0]:
                works &= _are_new(solutions, works, seen)
            systems = systems[works if sample == order[0] else works | ~regular]
            effort.spend(100)
        for system in systems:
            yield _exact([wishes[row] for row in system], table[order[0]][system], support, count)


def _distinct(rows: Array) -> list[int]:
    leading = rows[np.arange(len(rows)), (np.abs(rows) > 1e-9).argmax(axis=1)]
    return sorted(np.unique((rows * np.sign(leading)[:, None]).round(9) + 0.0, axis=0, return_index=True)[1])


def _are_new(solutions: Array, wanted: Array, seen: set[bytes]) -> Array:
    new = np.zeros(len(solutions), dtype=bool)
    for place in np.flatnonzero(wanted):
        key = (solutions[place].round(7) + 0.0).tobytes()
        new[place] = key not in seen
        seen.add(key)
    return new


def _solved(table: Array, systems: Array, support: list[int]) -> tuple[Array, Array]:
    """Each system's multipliers, and whether it has exactly one solution."""
    matrices = table[:, 1:][:, support][systems]
    sizes = np.abs(matrices).max(axis=1, initial=0).prod(axis=1)
    regular = np.abs(np.linalg.det(matrices)) > 1e-9 * sizes
    solutions = np.zeros((len(systems), table.shape[1] - 1))
    found = np.linalg.solve(matrices[regular], table[:, :1][systems[regular]])
    solutions[np.ix_(regular, support)] = found[:, :, 0]
    return solutions, regular


def _exact(wishes: list[Wish], rough: Array, support: list[int], count: int) -> list[Term]:
    """Gauss-Jordan elimination; the floating-point copy says which pivots are not 0."""
    rows = [list(wish) for wish in wishes]
    pivots: dict[int, int] = {}
    for column in (place + 1 for place in support):
        pivot = max(
            (r for r in range(len(rows)) if r not in pivots.values()), key=lambda r: abs(rough[r, column])
        )
        pivots[column] = pivot
        rows[pivot] = [factored(divide(entry, rows[pivot][column])) for entry in rows[pivot]]
        rough[pivot] /= rough[pivot, column]
        for r, row in enumerate(rows):
            if r != pivot:
                rows[r] = [
                    factored(minus(a, mul(row[column], b))) for a, b in zip(row, rows[pivot], strict=True)
                ]
                rough[r] -= rough[r, column] * rough[pivot]
    return [rows[pivots[place + 1]][0] if place in support else ZERO for place in range(count)]
