"""Sums, products, extrema, integrals and limits: what they bind, and over what."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from evoproof.latex.expressions.habits import bracket_of, is_dots, is_mark, peeled, use_of
from evoproof.latex.expressions.model import (
    HOLE,
    INDEX_LETTERS,
    INFINITY,
    NOTHING,
    Expr,
    Head,
    conjuncts,
    function,
    parts_of,
    shifted,
    unknown,
)
from evoproof.latex.expressions.names import sealed
from evoproof.latex.expressions.state import Reading
from evoproof.latex.expressions.writing import lifted
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import (
    BigOperator,
    Bracket,
    Chain,
    Fraction,
    Infix,
    Listing,
    Node,
    Number,
    Phrase,
    Product,
    Scripts,
    Symbol,
    children,
    walk,
)

_KINDS = {"sum": "sum", "prod": "prod", "max": "sup", "sup": "sup", "min": "inf", "inf": "inf"}
_RISING, _FALLING = ("<", r"\le"), (">", r"\ge")
_DIFFERENTIALS = (Symbol("d"), Symbol("d", "rm"))


def _letters(node: Node) -> Iterator[Node]:
    """The names that a limit lists: `x`, `x, y` or `(i, j)`."""
    if isinstance(node, Bracket):
        yield from _letters(node.body)
    elif isinstance(node, Product) and bracket_of(node.factors[-1]):
        yield from _letters(node.factors[-1])
    elif isinstance(node, Listing | Product | Phrase):
        for part in children(node):
            yield from _letters(part)
    elif use_of(node) and not is_mark(peeled(node).base):
        yield node


def index_nodes(limit: Node | None) -> list[Node]:
    """What the lower limit of an operator binds."""
    if limit is None:
        return []
    if isinstance(limit, Listing) and limit.separator in (":", "|", ";"):
        return index_nodes(limit.items[0])
    if isinstance(limit, Listing | Phrase):
        items = limit.items if isinstance(limit, Listing) else limit.parts
        return list(dict.fromkeys(name for item in items for name in index_nodes(item)))
    if not isinstance(limit, Chain):
        return list(_letters(limit))
    if len(limit.sides) > 2 and limit.relations[0].sign in (*_RISING, *_FALLING):
        return [name for side in limit.sides[1:-1] for name in _letters(side)]
    first = list(_letters(limit.sides[0]))
    if not first and not isinstance(limit.sides[0], Number):
        first = [part for part in walk(limit.sides[0]) if isinstance(part, Symbol) and not is_dots(part)]
    return first or list(_letters(limit.sides[1]))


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
        inside = sum(part == other for part in walk(node))
        is_free = any(name.text == latex(other) for name in reading.bound)
        is_index = any(isinstance(part, Scripts) and part.sub == other for part in walk(node.body))
        if is_index and not is_free and inside == sum(part == other for part in walk(reading.whole or node)):
            names.append(other)
    outer = {name.text for name in reading.bound}
    fresh = [name for name in names if latex(name) not in outer]
    return fresh or names


def _variable(reading: Reading, node: Node) -> Expr:
    with reading.binding([Expr(Head.NAME, text=latex(node), letter=latex(node))]):
        return reading.expr(node)


def _rounded(how: str, limit: Expr) -> Expr:
    return (
        limit if limit.head is Head.NUMBER and limit.text.isdigit() else function(f"{how} of a limit", limit)
    )


def _limits(reading: Reading, node: BigOperator, index: Expr, condition: Expr) -> tuple[Expr, Expr] | None:
    """The first and last integer, if the index runs through a stretch of them."""
    parts = conjuncts(condition)
    if not all(part.head is Head.RELATION for part in parts):
        return None
    signs = [part.text for part in parts]
    is_sum = node.name in ("sum", "prod")
    low = high = None
    if len(parts) == 1 and parts[0].args[0] == index:
        other = parts[0].args[1]
        if signs == ["="] and node.sup is not None:
            return other, reading.expr(node.sup)
        if signs == [r"\in"] and node.sup is None:
            is_stretch = other.head is Head.INTEGERS or (
                is_sum and other.head is Head.INTERVAL and other.text == "[]"
            )
            return (other.args[0], other.args[1]) if is_stretch else None
        if signs[0] in _FALLING and is_sum:
            if node.sup is None and other.text in ("i", "j") and index.text in ("i", "j"):
                reading.doubts.append(f"the sum over {latex(node.sub or node)} needs both its limits")
                return None
            low, high = other, INFINITY if node.sup is None else reading.expr(node.sup)
            return (shifted(_rounded("floor", low), 1) if signs[0] == ">" else _rounded("ceil", low)), high
    if len(parts) == 2 and set(signs) <= set(_RISING) and parts[0].args[1] == index == parts[1].args[0]:
        if not is_sum and index.text not in "ijklmn":
            return None
        low, high = parts[0].args[0], parts[1].args[1]
        first = shifted(_rounded("floor", low), 1) if signs[0] == "<" else _rounded("ceil", low)
        if high == INFINITY:
            return first, high
        return first, shifted(_rounded("ceil", high), -1) if signs[1] == "<" else _rounded("floor", high)
    return None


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
        front = body.factors[:-1]
        return (Product(front) if front[1:] else front[0]), body.factors[-1], r"\cdot"
    return body, None, ""


def mentions(node: Node, names: list[Node]) -> bool:
    """Whether one of `names` is free in `node`."""
    if node in names or (
        isinstance(node, Scripts) and replace(node, sub=None, sup=None) in map(peeled, names)
    ):
        return True
    if isinstance(node, BigOperator):
        own = index_nodes(node.sub)
        names = [name for name in names if name not in own]
    if isinstance(node, Scripts) and node.primes:
        return any(mentions(script, names) for script in (node.sub, node.sup) if script)
    return any(mentions(child, names) for child in children(node))


def _only_index(reading: Reading, body: Node) -> Node | None:
    """What runs in a sum that has no limits."""
    below = [part for node in walk(body) if isinstance(node, Scripts) and node.sub for part in walk(node.sub)]
    outer = {name.text for name in reading.bound}
    letters = {part for part in below if isinstance(part, Symbol) and part.name not in outer}
    has_operator = any(isinstance(part, BigOperator) for part in walk(body))
    is_clear = len(letters) == 1 and not has_operator and letters <= {Symbol(name) for name in INDEX_LETTERS}
    return letters.pop() if is_clear else None


def read_binder(reading: Reading, node: BigOperator) -> Expr:
    if node.name in ("int", "iint", "oint"):
        return _integral(reading, node)
    if node.sub is None and node.sup is None and node.name in ("sum", "prod"):
        node = replace(node, sub=_only_index(reading, node.body))
    nodes = _bound_names(reading, node)
    body, after, joint = _split(reading, node, nodes)
    value = _over(reading, replace(node, body=body), nodes)
    if after is None:
        return value
    return Expr(Head.DIVIDE if joint == "/" else Head.TIMES, (value, reading.expr(after)))


def _over(reading: Reading, node: BigOperator, nodes: list[Node]) -> Expr:
    names = [_variable(reading, name) for name in nodes]
    kind = _KINDS.get(node.name)
    with reading.binding(names):
        is_bare = node.sub is None or not any(isinstance(part, Chain | Phrase) for part in walk(node.sub))
        condition = NOTHING if is_bare or node.sub is None else reading.event(node.sub)
    limits = _limits(reading, node, names[0], condition) if len(names) == 1 and names[0].is_plain else None
    point = condition.args[1] if condition.text == r"\to" and node.name == "lim" else None
    with reading.binding(names, are_numbers=bool(limits or point)):
        body = reading.expr(node.body)
    if not names or not all(name.is_plain for name in names):
        return _without_index(reading, node, body)
    if kind and limits:
        return Expr(Head.RANGED, (body, *limits), kind, tuple(names))
    if point and len(names) == 1 and not any("^{+}" in s or "^{-}" in s for s in point.symbols):
        if not any(part.head in (Head.UNKNOWN, Head.FUNCTION) for part in parts_of(point)):
            return Expr(Head.LIMIT, (body, point), bound=tuple(names))
    if node.sup is not None:
        condition = unknown(f"{HOLE}}}^{{{HOLE}", condition, reading.expr(node.sup))
    if kind:
        return Expr(Head.OVER, (body, condition), kind, tuple(names))
    return lifted(Expr(Head.OVER, (body, condition), node.name, tuple(names)), names)


def _without_index(reading: Reading, node: BigOperator, body: Expr) -> Expr:
    """Any name in the body may be what runs."""
    limits = [reading.expr(limit) for limit in (node.sub, node.sup) if limit is not None]
    scripts = "".join(
        f"{mark}{{{latex(limit)}}}" for mark, limit in (("_", node.sub), ("^", node.sup)) if limit
    )
    return sealed(rf"\{node.name}{scripts}", body, *limits)


def _differential(body: Node) -> tuple[Node, tuple[Node, ...]] | None:
    """The integrand, and what follows its last `d`."""
    if isinstance(body, Infix) and (found := _differential(body.right)):
        return replace(body, right=found[0]), found[1]
    if isinstance(body, Fraction) and (found := _differential(body.top)):
        return replace(body, top=found[0]), found[1]
    if isinstance(body, BigOperator) and (found := _differential(body.body)):
        return replace(body, body=found[0]), found[1]
    if not isinstance(body, Product):
        return None
    *front, last = body.factors
    if isinstance(last, BigOperator | Fraction) and (found := _differential(last)):
        return Product((*front, found[0])), found[1]
    for place in reversed(range(len(front))):
        if front[place] in _DIFFERENTIALS and use_of(body.factors[place + 1]):
            before = body.factors[:place] or (Number("1"),)
            return (Product(before) if before[1:] else before[0]), body.factors[place + 1 :]
    return None


def has_differential(node: Node) -> bool:
    return _differential(node) is not None


def _integral(reading: Reading, node: BigOperator) -> Expr:
    found = _differential(node.body)
    limits = [NOTHING if limit is None else reading.expr(limit) for limit in (node.sub, node.sup)]
    if found is None:
        return _hidden_integral(reading, node, reading.expr(node.body), limits)
    integrand, measure = found
    argument = bracket_of(measure[1]) if len(measure) == 2 else None
    variable = argument.body if argument else measure[0]
    name = _variable(reading, variable) if use_of(variable) else NOTHING
    is_used = mentions(integrand, [variable]) or (isinstance(integrand, Number) and NOTHING not in limits)
    is_line = len(measure) == 1 and NOTHING not in limits and node.name == "int"
    if not name.is_plain or (measure[1:] and not argument) or not (is_used or is_line and _is_latin(name)):
        parts = [*limits, reading.product(measure)]
        return _hidden_integral(reading, node, reading.expr(integrand), parts)
    with reading.binding([name], are_numbers=is_line):
        body = reading.expr(integrand)
        weight = reading.product(measure) if argument else name
    if is_line:
        return Expr(Head.RANGED, (body, *limits), "integral", (name,))
    # Finitely many integrals against one measure behave as one weighted sum does.
    weight = Expr(Head.NAME, (weight,), f"d{HOLE}", calls=1)
    weighted = Expr(Head.TIMES, (weight if argument else Expr(Head.BARS, (weight,)), body))
    region = unknown(rf"\int_{{{HOLE}}}^{{{HOLE}}}", *limits)
    return Expr(Head.OVER, (weighted, region), "sum", (name,))


def _is_latin(name: Expr) -> bool:
    return name.text in ("x", "y", "z", "s", "t", "u")


def _hidden_integral(reading: Reading, node: BigOperator, body: Expr, parts: list[Expr]) -> Expr:
    """An integral that names no variable: a function of its integrand, itself taken as a whole."""
    measure = f" d{HOLE}" if parts[2:] else ""
    return unknown(rf"\{node.name}_{{{HOLE}}}^{{{HOLE}}} {HOLE}{measure}", *parts[:2], body, *parts[2:])
