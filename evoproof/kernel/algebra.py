"""Constructors that keep expressions in normal form.

Each returns a term that is defined, with the same value, wherever the plain term would be. It may be
defined at more points (`x/x` is 1), so take a term's domain before rebuilding it.

A normal form uses `add`, `mul` (a coefficient first), `pow`, `exp`, `log`, `abs`, `min`, `max`, `floor`,
and atoms that these constructors leave alone.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from math import log as rough_log

from flint import fmpq, fmpz

from evoproof.kernel.errors import require
from evoproof.kernel.numeric import MOST_BITS, NoValue, constant_sign, precisely, value
from evoproof.language.operators import Op
from evoproof.language.terms import MINUS_ONE, ONE, PI, ZERO, Term, make, number, ordered
from evoproof.language.types import Sort

remembered = lru_cache(maxsize=1 << 15)
_MOST_FACTORED_BITS = 512
_MOST_EXPANDED = 400


def summands(term: Term) -> tuple[Term, ...]:
    return term.args if term.op is Op.ADD else () if term is ZERO else (term,)


def factors(term: Term) -> tuple[Term, ...]:
    return term.args if term.op is Op.MUL else () if term is ONE else (term,)


def base_and_exponent(term: Term) -> tuple[Term, Term]:
    return (term.args[0], term.args[1]) if term.op is Op.POW else (term, ONE)


@remembered
def split(term: Term) -> tuple[Fraction, Term]:
    """A summand as its rational coefficient and the rest."""
    if term.op is Op.NUM:
        return term.value, ONE
    if term.op is Op.MUL and term.args[0].op is Op.NUM:
        return term.args[0].value, _joined(Op.MUL, term.args[1:], ONE)
    return Fraction(1), term


@remembered
def primitive(term: Term) -> tuple[Fraction, Term]:
    """A positive rational, and the term divided by it, whose coefficients are coprime integers."""
    coefficients = [split(part)[0] for part in summands(term)] or [Fraction(1)]
    content = Fraction(gcd(*(c.numerator for c in coefficients)), lcm(*(c.denominator for c in coefficients)))
    return content, scaled(1 / content, term)


@remembered
def affine(term: Term) -> tuple[Fraction, Term, Fraction]:
    """`(a, core, b)` with term = a*core + b; terms that differ only in a and b share their core."""
    offset = sum((part.value for part in summands(term) if part.op is Op.NUM), Fraction(0))
    slope, core = primitive(_joined(Op.ADD, [part for part in summands(term) if part.op is not Op.NUM], ZERO))
    if core is not ZERO and split(summands(core)[0])[0] < 0:
        return -slope, scaled(-1, core), offset
    return slope, core, offset


def _joined(op: Op, parts: Iterable[Term], empty: Term) -> Term:
    parts = tuple(parts)
    return make(op, parts) if len(parts) > 1 else parts[0] if parts else empty


def _with_coefficient(coefficient: Fraction | int, rest: Term) -> Term:
    return rest if coefficient == 1 else _joined(Op.MUL, (number(coefficient), *factors(rest)), ONE)


def scaled(coefficient: Fraction | int, term: Term) -> Term:
    if coefficient == 1 or coefficient == 0:
        return term if coefficient else ZERO
    parts = map(split, summands(term))
    return _joined(Op.ADD, [_with_coefficient(coefficient * c, rest) for c, rest in parts], ZERO)


@remembered
def add(*terms: Term) -> Term:
    totals: dict[Term, Fraction] = {}
    for term in terms:
        for part in summands(term):
            coefficient, rest = split(part)
            totals[rest] = totals[rest] + coefficient if rest in totals else coefficient
    return _joined(Op.ADD, [_with_coefficient(totals[r], r) for r in ordered(totals) if totals[r]], ZERO)


@remembered
def negative(term: Term) -> Term:
    return scaled(-1, term)


def minus(left: Term, right: Term) -> Term:
    return add(left, negative(right))


def divide(top: Term, bottom: Term) -> Term:
    return mul(top, power(bottom, MINUS_ONE))


@remembered
def mul(*terms: Term) -> Term:
    coefficient = Fraction(1)
    exponentials: list[Term] = []
    groups: dict[Term, list[Term]] = {}
    for factor in (factor for term in terms for factor in factors(term)):
        if factor.op is Op.ADD:
            content, factor = primitive(factor)
            coefficient *= content
        if factor.op is Op.NUM:
            coefficient *= factor.value
        elif factor.op is Op.EXP:
            exponentials.append(factor)
        else:
            groups.setdefault(base_and_exponent(factor)[0], []).append(factor)
    if coefficient == 0:
        return ZERO
    if len(exponentials) > 1 or any(len(group) > 1 for group in groups.values()):
        # b^y * b^z = b^(y+z) wherever both are defined, also for b <= 0.
        merged = [
            power(base, add(*(base_and_exponent(factor)[1] for factor in group))) if group[1:] else group[0]
            for base, group in groups.items()
        ]
        return mul(number(coefficient), exp(add(*(factor.args[0] for factor in exponentials))), *merged)
    rest = ordered([*exponentials, *(group[0] for group in groups.values())])
    return scaled(coefficient, _joined(Op.MUL, rest, ONE))


def _smooth_factors(n: fmpz) -> list[tuple[fmpz, int]]:
    if n.bit_length() <= _MOST_FACTORED_BITS:
        return n.factor_smooth(12, 0)
    # FLINT would test a long cofactor for primality, which takes minutes.
    found = []
    for prime in map(fmpz, (2, 3, 5, 7)):
        part = n.gcd(prime ** n.bit_length())
        found.append((prime, round(rough_log(int(part), int(prime)))))
        require(prime ** found[-1][1] == part, "log: a power was miscounted")
        n //= part
    return [pair for pair in (*found, (n, 1 if n > 1 else 0)) if pair[1]]


def _prime_powers(x: Fraction) -> list[tuple[int, int]]:
    """A positive rational as powers of small primes and of what is left."""
    return [
        (int(prime), side * int(count))
        for side, part in ((1, x.numerator), (-1, x.denominator))
        for prime, count in _smooth_factors(fmpz(part))
    ]


def _is_huge(base: Fraction, exponent: Fraction) -> bool:
    return abs(exponent) * (max(abs(base.numerator), base.denominator).bit_length() - 1) > MOST_BITS


def _rational_power(base: Fraction, exponent: Fraction) -> Term:
    if base < 0 and exponent.denominator == 1:
        return scaled(-1 if exponent.numerator % 2 else 1, _rational_power(-base, exponent))
    if base <= 0:
        return ZERO if base == 0 < exponent else make(Op.POW, [number(base), number(exponent)])
    if _is_huge(base, exponent):
        return make(Op.EXP, [scaled(exponent, log(number(base)))])
    if exponent.denominator == 1:
        return number(base**exponent.numerator)
    coefficient, roots = Fraction(1), []
    for prime, count in _prime_powers(base):
        integral, fractional = divmod(count * exponent, 1)
        coefficient *= Fraction(prime) ** integral
        if fractional:
            roots.append(make(Op.POW, [number(prime), number(fractional)]))
    return scaled(coefficient, _joined(Op.MUL, ordered(roots), ONE))


def _is_positive(term: Term) -> bool:
    """For the few terms whose sign needs no hypothesis."""
    base = base_and_exponent(term)[0]
    return base.op is Op.EXP or base is PI or (base.op is Op.NUM and base.value > 0)


@remembered
def power(base: Term, exponent: Term) -> Term:
    if exponent is ZERO or base is ONE:
        return ONE
    if exponent is ONE:
        return base
    constant = exponent.op is Op.NUM
    if base.op is Op.NUM and constant:
        return _rational_power(base.value, exponent.value)
    if base.op is Op.EXP:
        return exp(mul(base.args[0], exponent))
    if not constant and constant_sign(base) == 1:
        return exp(mul(exponent, log(base)))
    integral = constant and exponent.sort is Sort.INT
    if base.op is Op.POW and (integral or base.args[1].op is Op.NUM):
        inner, first = base.args
        loses_sign = not integral and first.value % 2 == 0
        return power(absolute(inner) if loses_sign else inner, mul(first, exponent))
    if base.op is Op.ABS and constant and exponent.value % 2 == 0:
        return power(base.args[0], exponent)
    if constant and base.op in (Op.ADD, Op.MUL):
        content, reduced = primitive(base)
        movable = [f for f in factors(reduced) if base.op is Op.MUL and (integral or _is_positive(f))]
        if movable or content != 1:
            rest = mul(*(factor for factor in factors(reduced) if factor not in movable))
            return mul(*(power(factor, exponent) for factor in (number(content), *movable, rest)))
    return make(Op.POW, [base, exponent])


@remembered
def exp(argument: Term) -> Term:
    powers, kept = [], []
    for part in summands(argument):
        coefficient, rest = split(part)
        base = rest.args[0] if rest.op is Op.LOG else None
        if base is None or (base.op is Op.NUM and _is_huge(base.value, coefficient)):
            kept.append(part)
        else:
            powers.append(power(base, number(coefficient)))
    core = make(Op.EXP, [add(*kept)]) if kept else ONE
    return mul(core, *powers) if powers else core


@remembered
def log(argument: Term) -> Term:
    if argument.op is Op.EXP:
        return argument.args[0]
    if argument.op is Op.NUM and argument.value > 0:
        return add(*(scaled(count, make(Op.LOG, [number(p)])) for p, count in _prime_powers(argument.value)))
    if argument.op is Op.POW and argument.args[1].op is Op.NUM:
        base, exponent = argument.args
        return scaled(exponent.value, log(absolute(base) if exponent.value % 2 == 0 else base))
    if argument.op is Op.MUL:
        apart = [f for f in argument.args if f.op is Op.EXP or (not argument.free and _is_positive(f))]
        if apart:
            return add(*map(log, apart), log(mul(*(f for f in argument.args if f not in apart))))
    return make(Op.LOG, [argument])


@remembered
def absolute(argument: Term) -> Term:
    side = constant_sign(argument)
    if side is not None:
        return scaled(side, argument)
    base, exponent = base_and_exponent(argument)
    if _is_positive(base) or argument.op is Op.ABS:
        return argument
    if argument.op is Op.POW and exponent.op is Op.NUM:
        return power(absolute(base), exponent) if exponent.sort is Sort.INT else argument
    if argument.op is Op.MUL:
        return mul(*map(absolute, argument.args))
    content, reduced = primitive(argument)
    flipped = split(summands(reduced)[0])[0] < 0
    return scaled(content, make(Op.ABS, [negative(reduced) if flipped else reduced]))


def extreme(op: Op, *arguments: Term) -> Term:
    """`min` or `max`."""
    wanted = 1 if op is Op.MAX else -1
    kept: list[Term] = []
    for part in ordered({part for arg in arguments for part in (arg.args if arg.op == op else [arg])}):
        if not any(constant_sign(minus(other, part)) == wanted for other in kept):
            kept = [*(other for other in kept if constant_sign(minus(part, other)) != wanted), part]
    return _joined(op, kept, ZERO)


def evaluated(term: Term) -> Term:
    """The term's value if it has no names and that value is plainly rational; else the term."""
    try:
        result = None if term.free else precisely(lambda: value(term, {}))
    except NoValue:
        return term
    return number(Fraction(int(result.p), int(result.q))) if isinstance(result, fmpq) else term


@remembered
def floor(argument: Term) -> Term:
    slope, core, offset = affine(argument)
    shift = number(offset // 1)
    whole = [part for part in summands(scaled(slope, core)) if part.sort is Sort.INT]
    rest = minus(argument, add(shift, *whole))
    return add(shift, *whole, evaluated(make(Op.FLOOR, [rest])))


def binomial(top: Term, bottom: Term) -> Term:
    if bottom is top:
        return ONE
    if bottom.op is Op.NUM and bottom.value < 0:
        return ZERO
    if bottom.op is Op.NUM and bottom.value in range(9) and top.size < _MOST_EXPANDED:
        return choose(top, int(bottom.value))
    return evaluated(make(Op.BINOMIAL, [top, bottom]))


def choose(top: Term, count: int) -> Term:
    """The binomial coefficient as a polynomial in `top`, which may be any real."""
    return mul(*(scaled(Fraction(1, i + 1), minus(top, number(i))) for i in range(count)))


@remembered
def expand(term: Term) -> Term:
    """Multiply out sums, but not inside atoms, and not where the result would be very long."""
    if term.op is Op.ADD:
        return add(*map(expand, term.args))
    parts = [ONE]
    for factor in factors(term):
        base, exponent = base_and_exponent(factor)
        opens = base.op is Op.ADD and exponent.op is Op.NUM and exponent.value in range(1, 13)
        for pieces in [summands(expand(base))] * int(exponent.value) if opens else [(factor,)]:
            if len(parts) * len(pieces) > _MOST_EXPANDED:
                return term
            parts = list(summands(add(*(mul(part, piece) for part in parts for piece in pieces))))
    return add(*parts)
