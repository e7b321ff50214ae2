"""The small conditions that authors leave unsaid: a symbol's sign, its side of 1, being whole, symmetry."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from evoproof.language import Op, Sort, Term
from evoproof.language.terms import ONE, ZERO, free_names, make, subterms, variable
from evoproof.language.types import ITEM, NUMBERS, REAL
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
    weaker: Condition | None = None  # `x >= 0` for `x > 0`


def _is_numeric(name: Term) -> bool:
    """A number, or a family of numbers."""
    kind = name.kind
    return (kind.result or kind).sort in NUMBERS and all(
        parameter.sort in (*NUMBERS, Sort.ITEM) for parameter in kind.parameters
    )


def _condition(name: Term, text: str, op: Op, bound: Term) -> Condition:
    """Of a sequence, it speaks of every term."""
    kinds = [REAL if kind.sort in NUMBERS else ITEM for kind in name.kind.parameters]
    indices = [
        variable(f"{'place' if kind == REAL else 'thing'}{'_' * at}", kind) for at, kind in enumerate(kinds)
    ]
    term = make(op, [make(Op.APPLY, [name, *indices]) if indices else name, bound])
    for index in reversed(indices):
        term = make(Op.EVERY, [term, index])
    shown = filled(text, "ijklmn"[: text.count(HOLE)])
    weaker = None
    if op is Op.GT or (op is Op.GE and bound is ONE):
        weaker = _condition(name, text, Op.GE if op is Op.GT else Op.GT, ZERO)
    return Condition(term, f"{shown} {_SIGNS[op]} {bound!r}", weaker)


def _positive(name: Term, text: str, problem: Problem) -> Condition:
    """Only not negative, if the link or a premise speaks of its vanishing."""
    parts = subterms(problem.goal, *(one.term for one in problem.assumptions))
    equations = [part for part in parts if part.op is Op.EQ and part.args[1] is ZERO]
    vanishes = any(name in (side, *side.args[:1]) for side in (term.args[0] for term in equations))
    return _condition(name, text, Op.GE if vanishes else Op.GT, ZERO)


def _whole(symbols: list[tuple[Term, str]], goal: Term) -> list[Condition]:
    """For the usual letters of a count, and for what is rounded or is an exponent."""
    counts = [part.args[-1] for part in subterms(goal) if part.op in (Op.POW, Op.FLOOR, Op.CEIL)]
    counted = {name for count in counts for name in count.free}
    return [
        Condition(make(Op.EQ, [name, make(Op.FLOOR, [name])]), rf"{text} \in \mathbb{{Z}}")
        for name, text in symbols
        if name.sort is Sort.REAL and (text in "ijkmn" or (name in counted and not _FRACTIONS.match(text)))
    ]


def _symmetric(problem: Problem) -> list[Condition]:
    """For the matrix of a quadratic form, unless the link transposes it."""
    parts = list(subterms(problem.goal))
    products = (part.args for part in parts if part.op is Op.DOT and part.args[1].op is Op.MATMUL)
    matrices = [right.args[0] for left, right in products if right.args[1:] == (left,)]
    texts = {name: problem.work.symbols.written.get(name) for name in matrices if name.op is Op.VAR}
    return [
        Condition(make(Op.SYMMETRIC, [name]), rf"{text} = {{{text}}}^\top")
        for name, text in texts.items()
        if text and make(Op.TRANSPOSE, [name]) not in parts
    ]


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


def _of_either_sign(problem: Problem) -> Iterator[Term]:
    """The symbols that the author takes to be negative at times, as bars round one show."""
    for part in subterms(problem.goal, *(one.term for one in problem.assumptions)):
        is_normal = part.op is Op.DISTRIBUTED and part.args[1].op is Op.NORMAL
        is_below = part.op in (Op.LT, Op.LE) and part.args[1] is ZERO and part.random
        is_centred = part.op is Op.EQ and part.args[1] is ZERO and part.args[0].op is Op.EXPECTATION
        if part.op is Op.ABS or is_normal or is_below or is_centred:
            value = part.args[0].args[0] if is_centred else part.args[0]
            yield value.args[0] if value.op is Op.APPLY else value


def offers(problem: Problem) -> Iterator[list[Condition]]:
    """Sets of conditions to try, each of which can hold together."""
    definitions = dict(filter(None, (_definition(one.term) for one in problem.assumptions)))
    own = list(free_names([problem.goal]))
    # A symbol that is defined has the sign that its definition gives it.
    underlying = free_names([definitions[name] for name in own if name in definitions])
    settled = {*definitions, *_of_either_sign(problem)}
    names = [name for name in dict.fromkeys([*own, *underlying]) if name not in settled]
    texts = {name: problem.work.symbols.written.get(name) for name in names if _is_numeric(name)}
    bound = {name.text for part in parts_of(problem.link) for name in part.bound}
    symbols = [(name, text) for name, text in texts.items() if text and text not in bound][:_MOST_SYMBOLS]
    symmetric = _symmetric(problem)
    if not (symbols or symmetric) or problem.limit or _is_a_condition(problem.link):
        return
    positive = [_positive(name, text, problem) for name, text in symbols]
    yield positive + symmetric
    sided = []
    for (name, text), sign in zip(symbols, positive, strict=True):
        if _FRACTIONS.match(text) and name.sort is not Sort.INT:
            sided += [sign, _condition(name, text, Op.LE, ONE)]
        else:
            may_vanish = sign.weaker is None
            sided.append(
                sign if name.sort is Sort.FUNCTION or may_vanish else _condition(name, text, Op.GE, ONE)
            )
    sided += _whole(symbols, problem.goal)
    if sided != positive:
        yield sided + symmetric
