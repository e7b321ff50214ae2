"""Terms in the paper's notation. One that the paper does not have is modelled on one that it has."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from evoproof.language import IllTyped, Op, Sort, Term
from evoproof.language.operators import RELATIONS
from evoproof.language.terms import make, variable
from evoproof.latex.expressions.model import (
    HOLE,
    NOTHING,
    Expr,
    Head,
    function,
    joined,
    negative,
    number,
    parts_of,
    plain,
    unknown,
)
from evoproof.latex.expressions.writing import written
from evoproof.latex.meaning.conventions import past_of
from evoproof.latex.steps.problems import Problem
from evoproof.latex.typesetting import typeset

_FIRST_STAND_IN = 0xE000  # characters for private use, which no formula has


def in_notation(problem: Problem, term: Term) -> str:
    """LaTeX for any term over the problem's names, without the paper's macros."""
    return written(Notation(problem).expr(term))


def edited_link(problem: Problem, show: Term) -> Expr | None:
    """The link with its goal changed to `show`."""
    link, goal = problem.link, problem.goal
    if show.op is not goal.op and {show.op, goal.op} <= set(RELATIONS):
        link, show = replace(link, text=show.op.record.latex), make(goal.op, show.args)
    edited = Notation(problem).like(link, goal, show)
    return edited and _without_the_past(edited)


def _without_the_past(expr: Expr) -> Expr:
    """A bare mean may have been taken given the steps before, which the source does not say."""
    if expr.text == past_of(NOTHING).text:
        return NOTHING
    return replace(expr, args=tuple(map(_without_the_past, expr.args))) if expr.args else expr


class Notation:
    def __init__(self, problem: Problem) -> None:
        self.letters = problem.work.symbols.written
        # A row has the same term as its vector, and cannot stand in for it.
        self.known = {
            term: [expr for expr in exprs if expr.head is not Head.TRANSPOSE or expr.args[0] not in exprs]
            for term, exprs in problem.work.notation.items()
        }

    def expr(self, term: Term) -> Expr:
        if term.op is Op.NUM:
            return _numeral(term)
        if term in self.known:
            return self.known[term][0]
        if term.op is Op.VAR:
            return plain(self.letters.get(term, typeset(term)).replace(HOLE, r"\cdot"))
        return self._arithmetic(term) or self._modelled(term) or self._standard(term)

    def like(self, model: Expr, old: Term, new: Term) -> Expr | None:
        """`model`, which means `old`, with the parts changed in which `new` differs. None if that fails."""
        if old is new:
            return model
        pairs = self._paired({part for arg in model.args for part in parts_of(arg)}, old, new)
        if pairs is None:
            return None
        meanings = {expr: part for part, _ in pairs for expr in self.known[part]}
        waiting: dict[Term, list[Term]] = defaultdict(list)
        for part, other in pairs:
            waiting[part].append(other)

        def changed(expr: Expr) -> Expr:
            if expr in meanings and waiting[meanings[expr]]:
                other = waiting[meanings[expr]].pop(0)
                return self.like(expr, meanings[expr], other) or self.expr(other)
            return replace(expr, args=tuple(map(changed, expr.args))) if expr.args else expr

        result = replace(model, args=tuple(map(changed, model.args)))
        if result.head is Head.TIMES and result.args[0].head is Head.NEGATIVE:
            result = _product(result.args)
        is_complete = all(other is part for part, others in waiting.items() for other in others)
        return result if is_complete else None

    def _paired(self, present: Collection[Expr], old: Term, new: Term) -> list[tuple[Term, Term]] | None:
        """The largest parts of `old` that are written out, each with what `new` has in its place."""
        if (old.op, old.value, len(old.args)) != (new.op, new.value, len(new.args)):
            return None
        pairs = []
        for place, (part, other) in enumerate(zip(old.args, new.args, strict=True)):
            if place == 1 and old.op.record.binds:
                if part is not other:
                    return None
            elif any(expr in present for expr in self.known.get(part, ())):
                pairs.append((part, other))
            elif (inner := self._paired(present, part, other)) is not None:
                pairs += inner
            else:
                return None
        return pairs

    def _arithmetic(self, term: Term) -> Expr | None:
        if term.op not in (Op.ADD, Op.NEG, Op.MUL, Op.MATMUL, Op.DIV, Op.POW, Op.MATPOW):
            return None
        args = tuple(map(self.expr, term.args))
        match term.op:
            case Op.ADD:
                return Expr(Head.ADD, args)
            case Op.NEG:
                return negative(args[0])
            case Op.DIV:
                return Expr(Head.DIVIDE, args)
            case Op.POW | Op.MATPOW:
                return Expr(Head.POWER, args)
        return _product(args)

    def _modelled(self, term: Term) -> Expr | None:
        def differences(model: Term) -> int:
            return sum(own is not other for own, other in zip(model.args, term.args, strict=True))

        models = [other for other in self.known if other.op is term.op and len(other.args) == len(term.args)]
        for model in sorted(models, key=differences):
            if expr := self.like(self.known[model][0], model, term):
                return expr
        return None

    def _standard(self, term: Term) -> Expr:
        args = tuple(map(self.expr, term.args))
        match term.op:
            case Op.TRANSPOSE:
                return Expr(Head.TRANSPOSE, args)
            case Op.INV:
                return Expr(Head.POWER, (*args, negative(number(1))))
            case Op.OUTER:
                return _product((args[0], Expr(Head.TRANSPOSE, args[1:])))
            case Op.ABS:
                return Expr(Head.BARS, args)
            case Op.NORM:
                return Expr(Head.NORM, args)
            case Op.SQRT | Op.FACTORIAL:
                return function(term.op, *args)
            case Op.SUM | Op.PROD | Op.SUP | Op.INF if len(args) == 4:
                return Expr(Head.RANGED, (args[0], *args[2:]), term.op, args[1:2])
        return _typeset_round(term, args)


def _numeral(term: Term) -> Expr:
    top, bottom = abs(term.value).as_integer_ratio()
    size = number(top) if bottom == 1 else Expr(Head.DIVIDE, (number(top), number(bottom)))
    return negative(size) if term.value < 0 else size


def _product(args: tuple[Expr, ...]) -> Expr:
    if args[0].head is Head.NEGATIVE:
        return negative(_product((*args[0].args, *args[1:])))
    return joined(
        Head.TIMES, (one for arg in args for one in (arg.args if arg.head is Head.TIMES else [arg]))
    )


def _typeset_round(term: Term, args: tuple[Expr, ...]) -> Expr:
    """The operation as reports write it, round its arguments as the paper does."""
    marks = {chr(_FIRST_STAND_IN + place): arg for place, arg in enumerate(args)}
    stand_ins = [
        variable(mark, arg.type) if arg.free and arg.sort is not Sort.INFINITE else arg
        for mark, arg in zip(marks, term.args, strict=True)
    ]
    try:
        text = typeset(make(term.op, stand_ins, term.value))
    except IllTyped:
        text = typeset(term)
    template = "".join(HOLE if letter in marks else letter for letter in text)
    return unknown(template, *(marks[letter] for letter in text if letter in marks))
