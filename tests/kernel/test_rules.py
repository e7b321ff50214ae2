"""Each rule against proofs that lack one side condition. The independent evaluator judges the subgoals."""

import tomllib
from pathlib import Path

import pytest

from evoproof.kernel import ProofError
from evoproof.kernel.rules import RULES, apply_rule, registry
from tests.kernel.notation import fails, goal, term, unscoped

CASES = tomllib.loads(Path(__file__).with_name("rule_cases.toml").read_text("utf-8"))
TESTED_ELSEWHERE = ("expectations", "growth", "integrals", "information", "vectors")


def _read(kind, argument):
    if isinstance(kind, str):
        return term(argument)
    if isinstance(kind, list | tuple):
        kinds = kind * len(argument) if isinstance(kind, list) else kind
        return tuple(_read(*pair) for pair in zip(kinds, argument, strict=True))
    return argument


def _subgoals(rule, case):
    return unscoped(rule, goal(case[0]), _read(RULES[rule].kinds, case[1:]))


def _with(sort):
    return pytest.mark.parametrize("rule", [rule for rule in CASES if sort in CASES[rule]])


def test_every_rule_has_cases():
    here = {name for name, rule in RULES.items() if not rule.function.__module__.endswith(TESTED_ELSEWHERE)}
    assert here <= CASES.keys()
    # The evaluator has no `fun`, so the subgoals of `differentiate` are spelt out.
    assert all(("exact" if name == "differentiate" else "sound") in CASES[name] for name in here)
    assert all(CASES[name].keys() & {"wrong", "refused"} for name in here)


@_with("exact")
def test_the_subgoals_are_exactly_these(rule):
    for *case, expected in CASES[rule]["exact"]:
        assert _subgoals(rule, case) == list(map(goal, expected)), case


def test_a_list_is_not_taken_for_a_string():
    with pytest.raises(ProofError):
        apply_rule("drop", goal("|- x > 0"), ("",))


@_with("sound")
def test_a_right_step_leaves_true_subgoals(rule):
    for case in CASES[rule]["sound"]:
        assert [subgoal for subgoal in _subgoals(rule, case) if fails(subgoal)] == [], case


@_with("wrong")
def test_a_missing_condition_leaves_one_false_subgoal(rule):
    for case in CASES[rule]["wrong"]:
        assert fails(goal(case[0]), ("false", "unsure")), case
        assert sum(map(fails, _subgoals(rule, case))) == 1, case


@_with("refused")
def test_a_rule_that_does_not_apply_is_refused(rule):
    for case in CASES[rule]["refused"]:
        assert fails(goal(case[0]), ("false", "unsure")), case
        with pytest.raises(ProofError):
            _subgoals(rule, case)
            pytest.fail(str(case))


def test_a_rule_is_registered_once(monkeypatch):
    monkeypatch.setattr(registry, "RULES", {})
    assert registry.rule("name")(_read) is _read and registry.RULES["_read"] == (_read, ("name",))
    with pytest.raises(ProofError):
        registry.rule()(_read)
