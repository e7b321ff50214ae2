"""Values for the sides of a counterexample that the kernel leaves unevaluated: series and integrals."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace

from flint import arb

from evoproof.errors import InputError, ProofError
from evoproof.kernel import Judgement
from evoproof.kernel.normal import normal
from evoproof.kernel.numeric import NoValue
from evoproof.kernel.sides import NOT_EVALUATED
from evoproof.kernel.witnesses import Witness
from evoproof.language import Claim, parse_term
from evoproof.search.forms.effort import Effort, Exhausted
from evoproof.search.sampling.estimates import estimated

_LEAST_DIGITS, _MOST_DIGITS = 2, 8


def with_estimates(claim: Claim, judgement: Judgement) -> Judgement:
    """They are for the reader, and no part of the proof."""
    if judgement.witness is None or all(value != NOT_EVALUATED for _, value in judgement.sides):
        return judgement
    witness = Witness(claim, judgement.witness)
    sides = [
        (side, _estimate(witness, side) if value == NOT_EVALUATED else value)
        for side, value in judgement.sides
    ]
    return replace(judgement, sides=sides)


def _estimate(witness: Witness, side: str) -> str:
    with suppress(NoValue, ProofError, InputError, Exhausted):
        term = witness.at(normal(parse_term(side, witness.claim.types)))
        ball = arb(estimated(term, {}, Effort(10, share=0.02)))
        digits = min(int(min(ball.rel_accuracy_bits(), 100) * math.log10(2)), _MOST_DIGITS)
        if digits >= _LEAST_DIGITS and math.isfinite(float(ball)):
            return f"about {float(ball):.{digits}g}"
    return NOT_EVALUATED
