"""What standard notation says without a word: coordinates, distributions and projections."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import combinations_with_replacement

from evoproof.latex.expressions.model import (
    NOTHING,
    Expr,
    Head,
    implies,
    joined,
    negative,
    number,
    parts_of,
    relation,
    throughout,
    with_binders,
)
from evoproof.latex.meaning.shapes import Shape
from evoproof.latex.meaning.types import Types

_DISTRIBUTION = re.compile(r"(?:\\\w+\{)*(?:P|p|\\pi)\}*(?:[_^].*)?\(◻ \| ")
_PROJECTION = re.compile(r"(?:\\Pi|\\mathrm\{[Pp]roj\}|\\mathcal\{P\})_\{◻\}\(◻\)")
_MOST_VECTORS = 3


def _stem(name: Expr) -> str:
    """A name's letter and marks, without the places of its indices."""
    return re.sub(r"\\(?:mathbf|boldsymbol|bm|vec)\b|[◻_^{}()\[\], ]", "", name.text)


def _coordinate(vector: Expr, total: Expr, types: Types) -> Expr | None:
    """The number in a sum's body that is `vector` with the sum's index added to its own."""
    (index,) = total.bound
    for name in parts_of(total.args[0]):
        if name.head is Head.NAME and _stem(name) == _stem(vector) and types.shape(name) is Shape.SCALAR:
            others = tuple(arg for arg in name.args if arg != index)
            if others == vector.args and len(name.args) == len(others) + 1:
                return name
    return None


def coordinates(link: Expr, types: Types, sizes: Mapping[str, set[Expr]]) -> Iterator[Expr]:
    """Inner products and norms as sums, where a sum runs through all of a vector's coordinates."""
    parts = list(with_binders(link))
    vectors = dict.fromkeys(p for p, _ in parts if p.head is Head.NAME and types.shape(p) is Shape.VECTOR)
    norms = {(part.args[0], part.text) for part, _ in parts if part.head is Head.NORM}
    for total, binders in parts:
        if total.head is not Head.RANGED or total.text not in ("sum", "sup") or total.args[1] != number(1):
            continue
        whole = [vector for vector in vectors if total.args[2] in sizes.get(vector.letter, sizes.get("", ()))]
        found = [(vector, part) for vector in whole if (part := _coordinate(vector, total, types))]

        def over(body: Expr, kind: str = "sum", total: Expr = total) -> Expr:
            return Expr(Head.RANGED, (body, *total.args[1:]), kind, total.bound)

        for (u, u_i), (v, v_i) in combinations_with_replacement(found[:_MOST_VECTORS], 2):
            if u != v or len(found) == 1 or not norms.isdisjoint({(u, ""), (u, "2")}):
                product = over(Expr(Head.TIMES, (u_i, v_i)))
                yield throughout(binders, relation(Expr(Head.INNER, (u, v)), "=", product))
        for vector, part in found:
            for order, kind in (("1", "sum"), (r"\infty", "sup")):
                if (vector, order) in norms:
                    size = over(Expr(Head.BARS, (part,)), kind)
                    yield throughout(binders, relation(Expr(Head.NORM, (vector,), order), "=", size))


def is_everything(total: Expr) -> bool:
    r"""Whether a sum is over s, or over `s \in S`."""
    name, condition = total.bound[0], total.args[1]
    if condition is NOTHING:
        return True
    is_member = condition.text == r"\in" and condition.args[0] == name and condition.args[1].is_plain
    return is_member and _stem(condition.args[1]).replace(r"\mathcal", "") == _stem(name).strip("'").upper()


def distributions(link: Expr, types: Types) -> Iterator[Expr]:
    """`P(y | x)` is not negative, and adds up to 1 over all y."""
    for name, binders in with_binders(link):
        if (
            name.head is not Head.NAME
            or not _DISTRIBUTION.match(name.text)
            or types.shape(name) is not Shape.SCALAR
        ):
            continue
        yield throughout(binders, relation(name, r"\ge", number(0)))
        outcome, others = name.arguments[0], (*name.indices, *name.arguments[1:])
        for place, total in enumerate(binders):
            inner = {bound for binder in binders[place + 1 :] for bound in binder.bound}
            is_own = total.head is Head.OVER and total.text == "sum" and total.bound == (outcome,)
            is_fixed = name.free.isdisjoint(inner) and not any(outcome in other.free for other in others)
            if is_own and is_fixed and is_everything(total):
                mass = Expr(Head.OVER, (name, total.args[1]), "sum", total.bound)
                yield throughout(binders[:place], relation(mass, "=", number(1)))


def projections(expr: Expr, link: Expr, types: Types) -> Iterator[Expr]:
    """The projection on a convex set lies in it, and makes an obtuse angle with each of its points."""
    for image, binders in with_binders(expr):
        if image.head is not Head.NAME or not _PROJECTION.fullmatch(image.text) or not types.is_euclidean:
            continue
        region, point = image.args
        if {types.shape(image), types.shape(point)} != {Shape.VECTOR} or types.shape(region) is Shape.SCALAR:
            continue
        yield throughout(binders, relation(image, r"\in", region))
        names = [name for name in parts_of(link) if name.head is Head.NAME and name.free <= link.free]
        vectors = dict.fromkeys(name for name in names if types.shape(name) is Shape.VECTOR)
        for other in list(vectors)[: _MOST_VECTORS + 1]:
            sides = tuple(joined(Head.ADD, [end, negative(image)]) for end in (point, other))
            obtuse = relation(Expr(Head.INNER, sides), r"\le", number(0))
            yield throughout(binders, implies([relation(other, r"\in", region)], obtuse))
