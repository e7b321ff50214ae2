"""Derivatives, continuity and local bounds in one real name, for terms with unknown functions and integrals.

Each comes with a condition, and is right at any point where that holds and the term is defined.
"""

from __future__ import annotations

from collections.abc import Collection

from evoproof.kernel.algebra import add, expand, log, mul, negative, summands
from evoproof.kernel.arrays import MULTILINEAR, dot
from evoproof.kernel.calculus import derivative, smooth
from evoproof.kernel.definedness import conditions, domain
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import both, positive
from evoproof.kernel.normal import bind, instance, normal, opened, put, rebuild
from evoproof.kernel.simplify import index_pieces
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, TRUE, ZERO, Term, fresh, make, subterms
from evoproof.language.types import NUMBERS, REAL, Sort

# What makes a function continuous everywhere, and what else keeps it bounded on bounded sets.
_CONTINUOUS = (Op.CONTINUOUS, Op.DIFFERENTIABLE, Op.LIPSCHITZ, Op.CONVEX, Op.CONCAVE, Op.STRONGLY_CONVEX)
_MONOTONE = (Op.INCREASING, Op.DECREASING)
# These are continuous everywhere.
_WHOLE = frozenset(
    {Op.ADD, Op.MUL, Op.ABS, Op.MIN, Op.MAX, Op.EXP, Op.SIN, Op.COS, Op.ATAN, *MULTILINEAR}
) - {Op.ENTRY}


def _section(call: Term, x: Term) -> tuple[Term, Term]:
    """A call or a gradient as a function of the one argument that depends on x, and that argument."""
    places = [place for place, arg in enumerate(call.args) if x in arg.free]
    require(len(places) == 1 and places[0] > 0 and not call.random, "slope: more than one argument varies")
    kinds = call.args[0].kind.parameters or [REAL for _ in call.args[1:]]
    hole = fresh("v", kinds[places[0] - 1], call.free)
    require(hole.kind is REAL or hole.sort is Sort.VECTOR, "slope: an argument that varies is no point")
    body = make(call.op, [hole if place == places[0] else arg for place, arg in enumerate(call.args)])
    return bind(Op.FUN, body, hole), call.args[places[0]]


def _is_finite_sum(term: Term, x: Term) -> bool:
    ends = term.args[2:]
    return term.op is Op.SUM and INFINITY not in ends and all(x not in end.free for end in ends)


def _separated(total: Term, x: Term, taken: frozenset[Term]) -> list[tuple[Term, Term]]:
    """An integral as a sum of multiples of integrals whose bodies are free of x."""
    body, s = opened(total, taken)
    found = []
    for part in summands(expand(body)) if x in body.free else [body]:
        pieces = index_pieces(part, s)
        outside = mul(*(piece for piece in pieces if x in piece.free))
        inside = mul(*(piece for piece in pieces if x not in piece.free))
        require(s not in outside.free, "slope: the name cannot be taken out of an integral")
        found.append((outside, make(Op.INTEGRAL, [inside, s, *total.args[2:]])))
    kept = {part for outside, inside in found for part in conditions(make(Op.MUL, [outside, inside.args[0]]))}
    require({*conditions(body)} <= kept, "slope: multiplying out would hide where the body is undefined")
    return found


class Along:
    """`given` are hypotheses, of which it uses the properties of functions."""

    def __init__(self, x: Term, given: Collection[Term]) -> None:
        require(x.type is REAL, "slope: the name that moves must be real")
        self.x, self._given = x, given
        # What is given about f(i, _) must not pass for a fact about each index that is spelt i.
        self._taken = frozenset([x]).union(*(hypothesis.free for hypothesis in given))

    def _has(self, function: Term, properties: Collection[Op]) -> bool:
        stated = (h for h in self._given if h.op in properties and h.args[0] is function)
        # With a second argument, `differentiable` speaks of one point.
        return any(h.op is not Op.DIFFERENTIABLE or len(h.args) == 1 for h in stated)

    def slope(self, term: Term) -> tuple[Term, Term]:
        """The derivative, and the condition. Where that holds, the term is defined nearby too."""
        x, args = self.x, term.args
        if x not in term.free or term is x:
            return ONE if term is x else ZERO, TRUE
        if _is_finite_sum(term, x):
            body, index = opened(term, self._taken)
            slope, condition = self.slope(body)
            return bind(Op.SUM, slope, index, *args[2:]), bind(Op.ALL, condition, index, *args[2:])
        if term.op is Op.INTEGRAL and term.sort in NUMBERS:
            return self._of_integral(term)
        if term.op is Op.DIFF and args[2] is x and x not in args[0].free:
            # Without unknown functions, a condition that holds at a point holds nearby.
            require(all(name.sort in NUMBERS for name in term.free), "slope: of the derivative of an unknown")
            require(not any(part.op.record.binds for part in subterms(args[0])), "slope: a binder within")
            first, condition = self.slope(body := instance(term, x))
            second, further = self.slope(first)
            return second, both(domain(body), condition, domain(first), further)
        if term.op in (Op.APPLY, Op.GRAD):
            require(term.sort in NUMBERS, "slope: the function's values are no numbers")
            function, argument = _section(term, x)
            outer, (inner, condition) = make(Op.GRAD, [function, argument]), self.slope(argument)
            chained = (mul if argument.sort in NUMBERS else dot)(normal(outer), inner)
            return chained, both(condition, domain(outer))
        require(not term.op.record.binds and not term.op.record.averages, f"slope: not of {term.op}")
        slopes, needs = zip(*map(self.slope, args), strict=True)
        if term.op is Op.ADD:
            return add(*slopes), both(*needs)
        if term.op is Op.MUL or term.op in MULTILINEAR:
            require(
                term.op is not Op.ENTRY or all(x not in arg.free for arg in args[1:]), "slope: a place varies"
            )
            varied = (
                rebuild(term, [*args[:i], s, *args[i + 1 :]]) for i, s in enumerate(slopes) if s is not ZERO
            )
            return add(*varied), both(*needs)
        if term.op is Op.POW and x in args[1].free:
            rate, condition = self.slope(mul(args[1], log(args[0])))
            return mul(term, rate), both(*needs, positive(args[0]), condition)
        require(
            args[0].sort in NUMBERS and all(x not in arg.free for arg in args[1:]), f"slope: not of {term.op}"
        )
        inner = fresh("s", REAL, term.free)
        shape = make(term.op, [inner, *args[1:]])
        outer, own = (
            put(part, {inner: args[0]}) for part in (derivative(shape, inner), smooth(shape, inner))
        )
        return mul(outer, slopes[0]), both(*needs, own)

    def _of_integral(self, total: Term) -> tuple[Term, Term]:
        slopes, needs = [], []
        for outside, inside in _separated(total, self.x, self._taken):
            body, s, low, high = inside.args
            rate, condition = self.slope(outside)
            slopes.append(mul(rate, normal(inside)))
            needs += [domain(outside), condition, domain(inside)]
            for end, weight in ((low, negative(outside)), (high, outside)):
                if self.x in end.free:
                    speed, condition = self.slope(end)
                    slopes.append(mul(weight, speed, put(body, {s: end})))
                    needs += [condition, put(Along(s, self._given).continuous_near(body), {s: end})]
        return add(*slopes), both(*needs)

    def continuous_near(self, term: Term) -> Term:
        """The condition for being defined on both sides of a point, and continuous at it."""
        if self.x not in term.free or term is self.x:
            return domain(term)
        if term.op in _WHOLE or (
            term.op is Op.POW and term.args[1].op is Op.NUM and term.args[1].value in range(99)
        ):
            return both(*map(self.continuous_near, term.args), domain(term))
        if term.op is Op.APPLY and self._has((section := _section(term, self.x))[0], _CONTINUOUS):
            return both(self.continuous_near(section[1]), domain(term))
        return both(domain(term), self.slope(term)[1])

    def continuous(self, term: Term) -> Term:
        """The condition for being continuous at a point, among the points where it is defined."""
        x, args = self.x, term.args
        if x not in term.free or term is x:
            return TRUE
        if _is_finite_sum(term, x):
            body, index = opened(term, self._taken)
            return bind(Op.ALL, self.continuous(body), index, *args[2:])
        # Two ends that move may meet at a pole: the integral of 1/s from x to 2*x jumps at 0.
        has_fixed_end = term.op is Op.INTEGRAL and any(x not in end.free for end in args[2:])
        if has_fixed_end and len(pieces := _separated(term, x, self._taken)) == 1:
            outside, inside = pieces[0]
            return both(domain(outside), domain(inside), *map(self.continuous, (outside, *args[2:])))
        if term.op in (Op.APPLY, Op.GRAD):
            function, argument = _section(term, x)
            if term.op is Op.GRAD and x not in args[0].free and self._has(args[0], [Op.SMOOTH]):
                return self.continuous(argument)
            if self._has(function, _CONTINUOUS):
                return self.continuous(argument)
        elif term.op in (*_WHOLE, Op.LOG, Op.GAMMA, Op.POW):
            # x^y jumps at (0, 0).
            own = positive(args[0]) if term.op is Op.POW and x in args[1].free else TRUE
            return both(*map(self.continuous, args), own)
        return self.slope(term)[1]

    def bounded(self, term: Term) -> Term:
        """The condition for being bounded near a point, among the points where it is defined."""
        x, args = self.x, term.args
        is_chance = term.op is Op.EXPECTATION and args[0].op is Op.INDICATOR
        if x not in term.free or term is x or term.op is Op.INDICATOR or is_chance:
            return TRUE
        if _is_finite_sum(term, x):
            body, index = opened(term, self._taken)
            return bind(Op.ALL, self.bounded(body), index, *args[2:])
        is_root_or_power = term.op is Op.POW and args[1].op is Op.NUM and args[1].value > 0
        if term.op in (*_WHOLE, Op.FLOOR) or is_root_or_power:
            return both(*map(self.bounded, args))
        if term.op is Op.APPLY and self._has((section := _section(term, x))[0], (*_CONTINUOUS, *_MONOTONE)):
            return self.bounded(section[1])
        return self.continuous(term)
