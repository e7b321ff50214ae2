"""Sums, products, extrema and limits: what they bind, and over what."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from evoproof.latex.expressions.conditions import Parted, compared, parted
from evoproof.latex.expressions.habits import use_of
from evoproof.latex.expressions.integrals import read_integral
from evoproof.latex.expressions.model import (
    FILTER,
    HOLE,
    INDEX_LETTERS,
    NOTHING,
    Expr,
    Head,
    joined,
    parts_of,
    unknown,
)
from evoproof.latex.expressions.names import sealed
from evoproof.latex.expressions.ranges import bound_name, index_nodes, integer_limits, mentions, shared_side
from evoproof.latex.expressions.state import Reading
from evoproof.latex.expressions.writing import lifted
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import (
    BigOperator,
    Blank,
    Bracket,
    Chain,
    Infix,
    Listing,
    Node,
    Phrase,
    Product,
    Relation,
    Scripts,
    Symbol,
    children,
    walk,
)

_KINDS = {"sum": "sum", "prod": "prod", "max": "sup", "sup": "sup", "min": "inf", "inf": "inf"}


def _stands_outside(letter: Node, node: Node) -> bool:
    """Whether it occurs outside every operator that has it in its lower limit."""
    if isinstance(node, BigOperator) and node.sub and letter in walk(node.sub):
        return False
    return node == letter or any(_stands_outside(letter, child) for child in children(node))


def _bound_names(reading: Reading, node: BigOperator) -> list[Node]:
    names = index_nodes(node.sub)
    limit = node.sub
    if (
        isinstance(limit, Chain)
        and len(limit.sides) == 2
        and limit.relations[0].sign in ("<", r"\ne", r"\le")
    ):
        # In a sum over i < j, j runs too unless it has a life outside.
        other = limit.sides[1]
        is_free = any(name.text == latex(other) for name in reading.bound)
        is_later = latex(limit.sides[0]) < latex(other)
        is_index = any(isinstance(part, Scripts) and part.sub == other for part in walk(node.body))
        if is_index and is_later and not is_free and not _stands_outside(other, reading.whole or node):
            names.append(other)
    outer = {name.text for name in reading.bound}
    fresh = [name for name in names if latex(name) not in outer]
    return fresh or names


def _split(reading: Reading, node: BigOperator, names: list[Node]) -> tuple[Node, Node | None, str]:
    """The body of a product or extremum, without a last factor that lacks the index; and their joint."""
    body = node.body

    def is_apart(part: Node) -> bool:
        return isinstance(part, BigOperator) and (index_nodes(part.sub) == names or not mentions(part, names))

    if isinstance(body, Infix) and body.operator in (r"\cdot", r"\times", "/") and mentions(body.left, names):
        if is_apart(body.right):
            return body.left, body.right, body.operator
        if node.name == "prod" and not mentions(body.right, names):
            reading.doubt(node, "brackets round the product's body", "the factor in front")
            return body.left, body.right, body.operator
    if isinstance(body, Product) and is_apart(body.factors[-1]):
        return _product(body.factors[:-1]), body.factors[-1], r"\cdot"
    if isinstance(body, Product) and node.name == "prod" and isinstance(body.factors[0], Bracket):
        count = max((at + 1 for at, part in enumerate(body.factors) if mentions(part, names)), default=0)
        if 0 < count < len(body.factors) and isinstance(body.factors[count - 1], Bracket):
            reading.doubt(node, "brackets round the product's body", "the factor in front")
            return _product(body.factors[:count]), _product(body.factors[count:]), r"\cdot"
    return body, None, ""


def _product(factors: tuple[Node, ...]) -> Node:
    return Product(factors) if factors[1:] else factors[0]


def _only_index(reading: Reading, body: Node) -> Node | None:
    """What runs in a sum that has no limits."""
    below = [part for node in walk(body) if isinstance(node, Scripts) and node.sub for part in walk(node.sub)]
    outer = {name.text for name in reading.bound}
    letters = {part for part in below if isinstance(part, Symbol) and part.name not in outer}
    has_operator = any(isinstance(part, BigOperator) for part in walk(body))
    is_clear = len(letters) == 1 and not has_operator and letters <= {Symbol(name) for name in INDEX_LETTERS}
    return letters.pop() if is_clear else None


def _with_usual_range(reading: Reading, node: BigOperator) -> BigOperator:
    r"""`\sum_i` has the one range that the paper's sums give i, and `i \le n` starts where they do."""
    if reading.alone or node.sub is None or node.sup is not None or node.name not in _KINDS:
        return node
    match node.sub:
        case Chain((letter, end), (Relation("<" | r"\le") as mark,)) if latex(letter) in INDEX_LETTERS:
            start = reading.habits.usual_start(letter)
            if start is None or _bound_names(reading, node) != [letter]:
                return node
            return replace(node, sub=Chain((start, letter, end), (Relation(r"\le"), mark)))
    limits = reading.habits.usual_range(node.sub)
    if limits is None or (
        _KINDS[node.name] in ("sup", "inf") and latex(node.sub).strip("'}")[-1] in "uvwxyz"
    ):
        return node
    letters = {part for limit in limits if limit for part in walk(limit) if isinstance(part, Symbol)}
    if any(letter.name in ("i", "j", "s", "t", "k") for letter in letters.difference(walk(node.sub))):
        return node  # a partial sum
    full = replace(node, sub=limits[0], sup=limits[1])
    reading.doubt(latex(replace(node, body=Blank())), latex(replace(full, body=Blank())), "another range")
    return full


def read_binder(reading: Reading, node: BigOperator) -> Expr:
    if node.name in ("int", "iint", "oint"):
        return read_integral(reading, node)
    if node.sub is None and node.sup is None and node.name in ("sum", "prod"):
        node = replace(node, sub=_only_index(reading, node.body))
    node = _with_usual_range(reading, node)
    nodes = _bound_names(reading, node)
    body, after, joint = _split(reading, node, nodes)
    node = replace(node, body=body)
    value = _total(reading, node, nodes)
    if after is None:
        return value
    return Expr(Head.DIVIDE if joint == "/" else Head.TIMES, (value, reading.expr(after)))


def read_events(reading: Reading, node: BigOperator) -> Expr | None:
    """A union or an intersection of events, over the range that a sum would have."""
    kind = "exists" if node.name == "bigcup" else "all"
    node = _with_usual_range(reading, replace(node, name="sum"))
    names = [bound_name(reading, name) for name in index_nodes(node.sub)]
    if len(names) != 1 or not names[0].is_plain or node.sub is None:
        return None
    with reading.binding(names):
        condition = NOTHING if use_of(node.sub) else reading.event(node.sub)
        limits = integer_limits(reading, node, names, condition)
    with reading.binding(names, are_numbers=bool(limits)):
        body = reading.event(node.body)
    if limits:
        return Expr(Head.RANGED, (body, *limits[0]), kind, tuple(names))
    return None if node.sup else Expr(Head.OVER, (body, condition), kind, tuple(names))


def _parted(reading: Reading, node: BigOperator, names: list[Node]) -> Parted | None:
    r"""In `\sum_{i \ne j}` and `\sum_{i < j}`, the names that run have the usual range of the first."""
    match node.sub:
        case Chain((first, _), (Relation(sign),)) if sign == r"\ne" or (sign == "<" and names[1:]):
            usual = _with_usual_range(reading, replace(node, sub=first))
            if node.sup or names[:1] != [first] or not isinstance(usual.sub, Chain):
                return None
            where = usual.sub.sides[1]
            if usual.sup:
                where = Bracket(r"\{", Listing(",", (where, Symbol(r"\dots"), usual.sup)), r"\}")
            return Parted({name: compared(name, r"\in", where) for name in names}, [node.sub])
    outer = [name.text for name in reading.bound]
    return parted(node.sub, outer, has_top=node.sup is not None) if node.sub else None


def _nested(reading: Reading, node: BigOperator, ranges: list[Node], conditions: list[Node]) -> Expr:
    """One sum within another, whose terms count where the conditions are met."""
    if not ranges:
        body = reading.expr(node.body)
        if not conditions:
            return body
        met = joined(Head.AND, map(reading.event, conditions))
        return Expr(Head.TIMES, (Expr(Head.INDICATOR, (met,)), body), FILTER)
    outermost = _with_usual_range(reading, replace(node, sub=ranges[0]))
    return _over(
        reading, outermost, index_nodes(ranges[0]), lambda: _nested(reading, node, ranges[1:], conditions)
    )


def _total(reading: Reading, node: BigOperator, names: list[Node]) -> Expr:
    found = _parted(reading, node, names) if node.name == "sum" else None
    if found and (found.conditions or len(found.ranges) > 1):
        ranges = list(found.ranges.values())
        is_ordered = not any(
            mentions(own, list(found.ranges)[place + 1 :]) for place, own in enumerate(ranges)
        )
        if is_ordered:
            return _nested(reading, node, ranges, found.conditions)
    return _over(reading, node, names, lambda: reading.expr(node.body))


def _over(reading: Reading, node: BigOperator, nodes: list[Node], read_body: Callable[[], Expr]) -> Expr:
    names = [bound_name(reading, name) for name in nodes]
    kind = _KINDS.get(node.name)
    with reading.binding(names):
        is_bare = node.sub is None or not any(isinstance(part, Chain | Phrase) for part in walk(node.sub))
        condition = NOTHING if is_bare or node.sub is None else reading.event(shared_side(node.sub))
    limits = integer_limits(reading, node, names, condition) if names else None
    point = condition.args[1] if condition.text == r"\to" and node.name == "lim" else None
    with reading.binding(names, are_numbers=bool(limits or point)):
        body = read_body()
    if not names or not all(name.is_plain for name in names):
        return _without_index(reading, node, body)
    if kind and limits:
        for name, ends in reversed(list(zip(names, limits, strict=True))):
            body = Expr(Head.RANGED, (body, *ends), kind, (name,))
        return body
    if (
        point
        and len(names) == 1
        and not any("^{+}" in s or "^{-}" in s for s in point.symbols)
        and not any(part.head in (Head.UNKNOWN, Head.FUNCTION) for part in parts_of(point))
    ):
        return Expr(Head.LIMIT, (body, point), bound=tuple(names))
    if node.sup is not None:
        condition = unknown(f"{HOLE}}}^{{{HOLE}", condition, reading.expr(node.sup))
    if kind:
        letter = reading.habits.first_alike(nodes[0]) if condition is NOTHING and not names[1:] else ""
        return Expr(
            Head.OVER, (body, condition), kind, tuple(names), "" if letter == names[0].text else letter
        )
    whole = Expr(Head.OVER, (body, condition), node.name, tuple(names))
    return replace(lifted(whole, names), listed=(whole,))


def _without_index(reading: Reading, node: BigOperator, body: Expr) -> Expr:
    """Any name in the body may be what runs."""
    limits = [reading.expr(limit) for limit in (node.sub, node.sup) if limit is not None]
    scripts = "".join(
        f"{mark}{{{latex(limit)}}}" for mark, limit in (("_", node.sub), ("^", node.sup)) if limit
    )
    return sealed(rf"\{node.name}{scripts}", body, *limits)
