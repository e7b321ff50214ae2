"""Expressions as FLINT rational functions of their atoms.

Exponentials are split into powers of common ones, and the roots of one base into powers of one root, so
that `exp(2*x) - exp(x)^2` and `x^(1/2) - x^(1/4)*x^(1/4)` are zero.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import comb, gcd, lcm
from typing import Any

from flint import fmpq_mpoly_ctx

from evoproof.kernel.algebra import add, exp, expand, mul, power, remembered, scaled, split, summands
from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.numeric import rational
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, make, number, ordered

Polynomial = Any
Quotient = tuple[Polynomial, Polynomial]

MOST_MONOMIALS = 20_000
_MOST_SPLIT = 12
_MOST_DEGREE = 400
_MOST_POWER_OF_SUM = 12
_MOST_POWER_IN_IDENTITY = 60


@remembered
def _exponent_pieces(exponential: Term) -> tuple[tuple[Fraction, Term], ...]:
    return tuple(map(split, summands(expand(exponential.args[0]))))


def _is_plain_power(term: Term, most_of_sum: int) -> bool:
    """A power that is worth multiplying out; any other is an atom."""
    base, exponent = term.args
    most = most_of_sum if base.op is Op.ADD else _MOST_DEGREE
    if exponent.op is not Op.NUM or base is ZERO:
        return False
    return bool(abs(exponent.value) <= most and exponent.value.denominator <= _MOST_SPLIT)


class Ring:
    """A polynomial ring in the atoms of `terms`.

    With `all_defined`, the caller vouches that the terms are defined together, so a name under a root
    can be written as a power of that root.
    """

    def __init__(
        self, terms: Iterable[Term], *, all_defined: bool = False, most_power: int = _MOST_POWER_OF_SUM
    ) -> None:
        self._most_power = most_power
        self._seen: set[Term] = set()
        self._atoms: set[Term] = set()
        self._rates: dict[Term, list[Fraction]] = {}
        self._degrees: dict[Term, int] = {}
        for term in terms:
            self._collect(term)
        self._units: dict[tuple[Fraction, Term], tuple[Term, int]] = {}
        for rest, rates in self._rates.items():
            unit = Fraction(gcd(*(r.numerator for r in rates)), lcm(*(r.denominator for r in rates)))
            for rate in rates:
                step = unit if max(map(abs, rates)) <= unit * _MOST_SPLIT else abs(rate)
                self._units[rate, rest] = make(Op.EXP, [scaled(step, rest)]), int(rate / step)
        self._roots = {
            base: make(Op.POW, [base, number(Fraction(1, d))]) for base, d in self._degrees.items()
        }
        replaced = self._atoms & self._roots.keys() if all_defined else set()
        exponentials = (atom for atom, _ in self._units.values())
        self.atoms = ordered({*self._atoms, *self._roots.values(), *exponentials} - replaced)
        self.context = fmpq_mpoly_ctx.get(("x", max(1, len(self.atoms))), "lex")
        self.one = self.context.constant(1)
        self._known: dict[Term, Quotient] = {
            atom: (generator, self.one)
            for atom, generator in zip(self.atoms, self.context.gens(), strict=False)
        }
        for base in sorted(replaced, key=lambda term: -term.size):
            if self._roots[base] not in self._known:
                raise ProofError("ring: roots of roots")
            self._known[base] = self._raised(self._known[self._roots[base]], self._degrees[base])

    def _collect(self, term: Term) -> None:
        if term in self._seen or term.op is Op.NUM:
            return
        self._seen.add(term)
        if term.op in (Op.ADD, Op.MUL):
            for arg in term.args:
                self._collect(arg)
        elif term.op is Op.POW and _is_plain_power(term, self._most_power):
            base, exponent = term.args
            self._collect(base)
            if exponent.value.denominator > 1:
                self._degrees[base] = lcm(self._degrees.get(base, 1), exponent.value.denominator)
        elif term.op is Op.EXP:
            for rate, rest in _exponent_pieces(term):
                if (plain := exp(scaled(rate, rest))).op is Op.EXP and plain.args[0] is scaled(rate, rest):
                    self._rates.setdefault(rest, []).append(rate)
                else:
                    self._collect(plain)
        else:
            self._atoms.add(term)

    def quotient(self, term: Term) -> Quotient:
        """Top and bottom without a common factor. The bottom is not 0 where `term` is defined."""
        if term not in self._known:
            top, bottom = self._convert(term)
            if not bottom.is_one():
                common = top.gcd(bottom)
                common *= (bottom / common).leading_coefficient()
                top, bottom = top / common, bottom / common
            self._known[term] = top, bottom
        return self._known[term]

    def _convert(self, term: Term) -> Quotient:
        if term.op is Op.NUM:
            return self.context.constant(rational(term)), self.one
        if term.op is Op.ADD:
            top, bottom = self.quotient(term.args[0])
            for above, below in map(self.quotient, term.args[1:]):
                if below == bottom:
                    top = top + above
                else:
                    common = bottom.gcd(below)
                    top = _times(top, below / common) + _times(above, bottom / common)
                    bottom = _times(bottom, below / common)
            return top, bottom
        if term.op is Op.MUL:
            parts = [self.quotient(arg) for arg in term.args]
        elif term.op is Op.EXP:
            parts = [self._exponential(rate, rest) for rate, rest in _exponent_pieces(term)]
        else:
            base, exponent = term.args
            integral = int(exponent.value)
            parts = [self._raised(self.quotient(base), integral)]
            if fractional := exponent.value - integral:
                parts.append(
                    self._raised(self.quotient(self._roots[base]), int(fractional * self._degrees[base]))
                )
        top, bottom = self.one, self.one
        for above, below in parts:
            top, bottom = _times(top, above), _times(bottom, below)
        return top, bottom

    def _exponential(self, rate: Fraction, rest: Term) -> Quotient:
        if (rate, rest) not in self._units:
            return self.quotient(exp(scaled(rate, rest)))
        atom, count = self._units[rate, rest]
        return self._raised(self._known[atom], count)

    def _raised(self, quotient: Quotient, exponent: int) -> Quotient:
        top, bottom = quotient if exponent >= 0 else quotient[::-1]
        require(not bottom.is_zero(), "ring: division by zero")
        count = abs(exponent)
        for part in quotient:
            degree = count * max(0, int(part.total_degree()))
            require(degree <= 5 * _MOST_DEGREE, "ring: too large")
            by_degree = comb(len(self.atoms) + degree, len(self.atoms))
            require(min(comb(len(part) + count, count), by_degree) <= 10 * MOST_MONOMIALS, "ring: too large")
        return top**count, bottom**count

    def term(self, polynomial: Polynomial) -> Term:
        return add(
            *(
                scaled(
                    Fraction(int(coefficient.p), int(coefficient.q)),
                    mul(
                        *(
                            power(atom, number(int(k)))
                            for atom, k in zip(self.atoms, powers, strict=False)
                            if k
                        )
                    ),
                )
                for powers, coefficient in polynomial.terms()
            )
        )


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    require(len(left) * len(right) <= 100 * MOST_MONOMIALS, "ring: too large")
    product = left * right
    require(len(product) <= MOST_MONOMIALS, "ring: too large")
    return product


@remembered
def is_zero(term: Term) -> bool:
    """Whether the term is 0 wherever it is defined, as far as algebra shows."""
    for _ in range(4):
        if term.op is Op.NUM:
            break
        try:
            ring = Ring([term], all_defined=True)
            top = ring.quotient(term)[0]
            powers = (atom.args[1] for atom in ring.atoms if atom.op is Op.POW)
            if not top.is_zero() and any(k.op is Op.NUM and k.value > 1 for k in powers):
                ring = Ring([term], all_defined=True, most_power=_MOST_POWER_IN_IDENTITY)
                top = ring.quotient(term)[0]
        except ProofError:
            return False
        roots = [
            atom.op is Op.POW and degree > 1 for atom, degree in zip(ring.atoms, top.degrees(), strict=False)
        ]
        if top.is_zero() or not any(roots) or len(top) > 500:
            return bool(top.is_zero())
        # Rebuilding turns sqrt(b)^2 into b.
        term = ring.term(top)
    return term is ZERO


@remembered
def factorise(term: Term) -> tuple[tuple[Term, int], ...]:
    """Factors and their powers, whose product is `term` wherever that is defined."""
    if term.op is Op.MUL:
        return tuple(pair for arg in term.args for pair in factorise(arg))
    if term.op is Op.POW and term.args[1].op is Op.NUM and term.args[1].value.denominator == 1:
        return tuple((factor, count * int(term.args[1].value)) for factor, count in factorise(term.args[0]))
    if term.op is not Op.ADD:
        return ((term, 1),)
    try:
        ring = Ring([term], all_defined=True)
        top, bottom = ring.quotient(term)
    except ProofError:
        return ((term, 1),)
    if top.is_zero() or max(len(top), len(bottom)) > 600:
        return ((ZERO if top.is_zero() else term, 1),)
    pairs = []
    for side, polynomial in ((1, top), (-1, bottom)):
        constant, parts = polynomial.factor()
        pairs += [(ring.term(ring.one * constant), side), *((ring.term(p), side * int(k)) for p, k in parts)]
    return tuple(pair for pair in pairs if pair[0] is not ONE)
