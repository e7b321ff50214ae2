"""What a clause is about."""

from __future__ import annotations

from itertools import pairwise

from evoproof.latex.expressions.model import EQUALS, FORMULAS, Expr, Head, conjuncts


def first_relation(expr: Expr) -> Expr:
    """The first link of a chain, or the first case of a definition."""
    first = conjuncts(expr)[0]
    return first.args[1] if first.head is Head.IMPLIES else first


def defined_by(expr: Expr) -> Expr | None:
    """The name that an equation could define."""
    first = first_relation(expr)
    if first.head is not Head.RELATION or first.text not in (*EQUALS, r"\gets", r"\equiv"):
        return None
    name, value = reversed(first.args) if first.text == "=:" else first.args
    if name.head is Head.BARS and name.text == "norm":
        name = name.args[0]
    is_name = (name.head is Head.NAME and bool(name.letter)) or (
        name.is_fenced and all(arg.is_plain for arg in name.args)
    )
    return name if is_name and name != value and name not in value.free else None


def gives_a_numeral(expr: Expr) -> bool:
    """Whether it is an equation such as `n = 1`."""
    name = defined_by(expr)
    return name is not None and expr.symbols == name.symbols


def subjects(expr: Expr | None) -> list[Expr]:
    """The names that a clause is about: x in `x`, `x, y > 0` and `0 < x < c`."""
    if expr is None:
        return []
    if expr.head is Head.NAME:
        return [expr] if expr.letter else [name for part in expr.listed for name in subjects(part)]
    if expr.head is Head.UNKNOWN and set(expr.text) <= set(r"◻,()\{} "):
        return [name for arg in expr.args if arg.head not in FORMULAS for name in subjects(arg)]
    parts = [part for part in conjuncts(expr) if part.head is Head.RELATION]
    middles = [left.args[1] for left, right in pairwise(parts) if left.args[1] == right.args[0]]
    sides = middles or [part.args[1] if part.args[0].head is Head.NUMBER else part.args[0] for part in parts]
    return [name for side in sides if side.head in (Head.NAME, Head.UNKNOWN) for name in subjects(side)]
