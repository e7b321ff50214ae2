"""An assumption about one value of a function, where its author probably meant all of them."""

from __future__ import annotations

from evoproof.language import Claim
from evoproof.language.operators import Op
from evoproof.language.terms import Term, ordered, subterms
from evoproof.language.types import INT


def hint_of_all(claim: Claim) -> str | None:
    """For a refuted claim whose conclusion uses a function at a place that no assumption mentions."""
    mentioned = _calls(*claim.assume)
    unreached = {call.args[0] for call in _calls(claim.show) if call not in mentioned}
    for formula in (formula for formula in claim.assume if not any(map(_is_all, subterms(formula)))):
        places = [place for call in _calls(formula) if call.args[0] in unreached for place in call.args[1:]]
        for name in ordered(formula.free):
            own = [place for place in places if name in place.free]
            if own and name.kind.result is None and not name.random and name.value != claim.limit:
                is_index = name.type is INT or any(_is_a_step_from(name, place) for place in own)
                span = ", 0, inf" if is_index else f": {name.type}"
                written = claim.text(formula)
                return (
                    f"`{written}` is assumed for one value of `{name.value}` only."
                    f" For every value, assume `all({written}, {name.value}{span})`."
                )
    return None


def _calls(*formulas: Term) -> list[Term]:
    return [part for part in subterms(*formulas) if part.op is Op.APPLY]


def _is_all(term: Term) -> bool:
    return term.op is Op.ALL


def _is_a_step_from(name: Term, place: Term) -> bool:
    return place.op is Op.ADD and place.free == {name}
