"""Normal forms keep values, `domain` is exact, and what is equal looks equal."""

from fractions import Fraction
from math import prod

import pytest

from evoproof.kernel import ProofError
from evoproof.kernel.algebra import _prime_powers, expand, scaled
from evoproof.kernel.definedness import conditions, domain, holds
from evoproof.kernel.formulas import conjuncts, in_range, is_whole, negate, tighten
from evoproof.kernel.normal import instance, normal, opened, put
from evoproof.language import text
from evoproof.language.terms import subterms, variable
from evoproof.language.types import Sort
from tests.independent import truth
from tests.kernel.notation import grid, lines, outcome, seeded, term, written
from tests.kernel.samples import differs, drawn, is_defined, points

# Each pair has one normal form.
ALIKE = """
x + x ~ 2*x | x - x ~ 0 | 0*log(x) ~ 0 | x/x ~ 1 | (2*x + 4)*y ~ 2*y*(x + 2) | (x/2 + 1/3)*y ~ (3*x + 2)*y/6
x^y*x^2 ~ x^(y + 2) | exp(x)*exp(y)*3 ~ 3*e^(x + y) | x^0 ~ 1 | 1^x ~ 1 | x^1 ~ x | 0^2 ~ 0 | 0^(1/2) ~ 0
(-2)^3 ~ -8 | (-2/3)^(-2) ~ 9/4 | sqrt(8) ~ 2*sqrt(2) | (4/9)^(3/2) ~ 8/27 | 12^(-1/2) ~ sqrt(3)/6
2^x ~ exp(x*log(2)) | pi^x ~ exp(x*log(pi)) | exp(x)^y ~ exp(x*y) | (x^y)^2 ~ x^(2*y) | sqrt(x)^2 ~ x
sqrt(x^2) ~ abs(x) | (x^3)^(1/3) ~ x | (x^2)^y ~ abs(x)^(2*y) | (x^(-4))^(1/4) ~ 1/abs(x) | abs(x)^2 ~ x^2
(2*x + 2)^2 ~ 4*(x + 1)^2 | (-x*y)^3 ~ -x^3*y^3 | sqrt(4*pi*exp(y)*x) ~ 2*sqrt(pi)*exp(y/2)*sqrt(x)
sqrt(-4*x) ~ 2*sqrt(-x) | sqrt(sqrt(2)*x) ~ 2^(1/4)*sqrt(x) | exp(2*log(x) + y) ~ x^2*exp(y) | exp(0) ~ 1
log(exp(x)) ~ x | log(12/5) ~ 2*log(2) + log(3) - log(5) | log(1) ~ 0 | log(x^2) ~ 2*log(abs(x))
log(x^3) ~ 3*log(x) | log(x*exp(y)) ~ log(x) + y | log(2*pi) ~ log(2) + log(pi) | log2(x) ~ log(x, 2)
abs(-x) ~ abs(x) | abs(1 - x) ~ abs(x - 1) | abs(2 - 2*x) ~ 2*abs(x - 1) | abs(1 - e) ~ e - 1
abs(exp(x)) ~ exp(x) | abs(abs(x)) ~ abs(x) | abs(x^3) ~ abs(x)^3 | abs(sqrt(x)) ~ sqrt(x)
abs(x*y) ~ abs(x)*abs(y) | max(x, x + 1, x - 1) ~ x + 1 | min(1, max(y, x), 2) ~ min(max(x, y), 1)
max(x, max(y, 1)) ~ max(1, y, x) | floor(x + n + 3/2) ~ floor(x + 1/2) + n + 1 | floor(pi) ~ 3
floor(x - 1/2) ~ floor(x + 1/2) - 1 | floor(-2*n + x/2) ~ floor(x/2) - 2*n | ceil(x) ~ -floor(-x)
floor(n) ~ n | binomial(n, n) ~ 1 | binomial(n, 0) ~ 1 | binomial(n, 3) ~ n*(n - 1)*(n - 2)/6
binomial(12, 10) ~ 66 | factorial(4) ~ 24 | harmonic(3) ~ 11/6 | cosh(x) + sinh(x) ~ exp(x)
tanh(x) ~ 1 - 2/(1 + exp(2*x)) | sum(x^i, i, 0, 2) ~ 1 + x + x^2 | sum(x, i, n, n - 1) ~ 0
prod(i + x, i, n, n + 1) ~ (n + x)*(n + x + 1) | prod(x, i, 3, 1) ~ 1 | sum(i, i, 1, 100) ~ 5050
prod(1 + 1/i, i, 1, 99) ~ 100 | sum(0*i, i, 1, n) ~ 0 | prod(i/i, i, 1, n) ~ 1
sum(sum(i*j, j, 1, i), i, 1, n) ~ sum(sum(j*i, i, 1, j), j, 1, n) | dot(u + v, u - v) ~ norm(u)^2 - norm(v)^2
dot(2*u, v/x) ~ 2*dot(v, u)/x | dot(u - u, v) ~ 0
dot(x*(u + y*v) + u, w) ~ (x + 1)*dot(u, w) + x*y*dot(v, w) | E[x] ~ x | Var[X] ~ E[(X - E[X])^2]
Pr[1 > 0] ~ 1 | Pr[X > X] ~ 0
"""
# These must not: each would lose a sign, or gain a point at which it is undefined.
TRICKY = """
sqrt(x*y) | (x^y)^(1/2) | (x^2)^(3/2) | (x^n)^y | log(x*y) | log(x^n) | log(-2*x) | abs(x^n) | abs(x)^3
(-x)^(1/2) | (x*y)^n | 0^x | 0^0 | x^x*x^(-x) | (-1)^n | (-2)^x | (-8)^(1/3) | 0^(-1) | abs(x)^(2*y)
(-sqrt(2)*x)^(1/2) | log(-pi*(1 - e)) | floor(n/2) | floor(n^(-1)) | floor(2^n) | floor(x^2) | floor(n*x)
floor(sum(1/i, i, 1, n)) | floor(max(n, 1/2)) | floor(n^2 + abs(n)*ceil(x)) | binomial(n, 9) | binomial(x, 2)
binomial(2, n) | harmonic(x) | factorial(n - 1) | log(x, y) | log2(x) | x^(-1/2) | x^(-2) | 1/(x^n*y^2)
1/x^n | 1/(x*(y - 1)) | sum(1/i, i, x, n) | sum(log(x), i, 1, n) | sum(i, i, 1, x) | sum(1/i, i, n, 2)
prod(1/(i - x), i, 0, 2) | sum(i, i, 1/2, 3/2) | sum(i, i, 0, 1/2) | sum(sum(n*i, n, 1, i), i, 1, n)
sum(1, i, 1/x, 2) | sum(1, i, 0, 1/x) | root(x^2 - 2, 2)*x | root(x^2 - 2, 3) | sum(2^(-i)/x, i, n, inf)
"""
FORMULAS = """
x > 0 and log(x) >= 0 | log(x) >= 0 and x > 0 | x <= 0 or 1/x < 1 | 1/x < 1 or x <= 0 | 1 < x <= 1/y
not (x != 0 and 1/x > y) | all(1/i > x, i, n, 2) | all(i != x and i > 0, i, 1/2, x) | all(i < n, i, 0, 3/2)
all(i > 0, i, 1/x, 2) | not all(i != 1, i, -1/2, n) | 2*n > 1 | 2*n >= 3 | 3 - 2*n > 0 | -2*n >= 1 | n > 1
2*n > x | 2*x > 1 | n != 1 | 2 - x == y | e < pi | e >= pi | 1 == 1 | 1 != 1 | 1 >= 1 | 1 > 1 | 1 <= 1
(x > 0 or y > 0) and (x < 1 or 1/y > 1) | x > 0 and 1 > 2 | x > 0 or 2 > 1
"""


def _check_expression(source, places):
    raw = written(source)
    form, exists = normal(raw), domain(raw)
    assert normal(form) is form, source
    assert normal(exists) is exists, source
    for at in places:
        assert not differs(source, form, at), (source, at)
        assert (is_defined(source, at), outcome(exists, at)) not in _MISMATCHES, (source, at)
        if form.sort is Sort.INT:
            assert truth(f"{source} == floor({source})", at, ties=True) != "false", (source, at)


_MISMATCHES = {(True, "false"), (False, "true"), (True, "undefined"), (False, "undefined")}


def _check_formula(source, places):
    raw = written(source)
    for at in places:
        if (expected := truth(source, at, ties=True)) != "unsure":
            wanted = {domain(raw): expected != "undefined", holds(raw): expected == "true"}
            if expected != "undefined":
                form = normal(raw)
                wanted |= {form: expected == "true", tighten(form): expected == "true"}
                wanted |= {negate(form): expected == "false"}
            for formula, value in wanted.items():
                assert outcome(formula, at) in (str(value).lower(), "unsure"), (source, formula, at)


def test_equal_terms_share_a_normal_form():
    for pair in lines(ALIKE):
        left, right = map(written, pair.split(" ~ "))
        assert normal(left) is normal(right), pair


def test_those_pairs_are_equal():
    for source in (pair.split(" ~ ")[0] for pair in lines(ALIKE)):
        if all(name.sort in (Sort.REAL, Sort.INT) for name in written(source).free):
            _check_expression(source, list(grid(written(source).free))[::3][:12])


@pytest.mark.parametrize("part", range(3))
def test_tricky_expressions(part):
    for source in lines(TRICKY)[part::3]:
        _check_expression(source, list(grid(written(source).free))[: 8 if "inf" in source else 48])


def test_tricky_formulas():
    for source in lines(FORMULAS):
        _check_formula(source, list(grid(written(source).free))[:32])


@seeded(150)
def test_random_expressions(random):
    source, places = drawn(random), points(random, 4)
    _check_expression(source, places)
    assert not differs(source, expand(normal(written(source))), places[0])
    assert written(text(written(source))) is written(source)


@seeded(50)
def test_random_formulas(random):
    shape = random.choice(
        ["A > B", "A <= B < C", "A != B and B >= C", "A == B or not C > 0", "all(A < i, i, B, 3)"]
    )
    source = "".join(drawn(random, 2) if letter in "ABC" else letter for letter in shape)
    _check_formula(source, points(random, 4))


def test_formulas_in_normal_form():
    for source, expected in [
        ("2*x == 2*y", "y == x"),
        ("4*x > 2", "x > 1/2"),
        ("x > 0 and (y > 0 and x > 0)", "x > 0 and y > 0"),
        ("all(a(i) > 0 and b(i) > 0, i, 1, n)", "all(a(j) > 0, j, 1, n) and all(b(j) > 0, j, 1, n)"),
        ("not all(a(i) > 0, i, 1, n)", "exists(a(i) <= 0, i, 1, n)"),
        ("exists(a(i) > 0, i, 1, 2)", "a(1) > 0 or a(2) > 0"),
        ("exists(i > i, i, 1, n)", "false"),
        ("all(i >= i, i, 1, n)", "true"),
        ("eventually(x > 0 and n > x, n)", "x > 0 and eventually(k > x, k)"),
        ("surely(x > 0 and X > 0)", "x > 0 and surely(X > 0)"),
        ("not not surely(X > 0)", "surely(X > 0)"),
        ("finite(x) and converges(sum(0, i, 1, inf))", "true"),
        ("u == v", "2*v - 2*u == 0*u"),
        ("u != v", "not v == u"),
    ]:
        assert term(source) is term(expected), source
    assert tighten(term("2*n > 2")) is term("n >= 2")
    assert tighten(term("2*n <= 3")) is term("n <= 1")


def test_where_expectations_and_series_are_defined():
    for source, expected in [
        ("E[1/X]", "surely(X != 0) and finite(1/X)"),
        ("Var[X]", "finite(X) and finite(X^2)"),
        ("Pr[log(X) > 0]", "surely(X > 0)"),
        ("surely(1/X > 0)", "surely(X != 0)"),
        ("finite(1/X)", "surely(X != 0)"),
        ("eventually(1/(n - x) > 0, n)", "eventually(n != x, n)"),
        ("exists(1/i > 0, i, n, inf)", "all(i != 0, i, n, inf)"),
        ("sum(a(i), i, 1, inf)", "converges(sum(a(i), i, 1, inf))"),
    ]:
        assert domain(written(source) if "[" in source else term(source)) is term(expected), source


def test_substitution_does_not_capture():
    n, index = written("n"), term("sum(i, i, 1, n)").args[1]
    assert put(term("sum(i*n, i, 1, m)"), {n: index}).free == {index, written("m")}
    assert put(term("sum(i*n, i, 1, 30)"), {n: written("i + 1"), written("i"): n}) is term(
        "sum(j*(i + 1), j, 1, 30)"
    )
    assert put(term("sum(i, i, 1, n)"), {index: n}) is term("sum(i, i, 1, n)")


def test_substitution_leaves_the_coefficients_of_a_root():
    root = written("root(x^2 - 2, 2)")
    assert put(root, {root.args[0]: variable("7")}) is root


def test_what_would_be_huge_stays_folded():
    nested = "sum(sum(sum(sum(x^(i + j*k + n), i, 1, 23), j, 1, 23), k, 1, 23), n, 1, 23)"
    for source in [nested, "2^(10^9)", "exp(10^9*log(3))", "binomial(" * 8 + "n" + ", 8)" * 8]:
        parts = list(subterms(term(source)))
        assert len(parts) < 20_000 and all(abs(p.value) < 2**100_000 for p in parts if p.op == "num")
    assert truth(f"2^(10^9) == {text(term('2^(10^9)'))}") == "unsure"
    assert expand(term("(x + y + z + p + c + 1)^12")) is term("(x + y + z + p + c + 1)^12")
    assert expand(term("x*(x + 1)^2 + 1/(x + 1)")) is term("x^3 + 2*x^2 + x + 1/(x + 1)")


PRINTED = """
Pr[X > 0] ~ E[indicator(X > 0)] | surely(X > 0) ~ surely(X > 0) | not finite(X) ~ not finite(X)
dot(v, 2*u) ~ 2*dot(u, v) | 0^(-1) ~ 0^(-1)
log(0) ~ log(0) | 1 - x != 0 ~ -1 + x != 0 | x > 0 and 1 > 2 ~ false | x > 0 or 1 < 2 ~ true
not converges(sum(a(i), i, 1, inf)) ~ not converges(sum(a(#1), #1, 1, inf))
not eventually(n > x, n) ~ not eventually(#1 + -1*x > 0, #1)
not asymptotically(O(n, x), n) ~ not asymptotically(#1 = O(x), #1)
sum(sum(i*j, j, 1, i), i, 1, n) ~ sum(sum(#1*#2, #1, 1, #2), #2, 1, n)
sum(#1*i, i, 1, n) ~ sum(#1*#2, #2, 1, n) | sum(x*i, i, 1, 25) ~ sum(#1*x, #1, 1, 25)
sum(x*i, i, 1, 24) ~ 300*x | abs(2^(1/2)*x) ~ abs(x)*2^(1/2) | exp(10^9*log(3)) ~ exp(1000000000*log(3))
"""


def test_normal_forms_as_printed():
    for source, printed in (pair.split(" ~ ") for pair in lines(PRINTED)):
        assert text(term(source)) == printed
    for source in ["dot(u, x)", "dot(u*v, u)"]:
        with pytest.raises(ProofError):
            term(source)


def test_parts_of_formulas():
    assert [conjuncts(term(s)) for s in ("true", "x > 0")] == [(), (term("x > 0"),)]
    assert conditions(term("log(x)/y")) == (term("x > 0"), term("y != 0"))
    assert scaled(0, term("x + 1")) is term("0")
    assert term("sum(i, i, x, x + 1)").op == "sum"
    assert is_whole(term("n^2")) is term("true")
    assert holds(written("x > 0 and 1/y > 0")) is term("x > 0 and y != 0 and 1/y > 0")
    assert domain(term("x^(-1/2)")) is term("x > 0")
    assert in_range(*map(term, "kmn")) is term("k >= m and k <= n")
    assert in_range(*map(term, ["k", "m", "inf"])) is term("k >= m")
    assert tighten(term("n >= 1")) is term("n >= 1")


def test_a_binder_opens_with_a_fresh_index():
    assert instance(term("sum(j*x, j, 1, n)"), term("k + 1")) is term("(k + 1)*x")
    body, index = opened(term("sum(j*i, j, x, n)"), frozenset([variable("i1")]))
    assert (text(body), index) == ("i*i2", variable("i2", Sort.INT))
    assert opened(term("eventually(x > 0, x)"))[1] is variable("i")


def test_long_numbers_are_split_into_small_primes_and_a_rest():
    rest = 11**200 * 13
    for counts, cofactor in [
        ((700, 1, 0, 2), rest),
        ((0, 0, 400, 0), 1),
        ((1, 600, 3, 1), 1),
        ((0, 0, 0, 0), rest),
    ]:
        whole = cofactor * prod(p**count for p, count in zip((2, 3, 5, 7), counts, strict=True))
        expected = [
            pair for pair in (*zip((2, 3, 5, 7), counts, strict=True), (cofactor, cofactor > 1)) if pair[1]
        ]
        assert _prime_powers(Fraction(whole)) == expected
