"""Comparisons that are about a name that grows."""

from __future__ import annotations

from evoproof.language import Sort, Term, build
from evoproof.language.operators import GROWTH, O_TERMS, RELATIONS
from evoproof.language.terms import free_names, subterms
from evoproof.latex.expressions.model import ORDERS, Expr, Head, holds
from evoproof.latex.meaning.elaborator import Elaborator
from evoproof.latex.meaning.shapes import Shape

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


def has_rate(show: Term) -> bool:
    return any(term.op in _RATES for term in subterms(show))


def growing_name(show: Term) -> str | None:
    """The limit of the growth rates, where their notation leaves no doubt."""
    rates = [
        term for term in subterms(show) if term.op in GROWTH or (term.op in RELATIONS and has_rate(term))
    ]
    names = [str(name.value) for name in free_names(rates) if name.sort is not Sort.FUNCTION]
    return names[0] if len(names) == 1 and names[0] in _GROWING else None
