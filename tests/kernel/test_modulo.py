"""The rule `modulo` asks for each equation and for definedness, and refuses what is no identity."""

import pytest

from evoproof.kernel import ProofError
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, normal, surely
from evoproof.kernel.rules import apply_rule
from evoproof.language import parse_term, parse_type
from evoproof.language.operators import Op
from evoproof.language.terms import TRUE

KINDS = dict.fromkeys("ABH", "matrix") | dict.fromkeys("xyh", "vector")
KINDS |= {"R": "random matrix", "z": "random vector", "j": "int", "s": "item", "t": "item"}
TYPES = {name: parse_type(kind) for name, kind in KINDS.items()}


def term(source):
    return normal(parse_term(source, TYPES))


def subgoals(show, old, new, equation, body, hole="H", given=(), rewritten=()):
    everything = term("trace(A + B) + dot(x, y) + E[trace(R) + dot(z, z)] + c + indicator(s == t) > 0")
    goal = Goal.of([everything, *map(term, given)], term(show))
    change = (term(old), term(new), ((term(equation), bind(Op.FUN, term(body), term(hole))),))
    return apply_rule("modulo", goal, ((change,), tuple(map(term, rewritten))))


def test_an_equation_is_used_inside_a_product():
    needs, equation, rest = subgoals(
        "dot(x, B*A*A*y) > 0", "dot(x, B*A*A*y)", "dot(x, B*A*y)", "A*A == A", "dot(x, B*H*y)"
    )
    assert (needs.show, equation.show, rest.show) == (TRUE, term("A*A == A"), term("dot(x, B*A*y) > 0"))


def test_a_hypothesis_gets_a_rewritten_copy():
    stated = ["trace(A*A) > 1"]
    rest = subgoals(
        "c > 0", "trace(A*A)", "trace(A)", "A*A == A", "trace(H)", given=stated, rewritten=stated
    )[-1]
    assert {term("trace(A*A) > 1"), term("trace(A) > 1")} <= {*rest.given}


def test_what_multiplies_an_equation_must_be_defined():
    assert subgoals("x == 0", "x", "0", "A*x == 0", "inv(A)*h", "h")[0].show is term("det(A) != 0")
    assert subgoals("x == 0", "x", "0", "c*x == 0", "h/c", "h")[0].show is term("c != 0")


def test_a_random_equation_must_hold_almost_surely():
    equation = subgoals("E[trace(R*R)] > 0", "trace(R*R)", "trace(R)", "R*R == R", "trace(H)")[1]
    assert equation.show is surely(term("R*R == R"))


@pytest.mark.parametrize(
    "case",
    [
        ("A*A*B == B*A", "A*A*B", "B*A", "A*A == A", "H*B"),
        ("A*A*B == A*B", "A*A*B", "A*B", "A*A == A", "B*H"),
        ("c == 0", "c", "0", "c >= 0", "b", "b"),
        ("c == 0", "c", "0", "c != 0", "b", "b"),
        ("c == 0", "c", "0", "s == t", "c*b", "b"),
        ("c == 0", "c", "0", "c == 0", "j", "j"),
        ("x == 0", "x", "0", "x == 0", "H*x"),
        ("x == 0", "x", "z", "x == z", "h", "h"),
        ("c > 0", "trace(A*A)", "trace(A)", "A*A == A", "trace(H)", "H", (), ["trace(A*A) > 1"]),
    ],
)
def test_it_is_refused(case):
    with pytest.raises(ProofError):
        subgoals(*case)
