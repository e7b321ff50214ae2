"""A value for each name of a claim, by its type, with unknown numbers in it.

At given sizes, that turns a goal of any types into one about numbers and sequences of numbers.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, product, repeat
from typing import Any, NamedTuple

from evoproof.kernel.algebra import add, divide, minus, negative
from evoproof.kernel.arrays import combination
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import in_range, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal, opened, put
from evoproof.kernel.structures import Entries, Structure, Value
from evoproof.kernel.witnesses import called, meant
from evoproof.language import Claim, parse_term
from evoproof.language.operators import Op
from evoproof.language.printing import text
from evoproof.language.terms import (
    ONE,
    ZERO,
    Term,
    free_names,
    fresh,
    make,
    number,
    substitute,
    subterms,
    variable,
)
from evoproof.language.types import (
    ARRAYS,
    INT,
    NUMBERS,
    REAL,
    SHARED_SIZE,
    Size,
    Sort,
    Type,
    function_type,
    type_of,
)
from evoproof.search.forms.display import plain
from evoproof.search.forms.shapes import coefficients, formulas_of, parts
from evoproof.search.models.sequences import Found, Table
from evoproof.search.sampling.points import simple_points

_SMOOTH, _SLOW, _CURVED = (Op.SMOOTH, Op.GRAD, Op.DIFFERENTIABLE), (Op.LIPSCHITZ,), (Op.STRONGLY_CONVEX,)
# What a function of a point may be, with the properties that rule it out. u is the point's first coordinate,
# q its squared norm, and i the sum of the other arguments. a, b and c are unknown. In an entry of a vector,
# u is the same entry of the point, and w that of the point turned by a right angle.
FORMULAS = {
    "c*q/2": _SLOW,
    "b*u + c*w": _CURVED,
    "c*(u - i)^2/2": _SLOW,
    "c*max(u, 0)": _SMOOTH + _CURVED,
    "c*(u - 1)^2": _SLOW,
    "c*(1 + i^2)*(u - i)^2/2": _SLOW,
    "b*(2*i - 3)*u": _CURVED,
    "a": _CURVED,
    "c*q/2 + b*u + a": _SLOW,
    "c*abs(u)": _SMOOTH + _CURVED,
    "c*q^2 + b*q": (Op.SMOOTH, *_SLOW),
    "c*exp(u)": (Op.SMOOTH, *_SLOW, *_CURVED),
}
SETS = ((1, 2), (1,), (1, 2, 3), (), (2, 3))


class Sizes(NamedTuple):
    """`choices` picks a formula for each function that needs one, and the members of each set."""

    dimension: int = 1
    outcomes: int = 1
    choices: tuple[int, ...] = ()
    weights: tuple[Term, ...] = ()  # if they are not to be unknown


def definitions(goal: Goal) -> dict[Term, tuple[list[Term], Term]]:
    """The functions that a hypothesis gives at all arguments, each with its parameters and its value."""
    found: dict[Term, tuple[list[Term], Term]] = {}
    for formula in goal.given:
        bound: list[Term] = []
        while formula.op is Op.EVERY:
            formula, name = opened(formula, goal.free | {*bound})
            bound.append(name)
        if not bound or formula.op not in (Op.EQ, Op.SAME) or formula.args[0].sort not in NUMBERS | ARRAYS:
            continue
        for call in parts(formula, ops=(Op.APPLY,)):
            function, *arguments = call.args
            value = (
                solved_for(formula, call) if sorted(map(id, arguments)) == sorted(map(id, bound)) else None
            )
            if value is not None and not function.random and value.free.isdisjoint({function, *found}):
                found.setdefault(function, (arguments, value))
                break
    return found


def solved_for(equation: Term, atom: Term) -> Term | None:
    """What a normal equation makes of an atom that it has just once, with a number in front."""
    difference = equation.args[0]
    if equation.op is Op.SAME:
        weight = combination(difference).get(atom)
    else:
        linear = coefficients(difference, [atom]) if atom.sort in NUMBERS else None
        weight = linear and linear[0].get(atom)
    if weight is None or weight.op is not Op.NUM:
        return None
    value = minus(atom, divide(difference, weight))
    return None if atom in subterms(value) else value


def open_to_choice(claim: Claim, goal: Goal) -> dict[Term, int]:
    """The functions that need a formula, not a table, and the sets; each with its number of choices."""
    found = {name: len(SETS) for name in claim.names if name.sort is Sort.SET}
    defined = definitions(goal)
    for term in subterms(*formulas_of(goal)):
        for place, function in enumerate(term.args):
            if function.sort is not Sort.FUNCTION or function.op is not Op.VAR or function in defined:
                continue
            is_call = term.op is Op.APPLY and place == 0
            if term.op in (Op.FILTRATION, Op.INDEPENDENT) or (
                is_call and not any(map(_is_a_point, term.args[1:]))
            ):
                continue
            found[function] = len(_formulas_for(function, goal))
    return found


def _formulas_for(function: Term, goal: Goal) -> list[Term]:
    """Those that its type allows, and that no hypothesis plainly rules out."""
    stated = {
        part.op
        for part in subterms(*goal.given, *(t for t in subterms(goal.show) if t.op is Op.GRAD))
        if part.args and part.args[0].sort is Sort.FUNCTION and function in part.args[0].free
    }
    is_map = (function.kind.result or REAL).sort is Sort.VECTOR
    lacking = {variable("i")} if len(function.kind.parameters) == 1 else set()
    formulas = (
        normal(parse_term(source)) for source, ops in FORMULAS.items() if is_map or stated.isdisjoint(ops)
    )
    allowed = [formula for formula in formulas if formula.free.isdisjoint(lacking)]
    allowed = allowed or [variable("a")]
    allowed = allowed if is_map else [put(formula, {variable("w"): ZERO}) for formula in allowed]
    return sorted(allowed, key=lambda formula: is_map and variable("q") in formula.free)


def _is_a_point(argument: Term) -> bool:
    """A table serves only at places that are known before the numbers are."""
    is_bound_real = any(name.value.startswith("#") and name.sort is not Sort.INT for name in argument.free)
    return argument.sort in ARRAYS or (argument.random and argument.sort is not Sort.ITEM) or is_bound_real


class Sketch:
    """`entries` has each name's values, one for each outcome; for a function, a Table for each entry."""

    def __init__(self, claim: Claim, goal: Goal, sizes: Sizes) -> None:
        self.claim = claim
        named = [size for size in claim.sizes if isinstance(size, str)]
        self.sizes: dict[Size, int] = dict.fromkeys([SHARED_SIZE, *named], sizes.dimension)
        # Weights are named .0, .1, ...
        weights = [variable(f".{i}") for i in range(sizes.outcomes - 1)]
        self.weights = list(sizes.weights) or [*weights, minus(ONE, add(*weights))]
        self.structure = Structure(self.sizes, self.weights)
        self.conditions = self.structure.conditions
        self.conditions += map(positive, self.weights)
        self.entries: dict[Term, list[Sequence[Term]]] = {}
        self.parameters: dict[Term, list[Term]] = {}
        self.defined, self._goal = definitions(goal), goal
        self._choices = dict(zip(open_to_choice(claim, goal), sizes.choices, strict=False))
        self._arities = {t.args[0]: len(t.args) - 1 for t in subterms(*formulas_of(goal)) if t.op is Op.APPLY}
        for name in claim.names:
            if name not in self.defined:
                self._sketch(name)
        for name, (parameters, value) in reversed(self.defined.items()):
            self.parameters[name] = self._parameters(name)
            renamed = put(value, dict(zip(parameters, self.parameters[name], strict=True)))
            inner = self.structure.given({p: self._unknown_argument(p) for p in self.parameters[name]})
            self.assign(name, [inner.entries(renamed, name.kind.result or REAL)])

    def assign(self, name: Term, entries: list[Sequence[Term]]) -> None:
        self.entries[name] = entries
        self.structure.values[name] = [self._value(name, tuple(each)) for each in entries]

    def _value(self, name: Term, entries: Entries) -> Value:
        if name.kind.result is None:
            return meant(name.kind, entries)
        if name in self.parameters:
            names = [
                entry for parameter in self.parameters[name] for entry in self._unknown_argument(parameter)
            ]
            return partial(called, name.kind.result, names, entries)
        result = name.kind.result
        return lambda *arguments: meant(
            result, tuple(make(Op.APPLY, [part, *(a[0] for a in arguments)]) for part in entries)
        )

    def _unknown_argument(self, parameter: Term) -> Entries:
        return self.structure.unknowns(f"#{parameter.value}", parameter.kind)

    def _parameters(self, name: Term) -> list[Term]:
        parameters: list[Term] = []
        for kind in name.kind.parameters or [REAL for _ in range(self._arities.get(name, 1))]:
            stem = "u" if kind.sort in ARRAYS else "t"
            parameters.append(fresh(stem, kind, [*self.claim.names, *parameters]))
        return parameters

    def _count(self, kind: Type) -> int:
        return len(self.weights) if kind.sort is Sort.SIGMA else len(self.structure.entries(ZERO, kind))

    def _sketch(self, name: Term) -> None:
        stems = [f"{name.value}.{i}" for i in range(len(self.weights))] if name.random else [name.value]
        kind = name.kind.result or name.kind
        number_kind = REAL if kind.sort in (Sort.REAL, *ARRAYS) else INT
        if name.value in self.sizes:
            self.assign(name, [[number(self.sizes[name.value])]])
        elif name.sort is Sort.SET:
            self.assign(name, [list(map(number, SETS[self._choices.get(name, 0)])) for _ in stems])
        elif name in self._choices or any(parameter.sort in ARRAYS for parameter in name.kind.parameters):
            self.parameters[name] = self._parameters(name)
            self.assign(name, [self._formula(name, stem) for stem in stems])
        else:
            if name.sort is Sort.FUNCTION:
                is_plain = name.type.result is REAL and not name.random and {*name.kind.parameters} <= {REAL}
                number_kind = (
                    name.kind
                    if is_plain
                    else function_type(tuple(REAL for _ in name.kind.parameters), number_kind)
                )
            suffixes = (
                [f".{i}" for i in range(self._count(kind))] if kind.sort in (*ARRAYS, Sort.SIGMA) else [""]
            )
            self.assign(
                name, [[variable(stem + suffix, number_kind) for suffix in suffixes] for stem in stems]
            )
            if name.sort in (Sort.FORMULA, Sort.SIGMA):
                self.conditions += [
                    in_range(label, ZERO, ONE) for labels in self.entries[name] for label in labels
                ]

    def _formula(self, name: Term, stem: str) -> Entries:
        arguments = [self._unknown_argument(parameter) for parameter in self.parameters[name]]
        points = [
            entries for entries, p in zip(arguments, self.parameters[name], strict=True) if p.sort in ARRAYS
        ]
        point = points[0] if points else arguments[-1]
        others = add(*(entries[0] for entries in arguments if entries is not point))
        formula, result = (
            _formulas_for(name, self._goal)[self._choices.get(name, 0)],
            name.kind.result or REAL,
        )
        values = {variable(c): variable(f"{stem}.{c}") for c in "abc"} | {variable("i"): others}
        values[variable("q")] = add(*(normal(make(Op.MUL, [x, x])) for x in point))
        turned = [point[1], negative(point[0])] if point[1:] else []
        entries = [
            put(formula, values | {variable("u"): point[i % len(point)], variable("w"): w})
            for i, w in zip(range(self._count(result)), chain(turned, repeat(ZERO)), strict=False)
        ]
        return tuple(
            entries if result.sort in (Sort.REAL, *ARRAYS) else (normal(make(Op.FLOOR, [x])) for x in entries)
        )

    def goal(self, goal: Goal) -> Goal:
        given, show = list(map(self.structure.at, goal.given)), self.structure.at(goal.show)
        return Goal.of([*(c for c in self.conditions if not _has_bound_names(c)), *given], show)

    def put(self, values: Mapping[Term, Term]) -> None:
        """Fill in some unknowns, once the goal has been taken."""
        self.weights = [put(weight, values) for weight in self.weights]
        self.entries = {
            name: [[put(x, values) for x in each] for each in found] for name, found in self.entries.items()
        }

    @property
    def unknowns(self) -> list[Term]:
        terms = [*self.weights, *(x for found in self.entries.values() for each in found for x in each)]
        return [name for name in free_names(terms) if not name.value.startswith("#")]

    def written(self, found: Found) -> dict[str, Any]:
        """The witness, as JSON."""
        numbers = {name: value for name, value in found.items() if isinstance(value, Term)}
        data: dict[str, Any] = {}
        for name in self.claim.names:
            values = [self._written(name, each, found, numbers) for each in self.entries[name]]
            weights = [self._text(put(weight, numbers)) for weight in self.weights]
            data[name.value] = {"weights": weights, "values": values} if name.random else values[0]
        return data

    def _text(self, term: Term) -> str:
        return text(plain(term), self.claim.types)

    def _shaped(self, kind: Type, entries: Sequence[Term]) -> Any:
        texts = list(map(self._text, entries))
        if kind.sort is Sort.MATRIX:
            width = self.structure.shape(kind)[1]
            return [texts[start : start + width] for start in range(0, len(texts), width)]
        return texts if kind.sort in (Sort.VECTOR, Sort.SET, Sort.SIGMA) else texts[0]

    def _written(
        self, name: Term, entries: Sequence[Term], found: Found, numbers: Mapping[Term, Term]
    ) -> Any:
        result = name.kind.result
        if result is None:
            return self._shaped(name.kind, [put(entry, numbers) for entry in entries])
        if name not in self.parameters:
            return self._table(
                result, [table for entry in entries if isinstance(table := found[entry], Table)], numbers
            )
        spelt = dict(numbers)
        for parameter in self.parameters[name]:
            spelt |= dict(zip(self._unknown_argument(parameter), self._coordinates(parameter), strict=True))
        require(all(entry.free <= spelt.keys() for entry in entries), "a formula cannot hold a table")
        formulas = self._shaped(result, [put(entry, spelt) for entry in entries])
        data = {"arguments": [p.value for p in self.parameters[name]], "values": {}, "otherwise": formulas}
        if SHARED_SIZE in name.kind.all_sizes and not any(n.kind.sizes for n in self.claim.names):
            data["dimension"] = str(self.sizes[SHARED_SIZE])
        return data

    def _coordinates(self, term: Term) -> list[Term]:
        if term.sort is Sort.ITEM:
            return [variable(term.value, INT)] if term.op is Op.VAR else []
        places = product(*(range(1, length + 1) for length in self.structure.shape(term.kind)))
        return [make(Op.ENTRY, [term, *map(number, place)]) if place else term for place in places]

    def _table(self, result: Type, tables: list[Table], numbers: Mapping[Term, Term]) -> dict[str, Any]:
        rules = [table.rule for table in tables if table.rule]
        require(
            len(rules) in (0, len(tables)) and len({rule.start for rule in rules}) <= 1, "the rules differ"
        )
        values = {}
        for place in dict.fromkeys(place for table in tables for place in table.values):
            there = [
                t.values.get(place) or put(t.otherwise, dict(zip(t.arguments, place, strict=True)))
                for t in tables
            ]
            values[", ".join(map(self._text, place))] = self._shaped(result, there)
        data = {"arguments": [argument.value for argument in tables[0].arguments], "values": values}
        data["otherwise"] = self._shaped(result, [table.otherwise for table in tables])
        if rules:
            steps = [
                self._in_own_names(
                    put(rule.step, {x: v for x, v in numbers.items() if x not in self.claim.names})
                )
                for rule in rules
            ]
            data["recurrence"] = {"from": str(rules[0].start), "step": self._shaped(result, steps)}
        return data

    def _in_own_names(self, step: Term) -> Term:
        """With the claim's sequences in place of their entries."""
        t = variable("#t", INT)
        own: dict[Term, Term] = {}
        for name, found in self.entries.items():
            if name.sort is Sort.FUNCTION and name not in self.parameters and len(name.kind.parameters) <= 1:
                coordinates = (
                    self._coordinates(make(Op.APPLY, [name, t]))
                    if name.kind.parameters != (type_of(Sort.ITEM),)
                    else []
                )
                for parts_at_outcome in found:
                    pairs = zip(parts_at_outcome, coordinates, strict=False)
                    own |= {
                        part: make(Op.FUN, [value, t])
                        for part, value in pairs
                        if part is not name and part in step.free
                    }
        return substitute(step, own)


def _has_bound_names(formula: Term) -> bool:
    return any(name.value.startswith("#") for name in formula.free)


def choices(counts: Sequence[int], most: int) -> Iterator[tuple[int, ...]]:
    """The combinations of choices, those of the first few coming first."""
    ranks = {
        name: [number(i) for i in range(count)]
        for name, count in zip((variable(f"#{i}") for i in range(len(counts))), counts, strict=True)
    }
    for chosen in simple_points(list(ranks), most, ranks):
        yield tuple(int(chosen[name].value) for name in ranks)
