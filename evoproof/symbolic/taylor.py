"""Taylor polynomials with a proved bound on the remainder."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import sympy

from evoproof.errors import InputError
from evoproof.language import Claim, Sort, Term, parse_formula, text
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, make, subterms
from evoproof.search import Decision, decide
from evoproof.symbolic.bridge import Bridge, Expression, Value, as_term, difference, power, product, total

MOST_ORDER = 20
GRID_POINTS = 64
_ROUGH = {Op.ABS, Op.MIN, Op.MAX, Op.FLOOR, Op.CEIL, Op.FACTORIAL, Op.BINOMIAL, Op.HARMONIC}
_NOT_REAL = (sympy.nan, sympy.zoo, sympy.oo, -sympy.oo, sympy.I)
_OPAQUE = {Op.APPLY, Op.EXPECTATION, Op.VARIANCE, Op.PROBABILITY, Op.DOT, Op.NORM}


@dataclass(frozen=True)
class TaylorBound:
    """`lower` <= the expression <= `upper` on the interval, which is `claim`. Rely on it only if `proved`."""

    polynomial: Term
    lower: Term
    upper: Term
    claim: Claim
    decision: Decision

    @property
    def proved(self) -> bool:
        return self.decision.verdict == "proved"


def taylor_bound(
    expression: Value,
    name: str = "x",
    *,
    order: int,
    low: Value,
    high: Value,
    about: Value = 0,
    assume: Sequence[str] = (),
    seconds: float = 10,
) -> TaylorBound:
    """Expand in `name` up to the power `order`, and bound the rest for `low` <= name <= `high`.

    The ends may be "-inf" and "inf". Other names are parameters, which `assume` may restrict. SymPy proposes
    constants for Lagrange's remainder, and the prover has `seconds` for each proposal.
    """
    if not (isinstance(order, int) and 0 <= order <= MOST_ORDER):
        raise InputError(f"order is {order!r}; give a whole number from 0 to {MOST_ORDER}")
    term, variable = as_term("expression", expression), as_term("name", name)
    _require_smooth(term, variable)
    ends = [_end("low", low), _end("high", high)]
    centre = as_term("about", about)
    bridge = Bridge()
    function, x, a, *interval = map(bridge.to_sympy, (term, variable, centre, *ends))
    if any(end.has(x) for end in (a, *interval)) or a.is_infinite:
        raise InputError(f"low, high and about may not depend on {name}, and about is finite; correct them")
    if (a - interval[0]).is_extended_negative or (interval[1] - a).is_extended_negative:
        raise InputError(f"about is {text(centre)}, outside the interval; give a point from low to high")

    offset, derivative, summands = difference(variable, centre), function, []
    for degree in range(order + 1):
        coefficient = derivative.subs(x, a)
        if coefficient.has(*_NOT_REAL):
            raise InputError(
                f"{text(term)} has no expansion at {name} = {text(centre)}; choose another point"
            )
        summands += _scaled(bridge, sympy.simplify(coefficient), power(offset, degree))
        derivative = sympy.factor_terms(derivative.diff(x) / (degree + 1))
    polynomial = total(summands)

    sides = [ends[0], variable, ends[1]]
    within = [make(Op.LE, sides[at : at + 2]) for at, end in enumerate(interval) if not end.is_infinite]
    assumptions = (*map(parse_formula, assume), *within)
    rest = power(offset, order + 1)
    keeps_sign = order % 2 == 1 or a == interval[0]

    def at_most(left: Expression, right: Expression) -> bool:
        comparison = make(Op.LE, map(bridge.to_term, (left, right)))
        return decide(Claim((), assumptions, comparison), seconds=seconds).verdict == "proved"

    bounds = []
    for least, most in _ranges(derivative, x, *interval, at_most=at_most):
        if a == interval[1] and not keeps_sign:
            least, most = most, least
        elif not keeps_sign:
            most = sympy.Max(abs(least), abs(most))
            least, rest = -most, power(make(Op.ABS, [offset]), order + 1)
        lower, upper = (total([*summands, *_scaled(bridge, constant, rest)]) for constant in (least, most))
        claim = Claim((), assumptions, make(Op.CHAIN, [lower, term, upper], (Op.LE, Op.LE)))
        bounds.append(TaylorBound(polynomial, lower, upper, claim, decide(claim, seconds=seconds)))
        if bounds[-1].proved:
            break
    if not bounds:
        raise InputError(
            f"derivative {order + 1} of {text(term)} is undefined or unbounded on the interval; narrow it"
        )
    return next((bound for bound in bounds if bound.proved), None) or min(
        bounds, key=lambda bound: bound.decision.verdict == "refuted"
    )


def _end(name: str, value: Value) -> Term:
    if value in ("inf", math.inf):
        return make(Op.INFINITY)
    return make(Op.MINUS_INFINITY) if value in ("-inf", -math.inf) else as_term(name, value)


def _require_smooth(term: Term, variable: Term) -> None:
    if variable.op is not Op.VAR or variable.sort is not Sort.REAL:
        raise InputError(f"cannot expand in {text(variable)}; give the name of a real variable")
    for part in subterms(term):
        if part.op in _ROUGH | _OPAQUE and variable in part.free:
            raise InputError(
                f"{text(part)} is not known to be smooth in {text(variable)}; rewrite it by cases"
            )


def _scaled(bridge: Bridge, constant: Expression, monomial: Term) -> list[Term]:
    """constant * monomial as the one summand it adds, or none."""
    if constant.could_extract_minus_sign():
        return [make(Op.NEG, _scaled(bridge, -constant, monomial))]
    top, bottom = (bridge.to_term(part) for part in sympy.fraction(constant))
    scaled = product([*(top.args if top.op is Op.MUL else [top]), monomial])
    return [] if top is ZERO else [scaled if bottom.value == 1 else make(Op.DIV, [scaled, bottom])]


def _ranges(
    function: Expression, x: Expression, low: Expression, high: Expression, *, at_most: Callable[..., bool]
) -> Iterator[tuple[Expression, Expression]]:
    """Guesses at the least and the greatest value on the interval, the sharpest first."""
    ends = _at_ends(function, x, low, high)
    if not ends:
        return
    if (function.free_symbols - {x}) | low.free_symbols | high.free_symbols:
        in_order = ((a, b) for a, b in (ends, ends[::-1]) if at_most(a, b))
        yield next(in_order, (sympy.Min(*ends), sympy.Max(*ends)))
        if (size := _majorant(function, x, low, high)) is not None:
            yield -size, size
        return
    inside = [function.evalf(15, subs={x: point}) for point in _grid(low, high)]
    if not all(value.is_real for value in inside):
        return
    at_ends = [float(value) for value in ends]
    least, most = min(map(float, [*inside, *at_ends])), max(map(float, [*inside, *at_ends]))
    for margin in (0.01, 0.25):
        room = margin * (most - least)
        rounded = _rounded(least - room, room), -_rounded(-most - room, room)
        if margin == 0.01 and (least in at_ends or most in at_ends):
            exact = dict(zip(at_ends, ends, strict=True))
            yield exact.get(least, rounded[0]), exact.get(most, rounded[1])
        yield rounded


def _at_ends(function: Expression, x: Expression, *ends: Expression) -> list[Expression]:
    """The values at both ends, or nothing if one is not a real number."""
    try:
        values = [sympy.limit(function, x, end) if end.is_infinite else function.subs(x, end) for end in ends]
    except NotImplementedError:  # SymPy gives up on limits that depend on a parameter's sign
        return []
    return (
        [] if any(value.has(*_NOT_REAL, sympy.Limit) for value in values) else [*map(sympy.simplify, values)]
    )


def _majorant(function: Expression, x: Expression, low: Expression, high: Expression) -> Expression | None:
    """A bound on the size that takes each factor of each summand at its worse end."""
    if function.is_Add or function.is_Mul:
        parts = [_majorant(part, x, low, high) for part in function.args]
        return None if None in parts else function.func(*parts)
    ends = _at_ends(function, x, low, high)
    return sympy.Max(*map(abs, ends)) if ends else None


def _grid(low: Expression, high: Expression) -> list[float]:
    """Points inside the interval: evenly spaced, and at every scale from its ends and from 0."""
    start, stop = float(low), float(high)
    scales = [sign * 2 ** (exponent / 4) for exponent in range(-24, 25) for sign in (-1, 1)]
    points = [origin + scale for origin in {start, stop, 0.0} for scale in [0, *scales]]
    even = [start + (stop - start) * index / GRID_POINTS for index in range(GRID_POINTS)]
    wide = stop - start > GRID_POINTS / 8
    return sorted({point for point in (even + points if wide else even) if start < point < stop})


def _rounded(value: float, room: float) -> Expression:
    """The value rounded down to a decimal place that costs less than `room`."""
    unit = sympy.Integer(10) ** math.floor(math.log10(room or abs(value) or 1))
    return math.floor(value / float(unit)) * unit
