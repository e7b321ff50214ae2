"""The textbook facts of the files in `theories/`, and their instances."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from evoproof.kernel.algebra import remembered
from evoproof.kernel.definedness import defined, domain, finite_moments, holds
from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.formulas import both, is_whole
from evoproof.kernel.normal import normal, surely
from evoproof.language import Claim, Op, parse_formula, parse_type
from evoproof.language.claim import can_stand_for
from evoproof.language.parser import Scope
from evoproof.language.terms import EULER, TRUE, Term, as_kind, dimension, substitute, variable, with_sizes
from evoproof.language.types import INT, SHARED_SIZE, Size, Sort

# A fact about a `point` is about numbers, and also about vectors.
_POINTS = ("vector", "real")


def _read() -> Iterator[tuple[str, dict[str, Any]]]:
    for path in sorted(files(__package__).joinpath("theories").iterdir(), key=lambda path: path.name):
        theory = tomllib.loads(path.read_text("utf-8"))
        shared = theory.pop("types")
        for name, entry in theory.items():
            yield (
                name,
                entry | {"types": shared | entry.get("types", {}), "theory": path.name.removesuffix(".toml")},
            )


FACTS: Mapping[str, Any] = dict(_read())


def typings(written: Mapping[str, str]) -> list[dict[str, str]]:
    """The types, once for each that a `point` may be."""
    points = _POINTS if any("point" in kind for kind in written.values()) else _POINTS[:1]
    return [{own: kind.replace("point", point) for own, kind in written.items()} for point in points]


@cache
def scopes(name: str) -> list[Scope]:
    """What the names of a fact mean, in each of its typings."""
    require(name in FACTS, f"fact: there is no fact {name!r}")
    parsed = ({own: parse_type(kind) for own, kind in each.items()} for each in typings(FACTS[name]["types"]))
    return [Scope(types, definitions={"euler": lambda: EULER}, bound=types) for types in parsed]


@cache
def readings(name: str) -> list[Claim]:
    """A fact as a claim, in each of its scopes."""
    return [
        Claim(
            (),
            tuple(parse_formula(part, scope) for part in FACTS[name].get("assume", ())),
            parse_formula(FACTS[name]["show"], scope),
        )
        for scope in scopes(name)
    ]


def parameters(claim: Claim) -> list[Term]:
    """The names of a fact that take values, in alphabetical order. The values tell the sizes."""
    return [name for name in claim.names if name.value not in claim.sizes]


def statement(name: str) -> str:
    assume = " and ".join(FACTS[name].get("assume", []))
    return f"{FACTS[name]['show']}, if {assume}" if assume else FACTS[name]["show"]


def source(name: str) -> str:
    """Where to find it in the literature, if that is recorded."""
    return str(FACTS[name].get("source", ""))


def sizes_for(values: Mapping[Term, Term], *, at_outcome: bool = False) -> dict[Size, Size]:
    """What the sizes in the names' types stand for. With `at_outcome`, any name may get a random value."""
    sizes: dict[Size, Size] = {}
    for name, value in values.items():
        require(can_stand_for(name, value, sizes, at_outcome=at_outcome), "a value has the wrong type")
    return sizes


def admissible(values: Mapping[Term, Term]) -> Term:
    """That the values are defined, and whole where their names are."""
    whole = (is_whole(normal(value)) for name, value in values.items() if name.sort is Sort.INT)
    return both(defined(*values.values()), *whole)


@remembered
def fact_instance(name: str, values: tuple[Term, ...]) -> tuple[Term, Term]:
    """The premise and the consequence. At a random value, both are meant almost surely."""
    problem = ProofError(f"fact: {name!r} takes another number of values")
    for claim in readings(name):
        if len(names := parameters(claim)) == len(values):
            try:
                chosen = dict(zip(names, values, strict=True))
                return _instance(claim, chosen, proves_finite=FACTS[name].get("proves_finite", False))
            except ProofError as error:
                problem = error
    raise problem


def _instance(claim: Claim, values: dict[Term, Term], *, proves_finite: bool) -> tuple[Term, Term]:
    # The number 0 stands for any zero, so the other values tell the sizes.
    typed = {name: value for name, value in values.items() if as_kind(value, name.kind) is value}
    # An almost sure formula speaks of all outcomes at once, so the fixed names beside it stay fixed.
    sizes = sizes_for(typed, at_outcome=not any(name.random for name in claim.names))
    chosen = {with_sizes(name, sizes): value for name, value in values.items()}
    labels = (size for size in claim.sizes if isinstance(size, str) and size != SHARED_SIZE)
    chosen |= {variable(size, INT): dimension(sizes.get(size, size)) for size in labels}
    *assume, show = (substitute(with_sizes(part, sizes), chosen) for part in (*claim.assume, claim.show))
    # A function that has no value somewhere stands for one that has; that must make no difference.
    whole = {name: value for name, value in values.items() if value.op is not Op.FUN or domain(value) is TRUE}
    needs = [admissible(whole), *map(holds, assume), *(() if proves_finite else finite_moments(show))]
    if len(whole) < len(values):
        needs.append(domain(show))
    return surely(both(*needs)), surely(holds(show) if proves_finite else normal(show))
