"""Growth rates that are a whole formula."""

from __future__ import annotations

from evoproof.language import Op, Sort, Term
from evoproof.language.operators import BY_NAME, GROWTH
from evoproof.language.terms import free_names, make, subterms
from evoproof.latex.expressions.model import Expr, Head, holds, joined, negative, relation
from evoproof.latex.meaning.elaborator import Elaborator

_GROWING = ("n", "N", "m", "k", "T", "d")


def as_rate(work: Elaborator, formula: Expr) -> Term | None:
    """`f = O(g)`, and `f = h + O(g)` as `f - h = O(g)`."""
    if formula.head is not Head.RELATION or formula.text != "=":
        return None
    size, right = formula.args
    *known, last = right.args if right.head is Head.ADD else (right,)
    rate = last.args[0] if last.head is Head.NEGATIVE else last
    if rate.head is not Head.GROWTH or any(holds(part, Head.GROWTH) for part in (size, *known, *rate.args)):
        return None
    if known and rate is last:
        size = Expr(Head.ADD, (size, negative(joined(Head.ADD, known))))
    elif known:
        size = Expr(Head.ADD, (joined(Head.ADD, known), negative(size)))
    elif rate is not last:
        size = negative(size)
    comparison = work.statement(relation(size, r"\le", rate.args[0]), is_assumed=False)
    return make(BY_NAME[rate.text], comparison.args) if comparison.op is Op.LE else None


def has_rate(show: Term) -> bool:
    return any(term.op in GROWTH for term in subterms(show))


def growing_name(show: Term) -> str | None:
    """The limit of the growth rates, where their notation leaves no doubt."""
    rates = [term for term in subterms(show) if term.op in GROWTH]
    names = [str(name.value) for name in free_names(rates) if name.sort is not Sort.FUNCTION]
    return names[0] if len(names) == 1 and names[0] in _GROWING else None
