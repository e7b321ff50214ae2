"""Random arguments for any rule, chosen by the kinds that the table of rules gives for it."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from evoproof.language.sorts import mismatch

from evoproof import kernel
from evoproof.kernel import ProofError
from evoproof.kernel.facts import FACTS
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal
from evoproof.kernel.rules.registry import _is as is_of_kind
from evoproof.language import parse_term
from evoproof.language.terms import Sort, Term, make, subterms, variable

_CONSTANTS = ["0", "0", "1", "-1", "2", "1/2", "inf", "inf", "0 < 1", "1 < 0", "1/0"]
_JOINS = {"add": 2, "mul": 2, "div": 2, "neg": 1, "ge": 2, "gt": 2, "eq": 2, "not": 1, "E": 1, "floor": 1}
_SORTS = (Sort.REAL, Sort.REAL, Sort.INT, Sort.INT, Sort.VECTOR, Sort.RANDOM)


class NoArgument(Exception):
    """Nothing at hand is of the kind."""


@cache
def kernel_names() -> list[str]:
    """The names that the kernel's source makes up, and so may take to be unused."""
    sources = (path.read_text("utf-8") for path in Path(kernel.__file__).parent.rglob("*.py"))
    return sorted(set(re.findall(r'\b(?:fresh|variable)\w*\("([^"]+)"', "\n".join(sources))))


class Arguments:
    """Terms come from the goal, from a few constants and names that may clash, and from joining those."""

    def __init__(self, random: Random, goal: Goal) -> None:
        self.random = random
        parts = list(subterms(goal.show, *goal.given))
        own_names = [part for part in parts if part.op == "var"]
        spellings = [*kernel_names(), *kernel_names(), "#1", "#2", *(name.value for name in own_names)]
        strangers = [variable(random.choice(spellings), random.choice(_SORTS)) for _ in range(4)]
        constants = [normal(parse_term(source)) for source in _CONSTANTS]
        self.pools = [parts, parts, [*goal.given, goal.show], own_names, strangers, constants]
        self.pools.append(self._joined([*parts, *own_names, *strangers, *constants]))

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
        for pool in random.sample(self.pools, len(self.pools)):
            if fitting := [term for term in pool if is_of_kind(kind, term)]:
                return random.choice(fitting)
        raise NoArgument
