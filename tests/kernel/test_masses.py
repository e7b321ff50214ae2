"""The facts about masses that add up to 1, which random samples hardly ever do."""

from itertools import product

import pytest

from evoproof.kernel.facts import FACTS
from tests.independent import check

MASSES = [("1/2", "1/2", "0"), ("1/3", "1/3", "1/3"), ("9/20", "11/20", "0"), ("1/100", "9/100", "9/10")]
MASSES += [
    ("49/100", "1/2", "1/100"),
    ("2/5", "59/100", "1/100"),
    ("1/10", "1/10", "1/10"),
    ("2", "1/2", "1"),
]
MASSES += [("3/2", "-1/2", "0")]
NAMES = ["Pinsker's inequality", "the log-sum inequality", "Jensen's inequality for the logarithm of a mean"]


def outcomes(fact):
    tables = [
        {"arguments": ["t"], "values": dict(zip("123", row, strict=True)), "otherwise": "0"} for row in MASSES
    ]
    return {
        check(fact, {"a": a, "b": b, "m": "1", "n": "3"}, ties=True) for a, b in product(tables, repeat=2)
    }


@pytest.mark.parametrize("name", NAMES)
def test_a_fact_holds(name):
    assert outcomes(FACTS[name]) == {"holds", "excluded"}


@pytest.mark.parametrize("name", ["Pinsker's inequality", "Jensen's inequality for the logarithm of a mean"])
def test_each_total_is_needed(name):
    for total in (formula for formula in FACTS[name]["assume"] if "==" in formula):
        others = [formula for formula in FACTS[name]["assume"] if formula != total]
        assert "false" in outcomes({**FACTS[name], "assume": others}), total


def test_pinskers_constant_cannot_be_smaller():
    fact = FACTS["Pinsker's inequality"]
    assert "false" in outcomes({**fact, "show": fact["show"].replace("2*sum", "1.9*sum")})
