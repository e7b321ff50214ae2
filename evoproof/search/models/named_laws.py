"""Points at which each random name has the law that the claim gives it, and all are independent."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.formulas import both, conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.language import Claim
from evoproof.language.operators import Op
from evoproof.language.printing import text
from evoproof.language.terms import Term, make, subterms
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.display import plain
from evoproof.search.forms.shapes import is_scalar
from evoproof.search.methods.averages.bounding import Bounding
from evoproof.search.methods.averages.knowledge import has_means
from evoproof.search.methods.averages.laws import has_head
from evoproof.search.methods.averages.proving import settle
from evoproof.search.models.numbers import Hunt

_EFFORT = (100_000, 250_000)


def _laws(claim: Claim, goal: Goal) -> dict[Term, Term] | None:
    """One law for each random name, if the assumptions give it one and the other names are numbers."""
    laws = {
        (part.args[0].args[0] if part.args[0].op is Op.APPLY else part.args[0]): part.args[1]
        for part in subterms(*goal.given)
        if part.op is Op.DISTRIBUTED and part.args[1].free <= goal.free
    }
    is_complete = all(name in laws if name.random else is_scalar(name) for name in claim.names)
    return laws if laws and is_complete else None


def _in_numbers(oracle: Oracle, goal: Goal, names: list[Term]) -> Goal:
    """With the value of each mean, where those values are independent."""
    independence = [make(Op.INDEPENDENT, [name]) for name in names if name.kind.result]
    independence += [make(Op.INDEPENDENT, names)] if names[1:] else []
    known = Bounding(oracle, goal.assuming(*independence), settle)
    known.is_last_resort = True
    *given, show = (known.expanded(h) if has_means(h) else h for h in (*goal.given, goal.show))
    show = both(*(part for part in conjuncts(show) if not has_head(part, Op.FINITE)))
    require(is_scalar(show), "a mean has no known value")
    return Goal.of(filter(is_scalar, given), show)


def points(oracle: Oracle, claim: Claim, goal: Goal, depth: int) -> Iterator[dict[str, Any]]:
    """Values at which `goal`, a goal of the claim, fails."""
    laws = _laws(claim, goal) if depth < len(_EFFORT) else None
    found = []
    with suppress(ProofError, RecursionError), oracle.effort.at_most(_EFFORT[depth] if laws else 0):
        if laws is not None:
            numbers = _in_numbers(oracle, goal, [name for name in claim.names if name.random])
            hunt = Hunt(numbers, [name for name in claim.names if not name.random], oracle.effort)
            for values in islice(chain(hunt.briefly(), hunt.found(0) if depth else ()), 1):
                own = {name: text(plain(value)) for name, value in values.items()}
                point = {name: {"law": text(plain(put(law, values)))} for name, law in laws.items()} | own
                found.append({name.value: point[name] for name in claim.names})
    yield from found
