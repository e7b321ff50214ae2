"""A lineage of Lemma 1's scheme at full size, where pools and samples are far too large to draw.

A pool has at most four distinct children, so only their counts are drawn. A mixture enters selection only
through the first two moments of its loss, and a child through its difference from the parent, which keeps
the precision that absolute losses would lose. Generations in which nothing can be decided are skipped.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from evoproof.errors import InputError
from evoproof.evolution.estimates import NORMAL_LAW, stand_in
from evoproof.evolution.runs import Curve, Ending, Progress, Run
from evoproof.evolution.scheme import Genome, Scheme
from evoproof.evolution.values import Array, Seed, generator, require_whole

LARGEST_BINOMIAL = 10**12
POISSON_LAW = "Rare children are counted by the Poisson law, since the pool is too large for the binomial."
SKIPPED = (
    "Idle and reinitialising generations were skipped, taking their children to be neutral, "
    "as they are unless an estimate misses the proof's accuracy."
)

Moments = tuple[float, float]
"""The mean and the mean square of a loss, each less that of the zero function."""
UNCHANGED = (0.0, 0.0)


class _Ended(Exception):
    """Unwinds the optimiser when the run ends part way through it."""

    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class _Restarted(Exception):
    """Unwinds the optimiser when selection picks a G^0."""


class _Lineage:
    def __init__(
        self,
        scheme: Scheme,
        rng: np.random.Generator,
        generations: int,
        budget: float,
        progress: Progress | None,
    ) -> None:
        self.scheme, self.rng, self.limit, self.budget, self.progress = (
            scheme,
            rng,
            generations,
            budget,
            progress,
        )
        self.problem, self.parameters, self.rule = scheme.problem, scheme.parameters, scheme.parameters.rule
        self.zero = np.zeros(self.problem.space.dimension)
        self.zero_losses = self.problem.losses(self.zero[None])[0]
        self.zero_mean = float(self.zero_losses @ self.problem.support.weights)
        self.zero_square = float(self.zero_losses**2 @ self.problem.support.weights)
        self.busy_restart = scheme.restart_probability(finished=False)
        self.error_scale: float = float(self.rule.sample_size) ** -0.5
        self.mean = self.square = self.largest = 0.0
        self.polynomial: Array | None = self.zero
        self.generation = self.evaluations = self.restarts = 0
        self.curve, self.skipped = Curve(), False

    @property
    def loss(self) -> float:
        if self.polynomial is None:
            return self.zero_mean + self.mean
        return self.problem.expected_loss(self.polynomial)

    def moments(self, polynomial: Array) -> Moments:
        self.largest = max(self.largest, float(np.abs(polynomial).max()))
        losses, weights = self.problem.losses(polynomial[None])[0], self.problem.support.weights
        excess = losses - self.zero_losses
        return float(excess @ weights), float(excess * (losses + self.zero_losses) @ weights)

    def become(self, polynomial: Array) -> None:
        self.mean, self.square = self.moments(polynomial)
        self.polynomial = polynomial

    def note(self) -> None:
        self.curve.add(self.generation, loss := self.loss)
        if self.progress:
            self.progress(self.generation, loss)

    def count(self, among: int, probability: float) -> int:
        if among > LARGEST_BINOMIAL:
            expected = among * probability
            return int(self.rng.poisson(expected) if expected < LARGEST_BINOMIAL else expected)
        return int(self.rng.binomial(among, probability))

    def error(self, change: Moments) -> float:
        """The sampling error in one estimate of the parent's loss plus `change`."""
        variance = self.zero_square + self.square + change[1] - (self.zero_mean + self.mean + change[0]) ** 2
        return math.sqrt(max(variance, 0)) * self.error_scale * self.rng.standard_normal()

    def select(self, common: Moments, rare: Moments | None) -> bool:
        """One generation of a common and a rare child, given as changes. True if the rare one survives."""
        if self.generation == self.limit:
            raise _Ended("generations")
        if self.evaluations >= self.budget:
            raise _Ended("budget")
        rare_count = 0 if rare is None else self.count(self.rule.pool_size, self.parameters.rare)
        children, counts = [common, rare or common], [self.rule.pool_size - rare_count, rare_count]
        if self.busy_restart:
            copies = [self.count(count, self.busy_restart) for count in counts]
            children, counts = children * 2, [counts[0] - copies[0], counts[1] - copies[1], *copies]
        parent_error = self.error(UNCHANGED)
        changes = [child[0] + self.error(child) - parent_error for child in children]
        self.evaluations += 1 + len(children)
        index = self.rule.choose(changes, counts, self.rng)
        if index is None:
            raise _Ended("aborted")
        self.generation += 1
        if (change := children[index]) is not UNCHANGED:
            self.mean, self.square, self.polynomial = self.mean + change[0], self.square + change[1], None
        if index >= 2:
            raise _Restarted
        return index == 1

    def optimise(self, genome: Genome) -> None:
        """From a genome that has not finished, through every remaining comparison, to the final jump."""
        scheme, recorded = self.scheme, iter(genome.bits)
        if genome.seed is None:
            # Every child of the star is distinct and computes 0, so one of them stands for the pool.
            self.select(UNCHANGED, None)
            genome = Genome(seed=int(self.rng.integers(2**63)))

        def bit_for(moments: Moments, threshold: float) -> int:
            if (bit := next(recorded, None)) is not None:
                return bit
            weight = scheme.weight(threshold)
            one = (weight * moments[0], weight * moments[1])
            if scheme.common_bit(threshold):
                return 0 if self.select(one, UNCHANGED) else 1
            return 1 if self.select(UNCHANGED, one) else 0

        def record(polynomial: Array) -> Callable[[float], int]:
            self.note()
            return partial(bit_for, self.moments(polynomial))

        assert genome.seed is not None
        output = scheme.optimise(genome.seed, record)
        mean, square = self.moments(output)
        jump = (mean - self.mean, square - self.square)
        common, rare = scheme.final_children(genome, output)
        self.note()
        if common == rare:
            self.select(jump, None)
        if common == rare or self.select(UNCHANGED, jump):
            self.become(output)

    def skip(self, count: float) -> None:
        """Pass `count` generations in which every child is neutral."""
        self.skipped = self.skipped or bool(self.parameters.restart)
        if count > self.limit - self.generation:
            self.generation = self.limit
            raise _Ended("generations")
        self.generation += int(count)

    def idle(self) -> None:
        """Wait for a G^0. It is as fit as the parent, so each generation picks it with probability rho."""
        rho = self.parameters.restart
        self.skip(math.floor(self.rng.exponential() / -math.log1p(-rho)) + 1 if rho else math.inf)

    def fade(self, done: int) -> None:
        """From G^done to the star."""
        self.note()
        left = self.parameters.fade - done
        kept = max(0, left - (self.limit - self.generation)) / left
        if not kept:
            self.become(self.zero)
        elif kept < 1:
            self.mean, self.square, self.polynomial = self.mean * kept, self.square * kept, None
        self.skip(left)

    def run(self, genome: Genome, stop_early: bool) -> Ending:
        mixture = self.scheme.hypothesis(genome)
        for weight, polynomial in mixture:
            mean, square = self.moments(polynomial)
            self.mean, self.square = self.mean + weight * mean, self.square + weight * square
            self.polynomial = polynomial if weight == 1 else None
        self.note()
        try:
            while True:
                if genome.fading is not None:
                    self.fade(genome.fading)
                    genome = Genome()
                try:
                    if not genome.finished:
                        self.optimise(genome)
                        self.note()
                    if stop_early and self.loss <= self.scheme.epsilon:
                        return "reached"
                    self.idle()
                except _Restarted:
                    pass
                genome = replace(genome, fading=0)
                self.restarts += 1
        except _Ended as end:
            return end.ending


def simulate(
    scheme: Scheme,
    *,
    start: Genome | None = None,
    generations: int | None = None,
    seed: Seed = 0,
    stop_early: bool = True,
    budget: float = math.inf,
    progress: Progress | None = None,
) -> Run:
    """Run the scheme from `start` (the star by default) for `generations` (the proof's g by default).

    With `stop_early` the run ends at the first finished genome whose expected loss is at most epsilon. It
    also ends once `budget` estimates have been drawn.
    """
    start = start or Genome()
    if not 0 <= (start.fading or 0) < scheme.parameters.fade:
        raise InputError(
            f"the genome's `fading` is {start.fading}; give one from 0 to {scheme.parameters.fade - 1}"
        )
    generations = scheme.parameters.generations if generations is None else generations
    require_whole("generations", generations, least=0)
    lineage = _Lineage(scheme, generator(seed), generations, budget, progress)
    ending = lineage.run(start, stop_early)
    loss = lineage.loss
    return Run(
        ending=ending,
        reached=ending != "aborted" and loss <= scheme.epsilon,
        generations=lineage.generation,
        loss=loss,
        coefficients=lineage.polynomial,
        curve=lineage.curve.ending_at(lineage.generation, loss),
        evaluations=lineage.evaluations,
        largest_coefficient=lineage.largest,
        restarts=lineage.restarts,
        approximations=(
            NORMAL_LAW,
            *([POISSON_LAW] if lineage.rule.pool_size > LARGEST_BINOMIAL else []),
            *([SKIPPED] if lineage.skipped else []),
            *stand_in(scheme.problem),
            *scheme.problem.approximations,
        ),
    )
