"""The parameters that the proofs imply, as printed and as repaired.

The paper gives the tolerance, the scales and the accuracy. Pool size, sample size and Theorem 3's number of
generations are the ones that its arguments need.
"""

import enum
import math
from dataclasses import dataclass

from evoproof.evolution.problem import Problem
from evoproof.evolution.selection import SelNB
from evoproof.evolution.values import require_epsilon


class Repairs(enum.Flag):
    """Corrections to the paper. `ALL & ~X` runs one step as printed and the others as repaired."""

    NONE = 0
    BOX = enum.auto()
    """Theorem 3: scale by the diameter of the box of coefficients, 2 r sqrt(k), in place of 2 r."""
    LOSS_BOUND = enum.auto()
    """Theorem 3: the lower scale keeps its factor 1/b."""
    BOTH_ERRORS = enum.auto()
    """Theorem 3: twice the accuracy, since parent and child are both estimated."""
    OVERSHOOT = enum.auto()
    """Theorem 3: aim at epsilon/2, since a neutral step may go uphill."""
    SEARCH = enum.auto()
    """Lemma 1: the binary search compares to within mu/2, on a grid."""
    ANSWER_BIT = enum.auto()
    """Lemma 1: the recorded bit is the opposite of the oracle's answer."""
    FINAL_JUMP = enum.auto()
    """Lemma 1: the optimiser's output is a rare child beside a copy of the parent, so it cannot abort."""
    FAILURE_BUDGET = enum.auto()
    """Lemma 1 and Theorem 1: epsilon is shared among all the ways to fail."""
    WAITING_TIME = enum.auto()
    """Theorem 1: g = (1 + |log epsilon|)/rho in place of |1 + log epsilon|/rho."""
    IDLE_RESTART = enum.auto()
    """Theorem 1: reinitialisation is on offer only once the optimiser has finished."""
    ALL = (1 << 10) - 1
    RADIUS_WINDOW = 0
    """Changes nothing: the upper scale needs no widening."""


NOISE_REPAIRS = Repairs.BOX | Repairs.LOSS_BOUND | Repairs.BOTH_ERRORS | Repairs.OVERSHOOT


def hoeffding_sample_size(*, bound: float, accuracy: float, estimates: float, failure: float) -> int:
    """An s at which `estimates` of losses in [0, bound] all err by under `accuracy`, but for `failure`."""
    return math.ceil((bound / accuracy) ** 2 / 2 * math.log(2 * estimates / failure))


@dataclass(frozen=True, kw_only=True)
class NoiseParameters:
    """Theorem 3's parameters."""

    sigma: float
    """The bound on the trace of the rescaled loss. The true trace depends on D, which t may not."""
    gain: float
    """Lemma 2's improvement, epsilon^2/(12 sigma k)."""
    lower: float
    upper: float
    accuracy: float
    generations: int
    rule: SelNB


def noise_parameters(problem: Problem, epsilon: float, *, repairs: Repairs = Repairs.ALL) -> NoiseParameters:
    """They depend on the class and the loss only, never on the target or the distribution."""
    require_epsilon(epsilon)
    k, r, b = problem.space.dimension, problem.space.radius, problem.loss_bound
    aim = min(epsilon / 2 if Repairs.OVERSHOOT in repairs else epsilon, b)
    diameter = 2 * r * (math.sqrt(k) if Repairs.BOX in repairs else 1)
    sigma = k * b * (diameter / r) ** 2
    gain = aim**2 / (12 * sigma * k)
    lower = diameter * aim / (6 * sigma * math.sqrt(k)) * (1 if Repairs.LOSS_BOUND in repairs else b)
    upper = diameter / (6 * math.sqrt(k))
    accuracy = gain / (6 if Repairs.BOTH_ERRORS in repairs else 3)
    generations = math.ceil(3 * b / gain)
    # A child is good with probability at least 1/(4e), given a radius in a window of log-width 1/k.
    pool_size = math.ceil(4 * math.e * k * math.log(upper / lower) * math.log(2 * generations / epsilon))
    sample_size = hoeffding_sample_size(
        bound=b, accuracy=accuracy, estimates=generations * (pool_size + 1), failure=epsilon / 2
    )
    return NoiseParameters(
        sigma=sigma,
        gain=gain,
        lower=lower,
        upper=upper,
        accuracy=accuracy,
        generations=generations,
        rule=SelNB(tolerance=2 * gain / 3, pool_size=pool_size, sample_size=sample_size),
    )


@dataclass(frozen=True, kw_only=True)
class SchemeParameters:
    """The parameters of Lemma 1's scheme, and of Theorem 1's if it reinitialises."""

    rare: float
    """Delta, the probability of the rare child."""
    restart: float
    """rho, the probability of starting to reinitialise; 0 for Lemma 1."""
    fade: int
    """c, the number of generations that reinitialisation takes."""
    accuracy: float
    generations: int
    rule: SelNB


def scheme_parameters(
    *, bound: float, margin: float, comparisons: int, epsilon: float, reinitialise: bool, repairs: Repairs
) -> SchemeParameters:
    """For `comparisons` (T beta) queries, each to be answered to within `margin` (mu), on losses up to b."""
    require_epsilon(epsilon)
    share = epsilon / (3 if Repairs.FAILURE_BUDGET in repairs else 2 if reinitialise else 1)
    tolerance = margin / comparisons
    fade = math.ceil(2 * bound / tolerance)
    generations, restart = comparisons + 2, 0.0  # the random string comes first, and the output last
    if reinitialise:
        restart = share / 2 / (generations + fade)
        waits = 1 - math.log(share) if Repairs.WAITING_TIME in repairs else abs(1 + math.log(share))
        generations = max(1, math.ceil(waits / restart))
    rare = share / (3 * generations)
    pool_size = math.ceil(math.log(1 / rare) / rare)
    accuracy = tolerance * margin / (2 * bound)
    sample_size = hoeffding_sample_size(
        bound=bound, accuracy=accuracy, estimates=generations * (pool_size + 1.0), failure=share / 3
    )
    return SchemeParameters(
        rare=rare,
        restart=restart,
        fade=fade,
        accuracy=accuracy,
        generations=generations,
        rule=SelNB(tolerance=tolerance, pool_size=pool_size, sample_size=sample_size),
    )
