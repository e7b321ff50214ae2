"""Integrals, with or without a variable."""

from __future__ import annotations

from dataclasses import replace

from evoproof.latex.expressions.habits import bracket_of, use_of
from evoproof.latex.expressions.model import (
    HOLE,
    NOTHING,
    Expr,
    Head,
    unknown,
)
from evoproof.latex.expressions.ranges import bound_name, mentions
from evoproof.latex.expressions.state import Reading
from evoproof.latex.formula.tree import (
    BigOperator,
    Fraction,
    Infix,
    Node,
    Number,
    Product,
    Symbol,
)

_DIFFERENTIALS = (Symbol("d"), Symbol("d", "rm"))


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


def read_integral(reading: Reading, node: BigOperator) -> Expr:
    if (
        isinstance(node.body, Infix)
        and node.body.operator in (r"\cdot", r"\times", "/")
        and has_differential(node.body.left)
        and not has_differential(node.body.right)
    ):
        sides = read_integral(reading, replace(node, body=node.body.left)), reading.expr(node.body.right)
        return Expr(Head.DIVIDE if node.body.operator == "/" else Head.TIMES, sides)
    found = _differential(node.body)
    limits = [NOTHING if limit is None else reading.expr(limit) for limit in (node.sub, node.sup)]
    if found is None:
        return _hidden_integral(reading, node, reading.expr(node.body), limits)
    integrand, measure = found
    if measure[1:] and not bracket_of(measure[1]) and not mentions(Product(measure[1:]), [measure[0]]):
        inner = replace(node, body=Product((integrand, _DIFFERENTIALS[0], measure[0])))
        return Expr(Head.TIMES, (read_integral(reading, inner), reading.product(measure[1:])))
    argument = bracket_of(measure[1]) if len(measure) == 2 else None
    variable = argument.body if argument else measure[0]
    name = bound_name(reading, variable) if use_of(variable) else NOTHING
    is_used = mentions(integrand, [variable]) or (isinstance(integrand, Number) and NOTHING not in limits)
    is_line = len(measure) == 1 and NOTHING not in limits and node.name == "int"
    if not name.is_plain or (measure[1:] and not argument) or not (is_used or (is_line and _is_latin(name))):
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
