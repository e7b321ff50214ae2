"""What Hypothesis draws from, and how runs are counted. Steps import this only when they run."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import evoproof
from evoproof import Frequency
from evoproof.evolution import (
    L1,
    SQUARED,
    AxisNoise,
    FiniteSupport,
    Loss,
    Polynomials,
    Problem,
    Repairs,
    Run,
    UniformBall,
    WideScaleNoise,
    descend,
    noise_parameters,
    norm_loss,
)

HUBER = Loss(
    "huber",
    lambda target, value: np.where((size := abs(value - target)) < 1, size**2 / 2, size - 0.5).sum(axis=-1),
    convex=True,
)
LARGEST_ERROR = Loss("largest error", lambda target, value: abs(value - target).max(axis=-1), convex=True)
CONVEX_LOSSES = [SQUARED, L1, norm_loss(2), norm_loss(3), HUBER, LARGEST_ERROR]

T = TypeVar("T")
UNIT = st.floats(-1, 1, allow_subnormal=False)
RADII = st.sampled_from([1, 0.5, 2, 3])


def for_all(**strategies: st.SearchStrategy[Any]) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Hypothesis's `given`, typed for tests that return their observations."""
    return cast("Callable[[Callable[..., T]], Callable[..., T]]", given(**strategies))


def vectors(size: int, radius: float = 1) -> st.SearchStrategy[list[float]]:
    """Points of the box, its corners included."""
    return st.lists(UNIT.map(lambda value: radius * value), min_size=size, max_size=size)


def spaces(most_coefficients: int, least_degree: int) -> st.SearchStrategy[Polynomials]:
    shapes = [
        space
        for inputs in (1, 2, 3)
        for outputs in (1, 2)
        for degree in (1, 2, 0)
        if (space := Polynomials(inputs=inputs, outputs=outputs, degree=degree)).dimension
        <= most_coefficients
        and degree >= least_degree
        and (degree or inputs == 1)
    ]
    return st.builds(
        lambda shape, radius: Polynomials(
            inputs=shape.inputs, outputs=shape.outputs, degree=shape.degree, radius=radius
        ),
        st.sampled_from(shapes),
        RADII,
    )


@st.composite
def finite_supports(draw: st.DrawFn, space: Polynomials) -> FiniteSupport:
    """From a point mass upwards. Some are squeezed towards a line, and some weights are tiny."""
    points = np.array(draw(st.lists(vectors(space.inputs), min_size=1, max_size=6)))
    points[:, -1] *= draw(st.sampled_from([1, 1, 1e-1, 1e-4]))
    points *= space.radius / np.maximum(1, np.linalg.norm(points, axis=1, keepdims=True))
    weights = st.lists(st.sampled_from([1, 2, 5, 1e-2, 1e-6]), min_size=len(points), max_size=len(points))
    return FiniteSupport(points, draw(weights))


@st.composite
def problems(
    draw: st.DrawFn,
    *,
    most_coefficients: int,
    losses: Sequence[Loss] = (SQUARED,),
    ball: bool = False,
    least_degree: int = 0,
) -> Problem:
    space = draw(spaces(most_coefficients, least_degree))
    in_ball = ball and draw(st.integers(0, 4)) == 4
    return Problem(
        space,
        target=draw(vectors(space.dimension, space.radius)),
        distribution=UniformBall(space.inputs, space.radius) if in_ball else draw(finite_supports(space)),
        loss=draw(st.sampled_from(losses)),
    )


def far_corner(problem: Problem) -> list[float]:
    """The member of the class that is farthest from the target."""
    return [-problem.space.radius if value > 0 else problem.space.radius for value in problem.target]


def guarantee(runs: Sequence[Run], epsilon: float, *, margin: float | None = None) -> Frequency:
    """Definition 5's demand of independent runs."""
    reached = sum(run.reached for run in runs)
    return Frequency(
        f"ends with loss at most {epsilon:g}", reached, len(runs), at_least=1 - epsilon, margin=margin
    )


def noise_run(
    problem: Problem,
    epsilon: float,
    rng: np.random.Generator,
    *,
    stay: int,
    repairs: Repairs = Repairs.ALL,
    axes: bool = False,
) -> Run:
    """With Theorem 3's parameters: from the far corner down to epsilon, and then `stay` generations more."""
    chosen = noise_parameters(problem, epsilon, repairs=repairs)
    noise = (AxisNoise if axes else WideScaleNoise)(chosen.lower, chosen.upper)
    evolve = partial(descend, problem, noise, chosen.rule, epsilon=epsilon, seed=rng)
    down = evolve(start=far_corner(problem), generations=chosen.generations)
    if not down.reached or down.coefficients is None:
        return down
    return evolve(start=down.coefficients, generations=stay, stop_early=False)


def noise_property(run: evoproof.Run, *, axes: bool) -> Callable[..., Frequency]:
    """Theorem 3's guarantee."""

    @for_all(problem=problems(most_coefficients=10 if run.thorough else 6, ball=run.thorough))
    def test(problem: Problem) -> Frequency:
        runs = [noise_run(problem, 0.01, run.rng(problem, trial), stay=10, axes=axes) for trial in range(5)]
        return guarantee(runs, 0.01)

    return test
