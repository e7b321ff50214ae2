"""The value of each name in a world: drawn beforehand, unknown, or a quadratic with unknown coefficients."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import prod
from random import Random
from typing import Any, NamedTuple

import numpy as np

from evoproof.language.terms import Term
from evoproof.language.types import ARRAYS, REAL, Size, Sort, Type
from evoproof.search.models.worlds.graph import NoValue, Unknown, computed, number_in
from evoproof.search.models.worlds.roles import Roles

OUTCOMES = (0, 1)
TRIVIAL, FULL = (0, 0), (0, 1)  # the two sigmas, as a label for each outcome
ITEMS = (1, 2, 3)
_SETS = ((1, 2), (1, 2), (1, 2, 3), (2, 3), (1,))
_POSITIVE, _ANY = (0.3, 0.9), (-1.0, 1.5)
_MOST_COORDINATES = 16


class Place(NamedTuple):
    """A name, at those of its arguments that do not vary continuously."""

    name: Term
    indices: tuple[Any, ...]
    outcome: int


def _quadratic(coefficients: Any, *arguments: Any) -> Any:
    """The constant comes first, then a slope for each coordinate, then a curvature for each."""
    coordinates = [row for argument in arguments for row in _rows(argument)]
    value = coefficients[0]
    for place, u in enumerate(coordinates, 1):
        value = value + (coefficients[place] + coefficients[place + len(coordinates)] * u) * u
    return value


def _rows(argument: Any) -> Any:
    return argument.reshape(-1, argument.shape[-1]) if np.ndim(argument) > 1 else [argument]


class Names:
    def __init__(self, roles: Roles, numbers: Mapping[Term, float], dimension: int, random: Random) -> None:
        self.roles, self.dimension, self.random = roles, dimension, random
        self.values: dict[Place, Any] = {Place(name, (), 0): value for name, value in numbers.items()}
        self._sizes = {name.value: int(value) for name, value in numbers.items()}
        self.first_indices: dict[Term, tuple[Any, ...]] = {}
        self.arities: dict[Term, int] = {}

    def size(self, size: Size) -> int:
        return size if isinstance(size, int) else self._sizes.get(size, self.dimension)

    def shape(self, kind: Type) -> tuple[int, ...]:
        return tuple(map(self.size, kind.sizes))

    def parameters(self, name: Term) -> Sequence[Type]:
        return name.kind.parameters or [REAL] * self.arities.get(name, 1)

    def varies(self, name: Term, place: int) -> bool:
        return (name, place) in self.roles.varying or self.parameters(name)[place].sort in ARRAYS

    def coordinates(self, name: Term) -> int:
        """How many a function's quadratic has."""
        kinds = enumerate(self.parameters(name)) if name.sort is Sort.FUNCTION else ()
        return sum(prod(self.shape(kind)) for place, kind in kinds if self.varies(name, place))

    def value(self, name: Term, arguments: Sequence[Any], outcome: int) -> Any:
        self.arities.setdefault(name, len(arguments))
        varying = [argument for place, argument in enumerate(arguments) if self.varies(name, place)]
        indices = tuple(
            argument if isinstance(argument, frozenset) else number_in(argument)
            for place, argument in enumerate(arguments)
            if not self.varies(name, place)
        )
        place = Place(name, indices, outcome if name.random else 0)
        if place not in self.values:
            self.first_indices.setdefault(name, indices)
            self.values[place] = self._drawn(place) if self.roles.is_drawn(name) else self._unknown(place)
        if varying and not self.roles.is_drawn(name):
            return computed(_quadratic, self.values[place], *varying)
        return self.values[place]

    def _unknown(self, place: Place) -> Unknown:
        name = place.name
        kind, count = name.kind.result or name.kind, self.coordinates(name)
        if count > _MOST_COORDINATES or prod(self.shape(kind)) > _MOST_COORDINATES:
            raise NoValue
        shape = (1 + 2 * count, *self.shape(kind)) if count else self.shape(kind)
        # Constants are settled first and late terms last, which is the order in which papers define them.
        lateness = sum(index for index in place.indices if isinstance(index, float))
        rank = 0 if name.sort is not Sort.FUNCTION else 1 if count else 2 + lateness
        unknown = Unknown(shape, _ANY if kind.sort in ARRAYS else _POSITIVE, rank)
        unknown.is_whole = kind.sort is Sort.INT
        return unknown

    def _drawn(self, place: Place) -> Any:
        """All chance lies in one coin, which is tossed at the first index that is asked for."""
        name, sort = place.name, (place.name.kind.result or place.name.kind).sort
        first = self.first_indices[name]
        if sort is Sort.SIGMA:
            return FULL if place.indices > first else TRIVIAL
        if place.outcome:
            other = self.values.setdefault(place._replace(outcome=0), self._drawn(place._replace(outcome=0)))
            if place.indices != first or sort is Sort.SET:
                return other
            return 1 - other if sort is Sort.FORMULA else 1 + other % 2
        if sort is Sort.SET:
            return frozenset(map(float, self.random.choice(_SETS)))
        if sort is Sort.FORMULA:
            return float(self.random.random() < 0.7)
        if sort is Sort.ITEM and place.indices and place.indices[-1] in ITEMS:
            return place.indices[-1]
        return float(self.random.choice(ITEMS[:2]))
