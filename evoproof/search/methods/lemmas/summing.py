"""What hypotheses and facts say of each term of a sum, added up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from evoproof.kernel.algebra import expand, factors, mul, split, summands
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import INEQUALITIES, at_least, compare, in_range
from evoproof.kernel.normal import bind, instance, surely
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, ZERO, Term, fresh, subterms
from evoproof.language.types import ARRAYS, INT, Sort
from evoproof.search.engine.lemmas import shapes_in
from evoproof.search.forms.quadratic_forms import products
from evoproof.search.forms.shapes import is_scalar, parts
from evoproof.search.methods.lemmas.gathering import Gathering, Instance, citing, squared
from evoproof.search.methods.reductions import outermost

_MOST_RANGES, _MOST_IN_A_RANGE = 2, 14


def summed(gathering: Gathering, formulas: Sequence[Term]) -> Iterator[Instance]:
    """Each comparison of terms is left as a hole, which a new search proves."""
    equations = [formula for formula in gathering.found if formula.op is Op.SAME]
    totals = [
        total
        for total in dict.fromkeys(part for formula in formulas for part in shapes_in(formula))
        if total.op is Op.SUM and not is_scalar(total) and total.args[3] is not INFINITY
        if not any(end.random for end in total.args[2:])
    ]
    for limits in list(dict.fromkeys(total.args[2:] for total in totals))[:_MOST_RANGES]:
        with suppress(ProofError):
            yield from _in_a_range(gathering, [total for total in totals if total.args[2:] == limits])
    # A sum leaves an inner product, so an equation for the sum is only of use inside such a product.
    points = [
        term for term in subterms(formulas[0]) if term.sort is Sort.VECTOR and term.free <= formulas[0].free
    ]
    for equation in (each for each in equations if totals and parts(each, ops=(Op.SUM,))):
        stated = gathering.found[equation]
        for point in [point for point in points if point.op in (Op.VAR, Op.APPLY, Op.GRAD)][:4]:
            for each in citing("an inner product with 0 is 0", (equation.args[0], point)):
                yield Instance(each.formula, (*stated.steps, *each.steps), stated.conditions)


def _in_a_range(outer: Gathering, totals: Sequence[Term]) -> Iterator[Instance]:
    index, (low, high) = fresh("j", INT, outer.goal.free), totals[0].args[2:]
    bodies = [instance(total, index) for total in totals]
    inner = Gathering(outer.oracle, outer.goal.assuming(in_range(index, low, high)), about=bodies)
    inner.see(*(call for call in parts(outer.goal.show, ops=(Op.APPLY,)) if not parts(call, ops=(Op.SUM,))))
    inner.widen(seeing=False)
    inner.cite(0)
    inner.cite(0)
    found = [each for each in inner.found.values() if each.formula.op in (*INEQUALITIES, Op.EQ)]
    found += [square for each in found for square in squared(each)]
    found = [each for each in found if each.steps and index in each.formula.free]
    found.sort(key=lambda each: inner.novelty(each.formula))
    for each in (each for each in found[:_MOST_IN_A_RANGE] if inner.novelty(each.formula) <= 1):
        op = Op.EQ if each.formula.op is Op.EQ else Op.GE
        for weight in _weights(bodies, each.formula, index) if inner.is_usable(each) else ():
            total = bind(Op.SUM, mul(weight, each.formula.args[0]), index, low, high)
            is_signed = op is Op.EQ or outer.oracle.holds(inner.goal, surely(at_least(weight)))
            if total.op is Op.SUM and is_signed and not total.random:
                yield Instance(
                    compare(op, total), (("termwise", ((ONE, total),), index, low, high, ZERO, op),)
                )


def _weights(bodies: Sequence[Term], formula: Term, index: Term) -> list[Term]:
    """What varies with the index and multiplies, in the sums, a part of the formula."""
    own = {*outermost(formula), *products(formula)} - {index}
    found = []
    for piece in (piece for body in bodies if body.sort not in ARRAYS for piece in summands(expand(body))):
        varying = [factor for factor in factors(split(piece)[1]) if index in factor.free]
        if not own.isdisjoint(varying):
            found.append(mul(*(factor for factor in varying if factor not in own)))
    return list(dict.fromkeys(found or [ONE]))[:2]
