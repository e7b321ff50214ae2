"""Points on a few tossed coins, where independence, filtrations, martingales and laws are common."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from math import prod
from random import Random
from typing import Any

THEORIES = ("concentration", "drift", "expectations", "independence", "integrability", "laws")
_STRUCTURED = re.compile(r"independent|known|filtration|~|\|")
_LAW = re.compile(r"(\w+)(?:\(\w\))? ~ (\w+\((?:[^()]|\([^()]*\))*\))")
_CHANCES = [Fraction(1, 2), Fraction(1, 2), Fraction(1, 4), Fraction(1, 10), Fraction(9, 10), Fraction(1, 50)]
_REALS = ["0", "1", "1", "-1", "1/2", "1/2", "2", "1/4", "-2", "3"]
_FACES = [(0, 1), (0, 1), (0, 1), (1, 0), (-1, 1), (1, 2), (0, 3), (-2, 0), (1, 1), (0, 0), (-3, 1)]
_FUNCTIONS = ["t^2", "-t^2", "abs(t)", "t", "exp(t)", "t^3", "1/(1 + t^2)"]
_OF_A_VECTOR = ["dot(u, u)", "-dot(u, u)", "u[1]", "abs(u[1])"]


def suit(claim: Mapping[str, Any]) -> bool:
    types = claim.get("types", {}).values()
    text = " ".join([*claim.get("assume", []), claim.get("show", "")])
    return bool(_STRUCTURED.search(text)) or any(kind.endswith("event") for kind in types)


class Coins:
    """The terms 1 to `count` of a sequence each depend on a coin of their own, or all on the same."""

    def __init__(self, random: Random) -> None:
        self.random, self.count = random, random.choice([1, 2, 2, 2, 3])
        self.chances = [random.choice(_CHANCES)] * self.count
        if random.random() < 0.3:
            self.chances = random.choices(_CHANCES, k=self.count)
        self.outcomes = list(product((0, 1), repeat=self.count))
        self.dimension = random.choice([1, 2])
        self._next = 0

    def law(self, values: list[Any]) -> dict[str, Any]:
        weights = (
            prod(p if face else 1 - p for p, face in zip(self.chances, outcome, strict=True))
            for outcome in self.outcomes
        )
        return {"weights": list(map(str, weights)), "values": values}

    def numbers(self, coin: int, way: str, faces: tuple[int, int]) -> list[Fraction]:
        """At each outcome. A centred value has mean 0, also given the coins before its own."""
        if way == "any":
            return [
                Fraction(self.random.choice(faces) + self.random.choice([0, 0, 1])) for _ in self.outcomes
            ]
        if way == "parity":
            return [Fraction(faces[sum(outcome) % 2]) for outcome in self.outcomes]
        centre = faces[0] + self.chances[coin] * (faces[1] - faces[0]) if way in ("centred", "scaled") else 0
        return [
            Fraction(faces[outcome[coin]] - centre) * (1 + sum(outcome[:coin]) if way == "scaled" else 1)
            for outcome in self.outcomes
        ]

    def values(self, kind: str, coin: int, way: str, faces: tuple[int, int]) -> list[Any]:
        way = "own" if kind in ("int", "event") and way in ("centred", "scaled") else way
        texts = list(map(str, self.numbers(coin, way, (0, 1) if kind == "event" else faces)))
        if kind != "vector":
            return texts
        others = map(str, self.numbers(coin, way, self.random.choice(_FACES)))
        return [[*pair][: self.dimension] for pair in zip(texts, others, strict=True)]

    def _way(self) -> str:
        return self.random.choice(["own"] * 5 + ["centred"] * 3 + ["scaled", "any", "parity"])

    def sequence(self, kind: str) -> dict[str, Any]:
        random, way, faces = self.random, self._way(), self.random.choice(_FACES)
        lag, is_shared = random.choice([0, 0, 0, 1]), random.random() < 0.25
        columns = {}
        for place in range(1, 9 if is_shared else self.count + 1):
            own = faces if random.random() < 0.85 or is_shared else random.choice(_FACES)
            columns[place + lag] = self.values(kind, 0 if is_shared else place - 1, way, own)
        otherwise = ["0"] * self.dimension if kind == "vector" else "0"
        tables = ({str(t): column[at] for t, column in columns.items()} for at in range(len(self.outcomes)))
        return self.law([{"arguments": ["t"], "values": table, "otherwise": otherwise} for table in tables])

    def sigma(self, seen: int) -> list[str]:
        return [
            str(sum(face << coin for coin, face in enumerate(outcome[:seen]))) for outcome in self.outcomes
        ]

    def sigmas(self) -> dict[str, Any]:
        """Mostly a filtration that sees one more coin at each step."""
        lag, way = self.random.choice([0, 1, 1]), self.random.random()
        seen = {
            t: max(0, t - lag) if way < 0.85 else self.random.randint(0, self.count) for t in range(-3, 9)
        }
        table = {str(t): self.sigma(count) for t, count in seen.items()}
        return {"arguments": ["t"], "values": table, "otherwise": self.sigma(0 if way < 0.85 else 1)}

    def function(self, domain: str) -> dict[str, Any]:
        if domain == "vector":
            return {
                "arguments": ["u"],
                "dimension": self.dimension,
                "otherwise": self.random.choice(_OF_A_VECTOR),
            }
        options = _FUNCTIONS if domain == "real" else [*_REALS, "t", "1/(1 + t^2)", "2^(-t)"]
        return {"arguments": ["t"], "otherwise": self.random.choice(options)}

    def of_type(self, kind: str) -> Any:
        random, (domain, _, result) = self.random, kind.rpartition(" -> ")
        plain = result.removeprefix("random ")
        if result == "sigma":
            if domain:
                return self.sigmas()
            return (
                self.sigma(random.randint(0, self.count))
                if random.random() < 0.7
                else self.values("event", -1, "own", (0, 1))
            )
        if result == "event" or result != plain:
            self._next += 1
            coin = (self._next - 1) % self.count if random.random() < 0.8 else 0
            return (
                self.sequence(plain)
                if domain
                else self.law(self.values(plain, coin, self._way(), random.choice(_FACES)))
            )
        if domain:
            return self.function(domain)
        if kind == "int":
            return str(random.choice([self.count] * 4 + [0, 1, 2, 8]))
        if kind == "vector":
            return random.choices(_REALS, k=self.dimension)
        return str(self.chances[0]) if random.random() < 0.15 else random.choice(_REALS)


def point(random: Random, claim: Mapping[str, Any]) -> dict[str, Any]:
    """If the claim gives each random name a law, the point mostly has those laws, independently."""
    coins, types = Coins(random), claim["types"]
    values = {name: coins.of_type(kind) for name, kind in types.items()}
    laws = dict(_LAW.findall(" ".join(claim.get("assume", []))))
    if laws and all(name in laws or kind in ("real", "int") for name, kind in types.items()):
        values |= {name: {"law": law} for name, law in laws.items() if name in values}
    return values
