"""Lemma 1, continued: the chance that a whole run fails, and its last mutation."""

from collections.abc import Callable

from evoproof import Frequency, Run

from .lemma_1 import result

result.claim(
    "l1-coin",
    "In g generations the rare child never wins by chance, except with probability ε/3",
    int=["g"],
    real=["ε"],
    let={"Δ": "ε/(3*g)"},
    assume=["g >= 1", "0 < ε < 1"],
    show="(1 - Δ)^g >= 1 - ε/3",
)
result.claim(
    "l1-pool",
    "A pool of log(1/Δ)/Δ always holds the rare child, except with probability ε/3",
    int=["g", "p"],
    real=["ε"],
    let={"Δ": "ε/(3*g)"},
    assume=["g >= 1", "0 < ε < 1", "p >= log(1/Δ)/Δ"],
    show="g * (1 - Δ)^p <= ε/3",
    uses=["pool-size(q = ε/(3*g), δ = ε/3)"],
    fills="The pool size is never chosen, yet the rare child must be in every pool.",
    fault="The pool size is never chosen",
    source="choice of parameters",
    printed=r"\Delta = \frac{\epsilon}{3g}",
    comment=(r"The child of probability $\Delta$ must be in every pool, which needs a large enough $p$."),
    defence="A polynomial pool does it.",
    remedy=r"Take $p \ge \ln(1/\Delta)/\Delta$.",
)
result.claim(
    "l1-amplification",
    "Of log(1/δ) runs of the optimiser, one succeeds, except with probability δ",
    int=["p"],
    real=["δ"],
    types={"Miss": "int -> event"},
    assume=["0 < δ < 1", "p >= log(1/δ)", "independent(Miss)", "all(Pr[Miss(i)] <= 1/3, i, 1, p)"],
    show="Pr[all(Miss(i), i, 1, p)] <= δ",
    uses=["all-miss(q = 2/3)"],
    note="Definition 8 names no probability of success; this takes the usual `2/3`.",
)
result.claim(
    "l1-best-run",
    "Then the output with the lowest weak value is nearly optimal",
    int=["j", "p"],
    real=["ν", "μ"],
    function=["loss", "seen"],
    assume=[
        "1 <= j <= p",
        "all(abs(seen(i) - loss(i)) < μ, i, 1, p)",
        "all(seen(j) <= seen(i), i, 1, p)",
        "exists(loss(i) < ν, i, 1, p)",
    ],
    show="loss(j) < ν + 2*μ",
)
result.claim(
    "l1-budget",
    "Run with ε/3, the four ways to fail total less than ε/2",
    let={"share": "(ε/3)/3"},
    assume=["ε > 0", "coin <= share", "sampling <= share", "pool <= share", "optimiser <= share"],
    show="coin + sampling + pool + optimiser < ε/2",
    fills=(
        "The failure probability leaves out the randomised optimiser itself, and a pool without the rare "
        "child."
    ),
    minor=True,
    rests_on=["l1-coin", "l1-pool", "sample-size", "l1-amplification", "l1-best-run"],
    fault="The optimiser's own failure is not counted",
    source="end of the proof",
    printed=r"1 - \epsilon",
    comment="The failure probability leaves out a failure of the randomised algorithm $A$ itself.",
    defence="Definition 8 can be read as demanding certain success.",
    remedy=(
        "Repeat $A$ logarithmically often, keep the output with the lowest weak value, and use "
        r"$\epsilon/3$ for $\epsilon$."
    ),
)

JUMP = {"observed": "output - parent + child_error - parent_error"}
result.claim(
    "l1-jump",
    "The last mutation, to the optimiser's output, survives selection",
    assume=["0 < t < ν", "parent >= 0", "0 <= output < ν"],
    show="output - parent < t",
    expect="refuted",
    reason="false",
    note="`parent` and `output` are expected losses, and `ν` is the optimiser's accuracy.",
    witness={"t": "1/1000", "ν": "1/10", "parent": "0", "output": "1/20"},
    severity="construction",
    fault="The last mutation can abort the run",
    source="end of the proof",
    printed=r"\text{compute the result that } A \text{ would have computed}",
    comment=(
        "The final step offers only the output of $A$, which must survive selection too. If the "
        r"parent is better than it by $t$, as for the target $\mathbf{0}$, every child is culled and "
        r"the rule returns $\bot$."
    ),
    defence="It happens only when the parent is already nearly optimal.",
    remedy=r"Offer the output with probability $\Delta$, and otherwise a copy of the parent.",
)
result.claim(
    "l1-jump-repaired",
    "As a rare child, the output is passed over only for a parent that is nearly as good",
    let=JUMP,
    assume=["output < ν", "abs(child_error) < t/2", "abs(parent_error) < t/2", "observed > -t"],
    show="parent < ν + 2*t",
    repairs="l1-jump",
    rests_on=["l1-neutral"],
    note="So the optimiser should be run with `ν = ε/2`; the paper does not fix `ν`.",
)


@result.statistical(
    "l1-jump-run", "Simulated with the last mutation as printed", expect="violated", aside=True
)
def printed_jump(run: Run) -> Frequency:
    from .lemma_1_runs import ellipsoid_on_the_zero_target

    return ellipsoid_on_the_zero_target(run, repaired=False)


@result.statistical("l1-jump-run-repaired", "Simulated with the output as a rare child", aside=True)
def rare_jump(run: Run) -> Frequency:
    from .lemma_1_runs import ellipsoid_on_the_zero_target

    return ellipsoid_on_the_zero_target(run, repaired=True)


@result.property(
    "l1-simulated", "With every repair, selection is a μ-weak oracle", cases=40, false_alarm=1e-6
)
def simulated(run: Run) -> Callable[..., Frequency]:
    from .lemma_1_runs import selection_as_an_oracle

    return selection_as_an_oracle(run)
