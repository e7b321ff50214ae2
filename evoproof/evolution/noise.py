"""Mutators: wide-scale random noise (Definitions 9 and 10) and its form along the axes (footnote 3)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from evoproof.errors import InputError
from evoproof.evolution.distributions import unit_ball
from evoproof.evolution.values import Array, require_positive

Mutator = Callable[[Array, int, np.random.Generator], ArrayLike]
"""`mutator(parent, count, rng)` returns `count` children, one per row."""


@dataclass(frozen=True)
class WideScaleNoise:
    """Adds a uniform point of a ball whose radius is log-uniform between `lower` (l) and `upper` (u)."""

    lower: float
    upper: float

    def __post_init__(self) -> None:
        require_positive("lower", self.lower)
        require_positive("upper", self.upper)
        if self.lower > self.upper:
            raise InputError(
                f"the noise's lower scale {self.lower:g} exceeds its upper {self.upper:g}; change either"
            )

    @property
    def repeats(self) -> bool:
        """Whether two children can be equal, and so share one estimate."""
        return False

    def unit_steps(self, count: int, dimension: int, rng: np.random.Generator) -> Array:
        return unit_ball(count, dimension, rng)

    def steps(self, count: int, dimension: int, rng: np.random.Generator) -> Array:
        scales = np.exp(rng.uniform(math.log(self.lower), math.log(self.upper), (count, 1)))
        return scales * self.unit_steps(count, dimension, rng)

    def __call__(self, parent: Array, count: int, rng: np.random.Generator) -> Array:
        return parent + self.steps(count, len(parent), rng)


class AxisNoise(WideScaleNoise):
    """The same scales, along one of the 2k signed unit vectors."""

    @property
    def repeats(self) -> bool:
        return self.lower == self.upper

    def unit_steps(self, count: int, dimension: int, rng: np.random.Generator) -> Array:
        steps = np.zeros((count, dimension))
        steps[np.arange(count), rng.integers(dimension, size=count)] = rng.choice((-1.0, 1.0), count)
        return steps
