"""Links that are provable only when misread, or from premises that leave nothing to prove."""

import pytest

from evoproof.language import Claim
from evoproof.latex.document.reading import read_text
from evoproof.reviewing import proving
from evoproof.reviewing.judging import Reviewer


def judged(text):
    paper = read_text(text)
    return Reviewer(paper).judge(paper.links[-1], 1)


def read(text):
    paper = read_text(text)
    return Reviewer(paper).read(paper.links[-1])


@pytest.mark.parametrize(
    ("latex", "show"),
    [
        (
            r"\sum_{i=1}^n a_i + \sum_{i=1}^n b_i - c_i",
            "sum(a(i), i, 1, n) + sum(b(i) - c(i), i, 1, n)",
        ),
        (
            r"\sum_{i=1}^n a_i + \sum_{j=1}^i b_j - c_j",
            "sum(a(i) + sum(b(j) - c(j), j, 1, i), i, 1, n)",
        ),
    ],
)
def test_a_term_belongs_to_the_nearest_sum_over_its_index(latex, show):
    assert read(rf"We have \[ {latex} \le 0 \]").claim["show"] == f"{show} <= 0"


def test_a_mean_whose_macro_is_missing_is_still_a_mean():
    assert read(r"We have \[ \E_{z \sim D}[g(z)] \le 1 \]").claim["show"].startswith("E[")


def test_an_unknown_operator_that_draws_a_name_is_no_function_of_a_value():
    assert read(r"We have \[ \Avg_{z \sim D}[g(z)] \le 1 \]").status == "unread"


def test_the_last_of_two_cases_ends_with_its_sentence():
    cases = r"For $y \ge 1$ we have $u \ge 2$, but for $y < 1$ we have $u \ge 3$. "
    assert judged(cases + r"Altogether \[ 2y < 2 \]").status == "open"


def test_a_case_of_a_random_value_says_nothing_of_its_probability():
    text = r"Let $Y$ be a random variable. For $Y < 1$ the loss vanishes. We have \[ \Pr[Y \ge 2] = 0 \]"
    assert judged(text).status == "open"


@pytest.mark.parametrize(("place", "status"), [("-1", "open"), ("m^2 + 1", "follows")])
def test_a_rule_keeps_its_range_beside_a_single_value(place, status):
    rules = r"Define $g(0) = 7$ and $g(r) = 2$ for all $r > 0$. "
    assert judged(rules + rf"We have \[ g({place}) - g(3) = 0 \]").status == status


def test_no_condition_makes_a_bound_on_a_probability_empty():
    assert judged(r"Let $Y$ be a random variable. We have \[ \Pr[Y > 0] \ge 1 - c \]").status == "open"


@pytest.mark.parametrize("term", ["q^m", r"\frac{q^m}{j}"])
def test_a_series_with_a_mistyped_index_is_not_confirmed(term):
    text = rf"Let $0 < q < 1$. We have \[ \sum_{{j=1}}^\infty {term} \le 2 \sum_{{j=1}}^\infty {term} \]"
    assert judged(text).status == "open"


@pytest.mark.parametrize(("least", "is_found"), [("1", True), ("1/8", False)])
def test_a_clash_is_found_in_a_random_premise(least, is_found):
    assume = ["k >= 2", "c <= min(1/g(Y), 1/(2*k))", f"c >= {least}"]
    claim = Claim.parse("c*Y == 1", assume=assume, real=["c", "k"], random=["Y"], function=["g"])
    assert proving._is_contradictory(claim, 5) == is_found


def test_a_denial_gets_as_much_effort_as_the_proof_took(monkeypatch):
    shares, decide = [], proving.decide
    monkeypatch.setattr(
        proving, "decide", lambda claim, **how: shares.append(how["share"]) or decide(claim, **how)
    )
    claim = Claim.parse("x > 0", assume=["x > 1"])
    assert not proving._is_contradictory(claim, 2) and not proving._is_contradictory(claim, 2, 400_000)
    assert shares[1] > 2 * shares[0]


def test_a_covariance_with_a_symbol_taken_as_fixed_proves_nothing():
    text = r"Let $\mathbb{E}[u] = 0$. We have \[ \mathrm{Cov}(u, z) = c \mathrm{Cov}(u^2, z) \]"
    assert judged(text).status == "open"


def test_no_condition_leaves_a_switch_only_one_value():
    assert judged(r"Let $s \in \{0, 1\}$. We have \[ s u + v = u + v \]").status == "open"


def test_a_spread_is_no_clash():
    assume = ["Y^2 == 1", "E[Y] == 0", "Var[Y] == 1"]
    assert not proving._is_contradictory(Claim.parse("Y <= 1", assume=assume, random=["Y"]), 5)


def test_what_a_number_is_of_is_no_number():
    text = r"Let $M$ be a matrix. Here $c$ is the condition number of $M$. We have \[ c M x = M y \]"
    claim = read(text).claim
    assert claim["types"]["M"] == "matrix"
    assert "int" not in claim


def test_no_conditions_put_zero_between_the_sides():
    assert judged(r"We have \[ (\theta - c) e^{u} \le \theta^2 e^{v} \]").status == "open"
    assert judged(r"We have \[ \theta^2 e^{u} \le \theta e^{u} \]").status == "conditional"


@pytest.mark.parametrize("word", ["Eqns.", "Ineq.", "Lem.", "Props."])
def test_an_abbreviation_does_not_part_a_bound_from_its_condition(word):
    text = rf"When {word}~\ref{{a}} apply we get \[ u \le v. \] In general \[ 2u \le 2v \]"
    assert judged(text).status == "open"


@pytest.mark.parametrize(
    ("words", "status"),
    [("(the case $u = v$ is classical)", "open"), ("(e.g. $u = v$)", "open"), ("and $u = v$", "follows")],
)
def test_an_aside_supposes_nothing(words, status):
    assert judged(rf"Let $u > 0$ {words}. We have \[ u^2 = u v \]").status == status


@pytest.mark.parametrize(("words", "status"), [(r"We put $\log 0 = 5$. ", "conditional"), ("", "follows")])
def test_a_logarithm_with_a_value_at_zero_does_not_exclude_zero(words, status):
    assert judged(words + r"Suppose $\log u \ge 2$. We have \[ u^3 > 0 \]").status == status
