"""Seeded claims of every kind, made to be tight, barely false or barely undefined."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from tests.fuzzer import calculus, chances, matrices, mixtures, o_terms, sets
from tests.fuzzer import expressions as shapes
from tests.fuzzer.expressions import NUMBERS, SORTS, TYPES, WHOLE_NUMBERS, expression, names_in, replaced

Formulas = list[str]  # the assumptions, then what to show
TRUTHS: dict[str, list[Formulas]] = {
    kind: [line.split("; ") for line in lines.strip().splitlines()]
    for kind, lines in tomllib.loads(Path(__file__).with_name("truths.toml").read_text("utf-8")).items()
}
MIXED = ["mixed", "mixed limits", "mixed types"]
# Kinds with a maker of their own.
OWN_MAKERS: dict[str, Callable[[Random, str], Formulas]] = {
    "O-terms in limits": o_terms.formulas,
    "calculus": calculus.formulas,
}
KINDS = [*TRUTHS, *MIXED, *OWN_MAKERS, sets.KIND, chances.KIND, matrices.KIND]
_SHAPES = {
    "algebra": [*shapes.RATIONAL, *shapes.PIECEWISE],
    "powers": [*shapes.RATIONAL, *shapes.POWERS * 2],
    "analysis": [*shapes.RATIONAL, *shapes.ANALYTIC * 2, "sqrt(@)", "abs(@)"],
    "trigonometry": [*shapes.RATIONAL, *shapes.CIRCULAR * 3, "sqrt(@)", "abs(@)"],
    "counting": [*shapes.RATIONAL, *shapes.COUNTING * 3],
    "sums": [*shapes.RATIONAL, *shapes.BINDERS * 4, "log(@)"],
    "sequences": [*shapes.RATIONAL, *shapes.BINDERS * 2, *["a(&)", "a(@)"] * 6, "abs(@)", "sqrt(@)"],
    "vectors": [*shapes.RATIONAL, *["norm(u)", "dot(u, v)", "norm(u - @*v)", "dot(u/@, u + v)"] * 4],
    "expectations": [*shapes.RATIONAL, *["E[@]", "Var[@]", "Pr[@ > @]"] * 4, "abs(@)", "log(@)", "sqrt(@)"],
    "limits": [*shapes.RATIONAL, "log(@)", "sqrt(@)", "exp(1/@)", "abs(@)", "floor(@)", "max(@, @)", "2^&"],
}
_NAMES = {"counting": "nk", "sums": "nx", "sequences": "nx", "expectations": "XX", "limits": "nc"}
_LOOK_ALIKES = [
    ["<", "<="],
    [">", ">="],
    ["==", "<=", ">=", "!=", "<"],
    ["floor", "ceil"],
    ["min", "max"],
    ["O", "o", "Omega", "Theta"],
    ["+", "-"],
    ["and", "or"],
    ["abs", ""],
    ["sum", "prod"],
    ["sin", "cos"],
    ["tan", "atan"],
    ["inf(", "sup("],
    ["all", "exists"],
    ["convex", "concave", "differentiable"],
    ["smooth", "lipschitz", "strongly_convex"],
    ["increasing", "decreasing"],
    ["u", "v"],
    ["f", "g"],
    ["L", "M"],
]
_PIECE = re.compile(r"[<>=!]=|[<>+]|(?<= )-|(?:inf|sup)\(|[A-Za-z]\w*|[\d.]+")


def _bent(random: Random, formula: str) -> str:
    """With one number nudged, or one sign or word exchanged for a similar one."""
    options = []
    for piece in _PIECE.finditer(formula):
        if piece[0][0].isdigit():
            others = [f"({piece[0]} {random.choice('+-')} {random.choice(['1', '1', '1/2', '1/1000'])})"]
        else:
            others = next((group for group in _LOOK_ALIKES if piece[0] in group), [])
        options += [(piece, other) for other in others if other != piece[0]]
    if not options:
        return formula
    piece, other = random.choice(options)
    return formula[: piece.start()] + other + formula[piece.end() :]


def _near_miss(random: Random, kind: str) -> Formulas:
    formulas = list(random.choice(TRUTHS[kind]))
    for _ in range(random.choice([0, 1, 1, 1, 2])):
        place = random.randrange(len(formulas))
        if place < len(formulas) - 1 and random.random() < 0.3:
            del formulas[place]
        else:
            formulas[place] = _bent(random, formulas[place])
    values = {}
    for name in names_in(*formulas):
        if name in SORTS["int"]:
            values[name] = random.choice(
                [name] * 5 + [f"{name} + {random.choice(WHOLE_NUMBERS)}", f"2*{name}"]
            )
        elif name in SORTS["vector"]:
            values[name] = random.choice([name] * 3 + [f"{random.choice(NUMBERS)}*{name}", f"{name} - v"])
        elif name in SORTS["real"] + SORTS["random"]:
            moved = f"{random.choice(NUMBERS[1:])}*{name} + {random.choice(NUMBERS)}"
            values[name] = random.choice([name, moved, moved, expression(random, [name], 1)])
    return [replaced(formula, {k: v for k, v in values.items() if k != v}) for formula in formulas]


def _bounds(random: Random, names: list[str], anchor: dict[str, str]) -> Formulas:
    """Assumptions that put the anchor on the boundary, or inside."""
    forms = ["N >= A", "N >= A", "N > A", "N <= A", "A <= N <= A + 1", "A - 1 < N < A + 2", "N != A", ""]
    chosen = (random.choice(forms).replace("N", name).replace("A", anchor[name]) for name in names)
    return [formula for formula in chosen if formula]


def _drawn(random: Random, kind: str) -> tuple[str, Formulas, dict[str, str]]:
    pool = _NAMES.get(kind, random.choice(["xx", "xy", "xn"]))
    f = expression(random, [pool[0], pool[0], pool[1]], random.randint(1, 3), _SHAPES[kind])
    names = [name for name in names_in(f) if name not in SORTS["function"] + SORTS["vector"]]
    anchor = {name: random.choice(WHOLE_NUMBERS[:5] if name in SORTS["int"] else NUMBERS) for name in names}
    return f, _bounds(random, [name for name in names if kind != "limits" or name != "n"], anchor), anchor


def _tight(random: Random, kind: str) -> Formulas:
    """A random function against its own value at one point, or against its own growth."""
    f, assume, anchor = _drawn(random, kind)
    if kind == "limits":
        g = random.choice(["1", "n", "1/n", "log(n)", "n^2", _bent(random, f), _bent(random, f)])
        return [*assume, f"{f} {random.choice(['= O', '= o', '= Omega', '= Theta', '>=', '<'])}({g})"]
    slack = random.choice(["", "", "", " + 1/10^9", " - 1/10^9"])
    return [*assume, f"{f} {random.choice(['>=', '<=', '>', '<', '!='])} {replaced(f, anchor)}{slack}"]


def _trivial(random: Random, kind: str) -> Formulas:
    """True wherever a random function is defined, if that."""
    f, assume, _ = _drawn(random, kind)
    forms = ["F == F", "0*F == 0", "F^2 >= 0", "exp(F) > 0", "F^0 == 1", "F > 0 or F <= 0", "abs(F) > 0"]
    forms += ["F/F == 1", "sqrt(F)^2 == F", "F >= 0", "1 > 0 or F > 0", "sum(F, j, 1, 0) == 0"]
    return [*assume, random.choice(forms).replace("F", f)]


_MAKERS: list[Callable[[Random, str], Formulas]] = [_near_miss, _near_miss, _tight, _trivial]


def _mixed(random: Random, kind: str) -> Formulas:
    laws = mixtures.LAWS[random.choice(["plain", "instances"])]
    if kind == "mixed types":
        author = mixtures.writer(random, mixtures.TYPED_LEAVES, mixtures.TYPED_SHAPES)
        laws = random.choice([laws, mixtures.LAWS["typed"], mixtures.LAWS["typed"]])
    else:
        author = mixtures.writer(random, mixtures.LEAVES, mixtures.SHAPES)
    way = random.choice(["law"] * 7 + ["signs"] * 4 + ["chance"])
    if way == "law":
        formulas = mixtures.by_law(author, laws)
    else:
        formulas = mixtures.by_signs(author) if way == "signs" else mixtures.by_chance(author)
    if random.random() < 0.2:
        place = random.randrange(len(formulas))
        formulas[place] = _bent(random, formulas[place])
    return mixtures.under_a_limit(author, formulas) if kind == "mixed limits" else formulas


def generated(seed: int, kind: str) -> dict[str, Any]:
    return claim_keys(Random(f"{kind} {seed}"), kind)


def claim_keys(random: Random, kind: str) -> dict[str, Any]:
    if kind == chances.KIND:
        return chances.claim_keys(random)
    if kind == matrices.KIND:
        return matrices.claim_keys(random)
    if kind == sets.KIND:
        return sets.claim_keys(random)
    maker = random.choice(_MAKERS) if kind in _SHAPES else _near_miss
    if kind in MIXED:
        maker = _mixed
    maker = OWN_MAKERS.get(kind, maker)
    *assume, show = map(shapes.without_idle_brackets, maker(random, kind))
    limit = "n" if kind.endswith("limits") else ""
    unused = random.sample(
        "zmbwYgdS" if kind in ("descent", "mixed types") else "zmbwY", random.choice([0, 0, 0, 1, 2])
    )
    names = names_in(*assume, show, limit, *unused)
    claim: dict[str, Any] = {sort: [name for name in names if name in SORTS[sort]] for sort in SORTS}
    claim["types"] = {name: TYPES[name] for name in names if name in TYPES}
    if claim["int"] and random.random() < 0.08:
        claim["real"].append(claim["int"].pop())
    if limit:
        # A gap of n^(1/1000) shows too late for the evaluator's samples.
        show = show.replace("1/1000", "1/4")
        beside_limit = names_in(*(formula for formula in assume if limit in names_in(formula)))
        claim["fixed"] = [name for name in beside_limit if name != limit]
    claim |= {"assume": assume, "limit": limit, "show": show}
    return {key: value for key, value in claim.items() if value}
