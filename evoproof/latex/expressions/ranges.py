"""What an operator binds, and between which limits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from evoproof.latex.expressions.habits import bracket_of, is_dots, is_mark, peeled, use_of
from evoproof.latex.expressions.model import (
    INFINITY,
    Expr,
    Head,
    conjuncts,
    function,
    shifted,
)
from evoproof.latex.expressions.state import Reading
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import (
    BigOperator,
    Bracket,
    Chain,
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

_RISING, _FALLING = ("<", r"\le"), (">", r"\ge")
_TURNED = dict(zip(_FALLING, _RISING, strict=True))
Limits = tuple[Expr, Expr]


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


def bound_name(reading: Reading, node: Node) -> Expr:
    with reading.binding([Expr(Head.NAME, text=latex(node), letter=latex(node))]):
        return reading.expr(node)


def _rounded(how: str, limit: Expr) -> Expr:
    is_whole = limit.head is Head.NUMBER and limit.text.isdigit()
    return limit if is_whole or limit == INFINITY else function(f"{how} of a limit", limit)


def _first(low: Expr, sign: str) -> Expr:
    return shifted(_rounded("floor", low), 1) if sign == "<" else _rounded("ceil", low)


def _last(high: Expr, sign: str) -> Expr:
    return (
        shifted(_rounded("ceil", high), -1) if sign == "<" and high != INFINITY else _rounded("floor", high)
    )


def _stated(part: Expr, top: Expr | None, *, is_sum: bool) -> Limits | None:
    r"""Those of `i = 1` under a top, and of `i \in [n]`."""
    where = part.args[1]
    if part.text == "=" and top:
        return where, top
    is_stretch = where.head is Head.INTEGERS or (
        is_sum and where.head is Head.INTERVAL and where.text == "[]"
    )
    return (where.args[0], where.args[1]) if part.text == r"\in" and is_stretch and not top else None


def _rising(part: Expr) -> tuple[Expr, Expr, str]:
    left, right = part.args
    return (left, right, part.text) if part.text in _RISING else (right, left, _TURNED[part.text])


def _between(names: list[Expr], parts: list[Expr], top: Expr | None, *, is_sum: bool) -> list[Limits] | None:
    """Those of `1 <= i < j <= n`, where each name lies above the one before it."""
    rising = [_rising(part) for part in parts]
    if parts[0].text in _FALLING:
        rising.reverse()
    if [high for _, high, _ in rising[: len(names)]] != names or len(rising) > len(names) + 1:
        return None
    if [low for low, _, _ in rising[1:]] != names[: len(rising) - 1]:
        return None
    if len(rising) > len(names):
        end = None if top else _last(rising[-1][1], rising[-1][2])
    else:
        end = top or (INFINITY if is_sum and len(names) == 1 else None)
    if end is None or not (is_sum or all(name.text in "ijklmn" for name in names)):
        return None
    return [(_first(low, sign), end) for low, _, sign in rising[: len(names)]]


def integer_limits(
    reading: Reading, node: BigOperator, names: list[Expr], condition: Expr
) -> list[Limits] | None:
    """The first and last value of each name, if they all run through stretches of integers."""
    parts = conjuncts(condition)
    if not all(part.head is Head.RELATION for part in parts) or not all(name.is_plain for name in names):
        return None
    top = None if node.sup is None else reading.expr(node.sup)
    is_sum = node.name in ("sum", "prod")
    signs = {part.text for part in parts}
    if signs <= set(_RISING) or signs <= set(_FALLING):
        if len(parts) == 1 and not top and {side.text for side in parts[0].args} == {"i", "j"}:
            reading.doubts.append(f"the sum over {latex(node.sub or node)} needs both its limits")
            return None
        found = _between(names, parts, top, is_sum=is_sum)
    elif [part.args[0] for part in parts] == names:
        stated = [_stated(part, top, is_sum=is_sum) for part in parts]
        found = [limits for limits in stated if limits] if all(stated) else None
    else:
        return None
    is_circular = found and any(
        not (low.free | high.free).isdisjoint(names[at + 1 :]) for at, (low, high) in enumerate(found)
    )
    return None if is_circular else found


def shared_side(limit: Node) -> Node:
    r"""`i, j = 1` and `i, j \in S` as one relation."""
    if (
        not isinstance(limit, Listing)
        or limit.separator != ","
        or not isinstance(last := limit.items[-1], Chain)
    ):
        return limit
    if not all(use_of(item) for item in limit.items[:-1]) or len(last.sides) != 2:
        return limit
    return replace(last, sides=(Listing(",", (*limit.items[:-1], last.sides[0])), last.sides[1]))
