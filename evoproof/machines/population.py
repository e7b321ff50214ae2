"""Theorem 12's algorithm, on the complete population of every size that it admits."""

import math
from array import array
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from evoproof.errors import InputError
from evoproof.machines import compiler, loops
from evoproof.machines.bits import require_range, to_cells
from evoproof.machines.criteria import Fitness, Value
from evoproof.machines.enumeration import MOST_STEPS
from evoproof.machines.examples import Example, checked_sample
from evoproof.machines.machine import Machine, all_states, count_machines

if TYPE_CHECKING:
    from numpy import bool_, int64
    from numpy.typing import NDArray

MOST_STATES = 2
"""Three states would add 6.6e10 tables to the population."""


class Round(NamedTuple):
    """The algorithm after example m."""

    number: int
    best: Machine | None
    """f_m; None while no member has a finite fitness."""
    fitness: Value | float
    """fit_m(f_m), exact or infinite."""
    threshold: int
    """Delta_m."""
    population: int
    """|Pop_m|."""


def population_algorithm(
    examples: Iterable[tuple[str, str]],
    *,
    fitness: Fitness,
    cutoff: Callable[[int], int],
    forget_errors: bool = False,
) -> Iterator[Round]:
    """One round for each example; round m simulates every member for `cutoff(m)` steps, L(m) in the paper.

    With `forget_errors` it runs as printed: a wrong reply makes a fitness infinite for that round only.
    By default it stays infinite. Three things that the paper leaves undefined are read the same way in both:
    Pop_m uses Delta_(m-1), an empty population has infinite fitness, and a member's mean time starts when
    it joins. Ties go to the first machine in the enumeration.
    """
    cohorts: list[_Cohort] = []
    last = Round(0, None, 0, 1, 0)
    for number, pair in enumerate(examples, start=1):
        (example,) = checked_sample([pair], [f"example {number}"])
        steps = cutoff(number)
        require_range(steps, f"The cutoff of round {number}", 0, MOST_STEPS)
        while fitness(Fraction(0), len(cohorts) + 1) <= min(last.threshold, last.fitness):
            if len(cohorts) == MOST_STATES:
                raise InputError(
                    f"Round {number} admits {count_machines(MOST_STATES + 1):,} more tables, "
                    "which is past the limit. Use a fitness that weighs size more heavily."
                )
            cohorts.append(_Cohort(len(cohorts) + 1, forget_errors))
        leaders = [leader for cohort in cohorts if (leader := cohort.examine(example, steps))]
        scored = [(fitness(mean_time, machine.size), machine) for mean_time, machine in leaders]
        value, best = min(scored, key=lambda score: score[0]) if scored else (math.inf, None)
        population = sum(count_machines(cohort.size) for cohort in cohorts)
        threshold = last.threshold + 1 if value > last.threshold else last.threshold
        last = Round(number, best, value, threshold, population)
        yield last


def truncated_means(times: Iterable[float], *, cutoff: Callable[[int], float]) -> Iterator[float]:
    """Lemma 13's e_m for m = 1, 2, ...: the mean of the first m times, the i-th cut off at `cutoff(i)`."""
    totals = accumulate(min(time, cutoff(number)) for number, time in enumerate(times, start=1))
    return (total / number for number, total in enumerate(totals, start=1))


class _Cohort:
    """All the tables of one size, as their places in `all_machines`. They join in the same round."""

    def __init__(self, size: int, forget_errors: bool) -> None:
        import numpy

        self.size, self.forget_errors, self.rounds = size, forget_errors, 0
        self.states = all_states(size)
        self.rows = array("q", (word for state in self.states for word in Machine((state,) * size).table))
        self.members = numpy.arange(count_machines(size), dtype=numpy.int64)
        self.total_times = numpy.zeros_like(self.members)
        self.outcomes = lru_cache(maxsize=2**24 // len(self.members))(self._simulate)

    def examine(self, example: Example, steps: int) -> tuple[Fraction, Machine] | None:
        """Score one more example. Returns the fastest member still in the running, after its mean time."""
        times, wrong = self.outcomes(example, steps)
        self.rounds += 1
        self.total_times += times
        members, totals = self.members[~wrong], self.total_times[~wrong]
        if len(members) < len(self.members) and not self.forget_errors:
            self.members, self.total_times = members, totals
            self.outcomes.cache_clear()
        if not len(members):
            return None
        leader, base = totals.argmin(), len(self.states)
        digits = (int(members[leader]) // base**place % base for place in reversed(range(self.size)))
        return Fraction(int(totals[leader]), self.rounds), Machine(tuple(self.states[d] for d in digits))

    def _simulate(self, example: Example, steps: int) -> "tuple[NDArray[int64], NDArray[bool_]]":
        import numpy

        count = len(self.members)
        times, wrong = array("q", [0]) * count, bytearray(count)
        compiler.best(loops.run_tables, count * (steps // 2 + 1))(
            self.rows,
            array("q", self.members.tobytes()),
            array("q", [0]) * (self.size * loops.ROW),
            bytearray(2 * steps + 1),
            to_cells(example.input),
            bytearray(steps),
            to_cells(example.output),
            times,
            wrong,
        )
        return numpy.frombuffer(times, numpy.int64), numpy.frombuffer(wrong, numpy.bool_)
