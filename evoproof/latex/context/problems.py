"""What a star means in a paper that sets out to minimise one function."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from evoproof.latex.context.facts import Fact
from evoproof.latex.context.passages import Passage
from evoproof.latex.context.sentences import Role
from evoproof.latex.expressions.model import NOTHING, Expr, Head, relation
from evoproof.latex.expressions.writing import lifted

_OPTIMAL = r"\b(?:optimal (?:\w+ )?(?:solution|point|value)|optimum|minimi[sz]er|minimum|infimum)"
_OTHER = r"\b(?:local|true|population|stationary|approximate|empirical|dual)"


def _problem(expr: Expr | None) -> Expr | None:
    problem = (expr.listed[0] if expr.listed and expr.head is Head.RELATION else expr) if expr else NOTHING
    if problem.head is not Head.OVER or problem.text != "inf":
        return None
    call = problem.args[0]
    return problem if call.head is Head.NAME and call.args == problem.bound and call.calls == 1 else None


def starred(passages: Sequence[Passage]) -> Iterator[tuple[Fact, Passage]]:
    """Definitions of `x^*` and `f^*`, in a paper with one problem, unless its words say otherwise."""
    mentions = [(mention, passage) for passage in passages for mention in passage.mentions]
    posed = [
        (found, *pair) for pair in mentions if pair[1].is_running_text and (found := _problem(pair[0].expr))
    ]
    if len({problem for problem, _, _ in posed}) != 1:
        return
    problem, mention, home = posed[0]
    point, call = problem.bound[0], problem.args[0]
    argmin = replace(problem, text="argmin")
    values = {
        replace(point, text=f"{point.text}^{{*}}"): replace(lifted(argmin, [point]), listed=(argmin,)),
        Expr(Head.NAME, text=f"{call.text.partition('(')[0]}^{{*}}", letter=call.letter): problem,
    }
    # Where there are estimates, the star may mark the truth.
    is_usual = point.text in ("x", "w") and not any(
        name.text.startswith(rf"\hat{{{point.text}}}")
        for one, _ in mentions
        if one.expr
        for name in one.expr.free
    )
    for name, value in values.items():
        words = [one.lead[-60:] + one.trail[:60] for one, _ in mentions if one.expr == name]
        is_optimal = any(re.search(_OPTIMAL, said) for said in words) or (is_usual and not words)
        if is_optimal and not any(re.search(_OTHER, said) for said in words):
            yield Fact(relation(name, ":=", value), mention, Role.DEFINITION, home.scope.end), home
