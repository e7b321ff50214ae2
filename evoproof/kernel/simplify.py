"""Rewriting that needs to know signs.

Every sign comes from an oracle. The rule that uses this module makes each of the oracle's answers a
subgoal, so the oracle itself is not trusted.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import Self

from evoproof.kernel.algebra import (
    add,
    affine,
    divide,
    exp,
    expand,
    extreme,
    factors,
    log,
    minus,
    mul,
    negative,
    power,
    scaled,
    summands,
)
from evoproof.kernel.definedness import domain
from evoproof.kernel.formulas import at_least, both, negate, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, opened, rebuild, surely, throughout
from evoproof.kernel.rings import factorise
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import FALSE, INFINITY, MINUS_ONE, ONE, TRUE, ZERO, Term, make, number, subterms
from evoproof.language.types import INT, Sort

Oracle = Callable[[Term], bool]
_MOST_SHIFT = 16


class Simplifier:
    """With `apart`, also takes logarithms, roots and sums apart, so that equal terms look the same."""

    def __init__(self, oracle: Oracle, *, apart: bool, taken: frozenset[Term] = frozenset()) -> None:
        self._oracle, self._apart, self._taken = oracle, apart, taken
        self._done: dict[Term, Term] = {}

    def goal(self, goal: Goal) -> Goal:
        return Goal.of(map(self.visit, goal.given), self.visit(goal.show))

    def _within(self, oracle: Oracle, names: frozenset[Term]) -> Self:
        """The same rewriting under a binder."""
        inner = copy(self)
        inner._oracle, inner._taken, inner._done = oracle, self._taken | names, {}
        return inner

    def _holds(self, formula: Term) -> bool:
        formula = surely(formula)
        return formula is TRUE or (formula is not FALSE and self._oracle(formula))

    def _side(self, term: Term) -> int | None:
        """1 if the term is never negative, -1 if never positive."""
        return next((side for side in (1, -1) if self._holds(at_least(scaled(side, term)))), None)

    def visit(self, term: Term) -> Term:
        if not term.args or term.op is Op.ROOT:
            return term
        if term not in self._done:
            if term.op in (Op.CONVERGES, Op.FUN):
                result = term
            elif term.op in BINDERS:
                result = self._binder(term)
            else:
                # As it stands, a part may be one of the hypotheses; simplified, it may be easier.
                decides = term.op in (Op.OR, Op.INDICATOR, Op.CASES)
                args = [
                    self._decided(self.visit(self._decided(arg)))
                    if decides and arg.sort is Sort.FORMULA
                    else self.visit(arg)
                    for arg in term.args
                ]
                result = rebuild(term, args)
                if result.op == term.op:
                    result = self._under_signs(result) or result
            self._done[term] = result
        return self._done[term]

    def _under_signs(self, term: Term) -> Term | None:
        rewritings: dict[Op, Callable[..., Term | None]] = {
            Op.POW: self._of_pow,
            Op.LOG: self._of_log,
            Op.EXP: self._of_exp,
            Op.ABS: self._of_abs,
            Op.MAX: self._of_max,
            Op.MIN: self._of_min,
            Op.BINOMIAL: self._of_binomial,
            Op.FACTORIAL: self._of_factorial,
            Op.HARMONIC: self._of_harmonic,
        }
        return rewritings[term.op](*term.args) if term.op in rewritings else None

    def _decided(self, formula: Term) -> Term:
        if formula.op is Op.AND:
            return both(*map(self._decided, formula.args))
        if formula.op is Op.OR:
            return formula
        return TRUE if self._holds(formula) else FALSE if self._holds(negate(formula)) else formula

    def _of_pow(self, base: Term, exponent: Term) -> Term | None:
        if exponent.op is Op.NUM:
            if not self._apart or exponent.sort is Sort.INT:
                return None
            signed, rest = self._signed_factors(base)
            return mul(
                *(power(part, scaled(count, exponent)) for part, count in signed), power(rest, exponent)
            )
        if base is ZERO:
            if self._holds(positive(exponent)):
                return ZERO
            return ONE if self._holds(at_least(negative(exponent))) else None
        if self._holds(positive(base)):
            return exp(mul(exponent, self.visit(log(base))))
        if self._holds(at_least(negative(base))) and self._holds(at_least(base)):
            return self.visit(power(ZERO, exponent))
        if base is not MINUS_ONE and self._holds(positive(negative(base))):
            return mul(power(MINUS_ONE, exponent), exp(mul(exponent, self.visit(log(negative(base))))))
        return None

    def _signed_factors(self, term: Term) -> tuple[list[tuple[Term, int]], Term]:
        """Non-negative factors with their powers, and what is left; together their product is `term`."""
        signed, rest = [], []
        for factor, count in factorise(term):
            side = self._side(factor)
            if side is not None:
                signed.append((scaled(side, factor), count))
            rest.append(power(factor if side is None else number(side), number(count)))
        left = mul(*rest)
        # A factor that may vanish would hide the sign of the rest.
        return (signed, left) if signed and self._side(left) == 1 else ([], term)

    def _of_log(self, argument: Term) -> Term | None:
        if self._apart:
            signed, rest = self._signed_factors(argument)
            return add(*(scaled(count, log(part)) for part, count in signed), log(rest))
        return None

    def _of_exp(self, argument: Term) -> Term | None:
        """2^(k + 1) as 2*2^k."""
        if self._apart and (opened_up := exp(expand(argument))).op is not Op.EXP:
            return opened_up
        return None

    def _of_abs(self, argument: Term) -> Term | None:
        side = self._side(argument)
        return None if side is None else scaled(side, argument)

    def _of_max(self, *arguments: Term, op: Op = Op.MAX) -> Term:
        kept = list(arguments)
        for part in arguments:
            gaps = (minus(other, part) for other in kept if other is not part)
            if any(self._holds(at_least(gap if op is Op.MAX else negative(gap))) for gap in gaps):
                kept.remove(part)
        return extreme(op, *kept)

    def _of_min(self, *arguments: Term) -> Term:
        return self._of_max(*arguments, op=Op.MIN)

    def _of_binomial(self, top: Term, bottom: Term) -> Term | None:
        if self._holds(at_least(top, bottom)) and self._holds(at_least(bottom)):
            n, k, rest = (
                self.visit(make(Op.FACTORIAL, [part])) for part in (top, bottom, minus(top, bottom))
            )
            return divide(n, mul(k, rest))
        is_outside = self._holds(positive(minus(bottom, top))) or self._holds(positive(negative(bottom)))
        return ZERO if is_outside else None

    def _shifted(self, op: Op, argument: Term) -> tuple[Term, list[Term], list[Term]]:
        """`op` at an argument without a constant, and the arguments passed on the way down or up."""
        down, up = [], []
        while argument.free and 1 <= abs(offset := affine(argument)[2]) <= _MOST_SHIFT:
            if offset < 0:
                up.append(argument := add(argument, ONE))
            elif self._holds(at_least(argument, ONE)):
                down.append(argument)
                argument = minus(argument, ONE)
            else:
                break
        return rebuild(make(op, [argument]), [argument]), down, up

    def _of_factorial(self, argument: Term) -> Term:
        core, down, up = self._shifted(Op.FACTORIAL, argument)
        return divide(mul(core, *down), mul(*up))

    def _of_harmonic(self, argument: Term) -> Term:
        core, down, up = self._shifted(Op.HARMONIC, argument)
        return add(core, *(divide(ONE, part) for part in down), *(divide(MINUS_ONE, part) for part in up))

    def _binder(self, term: Term) -> Term:
        body, index = opened(term, self._taken)
        limits = [self.visit(limit) for limit in term.args[2:]]

        # Uncountably many events of probability 0 may add up to more, which only an integral does not notice.
        adds_up_exceptions = term.random and index.kind is not INT and term.op is not Op.INTEGRAL

        def inside(formula: Term) -> bool:
            if adds_up_exceptions and any(p.op is Op.SURELY and index in p.free for p in subterms(formula)):
                return False
            return self._holds(
                throughout(term, formula, index, *limits) if index in formula.free else formula
            )

        inner = self._within(inside, term.free | {index})
        body = inner.visit(body)
        if term.op in (Op.SUM, Op.PROD) and limits[1] is not INFINITY:
            if self._holds(positive(minus(*limits))):
                return ZERO if term.op is Op.SUM else ONE
            if term.op is Op.SUM:
                parts = summands(expand(body)) if self._apart else [body]
                return add(*(self._sum(part, index, *limits) for part in parts))
            if index not in body.free and self._counts(body, *limits):
                return self.visit(power(body, _length(*limits)))
            if self._apart and inner._holds(positive(body)):
                return exp(self.visit(bind(Op.SUM, log(body), index, *limits)))
        return bind(term.op, body, index, *limits)

    def _counts(self, body: Term, low: Term, high: Term) -> bool:
        # An empty sum is defined even where its body is not.
        return self._holds(at_least(_length(low, high))) and self._holds(domain(body))

    def _sum(self, body: Term, index: Term, low: Term, high: Term) -> Term:
        if index not in body.free and self._counts(body, low, high):
            return mul(body, _length(low, high))
        constant = mul(*(part for part in index_pieces(body, index) if index not in part.free))
        if self._holds(at_least(high, low)) or self._holds(domain(constant)):
            varying = mul(*(part for part in index_pieces(body, index) if index in part.free))
            return mul(constant, bind(Op.SUM, varying, index, low, high))
        return bind(Op.SUM, body, index, low, high)


def _length(low: Term, high: Term) -> Term:
    return add(high, negative(low), ONE)


def index_pieces(body: Term, index: Term) -> list[Term]:
    """Factors of `body`, with what depends on other names alone split off an exponential."""
    pieces: list[Term] = []
    for factor in factors(body):
        exponents = []
        for part in summands(factor.args[0]) if factor.op is Op.EXP else ():
            varying = mul(*(inner for inner in factors(part) if index in inner.free))
            fixed = [inner for inner in factors(part) if index not in inner.free]
            exponents += [mul(piece, *fixed) for piece in summands(expand(varying))]
        splits = any(exponent.free and index not in exponent.free for exponent in exponents)
        pieces += map(exp, exponents) if splits else [factor]
    return pieces
