import re

import pytest

from evoproof.advice import repairs, tight_points, unneeded_assumptions
from evoproof.advice.rounding import beyond
from evoproof.kernel import verify
from evoproof.language import Claim
from evoproof.search import decide

RANDOM = {"random": ["X", "Y"]}
SEQUENCE = {"function": ["a"], "int": ["n"]}
VECTORS = {"vector": ["u", "v"]}


def repaired(show, *assume, **keys):
    claim = Claim.parse(show, assume=assume, others_real=True, **keys)
    decision = decide(claim)
    assert decision.verdict == "refuted"
    found = repairs(claim, decision)
    for repair in found:
        judgement = verify(Claim.parse(**repair.claim.to_json()), repair.decision.certificate)
        assert (judgement.verdict, judgement.example is not None) == ("proved", True)
        assert repair.claim.assume[: len(assume)] == claim.assume
    return [repair.description for repair in found]


@pytest.mark.parametrize(
    ("show", "assume", "keys", "mildest"),
    [
        ("x^2 + 1 > 2*x", [], {}, "write `>=` for `>`"),
        ("n^2 >= 5*n + 1", ["n >= 1"], {"int": ["n"]}, "assume `n >= 6`"),
        ("log(x) <= x - 1", [], {}, "assume `x > 0`"),
        ("sum(i, i, 1, n/2) <= n^2", ["n >= 1"], {"int": ["n"]}, "write `floor(n/2)` for `n/2`"),
        ("(x^2 - 1)/(x - 1) == x + 1", [], {}, "assume `x != 1`"),
        ("a/b + b/a >= 2", [], {}, "assume `a*b > 0`"),
        ("h - L*h^2 >= 0", ["h > 0", "L > 0"], {}, "assume `L*h <= 1`"),
        ("exp(x) <= 1 + x", [], {}, "write `>=` for `<=`"),
        ("p*(1 - p) <= 1/5", ["0 <= p <= 1"], {}, "write `1/4` for `1/5`"),
        ("x*exp(-x) <= 0.367", ["x >= 0"], {}, "write `exp(-1)` for `0.367`"),
        ("(a + b)^2 == a^2 + 3*a*b + b^2", [], {}, "write `2*a*b` for `3*a*b`"),
        ("0 <= x^2 < x^2 + y^2", [], {}, "write `<=` for `<`"),
        ("norm(x + y) < norm(x) + norm(y)", [], {"vector": ["x", "y"]}, "write `<=` for `<`"),
        ("norm(x)/c*c == norm(x)", [], {"vector": ["x"]}, "assume `c != 0`"),
    ],
)
def test_the_mildest_repair_comes_first(show, assume, keys, mildest):
    assert repaired(show, *assume, **keys)[0] == mildest


@pytest.mark.parametrize(
    ("show", "assume", "keys"),
    [
        ("x >= y", [], {}),
        ("2*x >= x + 3", [], {}),
        ("x/y >= 1", ["y > 0"], {}),
        ("x^2 <= 0", [], {}),
        ("(x - y)^2 <= 0", ["x >= y"], {}),
        ("n^2 <= n", ["n >= 1"], {"int": ["n"]}),
        ("x^2 < -1", [], {}),
        ("x != 0 or y > 1", [], {}),
        ("not (x > 1)", [], {}),
        ("not (x > 1 and y > 1)", [], {}),
        ("not (abs(x) > 1)", [], {}),
        ("x > 0 or norm(u) > 1", [], {"vector": ["u"]}),
        ("dot(u, u) <= 1", [], {"vector": ["u"]}),
        ("dot(u, v) >= 0", [], VECTORS),
        ("2*X >= X", [], RANDOM),
        ("not (X < 0)", [], RANDOM),
        ("E[X + 1] == 1", [], RANDOM),
        ("E[X*Y] == E[X]*E[Y]", [], RANDOM),
        ("Pr[X < 0] == 0", [], RANDOM),
        ("E[X^3] >= 0", ["E[X] == 0"], RANDOM),
        ("E[X] - E[min(X, c)] <= Var[X]/c", ["c > 0", "X >= 0"], RANDOM),
        ("a(n) >= 0", ["n >= 1"], SEQUENCE),
        ("all(a(t) >= 0, t, 1, n)", [], SEQUENCE),
        ("a(1) <= c", ["c >= 0", "n >= 1", "all(a(t + 1) >= a(t)/2, t, 1, n)"], SEQUENCE),
    ],
)
def test_no_repair_assumes_the_conclusion_pins_a_name_or_is_vacuous(show, assume, keys):
    assert not [words for words in repaired(show, *assume, **keys) if "write" not in words]


@pytest.mark.parametrize(
    ("show", "mildest"),
    [
        ("x^2 <= 1", "assume `abs(x) <= 1`"),
        ("not (x^2 > 1)", "assume `abs(x) <= 1`"),
        ("x <= 0 or x^2 >= x", "assume `abs(x) >= 1`"),
        ("not (log(x) > x)", "assume `x > 0`"),
    ],
)
def test_a_range_that_takes_solving_is_a_repair(show, mildest):
    assert mildest in repaired(show)


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        ("max(1, 0) > 2", "write `<` for `>`"),
        ("2 < max(1, 0)", "write `>` for `<`"),
        ("3 < pi < 3.1", "write `16/5` for `3.1`"),
        ("2^10 < 10^3", "write `>` for `<`"),
        ("1 > 2", "write `<` for `>`"),
        ("x > x", "write `>=` for `>`"),
    ],
)
def test_a_changed_constant_leaves_something_to_compare(show, expected):
    assert repaired(show) == [expected]


@pytest.mark.parametrize(
    ("show", "assume", "keys", "added"),
    [
        ("Pr[X >= a] <= E[X]/a", ["a > 0"], RANDOM, ["X >= 0"]),
        ("Pr[X >= a] <= E[X]/a", [], RANDOM, ["X >= 0", "a > 0"]),
        ("E[log(X)] <= log(E[X])", [], RANDOM, ["X > 0"]),
        ("Var[X] <= 1/4", [], RANDOM, ["X >= 0", "X <= 1"]),
        ("Var[X] == E[X^2]", [], RANDOM, ["E[X] == 0"]),
        ("Var[X + Y] == Var[X] + Var[Y]", [], RANDOM, ["E[X*Y] == E[X]*E[Y]"]),
        ("dot(u, v) <= norm(v)", [], VECTORS, ["norm(u) <= 1"]),
        ("norm(u - v)^2 == 2 - 2*dot(u, v)", [], VECTORS, ["norm(u) == 1", "norm(v) == 1"]),
        ("norm(u + v)^2 == norm(u)^2 + norm(v)^2", [], VECTORS, ["dot(u, v) == 0"]),
        ("sum(a(n - t), t, 0, n) >= a(0)", ["n >= 0"], SEQUENCE, ["all(a(t) >= 0, t, 0, n)"]),
        ("sum(log(a(i)), i, 1, n) <= sum(a(i), i, 1, n)", ["n >= 1"], SEQUENCE, ["all(a(i) > 0, i, 1, n)"]),
        ("n*a(n) <= sum(a(t), t, 1, n)", ["n >= 1"], SEQUENCE, ["all(a(t + 1) <= a(t), t, 1, n - 1)"]),
        ("a(n) >= 0", ["n >= 0", "all(a(t + 1) == 2*a(t), t, 0, inf)"], SEQUENCE, ["a(0) >= 0"]),
        ("a(x)^2 <= a(x)", [], SEQUENCE, ["a(x) >= 0", "a(x) <= 1"]),
    ],
)
def test_forgotten_conditions_on_structures_are_found(show, assume, keys, added):
    found = [words for words in repaired(show, *assume, **keys) if words != "write `<=` for `==`"]
    assert found[0] == "assume " + " and ".join(f"`{f}`" for f in added)


GROWING = {"int": ["n"], "limit": "n"}


@pytest.mark.parametrize(
    ("show", "assume", "keys", "meant"),
    [
        ("(b - (n/2)^(1-b))/(b - 1) <= 2 - 2/n", ["n >= 4", "1 < b <= 2"], {"int": ["n"]}, "`>=` for `<=`"),
        ("2^64 - 1 == 9223372036854775807", [], {}, "`18446744073709551615` for `9223372036854775807`"),
        (
            "Var[X + Y] == Var[X] + Var[Y] + (E[X*Y] - E[X]*E[Y])",
            [],
            RANDOM,
            "`2*(E[X*Y] - E[X]*E[Y])` for `E[X*Y] - E[X]*E[Y]`",
        ),
        ("sum(i^2, i, 1, n) = O(n^2)", [], GROWING, "`O(n^3)` for `O(n^2)`"),
        ("harmonic(n) = Theta(1)", [], GROWING, "`Theta(log(n))` for `Theta(1)`"),
        ("log(n!) = O(n)", [], GROWING, "`O(n*log(n))` for `O(n)`"),
        ("binomial(2*n, n) = Theta(4^n)", [], GROWING, "`Theta(4^n/sqrt(n))` for `Theta(4^n)`"),
        ("(1 + 1/n)^n = e + O(1/n^2)", [], GROWING, "`O(1/n)` for `O(1/n^2)`"),
        (
            "Pr[abs(X - E[X]) >= r] == Var[X]/r",
            ["r > 0"],
            RANDOM,
            "`<=` for `==` and `Var[X]/r^2` for `Var[X]/r`",
        ),
    ],
)
def test_only_what_the_author_meant_is_offered(show, assume, keys, meant):
    assert repaired(show, *assume, **keys) == [f"write {meant}"]


@pytest.mark.parametrize(
    ("show", "assume", "keys", "unacceptable"),
    [
        (
            "(1 - 1/e)^lam + 1/1000000 <= 1/n",
            ["n >= 1", "lam >= log(n)/log(e/(e - 1))"],
            {"int": ["n", "lam"]},
            r"n - \d\d",
        ),
        ("a/p <= 1 + a", ["0 < p < 1", "a > 0"], {}, r"10\^|assume `a/p"),
        ("x + y <= x*y", ["x > 0", "y > 0"], {}, r"assume `x \+ y <= x\*y"),
        ("Var[X] <= 1/4", [], RANDOM, r"-Var"),
        ("E[X/sqrt(1 + X^2)] >= 0", ["E[X] >= 0"], RANDOM, r"write"),
        ("norm(u - v)^2 == 2 - 2*dot(u, v)", [], VECTORS, r"write"),
        ("cosh(x) <= exp(0.499999*x^2)", [], {}, r"0\.99"),
        ("pi == 3", [], {}, r"write"),
        ("p*(p - 1) >= 0", ["0 <= p <= 1"], {}, r"\(-1\)"),
    ],
)
def test_nothing_that_no_author_would_accept(show, assume, keys, unacceptable):
    assert [words for words in repaired(show, *assume, **keys) if re.search(unacceptable, words)] == []


def test_a_fraction_over_a_name_has_one_bar():
    assert "3/(4*n)" in repaired("3*x*(1 - x)/n <= 0.7/n", "n >= 1", "0 <= x <= 1")[0]


def test_a_huge_threshold_is_rounded_to_one_digit():
    found = [str(number) for _, number in beyond(8.51e19, 1)]
    assert found and all(re.fullmatch(r"(\d\*)?10\^\d+", number) for number in found), found


def test_one_repair_is_not_offered_in_two_spellings():
    found = repaired("norm(u + v) <= r", "norm(u) <= r", "norm(v) <= r", **VECTORS)
    assert found == ["write `2*r` for `r`"]


def test_repairs_are_the_same_every_time():
    assert repaired("exp(x) <= 1 + x + x^2") == repaired("exp(x) <= 1 + x + x^2") != []


def test_a_claim_that_is_not_refuted_gets_none():
    claim = Claim.parse("x^2 >= 0")
    assert repairs(claim, decide(claim)) == []


def test_unneeded_assumptions_can_go_together():
    claim = Claim.parse("p^3 >= 0", assume=["0 <= p <= 1", "p >= -1", "q > 0"])
    assert list(map(str, unneeded_assumptions(claim))) == ["p <= 1", "p >= -1", "q > 0"]
    twice = Claim.parse("x^3 > 0", assume=["x > 0", "2*x > 0"])
    assert list(map(str, unneeded_assumptions(twice))) == ["2*x > 0"]


def test_tight_points_are_exact():
    assert tight_points(Claim.parse("p^2 <= p", assume=["0 <= p <= 1"])) == [{"p": "0"}, {"p": "1"}]
    assert tight_points(Claim.parse("x + 2/x >= 2*sqrt(2)", assume=["x > 0"])) == [{"x": "sqrt(2)"}]
    assert tight_points(Claim.parse("x^2 + 1 >= 0")) == []


@pytest.mark.parametrize(
    ("show", "assume", "keys", "mildest"),
    [
        ("all(x^2 + c >= 0, x: real)", [], {}, "assume `c > 0`"),
        ("all(x^2 + sqrt(c) >= 0, x: real)", [], {}, "assume `c >= 0`"),
        ("c*a(n) >= 0", ["all(a(k) >= 0, k)"], SEQUENCE, "assume `c > 0`"),
    ],
)
def test_a_binder_without_limits_does_not_stop_the_search(show, assume, keys, mildest):
    assert repaired(show, *assume, **keys)[0] == mildest


def test_vectors_of_two_sizes_do_not_stop_the_search():
    keys = {"types": {"u": "vector[m]", "v": "vector[n]"}}
    assert "assume `norm(u) <= 1`" in repaired("norm(u)*norm(v) <= norm(v)", **keys)
