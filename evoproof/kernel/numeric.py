"""The value of a term at a point: an exact rational where possible, else an Arb ball that contains it."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import lru_cache, partial, reduce
from itertools import pairwise
from typing import Any

from flint import arb, ctx, fmpq, fmpz, fmpz_poly

from evoproof.kernel.records import stated
from evoproof.language.operators import OPERATORS, RELATIONS, Op
from evoproof.language.terms import INFINITY, Term, links, variable
from evoproof.language.types import INT, NUMBERS

Value = Any  # fmpq or arb
Point = dict[Term, Value]  # the names' values; evaluation adds each subterm's

MOST_BITS = 100_000
MOST_TERMS = 200_000
PRECISIONS = (96, 512, 4096)
_EXACT_SUM_BITS = 4_000
_EXACT_FACTORIAL = 2_000
_ARGUMENT = variable("x")
_NOTHING, _UNIT = fmpq(0), fmpq(1)
SIGNS = {Op.LT: {-1}, Op.LE: {-1, 0}, Op.GT: {1}, Op.GE: {0, 1}, Op.EQ: {0}, Op.NE: {-1, 1}}


class NoValue(ArithmeticError):
    """Evaluation did not yield a value."""


class Undefined(NoValue):
    """The term certainly has no value at this point."""


class Undecided(NoValue):
    """Evaluation cannot tell, at this precision or at all."""


def sign(x: Value) -> int:
    # A comparison of balls is False when it is merely not shown, so each outcome is tested by itself.
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Undecided


def whole(x: Value) -> int:
    if type(x) is arb:
        raise Undecided if not x.is_finite() or x.contains_integer() else Undefined
    if x.q != 1:
        raise Undefined
    return int(x.p)


def _natural(x: Value) -> int:
    if x < 0:
        raise Undefined
    return whole(x)


def _divide(x: Value, y: Value) -> Value:
    if sign(y) == 0:
        raise Undefined
    return x / y


def power(x: Value, y: Value) -> Value:
    if type(y) is fmpq and y.q == 1:
        if y < 0 and sign(x) == 0:
            raise Undefined
        if type(x) is fmpq and x.height_bits() * abs(y.p) <= MOST_BITS:
            return x ** int(y.p)
        if y == 0:
            return _UNIT
        if 0 < y <= 8:
            return reduce(operator.mul, [x] * int(y.p))
    side = sign(x)
    if side == 0:
        if sign(y) < 0:
            raise Undefined
        return _NOTHING if sign(y) else _UNIT
    if side < 0:
        return (-1 if whole(y) % 2 else 1) * power(-x, y)
    if type(x) is fmpq:
        if x == 1:
            return x
        if type(y) is fmpq and 1 < y.q <= 12:
            root = fmpq(x.p.root(int(y.q)), x.q.root(int(y.q)))
            if root ** int(y.q) == x:
                return power(root, fmpq(y.p))
    return (y * _log(x)).exp()


def _log(x: Value, base: Value = None) -> Value:
    if base is not None:
        return _logarithm(x, base)
    if sign(x) <= 0:
        raise Undefined
    if type(x) is arb:
        return x.log()
    return _NOTHING if x == 1 else arb(x - 1).log1p() if 2 * x > 1 else arb(x).log()


def _logarithm(x: Value, base: Value) -> Value:
    ratio = _divide(_log(x), _log(base))
    if type(ratio) is arb and type(x) is type(base) is fmpq and abs(ratio) < MOST_BITS:
        guess = ratio.unique_fmpz()
        if guess is not None and power(base, fmpq(guess)) == x:
            return fmpq(guess)
    return ratio


def _floor(x: Value) -> Value:
    if type(x) is fmpq:
        return fmpq(x.floor())
    below = x.floor().unique_fmpz() if abs(x) < arb(2) ** MOST_BITS else None
    if below is None:
        raise Undecided
    return fmpq(below)


def _factorial(x: Value) -> Value:
    n = _natural(x)
    return fmpq(fmpz(1).rising(n)) if n < _EXACT_FACTORIAL else arb(n + 1).gamma()


def _binomial(x: Value, y: Value) -> Value:
    n, k = _natural(x), whole(y)
    if not 0 <= k <= n:
        return _NOTHING
    k = min(k, n - k)
    if k < _EXACT_FACTORIAL and k * n.bit_length() < MOST_BITS:
        return fmpq(fmpz(n - k + 1).rising(k), fmpz(1).rising(k))
    return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()


def _harmonic(x: Value) -> Value:
    n = _natural(x)
    return fmpq.harmonic(n) if n < _EXACT_FACTORIAL else arb(n + 1).digamma() + arb.const_euler()


def _larger(x: Value, y: Value) -> Value:
    return x if x >= y else y if y >= x else arb(x).max(arb(y))


def _by_arb(op: Op, *arguments: Value) -> Value:
    """For an operator whose record names a method of Arb."""
    if not arguments:
        return getattr(arb, op.record.ball)()
    if op.record.defined_if and not truth(
        stated(op, op.record.defined_if, [_ARGUMENT]), {_ARGUMENT: arguments[0]}
    ):
        raise Undefined
    if arguments[0] == 0 and op.record.at_zero is not None:
        return fmpq(op.record.at_zero)
    return getattr(arb(arguments[0]), op.record.ball)()


_FUNCTIONS: dict[Op, Callable[..., Value]] = {
    Op.ADD: lambda *xs: reduce(operator.add, xs),
    Op.MUL: lambda *xs: reduce(operator.mul, xs),
    Op.NEG: operator.neg,
    Op.DIV: _divide,
    Op.POW: power,
    Op.SQRT: lambda x: power(x, fmpq(1, 2)),
    Op.LOG: _log,
    Op.LOG2: lambda x: _logarithm(x, fmpq(2)),
    Op.ABS: abs,
    Op.MAX: lambda *xs: reduce(_larger, xs),
    Op.MIN: lambda *xs: -reduce(_larger, (-x for x in xs)),
    Op.FLOOR: _floor,
    Op.CEIL: lambda x: -_floor(-x),
    Op.FACTORIAL: _factorial,
    Op.BINOMIAL: _binomial,
    Op.HARMONIC: _harmonic,
    **{op: partial(_by_arb, op) for op in OPERATORS if op.record.ball},
}


@lru_cache(maxsize=4096)
def rational(term: Term) -> Value:
    return fmpq(term.value.numerator, term.value.denominator)


def value(term: Term, point: Point) -> Value:
    """Raises Undefined or Undecided. Uses the working precision of FLINT's context."""
    result = point.get(term)
    if result is None:
        function = _FUNCTIONS.get(term.op)
        if function is not None:
            result = function(*[value(arg, point) for arg in term.args])
        elif term.op is Op.NUM:
            result = rational(term)
        else:
            result = _special(term, point)
        point[term] = result
    return result


def _special(term: Term, point: Point) -> Value:
    if term.op in (Op.SUM, Op.PROD) and term.sort in NUMBERS:
        join = operator.add if term.op is Op.SUM else operator.mul
        total: Value = _NOTHING if term.op is Op.SUM else _UNIT
        for inner in _instances(term, point, whole, whole):
            total = join(total, value(term.args[0], inner))
            if type(total) is fmpq and total.height_bits() > (MOST_BITS if total.q == 1 else _EXACT_SUM_BITS):
                total = arb(total)
        return total
    if term.op in (Op.SUP, Op.INF):
        values = [value(term.args[0], inner) for inner in _instances(term, point, _ceiling, _whole_part)]
        if not values:
            raise Undefined
        return _FUNCTIONS[Op.MAX if term.op is Op.SUP else Op.MIN](*values)
    if term.op is Op.CASES:
        return value(term.args[1 if truth(term.args[0], point) else 2], point)
    if term.op is Op.INDICATOR:
        return fmpq(1 if truth(term.args[0], point) else 0)
    if term.op is Op.ROOT:
        return _real_root(fmpz_poly([int(c.value) for c in term.args]), term.value)
    raise Undecided


def _real_root(polynomial: Any, place: int) -> Value:
    # FLINT keeps the enclosures apart only within one squarefree factor, so there must be just one.
    squarefree = polynomial // polynomial.gcd(polynomial.derivative()) if polynomial else polynomial
    real = sorted((z.real for z, _ in squarefree.complex_roots() if z.imag == 0), key=arb.mid)
    if not all(lower < upper for lower, upper in pairwise(real)):
        raise Undecided
    if not 1 <= place <= len(real):
        raise Undefined
    return real[place - 1]


def _whole_part(x: Value) -> int:
    return whole(_floor(x))


def _ceiling(x: Value) -> int:
    return -_whole_part(-x)


def _instances(term: Term, point: Point, first: Callable[[Value], int], last: Callable[[Value], int]) -> Any:
    if len(term.args) != 4 or term.args[1].kind is not INT:
        raise Undecided
    body, index, low, high = term.args
    if high is INFINITY:
        raise Undecided
    start, stop = first(value(low, point)), last(value(high, point))
    if stop - start > point.get(INFINITY, MOST_TERMS):
        raise Undecided
    outer = {name: point[name] for name in (*body.free, INFINITY) if name in point}
    if stop > start:
        # Nested binders share one allowance of terms, kept under the key INFINITY.
        outer[INFINITY] = point.get(INFINITY, MOST_TERMS) // (stop - start)
    return ({**outer, index: fmpq(i)} for i in range(start, stop + 1))


def truth(formula: Term, point: Point) -> bool:
    """Raises Undefined or Undecided. `and` and `or` go left to right and stop early."""
    op, args = formula.op, formula.args
    if op in RELATIONS:
        return sign(value(args[0], point) - value(args[1], point)) in SIGNS[op]
    if op is Op.CHAIN:
        for side in args:
            value(side, point)
        return all(truth(link, point) for link in links(formula))
    if op in (Op.AND, Op.OR):
        return (all if op is Op.AND else any)(truth(part, point) for part in args)
    if op is Op.IMPLIES:
        return not truth(args[0], point) or truth(args[1], point)
    if op is Op.NOT:
        return not truth(args[0], point)
    if op in (Op.TRUE, Op.FALSE):
        return op is Op.TRUE
    if op in (Op.ALL, Op.EXISTS):
        points = _instances(formula, point, _ceiling, _whole_part)
        outcomes = [truth(args[0], inner) for inner in points]
        return all(outcomes) if op is Op.ALL else any(outcomes)
    raise Undecided


def precisely(compute: Callable[[], Any]) -> Any:
    """What `compute` returns at the first precision that decides it. Raises Undefined or Undecided."""
    for precision in PRECISIONS[:-1]:
        try:
            with ctx.workprec(precision):
                return compute()
        except Undecided:
            pass
    with ctx.workprec(PRECISIONS[-1]):
        return compute()


@lru_cache(maxsize=4096)
def constant_sign(term: Term) -> int | None:
    """The sign of a term without names, if evaluation settles it."""
    try:
        return None if term.free else int(precisely(lambda: sign(value(term, {}))))
    except NoValue:
        return None
