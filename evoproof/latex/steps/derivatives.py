"""A prime on a function of one number as its derivative."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from evoproof.latex.expressions.model import (
    EQUALS,
    INFINITY,
    Expr,
    Head,
    derivative,
    implies,
    negative,
    parts_of,
    relation,
    replaced,
    throughout,
    with_binders,
)
from evoproof.latex.meaning.shapes import Shape
from evoproof.latex.meaning.types import Types
from evoproof.latex.steps.surroundings import Premise

_PRIMES = re.compile(r"'+(?=(?:_\{[^()]*\})?\(◻\)$)")


def _order(call: Expr, types: Types) -> int:
    primes = _PRIMES.search(call.text) if call.head is Head.NAME and call.calls == 1 else None
    is_of_numbers = primes and all(types.shape(part) is Shape.SCALAR for part in (call, call.args[-1]))
    return len(primes[0]) if primes and is_of_numbers and call.text not in types.random else 0


def _by_its_formula(call: Expr, order: int, definition: Premise) -> Expr | None:
    function, equation = definition.fact.defined, definition.fact.expr
    if function is None or (function.text, function.indices) != (_PRIMES.sub("", call.text), call.indices):
        return None
    name, point = function.args[-1], call.args[-1]
    if equation.text not in EQUALS or equation.args[0] != function or not name.is_plain:
        return None
    slope = equation.args[1]
    for _ in range(order - 1):
        slope = derivative(slope, name, name)
    guards = [replaced(guard, {name: point}) for guard in definition.guards]
    return implies(guards, relation(call, "=", derivative(slope, name, point)))


def _integrated(total: Expr, call: Expr) -> Expr | None:
    """The fundamental theorem."""
    is_indexed = any(total.bound[0] in index.free for index in call.indices)
    if call.arguments != total.bound or is_indexed or INFINITY in parts_of(total):
        return None
    function = replace(call, text=_PRIMES.sub(lambda primes: primes[0][1:], call.text))
    low, high = (replaced(function, {total.bound[0]: end}) for end in total.args[1:])
    return relation(total, "=", Expr(Head.ADD, (high, negative(low))))


def laws_of_derivatives(link: Expr, premises: Sequence[Premise], types: Types) -> Iterator[Expr]:
    """Not for a name with a prime that has a definition of its own."""
    defined = {one.fact.defined.text for one in premises if one.fact.defined}
    for part, binders in with_binders(link):
        is_integral = part.head is Head.RANGED and part.text == "integral"
        call = part.args[0] if is_integral else part
        order = 0 if call.text in defined else _order(call, types)
        if order and not is_integral:
            laws = (_by_its_formula(call, order, one) for one in premises)
            yield from (throughout(binders, law) for law in laws if law)
        elif order and (law := _integrated(part, call)):
            yield throughout(binders, law)
