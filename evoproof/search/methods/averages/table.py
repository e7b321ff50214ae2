"""The tactics for expectations and probabilities."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from evoproof.kernel.goal import Goal
from evoproof.search.engine.oracle import Oracle, Tactic
from evoproof.search.engine.plan import Plan
from evoproof.search.methods.averages import (
    expectations,
    inclusions,
    moments,
    noise,
    proving,
    recurrences,
    scalars,
    tangents,
)

TACTICS = (
    Tactic("laws, independence and conditioning", -0.35, proving.evaluate, shadow=2),
    Tactic("laws, independence and conditioning", 0.6, partial(proving.evaluate, last_resort=True)),
    Tactic("means given an event", -0.4, inclusions.as_products, shadow=1),
    Tactic("an estimate as its mean plus noise", -0.4, noise.centred, shadow=1),
    Tactic("comparing events", -0.45, inclusions.between_events),
    Tactic("taking expectations", -0.4, recurrences.on_average, shadow=1.5),
    Tactic("conditional means", 0.1, inclusions.under_conditional_means),
    Tactic("the union bound", 0.15, inclusions.by_a_union),
    Tactic("naming random numbers", 0.05, scalars.as_random_numbers),
    Tactic("single outcomes", 0.0, expectations.directly),
    Tactic("events of probability 0", 0.1, expectations.null_sets),
    Tactic("moments", 0.1, partial(moments.moments, split_cells=False)),
    Tactic("pointwise inequalities", 0.3, tangents.tangents),
    Tactic("pointwise inequalities", 0.5, tangents.bounds),
    Tactic("moments on events", 0.2, partial(moments.moments, split_cells=True)),
    Tactic("moments", 2.0, partial(moments.moments, split_cells=False, patient=True)),
    Tactic("moments on events", 2.5, partial(moments.moments, split_cells=True, patient=True)),
)


def short_plans(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    """What the sign oracle tries for what is known, independent or finite."""
    return proving.short_plans(oracle, goal)
