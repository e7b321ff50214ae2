"""What O-terms inside a comparison mean: each is its bound times a function of its own, its *factor*.

A factor depends on the growing name and on the indices round its O-term. One with indices has an *envelope*,
a function of the growing name alone that bounds it for all of them at once.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from evoproof.kernel.algebra import absolute, mul
from evoproof.kernel.formulas import at_least, both, implies, positive
from evoproof.kernel.normal import bind, enumerated
from evoproof.language.elaboration import has_o_term
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import ONE, Term, fresh, make, substitute, variable
from evoproof.language.types import REAL, function_type

# For each kind of O-term: how its factor u is bounded above, and how 1/u is, in which case u is positive.
_RATES = {
    Op.O_TERM: (Op.BIG_O, None),
    Op.LITTLE_O_TERM: (Op.LITTLE_O, None),
    Op.OMEGA_TERM: (None, Op.BIG_O),
    Op.LITTLE_OMEGA_TERM: (None, Op.LITTLE_O),
    Op.THETA_TERM: (Op.BIG_O, Op.BIG_O),
}


class Factor(NamedTuple):
    """The functions that an O-term stands for, and the formula that gives them its growth."""

    names: tuple[Term, ...]
    growth: Term


def with_factors(comparison: Term, n: Term) -> tuple[Term, list[Factor], list[Factor]]:
    """The comparison without O-terms, and the factors of those on its left and on its right."""
    found: list[Factor] = []

    def visit(term: Term, indices: tuple[Term, ...]) -> Term:
        if not has_o_term(term):
            return term
        if term.op in BINDERS:
            body, index, *limits = enumerated(term).args
            own = fresh("i", index.kind, {*body.free, *indices, n})
            return make(term.op, [visit(substitute(body, {index: own}), (*indices, own)), own, *limits])
        args = [visit(arg, indices) for arg in term.args]
        if term.op not in _RATES:
            return make(term.op, args, term.value)
        found.append(_factor(term.op, f"#factor{len(found)}", n, indices))
        return make(Op.MUL, [args[0], make(Op.APPLY, [found[-1].names[-1], n, *indices])])

    left = visit(comparison.args[0], ())
    count = len(found)
    right = visit(comparison.args[1], ())
    return make(comparison.op, [left, right]), found[:count], found[count:]


def _factor(op: Op, name: str, n: Term, indices: Sequence[Term]) -> Factor:
    above, below = _RATES[op]
    function = variable(name, function_type(tuple(each.kind for each in (n, *indices)), REAL))
    u = make(Op.APPLY, [function, n, *indices])

    def rate(kind: Op | None, f: Term, g: Term) -> Term:
        return bind(Op.ASYMPTOTICALLY, make(kind, [f, g]), n) if kind else both()

    sign = positive(u) if below else both()
    if not indices:
        return Factor(
            (function,), both(bind(Op.EVENTUALLY, sign, n), rate(above, u, ONE), rate(below, ONE, u))
        )
    envelope = variable(f"{name}.envelope", function_type((n.kind,), REAL))
    most = make(Op.APPLY, [envelope, n])
    within = both(
        sign,
        at_least(most, absolute(u)) if above else both(),
        at_least(mul(most, u), ONE) if below else both(),
    )
    for index in reversed(indices):
        within = bind(Op.EVERY, within, index)
    if below:
        # This asks no more, since an envelope may be enlarged; it spares proofs a step.
        within = both(at_least(most, ONE) if below is Op.BIG_O else positive(most), within)
    return Factor((envelope, function), both(bind(Op.EVENTUALLY, within, n), rate(above or below, most, ONE)))


def for_every(factors: Sequence[Factor], formula: Term) -> Term:
    formula = implies(both(*(factor.growth for factor in factors)), formula)
    return _quantified(Op.EVERY, factors, formula)


def for_some(factors: Sequence[Factor], formula: Term) -> Term:
    return _quantified(Op.SOME, factors, both(*(factor.growth for factor in factors), formula))


def _quantified(op: Op, factors: Sequence[Factor], formula: Term) -> Term:
    for name in reversed([name for factor in factors for name in factor.names]):
        formula = bind(op, formula, name)
    return formula
