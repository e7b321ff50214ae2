"""Words that an author typed as separate letters: `Var(X)`, `nnz(A)`."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from evoproof.latex.expressions.habits import bracket_of, holds_arguments
from evoproof.latex.formula.tree import BigOperator, Node, Symbol

_STANDARD = {"Var", "Cov", "Pr", "log", "ln", "exp", "sin", "cos", "max", "min", "det", "Tr", "tr", "sgn"}


def _is_letter(node: Node) -> bool:
    return (
        isinstance(node, Symbol) and node.name.isalpha() and node.name.isascii() and node.font in ("", "rm")
    )


def _word_at_end(factors: list[Node], following: Node, *, alone: bool) -> int:
    """How many of the last factors spell the name of a function."""
    run: list[Symbol] = []
    for factor in reversed(factors):
        is_blackboard = isinstance(factor, Symbol) and factor.name == "V"
        if not isinstance(factor, Symbol) or not (_is_letter(factor) or is_blackboard):
            break
        run.insert(0, factor)
    for start in range(len(run) - 1):
        word = "".join(letter.name for letter in run[start:])
        if word in _STANDARD and (word == "Var" or not alone):
            return len(run) - start
    is_tight = all(
        left.span.end == right.span.start or left.span == right.span for left, right in pairwise(run)
    )
    is_italic = (
        all(not letter.font for letter in run) and len({letter.name.islower() for letter in run[1:]}) == 1
    )
    return (
        len(run)
        if len(run) > 2 and is_tight and is_italic and holds_arguments(following) and not alone
        else 0
    )


def with_words(factors: tuple[Node, ...], *, alone: bool) -> list[Node]:
    """Also without a full stop that stands among them."""
    done: list[Node] = []
    for factor in factors:
        if bracket_of(factor) and (count := _word_at_end(done, factor, alone=alone)):
            word = "".join(letter.name for letter in done[-count:] if isinstance(letter, Symbol))
            done[-count:] = [Symbol(word, "rm")]
        if done[-1:] == [Symbol("arg", "rm")] and isinstance(factor, BigOperator):
            done[-1] = replace(factor, name=f"arg{factor.name}")
        elif factor != Symbol(".") or not done:
            done.append(factor)
    return done
