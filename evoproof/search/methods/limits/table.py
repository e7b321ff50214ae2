"""The tactics for O-terms and for unknown functions of a name that grows."""

from __future__ import annotations

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.search.engine.oracle import Oracle, Tactic
from evoproof.search.engine.plan import Plan
from evoproof.search.methods.limits import absorbing, o_terms

CLEAN_UPS = (o_terms.any_functions, o_terms.settle_choices)
_SHORT = (
    Tactic("choices of O-terms", 0.01, o_terms.choose_functions),
    Tactic("connectives", 0.05, absorbing.last_option),
    Tactic("textbook bounds", 0.05, absorbing.near_one, shadow=1),
    Tactic("absorbing O-terms", 0.1, absorbing.absorbed, shadow=1),
    Tactic("growth rates", 0.15, absorbing.composed),
    Tactic("growth rates", 0.25, absorbing.at_one_value),
)
TACTICS = (*_SHORT, Tactic("choices of O-terms", 0.02, o_terms.large_constants))
_EFFORT_FOR_A_CHOICE, _EFFORT_FOR_A_RATE = 600_000, 100_000
# Short proofs ask for one another, so the outermost one sets the effort at which they all stop.
_stops: WeakKeyDictionary[Oracle, int] = WeakKeyDictionary()


def short_plans(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    if (plan := o_terms.any_functions(oracle, goal)) is not None:
        yield plan
        return
    if goal.show.op not in (Op.EVENTUALLY, Op.ASYMPTOTICALLY, Op.SOME):
        return
    is_outermost = oracle not in _stops
    most = _EFFORT_FOR_A_CHOICE if goal.show.op is Op.SOME else _EFFORT_FOR_A_RATE
    stop = _stops.setdefault(oracle, oracle.effort.spent + most)
    try:
        for tactic in _SHORT:
            if oracle.effort.spent < stop:
                yield from (plan for _, plan in tactic.propose(oracle, goal))
    finally:
        if is_outermost:
            del _stops[oracle]
