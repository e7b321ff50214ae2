import math
from random import Random

import pytest

from evoproof.advice.edits import Slip, changes, edits_of, solved_edits
from evoproof.advice.edits.edit import part_at
from evoproof.kernel import numeric
from evoproof.language import Claim
from evoproof.language.operators import Op
from evoproof.language.terms import subterms

TYPES = {
    **dict.fromkeys(["k", "n"], "int"),
    **dict.fromkeys(["u", "w", "w_star"], "vector"),
    **dict.fromkeys(["A", "B"], "matrix"),
    **dict.fromkeys(["X", "Y"], "random"),
    "s": "int -> real",
    "v": "int -> vector",
}


def read(show, *assume, **keys):
    return Claim.parse(show, assume=assume, types=TYPES, others_real=True, **keys)


SLIPS = [
    (Slip.SIGN, "a - 2*b <= c", "a + 2*b <= c"),
    (Slip.SIGN, "c == a - b", "c == b - a"),
    (Slip.SIGN, "c <= exp(a*b)", "c <= exp(-a*b)"),
    (Slip.CONSTANT, "a <= 2*b", "a <= 4*b"),
    (Slip.CONSTANT, "a <= 4/3*b", "a <= 3/4*b"),
    (Slip.CONSTANT, "a <= c + norm(u)^2", "a <= c + norm(u)^2/2"),
    (Slip.FACTOR, "u == w - v(k)", "u == w - eta*v(k)"),
    (Slip.FACTOR, "sum(s(t), t, 0, n) <= c", "sum(g^t*s(t), t, 0, n) <= c"),
    (Slip.FACTOR, "A*u == w", "A*u == A*w"),
    (Slip.FACTOR, "A*B*u == w", "B*u == w"),
    (Slip.TERM, "a <= b + c - d", "a <= b - d"),
    (Slip.EXPONENT, "a <= norm(u)", "a <= norm(u)^2"),
    (Slip.EXPONENT, "a^2 + b <= a^2*c", "a + b <= a*c"),
    (Slip.WRAPPER, "a <= b*c", "a <= sqrt(b*c)"),
    (Slip.WRAPPER, "E[X] <= Y", "E[X] <= E[Y]"),
    (Slip.WRAPPER, "A*u == w", "inv(A)*u == w"),
    (Slip.INDEX, "s(k + 1) <= s(k - 1)", "s(k + 1) <= s(k)"),
    (Slip.INDEX, "sum(s(t), t, 0, n) <= c", "sum(s(t), t, 0, n - 1) <= c"),
    (Slip.LETTER, "norm(u - w) <= norm(w_star)", "norm(u - w_star) <= norm(w_star)"),
    (Slip.LETTER, "s(n) <= a + b", "s(n) <= s(n) + b"),
    (Slip.BRACKET, "E[Y]^2 <= c", "E[Y^2] <= c"),
    (Slip.BRACKET, "a <= c*b + d", "a <= c*(b + d)"),
    (Slip.BRACKET, "a <= (b + d)/c", "a <= b + d/c"),
    (Slip.DIRECTION, "a <= b <= c", "a <= b >= c"),
    (Slip.RELATION, "a == b", "a <= b"),
]
PREMISES = ("eta > 0", "all(g^i <= 1, i, 0, inf)")


@pytest.mark.parametrize(("slip", "printed", "meant"), SLIPS)
def test_a_slip_is_undone(slip, printed, meant):
    claim = read(printed, *PREMISES)
    assert {edit.show: edit.slip for edit in edits_of(claim.show, claim.assume)}[read(meant).show] is slip


@pytest.mark.parametrize(
    ("printed", "absurd"),
    [
        ("s(k) <= s(k - 1)", "s(k) <= s(k)"),
        ("c <= a - b", "c <= a - a"),
        ("c <= a/b", "c <= a/a"),
        ("c <= a^2", "c <= sqrt(a^2)"),
        ("sum(s(t), t, 1, n) <= c", "sum(s(n), t, 1, n) <= c"),
        ("norm(u) <= a + b", "norm(u) <= a + b + norm(u)"),
    ],
)
def test_no_edit_cancels_or_copies(printed, absurd):
    assert read(absurd).show not in {edit.show for edit in edits_of(read(printed).show)}


def test_what_the_author_cancels_does_not_bar_an_edit():
    assert read("c/c*a <= 4*b").show in {edit.show for edit in edits_of(read("c/c*a <= 2*b").show)}


def test_a_fraction_above_a_bar_is_merged_with_it():
    shown = {str(edit.show) for edit in edits_of(read("a <= 3/n").show)}
    assert "a <= 3/(4*n)" in shown
    assert "a <= 3/4/n" not in shown


def test_a_rate_is_edited():
    claim = read("harmonic(n) = O(1)", limit="n")
    assert (Slip.RATE, "log(n)") in {(edit.slip, str(edit.new)) for edit in edits_of(claim.show)}


@pytest.mark.parametrize(
    "show",
    [
        "E[sum(s(k)*(X - Y)^2, k, 1, n)] + s(k) <= -dot(A*u, v(n + 1))/(2*eta) - E[X | Y > 0]",
        "transpose(A)*B - 2*outer(u, w) == A^2",
    ],
)
def test_edits_are_ordered_distinct_and_can_be_stated(show):
    claim = read(show, *PREMISES)
    edits = list(edits_of(claim.show, claim.assume))
    assert [edit.cost for edit in edits] == sorted(edit.cost for edit in edits)
    assert len({claim.show, *(edit.show for edit in edits)}) == len(edits) + 1 > 50
    for edit in edits:
        assert (part_at(claim.show, edit.path), part_at(edit.show, edit.path)) == (edit.old, edit.new)
        assert edit.show.free <= {*claim.names}
    for edit in edits[::7]:
        assert read(claim.text(edit.show)).show.free == edit.show.free


def test_a_free_name_is_not_captured():
    shows = [edit.show for edit in edits_of(read("sum(a, k, 1, n) + s(k)^2 <= c").show)]
    bodies = {str(term.args[0]) for term in subterms(*shows) if term.op is Op.SUM}
    assert {"c*a", "k*a"} <= bodies
    assert not [body for body in bodies if "s(k)" in body]


def test_the_changes_of_an_edit_are_told_apart():
    found = changes(read("2*a <= 2*b + c").show, read("3*a <= 3*b + c").show)
    assert [(change.path, str(change.new)) for change in found] == [((0, 0), "3"), ((1, 0, 0), "3")]


@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        ("(a + b)^3 == a^3 + 3*a^2*b + 7*a*b^2 + b^3", "(a + b)^3 == a^3 + 3*a^2*b + 3*a*b^2 + b^3"),
        ("(a + b)^2 == a^2 + b^2", "(a + b)^2 == a^2 + b^2 + 2*a*b"),
        ("a*(b + c)/c == a + a", "a*(b + c)/c == b*a/c + a"),
        ("1/a - 1/(a + 5) == 5/(a*(a + 9))", "1/a - 1/(a + 5) == 5/(a*(a + 5))"),
        ("3^50 == 717897987691852588770248", "3^50 == 717897987691852588770249"),
    ],
)
def test_what_is_missing_is_solved_for(printed, meant):
    claim, draw = read(printed), Random(1)
    points = [{name: numeric.fmpq(draw.randint(1, 99), 17) for name in claim.names} for _ in range(5)]

    def values(term):
        return [float(numeric.value(term, point)) for point in points]

    edits = list(solved_edits(claim.show, (), values))
    assert all(
        math.isclose(*pair) for edit in edits for pair in zip(*map(values, edit.show.args), strict=True)
    )
    assert sorted(meant) in [sorted(str(edit.show)) for edit in edits]
