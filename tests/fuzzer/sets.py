"""Claims about finite sets, extrema and series: true laws with random parts, most with one slip in them."""

from __future__ import annotations

import re
from random import Random
from typing import Any

KIND = "sets"
TYPES = {
    **dict.fromkeys("AB", "set"),
    **dict.fromkeys("pq", "item -> real"),
    **dict.fromkeys("xyQ", "real"),
    **dict.fromkeys("kmn", "int"),
    **dict.fromkeys("ab", "int -> real"),
    "r": "item, item -> real",
    "g": "item -> item",
    "d": "int -> vector",
    "o": "item",
}
# F and G are terms in the bound name s, and H in s and t. R is a range, and S and T are sets.
_ON_ANY_RANGE = """
    sup(F + G, s, R) <= sup(F, s, R) + sup(G, s, R)
    x >= 0; sup(x*F + y, s, R) == x*sup(F, s, R) + y
    inf(-F, s, R) == -sup(F, s, R)
    all(F <= G, s, R); inf(F, s, R) <= inf(G, s, R)
    all(F <= x, s, R); sup(F, s, R) <= x
    all(F < x, s, R); sup(F, s, R) < x
    abs(sup(F, s, R) - sup(G, s, R)) <= sup(abs(F - G), s, R)
    exp(sup(F, s, R)) == sup(exp(F), s, R)
    inf(F, s, R) <= sup(F, s, R)
"""
_ON_A_FINITE_RANGE = """
    all(F >= 0, s, R); sum(F*G, s, R) <= sup(G, s, R)*sum(F, s, R)
    all(F >= 0, s, R); sup(F, s, R) <= sum(F, s, R)
    all(0 <= F <= G, s, R); prod(F, s, R) <= prod(G, s, R)
    all(F >= -1, s, R); prod(1 + F, s, R) <= exp(sum(F, s, R))
    all(F >= 0, s, R); sqrt(sum(F, s, R)) <= sum(sqrt(F), s, R)
    abs(sum(F*G, s, R)) <= sqrt(sum(F^2, s, R))*sqrt(sum(G^2, s, R))
    sqrt(sum((F + G)^2, s, R)) <= sqrt(sum(F^2, s, R)) + sqrt(sum(G^2, s, R))
    all(F >= 0, s, R); all(G > 0, s, R); sum(F, s, R) > 0; sum(F*G, s, R) > 0
    sup(inf(H, t, R), s, R) <= inf(sup(H, s, R), t, R)
    sum(sum(indicator(s != t)*H, t, R), s, R) <= sum(sum(abs(H), s, R), t, R)
"""
_ON_SETS = """
    subset(S, T); all(F >= 0, s, T); sum(F, s, S) <= sum(F, s, T)
    sum(F, s, union(S, T)) + sum(F, s, intersection(S, T)) == sum(F, s, S) + sum(F, s, T)
    subset(S, T); sum(F, s, difference(T, S)) == sum(F, s, T) - sum(F, s, S)
    size(union(S, T)) <= size(S) + size(T)
    subset(S, T); size(S) >= 1; sup(F, s, S) <= sup(F, s, T)
    member(o, S); p(o) <= sup(p(s), s, S)
    member(o, S); sum(indicator(s == o)*p(s), s, S) == p(o)
    member(g(o), S); all(p(s) >= x, s, S); p(g(o)) >= x
    all(member(g(s), T), s, S); all(p(s) <= x, s, T); sum(p(g(s)), s, S) <= x*size(S)
"""
# The evaluator takes a slow series for a divergent one, so no rate comes close to 1.
_ON_INTEGERS = """
    m <= k <= n; sum(d(i), i, m, n) == sum(d(i), i, m, k) + sum(d(i), i, k + 1, n)
    sum(i*d(n - i), i, 0, n) == sum((n - i)*d(i), i, 0, n)
    sum(sum(a(i)*d(j), j, 1, i), i, 1, n) == sum(sum(a(i)*d(j), i, j, n), j, 1, n)
    m >= 1; k <= n; all(a(i) >= 0, i, 1, n); sum(a(i), i, m, k) <= sum(a(i), i, 1, n)
    abs(k) < 2; n >= 0; sum(y*(k/2)^i, i, n, inf) == y*(k/2)^n/(1 - k/2)
    abs(k) < 2; sum((k/2)^i/i, i, 2, inf) == -log(1 - k/2) - k/2
    sum((k/4)^i/factorial(i + 1), i, 0, inf)*k/4 == exp(k/4) - 1
    0 < k < 2; all(abs(a(i)) <= y, i, 0, inf); abs(sum((k/2)^i*a(i), i, 0, inf)) <= y/(1 - k/2)
    x > 0; n >= 0; sum(x^i/factorial(i), i, 0, n) < exp(x)
"""
_SETS = ["A", "A", "B", "B", "union(A, B)", "difference(A, B)", "intersection(B, A)"]
_SHAPES = ["%s", "%s", "%s", "abs(%s)", "%s^2", "(x*%s)", "(1/%s)", "(%s + y)", "sqrt(%s)", "max(%s, 0)"]
_SLIPS = [
    *[("<=", "<"), ("<=", ">="), (">=", ">"), (">=", "<="), ("==", "<"), ("< ", "<= "), ("> ", ">= ")],
    *[("sup(", "inf("), ("inf(", "sup("), ("sum(", "sup("), ("all(", "exists("), ("abs(", "(")],
    *[("union", "intersection"), ("difference", "union"), ("A", "B"), (" + ", " - "), ("1", "0"), ("0", "1")],
]


def _law(random: Random, laws: str) -> str:
    return random.choice(laws.strip().splitlines()).strip()


def _filled(random: Random) -> str:
    way = random.choice(["set", "set", "sets", "sets", "integers", "sequences", "endless"])
    leaves, pair, within = ["p(s)", "q(s)", "p(g(s))"], "r(s, t)", random.choice(_SETS)
    law = _law(
        random,
        {"sets": _ON_SETS, "sequences": _ON_INTEGERS}.get(
            way, _ON_ANY_RANGE + _ON_A_FINITE_RANGE.lstrip("\n")
        ),
    )
    if way in ("integers", "endless"):
        leaves, pair, within = ["a(s)", "b(s)", "s"], "(a(s)*b(t))", random.choice(["1, n", "m, n", "x, 2"])
    if way == "endless":
        law, within = _law(random, _ON_ANY_RANGE), random.choice(["x, y", "0, 1", "1, inf"])
        leaves = ["s", "(1/(1 + s^2))", "(s - s^2)", "sin(s)"]
    parts = {name: random.choice(_SHAPES) % random.choice(leaves) for name in "FG"}
    parts |= {"H": pair, "R": within, "S": random.choice(_SETS), "T": random.choice(_SETS)}
    if "sup(" in law and way in ("set", "integers") and random.random() < 0.8:
        law = f"exists(0 < 1, s, R); {law}"
    text = re.sub(
        r"\b[FGHRST]\b", lambda name: f"({parts[name[0]]})" if name[0] in "FG" else parts[name[0]], law
    )
    return re.sub(r"\bs\b", "Q", text) if way == "endless" and random.random() < 0.7 else text


def claim_keys(random: Random) -> dict[str, Any]:
    formulas = _filled(random).split("; ")
    slip = random.random()
    if slip < 0.25 and formulas[1:]:
        del formulas[random.randrange(len(formulas) - 1)]
    elif slip < 0.7:
        place = random.randrange(len(formulas))
        found = [(m, new) for old, new in _SLIPS for m in re.finditer(re.escape(old), formulas[place])]
        for match, new in random.sample(found, min(1, len(found))):
            formulas[place] = formulas[place][: match.start()] + new + formulas[place][match.end() :]
    names = re.findall(r"\b[A-Za-z]\b", " ".join(formulas))
    keys = {"types": {name: TYPES[name] for name in TYPES if name in names}, "assume": formulas[:-1]}
    return {key: value for key, value in keys.items() if value} | {"show": formulas[-1]}
