"""Theorem 12, continued: a step that its proof omits, and the bloat that its fitness prevents."""

from statistics import fmean

from evoproof import Run, Series, machines

from .theorem_12 import result

CLIMBING = [
    "m >= m0",
    "Delta(m0) >= 0",
    "all(fit(i) >= entry, i, m0, inf)",
    "all(Delta(i + 1) == cases(fit(i + 1) > Delta(i), Delta(i) + 1, Delta(i)), i, m0, inf)",
]

result.claim(
    "theorem-12-threshold",
    "While the best fitness stays above a level, Delta climbs to that level",
    int=["m", "m0"],
    real=["entry"],
    function=["fit", "Delta"],
    assume=CLIMBING,
    show="Delta(m) >= min(entry, m - m0)",
    note="The last assumption is the algorithm's last bullet.",
)
result.claim(
    "theorem-12-joins",
    "So a better program is admitted after finitely many rounds",
    int=["m", "m0"],
    real=["entry"],
    function=["fit", "Delta"],
    assume=[*CLIMBING, "m >= m0 + entry"],
    show="entry <= min(Delta(m), fit(m))",
    uses=["theorem-12-threshold(m = m, m0 = m0)"],
    note=(
        "`entry` is `c(0, |f*|)`, which is at most the true fitness of `f*`. If no optimal program "
        "ever joined, the best fitness would stay above that from some round `m0` on. Then `f*` "
        "passes the first bullet's test."
    ),
    fills="That the optimal program joins the population",
    fault="The optimal program is not shown to join",
    source="end of the proof",
    printed=r"fit_m(f) \le fit_m(f^*) \le K",
    comment=(
        "The proof shows that some correct program joins the population, and then uses $fit_m(f^*)$ "
        "as if the optimal one had."
    ),
    defence="It does join, by the argument already used for H1.",
    remedy=(
        r"Add that otherwise the best fitness would stay above $c(0, |f^*|)$, so $\Delta_m$ would rise "
        "until $f^*$ is admitted."
    ),
)


@result.experiment(
    "theorem-12-bloat",
    "Ordinary genetic programming bloats without the size term",
    aside=True,
    note=(
        "Selection is on errors first and on the fitness second. Crossover and mutation do not favour growth."
    ),
)
def bloat(run: Run) -> str:
    sample = machines.examples_of(lambda bits: bits[-1:], machines.bit_strings(3))
    seeds, generations = range(12 if run.thorough else 3), 40
    sizes = {}
    for name, criterion in {"time + size": lambda a, b: a + b, "time alone": lambda a, b: a}.items():
        runs = [
            machines.genetic_programming(
                sample, seed=seed, generations=generations, fitness=criterion, population_size=40
            )
            for seed in seeds
        ]
        sizes[name] = [fmean(each.mean_size for each in together) for together in zip(*runs, strict=True)]
    run.plot(
        "The mean size in the population, when learning the input's last bit",
        [Series(name, range(generations), curve) for name, curve in sizes.items()],
        x_label="generation",
        y_label="states",
    )
    assert sizes["time alone"][-1] > 2 * sizes["time + size"][-1]
    return f"{len(seeds)} seeds and {generations} generations, after which the mean size is more than double"


result.remark(
    "The constant in `O(L(m))` is the whole population. With `c(a, b) = a + b`, parity's optimum exceeds 3, "
    "which admits all 65,548,320,768 tables of three states; this is why the runs weigh size heavily."
)
result.remark(
    r"$L$ names both the cutoff and the true fitness. In $fit_m(f) \le fit_m(f^*)$, the left side "
    "should have $f_m$.",
    kind="typo",
)
result.remark("The limit, like those of Lemma 13, should be said to hold almost surely.", kind="typo")
