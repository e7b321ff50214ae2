"""Guesses at antiderivatives and antidifferences. A plan that uses one proves what it needs of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import comb

from evoproof.kernel.algebra import (
    absolute,
    add,
    base_and_exponent,
    divide,
    exp,
    expand,
    factors,
    log,
    minus,
    mul,
    negative,
    power,
    scaled,
    summands,
)
from evoproof.kernel.calculus import derivative
from evoproof.kernel.errors import ProofError
from evoproof.kernel.normal import normal, put
from evoproof.kernel.rings import factorise, is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import MINUS_ONE, ONE, ZERO, Term, make, number
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import parts, polynomial_in
from evoproof.search.forms.solving import zeros


def shifted(term: Term, k: Term, by: int | Term) -> Term:
    return put(term, {k: add(k, number(by) if isinstance(by, int) else by)})


def constant_ratio(top: Term, bottom: Term, k: Term) -> Term | None:
    """top/bottom, if that does not depend on k."""
    ratio = divide(top, bottom) if bottom is not ZERO else k
    opened = mul(*(exp(expand(f.args[0])) if f.op is Op.EXP else f for f in factors(factored(ratio))))
    return next((r for r in (ratio, factored(ratio), opened) if k not in r.free), None)


def _termwise(guess: Callable[[Term], Term | None], body: Term) -> Term | None:
    if (whole := guess(body)) is not None:
        return whole
    pieces = [guess(piece) for piece in summands(expand(body))] if expand(body).op is Op.ADD else [None]
    return None if None in pieces else add(*filter(None, pieces))


def antiderivative(body: Term, k: Term) -> Term | None:
    try:
        return _termwise(lambda piece: _integral(piece, k, 3), body)
    except ProofError:
        return None


def _integral(body: Term, k: Term, fuel: int) -> Term | None:
    if k not in body.free:
        return mul(body, k)
    inner = [part for part in parts(body) if k in part.free and part.op in (Op.VAR, Op.ADD, Op.LOG)]
    exponentials = [factor for factor in factors(body) if factor.op is Op.EXP and k in factor.free]
    shapes = [*(mul(body, u) for u in inner), *map(log, inner), *exponentials]
    shapes += [divide(mul(body, u), derivative(u, k)) for u in inner if derivative(u, k) is not ZERO]
    for shape in shapes:
        if (ratio := constant_ratio(body, derivative(shape, k), k)) is not None:
            return mul(ratio, shape)
    # By parts: differentiate a logarithm or a whole power, and integrate the rest.
    for factor in factors(body) if fuel else ():
        base, exponent = base_and_exponent(factor)
        if (
            k in base.free
            and exponent.value in (1, 2, 3)
            and (base.op is Op.LOG or (base is k and exponentials))
        ):
            rest = _integral(divide(body, factor), k, 0)
            left = rest and _integral(factored(mul(rest, derivative(factor, k))), k, fuel - 1)
            if rest and left:
                return minus(mul(rest, factor), left)
    return None


def antidifference(body: Term, k: Term, simplify: Callable[[Term], Term]) -> Term | None:
    """G with G(k) - G(k-1) = body."""
    potential, rest = telescoping(body, k)
    try:
        found = _termwise(lambda piece: next(_differences(piece, k, simplify), None), rest)
    except ProofError:
        return None
    return None if found is None else add(potential, found)


def telescoping(body: Term, k: Term) -> tuple[Term, Term]:
    """`(G, rest)` with body = G(k) - G(k-1) + rest, from summands that are shifts of each other."""
    potential, rest = ZERO, body
    for piece in summands(body) if body.op is Op.ADD else summands(expand(body)):
        for gap in (1, 2):
            reduced = add(rest, negative(piece), shifted(piece, k, -gap))
            if k in piece.free and len(summands(expand(reduced))) <= len(summands(expand(rest))) - 2:
                potential, rest = (
                    add(potential, *(shifted(piece, k, -j) for j in range(gap))),
                    expand(reduced),
                )
    return potential, rest


def _differences(body: Term, k: Term, simplify: Callable[[Term], Term]) -> Iterator[Term]:
    growth = mul(*(factor for factor in factors(body) if _is_geometric(factor, k)))
    if (polynomial := polynomial_in(divide(body, growth), k)) is not None:
        rate = mul(*(growth_rate(f, k) for f in factors(growth)))
        weight = _undetermined(polynomial, rate, k)
        # One power higher, nothing is divided by a base that may be 0.
        may_vanish = growth.op is Op.POW and growth.args[0].free
        yield (
            mul(shifted(growth, k, 1), factored(divide(weight, rate))) if may_vanish else mul(growth, weight)
        )
    # A factor may have been written as the negative of a count.
    counts = [
        simplify(absolute(part)) if part.op is Op.ADD else part for part in parts(body) if part.sort is k.sort
    ]
    counts = [count.args[0] if count.op is Op.ABS else count for count in counts]
    for u in (count for count in counts if k not in minus(count, k).free):
        if (ratio := constant_ratio(body, power(u, MINUS_ONE), k)) is not None:
            yield mul(ratio, _harmonic(u))
        if (ratio := constant_ratio(body, _harmonic(u), k)) is not None:
            yield mul(ratio, minus(mul(add(u, ONE), _harmonic(u)), u))
        if (ratio := constant_ratio(body, log(u), k)) is not None:
            yield mul(ratio, log(normal(make(Op.FACTORIAL, [u]))))
    for u in (count for count in counts if k not in add(count, k).free):
        if (ratio := constant_ratio(body, power(u, MINUS_ONE), k)) is not None:
            yield mul(negative(ratio), _harmonic(minus(u, ONE)))
        if (ratio := constant_ratio(body, _harmonic(u), k)) is not None:
            yield mul(ratio, u, minus(ONE, _harmonic(u)))
    # Gosper's equation with a constant solution, for body(k+1)/body(k) = above(k)/below(k).
    above, below = _term_ratio(body, k, simplify)
    gap = expand(minus(above, shifted(below, k, -1)))
    if k not in gap.free and not is_zero(gap):
        yield divide(mul(above, body), gap)
    if len(fractions := _partial_fractions(body, k)) > 1:
        found = [next(_differences(part, k, simplify), None) for part in fractions]
        if None not in found:
            yield add(*filter(None, found))


def _term_ratio(body: Term, k: Term, simplify: Callable[[Term], Term]) -> tuple[Term, Term]:
    pairs = factorise(simplify(divide(shifted(body, k, 1), body)))
    above, below = (mul(*(power(f, number(side * n)) for f, n in pairs if side * n > 0)) for side in (1, -1))
    return above, below


def without_weight(body: Term, k: Term, simplify: Callable[[Term], Term]) -> tuple[Term, Term, Term] | None:
    """c, t and G with body(k) = c*t(k) + G(k) - G(k-1), where the body is t times a polynomial in k."""
    weight = mul(*(factor for factor in factors(body) if polynomial_in(factor, k) is not None))
    plain, wanted = divide(body, weight), polynomial_in(weight, k) or []
    if not 1 < len(wanted) < 6:
        return None
    above, below = _term_ratio(plain, k, simplify)
    found = []
    for degree in reversed(range(1, len(wanted))):
        trial = power(k, number(degree - 1))
        step = polynomial_in(minus(mul(above, trial), shifted(mul(below, trial), k, -1)), k)
        if step is None or len(step) != degree + 1:
            return None
        share = factored(divide(wanted[-1], step[-1]))
        wanted = [minus(own, mul(share, other)) for own, other in zip(wanted, step, strict=True)][:-1]
        found.append(mul(share, trial))
    return factored(wanted[0]), plain, mul(above, factored(add(*found)), plain)


def _harmonic(n: Term) -> Term:
    return normal(make(Op.HARMONIC, [n]))


def _partial_fractions(body: Term, k: Term) -> list[Term]:
    """For a rational function with simple poles at linear factors; otherwise just the body."""
    poles = [(f, n) for f, n in factorise(body) if n < 0 and k in f.free]
    if not poles or any(n != -1 or len(polynomial_in(f, k) or ()) != 2 for f, n in poles):
        return [body]
    residues = [put(factored(mul(body, f)), {k: zeros(f, k)[0]}) for f, _ in poles]
    fractions = [divide(residue, f) for residue, (f, _) in zip(residues, poles, strict=True)]
    rest = factored(minus(body, add(*fractions)))
    return (
        [body]
        if polynomial_in(rest, k) is None
        else [part for part in (*fractions, rest) if part is not ZERO]
    )


def _is_geometric(factor: Term, k: Term) -> bool:
    exponent = factor.args[-1] if factor.op in (Op.EXP, Op.POW) else ZERO
    fixed_base = factor.op is Op.EXP or (factor.op is Op.POW and k not in factor.args[0].free)
    return fixed_base and k in exponent.free and k not in derivative(exponent, k).free


def growth_rate(factor: Term, k: Term) -> Term:
    """r, for a factor that is a multiple of r^k; otherwise 1."""
    if not _is_geometric(factor, k):
        return ONE
    slope = derivative(factor.args[-1], k)
    return exp(slope) if factor.op is Op.EXP else power(factor.args[0], slope)


def _undetermined(polynomial: list[Term], ratio: Term, k: Term) -> Term:
    """q with q(k) - q(k-1)/ratio = the polynomial."""
    wanted, inverse, found = list(polynomial), power(ratio, MINUS_ONE), []
    raised = 1 if ratio is ONE else 0
    for degree in reversed(range(len(wanted))):
        top = degree + raised
        weight = divide(wanted[degree], number(top) if raised else minus(ONE, inverse))
        found.append(mul(weight, power(k, number(top))))
        for lower in range(degree):
            wanted[lower] = add(
                wanted[lower], scaled(comb(top, lower) * (-1) ** (top - lower), mul(weight, inverse))
            )
    return add(*found)
