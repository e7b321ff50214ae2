"""Premises with a conditional mean, as a reader uses them beside other means."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from evoproof.latex.expressions.model import EQUALS, FORMULAS, NOTHING, ORDERS, Expr, Head, parts_of, shifted
from evoproof.latex.meaning.conventions import given_the_past, implicit_step
from evoproof.latex.meaning.randomness import names_outside
from evoproof.latex.meaning.shapes import Shape
from evoproof.latex.meaning.types import Types
from evoproof.latex.steps.surroundings import Premise


def _means(expr: Expr) -> list[Expr]:
    return [part for part in parts_of(expr) if part.head is Head.MOMENT]


def _is_conditional(part: Expr, types: Types) -> bool:
    """Given a sigma-field or random values, and not given an event."""
    given = part.args[-1] if part.head is Head.MOMENT else NOTHING
    names = given.args if given.head is Head.AND else (given,)
    return given is not NOTHING and all(
        name.head not in FORMULAS and types.shape(name) is not Shape.EVENT for name in names
    )


def _is_random(expr: Expr, types: Types) -> bool:
    if expr.head is Head.MOMENT:
        return _is_conditional(expr, types)
    is_drawn = expr.head is Head.NAME and expr.text in types.random
    return is_drawn or any(_is_random(arg, types) for arg in expr.args)


def _mean_of(expr: Expr, types: Types) -> Expr:
    """Term by term, and by the tower rule."""
    varying = [place for place, arg in enumerate(expr.args) if _is_random(arg, types)]
    if not _is_random(expr, types):
        return expr
    if expr.head is Head.MOMENT and expr.text != "Var" and expr.text != "Cov":
        return replace(expr, args=(*expr.args[:-1], NOTHING))
    are_numbers = all(types.shape(arg) is Shape.SCALAR for arg in expr.args)
    is_sum = expr.head is Head.RANGED and expr.text == "sum"
    if (
        expr.head in (Head.ADD, Head.NEGATIVE)
        or (expr.head is Head.TIMES and are_numbers and len(varying) == 1)
        or ((expr.head is Head.DIVIDE or is_sum) and varying == [0])
    ):
        return replace(expr, args=tuple(_mean_of(arg, types) for arg in expr.args))
    return Expr(Head.MOMENT, (expr, NOTHING), "E")


def on_average(premise: Premise, link: Expr, types: Types) -> Premise | None:
    """The total mean of a comparison of numbers that has a conditional one, for a link with total means."""
    stated = premise.fact.expr
    if stated.head is not Head.RELATION or stated.text not in ORDERS | EQUALS:
        return None
    if (
        any(mean.args[-1] is NOTHING for mean in _means(link))
        and any(_is_conditional(mean, types) for mean in _means(stated))
        and all(types.shape(side) is Shape.SCALAR for side in stated.args)
        and not any(_is_random(guard, types) for guard in premise.guards)
        and all(name.text not in types.random for name in premise.general)
    ):
        averaged = replace(stated, args=tuple(_mean_of(side, types) for side in stated.args))
        return replace(premise, fact=replace(premise.fact, expr=averaged))
    return None


def with_implicit_conditions(premise: Premise, link: Expr, rules: Sequence[Expr], types: Types) -> Premise:
    """`E[g_t] = f(x_t)` can only be given the past. That is what the link conditions on, if it does."""
    stated = premise.fact.expr
    # Two means that words equate come of "unbiased".
    if not premise.fact.mention.is_statement and [side.head for side in stated.args] == [Head.MOMENT] * 2:
        stated = replace(stated, args=(stated.args[0], stated.args[1].args[0]))
    step = implicit_step(stated, rules, types)
    if step is None:
        return premise
    fields = {mean.args[-1] for mean in _means(link) if _is_conditional(mean, types)}
    drawn = types.random - {name.text for name in names_outside(stated)}
    pasts = [
        field
        for field in fields
        if step in field.free
        and shifted(step, 1) not in parts_of(field)
        and not field.symbols & stated.symbols & drawn
    ]
    field = pasts[0] if len(pasts) == len(fields) == 1 else None
    return replace(premise, fact=replace(premise.fact, expr=given_the_past(stated, step, field)))
