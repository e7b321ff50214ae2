"""Lemma 1. `excess` is LPerf(h) - LPerf(0) for the queried h, θ the threshold, and a the accuracy."""

from evoproof import Frequency, Result, Run

result = Result(
    "Lemma 1",
    "Selection can run any weak optimiser, from a fixed start",
    statement=(
        "If the loss is polynomially bounded and weakly optimisable, the class is evolvable from one fixed "
        "genome. Each generation answers one comparison with a threshold, and the genome records the answer."
    ),
    rests_on=["Definitions 1-5", "Definitions 6-8"],
)
result.remark(r"In Case 1, the probability is at least $1 - \Delta$, not $\Delta$.", kind="typo")
result.remark(
    "The recorded queries run from $1$ to $j$, not from $0$ to $j - 1$; the genome has $j$ "
    r"answers at time $1 + j$, not $1 + i$; and $t/\theta$ in the overview should be $t/|\theta|$.",
    kind="typo",
)

# Values from comparisons.

result.claim(
    "l1-search",
    "log(b/μ) rounds of μ-weak comparisons give the value to within μ",
    assume=[
        "0 < μ < b",
        "high - low == 2*b/2^log2(b/μ)",
        "-b <= low",
        "high <= b",
        "abs(excess) <= b",
        "low - μ < excess < high + μ",
    ],
    show="abs(excess - (low + high)/2) < μ",
    expect="refuted",
    reason="false",
    note=(
        "`excess` is the value sought, `LPerf(h) - LPerf(0)`. A weak answer may be wrong within `μ` of its "
        "threshold, so the last bracket, from `low` to `high`, holds only up to `μ`."
    ),
    witness={"b": "2", "μ": "1", "low": "0", "high": "2", "excess": "-1/2"},
    severity="constant",
    fault="The binary search is less accurate than claimed",
    source="proof, after the weak comparison oracle",
    printed=r"\beta = \log \frac{b}{\mu}",
    comment=(
        r"A $\mu$-weak comparison may be wrong within $\mu$ of its threshold, so $\log(b/\mu)$ of them "
        r"can leave an error of more than $\mu$."
    ),
    defence="Only a constant factor is lost.",
    remedy=(
        r"Compare to within $\mu/2$, at odd multiples of $\mu/2$. The rest of the proof holds with "
        r"$\mu/2$ for $\mu$."
    ),
)
result.claim(
    "l1-search-repaired",
    "Comparisons to within μ/2, at odd multiples of μ/2, give the value to within μ",
    int=["j"],
    real=["μ", "b", "excess"],
    let={"N": "floor(b/μ)"},
    assume=[
        "0 < μ < b",
        "abs(excess) <= b",
        "j == -N or excess > (j - 1/2)*μ - μ/2",
        "j == N or excess < (j + 1/2)*μ + μ/2",
    ],
    show="abs(excess - j*μ) < μ",
    repairs="l1-search",
    note=(
        "The search ends at one of `2*floor(b/μ) + 1` multiples of `μ`, so it still takes logarithmically "
        "many rounds."
    ),
)
result.claim(
    "l1-thresholds",
    "No threshold is near 0, or beyond b",
    int=["j"],
    real=["μ", "b"],
    assume=["0 < μ < b", "-floor(b/μ) <= j < floor(b/μ)"],
    show="μ/2 <= abs((j + 1/2)*μ) <= b",
    note="The paper asks for the first bound, and uses the second without saying so.",
)


@result.bounded(
    "l1-search-run", "The search as printed, run against every oracle", expect="violated", aside=True
)
def printed_search(run: Run) -> str:
    from .lemma_1_runs import search_against_every_oracle

    return search_against_every_oracle(repaired=False, largest=12)


@result.bounded("l1-search-run-repaired", "The repaired search, run against every oracle", aside=True)
def repaired_search(run: Run) -> str:
    from .lemma_1_runs import search_against_every_oracle

    return search_against_every_oracle(repaired=True, largest=48 if run.thorough else 12)


# One comparison in one generation.

result.claim(
    "l1-mixture",
    "The genome's probabilities sum to at most 1",
    int=["j", "T", "β"],
    real=["μ"],
    function=["θ"],
    assume=["μ > 0", "T >= 1", "β >= 1", "0 <= j <= T*β", "all(abs(θ(i)) >= μ, i, 1, j)"],
    show="sum(μ/(abs(θ(i))*T*β), i, 1, j) <= j/(T*β) <= 1",
    rests_on=["l1-thresholds"],
)
result.claim(
    "l1-performance",
    "Recording a 1 changes the expected loss by t/|θ| times the excess",
    let={
        "w": "t/abs(θ)",
        "parent": "earlier + (1 - used)*zero",
        "child": "earlier + w*h + (1 - used - w)*zero",
    },
    assume=["θ != 0"],
    show="child == parent + t/abs(θ) * (h - zero)",
    note=(
        "`h` and `zero` are expected losses. The earlier queries take probability `used` and contribute "
        "`earlier`."
    ),
)

QUERY = ["t > 0", "0 < μ < b", "μ <= abs(θ) <= b"]
CHILD = {"change": "t/abs(θ) * excess", "a": "t*μ/(2*b)"}
OBSERVED = "observed == change + child_error - parent_error"
ERRORS_WITHIN = ["abs(child_error) <= a", "abs(parent_error) <= a"]
ERRORS_BELOW = ["abs(child_error) < a", "abs(parent_error) < a"]

result.claim(
    "l1-case-1",
    "Case 1: both bounds for a negative threshold",
    let=CHILD,
    assume=[*QUERY, "θ < 0"],
    show="(excess > θ - μ or change <= -t - t*μ/b) and (excess < θ + μ or change >= -t + t*μ/b)",
    note="`excess` is `LPerf(h) - LPerf(0)` for the queried `h`, and `θ` is the threshold.",
)
result.claim(
    "l1-case-2",
    "Case 2: the bound when the answer must be positive",
    let=CHILD,
    assume=[*QUERY, "θ > 0", "excess >= θ + μ"],
    show="change >= t + t*μ/b",
)
result.claim(
    "l1-case-2-otherwise",
    "Case 2: the bound otherwise",
    let=CHILD,
    assume=[*QUERY, "θ > 0", "excess < θ + μ"],
    show="change <= t - t*μ/b",
    expect="refuted",
    reason="false",
    witness={"t": "1", "μ": "1", "b": "4", "θ": "2", "excess": "2"},
    severity="typo",
    fault='"Otherwise" covers too much in Case 2',
    source="Case 2",
    printed=r"\rho + t - \frac{t\mu}{b}",
    comment="The upper bound on the loss of $Tz1$ holds only if the query must return negative.",
    defence="In between, either answer is allowed, and Case 1 is worded correctly.",
    remedy='Write "if it must return negative" for "otherwise".',
)
result.claim(
    "l1-case-2-repaired",
    "Case 2: the bound when the answer must be negative",
    let=CHILD,
    assume=[*QUERY, "θ > 0", "excess <= θ - μ"],
    show="change <= t - t*μ/b",
    repairs="l1-case-2-otherwise",
)

# The child that records a 1 survives if it is rare and beneficial, or common and not culled.
ONE_SURVIVES = "((θ < 0 and observed <= -t) or (θ > 0 and observed < t))"
DECIDES = f"(excess > θ - μ or {ONE_SURVIVES}) and (excess < θ + μ or not {ONE_SURVIVES})"

result.claim(
    "l1-accuracy",
    "Errors of at most t μ/(2b) never change which child survives",
    let=CHILD,
    assume=[*QUERY, *ERRORS_WITHIN, OBSERVED],
    show=DECIDES,
    expect="refuted",
    reason="false",
    witness={
        "t": "1",
        "μ": "1",
        "b": "2",
        "θ": "-2",
        "excess": "-1",
        "child_error": "-1/4",
        "parent_error": "1/4",
        "observed": "-1",
    },
    note=(
        "`observed` is the estimate of the child that records a 1, less the parent's. That child survives "
        "if it is rare (`θ < 0`) and beneficial, or common (`θ > 0`) and not culled."
    ),
    minor=True,
    severity="constant",
    fault="At an exact tie the wrong child survives",
    source="choice of s, and Case 1",
    printed=r"t\frac{\mu}{2b}",
    comment=(
        r"If both estimates are off by exactly $t\mu/(2b)$, a child that should be neutral is declared "
        "beneficial."
    ),
    defence="This needs equality in four places at once.",
    remedy=r"Ask for errors strictly below $t\mu/(2b)$.",
)
result.claim(
    "l1-accuracy-repaired",
    "Errors strictly below t μ/(2b) never change which child survives",
    let=CHILD,
    assume=[*QUERY, *ERRORS_BELOW, OBSERVED],
    show=DECIDES,
    repairs="l1-accuracy",
)
result.claim(
    "l1-neutral",
    "A child that computes what its parent does is neutral",
    let=CHILD,
    assume=["t > 0", "0 < μ < b", *ERRORS_BELOW],
    show="abs(child_error - parent_error) < t",
)

RECORDED = [
    *QUERY,
    *ERRORS_BELOW,
    OBSERVED,
    f"(z == 1 and {ONE_SURVIVES}) or (z == 0 and not {ONE_SURVIVES})",
]
LEGAL = "(excess < θ + μ or answer == 1) and (excess > θ - μ or answer == 0)"

result.claim(
    "l1-answer",
    "The recorded bit z is the comparison oracle's answer",
    let=CHILD | {"answer": "z"},
    assume=RECORDED,
    show=LEGAL,
    expect="refuted",
    reason="false",
    witness={
        "t": "1",
        "μ": "1",
        "b": "4",
        "θ": "-1",
        "excess": "-3",
        "child_error": "0",
        "parent_error": "0",
        "observed": "-3",
        "z": "1",
    },
    note="The last assumption says which bit selection records. The claim is that `z` is a legal answer.",
    severity="typo",
    fault="The recorded bit is labelled the wrong way round",
    source="the weak comparison oracle, and Cases 1 and 2",
    printed=r"1 \text{ if } g(x) \ge \theta + \mu",
    comment=(
        "The oracle returns $1$ for a high loss, but selection records $z_i = 1$ for a low one, and "
        "$z_i$ is passed to $A$ as the answer."
    ),
    defence="Both cases separate the two answers correctly; only their names are exchanged.",
    remedy="Pass $1 - z_i$ to $A$.",
)
result.claim(
    "l1-answer-repaired",
    "1 - z is the comparison oracle's answer",
    let=CHILD | {"answer": "1 - z"},
    assume=RECORDED,
    show=LEGAL,
    repairs="l1-answer",
    rests_on=["l1-performance", "l1-neutral"],
)


@result.statistical("l1-answer-run", "Simulated with the bit as printed", expect="violated", aside=True)
def printed_bit(run: Run) -> Frequency:
    from .lemma_1_runs import ellipsoid_from_the_star

    return ellipsoid_from_the_star(run, repaired=False)


@result.statistical("l1-answer-run-repaired", "Simulated with the bit inverted", aside=True)
def opposite_bit(run: Run) -> Frequency:
    from .lemma_1_runs import ellipsoid_from_the_star

    return ellipsoid_from_the_star(run, repaired=True)
