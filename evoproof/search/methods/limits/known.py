"""What the hypotheses say, for large x, about the parts of a term that have no expansion."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from evoproof.kernel.algebra import (
    absolute,
    add,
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
from evoproof.kernel.definedness import holds
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, at_least, both, conjuncts, in_range, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, opened, put
from evoproof.kernel.orders import Rate
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, INFINITY, ONE, TRUE, TWO, ZERO, Term, fresh, make, number, subterms
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.antiderivatives import antidifference
from evoproof.search.forms.shapes import coefficients, is_scalar, parts, polynomial_in
from evoproof.search.methods.limits.expanding import Recorded

LARGE = (Op.EVENTUALLY, Op.ASYMPTOTICALLY)
_ATOMS = (Op.APPLY, Op.EXPECTATION, Op.SUM, Op.PROD, Op.INTEGRAL, Op.DOT, Op.HARMONIC)
_BEYOND_SMALL_CASES = number(16)


def is_explicit(term: Term, x: Term) -> bool:
    return x not in term.free or all(name.sort is not Sort.FUNCTION for name in term.free)


def atoms_of(term: Term, x: Term) -> list[Term]:
    """Its outermost values of unknown functions, sums of them and the like."""
    return [p for p in subterms(term, opaque=_ATOMS) if p.op in _ATOMS and not is_explicit(p, x)]


def _is_harmonic(total: Term) -> bool:
    body, index, low, high = total.args
    return body is divide(ONE, index) and low is ONE and high.sort is Sort.INT


def sum_of_powers(total: Term, k: Term) -> Term | None:
    """An antidifference in k, if the sum is finite and its body a polynomial."""
    body = instance(total, k)
    is_plain = total.args[3] is not INFINITY and is_scalar(body) and polynomial_in(body, k) is not None
    return antidifference(body, k, lambda term: term) if is_plain else None


def at_large(plan: Plan, x: Term, *conditions: Term) -> Plan:
    """Go on at one large x at which the conditions hold."""
    onward = plan.apply("for_large", x, both(at_least(x, _BEYOND_SMALL_CASES), *conditions))
    rates = tuple(h for h in onward.goal.given if h.op is Op.ASYMPTOTICALLY)
    return onward.apply("drop", rates) if rates else onward


class Known:
    def __init__(self, oracle: Oracle, goal: Goal, x: Term) -> None:
        self.oracle, self.goal, self.x = oracle, goal, x
        alike = [h for h in goal.given if h.op in LARGE and h.args[1].sort in (x.sort, Sort.REAL)]
        bodies = [instance(h, x) for h in alike]
        self.comparisons = [body for body in bodies if body.op in COMPARISONS and body.op is not Op.NE]
        self.rates: list[Rate] = [
            (body.op, body.args[0], body.args[1], ONE)
            for body in bodies
            if body.op in (Op.BIG_O, Op.LITTLE_O)
        ]
        self._uniform = [body for body in bodies if body.op is Op.EVERY]
        self._signs: dict[Term, int | None] = {}

    def explicit_sign(self, term: Term) -> int | None:
        """By an expansion; None if that cannot tell."""
        if term not in self._signs:
            self._signs[term] = None
            for length in (2, 5):
                with suppress(ProofError):
                    self._signs[term] = Recorded(self.oracle, self.goal, self.x, length).eventual_sign(term)
                    break
        return self._signs[term]

    def holds(self, formula: Term) -> bool:
        """Whether a short proof shows it for all large x."""
        if formula.op in (Op.GT, Op.GE) and self.x in formula.free:
            f = formula.args[0]
            if is_explicit(f, self.x):
                if self.explicit_sign(f) in ((-1, 0) if formula.op is Op.GT else (-1,)):
                    return False
            elif not self._may_have_sign(formula):
                return False
        needs = conjuncts(bind(Op.EVENTUALLY, holds(formula), self.x))
        return all(self.oracle.holds(self.goal, need) for need in reversed(needs))

    def _may_have_sign(self, formula: Term) -> bool:
        """Asking is dear, and most factors of O-terms have no sign at all."""
        f = formula.args[0]
        core = [part for part in factors(f) if part.op is not Op.NUM]
        if len(core) != 1 or core[0].op is not Op.APPLY:
            return True
        side = 1 if f is core[0] else -1
        others = (h for h in self.goal.given if h.op not in LARGE)
        return any(core[0].args[0] in h.free for h in others) or any(
            core[0] in parts(body) and self._side_of(body, core[0]) in (side, 0) for body in self.comparisons
        )

    def _side_of(self, comparison: Term, atom: Term) -> int:
        weights = (coefficients(comparison.args[0], [atom]) or ({}, ZERO))[0]
        if comparison.op is Op.EQ or atom not in weights or weights[atom].op is not Op.NUM:
            return 0
        return 1 if weights[atom].value > 0 else -1

    def bounds(self, atom: Term) -> Iterator[tuple[int, Term]]:
        """What lies below the atom (side 1) or above it (-1), or equals it (0)."""
        for body in self.comparisons:
            weights, rest = coefficients(body.args[0], [atom]) or ({}, ZERO)
            is_linear = atom in weights and is_explicit(weights[atom], self.x)
            if is_linear and (side := self.explicit_sign(weights[atom])):
                yield 0 if body.op is Op.EQ else side, negative(divide(rest, weights[atom]))
        if atom.op in (Op.SUM, Op.INTEGRAL):
            yield from self._bounds_of_total(atom)
        if atom.op is Op.SUM and self._is_part_of_a_series(atom):
            yield from ((1, ZERO), (-1, make(Op.SUM, [*atom.args[:3], INFINITY])))
        if atom.op is Op.PROD:
            body, index = opened(atom, self.goal.free | {self.x})
            y = minus(body, ONE)
            first, second = (bind(Op.SUM, each, index, *atom.args[2:]) for each in (y, power(y, TWO)))
            if all(map(self.holds, self.near_one(atom))):
                yield from ((1, exp(minus(first, second))), (-1, exp(first)))
        if atom.op is Op.SUM and (value := self._of_polynomial(atom)) is not None:
            yield 0, value
        if atom.op is Op.HARMONIC or (atom.op is Op.SUM and _is_harmonic(atom)):
            count = atom.args[-1]
            if self.holds(at_least(count, ONE)):
                yield from ((1, log(count)), (-1, add(ONE, log(count))))

    def near_one(self, product: Term) -> list[Term]:
        """That its first and last factors are within 1/2 of 1, whatever their O-terms."""
        ends = [minus(instance(product, end), ONE) for end in product.args[2:]]
        calls = [call for call in parts(*ends, ops=(Op.APPLY,)) if -1 in self.envelope(call)]
        worst = ({call: scaled(side, self.envelope(call)[-1]) for call in calls} for side in (1, -1))
        return list(
            dict.fromkeys(at_least(put(end, values), negative(HALF)) for values in worst for end in ends)
        )

    def _of_polynomial(self, total: Term) -> Term | None:
        """The closed form of a sum of powers up to a limit that is not explicit."""
        index, (low, high) = fresh("k", Sort.INT, self.goal.free | {self.x}), total.args[2:]
        potential, before = sum_of_powers(total, index), minus(low, ONE)
        if potential is None or not self.holds(at_least(high, before)):
            return None
        return minus(put(potential, {index: high}), put(potential, {index: before}))

    def _is_part_of_a_series(self, total: Term) -> bool:
        """Whether its terms are plainly not negative, free of x, and add up to something finite."""
        (body, index), low = opened(total, self.goal.free | {self.x}), total.args[2]
        if self.x in body.free | low.free or total.args[3] is INFINITY or not is_scalar(body):
            return False
        series = make(Op.CONVERGES, [make(Op.SUM, [*total.args[:3], INFINITY])])
        is_signed = self.oracle.is_evident(self.goal.assuming(at_least(index, low)).then(at_least(body)))
        return is_signed and self.oracle.holds(self.goal, series)

    def envelope(self, call: Term) -> dict[int, Term]:
        """For a factor with indices: what its size stays below (-1), and what it stays above (1)."""
        if call.op is Op.POW:
            return {side: power(bound, TWO) for side, bound in self.envelope(call.args[0]).items()}
        found: dict[int, Term] = {}
        for formula in self._uniform:
            while formula.op is Op.EVERY:
                formula = formula.args[0]
            calls = parts(formula, ops=(Op.APPLY,))
            outer = [other for other in calls if other.args[1:] == (self.x,)]
            if len(calls) == 2 and len(outer) == 1 and call.args[0] in formula.free - outer[0].free:
                found |= {-1: outer[0]} if parts(formula, ops=(Op.ABS,)) else {1: divide(ONE, outer[0])}
        return found

    def _bounds_of_total(self, total: Term) -> Iterator[tuple[int, Term]]:
        """For a sum or integral whose body is linear in factors of O-terms."""
        (body, index), limits = opened(total, self.goal.free | {self.x}), total.args[2:]
        calls = [call for call in parts(body, ops=(Op.APPLY,)) if self.envelope(call)]
        calls += [power(call, TWO) for call in calls]
        if not calls or (linear := coefficients(expand(body), calls)) is None:
            return

        def added(term: Term) -> Term:
            pieces = summands(expand(term))
            fixed = [mul(*(f for f in factors(piece) if index not in f.free)) for piece in pieces]
            totals = (
                bind(total.op, divide(p, c), index, *limits) for p, c in zip(pieces, fixed, strict=True)
            )
            return add(*map(mul, fixed, totals))

        sides: dict[int, Term | None] = dict.fromkeys((1, -1), added(linear[1]))
        for call, weight in linear[0].items():
            envelope = self.envelope(call)
            inside = self.goal.assuming(in_range(index, *limits), at_least(self.x, _BEYOND_SMALL_CASES))
            is_signed = 1 in envelope or self.oracle.is_evident(inside.then(at_least(weight)))
            size = added(weight if is_signed else absolute(weight))
            if 1 not in envelope:
                envelope[1] = negative(envelope[-1])
            elif -1 in envelope:
                # The gap between the bounds is then plainly positive.
                envelope[-1] = add(envelope[-1], envelope[1])
            for side, bound in sides.items():
                sides[side] = bound and envelope.get(side) and add(bound, mul(envelope[side], size))
        yield from ((side, bound) for side, bound in sides.items() if bound is not None)

    def rates_from_bounds(self, atom: Term) -> Iterator[Rate]:
        """An atom is O of what lies above it if it is bounded below too, and likewise its reciprocal."""
        bounds = list(self.bounds(atom))
        for side, bound in bounds:
            for way in (1, -1) if side == 0 else (side,):
                away = mul(number(way), bound)
                if bound is not ZERO and self.holds(positive(away)):
                    yield Op.BIG_O, bound, atom, ONE
                elif bound is not ZERO and self.holds(at_least(mul(number(-way), atom))):
                    yield Op.BIG_O, atom, bound, ONE
        lows, highs = ([b for s, b in bounds if s == side and is_explicit(b, self.x)] for side in (1, -1))
        if lows and highs and self.explicit_sign(mul(lows[0], highs[0])) == -1:
            yield Op.BIG_O, atom, add(highs[0], negative(lows[0])), ONE

    def signs_of(self, *terms: Term) -> Term:
        """The strict signs that the terms are shown to have."""
        found = (
            next((sign for sign in (positive(t), positive(negative(t))) if self.holds(sign)), TRUE)
            for t in terms
        )
        return both(*found)
