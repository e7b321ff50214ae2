"""The rules of calculus, each on a false goal that lacks one condition; and the facts about integrals."""

from itertools import product

import pytest

from evoproof.kernel import ProofError
from evoproof.kernel.facts import FACTS, parameters, readings
from evoproof.kernel.formulas import conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal
from evoproof.kernel.rules import apply_rule
from evoproof.language import Op, parse_term
from evoproof.language.terms import FALSE, Term, variable
from evoproof.language.types import Sort, parse_type
from tests.independent import check
from tests.kernel.test_facts import INTEGRALS

X = variable("x")


def term(source):
    return normal(parse_term(source, {"f": parse_type("real -> real")}))


def read(argument):
    if isinstance(argument, tuple):
        return tuple(map(read, argument))
    return term(argument) if type(argument) is str else argument


def asked(rule, *arguments, given=()):
    """The parts of all side goals, and the last goal."""
    goal = Goal.of([term("a + b + f(0) > 0"), *map(term, given)], FALSE)
    *sides, last = apply_rule(rule, goal, read(arguments))
    return {part for side in sides for part in conjuncts(side.show)}, last


def integrated(body, low, high, side, potential, ends, op=Op.EQ):
    total = f"integral({body}, t, {low}, {high})"
    return asked("integrate", (("1", total),), X, (low, high), side, potential, ends, op)


def test_an_antiderivative_must_exist_throughout():
    needs, _ = integrated("1/t^2", "-1", "1", 1, "-1/x", (("1", True), ("-1", True)))
    assert term("x != 0") in needs


def test_an_end_has_the_stated_value():
    assert FALSE in integrated("1", "0", "1", 1, "x", (("0", True), ("2", True)))[0]
    assert FALSE in integrated("1/t", "0", "1", 1, "log(x)", (("0", True), ("0", True)))[0]


def test_an_inequality_needs_the_order_and_follows_it():
    zero = ("0", True)
    needs, last = integrated("t^2", "a", "b", -1, "0", (zero, zero), Op.GE)
    assert term("a >= b") in needs and term("integral(t^2, t, a, b) <= 0") in last.given
    assert term("b > a") in integrated("1", "a", "b", 1, "0", (zero, zero), Op.GT)[0]
    with pytest.raises(ProofError):
        integrated("t^2", "a", "b", 0, "0", (zero, zero), Op.GE)


def test_a_jump_is_no_antiderivative():
    with pytest.raises(ProofError):
        integrated("t - t + 1", "0", "2", 1, "x + floor(x)", (("0", True), ("4", True)))


def test_convergence_needs_bounds_and_decay():
    assert FALSE in asked("integral_converges", "integral(1/t, t, 0, 1)", X, 1, ("0", "0"))[0]
    assert FALSE in asked("integral_converges", "integral(1/t, t, 1, inf)", X, 1, ("0", "1"))[0]
    unknown = "integral(f(t), t, 0, 1)", X, 1, ("0", "0")
    assert (
        asked("integral_converges", *unknown)[0]
        and not asked("integral_converges", *unknown, given=["increasing(f)"])[0]
    )
    assert asked("integral_converges", *unknown, given=["differentiable(f, 0)"])[0]
    with pytest.raises(ProofError):
        asked("integral_converges", "integral(1, t, 0, inf)", X, 1, ("0", "0"))


def test_a_majorant_converges_and_covers_the_range():
    needs, _ = asked("majorise", "integral(f(t), t, 0, 2)", X, 1, ("integral(f(t), t, 0, 1)",), "1")
    assert {need.op for need in needs} >= {Op.CONVERGES, Op.OR}


def test_joined_ranges_have_no_hole():
    halves = "integral(log(abs(t)), t, -1, 0)", 1, "integral(log(abs(t)), t, 0, 1)", 1
    assert FALSE in asked("join_ranges", *halves)[0]
    with pytest.raises(ProofError):
        asked("join_ranges", "integral(f(t), t, 0, 1)", 1, "integral(f(t), t, 2, 3)", 1)


def test_a_substitution_is_monotone_and_meets_the_limits():
    needs, _ = asked("substitute", "integral(f(t), t, 1, 4)", X, "x^2", ("-1", "2"), 1, (True, True), False)
    assert term("x != 0") in needs
    assert (
        FALSE
        in asked("substitute", "integral(f(t), t, 0, 1)", X, "2*x", ("0", "1"), 1, (True, True), False)[0]
    )


def test_a_derivative_has_no_corner_and_a_limit_two_sides():
    assert term("a != 0") in asked("take_derivative", "diff(abs(a), a)", X)[0]
    assert term("a > 0") in asked("take_derivative", "diff(sqrt(a), a)", X)[0]
    assert asked("take_derivative", "diff(integral(f(t), t, 0, a), a)", X, given=["increasing(f)"])[0] >= {
        term("defined(grad(f, a))")
    }
    assert FALSE in asked("continuity", "lim(sqrt(t), t, 0)", X, "sqrt(x)", "lim(t, t, 0)")[0]
    needs, _ = asked("continuity", "lim(1/f(t), t, inf)", X, "1/x", "lim(f(t), t, inf)")
    assert term("lim(f(t), t, inf) != 0") in needs
    rates = [
        n for n in asked("take_limit", "lim(f(t), t, 0)", X, "f(x)", "1")[0] if n.op is Op.ASYMPTOTICALLY
    ]
    assert len(rates) == 2
    assert any(need.op is Op.CONVERGES for need in asked("use_limit", "lim(f(t), t, inf)", X)[0])


def test_an_enclosure_holds_the_value():
    needs, last = asked("enclose", "integral(t^2, t, -1, 1)", X, 2)
    assert {term("integral(t^2, t, -1, 1) >= 0"), term("integral(t^2, t, -1, 1) <= 2")} <= {*last.given}
    assert [need.op for need in needs] == [Op.CONVERGES]
    for total in ("integral(1/t, t, 0, 1)", "integral(t, t, 1, 0)", "integral(f(t), t, 0, 1)"):
        with pytest.raises(ProofError):
            asked("enclose", total, X, 2)


def test_each_term_of_a_sum_must_converge():
    needs, _ = asked("integrate_terms", "sum(integral(f(t + i), t, 0, 1), i, 1, floor(a))")
    assert [need.args[0].op for need in needs] == [Op.CONVERGES]


@pytest.mark.parametrize("outer", ["sum(%s, s, 1, inf)", "integral(%s, s, 0, 1)"])
def test_an_exchange_needs_absolute_convergence(outer):
    needs, _ = asked("integrate_terms", outer % "integral(f(s*t), t, 0, 1)")
    size, exchanged = outer % "integral(abs(f(s*t)), t, 0, 1)", f"integral({outer % 'f(s*t)'}, t, 0, 1)"
    assert {term(size), term(exchanged)} <= {need.args[0] for need in needs if need.op is Op.CONVERGES}


def test_an_exchange_needs_a_rectangle():
    with pytest.raises(ProofError):
        asked("integrate_terms", "integral(integral(f(t), t, 0, s), s, 0, 1)")


def test_divergence_needs_a_range():
    assert term("a > 0") in asked("integral_diverges", "integral(1/t, t, 0, a)", X, 1, 0)[0]


def _values(name: Term):
    if name.sort is not Sort.FUNCTION:
        return ["1/2", "2"] if name.value != "b" else ["1", "3"]
    bodies = {"f": ["t^2", "2 + cos(4*pi*t)"], "g": ["1 + t^2"], "h": ["t"]}[name.value]
    return [{"arguments": ["t"], "values": {}, "otherwise": body} for body in bodies]


@pytest.mark.parametrize("name", INTEGRALS)
def test_a_fact_about_integrals_holds(name):
    names = parameters(readings(name)[0])
    keys = FACTS[name] | {"assume": [part.replace("u: real", "u") for part in FACTS[name]["assume"]]}
    keys["types"] = keys["types"] | {"u": "real"}
    points = (
        dict(zip((own.value for own in names), values, strict=True))
        for values in product(*map(_values, names))
    )
    outcomes = {check(keys, point, ties=True) for point in points}
    assert "holds" in outcomes and outcomes <= {"holds", "excluded", "unsure"}
