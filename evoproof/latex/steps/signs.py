"""The signs that go without saying."""

from __future__ import annotations

import re
from collections.abc import Iterator

from evoproof.latex.expressions.model import (
    EQUALS,
    INFINITY,
    Expr,
    Head,
    for_all,
    number,
    parts_of,
    relation,
    shifted,
    with_binders,
)
from evoproof.latex.meaning.shapes import Shape
from evoproof.latex.steps.settings import Setting
from evoproof.latex.steps.surroundings import Premise
from evoproof.latex.tex.places import Span

_POSITIVE = r"\b(?:step[- ]?sizes?|learning rates?|regulari[sz]ation (?:parameter|constant|strength))$"
_WITH_A_CONSTANT = ("smooth", "lipschitz", "strongly_convex")


def _called_positive(setting: Setting) -> Iterator[tuple[str, Span]]:
    around = setting.around
    for home in around.context.passages.values():
        for description in home.described:
            is_so = re.search(_POSITIVE, description.words.strip(" ,"))
            if is_so and (home in around.own or setting.typing.reaches(home, around.passage)):
                yield from ((name.text, description.mention.item.span) for name in description.names)


def usual_signs(setting: Setting, link: Expr, premises: list[Premise]) -> Iterator[tuple[Expr, Span]]:
    """A step size is positive, and so is the constant of a standard property, unless a premise allows 0."""
    facts, places = [one.fact for one in premises], dict(_called_positive(setting))
    for fact in facts:
        if fact.expr.head is Head.PROPERTY and fact.expr.text in _WITH_A_CONSTANT:
            places.setdefault(fact.expr.args[1].text, fact.span)
    for fact in facts:
        if fact.expr.text in (*EQUALS, r"\ge") and fact.expr.args[1:] == (number(0),):
            places.pop(fact.expr.args[0].text, None)
    names = {part.text: part for part in parts_of(link) if part.head is Head.NAME and part.text in places}
    for text, name in names.items():
        is_a_number = setting.types.shape(name) is Shape.SCALAR and not name.calls
        if is_a_number and all(arg.is_plain for arg in name.args):
            yield for_all(name.args, relation(name, ">", number(0))), places[text]


def ordered_limits(link: Expr) -> Iterator[Expr]:
    """A sum may be empty, but its upper limit is not further below its lower one than that."""
    for total, binders in with_binders(link):
        if total.head is Head.RANGED and total.text in ("sum", "prod") and INFINITY not in total.args:
            low, high = total.args[1:]
            bound = {name for binder in binders for name in binder.bound}
            # Other limits need more cases from the search than they spare it.
            is_simple = (high.is_plain and (low.is_plain or not low.free)) or (
                low == number(0) and any(high == shifted(name, -1) for name in high.free)
            )
            if is_simple and bound.isdisjoint(low.free | high.free):
                yield relation(high, r"\ge", shifted(low, -1))
