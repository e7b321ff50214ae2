"""Sentences for the rules about vectors and random variables."""

from __future__ import annotations

from collections.abc import Iterator

from evoproof.kernel.algebra import add, mul
from evoproof.kernel.goal import Goal
from evoproof.kernel.proofs import Proof
from evoproof.language.operators import Op
from evoproof.language.terms import TRUE, Term
from evoproof.search.forms.display import written
from evoproof.search.wording.formulas import code, news_of

_SOURCES = {
    "gram": "A Gram determinant is not negative",
    "cauchy_schwarz": "By Cauchy-Schwarz",
    "triangle": "By the triangle inequality",
    "holder": "By Hölder's inequality",
    "vanishes": "What is never negative and has mean 0 vanishes",
}


def structure_sentence(goal: Goal, step: Proof, subgoals: list[Goal]) -> str | None:
    news = news_of(goal, subgoals[-1]) if subgoals else ""
    if step.rule in _SOURCES:
        return f"{_SOURCES[step.rule]}: {news}." if news else None
    match step.rule, step.arguments:
        case "average", (weighted, op) if news and sum(body.random for _, body in weighted) > 1:
            if op is Op.EQ:
                return f"By linearity, {news}."
            return f"Since {code(subgoals[1].show)}, averaging gives {news}."
        case "coordinatewise", _ if news:
            return f"Adding {code(subgoals[1].show)} over the coordinates gives {news}."
        case "modulo", _ if subgoals[2:]:
            return _modulo_sentence(goal, step, subgoals)
        case "equal_vectors", (name, weighted):
            return f"Substitute `{name.value} = {written(add(*(mul(*pair) for pair in weighted)))}`."
        case "translate", (name, weighted):
            moved = add(name, *(mul(*pair) for pair in weighted))
            return f"Move the origin: put {code(moved)} for `{name.value}`."
        case "in_entries", _:
            return f"Entry by entry, show {code(subgoals[0].show)}."
        case "pointwise", _:
            return f"At any one outcome, show {code(subgoals[0].show)}."
        case "dominated", _:
            return f"The expectation is finite, since {code(subgoals[1].show)}."
    return None


def _equations(step: Proof) -> Iterator[Term]:
    """Those that a rewriting rests on in the end; what it derives from them on the way is left out."""
    stated = dict.fromkeys(equation for *_, multiples in step.arguments[0] for equation, _ in multiples)
    for equation, premise in zip(stated, step.premises[1:-1], strict=True):
        is_derived = premise.rule == "modulo" and equation.op is Op.SAME
        yield from _equations(premise) if is_derived else [equation]


def _modulo_sentence(goal: Goal, step: Proof, subgoals: list[Goal]) -> str:
    reason = "Using " + (" and ".join(map(code, dict.fromkeys(_equations(step)))) or "inverses")
    if subgoals[-1].show is TRUE:
        return f"{reason}, both sides multiply out to the same."
    if subgoals[-1].show is goal.show:
        return f"{reason}, we have {news_of(goal, subgoals[-1]) or 'nothing new'}."
    return f"{reason}, it is enough to show {code(subgoals[-1].show)}."
