"""The rules about sigmas and independence, and witnesses with independent sequences or named laws."""

from random import Random

import pytest

from evoproof.errors import InputError
from evoproof.kernel import ProofError
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.facts import fact_instance
from evoproof.kernel.formulas import conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal, surely
from evoproof.kernel.rules import RULES, apply_rule
from evoproof.kernel.witnesses import Witness
from evoproof.language import Claim, Op, parse_term, parse_type, text
from evoproof.language.terms import FALSE, ONE
from tests.fuzzer.chances import TYPES
from tests.fuzzer.coins import Coins
from tests.independent import truth

NAMES = {name: parse_type(kind) for name, kind in (TYPES | {"a": "int -> real"}).items()}
PAST = "sum(D(i), i, 1, n - 1)"
SOUND = [
    ("measurable", "known(X, F); known(Y, F) |- known(X*exp(Y) + E[Z | F] + E[Z], F)"),
    ("measurable", "all(known(D(i), F), i, 1, n) |- known(sum(D(i)^2, i, 1, n), F)"),
    ("measurable", "known(X + Y, F) |- known(abs(X + Y), F)"),
    ("measurable", "|- known(D(n)*X, D, X)"),
    (
        "average_given",
        "known(Y, F); X*Y >= -1 |- Pr[Y*E[X | F] >= -1] == 1",
        "F",
        (("Y", "X"), ("1", "1")),
        Op.GE,
    ),
    ("coarser", "known(X, F); known(F, G) |- known(X, G)", "F"),
    ("regroup", "independent(X, Y, Z) |- independent(X*Y, Z^2)", "independent(X, Y, Z)", ((0, 1), (2,))),
    ("regroup", "independent(X, F); known(Y, F) |- independent(Y, X)", "independent(X, F)", ((1,), (0,))),
    ("distinct_terms", f"independent(D) |- independent(D(n), {PAST})", "independent(D)"),
]
# A false goal, and a proof that is right but for one condition.
WRONG = [
    ("measurable", "known(X, F) |- known(X*Y, F)"),
    ("measurable", "known(X, F) |- known(X + E[Y | G], F)"),
    ("measurable", "all(known(D(i), F), i, 1, n - 1) |- known(sum(D(i), i, 1, n), F)"),
    ("measurable", "all(known(D(i), F), i, -3, 9) |- known(sum(D(i), i, 1, N), F)"),
    ("measurable", "|- known(D(N), D)"),
    ("measurable", "known(A, F) |- known(cases(A, D(N/2 + 1), 0), F)"),
    ("average_given", "|- Pr[X*E[X | F] >= 0] == 1", "F", (("X", "X"),), Op.GE),
    ("average_given", "|- Pr[E[X | F] >= 0] == 1", "F", (("1", "X"),), Op.GE),
    ("coarser", "known(X, F) |- known(X, G)", "F"),
    ("coarser", "known(F, G) |- known(X, G)", "F"),
    ("regroup", "independent(X, Y) |- independent(X + Y, Y)", "independent(X, Y)", ((0,), (1,))),
    ("regroup", "independent(X, Y) |- independent(X, Y + Z)", "independent(X, Y)", ((0,), (1,))),
    ("distinct_terms", "independent(D) |- independent(D(n), D(k))", "independent(D)"),
    ("distinct_terms", f"independent(D) |- independent(D(n - 1), {PAST})", "independent(D)"),
    ("distinct_terms", f"independent(D) |- independent(sum(D(i), i, n - 1, k), {PAST})", "independent(D)"),
]
REFUSED = [
    ("measurable", "|- independent(X, Y)"),
    ("average_given", "|- E[X] >= E[Y]", "Y", (("1", "X"),), Op.GE),
    ("coarser", "|- known(X, F)", "X"),
    ("regroup", "|- independent(X, Y)", "independent(X, Y)", ((0,), (1,))),
    ("regroup", "independent(X, Y) |- independent(X, X)", "independent(X, Y)", ((0,), (0,))),
    ("regroup", "independent(X, Y) |- independent(Y, Y)", "independent(X, Y)", ((-1,), (1,))),
    ("regroup", "independent(X, Y) |- independent(X, Y, Z)", "independent(X, Y)", ((0,), (1,))),
    ("distinct_terms", "independent(D) |- independent(D(N), D(1))", "independent(D)"),
    ("distinct_terms", "independent(D) |- independent(D(2) + X, D(1))", "independent(D)"),
    ("distinct_terms", "independent(D) |- independent(E[D(2) | F], D(1))", "independent(D)"),
    ("distinct_terms", "independent(D) |- independent(sum(D(i), i, 2, N), D(1))", "independent(D)"),
    ("distinct_terms", "independent(D, X) |- independent(D(2), D(1))", "independent(D, X)"),
]


def term(source):
    return normal(parse_term(source, NAMES))


def goal_of(source):
    given, show = source.split("|-")
    return Goal.of([surely(term(part)) for part in given.split(";") if part.strip()], term(show))


def subgoals(rule, source, *arguments):
    def read(argument):
        if isinstance(argument, tuple):
            return tuple(map(read, argument))
        return term(argument) if type(argument) is str else argument

    return apply_rule(rule, goal_of(source), read(arguments))


def points(goal, count):
    """Those at which the hypotheses are true."""
    types = {name.value: TYPES[name.value] for name in sorted(goal.free, key=lambda name: name.value)}
    for seed in range(count):
        coins = Coins(Random(seed))
        point = {name: coins.of_type(kind) for name, kind in types.items()}

        def judge(formula, point=point):
            return truth(text(formula), point, types=types, strict_order=False)

        if all(judge(formula) == "true" for formula in goal.given):
            yield judge


def test_every_rule_has_cases():
    here = {name for name, rule in RULES.items() if rule.function.__module__.endswith("information")}
    here.remove("name_means")  # its subgoal has a new name, and is spelt out below
    assert here == {case[0] for case in SOUND} == {case[0] for case in WRONG} == {case[0] for case in REFUSED}


@pytest.mark.parametrize("case", SOUND, ids=str)
def test_a_right_step_leaves_true_subgoals(case):
    judged = [judge(each.show) for judge in points(goal_of(case[1]), 25) for each in subgoals(*case)]
    assert set(judged) == {"true"}


@pytest.mark.parametrize("case", WRONG, ids=str)
def test_where_the_goal_fails_a_subgoal_does(case):
    goal = goal_of(case[1])
    judge = next(judge for judge in points(goal, 3_000) if judge(goal.show) == "false")
    failing = [each for each in subgoals(*case) if judge(each.show) == "false"]
    assert any(all(judge(formula) == "true" for formula in each.given) for each in failing)


@pytest.mark.parametrize("case", REFUSED, ids=str)
def test_a_rule_that_does_not_apply_is_refused(case):
    with pytest.raises(ProofError):
        subgoals(*case)


def test_only_the_means_of_one_sequence_get_its_name():
    source = "all(E[D(i + 1)] <= x*E[D(i)], i, 0, inf) |- E[D(n)] + E[D(n)^2] + E[D(N)] <= E[E[D(0)]*X]"
    named = "all(a(i + 1) <= x*a(i), i, 0, inf) |- a(n) + E[D(n)^2] + E[D(N)] <= E[E[D(0)]*X]"
    assert subgoals("name_means", source, "a", "fun(E[D(k)], k: int)")[-1] == goal_of(named)


@pytest.mark.parametrize("means", ["fun(E[D(k)/k], k: int)", "fun(E[D(k)] + 1, k: int)", "fun(E[D(k)*x], x)"])
def test_a_sequence_with_holes_gets_no_name(means):
    with pytest.raises(ProofError):
        subgoals("name_means", "k > 0 |- E[D(n)] > 0", "a", means)


def test_a_bound_in_an_almost_sure_condition_is_not_random():
    name = "a bounded value has every exponential moment"
    assert fact_instance(name, (term("X"), term("x"), term("y"), ONE))
    with pytest.raises(ProofError):
        fact_instance(name, (term("X"), term("X"), term("X"), ONE))


def example_goal(types, assume, point):
    return Witness(Claim.parse("1 > 0", assume=assume, types=types), point).example_goal()


def sequence(otherwise, *rows):
    tables = [
        {"arguments": ["t"], "values": row, "otherwise": other}
        for row, other in zip(rows, otherwise, strict=True)
    ]
    return {"D": {"weights": [f"1/{len(rows)}"] * len(rows), "values": tables}}


def test_the_terms_of_an_independent_sequence_are_checked():
    def shown(point):
        return example_goal({"D": "int -> random real"}, ["independent(D)"], point).show

    assert shown(sequence("0000", *({"1": a, "2": b} for a in "01" for b in "01"))) is not FALSE
    assert shown(sequence("00", {"1": "0", "2": "0"}, {"1": "1", "2": "1"})) is FALSE
    # Far out, two terms are the same coin.
    late = shown(sequence("00", {"7": "0", "8": "0"}, {"7": "1", "8": "1"}))
    assert truth(text(late), {}) == "false"


@pytest.mark.parametrize(
    ("kind", "law"),
    [
        ("random real", "Normal(0, 0)"),
        ("random real", "Bernoulli(2)"),
        ("random real", "1"),
        ("random real", "Poisson(x)"),
        ("random int", "Uniform(0, 1)"),
        ("random vector", "Normal(0, 1)"),
        ("real -> random real", "Normal(0, 1)"),
    ],
)
def test_a_named_law_must_exist_and_fit(kind, law):
    with pytest.raises((ProofError, InputError)):
        example_goal({"X": kind}, [], {"X": {"law": law}})


def test_a_counterexample_with_a_named_law_has_finite_means():
    claim = Claim.parse("E[exp(2*X)] < 0", assume=["X ~ Exponential(1)"], types={"X": "random real"})
    goal = Witness(claim, {"X": {"law": "Exponential(1)"}}).refutation_goal("undefined", 0)
    finite = [part for part in conjuncts(goal.show) if part.op is Op.FINITE]
    assert finite and not bounds_of(goal.given).shows(finite[0])
