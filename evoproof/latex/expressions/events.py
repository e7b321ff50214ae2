"""The shapes in which authors write an event."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from evoproof.latex.formula.tree import (
    Accent,
    BigOperator,
    Bracket,
    Chain,
    Infix,
    Listing,
    Node,
    Phrase,
    Scripts,
    Symbol,
    Text,
)

_SOME = ("there exists", "for some")
_ALL = ("for all", "for every", "for each")
_SUCH = ("s.t.", "s.t", "such that", "with")
_COMPLEMENTS = (r"\complement", "c", "C")


class Quantified(NamedTuple):
    is_some: bool
    limit: Node
    body: Node


def _words(node: Node) -> str:
    return node.words.strip() if isinstance(node, Text) else ""


def quantified(node: Node) -> Quantified | None:
    r"""`\exists i: A_i` or `A_i \text{ for all } i`, in their usual spellings."""
    match node:
        case Listing(":" | ",", (Phrase((word, limit)), body)):
            pass
        case Listing(",", (body, Phrase((word, limit)))) | Phrase((body, word, limit)):
            pass
        case Phrase((word, limit, joint, body)) if _words(joint) in _SUCH:
            pass
        case _:
            return None
    is_quantifier = _words(word) in (*_SOME, *_ALL)
    return Quantified(_words(word) in _SOME, limit, body) if is_quantifier else None


def complemented(node: Node) -> Node | None:
    r"""`A_i`, for `A_i^c` and `\bar A_i`."""
    match node:
        case Accent("bar" | "overline", base):
            return base
        case Scripts(base, sub, Symbol(name), primes) if name in _COMPLEMENTS:
            return replace(node, sup=None) if sub or primes else base
        case Scripts(Accent("bar" | "overline", Symbol(name, font) as base)) if (
            name in "ABE" or font == "cal"
        ):
            return replace(node, base=base)
    return None


def is_braced_statement(node: Node) -> bool:
    r"""`\{X > t\}`, but not `\{x \in S : x > t\}`."""
    if not isinstance(node, Bracket) or node.left != r"\{":
        return False
    items = node.body.items if isinstance(node.body, Listing) and node.body.separator == "," else (node.body,)
    return quantified(node.body) is not None or all(isinstance(item, Chain) for item in items)


def operands(node: Node) -> Iterator[Node]:
    """What its unions, intersections and complements are made of."""
    if isinstance(node, Infix) and node.operator in (r"\cup", r"\cap", r"\setminus"):
        yield from (*operands(node.left), *operands(node.right))
    elif (isinstance(node, BigOperator) and node.name in ("bigcup", "bigcap")) or (
        isinstance(node, Bracket) and node.left == "("
    ):
        yield from operands(node.body)
    elif inner := complemented(node):
        yield from operands(inner)
    else:
        yield node
