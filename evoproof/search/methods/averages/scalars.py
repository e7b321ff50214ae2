"""A number that is computed from random vectors, matrices or sets, as a random number of its own."""

from __future__ import annotations

from evoproof.kernel.formulas import at_least
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import surely
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import fresh, subterms
from evoproof.language.types import NUMBERS
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import formulas_of, needs_lemmas
from evoproof.search.methods.reductions import dropping, is_opaque, mentions_randomness


def as_random_numbers(oracle: Oracle, goal: Goal) -> Proposals:
    """Tail bounds ask only for its sign and its moments."""
    inside = list(subterms(goal.show, opaque=BINDERS))
    if not any(part.op is Op.INDICATOR and part.random for part in inside):
        return
    atoms = [
        part
        for part in inside
        if part.random and part.sort in NUMBERS and not part.op.record.averages
        if is_opaque(part) and needs_lemmas(part)
    ]
    onward = plan = Plan(goal)
    for atom in (atom for atom in reversed(atoms) if atom in subterms(*formulas_of(onward.goal))):
        if atom.op.record.within[0] >= 0:
            onward = onward.apply("cut", surely(at_least(atom)))
        onward = onward.apply("generalise", fresh("Z", atom.type, onward.goal.free), atom)
    if atoms and not needs_lemmas(onward.goal.show):
        dropping(onward, [h for h in onward.goal.given if needs_lemmas(h) and mentions_randomness(h)])
        yield 0, plan
