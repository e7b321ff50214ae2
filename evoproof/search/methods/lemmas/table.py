"""The tactics for goals of any type."""

from __future__ import annotations

from functools import partial

from evoproof.search.engine.oracle import Tactic
from evoproof.search.methods.lemmas import chaining, descending, ranging, rewriting

_CHEAP = (
    Tactic("hypotheses and facts", 0.0, partial(chaining.chain, patient=False), shadow=1),
    Tactic("definitions", 0.0, descending.unfold, shadow=1),
    Tactic("definitions", 0.01, rewriting.inside_binders, shadow=0.5),
    Tactic("derivatives", -0.01, descending.differentiate, shadow=1.5),
    Tactic("powers of both sides", 0.25, descending.square_norms, shadow=0.3, only_once=True),
    Tactic("hypotheses and facts", 0.3, descending.by_conclusion),
    Tactic("what the sides share", 0.35, descending.descend),
    Tactic("hypotheses and facts", 0.55, partial(chaining.chain, patient=True), shadow=1),
)
TACTICS = (
    *_CHEAP,
    Tactic("hypotheses and facts", 0.0, ranging.from_a_first_index, shadow=1.2),
    Tactic("hypotheses and facts", 0.9, chaining.all_instances),
    Tactic("examples", 0.1, descending.exhibit),
)
# Beside the tactics that know sequences and random numbers well, these come later.
LATER = tuple(tactic._replace(cost=tactic.cost + 0.6, shadow=0) for tactic in _CHEAP)
