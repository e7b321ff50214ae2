"""Finite laws made of a few independent coins, on which independence and filtrations hold by design."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice, product
from math import prod
from typing import Any, NamedTuple

from evoproof.kernel.algebra import add, minus, mul
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.formulas import at_least, compare, in_range, indicator, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, opened, put, surely
from evoproof.kernel.structures import VARYING, Structure, binomial_chance
from evoproof.kernel.witnesses import called, meant
from evoproof.language import Claim
from evoproof.language.operators import Op
from evoproof.language.printing import text
from evoproof.language.terms import (
    FALSE,
    HALF,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    free_names,
    fresh,
    make,
    number,
    subterms,
    variable,
)
from evoproof.language.types import INT, NUMBERS, REAL, SHARED_SIZE, Sort
from evoproof.search.forms.display import plain
from evoproof.search.forms.effort import Effort
from evoproof.search.forms.shapes import formulas_of, is_scalar, transcendental
from evoproof.search.models.numbers import Hunt
from evoproof.search.sampling.points import Values, simple_points

_MOST_OUTCOMES = 9
_MOST_EDGES = 3
_SMALL = tuple(map(number, (1, 2, 0, 3)))
# For each depth of the search: how many choices of the integers, and the effort for one space and for all.
_SIZES, _EFFORT_OF_A_SPACE, _EFFORT = (4, 8), (25_000, 80_000), (110_000, 500_000)
_STRUCTURED = (Op.INDEPENDENT, Op.DISTRIBUTED, Op.IDENTICAL, Op.FILTRATION)


class Design(NamedTuple):
    """With `parity` 1 or 2, a third independent value says whether two coins differ or agree. With `stays`,
    a sequence keeps its last value for ever; otherwise it is a constant from there on."""

    is_fair: bool = True
    parity: int = 0
    stays: bool = False


def _cut_short(formula: Term, last: int) -> Term:
    """A hypothesis about all later indices, at the first few."""
    if formula.op is Op.SURELY:
        return surely(_cut_short(formula.args[0], last))
    is_unbounded = formula.op is Op.EVERY or (formula.op is Op.ALL and formula.args[3] is INFINITY)
    if not is_unbounded or formula.args[1].kind is not INT:
        return formula
    body, index = opened(formula)
    return bind(Op.ALL, body, index, formula.args[2] if formula.op is Op.ALL else ZERO, number(last))


def _places(sequence: Term, formulas: Sequence[Term]) -> list[Term]:
    """The numerals at which it is used. At a random place, two terms are enough."""
    used = [t.args[1] for t in subterms(*formulas) if t.op is Op.APPLY and t.args[0] is sequence]
    numerals = {place for place in used if place.op is Op.NUM}
    return sorted(numerals | ({*_SMALL[:2]} if any(p.random for p in used) else set()), key=lambda p: p.value)


class Space:
    """Each random name or term of a sequence is a function of the coins, with unknown values."""

    def __init__(self, claim: Claim, goal: Goal, sizes: Values, design: Design) -> None:
        self.claim, self.sizes, self.design = claim, sizes, design
        goal = goal.put(sizes)
        self.t = fresh("t", INT, claim.names)
        self.places = {name: _places(name, formulas_of(goal)) for name in claim.names if name.kind.result}
        numerals = [int(place.value) for places in self.places.values() for place in places]
        self.first = min(numerals, default=0)
        goal = Goal.of((_cut_short(h, max(numerals, default=0) + 1) for h in goal.given), goal.show)
        self.structure = Structure({SHARED_SIZE: 1}, [ONE])
        self.entries: dict[Term, list[Term]] = {}
        self.conditions: list[Term] = []
        self.outcomes: list[tuple[int, ...]] = [()]
        self.laws = {h.args[0]: h.args[1] for h in goal.given if h.op is Op.DISTRIBUTED}
        self.own = self._with_own_coins(goal)
        self.copied = self._copied(goal)
        varying = [
            name for name in claim.names if name.random or (name.kind.result or name).sort is Sort.SIGMA
        ]
        for name in (name for name in claim.names if name not in varying and name not in sizes):
            self._sketch(name)
        self._toss()
        for name in varying:
            self._sketch(name)
        left = [h for h in goal.given if not self._holds_by_design(h)]
        given, show = list(map(self.structure.at, left)), self.structure.at(goal.show)
        self.goal = Goal.of([*self.conditions, *given], show)

    def _terms(self, name: Term) -> list[Term]:
        return [make(Op.APPLY, [name, at]) for at in self.places[name]] if name in self.places else [name]

    def _with_own_coins(self, goal: Goal) -> list[Term]:
        related = (arg for h in goal.given if h.op in (Op.INDEPENDENT, Op.IDENTICAL) for arg in h.args)
        members = [*self.laws, *related]
        sequences = [name for name in members if name in self.places]
        require(
            all(at.value in VARYING for name in sequences for at in self.places[name]), "a term is too late"
        )
        own = dict.fromkeys(term for member in members for term in self._terms(member))
        return [t for t in own if t.random and (t.op is Op.VAR or (t.op is Op.APPLY and t.args[0].random))]

    def _copied(self, goal: Goal) -> dict[Term, Term]:
        """For each value with a coin of its own, the one whose law it has."""
        copied = {term: term for term in self.own}
        for pair in (h.args for h in goal.given if h.op is Op.IDENTICAL and {*h.args} <= {*self.own}):
            kept, other = sorted((copied[term] for term in pair), key=lambda term: term not in self.laws)
            copied = {term: kept if first is other else first for term, first in copied.items()}
        return copied

    def _faces(self, place: int) -> list[Term]:
        place = self.own.index(self.copied[self.own[place]]) if place < len(self.own) else place
        law = self.laws.get(self.own[place]) if place < len(self.own) else None
        if law is None:
            chance = HALF if self.design.is_fair else variable(f".{place}")
            return [minus(ONE, chance), chance]
        *trials, chance = map(self.structure.at, law.args)
        count = trials[0] if trials else ONE
        is_small = law.op in (Op.BERNOULLI, Op.BINOMIAL_LAW) and count in _SMALL
        require(is_small, "the law has too many values")
        return [binomial_chance(count, chance, k) for k in range(int(count.value) + 1)]

    def _toss(self) -> None:
        require(not self.design.parity or len(self.own) == 3, "there is no third value")
        count = 2 if self.design.parity or not self.own else len(self.own)
        require(count <= 3, "there are too many coins")
        coins = [self._faces(place) for place in range(count)]
        require(prod(map(len, coins)) <= _MOST_OUTCOMES, "there are too many outcomes")
        self.outcomes = list(product(*(range(len(faces)) for faces in coins)))
        self.structure.weights = [mul(*chances) for chances in product(*coins)]
        self.conditions += [positive(chance) for faces in coins for chance in faces]

    def _holds_by_design(self, formula: Term) -> bool:
        if formula.op not in _STRUCTURED or formula.op is Op.FILTRATION:
            return formula.op is Op.FILTRATION
        members = formula.args[:1] if formula.op is Op.DISTRIBUTED else formula.args
        terms = [term for member in members for term in self._terms(member)]
        return {*terms} <= {*self.own} and not (self.design.parity and terms[2:])

    def _unknown(self, stem: str, sort: Sort) -> Term:
        name = variable(stem, REAL if sort in (Sort.REAL, Sort.VECTOR) else INT)
        self.conditions += [in_range(name, ZERO, ONE)] if sort is Sort.FORMULA else []
        return name

    def _entry(self, term: Term, outcome: tuple[int, ...]) -> Term:
        model = self.copied.get(term, term)
        stem = f"{text(model)}."
        if term not in self.own:
            return self._unknown(stem + "".join(map(str, outcome if term.random else ())), term.sort)
        place = self.own.index(term)
        face = outcome[place] if place < len(outcome) else (sum(outcome) + self.design.parity + 1) % 2
        return (
            number(face)
            if model in self.laws or term.sort is Sort.FORMULA
            else self._unknown(f"{stem}{face}", term.sort)
        )

    def _beyond(self, name: Term, outcome: tuple[int, ...]) -> Term:
        """A sequence's value away from its places."""
        kind, terms = name.kind.result or REAL, self._terms(name)
        if kind.sort is Sort.SIGMA:
            # It learns of one more coin at each step.
            seen = (indicator(at_least(self.t, number(self.first + 1 + j))) for j in range(len(outcome)))
            return add(
                *(
                    mul(number(face * 4**j), late)
                    for j, (face, late) in enumerate(zip(outcome, seen, strict=True))
                )
            )
        constant = self._unknown(f"{name.value}.else", kind.sort)
        if not self.design.stays or not terms or terms[-1] in self.own:
            return constant
        is_late = indicator(at_least(self.t, terms[-1].args[1]))
        return add(constant, mul(is_late, minus(self._entry(terms[-1], outcome), constant)))

    def _sketch(self, name: Term) -> None:
        kind = name.kind.result or name.kind
        is_plain = kind.sort in (*NUMBERS, Sort.FORMULA, Sort.SIGMA) or kind.sizes == (SHARED_SIZE,)
        require(
            is_plain and name.kind.parameters == ((INT,) if kind is not name.kind else ()),
            "no coin gives that",
        )
        outcomes = self.outcomes if name.random or kind.sort is Sort.SIGMA else [()]
        if name.sort is Sort.SIGMA:
            entries = [number(outcome[-1]) for outcome in outcomes]
        elif name in self.places:
            entries = [self._as_a_formula(name, outcome) for outcome in outcomes]
        else:
            entries = [name if name.type is REAL else self._entry(name, outcome) for outcome in outcomes]
        self.entries[name] = entries
        groups = [tuple(entries)] if kind.sort is Sort.SIGMA else [(entry,) for entry in entries]
        self.structure.values[name] = [
            partial(called, kind, [self.t], group) if name in self.places else meant(kind, group)
            for group in groups
        ]

    def _as_a_formula(self, name: Term, outcome: tuple[int, ...]) -> Term:
        formula = beyond = self._beyond(name, outcome)
        for term in self._terms(name) if (name.kind.result or REAL).sort is not Sort.SIGMA else ():
            gap = minus(self._entry(term, outcome), put(beyond, {self.t: term.args[1]}))
            formula = add(formula, mul(indicator(compare(Op.EQ, self.t, term.args[1])), gap))
        return formula

    @property
    def unknowns(self) -> list[Term]:
        terms = [*formulas_of(self.goal), *self.structure.weights, *chain(*self.entries.values())]
        return [name for name in free_names(terms) if name is not self.t]

    def written(self, found: Values) -> dict[str, Any]:
        """The witness, as JSON."""

        def spelt(term: Term, sort: Sort = Sort.REAL) -> Any:
            source = text(plain(put(term, found)))
            return [source] if sort is Sort.VECTOR else source

        def value(name: Term, outcome: tuple[int, ...], entry: Term) -> Any:
            if name.kind.result is None:
                return spelt(entry, name.sort)
            sort = name.kind.result.sort
            table = {
                text(term.args[1]): spelt(self._entry(term, outcome), sort) for term in self._terms(name)
            }
            return {
                "arguments": [self.t.value],
                "values": table,
                "otherwise": spelt(self._beyond(name, outcome), sort),
            }

        data: dict[str, Any] = {name.value: text(size) for name, size in self.sizes.items()}
        for name, entries in self.entries.items():
            if (name.kind.result or name).sort is Sort.SIGMA:
                labels = list(map(spelt, entries))
                data[name.value] = (
                    {"arguments": [self.t.value], "otherwise": labels} if name.kind.result else labels
                )
            elif name.random:
                values = [value(name, *pair) for pair in zip(self.outcomes, entries, strict=True)]
                data[name.value] = {"weights": list(map(spelt, self.structure.weights)), "values": values}
            else:
                data[name.value] = value(name, (), entries[0])
        return {name.value: data[name.value] for name in self.claim.names}


def _sizes(claim: Claim, goal: Goal) -> Iterator[Values]:
    whole = [name for name in claim.names if name.type is INT]
    numbers = Goal(tuple(filter(is_scalar, goal.given)), TRUE)
    for sizes in simple_points(whole, 60, {name: list(_SMALL) for name in whole}):
        with suppress(ProofError):
            yield from [] if bounds_of(numbers.put(sizes).given).contradictory else [sizes]


def _spaces(claim: Claim, goal: Goal, depth: int) -> Iterator[partial[Space]]:
    designs = (
        [Design(), Design(parity=2), Design(parity=1)] if depth == 0 else [Design(is_fair=False), Design()]
    )
    if any(h.op is Op.FILTRATION for h in goal.given):
        designs.append(Design(stays=True, is_fair=depth == 0))
    for sizes in islice(_sizes(claim, goal), _SIZES[depth]):
        yield from (partial(Space, claim, goal, sizes, design) for design in designs)


def _at_the_edges(goal: Goal) -> Iterator[Goal]:
    """A bound on a tail is most likely to fail where a value only just reaches the level."""
    events = [part for part in subterms(goal.show) if part.op is Op.INDICATOR and part.args[0].op is Op.GE]
    for event in events[:_MOST_EDGES] if transcendental(goal.show) else ():
        yield goal.put({event: ONE}).assuming(compare(Op.EQ, event.args[0].args[0]))


def points(claim: Claim, goal: Goal, effort: Effort, depth: int) -> Iterator[dict[str, Any]]:
    """Values at which `goal`, a goal of the claim, fails."""
    is_structured = any(part.op in _STRUCTURED for part in subterms(*goal.given))
    if depth >= len(_EFFORT) or not is_structured or not any(name.random for name in claim.names):
        return
    end, seen = effort.spent + _EFFORT[depth], set()
    for make_space in _spaces(claim, goal, depth):
        found = None
        with suppress(ProofError, RecursionError), effort.at_most(_EFFORT_OF_A_SPACE[depth]):
            effort.spend(10 * sum(formula.size for formula in formulas_of(goal)))
            space = make_space()
            effort.spend(10 * sum(formula.size for formula in formulas_of(space.goal)))
            is_open = FALSE not in space.goal.given and space.goal.show is not TRUE and space.goal not in seen
            if is_open and all(map(is_scalar, formulas_of(space.goal))):
                seen.add(space.goal)
                hunts = [
                    Hunt(each, space.unknowns, effort) for each in (space.goal, *_at_the_edges(space.goal))
                ]
                stages = [
                    *(hunt.briefly(descend=bool(depth)) for hunt in hunts),
                    hunts[0].found(0) if depth else (),
                ]
                values = next(chain(*stages), None)
                found = None if values is None else space.written(values)
        yield from [found] if found else ()
        if effort.spent > end:
            return
