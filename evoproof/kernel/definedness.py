"""Where a term is defined, as normal formulas.

Conditions come inner ones first, so at every point either all are true or one is false: their conjunction
is never undefined.
"""

from __future__ import annotations

from collections.abc import Iterator

from evoproof.kernel import algebra
from evoproof.kernel.algebra import remembered
from evoproof.kernel.formulas import (
    at_least,
    both,
    compare,
    conjuncts,
    either,
    implies,
    in_range,
    indicator,
    is_whole,
    negate,
    positive,
)
from evoproof.kernel.normal import OWN_FORMS, bind, cases, enumerated, expectation, normal, surely, throughout
from evoproof.kernel.numeric import NoValue, precisely, value
from evoproof.kernel.records import stated
from evoproof.language.operators import AVERAGING, BINDERS, MOMENTS, Op
from evoproof.language.terms import FALSE, INFINITY, ONE, TRUE, ZERO, Term, dimension, make
from evoproof.language.types import INT, Sort


@remembered
def domain(term: Term) -> Term:
    """True exactly where an expression or formula is defined; `and` and `or` go left to right."""
    op, args = term.op, term.args
    if not args or op is Op.DEFINED:
        return TRUE
    if op in (Op.AND, Op.OR):
        later = domain(args[-1])
        for part in reversed(args[:-1]):
            goes_on = normal(part) if op is Op.AND else negate(normal(part))
            later = both(domain(part), implies(goes_on, later))
        return later
    if op is Op.IMPLIES:
        return domain(make(Op.AND, args))
    if op is Op.CASES:
        condition = normal(args[0])
        return both(domain(args[0]), implies(condition, domain(args[1])), either(condition, domain(args[2])))
    if op in BINDERS:
        return _binder_domain(enumerated(term))
    if op in AVERAGING:
        return both(_averageable(term), _finite(term), _is_possible(term))
    if op is Op.ROOT:
        return _root_exists(term)
    return both(*map(domain, args), _own_condition(term))


OWN_FORMS[Op.DEFINED] = lambda term: domain(term.args[0])


def defined(*terms: Term) -> Term:
    return both(*map(domain, terms))


def holds(formula: Term) -> Term:
    """True where `formula` is defined and true, and false everywhere else."""
    if formula.op is Op.AND:
        return both(*map(holds, formula.args))
    return both(domain(formula), normal(formula))


def conditions(term: Term) -> tuple[Term, ...]:
    return conjuncts(domain(term))


def _own_condition(term: Term) -> Term:
    """What the head asks of arguments that are defined."""
    op, args = term.op, term.args
    if op.record.defined_if:
        return normal(stated(op, op.record.defined_if, args))
    match op:
        case Op.DIV:
            return _nonzero(normal(args[1]))
        case Op.POW:
            return _power_condition(*map(normal, args))
        case Op.LOG:
            bases = (compare(Op.NE, normal(base), ONE) for base in args[1:])
            return both(*(positive(normal(arg)) for arg in args), *bases)
        case Op.P_NORM:
            return (
                at_least(normal(args[1]), ONE)
                if args[1].sort is not Sort.INFINITE
                else TRUE
                if args[1] is INFINITY
                else FALSE
            )
        case Op.ENTRY:
            places = zip(map(normal, args[1:]), args[0].kind.sizes, strict=True)
            return both(*(both(is_whole(i), in_range(i, ONE, dimension(size))) for i, size in places))
        case Op.APPLY:
            pairs = zip(args[0].kind.parameters, args[1:], strict=False)
            return both(*(is_whole(normal(arg)) for parameter, arg in pairs if parameter is INT))
    return TRUE


def _nonzero(term: Term) -> Term:
    parts = map(algebra.base_and_exponent, algebra.factors(term))
    return both(
        *(
            compare(Op.NE, base if power.op is Op.NUM else make(Op.POW, [base, power]))
            for base, power in parts
        )
    )


def _power_condition(base: Term, exponent: Term) -> Term:
    if exponent.op is Op.NUM and exponent.sort is not Sort.INT:
        return at_least(base, strict=exponent.value < 0)
    if exponent.sort is Sort.INT:
        return either(at_least(exponent), _nonzero(base))
    return either(
        positive(base), both(at_least(base), at_least(exponent)), both(_nonzero(base), is_whole(exponent))
    )


def _binder_domain(term: Term) -> Term:
    op, (body, index, *written) = term.op, term.args
    limits = [normal(limit) for limit in written]
    everywhere = throughout(term, domain(body), index, *limits)
    if term.sort in (Sort.FORMULA, Sort.FUNCTION):
        return both(defined(*written), everywhere)
    is_finite = (
        index.kind is INT and bool(limits) and all(limit.sort is not Sort.INFINITE for limit in limits)
    )
    exists = TRUE if is_finite else normal(make(Op.CONVERGES, [bind(op, normal(body), index, *limits)]))
    if op in (Op.SUM, Op.PROD):
        return both(
            defined(*written), is_whole(limits[0]), everywhere, is_whole(limits[1]) if is_finite else exists
        )
    is_inhabited = TRUE
    if op in (Op.SUP, Op.INF) and limits and all(limit.sort is not Sort.INFINITE for limit in limits):
        is_inhabited = at_least(algebra.floor(limits[1]) if index.kind is INT else limits[1], limits[0])
    return both(defined(*written), is_inhabited, everywhere, exists)


def _event_given(term: Term) -> Term:
    """The formula on which E, Var or Pr is conditioned, or `true`."""
    is_conditioned = term.op in MOMENTS and term.op is not Op.COVARIANCE and len(term.args) == 2
    return normal(term.args[1]) if is_conditioned and term.args[1].sort is Sort.FORMULA else TRUE


def _averageable(term: Term) -> Term:
    """What is averaged is almost surely defined, on the event that is given."""
    first, *others = term.args
    return surely(both(defined(*others), implies(_event_given(term), domain(first))))


def _is_possible(term: Term) -> Term:
    return positive(expectation(indicator(_event_given(term))))


def _finite(term: Term) -> Term:
    """That the expectations which make up `term` are finite."""
    first = normal(term.args[0])
    match term.op:
        case Op.EXPECTATION | Op.CONDITIONAL:
            bodies = [first]
        case Op.VARIANCE:
            bodies = [first, algebra.mul(first, first)]
        case Op.COVARIANCE:
            bodies = [first, second := normal(term.args[1]), algebra.mul(first, second)]
        case _:
            return TRUE
    return both(*(normal(make(Op.FINITE, [cases(_event_given(term), body, ZERO)])) for body in bodies))


@remembered
def has_moments(term: Term) -> bool:
    return term.op in MOMENTS or any(map(has_moments, term.args))


def finite_moments(term: Term) -> Iterator[Term]:
    """The standing assumption: each expectation mentioned is finite, if what it averages is defined."""
    term = enumerated(term) if term.op in BINDERS else term
    inner = [formula for arg in term.args if has_moments(arg) for formula in finite_moments(arg)]
    if term.op in BINDERS:
        index, *limits = term.args[1:]
        ends = [normal(limit) for limit in limits]
        wrapped = (throughout(term, f, index, *ends) if index in f.free else f for f in inner)
        inner = [surely(implies(defined(*limits), formula)) for formula in wrapped]
    yield from inner
    if term.op in MOMENTS:
        exists = _averageable(term)
        yield implies(
            exists, both(*(part for part in conjuncts(_finite(term)) if part not in conjuncts(exists)))
        )


def _root_exists(term: Term) -> Term:
    try:
        precisely(lambda: value(term, {}))
    except NoValue:
        return FALSE
    return TRUE
