"""What `prove` and `check` say beside a verdict."""

from pathlib import Path

import pytest

from evoproof.language import Claim
from evoproof.report.one_value import hint_of_all
from evoproof.search import decide
from evoproof.search.attribution import attributed_argument


def decided(show, *assume, share=1, **keys):
    return decide(Claim.parse(show, assume=assume, others_real=True, **keys), share=share)


def test_a_step_with_the_authors_repair_is_not_said_to_have_none(cli):
    Path("a.claims.toml").write_text(
        '[[claim]]\nid = "wrong"\nshow = "pi == 3"\n'
        '[[claim]]\nid = "right"\nshow = "pi > 3"\nrepairs = "wrong"\n'
        '[[claim]]\nid = "lost"\nshow = "e == 3"\n'
    )
    wrong, lost = cli("check", "a.claims.toml", "--repair").stdout.split(" lost ")[:2]
    assert "Repaired by: right" in wrong and "No repair" not in wrong
    assert "No repair was found" in lost


def test_a_series_in_a_counterexample_has_a_value():
    assert decided("sum(1/2^i, i, 0, inf) == 3").judgement.sides[0][1] == "about 2"


def test_a_tiny_slack_is_not_printed_as_zero():
    hard = "p*exp(t*(1 - p)) + (1 - p)*exp(-t*p) <= exp((1 - 2*p)*t^2/(4*log((1 - p)/p))) + 2/10^45"
    assert 0 < float(decided(hard, "0 < p < 1/2", share=0.05).slack.split()[0]) < 1e-44


def test_a_power_of_ten_is_printed_as_one():
    argument = "\n".join(decided("sum(1/10^j, j, 0, n) <= 10/9", int=["n"]).argument)
    assert "10^(-i)" in argument and "log" not in argument


@pytest.mark.parametrize(
    ("show", "method"),
    [
        ("(a + b)*c == c*(b + a)", "algebra"),
        ("exp(x)^2 <= exp(2*x)", "algebra"),
        ("2^10 == 1024", "evaluation"),
        ("x^2 + 1 > 0", "interval arithmetic"),
    ],
)
def test_an_identity_is_not_credited_to_intervals(show, method):
    assert decided(show).method == method


@pytest.mark.parametrize(
    ("show", "assume", "why"),
    [
        ("x + 1/x >= 2", ["x > 0"], "it rearranges to `(x - 1)^2/x >= 0`"),
        ("1/q + 1/(1 - q) >= 4", ["0 < q < 1"], "it rearranges to `(2*q - 1)^2/(q*(1 - q)) >= 0`"),
        ("sqrt(1 + x) <= 1 + x/2", ["x >= 0"], "after squaring, it rearranges to `x^2 >= 0`"),
        (
            "2*sqrt(2*L/s) <= D",
            ["L > 0", "0 < D <= 1", "s >= 8*L/D^2"],
            "it is hardest at `L = s*D^2/8`, and there both sides are the same",
        ),
        ("min(n*D, K/D) <= sqrt(n*K)", ["D > 0", "n >= 1", "K >= 1"], "in each case of `min("),
    ],
)
def test_an_argument_gives_a_reason(show, assume, why):
    claim = Claim.parse(show, assume=assume)
    decision = decide(claim)
    assert why in " ".join(decision.argument)
    assert why in " ".join(attributed_argument(claim, decision.certificate))


def test_a_counterexample_to_a_recurrence_at_one_index_hints_at_all(cli):
    claim = ("prove", "a(5) <= a(0)", "--function", "a", "--assume")
    advised = cli(*claim, "a(t+1) <= a(t)").stdout.partition("For every value, assume ")[2].split(".\n")[0]
    assert advised == "all(a(t + 1) <= a(t), t, 0, inf)"
    assert cli(*claim, advised).returncode == 0


@pytest.mark.parametrize(
    ("show", "assume", "advised"),
    [
        ("a(y) >= 0", "a(x) >= 0", "`all(a(x) >= 0, x: real)`"),
        ("a(x) >= 1", "a(x) >= 0", None),
        ("a(x) >= 1", "a(0) >= 1", None),
        ("a(x) >= 1", "all(a(t) >= 0, t, 0, inf)", None),
    ],
)
def test_all_is_advised_only_where_it_could_help(show, assume, advised):
    hint = hint_of_all(Claim.parse(show, assume=[assume], function=["a"], others_real=True))
    assert (hint and hint.rpartition("assume ")[2].rstrip(".")) == advised
