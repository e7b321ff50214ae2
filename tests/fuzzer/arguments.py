"""Random arguments for any rule, chosen by the kinds that the table of rules gives for it."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from random import Random
from typing import Any

from evoproof.kernel import ProofError
from evoproof.kernel.facts import FACTS, readings
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal, put
from evoproof.kernel.rules import RULES
from evoproof.kernel.rules.registry import _is as is_of_kind
from evoproof.language import IllTyped, Op, parse_term
from evoproof.language.operators import BINDERS
from evoproof.language.terms import Term, make, ordered, subterms, variable
from evoproof.language.types import INT, REAL, VECTOR, Sort

_CONSTANTS = ["0", "1", "-1", "2", "1/2", "inf", "0 < 1", "1 < 0", "1/0"]
_JOINS = {Op.ADD: 2, Op.MUL: 2, Op.DIV: 2, Op.NEG: 1, Op.GE: 2, Op.GT: 2, Op.EQ: 2, Op.NOT: 1, Op.FLOOR: 1}
_TYPES = [*[REAL, INT] * 4, VECTOR, REAL.with_randomness(True)]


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
        own_names = [part for part in parts if part.op is Op.VAR]
        spellings = [*_made_up_anywhere(), "#1", "#2", *(name.value for name in own_names)]
        near = _made_up(RULES[rule].function.__module__) or spellings
        strangers = [
            variable(random.choice(names), random.choice(_TYPES)) for names in [near, near, spellings]
        ]
        self.constants = [normal(parse_term(source)) for source in _CONSTANTS]
        self.pools = [parts, [*goal.given, goal.show], own_names, strangers, self.constants]
        self.pools.append(self._joined([*parts, *own_names, *strangers, *self.constants]))
        self.pools.append(self._opened(parts, goal, [*strangers, *ordered(goal.free)]))
        self.pools.append([part for part in parts if part.op in BINDERS])
        self.fact = ""
        self.show = goal.show
        self.pairs: list[tuple[Term, ...]] = []

    def draw(self, kinds: tuple[Any, ...]) -> Any:
        self.fact, self.pairs = "", []
        return self.of(kinds)

    def _joined(self, terms: list[Term]) -> list[Term]:
        joined = []
        for op, count in _JOINS.items():
            with suppress(ProofError, IllTyped):
                joined.append(normal(make(op, self.random.choices(terms, k=count))))
        return joined

    def _opened(self, parts: list[Term], goal: Goal, names: list[Term]) -> list[Term]:
        """Parts of the bodies of binders, with other names for the bound ones."""
        free, opened = goal.free, []
        inner = [part for part in parts if part.args and not part.free <= free]
        for part in self.random.sample(inner, min(4, len(inner))):
            values = {}
            for bound in ordered(part.free - free):
                values[bound] = self.random.choice(
                    [name for name in names if name.kind is bound.kind] or [bound]
                )
            with suppress(ProofError, IllTyped):
                opened.append(put(part, values))
        return opened

    def of(self, kind: Any) -> Any:
        random = self.random
        if isinstance(kind, tuple):
            drawn = tuple(map(self.of, kind))
            if len(drawn) == 2 and all(isinstance(part, Term) for part in drawn):
                self.pairs.append(drawn)
            return drawn
        if kind is str:
            self.fact = random.choice(list(FACTS))
            return self.fact
        if isinstance(kind, list):
            return self._list(kind[0])
        if isinstance(kind, set):
            return random.choice(sorted(kind, key=str))
        if isinstance(kind, type):
            return random.choice([False, True] if kind is bool else [-1, 0, 1, 2, 3])
        if self.pairs and random.random() < 0.6 and is_of_kind(kind, rest := self._remainder()):
            return rest
        # What few kinds allow, such as infinity, is a corner that the rule must think of.
        corners = [
            term for term in self.constants if is_of_kind(kind, term) and not is_of_kind("number", term)
        ]
        if corners and random.random() < 0.25:
            return random.choice(corners)
        return self._term(partial(is_of_kind, kind))

    def _remainder(self) -> Term:
        """The conclusion's term less the products of the pairs so far, for rules that need an identity."""
        rest = _compared(self.show)
        try:
            for pair in self.pairs:
                rest = make(Op.ADD, [rest, make(Op.NEG, [make(Op.MUL, map(_compared, pair))])])
        except IllTyped:
            raise NoArgument from None
        return normal(rest)

    def _list(self, kind: Any) -> tuple[Any, ...]:
        """A list after the name of a fact holds its values, which are mostly of the right sorts."""
        fact, self.fact = self.fact, ""
        if fact and self.random.random() < 0.9:
            names = self.random.choice(readings(fact)).names
            return tuple(self._term(partial(_is_like, name)) for name in names)
        return tuple(self.of(kind) for _ in range(self.random.choice([0, 1, 1, 1, 2, 2, 3])))

    def _term(self, fits: Callable[[Term], bool]) -> Term:
        for pool in self.random.sample(self.pools, len(self.pools)):
            if fitting := list(filter(fits, pool)):
                return self.random.choice(fitting)
        raise NoArgument


def _compared(term: Term) -> Term:
    """What a comparison compares with 0; any other term stands for itself."""
    return _compared(term.args[0]) if term.sort is Sort.FORMULA and term.args else term


def _is_like(name: Term, term: Term) -> bool:
    return term.sort is name.sort or {term.kind, name.kind} == {REAL, INT}
