"""Derivatives, and the conditions under which they are right."""

from __future__ import annotations

from fractions import Fraction

from evoproof.kernel.algebra import add, divide, expand, minus, mul, power, remembered, scaled
from evoproof.kernel.definedness import domain
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import both, compare, positive
from evoproof.kernel.normal import bind, normal, opened, put
from evoproof.kernel.records import stated
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, TRUE, ZERO, Term, fresh, make
from evoproof.language.types import Sort


def _is_finite_sum(term: Term, x: Term) -> bool:
    """A finite sum in which only the body depends on x."""
    return (
        term.op is Op.SUM and term.args[3] is not INFINITY and all(x not in end.free for end in term.args[2:])
    )


@remembered
def derivative(term: Term, x: Term) -> Term:
    """Raises ProofError unless `term` is built from functions that are continuous on their domains."""
    if x not in term.free:
        return ZERO
    if term is x:
        return ONE
    if _is_finite_sum(term, x):
        body, index = opened(term)
        return bind(Op.SUM, derivative(body, x), index, *term.args[2:])
    args = term.args
    match term.op:
        case Op.ADD:
            return add(*(derivative(arg, x) for arg in args))
        case Op.MUL:
            return add(*(mul(derivative(arg, x), *args[:i], *args[i + 1 :]) for i, arg in enumerate(args)))
        case Op.POW if x not in args[1].free:
            # A varying exponent is refused: x^y jumps at (0, 0).
            return mul(args[1], power(args[0], minus(args[1], ONE)), derivative(args[0], x))
        case Op.ABS:
            return mul(divide(args[0], term), derivative(args[0], x))
    if term.op.record.derivative:
        return mul(normal(stated(term.op, term.op.record.derivative, args)), derivative(args[0], x))
    raise ProofError(f"derivative: cannot differentiate {term.op}")


def taylor_coefficients(op: Op, centre: Term, count: int) -> list[Term]:
    """Those of a function whose record has a derivative, about a place where it is defined."""
    x = fresh("x", Sort.REAL, centre.free)
    term, coefficients = make(op, [x]), []
    for degree in range(1, count + 1):
        coefficients.append(put(term, {x: centre}))
        term = expand(scaled(Fraction(1, degree), derivative(term, x)))
    return coefficients


def smooth(term: Term, x: Term) -> Term:
    """On an interval where this is true, `term` has all derivatives in x; `derivative` gives them."""
    derivative(term, x)
    return both(domain(term), _no_corner(term, x))


@remembered
def _no_corner(term: Term, x: Term) -> Term:
    if x not in term.free:
        return TRUE
    if term.op is Op.SUM:
        body, index = opened(term)
        return bind(Op.ALL, _no_corner(body, x), index, *term.args[2:])
    own = TRUE
    if term.op is Op.ABS or (term.op is Op.POW and term.args[1].op is not Op.NUM):
        own = compare(Op.NE, term.args[0])
    elif term.op is Op.POW and term.args[1].sort is not Sort.INT:
        own = positive(term.args[0])
    return both(*(_no_corner(arg, x) for arg in term.args), own)


def is_continuous(term: Term, x: Term) -> bool:
    """Whether it is plainly continuous in x, wherever it is defined."""
    if x not in term.free or term is x:
        return True
    is_plain = term.op in (Op.ADD, Op.MUL, Op.ABS, Op.MIN, Op.MAX) or bool(term.op.record.derivative)
    is_power = term.op is Op.POW and x not in term.args[1].free
    return (is_plain or is_power) and all(is_continuous(arg, x) for arg in term.args)
