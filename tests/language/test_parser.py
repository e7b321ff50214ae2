"""What text means."""

from fractions import Fraction

import pytest

from evoproof.language import Op, Sort, parse_formula, parse_term
from evoproof.language.terms import ONE, TWO, E, make, number, variable
from evoproof.language.types import INT, SHORT_FORMS
from tests.kernel.notation import written


@pytest.mark.parametrize(
    ("source", "bracketed"),
    [
        ("-x^2", "-(x^2)"),
        ("+x", "x"),
        ("2^3^x", "2^(3^x)"),
        ("2**-n", "2^(-n)"),
        ("2^n!", "2^factorial(n)"),
        ("n!^2", "factorial(n)^2"),
        ("a/b*c", "(a/b)*c"),
        ("a∕b/c", "(a/b)/c"),
        ("x^1/2", "(x^1)/2"),
        ("not x < 1 and y > 0 or z == 1", "((not (x < 1)) and (y > 0)) or (z == 1)"),
        ("ln(x) ≤ x² − 1·𝜀", "log(x) <= x^2 - 1*ε"),
        ("x⁻¹²", "x^(-12)"),
        ("n!==k", "factorial(n) == k"),
        ("1e-6", "0.000001"),
        ("2E3 + 2.5e-1 + 1e+2", "2000 + 0.25 + 100"),
        ("E + π", "e + pi"),
        ("f = g + O(1/n)", "f - g = O(1/n)"),
        ("f = g - h + k - Θ(n)", "(g - h + k) - f = Theta(n)"),
        ("f = g + exp(n)", "f == (g + exp(n))"),
        ("P[x > 0]", "Pr[x > 0]"),
        ("root(t*(t + 1/2)*t - 3, 1)", "root(2*x^3 + x^2 - 6, 1)"),
        ("nothing + order + android", "(nothing) + (order) + (android)"),
    ],
)
def test_reading(source, bracketed):
    assert parse_term(source) is parse_term(bracketed)


def test_each_operation_gets_its_arguments_in_order():
    x, y, i = written("x"), written("y"), written("i")
    less = make("lt", [x, y])
    expected = {
        "x - y + 1": make("add", [x, make("neg", [y]), ONE]),
        "x*y*2/x": make("div", [make("mul", [x, y, TWO]), x]),
        "x^y": make("pow", [x, y]),
        "log(x, y)": make("log", [x, y]),
        "x < y ≠ 1": make("chain", [x, y, ONE], (Op.LT, Op.NE)),
        "not x < y or x < y and x < y": make("or", [make("not", [less]), make("and", [less, less])]),
        "x = y": make("eq", [x, y]),
        "x = y + o(1)": make("o", [make("add", [x, make("neg", [y])]), ONE]),
        "prod(i, i, 1, 2)": make("prod", [i, i, ONE, TWO]),
        "a(x, y)": make("apply", [written("a"), x, y]),
        "Var[X]": make("Var", [written("X")]),
        "root(x^2 - 2, 2)": make("root", map(number, [-2, 0, 1]), 2),
        "root(x, 1)": make("root", map(number, [0, 1]), 1),
    }
    assert {source: written(source) for source in expected} == expected


def test_only_a_fraction_in_lowest_terms_is_one_number():
    assert [parse_term(source).value for source in ("0.1", "1/2", "3/2")] == [
        *map(Fraction, ("1/10", "1/2", "3/2"))
    ]
    assert {parse_term(source).op for source in ("2/4", "1/0", "3/1", "0.5/3", "1/0.5", "1/2/3")} == {"div"}


def test_an_index_hides_a_name_only_in_the_body():
    inner, outer = variable("x", Sort.INT), variable("x")
    assert parse_term("sum(x, x, x, 2)") is make("sum", [inner, inner, outer, TWO])
    assert parse_term("sum(sum(i*j, j, 1, i), i, 1, 2)").args[0].args[0] is written("i*j")
    assert parse_term("sum(e, e, 1, e)").args[::3] == (variable("e", Sort.INT), E)


def test_a_declared_function_hides_a_built_in_one():
    assert parse_formula("x = O(1)", {"O": SHORT_FORMS["function"]}).args[1].op == "apply"
    assert parse_term("exp(exp)", {"exp": INT}) is make("exp", [variable("exp", Sort.INT)])


@pytest.mark.parametrize(
    "source",
    [
        "x" + " " * 99_999,
        "(" * 100 + "x" + ")" * 100,
        "(X)+E[X]+" * 200 + "x",
        "x" + "/x" * 99,
        "+" * 100 + "x",
        "1" * 4_000,
        "1e3999",
        "root(x^199*x - 2, 1)",
    ],
    ids=lambda source: source[:12],
)
def test_input_at_a_limit_is_read(source):
    assert parse_term(source).sort is not Sort.FORMULA
