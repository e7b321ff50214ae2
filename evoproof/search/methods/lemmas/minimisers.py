"""A strongly convex expression grows quadratically from its minimiser, as in a proximal step."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from evoproof.kernel.algebra import add, expand, mul, scaled
from evoproof.kernel.arrays import dot
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import at_least
from evoproof.kernel.normal import bind, instance, opened
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, Term, subterms
from evoproof.language.types import Sort
from evoproof.search.forms.shapes import coefficients, parts
from evoproof.search.methods.lemmas.gathering import Gathering, Instance, citing

_FACT = "a strongly convex function grows quadratically from its minimum"
_MOST_POINTS = 3


def growth(gathering: Gathering) -> Iterator[Instance]:
    """That the expression is strongly convex is left as a hole, which a new search proves."""
    for stated in gathering.quantified:
        formula = stated.formula
        if (
            formula.op is not Op.EVERY
            or formula.args[1].sort is not Sort.VECTOR
            or formula.args[0].op is not Op.GE
        ):
            continue
        with suppress(ProofError):
            body, u = opened(formula, gathering.goal.free)
            modulus = _modulus(gathering, body.args[0], u)
            least = [x for x in _points(formula, u) if _is_tight(instance(formula, x))]
            if modulus is ZERO or not least:
                continue
            objective = bind(Op.FUN, body.args[0], u)
            for y in [y for y in _points(gathering.goal.show, u) if y is not least[0]][:_MOST_POINTS]:
                for each in citing(_FACT, (objective, modulus, least[0], y)):
                    yield Instance(each.formula, (*stated.steps, *each.steps), stated.conditions)


def _is_tight(formula: Term) -> bool:
    return formula.op is Op.TRUE or (formula.op is Op.GE and is_zero(formula.args[0]))


def _points(formula: Term, like: Term) -> list[Term]:
    """The vectors at which it takes a function, then its other vectors."""
    vectors = [term for term in subterms(formula) if term.kind is like.kind and term.free <= formula.free]
    arguments = {arg for call in subterms(formula) if call.op is Op.APPLY for arg in call.args[1:]}
    plain = [vector for vector in vectors if vector in arguments or vector.op in (Op.VAR, Op.APPLY)]
    return sorted(plain, key=lambda vector: vector not in arguments)


def _modulus(gathering: Gathering, body: Term, u: Term) -> Term:
    """How strongly convex the body is in u by the properties stated; 0 if that is unclear or no news."""
    calls = [call for call in parts(body, ops=(Op.APPLY,)) if u in call.free]
    products = [atom for atom in parts(body, ops=(Op.DOT,)) if u in atom.args]
    linear = coefficients(expand(body), [*calls, *products])
    if linear is None or u in linear[1].free or len(linear[0]) < 2:
        return ZERO
    shares = [scaled(2, linear[0].get(dot(u, u), ZERO))]
    for call in (call for call in calls if call in linear[0]):
        function, weight = bind(Op.FUN, call, u), linear[0][call]
        stated = [
            term
            for term in gathering.pool.terms
            if term.op in (Op.CONVEX, Op.STRONGLY_CONVEX) and term.args[0] is function
        ]
        if not stated or not gathering.is_plain(at_least(weight)):
            return ZERO
        shares += [mul(weight, term.args[1]) for term in stated if term.op is Op.STRONGLY_CONVEX][:1]
    return add(*shares)
