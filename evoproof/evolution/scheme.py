"""Lemma 1's mutation algorithm, with Theorem 1's reinitialisation: any weak optimiser, run by selection."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from evoproof.errors import InputError
from evoproof.evolution.parameters import Repairs, scheme_parameters
from evoproof.evolution.problem import Problem
from evoproof.evolution.values import Array
from evoproof.evolution.weak import BinarySearch, PrintedBinarySearch, WeakOptimiser

FINEST_RELATIVE_ACCURACY = 2.0**-52


@dataclass(frozen=True, kw_only=True)
class Genome:
    """A genome of the scheme. `Genome()` is the initial one, the paper's star."""

    seed: int | None = None
    """Stands for the T random bits."""
    bits: bytes = b""
    """z, one 0 or 1 for each comparison so far."""
    output: tuple[float, ...] | None = None
    """The polynomial that a finished genome computes."""
    declined: bool = False
    """Finished, but still the mixture: the optimiser's output was no improvement on it."""
    fading: int | None = None
    """The i of G^i: how many of the c steps of reinitialisation are done."""

    @property
    def finished(self) -> bool:
        return self.declined or self.output is not None


Mixture = list[tuple[float, Array]]
"""Polynomials with the probability of answering by each. Otherwise the answer is 0."""


class _Unanswered(Exception):
    """Stops a replay at the first comparison that the genome has no bit for."""


class Scheme:
    """The mutation algorithm for `optimiser`, with the parameters of the proof.

    `mutate` and `estimate` are the definitions, for `SelNB.select` at small sizes. `simulate` samples the
    same lineage at full size. Mutation uses the class and the bound b, never the target or the distribution.
    """

    def __init__(
        self,
        problem: Problem,
        optimiser: WeakOptimiser,
        *,
        epsilon: float,
        reinitialise: bool = True,
        repairs: Repairs = Repairs.ALL,
    ) -> None:
        self.problem, self.optimiser, self.epsilon, self.repairs = problem, optimiser, epsilon, repairs
        bound = problem.loss_bound
        if optimiser.accuracy < bound * FINEST_RELATIVE_ACCURACY:
            raise InputError(
                f"the optimiser needs losses up to {bound:.3g} to within {optimiser.accuracy:.1e}, which is "
                "beyond double precision; raise epsilon, or lower the number of coefficients or the radius"
            )
        search = BinarySearch if Repairs.SEARCH in repairs else PrintedBinarySearch
        self.search = search(bound, min(optimiser.accuracy, bound / 2))
        self.parameters = scheme_parameters(
            bound=bound,
            margin=self.search.margin,
            comparisons=optimiser.calls * self.search.rounds,
            epsilon=epsilon,
            reinitialise=reinitialise,
            repairs=repairs,
        )
        self._inverted = Repairs.ANSWER_BIT in repairs

    def weight(self, threshold: float) -> float:
        """The probability with which a child that records a 1 answers by the queried polynomial."""
        return self.parameters.rule.tolerance / abs(threshold)

    @staticmethod
    def common_bit(threshold: float) -> int:
        return 1 if threshold > 0 else 0

    def reads_as_above(self, bit: int) -> bool:
        """The comparison's answer. Selection records a 1 where the loss is low."""
        return bool(bit) != self._inverted

    def optimise(self, seed: int, record: Callable[[Array], Callable[[float], int]]) -> Array:
        """The algorithm A. For each polynomial it asks about, `record` gives the bit for each threshold."""
        space, calls = self.problem.space, 0

        def oracle(point: Array) -> float:
            nonlocal calls
            if (calls := calls + 1) > self.optimiser.calls:
                raise InputError(
                    f"the optimiser made more than its {self.optimiser.calls} calls; raise `calls`"
                )
            bit = record(space.member("the optimiser's query", point))
            return self.search.value(lambda threshold: self.reads_as_above(bit(threshold)))

        output = self.optimiser.minimise(oracle, np.random.default_rng(seed))
        return space.member("the optimiser's output", output)

    def _replay(self, genome: Genome) -> tuple[Mixture, float | Array]:
        """The mixture that the bits spell, and what comes next: a threshold, or the optimiser's output."""
        mixture: Mixture = []
        bits = iter(genome.bits)

        def read(polynomial: Array, threshold: float) -> int:
            if (bit := next(bits, None)) is None:
                raise _Unanswered(threshold)
            if bit:
                mixture.append((self.weight(threshold), polynomial))
            return bit

        assert genome.seed is not None
        try:
            return mixture, self.optimise(genome.seed, lambda polynomial: partial(read, polynomial))
        except _Unanswered as query:
            return mixture, float(query.args[0])

    def hypothesis(self, genome: Genome) -> Mixture:
        """The random function that a genome computes."""
        if genome.output is not None:
            mixture = [(1.0, self.problem.space.member("the genome's output", genome.output))]
        else:
            mixture = [] if genome.seed is None else self._replay(genome)[0]
        kept = 1 - (genome.fading or 0) / self.parameters.fade
        return [(kept * weight, polynomial) for weight, polynomial in mixture]

    def final_children(self, genome: Genome, output: Array) -> tuple[Genome, Genome]:
        """The common and the rare child once the optimiser has its output."""
        jump = Genome(output=tuple(output.tolist()))
        return (replace(genome, declined=True) if Repairs.FINAL_JUMP in self.repairs else jump), jump

    def restart_probability(self, *, finished: bool) -> float:
        return self.parameters.restart if finished or Repairs.IDLE_RESTART not in self.repairs else 0.0

    def mutate(self, genome: Genome, count: int, rng: np.random.Generator) -> list[Genome]:
        """`count` independent children."""
        if genome.fading is not None:
            done = genome.fading + 1 == self.parameters.fade
            return [Genome() if done else replace(genome, fading=genome.fading + 1)] * count
        if genome.finished:
            children = [genome] * count
        elif genome.seed is None:
            children = [Genome(seed=seed) for seed in rng.integers(2**63, size=count).tolist()]
        else:
            _, upcoming = self._replay(genome)
            if isinstance(upcoming, float):
                bit = self.common_bit(upcoming)
                common, rare = (replace(genome, bits=genome.bits + bytes([z])) for z in (bit, 1 - bit))
            else:
                common, rare = self.final_children(genome, upcoming)
            children = [rare if heads else common for heads in rng.random(count) < self.parameters.rare]
        for index in np.flatnonzero(rng.random(count) < self.restart_probability(finished=genome.finished)):
            children[index] = replace(children[index], fading=0)
        return children

    def loss_law(self, genome: Genome) -> tuple[Array, Array]:
        """The values that a genome's loss on one input can take, and their probabilities."""
        mixture = self.hypothesis(genome)
        zero = (max(0.0, 1 - sum(weight for weight, _ in mixture)), np.zeros(self.problem.space.dimension))
        weights, polynomials = zip(*mixture, zero, strict=True)
        table = self.problem.losses(np.array(polynomials))
        return table.ravel(), np.outer(weights, self.problem.support.weights).ravel()

    def estimate(self, genomes: list[Genome], rng: np.random.Generator) -> list[float]:
        """An empirical performance for each genome, from a fresh sample."""
        size = self.parameters.rule.sample_size
        return [
            float(losses @ rng.multinomial(size, law)) / size for losses, law in map(self.loss_law, genomes)
        ]
