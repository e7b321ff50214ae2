"""Comparisons with O-terms inside, whose right side is nearly the first terms of their left."""

from __future__ import annotations

from random import Random

_SMALL = ["1/n", "1/n^2", "1/sqrt(n)", "log(n)/n", "1/log(n)", "1", "a(n)", "a(n)^2", "a(n)/n"]
_KINDS = ["O", "O", "O", "o", "o", "Omega", "Theta", "Theta"]
# A left side in small terms S and T, and what it is when they are 0.
_SHAPES = [
    *[
        (left, "1")
        for left in ("(1 + S)*(1 + T)", "1/(1 + S)", "exp(S)", "sqrt(1 + S)", "(1 - S)^n", "cos(S)")
    ],
    *[
        (left, "1")
        for left in ("(1 + S)^(1 + T)", "n^S", "max(1 + S, 1 - T)", "(1 + S)/(1 + T)", "abs(S - 1)")
    ],
    *[
        (left, "0")
        for left in ("S - T", "S*T", "log(1 + S)", "abs(S) + T", "min(S, T)", "S^2", "atan(S) - T")
    ],
    *[(left, "0") for left in ("sqrt(abs(S))", "exp(-1/abs(S))", "floor(n*S)/n", "max(S, 0)", "log(n*S)/n")],
    ("(1 + S/n)^n", "1"),
    ("log(n + n*S)", "log(n)"),
    ("sqrt(n^2 + n*S) - T", "n"),
    ("sum(S/i, i, 1, 3)", "0"),
]
_RIGHT = ["M + R", "M + R", "M - R", "M*(1 + R)", "R + M", "M + 1/n + R", "(M + 1)*exp(R) - 1"]
_ASSUMED = ["a(n) = R", "a(n) = R", "0 < a(n) <= R", "a(n) == (1 + o(1))/n", "a(n) >= R", "a(n) = 1/n + R"]


def formulas(random: Random, kind: str) -> list[str]:
    """The assumptions, then what to show."""
    has_function = random.random() < 0.35
    bounds = _SMALL if has_function else _SMALL[:6]
    near, usual = random.choice(bounds), random.choice(_KINDS)

    def o_term(among: list[str]) -> str:
        bound = near if near in among and random.random() < 0.75 else random.choice(among)
        return f"{usual if random.random() < 0.6 else random.choice(_KINDS)}({bound})"

    left, main = random.choice(_SHAPES)
    smalls = {
        name: o_term(bounds) if random.random() < 0.7 else f"({random.choice(bounds)})" for name in "ST"
    }
    left = "".join(smalls.get(letter, letter) for letter in left)
    right = random.choice(_RIGHT).replace("M", main).replace("R", o_term(bounds))
    assume = [random.choice(_ASSUMED).replace("R", o_term(_SMALL[:6]))] if "a(n)" in left + right else []
    return [*assume, f"{left} {random.choice(['==', '==', '==', '<=', '>=', '<'])} {right}"]
