"""Theorem 3, continued: what selection does with estimates that are off by at most a."""

from evoproof import Run

from .theorem_3 import LEMMA_2, POSITIVE, result

EXAMPLE = {"ε": "1/2", "σ": "1", "k": "2"}
ERRORS = ["abs(child_error) <= a", "abs(parent_error) <= a"]
OBSERVED = {"observed": "gain + parent_error - child_error", "t": "ε^2/(18*σ*k)"}
PRINTED = LEMMA_2 | OBSERVED | {"a": "ε^2/(36*σ*k)"}
REPAIRED = LEMMA_2 | OBSERVED | {"a": "ε^2/(72*σ*k)"}

result.claim(
    "t3-recognised",
    "A child with Lemma 2's gain is declared beneficial",
    let=PRINTED,
    assume=[POSITIVE, "gain > G", *ERRORS],
    show="observed >= t",
    expect="refuted",
    reason="false",
    witness=EXAMPLE | {"gain": "1/80", "child_error": "1/288", "parent_error": "-1/288"},
    note="The left side is the gain that selection observes, and the right side is the tolerance `t`.",
    severity="constant",
    fault="Selection has two sampling errors, and the proof allows for one",
    source="last paragraph of the proof",
    printed=(r"t = \frac{\epsilon^2}{18\sigma k}, \quad \text{accuracy } \frac{\epsilon^2}{36\sigma k}"),
    comment=(
        "SelNB compares the estimate of the child with that of the parent. With both off by "
        r"$\epsilon^2/(36\sigma k)$, a child with the gain of Lemma 2 can go unrecognised, and one "
        "with no gain can be declared beneficial."
    ),
    defence="The figures are right if the loss of the parent is known exactly.",
    remedy=r"Ask for accuracy $\epsilon^2/(72\sigma k)$, which takes four times the samples.",
)
result.claim(
    "t3-recognised-repaired",
    "With twice the accuracy, a child with Lemma 2's gain is declared beneficial",
    let=REPAIRED,
    assume=[POSITIVE, "gain > G", *ERRORS],
    show="observed >= t",
    repairs="t3-recognised",
)
result.claim(
    "t3-progress",
    "A child declared beneficial gains at least ε²/(36 σ k)",
    let=PRINTED,
    assume=[POSITIVE, "observed >= t", *ERRORS],
    show="gain >= ε^2/(36*σ*k)",
    expect="refuted",
    reason="false",
    witness=EXAMPLE | {"gain": "0", "child_error": "-1/288", "parent_error": "1/288"},
    severity="constant",
    part_of="t3-recognised",
    fault="A child that gains nothing can be declared beneficial",
)
result.claim(
    "t3-progress-repaired",
    "With twice the accuracy, a child declared beneficial gains at least ε²/(36 σ k)",
    let=REPAIRED,
    assume=[POSITIVE, "observed >= t", *ERRORS],
    show="gain >= ε^2/(36*σ*k)",
    repairs="t3-progress",
)


@result.experiment(
    "t3-errors-run",
    "SelNB against the worst errors, as printed",
    expect="violated",
    aside=True,
)
def one_error(run: Run) -> str:
    from .theorem_3_runs import selection_against_the_worst_errors

    return selection_against_the_worst_errors(run, repaired=False)


@result.experiment(
    "t3-errors-run-repaired",
    "SelNB against the worst errors, as repaired",
    aside=True,
)
def both_errors(run: Run) -> str:
    from .theorem_3_runs import selection_against_the_worst_errors

    return selection_against_the_worst_errors(run, repaired=True)


result.claim(
    "t3-generation",
    "One generation with accurate estimates and a good child in its pool",
    let=REPAIRED | {"good_observed": "good_gain + parent_error - good_error"},
    assume=[
        POSITIVE,
        *ERRORS,
        "abs(good_error) <= a",
        "implies(loss > ε, good_gain > G)",
        "observed > -t",
        "implies(good_observed >= t, observed >= t)",
    ],
    rests_on=["lemma-2", "t3-recognised-repaired", "t3-progress-repaired"],
    note=(
        "`gain` is the survivor's. The fourth assumption is Lemma 2, which needs the genome within "
        "distance 1 of the target. The last two are SelNB."
    ),
    show="loss - gain <= max(ε + G, loss - G/3)",
)

# After reaching ε.

result.claim(
    "t3-stays",
    "The loss stays within 2ε, so the proof should aim at ε/2",
    let=REPAIRED,
    assume=[POSITIVE, "σ > ε", "loss <= ε", "observed > -t", *ERRORS],
    show="loss - gain < ε + G < 2*ε",
    fills="The proof does not say how far a neutral step can go uphill.",
    part_of="t3-no-abort",
)
result.claim(
    "t3-no-abort",
    "A short step that is not uphill to first order is never culled",
    let=REPAIRED | {"gain": "-(linear + quadratic)"},
    assume=[POSITIVE, "linear <= 0", "quadratic <= σ*μ^2", "abs(child_error) < a", "abs(parent_error) < a"],
    show="observed > -t",
    fills="The proof does not say why the run never aborts once it is within `ε`.",
    rests_on=["t3-lower-scale-repaired", "t3-overlap", "l2-curvature"],
    note="Half of the ball of radius `μ` consists of such steps, so the same pool size provides one.",
    fault="Nothing is said of the generations after reaching ε",
    source="end of the proof",
    printed=r"\epsilon + \frac{\epsilon^2}{36\sigma k}",
    comment=(
        r"Definition 5 asks for loss at most $\epsilon$ in generation $g$. So the run must not abort "
        "after converging, nor drift far uphill by neutral steps."
    ),
    defence="Both hold with the repaired parameters.",
    remedy=(
        r"Add that half of the ball of radius $\mu$ is never culled, and that the loss stays below "
        r"$2\epsilon$; then use $\epsilon/2$ for $\epsilon$."
    ),
)
result.claim(
    "t3-oblivious",
    "The bound on σ can stand in for σ",
    let=LEMMA_2,
    assume=[POSITIVE, "σ <= 4*k^2*b"],
    show="G >= ε^2/(48*k^3*b)",
    fills="The tolerance and the accuracy are set from `σ`, which depends on the unknown distribution.",
    minor=True,
    rests_on=["l2-cap"],
    fault="The tolerance depends on the distribution",
    source="last paragraph of the proof",
    printed=r"t = \frac{\epsilon^2}{18\sigma k}",
    comment=r"Definition 5 does not let $t$ or $s$ depend on $D$, and $\sigma$ does.",
    defence=r"The proof has a polynomial bound on $\sigma$ at hand.",
    remedy=r"Use that bound for $\sigma$ throughout; Lemma 2 holds for any upper bound.",
)
