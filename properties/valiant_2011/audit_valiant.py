"""P. Valiant (2011), checked step by step. Each numbered result has its own file beside this one."""

from evoproof import Audit

from . import (
    conjecture,
    definitions,
    fact,
    footnote_3,
    lemma_1,
    lemma_1_whole,  # noqa: F401  (adds steps to Lemma 1)
    lemma_2,
    theorem_1,
    theorem_2,
    theorem_3,
    theorem_3_selection,  # noqa: F401  (these two add steps to Theorem 3)
    theorem_3_whole,  # noqa: F401
)

audit = Audit(
    "valiant-2011",
    title="Distribution Free Evolvability of Polynomial Functions over all Convex Loss Functions",
    citation="Paul Valiant, Electronic Colloquium on Computational Complexity, version of 6 June 2011",
    verdict=(
        "The main idea holds: selection can run any weak optimiser (Theorem 1), after two small "
        "changes to the construction. Theorem 2 is false for some fast-growing convex losses if $r$ "
        "bounds each coefficient; it needs Theorem 1's polynomial bound, which the $L_1$ and squared "
        "losses have. Theorem 3 must be restated with a start inside the class and parameters that "
        r"depend on $\epsilon$. Its proof also has the one gap that is not repaired here: nothing "
        "keeps the genome bounded. Granted that, its repaired steps give the result. The rest are "
        "constants, omissions and slips."
    ),
    scope=(
        "This checks text extracted from the PDF, so a fault of one symbol may not be in the original. "
        "Coefficients bounded by `r` are read as each lying between `-r` and `r`, and `log` as natural."
    ),
    results=[
        definitions.model,
        definitions.weak_optimisation,
        lemma_1.result,
        theorem_1.result,
        theorem_2.result,
        definitions.noise,
        fact.result,
        lemma_2.result,
        theorem_3.result,
        footnote_3.result,
        conjecture.result,
    ],
    not_checked=[
        "The journal version (ACM Transactions on Computation Theory 6(3), 2014, doi 10.1145/2633598), "
        "which may have mended some of these points.",
        "What the introduction says of earlier work.",
        "The number of bits that a genome needs: coefficients are exact reals in the proofs, and doubles "
        "in the simulations.",
    ],
)
