"""Where a term is defined, as normal formulas.

Conditions come inner ones first, so at every point either all are true or one is false: their conjunction
is never undefined.
"""

from __future__ import annotations

from evoproof.kernel import algebra
from evoproof.kernel.algebra import remembered
from evoproof.kernel.formulas import (
    at_least,
    both,
    compare,
    conjuncts,
    either,
    implies,
    is_whole,
    negate,
    positive,
)
from evoproof.kernel.normal import bind, normal, surely
from evoproof.kernel.numeric import NoValue, precisely, value
from evoproof.language.terms import BINDERS, FALSE, INFINITY, ONE, TRUE, Sort, Term, make


@remembered
def domain(term: Term) -> Term:
    """True exactly where an expression or formula is defined; `and` and `or` go left to right."""
    if not term.args:
        return TRUE
    if term.op in ("and", "or"):
        later = TRUE
        for part in reversed(term.args):
            goes_on = normal(part) if term.op == "and" else negate(normal(part))
            later = both(domain(part), implies(goes_on, later))
        return later
    if term.op in BINDERS:
        return _binder_domain(term)
    inner = both(*map(domain, term.args))
    if term.op in ("E", "Var", "Pr", "surely", "finite"):
        return both(surely(inner), *map(_finite, _averaged(term)))
    if term.op == "root":
        return _root_exists(term)
    if term.op in _PARTIAL:
        return both(inner, _own_condition(term.op, *map(normal, term.args)))
    return inner


def defined(*terms: Term) -> Term:
    return both(*map(domain, terms))


def holds(formula: Term) -> Term:
    """True where `formula` is defined and true, and false everywhere else."""
    if formula.op == "and":
        return both(*map(holds, formula.args))
    return both(domain(formula), normal(formula))


def conditions(term: Term) -> tuple[Term, ...]:
    return conjuncts(domain(term))


_PARTIAL = frozenset({"div", "pow", "sqrt", "log", "log2", "factorial", "harmonic", "binomial"})


def _own_condition(op: str, *args: Term) -> Term:
    if op == "div":
        return _nonzero(args[1])
    if op == "pow":
        return _power_condition(*args)
    if op == "sqrt":
        return at_least(args[0])
    if op in ("log", "log2"):
        return both(*map(positive, args), *(compare("ne", base, ONE) for base in args[1:]))
    return both(is_whole(args[0]), at_least(args[0]), *map(is_whole, args[1:]))


def _nonzero(term: Term) -> Term:
    parts = map(algebra.base_and_exponent, algebra.factors(term))
    return both(
        *(compare("ne", base if power.op == "num" else make("pow", [base, power])) for base, power in parts)
    )


def _power_condition(base: Term, exponent: Term) -> Term:
    if exponent.op == "num" and exponent.sort is not Sort.INT:
        return at_least(base, strict=exponent.value < 0)
    if exponent.sort is Sort.INT:
        return either(at_least(exponent), _nonzero(base))
    return either(
        positive(base), both(at_least(base), at_least(exponent)), both(_nonzero(base), is_whole(exponent))
    )


def _binder_domain(term: Term) -> Term:
    body, index, *limits = term.args
    if not limits:
        return bind("eventually", domain(body), index)
    low, high = map(normal, limits)
    everywhere = bind("all", domain(body), index, low, high)
    if term.op in ("all", "exists"):
        return both(defined(*limits), everywhere)
    last = (
        make("converges", [bind("sum", normal(body), index, low, high)])
        if high is INFINITY
        else is_whole(high)
    )
    return both(defined(*limits), is_whole(low), everywhere, normal(last))


def _averaged(term: Term) -> list[Term]:
    """What must have a finite expectation for `term` to be defined."""
    body = normal(term.args[0])
    return {"E": [body], "Var": [body, algebra.mul(body, body)]}.get(term.op, [])


def _finite(body: Term) -> Term:
    return normal(make("finite", [body]))


def _root_exists(term: Term) -> Term:
    try:
        precisely(lambda: value(term, {}))
    except NoValue:
        return FALSE
    return TRUE
