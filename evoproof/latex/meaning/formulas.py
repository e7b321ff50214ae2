"""Relations, memberships and properties as terms."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from evoproof.language import Op, Sort, Term, build
from evoproof.language.operators import BY_NAME, MOMENTS
from evoproof.language.terms import ONE, ZERO, make, subterms
from evoproof.latex.expressions.blocks import entry_by_entry
from evoproof.latex.expressions.model import (
    EQUALS,
    HOLE,
    INCLUSIONS,
    NOTHING,
    ORDERS,
    UP_TO_A_CONSTANT,
    Expr,
    Head,
    Unreadable,
    conjuncts,
    implies,
    number,
    parts_of,
    plain,
    stretch_of,
    unknown,
)
from evoproof.latex.meaning.averages import field, limit
from evoproof.latex.meaning.base import HIDDEN, KINDS, Elaboration
from evoproof.latex.meaning.shapes import Shape, is_capital

RELATIONS = {"<": Op.LT, r"\le": Op.LE, ">": Op.GT, r"\ge": Op.GE, r"\ne": Op.NE, r"\gets": Op.EQ}
RELATIONS |= dict.fromkeys(EQUALS, Op.EQ)
_MATRIX_ORDERS = {r"\preceq": Op.PSD, r"\succeq": Op.PSD, r"\prec": Op.PD, r"\succ": Op.PD}
_OPPOSITES = {
    r"\supset": r"\subset",
    r"\supseteq": r"\subseteq",
    r"\ge": r"\le",
    ">": "<",
    r"\gtrsim": r"\lesssim",
}
_LAWS = {
    (name, count): op
    for op, count, names in (
        (Op.NORMAL, 2, "N Normal"),
        (Op.BERNOULLI, 1, "Ber Bern Bernoulli"),
        (Op.BINOMIAL_LAW, 2, "Bin Binom Binomial"),
        (Op.POISSON, 1, "Po Poi Pois Poisson"),
        (Op.UNIFORM, 2, "U Unif Uniform"),
    )
    for name in names.split()
}
ALWAYS = make(Op.EQ, [ZERO, ZERO])


def all_of(parts: list[Term]) -> Term:
    parts = [part for part in parts if part is not ALWAYS]
    return ALWAYS if not parts else parts[0] if len(parts) == 1 else make(Op.AND, parts)


def as_chain(parts: list[Term]) -> Term:
    is_chain = all(part.op in RELATIONS.values() and part is not ALWAYS for part in parts)
    if not is_chain or any(left.args[1] is not right.args[0] for left, right in pairwise(parts)):
        return all_of(parts)
    return make(
        Op.CHAIN, [parts[0].args[0], *(part.args[1] for part in parts)], tuple(part.op for part in parts)
    )


def relation(work: Elaboration, expr: Expr) -> Term:
    sign, (left, right) = expr.text, expr.args
    if sign == r"\in":
        return _membership(work, expr)
    if not work.alone and (equations := entry_by_entry(expr)):
        return all_of([relation(work, one) for one in equations])
    if sign in (r"\notin", r"\not\in"):
        return make(Op.NOT, [work.formula(replace(expr, text=r"\in"))])
    if sign in (*EQUALS, *INCLUSIONS) and work.shape(left) is work.shape(right) is Shape.EVENT:
        events = [work.formula(side) for side in expr.args]
        if sign in EQUALS:
            return make(Op.EQ, [make(Op.INDICATOR, [event]) for event in events])
        return make(Op.IMPLIES, events if "sub" in sign else events[::-1])
    if sign == r"\sim" and (law := _distributed(work, left, right)) is not None:
        return law
    shapes = {work.shape(side) for side in expr.args if side != number(0)} or {Shape.SCALAR}
    shape = next(iter(shapes))
    op = RELATIONS.get(sign)
    if op and Shape.VECTOR in shapes and (sign in ORDERS or Shape.SCALAR in shapes) and not work.alone:
        sides = tuple(_with_inner_products(work, side) for side in expr.args)
        if sides != expr.args and all(work.shape(side) is Shape.SCALAR for side in sides):
            work.readings.append("two vectors side by side are taken as their inner product")
            return relation(work, replace(expr, args=sides))
    is_equation = op in (Op.EQ, Op.NE)
    if op and not is_equation and (work.is_complex(left) or work.is_complex(right)):
        raise Unreadable("it orders numbers that the text says are complex")
    if op and len(shapes) == 1 and (shape is Shape.SCALAR or (is_equation and shape is not Shape.EVENT)):
        return make(op, _sides(work, expr, shape))
    if sign in UP_TO_A_CONSTANT and work.bounds_rates and work.is_assumed and shapes == {Shape.SCALAR}:
        smaller, larger = (work.value(side) for side in (expr.args if "less" in sign else (right, left)))
        return make(Op.LE, [smaller, make(Op.MUL, [work.value(HIDDEN), make(Op.ABS, [larger])])])
    if sign in _MATRIX_ORDERS and shapes == {Shape.MATRIX}:
        larger, smaller = (
            work.fitted(side, Shape.MATRIX) for side in (expr.args if "succ" in sign else (right, left))
        )
        difference = larger if smaller.op is Op.ORIGIN else make(Op.ADD, [larger, make(Op.NEG, [smaller])])
        return make(_MATRIX_ORDERS[sign], [difference])
    parts = work.parts(expr)
    if sign in _OPPOSITES:
        sign, parts = _OPPOSITES[sign], parts[::-1]
    return work.opaque(f"is {sign}", parts, Shape.EVENT, expr)


def _with_inner_products(work: Elaboration, expr: Expr) -> Expr:
    """With a transpose where a term is a product of two vectors."""
    if expr.head in (Head.ADD, Head.NEGATIVE) or expr.text == "sum":
        return replace(expr, args=tuple(_with_inner_products(work, arg) for arg in expr.args))
    arrays = [place for place, arg in enumerate(expr.args) if work.shape(arg) is not Shape.SCALAR]
    if (
        expr.head is not Head.TIMES
        or [work.shape(expr.args[place]) for place in arrays] != [Shape.VECTOR] * 2
    ):
        return expr
    row = Expr(Head.TRANSPOSE, (expr.args[arrays[0]],))
    return replace(expr, args=(*expr.args[: arrays[0]], row, *expr.args[arrays[0] + 1 :]))


def _distributed(work: Elaboration, value: Expr, law: Expr) -> Term | None:
    """A random number with a law whose parameters have one usual meaning."""
    op = _LAWS.get((re.sub(r"\\math\w+|\W", "", law.letter), law.calls))
    is_scalar = all(work.shape(part) is Shape.SCALAR for part in (value, *law.args))
    if op is None or law.indices or not is_scalar or work.is_complex(value) or value.symbols & law.symbols:
        return None
    if op is Op.UNIFORM and (law.args != (number(0), number(1)) or value.text in work.types.whole):
        return None
    term, parameters = work.value(value), work.parts(law)
    is_covariance = op is Op.NORMAL and any(is_capital(part) for part in parts_of(law.args[1]))
    if not term.random or is_covariance or any(parameter.random for parameter in parameters):
        return None
    return make(Op.DISTRIBUTED, [term, make(op, parameters)])


def _sides(work: Elaboration, expr: Expr, shape: Shape) -> list[Term]:
    """To show a relation, an O-term on the right may be chosen to equal one like it on the left."""
    before = work.rates.copy()
    left = work.fitted(expr.args[0], shape)
    after = work.rates
    if expr is work.goal:
        work.rates = before
    right = work.fitted(expr.args[1], shape)
    work.rates |= after
    return [left, right]


def _whole(term: Term) -> Term:
    return ALWAYS if term.sort is Sort.INT else make(Op.EQ, [term, make(Op.FLOOR, [term])])


def _between(term: Term, low: Term, high: Term, brackets: str) -> Term:
    lower, upper = (Op.LE if bracket in "[]" else Op.LT for bracket in brackets)
    if low.sort is Sort.INFINITE or high.sort is Sort.INFINITE:
        bounds = [(Op.GE if lower is Op.LE else Op.GT, low), (upper, high)]
        return all_of([make(op, [term, end]) for op, end in bounds if end.sort is not Sort.INFINITE])
    return make(Op.CHAIN, [low, term, high], (lower, upper))


def _membership(work: Elaboration, expr: Expr) -> Term:
    member, where = expr.args
    term, is_number = work.value(member), work.shape(member) is Shape.SCALAR
    if where.head is Head.SPACE and where.text == "R" and not work.is_complex(member):
        if is_number != bool(where.args) and member.head is Head.NAME:
            return ALWAYS
    elif is_number and where.head is Head.SPACE and not where.args and where.text[0] in "RNZ":
        # Authors differ on zero: a premise gets the weaker reading, and a goal the stronger.
        is_strict = work.alone or not work.is_assumed
        bounds = {"R>": (Op.GT, ZERO), "N": (Op.GE, ONE if is_strict else ZERO), "Z": None}
        bounds |= dict.fromkeys(("R+", "Z+"), (Op.GT if is_strict else Op.GE, ZERO))
        bound = bounds.get(where.text, (Op.GE, ZERO))
        signs = [make(bound[0], [term, bound[1]])] if bound else []
        return all_of([*signs, ALWAYS if where.text[0] == "R" else _whole(term)])
    elif is_number and where.head in (Head.INTERVAL, Head.INTEGERS):
        low, high = (limit(work, end) for end in where.args)
        is_whole = _whole(term) if where.head is Head.INTEGERS else ALWAYS
        return all_of([_between(term, low, high, where.text or "[]"), is_whole])
    elif is_number and where.head is Head.CHOICES:
        options = [make(Op.EQ, [term, work.fitted(option, Shape.SCALAR)]) for option in where.args]
        return make(Op.OR, options) if options[1:] else options[0]
    return work.opaque(r"is \in", work.parts(expr), Shape.EVENT, expr)


def quantified(work: Elaboration, expr: Expr) -> Term:
    indices = {name: work.index(name, work.kind(name)) for name in expr.bound}
    if any(index.sort is Sort.FORMULA for index in indices.values()):
        raise Unreadable("it speaks of all events")
    body, last = expr.args[0], expr.bound[-1]
    guards = conjuncts(body.args[0]) if body.head is Head.IMPLIES else []
    own = [guard for guard in guards if last in guard.free]
    stretch = stretch_of(last, own) if indices[last].sort is Sort.INT else None
    if stretch and all(last not in end.free for end in stretch):
        body = implies((guard for guard in guards if guard not in own), body.args[1])
    else:
        stretch = None
    with work.binding(indices):
        term = work.formula(body)
        limits = [limit(work, end) for end in stretch or ()]
    if work.is_assumed and not work.alone:
        term = where_defined(term, indices.values())
    for index in reversed(indices.values()):
        is_ranged = limits and index is indices[last]
        term = make(Op.ALL, [term, index, *_rounded(limits)]) if is_ranged else make(Op.EVERY, [term, index])
    return term


def _rounded(limits: list[Term]) -> list[Term]:
    return [
        make(op, [end]) if end.sort is Sort.REAL else end
        for op, end in zip((Op.CEIL, Op.FLOOR), limits, strict=True)
    ]


def where_defined(term: Term, general: Iterable[Term] = ()) -> Term:
    """A statement about all values of the `general` names says nothing where it has no meaning.

    Nor does one whose condition has none. Whatever else it mentions, its author takes to be defined.
    """
    may_fail = is_partial(term, general) or (
        term.op is Op.IMPLIES and any(map(_is_partial, subterms(term.args[0])))
    )
    return make(Op.IMPLIES, [make(Op.DEFINED, [term]), term]) if may_fail else term


def is_partial(term: Term, varying: Iterable[Term]) -> bool:
    """Whether it depends on these names if it has a value."""
    names = set(varying)
    if names:
        names.update(part.args[1] for part in subterms(term) if part.op.record.binds)
    return any(_is_partial(part) and _varies(part, names) for part in subterms(term))


def _varies(partial: Term, names: set[Term]) -> bool:
    """Whether the part that decides if it is defined has one of the names."""
    deciding = partial.args[1] if partial.op is Op.DIV else partial
    return not deciding.free.isdisjoint(names)


def _is_partial(term: Term) -> bool:
    if term.op is Op.DIV:
        return bool(term.args[1].free)
    if term.op is Op.POW:
        return not (term.args[1].op is Op.NUM and term.args[1].sort is Sort.INT) and bool(term.args[0].free)
    is_endless = term.op.record.binds and any(arg.sort is Sort.INFINITE for arg in term.args)
    is_conditioned = term.op in MOMENTS and term.args[-1].sort is Sort.FORMULA and len(term.args) > 1
    is_limited = bool(term.op.record.defined_if) and term.op is not Op.GRAD
    return (
        is_endless or is_conditioned or is_limited or term.op in (Op.LOG, Op.LIM, Op.SUP, Op.INF, Op.INTEGRAL)
    )


def _function(work: Elaboration, subject: Expr) -> Term:
    """The function that `f`, `f_i`, `f(x)` or `f(., z)` stands for."""
    point = plain("point")
    if not subject.calls:
        call = replace(subject, args=(*subject.args, point), text=f"{subject.text}({HOLE})", calls=1)
    elif unknown(r"\cdot") in subject.args or (subject.calls == 1 and subject.args[-1].is_plain):
        hole = unknown(r"\cdot") if unknown(r"\cdot") in subject.args else subject.args[-1]
        call = replace(subject, args=tuple(point if arg == hole else arg for arg in subject.args))
    else:
        raise Unreadable("the property is not of a function")
    shapes = work.types.arguments.get(call.text)
    if shapes is None:
        raise Unreadable("the function is never applied")
    index = work.index(point, KINDS[shapes[call.args.index(point)]])
    with work.binding({point: index}):
        body = work.value(call)
    return body.args[0] if body.args[1:] == (index,) else make(Op.FUN, [body, index])


def described(work: Elaboration, expr: Expr) -> Term:
    """A standard phrase."""
    op, (subject, *rest) = BY_NAME[expr.text], expr.args
    if op is Op.KNOWN:
        return make(op, [work.value(subject), field(work, rest[0])])
    if op is Op.INDEPENDENT:
        return _independent(work, expr)
    if op in (Op.PD, Op.PSD, Op.SYMMETRIC):
        return make(op, [work.value(subject)])
    function = _function(work, subject)
    is_of_numbers = function.kind.parameters[0].sort is not Sort.VECTOR
    if (rest == [NOTHING] and is_of_numbers) or (rest and rest != [NOTHING] and not work.types.is_euclidean):
        raise Unreadable("the property may hold on a part of the line only, or in another norm")
    return build(op, [function, *(work.value(part) for part in rest if part is not NOTHING)])


def _independent(work: Elaboration, expr: Expr) -> Term:
    terms = work.parts(expr)
    if not all(term.random for term in terms):
        raise Unreadable("what is said to be independent is not random here")
    families = {term.args[0] for term in terms if term.op is Op.APPLY and len(term.args) == 2}
    is_sequence = len(families) == 1 and all(term.op is Op.APPLY for term in terms) and expr.args[-1].free
    return make(Op.INDEPENDENT, families if is_sequence else terms)
