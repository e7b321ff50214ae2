"""Random values for a claim's names, in the form of a witness."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from tests.fuzzer.expressions import WHOLE_NUMBERS, names_in

_REALS = ["0", "1", "-1", "1/2", "2", "-1/2", "-2", "1/3", "3", "3/2", "1/4", "3/4", "2/3", "4"]
_FAR_REALS = ["1/1000", "-1/1000", "999/1000", "1001/1000", "1/10^9", "10", "-10", "100", "e", "1/e", "10^4"]
_SEQUENCES = ["0", "1", "-1", "1/2", "t", "-t", "t^2", "2^t", "2^(-t)", "1/(1 + t^2)", "(-1)^floor(t)"]
_LAWS = [
    ["1"],
    ["1/2", "1/2"],
    ["1/2", "1/2"],
    ["1/10", "9/10"],
    ["1/4", "1/4", "1/2"],
    ["999/1000", "1/1000"],
]


def point(random: Random, claim: Mapping[str, Any], near: Sequence[str] = ()) -> dict[str, Any]:
    """A value for each of a claim's names, often one of the numbers `near` or just beside it."""

    def real() -> str:
        if "limit" in claim:
            # Samples cannot tell how n^c grows if c is tiny.
            return random.choice(_REALS)
        if near and random.random() < 0.4:
            return random.choice(near) + random.choice(["", "", "", " + 1/10^7", " - 1/10^7", " + 1/9"])
        return random.choice(_REALS if random.random() < 0.75 else _FAR_REALS)

    def small(count: int) -> list[str]:
        return [random.choice(_REALS[:7]) if random.random() < 0.8 else real() for _ in range(count)]

    weights, dimension = random.choice(_LAWS), random.randint(1, 3)
    makers = {
        "real": real,
        "int": lambda: random.choice([*WHOLE_NUMBERS, "0", "1", "2", "6", "7", "12", "33"]),
        "vector": lambda: small(dimension),
        "random": lambda: {"weights": weights, "values": small(len(weights))},
        "function": lambda: {
            "arguments": ["t"],
            "values": {str(t): small(1)[0] for t in range(-1, 5) if random.random() < 0.25},
            "otherwise": random.choice(_SEQUENCES),
        },
    }
    values: dict[str, Any] = {name: make() for sort, make in makers.items() for name in claim.get(sort, [])}
    if "limit" in claim:
        values[claim["limit"]] = {"index": "k", "along": random.choice(["k", "k + 1", "3*k - 1"])}
    return values


_RULE = re.compile(r"all\((\w)\((\w)( \+ 1)?\) (?:==|<=|>=) (.*), \2, ([^,]*), [^,]*\)")


def fitted(values: Mapping[str, Any], claim: Mapping[str, Any]) -> dict[str, Any]:
    """With each sequence made to follow, with equality, what an assumption `all` says of its terms."""
    values = dict(values)
    for rule in filter(None, map(_RULE.fullmatch, claim.get("assume", []))):
        name, index, ahead, step, low = rule.groups()
        if name not in values or "arguments" not in values[name] or claim.get("limit") in names_in(step):
            continue
        start = int(low) if low.isdigit() else -2
        place = "t - 1" if ahead else "t"
        # A sum of one term gives the index its value.
        recurrence = {
            "from": str(start + 1 if ahead else start),
            "step": f"sum({step}, {index}, {place}, {place})",
        }
        values[name] = {**values[name], "recurrence": recurrence}
    return values
