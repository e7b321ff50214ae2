"""Interval arithmetic, bounds from hypotheses, and bisection: no value may lie outside its range."""

from fractions import Fraction
from itertools import product

import pytest
from flint import arb

from evoproof.kernel import intervals
from evoproof.kernel.bounds import Bounds
from evoproof.kernel.boxes import boxes_needed
from evoproof.kernel.formulas import compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.intervals import Interval
from evoproof.kernel.meaning import proof_goal
from evoproof.kernel.normal import put
from evoproof.language import Claim
from tests.independent import truth
from tests.kernel.notation import admitted, fails, goal, lines, seeded, term
from tests.kernel.samples import drawn, is_defined, points

INF = float("inf")
ENDS = [-INF, -2, -0.5, 0, 1, INF]
SPANS = [
    (low, high, *opens)
    for low, high, *opens in product(ENDS, ENDS, [False, True], [False, True])
    if (low < high or (low == high and not any(opens)))
    and (opens[0] or low > -INF)
    and (opens[1] or high < INF)
]
_TINY = Fraction(1, 2**20)


def _interval(span):
    return Interval(arb(span[0]), arb(span[1]), *span[2:])


def _members(span):
    """Its closed ends, points next to its open ends, and 0 and its neighbours."""
    low, high, low_open, high_open = span
    ends = [Fraction(max(low, -(2**40))) + _TINY * low_open, Fraction(min(high, 2**40)) - _TINY * high_open]
    return [*ends, *(x for x in (-_TINY, Fraction(0), _TINY) if ends[0] < x < ends[1])]


def _is_least(result, values):
    """Whether the interval holds the values, and each end is attained if closed and approached if open."""

    def fits(end, is_open, extreme):
        if abs(end) == INF:
            return end < 0 and extreme < -(2**9)
        return end < extreme < end + 0.01 if is_open else end == extreme

    return fits(float(result.low), result.low_open, min(values)) and fits(
        -float(result.high), result.high_open, -max(values)
    )


@pytest.mark.parametrize(
    ("operation", "exact"),
    [
        (intervals.plus, lambda x, y: x + y),
        (intervals.times, lambda x, y: x * y),
        (intervals.larger, max),
    ],
    ids=["plus", "times", "larger"],
)
def test_binary_operations_are_exact(operation, exact):
    for a, b in product(SPANS, SPANS[::2] if operation is intervals.times else SPANS[::5]):
        values = [exact(x, y) for x in _members(a) for y in _members(b)]
        assert _is_least(operation(_interval(a), _interval(b)), values), (a, b)


def test_unary_operations_are_exact():
    for span in SPANS:
        within, members = _interval(span), _members(span)
        assert not within.is_empty and within.signs == {(x > 0) - (x < 0) for x in members}
        for result, values in [
            (intervals.negative(within), [-x for x in members]),
            (intervals.absolute(within), [abs(x) for x in members]),
            (intervals.floor(within), [x // 1 for x in members]),
            (intervals.power(within, Fraction(2)), [x**2 for x in members]),
            (intervals.power(within, Fraction(3)), [x**3 for x in members]),
            (intervals.power(within, Fraction(-1)), [1 / x for x in members if x]),
            (intervals.power(within, Fraction(-2)), [1 / x**2 for x in members if x]),
        ]:
            assert not values or _is_least(result, values), (span, result)


def test_empty_and_whole_intervals():
    assert all(_interval(span).is_empty for span in [(1, 0), (1, 1, True, False), (1, 1, False, True)])
    for span, expected in [((0, 2, True, True), (1, 1)), ((-0.5, 2.5), (0, 2)), ((-2, 3), (-2, 3))]:
        assert intervals.integers(_interval(span)) == _interval(expected)
    third = intervals.exactly(Fraction(1, 3))
    assert 3 * third.low.fmpq() < 1 < 3 * third.high.fmpq()
    assert intervals.around(arb("nan"))[:2] == intervals.EVERYTHING[:2]


# The goal is shown; the formula after ~ is barely false, and must not be.
SHOWN = """
x > 0 |- exp(x) > 1 ~ exp(x) > 2 | x >= 0 |- exp(x) >= 1 ~ exp(x) > 1 | 0 < x <= 1 |- log(x) <= 0 ~ log(x) < 0
x <= 1 |- sqrt(x) <= 1 ~ sqrt(x) > 0 | x > 0 |- x^(-1/2) > 0 ~ x^(-1/2) > 1
x >= 1 |- x^(3/2) >= 1 ~ x^(3/2) > 1 | 2*x + 1 == 3 |- x == 1 ~ x != 1 | 3 - 2*x > 1 |- x < 1 ~ x < 1/2
2*n > 1 |- n^2 >= 1 ~ n^2 > 1 | n^2 + n > 0 |- (n^2 + n)^2 >= 1 ~ n^2 + n > 2
abs(x - 1) <= 1 |- x >= 0 ~ x > 0 | abs(x) >= 1 |- x^2 >= 0 ~ x >= -1
x + y <= 1; y >= 0 |- x^3 <= 1 ~ x^3 < 1 | x > y; y > z; z >= 0 |- x^3 > 0 ~ x^3 > 8
x + y > 1 |- log(2*x + 2*y - 1) > 0 ~ log(2*x + 2*y - 1) > 1 | x > y |- 2*x + z^2 > 2*y ~ 2*x > 2*y + z^2
x >= y |- x + exp(z) > y ~ x + z^2 > y | x > y |- x + z^2 != y ~ x - z^2 != y
x > y |- y - z^2 != x ~ y + z^2 != x | x >= y |- x + z^2 >= y ~ x + z^2 == y
x >= y |- x + z^2 >= y ~ y + z^2 >= x | x >= y |- x + 1 != y ~ x + z^2 != y
x > 0 |- x > 0 or y > 0 ~ x > 0 and y > 0 | x > 1 |- x > 0 and x != 0 ~ x > 2 or y > 0
x != 0 |- x != 0 ~ x > 0 | x >= 1 |- max(x, y) >= 1 ~ min(x, y) >= 1
x <= 1 |- min(x, y) <= 1 ~ max(x, y) <= 1 | x < 1 |- floor(x) <= 0 ~ floor(x) < 0
x >= 1; y >= 0 |- x^y >= 1 ~ x^y > 1 | x >= 0; y > 0 |- x^y >= 0 ~ x^y > 0 | x == 0 |- x^y <= 1 ~ x^y < 1
0 <= x <= 1/2; y >= 1 |- x^y < 1 ~ x^y > 0 | x == 0 |- x^y >= 0 ~ x^y > 0 | x > 0 |- x^y > 0 ~ x^y >= 1
|- (-1)^n >= -1 ~ (-1)^n > -1 | -1 <= x <= 1; n >= 0 |- x^n <= 1 ~ x^n < 1 | -1 <= x < 0 |- x < 0 ~ x^n <= 1
-2 <= x <= -1; n >= 0 |- x < 0 ~ x^n <= 1 | n <= 2 |- factorial(n) <= 2 ~ factorial(n) < 2
n >= 2 |- factorial(n) >= 2 ~ factorial(n) > 2 | |- factorial(n) >= 1 ~ factorial(n) > 1
1 <= n <= 2 |- 0.99 < harmonic(n) < 1.51 ~ harmonic(n) < 3/2 | n >= 1 |- harmonic(n) > 0.99 ~ harmonic(n) > 1
|- harmonic(n) >= 0 ~ harmonic(n) > 0 | n >= k; k >= 0 |- binomial(n, k) >= 1 ~ binomial(n, k) > 1
|- binomial(n, k) >= 0 ~ binomial(n, k) > 0 | |- 0 <= indicator(x > 0) <= 1 ~ indicator(x > 0) < 1
|- sum(i, i, 1, n) >= 0 ~ sum(i, i, 1, n) > 0 | n >= 1 |- sum(i, i, 1, n) >= 1 ~ sum(i, i, 1, n) > 1
n >= 0 |- sum(-i, i, 1, n) <= 0 ~ sum(-i, i, 1, n) < 0
n <= 2 |- sum(2 - i, i, 0, n) >= 0 ~ sum(1 - i, i, 1, n) >= 0
x >= 1 |- sum(x*i, i, 0, n) >= 0 ~ sum(x*i, i, -1, n) >= 0
|- sum(2^(-i), i, 0, inf) > 0 ~ sum(2^(-i), i, 0, inf) < 1
|- prod(i, i, 1, n) >= 1 ~ prod(i + 1, i, 1, n) > 1 | |- 0 < prod(1/i, i, 1, n) <= 1 ~ prod(1/i, i, 2, n) < 1
|- prod(i, i, 0, n) >= 0 ~ prod(i, i, 0, n) > 0 | |- prod(2/i, i, 1, n) > 0 ~ prod(2/i, i, 1, n) <= 1
|- x^2 >= 0 ~ prod(i, i, -1, n) >= 0 | x < pi |- x < 3.15 ~ x < 3 | x > 1; x < 1 |- false ~
x + y < 0; x > 0; y > 0 |- false ~ | x >= 1; x <= 1 |- true ~ false | |- x^2 >= 0 ~ all(i > 1, i, 1, n)
false |- x > 0 ~
"""


def test_what_bounds_show():
    for entry in lines(SHOWN):
        source, false = entry.split("~")
        true = goal(source)
        assert Bounds(true.given).shows(true.show), entry
        assert not false or not Bounds(true.given).shows(term(false)), entry


def test_that_table_is_right():
    for source, false in (entry.split("~") for entry in lines(SHOWN)):
        assert not fails(goal(source)), source
        assert not false or fails(goal(source).then(term(false))), false


def test_vectors_expectations_and_bound_names():
    assert all(map(Bounds().shows, map(term, ["dot(u, u) >= 0", "E[exp(X)] > 0", "Pr[X > 0] <= 1"])))
    assert not any(
        map(Bounds().shows, map(term, ["dot(u, u) > 0", "dot(u, v) >= 0", "E[X] >= 0", "a(x) >= 0"]))
    )
    total = term("sum(abs(i) - 5, i, 1, n)")
    assert not Bounds([_with_index(total, "abs(i) >= 5")]).shows(term("sum(abs(i) - 5, i, 1, n) >= 0"))


def test_ranges_of_unknown_functions():
    given = goal(
        "all(1 <= a(i) <= 2, i, 1, n); all(b(i) >= 0, i, 0, inf); b(0) > 3; 1 <= k <= n; 1 <= x <= n |- false"
    ).given
    shown = (
        "a(k) >= 1 | a(n) <= 2 | sum(a(i), i, 1, k) >= 1 | sum(b(i), i, 0, n) > 3 | prod(a(i), i, 1, n) >= 1"
    )
    false = """
        a(k) > 1 | a(k + 1) >= 1 | a(k - 1) >= 1 | a(x) >= 1 | b(k) >= 1 | a(m) >= 1 | sum(a(i), i, 0, n) >= 0
        sum(a(i), i, 1, n) <= 2 | sum(a(i), i, 2, n) > 0 | sum(b(i), i, 1, n) > 0 | sum(a(i), i, 1, k) > 1
        sum(b(i) - 1, i, 0, n) > 0 | sum(a(i), i, 1, n + 1) >= 0 | sum(b(i), i, 0, m) > 0"""
    assert [source for source in lines(shown) if not Bounds(given).shows(term(source))] == []
    assert [source for source in lines(false) if Bounds(given).shows(term(source))] == []
    total = term("sum(a(i) - i, i, 1, n)")
    about_index = [_with_index(total, "a(i) >= i"), _with_index(total, "i <= 0")]
    assert not Bounds([*given, *about_index]).shows(compare("ge", total))


def _with_index(binder, source):
    return put(term(source), {term("i"): binder.args[1]})


def _hypotheses(random):
    forms = ["@ >= 0", "@ > 1", "@ <= 1", "0 < @ < 2", "-1 <= @ <= 1", "@ < 0", "@ + y >= 1", "abs(@) <= 2"]
    subjects = ["x", "y", "n", drawn(random, 1)]
    return Goal.of(
        [term(random.choice(forms).replace("@", s)) for s in subjects if random.random() < 0.6], term("false")
    )


@seeded(150)
def test_random_values_lie_in_their_ranges(random):
    given, source = _hypotheses(random).given, drawn(random)
    bounds = Bounds(given)
    within, checks = bounds.range(term(source)), []
    for end, sign in (
        (within.low, ">" if within.low_open else ">="),
        (within.high, "<" if within.high_open else "<="),
    ):
        if end.is_finite():
            checks.append("{} {} ({})*2^({})".format(source, sign, *end.man_exp()))
    for at in admitted(given, points(random, 8)):
        assert not bounds.contradictory, (given, at)
        assert "false" not in [truth(check, at) for check in checks], (given, source, at)


BISECTED = """
0 <= x <= 2 |- exp(x) - 2*x > 0.6137 ~ exp(x) - 2*x > 0.6138
0 <= x <= 1 |- exp(x) >= 1 + x/2 ~ exp(x) > 1 + x/2 | -1 <= x <= 0 |- exp(x) <= 1 + x/2 ~ exp(x) < 1 + x/2
|- exp(x) + exp(-x) > 1.9 ~ exp(x) + exp(-x) > 2 | -1 <= x <= 2 |- abs(x) + x/2 > -0.01 ~ abs(x) + x/2 > 0.01
-9 <= n <= 9 |- n^2 - n > -0.1 ~ n^2 - n > 0
0 <= x <= 1; 0 <= y <= 1 |- x^2 + y^2 - x*y - x > -0.34 ~ x^2 + y^2 - x*y - x > -0.33
-2 <= x <= 2; x^4 - x^2 + x >= 1 |- x^2 > 0.9 ~ x^2 > 1.1
0 <= x <= 3 |- floor(x) - x > -1.1 ~ floor(x) - x > -0.9
0 < x <= 1 |- sqrt(x) - x > -0.01 ~ sqrt(x) - x > 0.01 | 1/100 <= x <= 100 |- x + 1/x > 1.99 ~ x + 1/x > 2
-1 <= x <= 1 |- x^2 - x != -0.3 ~ x^2 - x != 0 | -1 <= x <= 2 |- x^2 - x > -0.3 ~ 1/x - x^2 > -5
0 <= x <= 2; a(0) >= 1 |- a(0) + x^2 - x > 0.7 ~ a(0) + x^2 - x > 0.8
"""


def test_bisection():
    for entry in lines(BISECTED):
        source, false = entry.split("~")
        assert 0 < boxes_needed(goal(source), 300) < 300, entry
        assert boxes_needed(goal(source).then(term(false)), 100) is None, entry


@seeded(25)
def test_random_bisection_proves_nothing_false(random):
    source = drawn(random, 2)
    at = {"x": random.choice(["0", "1", "1/3", "-1", "2"]), "y": random.choice(["0", "1", "1/2"]), "n": "1"}
    value = put(term(source), {term(name): term(place) for name, place in at.items()})
    false = goal("-1 <= x <= 2; 0 <= y <= 1; 0 <= n <= 2 |- false").then(
        compare(random.choice(["gt", "lt"]), term(source), value)
    )
    if is_defined(source, at) and false.show.op == "gt":
        assert boxes_needed(false, 40) is None, (source, at)


def test_a_limit_may_have_the_name_of_the_index():
    for source in ["sum(i*a(i)^2, i, 2*#1, n) <= 0", "sum(i*a(i)^2, i, n, 2*#1) >= 0"]:
        assert not Bounds().shows(term(source)), source


def test_a_hypothesis_about_a_sum_does_not_lead_back_to_itself():
    assert not Bounds([term("sum(a(i), i, 0, n - 1) <= n")]).shows(term("sum(a(i), i, 0, n - 1) >= 0"))


def test_roots_long_ends_and_strictness():
    for exponent, low, high in [
        (Fraction(1, 2), 2, 3),
        (Fraction(3, 2), 8, 27),
        (Fraction(-1, 2), 1 / 3, 1 / 2),
    ]:
        result = intervals.power(_interval((4, 9)), exponent)
        assert [float(result.low), float(result.high)] == pytest.approx([low, high])
    assert intervals.power(_interval((-4, 9)), Fraction(1, 2)).low == 0
    long = arb(3**200)
    assert intervals.negative(Interval(long, long))[:2] == (arb(-(3**200)), arb(-(3**200)))
    assert not Bounds([term("x >= y")]).shows(term("y - z^2 != x"))
    assert not Bounds([term("x <= y")]).shows(term("y + z^2 != x"))
    assert not Bounds([term("x >= z^5")]).shows(term("x + y^2 != z^5"))
    assert Bounds([term("x > z^5")]).shows(term("x + y^2 != z^5"))


def test_a_range_may_end_at_a_sum_of_its_own_sequence():
    keys = {"function": ["a"], "int": ["n"], "assume": ["all(a(i) >= 1, i, 1, floor(sum(a(j), j, 1, n)))"]}
    goal = proof_goal(Claim.parse("sum(a(j), j, 1, n) >= 0", **keys))
    assert not Bounds(goal.given).shows(goal.show)
