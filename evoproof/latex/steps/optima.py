"""What extrema and their points say, and the properties that formulas spell out."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from evoproof.latex.context.phrases import ANY_POINT
from evoproof.latex.expressions.model import (
    EQUALS,
    INDEX_LETTERS,
    NOTHING,
    Expr,
    Head,
    conjuncts,
    for_all,
    implies,
    negative,
    number,
    parts_of,
    relation,
    replaced,
    throughout,
    unknown,
    with_binders,
)
from evoproof.latex.steps.gradients import gradient_of

_BOUNDS = {"sup": r"\ge", "inf": r"\le"}
_OPTIMA = {"argmax": "sup", "argmin": "inf"}


def is_whole_space(condition: Expr) -> bool:
    space = condition.args[-1] if condition.text == r"\in" else NOTHING
    return space.head is Head.SPACE and space.text == "R"


def _range_of(operator: Expr) -> list[Expr] | None:
    """Its conditions, if they are all relations."""
    conditions = [] if operator.args[1] is NOTHING else conjuncts(operator.args[1])
    is_read = all(condition.head is Head.RELATION for condition in conditions)
    return [condition for condition in conditions if not is_whole_space(condition)] if is_read else None


def _bound(value: Expr, operator: Expr, kind: str) -> Expr | None:
    """That `value` bounds every term. An index with no range says too little for that."""
    conditions = _range_of(operator)
    is_unranged = not conditions and any(name.text in INDEX_LETTERS for name in operator.bound)
    if conditions is None or is_unranged or not value.free.isdisjoint(operator.bound):
        return None
    return for_all(operator.bound, implies(conditions, relation(value, _BOUNDS[kind], operator.args[0])))


def bounds_of_extremes(link: Expr) -> Iterator[Expr]:
    """A supremum is at least each of its terms. Over an index with no range, that is the link's own."""
    for extreme, binders in with_binders(link):
        if extreme.head is not Head.OVER or extreme.text not in _BOUNDS:
            continue
        if bound := _bound(extreme, extreme, extreme.text):
            yield throughout(binders, bound)
        elif extreme.args[1] is NOTHING and link.free.issuperset(extreme.bound) and not binders:
            yield relation(extreme, _BOUNDS[extreme.text], extreme.args[0])


def _solved(fact: Expr) -> Expr | None:
    """The problem of `x = argmin ...`, if x can be put in place of the name that it binds."""
    point, value = fact.args
    problem = value.listed[0] if value.listed else NOTHING
    if fact.text not in (*EQUALS, r"\in", r"\gets") or problem.text not in _OPTIMA or len(problem.bound) != 1:
        return None
    # `x_i` under an operator over x has x as an argument that is not written. An earlier iterate has none.
    iterates = {
        part: replace(part, args=part.args[:-1], text=point.text, calls=point.calls)
        for part in parts_of(problem)
        if part.head is Head.NAME and point.args and part.text == f"{point.text} "
    }
    problem = replace(problem, args=tuple(replaced(arg, iterates) for arg in problem.args))
    inner = {bound for part in parts_of(problem.args[0]) for bound in part.bound}
    has_parts = any(part.head is Head.NAME and part.text.endswith(" ") for part in parts_of(problem.args[0]))
    is_unfit = has_parts or not point.free.isdisjoint(inner) or "mathcal" in point.letter
    return None if is_unfit or _range_of(problem) is None else problem


def _optimality(point: Expr, problem: Expr) -> Iterator[Expr | None]:
    """The point lies in the range, and the function is best there."""
    values = {problem.bound[0]: point}
    yield from (replaced(condition, values) for condition in _range_of(problem) or ())
    yield _bound(replaced(problem.args[0], values), problem, _OPTIMA[problem.text])


def first_order(
    fact: Expr, smooth: Collection[str], words: Collection[str], *, is_euclidean: bool
) -> Iterator[Expr]:
    """What holds at an optimum, and of a subgradient. `smooth` are the functions that have a gradient."""
    if fact.head is not Head.RELATION:
        return
    point, value = fact.args
    if fact.text == r"\in" and "other subgradients" not in words:
        yield from _subgradient(point, value)
    problem = _solved(fact)
    if problem is None:
        return
    (name,), conditions = problem.bound, _range_of(problem) or []
    slope = gradient_of(problem.args[0], name, is_euclidean=is_euclidean)
    if slope is None or any(p.head is Head.GRADIENT and _is_rough(p, name, smooth) for p in parts_of(slope)):
        return
    slope = replaced(slope, {name: point})
    if not conditions and "constraints" not in words:
        yield relation(slope, "=", number(0))
    is_in_a_set = [(one.text, one.args[0], one.args[1].is_plain) for one in conditions] == [
        (r"\in", name, True)
    ]
    if is_in_a_set and "convexity" in words:
        change = Expr(Head.INNER, (slope, Expr(Head.ADD, (ANY_POINT, negative(point)))))
        inside = replaced(conditions[0], {name: ANY_POINT})
        sign = _BOUNDS["sup" if problem.text == "argmin" else "inf"]
        yield for_all([ANY_POINT], implies([inside], relation(change, sign, number(0))))


def _is_rough(gradient: Expr, name: Expr, smooth: Collection[str]) -> bool:
    return name in gradient.free and gradient.args[0].text not in smooth


def _subgradient(slope: Expr, subdifferential: Expr) -> Iterator[Expr]:
    is_named = re.match(r"\\partial (?!_)", subdifferential.text) and subdifferential.head is Head.NAME
    if is_named and subdifferential.calls == 1:
        text, (point,) = subdifferential.text.removeprefix("\\partial "), subdifferential.arguments
        value = replace(subdifferential, text=text, letter=re.split(r"[_^(]", text)[0], spelling="")
        rise = Expr(Head.INNER, (slope, Expr(Head.ADD, (ANY_POINT, negative(point)))))
        elsewhere = replace(value, args=(*value.indices, ANY_POINT))
        yield for_all([ANY_POINT], relation(elsewhere, r"\ge", Expr(Head.ADD, (value, rise))))


def _smoothness(fact: Expr, general: Collection[Expr]) -> Expr | None:
    """`smooth(f, L)` from `|grad f(x) - grad f(y)| <= L |x - y|`."""
    left, right = fact.args
    if fact.text != r"\le" or left.head is not Head.NORM or left.text not in ("", "2"):
        return None
    gradients = [part.args[0] for part in parts_of(left) if part.head is Head.GRADIENT]
    if len(gradients) != 2 or right.head not in (Head.TIMES, Head.CDOT) or len(right.args) != 2:
        return None
    call, (constant, distance) = gradients[0], right.args
    x, y = (gradient.arguments[0] for gradient in gradients)
    gap = Expr(
        Head.ADD, (Expr(Head.GRADIENT, (call,)), negative(Expr(Head.GRADIENT, (replaced(call, {x: y}),))))
    )
    distances = [replace(left, args=(Expr(Head.ADD, (u, negative(v))),)) for u, v in ((x, y), (y, x))]
    is_general = x != y and all(point in general and point not in constant.free for point in (x, y))
    if not is_general or left.args[0] != gap or distance not in distances:
        return None
    return Expr(Head.PROPERTY, (replaced(call, {x: unknown(r"\cdot")}), constant), "smooth")


def consequences(fact: Expr, general: Collection[Expr]) -> list[Expr]:
    if fact.head is not Head.RELATION:
        return []
    name, value = fact.args
    found = [_smoothness(fact, general)]
    if fact.text in EQUALS and value.head is Head.OVER and value.text in _BOUNDS:
        found.append(_bound(name, value, value.text))
    if problem := _solved(fact):
        found += _optimality(name, problem)
    return [expr for expr in found if expr]
