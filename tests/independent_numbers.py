"""The independent evaluator's arithmetic: Fractions where they serve, else mpmath intervals."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from typing import Any

import mpmath  # type: ignore[import-untyped]

iv = mpmath.ctx_iv.MPIntervalContext()
iv.snaps = False
iv.tolerance = 0.0  # with `snaps`, the width up to which what rests on samples is taken for a tie
_EXACT_BITS = 60_000
_EXACT_COUNT = 1_500


class Undefined(Exception):
    """The expression has no value here."""


class Unsure(Exception):
    """Too close to a tie, or too large, to tell."""


@contextmanager
def precision(bits: int, *, snaps: bool = False) -> Iterator[None]:
    """With `snaps`, a very narrow interval around 0 or around an integer is taken for that number."""
    before = iv.prec, iv.snaps
    iv.prec, iv.snaps = bits, snaps
    iv.tolerance = 0.0
    try:
        yield
    finally:
        iv.prec, iv.snaps = before


def _inexact(x: Any) -> Any:
    return iv.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def _is_exact(x: Any, y: Any = Fraction(0)) -> bool:
    return type(x) is type(y) is Fraction


def _bits(x: Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def sign(x: Any) -> int:
    if isinstance(x, Fraction):
        return (x.numerator > 0) - (x.numerator < 0)
    # mpmath can miss by a last digit, so keep a few widths away from 0.
    low, high = map(mpmath.mp.make_mpf, x._mpi_)
    width = high - low
    if mpmath.isinf(width) and (low > 1e-20 or high < -1e-20):
        return 1 if low > 0 else -1
    if low > 4 * width or high < -4 * width:
        return 1 if low > 0 else -1
    if width == 0 or (iv.snaps and (mpmath.mag(width) < 150 - iv.prec or width < iv.tolerance)):
        return 0
    raise Unsure


def _floor(x: Any) -> Fraction:
    if isinstance(x, Fraction):
        return Fraction(math.floor(x))
    if not abs(x).b < iv.mpf(2) ** (iv.prec // 2):
        raise Unsure
    guess = int(x.mid)
    return Fraction(next(n for n in (guess + 1, guess, guess - 1) if sign(x - n) >= 0 or n < guess))


def whole(x: Any) -> int:
    below = _floor(x)
    if sign(subtract(x, below)):
        raise Undefined
    return int(below)


def _natural(x: Any) -> int:
    if sign(x) < 0:
        raise Undefined
    return whole(x)


class Identity:
    """A multiple of the identity matrix, whose size the context tells."""

    def __init__(self, scale: Any) -> None:
        self.scale = scale

    def like(self, matrix: Any) -> Any:
        places = range(len(matrix))
        return tuple(tuple(self.scale if i == j else Fraction(0) for j in places) for i in places)


def _plus(x: Any, y: Any) -> Any:
    if isinstance(x, Identity) or isinstance(y, Identity):
        unit, other = (x, y) if isinstance(x, Identity) else (y, x)
        if isinstance(other, tuple):
            return _plus(unit.like(other), other)
        return Identity(_plus(unit.scale, other.scale)) if isinstance(other, Identity) else unit
    if isinstance(x, tuple) and isinstance(y, tuple):
        return tuple(_plus(a, b) for a, b in zip(x, y, strict=True))
    if isinstance(x, tuple) or isinstance(y, tuple):  # a vector and the number 0
        return x if isinstance(x, tuple) else y
    return x + y if _is_exact(x, y) and _bits(x) < _EXACT_BITS else _inexact(x) + _inexact(y)


def _times(x: Any, y: Any) -> Any:
    if isinstance(x, Identity) or isinstance(y, Identity):
        unit, other = (x, y) if isinstance(x, Identity) else (y, x)
        if isinstance(other, tuple):
            return _times(unit.scale, other)
        return Identity(_times(unit.scale, other.scale if isinstance(other, Identity) else other))
    if isinstance(x, tuple) and isinstance(y, tuple):  # a matrix is a tuple of rows
        return tuple(add(*(_times(a, b) for a, b in zip(row, y, strict=True))) for row in x)
    if isinstance(x, tuple) or isinstance(y, tuple):
        return tuple(_times(a, y) for a in x) if isinstance(x, tuple) else _times(y, x)
    if (_is_exact(x) and not x) or (_is_exact(y) and not y):
        return Fraction(0)
    return x * y if _is_exact(x, y) and _bits(x) < _EXACT_BITS else _inexact(x) * _inexact(y)


def add(*xs: Any) -> Any:
    return reduce(_plus, xs)


def mul(*xs: Any) -> Any:
    return reduce(_times, xs)


def subtract(x: Any, y: Any) -> Any:
    return add(x, mul(Fraction(-1), y) if isinstance(y, tuple | Identity) else -y)


def divide(x: Any, y: Any) -> Any:
    if sign(y) == 0:
        raise Undefined
    return mul(x, 1 / y)


def dot(x: Any, y: Any) -> Any:
    if isinstance(x, tuple) and isinstance(y, tuple):
        return add(*(mul(a, b) for a, b in zip(x, y, strict=True)))
    # Beside a vector, a number is the zero vector.
    return Fraction(0) if isinstance(x, tuple) or isinstance(y, tuple) else mul(x, y)


def _exp(x: Any) -> Any:
    if _is_exact(x) and x == 0:
        return Fraction(1)
    if not abs(_inexact(x)).b < iv.mpf(2) ** (iv.prec - 40):
        raise Unsure
    if iv.snaps and abs(_inexact(x)).b > iv.prec / 4:
        raise Unsure  # what is this small would pass for a tie
    return iv.exp(_inexact(x))


def _log(x: Any, base: Any = None) -> Any:
    if base is not None:
        quotient = divide(_log(x), _log(base))
        near = Fraction(round(12 * float(_inexact(quotient).mid)), 12) if _is_exact(x, base) else None
        return near if near is not None and _is_exact(y := power(base, near)) and y == x else quotient
    if sign(x) <= 0:
        raise Undefined
    return Fraction(0) if _is_exact(x) and x == 1 else iv.log(_inexact(x))


def _integer_root(n: int, degree: int) -> int | None:
    root = 1 << (n.bit_length() // degree + 1)
    while (better := ((degree - 1) * root + n // root ** (degree - 1)) // degree) < root:
        root = better
    return root if root**degree == n else None


def power(x: Any, y: Any) -> Any:
    if _is_exact(y) and y.denominator == 1 and 0 <= y <= 64 and not _is_exact(x):
        return x ** int(y) if y else Fraction(1)
    side = sign(x)
    if side == 0:
        if sign(y) < 0:
            raise Undefined
        return Fraction(sign(y) == 0)
    if side < 0:
        return mul(Fraction(-1 if whole(y) % 2 else 1), power(-x, y))
    if _is_exact(x) and x == 1:
        return x
    if _is_exact(x, y) and _bits(x) * abs(y) < _EXACT_BITS and y.denominator <= 24:
        if y.denominator == 1:
            return x**y.numerator
        top, bottom = (_integer_root(n, y.denominator) for n in x.as_integer_ratio())
        if top and bottom:
            return Fraction(top, bottom) ** y.numerator
    return _exp(mul(y, _log(x)))


def _roughly(function: Callable[[Any], Any], n: int) -> Any:
    with mpmath.workprec(iv.prec + 20):
        result = iv.mpf(function(mpmath.mpf(n)))
    return result * (1 + iv.mpf([-1, 1]) * iv.mpf(2) ** -iv.prec)


def _factorial(x: Any) -> Any:
    n = _natural(x)
    return Fraction(math.factorial(n)) if n < _EXACT_COUNT else _exp(_roughly(mpmath.loggamma, n + 1))


def _gamma(x: Any) -> Any:
    if sign(x) <= 0:
        raise Undefined
    if not _inexact(x).b < 10**6:
        raise Unsure
    return _factorial(x - 1) if _is_exact(x) and x.denominator == 1 else iv.gamma(_inexact(x))


def _binomial(x: Any, y: Any) -> Any:
    n, k = _natural(x), whole(y)
    if k < 0:
        return Fraction(0)
    if k > n or min(k, n - k) * n.bit_length() < _EXACT_BITS:
        return Fraction(math.comb(n, k))
    top, *bottom = (_roughly(mpmath.loggamma, m + 1) for m in (n, k, n - k))
    return _exp(top - bottom[0] - bottom[1])


def _harmonic(x: Any) -> Any:
    n = _natural(x)
    if n < _EXACT_COUNT:
        return sum((Fraction(1, i + 1) for i in range(n)), Fraction(0))
    return _roughly(mpmath.harmonic, n)


def _larger(x: Any, y: Any) -> Any:
    try:
        return x if sign(subtract(x, y)) >= 0 else y
    except Unsure:
        x, y = _inexact(x), _inexact(y)
        return (x + y + abs(x - y)) / 2


def _cosh(x: Any) -> Any:
    return add(_exp(x), _exp(-x)) / 2


def _sinh(x: Any) -> Any:
    return subtract(_exp(x), _exp(-x)) / 2


def _atan(x: Any) -> Any:
    """Widened, since mpmath's ends can miss by a last digit, which the tangent then magnifies."""
    return iv.atan2(x, 1) * (1 + iv.mpf([-4, 4]) * iv.mpf(2) ** -iv.prec)


def _circular(function: Callable[[Any], Any], at_zero: int) -> Callable[[Any], Any]:
    def compute(x: Any) -> Any:
        if _is_exact(x) and x == 0:
            return Fraction(at_zero)
        if not abs(_inexact(x)).b < iv.mpf(2) ** (iv.prec // 2):
            raise Unsure
        return function(_inexact(x))

    return compute


_sin, _cos = _circular(iv.sin, 0), _circular(iv.cos, 1)

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": add,
    "*": mul,
    "/": divide,
    "^": power,
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "exp": _exp,
    "log": _log,
    "ln": _log,
    "log2": lambda x: _log(x, Fraction(2)),
    "abs": abs,
    "max": lambda *xs: reduce(_larger, xs),
    "min": lambda *xs: -reduce(_larger, [-x for x in xs]),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "factorial": _factorial,
    "Gamma": _gamma,
    "binomial": _binomial,
    "harmonic": _harmonic,
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": lambda x: divide(_sinh(x), _cosh(x)),
    "sin": _sin,
    "cos": _cos,
    "tan": lambda x: divide(_sin(x), _cos(x)),
    "atan": _circular(_atan, 0),
    "dot": dot,
    "norm": lambda x: power(dot(x, x), Fraction(1, 2)),
    "indicator": Fraction,
    "coordinates": lambda *xs: xs,
}


def named(name: str) -> Any:
    if name in ("identity", "inf"):
        return Identity(Fraction(1)) if name == "identity" else math.inf
    return +{"e": iv.e, "E": iv.e, "pi": iv.pi, "π": iv.pi, "euler": iv.euler}[name]


def real_root(coefficients: dict[int, Fraction], place: int) -> Any:
    """The `place`-th smallest of a polynomial's distinct real roots."""
    listed = [coefficients.get(degree, Fraction(0)) for degree in range(max(coefficients), -1, -1)]
    with mpmath.workprec(2 * iv.prec):
        try:
            exact = [mpmath.mpf(c.numerator) / c.denominator for c in listed]
            roots = mpmath.polyroots(exact, maxsteps=500, extraprec=iv.prec)
        except mpmath.mp.NoConvergence:
            raise Unsure from None
        real = sorted({mpmath.re(z) for z in roots if abs(mpmath.im(z)) < mpmath.mpf(2) ** -iv.prec})
    if not 1 <= place <= len(real):
        raise Undefined
    return iv.mpf(real[place - 1]) + iv.mpf([-1, 1]) * iv.mpf(2) ** -iv.prec


def series(terms: list[Any]) -> Any:
    """An infinite sum from its first terms, by comparing the last half of them with the quarter before."""
    if vectors := [term for term in terms if isinstance(term, tuple)]:
        return tuple(series(list(coordinate)) for coordinate in zip(*vectors, strict=True))
    count = len(terms)
    earlier, later = (add(*map(abs, part)) for part in (terms[count // 4 : count // 2], terms[count // 2 :]))
    if _is_exact(later) and later == 0:
        return add(*terms)
    shrinking = _inexact(divide(later, earlier)) if sign(earlier) else iv.mpf(0.95)
    if shrinking.b < 0.8:
        return _inexact(add(*terms)) + iv.mpf([-10, 10]) * _inexact(later)
    if shrinking.a > 1.9 or (shrinking.a > 0.98 and len({sign(term) for term in terms[count // 2 :]}) == 1):
        raise Undefined
    raise Unsure


def ratio(f: Any, g: Any) -> Any:
    """|f|/|g| to twelve digits: a plain mpmath number, inf, or nan for 0/0."""
    if sign(g) == 0 or sign(f) == 0:
        return mpmath.mpf(0) if sign(g) else mpmath.inf if sign(f) else mpmath.nan
    quotient = abs(_inexact(f) / _inexact(g))
    if not quotient.delta.b < quotient.a * 1e-12:
        raise Unsure
    return mpmath.mpf(quotient.mid)


def is_indeterminate(r: Any) -> bool:
    return bool(mpmath.isnan(r))


def inverse(r: Any) -> Any:
    return 1 / r if r else mpmath.inf


def unbounded(ratios: list[Any]) -> bool | None:
    """Whether three samples at evenly spaced rungs point to infinity; None if they do not show it."""
    first, second, third = ratios
    if not all(map(mpmath.isfinite, ratios)):
        return True if second == third == mpmath.inf else None
    if abs(third - second) <= 1e-9 * third or third < second < first:
        return False
    if first < second and third - second >= 0.95 * (second - first):
        return True
    return False if first < second < third and third - second < 0.55 * (second - first) else None
