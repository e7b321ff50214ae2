"""O-terms inside expressions, from the claim to the words."""

import pytest

from tests.search.deciding import decided

DECLARED = {"int": ["n"], "function": ["a"], "limit": "n"}


@pytest.mark.parametrize(
    "source",
    [
        "|- (1 + 1/n)^n == e*(1 + o(1))",
        "|- O(sqrt(n)) + O(log(n)) == O(sqrt(n))",
        "|- (1 + O(1/n^2))^n == 1 + O(1/n)",
        "|- n*exp(-(2 + o(1))*log(n)) == o(1)",
        "|- log(Theta(n)) == log(n) + O(1)",
        "a(n) >= Omega(n) |- 1/a(n) <= O(1/n)",
    ],
)
def test_true_steps_are_proved(source):
    assert decided(source, seconds=60, **DECLARED).verdict == "proved"


@pytest.mark.parametrize(
    "source",
    [
        "|- O(n) - O(n) == o(n)",
        "|- (1 + O(1/n))^n == 1 + o(1)",
        "|- Omega(n) <= O(n)",
        "|- -1/n >= Omega(1/n)",
        "|- 1/O(1) == O(1)",
        "a(n) <= O(n) |- a(n) == (1 + o(1))*n",
    ],
)
def test_false_steps_are_refuted(source):
    assert decided(source, seconds=60, **DECLARED).verdict == "refuted"


def test_the_argument_names_the_functions():
    argument = " ".join(decided("|- sqrt(n^2 + O(n)) == n + O(1)", seconds=60, **DECLARED).argument)
    assert "Write each O-term on the left as its bound times a function" in argument
    assert "times its bound for an O-term" in argument
