"""Random arguments for any rule, chosen by the kinds that the table of rules gives for it."""

from __future__ import annotations

import inspect
import re
import sys
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

from evoproof.kernel import ProofError
from evoproof.kernel.facts import FACTS
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal
from evoproof.kernel.rules import RULES
from evoproof.kernel.rules.registry import _is as is_of_kind
from evoproof.language import parse_term
from evoproof.language.sorts import mismatch
from evoproof.language.terms import Sort, Term, make, subterms, variable

_CONSTANTS = ["0", "1", "-1", "2", "1/2", "inf", "0 < 1", "1 < 0", "1/0"]
_JOINS = {"add": 2, "mul": 2, "div": 2, "neg": 1, "ge": 2, "gt": 2, "eq": 2, "not": 1, "E": 1, "floor": 1}
_SORTS = [*[Sort.REAL, Sort.INT] * 4, Sort.VECTOR, Sort.RANDOM]


class NoArgument(Exception):
    """Nothing at hand is of the kind."""


@cache
def _made_up(module: str) -> list[str]:
    """The names that a module of the kernel makes up, and so may take to be unused."""
    return sorted(
        set(re.findall(r'\b(?:fresh|variable)\w*\("([^"]+)"', inspect.getsource(sys.modules[module])))
    )


@cache
def _made_up_anywhere() -> list[str]:
    return [
        name
        for module in sorted(sys.modules)
        if module.startswith("evoproof.kernel.")
        for name in _made_up(module)
    ]


class Arguments:
    """Terms come from the goal, from a few constants and names that may clash, and from joining those."""

    def __init__(self, random: Random, goal: Goal, rule: str) -> None:
        self.random = random
        parts = list(subterms(goal.show, *goal.given))
        own_names = [part for part in parts if part.op == "var"]
        spellings = [*_made_up_anywhere(), "#1", "#2", *(name.value for name in own_names)]
        near = _made_up(RULES[rule].function.__module__) or spellings
        strangers = [
            variable(random.choice(names), random.choice(_SORTS)) for names in [near, near, spellings]
        ]
        self.constants = [normal(parse_term(source)) for source in _CONSTANTS]
        self.pools = [parts, [*goal.given, goal.show], own_names, strangers, self.constants]
        self.pools.append(self._joined([*parts, *own_names, *strangers, *self.constants]))

    def _joined(self, terms: list[Term]) -> list[Term]:
        joined = []
        for op, count in _JOINS.items():
            parts = tuple(self.random.choices(terms, k=count))
            if mismatch(op, parts) is None:
                with suppress(ProofError):
                    joined.append(normal(make(op, parts)))
        return joined

    def of(self, kind: Any) -> Any:
        random = self.random
        if isinstance(kind, tuple):
            return tuple(map(self.of, kind))
        if isinstance(kind, list):
            return tuple(self.of(kind[0]) for _ in range(random.choice([0, 1, 1, 1, 2, 2, 3])))
        if isinstance(kind, set):
            return random.choice(sorted(kind, key=str))
        if isinstance(kind, type):
            return random.choice({bool: [False, True], int: [-1, 0, 1, 2, 3], str: list(FACTS)}[kind])
        # What few kinds allow, such as infinity, is a corner that the rule must think of.
        corners = [
            term for term in self.constants if is_of_kind(kind, term) and not is_of_kind("number", term)
        ]
        if corners and random.random() < 0.25:
            return random.choice(corners)
        for pool in random.sample(self.pools, len(self.pools)):
            if fitting := [term for term in pool if is_of_kind(kind, term)]:
                return random.choice(fitting)
        raise NoArgument
