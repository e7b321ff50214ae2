"""Norms of sums, bounded so that the sums can be compared term by term."""

from __future__ import annotations

from evoproof.kernel.algebra import absolute, add, mul
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, normal, opened, put
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, INFINITY, Term, make
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import by
from evoproof.search.forms.completing_squares import as_a_norm
from evoproof.search.forms.shapes import coefficients, parts
from evoproof.search.forms.words import weights


def _as_written(part: Term) -> Term | None:
    if part.op in (Op.SPECTRAL_NORM, Op.P_NORM):
        return part
    return as_a_norm(part.args[0]) if part.op is Op.POW and part.args[1] is HALF else None


def _bound(norm: Term, atom: Term) -> Term:
    """The same norm of one atom; of a sum, the sum of its terms' norms."""
    is_a_sum = atom.op is Op.SUM and atom.args[3] is not INFINITY
    array, index = opened(atom, norm.free) if is_a_sum else (atom, None)
    size = normal(make(norm.op, [array, *norm.args[1:]]))
    return size if index is None else bind(Op.SUM, size, index, *atom.args[2:])


def triangle_over_sums(oracle: Oracle, goal: Goal) -> Proposals:
    if goal.show.op is not Op.GE:
        return
    gap = goal.show.args[0]
    for part in parts(gap, ops=(Op.POW, Op.SPECTRAL_NORM, Op.P_NORM)):
        norm = _as_written(part)
        own = weights(norm.args[0]) if norm is not None else {}
        if norm is None or not any(atom.op is Op.SUM for atom in own):
            continue
        linear = coefficients(gap, [part])
        if linear and part in linear[0] and oracle.sign(goal, linear[0][part]) == -1:
            bound = add(*(mul(absolute(weight), _bound(norm, atom)) for atom, weight in own.items()))
            yield 0, by(goal, "estimate", put(gap, {part: bound}), False)
