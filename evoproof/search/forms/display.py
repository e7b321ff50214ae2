"""Normal forms as a person would write them."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from flint import fmpz

from evoproof.kernel.algebra import (
    add,
    affine,
    base_and_exponent,
    factors,
    mul,
    negative,
    remembered,
    scaled,
    split,
    summands,
)
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS
from evoproof.kernel.goal import Goal
from evoproof.language import text
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import HALF, ONE, TWO, ZERO, E, Term, as_kind, fresh, make, number, substitute
from evoproof.language.types import Sort
from evoproof.search.forms.completing_squares import as_a_norm
from evoproof.search.forms.quadratic_forms import square_root
from evoproof.search.forms.shapes import is_root

_LARGEST_SHOWN = 400
_MIRRORED = {Op.GT: Op.LT, Op.GE: Op.LE}


def written(term: Term) -> str:
    return text(plain(term))


def brief(term: Term) -> str:
    """For a reader, who gains nothing from a formula that fills pages."""
    return written(term) if term.size <= _LARGEST_SHOWN else "(a long formula)"


def stated(goal: Goal) -> str:
    return brief(goal.show) + (f" where {' and '.join(map(brief, goal.given))}" if goal.given else "")


@remembered
def plain(term: Term) -> Term:
    """The same value, with differences, quotients, roots and powers restored."""
    args = term.args
    if term.op in COMPARISONS:
        return _comparison(term)
    if term.op in BINDERS:
        return _binder(term)
    match term.op:
        case Op.NUM:
            return _number(term.value)
        case Op.ADD if (vector := _squared_vector(term)) is not None:
            return make(Op.POW, [make(Op.NORM, [plain(vector)]), TWO])
        case Op.ADD | Op.DOT | Op.TRACE if (length := as_a_norm(term)) is not None:
            return make(Op.POW, [make(length.op, [plain(length.args[0])]), TWO])
        case Op.ADD:
            parts = sorted(
                map(_upright, args),
                key=lambda part: (_is_negative(part), part.op is Op.NUM and _is_negative(part)),
            )
            return make(Op.ADD, [_signed(part) for part in parts])
        case Op.MUL | Op.POW:
            return _signed(term, leading=True)
        case Op.EXP:
            return _exponential(args[0])
        case Op.EXPECTATION | Op.CONDITIONAL if args[0].op is Op.INDICATOR:
            return make(Op.PROBABILITY, map(plain, (args[0].args[0], *args[1:])))
        case Op.ROOT:
            return term
        case Op.SAME if args[1].op is Op.ORIGIN:
            sides = _sides(args[0])
            return make(Op.EQ, [as_kind(plain(side), args[0].kind) for side in sides])
        case Op.DOT if args[0] is args[1]:
            return make(Op.POW, [make(Op.NORM, [plain(args[0])]), TWO])
    return make(term.op, map(plain, args)) if args else term


def _squared_vector(term: Term) -> Term | None:
    """The vector whose squared norm has been multiplied out to this term."""
    if term.op is Op.DOT:
        return term.args[0] if term.args[0] is term.args[1] else None
    has_products = (any(factor.op is Op.DOT for factor in factors(part)) for part in summands(term))
    if term.op is not Op.ADD or term.size > _LARGEST_SHOWN or not all(has_products):
        return None
    with suppress(ProofError):
        vector = square_root(term)
        if vector is not None and not any(map(is_root, factors(vector))):
            return vector
    return None


def _binder(term: Term) -> Term:
    body, own, *limits = term.args
    depth = min(2, body.depth // 6)
    if len(limits) == 2 and limits[0] is ONE and limits[1].op is Op.SIZE:
        item = fresh("sab"[depth], Sort.ITEM, term.free | body.free)
        over_set = substitute(body, {make(Op.ELEMENT, [limits[1].args[0], own]): item})
        if own not in over_set.free:
            return make(term.op, [plain(over_set), item, limits[1].args[0]])
    stems = (
        "nnn" if term.op in (Op.EVENTUALLY, Op.ASYMPTOTICALLY) else "ijl" if own.sort is Sort.INT else "uvw"
    )
    index = fresh(stems[depth], own.kind, body.free | term.free)
    return make(term.op, [plain(substitute(body, {own: index})), index, *map(plain, limits)])


def _upright(part: Term) -> Term:
    """A product with a factor such as (-n - 1), with the minus sign taken out."""
    flipped = [f for f in factors(part) if f.op is Op.ADD and all(map(_is_negative, f.args))]
    if part.op is not Op.MUL or not flipped:
        return part
    return negative(mul(*(negative(f) if f is flipped[0] else f for f in factors(part))))


def _is_negative(term: Term) -> bool:
    return term.op is not Op.ADD and split(term)[0] < 0


def _number(value: Fraction) -> Term:
    """Long round numbers as powers of ten."""
    for part, sign in ((value.numerator, 1), (value.denominator, -1)):
        digits = str(fmpz(part))
        zeros = len(digits) - len(digits.rstrip("0"))
        if zeros > 6:
            ten, rest = make(Op.POW, [number(10), number(zeros)]), value / Fraction(10) ** (sign * zeros)
            if sign < 0:
                return make(Op.DIV, [number(rest), ten])
            return ten if rest == 1 else make(Op.MUL, [number(rest), ten])
    return number(value)


def _sides(difference: Term) -> tuple[Term, Term]:
    parts = list(map(_upright, summands(difference)))
    left = add(*(part for part in parts if not _is_negative(part)))
    return left, negative(add(*filter(_is_negative, parts)))


def _comparison(formula: Term) -> Term:
    slope, core, offset = affine(formula.args[0])
    if core.op is not Op.ADD and core is not ZERO:
        left, right = core, number(-offset / slope)
        op = _MIRRORED.get(formula.op, formula.op) if slope < 0 else formula.op
    else:
        (left, right), op = _sides(formula.args[0]), formula.op
        if right.free and not left.free:
            left, right, op = right, left, _MIRRORED.get(op, op)
    return make(op, [plain(left), plain(right)])


def _signed(term: Term, *, leading: bool = False) -> Term:
    coefficient, rest = split(term)
    if rest.op is Op.FLOOR and coefficient < 0 and all(map(_is_negative, summands(rest.args[0]))):
        coefficient, rest = -coefficient, make(Op.CEIL, [negative(rest.args[0])])
    above = [_number(Fraction(abs(coefficient.numerator)))] if abs(coefficient.numerator) != 1 else []
    below = [_number(Fraction(coefficient.denominator))] if coefficient.denominator != 1 else []
    for base, exponent in map(base_and_exponent, factors(rest)):
        inverted = exponent.op is Op.NUM and exponent.value < 0
        (below if inverted else above).append(_power(base, negative(exponent) if inverted else exponent))
    above = sorted(above, key=lambda factor: factor.sort not in (Sort.REAL, Sort.INT)) or [ONE]
    if coefficient < 0 and leading:
        above[0] = make(Op.NEG, [above[0]])
    top, bottom = (
        make(Op.MUL, parts) if parts[1:] else parts[0] if parts else ONE for parts in (above, below)
    )
    whole = make(Op.DIV, [top, bottom]) if below else top
    return make(Op.NEG, [whole]) if coefficient < 0 and not leading else whole


def _power(base: Term, exponent: Term) -> Term:
    if exponent is ONE:
        return plain(base)
    vector = _squared_vector(base) if exponent.op is Op.NUM else None
    length = make(Op.NORM, [vector]) if vector else as_a_norm(base) if exponent.op is Op.NUM else None
    if length is not None:
        length = make(length.op, [plain(length.args[0])])
        return length if exponent is HALF else make(Op.POW, [length, plain(scaled(2, exponent))])
    return make(Op.SQRT, [plain(base)]) if exponent is HALF else make(Op.POW, [plain(base), plain(exponent)])


def _exponential(argument: Term) -> Term:
    coefficient, rest = split(argument)
    logs = [(factor, base) for factor in factors(rest) if (base := _under_log(factor)) is not None]
    if len(logs) == 1:
        exponent = scaled(coefficient, mul(*(factor for factor in factors(rest) if factor is not logs[0][0])))
        return make(Op.POW, [plain(logs[0][1]), plain(exponent)])
    return E if argument is ONE else make(Op.EXP, [plain(argument)])


def _under_log(term: Term) -> Term | None:
    """What it is the logarithm of. Normal forms split that of a rational into those of its primes."""
    if term.op is not Op.ADD:
        return term.args[0] if term.op is Op.LOG else None
    base = Fraction(1)
    for count, part in map(split, term.args):
        if part.op is not Op.LOG or part.args[0].op is not Op.NUM or count not in range(-20, 21):
            return None
        base *= part.args[0].value ** int(count)
    return number(base)
