"""Advice for the calculus of O-terms: the signs of factors, and the rates that bound a product."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any

from evoproof.kernel.algebra import (
    divide,
    log,
    mul,
    power,
)
from evoproof.kernel.definedness import domain
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import at_least, compare
from evoproof.kernel.normal import bind
from evoproof.kernel.orders import Advice, Orders, Rate, powers
from evoproof.kernel.rules.growth import Record
from evoproof.kernel.scales import UNIT
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, make, number
from evoproof.search.forms.shapes import coefficients, parts
from evoproof.search.methods.limits.expanding import Recorded
from evoproof.search.methods.limits.known import Known, atoms_of, is_explicit

_MOST_FACTORISATIONS = 8
_MOST_RATES = 6


class Adviser:
    """Finds the advice for the calculus, and records it for the kernel.

    Equations and sums are always replaced by what is known of them; with `substituting`, so is any atom.
    """

    def __init__(self, known: Known, *, substituting: bool) -> None:
        self.known, self.x, self.substituting = known, known.x, substituting
        self._formulas: dict[Term, bool] = {}
        self._products: dict[Term, Any] = {}
        self._bounds: dict[Term, Any] = {}
        self._rates: dict[Term, Any] = {}
        self._about: dict[Term, list[Rate]] = {}
        self._replaced: set[Term] = set()
        self._asked: list[dict[Term, Any]] = []
        self.could_substitute = False

    def orders(self, length: int) -> Orders:
        asked: list[dict[Term, Any]] = [{}, {}, {}, {}]
        self._asked = asked

        def recorded(place: int, answers: dict[Term, Any], find: Any) -> Any:
            def ask(term: Term) -> Any:
                self.known.oracle.effort.spend(15 * term.size)
                if term not in answers:
                    answers[term] = find(term)
                asked[place][term] = answers[term]
                return answers[term]

            return ask

        tables = (self._formulas, self._products, self._bounds, self._rates)
        finders = (self.known.holds, self._product, self._bounds_of, self._rate)
        advice = Advice(
            *(recorded(place, *pair) for place, pair in enumerate(zip(tables, finders, strict=True)))
        )
        return Orders(self.x, length, self.known.goal.free, advice)

    def record(self, length: int) -> Record:
        formulas, *tables = (tuple(row for row in table.items() if row[1]) for table in self._asked)
        return length, tuple(formula for formula, _ in formulas), tables[0], tables[1], tables[2]

    def _is_defined_by(self, atom: Term, *others: Term) -> bool:
        """Of two atoms that a hypothesis relates, only one is replaced, and not the factor of an O-term."""
        is_factor = any(atom is rate[1] and rate[2] is ONE for rate in self.known.rates) or any(
            atom is rate[2] and rate[1] is ONE for rate in self.known.rates
        )
        return not is_factor and self._replaced.isdisjoint(parts(*others))

    def _bounds_of(self, term: Term) -> tuple[Term, Term] | None:
        if term not in atoms_of(term, self.x):
            return None
        found: dict[int, Term] = {}
        for side, bound in self.known.bounds(term):
            if self._is_defined_by(term, bound) and bound.size >= found.get(side, ZERO).size:
                found[side] = bound
        bounds = (found[0], found[0]) if 0 in found else (found[1], found[-1]) if len(found) == 2 else None
        if bounds and 0 not in found and term.op in (Op.APPLY, Op.EXPECTATION) and not self.substituting:
            self.could_substitute = True
            return None
        if bounds:
            self._replaced.add(term)
        return bounds

    def _rate(self, term: Term) -> Rate | None:
        for op, f, g, _ in self.known.rates if term in atoms_of(term, self.x) else ():
            weights, rest = coefficients(f, [term]) or ({}, ZERO)
            if term in weights and term not in parts(g) and self._is_defined_by(term, rest, g):
                if rest is ZERO and not self.substituting:
                    self.could_substitute = True
                elif self.known.holds(compare(Op.NE, weights[term])):
                    self._replaced.add(term)
                    return op, f, g, divide(ONE, weights[term])
        return None

    def _rates_about(self, base: Term) -> list[Rate]:
        if base not in self._about:
            atom = base.args[0] if base.op is Op.ABS else base
            self._about[base] = [rate for rate in self.known.rates if base in powers(divide(*rate[1:3]))]
            if atom in atoms_of(atom, self.x):
                self._about[base] += self.known.rates_from_bounds(atom)
            elif atom.op is Op.LOG:
                self._about[base] += _rates_of_logarithm(self.known, atom)
        return self._about[base]

    def _factorisations(self, left: Term, used: tuple[Rate, ...]) -> Iterator[tuple[tuple[Rate, ...], Term]]:
        """Rates that take the unknown functions out of a product, and what they leave of it."""
        bases = {base: times for base, times in powers(left).items() if not is_explicit(base, self.x)}
        if not any(base.op is Op.APPLY or base.op is Op.ABS for base in bases):
            yield used, left
        for base, times in islice(sorted(bases.items(), key=lambda pair: -pair[0].size), 2):
            rates = self._rates_about(base) if len(used) < _MOST_RATES else []
            for op, f, g, _ in (rate for rate in rates if all(rate[:3] != other[:3] for other in used)):
                weight = times / powers(divide(f, g)).get(base, -times)
                if weight > 0:
                    rest = _from_powers(powers(left), powers(f, -weight), powers(g, weight))
                    yield from self._factorisations(rest, (*used, (op, f, g, number(weight))))
            if base.op is Op.ABS:
                break

    def _product(self, product: Term) -> Sequence[Rate] | None:
        best = None
        for used, left in islice(self._factorisations(product, ()), _MOST_FACTORISATIONS):
            is_small = any(rate[0] is Op.LITTLE_O for rate in used)
            if not (kind := self._size(left, is_small)):
                continue
            rates = used if not left.free and used else (*used, (kind, left, ONE, ONE))
            if all(self._is_shown(rate) for rate in rates):
                if is_small or kind is Op.LITTLE_O:
                    return rates
                best = best or rates
        return best

    def _size(self, left: Term, is_bound_enough: bool) -> Op | None:
        """What can be said of it beside 1: o, O or nothing."""
        if self.x not in left.free:
            return Op.BIG_O
        if is_explicit(left, self.x):
            for length in (2, 4, 7):
                with suppress(ProofError):
                    expansion = Recorded(self.known.oracle, self.known.goal, self.x, length)
                    series = expansion.of(left)
                    side = -1 if (size := expansion.size(series)) is None else expansion.order(size, UNIT)
                    if side < 0 or series.terms:
                        return Op.LITTLE_O if side < 0 else None if side else Op.BIG_O
        kinds = (Op.BIG_O,) if is_bound_enough else (Op.LITTLE_O, Op.BIG_O)
        return next((kind for kind in kinds if self._is_shown((kind, left, ONE, ONE))), None)

    def _is_shown(self, rate: Rate) -> bool:
        op, f, g, _ = rate
        formula = bind(Op.ASYMPTOTICALLY, make(op, [f, g]), self.x)
        return self.known.holds(domain(make(Op.DIV, [f, g]))) and self.known.oracle.holds(
            self.known.goal, formula
        )


def _from_powers(*parts_of: dict[Term, Fraction]) -> Term:
    """A term of that size, with no more absolute values than it needs."""
    total: dict[Term, Fraction] = {}
    for base, times in (pair for own in parts_of for pair in own.items()):
        total[base] = total.get(base, 0) + times
    pairs = ((b.args[0] if b.op is Op.ABS and t.denominator == 1 else b, t) for b, t in total.items())
    return mul(*(power(base, number(times)) for base, times in pairs))


def _rates_of_logarithm(known: Known, logarithm: Term) -> Iterator[Rate]:
    argument = logarithm.args[0]
    if known.holds(at_least(argument, number(2))):
        yield Op.BIG_O, ONE, logarithm, ONE
    if known.holds(at_least(argument, ONE)):
        above = [g for _, f, g, _ in known.rates if f is argument]
        above += [bound for side, bound in known.bounds(argument) if side < 0]
        yield from ((Op.BIG_O, logarithm, log(bound), ONE) for bound in above if known.x in bound.free)
        yield Op.BIG_O, logarithm, argument, ONE
