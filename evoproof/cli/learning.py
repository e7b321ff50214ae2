"""The three learners behind `evoproof machine learn`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from evoproof import machines
from evoproof.cli.fitness import read_fitness
from evoproof.errors import InputError
from evoproof.machines import Example, Machine
from evoproof.machines.pictures import bloat_figure, picture_saver

SIZE_FIRST = "(time + 1) * 4^size"
# Theorem 12 admits every table whose size alone costs less than the best fitness, so size must be dear.
FOR_A_POPULATION = "time + 8*size"
CUTOFFS: dict[str, Callable[[int], int]] = {"log": int.bit_length, "linear": int}
SPARE_STEPS = 20


@dataclass
class Found:
    """A learner's machine, with its own keys for the JSON and its own sentences."""

    machine: Machine
    fitness: str
    steps: int
    """The machine is judged on runs of at most this many steps."""
    lines: list[str]
    data: dict[str, Any]


def _time_to_reply(sample: list[Example]) -> int:
    return SPARE_STEPS + 2 * max(len(x) + len(y) for x, y in sample)


def by_search(sample: list[Example], fitness: str | None, *, effort: int = 1) -> Found:
    """Theorem 11."""
    formula = fitness or SIZE_FIRST
    learned = machines.learn(sample, fitness=read_fitness(formula), effort=effort * machines.DEFAULT_EFFORT)
    lines = [
        f"No machine of any size has a lower {fitness or '(mean time + 1) * 4^states'}."
        if learned.optimal
        else "It is the best one found; --effort 10 searches longer for a smaller or faster one."
    ]
    if learned.may_memorise:
        lines.append(
            "It is large for so few examples, and may only have memorised them. Short inputs help most."
        )
    data = {"optimal": learned.optimal, "may_memorise": learned.may_memorise}
    return Found(learned.machine, formula, machines.DEFAULT_STEPS, lines, data)


def by_population(
    sample: list[Example],
    fitness: str | None,
    *,
    rounds: int = 50,
    seed: int = 0,
    cutoff: str = "linear",
    printed: bool = False,
) -> Found:
    """Theorem 12, on examples drawn uniformly from the sample."""
    if cutoff not in CUTOFFS and not (cutoff.isdecimal() and len(cutoff) < 10):
        raise InputError(f"--cutoff {cutoff}: give log, linear or a number of steps.")
    formula, limit = fitness or FOR_A_POPULATION, CUTOFFS.get(cutoff, lambda _: int(cutoff))
    drawn = Random(seed).choices(sample, k=rounds)
    history = list(
        machines.population_algorithm(
            drawn, fitness=read_fitness(formula), cutoff=limit, forget_errors=printed
        )
    )
    last = history[-1]
    if last.best is None:
        raise InputError(f"No machine has a finite fitness after round {rounds:,}; allow more --rounds.")
    since = 1 + max((each.number for each in history if each.best != last.best), default=0)
    lines = [
        f"It has been the best since round {since:,} of {rounds:,}. The population has admitted "
        f"{last.population:,} tables, and the last round cut their runs off at {limit(rounds):,} steps."
    ]
    records = [
        {"machine": each.best and str(each.best), "threshold": each.threshold, "population": each.population}
        for each in history
    ]
    return Found(last.best, formula, max(limit(rounds), _time_to_reply(sample)), lines, {"history": records})


def by_genetic_programming(
    sample: list[Example],
    fitness: str | None,
    *,
    rounds: int = 100,
    seed: int = 0,
    plot: Path | None = None,
) -> Found:
    """With a plot, the same run is repeated under a fitness that ignores size."""
    save = plot and picture_saver(plot)
    formula, steps = fitness or SIZE_FIRST, _time_to_reply(sample)
    histories = {
        name: list(
            machines.genetic_programming(
                sample, seed=seed, generations=rounds, fitness=read_fitness(name), steps=steps
            )
        )
        for name in dict.fromkeys([formula, "time"] if save else [formula])
    }
    sizes = {name: [each.mean_size for each in history] for name, history in histories.items()}
    if save:
        save(bloat_figure(sizes))
    lines = [
        f"Under the fitness {name}, the mean size in generation {rounds:,} is {curve[-1]:.3g} states."
        for name, curve in sizes.items()
    ]
    records = [
        {"machine": str(each.best), "errors": each.errors, "mean_size": each.mean_size}
        for each in histories[formula]
    ]
    return Found(histories[formula][-1].best, formula, steps, lines, {"history": records})


LEARNERS: dict[str, Callable[..., Found]] = {
    "search": by_search,
    "population": by_population,
    "genetic": by_genetic_programming,
}
