"""Definitions 1 to 10: that they are coherent, and that the simulator follows them."""

from collections.abc import Callable

from evoproof import Frequency, Result, Run

model = Result(
    "Definitions 1-5",
    "Loss, mutation, selection and evolvability",
    statement=(
        "Each generation draws `p` children and estimates the loss of each on `s` fresh inputs. It keeps a "
        "random child that beats the parent by `t`, failing that one within `t` of it, and otherwise aborts."
    ),
)
model.remark("In Definition 4 the neutral set has lost its opening bar.", kind="extraction")
model.remark('In Definition 5 "SeINB" stands for SelNB.', kind="extraction")

model.claim(
    "def4-disjoint",
    "No child is both beneficial and neutral",
    assume=["t > 0"],
    show="not (child <= parent - t and abs(child - parent) < t)",
    source="Definition 4",
)
model.claim(
    "def4-bar",
    "The lost bar changes nothing",
    assume=["t > 0", "not (child <= parent - t)"],
    show=(
        "(child - parent < t and abs(child - parent) < t) or (child - parent >= t and abs(child - parent) "
        ">= t)"
    ),
    source="Definition 4",
    note="Neutral children matter only when none is beneficial, and then the two readings agree.",
)
model.claim(
    "hoeffding",
    "An estimate from s samples is rarely off by a",
    int=["s"],
    real=["a", "b", "mean"],
    types={"X": "int -> random real"},
    assume=[
        "s >= 1",
        "a > 0",
        "b > 0",
        "independent(X)",
        "all(0 <= X(i) <= b, i, 1, s)",
        "all(E[X(i)] == mean, i, 1, s)",
    ],
    note="`X(i)` is the loss on sample `i`.",
    show="Pr[abs(sum(X(i), i, 1, s) - s*mean) >= s*a] <= 2*exp(-2*s*a^2/b^2)",
)
model.claim(
    "sample-size",
    "A polynomial sample size keeps all N estimates within a, except with probability δ",
    int=["N"],
    real=["a", "b", "s", "δ"],
    types={"Off": "int -> event"},
    assume=[
        "a > 0",
        "b > 0",
        "N >= 1",
        "0 < δ < 1",
        "s >= b^2/(2*a^2) * log(2*N/δ)",
        "all(Pr[Off(j)] <= 2*exp(-2*s*a^2/b^2), j, 1, N)",
    ],
    show="Pr[exists(Off(j), j, 1, N)] <= δ",
    rests_on=["hoeffding"],
    note="Both proofs take `s` large enough and give no formula. The simulations use this one.",
)
model.claim(
    "all-miss",
    "p independent tries, each with chance q, rarely all miss",
    int=["p"],
    real=["q"],
    types={"Miss": "int -> event"},
    assume=["p >= 1", "0 < q < 1", "independent(Miss)", "all(Pr[Miss(i)] <= 1 - q, i, 1, p)"],
    show="Pr[all(Miss(i), i, 1, p)] <= (1 - q)^p",
)
model.claim(
    "pool-size",
    "A polynomial pool holds a child of probability q in all g generations, except with probability δ",
    real=["q", "δ", "g"],
    int=["p"],
    assume=["0 < q < 1", "g >= 1", "0 < δ < 1", "p >= log(g/δ)/q"],
    show="g * (1 - q)^p <= δ",
    note="The simulations use this formula for `p`.",
    rests_on=["all-miss"],
)


@model.property("def2-performance", "The simulator's performance is the expected loss", cases=40)
def performance(run: Run) -> Callable[..., None]:
    import numpy as np
    from hypothesis import given

    from evoproof.evolution import Problem, norm_loss

    from .instances import CONVEX_LOSSES, far_corner, problems

    @given(problem=problems(most_coefficients=12, losses=[*CONVEX_LOSSES, norm_loss(0.5)]))
    def test(problem: Problem) -> None:
        space, support, other = problem.space, problem.support, far_corner(problem)
        wanted, given = (space.evaluate(polynomial, support.points) for polynomial in (problem.target, other))
        losses = problem.loss.function(wanted, given)
        assert not problem.loss.function(wanted, wanted).any()
        assert 0 <= losses.min() <= losses.max() <= problem.loss_bound * (1 + 1e-12)
        assert np.isclose(problem.expected_loss(other), losses @ support.weights)

    return test


def _about(event: str, successes: int, trials: int, probability: float) -> Frequency:
    return Frequency(event, successes, trials, at_least=probability, at_most=probability, margin=0.05)


@model.statistical("def4-choice", "The simulator picks among children as SelNB does", source="Definition 4")
def choice(run: Run) -> list[Frequency]:
    from collections import Counter

    from evoproof.evolution import (
        L1,
        FiniteSupport,
        Polynomials,
        Problem,
        SelNB,
        WideScaleNoise,
        generations_of,
    )

    # One coefficient and one input, so that a genome's loss is its own size and estimates are exact.
    constants = Polynomials(inputs=1, outputs=1, degree=0)
    problem = Problem(constants, target=[0], distribution=FiniteSupport([[0]]), loss=L1)
    rule, rng, trials = SelNB(tolerance=0.1, pool_size=3, sample_size=1), run.rng(), 3000
    parent = constants.member("parent", [0.5])

    best, good, neutral, bad = 0.0, 0.3, 0.55, 0.9
    children = [[best], [good], [good], [neutral], [bad], [bad], [bad], [bad]]
    advance = generations_of(problem, lambda _, count, rng: rng.choice(children, count), rule, rng)
    seen = Counter(None if (child := advance(parent)) is None else child[0] for _ in range(trials))
    some_beneficial = 1 - (5 / 8) ** 3

    # Children are uniform on [0, 1]: beneficial up to 0.4, and half of those lie below 0.2.
    advance = generations_of(problem, WideScaleNoise(0.5, 0.5), rule, rng)
    low = sum((child := advance(parent)) is not None and child[0] < 0.2 for _ in range(trials))
    return [
        _about("the best child survives", seen[best], trials, some_beneficial / 3),
        _about("a worse but twice as frequent one", seen[good], trials, 2 * some_beneficial / 3),
        _about("the neutral one", seen[neutral], trials, (5 / 8) ** 3 - 1 / 8),
        _about("abort", seen[None], trials, 1 / 8),
        _about("under noise, the better half of the beneficial range", int(low), trials, (1 - 0.6**3) / 2),
    ]


@model.statistical(
    "def4-fresh-samples", "The simulator gives each genome its own sample", source="Definition 4"
)
def fresh_samples(run: Run) -> Frequency:
    from evoproof.evolution import FiniteSupport, Polynomials, Problem, SelNB, WideScaleNoise, generations_of

    line = Polynomials(inputs=1, outputs=1, degree=1)
    problem = Problem(line, target=[0, 0], distribution=FiniteSupport([[0.0], [0.37], [1.0]]))
    rule = SelNB(tolerance=1e-15, pool_size=4, sample_size=10**9)
    advance = generations_of(problem, WideScaleNoise(1e-12, 1e-12), rule, run.rng())
    run.note(
        "The children are as good as the parent, so it outlives them all when its sample is the luckiest "
        "of five."
    )
    aborts = sum(advance(line.member("parent", [0.5, 0.5])) is None for _ in range(2000))
    return _about("abort", aborts, 2000, 1 / 5)


weak_optimisation = Result(
    "Definitions 6-8",
    "Weak optimisation",
    statement=(
        "A class is weakly optimisable if some efficient algorithm gets within `ν` of each member's minimum "
        "from values that are only accurate to an inverse-polynomial `μ`."
    ),
)
weak_optimisation.remark(
    r"Definition 8 writes $\mu$ as a function of $1/k$, and Lemma 1 of $k$.", kind="typo"
)
weak_optimisation.remark(
    "Definition 7 minimises over all of real space, whereas Theorem 1 and the ellipsoid method need a "
    "bounded domain. The audit minimises over the class."
)


@weak_optimisation.property("def7-ellipsoid", "The ellipsoid method meets the definition", cases=30)
def weak_minimum(run: Run) -> Callable[..., None]:
    from hypothesis import given
    from hypothesis import strategies as st

    from evoproof.evolution import Problem, ellipsoid_method

    from .instances import CONVEX_LOSSES, problems

    @given(problem=problems(most_coefficients=4, losses=CONVEX_LOSSES), nu=st.sampled_from([0.1, 0.001]))
    def test(problem: Problem, nu: float) -> None:
        space, rng = problem.space, run.rng(problem)
        method = ellipsoid_method(
            dimension=space.dimension, radius=space.radius, bound=problem.loss_bound, nu=nu
        )
        error = 0.99 * method.accuracy
        found = method.minimise(lambda h: problem.expected_loss(h) + error * (-1) ** rng.integers(2), rng)
        assert problem.expected_loss(found) < nu

    return test


noise = Result(
    "Definitions 9-10",
    "Wide-scale random noise",
    statement=(
        "A child is its parent plus a uniform point of a ball whose radius is log-uniform from `l` to `u`."
    ),
)


@noise.statistical("def9-law", "The simulator's mutations have this law", source="Definition 9")
def noise_law(run: Run) -> list[Frequency]:
    import numpy as np
    from scipy.special import betainc

    from evoproof.evolution import WideScaleNoise

    lower, upper, trials, observations = 0.1, 2.0, 20_000, []
    for k in (1, 3, 10):
        steps = WideScaleNoise(lower, upper)(np.ones(k), trials, run.rng(k)) - 1
        lengths = np.linalg.norm(steps, axis=1)
        # The chance of a step this short: the mean of min(1, (length/radius)^k) over the radius.
        knee = np.clip(lengths, lower, upper)
        shorter = np.log(knee / lower) + ((lengths / knee) ** k - (lengths / upper) ** k) / k
        ranks = {"length": shorter / np.log(upper / lower)}
        if k > 1:
            cosines = steps.sum(axis=1) / lengths / np.sqrt(k)
            ranks["angle to the diagonal"] = betainc((k - 1) / 2, (k - 1) / 2, (1 + cosines) / 2)
        observations += [
            _about(
                f"{name} below its {share:.0%} quantile, k = {k}", int((rank < share).sum()), trials, share
            )
            for name, rank in ranks.items()
            for share in (0.25, 0.75)
        ]
    return observations
