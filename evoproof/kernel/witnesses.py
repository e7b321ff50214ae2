"""Values for a claim's names, and the goals that make them an example or a counterexample.

The values are JSON, as docs/proof-format.md describes.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from evoproof.kernel.algebra import add, minus, mul
from evoproof.kernel.definedness import defined, domain, holds
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import (
    both,
    compare,
    conjuncts,
    equal,
    implies,
    indicator,
    is_whole,
    negate,
    positive,
)
from evoproof.kernel.goal import Goal
from evoproof.kernel.meaning import eventual_parts, eventually_holds, growing, premises, restriction, truth_of
from evoproof.kernel.named_laws import is_by_laws, stated_laws
from evoproof.kernel.normal import bind, instance, normal, opened, put, rebuild, surely, throughout
from evoproof.kernel.o_terms import for_every, for_some, with_factors
from evoproof.kernel.structures import Entries, Structure, Value
from evoproof.language import Claim, parse_term
from evoproof.language.elaboration import has_o_term
from evoproof.language.operators import BINDERS, GROWTH, Op
from evoproof.language.terms import INFINITY, ONE, TRUE, Term, fresh, make, variable
from evoproof.language.types import ARRAYS, INT, NUMBERS, REAL, SHARED_SIZE, Size, Sort, Type

REASONS = ("false", "undefined")
MOST_DIMENSIONS = 64


class _Recurrence(NamedTuple):
    """One entry of a sequence: `step` for whole t >= start, else `table`, whose places are `listed`."""

    t: Term
    start: Term
    step: Term
    table: Term
    listed: list[Term]

    def covers(self, argument: Term) -> bool:
        return argument.op is Op.NUM and argument.sort is Sort.INT and argument.value >= self.start.value


def _shared_dimension(kind: Type, data: Any) -> Iterator[int]:
    """What a value says about the dimension that vectors and matrices share."""
    if kind.random:
        for value in data["values"]:
            yield from _shared_dimension(kind.with_randomness(False), value)
    elif kind.result is not None:
        yield from (
            [int(data["dimension"])]
            if "dimension" in data
            else _shared_dimension(kind.result, data["otherwise"])
        )
    elif kind.sizes[:1] == (SHARED_SIZE,):
        yield len(data)


@lru_cache(maxsize=1024)
def _parsed_number(source: str, names: frozenset[Term]) -> Term:
    term = parse_term(source, {name.value: name.type for name in names})
    require(term.free <= names, f"witness: {source!r} has a name in it")
    require(term.sort in NUMBERS, f"witness: {source!r} is not a number")
    return term


class Witness:
    """`conditions` must hold for these to be legal values."""

    def __init__(self, claim: Claim, data: Mapping[str, Any]) -> None:
        require(data.keys() == claim.types.keys(), "witness: every name needs a value, and no other name")
        self.claim = claim
        self.recurrences: dict[Term, _Recurrence] = {}
        self._unfolded: dict[Term, Term] = {}
        self._functions: dict[tuple[object, ...], Value] = {}  # equal functions are one object
        self._steps: list[tuple[Term, int, Mapping[str, Any], list[Term]]] = []
        self.sequence: tuple[Term, Term] | None = None
        self.structure = Structure({}, [ONE])
        self.conditions = self.structure.conditions
        self.laws = stated_laws(claim, data) if is_by_laws(data) else TRUE
        if self.laws is not TRUE:
            numbers = (name for name in claim.names if not name.random)
            self.values = {name: self._numbers(name.kind, data[name.value])[0] for name in numbers}
            return
        self.structure.sizes = self._sizes(data)
        self.structure.weights = self._weights(
            [data[name.value]["weights"] for name in claim.names if name.random]
        )
        for name in claim.names:
            if name is growing(claim):
                self._along(name, data[name.value])
            else:
                values = data[name.value]["values"] if name.random else [data[name.value]]
                require(
                    not name.random or len(values) == len(self.structure.weights), "witness: outcomes differ"
                )
                self.structure.values[name] = [self._read(name, *each) for each in enumerate(values)]
        # The numbers that are not random.
        self.values = {
            name: found[0][0] for name, found in self.structure.values.items() if name.type in (REAL, INT)
        }
        for step in self._steps:
            self._read_step(*step)
        self.conditions += [self._well_founded(recurrence) for recurrence in self.recurrences.values()]

    def _sizes(self, data: Mapping[str, Any]) -> dict[Size, int]:
        told = (
            d
            for name in self.claim.names
            if name is not growing(self.claim)
            for d in _shared_dimension(name.type, data[name.value])
        )
        sizes: dict[Size, int] = {SHARED_SIZE: next(told, 1)}
        for size in self.claim.sizes:
            if size != SHARED_SIZE:
                sizes[size] = size if isinstance(size, int) else int(data[size])
        require(
            all(1 <= size <= MOST_DIMENSIONS for size in sizes.values()), "witness: a size is out of range"
        )
        return sizes

    def _weights(self, laws: list[list[str]]) -> list[Term]:
        weights = [[self._number(source) for source in law] for law in laws] or [[ONE]]
        require(all(each == weights[0] for each in weights), "witness: the weights must be the same")
        self.conditions += [*map(positive, weights[0]), compare(Op.EQ, add(*weights[0]), ONE)]
        return weights[0]

    def _number(
        self, source: str, within: Mapping[Term, Entries] | None = None, *, whole: bool = False
    ) -> Term:
        """`within` has the names that it may mention. Those stay free in the conditions, so it is total."""
        within = within or {}
        # An item is an integer here.
        within = {variable(n.value, INT) if n.sort is Sort.ITEM else n: value for n, value in within.items()}
        term = _parsed_number(source, frozenset(within))
        structure = self.structure.given(within) if within else self.structure
        result = structure.at(normal(term))
        self.conditions += [structure.at(domain(term)), is_whole(result) if whole else both()]
        return result

    def _sources(self, kind: Type, data: Any) -> list[str]:
        """The formulas for a value's entries."""
        shape = (len(self.structure.weights),) if kind.sort is Sort.SIGMA else self.structure.shape(kind)
        sources = [data]
        for length in shape:
            require(
                all(isinstance(row, list) and len(row) == length for row in sources), "witness: dimensions"
            )
            sources = [entry for row in sources for entry in row]
        return sources

    def _numbers(self, kind: Type, data: Any, within: Mapping[Term, Entries] | None = None) -> Entries:
        whole = kind.sort in (Sort.INT, Sort.ITEM)
        return tuple(self._number(source, within, whole=whole) for source in self._sources(kind, data))

    def _read(self, name: Term, outcome: int, data: Any) -> Value:
        if name.sort is Sort.FUNCTION:
            return self._read_function(name, outcome, data)
        if name.sort is Sort.SET:
            require(isinstance(data, list), "witness: a set is a list of whole numbers")
            members = tuple(map(self._number, data))
            is_plain = all(member.op is Op.NUM and member.kind is INT for member in members)
            require(
                is_plain and len({*members}) == len(members), "witness: a set lists different whole numbers"
            )
            return members
        return meant(name.kind, self._numbers(name.kind, data))

    def _read_function(self, name: Term, outcome: int, table: Mapping[str, Any]) -> Value:
        kinds, result = name.kind.parameters or [REAL for _ in table["arguments"]], name.kind.result or REAL
        require(result.sort is not Sort.SET, "witness: a function cannot have sets as values")
        parameters = [variable(*pair) for pair in zip(table["arguments"], kinds, strict=True)]
        require(len({*table["arguments"]}) == len(parameters), "witness: an argument is named twice")
        within = {each: self.structure.unknowns(each.value, each.kind) for each in parameters}
        names = [entry for entries in within.values() for entry in entries]
        require(len({*names}) == len(names), "witness: an argument is named twice")
        bodies = otherwise = self._numbers(result, table["otherwise"], within)
        listed = table.get("values", {})
        places = [tuple(self._number(part) for part in key.split(",")) for key in listed]
        require(
            all(part.op is Op.NUM for place in places for part in place),
            "witness: arguments must be rational",
        )
        require(all(len(place) == len(names) for place in places), "witness: a key lists each coordinate")
        require(len({*places}) == len(places), "witness: an argument has two values")
        for place, data in zip(places, listed.values(), strict=True):
            at = dict(zip(names, place, strict=True))
            self.conditions += [is_whole(value) for each, value in at.items() if each.kind is INT]
            here = indicator(both(*(equal(*pair) for pair in at.items())))
            triples = zip(bodies, self._numbers(result, data), otherwise, strict=True)
            bodies = tuple(
                add(body, mul(here, minus(there, put(usual, at)))) for body, there, usual in triples
            )
        if "recurrence" not in table:
            key = result, tuple(names), bodies
            return self._functions.setdefault(key, partial(called, result, names, bodies))
        require(len(names) == 1 and kinds[0].sort in NUMBERS, "witness: a recurrence has one argument")
        require(result.sort in NUMBERS | ARRAYS, "witness: a recurrence gives numbers, vectors or matrices")
        require(self.claim.limit is None, "witness: a limit claim takes no recurrence")
        require(
            names[0].value not in self.claim.types,
            "witness: the index of a recurrence is a name of the claim",
        )
        t, start = variable(names[0].value, INT), self._number(table["recurrence"]["from"])
        require(start.op is Op.NUM and start.sort is Sort.INT, "witness: a recurrence starts at an integer")
        is_plain = not name.random and result is REAL
        parts = [
            variable(name.value if is_plain else f"{name.value}.{outcome}.{i}", Sort.FUNCTION)
            for i in range(len(bodies))
        ]
        for part, body in zip(parts, bodies, strict=True):
            # The step is read once every name has its value.
            self.recurrences[part] = _Recurrence(
                t, start, t, bind(Op.FUN, body, names[0]), [at for (at,) in places]
            )
            require(
                not any(map(self.recurrences[part].covers, self.recurrences[part].listed)),
                "witness: an argument has two values",
            )
        self._steps.append((name, outcome, table["recurrence"], parts))
        return lambda argument: tuple(make(Op.APPLY, [part, argument[0]]) for part in parts)

    def _read_step(self, name: Term, outcome: int, rule: Mapping[str, Any], parts: list[Term]) -> None:
        result = name.kind.result or REAL
        for part, source in zip(parts, self._sources(result, rule["step"]), strict=True):
            t, start = self.recurrences[part][:2]
            step = parse_term(source, self.claim.types | {t.value: INT})
            is_legal = (
                step.free <= {t, *self.claim.names}
                and step.sort in NUMBERS
                and (name.random or not step.random)
            )
            require(is_legal, "witness: the step of a recurrence is not a number")
            # A sequence of whole numbers stays one only if its step is whole by type.
            require(
                result is not INT or step.kind is INT, "witness: the step of a recurrence may not be whole"
            )
            self.recurrences[part] = self.recurrences[part]._replace(
                step=self.structure.at(normal(step), outcome)
            )
            self.conditions.append(bind(Op.ALL, self.structure.at(domain(step), outcome), t, start, INFINITY))

    def _well_founded(self, recurrence: _Recurrence) -> Term:
        """Whatever the sequences are, the step uses only their earlier values."""
        t = recurrence.t

        def looks_back(term: Term) -> Term:
            if term.op in BINDERS:
                body, index = opened(term, frozenset([t]))
                limits = term.args[2:]
                return both(throughout(term, looks_back(body), index, *limits), *map(looks_back, limits))
            own = [positive(minus(t, term.args[1]))] if term.op is Op.APPLY else []
            return both(*map(looks_back, term.args), *own)

        return bind(Op.ALL, looks_back(recurrence.step), t, recurrence.start, INFINITY)

    def _along(self, name: Term, sequence: Mapping[str, str]) -> None:
        k, before = variable(sequence["index"], INT), len(self.conditions)
        place = self._number(sequence["along"], {k: (k,)}, whole=name.kind is INT)
        exists = both(*self.conditions[before:], positive(place))
        tends_to_infinity = bind(Op.ASYMPTOTICALLY, make(Op.LITTLE_O, [ONE, place]), k)
        self.conditions[before:] = [bind(Op.EVENTUALLY, exists, k), tends_to_infinity]
        self.sequence = k, place

    def at(self, term: Term) -> Term:
        """A normal number or formula with these values put in."""
        own = {name: self.values[name] for name in term.free if name in self.values}
        there = put(term, own)
        return self._unrolled(self.structure.at(there)) if self.laws is TRUE else there

    def _unrolled(self, term: Term) -> Term:
        """At an argument that is not a number a sequence stays a name, which `_definitions` pin down."""
        if term.free.isdisjoint(self.recurrences) or not term.args:
            return term
        if term.op in BINDERS:
            body, index = opened(term)
            return bind(term.op, self._unrolled(body), index, *map(self._unrolled, term.args[2:]))
        call = rebuild(term, [self._unrolled(arg) for arg in term.args])
        if term.op is not Op.APPLY or call.args[1].op is not Op.NUM:
            return call
        recurrence = self.recurrences[call.args[0]]
        if not recurrence.covers(call.args[1]):
            return instance(recurrence.table, call.args[1])
        if call not in self._unfolded:
            self._unfolded[call] = self._unrolled(put(recurrence.step, {recurrence.t: call.args[1]}))
        return self._unfolded[call]

    def _definitions(self) -> Iterator[Term]:
        for name, (t, start, step, _, listed) in self.recurrences.items():
            yield self._unrolled(
                bind(Op.ALL, compare(Op.EQ, make(Op.APPLY, [name, t]), step), t, start, INFINITY)
            )
            for call in (make(Op.APPLY, [name, place]) for place in listed):
                yield compare(Op.EQ, call, self._unrolled(call))

    def example_goal(self) -> Goal:
        """The values are legal and satisfy the assumptions."""
        assumed = both(*(self.at(truth_of(self.claim, part, is_assumed=True)) for part in self.claim.assume))
        # The conditions make the definitions consistent, so they must be proved without them.
        known = both(*self._definitions())
        left = (part for part in conjuncts(assumed) if part not in conjuncts(known))
        admitted = self.at(self._along_sequence(Op.EVENTUALLY, restriction(self.claim)))
        return Goal.of(
            [self.laws], both(*self.conditions, admitted, *(implies(known, part) for part in left))
        )

    def _along_sequence(self, op: Op, formula: Term) -> Term:
        """`eventually` or `asymptotically`, as the growing name follows the sequence."""
        n = growing(self.claim)
        if n is None or self.sequence is None:
            return formula
        k = fresh("k", Sort.INT, self.claim.names)
        return bind(op, put(formula, {n: put(self.sequence[1], {self.sequence[0]: k})}), k)

    def refutation_goal(self, reason: str, part: int) -> Goal:
        """Moreover `show` fails for `reason`. `part` picks from the `eventual_parts` of a limit claim."""
        require(reason in REASONS, "witness: the reason is 'false' or 'undefined'")
        n = growing(self.claim)
        if n is None or self.sequence is None:
            return self._with_example(_fails(self.claim.show, reason))
        shown, earlier = eventual_parts(self.claim.show)[part], eventual_parts(self.claim.show)[:part]
        if has_o_term(shown):
            plain, reverse = both(), self._no_choice_fits(shown, n, reason)
        elif shown.op in GROWTH and reason == Op.FALSE:
            # Along the sequence, f is not 0 and outgrows g (against O) or keeps up with it (against o).
            f, g = map(normal, shown.args)
            plain = both(defined(*shown.args), compare(Op.NE, f))
            reverse = self._along_sequence(
                Op.ASYMPTOTICALLY, make(Op.LITTLE_O if shown.op is Op.BIG_O else Op.BIG_O, [g, f])
            )
        else:
            plain, reverse = negate(domain(shown)) if shown.op in GROWTH else _fails(shown, reason), both()
        # `and` stops at the first part that fails, so an earlier one must not give the other reason.
        plain = both(*(surely(domain(other)) for other in earlier if not has_o_term(other)), plain)
        among = restriction(self.claim)
        reached = [eventually_holds(other, n, among) for other in earlier if reason == "undefined"]
        fails = both(self._along_sequence(Op.EVENTUALLY, plain), reverse, *reached)
        return self._with_example(fails)

    def _no_choice_fits(self, shown: Term, n: Term, reason: str) -> Term:
        """For some choice of the O-terms on the left, it fails for every choice of those on the right."""
        plain, left, right = with_factors(shown, n)
        fails = (
            both(domain(plain.args[0]), negate(holds(plain))) if reason == "false" else negate(domain(plain))
        )
        return for_some(left, for_every(right, self._along_sequence(Op.EVENTUALLY, fails)))

    def _with_example(self, formula: Term) -> Goal:
        # Putting the values in may add conditions, so it comes first.
        there = self.at(formula)
        # A claim takes its expectations to be finite, as only a finite law makes sure that they are.
        standing = TRUE if self.laws is TRUE else self.at(premises(self.claim))
        return Goal.of([self.laws], both(self.example_goal().show, standing, there))


def meant(kind: Type, numbers: Entries) -> Entries:
    """An event is given as a number that is not 0 where it holds, and a sigma as a label for each outcome."""
    if kind.sort is Sort.FORMULA:
        return (compare(Op.NE, numbers[0]),)
    if kind.sort is Sort.SIGMA:
        return tuple(equal(first, second) for first in numbers for second in numbers)
    return numbers


def called(result: Type, names: Sequence[Term], bodies: Entries, *arguments: Entries) -> Entries:
    at = dict(zip(names, (entry for argument in arguments for entry in argument), strict=True))
    return meant(result, tuple(put(body, at) for body in bodies))


def _fails(formula: Term, reason: str) -> Term:
    exists = surely(domain(formula))
    return both(exists, negate(surely(normal(formula)))) if reason == "false" else negate(exists)
