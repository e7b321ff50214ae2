"""Integrals, with or without a variable."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from evoproof.latex.expressions.habits import bracket_of, peeled, use_of
from evoproof.latex.expressions.model import (
    HOLE,
    INFINITY,
    NOTHING,
    Expr,
    Head,
    negative,
    parts_of,
    plain,
    replaced,
    unknown,
)
from evoproof.latex.expressions.names import USUAL_FUNCTIONS
from evoproof.latex.expressions.ranges import bound_name, mentions
from evoproof.latex.expressions.state import Reading
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import (
    BigOperator,
    Blank,
    Bracket,
    Chain,
    Fraction,
    Infix,
    Node,
    Number,
    Product,
    Scripts,
    Symbol,
    children,
    walk,
)

_DIFFERENTIALS = (Symbol("d"), Symbol("d", "rm"))
_MEASURES = {r"\mu", r"\nu", r"\lambda", r"\pi", r"\rho", "P", "Q", r"\mathbb{P}", r"\mathbb{Q}"}
_POINTWISE = {
    Head.ADD,
    Head.NEGATIVE,
    Head.TIMES,
    Head.CDOT,
    Head.DIVIDE,
    Head.POWER,
    Head.BARS,
    Head.FUNCTION,
}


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
    integrand, measure = _differential(node.body) or (node.body, ())
    limits = [NOTHING if limit is None else reading.expr(limit) for limit in (node.sub, node.sup)]
    if measure[1:] and not bracket_of(measure[1]) and not mentions(Product(measure[1:]), [measure[0]]):
        inner = replace(node, body=Product((integrand, _DIFFERENTIALS[0], measure[0])))
        return Expr(Head.TIMES, (read_integral(reading, inner), reading.product(measure[1:])))
    argument = bracket_of(measure[1]) if len(measure) == 2 else None
    variable = argument.body if argument else measure[0] if measure else Blank()
    name = bound_name(reading, variable) if use_of(variable) else NOTHING
    is_used = mentions(integrand, [variable]) or (isinstance(integrand, Number) and NOTHING not in limits)
    is_line = len(measure) == 1 and NOTHING not in limits and node.name == "int"
    if not name.is_plain or (measure[1:] and not argument) or not (is_used or (is_line and _is_latin(name))):
        return _without_variable(reading, node, integrand, measure, limits)
    with reading.binding([name], are_numbers=is_line):
        body = reading.expr(integrand)
        weight = reading.product(measure) if argument else name
    if is_line:
        return Expr(Head.RANGED, (body, *limits), "integral", (name,))
    is_positive = not argument or _is_a_measure(reading, measure[0])
    return _weighted(body, name, weight, limits, is_positive=is_positive)


def _is_a_measure(reading: Reading, node: Node) -> bool:
    """Whether it is one by its letter, and so is not negative."""
    return latex(peeled(node).base) in _MEASURES and "signed measure" not in reading.habits.whole.words


def _weighted(body: Expr, name: Expr, weight: Expr, limits: list[Expr], *, is_positive: bool) -> Expr:
    """Finitely many integrals against one measure behave as one weighted sum does."""
    weight = Expr(Head.NAME, (weight,), f"d{HOLE}", calls=1)
    weighted = Expr(Head.TIMES, (Expr(Head.BARS, (weight,)) if is_positive else weight, body))
    region = unknown(rf"\int_{{{HOLE}}}^{{{HOLE}}}", *limits)
    return Expr(Head.OVER, (weighted, region), "sum", (name,))


def _outside_integrands(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        if not (isinstance(node, BigOperator) and node.name == "int" and child is node.body):
            yield from _outside_integrands(child)


def _at(point: Expr, function: Expr, constants: set[str]) -> Expr | None:
    """`f(x) + 2 g(x)` for `f + 2 g`. None if it is more than arithmetic on names."""
    if function.head in (Head.NUMBER, Head.CONSTANT) or function.letter in constants:
        return function
    if function.head is Head.NAME and function.letter and not function.calls:
        return replace(function, args=(*function.args, point), text=f"{function.text}({HOLE})", calls=1)
    if function.head not in _POINTWISE:
        return None
    count = 1 if function.head is Head.POWER else len(function.args)
    args = [_at(point, arg, constants) for arg in function.args[:count]]
    return replace(function, args=(*filter(None, args), *function.args[count:])) if all(args) else None


def _without_variable(
    reading: Reading, node: BigOperator, integrand: Node, measure: tuple[Node, ...], limits: list[Expr]
) -> Expr:
    r"""`\int_a^b f` and `\int f d\mu`. Failing that, an unknown function of the integrand as a whole."""
    body = reading.expr(integrand)
    parts = [*limits, *([reading.product(measure)] if measure else [])]
    is_line = not measure and NOTHING not in limits
    is_measured = len(measure) == 1 and _is_a_measure(reading, measure[0])
    if node.name == "int" and (is_line or is_measured) and not reading.alone:
        outside = {latex(part) for part in _outside_integrands(reading.whole or node) if use_of(part)}
        called = {latex(use.core) for use in reading.habits.functions} | USUAL_FUNCTIONS
        unbound = {name for name in body.free if name.text in ("x", "t") and name.text not in outside}
        if is_line and len(unbound) == 1 and unbound.isdisjoint(reading.bound):
            reading.doubt(node, f"d{next(iter(unbound)).text} after it", "another variable")
            return Expr(Head.RANGED, (body, *limits), "integral", tuple(unbound))
        taken = body.symbols.union(*(part.symbols for part in parts))
        point = next((plain(letter) for letter in "xts" if letter not in taken), plain("x" + "'" * 3))
        value, weight = _at(point, body, outside - called), _at(point, parts[-1], set())
        if value and len(value.symbols - {point.text}) > 1:
            reading.doubt(node, "the variable in each function", "constants before the integral")
        if value and is_line:
            return Expr(Head.RANGED, (value, *limits), "integral", (point,))
        if value and weight:
            return _weighted(value, point, weight, limits, is_positive=True)
    template = rf"\{node.name}_{{{HOLE}}}^{{{HOLE}}} {HOLE}" + (f" d{HOLE}" if measure else "")
    return unknown(template, *parts[:2], body, *parts[2:])


def between_limits(reading: Reading, node: Scripts) -> Expr | None:
    """`F(b) - F(a)` for `[F(x)]_a^b`, in a formula whose integrals have the variable x."""
    if not (isinstance(node.base, Bracket) and node.base.left in ("[", ".") and node.sub and node.sup):
        return None
    integrals = [part for part in walk(reading.whole or node) if isinstance(part, BigOperator)]
    measures = [_differential(part.body) for part in integrals if part.name == "int"]
    variables = {found[1][0] for found in measures if found and mentions(node.base, [found[1][0]])}
    if len(variables) != 1 or not (name := bound_name(reading, variable := variables.pop())).is_plain:
        return None
    ends = [
        reading.expr(end.sides[-1] if isinstance(end, Chain) and end.sides[0] == variable else end)
        for end in (node.sup, node.sub)
    ]
    with reading.binding([name]):
        body = reading.expr(node.base.body)
    if any(part.bound for part in parts_of(body)) or any(end.head is Head.RELATION for end in ends):
        return None
    upper, lower = (
        Expr(Head.LIMIT, (body, end), bound=(name,))
        if INFINITY in parts_of(end)
        else replaced(body, {name: end})
        for end in ends
    )
    return Expr(Head.ADD, (upper, negative(lower)))


def _is_latin(name: Expr) -> bool:
    return name.text in ("x", "y", "z", "s", "t", "u")
