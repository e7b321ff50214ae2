"""Lemma 2, for every dimension and every semidefinite form."""

from collections.abc import Callable

from evoproof import Frequency, Result, Run

result = Result(
    "Lemma 2",
    "A random step lowers a quadratic loss",
    statement=(
        "Let `p` be a non-negative diagonal quadratic form with trace `σ`. If `norm(x) <= 1` and `p(x) > ε`, "
        "then a random point within `ε/(6*σ*sqrt(k))` of `x` lowers `p` by more than `ε^2/(12*σ*k)`, with "
        "probability at least `1/4`."
    ),
    rests_on=["Fact"],
)
result.remark(
    r"The proof recalls the hypothesis as $p(x) \ge \epsilon$; the lemma states, and needs, $p(x) "
    r"> \epsilon$.",
    kind="typo",
)

RADIUS = {"r": "ε/(6*σ*sqrt(k))"}
MATRIX = {"A": "matrix"}
FORM = ["psd(A)", "trace(A) <= σ"]
FAR = ["norm(x) <= 1", "dot(x, A*x) > ε"]

result.claim(
    "l2-taylor",
    "The second-order expansion is exact",
    types=MATRIX,
    vector=["x", "y"],
    assume=["psd(A)"],
    show="dot(x + y, A*(x + y)) == dot(x, A*x) + 2*dot(y, A*x) + dot(y, A*y)",
    note=(
        "`p(x)` is `dot(x, A*x)` for any semidefinite `A`, diagonal or not, so Theorem 3 needs no rotation."
    ),
)
result.claim(
    "l2-gradient",
    "The gradient is longer than 2ε",
    types=MATRIX,
    vector=["x"],
    real=["ε"],
    assume=FAR,
    show="2*norm(A*x) > 2*ε",
)
result.claim(
    "l2-curvature",
    "The second derivative is at most 2σ in every direction",
    types=MATRIX,
    vector=["y"],
    real=["σ"],
    assume=FORM,
    show="dot(y, A*y) <= eigmax(A)*norm(y)^2 <= σ*norm(y)^2",
)
result.claim(
    "l2-constants",
    "The constants 18, 9, 36 and 12",
    let=RADIUS,
    assume=["ε > 0", "σ > 0", "k >= 1"],
    show=(
        "r/(3*sqrt(k)) == ε/(18*σ*k) and 2*ε * ε/(18*σ*k) == ε^2/(9*σ*k) and σ*r^2 == ε^2/(36*σ*k)"
        " and ε^2/(9*σ*k) - ε^2/(36*σ*k) == ε^2/(12*σ*k)"
    ),
)
result.claim(
    "l2-net-gain",
    "The linear gain outweighs the quadratic loss",
    let=RADIUS,
    show="linear + quadratic < -ε^2/(12*σ*k)",
    assume=[
        "ε > 0 and σ > 0 and k >= 1",
        "slope > 2*ε",
        "linear <= -slope * r/(3*sqrt(k))",
        "quadratic <= σ*length^2",
        "0 <= length <= r",
    ],
)
result.claim(
    "l2-cap",
    "Every step into the cap makes the promised gain",
    types=MATRIX,
    vector=["x", "y"],
    real=["ε", "σ", "k"],
    let=RADIUS,
    assume=[
        "ε > 0",
        "σ > 0",
        "k >= 1",
        *FORM,
        *FAR,
        "norm(y) <= r",
        "dot(y, A*x) <= -norm(A*x)*r/(3*sqrt(k))",
    ],
    show="dot(x + y, A*(x + y)) < dot(x, A*x) - ε^2/(12*σ*k)",
    uses=[
        "l2-taylor(A = A, x = x, y = y)",
        "l2-gradient(A = A, x = x)",
        "l2-curvature(A = A, y = y)",
        "l2-net-gain(linear = 2*dot(y, A*x), quadratic = dot(y, A*y), slope = 2*norm(A*x), length = norm(y))",
    ],
    note=(
        "The last two assumptions put `y` in the cap that faces down the gradient. Any upper bound on "
        "the trace may serve as `σ`, as Theorem 3 needs."
    ),
)
result.claim(
    "lemma-2",
    "So a random step makes that gain with probability at least 1/4",
    types=MATRIX | {"Y": "random vector"},
    vector=["x"],
    real=["ε", "σ", "k"],
    let=RADIUS | {"depth": "norm(A*x)*r/(3*sqrt(k))", "goal": "dot(x, A*x) - ε^2/(12*σ*k)"},
    assume=[
        "ε > 0 and σ > 0 and k >= 1",
        "implies(norm(Y) <= r and dot(Y, A*x) <= -depth, dot(x + Y, A*(x + Y)) < goal)",
        "norm(Y) <= r",
        "Pr[dot(Y, A*x) <= -depth] >= 1/4",
    ],
    show="Pr[dot(x + Y, A*(x + Y)) < goal] >= 1/4",
    states_result=True,
    rests_on=["l2-cap", "fact"],
    note=(
        "The second assumption is the step above, at each outcome. The last is the Fact, in the "
        "direction down the gradient."
    ),
)


@result.property(
    "l2-simulated", "The simulator's mutation and selection make this gain", cases=40, false_alarm=1e-6
)
def simulated(run: Run) -> Callable[..., list[Frequency]]:
    import numpy as np
    from hypothesis import assume
    from hypothesis import strategies as st

    from evoproof.evolution import Problem, SelNB, WideScaleNoise, generations_of

    from .instances import for_all, problems, vectors

    @for_all(problem=problems(most_coefficients=12), direction=vectors(12), share=st.floats(0.01, 0.999))
    def test(problem: Problem, direction: list[float], share: float) -> list[Frequency]:
        k, rng = problem.space.dimension, run.rng(problem, direction, share)
        x = np.array(direction[:k]) / max(1, float(np.linalg.norm(direction[:k])))
        parent = problem.target + x
        loss, trace = problem.expected_loss(parent), problem.expected_losses(problem.target + np.eye(k)).sum()
        assume(loss > 1e-4)
        epsilon = share * loss
        radius, gain = epsilon / (6 * trace * k**0.5), epsilon**2 / (12 * trace * k)
        noise = WideScaleNoise(radius, radius)
        gainers = int((problem.expected_losses(noise(parent, 4000, rng)) < loss - gain).sum())
        advance = generations_of(problem, noise, SelNB(tolerance=gain, pool_size=3, sample_size=10**50), rng)
        survivors = (advance(parent) for _ in range(200))
        chosen = sum(child is not None and problem.expected_loss(child) < loss - gain for child in survivors)
        return [
            Frequency("a child gains enough", gainers, 4000, at_least=1 / 4),
            Frequency("the survivor of three gains enough", int(chosen), 200, at_least=1 - (3 / 4) ** 3),
        ]

    return test
