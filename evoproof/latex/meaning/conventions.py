"""What papers take for granted without saying so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from evoproof.latex.expressions.model import Expr, Head, for_all, parts_of, replaced, shifted
from evoproof.latex.meaning.types import Types


def known_iterates(exprs: Sequence[Expr], types: Types) -> Iterator[Expr]:
    """Where the mean at step k is taken of `x_{k+1}`, `x_k` is known at step k."""
    moments = dict.fromkeys(part for expr in exprs for part in parts_of(expr) if part.head is Head.MOMENT)
    found = {}
    for moment in moments:
        given = moment.args[-1]
        steps = [name for name in given.free if name.text in types.whole]
        is_field = given.head is Head.FIELD or (given.head is Head.NAME and "mathcal" in given.text)
        if not is_field or len(steps) != 1:
            continue
        following = shifted(steps[0], 1)
        for name in parts_of(moment.args[0]):
            if (
                name.head is Head.NAME
                and name.args == (following,)
                and name.text not in given.symbols
                and name.text in types.random
            ):
                found[replaced(name, {following: steps[0]}), given] = steps
    for pair, steps in found.items():
        yield for_all(steps, Expr(Head.PROPERTY, pair, "known"))
