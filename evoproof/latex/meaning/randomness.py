"""Which symbols are random. Whatever stands in a mean is, unless the paper shows otherwise."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from evoproof.latex.expressions.model import EQUALS, INDEX_LETTERS, NOTHING, Expr, Head, conjuncts, parts_of
from evoproof.latex.meaning.shapes import is_bold, is_capital, is_greek

_USUALLY_RANDOM = frozenset({*"gsuvwxyz", r"\xi", r"\zeta", r"\omega"})


def _names_at_one_outcome(expr: Expr) -> Iterator[Expr]:
    if expr.head is Head.NAME:
        yield expr
    if expr.head is not Head.MOMENT or expr.args[-1].head is Head.FIELD:
        for arg in expr.args:
            yield from _names_at_one_outcome(arg)


def names_outside(expr: Expr) -> Iterator[Expr]:
    if expr.head is Head.NAME:
        yield expr
    for arg in () if expr.head is Head.MOMENT else expr.args:
        yield from names_outside(arg)


def _is_index(name: Expr) -> bool:
    return name.is_plain and name.text.rstrip("'") in INDEX_LETTERS


class Randomness:
    """`declared` says of a symbol that it is random, that it is not, or nothing."""

    def __init__(self, exprs: Sequence[Expr]) -> None:
        self.moments: list[Expr] = []
        self.inside: dict[str, Expr] = {}
        self.averaged: set[str] = set()
        self.smooth: set[str] = set()
        self.indices: set[str] = set()
        # How many formulas have the symbol beside a mean, which is a number.
        self.beside = Counter[str]()
        for expr in exprs:
            self._study(expr)

    def _study(self, expr: Expr) -> None:
        parts = list(parts_of(expr))
        self.smooth.update(part.args[0].text for part in parts if part.head is Head.GRADIENT)
        for part in parts:
            self.indices.update(index.text for index in (*part.bound, *part.indices) if _is_index(index))
        moments = [part for part in parts if part.head is Head.MOMENT]
        if not moments:
            return
        self.moments += moments
        for moment in moments:
            self.inside.update((part.text, part) for part in parts_of(moment) if part.head is Head.NAME)
            if moment.args[-1].head is Head.FIELD:
                labels = moment.args[-1].args
                self.averaged.update(
                    name.text for name in labels if name.head is Head.NAME and not _is_index(name)
                )
        is_total = all(moment.args[-1] is NOTHING for moment in moments)
        running = {name.text for name in names_outside(expr) if name.is_plain or (is_total and name.free)}
        self.beside.update(running)

    def _is_fixed(self, name: Expr) -> bool:
        text = name.text
        if text in self.averaged or r"\sim" in text:
            return False
        if text in self.indices or text in self.smooth or self.beside[text] > 1:
            return True
        if not name.is_plain or not name.letter:
            return False
        if "^{*}" in text or re.search(r"_\{(?:\\?m(?:in|ax)|\\mathrm\{m(?:in|ax)\})\}", text):
            return True
        if is_capital(name) and not is_greek(name):
            return self.beside[text] > 0 and name.letter not in "XYZW"
        return name.letter not in _USUALLY_RANDOM and not is_bold(name) and r"\hat" not in text

    def solve(
        self,
        exprs: Sequence[Expr],
        declared: Callable[[str], bool | None],
        definitions: Sequence[tuple[Expr, Expr]],
    ) -> set[str]:
        """`exprs` are the formulas at hand, in each of whose means something is random."""
        said = {text: declared(text) for text in self.inside}
        random = {text for text, is_random in said.items() if is_random}
        unsaid = [
            name for text, name in self.inside.items() if said[text] is None and not self._is_fixed(name)
        ]
        random.update(
            name.text for name in unsaid if not name.calls or not name.letter or r"\sim" in name.text
        )
        # A function of something random needs no randomness of its own.
        calls = [part for moment in self.moments for part in parts_of(moment) if part.head is Head.NAME]
        carried = {
            call.text for call in calls if any(not arg.symbols.isdisjoint(random) for arg in call.arguments)
        }
        random.update(name.text for name in unsaid if name.text not in carried)
        for moment in (part for expr in exprs for part in parts_of(expr) if part.head is Head.MOMENT):
            # Nobody averages what is fixed, or conditions on it.
            conditions = [
                part.args[0] for part in parts_of(moment.args[-1]) if _is_fixed_relation(part, random)
            ]
            is_event = moment.args[-1].head is not Head.FIELD
            for subject in (moment.args[0], *(conditions if is_event else ())):
                if not subject.symbols.isdisjoint(random):
                    continue
                names = [part for part in parts_of(subject) if part.head is Head.NAME]
                random.update(
                    n.text for n in names if said.get(n.text) is None and n.text not in self.indices
                )
        parts = [part for expr in exprs for part in conjuncts(expr)]
        equations = [part.args for part in parts if part.head is Head.RELATION and part.text in EQUALS]
        count = 0
        while count != len(random):
            count = len(random)
            found = {name for name, value in definitions if _is_drawn(value, random - _parameters(name))}
            for left, right in (*equations, *(sides[::-1] for sides in equations)):
                if _is_drawn(left, random) and not _is_drawn(right, random):
                    # What equals something random is so too.
                    found.update(name for name in names_outside(right) if not self._is_fixed(name))
            fixed = self.indices | self.smooth
            random.update(
                name.text for name in found if declared(name.text) is None and name.text not in fixed
            )
        return random


def _is_fixed_relation(part: Expr, random: set[str]) -> bool:
    return part.head is Head.RELATION and part.symbols.isdisjoint(random)


def _parameters(name: Expr) -> set[str]:
    return {part.text for part in name.args if part.is_plain}


def _is_drawn(expr: Expr, random: set[str]) -> bool:
    return any(name.text in random for name in _names_at_one_outcome(expr))
