"""Terms of every type as terms about numbers, given sizes, a finite law and a value for each name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import product
from math import prod
from typing import Any

from evoproof.kernel import grids
from evoproof.kernel.algebra import absolute, add, divide, extreme, mul, power, remembered
from evoproof.kernel.calculus import derivative, is_continuous, smooth
from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.formulas import both, either, equal, implies, in_range, indicator
from evoproof.kernel.normal import MOST_WRITTEN_OUT, bind, cases, normal, put, rebuild
from evoproof.kernel.records import stated
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import INFINITY, MINUS_ONE, ONE, TRUE, ZERO, Term, make, number, variable
from evoproof.language.types import ARRAYS, INT, REAL, Size, Sort, Type

Entries = tuple[Term, ...]
"""A number or a formula alone; an item as an integer; coordinates, row by row; the members of a set; or, for
a sigma, whether it fails to tell each pair of outcomes apart."""
VARYING = range(4)  # where the terms of an independent sequence may depend on the outcome
Value = Any  # Entries, or a function from Entries to Entries


@remembered
def is_about_numbers(term: Term) -> bool:
    """Whether nothing in it has a type that needs a structure."""
    if term.op is Op.VAR:
        return term.type in (REAL, INT)
    if term.op is Op.DIMENSION or term.sort in (*ARRAYS, Sort.FUNCTION, Sort.SIGMA):
        return False
    return all(map(is_about_numbers, term.args))


class Structure:
    """`values` has a list for each name: one value, or one for each outcome. A name without one stays.

    What it returns is right only if the formulas that it adds to `conditions` are valid.
    """

    def __init__(self, sizes: Mapping[Size, int], weights: Sequence[Term]) -> None:
        self.sizes, self.weights = sizes, weights
        self.values: dict[Term, list[Value]] = {}
        self.conditions: list[Term] = []
        self._done: dict[tuple[Term, int], Value] = {}
        self._properties: dict[tuple[object, ...], Value] = {}
        self._depth = 0

    def shape(self, kind: Type) -> tuple[int, ...]:
        return tuple(size if isinstance(size, int) else self.sizes[size] for size in kind.sizes)

    def unknowns(self, stem: str, kind: Type) -> Entries:
        """Names for the entries of a value."""
        require(
            kind.sort not in (Sort.SET, Sort.SIGMA, Sort.FUNCTION),
            f"witness: no name can run through a {kind}",
        )
        if kind.sort in ARRAYS:
            return tuple(variable(f"{stem}.{i}") for i in range(prod(self.shape(kind))))
        return (variable(stem, REAL if kind is REAL else INT),)

    def given(self, values: Mapping[Term, Value]) -> Structure:
        """With these values for some further names, such as bound ones."""
        inner = copy(self)
        inner.values = self.values | {name: [value] for name, value in values.items()}
        inner._done, inner._properties, inner._depth = {}, {}, self._depth + 1
        return inner

    def at(self, term: Term, outcome: int = 0) -> Term:
        """A normal number or formula."""
        result: Term = self.value(term, outcome)[0]
        return result

    def entries(self, term: Term, kind: Type, outcome: int = 0) -> Entries:
        """The value of a term that may be the number 0 for the zero of `kind`."""
        return (ZERO,) * prod(self.shape(kind)) if term is ZERO else tuple(self.value(term, outcome))

    def value(self, term: Term, outcome: int = 0) -> Value:
        key = term, outcome if term.random else 0
        if key not in self._done:
            self._done[key] = self._computed(*key)
        return self._done[key]

    def _computed(self, term: Term, outcome: int) -> Value:
        op, args = term.op, term.args
        if op is Op.VAR:
            return (
                self.values[term][outcome if self.values[term][1:] else 0] if term in self.values else (term,)
            )
        if is_about_numbers(term):
            return (put(term, {name: self.values[name][0][0] for name in term.free if name in self.values}),)
        if op.record.definition and op is not Op.MEMBER:
            return self._by_definition(term, outcome)
        if op in BINDERS:
            return self._binder(term, outcome)
        if op.record.averages:
            return self._average(term, outcome)
        values = [self.value(arg, outcome) for arg in args]
        if op is Op.APPLY:
            return values[0](*values[1:])
        if op is Op.DIMENSION:
            return (number(self.sizes[term.value[0]]),)
        if args and args[0].sort is Sort.FUNCTION:
            return self._of_function(term, *values)
        if any(arg.sort is Sort.SET for arg in args):
            return _of_sets(op, *values)
        if term.sort in ARRAYS or any(arg.sort in ARRAYS for arg in args):
            return self._of_arrays(term, values)
        return (
            equal(values[0][0], values[1][0])
            if op is Op.SAME
            else rebuild(term, [value[0] for value in values]),
        )

    def _by_definition(self, term: Term, outcome: int) -> Value:
        """A property is worked out once for all names that have the same values at every outcome."""
        values = [(arg.type, *self.values[arg]) if arg in self.values else arg for arg in term.args]
        key = term.op, outcome, *values
        if key not in self._properties:
            meaning = normal(stated(term.op, term.op.record.definition, term.args))
            self._properties[key] = self.value(meaning, outcome)
        return self._properties[key]

    def _binder(self, term: Term, outcome: int) -> Value:
        op, (body, index, *limits) = term.op, term.args
        if op is Op.FUN:
            return lambda argument: self.given({index: argument}).value(body, outcome)
        if index.sort is Sort.FUNCTION:
            # The factor of an O-term stays unknown.
            own = variable(f"#bound{self._depth}", index.kind)
            inner = self.given({index: lambda *values: (make(Op.APPLY, [own, *(v[0] for v in values)]),)})
            return (bind(op, inner.at(body, outcome), own),)
        ends = [self.at(limit, outcome) for limit in limits]
        names = self.unknowns(f"#bound{self._depth}", index.kind)
        results = self.given({index: names}).value(body, outcome)
        if op in (Op.EVERY, Op.SOME):
            for name in names:
                results = (bind(op, results[0], name),)
            return results
        require(len(names) == 1, f"witness: {op} cannot run through a {index.kind}")
        return tuple(bind(op, result, names[0], *ends) for result in results)

    def _of_function(self, term: Term, function: Callable[..., Value], *point: Entries) -> Entries:
        """A witness may differentiate only what is smooth everywhere."""
        names = self.unknowns(f"#point{self._depth}", (*term.args[0].kind.parameters, REAL)[0])
        if term.op is Op.FILTRATION:
            now, later = function(names), function((add(names[0], ONE),))
            return (bind(Op.EVERY, both(*map(implies, later, now)), names[0]),)
        (body,) = function(names)
        if term.op is Op.CONTINUOUS:
            require(all(is_continuous(body, name) for name in names), "witness: it may not be continuous")
            return (TRUE,)
        self.conditions += [smooth(body, name) for name in names]
        if term.op is Op.DIFFERENTIABLE:
            return (TRUE,)
        return tuple(put(derivative(body, name), dict(zip(names, point[0], strict=True))) for name in names)

    def _of_arrays(self, term: Term, values: list[Entries]) -> Entries:
        shapes = [self.shape(arg.kind) for arg in term.args]
        match term.op:
            case Op.ORIGIN:
                return self.entries(ZERO, term.kind)
            case Op.IDENTITY:
                return grids.identity(self.shape(term.kind)[0])
            case Op.VECTOR | Op.MATRIX:
                return tuple(entry for value in values for entry in value)
            case Op.ADD:
                return tuple(map(add, *values))
            case Op.MUL:
                scalar = mul(*(value[0] for value, shape in zip(values, shapes, strict=True) if not shape))
                return tuple(
                    mul(scalar, x)
                    for value, shape in zip(values, shapes, strict=True)
                    if shape
                    for x in value
                )
            case Op.CASES:
                return tuple(cases(values[0][0], *pair) for pair in zip(*values[1:], strict=True))
            case Op.SAME:
                return (both(*map(equal, *values)),)
            case Op.DOT:
                return (add(*map(mul, *values)),)
            case Op.OUTER:
                return tuple(mul(x, y) for x in values[0] for y in values[1])
            case Op.ENTRY:
                places = product(*(range(1, length + 1) for length in shapes[0]))
                chosen = (
                    both(*(equal(number(i), at[0]) for i, at in zip(place, values[1:], strict=True)))
                    for place in places
                )
                return (add(*(mul(indicator(here), x) for here, x in zip(chosen, values[0], strict=True))),)
            case Op.P_NORM if term.args[1] is INFINITY:
                return (extreme(Op.MAX, *map(absolute, values[0])),)
            case Op.P_NORM:
                total = add(*(power(absolute(x), values[1][0]) for x in values[0]))
                return (power(total, power(values[1][0], MINUS_ONE)),)
        return grids.computed(term.op, values, shapes)

    def _chance(self, events: Iterable[Term]) -> Term:
        return add(
            *(mul(weight, indicator(event)) for weight, event in zip(self.weights, events, strict=True))
        )

    def _alike(self, term: Term) -> Entries:
        """For each pair of outcomes, whether a sigma or a random value fails to tell them apart."""
        if term.sort is Sort.SIGMA:
            return tuple(self.value(term))
        if term.sort is Sort.FUNCTION:
            return tuple(map(both, *map(self._alike, self._varying_terms(term))))
        require(term.sort is not Sort.SET, "witness: cannot compare sets across outcomes")
        values = [self.value(term, outcome) for outcome in range(len(self.weights))]
        return tuple(both(*map(equal, first, second)) for first in values for second in values)

    def _varying_terms(self, sequence: Term) -> list[Term]:
        """A few terms of a sequence. All others have to be the same at every outcome."""
        require(sequence.kind.parameters == (INT,), "witness: cannot compare functions across outcomes")
        index = variable(f"#term{self._depth}", INT)
        is_fixed = both(*self._alike(make(Op.APPLY, [sequence, index]))[: len(self.weights)])
        is_listed = in_range(index, number(VARYING[0]), number(VARYING[-1]))
        self.conditions.append(bind(Op.EVERY, either(is_listed, is_fixed), index))
        return [make(Op.APPLY, [sequence, number(place)]) for place in VARYING]

    def _cells(self, term: Term) -> Iterator[Entries]:
        alike, count = self._alike(term), len(self.weights)
        return (alike[outcome * count : (outcome + 1) * count] for outcome in range(count))

    def _average(self, term: Term, outcome: int) -> Entries:
        op, args, outcomes = term.op, term.args, range(len(self.weights))
        if op in (Op.EXPECTATION, Op.CONDITIONAL, Op.MEAN):
            cell = list(self._cells(args[1]))[outcome] if args[1:] else [TRUE for _ in outcomes]
            shares = [
                mul(weight, indicator(inside)) for weight, inside in zip(self.weights, cell, strict=True)
            ]
            columns = zip(*(self.value(args[0], each) for each in outcomes), strict=True)
            return tuple(
                divide(add(*map(mul, shares, column)), add(*shares) if args[1:] else ONE)
                for column in columns
            )
        match op:
            case Op.FINITE:
                return (TRUE,)
            case Op.SURELY:
                return (both(*(self.at(args[0], each) for each in outcomes)),)
            case Op.SIGMA:
                return tuple(map(both, *map(self._alike, args)))
            case Op.KNOWN:
                return (both(*map(implies, self._alike(args[1]), self._alike(args[0]))),)
            case Op.INDEPENDENT:
                members = args if args[1:] else self._varying_terms(args[0])
                choices = product(*(dict.fromkeys(self._cells(member)) for member in members))
                return (
                    both(
                        *(
                            equal(self._chance(map(both, *cells)), mul(*map(self._chance, cells)))
                            for cells in choices
                        )
                    ),
                )
            case Op.DISTRIBUTED if args[1].op in (Op.BERNOULLI, Op.BINOMIAL_LAW):
                *trials, p = (self.at(parameter) for parameter in args[1].args)
                n = trials[0] if trials else ONE
                require(n.op is Op.NUM and n.value in range(MOST_WRITTEN_OUT), "witness: too many trials")
                values = [self.at(args[0], each) for each in outcomes]
                return (
                    both(
                        *(
                            equal(self._chance(equal(x, number(k)) for x in values), binomial_chance(n, p, k))
                            for k in range(int(n.value) + 1)
                        )
                    ),
                )
        raise ProofError(f"witness: {op} cannot be evaluated on a finite law")


def binomial_chance(n: Term, p: Term, k: int) -> Term:
    failures = power(add(ONE, mul(MINUS_ONE, p)), add(n, number(-k)))
    return mul(normal(make(Op.BINOMIAL, [n, number(k)])), power(p, number(k)), failures)


def _of_sets(op: Op, first: Entries, second: Entries = ()) -> Entries:
    """The members of a set are distinct numerals."""
    match op:
        case Op.SIZE:
            return (number(len(first)),)
        case Op.MEMBER:
            return (either(*(equal(first[0], member) for member in second)),)
        case Op.ELEMENT:
            return (add(*(mul(indicator(equal(second[0], number(i))), x) for i, x in enumerate(first, 1))),)
        case Op.SAME:
            return (both() if {*first} == {*second} else either(),)
        case Op.UNION:
            return tuple(dict.fromkeys(first + second))
    return tuple(member for member in first if (member in second) == (op is Op.INTERSECTION))
