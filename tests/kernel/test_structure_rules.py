"""The rules for vectors and random variables, against proofs that lack one side condition.

The independent evaluator judges each subgoal at small vectors in the plane and small laws.
"""

from itertools import product

import pytest

from evoproof.kernel import ProofError
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.formulas import conjuncts
from evoproof.kernel.rules import RULES
from evoproof.language.terms import ordered
from evoproof.language.types import INT, REAL, SHORT_FORMS, VECTOR
from tests.kernel.notation import admitted, goal, outcome, term, unscoped

PAIRS = [["0", "0"], ["1", "0"], ["-1", "0"], ["0", "1"], ["1", "2"], ["1", "1"], ["-1", "-1"], ["1", "-1"]]
VALUES = {
    REAL: ["0", "1", "-1"],
    INT: ["0", "1"],
    VECTOR: PAIRS,
    SHORT_FORMS["random"]: [{"weights": ["1/2", "1/2"], "values": pair} for pair in PAIRS],
}
BOTH = "finite(X); finite(Y)"
SQUARES = "finite(X^2); finite(Y^2); finite(X*Y)"

GRAM = (
    "dot(u, u)*(dot(v, v)*dot(w, w) - dot(v, w)^2) - dot(u, v)*(dot(u, v)*dot(w, w) - dot(u, w)*dot(v, w))"
    " + dot(u, w)*(dot(u, v)*dot(v, w) - dot(u, w)*dot(v, v))"
)

# The subgoals, as they must come out.
EXACT = [
    ("translate", "|- dot(u, w) > 0", "u", [("2", "v")], ["|- true", "|- dot(u + 2*v, w) > 0"]),
    ("gram", "|- x > 0", ["u", "v", "w"], ["|- true", f"{GRAM} >= 0 |- x > 0"]),
    (
        "cauchy_schwarz",
        "|- x > 0",
        "u",
        "v/y",
        ["|- y != 0", "-norm(u)*norm(v/y) <= dot(u, v/y) <= norm(u)*norm(v/y) |- x > 0"],
    ),
    (
        "triangle",
        "|- x > 0",
        "u/z - 3*v",
        [("1/z", "u"), ("-3*y", "v/y")],
        ["|- z != 0 and y != 0", "norm(u/z - 3*v) <= abs(1/z)*norm(u) + 3*abs(y)*norm(v/y) |- x > 0"],
    ),
    (
        "coordinatewise",
        "|- x > 0",
        [("y", "u", "u"), ("3", "u", "v")],
        ["|- true", "|- y*u_i^2 + 3*u_i*v_i >= 0", "y*dot(u, u) + 3*dot(u, v) >= 0 |- x > 0"],
    ),
    (
        "pointwise",
        "surely(X >= x*E[X]); not surely(Y > 0) |- surely(X + Y > 1)",
        ["x1 >= x*E[X]; not surely(Y > 0) |- x1 + y > 1"],
    ),
    (
        "holder",
        "|- x > 0",
        *("X*Y", "X", 1, "Y", 2),
        [
            "|- finite(X*Y) and finite(X) and finite(Y)",
            "|- surely(X >= 0 and Y >= 0 and abs(X*Y)^3 <= X*Y^2)",
            "abs(E[X*Y])^3 <= E[X]*E[Y]^2 |- x > 0",
        ],
    ),
]
# A true goal, all of whose subgoals are true.
SOUND = [
    ("in_entries", "|- det(matrix(vector(x, 1), vector(-1, x))) > 0"),
    ("equal_vectors", "u == 2*v |- dot(u, v) >= 0", "u", [("2", "v")]),
    ("translate", "|- dot(u - v, u - v) >= 0", "u", [("1", "v")]),
    ("gram", "|- dot(u, v)^2 <= dot(u, u)*dot(v, v)", ["u", "v"]),
    ("gram", "|- dot(u, u) >= 0", ["u", "v", "w"]),
    ("cauchy_schwarz", "norm(u) <= 1 |- dot(u, v) <= norm(v)", "u", "v"),
    ("triangle", "|- norm(u - v) <= norm(u) + norm(v)", "u - v", [("1", "u"), ("-1", "v")]),
    (
        "coordinatewise",
        "|- 2*dot(u, v) <= dot(u, u) + dot(v, v)",
        [("1", "u", "u"), ("1", "v", "v"), ("-2", "u", "v")],
    ),
    ("pointwise", "surely(X >= 1) |- surely(X^2 >= X)"),
    ("average", f"{BOTH}; surely(X >= Y) |- E[X] >= E[Y]", [("1", "X"), ("-1", "Y")], "ge"),
    ("holder", f"{SQUARES} |- E[X*Y]^2 <= E[X^2]*E[Y^2]", "X*Y", "X^2", 1, "Y^2", 1),
    ("dominated", "finite(X^2) |- finite(X)", [("1", "1"), ("1", "X^2")]),
    ("vanishes", "E[X^2] <= 0 |- surely(X == 0)", "X^2"),
    ("integrable", f"{SQUARES} |- finite((X + Y)^2)", True),
    ("countably", "surely(X >= 0) |- surely(all(X + i >= 0, i, 0, n))", "j"),
    ("rewrite", "surely(X == Y + 1) |- E[X] > E[Y]", "X", "Y + 1"),
]
# A false goal, and a proof that is right but for one condition, so that just one subgoal is false.
WRONG = [
    ("in_entries", "|- det(matrix(vector(x, 1), vector(1, x))) > 0"),
    ("equal_vectors", "|- dot(u, v) >= 0", "u", [("1", "v")]),
    ("equal_vectors", "x == 0 |- dot(u, v) >= 0", "u", [("1/x", "v")]),
    ("translate", "x == 0 |- dot(u, v) >= 0", "u", [("1/x", "v")]),
    ("gram", "x == 0 |- x > 0", ["u/x"]),
    ("gram", "|- dot(u, v)^2 < dot(u, u)*dot(v, v)", ["u", "v"]),
    ("gram", "|- dot(u, u) <= 0", ["u", "v", "w"]),
    ("cauchy_schwarz", "x == 0 |- x > 0", "u/x", "v"),
    ("cauchy_schwarz", "|- dot(u, v) < norm(u)*norm(v)", "u", "v"),
    ("triangle", "x == 0 |- x > 0", "u/x", [("1/x", "u")]),
    ("triangle", "|- norm(u - v) <= norm(u) - norm(v)", "u - v", [("1", "u"), ("-1", "v")]),
    ("coordinatewise", "|- dot(u, v) >= 0", [("1", "u", "v")]),
    ("coordinatewise", "x == 0 |- x > 0", [("1/x", "u", "u")]),
    ("pointwise", "surely(X >= 0) |- surely(X >= E[X])"),
    ("pointwise", "not surely(X <= 0) |- surely(X > 0)"),
    ("pointwise", "x == 1 |- surely(X == 1)"),
    ("pointwise", "|- surely(X == Y)"),
    ("average", "|- E[X] >= 0", [("1", "X")], "ge"),
    ("average", "surely(X >= 0) |- E[X] > 0", [("1", "X")], "gt"),
    ("average", "surely(X >= 0) |- E[X] == 0", [("1", "X")], "eq"),
    ("average", "surely(X >= 0) |- surely(X > 0)", [("1", "1/X")], "gt"),
    ("average", "x == 0; surely(X >= 0) |- x > 0", [("1/x", "X")], "ge"),
    ("holder", "|- E[X]^2 <= E[X]*E[X^2]", "X", "X", 1, "X^2", 1),
    ("holder", "|- E[X]*E[Y] >= E[Y]^2", "Y", "X", 1, "Y", 1),
    ("holder", "|- E[abs(X)]^2 <= E[X]^2", "abs(X)", "X", 1, "X", 1),
    ("holder", "|- surely(X != 0)", "1", "1/X^2", 1, "X^2", 1),
    ("vanishes", "E[X] <= 0 |- surely(X == 0)", "X"),
    ("vanishes", "|- surely(X == 0)", "X^2"),
    ("vanishes", "surely(X == 0) |- surely(X > 0)", "1/X^2"),
    ("countably", "surely(X >= 0) |- surely(all(X + i > 0, i, 0, n))", "j"),
    ("rewrite", "E[X] == E[Y] |- surely(X == Y)", "X", "Y"),
    ("rewrite", "surely(Y == 0) |- surely(X > 0)", "X", "1/Y"),
]
# A false goal to which the rule must not apply.
REFUSED = [
    ("in_entries", "|- dot(u, v)^2 == dot(u, u)*dot(v, v)"),
    ("in_entries", "|- E[dot(vector(X), vector(X))] == E[X]^2"),
    ("equal_vectors", "|- dot(u, u) <= 0", "2*u", [("1", "v")]),
    ("equal_vectors", "|- dot(u, u) <= 0", "u", [("1", "v + w")]),
    ("translate", "|- dot(u, u) <= 0", "u", [("1", "v - u")]),
    ("translate", "|- dot(u, u) <= 0", "u", [("-1", "u")]),
    ("translate", "norm(v) == 1 |- dot(u, v) <= 0", "u", [("-dot(u, v)", "v")]),
    ("translate", "|- dot(u, u) <= 0", "u + v", [("1", "w")]),
    ("triangle", "|- norm(u + v) <= norm(u)", "u + v", [("1", "u")]),
    ("coordinatewise", "|- dot(u, v) >= 0", [("1", "u + v", "v")]),
    ("average", "|- E[X^2] <= E[X]^2", [("X", "X"), ("-1", "X^2")], "ge"),
    ("holder", "|- E[X] <= 0", "X", "1", 0, "1", 0),
    ("dominated", "|- E[X] <= 0", [("1", "X")]),
    ("integrable", "|- E[X] <= 0", False),
    ("countably", "|- surely(all(i <= 0, i, 0, floor(X)))", "j"),
    ("countably", "|- surely(exists(X > i, i, 0, n))", "j"),
    ("rewrite", "|- E[X] <= x", "x", "X"),
]
# Every expectation is finite under a small law, so here the open condition is read off the subgoals.
INFINITE = [
    ("average", "finite(X + Y) |- E[X + Y] >= 0", [("1", "X + Y"), ("-1", "X"), ("-1", "Y")], "eq"),
    ("average", f"{BOTH} |- E[X] >= 0", [("1", "X*Y")], "ge"),
    ("average", "finite(X) |- E[X] >= 0", [("1", "X^2")], "ge"),
    ("average", "finite(X) |- E[X] >= 0", [("1", "max(X, exp(X))")], "ge"),
    ("average", "finite(X) |- E[X] >= 0", [("1", "X*Y*indicator(Y > 0)")], "ge"),
    ("average", "not finite(X) |- x >= 0", [("1", "abs(X)")], "ge"),
    ("holder", "finite(X) |- E[X] >= 0", "X", "X^2", 1, "1", 1),
    ("holder", "finite(X) |- E[X] >= 0", "X", "1", 1, "X^2", 1),
    ("dominated", "finite(X) |- finite(X^2)", [("2", "X^2")]),
    ("integrable", "finite(X^2); finite(Y^2) |- finite((X + Y)^2)", True),
    ("integrable", "finite(X*indicator(Y > 0)) |- finite(x*X)", False),
    ("vanishes", "|- surely(X == 0)", "X^2"),
]


def _read(argument):
    if isinstance(argument, list | tuple):
        return tuple(map(_read, argument))
    return term(argument) if isinstance(argument, str) and argument not in ("ge", "gt", "eq") else argument


def _subgoals(case):
    return unscoped(case[0], goal(case[1]), _read(case[2:]))


def _fails(subgoal):
    names = ordered(subgoal.free)
    choices = product(*(VALUES[name.type] for name in names))
    points = ({name.value: value for name, value in zip(names, values, strict=True)} for values in choices)
    return any(outcome(subgoal.show, point) == "false" for point in admitted(subgoal.given, points))


def _each(cases):
    return pytest.mark.parametrize("case", cases, ids=[case[0] for case in cases])


def test_every_rule_has_cases():
    here = {
        name for name, rule in RULES.items() if rule.function.__module__.endswith(("vectors", "expectations"))
    }
    here.remove("modulo")  # its cases are in test_modulo.py
    assert here | {"rewrite"} == {case[0] for case in SOUND} == {case[0] for case in WRONG + REFUSED}


@_each(EXACT)
def test_the_subgoals_are_exactly_these(case):
    assert _subgoals(case[:-1]) == list(map(goal, case[-1]))


@_each(SOUND)
def test_a_right_step_leaves_true_subgoals(case):
    assert not any(map(_fails, _subgoals(case)))


@_each(WRONG)
def test_a_missing_condition_leaves_one_false_subgoal(case):
    assert _fails(goal(case[1]))
    assert sum(map(_fails, _subgoals(case))) == 1


@_each(REFUSED)
def test_a_rule_that_does_not_apply_is_refused(case):
    assert _fails(goal(case[1]))
    with pytest.raises(ProofError):
        _subgoals(case)


@_each(INFINITE)
def test_a_new_expectation_has_to_be_shown_finite(case):
    needs = _subgoals(case)[0]
    assert any(
        part.op == "finite" and not bounds_of(needs.given).shows(part) for part in conjuncts(needs.show)
    )


def test_domination_compares_sizes():
    """X <= 1 bounds X from one side only."""
    assert _fails(_subgoals(("dominated", "surely(X <= 1/2) |- finite(X)", [("1/2", "1")]))[1])


def test_sums_and_restrictions_of_finite_expectations_are_finite():
    body = "abs(X - 2*Y) + x*X*indicator(Y > 0) + min(X, Y) + max(X, 1) + indicator(X > Y)"
    case = "average", f"{BOTH} |- E[X] >= 0", [("1", body)], "ge"
    assert conjuncts(_subgoals(case)[0].show) == ()
