"""O-terms inside expressions: how they are read, printed and refused."""

import pytest

from evoproof.errors import InputError
from evoproof.language import Claim
from evoproof.language.elaboration import has_o_term
from evoproof.latex.typesetting import typeset


def claim(show, **keys):
    return Claim.parse(show, int=["n"], random=["X"], limit="n", **keys)


@pytest.mark.parametrize(
    "show",
    [
        "(1 + 1/n)^n == e*(1 + o(1))",
        "O(1) - O(1) <= Theta(n) <= omega(n)",
        "sum(O(1/i), i, 1, n) == O(log(n))",
        "n == O(n + o(1)) and 1 >= exp(-Omega(n))",
    ],
)
def test_they_read_back(show):
    read = claim(show)
    assert has_o_term(read.show)
    assert read.to_json()["show"] == show
    assert Claim.parse(**read.to_json()) == read


def test_a_last_and_only_one_makes_a_growth_rate():
    assert claim("n == 1 - Omega(n)").to_json()["show"] == "1 - n = Omega(n)"


def test_they_are_typeset():
    assert typeset(claim("n <= Omega(n) + o(1)").show) == r"n \le \Omega(n) + o(1)"


@pytest.mark.parametrize(
    ("show", "keys", "problem"),
    [
        ("n <= O(n) or n > 0", {}, "only be joined by 'and'"),
        ("1/n != O(1)", {}, "does not deny a growth rate"),
        ("0 < 1/n != 1 + o(1)", {}, "does not deny a growth rate"),
        ("X <= O(n)", {}, "compares numbers"),
        ("E[X*O(1)] <= n", {}, "cannot stand there"),
        ("indicator(n > O(1)) == 1", {}, "cannot stand there"),
        ("sum(i, i, 1, O(n)) >= 0", {}, "cannot stand there"),
        ("sup(O(i), i, 1, n) >= 0", {}, "cannot stand there"),
        ("h - h == 0", {"let": {"h": "O(1)"}}, "another function each time"),
    ],
)
def test_where_they_are_refused(show, keys, problem):
    with pytest.raises(InputError, match=problem):
        claim(show, **keys)
