"""Constructors that keep formulas in normal form.

A normal formula has its negations pushed inwards, and compares with 0 by `gt`, `ge`, `eq` or `ne`. At a point
it is true, false or undefined. A comparison is undefined where its expression is; `and` is false if a part
is false and true if all are true, `all` likewise, and `or` and `exists` are their duals. Rebuilding a
formula keeps true and false, and may turn undefined into either.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import ceil, floor

from evoproof.kernel import algebra
from evoproof.kernel.algebra import affine, minus, negative, primitive, remembered, scaled, split, summands
from evoproof.kernel.errors import require
from evoproof.kernel.numeric import SIGNS, constant_sign
from evoproof.language.operators import GROWTH, Op
from evoproof.language.terms import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    as_kind,
    make,
    number,
    ordered,
)
from evoproof.language.types import ARRAYS, NUMBERS, Sort

COMPARISONS = frozenset({Op.GT, Op.GE, Op.EQ, Op.NE})
INEQUALITIES = frozenset({Op.GT, Op.GE})
_DUALS = {Op.ALL: Op.EXISTS, Op.EXISTS: Op.ALL, Op.EVERY: Op.SOME, Op.SOME: Op.EVERY}


@remembered
def compare(op: Op, left: Term, right: Term = ZERO) -> Term:
    if op in (Op.LT, Op.LE):
        return compare(Op.GT if op is Op.LT else Op.GE, right, left)
    difference = minus(left, right)
    side = constant_sign(difference)
    if side is not None:
        return TRUE if side in SIGNS[op] else FALSE
    difference = primitive(difference)[1]
    if op in (Op.EQ, Op.NE) and split(summands(difference)[-1])[0] < 0:
        difference = negative(difference)
    return make(op, [difference, ZERO])


def positive(term: Term) -> Term:
    return compare(Op.GT, term)


def at_least(left: Term, right: Term = ZERO, *, strict: bool = False) -> Term:
    return compare(Op.GT if strict else Op.GE, left, right)


def is_whole(term: Term) -> Term:
    return TRUE if term.sort is Sort.INT else compare(Op.EQ, term, algebra.floor(term))


def _connect(op: Op, parts: Iterable[Term], neutral: Term, absorbing: Term) -> Term:
    # The order is kept, so a formula that is defined left to right stays so.
    flat = dict.fromkeys(inner for part in parts for inner in (part.args if part.op == op else [part]))
    flat.pop(neutral, None)
    if absorbing in flat:
        return absorbing
    return make(op, flat) if len(flat) > 1 else next(iter(flat), neutral)


def both(*parts: Term) -> Term:
    return _connect(Op.AND, parts, TRUE, FALSE)


def either(*parts: Term) -> Term:
    return _connect(Op.OR, parts, FALSE, TRUE)


def conjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op is Op.AND else () if formula is TRUE else (formula,)


@remembered
def negate(formula: Term) -> Term:
    """True where `formula` is false, and false where it is true."""
    op, args = formula.op, formula.args
    if op in INEQUALITIES:
        return compare(Op.GT if op is Op.GE else Op.GE, negative(args[0]))
    if op in (Op.EQ, Op.NE):
        return make(Op.EQ if op is Op.NE else Op.NE, args)
    if op in (Op.AND, Op.OR):
        return (either if op is Op.AND else both)(*map(negate, args))
    if op in _DUALS:
        return make(_DUALS[op], [negate(args[0]), *args[1:]])
    if op in (Op.TRUE, Op.FALSE):
        return FALSE if op is Op.TRUE else TRUE
    require(op not in GROWTH, "negate: a growth rate has no negation")
    # Formulas such as `eventually` have no dual of their own.
    return args[0] if op is Op.NOT else make(Op.NOT, [formula])


def in_range(index: Term, low: Term, high: Term) -> Term:
    above = TRUE if low is MINUS_INFINITY else at_least(index, low)
    return both(above, TRUE if high is INFINITY else at_least(high, index))


def indicator(formula: Term) -> Term:
    return ONE if formula is TRUE else ZERO if formula is FALSE else make(Op.INDICATOR, [formula])


def equal(left: Term, right: Term) -> Term:
    """The equation between two terms of any one type."""
    if left.sort in NUMBERS and right.sort in NUMBERS:
        return compare(Op.EQ, left, right)
    if left is right:
        return TRUE
    if left.sort is Sort.FORMULA:
        return both(implies(left, right), implies(right, left))
    if ARRAYS.isdisjoint((left.sort, right.sort)):
        if left.op is right.op is Op.ELEMENT and left.args[0] is right.args[0]:
            return compare(Op.EQ, left.args[1], right.args[1])
        return make(Op.SAME, ordered([left, right]))
    sides = (ZERO if side.op is Op.ORIGIN else side for side in (left, right))
    difference = primitive(algebra.expand(minus(*sides)))[1]
    if difference is ZERO:
        return TRUE
    if split(summands(difference)[-1])[0] < 0:
        difference = negative(difference)
    return make(Op.SAME, [difference, as_kind(ZERO, difference.kind)])


def implies(premise: Term, consequence: Term) -> Term:
    return either(negate(premise), consequence)


@remembered
def tighten(formula: Term) -> Term:
    """An inequality between integers in its strongest non-strict form: k < n becomes k + 1 <= n."""
    if formula.op not in INEQUALITIES:
        return formula
    slope, core, offset = affine(formula.args[0])
    if core.sort is not Sort.INT or core is ZERO:
        return formula
    bound = -offset / abs(slope)
    least = floor(bound) + 1 if formula.op is Op.GT else ceil(bound)
    return at_least(scaled(1 if slope > 0 else -1, core), number(least))
