"""Matrices that are written out, in entries or in blocks."""

from __future__ import annotations

from collections.abc import Sequence

from evoproof.latex.expressions.model import HOLE, NOTHING, Expr, Head, joined, negative, number, unknown

Rows = list[list[Expr]]
_ZERO = number(0)


def table(name: str, rows: Sequence[Sequence[Expr]]) -> Expr:
    body = r" \\ ".join(" & ".join(HOLE * len(row)) for row in rows)
    return unknown(rf"\begin{{{name}}} {body} \end{{{name}}}", *(cell for row in rows for cell in row))


def rows_of(expr: Expr) -> Rows | None:
    """None unless it is a full rectangle, with no dots."""
    if expr.head is not Head.UNKNOWN or not expr.text.startswith(r"\begin{pmatrix}"):
        return None
    widths = {row.count(HOLE) for row in expr.text.split(r" \\ ")}
    if len(widths) != 1 or any(cell is NOTHING or "dots" in cell.text for cell in expr.args):
        return None
    width = widths.pop()
    return [list(expr.args[start : start + width]) for start in range(0, len(expr.args), width or 1)] or None


def _product(left: Rows, right: Rows) -> Rows:
    def entry(row: Sequence[Expr], column: Sequence[Expr]) -> Expr:
        terms = [Expr(Head.TIMES, pair) for pair in zip(row, column, strict=True) if _ZERO not in pair]
        return joined(Head.ADD, terms or [_ZERO])

    return [[entry(row, column) for column in zip(*right, strict=True)] for row in left]


def _is_a_block(cell: Expr) -> bool:
    """Whether its transpose has a meaning whatever it is, as that of a number has not."""
    names = [text.rpartition("{")[2] if text.startswith("\\") else text for text in cell.symbols]
    return cell == _ZERO or (bool(names) and all(name.lstrip("\\")[:1].isupper() for name in names))


def multiplied_out(expr: Expr) -> Rows | None:
    """The entries of sums, products and transposes of such matrices, if their sizes fit."""
    if expr.head not in (Head.ADD, Head.NEGATIVE, Head.TIMES, Head.CDOT, Head.TRANSPOSE):
        return rows_of(expr)
    parts = [rows for rows in map(multiplied_out, expr.args) if rows]
    if len(parts) < len(expr.args) or expr.text == r"\times":
        return None
    first = parts[0]
    if expr.head is Head.NEGATIVE:
        return [[cell if cell == _ZERO else negative(cell) for cell in row] for row in first]
    if expr.head is Head.TRANSPOSE:
        if not all(_is_a_block(cell) for row in first for cell in row):
            return None
        columns = zip(*first, strict=True)
        return [[cell if cell == _ZERO else Expr(Head.TRANSPOSE, (cell,)) for cell in c] for c in columns]
    if expr.head is Head.ADD:
        if len({(len(rows), len(rows[0])) for rows in parts}) > 1:
            return None
        return [[Expr(Head.ADD, c) for c in zip(*rows, strict=True)] for rows in zip(*parts, strict=True)]
    for rows in parts[1:]:
        if len(first[0]) != len(rows):
            return None
        first = _product(first, rows)
    return first


def entry_by_entry(equation: Expr) -> list[Expr]:
    """The equations that one between such matrices amounts to. Any other formula gives none."""
    sides = (
        [multiplied_out(side) for side in equation.args]
        if equation.head is Head.RELATION and equation.text == "="
        else []
    )
    left, right = sides or (None, None)
    if not left or not right or (len(left), len(left[0])) != (len(right), len(right[0])):
        return []
    pairs = (pair for rows in zip(left, right, strict=True) for pair in zip(*rows, strict=True))
    return [Expr(Head.RELATION, pair, "=") for pair in pairs]
