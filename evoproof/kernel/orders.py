"""The calculus of O-terms, for terms whose parts have no expansion, such as values of unknown functions.

A term is rewritten, for large x, as a sum of *groups*: products of such parts, each with an explicit function
of x as its coefficient. What is only known roughly becomes an *unknown*, a fresh name for a number that may
change with x. Signs and the sizes of products come from untrusted advice, and `needs` says what that assumed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, IntEnum, auto
from fractions import Fraction
from functools import reduce
from itertools import chain
from math import isfinite
from typing import NamedTuple

from evoproof.kernel.algebra import (
    absolute,
    add,
    base_and_exponent,
    choose,
    divide,
    exp,
    expand,
    factors,
    log,
    minus,
    mul,
    power,
    primitive,
    scaled,
    split,
    summands,
)
from evoproof.kernel.calculus import taylor_coefficients
from evoproof.kernel.definedness import defined, holds
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import at_least, both, conjuncts
from evoproof.kernel.normal import bind
from evoproof.kernel.numeric import constant_sign
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, MINUS_ONE, ONE, TRUE, ZERO, Term, fresh, make, number
from evoproof.language.types import Sort

# `(op, f, g, weight)` for f = O(g) or f = o(g).
Rate = tuple[Op, Term, Term, Term]
Sign = tuple[int, bool]  # 1 or -1, and whether it is strict


class Size(IntEnum):
    ANY = 0
    BOUNDED = 1
    SMALL = 2  # it tends to 0


class _Unknown(Enum):
    BOUNDED = auto()
    SMALL = auto()
    SHARE = auto()  # bounded, and not negative
    STEADY = auto()  # between two positive constants


class Advice(NamedTuple):
    """It is only asked about terms without unknowns, and may have no answer."""

    holds: Callable[[Term], bool]  # whether a formula does for all large x
    product: Callable[[Term], Sequence[Rate] | None]  # rates whose (f/g)^weight multiply to this, in size
    bounds: Callable[[Term], tuple[Term, Term] | None]  # below and above the term
    rate: Callable[[Term], Rate | None]  # one with which the term less weight*f is simpler than the term


def powers(term: Term, count: Fraction = Fraction(1)) -> dict[Term, Fraction]:
    """|term|^count as bases with rational exponents, but for a positive number in front."""
    found: dict[Term, Fraction] = {}
    for factor in factors(absolute(term)):
        base, exponent = base_and_exponent(factor)
        if factor.op is Op.EXP:
            pieces = [(make(Op.EXP, [rest]), c) for c, rest in map(split, summands(expand(factor.args[0])))]
        elif exponent.op is Op.NUM and base.op is Op.MUL:
            pieces = [*powers(base, exponent.value).items()]
        elif exponent.op is Op.NUM:
            pieces = [(primitive(absolute(base))[1], exponent.value)]
        else:
            pieces = [(factor, Fraction(1))]
        for piece, times in pieces:
            if not constant_sign(piece):
                found[piece] = found.get(piece, 0) + count * times
    return {base: times for base, times in found.items() if times}


class Orders:
    """Right at all large x at which the terms that it is given are defined, if `needs` hold.

    Functions of a small argument are replaced by `length` terms of their Taylor series and a remainder.
    """

    def __init__(self, x: Term, length: int, taken: frozenset[Term], advice: Advice) -> None:
        self.x, self._length, self._taken, self._advice = x, length, taken | {x}, advice
        self._done: dict[Term, Term] = {}
        self._kinds: dict[Term, _Unknown] = {}
        self._names: dict[tuple[object, ...], Term] = {}
        self.needs: dict[Term, None] = {}
        self.has_remainders = False

    def is_explicit(self, term: Term) -> bool:
        has_functions = self.x in term.free and any(name.sort is Sort.FUNCTION for name in term.free)
        return not has_functions and not self._is_rough(term)

    def _is_rough(self, term: Term) -> bool:
        return not term.free.isdisjoint(self._kinds)

    def _unknown(self, kind: _Unknown, *what: object) -> Term:
        """The same unknown stands for the same thing each time."""
        what = (kind, *what)
        if what not in self._names:
            self._names[what] = fresh("r", Sort.REAL, [*self._taken, *self._kinds])
            self._kinds[self._names[what]] = kind
        return self._names[what]

    def _need(self, formula: Term) -> None:
        self.needs |= dict.fromkeys(conjuncts(bind(Op.EVENTUALLY, formula, self.x)))

    def _holds(self, formula: Term) -> bool:
        if (
            formula is FALSE
            or self._is_rough(formula)
            or not (formula is TRUE or self._advice.holds(formula))
        ):
            return False
        self._need(holds(formula))
        return True

    def _use(self, op: Op, f: Term, g: Term) -> None:
        self.needs[bind(Op.ASYMPTOTICALLY, make(op, [f, g]), self.x)] = None

    def groups(self, term: Term) -> list[Term]:
        """They add up to a term that has been rewritten."""
        found: dict[Term, Term] = {}
        for part in summands(expand(term)):
            pieces = [piece for factor in factors(part) for piece in self._apart(factor)]
            key = mul(*(piece for piece in pieces if not self.is_explicit(piece)))
            found[key] = add(found.get(key, ZERO), mul(*filter(self.is_explicit, pieces)))
        return [mul(key, coefficient) for key, coefficient in found.items() if coefficient is not ZERO]

    def _apart(self, factor: Term) -> list[Term]:
        if factor.op is not Op.EXP:
            return [factor]
        explicit = add(*filter(self.is_explicit, summands(factor.args[0])))
        return [exp(explicit), exp(minus(factor.args[0], explicit))]

    def _factors(self, group: Term) -> tuple[Term, ...]:
        return (group,) if group.op is Op.ADD else factors(group)

    def size(self, group: Term) -> Size:
        known, size = [], Size.BOUNDED
        for factor in self._factors(group):
            base, exponent = base_and_exponent(factor)
            kind = self._kinds.get(base)
            if not self._is_rough(factor):
                known.append(factor)
            elif (
                kind is None
                or exponent.op is not Op.NUM
                or (exponent.value < 0 and kind is not _Unknown.STEADY)
            ):
                return Size.ANY
            elif kind is _Unknown.SMALL:
                size = Size.SMALL
        product = mul(*known)
        if self.x not in product.free:
            return size if self._holds(defined(product)) else Size.ANY
        if (rates := self._advice.product(product)) is None:
            return Size.ANY
        left = powers(product)
        for op, f, g, weight in rates:
            require(weight.op is Op.NUM and weight.value > 0, "orders: an exponent is not positive")
            self._need(defined(product, make(Op.DIV, [f, g])))
            self._use(op, f, g)
            size = Size.SMALL if op == Op.LITTLE_O else size
            for base, times in (*powers(f, -weight.value).items(), *powers(g, weight.value).items()):
                left[base] = left.get(base, 0) + times
        require(rates and not any(left.values()), f"orders: the rates do not multiply to {product!r}")
        return size

    def sign_of_group(self, group: Term) -> Sign | None:
        side, strict = 1, True
        for factor in self._factors(group):
            if (own := self._sign_of_factor(factor)) is None:
                return None
            side, strict = side * own[0], strict and own[1]
        return side, strict

    def _sign_of_factor(self, factor: Term) -> Sign | None:
        base, exponent = base_and_exponent(factor)
        if factor.op is Op.EXP or self._kinds.get(base) is _Unknown.STEADY:
            return 1, True
        for sign in ((1, True), (-1, True), (1, False), (-1, False)):
            if self._holds(at_least(scaled(sign[0], factor), strict=sign[1])):
                return sign
        is_even = exponent.op is Op.NUM and exponent.value % 2 == 0
        return (1, False) if is_even or base.op is Op.ABS or self._kinds.get(base) is _Unknown.SHARE else None

    def is_within(self, group: Term, anchors: Sequence[Term], size: Size) -> bool:
        """Whether it is O or o of one of the anchors. Where that is 0 and the ratio defined, so is it."""
        return any(self.size(divide(group, anchor)) >= size for anchor in anchors)

    def anchors(self, groups: Sequence[Term], side: int) -> dict[Term, bool] | None:
        """The groups with this sign, and whether it is strict, if all others are small beside them.

        The sum then has that sign too, and each of them is O of the sum.
        """
        signs = {group: self.sign_of_group(group) for group in groups}
        good = {group: sign[1] for group, sign in signs.items() if sign and sign[0] == side}
        others = (group for group in groups if group not in good)
        return good if all(self.is_within(group, [*good], Size.SMALL) for group in others) else None

    def sign(self, term: Term, sides: Sequence[int] = (1, -1)) -> Sign | None:
        groups = self.groups(self.of(term))
        for side in sides:
            if (good := self.anchors(groups, side)) is not None:
                return side, any(good.values())
        return None

    def is_of_order(self, f: Term, g: Term, size: Size) -> bool:
        """Whether f = O(g), or f = o(g)."""
        anchors = self.groups(self.of(g))
        if anchors[1:]:
            anchors = [*(self.anchors(anchors, 1) or self.anchors(anchors, -1) or ())]
        return all(self.is_within(group, anchors, size) for group in self.groups(self.of(f)))

    def of(self, term: Term) -> Term:
        """Equal to the term, which has no unknowns, with its functions opened where that can be done."""
        if self.is_explicit(term):
            return term
        if term not in self._done:
            # Advice about a term may mention that term.
            self._done[term] = term
            self._done[term] = self._advised(term) or self._opened(term) or term
        return self._done[term]

    def _advised(self, term: Term) -> Term | None:
        if (rate := self._advice.rate(term)) is not None:
            op, f, g, weight = rate
            self._need(defined(f, g, weight))
            self._use(op, f, g)
            rest = self._unknown(_Unknown.SMALL if op == Op.LITTLE_O else _Unknown.BOUNDED, op, f, g)
            return add(self.of(expand(minus(term, mul(weight, f)))), mul(rest, self.of(mul(weight, g))))
        if (bounds := self._advice.bounds(term)) is not None:
            low, high = bounds
            self._need(both(defined(low, high), at_least(term, low), at_least(high, term)))
            return self._between(term, self.of(low), self.of(high))
        return None

    def _between(self, what: object, first: Term, second: Term) -> Term:
        return add(first, mul(self._unknown(_Unknown.SHARE, what), minus(second, first)))

    def _opened(self, term: Term) -> Term | None:
        args, record = term.args, term.op.record
        match term.op:
            case Op.ADD | Op.MUL:
                return (add if term.op is Op.ADD else mul)(*map(self.of, args))
            case Op.POW if args[1].op is Op.NUM and args[1].value in range(2, 7):
                return power(self.of(args[0]), args[1])
            case Op.POW if args[1].op is Op.NUM:
                return self._power(*args)
            case Op.POW if self.sign(args[0], [1]) == (1, True):
                return self.of(exp(mul(args[1], log(args[0]))))
            case Op.EXP:
                return self._exp(args[0])
            case Op.LOG:
                return self._log(args[0])
            case Op.ABS if (sign := self.sign(args[0])) is not None:
                return scaled(sign[0], self.of(args[0]))
            case Op.ABS:
                sizes = [absolute(group) for group in self.groups(self.of(args[0]))]
                is_plain = len(sizes) == 1 and not self._is_rough(sizes[0])
                return sizes[0] if is_plain else self._between(term, ZERO, add(*map(self._bound, sizes)))
            case Op.FLOOR:
                return self._between(term, self.of(args[0]), minus(self.of(args[0]), ONE))
            case Op.MAX | Op.MIN:
                return self._extreme(term)
        if record.derivative and not record.defined_if and self._is_small(self.of(args[0])):
            return self._taylor(term.op, taylor_coefficients(term.op, ZERO, self._length), self.of(args[0]))
        return self._unknown(_Unknown.BOUNDED, term) if all(map(isfinite, record.within)) else None

    def _bound(self, size: Term) -> Term:
        """An absolute value with a name in place of each |r|, for a bounded unknown r."""

        def named(factor: Term) -> Term:
            inner = factor.args[0] if factor.op is Op.ABS else None
            return self._unknown(_Unknown.SHARE, factor) if inner in self._kinds else factor

        return mul(*map(named, self._factors(size)))

    def _extreme(self, term: Term) -> Term:
        side = 1 if term.op is Op.MAX else -1
        for best in term.args:
            if all(self.sign(minus(best, other), [side]) for other in term.args if other is not best):
                return self.of(best)
        parts = [self.of(arg) for arg in term.args]
        if term.op is Op.MAX and all(self.sign(arg, [1]) for arg in term.args):
            return mul(self._unknown(_Unknown.STEADY, term), add(*parts))
        return reduce(lambda a, b: self._between((term, a, b), a, b), parts)

    def _is_small(self, term: Term) -> bool:
        return all(self.size(group) is Size.SMALL for group in self.groups(term))

    def _taylor(self, function: object, coefficients: Sequence[Term], small: Term) -> Term:
        rest = self._unknown(_Unknown.BOUNDED, function, small)
        self.has_remainders |= small is not ZERO
        return add(*(mul(c, power(small, number(k))) for k, c in enumerate([*coefficients, rest])))

    def _factored(self, term: Term) -> tuple[Term, Term] | None:
        """`(group, small)` with term = group*(1 + small). The group is not 0, unless it is all there is."""
        groups = self.groups(self.of(term))
        if len(groups) == 1:
            return groups[0], ZERO
        strict = [group for group in groups if (sign := self.sign_of_group(group)) and sign[1]]
        for lead in strict:
            ratios = [divide(group, lead) for group in groups if group is not lead]
            if all(self.size(ratio) is Size.SMALL for ratio in ratios):
                return lead, add(*ratios)
        good = self.anchors(groups, 1) or self.anchors(groups, -1) or {}
        for lead in (group for group in strict if group in good):
            if all(self.is_within(group, [lead], Size.BOUNDED) for group in good):
                return mul(self._unknown(_Unknown.STEADY, term, lead), lead), ZERO
        return None

    def _sizes(self, group: Term) -> list[Term] | None:
        """The absolute values of its factors."""
        signs = {factor: self._sign_of_factor(factor) for factor in self._factors(group)}
        sizes = [scaled(sign[0], factor) for factor, sign in signs.items() if sign]
        return sizes if len(sizes) == len(signs) else None

    def _power(self, base: Term, exponent: Term) -> Term | None:
        if (factored := self._factored(base)) is None:
            return None
        lead, small = factored
        # Where a fractional power is defined, its base is its own absolute value.
        if (parts := [lead] if exponent.sort is Sort.INT else self._sizes(lead)) is None:
            return None
        series = self._taylor(exponent, [choose(exponent, k) for k in range(self._length)], small)
        raised = mul(*(power(part, exponent) for part in parts))
        return mul(*map(self._unbarred, self._factors(raised)), series)

    def _unbarred(self, factor: Term) -> Term:
        """The root of a square is an absolute value, which cancels against nothing."""
        base, exponent = base_and_exponent(factor)
        sign = self._sign_of_factor(base.args[0]) if base.op is Op.ABS else None
        return factor if sign is None else power(scaled(sign[0], base.args[0]), exponent)

    def _log(self, argument: Term) -> Term | None:
        if (factored := self._factored(argument)) is None or (sizes := self._sizes(factored[0])) is None:
            return None
        logs = []
        for size in sizes:
            base, exponent = base_and_exponent(size)
            is_unknown = base.op is not Op.EXP and not self.is_explicit(base) and exponent.op is Op.NUM
            if is_unknown and self.size(base) and self.size(power(base, MINUS_ONE)):
                logs.append(mul(exponent, self._unknown(_Unknown.BOUNDED, Op.LOG, "of", base)))
            else:
                logs.append(log(size))
        taylor = [number(Fraction(-((-1) ** k), k)) if k else ZERO for k in range(self._length)]
        return add(*logs, self._taylor(Op.LOG, taylor, factored[1]))

    def _exp(self, argument: Term) -> Term | None:
        kept, small = [], []
        groups = self.groups(self.of(argument))
        # A large group may have small terms, which must not hide that it cancels with another.
        are_whole = [self.is_explicit(group) or bool(self.size(group)) for group in groups]
        pieces = ([g] if whole else summands(expand(g)) for g, whole in zip(groups, are_whole, strict=True))
        for group in chain.from_iterable(pieces):
            size = Size.ANY if self.is_explicit(group) else self.size(group)
            if size is Size.SMALL:
                small.append(group)
            elif size is Size.BOUNDED:
                kept.append(self._unknown(_Unknown.STEADY, Op.EXP, "of", group))
            elif self._is_rough(group):
                return None
            else:
                kept.append(exp(group))
        return mul(*kept, self._taylor(Op.EXP, taylor_coefficients(Op.EXP, ZERO, self._length), add(*small)))
