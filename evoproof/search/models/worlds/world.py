"""Terms as nodes of a graph, and formulas as demands on it, with two outcomes and small sizes."""

from __future__ import annotations

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from evoproof.kernel.records import stated
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import INFINITY, Term, links
from evoproof.language.types import INT, Sort
from evoproof.search.forms.effort import Effort
from evoproof.search.models.worlds import demands, properties
from evoproof.search.models.worlds.demands import (
    MET,
    STRICTLY,
    Demand,
    all_of,
    any_of,
    at_least,
    constant,
    equal,
)
from evoproof.search.models.worlds.graph import Node, NoValue, Undefined, Unknown, computed, number_in
from evoproof.search.models.worlds.names import FULL, OUTCOMES, TRIVIAL, Names
from evoproof.search.models.worlds.operations import OF_NODES, OF_VALUES, product, total, whole

_LONGEST_SUM, _TERMS_OF_A_SERIES = 12, 36
_EFFORT_OF_A_TERM = 14
_JOINS = {Op.SUM: total, Op.PROD: product, Op.SUP: OF_VALUES[Op.MAX], Op.INF: OF_VALUES[Op.MIN]}
_ORDERS = {Op.GE: (1, False), Op.GT: (1, True), Op.LE: (-1, False), Op.LT: (-1, True)}

Bindings = tuple[tuple[Term, Any], ...]


class Argument(NamedTuple):
    """What a function was applied to, with the values of the names bound round it."""

    term: Term
    bindings: Bindings
    value: Any


@cache
def _quadrature() -> list[tuple[float, float]]:
    places, weights = np.polynomial.legendre.leggauss(6)
    return [
        ((1 + float(place)) / 2, float(weight) / 2) for place, weight in zip(places, weights, strict=True)
    ]


def _with(bindings: Bindings, name: Term, value: Any) -> Bindings:
    return (*(pair for pair in bindings if pair[0] is not name), (name, value))


class World:
    """Its methods raise NoValue. `arguments` says where each function has been applied."""

    def __init__(self, names: Names, effort: Effort) -> None:
        self.names, self.effort = names, effort
        self.chance = Unknown((), (0.25, 0.75), -1)
        self.chance.needs = computed(lambda p: p * (1 - p) - 0.005, self.chance)
        self.weights = (self.chance, computed(operator.sub, 1, self.chance))
        self.arguments: dict[tuple[Term, int], dict[Any, Argument]] = defaultdict(dict)
        self.is_rough = False  # whether an integral or a series was only estimated
        self._values: dict[tuple[Term, int, tuple[Any, ...]], Any] = {}

    def value(self, term: Term, outcome: int = 0, bindings: Bindings = ()) -> Any:
        if term.op is Op.NUM:
            return float(term.value)
        if bindings:
            bindings = tuple(pair for pair in bindings if pair[0] in term.free)
        own = tuple((name, id(at) if isinstance(at, np.ndarray) else at) for name, at in bindings)
        key = term, outcome if term.random else 0, own
        if key not in self._values:
            self.effort.spend(_EFFORT_OF_A_TERM)
            # The bindings are kept so that no array's id is used again.
            self._values[key] = self._computed(term, key[1], bindings), bindings
        return self._values[key][0]

    def _computed(self, term: Term, outcome: int, bindings: Bindings) -> Any:
        op, args = term.op, term.args

        def of(part: Term) -> Any:
            return self.value(part, outcome, bindings)

        if op is Op.VAR:
            return bindings[0][1] if bindings else self.names.value(term, (), outcome)
        if op is Op.APPLY:
            values = list(map(of, args[1:]))
            self._note(args[0], args[1:], values, bindings)
            return self.function(args[0], outcome, bindings)(*values)
        if term.sort is Sort.FORMULA:
            return demands.truth(self.demand(term, True, outcome, bindings))
        if op is Op.INFINITY:
            return math.inf
        if op in OF_VALUES:
            return computed(OF_VALUES[op], *map(of, args))
        if op in OF_NODES:
            return OF_NODES[op](*map(of, args))
        if op.record.means:
            return of(stated(op, op.record.means, args))
        if op in BINDERS:
            return self._binder(term, outcome, bindings)
        match op:
            case Op.ORIGIN:
                return np.zeros((*self.names.shape(term.kind), 1))
            case Op.IDENTITY:
                return np.eye(self.names.size(term.value[0]))[..., None]
            case Op.DIMENSION:
                return float(self.names.size(term.value[0]))
            case Op.INDICATOR:
                return of(args[0])
            case Op.CASES if isinstance(of(args[0]), Node):
                return computed(np.where, *map(of, args))
            case Op.CASES:
                return of(args[1] if of(args[0]) else args[2])
            case Op.GRAD:
                self._note(args[0], args[1:], [of(args[1])], bindings)
                function = self.function(args[0], outcome, bindings)
                return properties.gradient(function, of(args[1]), self.names.shape(term.kind))
            case Op.SIGMA:
                return FULL if any(self._tells(arg, bindings) for arg in args) else TRIVIAL
            case Op.EXPECTATION | Op.PROBABILITY | Op.VARIANCE:
                return self._moment(term, outcome, bindings)
        raise NoValue

    def function(self, term: Term, outcome: int, bindings: Bindings) -> Callable[..., Any]:
        if term.op is Op.FUN:
            return lambda value: self.value(term.args[0], outcome, _with(bindings, term.args[1], value))
        if term.op is not Op.VAR:
            raise NoValue
        return lambda *values: self.names.value(term, values, outcome)

    @staticmethod
    def slots(function: Term, arguments: Sequence[Term]) -> list[tuple[tuple[Term, int], Term]]:
        """Each argument, after the named function that gets it and its place there."""
        if function.op is Op.FUN and function.args[0].op is Op.APPLY:
            inner, *own = function.args[0].args
            return [
                ((inner, place), arguments[0]) for place, arg in enumerate(own) if arg is function.args[1]
            ]
        return [((function, place), argument) for place, argument in enumerate(arguments)]

    def _note(self, function: Term, terms: Sequence[Term], values: Sequence[Any], bindings: Bindings) -> None:
        for (place, term), value in zip(self.slots(function, terms), values, strict=False):
            own = tuple(pair for pair in bindings if pair[0] in term.free)
            key = value if isinstance(value, float) else (term, tuple(id(at) for _, at in own))
            self.arguments[place].setdefault(key, Argument(term, own, value))

    def _range(self, term: Term, outcome: int, bindings: Bindings) -> list[float]:
        index, *limits = term.args[1:]
        if len(limits) == 1 and limits[0].sort is Sort.SET:
            return sorted(self.value(limits[0], outcome, bindings))
        if index.kind is not INT or len(limits) != 2 or any(limit.sort is Sort.INFINITE for limit in limits):
            raise NoValue
        low, high = (number_in(self.value(limit, outcome, bindings)) for limit in limits)
        if high - low > _LONGEST_SUM:
            raise NoValue
        if term.op in (Op.SUM, Op.PROD):
            low, high = whole(low), whole(high)
        return list(map(float, range(math.ceil(low - 1e-9), math.floor(high + 1e-9) + 1)))

    def _binder(self, term: Term, outcome: int, bindings: Bindings) -> Any:
        op, (body, index, *limits) = term.op, term.args

        def at(value: Any) -> Any:
            return self.value(body, outcome, _with(bindings, index, value))

        if op is Op.SUM and limits[-1] is INFINITY and limits[0].sort is not Sort.INFINITE:
            self.is_rough = True
            first = whole(self.value(limits[0], outcome, bindings))
            return properties.series([at(float(first + step)) for step in range(_TERMS_OF_A_SERIES)])
        if op in _JOINS:
            values = list(map(at, self._range(term, outcome, bindings)))
            if not values and op is not Op.SUM and op is not Op.PROD:
                raise Undefined
            zero = np.zeros((*self.names.shape(term.kind), 1)) if term.kind.sizes else 0.0
            return computed(_JOINS[op], *values) if values or op is Op.PROD else zero
        if op not in (Op.DIFF, Op.INTEGRAL) or any(limit.sort is Sort.INFINITE for limit in limits):
            raise NoValue
        ends = [self.value(limit, outcome, bindings) for limit in limits]
        if op is Op.DIFF:
            return properties.gradient(at, ends[0], ())
        self.is_rough = True
        width = computed(operator.sub, ends[1], ends[0])
        places = [(computed(total, ends[0], computed(product, width, x)), w) for x, w in _quadrature()]
        return computed(total, *(computed(product, width, weight, at(place)) for place, weight in places))

    def _both(self, term: Term, bindings: Bindings) -> list[Any]:
        return [self.value(term, outcome, bindings) for outcome in OUTCOMES]

    def _tells(self, term: Term, bindings: Bindings) -> bool:
        """Whether it may tell the two outcomes apart."""
        if term.sort is Sort.SIGMA:
            return bool(self.value(term, 0, bindings) == FULL)
        return term.random and (term.sort is Sort.FUNCTION or equal(*self._both(term, bindings)) != MET)

    def _moment(self, term: Term, outcome: int, bindings: Bindings) -> Any:
        body, *given = term.args
        weights: Sequence[Any] = self.weights
        if given and given[0].sort is Sort.SIGMA:
            if self._tells(given[0], bindings):
                weights = [float(each == outcome) for each in OUTCOMES]
        elif given:
            shares = list(map(partial(computed, product), weights, self._both(given[0], bindings)))
            weights = [computed(operator.truediv, share, computed(total, *shares)) for share in shares]
        first, second = self._both(body, bindings)
        if term.op is Op.VARIANCE:
            return computed(lambda p, q, x, y: p * q * (x - y) ** 2, *weights, first, second)
        if first is second and not given:
            return first
        return computed(lambda p, q, x, y: p * x + q * y, *weights, first, second)

    def surely(self, formula: Term) -> Demand:
        outcomes = OUTCOMES if formula.random else OUTCOMES[:1]
        return all_of(self.demand(formula, True, outcome, ()) for outcome in outcomes)

    def demand(self, formula: Term, holds: bool, outcome: int, bindings: Bindings) -> Demand:
        """For the formula to hold, or to fail."""
        op, args = formula.op, formula.args
        every, some = (all_of, any_of) if holds else (any_of, all_of)

        def of(part: Term) -> Any:
            return self.value(part, outcome, bindings)

        def each(parts: Sequence[Term]) -> Iterator[Demand]:
            return (self.demand(part, holds, outcome, bindings) for part in parts)

        if op in _ORDERS:
            side, is_strict = _ORDERS[op]
            larger, smaller = map(of, args[:: side if holds else -side])
            return at_least(larger, smaller, STRICTLY if is_strict == holds else 0)
        match op:
            case Op.EQ | Op.NE:
                return (equal if holds == (op is Op.EQ) else demands.different)(*map(of, args))
            case Op.AND:
                return every(each(args))
            case Op.OR:
                return some(each(args))
            case Op.CHAIN:
                return every(each(links(formula)))
            case Op.NOT:
                return self.demand(args[0], not holds, outcome, bindings)
            case Op.TRUE | Op.FALSE:
                return constant(holds == (op is Op.TRUE))
            case Op.VAR | Op.APPLY:
                return constant(holds == bool(of(formula)))
            case Op.MEMBER:
                return constant(holds == (of(args[0]) in of(args[1])))
            case Op.DEFINED:
                return constant(holds == self._is_defined(args[0], outcome, bindings))
            case Op.ALL | Op.EXISTS:
                inner = (_with(bindings, args[1], at) for at in self._range(formula, outcome, bindings))
                return (every if op is Op.ALL else some)(
                    self.demand(args[0], holds, outcome, b) for b in inner
                )
        if op.record.means:
            return self.demand(stated(op, op.record.means, args), holds, outcome, bindings)
        met = self._property(formula, outcome, bindings)
        if holds or not met:
            return met if holds else constant(met is None)
        return any_of(
            demands.different(value, 0) if is_equation else at_least(0, value, STRICTLY)
            for value, is_equation in met
        )

    def _is_defined(self, term: Term, outcome: int, bindings: Bindings) -> bool:
        try:
            self.value(term, outcome, bindings)
        except Undefined:
            return False
        return True

    def _property(self, formula: Term, outcome: int, bindings: Bindings) -> Demand:
        op, args = formula.op, formula.args
        if op in (Op.DIFFERENTIABLE, Op.CONTINUOUS, Op.FINITE, Op.FILTRATION):
            return MET
        if op is Op.KNOWN and args[0].sort is not Sort.FUNCTION:
            return MET if self._tells(args[1], bindings) else equal(*self._both(args[0], bindings))
        if op is Op.INDEPENDENT and len(args) > 1 and all(arg.sort is not Sort.FUNCTION for arg in args):
            # With one coin, at most one of them varies.
            fixed = [self._is_fixed(arg, bindings) for arg in args]
            return any_of(all_of([*fixed[:place], *fixed[place + 1 :]]) for place in range(len(args)))
        if op in (Op.PSD, Op.PD):
            return properties.definite(self.value(args[0], outcome, bindings), is_strict=op is Op.PD)
        if op not in properties.OF_FUNCTIONS or (args[0].op is Op.VAR and not self.names.varies(args[0], 0)):
            raise NoValue
        shape = self.names.shape(self.names.parameters(args[0])[0])
        constants = [self.value(arg, outcome, bindings) for arg in args[1:]]
        return properties.of_function(op, self.function(args[0], outcome, bindings), shape, *constants)

    def _is_fixed(self, term: Term, bindings: Bindings) -> Demand:
        if term.sort is Sort.SIGMA:
            return constant(not self._tells(term, bindings))
        return equal(*self._both(term, bindings))
