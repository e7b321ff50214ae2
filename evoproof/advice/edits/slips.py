"""For each kind of slip, what may have been meant at one place, and how unlikely that is."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import combinations, pairwise

from evoproof.advice.edits import writing
from evoproof.advice.edits.places import LINEAR, Place, Stock
from evoproof.advice.edits.writing import factors, inverse, negated, numeral, numeral_value, shifted, total
from evoproof.language.operators import O_TERMS, Op
from evoproof.language.signatures import IllTyped, fits
from evoproof.language.terms import ONE, TWO, ZERO, Term, links, make, ordered
from evoproof.language.types import ARRAYS, INT, NUMBERS, Sort

Priced = Iterator[tuple[float, Term]]
Rule = Callable[[Place, Stock], Priced]

_REVERSED = {Op.LT: Op.GT, Op.LE: Op.GE, Op.GT: Op.LT, Op.GE: Op.LE}
_WEAK = {Op.LT: Op.LE, Op.GT: Op.GE}
_STRICT = {weak: strict for strict, weak in _WEAK.items()}
_WRAPPERS = (
    *(Op.SQRT, Op.ABS, Op.NORM, Op.LOG, Op.LOG2, Op.EXP, Op.FLOOR, Op.CEIL, Op.FACTORIAL),
    *(Op.INV, Op.TRANSPOSE, Op.EXPECTATION),
)
_LOOKALIKES = (
    *((Op.FLOOR, Op.CEIL), (Op.MIN, Op.MAX), (Op.SUP, Op.INF), (Op.SUM, Op.PROD), (Op.LOG, Op.LOG2)),
    *((Op.SIN, Op.COS), (Op.SINH, Op.COSH), (Op.EIGMIN, Op.EIGMAX), (Op.INV, Op.TRANSPOSE)),
    *((Op.SPECTRAL_NORM, Op.FROBENIUS), (Op.UNION, Op.INTERSECTION), (Op.EXPECTATION, Op.VARIANCE)),
)
_OTHER_RATES = {
    Op.LITTLE_O: ((0.1, Op.BIG_O), (0.4, Op.THETA), (0.5, Op.OMEGA)),
    Op.BIG_O: ((0.5, Op.OMEGA),),
    Op.OMEGA: ((0.5, Op.BIG_O),),
    Op.THETA: ((0.4, Op.BIG_O), (0.4, Op.OMEGA)),
    Op.LITTLE_O_TERM: ((0.1, Op.O_TERM),),
    Op.LITTLE_OMEGA_TERM: ((0.1, Op.OMEGA_TERM),),
    Op.THETA_TERM: ((0.4, Op.O_TERM),),
    Op.OMEGA_TERM: ((0.5, Op.O_TERM),),
}
_FINEST = 1000
_HALF = Fraction(1, 2)


def typed(cost: float, op: Op, *args: Term) -> Priced:
    with suppress(IllTyped):
        yield cost, make(op, args)


def _with_relations(formula: Term, instead: Callable[[Op], list[tuple[float, Op]]]) -> Priced:
    """Each sign of a chain alone, and all that are alike at once."""
    if formula.op not in (*_REVERSED, Op.EQ, Op.CHAIN) or formula.args[0].sort not in NUMBERS:
        return
    signs = [link.op for link in links(formula)]
    for slot, sign in enumerate(signs):
        for cost, other in instead(sign):
            if formula.op is not Op.CHAIN:
                yield cost, make(other, formula.args)
                continue
            yield cost, make(Op.CHAIN, formula.args, (*signs[:slot], other, *signs[slot + 1 :]))
            yield cost + 0.05, make(Op.CHAIN, formula.args, tuple(other if s is sign else s for s in signs))


def directions(place: Place, stock: Stock) -> Priced:
    def instead(sign: Op) -> list[tuple[float, Op]]:
        other = _REVERSED.get(sign)
        return [] if other is None else [(0.2, other), (0.25, _WEAK.get(other, other))]

    return _with_relations(place.term, instead)


def relations(place: Place, stock: Stock) -> Priced:
    def instead(sign: Op) -> list[tuple[float, Op]]:
        if sign is Op.EQ:
            return [(0.3, Op.LE), (0.3, Op.GE)]
        if sign in _WEAK:
            return [(0.05, _WEAK[sign])]
        return [(0.2, _STRICT[sign])] if sign in _STRICT and not place.is_asserted else []

    return _with_relations(place.term, instead)


def signs(place: Place, stock: Stock) -> Priced:
    term = place.term
    is_factor = place.is_in(Op.NEG, Op.MUL, Op.DIV, Op.MATMUL)
    if place.is_in(Op.ADD):
        yield (0.12 if place.path[-1] else 0.16), negated(term)
    elif term.sort in LINEAR and not (is_factor or term.op is Op.ADD or place.is_index):
        yield 0.16, negated(term)
    if term.op is Op.ADD and not place.is_in_index:
        flipped = sorted(map(negated, term.args), key=lambda part: writing.unsigned(part) is not None)
        yield (0.2 if is_factor else 0.17), total(flipped)
    if term.op is Op.SUM and term.args[1].kind is INT:
        body, index, *limits = term.args
        for exponent in (index, shifted(index, 1)):
            alternating = writing.times(make(Op.POW, [numeral(-1), exponent]), body)
            yield 0.4, make(Op.SUM, [alternating, index, *limits])


def constants(place: Place, stock: Stock) -> Priced:
    term = place.term
    if term.op is Op.NUM and place.is_value:
        value = term.value
        if value.denominator > _FINEST and value.numerator > _FINEST:
            return  # it was computed, and its fault is in the last digits
        near = [
            (0.15, 2 * value),
            (0.15, value / 2),
            (0.3, 4 * value),
            (0.3, value / 4),
            (0.3, value * value),
        ]
        near += [(0.2, 1 / value)] if value else []
        top, bottom = value.as_integer_ratio()
        if bottom % 5 or bottom == 5:  # any other was written as a decimal
            near += [(0.22, Fraction(top + step, bottom)) for step in (1, -1)]
            near += [(0.25, Fraction(top, bottom + step)) for step in (1, -1) if bottom > 1]
        near += [(0.3, other) for other in stock.numbers]
        # The 1 of `1 - p` is seldom wrong.
        extra = 0.15 if value == 1 and not place.is_in(Op.DIV) else 0
        yield from ((cost + extra, numeral(other)) for cost, other in near if other > 0)
    elif place.is_whole_product or (place.is_index and term.free):
        extra = 0.15 if place.is_index or term.op is Op.ADD else 0
        for cost, ratio in ((0.2, 2), (0.2, _HALF), (0.36, 4), (0.36, _HALF / 2), (0.42, 3)):
            yield cost + extra, writing.scaled(Fraction(ratio), term)


def indices(place: Place, stock: Stock) -> Priced:
    term = place.term
    if place.is_index or (place.is_exponent and term.free):
        cost = 0.15
    elif term.kind is INT and term.op is Op.VAR and not place.is_in_index and not place.is_in(Op.ADD):
        cost = 0.3
    elif term.op in (Op.FLOOR, Op.CEIL) and place.is_value and not place.is_in(Op.ADD):
        cost = 0.18
    elif term.kind is INT and term.op is Op.ADD and term.free and place.is_value:
        cost = 0.2
    else:
        return
    yield from ((cost, shifted(term, step)) for step in (1, -1))
    if place.is_index and term.op is Op.ADD:
        yield from ((cost + 0.15, shifted(term, step)) for step in (2, -2))


def exponents(place: Place, stock: Stock) -> Priced:
    term = place.term
    if term.op in (Op.POW, Op.MATPOW):
        base, exponent = term.args
        yield (0.18 if exponent is TWO else 0.3), base
        if (value := numeral_value(exponent)) is not None:
            for cost, other in ((0.22, value + 1), (0.22, value - 1), (0.28, 2 * value), (0.28, value / 2)):
                yield from [(cost, writing.power(base, numeral(other)))] if other else []
    elif place.is_value and term.free and not place.is_in(Op.POW, slot=0) and term.op is not Op.NEG:
        if term.op is Op.SQRT or not (term.sort in NUMBERS or len({*term.kind.sizes}) < len(term.kind.sizes)):
            return
        is_compound = term.op in (Op.ADD, Op.MUL, Op.DIV)
        yield (0.3 if is_compound else 0.22), writing.power(term, TWO)
        if not is_compound:
            yield 0.45, writing.power(term, numeral(3))
            for index in (index for index in place.bound[-1:] if index.kind is INT and index is not term):
                yield 0.42, writing.power(term, index)


def extra_wrappers(place: Place, stock: Stock) -> Priced:
    term = place.term
    if term.op in _WRAPPERS and fits(term.kind, term.args[0].kind):
        yield 0.24, term.args[0]
    if term.op in (Op.EXPECTATION, Op.VARIANCE, Op.PROBABILITY) and term.args[1:]:
        yield 0.3, make(term.op, term.args[:1])
    if term.op is Op.P_NORM:
        yield 0.3, make(Op.NORM, term.args[:1])
    if term.op is Op.DIV and term.sort in NUMBERS:
        yield 0.25, inverse(term)
    for pair in _LOOKALIKES:
        if term.op in pair:
            yield from typed(0.28, pair[term.op is pair[0]], *term.args)


def lost_wrappers(place: Place, stock: Stock) -> Priced:
    term = place.term
    if not place.is_value or term.op is Op.NEG or term in (ZERO, ONE):
        return
    if term.random and not place.is_averaged:
        yield 0.3, make(Op.EXPECTATION, [term])
    if term.sort is Sort.MATRIX:
        for op in (op for op in (Op.TRANSPOSE, Op.INV) if op is not term.op and not place.is_in(op)):
            yield from typed(0.3, op, term)
    if term.sort not in NUMBERS or place.is_in(Op.SQRT, Op.ABS):
        return
    yield 0.3, make(Op.SQRT, [term])
    if term.free and term.op not in (Op.ABS, Op.NORM, Op.SQRT, Op.EXP):
        yield 0.32, make(Op.ABS, [term])
    if term.free and term.op is not Op.LOG:
        yield 0.45, make(Op.LOG, [term])
    if term.free and not place.is_in(Op.MUL, Op.DIV):
        yield 0.34, inverse(term)
    if term.op is Op.VAR and term.kind is INT:
        yield 0.45, make(Op.FACTORIAL, [term])


def _head(term: Term) -> str:
    return str(term.value if term.op is Op.VAR else term.args[0].value)


def letters(place: Place, stock: Stock) -> Priced:
    term = place.term
    is_symbol = term.op in (Op.VAR, Op.APPLY)
    is_number = term.op is Op.NUM and (place.is_index or place.is_value)
    for piece, cost in stock.pieces(place).items() if is_symbol or is_number else ():
        if piece.op not in (Op.VAR, Op.APPLY) or not fits(term.kind, piece.kind):
            continue
        if place.is_in_index and piece.kind is not INT:
            continue
        if is_number:
            cost += 0.3 if place.is_index else 0.5
        else:
            likeness = SequenceMatcher(None, _head(term), _head(piece)).ratio()
            cost += 0.28 - 0.08 * likeness + (0.04 if piece.op is not term.op else 0)
            cost += 0.06 if piece.type is not term.type else 0
        yield cost, piece
    if term.op is Op.VAR and place.is_index:
        yield from ((0.4, value) for value in (ZERO, ONE))
    if term.op in (Op.APPLY, Op.ENTRY, Op.BINOMIAL, Op.OUTER, Op.DIFFERENCE, Op.MATMUL):
        first = 1 if term.op in (Op.APPLY, Op.ENTRY) else 0
        for left, right in pairwise(range(first, len(term.args))):
            args = list(term.args)
            args[left], args[right] = args[right], args[left]
            yield from typed(0.3, term.op, *args)


def extra_factors(place: Place, stock: Stock) -> Priced:
    term = place.term
    if term.op is Op.DIV:
        yield 0.25, term.args[0]
        yield 0.34, writing.times(term.args[1], term.args[0])
        if term.sort in NUMBERS:
            yield 0.3, writing.quotient(ONE, term.args[1])
    for slot, factor in enumerate(term.args if term.op in (Op.MUL, Op.MATMUL) else ()):
        others = term.args[:slot] + term.args[slot + 1 :]
        if term.op is Op.MATMUL:
            yield from typed(0.25, term.op, *others) if others[1:] else [(0.25, others[0])]
        elif factor.sort not in ARRAYS and factor.free:
            yield 0.25, writing.product(others)
            yield 0.34, writing.over(writing.product(others), factor)


def lost_factors(place: Place, stock: Stock) -> Priced:
    term = place.term
    if not place.is_whole_product or term is ZERO:
        return
    extra = 0.06 if term.op is Op.ADD else 0
    for piece, cost in stock.pieces(place).items():
        if piece.sort is Sort.MATRIX and term.sort in ARRAYS and piece.size <= 4:
            yield from typed(0.36 + cost, Op.MATMUL, piece, *(term.args if term.op is Op.MATMUL else [term]))
        elif (
            piece.sort in NUMBERS
            and piece.size <= 8
            and piece.op is not Op.MUL
            and piece not in factors(term)
        ):
            yield 0.34 + cost + extra, writing.times(piece, term)
            yield 0.38 + cost + extra, writing.over(term, piece)


def extra_terms(place: Place, stock: Stock) -> Priced:
    term = place.term
    if term.op is Op.ADD:
        for slot in range(len(term.args)):
            yield 0.35, total(term.args[:slot] + term.args[slot + 1 :])
    if term.op in (Op.MIN, Op.MAX):
        for rest in combinations(term.args, len(term.args) - 1):
            yield from [(0.4, make(term.op, rest) if rest[1:] else rest[0])] if rest else []


def lost_terms(place: Place, stock: Stock) -> Priced:
    term = place.term
    is_side = place.outer is not None and place.outer.term.sort is Sort.FORMULA
    is_argument = (place.is_whole_product and not place.is_in(Op.ADD, Op.NEG)) or place.is_in(Op.DIV, slot=1)
    if not place.is_value or not (term.op is Op.ADD or is_argument):
        return
    if term.sort in NUMBERS and term.free:
        yield from ((0.38, shifted(term, step)) for step in (1, -1))
        yield from [(0.42, total([ONE, negated(term)]))] if term.op is not Op.ADD else []
    own = {writing.unsigned(part) or part for part in writing.summands(term)}
    for piece, cost in stock.pieces(place).items() if term.op is Op.ADD or is_side else ():
        if (
            piece in stock.summands
            and piece.op is not Op.ADD
            and piece not in own
            and fits(term.kind, piece.kind)
        ):
            for signed in (piece, negated(piece)):
                yield 0.5 + cost / 2, total([*writing.summands(term), signed])


def rates(place: Place, stock: Stock) -> Priced:
    """Other edits inside a rate count as this slip too."""
    term = place.term
    for cost, op in _OTHER_RATES.get(term.op, ()):
        yield cost, make(op, term.args)
    if not place.is_in_rate or place.outer is None or place.outer.is_in_rate:
        return
    whole = place.outer.term if place.outer.term.op not in O_TERMS.values() else stock.show
    for name in (name for name in ordered(whole.free) if name.sort in NUMBERS):
        for cost, op in ((0.25, Op.LOG), (0.32, Op.SQRT)):
            yield cost, writing.times(make(op, [name]), term)
            yield cost + 0.04, writing.over(term, make(op, [name]))
