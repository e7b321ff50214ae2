"""Experiments on the conjecture about L_c losses, and on the remark that L1 needs backward steps."""

from collections.abc import Sequence

from evoproof import Frequency, Result, Run, Series, binomial_interval

result = Result(
    "Conjecture",
    "Noise also works for other norms",
    conjecture=True,
    statement=(
        "Wide-scale noise may evolve polynomials under the `c`-norm of the error for every `c > 0`. Under "
        "L1, steps that make the loss worse seem to be essential."
    ),
    rests_on=["Definitions 1-5", "Definitions 9-10"],
)


def share_reached(label: str, hits: Sequence[float], horizons: Sequence[int]) -> Series:
    """How many runs had reached ε by each horizon, with exact 95% intervals."""
    counts = [sum(hit <= horizon for hit in hits) for horizon in horizons]
    low, high = zip(*(binomial_interval(count, len(hits)) for count in counts), strict=True)
    return Series(label, horizons, [count / len(hits) for count in counts], low, high)


def interval(successes: int, trials: int) -> str:
    return "{:.2f} to {:.2f}".format(*binomial_interval(successes, trials))


@result.statistical(
    "c-norms",
    "Runs reach ε under the c-norm, for c from 1/2 to 4",
    source="Section 4, first paragraph",
    note=(
        "Random affine targets with two outputs (with one, all the norms agree), on 32 random points, with "
        "`ε = 0.05`. No proof supplies parameters, so all norms share one untuned choice: tolerance `ε/k`, "
        "pool 200, scales from `1e-9` to 1, and near-exact estimates. `c = 1/4` is much slower; "
        "`--thorough` shows it, but does not judge it."
    ),
)
def norms(run: Run) -> list[Frequency]:
    from evoproof.evolution import Polynomials, SelNB, WideScaleNoise, descend, draw_problem, norm_loss

    inputs, trials, longest = (2, 50, 3000) if run.thorough else (1, 24, 200)
    space, noise = Polynomials(inputs=inputs, outputs=2, degree=1), WideScaleNoise(1e-9, 1)
    rule = SelNB(tolerance=0.05 / space.dimension, pool_size=200, sample_size=10**30)
    horizons = [horizon for horizon in (5, 10, 20, 30, 50, 100, 200, 500, 1000, 3000) if horizon <= longest]
    curves, rows, observations = [], [], []
    for c in [4, 2, 1, 0.5, *[0.25] * run.thorough]:
        runs = []
        for trial in range(trials):
            rng = run.rng(trial)
            problem = draw_problem(space, loss=norm_loss(c), seed=rng)
            runs.append(
                descend(
                    problem, noise, rule, start=space.draw(rng), epsilon=0.05, generations=longest, seed=rng
                )
            )
        hits = [each.generations if each.reached else float("inf") for each in runs]
        reached = sum(each.reached for each in runs)
        curves.append(share_reached(f"c = {c:g}", hits, horizons))
        rows.append(
            [f"{c:g}", reached, interval(reached, trials), sum(each.ending == "aborted" for each in runs)]
        )
        if c >= 0.5:
            observations.append(Frequency(f"reaches ε, c = {c:g}", reached, trials, at_least=1 / 2))
    caption = f"{trials} runs for each norm, with {space.dimension} coefficients"
    run.plot(
        f"{caption}, and 95% intervals", curves, x_label="generations", y_label="share within ε", log_x=True
    )
    run.table(
        f"{caption}, after {longest:,} generations", ["c", "reached ε", "95% interval", "aborted"], rows
    )
    return observations


@result.statistical(
    "c-backtracking",
    "On a ridge, L1 needs backward steps and squared loss does not",
    source="Introduction, last paragraph",
    note=(
        "Affine maps with two outputs, tested at 0 and at each unit vector. The start is wrong at 0 alone, "
        "and mending that disturbs every other point unless all the coefficients move together. The "
        "monotone variant never takes a child whose estimate is above the parent's."
    ),
)
def backtracking(run: Run) -> list[Frequency]:
    from itertools import product

    import numpy as np

    from evoproof.evolution import (
        L1,
        SQUARED,
        FiniteSupport,
        Polynomials,
        Problem,
        SelNB,
        WideScaleNoise,
        descend,
    )

    inputs, trials, longest = (4, 20, 12_000) if run.thorough else (3, 12, 2000)
    space, noise = Polynomials(inputs=inputs, outputs=2, degree=1), WideScaleNoise(1e-3, 1)
    support, start = FiniteSupport(np.eye(inputs + 1, inputs)), np.tile([1] + [-1] * inputs, 2)
    horizons = np.geomspace(20, longest, 13).round().astype(int).tolist()
    curves, rows, observations = [], [], []
    for loss, monotone in product((L1, SQUARED), (False, True)):
        problem = Problem(space, target=-start, distribution=support, loss=loss)
        rule = SelNB(tolerance=0.03, pool_size=50, sample_size=10**30, monotone=monotone)
        runs = [
            descend(problem, noise, rule, start=start, epsilon=0.1, generations=longest, seed=run.rng(trial))
            for trial in range(trials)
        ]
        label = f"{'L1' if loss is L1 else 'squared'}, {'monotone' if monotone else 'SelNB'}"
        reached = sum(each.reached for each in runs)
        hits = [each.generations if each.reached else float("inf") for each in runs]
        curves.append(share_reached(label, hits, horizons))
        rows.append(
            [label, reached, interval(reached, trials), float(np.median([each.loss for each in runs]))]
        )
        # With this margin, the data must put the probability on the claimed side of 1/2.
        claim = {"at_most": 1 / 4} if loss is L1 and monotone else {"at_least": 3 / 4}
        observations.append(Frequency(f"reaches ε: {label}", reached, trials, margin=1 / 4, **claim))
    caption = f"{trials} runs each, with {space.dimension} coefficients and ε = 0.1"
    run.plot(
        f"{caption}, and 95% intervals", curves, x_label="generations", y_label="share within ε", log_x=True
    )
    run.table(
        f"{caption}, after {longest:,} generations",
        ["Loss and rule", "reached ε", "95% interval", "median loss"],
        rows,
    )
    return observations
