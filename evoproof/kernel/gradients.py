"""The gradient of a formula in a number or a vector, and the conditions under which it is right."""

from __future__ import annotations

from evoproof.kernel.algebra import add, mul
from evoproof.kernel.arrays import combination, matmul, transpose
from evoproof.kernel.calculus import derivative, smooth
from evoproof.kernel.definedness import domain
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import both
from evoproof.kernel.normal import bind, normal, opened, put, rebuild
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, TRUE, ZERO, Term, fresh, make
from evoproof.language.types import ARRAYS, REAL


def gradient(term: Term, u: Term) -> tuple[Term, Term]:
    """The gradient of a number in u, and a condition. The gradient is right if that holds at all u."""
    if u not in term.free or term is u:
        return ONE if term is u else ZERO, TRUE
    if term.op is Op.SUM and term.args[3] is not INFINITY and all(u not in end.free for end in term.args[2:]):
        body, index = opened(term, frozenset([u]))
        slope, condition = gradient(body, u)
        return bind(Op.SUM, slope, index, *term.args[2:]), bind(Op.ALL, condition, index, *term.args[2:])
    if term.op is Op.DOT:
        left, right = term.args
        return add(_pulled_back(left, right, u), _pulled_back(right, left, u)), TRUE
    varying = [arg for arg in term.args if u in arg.free]
    if term.op is Op.APPLY:
        require(len(varying) == 1 and varying[0] is not term.args[0], "gradient: several arguments vary")
        kinds = term.args[0].kind.parameters or [REAL for _ in term.args[1:]]
        hole = fresh("v", kinds[term.args.index(varying[0]) - 1], term.free)
        call = make(Op.APPLY, [hole if arg is varying[0] else arg for arg in term.args])
        require(hole.kind is REAL or hole.sort in ARRAYS, "gradient: a whole argument varies")
        outer = make(Op.GRAD, [bind(Op.FUN, call, hole), varying[0]])
        if hole.sort in ARRAYS:
            return _pulled_back(varying[0], normal(outer), u), domain(outer)
        slope, condition = gradient(varying[0], u)
        return mul(normal(outer), slope), both(condition, domain(outer))
    is_pointwise = not term.op.record.binds and not term.op.record.averages
    require(is_pointwise and all(arg.sort not in ARRAYS for arg in term.args), f"gradient: not of {term.op}")
    names: dict[Term, Term] = {}
    for arg in varying:
        names[arg] = fresh("s", REAL, {*term.free, *names.values()})
    shape, back = (
        rebuild(term, [names.get(arg, arg) for arg in term.args]),
        {name: arg for arg, name in names.items()},
    )
    slopes, conditions = [], []
    for arg, name in names.items():
        slope, condition = gradient(arg, u)
        slopes.append(mul(put(derivative(shape, name), back), slope))
        conditions += [condition, put(smooth(shape, name), back)]
    return add(*slopes), both(*conditions)


def _pulled_back(vector: Term, direction: Term, u: Term) -> Term:
    """The gradient in u of dot(vector, direction), for a vector that is affine in u and a fixed direction."""
    parts = []
    for atom, weight in combination(vector).items():
        require(u not in weight.free, "gradient: a vector is not affine")
        if atom is u:
            parts.append(mul(weight, direction))
        elif u in atom.free:
            *matrices, last = atom.args if atom.op is Op.MATMUL else (atom,)
            require(
                last is u and all(u not in matrix.free for matrix in matrices),
                "gradient: a vector is not affine",
            )
            parts.append(mul(weight, matmul(transpose(matmul(*matrices)), direction)))
    return add(*parts)
