"""The rules about large values: each accepts a true goal, and leaves a false subgoal or refuses otherwise."""

import pytest

from evoproof.kernel import ProofError
from evoproof.kernel.formulas import at_least, both, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, normal
from evoproof.kernel.rules import apply_rule
from evoproof.language import Op, parse_term
from evoproof.language.terms import FALSE, ONE, TRUE, make, variable
from evoproof.language.types import INT, SHORT_FORMS
from tests.kernel.notation import unscoped

TYPES = {"n": INT, "i": INT, "j": INT, "f": SHORT_FORMS["function"]}
N, SHARE = variable("n", INT), variable("share")


def term(source):
    return normal(parse_term(source, TYPES))


def eventually(source):
    return bind(Op.EVENTUALLY, term(source), N)


def rate(left, op, right):
    return bind(Op.ASYMPTOTICALLY, make(op, [term(left), term(right)]), N)


def recipe(signs=(), potentials=(), bounds=(), length=4):
    """The rules call the name that grows `i`."""
    tables = (tuple(tuple(map(term, row)) for row in table) for table in (potentials, bounds))
    return tuple(map(term, signs)), length, *tables


def left_by(rule, show, *arguments, given=()):
    return [goal.show for goal in unscoped(rule, Goal.of(given, show), arguments)]


def test_dominant_asks_for_the_leading_coefficient_and_each_sign_it_used():
    assert left_by("dominant", eventually("n^2 > 5*n"), recipe(), 0) == [TRUE]
    assert left_by("dominant", eventually("5*n > n^2"), recipe(), 0) == [FALSE]
    assert left_by("dominant", eventually("5*n > n^2"), recipe(), 1) == [FALSE, TRUE]
    assert left_by("dominant", eventually("exp(a*n) > n"), recipe(["a > 0"]), 0) == [term("a > 0"), TRUE]
    assert left_by("dominant", eventually("a*n + b > 0"), recipe(), 1) == [term("a >= 0"), term("b > 0")]


def test_an_equation_needs_every_coefficient_to_vanish():
    assert left_by("dominant", eventually("a*n + b == 0"), recipe(), 2) == [term("a == 0"), term("b == 0")]
    assert left_by("dominant", eventually("a*n >= 0"), recipe(), 1) == [term("a >= 0")]


def test_a_sign_must_hold_for_every_share():
    (subgoal,) = apply_rule("dominant", Goal((), eventually("2^ceil(log2(n)) < 3*n/2")), (recipe(), 0))
    assert set(subgoal.given) == {at_least(SHARE), at_least(ONE, SHARE)}
    assert subgoal.show is term("2^share < 3/2")


def test_a_share_is_named_apart_from_the_goal():
    goal = Goal.of([term("share == 0")], eventually("floor(n/2) >= n/2 - share"))
    (subgoal,) = apply_rule("dominant", goal, (recipe(), 0))
    assert subgoal.show is term("share > share1")


def test_the_constant_of_a_divergent_sum_is_unknown():
    potentials = [("1/i", "log(i)", "1/i")]
    *_, last = left_by("dominant", eventually("sum(1/j, j, 1, n) < log(n)"), recipe([], potentials), 0)
    assert last is term("K < 0")


def test_potentials_must_be_defined():
    potentials = [("1/i", "log(i) + 1/a", "1/i")]
    left = left_by("dominant", eventually("sum(1/j, j, 1, n) > a"), recipe([], potentials), 0)
    assert term("a != 0") in left[0].args
    potentials = [("1/i", "log(i)", "1/i + log(a)")]
    left = left_by("dominant", eventually("sum(1/j, j, 1, n) > a"), recipe([], potentials), 0)
    assert term("a > 0") in left[0].args


def test_a_bounded_term_may_lie_anywhere_between_its_bounds():
    bounds = [("f(i)", "1/a", "1/b")]
    needs, sign = left_by("dominant", eventually("f(n) > 0"), recipe(bounds=bounds), 0, given=[term("a < b")])
    assert set(needs.args) == {
        *map(term, ("a != 0", "b != 0")),
        *map(eventually, ("f(n) >= 1/a", "f(n) <= 1/b")),
    }
    assert sign is term("1/a + share*(1/b - 1/a) > 0")


def test_bounds_must_be_proved():
    left = left_by("orders", rate("f(n)", "O", "n"), recipe(bounds=[("f(i)", "0", "i")]))
    assert left == [both(eventually("f(n) >= 0"), eventually("f(n) <= n"))]


@pytest.mark.parametrize(
    ("show", "arguments"),
    [
        (eventually("exp(a*n) > n"), (recipe(), 0)),
        (eventually("exp(a*n) > n"), (recipe(["a > 0", "i > 0"]), 0)),
        (eventually("log(1 + 1/n) >= 1/n"), (recipe(length=1), 0)),
        (eventually("floor(sqrt(n^2)) > n"), (recipe(), 0)),
        (eventually("n == 1"), (recipe(), 0)),
        (eventually("n != 1"), (recipe(), 0)),
        (eventually("n < 1"), (recipe(), -1)),
        (eventually("f(n) > 0"), (recipe(), 0)),
        (eventually("f(n) > 0"), (recipe(bounds=[("f(i)", "1", "share")]), 0)),
        (term("a > 0"), (recipe(), 0)),
    ],
)
def test_dominant_refuses(show, arguments):
    with pytest.raises(ProofError):
        left_by("dominant", show, *arguments)


def test_orders_accepts():
    assert left_by("orders", rate("3*n + (-1)^n", "O", "n"), recipe()) == []
    assert left_by("orders", rate("log(n)", "o", "a*n"), recipe(["a > 0"])) == [term("a > 0")]
    assert left_by("orders", rate("a*n^2 + n", "O", "n"), recipe(["a == 0"])) == [term("a == 0")]


@pytest.mark.parametrize(
    ("show", "potentials"),
    [
        (rate("n", "o", "n"), []),
        (rate("n*log(n)", "O", "n"), []),
        (rate("1", "O", "a*n"), []),
        (rate("1", "O", "0"), []),
        (rate("n", "O", "sum(floor(1/(2*j)), j, 1, n)"), [("1/(2*i)", "log(i)/2", "1/i"), ("1", "i", "1/i")]),
        (rate("exp(n^2/(n + log(n)))", "O", "exp(n - log(n))/n"), []),
        (rate("1", "O", "n*(1 + (-1)^n)"), []),
        (rate("1", "O", "n - 2*floor(n/2)"), []),
        (eventually("n > 0"), []),
        (rate("sum(1/j, j, 1, n)", "O", "1"), [("1/i", "0", "1/i")]),
        (rate("sum(1/j, j, 1, n)", "O", "1"), [("1/i", "0", "1")]),
        (rate("sum(1/j, j, 1, n)", "O", "1"), [("1/i", "0", "(-1)^i")]),
        (rate("sum(1/j, j, 1, n)", "O", "1"), [("1/i", "log(i)", "1/i")]),
        (rate("sum(1/j^2, j, n, inf)", "O", "1"), [("1/i^2", "1 - 1/i", "1/i^2")]),
        (rate("log(1 + 1/n) - 1/n + 1/(2*n^2) - 1/(3*n^3) + 1/(4*n^4)", "O", "1/n^9"), []),
        (rate("a*n^2", "O", "n"), []),
        (rate("sum(1/j, j, n, inf)", "O", "log(n)"), [("1/i", "log(i)", "1/i")]),
        (rate("1", "O", "sum(1/j, j, 2*n, n)"), [("1/i", "log(i)", "1/i")]),
        (rate("1", "o", "sum(1/j, j, 1, floor(3 + 1/n))"), [("1/i", "log(i)", "1/i")]),
    ],
)
def test_orders_refuses(show, potentials):
    with pytest.raises(ProofError):
        left_by("orders", show, recipe([], potentials))


def test_subsequences_cover_every_residue():
    left = left_by("subsequences", eventually("f(n) > 0"), 3)
    assert left == [eventually(f"f(3*n + {residue}) > 0") for residue in range(3)]
    assert left_by("subsequences", rate("f(n)", "o", "1"), 2)[1] is rate("f(2*n + 1)", "o", "1")
    with pytest.raises(ProofError):
        left_by("subsequences", bind(Op.EVENTUALLY, term("x == floor(x)"), variable("x")), 2)


def test_each_term_needs_a_fixed_number_of_terms():
    j = variable("j", INT)
    goal = Goal((), rate("n*sum(n^i, i, floor(1/b), floor(1/a))", "o", "n"))
    assert apply_rule("each_term", goal, (j,)) == [
        Goal((), term("b != 0 and a != 0")),
        Goal.of([term("floor(1/b) <= j <= floor(1/a)")], rate("n*n^j", "o", "n")),
    ]
    for total, given in [
        ("n", []),
        ("sum(1/i, i, -n, -1)", []),
        ("sum(1/i, i, 1, n)", []),
        ("sum(n/i, i, 1, inf)", []),
        ("sum(n^i, i, 0, 50)", ["j == 0"]),
    ]:
        with pytest.raises(ProofError):
            left_by("each_term", rate(total, "O", "1"), j, given=map(term, given))


def test_summable_needs_absolute_values():
    series = make("converges", [term("sum((-1)^j, j, 0, inf)")])
    assert left_by("summable", series) == [rate("sum(abs((-1)^j), j, 0, n)", "O", "1")]
    with pytest.raises(ProofError):
        left_by("summable", make("converges", [term("sum(j, j, 0, n)")]))


def test_divergent_needs_the_sums_themselves_to_grow():
    series = make("converges", [term("sum((-1)^j/j, j, 1, inf)")])
    assert left_by("divergent", make("not", [series])) == [rate("1", "o", "sum((-1)^j/j, j, 1, n)")]
    for show in (series, FALSE, make("not", [make("converges", [term("sum(j, j, 0, n)")])])):
        with pytest.raises(ProofError):
            left_by("divergent", show)


def test_for_large_asks_that_the_condition_eventually_holds():
    assert left_by("for_large", eventually("n < 9"), N, term("n < 5"))[0] is eventually("n < 5")
    assert term("a != 0") in left_by("for_large", eventually("n > 9"), N, term("n > 1/a"))[0].args
    with pytest.raises(ProofError):
        left_by("for_large", eventually("n < 9"), N, TRUE, given=[term("n == 1")])
    with pytest.raises(ProofError):
        left_by("for_large", bind(Op.EVENTUALLY, term("x == floor(x)"), variable("x")), N, TRUE)


def test_for_large_uses_the_condition_and_the_eventual_hypotheses():
    given = [eventually("f(n) > 1"), term("a > 0")]
    for show, left in ((eventually("f(n) > a"), term("f(n) > a")), (FALSE, FALSE)):
        assert apply_rule("for_large", Goal.of(given, show), (N, term("n > 5")))[1] == Goal.of(
            map(term, ("f(n) > 1", "a > 0", "n > 5")), left
        )
    with pytest.raises(ProofError):
        left_by("for_large", rate("n", "O", "1"), N, TRUE)


def test_the_meaning_of_the_constant_in_a_growth_rate():
    a, within = variable("a"), eventually("abs(f(n)) <= a*abs(n - 3)")
    large, small = (rate("f(n)", op, "n - 3") for op in "Oo")
    assert left_by("big_o", large, a) == [TRUE, within]
    assert apply_rule("little_o", Goal((), small), (a,)) == [Goal((positive(a),), within)]
    for hypothesis in (large, small):
        used = apply_rule("use_growth", Goal((hypothesis,), FALSE), (hypothesis, a))[-1]
        assert used == Goal.of([positive(a), within], FALSE)
    assert term("a != 0") in left_by("use_growth", FALSE, small, term("1/a"), given=[small])[0].args


def test_the_name_that_grows_captures_no_other():
    i = variable("i", INT)
    assert left_by("dominant", eventually("n > i*n"), recipe(), 0) == [term("i < 1")]
    assert left_by("big_o", rate("f(n)", "O", "1"), i)[1] is eventually("abs(f(n)) <= i")
    assert left_by("each_term", rate("sum(n^j, j, 0, floor(a))", "O", "n"), i)[1] is rate("n^i", "O", "n")
    series = make("converges", [normal(parse_term("sum(m, j, 0, inf)", {"m": INT}))])
    assert left_by("summable", series)[0].free == series.free


def test_what_holds_for_large_integers_is_not_used_at_reals():
    x = variable("x")
    goal = Goal.of([eventually("f(n) > 0")], bind(Op.EVENTUALLY, term("f(x) > 0"), x))
    assert term("f(x) > 0") not in apply_rule("for_large", goal, (x, TRUE))[1].given


def test_constants():
    assert left_by("big_o", rate("n", "O", "n"), term("1/a"))[0] is term("a != 0")
    a, small = variable("a"), rate("f(n)", "o", "n")
    assert left_by("use_growth", FALSE, small, a, given=[small])[0] is positive(a)
    large = rate("f(n)", "O", "n")
    for rule, show, arguments, given in [
        ("big_o", rate("n", "o", "n"), [ONE], []),
        ("little_o", rate("n", "o", "n"), [a], [term("a > 1")]),
        ("little_o", rate("n", "o", "n"), [variable("k", INT)], []),
        ("use_growth", FALSE, [large, term("1/2")], [large]),
        ("use_growth", FALSE, [large, variable("k", INT)], [large]),
        ("use_growth", FALSE, [large, a], [large, term("a < 1")]),
        ("use_growth", FALSE, [large, a], []),
    ]:
        with pytest.raises(ProofError):
            left_by(rule, show, *arguments, given=given)
