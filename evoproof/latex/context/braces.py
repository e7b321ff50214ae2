r"""The names that a display gives to its parts with `\underbrace`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from evoproof.latex.expressions.habits import Habits
from evoproof.latex.expressions.model import EQUALS, FORMULAS, Expr, Head, Unreadable, relation
from evoproof.latex.expressions.reader import Reader
from evoproof.latex.expressions.writing import written
from evoproof.latex.formula.reading import read_formula
from evoproof.latex.formula.tree import Blank, Chain, Node
from evoproof.latex.tex.stream import Runaway, Stream
from evoproof.latex.tex.tokens import Token

_SCRIPTS = {r"\underbrace": "_", r"\overbrace": "^"}
_NUMBERED = re.compile(r"(?:\\\w+\{)?[A-Z]\}?_\{\d\}|\\\w+\{\(?[IVX]+\)?\}")
_CAPITAL = re.compile(r"(?:\\\w+\{)?[A-Z]\}?")


def _only_clause(tokens: Sequence[Token]) -> Node:
    clauses = read_formula(tokens).clauses if tokens else ()
    if len(clauses) != 1:
        return Blank()
    return clauses[0].words or clauses[0].body if isinstance(clauses[0].body, Blank) else clauses[0].body


def _braced(tokens: Sequence[Token]) -> Iterator[tuple[Node, Node]]:
    """Each part with its label."""
    for place, token in enumerate(tokens):
        if token.text in _SCRIPTS:
            stream = Stream(tokens[place + 1 :])
            with suppress(Runaway):
                part = stream.argument()
                if stream.accept(_SCRIPTS[token.text]):
                    yield _only_clause(part), _only_clause(stream.argument())


def named_parts(tokens: Sequence[Token], habits: Habits, in_use: Collection[str]) -> Iterator[Expr]:
    """A label without `=` is a name only if it is like `T_1` or `(II)`, or is an unused capital."""
    for part, label in _braced(tokens):
        is_stated = (
            isinstance(label, Chain) and label.sides[:-1] == (Blank(),) and label.relations[0].sign in EQUALS
        )
        with suppress(Unreadable, RecursionError):
            name = Reader(habits).statement(
                label.sides[1] if isinstance(label, Chain) and is_stated else label
            )
            value, shown = Reader(habits).statement(part), written(name)
            is_name = (
                is_stated or _NUMBERED.fullmatch(shown) or (_CAPITAL.fullmatch(shown) and shown not in in_use)
            )
            is_value = value.head not in FORMULAS and r"\dots" not in written(value)
            if name.head is Head.NAME and is_name and is_value and name.text not in value.symbols:
                yield relation(name, ":=", value)
