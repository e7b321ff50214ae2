"""Sums and expectations pushed down to single products, so that linear identities become plain algebra.

A part of an integrable term need not be integrable. But a linear map extends from the integrable terms to all
terms, and `mean` is such an extension of E. For a sigma, it can be chosen so that known factors come out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations

from evoproof.kernel.algebra import (
    add,
    affine,
    base_and_exponent,
    expand,
    factors,
    minus,
    mul,
    scaled,
    summands,
)
from evoproof.kernel.arrays import MULTILINEAR
from evoproof.kernel.definedness import defined, domain
from evoproof.kernel.formulas import at_least, both, indicator, is_whole
from evoproof.kernel.normal import bind, normal, opened, put, rebuild
from evoproof.kernel.simplify import Oracle, Simplifier, index_pieces
from evoproof.language.operators import AVERAGING, Op
from evoproof.language.terms import INFINITY, ONE, TRUE, TWO, Term, make, number, subterms
from evoproof.language.types import ARRAYS, INT

Range = tuple[Term, Term, Term]  # an index and its limits
_MOST_EXCHANGED = 3
_MOST_PEELED = 3


def _is_finite_sum(term: Term) -> bool:
    return term.op is Op.SUM and term.args[3] is not INFINITY


class Lineariser(Simplifier):
    def __init__(self, oracle: Oracle, taken: frozenset[Term]) -> None:
        super().__init__(oracle, apart=True, taken=taken)

    def visit(self, term: Term) -> Term:
        if term.op in (Op.FINITE, Op.KNOWN, Op.SIGMA, Op.INDEPENDENT, Op.DISTRIBUTED):
            return term
        if term.op in (Op.EXPECTATION, Op.CONDITIONAL, Op.MEAN):
            if term not in self._done:
                self._done[term] = self._mean(term.args[0], term.args[1:])
            return self._done[term]
        result = super().visit(term)
        if result.op is not term.op and term.op in MULTILINEAR and result is not term:
            return self.visit(result)
        for place, arg in enumerate(result.args if result.op in MULTILINEAR else ()):
            if _is_finite_sum(arg) and arg.sort in ARRAYS:
                body, index = opened(arg, self._taken | result.free)
                each = rebuild(result, [*result.args[:place], body, *result.args[place + 1 :]])
                return self.visit(bind(Op.SUM, each, index, *arg.args[2:]))
        return result

    def _under_signs(self, term: Term) -> Term | None:
        return self._of_cases(*term.args) if term.op is Op.CASES else super()._under_signs(term)

    def _of_cases(self, condition: Term, then: Term, otherwise: Term) -> Term | None:
        if not condition.random or not self._holds(defined(then, otherwise)):
            return None
        then, otherwise = normal(then), normal(otherwise)
        return add(otherwise, mul(indicator(condition), minus(then, otherwise)))

    def _mean(self, body: Term, given: tuple[Term, ...]) -> Term:
        towered = []
        for part in summands(expand(body)):
            varying = [factor for factor in factors(part) if factor.random]
            if not given and len(varying) == 1 and varying[0].op is Op.CONDITIONAL:
                # The tower rule: what has a conditional expectation is integrable.
                part = mul(*(f for f in factors(part) if not f.random), varying[0].args[0])
                towered.append(self._mean(part, given))
            else:
                towered += [
                    self._mean_of_product(piece, given) for piece in summands(expand(self.visit(part)))
                ]
        return add(*towered)

    def _mean_of_product(self, product: Term, given: tuple[Term, ...]) -> Term:
        pieces = [piece for factor in factors(product) for piece in _exponentials_apart(factor)]
        known = mul(*(piece for piece in pieces if self._is_known(piece, given)))
        rest = mul(*(piece for piece in pieces if not self._is_known(piece, given)))
        if rest is ONE:
            return known
        for factor in factors(rest):
            total, exponent = base_and_exponent(factor)
            if (
                _is_finite_sum(total)
                and exponent in (ONE, TWO)
                and not any(end.random for end in total.args[2:])
            ):
                body, index = opened(total, self._taken | product.free.union(*(g.free for g in given)))
                others = [f for f in factors(rest) if f is not factor] + ([total] if exponent is TWO else [])
                each = make(Op.MEAN, [mul(*others, body), *given])
                return mul(known, self.visit(bind(Op.SUM, normal(each), index, *total.args[2:])))
        varying = (
            [arg for arg in rest.args if not self._is_known(arg, given)] if rest.op in MULTILINEAR else []
        )
        if len(varying) == 1 and varying[0].sort in ARRAYS:
            inner = self._mean_of_product(varying[0], given)
            return mul(known, rebuild(rest, [inner if arg is varying[0] else arg for arg in rest.args]))
        return mul(known, make(Op.MEAN, [rest, *given]))

    def _is_known(self, term: Term, given: tuple[Term, ...]) -> bool:
        """Whether it is fixed, or is measurable for the sigma that is given."""
        if not term.random or not given:
            return not term.random
        if term.op in AVERAGING and term.args[1:] == given:
            return True
        if given[0].op is Op.SIGMA and term in given[0].args:
            return True
        is_compound = bool(term.args) and term.op not in AVERAGING and not term.op.record.binds
        if is_compound and all(self._is_known(arg, given) for arg in term.args):
            return True
        return term.kind.result is None and self._holds(make(Op.KNOWN, [term, given[0]]))

    def _sum(self, body: Term, index: Term, low: Term, high: Term) -> Term:
        """A sum comes in one form, however its index is shifted and in whatever order it is nested."""
        if (aligned := self._aligned(body, index, low, high)) is not None:
            return self.visit(aligned)
        plain = super()._sum(body, index, low, high)
        product, ranges = self._flattened(body, [(index, low, high)])
        if not 1 < len(ranges) <= _MOST_EXCHANGED:
            return plain
        limits = [end for _, *ends in ranges for end in ends]
        if not self._holds(both(defined(*limits), *map(is_whole, limits))):
            return plain
        constant = mul(*(f for f in factors(product) if f.free.isdisjoint(each[0] for each in ranges)))
        varying = mul(*(f for f in factors(product) if not f.free.isdisjoint(each[0] for each in ranges)))
        # A factor that leaves an empty sum must be defined without it.
        is_total = domain(varying) is TRUE and self._holds(domain(constant))
        if not is_total and not all(self._holds(at_least(last, first)) for _, first, last in ranges):
            return plain
        return mul(constant, min((_nested(varying, order) for order in permutations(ranges)), key=_weight))

    def _aligned(self, body: Term, index: Term, low: Term, high: Term) -> Term | None:
        """One step towards a sum of a(i) from 1, or from a limit without a constant, to another such."""
        places = (
            affine(arg)
            for call in subterms(body)
            if call.op is Op.APPLY
            for arg in call.args[1:]
            if arg.kind is INT
        )
        offsets = [offset for slope, core, offset in places if core is index and slope == 1]
        if not offsets or low.kind is not INT or high.kind is not INT:
            return None
        if shift := min(offsets):
            moved = put(body, {index: minus(index, number(shift))})
            return bind(Op.SUM, moved, index, add(low, number(shift)), add(high, number(shift)))
        excesses: dict[int, Fraction | int] = {
            1: affine(high)[2] if high.free else 0,
            -1: -affine(low)[2] if low.free else 1 - affine(low)[2],
        }
        # Terms are added before any is taken away, so that the range stays as long as it can.
        for side, excess in sorted(excesses.items(), key=lambda pair: pair[1]):
            if excess == 0 or max(excess, -excess) > _MOST_PEELED:
                continue
            end, sign = high if side > 0 else low, 1 if excess > 0 else -1
            new_end = minus(end, number(side * sign))
            at = {index: end if excess > 0 else new_end}
            limits = (low, new_end) if side > 0 else (new_end, high)
            longer = (low, high) if excess > 0 else limits
            if self._holds(at_least(longer[1], longer[0])) and (
                excess > 0 or self._holds(put(domain(body), at))
            ):
                return add(bind(Op.SUM, body, index, *limits), scaled(sign, put(body, at)))
        return None

    def _flattened(self, product: Term, ranges: list[Range]) -> tuple[Term, list[Range]]:
        """The product as one term of a sum over a box, with the sums among its factors drawn in."""
        indices = {index for index, _, _ in ranges}
        for factor in factors(product):
            if _is_finite_sum(factor) and not indices.isdisjoint(factor.free):
                body, index = opened(
                    factor,
                    self._taken | product.free | indices | {n for r in ranges for t in r for n in t.free},
                )
                if len(summands(body)) == 1 and all(indices.isdisjoint(end.free) for end in factor.args[2:]):
                    others = (other for other in factors(product) if other is not factor)
                    return self._flattened(
                        mul(*others, body), [*ranges, (index, factor.args[2], factor.args[3])]
                    )
        return product, ranges


def _weight(term: Term) -> tuple[int, tuple[int, int]]:
    """Least for the order that takes most out of the inner sum."""
    bodies = [part.args[0] for part in subterms(term) if part.op is Op.SUM]
    return sum(body.size for body in bodies), term.order


def _nested(product: Term, ranges: Sequence[Range]) -> Term:
    for index, low, high in ranges:
        pieces = index_pieces(product, index)
        inside = mul(*(piece for piece in pieces if index in piece.free))
        product = mul(
            *(piece for piece in pieces if index not in piece.free), bind(Op.SUM, inside, index, low, high)
        )
    return product


def _exponentials_apart(factor: Term) -> Iterator[Term]:
    if factor.op is not Op.EXP:
        yield factor
        return
    for part in summands(expand(factor.args[0])):
        yield normal(make(Op.EXP, [part]))
