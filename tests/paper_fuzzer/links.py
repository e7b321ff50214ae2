"""Links whose truth is known, as Python expressions. Nothing here comes from evoproof."""

import ast
import copy
import operator
import random
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

# Each is (hypothesis, link), and is true wherever it is defined. A, B and C stand for any numbers.
LAWS = [
    ("", "(A + B)**2 == A**2 + 2*A*B + B**2"),
    ("", "A - (B - C) == A - B + C"),
    ("", "(A*B)**2 == A**2*B**2"),
    ("", "-(A + B)*C == -A*C - B*C"),
    ("", "2*A*B <= A**2 + B**2"),
    ("", "abs(A + B) <= abs(A) + abs(B)"),
    ("", "max(A, B) + min(A, B) == A + B"),
    ("", "A/(1 + B**2) + C == (A + C*(1 + B**2))/(1 + B**2)"),
    ("", "total(A*w(i) + B) == A*total(w(i)) + n*B"),
    ("", "total(w(i + 1) - w(i)) == w(n + 1) - w(1)"),
    ("", "total(w(i))**2 <= n*total(w(i)**2)"),
    ("", "square(u - v) == square(u) - 2*inner(u, v) + square(v)"),
    ("", "2*inner(u, v) <= square(u) + square(v)"),
    ("", "mean(A*X + B) == A*mean(X) + B"),
    ("", "mean(X)**2 <= mean(X**2)"),
    ("a >= 1", "a + A <= a**2 + A"),
    ("a <= b", "a*A**2 <= b*A**2"),
    ("0 < a < 1", "a**2 + A < a + A"),
    ("a > 0", "b**2/(1 + a) <= b**2"),
    ("a == 2*b", "a*A == 2*b*A"),
    ("abs(a) <= b", "a**2 <= b**2"),
    ("square(u) <= a", "square(u) + A <= a + A"),
]
_PARTS = ["a", "b", "x", "y", "3", "x + 1", "a - y", "2*x", "x*y", "x**2", "-y", "b/2", "abs(x)", "w(1)"]
_OPERATIONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"abs": abs, "max": max, "min": min}
_POINTS = 200


def parsed(text: str) -> ast.Compare:
    relation = ast.parse(text, mode="eval").body
    assert isinstance(relation, ast.Compare)
    return relation


def law(draw: random.Random) -> tuple[ast.Compare | None, ast.Compare]:
    """A hypothesis or None, and a link that is true under it."""
    hypothesis, link = draw.choice(LAWS)
    parts = {hole: draw.choice(_PARTS) for hole in "ABC"}
    link = re.sub("[ABC]", lambda hole: f"({parts[hole[0]]})", link)
    return parsed(hypothesis) if hypothesis else None, parsed(link)


def slipped(link: ast.Compare, draw: random.Random) -> ast.Compare:
    """With one small change, often one that a misreading of brackets would undo."""
    link = copy.deepcopy(link)
    node = draw.choice([node for node in ast.walk(link) if isinstance(node, ast.BinOp | ast.Compare)])
    match node:
        case ast.Compare():
            node.ops = [draw.choice([ast.Eq, ast.Lt, ast.GtE])()]
        case ast.BinOp(op=ast.Pow(), left=ast.BinOp() as inner):
            node.left, node.op, node.right = inner.left, inner.op, ast.BinOp(inner.right, node.op, node.right)
        case ast.BinOp(op=ast.Pow()):
            node.right = ast.Constant(3)
        case ast.BinOp(left=ast.Name("u" | "v" | "i")):  # vectors and indices are only added
            node.op = ast.Add() if isinstance(node.op, ast.Sub) else ast.Sub()
        case ast.BinOp(right=ast.BinOp(op=ast.Add() | ast.Sub()) as inner):
            node.left, node.op, node.right = ast.BinOp(node.left, node.op, inner.left), inner.op, inner.right
        case _:
            node.op = draw.choice([ast.Add, ast.Sub, ast.Mult])()
    return link


def is_false(link: ast.Compare, hypothesis: ast.Compare | None, draw: random.Random) -> bool:
    """Whether an exact counterexample turns up."""
    for _ in range(_POINTS):
        point = _point(draw)
        try:
            if (hypothesis is None or _value(hypothesis, point)) and not _value(link, point):
                return True
        except ZeroDivisionError:
            continue
    return False


def _point(draw: random.Random) -> dict[str, Any]:
    def numbers(count: int) -> list[Fraction]:
        return [Fraction(draw.randint(-6, 6), 2) for _ in range(count)]

    vectors = {name: complex(*numbers(2)) for name in "uv"}  # small halves are exact as floats
    lists = {"w": numbers(8), "outcomes": numbers(2), "n": draw.randint(1, 4)}
    return {**dict(zip("abxy", numbers(4), strict=True)), **vectors, **lists}


def _value(node: ast.expr, point: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(int(number)):
            return Fraction(number)
        case ast.Name(name):
            return point[name]
        case ast.UnaryOp(_, operand):
            return -_value(operand, point)
        case ast.BinOp(left, op, right):
            return _OPERATIONS[type(op)](_value(left, point), _value(right, point))
        case ast.Compare(first, ops, rest):
            sides = [_value(side, point) for side in (first, *rest)]
            return all(_OPERATIONS[type(op)](*sides[k : k + 2]) for k, op in enumerate(ops))
        case ast.Call(ast.Name("total"), [body]):
            return sum(_value(body, {**point, "i": i}) for i in range(1, point["n"] + 1))
        case ast.Call(ast.Name("mean"), [body]):
            return sum(_value(body, {**point, "X": outcome}) for outcome in point["outcomes"]) / 2
        case ast.Call(ast.Name("w"), [index]):
            return point["w"][int(_value(index, point))]
        case ast.Call(ast.Name("square" | "inner"), vectors):
            first, second = (_value(vectors[k], point) for k in (0, -1))
            return Fraction((first * second.conjugate()).real)
        case ast.Call(ast.Name(name), arguments):
            return _FUNCTIONS[name](*(_value(one, point) for one in arguments))
    raise ValueError(ast.dump(node))
