"""The small conditions that authors leave unsaid: that a symbol is positive, or on one side of 1."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from evoproof.language import Op, Sort, Term
from evoproof.language.terms import ONE, ZERO, free_names, make, variable
from evoproof.language.types import NUMBERS, REAL
from evoproof.latex.expressions.model import HOLE, Expr, Head, parts_of
from evoproof.latex.expressions.writing import filled
from evoproof.latex.steps.problems import Problem

MOST_CONDITIONS = 3
_MOST_SYMBOLS = 14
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


def _is_a_condition(link: Expr) -> bool:
    """A link that only compares a symbol with a number cannot be excused by supposing as much."""
    return link.head is Head.RELATION and {side.head for side in link.args} == {Head.NAME, Head.NUMBER}


def _definition(premise: Term) -> tuple[Term, Term] | None:
    """The name and the value of `name == value`, at any index, unless that is a recurrence."""
    while premise.op in (Op.ALL, Op.EVERY):
        premise = premise.args[0]
    if premise.op is not Op.EQ:
        return None
    left, value = premise.args
    name = left.args[0] if left.op is Op.APPLY else left
    is_at_one_place = left.op is Op.APPLY and not any(arg.free for arg in left.args[1:])
    return (name, value) if name.op is Op.VAR and name not in value.free and not is_at_one_place else None


def offers(problem: Problem) -> Iterator[list[Condition]]:
    """Sets of conditions to try, each of which can hold together."""
    definitions = dict(filter(None, (_definition(one.term) for one in problem.assumptions)))
    own = list(free_names([problem.goal]))
    # A symbol that is defined has the sign that its definition gives it.
    underlying = free_names([definitions[name] for name in own if name in definitions])
    names = [name for name in dict.fromkeys([*own, *underlying]) if name not in definitions]
    texts = {name: problem.work.symbols.written.get(name) for name in names if _is_numeric(name)}
    bound = {name.text for part in parts_of(problem.link) for name in part.bound}
    symbols = [(name, text) for name, text in texts.items() if text and text not in bound][:_MOST_SYMBOLS]
    if not symbols or problem.limit or _is_a_condition(problem.link):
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
