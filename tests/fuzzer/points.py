"""Random values for a claim's names, in the form of a witness."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import product
from random import Random
from typing import Any

from tests.fuzzer import coins, matrices
from tests.fuzzer.expressions import BOUND, SORTS, WHOLE_NUMBERS, names_in

_REALS = ["0", "1", "-1", "1/2", "2", "-1/2", "-2", "1/3", "3", "3/2", "1/4", "3/4", "2/3", "4"]
_FAR_REALS = ["1/1000", "-1/1000", "999/1000", "1001/1000", "1/10^9", "10", "-10", "100", "e", "1/e", "10^4"]
_SEQUENCES = ["0", "1", "-1", "1/2", "t", "-t", "t^2", "2^t", "2^(-t)", "1/(1 + t^2)", "(-1)^floor(t)"]
_SEQUENCES += ["abs(t)", "-t^2/2"]
_LAWS = [
    ["1"],
    ["1/2", "1/2"],
    ["1/2", "1/2"],
    ["1/10", "9/10"],
    ["1/4", "1/4", "1/2"],
    ["999/1000", "1/1000"],
]
# Formulas in u[1] to u[d], whose convexity and constants the evaluator's samples bring out.
_OF_A_VECTOR = [
    *["dot(u, u)/2", "dot(u, u)/2", "u[1]^2", "u[1]^2/4 + u[d]", "(u[1] - 1)^2/2", "(u[1]^2 + 2*u[d]^2)/2"],
    *[
        "-dot(u, u)/2",
        "u[1]*u[d]/2",
        "u[1]",
        "1 - u[d]/2",
        "0",
        "1",
        "abs(u[1])",
        "-abs(u[d] - 1)",
        "norm(u)",
        "abs(u[1]) + 2*abs(u[d])",
    ],
    *["max(u[1], 0)^2/2", "sqrt(1 + u[1]^2)", "sin(u[1])", "u[1]^4"],
]
_OF_A_FAMILY = ["%s", "%s", "(-1)^t*(%s)", "t*(%s)", "%s + t*u[1]", "(%s)/(1 + t^2)"]
_COORDINATES = ["u[j]", "u[j]/2", "-u[j]", "u[1]", "u[d]/2 + 1", "abs(u[j])", "2*u[j]", "0"]
_WHOLE_SEQUENCES = ["0", "1", "t", "-t", "t^2", "2*t + 1", "floor(t/2)"]
_ITEMS = ["1", "2", "3"]
_WEIGHTS = ["0", "1", "1/2", "1/2", "1/2", "1/4", "2"]
_CONSTANTS = ["1", "1", "1", "2", "2", "1/2", "4", "0", "-1", "1/4"]


class _Drawer:
    """The values of one point, which share a law and a dimension."""

    def __init__(self, random: Random, claim: Mapping[str, Any], near: Sequence[str]) -> None:
        self.random, self.near, self.has_limit = random, near, "limit" in claim
        self.weights = random.choice(_LAWS)
        self.dimension = random.choice([1, 1, 2] if "types" in claim else [1, 2, 3])

    def real(self) -> str:
        random = self.random
        if self.has_limit:
            # Samples cannot tell how n^c grows if c is tiny.
            return random.choice(_REALS)
        if self.near and random.random() < 0.4:
            return random.choice(self.near) + random.choice(["", "", "", " + 1/10^7", " - 1/10^7", " + 1/9"])
        return random.choice(_REALS if random.random() < 0.75 else _FAR_REALS)

    def small(self, kind: str) -> Any:
        if kind == "vector":
            return [self.small("real") for _ in range(self.dimension)]
        if kind == "item":
            return self.random.choice(_ITEMS)
        if kind == "int":
            return self.random.choice(WHOLE_NUMBERS)
        return self.random.choice(_REALS[:7]) if self.random.random() < 0.8 else self.real()

    def of_type(self, kind: str) -> Any:
        if "random " in kind:
            plain = kind.replace("random ", "")
            draw = self.function if "->" in plain else self.small
            return {"weights": self.weights, "values": [draw(plain) for _ in self.weights]}
        if "->" in kind:
            return self.function(kind)
        if kind == "set":
            return [item for item in _ITEMS if self.random.random() < 0.55]
        if kind == "item":
            return self.small(kind)
        if kind == "sigma":
            return [self.random.choice("01") for _ in self.weights]
        if kind == "vector":
            return self.small(kind) if self.random.random() < 0.85 else ["0"] * self.dimension
        if kind == "int":
            return self.random.choice([*WHOLE_NUMBERS, "0", "1", "2", "6", "7", "12", "33"])
        return self.real()

    def function(self, kind: str) -> dict[str, Any]:
        random, (domain, result) = self.random, kind.split(" -> ")
        if "item" in domain:
            return self._table(domain.split(", "), result)
        if "vector" in domain:
            if result == "vector":
                shape = random.choice(_COORDINATES)
                otherwise = [self._written(shape, j + 1) for j in range(self.dimension)]
            else:
                family = random.choice(_OF_A_FAMILY) if "int" in domain else "%s"
                otherwise = self._written(family % random.choice(_OF_A_VECTOR), 1)
            return {
                "arguments": ["t", "u"] if "int" in domain else ["u"],
                "dimension": self.dimension,
                "otherwise": otherwise,
            }
        options = _WHOLE_SEQUENCES if result == "int" else _SEQUENCES
        terms = [random.choice(options) for _ in range(self.dimension)]
        share = random.choice([0, 0.25, 0.4])
        table = {str(t): self.small(result) for t in range(-1, 5) if random.random() < share}
        return {"arguments": ["t"], "values": table, "otherwise": terms if result == "vector" else terms[0]}

    def _table(self, domains: list[str], result: str) -> dict[str, Any]:
        """A function of items; often it is nowhere negative, as weights are."""
        is_weight = result == "real" and self.random.random() < 0.5
        places = (",".join(place) for place in product(_ITEMS, repeat=len(domains)))
        table = {place: self.random.choice(_WEIGHTS) if is_weight else self.small(result) for place in places}
        return {"arguments": [*"tuv"[: len(domains)]], "values": table, "otherwise": self.small(result)}

    def _written(self, shape: str, j: int) -> str:
        return shape.replace("[d]", f"[{self.dimension}]").replace("[j]", f"[{j}]")


def of_types(
    random: Random, types: Mapping[str, str], claim: Mapping[str, Any], near: Sequence[str] = ()
) -> dict[str, Any]:
    drawer = _Drawer(random, claim, near)
    return {name: drawer.of_type(kind) for name, kind in types.items()}


def point(random: Random, claim: Mapping[str, Any], near: Sequence[str] = ()) -> dict[str, Any]:
    """A value for each of a claim's names, often one of the numbers `near` or just beside it."""
    if matrices.suit(claim):
        return matrices.with_matrices(random, claim["types"])
    if coins.suit(claim):
        return coins.point(random, claim)
    short_forms = {"function": "real -> real", "random": "random real"}
    types = {name: short_forms.get(sort, sort) for sort in SORTS for name in claim.get(sort, [])}
    types |= {name: kind for name, kind in claim.get("types", {}).items() if name not in BOUND}
    values = of_types(random, types, claim, near)
    values |= {name: random.choice(_CONSTANTS) for name in "LM" if name in values}
    if "limit" in claim:
        values[claim["limit"]] = {"index": "k", "along": random.choice(["k", "k + 1", "3*k - 1"])}
    return values


_RULE = re.compile(r"all\((\w)\((\w)( \+ 1)?\)( \+ .*)? (?:==|<=|>=) (.*), \2, ([^,]*), [^,]*\)")


def _is_whole_term(text: str) -> bool:
    """Whether the text ends outside every bracket that it opens."""
    return text.count("(") == text.count(")") and text.count("[") == text.count("]")


def fitted(values: Mapping[str, Any], claim: Mapping[str, Any]) -> dict[str, Any]:
    """With each sequence made to follow, with equality, what an assumption `all` says of its terms."""
    values = dict(values)
    for rule in filter(None, map(_RULE.fullmatch, claim.get("assume", []))):
        name, index, ahead, beside, step, low = rule.groups()
        step = f"{step} - (0{beside})" if beside else step
        if (
            not _is_whole_term(beside or "")
            or name not in values
            or index in BOUND
            or claim.get("limit") in names_in(step)
        ):
            continue
        start = int(low) if low.isdigit() else -2
        place = "t - 1" if ahead else "t"
        # A sum of one term gives the index its value.
        recurrence = {
            "from": str(start + 1 if ahead else start),
            "step": f"sum({step}, {index}, {place}, {place})",
        }
        given = values[name]
        if "weights" in given:
            values[name] = {
                **given,
                "values": [{**table, "recurrence": recurrence} for table in given["values"]],
            }
        else:
            values[name] = {**given, "recurrence": recurrence}
    return values
