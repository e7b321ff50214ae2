"""Small rational matrices of the usual kinds, drawn name by name until the hypotheses hold."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random
from typing import Any

import numpy as np

from evoproof.kernel.goal import Goal
from evoproof.language import Claim
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, Term, subterms
from evoproof.language.types import ARRAYS, INT, NUMBERS, SHARED_SIZE, Size, Sort, Type
from evoproof.search.forms.effort import Effort
from evoproof.search.forms.shapes import formulas_of
from evoproof.search.models.sketches import solved_for
from evoproof.search.sampling.arrays import HEADS, NoNumber, rough_value

_ENTRIES = ((0, 1), (0, 1, -1), (0, 1, 1, -1, 2, -2, 3), (0, 1, -1, 0.5, -0.5, 0.25))
_REALS = (1, 1, 2, 0.5, 0, -1, 3, 4, 0.25, 0.1, 1.5, 10, 0.01, 100, -0.5, 0.9, 6, 20)
_INTEGERS = (1, 2, 0, 3, 1, 2, -1)
_SCALES = (1, 1, 1, 1, 2, 0.5, 0.1, 10)
_DRAWS_FOR_A_NAME = 25
_EFFORTS = (30_000, 150_000, 300_000)
_LARGEST_DENOMINATOR = 10**5


def can_be_drawn(claim: Claim, goal: Goal) -> bool:
    """Whether it has only numbers, vectors, matrices and sequences of them, over finite ranges."""
    kinds = [name.kind.result or name.kind for name in claim.names]
    return (
        all(kind.sort in NUMBERS | ARRAYS for kind in kinds)
        and all(not name.random and {*name.kind.parameters} <= {INT} for name in claim.names)
        and all(name.kind.parameters or name.sort is not Sort.FUNCTION for name in claim.names)
        and all(
            part.op in HEADS and not (part.op.record.binds and INFINITY in part.args)
            for part in subterms(*formulas_of(goal))
        )
    )


def _rotation(random: Random, size: int) -> Any:
    turned = np.eye(size)[random.sample(range(size), size)]
    if size > 1 and random.random() < 0.5:
        turned[:2] = np.array([[0.6, -0.8], [0.8, 0.6]]) @ turned[:2]
    return turned


def _matrix(random: Random, plain: Any) -> Any:
    rows, columns = plain.shape
    kind = random.randrange(10 if rows == columns else 3)
    turned = _rotation(random, max(rows, columns))
    if kind < 2:
        return plain
    if kind == 2:
        return turned[:rows, :columns]
    if kind == 3:
        return turned @ np.diag([random.randrange(2) for _ in range(rows)]) @ turned.T
    if kind == 4:
        return np.diag([random.choice(_REALS) for _ in range(rows)])
    if kind == 5:
        return np.triu(plain) + np.triu(plain, 1).T
    if kind == 9:
        return np.outer(plain[0], plain[0]) + np.eye(rows) / 10
    return plain.T @ plain + (kind - 6) * np.eye(rows) / 2


class Draws:
    """Looks for values at which `goal`, a goal of `claim`, fails."""

    def __init__(self, claim: Claim, goal: Goal, effort: Effort) -> None:
        self.claim, self.goal, self.effort = claim, goal, effort
        self._random = Random(0)
        self._labels = [size for size in claim.sizes if isinstance(size, str)]
        self._definitions: dict[Term, Term] = {}
        for formula in (h for h in goal.given if h.op in (Op.EQ, Op.SAME)):
            for name in (name for name in claim.names if name in formula.free and name.kind is not INT):
                value = None if name in self._definitions else solved_for(formula, name)
                if value is not None and name not in self._needs(value):
                    self._definitions[name] = value
                    break
        # Numbers come last, since they are what bounds the rest.
        drawn = (name for name in claim.names if name.value not in self._labels)
        self._names = sorted(drawn, key=lambda name: (name.kind is not INT, name.sort in NUMBERS))

    def _needs(self, term: Term) -> frozenset[Term]:
        return term.free.union(
            *(self._needs(self._definitions[n]) for n in term.free & self._definitions.keys())
        )

    def _drawn(self, kind: Type, sizes: dict[Size, int], entries: tuple[float, ...]) -> Any:
        random = self._random
        if kind.result is not None:
            return _Table(partial(self._drawn, kind.result, sizes, entries))
        if kind.sort in NUMBERS:
            return random.choice(_INTEGERS if kind is INT else _REALS)
        shape = [size if isinstance(size, int) else sizes[size] for size in kind.sizes]
        plain = np.reshape(np.array(random.choices(entries, k=int(np.prod(shape))), dtype=float), shape)
        if kind.sort is Sort.VECTOR:
            return _rotation(random, shape[0])[0] if random.random() < 0.2 else plain
        return _matrix(random, plain) * random.choice(_SCALES)

    def _value(self, term: Term, values: dict[Term, Any], sizes: dict[Size, int]) -> Any:
        self.effort.spend(20 + 3 * term.size)
        return rough_value(term, values, sizes)

    def _fits(self, name: Term, values: dict[Term, Any], sizes: dict[Size, int]) -> bool:
        """Give values to the names that are now defined, and test the hypotheses that now can be."""
        new = {name}
        with suppress(NoNumber):
            for _ in self._definitions:
                for own, value in self._definitions.items():
                    if own not in values and value.free <= values.keys():
                        values[own] = self._value(value, values, sizes) + 0 * self._drawn(
                            own.kind, sizes, (0,)
                        )
                        new.add(own)
            ready = (h for h in self.goal.given if h.free <= values.keys() and not h.free.isdisjoint(new))
            return all(self._value(formula, values, sizes) for formula in ready)
        return False

    def _point(self, sizes: dict[Size, int], entries: tuple[float, ...]) -> dict[Term, Any] | None:
        values: dict[Term, Any] = {n: sizes[n.value] for n in self.claim.names if n.value in self._labels}
        if not all(self._fits(name, values, sizes) for name in list(values) or [INFINITY]):
            return None
        for name in (name for name in self._names if name not in self._definitions):
            for _ in range(_DRAWS_FOR_A_NAME):
                self.effort.spend(60)
                trial = values | {name: self._drawn(name.kind, sizes, entries)}
                if self._fits(name, trial, sizes):
                    values = trial
                    break
            else:
                return None
        return values

    def found(self, depth: int) -> Iterator[dict[str, Any]]:
        """The least sizes and the plainest entries come first."""
        self._random.seed(depth)
        lengths = sorted(product(range(1, 4 if depth else 3), repeat=min(len(self._labels), 3)), key=sum)
        options = [(own, entries) for own in lengths for entries in _ENTRIES]
        share = _EFFORTS[depth] / sum(sum(own) ** 2 or 1 for own, _ in options)
        for own, entries in options:
            sizes: dict[Size, int] = {SHARED_SIZE: 1}
            sizes |= {label: own[min(place, 2)] for place, label in enumerate(self._labels)}
            stop = self.effort.spent + share * (sum(own) ** 2 or 1)
            while self.effort.spent < stop:
                self.effort.spend(30)
                with suppress(NoNumber):
                    values = self._point(sizes, entries)
                    if values is not None and not self._value(self.goal.show, values, sizes):
                        yield {name.value: _written(values[name]) for name in self.claim.names}
                        break


class _Table:
    """A sequence whose terms are drawn as they are asked for."""

    def __init__(self, draw: partial[Any]) -> None:
        self.draw, self.values = draw, dict[tuple[int, ...], Any]()

    def __call__(self, *places: float) -> Any:
        key = tuple(map(round, places))
        if key not in self.values:
            self.values[key] = self.draw()
        return self.values[key]


def _written(value: Any) -> Any:
    if isinstance(value, _Table):
        listed = {", ".join(map(str, key)): _written(own) for key, own in sorted(value.values.items())}
        count = len(next(iter(value.values), (0,)))
        return {
            "arguments": ["t", "s", "r"][:count],
            "values": listed,
            "otherwise": _written(0 * value.draw()),
        }
    if np.ndim(value):
        return [_written(part) for part in value]
    if not np.isfinite(value):
        raise NoNumber
    return str(Fraction(float(value)).limit_denominator(_LARGEST_DENOMINATOR))
