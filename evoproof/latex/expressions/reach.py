"""How far a sum, an extremum or an integral reaches into the terms after it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from evoproof.latex.expressions.habits import bracket_of, holds_arguments, peeled, use_of
from evoproof.latex.expressions.integrals import has_differential
from evoproof.latex.expressions.ranges import index_nodes, mentions
from evoproof.latex.expressions.state import Reading
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import BigOperator, Bracket, Infix, Node, Product, Sum, Symbol


def factors_of(node: Node) -> tuple[Node, ...]:
    return node.factors if isinstance(node, Product) else (node,)


def _last_operator(node: Node) -> BigOperator | None:
    if isinstance(node, Product):
        return _last_operator(node.factors[-1])
    if isinstance(node, Infix):
        return _last_operator(node.right)
    return node if isinstance(node, BigOperator) else None


def _is_a_gap(operator: BigOperator, following: Node, sign: str) -> bool:
    r"""Whether `\sum_t f(x_t) - f(y)` adds up differences."""
    body, other = factors_of(operator.body), factors_of(following)
    is_call = len(body) == len(other) == 2 and all(holds_arguments(call[1]) for call in (body, other))
    is_named = use_of(body[0]) is not None and peeled(body[0]).base != Symbol("E", "bb")
    return operator.name == "sum" and sign == "-" and is_call and is_named and body[0] == other[0]


def _extended(node: Node, signs: tuple[str, ...], terms: tuple[Node, ...]) -> Node:
    """`node` with more terms in the body of its last operator."""
    if isinstance(node, Product):
        return Product((*node.factors[:-1], _extended(node.factors[-1], signs, terms)))
    if isinstance(node, Infix):
        return replace(node, right=_extended(node.right, signs, terms))
    assert isinstance(node, BigOperator)
    return replace(node, body=Sum(("+", *signs), (node.body, *terms)))


def _reached(names: list[Node], terms: list[Node], first: int) -> Iterator[int]:
    """The terms that mention an index. After another operator over that index, they are that one's."""
    for place, term in enumerate(terms[first:], first):
        operator = _last_operator(term)
        bound = index_nodes(operator.sub) if operator else []
        if mentions(term, names):
            names = names + bound
            yield place
        else:
            names = [name for name in names if name not in bound]


def _own_terms(
    reading: Reading, operator: BigOperator, signs: list[str], terms: list[Node], place: int
) -> list[int]:
    names = index_nodes(operator.sub)
    inner: BigOperator | None = operator
    while inner := _last_operator(inner.body) if inner else None:
        names += index_nodes(inner.sub)
    is_free = any(mentions(term, names) for term in terms[:place])
    own = [] if is_free else list(_reached(names, terms, place + 1))
    if not own and terms[place] is operator and _is_a_gap(operator, terms[place + 1], signs[place + 1]):
        own = [place + 1]
    is_closed = bracket_of(factors_of(operator.body)[-1]) and isinstance(operator.body, Bracket)
    if own or not (is_closed or _last_operator(terms[place + 1])):
        shown = f"{latex(operator)} + ..."
        reading.doubt(shown, "brackets round the operator's whole body", "round the operator")
    return own


def with_reach(reading: Reading, node: Sum) -> tuple[list[str], list[Node]]:
    """The terms, once each operator has taken those that its index or its `dx` shows to be its own."""
    signs, terms = list(node.signs), list(node.terms)
    place = 0
    while place < len(terms) - 1:
        if operator := _last_operator(terms[place]):
            later = range(place + 1, len(terms))
            if operator.name == "int":
                closing = [n for n in later if has_differential(terms[n]) and not _last_operator(terms[n])]
                own = [] if has_differential(operator.body) else closing[:1]
            else:
                own = _own_terms(reading, operator, signs, terms, place)
            if own:
                inside = slice(place + 1, own[-1] + 1)
                terms[place] = _extended(terms[place], tuple(signs[inside]), tuple(terms[inside]))
                del signs[inside], terms[inside]
        place += 1
    return signs, terms
