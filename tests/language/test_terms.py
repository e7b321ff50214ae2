"""What a term knows of itself, substitution, and which arguments each operation takes."""

import pickle
import subprocess
import sys
from fractions import Fraction

import pytest

from evoproof.language import IllTyped
from evoproof.language.terms import (
    INFINITY,
    TRUE,
    free_names,
    fresh,
    links,
    make,
    number,
    ordered,
    substitute,
    subterms,
    variable,
)
from evoproof.language.types import Sort
from tests.kernel.notation import lines, written

SORTS = {
    Sort.INT: """
        3 | n | n + 1 | -n*k | abs(n) | min(n, k) | max(n, 2) | n^2 | n^0 | floor(x) | ceil(x) | factorial(x)
        binomial(x, y)
    """,
    Sort.REAL: """
        7/1013 | x | e | n/1 | n + x | x^2 | n^k | 2^n | n^(1/2) | sqrt(n) | harmonic(n) | a(n) | norm(u)
        dot(u, v) | sum(i, i, 1, n) | E[X] | X + 1
    """,
    Sort.VECTOR: "u | u + v | -u | x*u | u*x | u/x",
    Sort.FORMULA: "x < 1 | 0 < x < 1 | not x < 1 | all(i > 0, i, 1, n) | x = O(y) | u == v | u != 0 | 0 == u",
}


@pytest.mark.parametrize("sort", SORTS)
def test_sorts(sort):
    for source in lines(SORTS[sort]):
        assert written(source).sort is sort, source


def test_sorts_of_what_only_the_kernel_builds():
    assert make("pow", [written("n"), number(-1)]).sort is Sort.REAL


def test_equal_terms_are_one_object():
    assert number(2) is number(Fraction(4, 2)) and type(number(987654).value) is Fraction
    assert variable("q") is variable("q", Sort.REAL) is not variable("q", Sort.INT)
    assert written("x < y <= z") is not written("x <= y < z")
    for term in map(written, ["n + 1/2", "0 < x <= 1", "root(x^2 - 2, 2)"]):
        assert pickle.loads(pickle.dumps(term)) is term


def test_what_a_term_knows():
    def known(source):
        term = written(source)
        return [name.value for name in free_names([term])], term.random, term.size, term.depth

    assert known("7654") == ([], False, 1, 1)
    assert known("q17") == (["q17"], False, 1, 1)
    assert known("x + X*(y + x)") == (["X", "x", "y"], True, 7, 4)
    assert known("X + E[Y]") == (["X", "Y"], True, 4, 3)
    assert known("E[X] + 1") == (["X"], False, 4, 3)
    assert known("sum(i*x, i, k, n)") == (["k", "n", "x"], False, 7, 3)
    assert known("sum(i, i, 1, i)") == (["i"], False, 5, 2)
    assert make("pi").depth == 1


def test_the_order_is_total_and_the_same_in_every_process():
    sources = lines(
        "-1 | 5 | 1/5 | 2/5 | a1 | a10 | a2 | B | e | pi | x - y | y - x | x*y | 0 < x <= y | 0 <= x < y"
    )
    terms = [*map(written, sources), number(-1), number(-2)]
    assert len({term.order for term in terms}) == len(terms)
    kinds = [written(source) for source in ("9", "a1", "a10", "a2", "e", "exp(x)", "x*y")]
    assert ordered(reversed(kinds)) == kinds
    script = f"from evoproof.language import parse_term; print([parse_term(s).order for s in {sources}])"
    fresh_process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert fresh_process.stdout.strip() == str([term.order for term in terms[:-2]])


def test_a_fresh_name_avoids_every_sort():
    assert fresh("t", Sort.INT, []) is variable("t", Sort.INT)
    assert fresh("t", Sort.INT, [variable("t"), variable("t1", Sort.VECTOR)]) is variable("t2", Sort.INT)


def test_subterms_come_once_and_inner_ones_first():
    found = subterms(written("exp(x) + x*y"), written("log(y)"), written("x"))
    assert list(found) == [*map(written, ["x", "exp(x)", "y", "x*y", "exp(x) + x*y", "log(y)"])]
    assert list(subterms(written("exp(x)"), opaque=["exp"])) == [written("exp(x)")]


@pytest.mark.parametrize(
    ("source", "values", "result"),
    [
        ("x < y <= z", {"x": "y", "y": "x"}, "y < x <= z"),
        ("exp(x) + x", {"exp(x)": "y"}, "y + x"),
        ("exp(2) + x", {"2": "y", "x": "z"}, "exp(y) + z"),
        ("root(x^2 - 2, 1) + 1", {"1": "y"}, "root(x^2 - 2, 1) + y"),
        ("sum(i*x, i, i, n)", {"i": "k", "n": "m"}, "sum(i*x, i, k, m)"),
        ("sum(i*x, i, 1, n)", {"i*x": "y", "x": "z"}, "sum(i*z, i, 1, n)"),
        ("sum(x, i, 1, n)", {"x": "y"}, "sum(y, i, 1, n)"),
        ("sum(i*x, i, 1, n)", {"n": "i"}, "sum(i*x, i, 1, i)"),
        ("sum(i*x, i, 1, n)", {"x": "i"}, "sum(i1*i, i1, 1, n)"),
        ("sum(i*x*i1, i, 1, n)", {"x": "i + i2"}, "sum(i3*(i + i2)*i1, i3, 1, n)"),
    ],
)
def test_substitution(source, values, result):
    pairs = {written(key): written(value) for key, value in values.items()}
    assert substitute(written(source), pairs) is written(result)


def test_links():
    assert links(written("0 < x <= 1 != y")) == [*map(written, ["0 < x", "x <= 1", "1 != y"])]
    assert links(written("x > 0 and y > 0")) == [written("x > 0 and y > 0")]


def _arguments(sources):
    return tuple({"inf": INFINITY, "true": TRUE}.get(source) or written(source) for source in sources.split())


@pytest.mark.parametrize(
    ("op", "sources"),
    [
        ("eventually", "true x"),
        ("eventually", "true n"),
        ("sum", "X i 1 inf"),
        ("add", "x"),
        ("apply", "a x y"),
    ],
)
def test_arguments_that_fit(op, sources):
    assert make(op, _arguments(sources)).args == _arguments(sources)


@pytest.mark.parametrize(
    ("op", "sources", "problem", "place"),
    [
        ("eventually", "true X", "expected a name that is not random", 1),
        ("eventually", "true n+1", "expected a name that is not random", 1),
        ("sum", "x x 1 2", "sum cannot run through that range with a name of type real", None),
        ("sum", "x i 1 true", "expected a number", 3),
        ("prod", "x i 1 inf", "expected a number", 3),
        ("all", "true i inf 1", "a range runs from its lower limit to its upper one", None),
        ("add", "", "add cannot take 0 argument(s)", None),
        ("add", "u x", "expected a vector", 1),
        ("neg", "u v", "neg takes 1 argument(s), not 2", None),
        ("div", "x u", "expected a number", 1),
        ("div", "u v", "expected a number", 1),
        ("mul", "x u v", "expected a number", 2),
        ("eq", "u 1", "expected a vector", 1),
        ("eq", "u v w", "eq takes 2 argument(s), not 3", None),
        ("le", "u v", "expected a number", 0),
        ("log", "x y z", "log takes 1 argument(s), not 3", None),
        ("exp", "x y", "exp takes 1 argument(s), not 2", None),
        ("exp", "a", "expected a number", 0),
        ("not", "x", "expected a formula", 0),
        ("apply", "a u", "expected a number", 1),
        ("apply", "a", "only a declared function takes arguments", None),
        ("apply", "x y", "only a declared function takes arguments", None),
    ],
)
def test_an_ill_typed_term_cannot_be_built(op, sources, problem, place):
    with pytest.raises(IllTyped) as error:
        make(op, _arguments(sources))
    assert (str(error.value), error.value.place) == (problem, place)
