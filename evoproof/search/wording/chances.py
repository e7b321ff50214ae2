"""Sentences for the steps that evaluate and bound means, and which of their conditions need no words."""

from __future__ import annotations

from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import opened
from evoproof.kernel.proofs import Proof
from evoproof.language.operators import Op
from evoproof.language.terms import Term
from evoproof.language.types import NUMBERS
from evoproof.search.forms.display import written
from evoproof.search.wording.formulas import code, is_technical, news_of

_IDENTITIES = {"linearise": "By linearity", "congruence": "Term by term", "rewrite": "Outcome by outcome"}
_STRUCTURAL = {
    "measurable": "A function of known values is known.",
    "coarser": "What a σ-field knows, a larger one does.",
    "regroup": "Functions of separate groups of independent values are independent.",
    "distinct_terms": "Functions of different terms of an independent sequence are independent.",
    "integrable": "Sums and multiples of what has a finite mean have one.",
}


def _reason(step: Proof) -> str | None:
    """Why a lemma on means holds, if a few words say it."""
    proof = step.premises[1]
    while proof.rule in ("cut", "drop"):
        proof = proof.premises[-1]
    return _IDENTITIES.get(proof.rule) if any(name.random for name in step.arguments[0].free) else None


def needs_no_words(step: Proof, conclusion: Term) -> bool:
    """Whether the step's own sentence is enough for this one of its conditions."""
    return is_technical(conclusion) or (step.rule == "cut" and _reason(step) is not None)


def chance_sentence(goal: Goal, step: Proof, subgoals: list[Goal]) -> str | None:
    """It is empty where there is nothing to say."""
    match step.rule, step.arguments:
        case "cut", (lemma,) if is_technical(lemma):
            return ""
        case "cut", (lemma,) if reason := _reason(step):
            return f"{reason}, {code(lemma)}."
        case "rewrite", (old, _) if old.op in (Op.EXPECTATION, Op.CONDITIONAL, Op.SUM) and _is_given(step):
            return ""
        case "countably", (index,):
            return f"Take any `{index.value}` in the range."
        case "average_given", (sigma, _, _):
            return (
                f"Given {code(sigma)}, the mean of {code(subgoals[1].show)} is {news_of(goal, subgoals[-1])}."
            )
        case "name_means", (name, means):
            body, index = opened(means)
            return f"Write `{name.value}({index.value})` for `{written(body)}`."
        case "measurable" | "coarser" | "regroup" | "distinct_terms" | "integrable", _:
            return _STRUCTURAL[step.rule]
    return None


def _is_given(step: Proof) -> bool:
    """Whether the equation that it substitutes is a hypothesis, which the reader has already seen."""
    return (
        step.premises[1].rule == "evident"
        and step.arguments[0].sort in NUMBERS
        and any(name.random for name in step.arguments[0].free)
    )
