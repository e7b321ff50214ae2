"""The rules of proof. Each takes a goal and some arguments, and returns goals that together imply it."""

from evoproof.kernel.rules import (
    analysis,
    expectations,
    extrema,
    growth,
    inequalities,
    information,
    integrals,
    logic,
    sums,
    vectors,
)
from evoproof.kernel.rules.registry import RULES, apply_rule

__all__ = [
    "RULES",
    "analysis",
    "apply_rule",
    "expectations",
    "extrema",
    "growth",
    "inequalities",
    "information",
    "integrals",
    "logic",
    "sums",
    "vectors",
]
