"""Where a proved claim has room: the assumptions that it can do without, and the points of equality."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from evoproof.advice.proposals import comparisons
from evoproof.language import Claim, Term, links, parse_term
from evoproof.language.operators import Op
from evoproof.language.terms import make
from evoproof.language.types import INT, REAL
from evoproof.search import decide

_STRICT = {Op.LE: Op.LT, Op.GE: Op.GT}
_POINTS_PER_LINK = 3


def unneeded_assumptions(claim: Claim, *, seconds: float = 10) -> list[Term]:
    """Assumptions, or links of a chained one, that can all be dropped: the claim is proved without them."""
    kept = [link for formula in claim.assume for link in links(formula)]
    share = 1 / max(1, len(kept))
    dropped: list[Term] = []
    for link in reversed(list(kept)):
        rest = list(kept)
        rest.remove(link)
        if decide(replace(claim, assume=tuple(rest)), seconds=seconds, share=share).verdict == "proved":
            kept, dropped = rest, [link, *dropped]
    return dropped


def tight_points(claim: Claim, *, seconds: float = 10) -> list[dict[str, Any]]:
    """A few points where a proved `<=` or `>=` is an equality: the counterexamples to its strict form."""
    weak = [link for link in comparisons(claim.show) if link.op in _STRICT and claim.limit is None]
    found: list[dict[str, Any]] = []
    for link in weak:
        strict = replace(claim, show=make(_STRICT[link.op], link.args))
        for _ in range(_POINTS_PER_LINK):
            judgement = decide(strict, seconds=seconds, share=1 / (len(weak) * _POINTS_PER_LINK)).judgement
            if judgement is None or judgement.witness is None or judgement.verdict != "refuted":
                break
            if judgement.witness not in found:
                found.append(judgement.witness)
            names = [name for name in claim.names if name in link.free]
            if not names or any(name.type not in (REAL, INT) for name in names):
                break
            elsewhere = [make(Op.NE, [name, parse_term(judgement.witness[name.value])]) for name in names]
            strict = replace(
                strict, assume=(*strict.assume, make(Op.OR, elsewhere) if names[1:] else elsewhere[0])
            )
    return found
