"""Asymptotic expansions as one name grows without bound, with an explicit O-term.

The other names are fixed, so coefficients and exponents are terms in them. Their signs come from an oracle
whose answers become subgoals; special values of a parameter are never passed over.

What oscillates is written with a *share*, a fresh name for a number in [0, 1] that may change as x grows:
floor(u) is u - share. Coefficients are continuous in the shares, and each sign must be proved for all their
values, ends included. By compactness, every O-term is then uniform in them.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import combinations, product
from math import factorial
from typing import NamedTuple

from evoproof.kernel.algebra import (
    absolute,
    add,
    affine,
    choose,
    divide,
    exp,
    expand,
    factors,
    floor,
    log,
    minus,
    mul,
    negative,
    power,
    scaled,
    summands,
)
from evoproof.kernel.calculus import taylor_coefficients
from evoproof.kernel.definedness import defined
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import at_least, both
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, normal, opened, put
from evoproof.kernel.records import stated
from evoproof.kernel.scales import (
    UNIT,
    Arithmetic,
    Scale,
    Series,
    SignNeeded,
    TooShort,
    as_growth,
    as_scale,
    constant,
    raised,
    scale_of,
)
from evoproof.kernel.simplify import Oracle, Simplifier, index_pieces
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import (
    EULER,
    HALF,
    INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    TWO,
    ZERO,
    Term,
    fresh,
    make,
    number,
    ordered,
    subterms,
)
from evoproof.language.types import Sort

SHARE = "share"
_LONG = 7  # a shorter expansion is first made longer
Piece = tuple[Term, Term, Term, Term, Term]


class Hints(NamedTuple):
    """Untrusted suggestions, as terms in the goal's names and x. Each raises ProofError if it has none."""

    potentials: Callable[[Term], tuple[Term, Term]]  # G and H for the body of a sum, with x as its index
    bounds: Callable[[Term], tuple[Term, Term]]  # below and above a term that has no expansion


def sign_goal(goal: Goal, formula: Term) -> Goal:
    """That a formula in the goal's names and an expansion's unknowns holds for all values of the latter."""
    shares = [name for name in ordered(formula.free - goal.free) if name.value.startswith(SHARE)]
    ranges = [both(at_least(share), at_least(ONE, share)) for share in shares]
    return (goal.assuming(*ranges) if ranges else goal).then(formula)


def difference(term: Term, x: Term) -> Term:
    return minus(term, put(term, {x: minus(x, ONE)}))


def _from_zero(term: Term, taken: frozenset[Term]) -> Term:
    """Inner sums with their indices counted from 0, so that only their lengths show."""
    for total in (part for part in subterms(term, opaque=BINDERS) if part.op is Op.SUM):
        (body, j), (low, high) = opened(total, taken), total.args[2:]
        if low.free and high is not INFINITY:
            term = put(term, {total: bind(Op.SUM, put(body, {j: add(j, low)}), j, ZERO, minus(high, low))})
    return term


def _partial_fractions(part: Term, i: Term, x: Term) -> Term:
    """1/(u*v) is (1/u + 1/v)/(u + v), and u + v is not 0 for large x if it is linear in x alone."""
    below = [f.args[0] for f in factors(part) if f.op is Op.POW and f.args[1] is MINUS_ONE and i in f.free]
    for (u, v), side in product(combinations(below, 2), (1, -1)):
        if affine(total := add(u, scaled(side, v)))[1] is x:
            return add(divide(mul(part, u), total), scaled(side, divide(mul(part, v), total)))
    return part


def _separated(body: Term, i: Term, low: Term, high: Term, x: Term) -> list[Piece] | None:
    """A sum as multiples c*sum(body, i, low, high) with bodies free of x, shifted or reversed if need be."""
    moves = [(1, ZERO), (1, low), (-1, high)]
    if x.sort is Sort.INT:
        moves += [(-1, x), (1, negative(x))]
    for direction, shift in (move for move in moves if move[0] == 1 or high is not INFINITY):
        moved = put(body, {i: add(shift, scaled(direction, i))})
        groups: dict[Term, Term] = {}
        for part in summands(expand(moved)) if x in moved.free else [moved]:
            outside = mul(*(piece for piece in index_pieces(part, i) if x in piece.free))
            inside = mul(*(piece for piece in index_pieces(part, i) if x not in piece.free))
            groups[outside] = add(groups.get(outside, ZERO), inside)
        if all(i not in outside.free for outside in groups):
            ends = [end if end is INFINITY else scaled(direction, minus(end, shift)) for end in (low, high)]
            first, last = ends[::direction]
            return [(outside, inside, i, first, last) for outside, inside in groups.items()]
    return None


def _unrounded(total: Term, x: Term) -> tuple[Term, Term] | None:
    """For a finite sum with a term c*floor(u), c being fixed: the sum with c*u instead, and that of c."""
    (body, i), limits = opened(total, frozenset([x])), total.args[2:]
    parts = summands(expand(body)) if limits[1] is not INFINITY else ()
    for part, rounded in ((p, f) for p in parts for f in factors(p) if f.op is Op.FLOOR):
        weight = mul(*(f for f in factors(part) if f is not rounded))
        if i in rounded.free and i not in weight.free:
            smooth = add(*(other for other in parts if other is not part), mul(weight, rounded.args[0]))
            return bind(Op.SUM, smooth, i, *limits), bind(Op.SUM, weight, i, *limits)
    return None


def _pieces(total: Term, x: Term) -> list[Piece] | None:
    body, i = opened(total, frozenset([x]))
    body, (low, high) = _from_zero(body, total.free | {x, i}), total.args[2:]
    if (whole := _separated(body, i, low, high, x)) is not None:
        return whole
    parts = summands(add(*(_partial_fractions(part, i, x) for part in summands(expand(body)))))
    found = [_separated(part, i, low, high, x) for part in parts]
    return None if None in found else [piece for pieces in found for piece in pieces or ()]


def _is_whole(scale: Scale, coefficient: Term) -> bool:
    """Whether this is c * x^j * b^x for whole j >= 0 and b >= 1, and is whole for all large whole x."""
    rates = dict(scale.pairs)
    degree, base = rates.pop(1, ZERO), exp(rates.pop(as_scale(0), ZERO))
    natural = all(n.op is Op.NUM and n.sort is Sort.INT and n.value >= 0 for n in (degree, base))
    return natural and not rates and mul(coefficient, power(base, number(8))).sort is Sort.INT


class Expansion(Arithmetic):
    """Valid at all large values of `x` at which the expanded term is defined, if `needs` eventually hold.

    `unknowns` are the shares, and the constants of sums; they are named apart from `taken`.
    """

    def __init__(self, x: Term, oracle: Oracle, length: int, taken: frozenset[Term], hints: Hints) -> None:
        super().__init__(oracle, length)
        self._x, self._taken, self._hints = x, taken | {x}, hints
        self._simplifier = Simplifier(oracle, apart=True, taken=self._taken)
        self._done: dict[Term, Series] = {}
        self.needs: list[Term] = []
        self.unknowns: list[Term] = []

    def eventual_sign(self, term: Term) -> int:
        return self.from_leading(self.of(term))[1]

    def _factored(self, term: Term, *, must_be_positive: bool) -> tuple[Term, Scale, Series]:
        """`(c, scale, small)` with term = c*scale*(1 + small)."""
        series, side = self.from_leading(self.of(term))
        require(side > 0 or (side and not must_be_positive), "series: undefined for large values")
        (scale, coefficient), *rest = series.terms
        inverse = Series(((raised(scale, MINUS_ONE), power(coefficient, MINUS_ONE)),))
        return coefficient, scale, self._product(Series(tuple(rest), series.error), inverse)

    def of(self, term: Term) -> Series:
        if self._x not in term.free:
            return constant(term)
        if term not in self._done:
            self._done[term] = self._expand(term)
        return self._done[term]

    def _expand(self, term: Term) -> Series:
        args = term.args
        match term.op:
            case Op.VAR:
                return Series(((as_scale(0), ONE),))
            case Op.ADD:
                return self._sum(*map(self.of, args))
            case Op.MUL:
                return reduce(self._product, map(self.of, args))
            case Op.POW:
                return self._power(*args)
            case Op.EXP:
                return self._exp(self.of(args[0]))
            case Op.LOG:
                return self._log(args[0])
            case Op.ABS:
                return self._absolute(self.of(args[0]))
            case Op.MAX | Op.MIN:
                side = 1 if term.op is Op.MAX else -1
                return self.of(reduce(lambda a, b: a if self.eventual_sign(minus(a, b)) == side else b, args))
            case Op.FLOOR:
                return self._floor(args[0])
            case Op.BINOMIAL if self.eventual_sign(minus(*args)) < 0 or self.eventual_sign(args[1]) < 0:
                return Series(())
            case Op.BINOMIAL:
                n, k, rest = (make(Op.FACTORIAL, [part]) for part in (*args, minus(*args)))
                return self.of(mul(n, power(mul(k, rest), MINUS_ONE)))
            case Op.FACTORIAL | Op.HARMONIC:
                return self._stirling(term.op, args[0])
            case Op.SUM if (split := _unrounded(term, self._x)) is not None:
                lost = self._product(constant(negative(self._unknown(SHARE))), self.of(split[1]))
                return self._sum(self.of(split[0]), lost)
            case Op.SUM if (pieces := _pieces(term, self._x)) is not None:
                return self._sum(*(self._product(self.of(c), self._total(*piece)) for c, *piece in pieces))
        if (by_record := self._by_record(term)) is not None:
            return by_record
        low, high = self._hints.bounds(term)
        self.needs.append(both(defined(low, high), at_least(term, low), at_least(high, term)))
        return self.of(add(low, mul(self._unknown(SHARE), minus(high, low))))

    def _by_record(self, term: Term) -> Series | None:
        """A function that is analytic everywhere, at an argument that converges or grows."""
        record = term.op.record
        if not record.derivative or record.defined_if:
            return None
        series = self.of(term.args[0])
        if series.terms and self.order(series.terms[0][0], UNIT) > 0:
            return self._at_large(term.op, term.args[0]) if record.for_large else None
        if series.error is not None and self.order(series.error, UNIT) >= 0:
            raise TooShort("series: the argument is not known closely enough")
        centre = add(*(c for scale, c in series.terms if self.order(scale, UNIT) == 0))
        small = Series(tuple(part for part in series.terms if self.order(part[0], UNIT) < 0), series.error)
        return self._compose(taylor_coefficients(term.op, centre, self._length), small)

    def _at_large(self, op: Op, argument: Term) -> Series | None:
        side = self.eventual_sign(argument)
        weight = op.record.parity if side < 0 else side
        if not weight:
            return None
        return self.of(scaled(weight, normal(stated(op, op.record.for_large, [scaled(side, argument)]))))

    def _unknown(self, stem: str) -> Term:
        self.unknowns.append(fresh(stem, Sort.REAL, [*self._taken, *self.unknowns]))
        return self.unknowns[-1]

    def _absolute(self, series: Series) -> Series:
        try:
            return self._product(constant(number(self.from_leading(series)[1])), series)
        except (SignNeeded, TooShort):
            first = tuple((scale, absolute(c)) for scale, c in series.terms[:1])
            return Series(first, self.size(Series(series.terms[1:], series.error)))

    def _floor(self, argument: Term) -> Series:
        """Exact where the argument is a whole number plus something that converges."""
        series = self.of(argument)
        whole = tuple(term for term in series.terms if self._x.sort is Sort.INT and _is_whole(*term))
        rest = Series(tuple(term for term in series.terms if term not in whole), series.error)
        with suppress(SignNeeded, TooShort):
            size, limit = self.size(rest), dict(rest.terms).get(UNIT, ZERO)
            if (size is None or self.order(size, UNIT) < 0 or size == UNIT) and floor(limit).op is Op.NUM:
                below = self.from_leading(self._sum(rest, constant(negative(floor(limit)))))[1] < 0
                if rest.error is None or self.order(rest.error, UNIT) < 0:
                    return self._sum(Series(whole), constant(minus(floor(limit), ONE if below else ZERO)))
        return self._sum(series, constant(negative(self._unknown(SHARE))))

    def _vanishing(self, term: Term) -> bool:
        size = self.size(self.of(term))
        return size is None or self.order(size, UNIT) < 0

    def _require_growth(self, term: Term) -> Scale:
        scale = self._factored(term, must_be_positive=True)[1]
        require(self.order(scale, UNIT) > 0, "series: an argument or a limit does not grow")
        return scale

    def _total(self, body: Term, index: Term, low: Term, high: Term) -> Series:
        """A sum whose body a is free of x, given G and H with a(i) = G(i) - G(i-1) + O(H(i) - H(i-1)).

        H is eventually monotone, so the O-terms add up to a constant plus O(H) at the limits that grow.
        """
        x = self._x
        require(high is INFINITY or self.eventual_sign(minus(high, low)) >= 0, "series: an empty sum")
        if x not in low.free | high.free and high is not INFINITY:
            return constant(bind(Op.SUM, body, index, low, high))
        term = put(body, {index: x})
        main, slack = self._hints.potentials(term)
        self.needs.append(defined(main, slack))
        step, side = self.from_leading(self.of(difference(slack, x)))
        missed = self.size(self.of(minus(term, difference(main, x))))
        require(
            side and (missed is None or self.order(missed, step.terms[0][0]) <= 0), "series: no potential"
        )
        converges = self._vanishing(main) and self._vanishing(slack)

        def at(end: Term, side: int) -> Series:
            self._require_growth(end)
            error = Series((), self.size(self.of(put(slack, {x: end}))))
            return self._sum(self.of(scaled(side, put(main, {x: end}))), error)

        require(high is not INFINITY or converges, "series: the sum may diverge")
        upper = Series(()) if high is INFINITY else at(high, 1)
        if x in low.free:
            return self._sum(upper, at(minus(low, ONE), -1))
        return self._sum(
            upper, constant(bind(Op.SUM, body, index, low, INFINITY) if converges else self._unknown("K"))
        )

    def _power(self, base: Term, exponent: Term) -> Series:
        if base is MINUS_ONE:
            for parity in (0, 1):
                if expand(mul(HALF, add(exponent, number(parity)))).sort is Sort.INT:
                    return constant(number((-1) ** parity))
            return constant(minus(scaled(2, self._unknown(SHARE)), ONE))
        if self._x in exponent.free:
            return self._exp(self._product(self.of(exponent), self._log(base)))
        if exponent.op is Op.NUM and exponent.value in range(2, 5):
            return reduce(self._product, [self.of(base)] * int(exponent.value))
        coefficient, scale, small = self._factored(base, must_be_positive=exponent.sort is not Sort.INT)
        leading = Series(((raised(scale, exponent), self._simplifier.visit(power(coefficient, exponent))),))
        return self._product(
            leading, self._compose([choose(exponent, k) for k in range(self._length)], small)
        )

    def _log(self, argument: Term) -> Series:
        coefficient, scale, small = self._factored(argument, must_be_positive=True)
        large = self._collect((as_scale(growth), c) for growth, c in scale.pairs)
        taylor = [number(Fraction(-((-1) ** k), k)) if k else ZERO for k in range(self._length + 1)]
        return self._sum(
            large, constant(self._simplifier.visit(log(coefficient))), self._compose(taylor, small)
        )

    def _exp(self, series: Series) -> Series:
        if series.error is not None and self.order(series.error, UNIT) >= 0:
            series = self._blurred(series)
        large, fixed, small = ([t for t in series.terms if self.order(t[0], UNIT) == s] for s in (1, 0, -1))
        scale = scale_of((as_growth(growth), coefficient) for growth, coefficient in large)
        leading = Series(((scale, exp(add(*(coefficient for _, coefficient in fixed)))),))
        taylor = [number(Fraction(1, factorial(k))) for k in range(self._length)]
        return self._product(leading, self._compose(taylor, Series(tuple(small), series.error)))

    def _blurred(self, series: Series) -> Series:
        """The series with its O-term taken into the last coefficient, which then varies a little."""
        if self._length < _LONG or not series.terms or not self.sign(series.terms[-1][1]):
            raise TooShort("series: the exponent is not known closely enough")
        *first, (scale, coefficient) = series.terms
        blur = add(number(Fraction(15, 16)), scaled(Fraction(1, 8), self._unknown(SHARE)))
        return Series((*first, (scale, mul(coefficient, blur))))

    def _stirling(self, op: Op, n: Term) -> Series:
        """Stirling's series for log n! and the Euler-Maclaurin series for the harmonic numbers."""
        scale = self._require_growth(n)

        def over(numerator: int, denominator: int, degree: int) -> Term:
            return scaled(Fraction(numerator, denominator), power(n, number(-degree)))

        if op is Op.HARMONIC:
            known = add(log(n), EULER, over(1, 2, 1), over(-1, 12, 2), over(1, 120, 4))
            return self._sum(self.of(known), Series((), raised(scale, number(-6))))
        known = add(mul(add(n, HALF), log(n)), negative(n), mul(HALF, log(mul(TWO, PI))))
        known = add(known, over(1, 12, 1), over(-1, 360, 3))
        return self._exp(self._sum(self.of(known), Series((), raised(scale, number(-5)))))
