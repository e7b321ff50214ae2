"""Sums, extrema, integrals, limits, means and probabilities as terms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from evoproof.language import IllTyped, Op, Sort, Term, build
from evoproof.language.operators import BY_NAME
from evoproof.language.terms import INFINITY, MINUS_INFINITY, make
from evoproof.language.types import INT, ITEM, REAL, type_of
from evoproof.latex.expressions import model
from evoproof.latex.expressions.model import (
    FORMULAS,
    HOLE,
    NOTHING,
    Expr,
    Head,
    Unreadable,
    conjuncts,
    parts_of,
    plain,
    unknown,
)
from evoproof.latex.expressions.writing import lifted, written
from evoproof.latex.meaning.base import KINDS, Elaboration
from evoproof.latex.meaning.shapes import ARRAYS, Shape

_BINDERS = {
    "sum": Op.SUM,
    "prod": Op.PROD,
    "sup": Op.SUP,
    "inf": Op.INF,
    "integral": Op.INTEGRAL,
    "all": Op.ALL,
    "exists": Op.EXISTS,
    "derivative": Op.DIFF,
    "": Op.LIM,
}


def limit(work: Elaboration, expr: Expr) -> Term:
    if expr == model.INFINITY:
        return INFINITY
    return MINUS_INFINITY if expr == model.negative(model.INFINITY) else work.fitted(expr, Shape.SCALAR)


def _is_expressible(work: Elaboration, expr: Expr) -> bool:
    shape = work.shape(expr.args[0])
    return (
        shape is Shape.SCALAR
        or expr.text in ("all", "exists")
        or (shape in ARRAYS and expr.text in ("sum", "integral"))
    )


def _as_unknown(work: Elaboration, expr: Expr) -> Term:
    name = lifted(expr, expr.bound)
    shape = work.shape(expr)
    is_random = not expr.symbols.isdisjoint(work.types.random)
    work.unknown.append(written(expr))
    kind = KINDS[shape].with_randomness(is_random)
    return work.applied(name.text, work.parts(name), kind)


def ranged(work: Elaboration, expr: Expr) -> Term:
    """A sum, product, extremum or integral between two limits, or a limit or a derivative."""
    if expr.text == "derivative" and work.shape(expr.args[1]) is not Shape.SCALAR:
        return _as_unknown(work, expr)
    limits = [limit(work, end) for end in expr.args[1:]]
    op = _BINDERS[expr.text]
    name = expr.bound[0]
    is_endless = (op is Op.PROD and limits[1] is INFINITY) or (
        op is not Op.INTEGRAL and op is not Op.LIM and limits[0].sort is Sort.INFINITE
    )
    # The language's limit is over the reals, and a sequence's over the integers.
    is_sequence = op is Op.LIM and name.text in work.types.whole | set("ijkmn")
    index = work.index(name, REAL if op in (Op.INTEGRAL, Op.LIM, Op.DIFF) else INT)
    with work.binding({name: make(Op.FLOOR, [index]) if is_sequence and limits == [INFINITY] else index}):
        body = work.value(expr.args[0]) if _is_expressible(work, expr) and not is_endless else None
    return _as_unknown(work, expr) if body is None else make(op, [body, index, *limits])


def over(work: Elaboration, expr: Expr) -> Term:
    """An operator whose range is known only as a condition: it runs through an unknown set."""
    body, condition = expr.args
    if not _is_expressible(work, expr):
        return _as_unknown(work, expr)
    if (listed := _over_numbers(work, expr)) is not None:
        return listed
    members, slots = _range(work, expr)
    work.unknown.append(rf"the range of \{expr.text}_{{{written(condition) or written(expr.bound[0])}}}")
    member = work.index(plain("member"), ITEM)
    values = {}
    for name, slot in zip(expr.bound, slots, strict=True):
        kind = work.kind(name)
        values[name] = work.applied(f"pick {slot}", [member], ITEM if kind.sort is Sort.FORMULA else kind)
    is_closed = expr.free.isdisjoint(work.bound) and not members.random
    with work.binding(values):
        if is_closed and all(part.head is Head.RELATION for part in conjuncts(condition)):
            _note_range(work, expr, member, members)
        return make(_BINDERS[expr.text], [work.value(body), member, members])


def _note_range(work: Elaboration, expr: Expr, member: Term, members: Term) -> None:
    """The members meet the condition, and bars count them."""
    condition, was_assumed = expr.args[1], work.is_assumed
    work.is_assumed = True
    with suppress(IllTyped, Unreadable):
        met = work.formula(condition)
        if member in met.free:
            work.implied[make(Op.ALL, [met, member, members])] = model.for_all(expr.bound, condition)
        if expr.text == "sum" and condition.text == r"\in" and condition.args[:1] == expr.bound:
            count = Expr(Head.BARS, condition.args[1:])
            if work.goal is not None and count in parts_of(work.goal):
                term = make(Op.EQ, [work.value(count), make(Op.SIZE, [members])])
                work.implied[term] = model.relation(
                    count, "=", replace(expr, args=(model.number(1), condition))
                )
    work.is_assumed = was_assumed


def _over_numbers(work: Elaboration, expr: Expr) -> Term | None:
    """An extremum over some listed numbers, or over a closed interval."""
    body, condition = expr.args
    if expr.text not in ("sup", "inf") or condition.text != r"\in" or condition.args[:1] != expr.bound:
        return None
    name, where = condition.args
    if work.shape(name) is not Shape.SCALAR or name in where.free:
        return None
    if (
        where.head is Head.INTERVAL
        and where.text == "[]"
        and name.text not in model.INDEX_LETTERS - {"s", "t"}
    ):
        ends, index = [limit(work, end) for end in where.args], work.index(name, REAL)
        if name.text in work.types.whole:
            return None
        with work.binding({name: index}):
            return make(_BINDERS[expr.text], [work.value(body), index, *ends])
    if where.head is not Head.CHOICES or len(where.args) < 2:
        return None
    terms = []
    for choice in where.args:
        with work.binding({name: work.fitted(choice, Shape.SCALAR)}):
            terms.append(work.value(body))
    return make(Op.MAX if expr.text == "sup" else Op.MIN, terms)


def _range(work: Elaboration, operator: Expr) -> tuple[Term, list[int]]:
    """The set, which does not depend on what the bound names are called if there is a condition."""
    names, condition = operator.bound, operator.args[1]
    slots = list(range(1, len(names) + 1))
    neutral = [plain(f"#{slot}") for slot in slots]
    stated = unknown(HOLE, model.replaced(condition, dict(zip(names, neutral, strict=True))))
    shape = lifted(stated, neutral)
    text = shape.text if condition is not NOTHING else operator.letter or " ".join(n.text for n in names)
    is_random = not (condition.symbols - {name.text for name in names}).isdisjoint(work.types.random)
    return work.applied(f"range {text}", work.parts(shape), type_of(Sort.SET, random=is_random)), slots


def _fixed_parts(work: Elaboration, expr: Expr, found: list[Term]) -> Expr:
    """`expr` with a hole for each largest number in it that is not random."""
    if (
        expr.head not in (*FORMULAS, Head.FIELD, Head.NOTHING)
        and work.shape(expr) is not Shape.EVENT
        and not (term := work.argument(expr)).random
    ):
        found.append(term)
        return plain(HOLE)
    if expr.bound:
        found += [
            work.argument(name) for name in sorted(expr.free, key=written) if not work.argument(name).random
        ]
        return expr
    return replace(expr, args=tuple(_fixed_parts(work, arg, found) for arg in expr.args))


def field(work: Elaboration, expr: Expr) -> Term:
    """An unknown sigma-field, which depends on the indices in its label."""
    args: list[Term] = []
    shown = replace(expr, args=tuple(_fixed_parts(work, arg, args) for arg in expr.args))
    work.unknown.append(rf"what is given in \mathbb{{E}}{written(expr)}")
    return work.applied(f"F {written(shown)}", args, type_of(Sort.SIGMA))


def _given(work: Elaboration, expr: Expr) -> Iterator[Term]:
    if expr is NOTHING:
        return
    parts = conjuncts(expr)
    if all(work.shape(part) is Shape.EVENT for part in parts):
        yield work.formula(expr)
    elif all(
        part.head is Head.NAME
        and part.text in work.types.random
        and "mathcal" not in part.text
        and "mathscr" not in part.text
        and work.shape(part) is not Shape.EVENT
        for part in parts
    ):
        yield make(Op.SIGMA, [work.value(part) for part in parts])
    else:
        yield field(work, expr)


def moment(work: Elaboration, expr: Expr) -> Term:
    *operands, condition = expr.args
    given = list(_given(work, condition))
    if expr.text == "Pr":
        return make(Op.PROBABILITY, [work.formula(operands[0]), *given])
    shapes = {work.shape(operand) for operand in operands}
    terms = [work.value(operand) for operand in operands]
    is_usual = shapes == {Shape.SCALAR} or (expr.text == "E" and shapes <= set(ARRAYS))
    if (expr.text == "Cov" and (given or len(terms) != 2)) or not is_usual:
        label = written(replace(expr, args=(*(plain(HOLE) for _ in operands), condition)))
        indices = [work.argument(name) for name in sorted(condition.free, key=written)]
        return work.opaque(label, [*terms, *indices], work.shape(expr), expr)
    return build(BY_NAME[expr.text], [*terms, *given])
