"""The simulations behind Lemma 1's steps, which import this only when they run."""

from collections.abc import Callable
from itertools import product

import numpy as np
from hypothesis import strategies as st

from evoproof import Frequency, Run, Violation
from evoproof.evolution import (
    L1,
    BinarySearch,
    Oracle,
    Polynomials,
    PrintedBinarySearch,
    Problem,
    Repairs,
    Scheme,
    WeakOptimiser,
    draw_problem,
    ellipsoid_scheme,
    norm_loss,
    simulate,
)

from .instances import CONVEX_LOSSES, for_all, guarantee, problems, vectors


def search_against_every_oracle(*, repaired: bool, largest: int) -> str:
    for bound in range(2, largest + 1):
        search = (BinarySearch if repaired else PrintedBinarySearch)(bound, 1)
        for eighths, whims in product(
            range(-8 * bound, 8 * bound + 1), product((False, True), repeat=search.rounds)
        ):
            value, free = eighths / 8, list(whims)

            def above(
                threshold: float, value: float = value, free: list[bool] = free, margin: float = search.margin
            ) -> bool:
                return free.pop() if abs(value - threshold) < margin else value > threshold

            if abs((found := search.value(above)) - value) >= 1:
                raise Violation("the search is off by μ or more", b=bound, μ=1, value=value, found=found)
    return f"every legal oracle, for b/μ from 2 to {largest} and every value on a grid of μ/8"


def ellipsoid_from_the_star(run: Run, *, repaired: bool) -> Frequency:
    repairs = Repairs.ALL if repaired else ~Repairs.ANSWER_BIT
    trials = 45 if repaired else 15
    run.note(f"The ellipsoid method, on {trials} random lines under squared loss.")
    problems = (
        draw_problem(Polynomials(inputs=1, outputs=1, degree=1), seed=run.rng(n)) for n in range(trials)
    )
    schemes = (ellipsoid_scheme(each, epsilon=0.02, reinitialise=False, repairs=repairs) for each in problems)
    return guarantee([simulate(scheme, seed=run.rng("run", n)) for n, scheme in enumerate(schemes)], 0.02)


def ellipsoid_on_the_zero_target(run: Run, *, repaired: bool) -> Frequency:
    problem = draw_problem(Polynomials(inputs=1, outputs=1, degree=1), target=[0, 0], loss=L1)
    repairs = Repairs.ALL if repaired else ~Repairs.FINAL_JUMP
    scheme = ellipsoid_scheme(problem, epsilon=0.05, reinitialise=False, repairs=repairs)
    runs = [simulate(scheme, seed=run.rng(trial)) for trial in range(30 if repaired else 10)]
    aborts = sum(each.ending == "aborted" for each in runs)
    run.note(f"The ellipsoid method, with the zero line as the target: {aborts} of {len(runs)} runs aborted.")
    return guarantee(runs, 0.05)


def selection_as_an_oracle(run: Run) -> Callable[..., Frequency]:
    @for_all(
        problem=problems(most_coefficients=6, losses=[*CONVEX_LOSSES, norm_loss(0.5)]),
        queries=st.lists(vectors(6), min_size=1, max_size=4),
        mu=st.sampled_from([0.1, 1e-3, 1e-7]),
    )
    def test(problem: Problem, queries: list[list[float]], mu: float) -> Frequency:
        asked = problem.space.radius * np.array(queries)[:, : problem.space.dimension]
        excess = problem.expected_losses(asked) - problem.expected_loss(0 * problem.target)
        right: list[bool] = []

        def ask_all(oracle: Oracle, rng: np.random.Generator) -> list[float]:
            right.append(bool((abs([oracle(query) for query in asked] - excess) < mu).all()))
            return [0] * problem.space.dimension

        optimiser = WeakOptimiser(minimise=ask_all, accuracy=mu, calls=len(asked))
        scheme = Scheme(problem, optimiser, epsilon=0.01, reinitialise=False)
        for trial in range(8):
            simulate(scheme, seed=run.rng(problem, queries, mu, trial))
        return Frequency("every value is within μ", sum(right), 8, at_least=0.99)

    return test
