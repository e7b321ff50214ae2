"""The three methods behind `evoproof evolve`, each with the parameters of its proof."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from evoproof.errors import InputError
from evoproof.evolution.descent import descend
from evoproof.evolution.distributions import Distribution, FiniteSupport, UniformBall
from evoproof.evolution.ellipsoid import ellipsoid_method
from evoproof.evolution.estimates import LARGEST_LITERAL_SAMPLE
from evoproof.evolution.lineage import simulate
from evoproof.evolution.losses import SQUARED, Loss
from evoproof.evolution.noise import AxisNoise, WideScaleNoise
from evoproof.evolution.parameters import (
    NOISE_REPAIRS,
    NoiseParameters,
    Repairs,
    SchemeParameters,
    noise_parameters,
)
from evoproof.evolution.polynomials import Polynomials
from evoproof.evolution.problem import Problem
from evoproof.evolution.runs import Progress, Run
from evoproof.evolution.scheme import Genome, Scheme
from evoproof.evolution.selection import SelNB
from evoproof.evolution.values import Array, Seed, generator, require_positive

Method = Literal["noise", "axes", "ellipsoid"]
THEOREMS = {"noise": "Theorem 3", "axes": "Footnote 3", "ellipsoid": "Theorem 2"}
DRAWN_POINTS = 32


@dataclass(frozen=True, eq=False)
class Evolution:
    """A run, with where it started and the parameters it used."""

    problem: Problem
    run: Run
    start: Array
    rule: SelNB
    parameters: dict[str, float]
    """The method's other parameters, by name."""
    guarantee: str | None
    """The theorem whose repaired parameters these are, if the run is within its terms."""
    breaches: list[str]
    """Otherwise, each way in which it is not."""

    def to_json(self) -> dict[str, Any]:
        """Coefficients come as one row per output, in the order of `monomials`."""
        space, given, last = self.problem.space, self.problem.distribution, self.run.coefficients
        distribution: object = "ball" if isinstance(given, UniformBall) else "sampler"
        if isinstance(given, FiniteSupport):
            distribution = {"points": given.points.tolist(), "weights": given.weights.tolist()}
        return vars(self.run) | {
            "coefficients": None if last is None else last.reshape(space.outputs, -1).tolist(),
            "target": self.problem.target.reshape(space.outputs, -1).tolist(),
            "start": self.start.reshape(space.outputs, -1).tolist(),
            "monomials": space.monomial_names,
            "distribution": distribution,
            "loss_function": self.problem.loss.name,
            "parameters": vars(self.rule) | self.parameters,
            "guarantee": self.guarantee,
            "breaches": self.breaches,
        }


def draw_problem(
    space: Polynomials,
    *,
    loss: Loss = SQUARED,
    target: ArrayLike | None = None,
    distribution: Distribution | None = None,
    seed: Seed = 0,
) -> Problem:
    """Whatever is not given is random: a uniform target, and 32 weighted points of the ball."""
    for_target, for_points = generator(seed).spawn(2)
    if distribution is None:
        points = UniformBall(space.inputs, space.radius).draw(DRAWN_POINTS, for_points)
        distribution = FiniteSupport(points, for_points.dirichlet(np.ones(DRAWN_POINTS)))
    target = space.draw(for_target) if target is None else target
    return Problem(space, target=target, distribution=distribution, loss=loss)


def ellipsoid_scheme(
    problem: Problem, *, epsilon: float, reinitialise: bool = True, repairs: Repairs = Repairs.ALL
) -> Scheme:
    """Theorem 2's mutation algorithm."""
    require_positive("epsilon", epsilon)
    space = problem.space
    # Half of epsilon is left for an output that selection declines as no improvement.
    optimiser = ellipsoid_method(
        dimension=space.dimension, radius=space.radius, bound=problem.loss_bound, nu=epsilon / 2
    )
    return Scheme(problem, optimiser, epsilon=epsilon, reinitialise=reinitialise, repairs=repairs)


def _default_budget(problem: Problem, method: Method, sample_size: int | None) -> float:
    """A number of estimates that takes some tens of seconds. It is counted, so that runs repeat exactly."""
    if method == "ellipsoid":
        return 3e7
    points = len(problem.support.points)
    if sample_size is not None and problem.support is not problem.distribution:
        points = 20 * (min(max(sample_size, 0), LARGEST_LITERAL_SAMPLE) + 100)
    return 2e9 / ((points + 8) * (problem.space.outputs + 1 + problem.space.dimension / 40))


def repairs_of(method: Method) -> Repairs:
    """The repairs that bear on a method."""
    return ~NOISE_REPAIRS if method == "ellipsoid" else NOISE_REPAIRS


def _breaches(problem: Problem, method: Method, run: Run, promised: int) -> Iterator[str]:
    """How a problem, or a run of it, is outside the terms of the method's theorem."""
    if method == "ellipsoid" and not problem.loss.convex:
        yield "the loss is not convex"
    if method != "ellipsoid" and problem.loss is not SQUARED:
        yield "the loss is not the squared one"
    if run.largest_coefficient > problem.space.radius:
        yield f"the genome left the class, with a coefficient of {run.largest_coefficient:.4g}"
    if run.ending in ("generations", "budget") and run.generations < promised:
        yield f"the run stopped before the proof's {promised:.3g} generations"


def evolve(
    problem: Problem,
    *,
    method: Method = "noise",
    epsilon: float = 0.05,
    seed: Seed = 0,
    start: ArrayLike | None = None,
    repairs: Repairs = Repairs.ALL,
    generations: int | None = None,
    stop_early: bool = True,
    budget: float | None = None,
    lower: float | None = None,
    upper: float | None = None,
    tolerance: float | None = None,
    pool_size: int | None = None,
    sample_size: int | None = None,
    monotone: bool = False,
    progress: Progress | None = None,
) -> Evolution:
    """Evolve from `start` (random by default), with `stop_early` only until the loss is at most `epsilon`.

    The run also ends at an abort, after `generations` (the proof's g by default) or `budget` estimates.
    `lower` and `upper` override the scales of `noise` and `axes`, and `tolerance`, `pool_size`,
    `sample_size` and `monotone` their selection rule.
    """
    if method not in get_args(Method):
        raise InputError(f"no method is called {method!r}; give one of {', '.join(get_args(Method))}")
    if budget is None:
        budget = _default_budget(problem, method, sample_size)
    elif budget != math.inf:
        require_positive("budget", budget)
    rng = generator(seed)
    drawn = problem.space.draw(rng)
    first = drawn if start is None else problem.space.member("start", start)
    limits: dict[str, Any] = {"seed": rng, "stop_early": stop_early, "budget": budget, "progress": progress}
    scales = _given(lower=lower, upper=upper)
    selection = _given(tolerance=tolerance, pool_size=pool_size, sample_size=sample_size)
    tuned = bool(monotone or scales or selection)

    parameters: SchemeParameters | NoiseParameters
    if method == "ellipsoid":
        if tuned:
            raise InputError(
                "the ellipsoid method has no noise, and its comparisons need the proof's own selection rule; "
                "drop the scale, tolerance, pool size, sample size and monotone options"
            )
        scheme = ellipsoid_scheme(problem, epsilon=epsilon, repairs=repairs)
        parameters, rule = scheme.parameters, scheme.parameters.rule
        run = simulate(scheme, start=Genome(output=tuple(first.tolist())), generations=generations, **limits)
    else:
        parameters = replace(noise_parameters(problem, epsilon, repairs=repairs), **scales)
        if problem.loss is not SQUARED:
            # No proof covers these losses. Their ridges stall a descent unless neutral steps go well uphill.
            selection = {"tolerance": epsilon / problem.space.dimension, "pool_size": 200} | selection
        rule = replace(parameters.rule, monotone=monotone, **selection)
        noise = (WideScaleNoise if method == "noise" else AxisNoise)(parameters.lower, parameters.upper)
        most = parameters.generations if generations is None else generations
        run = descend(problem, noise, rule, start=first, epsilon=epsilon, generations=most, **limits)

    breaches = list(_breaches(problem, method, run, parameters.generations))
    breaches += ["the parameters were set by hand"] * tuned
    breaches += ["a repair is undone"] * (repairs_of(method) not in repairs)
    shown = {name: value for name, value in vars(parameters).items() if name != "rule"}
    return Evolution(problem, run, first, rule, shown, None if breaches else THEOREMS[method], breaches)


def _given(**options: float | None) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
