"""Counterexamples and lemmas with values of every type, and proofs from some of the assumptions."""

import re

import pytest

from evoproof.kernel import ProofError, verify
from evoproof.kernel.meaning import offered
from evoproof.kernel.normal import normal
from evoproof.kernel.witnesses import Witness
from evoproof.language import Claim, Lemma, parse_formula
from tests.kernel.test_verdicts import EVIDENT, function, law

TYPES = {
    **dict.fromkeys("AB", "matrix"),
    **dict.fromkeys("uv", "vector"),
    **dict.fromkeys("XY", "random real"),
    **dict.fromkeys("FG", "sigma"),
    **dict.fromkeys("ST", "set"),
    "C": "event",
    "H": "int -> sigma",
    "M": "matrix[1,2]",
    "w": "vector[2]",
    "s": "item",
    "c": "item -> real",
    "q": "int -> int",
    "f": "vector -> real",
    "h": "vector, real -> real",
    "g": "real -> real",
    "x": "real",
}
NILPOTENT, DIAGONAL = [["0", "1"], ["0", "0"]], [["1", "0"], ["0", "-2"]]
COIN, FINE, TRIVIAL = law("0", "1"), ["0", "1"], ["0", "0"]

# `show` is false there.
FAILING = [
    ("A*B == B*A", {"A": NILPOTENT, "B": DIAGONAL}),
    ("not (norm(A) == 2 and eigmin(A) == -2 and eigmax(A) == 1 and det(A) == -2)", {"A": DIAGONAL}),
    ("not (inv(A)[2, 2] == -1/2 and trace(A^3) == -7 and frobenius(A)^2 == 5)", {"A": DIAGONAL}),
    ("psd(A)", {"A": NILPOTENT}),
    ("(M*w)[1] != 11", {"M": [["1", "2"]], "w": ["3", "4"]}),
    ("norm(u, 1) != 7 or norm(u, inf) != 4", {"u": ["3", "-4"]}),
    ("grad(f, u) != v", {"f": function("norm(t)^2"), "u": ["1", "2"], "v": ["2", "4"]}),
    ("h(u, 3) != 9", {"h": function("0", {"1, 2, 3": "9"}, "tr"), "u": ["1", "2"]}),
    ("size(union(S, T)) == size(S) + size(T)", {"S": ["1", "2"], "T": ["2"]}),
    ("sum(c(i), i, difference(S, T)) != 1", {"S": ["1", "2"], "T": ["2"], "c": function("t^2")}),
    ("member(s, S)", {"s": "1", "S": []}),
    ("E[X | F] == E[X]", {"X": COIN, "F": FINE}),
    ("E[X | F] == X", {"X": COIN, "F": TRIVIAL}),
    ("E[X | C] != 1", {"X": COIN, "C": COIN}),
    ("known(X, F)", {"X": COIN, "F": TRIVIAL}),
    ("known(F, G) or X > 1", {"X": COIN, "F": FINE, "G": TRIVIAL}),
    ("independent(X, Y)", {"X": COIN, "Y": COIN}),
    ("not X ~ Bernoulli(1/2)", {"X": COIN}),
]
UNDEFINED = [
    ("inv(A) == A", {"A": NILPOTENT}),
    ("eigmax(A) >= 0", {"A": NILPOTENT}),
    ("u[3] > 0", {"u": ["1", "2"]}),
    ("q(x) > 0", {"q": function("1"), "x": "1/2"}),
    ("sup(c(i), i, S) > 0", {"S": [], "c": function("1")}),
    ("E[X | X > 1] > 0", {"X": COIN}),
    ("X ~ Bernoulli(2)", {"X": COIN}),
]
# Each would be a counterexample but for one illegal value.
ILLEGAL = [
    ("trace(A) > 5", {"A": [["0", "1"]]}),
    ("norm(A*u) > 5", {"A": NILPOTENT, "u": ["1"]}),
    ("norm(w) > 5", {"w": ["1"]}),
    ("size(S) < 2", {"S": ["1", "2/2"]}),
    ("c(s) > 5", {"s": "1/2", "c": function("1")}),
    ("q(1) >= 1", {"q": function("t/2")}),
    ("q(1) >= 1", {"q": function("1", {"1": "1/2"})}),
    ("f(u) > 5", {"f": function("1/norm(t)"), "u": ["1"]}),
    ("not differentiable(g)", {"g": function("abs(t)")}),
    ("not continuous(g)", {"g": function("floor(t)")}),
    ("not smooth(g, 0)", {"g": function("0", {"1": "1"})}),
    ("h(u, 3) > 5", {"h": function("0", {"1, 3": "0"}, "tr"), "u": ["1", "2"]}),
    ("E[X | F] > 5", {"X": COIN, "F": ["0"]}),
    ("not (identical(X, X) and identical(X, Y))", {"X": COIN, "Y": law("0", "5")}),
    ("not X ~ Normal(1/2, 1/4)", {"X": COIN}),
    ("not filtration(H) or X > 1", {"X": COIN, "H": function(["0", "1"], {"1": ["0", "0"]})}),
]


def claim(show, *assume):
    names = [name for name in re.findall(r"\w+", " ".join([show, *assume])) if name in TYPES]
    return Claim.parse(show, assume=assume, types={name: TYPES[name] for name in names})


def is_accepted(show, point, reason):
    certificate = {"format": 2, "verdict": "refuted", "witness": point, "reason": reason, "proof": EVIDENT}
    stated = claim(show)
    assert stated.types.keys() == point.keys()
    try:
        verify(stated, certificate)
    except ProofError:
        return False
    return True


@pytest.mark.parametrize(("show", "point"), FAILING, ids=[show for show, _ in FAILING])
def test_a_counterexample_refutes_the_claim_and_not_its_negation(show, point):
    assert is_accepted(show, point, "false")
    assert not is_accepted(show, point, "undefined")
    assert not is_accepted(f"Pr[{show}] < 1", point, "false")


@pytest.mark.parametrize(("show", "point"), UNDEFINED, ids=[show for show, _ in UNDEFINED])
def test_a_point_where_the_claim_is_undefined(show, point):
    assert is_accepted(show, point, "undefined") and not is_accepted(show, point, "false")


@pytest.mark.parametrize(("show", "point"), ILLEGAL, ids=[show for show, _ in ILLEGAL])
def test_an_illegal_value_refutes_nothing(show, point):
    assert not is_accepted(show, point, "undefined") and not is_accepted(show, point, "false")


def test_a_key_that_lacks_a_coordinate_is_refused_outside_verify_too():
    with pytest.raises(ProofError, match="each coordinate"):
        Witness(claim("h(u, 3) > 5"), {"h": function("0", {"1, 3": "0"}, "tr"), "u": ["1", "2"]})


def test_a_lemma_about_sequences_speaks_of_a_function_at_the_integers_only():
    steps = "all(a(k + 1) >= a(k), k)"
    lemma = Claim.parse("increasing(a)", assume=[steps], types={"a": "int -> real"})
    user = claim("increasing(g)")
    use = Lemma.parse(lemma, values={"a": "g"}, into=user, name="steps")
    meant = "implies(all(g(k + 1) >= g(k), k), increasing(fun(g(k), k: int)))"
    assert offered(use, user) is normal(parse_formula(meant, user.types))


def _proved(stated, **keys):
    return verify(stated, {"format": 2, "verdict": "proved", "proof": EVIDENT, **keys})


def test_a_proof_may_use_only_the_assumptions_that_it_lists():
    stated = claim("x > 0", "convex(f)", "x > 1")
    assert _proved(stated).assumptions_used == [0, 1]
    assert _proved(stated, assumptions=[1]).assumptions_used == [1]
    for places in ([], [0], [2], [-1], [True], "1"):
        with pytest.raises(ProofError):
            _proved(stated, assumptions=places)


def test_a_counterexample_must_satisfy_every_assumption():
    certificate = {"format": 2, "verdict": "refuted", "witness": {"x": "0"}, "reason": "false"}
    with pytest.raises(ProofError):
        verify(claim("x > 0", "x > 1"), certificate | {"proof": EVIDENT, "assumptions": []})


def test_an_assumption_that_restricts_the_limit_cannot_be_left_out():
    stated = Claim.parse("1 > 0", assume=["n == 2*floor(n/2)"], int=["n"], limit="n")
    assert _proved(stated, assumptions=[0]).verdict == "proved"
    with pytest.raises(ProofError, match="restricts the limit"):
        _proved(stated, assumptions=[])


def test_a_certificate_gives_a_lemma_its_values():
    user = claim("x^2 > -1/2 + x")
    lemma = Lemma.parse(Claim.parse("y^2 > -1/2 + y"), into=user, name="square")
    certificate = {"format": 2, "verdict": "proved", "proof": EVIDENT, "lemmas": ["square"]}
    assert (
        verify(user, certificate | {"values": {"square": [{"y": "x"}]}}, lemmas=[lemma]).verdict == "proved"
    )
    for values in ({"y": "2*x"}, {"y": "x > 0"}, {"z": "x"}):
        with pytest.raises(ProofError):
            verify(user, certificate | {"values": {"square": [values]}}, lemmas=[lemma])
