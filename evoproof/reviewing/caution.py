"""Links that are never accused, since their author may not mean what the kernel reads."""

from __future__ import annotations

import re

from evoproof.language import Op, Sort
from evoproof.latex.context.passages import Passage
from evoproof.latex.expressions.model import Head
from evoproof.latex.expressions.writing import written
from evoproof.latex.meaning.rates import hides_a_constant
from evoproof.latex.steps.chains import joint_sign
from evoproof.latex.steps.problems import Problem

_COMPARISONS = (Op.EQ, Op.LT, Op.LE, Op.GT, Op.GE)
_INDIRECT = r"contradict|absurd|impossible|contrar|(?:suppose|assume) (?:not|otherwise)"
_OTHER_ARITHMETIC = r"\bmodulo\b|\bcharacteristic (?!func|poly|eq)|\bfinite field"
_ROUNDED_OR_MIXED = re.compile(r"\d\.\d|\d ?\\frac\{\d+\}\{\d+\}")


def is_indirect(passage: Passage) -> bool:
    """A proof by contradiction has false steps on purpose."""
    return any(sentence.says(_INDIRECT) for sentence in passage.sentences)


def may_be_accused(problem: Problem) -> bool:
    """Not so a relation of the paper's own, or one with an O-term, whose goal only suffices for it."""
    link, goal = problem.link, problem.goal
    is_known = link.head is Head.RELATION and joint_sign("=", link.text) is not None
    if not is_known or goal.op not in _COMPARISONS or hides_a_constant(link):
        return False
    if goal.op is not Op.EQ:
        return True
    left, right = goal.args
    is_an_assignment = left.op is Op.VAR and left in right.free
    return not (
        is_an_assignment or _ROUNDED_OR_MIXED.search(written(link)) or _may_be_of_other_numbers(problem)
    )


def _may_be_of_other_numbers(problem: Problem) -> bool:
    """Complex numbers, or those of a finite field."""
    passages = problem.setting.around.own
    return (
        any(name.value == "i" and name.sort is Sort.REAL for name in problem.goal.free)
        or any(sentence.says(_OTHER_ARITHMETIC) for passage in passages for sentence in passage.sentences)
        or any(r"\mathbb{F}" in written(expr) for passage in passages for expr in passage.exprs)
    )
