"""What the rules may and may not do with sigmas, random terms and binders over a whole type."""

import pytest

from evoproof.kernel import ProofError
from evoproof.kernel.facts import fact_instance
from evoproof.kernel.goal import Goal
from evoproof.kernel.linearity import Lineariser
from evoproof.kernel.normal import normal, surely
from evoproof.kernel.rules import apply_rule
from evoproof.kernel.simplify import Simplifier
from evoproof.language import parse_term, parse_type
from evoproof.language.terms import FALSE, TRUE

WRITTEN = {
    **dict.fromkeys("XY", "random real"),
    **dict.fromkeys("FG", "sigma"),
    **dict.fromkeys("mn", "int"),
    **dict.fromkeys("uv", "vector"),
    "N": "random int",
    "V": "random vector",
    "Z": "int -> random real",
    "H": "int -> sigma",
    "a": "int -> real",
    "f": "real -> real",
    "g": "real -> random real",
}
TYPES = {name: parse_type(kind) for name, kind in WRITTEN.items()}


def term(source):
    return normal(parse_term(source, TYPES))


def linearised(source, *true):
    proved = {surely(term(formula)) for formula in true}
    return Lineariser(proved.__contains__, frozenset()).visit(term(source))


@pytest.mark.parametrize("source", ["known(F, G)", "known(sigma(X), G)", "known(H, G)", "known(H(n), G)"])
def test_one_sigma_need_not_lie_within_another(source):
    assert term(source).op == "known"


def test_what_is_fixed_is_known():
    assert term("known(x + E[X], G)") is TRUE


@pytest.mark.parametrize(
    ("left", "right", "conditions"),
    [
        ("E[dot(u, V)]", "dot(u, E[V])", []),
        ("E[sum(a(i)*Z(i), i, 1, n)]", "sum(a(i)*E[Z(i)], i, 1, n)", []),
        ("E[E[X | F]]", "E[X]", []),
        ("E[Y*X | Y]", "Y*E[X | Y]", []),
        ("E[exp(Y)*X | F]", "exp(Y)*E[X | F]", ["known(Y, F)"]),
        ("sum(a(i + 1), i, 0, n - 1)", "sum(a(i), i, 1, n)", []),
        ("sum(a(i), i, 1, n + 1)", "sum(a(i), i, 1, n) + a(n + 1)", ["n >= 0"]),
    ],
)
def test_a_linear_identity_holds_under_its_conditions_only(left, right, conditions):
    assert linearised(left, *conditions) is linearised(right, *conditions)
    assert not conditions or linearised(left) is not linearised(right)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("E[X*Y]", "E[X]*E[Y]"),
        ("E[Y*E[X | F]]", "E[Y*X]"),
        ("E[E[X | F] | G]", "E[X | G]"),
        ("E[E[X | F] | G]", "E[X | F]"),
        ("E[Y*X | Y^2]", "Y*E[X | Y^2]"),
        ("E[norm(V)^2]", "norm(E[V])^2"),
        ("E[sum(Z(i), i, 1, N)]", "E[sum(E[Z(i)], i, 1, N)]"),
        ("E[sum(Z(i), i, 1, inf)]", "sum(E[Z(i)], i, 1, inf)"),
    ],
)
def test_what_is_not_linear_stays_apart(left, right):
    assert linearised(left, "known(Y, G)") is not linearised(right, "known(Y, G)")


def test_exceptions_of_probability_0_add_up_over_the_reals_but_not_over_the_integers():
    """If X is uniform, then each x is almost surely not X, and yet some x is."""

    def simplified(source):
        oracle = lambda formula: "!=" in repr(formula)  # noqa: E731
        return Simplifier(oracle, apart=False).visit(term(source))

    assert simplified("exists(indicator(i == X) > 0, i)") is FALSE
    for source in (
        "exists(indicator(x == X) > 0, x: real)",
        "sup(sum(indicator(x + i == X), i, 1, n), x: real)",
    ):
        assert simplified(source) is term(source)


def _instantiated(hypothesis, value):
    given = surely(term(hypothesis))
    return apply_rule("instantiate", Goal.of([given], term("E[X] > E[N]")), (given, term(value)))


def test_a_hypothesis_holds_at_a_random_value_unless_it_is_averaged():
    assert surely(term("f(X) > 0")) in _instantiated("all(f(x) > 0, x: real)", "X")[1].given
    assert _instantiated("all(a(i) > 0, i, 1, n)", "N")[0].show is surely(term("1 <= N <= n"))
    for hypothesis in ("all(E[g(x)] > 0, x: real)", "all(Pr[X == x] == 0, x: real)"):
        with pytest.raises(ProofError):
            _instantiated(hypothesis, "X")


def test_a_fact_about_a_fixed_function_does_not_hold_for_a_random_one():
    assert fact_instance("Jensen's inequality", (term("X"), term("f")))[1] is term("f(E[X]) <= E[f(X)]")
    with pytest.raises(ProofError):
        fact_instance("Jensen's inequality", (term("X"), term("g")))
