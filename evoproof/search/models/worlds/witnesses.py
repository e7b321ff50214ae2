"""A point of a scene as exact values for a claim's names, in the form that the kernel reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from evoproof.errors import InputError, ProofError
from evoproof.kernel.normal import normal
from evoproof.kernel.witnesses import Witness
from evoproof.language import Claim
from evoproof.language.operators import Op
from evoproof.language.printing import text
from evoproof.language.terms import Term, fresh
from evoproof.language.types import SHARED_SIZE, Sort
from evoproof.search.forms.display import plain
from evoproof.search.models.worlds.graph import Node, NoValue, Point, Unknown
from evoproof.search.models.worlds.names import OUTCOMES, Place
from evoproof.search.models.worlds.scenes import Scene

_LARGEST_DENOMINATOR = 100_000


def _rational(x: float) -> str:
    return str(Fraction(float(x)).limit_denominator(_LARGEST_DENOMINATOR))


def _is_rational(x: float) -> bool:
    return abs(float(Fraction(_rational(x))) - x) < 1e-11


def _defined_unknowns(scene: Scene, formulas: Sequence[Term]) -> dict[Unknown, Term]:
    """Those that stand alone on one side of an equation, with the other side."""
    found: dict[Unknown, Term] = {}
    for formula in formulas:
        while formula.op is Op.IMPLIES:
            formula = formula.args[1]
        for side, other in (formula.args, formula.args[::-1]) if formula.op is Op.EQ else ():
            with suppress(NoValue):
                if isinstance(unknown := scene.value(side), Unknown):
                    found.setdefault(unknown, other)
                    break
    return found


class _Writer:
    def __init__(self, scene: Scene, claim: Claim, point: Point, needed: Collection[Node]) -> None:
        self.names, self.claim, self.point = scene.world.names, claim, point
        self.chance = scene.world.chance if scene.world.chance in needed else 0.5
        self.formulas: dict[Unknown, str] = {}  # for irrational values
        self.places: dict[tuple[Term, int], list[Place]] = defaultdict(list)
        for place, value in self.names.values.items():
            if not isinstance(value, Unknown) or value in needed:
                self.places[place.name, place.outcome].append(place)

    def written(self) -> dict[str, Any]:
        chance = Fraction(self._texts(self.chance).item())
        data = {}
        for name in self.claim.names:
            values = [self._of(name, outcome) for outcome in (OUTCOMES if name.random else OUTCOMES[:1])]
            data[name.value] = (
                {"weights": [str(chance), str(1 - chance)], "values": values} if name.random else values[0]
            )
        return data

    def _texts(self, value: Any) -> Any:
        if isinstance(value, Unknown):
            if value in self.formulas:
                return np.array(self.formulas[value], dtype=object)
            value = self.point.of(value)[..., 0]
        numbers = np.array(sorted(value) if isinstance(value, frozenset) else value)
        return np.vectorize(_rational, otypes=[object])(numbers)

    def _usual(self, name: Term) -> Any:
        kind = name.kind.result or name.kind
        if kind.sort in (Sort.SIGMA, Sort.SET):
            return self._texts((0, 0) if kind.sort is Sort.SIGMA else (1,))
        return self._texts(np.full(self.names.shape(kind), 0 if name.kind.result else 1))

    def _of(self, name: Term, outcome: int) -> Any:
        tables = {
            place.indices: self._texts(self.names.values[place]) for place in self.places[name, outcome]
        }
        if name.sort is not Sort.FUNCTION:
            return tables.get((), self._usual(name)).tolist()
        kinds = self.names.parameters(name)
        arguments: list[Term] = []
        for kind in kinds:
            arguments.append(fresh("u" if kind.sizes else "t", kind, [*self.claim.names, *arguments]))
        data: dict[str, Any] = {"arguments": [argument.value for argument in arguments]}
        if SHARED_SIZE in name.kind.all_sizes:
            data["dimension"] = str(self.names.dimension)
        if (
            (name.kind.result or name).sort is Sort.SIGMA
            and len(kinds) == 1
            and name in self.names.first_indices
        ):
            toss = map(_rational, self.names.first_indices[name])
            return data | {
                "otherwise": ["0", "*".join(f"indicator({arguments[0].value} > {at})" for at in toss) or "0"]
            }
        if self.names.coordinates(name):
            return data | {"otherwise": self._formula(name, arguments, tables).tolist()}
        if any(isinstance(index, frozenset) for indices in tables for index in indices):
            raise NoValue
        values = {",".join(map(_rational, indices)): value.tolist() for indices, value in tables.items()}
        return data | {"values": values, "otherwise": self._usual(name).tolist()}

    def _formula(self, name: Term, arguments: Sequence[Term], tables: dict[tuple[Any, ...], Any]) -> Any:
        """At indices that were never asked for, it is the same as at the first."""
        coordinates, indices = [], []
        for place, argument in enumerate(arguments):
            if not self.names.varies(name, place):
                indices.append(argument.value)
                continue
            entries = product(*(range(1, size + 1) for size in self.names.shape(argument.kind)))
            coordinates += [
                f"{argument.value}[{','.join(map(str, at))}]" if at else argument.value for at in entries
            ]
        monomials = ["", *(f"*{u}" for u in coordinates), *(f"*{u}^2" for u in coordinates)]

        def polynomial(coefficients: Any) -> str:
            pairs = zip(coefficients, monomials, strict=False)
            return " + ".join(f"({size}){monomial}" for size, monomial in pairs if size != "0") or "0"

        formula = None
        for at, table in tables.items():
            if any(isinstance(index, frozenset) for index in at):
                raise NoValue
            own = table if self.names.roles.is_drawn(name) else _along_first_axis(polynomial, table)
            here = " and ".join(f"{t} == {_rational(x)}" for t, x in zip(indices, at, strict=True))
            formula = (
                own if formula is None else np.array(f"cases({here}, " + own + ", " + formula + ")", object)
            )
        return self._usual(name) if formula is None else formula


def _along_first_axis(function: Any, table: Any) -> Any:
    result = np.empty(table.shape[1:], dtype=object)
    for at in np.ndindex(result.shape):
        result[at] = function(table[:, *at])
    return result


def witness(scene: Scene, claim: Claim, point: Point, needed: Collection[Node]) -> dict[str, Any]:
    """An irrational number is given by the equation that defines it. Raises NoValue."""
    writer = _Writer(scene, claim, point, needed)
    defined = _defined_unknowns(scene, claim.assume)
    inexact = [u for u in defined if not u.shape and u in needed and not _is_rational(point.of(u).item())]
    # One definition may use another, which is exact only from the round after its own.
    for _ in inexact[:4]:
        with suppress(ProofError, InputError):
            known = Witness(claim, writer.written())
            writer.formulas = {
                unknown: text(plain(known.at(normal(defined[unknown])))) for unknown in inexact
            }
    return writer.written()
