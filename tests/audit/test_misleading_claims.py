"""Claims that are legal but may not say what their author thinks."""

import pytest

import evoproof
from evoproof.audit.reading import read_claim
from evoproof.errors import InputError
from evoproof.language.types import REAL
from evoproof.report.terminal import step_lines


@pytest.mark.parametrize(
    ("show", "random"),
    [("E[X^2] <= E[X]^2", []), ("Var[u] == 0", []), ("Var[X + Y] == Var[X]", ["X"])],
)
def test_a_random_name_that_was_not_declared_is_refused(show, random):
    with pytest.raises(InputError, match="would be a constant"):
        evoproof.prove(show, random=random)


def test_a_constant_may_stand_in_an_expectation():
    assert read_claim("Pr[X >= m] <= 1", random=["X"], others_real=True).types["m"] is REAL
    assert read_claim("Pr[X >= M] <= 1", random=["X"], real=["M"]).types["M"] is REAL
    assert read_claim("Pr[X >= M] <= 1", types={"X": "random real", "M": "real"}).types["M"] is REAL
    with pytest.raises(InputError, match="would be a constant"):
        read_claim("Pr[X >= M] <= 1", random=["X"], others_real=True)
    with pytest.raises(InputError, match=r"nothing in E\[Y\] is random"):
        read_claim("E[Y] == Y", real=["Y"])


def test_a_comma_in_a_number_is_refused():
    with pytest.raises(InputError, match="10,000 reads as two numbers"):
        read_claim("min(n, 10,000) >= 1")


def test_a_name_that_an_assumption_ties_to_the_limit_is_said_to_be_fixed():
    with pytest.raises(InputError, match="an assumption ties m to n"):
        evoproof.prove("m = O(n)", assume=["0 <= m <= n^2"], limit="n")
    answer = evoproof.prove("m = O(n)", assume=["0 <= m <= n^2"], limit="n", fixed=["m"])
    assert "as n grows with m fixed" in " ".join(step_lines(answer.checked, paint=lambda words, _: words))
    advised = evoproof.prove("m(n) = O(n)", assume=["0 <= m(n) <= n^2"], function=["m"], limit="n")
    assert advised.verdict == "refuted"


def test_a_result_that_rests_on_a_draft_says_so(tmp_path):
    (tmp_path / "a.toml").write_text(
        '[[claim]]\nid = "a"\nresult = "Lemma 1"\nshow = "x^2 >= 0"\ndraft = true\n'
    )
    evoproof.check(tmp_path / "a.toml", out=tmp_path / "out")
    assert "as drafted" in (tmp_path / "out" / "a.md").read_text()
