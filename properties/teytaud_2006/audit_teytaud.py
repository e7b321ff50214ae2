"""O. Teytaud (2006), checked step by step. Each numbered result has its own file beside this one."""

from evoproof import Audit

from . import (
    corollary_2,
    corollary_3,
    corollary_5,
    definition_14,
    lemma_4,
    lemma_7,
    lemma_13,
    model,
    remark_6,
    remark_9,
    theorem_1,
    theorem_8,
    theorem_10,
    theorem_11,
    theorem_12,
    theorem_12_proof,  # noqa: F401  (adds steps to Theorem 12)
    theorem_15,
)

audit = Audit(
    "teytaud-2006",
    title=(
        "Why Simulation-Based Approaches with Combined Fitness are a Good Approach for Mining Spaces of "
        "Turing-equivalent Functions"
    ),
    citation="Olivier Teytaud, Congress on Evolutionary Computation, 2006; the version hal-00113370",
    verdict=(
        "The paper's conclusions survive, but two statements must change. Corollary 3 is false as "
        "displayed, because the tolerance $C$ stands in both lines; the sentence before it describes "
        "a version that holds. Theorem 12 is false as printed: its algorithm forgets earlier errors, "
        "its cutoff $L$ may be bounded, and its infimum is over the wrong set. Each has a short "
        "repair, with which simulated runs converge. Corollary 5 and Theorem 15 each need one step of "
        "the proof replaced; the rest are omissions and slips. The undecidability arguments were run "
        "only in bounded form, and are otherwise taken on trust."
    ),
    scope=(
        "This checks text extracted from the PDF, so a fault of one symbol may not be in the original. "
        "The paper leaves parts of its machine model open; the first result below says how they are read. "
        "No finite check shows undecidability, so such steps are marked as assumed, as is the strong law."
    ),
    results=[
        model.result,
        theorem_1.result,
        corollary_2.result,
        corollary_3.result,
        lemma_4.result,
        corollary_5.result,
        remark_6.result,
        lemma_7.result,
        theorem_8.result,
        remark_9.result,
        theorem_10.result,
        theorem_11.result,
        theorem_12.result,
        lemma_13.result,
        definition_14.result,
        theorem_15.result,
    ],
    not_checked=[
        "What the introduction and the conclusion say about the practice of genetic programming.",
        "The version in the proceedings, which may differ from this one.",
    ],
)

audit.remark(
    "Several cross references seem to date from an earlier numbering. After Definition 14, theorem 4 should "
    "be Theorem 11 or 12. In the conclusion, corollaries 1, 2, 3 should be 2, 3, 5; theorem 2b should be 8b; "
    "remark 2 should be 9; theorem 6 should be 15; and finite samples are in Section IV, not V.",
    kind="typo",
)
audit.remark("Reference [7], cited for Kolmogorov's strong law, is Khintchine's paper on that law.")
audit.remark(
    "The expected time sometimes appears as `etime`, the class of programs that reply 1 sometimes loses its "
    "bold type, and the conclusion's summary figure is missing.",
    kind="extraction",
)
