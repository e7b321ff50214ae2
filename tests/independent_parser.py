"""The independent evaluator's reader: recursive descent over well-formed claim text."""

from __future__ import annotations

import operator
import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

Tree = tuple[Any, ...]
RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
}
_SPELLINGS = {"**": "^", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*"}
_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[#\w]+'*|\*\*|[<>=]=|!=(?!=)|\S")


@lru_cache(maxsize=4096)
def parse(source: str) -> Tree:
    reader = _Reader([_SPELLINGS.get(token, token) for token in reversed(_TOKEN.findall(source))])
    tree = reader.joined("or")
    if reader.tokens:
        raise ValueError(f"cannot read {source!r} from {reader.tokens[-1]!r} on")
    return tree


def negative(tree: Tree) -> Tree:
    return ("call", "*", ("number", Fraction(-1)), tree)


def names(tree: Tree) -> set[str]:
    """Every name in it, be it free, bound or called."""
    own = {tree[1]} if tree[0] in ("name", "call") else set()
    return own.union(*(names(part) for part in tree if isinstance(part, tuple)))


class _Reader:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens

    def take(self, *wanted: str) -> str | None:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in wanted else None

    def joined(self, word: str) -> Tree:
        parts = []
        while not parts or self.take(word):
            parts.append(self.joined("and") if word == "or" else self.comparison())
        return (word, *parts) if parts[1:] else parts[0]

    def comparison(self) -> Tree:
        if self.take("not"):
            return ("not", self.comparison())
        sides, relations = [self.total()], []
        if self.take("~"):
            return ("call", "~", sides[0], self.atom())
        while relation := self.take(*RELATIONS):
            relations.append(relation)
            sides.append(self.total())
        return ("chain", relations, *sides) if relations else sides[0]

    def total(self) -> Tree:
        tree = self.product()
        while sign := self.take("+", "-"):
            tree = ("call", "+", tree, self.product() if sign == "+" else negative(self.product()))
        return tree

    def product(self) -> Tree:
        tree = self.signed()
        while sign := self.take("*", "/"):
            tree = ("call", sign, tree, self.signed())
        return tree

    def signed(self) -> Tree:
        if sign := self.take("+", "-"):
            return self.signed() if sign == "+" else negative(self.signed())
        tree = self.atom()
        while self.take("["):
            tree = ("entry", tree, *self.listed("]"))
        if self.take("!"):
            tree = ("call", "factorial", tree)
        return ("call", "^", tree, self.signed()) if self.take("^") else tree

    def listed(self, closing: str) -> list[Tree]:
        parts = [self.joined("or")]
        while self.take(",", "|"):
            parts.append(self.joined("or"))
        if not self.take(closing):
            raise ValueError(f"{closing} is missing")
        return parts

    def atom(self) -> Tree:
        token = self.tokens.pop()
        if token == "(":
            return self.listed(")")[0]
        if token[0] in "0123456789.":
            return ("number", Fraction(Decimal(token)))
        if self.take("("):
            return ("call", token, *self.listed(")"))
        if token in ("E", "Var", "Pr", "P", "Cov") and self.take("["):
            return ("moment", token, *self.listed("]"))
        return ("name", token)
