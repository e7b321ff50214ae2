"""Lemma 13: the strong law for truncated samples."""

from evoproof import Result, Run, Series, machines

result = Result(
    "Lemma 13",
    "A strong law with truncation",
    statement=(
        "If `L(i)` tends to infinity and the `x(i)` are independent copies of `x >= 0`, then "
        "`sum(min(x(i), L(i)), i, 1, m)/m` tends to the expectation of `x`, finite or not."
    ),
)

SUMS = {
    "mean": "sum(x(i), i, 1, m)/m",
    "truncated": "sum(min(x(i), L(i)), i, 1, m)/m",
    "excess": "sum(max(0, x(i) - L(i)), i, 1, m)/m",
}
SPLIT = {
    "excess": SUMS["excess"],
    "early": "sum(max(0, x(i) - L(i)), i, 1, m0)/m",
    "late": "sum(max(0, x(i) - L(m0)), i, m0 + 1, m)",
}
SAMPLE = ["1 <= m0 < m", "all(x(i) >= 0 and L(i) >= 0, i, 1, m)"]

result.claim(
    "lemma-13-upper",
    "Truncation only lowers the mean",
    source="Step 1",
    function=["x", "L"],
    int=["m"],
    let=SUMS,
    assume=["m >= 1"],
    show="truncated <= mean",
)
result.claim(
    "lemma-13-difference",
    "Truncation lowers the mean by the mean excess",
    source="Step 2",
    function=["x", "L"],
    int=["m"],
    let=SUMS,
    assume=["m >= 1"],
    show="mean - truncated == excess",
)
result.claim(
    "lemma-13-printed-split",
    "The bound on the excess, as printed",
    function=["x", "L"],
    int=["m0", "m"],
    let=SPLIT,
    assume=[*SAMPLE, "all(L(i) >= L(m0), i, m0 + 1, m)"],
    show="excess <= early + (m - m0)/m * (1/m) * late",
    expect="refuted",
    reason="false",
    severity="typo",
    fault="The second term divides by m twice",
    source="step 2",
    printed=r"\frac{m - m_0}{m} \cdot \frac{1}{m} \sum_{i = m_0 + 1}^m \max(0, x_i - L(m_0))",
    comment="With both factors, the term is too small to be an upper bound.",
    defence="The limits written under it are right.",
    remedy="Write $1/(m - m_0)$ for the inner $1/m$.",
)
result.claim(
    "lemma-13-monotone",
    "The bound on the excess, for an `L` that may decrease",
    note="The factor `1/(m - m0)` is already corrected here.",
    function=["x", "L"],
    int=["m0", "m"],
    let=SPLIT,
    assume=SAMPLE,
    show="excess <= early + (m - m0)/m * (1/(m - m0)) * late",
    expect="refuted",
    reason="false",
    severity="omission",
    fault="The bound needs L not to decrease",
    source="step 2",
    printed=r"\max(0, x_i - L(m_0))",
    comment=(
        r"Replacing $L(i)$ by $L(m_0)$ needs $L(i) \ge L(m_0)$, and the lemma assumes only $L(m) \to "
        r"\infty$."
    ),
    defence="Theorem 12, its only use, has a non-decreasing $L$.",
    remedy=r"Assume that here too, or use $\min_{i > m_0} L(i)$.",
)
result.claim(
    "lemma-13-split",
    "The bound on the excess, for any floor `B` under the later cutoffs",
    function=["x", "L"],
    int=["m0", "m"],
    real=["B"],
    let=SPLIT | {"late": "sum(max(0, x(i) - B), i, m0 + 1, m)"},
    assume=["1 <= m0 < m", "all(L(i) >= B, i, m0 + 1, m)"],
    show="excess <= early + (m - m0)/m * (1/(m - m0)) * late",
    repairs=["lemma-13-printed-split", "lemma-13-monotone"],
)

CONCLUDING = ["epsilon > 0", "e_m >= m_m - excess", "m_m >= Ex - epsilon/3", "0 <= K < epsilon/3"]

result.claim(
    "lemma-13-printed-direction",
    "The last step, with its inequality as printed",
    note="`excess` is the sum with its factor `1 + o(1)`. Even the weaker conclusion `Ex - epsilon` fails.",
    assume=[*CONCLUDING, "excess >= K + epsilon/3"],
    show="e_m >= Ex - epsilon",
    expect="refuted",
    reason="false",
    severity="typo",
    fault="An inequality points the wrong way",
    source="step 4",
    printed=r"\ge K(m_0) + \epsilon/3",
    comment="The sum is subtracted, so it must be bounded from above.",
    defence="Step 3 gives the upper bound.",
    remedy=r"Write $\le$.",
)
result.claim(
    "lemma-13-printed-constant",
    "The last step, with its conclusion as printed",
    note="The inequality is turned round here.",
    assume=[*CONCLUDING, "excess <= K + epsilon/3"],
    show="e_m >= Ex - epsilon/3",
    witness={"epsilon": "3", "K": "0", "excess": "1", "Ex": "6", "m_m": "5", "e_m": "4"},
    expect="refuted",
    reason="false",
    severity="constant",
    fault="Three errors of ε/3 are counted as one",
    source="step 4",
    printed=r"e_m \ge \mathbb{E}x - \epsilon/3",
    comment=r"The mean, $K(m_0)$ and the sum each cost $\epsilon/3$.",
    defence=r"Since $\epsilon$ is arbitrary, the limit is unaffected.",
    remedy=r"Conclude $e_m \ge \mathbb{E}x - \epsilon$.",
)
result.claim(
    "lemma-13-conclusion",
    "The last step, with both changes",
    assume=[*CONCLUDING, "excess <= K + epsilon/3"],
    show="e_m >= Ex - epsilon",
    repairs=["lemma-13-printed-direction", "lemma-13-printed-constant"],
)
result.claim(
    "lemma-13-infinite",
    "Part 2: the truncated mean is at least a mean cut off at `B`",
    note=(
        "The paper calls part 2 similar. The right side tends to the expectation of `min(x, B)`, which grows "
        "without bound with `B`."
    ),
    function=["x", "L"],
    int=["m0", "m"],
    real=["B"],
    let={"truncated": SUMS["truncated"]},
    assume=[*SAMPLE, "all(L(i) >= B, i, m0 + 1, m)"],
    show="truncated >= sum(min(x(i), L(i)), i, m0 + 1, m)/m >= sum(min(x(i), B), i, m0 + 1, m)/m",
)
result.claim(
    "lemma-13-excess",
    "The expected excess is what cutting off at B takes from the expectation",
    random=["X"],
    real=["B"],
    show="E[max(0, X - B)] == E[X] - E[min(X, B)]",
    note=(
        "So it tends to 0 as `B` grows, by monotone convergence. The printed series takes `x` to be "
        "an integer, which is not needed."
    ),
)
result.assumption(
    "strong-law",
    "The strong law of large numbers, and monotone convergence",
    because=(
        "Both are textbook theorems that the paper cites. The mean of independent copies of a non-negative "
        "variable tends almost surely to its expectation, finite or not; and `E[min(x, B)]` tends to `E[x]`."
    ),
)
result.claim(
    "lemma-13-finite",
    ("Part 1: wherever the untruncated means have converged, the truncated mean is within epsilon"),
    function=["x", "L"],
    int=["m0", "m"],
    real=["B", "K", "Ex", "epsilon"],
    let=SUMS | SPLIT | {"late": "sum(max(0, x(i) - B), i, m0 + 1, m)"},
    assume=[
        "1 <= m0 < m",
        "all(L(i) >= B, i, m0 + 1, m)",
        "abs(mean - Ex) <= epsilon/3",
        "K <= epsilon/3",
        "late/(m - m0) <= K + epsilon/6",
        "early <= epsilon/6",
        "K >= 0",
    ],
    show="abs(truncated - Ex) <= epsilon",
    uses=["lemma-13-upper(m = m)", "lemma-13-difference(m = m)", "lemma-13-split(m = m, m0 = m0)"],
    note=(
        "Choose `B` so that the expected excess `K` is small, then `m0`. The assumptions on `mean` "
        "and `late` then hold for all large `m` by the strong law, and that on `early` since it is a "
        "fixed sum over `m`."
    ),
)


@result.experiment("lemma-13-experiment", "Truncated means of heavy-tailed times", aside=True)
def experiment(run: Run) -> str:
    count = 200_000
    shown = sorted({round(count ** (at / 60)) for at in range(61)})
    curves = {}
    for name, tail in {"expectation 2": 2, "infinite expectation": 1}.items():
        times = 1 + run.rng(tail).pareto(tail, count)
        means = list(machines.truncated_means(times.tolist(), cutoff=lambda i: i**0.5))
        curves[name] = [means[m - 1] for m in shown]
    run.plot(
        "Truncated means of Pareto times, with `L(i) = sqrt(i)`",
        [Series(name, shown, curve) for name, curve in curves.items()],
        x_label="m",
        y_label="truncated mean",
        log_x=True,
    )
    # Their expectations at the end are 1.995 and 6.6, and their deviations below 0.01 and 0.06.
    assert abs(curves["expectation 2"][-1] - 2) < 0.1 and curves["infinite expectation"][-1] > 6
    return f"one path of {count:,} samples from each of two laws"


result.remark(
    "In step 2, $K(m_0)$ tends to $0$ with $m_0$, not with $m$. The sums of steps 3 and 4 should "
    "have $L(m_0)$ for $L(i)$.",
    kind="typo",
)
