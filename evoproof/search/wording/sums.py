"""Sentences for the rules about extrema, members of sets and linear combinations of series."""

from __future__ import annotations

from evoproof.kernel.goal import Goal
from evoproof.kernel.proofs import Proof
from evoproof.language.operators import Op
from evoproof.search.wording.formulas import code, news_of


def sum_sentence(goal: Goal, step: Proof, subgoals: list[Goal]) -> str | None:
    match step.rule, step.arguments:
        case "at_member", (hypothesis, item):
            return f"Use {code(hypothesis)} at {code(item)}."
        case "extremum_at", (extremum, _) if news := news_of(goal, subgoals[-1]):
            bound = "supremum is an upper" if extremum.op is Op.SUP else "infimum is a lower"
            return (
                f"The {bound} bound." if goal.show in subgoals[-1].given else f"The {bound} bound, so {news}."
            )
        case "extremum_within", (extremum, index, bound):
            side = "at most" if extremum.op is Op.SUP else "at least"
            each = f"{code(subgoals[1].show)} for each {code(index)} in its range"
            return f"Since {each}, {code(extremum)} exists and is {side} {code(bound)}."
        case "attained", (extremum, index):
            return f"Let {code(extremum)} be attained at {code(index)}."
        case "linear_series", (weighted, _):
            series = " and ".join(code(total) for _, total in weighted)
            return f"The series converges, since its terms are a linear combination of those of {series}."
    return None
