"""Comparisons that are about a name that grows."""

from __future__ import annotations

from evoproof.language import Sort, Term, build
from evoproof.language.operators import GROWTH, O_TERMS, RELATIONS
from evoproof.language.terms import free_names, subterms
from evoproof.latex.expressions.model import ORDERS, Expr, Head, holds, joined, negative, number, relation
from evoproof.latex.meaning.elaborator import Elaborator
from evoproof.latex.meaning.shapes import Shape
from evoproof.latex.meaning.types import Types

_CONSTANT = number(1000)
_RATES = {*GROWTH, *O_TERMS.values()}
_GROWING = ("n", "N", "m", "k", "T", "d")


def as_rate(work: Elaborator, formula: Expr) -> Term | None:
    """A comparison with O-terms in it, or a whole growth rate such as `f = h + O(g)`."""
    if (
        formula.head is not Head.RELATION
        or formula.text not in ("=", *ORDERS)
        or not holds(formula, Head.GROWTH)
    ):
        return None
    work.has_limit = True
    try:
        comparison = work.statement(formula, is_assumed=False)
    finally:
        work.has_limit = False
    is_of_numbers = comparison.op in RELATIONS and work.shape(formula.args[0]) is Shape.SCALAR
    return build(comparison.op, comparison.args) if is_of_numbers else None


def with_a_constant(link: Expr, types: Types) -> Expr | None:
    r"""`f = O(g)` or `f \lesssim g` with a number for the hidden constant. That holds whatever grows."""
    if link.head is not Head.RELATION or any(types.shape(side) is not Shape.SCALAR for side in link.args):
        return None
    left, right = link.args[::-1] if link.text == r"\gtrsim" else link.args
    if link.text in (r"\lesssim", r"\gtrsim") and not holds(link, Head.GROWTH):
        return relation(left, r"\le", Expr(Head.TIMES, (_CONSTANT, right)))
    *known, rate = right.args if right.head is Head.ADD else (right,)
    if left.head is Head.GROWTH and left.text == "O" and not known and left != rate:
        left = Expr(Head.BARS, left.args)
    if rate.head is not Head.GROWTH or any(holds(part, Head.GROWTH) for part in (left, *known, *rate.args)):
        return None
    gap = joined(Head.ADD, [left, *map(negative, known)])
    if rate.text == "O" and link.text in ("=", r"\le"):
        size = Expr(Head.BARS, (gap,)) if link.text == "=" else gap
        return relation(size, r"\le", Expr(Head.TIMES, (_CONSTANT, Expr(Head.BARS, rate.args))))
    if rate.text == "Omega" and link.text in ("=", r"\ge") and left is link.args[0]:
        return relation(Expr(Head.TIMES, (_CONSTANT, gap)), r"\ge", rate.args[0])
    return None


def has_rate(show: Term) -> bool:
    return any(term.op in _RATES for term in subterms(show))


def growing_name(show: Term) -> str | None:
    """The limit of the growth rates, where their notation leaves no doubt."""
    rates = [
        term for term in subterms(show) if term.op in GROWTH or (term.op in RELATIONS and has_rate(term))
    ]
    names = [str(name.value) for name in free_names(rates) if name.sort is not Sort.FUNCTION]
    return names[0] if len(names) == 1 and names[0] in _GROWING else None
