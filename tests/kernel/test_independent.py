"""The independent evaluator against values worked out by hand."""

import pytest

from tests.independent import check, truth

STEP = {"arguments": ["t"], "values": {"1": "2"}, "otherwise": "1/(1 + t^2)"}
LAW = {"weights": ["1/3", "2/3"], "values": ["0", "3"]}
POINT = {"x": "-2", "n": "4", "a": STEP, "X": LAW, "u": ["3", "4"], "v": ["1", "0"]}
OUTCOMES = {
    "true": """
        -2^2 == -4; 2^3^2 == 512; 2^-1 == 0.5; 2**n! == 2^24; 0^0 == 1; x^3 == -8; 8^(1/3) == 2; 1e-6 < 1
        binomial(2, 5) == 0; binomial(2, -1) == 0
        harmonic(3) == 11/6; sum(i, i, 5, 2) == 0; prod(i, i, 5, 2) == 1; log(8, 2) == 3
        floor(log2(2^61 - 1)) == 60; ceil(-pi) == -3; x < 0 or log(x) > 0; not (x > 0 and log(x) > 0)
        1.1673 < root(x^5 - x - 1, 1) < 1.1674; 0.76 < tanh(1) < 0.77; cosh(1) > sinh(1) > 1.17
        a(1) == 2; a(2) == 1/5; all(a(t) > 0, t, 0, inf); 1.99 < sum(2^-i, i, 0, inf) < 2.01
        norm(u) == 5; dot(u - 2*v, v) == 1; u - u == 0; u != v; E[X] == 2; Var[X] == 2; Pr[X > 0] == 2/3
        X >= 0; factorial(10^6) > 10^5565708; 14.39 < harmonic(10^6) < 14.40; min(e, pi, 3) < 2.72""",
    "false": "1 < 2 < 2; X > 0; all(a(t) < 2, t, 1/2, 3); exp(pi) < pi^e; 1 + 1e-30 <= 1",
    "undefined": """
        0/0 == 0; 0^-1 > 0; x^(1/3) < 0; sqrt(x) > 0; log(0) < 0; log(2, 1) > 0; factorial(1/2) > 0
        binomial(-1, 0) > 0; sum(1, i, 1/2, 3) > 0; log(x) > 0 or x < 0; 2 < 1 < log(x); E[1/X] > 0
        0*log(x) == 0; sum(1/i, i, 1, inf) > 0; root(x^2 + 1, 1) > 0; log(X) < 5""",
    "unsure": """
        exp(log(2)) == 2; floor(sqrt(2)^2) == 2; 9^9^9^9 > 0; sum(i, i, 1, 10^9) > 0
        tan(atan(-4999)) != -4999""",
}


def listed(text):
    return [part.strip() for line in text.strip().splitlines() for part in line.split(";")]


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_formulas(outcome):
    formulas = listed(OUTCOMES[outcome])
    assert {formula: truth(formula, POINT) for formula in formulas} == dict.fromkeys(formulas, outcome)


def test_options():
    assert truth("tanh(10^4) >= 1", ties=True) == "unsure"
    assert truth("exp(log(2)) == 2 and floor(sqrt(2)^2) == 2", ties=True) == "true"
    assert truth("log(x) > 0 or x < 0", POINT, strict_order=False) == "true"
    assert truth("sum(p, n, 1, 2) == 8", POINT, let={"p": "n"}) == "true"


@pytest.mark.parametrize(
    ("n", "outcome"), [("0", "excluded"), ("3/2", "excluded"), ("1", "false"), ("2", "holds")]
)
def test_claims(n, outcome):
    assert check({"int": ["n"], "assume": ["1/n > 0"], "show": "n^2 > n"}, {"n": n}) == outcome


@pytest.mark.parametrize(
    ("show", "along", "outcome"),
    [
        ("binomial(2*n, n) = Theta(4^n/sqrt(n))", "k", "holds"),
        ("log(n)^3 = o(n^(1/10))", "k", "holds"),
        ("sum(1/sqrt(i), i, 1, n) = Theta(sqrt(n))", "k", "holds"),
        ("harmonic(n) = log(n) + O(1)", "k", "holds"),
        ("harmonic(n) - log(n) = o(1)", "k", "false"),
        ("n*log(log(n)) = O(n)", "k", "false"),
        ("n = Omega(n*log(n))", "k", "false"),
        ("2^ceil(log2(n)) <= 1.5*n", "2^k + 1", "false"),
        ("sqrt(100 - n) = O(1)", "k", "undefined"),
        ("n > 10^40", "k", "holds"),
        ("-1/n = Omega(1/n)", "k", "false"),
        ("-n = Theta(1 - n)", "k", "holds"),
        ("1 - 1/n = 1 - Omega(1/n)", "k", "holds"),
        ("1 + 1/n = 1 - Omega(1/n)", "k", "false"),
        ("1 + 1/n = 1 - O(1/n)", "k", "holds"),
    ],
)
def test_limits(show, along, outcome):
    assert check({"int": ["n"], "limit": "n", "show": show}, {"n": {"index": "k", "along": along}}) == outcome


@pytest.mark.parametrize(
    ("assume", "along", "outcome"),
    [
        (["n == 2*floor(n/2)"], "2*k", "false"),
        (["n == 2*floor(n/2)"], "2*k + 1", "excluded"),
        (["a(n) > 0"], "2*k", "excluded"),
        (["a(n) > 0", "n == 2*floor(n/2)"], "2*k", "false"),
    ],
)
def test_only_an_assumption_about_the_limit_alone_restricts_it(assume, along, outcome):
    claim = {"int": ["n"], "function": ["a"], "limit": "n", "assume": assume, "show": "a(n) < 0"}
    point = {"n": {"index": "k", "along": along}, "a": {"arguments": ["t"], "otherwise": "(-1)^floor(t)"}}
    assert check(claim, point) == outcome


def of_a_vector(formula):
    return {"arguments": ["u"], "otherwise": formula}


HALVES = ["1/2", "1/2"]
TYPED = {
    "u": ("vector", ["3", "4"]),
    "f": ("vector -> real", of_a_vector("u[1]^2 + u[2]^2/2")),
    "g": ("vector -> real", of_a_vector("norm(u)")),
    "w": ("vector -> real", of_a_vector("sin(u[1])")),
    "T": ("vector -> vector", of_a_vector(["u[2]", "-u[1]/2"])),
    "h": ("int, vector -> real", {"arguments": ["i", "u"], "otherwise": "i*u[1]^2"}),
    "b": ("real -> real", {"arguments": ["t"], "otherwise": "cases(t > 0, t^2, 0)"}),
    "q": ("int -> int", {"arguments": ["t"], "values": {"2": "-7"}, "otherwise": "t^2"}),
    "s": (
        "int -> vector",
        {
            "arguments": ["t"],
            "otherwise": ["4", "t + 8"],
            "recurrence": {"from": "1", "step": ["s(t - 1)[1]/2", "s(t - 1)[2] - grad(f, s(t - 1))[2]/4"]},
        },
    ),
    "F": ("sigma", ["0", "1"]),
    "G": ("sigma", ["0", "0"]),
    "Z": ("random vector", {"weights": HALVES, "values": [["1", "0"], ["-1", "2"]]}),
    "R": (
        "int -> random real",
        {"weights": HALVES, "values": [{"arguments": ["t"], "otherwise": body} for body in ("t", "3*t")]},
    ),
}
TYPED_OUTCOMES = {
    "true": """
        0.84 < sin(1) < 0.85; 0.54 < cos(1) < 0.55; 1.55 < tan(1) < 1.56; 4*atan(1) == pi; atan(-9) < -1.46
        f(u) == 17; f(0) == 0; T(u)[1] == 4; h(2, u) == 18; q(q(2)) == 49; s(2)[1] == 1; s(2)[2] == 9/2
        sum(s(i), i, 0, 1)[2] == 14; sum(s(i), i, 1, 0) == 0; E[Z][2] == 1; E[f(Z)] == 2; E[R(2)] == 4
        E[R(Z[2])] == 3; grad(f, u)[1] == 6; grad(h(5, _), u)[1] == 30; grad(g, u) == u/5; grad(b, 0) == 0
        convex(f); convex(g); convex(b); concave(h(-1, _)); differentiable(w); smooth(f, 2); smooth(w, 1)
        strongly_convex(f, 1); lipschitz(g, 1); lipschitz(T, 1); all(smooth(h(i, _), 6), i, -3, 3)
        inf(q(i), i, 0, 3) == -7; sup(q(i), i, 1/2, 7/2) == 9; exists(q(i) < 0, i, 0, 3)
        implies(1 < 0, 1/0 > 0); all(f(V) >= 0, V); exists(f(V) > 9, V)
        increasing(b); defined(grad(g, u)); E[R(1) | F] == R(1); E[R(1) | G] == 2
        all(Q^2 <= Q, Q, 0, 1); all(Q < 0, Q, 1, 0); all(i^2 >= i, i)""",
    "false": """
        concave(f); convex(w); convex(h(-1, _)); differentiable(g); smooth(g, 9); smooth(f, 1.99)
        smooth(w, 0.99); strongly_convex(f, 1.01); lipschitz(f, 100); lipschitz(T, 0.9); smooth(h(0, _), -1)
        all(f(V) > 0, V); all(Q^2 >= Q, Q, 0, 1); all(Q < 1, Q, 0, 1); all(q(i) >= 0, i); Z == 0
        all(i > -3, i, -inf, 0); decreasing(b); increasing(q); defined(grad(g, 0))
        exists(q(i) < 0, i, 3, 9); implies(0 < 1, 1 < 0)""",
    "undefined": """
        tan(pi/2) > 0; grad(g, 0) == 0; q(1/2) > 0; u[3] > 0; inf(i, i, 1, 0) > 0; all(1/Q != 0, Q)""",
    "unsure": "exists(Q^2 == 2, Q)",
}


@pytest.mark.parametrize("outcome", TYPED_OUTCOMES)
def test_typed_formulas(outcome):
    types = {name: kind for name, (kind, _) in TYPED.items()} | {"Q": "real", "V": "vector"}
    point = {name: given for name, (_, given) in TYPED.items()}
    formulas = listed(TYPED_OUTCOMES[outcome])
    found = {formula: truth(formula, point, types=types, ties=True) for formula in formulas}
    assert found == dict.fromkeys(formulas, outcome)


@pytest.mark.parametrize(
    ("kind", "table"),
    [
        ("int -> int", {"otherwise": "t/2"}),
        ("int -> real", {"otherwise": "1/(t - 1)"}),
        ("int -> real", {"otherwise": "0", "recurrence": {"from": "0", "step": "X"}}),
    ],
)
def test_a_function_must_be_total_and_of_its_type(kind, table):
    claim = {"types": {"a": kind, "X": "random real"}, "show": "a(1) > 9"}
    assert check(claim, {"a": {"arguments": ["t"], **table}, "X": LAW}) == "excluded"
