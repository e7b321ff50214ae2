"""Explicit arrays, identical laws, unknown norms, properties on an interval, and exchanged integrals."""

import pytest

from evoproof.errors import InputError
from evoproof.language import Claim, parse_term
from evoproof.latex import typeset
from evoproof.search import decide
from tests.independent import check

TYPES = {"A": "matrix[2,2]", "N": "vector -> real", "x": "vector", "y": "vector", "n": "int", "u": "real"}
TYPES |= {"X": "random real", "Y": "random real", "Z": "int -> random real", "f": "real -> real"}
TYPES |= {"g": "real, real -> real"}
IN_ONE_ORDER = "integral(integral(%s, s, 0, 1), t, 0, 2)"
EXCHANGE = (IN_ONE_ORDER % "g(s, t)", "integral(integral(g(s, t), t, 0, 2), s, 0, 1)")
BOTH_EXIST = "; ".join(f"defined({total})" for total in EXCHANGE)


def decided(source, **options):
    given, show = source.split("|-")
    assume = [part for part in given.split(";") if part.strip()]
    claim = Claim.parse(show, assume=assume, types=TYPES, others_real=True).with_only(range(len(assume)))
    return {"show": show, "assume": assume, "types": TYPES}, decide(claim, **options)


@pytest.mark.parametrize(
    "source",
    [
        "abs(r) < 1 |- pd(matrix(vector(1, r), vector(r, 1)))",
        "|- eigmax(matrix(vector(2, 1), vector(1, 2))) == 3",
        "|- A^2 - trace(A)*A + det(A)*identity == 0",
        "identical(X, Y); independent(X, Y) |- E[(X - Y)^2] == 2*Var[X]",
        "n >= 1; all(identical(Z(i), X), i, 1, n); Pr[X > c] <= p |- Pr[exists(Z(i) > c, i, 1, n)] <= n*p",
        "X >= 0 |- E[X] == integral(Pr[X > t], t, 0, inf)",
        "is_norm(N) |- N(x + y)^2 <= 2*N(x)^2 + 2*N(y)^2",
        "is_norm(N); 0 <= t <= 1 |- N(t*x + (1 - t)*y) <= max(N(x), N(y))",
        "|- decreasing(fun(log(u)/u, u), 3, inf)",
        "convex(f, 0, 1); 0 <= t <= 1 |- f(t) <= t*f(1) + (1 - t)*f(0)",
        f"{BOTH_EXIST}; defined({IN_ONE_ORDER % 'abs(g(s, t))'}) |- {' == '.join(EXCHANGE)}",
    ],
)
def test_it_is_proved(source):
    assert decided(source, refuting=False)[1].verdict == "proved"


@pytest.mark.parametrize(
    "source",
    [
        "|- psd(matrix(vector(1, r), vector(r, 1)))",
        "A == matrix(vector(1, b), vector(0, 1)) |- inv(A) == A",
        "identical(X, Y) |- E[X*Y] == E[Y^2]",
        "is_norm(N) |- N(x + y)^2 <= N(x)^2 + N(y)^2",
        "|- convex(fun(u^3, u), -1, 1)",
        "|- increasing(fun(log(u), u), 0, 1)",
        "increasing(f, 0, 1); v >= 0 |- f(v/2) <= f(v)",
        "|- increasing(fun(u*v, u), v, v + 1)",
    ],
)
def test_it_is_refuted(source):
    keys, decision = decided(source)
    assert decision.verdict == "refuted"
    assert check(keys, decision.judgement.witness, ties=True) == decision.judgement.reason


@pytest.mark.parametrize(
    "show",
    [
        "det(matrix(1, 2)) > 0",
        "det(matrix(vector(1, 2), vector(3))) > 0",
        "vector(x) == x",
        "convex(N, 0, 1)",
    ],
)
def test_a_wrong_shape_is_refused(show):
    with pytest.raises(InputError):
        Claim.parse(show, types=TYPES)


def test_an_entry_gets_a_name_of_its_own():
    assert decided("|- (A*vector(1, 0))[1] == A_11", pruning=False, seconds=0.1)[1].verdict == "unknown"


def test_a_matrix_is_typeset_by_its_entries():
    written = typeset(parse_term("matrix(vector(1, a), vector(0, 1))*vector(b, 2)"))
    assert (
        written.startswith(r"\begin{pmatrix} 1 & a \cr 0 & 1 \end{pmatrix}") and r"(b, 2)^{\top}" in written
    )
