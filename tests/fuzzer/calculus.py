"""Steps of calculus that are right but for their side conditions, which they often lack."""

from __future__ import annotations

from random import Random

# A function of U and its derivative in U.
_OUTER = [
    ("(U)^2", "2*(U)"),
    ("1/(U)", "-1/(U)^2"),
    ("log(U)", "1/(U)"),
    ("log(abs(U))", "1/(U)"),
    ("sqrt(U)", "1/(2*sqrt(U))"),
    ("abs(U)", "(U)/abs(U)"),
    ("exp(-(U))", "-exp(-(U))"),
    ("(U)^p", "p*(U)^(p - 1)"),
    ("(U)*log(U)", "(log(U) + 1)"),
    ("(U)*exp(-(U))", "(1 - (U))*exp(-(U))"),
    ("atan(U)", "1/(1 + (U)^2)"),
    ("sin(U)", "cos(U)"),
    ("floor(U)", "0"),
    ("max(U, 0)", "indicator(U > 0)"),
]
_INNER = [("T", "1"), ("T", "1"), ("c*T", "c"), ("1 - T", "(-1)"), ("T + c", "1"), ("T^2", "2*T")]
_PLACES = ["0", "0", "1", "1", "-1", "2", "x", "x", "y"]
_SIGNS = ["x > 0", "x >= 0", "c > 0", "y > x", "y >= x", "p > 0", "p < -1", "p >= 1", "x < 1", "c != 0"]
# The conditions, then the law. F and G are functions of t; L, M and H are places.
_LAWS = [
    "L <= H; abs(integral(F, t, L, H)) <= integral(abs(F), t, L, H)",
    "integral(F, t, L, M) + integral(F, t, M, H) == integral(F, t, L, H)",
    "integral(F, t, L, H) == -integral(F, t, H, L)",
    "integral(F - c*G, t, L, H) == integral(F, t, L, H) - c*integral(G, t, L, H)",
    "L <= H; integral(F, t, L, H) <= integral(F + G^2, t, L, H)",
    "L < H; integral(F, t, L, H) < integral(F + 1, t, L, H)",
    "L <= H; integral(F, t, L, H)^2 <= (H - L)*integral(F^2, t, L, H)",
    "c != 0; c*integral(S, t, L, H) == integral(F, t, c*L, c*H)",
    "c > 0; c*integral(S, t, L, inf) == integral(F, t, c*L, inf)",
    "diff(integral(F, t, L, z), z) == Z",
    "lim(F, t, z) == Z",
]
_BODIES = ["a(T)", "a(T)", "b(T)", "exp(-T)", "T", "1/T", "abs(T)", "floor(T)", "1/(1 + T^2)", "sqrt(T)"]


def _at(formula: str, place: str) -> str:
    return formula.replace("T", f"({place})")


def _closed_form(random: Random) -> str:
    (value, slope), (inner, speed) = random.choice(_OUTER), random.choice(_INNER)
    value, slope = value.replace("U", inner), f"{slope.replace('U', inner)}*{speed}"
    low, high = random.sample(_PLACES, 2)
    relation = random.choice(["==", "==", "==", "<=", ">"])
    gain = f"{_at(value, high)} - {_at(value, low)}"
    return random.choice(
        [
            *[f"integral({_at(slope, 't')}, t, {low}, {high}) {relation} {gain}"] * 3,
            f"integral({_at(slope, 't')}, t, {low}, inf) {relation} -{_at(value, low)}",
            f"integral({_at(slope, 't')}, t, 0, {high}) {relation} {_at(value, high)}",
            f"diff({_at(value, 'x')}, x) {relation} {_at(slope, 'x')}",
            f"lim({_at(value, 't')}, t, {low}) {relation} {_at(value, low)}",
            f"lim({_at(value, 't')}, t, {random.choice(['0', 'inf', '-inf'])}) {relation} 0",
        ]
    )


def _law(random: Random) -> list[str]:
    first, second = random.choices(_BODIES, k=2)
    values = dict(zip("LMH", random.sample(_PLACES[1:], 3), strict=True))
    values |= {"F": _at(first, "t"), "G": _at(second, "t"), "S": _at(first, "c*t"), "Z": _at(first, "z")}
    law = "".join(f"({values[letter]})" if letter in values else letter for letter in random.choice(_LAWS))
    *conditions, show = law.split("; ")
    conditions += [f"continuous({name})" for name in "ab" if f"{name}(" in show]
    return [*(condition for condition in conditions if random.random() < 0.8), show]


def formulas(random: Random, kind: str) -> list[str]:
    """The assumptions, then what to show."""
    *assume, show = _law(random) if random.random() < 0.35 else [_closed_form(random)]
    signs = [
        sign for sign in _SIGNS if f"{sign[0]})" in show or f"{sign[0]}*" in show or f"{sign[0]}," in show
    ]
    return [*assume, *random.sample(signs, min(len(signs), random.choice([0, 1, 2, 3]))), show]
