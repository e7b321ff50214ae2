"""A proof under construction."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from evoproof.kernel.goal import Goal
from evoproof.kernel.proofs import Proof
from evoproof.kernel.rules import apply_rule


class Plan:
    """Some rules applied to a goal. The goals at its leaves are its holes."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.step: tuple[str, tuple[Any, ...]] | None = None
        self.premises: list[Plan] = []

    def apply(self, rule: str, *arguments: Any) -> Plan:
        """Apply a kernel rule here, and return its last premise, which carries the argument on."""
        self.premises = [Plan(goal) for goal in apply_rule(rule, self.goal, arguments)]
        self.step = rule, arguments
        return self.premises[-1] if self.premises else self

    def close(self, rule: str, *arguments: Any) -> Plan:
        """End with a rule that has no premises and that the search has just seen succeed."""
        self.step = rule, arguments
        return self

    def leaves(self) -> Iterator[Plan]:
        if self.step is None:
            yield self
        for premise in self.premises:
            yield from premise.leaves()

    def last(self) -> Plan:
        """The end of the line of last premises."""
        return self.premises[-1].last() if self.premises else self

    def holes(self) -> Iterator[Goal]:
        return (leaf.goal for leaf in self.leaves())

    def finished(self, proof_of: Callable[[Goal], Proof]) -> Proof:
        if self.step is None:
            return proof_of(self.goal)
        return Proof(*self.step, tuple(premise.finished(proof_of) for premise in self.premises))


def by(goal: Goal, rule: str, *arguments: Any) -> Plan:
    plan = Plan(goal)
    plan.apply(rule, *arguments)
    return plan
