"""Comparisons that are about a name that grows."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from evoproof.language import Sort, Term, build
from evoproof.language.operators import GROWTH, O_TERMS, RELATIONS
from evoproof.language.terms import free_names, subterms
from evoproof.latex.expressions.model import (
    ORDERS,
    UP_TO_A_CONSTANT,
    Expr,
    Head,
    holds,
    joined,
    negative,
    number,
    parts_of,
    relation,
)
from evoproof.latex.meaning.elaborator import Elaborator
from evoproof.latex.meaning.shapes import Shape
from evoproof.latex.meaning.types import Types

_CONSTANT, _LARGE = number(1000), number(16)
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


class _Rate(NamedTuple):
    """A multiple of an O-term, as a term of a sum. `bound` has the multiple's other factors."""

    kind: str
    bound: Expr
    is_added: bool


def _as_a_rate(term: Expr) -> _Rate | None:
    size = term.args[0] if term.head is Head.NEGATIVE else term
    factors = size.args if size.head in (Head.TIMES, Head.CDOT) else (size,)
    rates = [factor for factor in factors if holds(factor, Head.GROWTH)]
    if len(rates) != 1 or rates[0].head is not Head.GROWTH or holds(rates[0].args[0], Head.GROWTH):
        return None
    bound = joined(Head.TIMES, (factor.args[0] if factor in rates else factor for factor in factors))
    return _Rate(rates[0].text, bound, size is term)


def _terms(side: Expr) -> list[Expr]:
    return list(side.args) if side.head is Head.ADD else [side]


def _times(constant: Expr, size: Expr) -> Expr:
    return Expr(Head.TIMES, (constant, size))


def _within(gap: Expr, sign: str, rates: list[_Rate], constant: Expr) -> Expr | None:
    """That `gap` stands in this relation to the rates, for some choice of them."""
    if len({rate.is_added for rate in rates}) > 1 and sign != "=":
        return None
    if not rates[0].is_added:
        gap, sign = negative(gap), {"=": "=", r"\le": r"\ge", r"\ge": r"\le"}[sign]
    if {rate.kind for rate in rates} == {"O"} and sign != r"\ge":
        most = _times(constant, joined(Head.ADD, (Expr(Head.BARS, (rate.bound,)) for rate in rates)))
        return relation(Expr(Head.BARS, (gap,)) if sign == "=" else gap, r"\le", most)
    (kind, bound, _), *others = rates
    bounds = [relation(_times(constant, gap), r"\ge", bound)] if sign != r"\le" else []
    bounds += [relation(gap, r"\le", _times(constant, bound))] if sign != r"\ge" and kind == "Theta" else []
    return joined(Head.AND, bounds) if bounds and not others and kind in ("Omega", "Theta") else None


def hides_a_constant(expr: Expr) -> bool:
    return any(part.head is Head.GROWTH or part.text in UP_TO_A_CONSTANT for part in parts_of(expr))


def with_a_constant(link: Expr, types: Types, hidden: Expr | None) -> Expr | None:
    r"""`f = h + O(g)` or `f \lesssim g` with a value for the constant. That holds whatever grows.

    `hidden` is at least the constants that the left side and the premises hide, if they hide any.
    """
    if link.head is not Head.RELATION or any(types.shape(side) is not Shape.SCALAR for side in link.args):
        return None
    constant = _times(_CONSTANT, hidden) if hidden else _CONSTANT
    left, right = link.args[::-1] if link.text == r"\gtrsim" else link.args
    if link.text in UP_TO_A_CONSTANT and not holds(right, Head.GROWTH):
        return relation(left, r"\le", _times(constant, right))
    rates = {term: rate for term in _terms(right) if (rate := _as_a_rate(term))}
    known = [term for term in _terms(right) if term not in rates]
    if not rates or link.text not in ("=", r"\le", r"\ge") or any(holds(t, Head.GROWTH) for t in known):
        return None
    shared = [term for term in _terms(left) if term in rates]
    if any(rates[term].kind != "O" for term in shared):
        return None
    # An O-term on the right absorbs one like it.
    own = [term for term in _terms(left) if term not in shared]
    gap = joined(Head.ADD, [*own, *map(negative, known)] or [number(0)])
    return _within(gap, link.text, list(rates.values()), constant)


def bounds_in(link: Expr) -> list[Expr]:
    """What the link gives the order of its left side by."""
    bounds = [part for part in parts_of(link.args[-1]) if part.head is Head.GROWTH]
    return bounds + (
        [link.args[0 if link.text == r"\gtrsim" else 1]] if link.text in UP_TO_A_CONSTANT else []
    )


def large_quantities(link: Expr, types: Types) -> list[Expr]:
    """A logarithm of a name in a bound is large, and so is the one whole number that the bounds have."""
    bounds = bounds_in(link)
    logarithms = [part for bound in bounds for part in parts_of(bound) if part.text in ("log", "bare log")]
    names = {name for bound in bounds for name in bound.free}
    return [
        *(
            relation(log, r"\ge", number(1))
            for log in dict.fromkeys(logarithms)
            if log.args[0].is_plain or (log.args[0].head is Head.DIVIDE and log.args[0].args[0] == number(1))
            if log.free <= link.free
        ),
        *(
            relation(name, r"\ge", _LARGE)
            for name in (names & link.free if len(names) == 1 else ())
            if name.text in types.whole and link.text not in UP_TO_A_CONSTANT
        ),
    ]


def sizes_of_constants(link: Expr, constants: Collection[Expr]) -> list[Expr]:
    """The constants, and the functions that the link takes of constants alone."""
    functions = [part for part in parts_of(link) if part.head is Head.FUNCTION and part.symbols]
    fixed = {constant.text for constant in constants}
    return [*constants, *(Expr(Head.BARS, (part,)) for part in functions if part.symbols <= fixed)]


def has_rate(show: Term) -> bool:
    return any(term.op in _RATES for term in subterms(show))


def growing_name(show: Term) -> str | None:
    """The limit of the growth rates, where their notation leaves no doubt."""
    rates = [
        term for term in subterms(show) if term.op in GROWTH or (term.op in RELATIONS and has_rate(term))
    ]
    names = [str(name.value) for name in free_names(rates) if name.sort is not Sort.FUNCTION]
    return names[0] if len(names) == 1 and names[0] in _GROWING else None
