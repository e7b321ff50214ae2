"""The small conditions that authors leave unsaid: that a symbol is positive, or on one side of 1."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from evoproof.language import Op, Sort, Term
from evoproof.language.terms import ONE, ZERO, free_names, make, variable
from evoproof.language.types import NUMBERS, REAL
from evoproof.latex.expressions.model import HOLE
from evoproof.latex.expressions.writing import filled
from evoproof.latex.steps.problems import Problem

MOST_CONDITIONS = 3
_MOST_SYMBOLS = 14
_PREMISES_SEARCHED = 6
_FRACTIONS = re.compile(
    r"\\(?:alpha|beta|gamma|delta|(?:var)?epsilon|eta|theta|rho|tau|lambda)\b|[pq]\b|[pq]_"
)
_SIGNS = {Op.GT: ">", Op.GE: r"\ge", Op.LE: r"\le"}


class Condition(NamedTuple):
    term: Term
    latex: str


def _is_numeric(name: Term) -> bool:
    """A number, or a sequence of numbers."""
    kind = name.kind
    return (kind.result or kind).sort in NUMBERS and all(
        parameter.sort in NUMBERS for parameter in kind.parameters
    )


def _condition(name: Term, text: str, op: Op, bound: Term) -> Condition:
    """Of a sequence, it speaks of every term."""
    indices = [variable(f"place{'_' * count}", REAL) for count in range(len(name.kind.parameters))]
    term = make(op, [make(Op.APPLY, [name, *indices]) if indices else name, bound])
    for index in reversed(indices):
        term = make(Op.EVERY, [term, index])
    shown = filled(text, "ijklmn"[: text.count(HOLE)])
    return Condition(term, f"{shown} {_SIGNS[op]} {bound!r}")


def offers(problem: Problem) -> Iterator[list[Condition]]:
    """Sets of conditions to try, each of which can hold together."""
    nearest = [assumption.term for assumption in problem.assumptions[:_PREMISES_SEARCHED]]
    names = dict.fromkeys([*free_names([problem.goal]), *free_names(nearest)])
    texts = {name: problem.work.symbols.written.get(name) for name in names if _is_numeric(name)}
    symbols = [(name, text) for name, text in texts.items() if text][:_MOST_SYMBOLS]
    if not symbols or problem.limit:
        return
    positive = [_condition(name, text, Op.GT, ZERO) for name, text in symbols]
    yield positive
    sided = []
    for (name, text), sign in zip(symbols, positive, strict=True):
        if _FRACTIONS.match(text) and name.sort is not Sort.INT:
            sided += [sign, _condition(name, text, Op.LE, ONE)]
        else:
            sided.append(sign if name.sort is Sort.FUNCTION else _condition(name, text, Op.GE, ONE))
    if sided != positive:
        yield sided
