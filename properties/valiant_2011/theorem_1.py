"""Theorem 1: Lemma 1 with rare restarts, each of which takes c generations."""

from collections.abc import Callable

from evoproof import Frequency, Result, Run

result = Result(
    "Theorem 1",
    "Weak optimisation implies evolvability, from any start",
    statement=(
        "If the loss is polynomially bounded and weakly optimisable, the class is evolvable from any "
        "genome: now and then the genome fades to 0 by neutral steps, and Lemma 1's scheme starts afresh."
    ),
    rests_on=["Lemma 1"],
)

result.remark(
    "A round takes one generation more than `1 + T*β + 2*b/t`, for the mutation to the optimiser's output. "
    "This is harmless."
)

result.claim(
    "t1-window",
    "No restart falls in the last round, except with probability ε/2",
    int=["length"],
    real=["ε"],
    let={"ρ": "ε/(2*length)"},
    assume=["length >= 1", "0 < ε < 1"],
    show="1 - (1 - ρ)^length <= ε/2",
    note="`length` is the number of generations that one reinitialisation and one run of Lemma 1 take.",
)

WAITING = ["0 < ε < 1", "0 < ρ <= ε/2"]
result.claim(
    "t1-waiting",
    "After |1 + log ε|/ρ generations a restart has happened, except with probability ε/2",
    let={"g": "abs(1 + log(ε))/ρ"},
    assume=WAITING,
    show="(1 - ρ)^g <= ε/2",
    witness={"ε": "1/10", "ρ": "1/100"},
    expect="refuted",
    reason="false",
    severity="typo",
    fault="The bars in the number of generations are misplaced",
    source="first paragraph of the proof",
    printed=r"g = \frac{1}{\rho}|1 + \log \epsilon|",
    comment=(
        r"Since $\log \epsilon$ is negative, $|1 + \log \epsilon|$ is too small; it is $0$ at "
        r"$\epsilon = 1/e$."
    ),
    defence="With the bars moved, the calculation is right.",
    remedy=r"Write $1 + |\log \epsilon|$, in both places.",
)
result.claim(
    "t1-waiting-base-2",
    "The printed number of generations, with the logarithm in base 2",
    let={"g": "abs(1 + log2(ε))/ρ"},
    assume=WAITING,
    show="(1 - ρ)^g <= ε/2",
    expect="refuted",
    reason="false",
    aside=True,
    witness={"ε": "1/10", "ρ": "1/100"},
)
result.claim(
    "t1-waiting-repaired",
    "After (1 + |log ε|)/ρ generations a restart has happened, except with probability ε/2",
    let={"g": "(1 + abs(log(ε)))/ρ"},
    assume=WAITING,
    show="(1 - ρ)^g <= ε/2",
    repairs="t1-waiting",
)


def from_a_bad_genome(run: Run, *, repaired: bool) -> Frequency:
    from evoproof.evolution import Genome, Polynomials, Repairs, Scheme, WeakOptimiser, draw_problem, simulate

    from .instances import guarantee

    problem = draw_problem(Polynomials(inputs=1, outputs=1, degree=0), target=[1])
    perfect = WeakOptimiser(minimise=lambda oracle, rng: problem.target, accuracy=0.1, calls=1)
    repairs = ~Repairs.FAILURE_BUDGET & (Repairs.ALL if repaired else ~Repairs.WAITING_TIME)
    scheme, start = Scheme(problem, perfect, epsilon=0.5, repairs=repairs), Genome(output=(-1,))
    run.note(
        "The optimiser never errs, so only the timing of the restarts can fail. Each run lasts all `g` "
        "generations."
    )
    rng = run.rng()
    return guarantee([simulate(scheme, start=start, seed=rng, stop_early=False) for _ in range(600)], 0.5)


@result.statistical(
    "t1-waiting-run", "Simulated for the printed number of generations", expect="violated", aside=True
)
def printed_wait(run: Run) -> Frequency:
    return from_a_bad_genome(run, repaired=False)


@result.statistical("t1-waiting-run-repaired", "Simulated for the repaired number of generations", aside=True)
def repaired_wait(run: Run) -> Frequency:
    return from_a_bad_genome(run, repaired=True)


result.claim(
    "t1-fading",
    "Each step of reinitialisation changes the loss by at most t/2",
    let={
        "c": "ceil(2*b/t)",
        "before": "(c - i)/c*loss + i/c*zero",
        "after": "(c - i - 1)/c*loss + (i + 1)/c*zero",
    },
    assume=["t > 0", "b > 0", "abs(loss - zero) <= b"],
    show="abs(after - before) <= t/2",
    note="The number of steps `2*b/t` is rounded up.",
)

ERRORS = ["abs(child_error) < a", "abs(parent_error) < a"]
ACCURACY = {"a": "t*μ/(2*b)"}
result.claim(
    "t1-neutral",
    "Lemma 1's accuracy shows each such step to be neutral",
    let=ACCURACY,
    assume=["t > 0", "0 < μ <= b/2", "abs(change) <= t/2", *ERRORS],
    show="abs(change + child_error - parent_error) < t",
    rests_on=["t1-fading"],
    note="The paper does not state `μ <= b/2`, but `μ` may always be lowered to that.",
)

TWINS = ["t > 0", "0 < μ <= b/2", "0 < ρ < 1", "0 < Δ < 1", *ERRORS, "abs(twin_error) < a"]
SEEN = ACCURACY | {
    "child": "change + child_error - parent_error",
    "twin": "change + twin_error - parent_error",
    "children": "cases(child < t, (1 - Δ)*(1 - ρ), 0)",
    "twins": "cases(twin < t, (1 - Δ)*ρ, 0)",
    "restart": "(twins + Δ*ρ)/(children + twins + Δ)",
}
result.claim(
    "t1-restart-rate",
    "A generation starts a reinitialisation with probability ρ",
    let=SEEN,
    assume=[*TWINS, "change >= 0"],
    show="restart == ρ",
    witness={
        "t": "1",
        "μ": "1",
        "b": "2",
        "ρ": "1/100",
        "Δ": "1/1000",
        "change": "1",
        "child_error": "1/10",
        "parent_error": "0",
        "twin_error": "-1/10",
    },
    expect="refuted",
    reason="false",
    severity="construction",
    fault="Selection can make restarts far too frequent",
    source="first two paragraphs of the proof",
    printed=r"\rho = \frac{1}{2}\epsilon / (1 + T\beta + \frac{2b}{t})",
    note=(
        "This is Case 2. The twin is the paper's `G^0`: it computes the same function as the common "
        "child, but has its own sample. Neither is beneficial, so the survivor is drawn by frequency "
        "among them and the rare children."
    ),
    comment=(
        r"The mutator offers $G^0$ with probability $\rho$, but $G$ and $G^0$ are estimated on "
        "separate samples. When a query is a near tie, selection can cull $G$ and keep $G^0$, so a "
        "restart has constant probability."
    ),
    defence=(
        "If equal functions shared their sample, or no query were a near tie, the rate would be "
        r"$\rho$."
    ),
    remedy="Offer $G^0$ only once $A$ has finished. The same $g$ then suffices.",
)
result.claim(
    "t1-restart-rate-repaired",
    "Once the optimiser has finished, a child and its twin are neutral, and the rate is ρ",
    let=SEEN | {"change": "0"},
    assume=TWINS,
    repairs="t1-restart-rate",
    show="abs(child) < t and abs(twin) < t and restart == ρ",
)
result.claim(
    "t1-waiting-idle",
    "With restarts only after the optimiser has finished, the same g suffices",
    let={"length": "ε/(2*ρ)", "g": "(1 + abs(log(ε)))/ρ"},
    assume=["0 < ε <= 1/2", "0 < ρ <= ε/2"],
    show="(1 - ρ)^(g - length) <= ε/2",
    rests_on=["t1-restart-rate-repaired"],
    note=(
        "From any genome the optimiser finishes within `length` generations, and each later one may "
        "restart. The proof ends by halving `ε`, so `ε <= 1/2` costs nothing."
    ),
)


@result.statistical(
    "t1-restart-run", "Simulated with restarts always on offer", expect="violated", aside=True
)
def restarts_at_a_tie(run: Run) -> Frequency:
    from evoproof.evolution import Polynomials, Repairs, Scheme, WeakOptimiser, draw_problem, simulate

    problem, query = draw_problem(Polynomials(inputs=1, outputs=1, degree=1), target=[0.5, 0.5]), [-0.5, 0.0]
    excess = problem.expected_loss(query) - problem.expected_loss([0, 0])
    optimiser = WeakOptimiser(
        minimise=lambda oracle, rng: [0 * oracle(problem.space.member("query", query)), 0],
        accuracy=excess / 10.5,  # so that one threshold of the search is exactly the value sought
        calls=1,
    )
    scheme = Scheme(problem, optimiser, epsilon=0.1, repairs=~Repairs.IDLE_RESTART)
    generations, rng = scheme.search.rounds + 2, run.rng()
    run.note(f"One search of up to {generations} generations, whose value lies exactly on a threshold.")
    restarted = sum(simulate(scheme, generations=generations, seed=rng).restarts > 0 for _ in range(1000))
    return Frequency("a restart", restarted, 1000, at_most=generations * scheme.parameters.restart)


result.claim(
    "t1-total",
    "The failure probabilities total 2ε",
    assume=["lemma <= ε", "no_restart <= ε/2", "late_restart <= ε/2"],
    show="lemma + no_restart + late_restart <= 2*ε",
    rests_on=["t1-window", "t1-waiting-idle", "l1-jump-repaired"],
    note=(
        "A starting genome may record wrong answers and so lead the optimiser to a bad output. With Lemma "
        "1's repaired last mutation it then waits for a restart, where it could otherwise abort."
    ),
)


@result.property(
    "t1-simulated",
    "With every repair, generation g is within ε from any genome",
    false_alarm=1e-6,
    thorough_cases=60,
    cases=8,
    note=("The targets are lines. The genomes include false records, half-faded ones and bad finished ones."),
)
def simulated(run: Run) -> Callable[..., Frequency]:
    from dataclasses import replace

    from hypothesis import strategies as st

    from evoproof.evolution import Genome, Problem, ellipsoid_scheme, simulate

    from .instances import CONVEX_LOSSES, far_corner, for_all, guarantee, problems

    records = st.lists(st.integers(0, 1), max_size=80).map(bytes)
    genomes = st.builds(
        Genome, seed=st.just(0), bits=records, declined=st.booleans(), fading=st.none() | st.integers(0, 9)
    )

    @for_all(
        problem=problems(most_coefficients=2, losses=CONVEX_LOSSES, least_degree=1),
        genome=genomes | st.just(Genome()),
        finished=st.booleans(),
    )
    def test(problem: Problem, genome: Genome, finished: bool) -> Frequency:
        start = replace(genome, output=tuple(far_corner(problem))) if finished else genome
        scheme, rng = ellipsoid_scheme(problem, epsilon=0.01), run.rng(problem, start)
        runs = [simulate(scheme, start=start, seed=rng, stop_early=False) for _ in range(3)]
        return guarantee(runs, 0.01, margin=0.25)

    return test
