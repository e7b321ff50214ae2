"""The Fact inside the proof of Lemma 2, for every dimension."""

from evoproof import Frequency, Result, Run

result = Result(
    "Fact",
    "A cap holds a quarter of the ball",
    statement="At least `1/4` of the unit ball in `k` dimensions has first coordinate above `1/(3*sqrt(k))`.",
)

# The slice at x is a ball of dimension k - 1 and radius sqrt(1 - x^2), so this is its relative volume.
SLICE = "(1 - x^2)^((k - 1)/2)"
VOLUMES = {
    "half": f"integral({SLICE}, x, 0, 1)",
    "slab": f"integral({SLICE}, x, 0, a)",
    "cap": f"integral({SLICE}, x, a, 1)",
}

result.claim(
    "fact-slice",
    "The slices shrink no faster than a parabola",
    int=["k"],
    real=["x"],
    assume=["k >= 1", "0 <= x <= 1"],
    show=f"{SLICE} >= (1 - x^2)^(k - 1) >= 1 - (k - 1)*x^2",
    note=(
        "The slice at `x` is a ball of dimension `k - 1` and radius `sqrt(1 - x^2)`, so the left side "
        "is its volume relative to the middle slice. Its integrals below are volumes in the same "
        "unit."
    ),
)
result.claim(
    "fact-slab",
    "So a slab of width a has at least the parabola's volume",
    int=["k"],
    real=["a"],
    let=VOLUMES,
    assume=["k >= 1", "0 <= a <= 1"],
    show="slab >= integral(1 - (k - 1)*x^2, x, 0, a)",
    uses=["fact-slice(k = k)"],
)
result.claim(
    "fact-parts",
    "A slab has volume at most a, and is part of the half ball",
    int=["k"],
    real=["a"],
    let=VOLUMES,
    assume=["k >= 1", "0 <= a <= 1"],
    show="cap >= half - a and half >= slab",
)
result.claim(
    "fact-density",
    "The density of the first coordinate is at most 3 k √k/(4k + 2)",
    int=["k"],
    let={"half": VOLUMES["half"]},
    assume=["k >= 1"],
    show="half > 0 and 1/(2*half) <= 3*k*sqrt(k)/(4*k + 2)",
    uses=["fact-slab(k = k, a = 1/sqrt(k))", "fact-parts(k = k, a = 1/sqrt(k))"],
)
result.claim(
    "fact-share",
    "So the cap that begins at a holds half of the ball, less a times that density",
    int=["k"],
    real=["a"],
    let=VOLUMES,
    assume=["k >= 1", "0 <= a <= 1"],
    show="half > 0 and cap/(2*half) >= 1/2 - a * 3*k*sqrt(k)/(4*k + 2)",
    uses=["fact-density(k = k)", "fact-parts(k = k, a = a)"],
)
result.claim(
    "fact",
    "The cap holds more than a quarter of the ball, in every dimension",
    int=["k"],
    let={"a": "1/(3*sqrt(k))"} | VOLUMES,
    assume=["k >= 1"],
    show="cap/(2*half) > 1/4",
    uses=["fact-share(k = k, a = 1/(3*sqrt(k)))"],
    states_result=True,
)


@result.statistical("fact-sampled", "Sampling the ball agrees", aside=True)
def sampled(run: Run) -> list[Frequency]:
    from evoproof.evolution import unit_ball

    trials, observations = 10**6 if run.thorough else 20_000, []
    for k in (1, 2, 3, 10, 56):
        inside = sum(
            int((unit_ball(10_000, k, run.rng(k, block))[:, 0] > 1 / (3 * k**0.5)).sum())
            for block in range(trials // 10_000)
        )
        observations.append(Frequency(f"in the cap, k = {k}", inside, trials, at_least=1 / 4))
    return observations
