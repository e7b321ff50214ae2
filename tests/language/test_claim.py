import pickle

import pytest

from evoproof.errors import InputError
from evoproof.language import Claim, Lemma, text
from evoproof.language.terms import variable
from evoproof.language.types import INT, REAL
from tests.kernel.notation import written

EVERY_KEY = {
    "real": ["x", "y'"],
    "int": ["n"],
    "function": ["a"],
    "vector": ["u"],
    "random": ["X"],
    "limit": "n",
    "assume": ["x > 0", "all(a(t) > 0, t, 1, inf)"],
    "show": "a(n) = O(norm(u)) and E[X] = o(n)",
}
LEMMA = Claim.parse(**EVERY_KEY | {"limit": None, "assume": [], "show": "a(n) > x*norm(u) + E[X]"})


def test_a_claim_survives_json_and_pickle():
    claim = Claim.parse(**EVERY_KEY)
    assert claim.to_json() == EVERY_KEY
    assert pickle.loads(pickle.dumps(claim)) == claim
    assert Claim.parse("y > x").to_json() == {"real": ["x", "y"], "show": "y > x"}


def test_undeclared_names_are_real_only_if_asked_for_or_if_none_is_declared():
    assert Claim.parse("x > n", int=["n"], others_real=True).types == {"n": INT, "x": REAL}
    assert Claim.parse("1 > 0", assume=["x > 0"]).types == {"x": REAL}


def test_look_alike_letters_are_one_name():
    assert Claim.parse("𝜀 = O(ε)", real=["𝜀"], limit="𝜀").to_json() == {
        "real": ["ε"],
        "limit": "ε",
        "show": "ε = O(ε)",
    }


def test_one_name_has_one_type():
    with pytest.raises(InputError, match="x is used with two types"):
        Claim((variable("x", INT),), (), written("x > 0"))


def test_each_function_has_its_own_number_of_arguments():
    assert Claim.parse("a(1) > b(1, 2)", function=["a", "b"]).types.keys() == {"a", "b"}
    with pytest.raises(InputError, match="a is called with different numbers"):
        Claim.parse("a(2) > a(1, 2)", function=["a"])


def test_definitions_are_not_captured():
    claim = Claim.parse("sum(p*i, i, 1, n) > 0", int=["i", "n"], let={"p": "i + 1"})
    assert text(claim.show) == "sum((i + 1)*i', i', 1, n) > 0"
    claim = Claim.parse("sum(p*e, e, 1, 3) > 0", let={"p": "e + e'"})
    assert text(claim.show) == "sum((e + e')*e'', e'', 1, 3) > 0"


def test_a_derivative_moves_the_definitions_that_mention_its_name():
    claim = Claim.parse("diff(diff(y, x), x) > diff(y, z)", let={"y": "x^3"})
    assert claim.show is Claim.parse("diff(diff(x^3, x), x) > diff(x^3, z)").show


def test_definitions_may_come_in_any_order_up_to_a_depth():
    def chain(length):
        return {f"d{k}": f"d{k + 1}" for k in range(length)} | {f"d{length}": "x"}

    assert text(Claim.parse("d0 > 0", let=chain(20)).show) == "x > 0"
    assert text(Claim.parse("d0 > 0", let=dict(reversed(chain(60).items()))).show) == "x > 0"
    with pytest.raises(InputError, match="let d21 rests on too many later definitions"):
        Claim.parse("d0 > 0", let=chain(21))


@pytest.mark.parametrize(
    ("show", "real", "printed"),
    [
        ("e > E", ["e"], "e > E"),
        ("pi > π + e", ["pi"], "pi > π + e"),
        ("E > e", ["E"], "E > e"),
        ("e > pi + x", ["x"], "e > pi + x"),
    ],
)
def test_only_a_declaration_shadows_a_constant(show, real, printed):
    claim = Claim.parse(show, real=real)
    assert claim.to_json() == {"real": real, "show": printed}
    assert Claim.parse(**claim.to_json()) == claim


def test_a_constant_whose_every_spelling_is_declared():
    assert Claim.parse("e > E", real=["e", "E"]).text(written("e")) == ".e"


USER = Claim.parse("b(m) > x", real=["x"], int=["m"], function=["a", "b"], vector=["u"], random=["X"])


def test_a_lemma_takes_given_values_and_leaves_the_other_names_open():
    lemma = Lemma.parse(LEMMA, values={"ｎ": "m/2", "a": "b", "X": "x*X"}, into=USER, name="half")
    values = {"X": "x*X", "a": "b", "n": "m/2"}
    assert lemma.to_json() == {"name": "half", "claim": LEMMA.to_json(), "values": values}
    assert Lemma.from_json(lemma.to_json(), into=USER) == lemma


def test_values_may_have_new_names_where_nothing_is_declared():
    lemma = Lemma.parse(Claim.parse("x > 0"), values={"x": "y"}, into=Claim.parse("1 > 0"), name="half")
    assert lemma.values == ((written("x"), written("y")),)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"z": "1", "q": "1"}, "half has no name 'q'; its names are X, a, n, u, x, y'"),
        ({"n": "k"}, "uses half, value of n, column 1: 'k' is not declared"),
        ({"n": "u"}, "half needs a value of type int for n, not u"),
        ({"n": "X"}, "half needs a value of type int for n, not X"),
        ({"n": "inf"}, "half needs a value of type int for n, not inf"),
        ({"n": "m", "a": "x"}, "half needs a value of type function for a, not x"),
        ({"n": "m", "u": "X*u"}, "half needs a value of type vector for u, not X*u"),
        ({"n": "m", "X": "m > 0"}, "half needs a value of type random real for X, not m > 0"),
    ],
)
def test_bad_values(values, message):
    with pytest.raises(InputError) as error:
        Lemma.parse(LEMMA, values=values, into=USER, name="half")
    assert str(error.value).startswith(message)
