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


def is_technical(formula: Term) -> bool:
    """Whether it only says that means are finite, or that values are known or independent."""
    if formula.op is Op.AND:
        return all(map(is_technical, formula.args))
    if formula.op in (Op.ALL, Op.OR):
        return is_technical(formula.args[0 if formula.op is Op.ALL else -1])
    return formula.op in (Op.FINITE, Op.KNOWN, Op.INDEPENDENT)


def news_of(goal: Goal, subgoal: Goal) -> str:
    """The hypotheses that a step adds."""
    news = [h for h in subgoal.given if h not in goal.given]
    return " and ".join(map(code, [h for h in news if not is_technical(h)] or news))
