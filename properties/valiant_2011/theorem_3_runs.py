"""The simulations behind Theorem 3's steps, which import this only when they run."""

import math
from itertools import product

from evoproof import Frequency, Run, Violation
from evoproof.evolution import (
    FiniteSupport,
    Polynomials,
    Problem,
    Repairs,
    draw_problem,
    noise_parameters,
)

from .instances import guarantee, noise_run


def runs_at_the_target(run: Run, *, repaired: bool) -> Frequency:
    line = Polynomials(inputs=1, outputs=1, degree=1, radius=5)
    problem = Problem(line, target=[1, -2], distribution=FiniteSupport([[-5], [5]]))
    repairs = Repairs.ALL if repaired else ~Repairs.LOSS_BOUND
    run.note(
        "Lines with `r = 5`, tested at `-5` and `5`. Each run descends to `ε = 0.1` and must then stay there."
    )
    runs = [noise_run(problem, 0.1, run.rng(trial), repairs=repairs, stay=200) for trial in range(24)]
    run.note(f"{sum(each.ending == 'aborted' for each in runs)} of {len(runs)} runs aborted.")
    return guarantee(runs, 0.1)


def selection_against_the_worst_errors(run: Run, *, repaired: bool) -> str:
    problem = draw_problem(Polynomials(inputs=1, outputs=1, degree=1))
    chosen = noise_parameters(problem, 0.1, repairs=Repairs.ALL if repaired else ~Repairs.BOTH_ERRORS)
    for parent, idle, good in product((-0.999, 0, 0.999), repeat=3):
        changes = [(idle - parent) * chosen.accuracy, (good - parent) * chosen.accuracy - chosen.gain]
        if chosen.rule.choose(changes, [10**9, 1], run.rng()) != 1:
            raise Violation(
                "a child with no gain survived beside one with Lemma 2's; errors are in units of the "
                "accuracy",
                parent_error=parent,
                idle_child_error=idle,
                good_child_error=good,
            )
    return "one good child among idle ones, with each error 0 or at either limit of the accuracy"


def drift_from_the_target(run: Run) -> str:
    space, trials = Polynomials(inputs=7, outputs=1, degree=1), 100
    problem = Problem(space, target=[-1] * 8, distribution=FiniteSupport([[0] * 7]))
    runs = [noise_run(problem, 0.1, run.rng(trial), stay=0) for trial in range(trials)]
    assert all(each.reached for each in runs)
    diameter = 2 * math.sqrt(space.dimension)
    ends = [each.coefficients for each in runs if each.coefficients is not None]
    outside = sum(math.dist(end, problem.target) > diameter for end in ends)
    run.note(f"{outside} of the {trials} runs ended farther from the target than the diameter of the class.")
    assert outside
    return f"{trials} runs from the far corner, for affine maps of 7 inputs tested at 0 alone"
