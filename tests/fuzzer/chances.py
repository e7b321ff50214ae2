"""Claims about events, conditioning, independence and laws: true ones with random parts, most with a slip."""

from __future__ import annotations

import re
from random import Random
from typing import Any

KIND = "chances"
TYPES = {
    **dict.fromkeys("XYZ", "random real"),
    **dict.fromkeys("ABC", "event"),
    **dict.fromkeys("FG", "sigma"),
    **dict.fromkeys("JT", "random vector"),
    **dict.fromkeys("xyp", "real"),
    **dict.fromkeys("nk", "int"),
    "N": "random int",
    "D": "int -> random real",
    "R": "int -> random real",
    "U": "int -> random vector",
    "K": "int -> event",
    "H": "int -> sigma",
}
# {f:X} is some function of X, {P:X} some event about it, and {S} the sum of the terms {f:D(i)}.
_TRUTHS = """
    independent(X, Y); E[{f:X}*{g:Y}] == E[{f:X}]*E[{g:Y}]
    independent(X, Y); Var[{f:X} + {g:Y}] == Var[{f:X}] + Var[{g:Y}]
    independent(X, Y, Z); Cov[{f:X}*Y, {g:Z}] == 0
    independent(X, Y); Pr[{P:X} and {Q:Y}] == Pr[{P:X}]*Pr[{Q:Y}]
    independent(X, Y); Pr[max(X, Y) <= x] == Pr[X <= x]*Pr[Y <= x]
    independent(A, B, C); Pr[(A or B) and not C] == Pr[A or B]*(1 - Pr[C])
    independent(A, X); Pr[A] > 0; E[{f:X} | A] == E[{f:X}]
    independent(X, Y, Z); independent({f:X} + Y, {g:Z})
    independent(J, T); E[norm(J - T)^2] == E[norm(J)^2] - 2*dot(E[J], E[T]) + E[norm(T)^2]
    independent(X, F); known(Y, F); E[{f:X}*{g:Y} | F] == {g:Y}*E[{f:X}]
    known(X, F); known(Y, F); known({f:X}*Y + E[Z | F], F)
    known(X, F); E[Y | F] == 0; E[({f:X} + Y)^2] == E[{f:X}^2] + E[Y^2]
    known(J, F); E[T | F] == 0; E[dot(J, T)] == 0
    known(F, G); E[E[{f:X} | G] | F] == E[{f:X} | F]
    known(X, F); known(F, G); E[{f:X}*Y | G] == {f:X}*E[Y | G]
    known(X, F); X*Y <= Z; X*E[Y | F] <= E[Z | F]
    0 <= N <= n; E[{f:N}] == sum({f:i}*Pr[N == i], i, 0, n)
    n >= 1; x > 0; all(E[D(i + 1) | H(i)] <= x*D(i), i, 1, n); E[D(n + 1)] <= x^n*E[D(1)]
    E[X | F] <= Y; E[X] <= E[Y]
    Var[{f:X}] == E[Var[{f:X} | F]] + Var[E[{f:X} | F]]
    E[E[{f:X} | Y]^2] <= E[{f:X}^2]
    E[{f:X}*Y | X] == {f:X}*E[Y | X]
    0 < Pr[A] < 1; E[{f:X}] == Pr[A]*E[{f:X} | A] + Pr[not A]*E[{f:X} | not A]
    Pr[A] > 0; Var[{f:X} | A] == E[{f:X}^2 | A] - E[{f:X} | A]^2
    Pr[B] > 0; Pr[{P:X} | B] <= Pr[{P:X}]/Pr[B]
    Pr[exists({P:D(i)}, i, 1, n)] <= sum(Pr[{P:D(i)}], i, 1, n)
    n >= 1; all(Pr[K(i)] <= p, i, 1, n); Pr[all(not K(i), i, 1, n)] >= 1 - n*p
    n >= 1; Pr[sup({f:D(i)}, i, 1, n) > x] <= sum(Pr[{f:D(i)} > x], i, 1, n)
    independent(K); Pr[all(K(i), i, 1, n)] == prod(Pr[K(i)], i, 1, n)
    independent(D); Var[{S}] == sum(Var[{f:D(i)}], i, 1, n)
    independent(D); n >= 1; independent({f:D(n + 1)}, {S})
    independent(D); k != n; E[{f:D(k)}*{g:D(n)}] == E[{f:D(k)}]*E[{g:D(n)}]
    independent(D); E[exp(x*{S})] == prod(E[exp(x*{f:D(i)})], i, 1, n)
    independent(D); n >= 1; all(Var[D(i)] <= y, i, 1, n); x > 0; \
Pr[abs(sum(D(i) - E[D(i)], i, 1, n)) >= x] <= n*y/x^2
    independent(D); n >= 1; all(0 <= D(i) <= 1 and E[D(i)] == p, i, 1, n); x >= 0; \
Pr[sum(D(i), i, 1, n) >= n*p + x] <= exp(-2*x^2/n)
    independent(U); n >= 1; all(E[U(i)] == 0, i, 1, n); \
E[norm(sum(U(i), i, 1, n))^2] == sum(E[norm(U(i))^2], i, 1, n)
    filtration(H); k <= n; known(X, H(k)); E[{f:X}*Y | H(n)] == {f:X}*E[Y | H(n)]
    filtration(H); all(known(D(i), H(i)) and E[D(i) | H(i - 1)] == 0, i, 1, n); \
E[sum(D(i), i, 1, n)^2] == sum(E[D(i)^2], i, 1, n)
    filtration(H); \
all(known(D(i), H(i)) and known(R(i), H(i - 1)), i, 1, n); \
all(E[D(i) | H(i - 1)] == 0, i, 1, n); E[sum({f:R(i)}*D(i), i, 1, n)] == 0
    N ~ Bernoulli(p); E[{f:N}] == p*{f:1} + (1 - p)*{f:0}
    N ~ Bernoulli(p); independent(N, X); E[(N*X)^2] == p*E[X^2]
    N ~ Binomial(n, p); Var[N] == n*p*(1 - p) and Pr[N > 0] <= n*p
    N ~ Geometric(p); k >= 0; Pr[N > k] == (1 - p)^k and E[N] == 1/p
    N ~ Poisson(x); E[N*(N - 1)] == x^2 and Pr[N == 0] == exp(-x)
    X ~ Exponential(x); y >= 0; Pr[y < X <= 2*y] == exp(-x*y) - exp(-2*x*y)
    X ~ Uniform(0, x); 0 <= y <= x; Pr[X < y] == y/x and Var[X] == x^2/12
    X ~ Normal(x, y); E[(X - x)^4] == 3*y^2 and Pr[X <= x] == 1/2
    X ~ Normal(x, 1); Y ~ Normal(0, y); independent(X, Y); X - 2*Y ~ Normal(x, 1 + 4*y)
    X ~ Exponential(x); Y ~ Exponential(y); independent(X, Y); E[min(X, Y)] == 1/(x + y)
"""
_FUNCTIONS = ["@", "@", "@", "(@^2)", "abs(@)", "(2*@ - 1)", "max(@, x)", "indicator(@ > 0)", "(x*@)"]
_EVENTS = ["@ > 0", "@ <= x", "@ == 1", "abs(@) >= 1", "2*@ < 1"]
_SLIPS = [
    *[
        ("<=", ">="),
        (">=", "<="),
        ("<=", "<"),
        ("<=", "=="),
        (">=", ">"),
        (">", ">="),
        (" + ", " - "),
        (" - ", " + "),
    ],
    *[
        ("X", "Y"),
        ("Y", "X"),
        ("Z", "X"),
        ("F", "G"),
        ("G", "F"),
        ("A", "B"),
        ("J", "T"),
        ("D", "R"),
        ("R", "D"),
    ],
    *[
        (" and ", " or "),
        ("not ", ""),
        ("(i)", "(i + 1)"),
        ("(i)", "(1)"),
        ("(i - 1)", "(i)"),
        ("(n + 1)", "(n)"),
    ],
    *[
        ("(k)", "(N)"),
        ("2*", "3*"),
        ("^2", ""),
        (", n)", ", n + 1)"),
        ("x", "X"),
        ("n*", ""),
        ("k", "n"),
        ("p", "x"),
    ],
]


def _filled(random: Random, line: str) -> str:
    shapes = {name: random.choice(_FUNCTIONS if name in "fg" else _EVENTS) for name in "fgPQ"}
    line = line.replace("{S}", "sum({f:D(i)}, i, 1, n)")
    return re.sub(r"\{(\w):([^{}]*)\}", lambda hole: shapes[hole[1]].replace("@", hole[2]), line)


def _slipped(random: Random, formula: str) -> str:
    places = [
        (found.span(), new)
        for old, new in _SLIPS
        for found in re.finditer(rf"\b{old}\b" if old.isalpha() else re.escape(old), formula)
    ]
    (start, end), new = random.choice(places) if places else ((0, 0), "")
    return formula[:start] + new + formula[end:]


def claim_keys(random: Random) -> dict[str, Any]:
    formulas = _filled(random, random.choice(_TRUTHS.strip().splitlines()).strip()).split("; ")
    way, place = random.random(), random.randrange(len(formulas))
    if way < 0.25 and formulas[1:]:
        del formulas[random.randrange(len(formulas) - 1)]
    elif way < 0.7:
        formulas[place] = _slipped(random, formulas[place])
    *assume, show = formulas
    used = set(re.findall(r"\w+", " ".join(formulas)))
    claim = {
        "types": {name: kind for name, kind in TYPES.items() if name in used},
        "assume": assume,
        "show": show,
    }
    return {key: value for key, value in claim.items() if value}
