"""What extrema and their points say, and the properties that formulas spell out."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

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


def _optimality(point: Expr, problem: Expr, differentiated: Collection[str]) -> Iterator[Expr | None]:
    """The point lies in the range, and the function is best there."""
    (name,), body, conditions = problem.bound, problem.args[0], _range_of(problem)
    inner = {bound for part in parts_of(body) for bound in part.bound}
    # `x_i` under an operator over x has x as an argument that is not written.
    has_parts = any(part.head is Head.NAME and part.text.endswith(" ") for part in parts_of(body))
    if conditions is None or has_parts or not point.free.isdisjoint(inner) or "mathcal" in point.letter:
        return
    best = replaced(body, {name: point})
    yield from (replaced(condition, {name: point}) for condition in conditions)
    yield _bound(best, problem, _OPTIMA[problem.text])
    if not conditions and body.arguments == (name,) and body.text in differentiated:
        yield relation(Expr(Head.GRADIENT, (best,)), "=", number(0))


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


def consequences(fact: Expr, general: Collection[Expr], differentiated: Collection[str]) -> list[Expr]:
    """`differentiated` are the functions whose gradient vanishes at an optimum that has no stated range."""
    if fact.head is not Head.RELATION:
        return []
    name, value = fact.args
    problem = value.listed[0] if value.listed else NOTHING
    found = [_smoothness(fact, general)]
    if fact.text in EQUALS and value.head is Head.OVER and value.text in _BOUNDS:
        found.append(_bound(name, value, value.text))
    if fact.text in (*EQUALS, r"\in", r"\gets") and problem.text in _OPTIMA and len(problem.bound) == 1:
        found += _optimality(name, problem, differentiated)
    return [expr for expr in found if expr]
