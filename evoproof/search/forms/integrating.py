"""Guesses at antiderivatives beyond the plain ones: partial fractions, waves, and unknown functions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from evoproof.kernel.algebra import (
    add,
    base_and_exponent,
    divide,
    expand,
    factors,
    log,
    minus,
    mul,
    power,
    remembered,
    summands,
)
from evoproof.kernel.errors import ProofError
from evoproof.kernel.normal import normal, put
from evoproof.kernel.rings import factorise
from evoproof.kernel.slopes import Along
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, ONE, TWO, ZERO, Term, make, number
from evoproof.language.types import NUMBERS
from evoproof.search.forms.antiderivatives import antiderivative, constant_ratio
from evoproof.search.forms.shapes import is_root, parts, polynomial_in

_FUEL = 4
_WAVES = (Op.SIN, Op.COS)


def slope_of(term: Term, x: Term) -> Term:
    return Along(x, ()).slope(term)[0]


def line(term: Term, x: Term) -> tuple[Term, Term] | None:
    """`(a, b)` with term = a*x + b and a not plainly 0."""
    polynomial = polynomial_in(term, x)
    return (polynomial[1], polynomial[0]) if polynomial and len(polynomial) == 2 else None


@remembered
def primitive_of(body: Term, x: Term, fuel: int = _FUEL) -> Term | None:
    with suppress(ProofError):
        if any(x in part.free for part in parts(body, ops=(Op.APPLY, Op.GRAD))):
            return _of_gradients(expand(body), x, fuel)
        if (whole := antiderivative(body, x)) is not None or not fuel:
            return whole
        pieces = summands(expand(body))
        if pieces[1:]:
            found = [primitive_of(piece, x, fuel) for piece in pieces]
            return None if None in found else add(*filter(None, found))
        return next(filter(None, _guesses(pieces[0], x, fuel - 1)), None)
    return None


def _guesses(body: Term, x: Term, fuel: int) -> Iterator[Term | None]:
    varying = [factor for factor in factors(body) if x in factor.free]
    pairs = [base_and_exponent(factor) for factor in varying]
    for shape in _shapes(varying, x):
        if (ratio := constant_ratio(body, slope_of(shape, x), x)) is not None:
            yield mul(ratio, shape)
    poles = [(base, exponent) for base, exponent in pairs if exponent.op is Op.NUM and exponent.value < 0]
    for base, exponent in poles:
        if not line(base, x) and sum(count for f, count in factorise(base) if x in f.free) > 1:
            apart = mul(*(power(f, mul(number(count), exponent)) for f, count in factorise(base)))
            yield primitive_of(mul(divide(body, power(base, exponent)), apart), x, fuel)
    for (u, _), (v, _) in combinations(poles, 2):
        first, second = line(u, x), line(v, x)
        if first and second and (gap := expand(minus(mul(second[0], u), mul(first[0], v)))) is not ZERO:
            halves = [mul(second[0], u, body), mul(number(-1), first[0], v, body)]
            found = [primitive_of(divide(half, gap), x, fuel) for half in halves]
            yield None if None in found else add(*filter(None, found))
            return
    for inner in (part for part in parts(body) if part.op is Op.ADD and line(part, x)):
        slope, offset = line(inner, x) or (ONE, ZERO)
        moved = put(body, {inner: x, x: divide(minus(x, offset), slope)})
        if (there := primitive_of(expand(moved), x, 0)) is not None:
            yield divide(put(there, {x: inner}), slope)
    for curved in (part for part in parts(body) if x in part.free and (part.op is Op.EXP or is_root(part))):
        if fuel and (inside := line(curved.args[0], x)):
            # With u for it, x is a function of u.
            inverse = log(x) if curved.op is Op.EXP else power(x, divide(ONE, curved.args[1]))
            place = divide(minus(inverse, inside[1]), inside[0])
            moved = mul(put(body, {curved: x, x: place}), slope_of(place, x))
            there = None if parts(moved, ops=(Op.EXP,)) else primitive_of(moved, x, fuel - 1)
            yield there and put(there, {x: curved})
    yield _with_waves(body, varying, x, fuel)


def _shapes(varying: list[Term], x: Term) -> Iterator[Term]:
    for base, exponent in map(base_and_exponent, varying):
        if base.op in _WAVES:
            other = make(Op.COS if base.op is Op.SIN else Op.SIN, base.args)
            yield from (other, power(base, add(exponent, ONE)))
        square = polynomial_in(base, x) if exponent is number(-1) else None
        if square and len(square) == 3:
            c, b, a = square
            width = power(minus(mul(number(4), a, c), mul(b, b)), HALF)
            yield normal(make(Op.ATAN, [divide(add(mul(TWO, a, x), b), width)]))


def _with_waves(body: Term, varying: list[Term], x: Term, fuel: int) -> Term | None:
    """A square of a sine or cosine, or one times an exponential or a polynomial."""
    wave = next((f for f in varying if base_and_exponent(f)[0].op in _WAVES), None)
    base, exponent = base_and_exponent(wave or ONE)
    if wave is None or (inner := line(base.args[0], x)) is None:
        return None
    rest, rate = divide(body, wave), inner[0]
    if exponent is TWO and x not in rest.free:
        return mul(rest, HALF, minus(x, divide(mul(base, slope_of(base, x)), mul(rate, rate))))
    if exponent is not ONE:
        return None
    if (growth := constant_ratio(slope_of(rest, x), rest, x)) is not None:
        top = mul(rest, minus(mul(growth, wave), slope_of(wave, x)))
        return divide(top, add(mul(growth, growth), mul(rate, rate)))
    once = divide(slope_of(wave, x), mul(number(-1), rate, rate))
    left = primitive_of(mul(once, slope_of(rest, x)), x, fuel) if polynomial_in(rest, x) else None
    return left and minus(mul(once, rest), left)


def _of_gradients(body: Term, x: Term, fuel: int) -> Term | None:
    """Undo the chain rule for one gradient, and go on with what is left."""
    for piece in summands(body) if fuel else ():
        for gradient in (part for part in parts(piece, ops=(Op.GRAD,)) if x in part.free):
            value = normal(make(Op.APPLY, gradient.args))
            own = summands(expand(slope_of(value, x)))
            ratios = [divide(piece, each) for each in own]
            for ratio in (r for r in ratios if gradient not in parts(r) and r.sort in NUMBERS):
                weights = polynomial_in(ratio, value) if value in parts(ratio) else [ratio]
                powers = (
                    divide(mul(w, power(value, number(k))), number(k)) for k, w in enumerate(weights or (), 1)
                )
                guess = add(*powers) if weights else _outer(ratio, value, x)
                left = expand(minus(body, slope_of(guess, x))) if guess else body
                if left is not body and (rest := primitive_of(left, x, fuel - 1)) is not None:
                    return add(guess or ZERO, rest)
    return None


def _outer(ratio: Term, value: Term, x: Term) -> Term | None:
    """G(value), for an antiderivative G of what the ratio is as a function of the value."""
    found = None if x in put(ratio, {value: TWO}).free else primitive_of(put(ratio, {value: x}), x)
    return found and put(found, {x: value})
