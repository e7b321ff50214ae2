"""Formulas within a sentence."""

from __future__ import annotations

from evoproof.kernel.goal import Goal
from evoproof.language import text
from evoproof.language.operators import Op
from evoproof.language.terms import Term
from evoproof.language.types import Sort
from evoproof.search.forms.display import plain, written

_LONGEST_FORMULA = 500


def code(term: Term) -> str:
    if term.size > _LONGEST_FORMULA:
        return "a long formula (in the stored proof)"
    if term.op is Op.SURELY:
        return f"{code(term.args[0])} almost surely"
    if term.op in (Op.EVERY, Op.SOME) and term.args[1].sort is Sort.FUNCTION:
        return f"the comparison for {'every' if term.op is Op.EVERY else 'some'} choice of its O-terms"
    if term.op in (Op.EVENTUALLY, Op.ASYMPTOTICALLY):
        body, index = plain(term).args
        return f"`{text(body)}` for large `{index.value}`" if term.op is Op.EVENTUALLY else f"`{text(body)}`"
    return f"`{written(term)}`"


def news_of(goal: Goal, subgoal: Goal) -> str:
    """The hypotheses that a step adds."""
    return " and ".join(code(h) for h in subgoal.given if h not in goal.given)
