"""Claims whose verdict turns on capture, a clash of names, or what a mathematician means by the notation."""

import pytest

import evoproof
from evoproof.kernel import ProofError, verify
from evoproof.language import Claim
from evoproof.language.terms import Captured, substitute
from evoproof.report.formulas.github import Maths
from evoproof.report.statement import statement

X, N = {"random": ["X"]}, {"random": ["N"], "function": ["a"]}
LIMIT = {"int": ["n"], "limit": "n"}
EVEN = LIMIT | {"assume": ["n == 2*floor(n/2)"]}
VERDICTS = [
    ("sum(Pr[floor(X) == i], i, floor(X), floor(X)) == 1", X, "refuted"),
    ("prod(Pr[floor(X) == i], i, floor(X), floor(X)) == 1", X, "refuted"),
    ("all(Pr[floor(X) == i] == 1, i, floor(X), floor(X))", X, "refuted"),
    ("sum(E[i*Y], i, floor(X), floor(X)) == floor(X)*E[Y]", {"random": ["X", "Y"]}, "proved"),
    ("E[sum(a(i)^2*E[N - i], i, 10, N)] >= 0", N | {"assume": ["N == floor(N)"]}, "refuted"),
    ("E[N] < 10", N | {"assume": ["E[sum(a(i)^2*(E[N] - 10), i, 10, N)] < 0"]}, "proved"),
    (
        "E[p(floor(abs(X)))] >= 0",
        X | {"function": ["p"], "assume": ["all(p(i) + E[abs(i - floor(abs(X)))] >= 0, i, 0, inf)"]},
        "refuted",
    ),
    ("root((x-1)*(x-1)*(1e50*x-1e50-1), 2) == 1", {}, "refuted"),
    ("root((x-1)*(x-1)*(1e50*x-1e50-1), 2) > 1", {}, "proved"),
    ("1 + 1/n = 1 - Omega(1/n)", {"limit": "n"}, "refuted"),
    ("1 - 1/n = 1 - Omega(1/n)", {"limit": "n"}, "proved"),
    ("1 - 1/n = 1 + Theta(1/n)", {"limit": "n"}, "refuted"),
    ("-1/n = Omega(1/n)", {"limit": "n"}, "refuted"),
    ("-2*n = -Theta(n)", {"limit": "n"}, "proved"),
    ("2^k = O(1)", {"limit": "n", "assume": ["1 <= k <= n"], "fixed": ["k"]}, "proved"),
    ("2^k(n) = O(1)", {"limit": "n", "assume": ["1 <= k(n) <= n"], "function": ["k"]}, "refuted"),
    ("Var[X + W] == Var[X]", X | {"real": ["W"]}, "proved"),
    ("ϕ == φ", {}, "refuted"),
    ("ϖ > 3", {}, "refuted"),
    ("𝐱 == x", {}, "refuted"),
    ("xᵢ == xi", {}, "refuted"),
    ("𝑥₁*µ == x1*μ", {}, "proved"),
    ("sum(binomial(n, k-1), k, 0, n+1) == 2^n", {"int": ["n"], "assume": ["n >= 0"]}, "proved"),
    ("binomial(n, k) >= 1", {"int": ["n", "k"], "assume": ["n >= 0", "k <= n"]}, "refuted"),
    ("binomial(n, 2 - n) = o(1)", LIMIT, "proved"),
    ("(-1)^n == 1", EVEN, "proved"),
    ("(-1)^n == -1", EVEN, "refuted"),
    ("n < 0", EVEN, "refuted"),
    ("(1 - (-1)^n)*n = O(1)", EVEN, "proved"),
    ("(1 + (-1)^n)*n = O(1)", EVEN, "refuted"),
    ("n > 0", LIMIT | {"assume": ["floor(n/2) < 0"]}, "vacuous"),
]


@pytest.mark.parametrize(("show", "keys", "verdict"), VERDICTS, ids=[row[0] for row in VERDICTS])
def test_the_verdict(show, keys, verdict):
    answer = evoproof.prove(show, **keys, repair=False)
    assert answer.verdict == verdict
    if verdict == "proved" and "assume" in keys:
        assert answer.checked.outcome.judgement.example is not None


@pytest.mark.parametrize(
    ("show", "keys", "message"),
    [
        ("2^k = O(1)", {"limit": "n", "assume": ["1 <= k <= n"]}, r"write k\(n\).*--fixed k"),
        ("k = o(n)", {"limit": "n", "assume": ["k > 0 and k = O(n)"]}, "ties k to n"),
        ("E[X] = O(1)", X | {"limit": "n", "assume": ["0 <= X <= n"]}, "ties X to n"),
        ("a(1) = O(1)", LIMIT | {"function": ["a"], "assume": ["all(a(i) <= n, i, 1, n)"]}, "ties a to n"),
        ("n > 0", LIMIT | {"fixed": ["n"]}, "fixed lists 'n'"),
        ("Var[X + W] == Var[X]", X, "--random W"),
        ("Var[Y] == Var[X]", {"random": ["X", "Y"], "assume": ["Y == X + W"]}, "--random W"),
        ("Var[sum(X(i), i, 1, n)] == 0", {"function": ["X"], "int": ["n"]}, "nothing in .* is random"),
    ],
)
def test_what_reads_two_ways_is_refused(show, keys, message):
    with pytest.raises(evoproof.InputError, match=message):
        evoproof.prove(show, **keys)


def test_a_random_value_is_not_put_under_a_bracket():
    claim = Claim.parse("E[c*X] >= 0", real=["c"], **X)
    random, fixed = claim.names
    with pytest.raises(Captured):
        substitute(claim.show, {fixed: random})


def test_a_certificate_cannot_spell_a_name_that_a_rule_makes():
    proof = {
        "terms": [["var", "t", "real"], ["inf", []]],
        "steps": [["evident", [], []], ["monotone", [{"term": 0}, [{"term": 1}, False], 1, True], [0] * 4]],
    }
    with pytest.raises(ProofError, match="a name that the goal lacks"):
        verify(Claim.parse("x^2 > 0"), {"format": 2, "verdict": "proved", "proof": proof})


def test_a_statement_says_which_expectations_it_takes_to_be_finite():
    answer = evoproof.prove("E[T] <= 2", random=["T"], assume=["E[T] <= 1 + E[T]/2"])
    assert answer and "finite E[T]" in repr(answer)
    assert r"provided that $`\mathbb{E}[T]`$ is finite" in statement(answer.claim, Maths())
    assert "finite" not in repr(evoproof.prove("E[T] <= 2", random=["T"], assume=["0 <= T <= 2"]))


@pytest.mark.parametrize(
    ("show", "keys"),
    [("log(2) > ln(2)", {"function": ["log"]}), ("log(2) + ln(2) > .log(2)", {"function": ["log", "ln"]})],
)
def test_a_shadowed_function_reads_back(show, keys):
    claim = Claim.parse(show, **keys)
    assert claim.text(claim.show) == show
    assert Claim.parse(**claim.to_json()) == claim
