"""What claims, lemmas and witnesses mean to the kernel, with certificates written by hand."""

import pytest

from evoproof.kernel import ProofError, verify
from evoproof.kernel.facts import fact_instance, statement
from evoproof.kernel.judgement import _cross_check, main_goal
from evoproof.kernel.meaning import eventual_parts, offered, proof_goal, vacuity_goal
from evoproof.kernel.proofs import Proof, encode
from evoproof.kernel.sides import sides
from evoproof.kernel.witnesses import Witness
from evoproof.language import Claim, Lemma
from evoproof.search import certificates
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.effort import Effort
from evoproof.search.methods.table import METHODS
from tests.fuzzer.expressions import SORTS, names_in
from tests.independent import check
from tests.kernel.notation import goal, term, written

EVIDENT = encode(Proof("evident"))
FAIR = ["1/2", "1/2"]


def keys(source, **more):
    *assume, show = source.replace("|-", ";").split(";")
    declared = {sort: [name for name in names_in(source) if name in SORTS[sort]] for sort in SORTS}
    return {"assume": [part for part in assume if part.strip()], "show": show, **declared, **more}


def claim(source, **more):
    return Claim.parse(**keys(source, **more))


def law(*values, weights=FAIR):
    return {"weights": weights, "values": list(values)}


def function(otherwise, values=(), arguments=("t",)):
    return {"arguments": list(arguments), "values": dict(values), "otherwise": otherwise}


def sequence(step, start="1", values=(("0", "1"),), arguments=("t",)):
    return function("7", values, arguments) | {"recurrence": {"from": start, "step": step}}


def refutation(source, point, reason="false"):
    certificate = {"format": 1, "verdict": "refuted", "witness": point, "reason": reason, "proof": EVIDENT}
    return verify(claim(source), certificate)


COUNTEREXAMPLES = [
    ("n > 0 |- n^2 > n", {"n": "1"}, "false"),
    ("|- x^2 < 2", {"x": "sqrt(2)"}, "false"),
    ("|- log(x) < x", {"x": "0"}, "undefined"),
    ("|- 1 < 0 < 1/x", {"x": "0"}, "undefined"),
    ("|- 1/x > 0 or x == 0", {"x": "0"}, "undefined"),
    ("|- x > 0 and 1/x > 0", {"x": "0"}, "false"),
    ("|- dot(u, v) >= 0", {"u": ["1", "2"], "v": ["1", "-1"]}, "false"),
    ("|- norm(u/norm(u)) == 1", {"u": ["0"]}, "undefined"),
    ("E[X] == 1 |- X > 0", {"X": law("0", "3", weights=["2/3", "1/3"])}, "false"),
    ("X >= 0 |- E[X*Y] == E[X]*E[Y]", {"X": law("0", "1"), "Y": law("0", "1")}, "false"),
    ("|- Var[X] + Pr[X > 0] < 3/4", {"X": law("0", "1")}, "false"),
    ("|- E[1/X] > 0", {"X": law("0", "1")}, "undefined"),
    ("|- X > 1 or log(X) > 5", {"X": law("0", "1")}, "undefined"),
    ("a(2) == 4; a(1) == 5 |- a(a(0)) > 0", {"a": function("t^2", {"1": "5"})}, "false"),
    ("a(1, 2) == 7 |- a(1, 3) + a(2, 2) > -2", {"a": function("s - t", {"1,2": "7"}, "st")}, "false"),
    ("all(a(i) > 0, i, 1, 9) |- sum(a(i), i, 1, 99) < n", {"a": function("exp(t)"), "n": "9"}, "false"),
    ("all(a(i) == x*a(i - 1), i, 1, inf) |- a(3) > 8", {"a": sequence("x*a(t - 1)"), "x": "2"}, "false"),
    ("a(3/2) == 7; a(-1) == 7; a(0) == 1; a(1) == 2 |- a(2) < 3", {"a": sequence("a(t - 1) + 1")}, "false"),
    ("|- a(2) != 4*b(0)", {"a": sequence("a(t - 1)*b(t + 1)"), "b": function("2", {"3": "4"})}, "false"),
    ("|- a(2) + b(2) != 8", {"a": sequence("2*b(t - 1)"), "b": sequence("2*a(t - 1)")}, "false"),
]
NO_COUNTEREXAMPLES = [
    ("|- n^2 >= n", {"n": "1/2"}),
    ("n > 1 |- n^2 > n", {"n": "1"}),
    ("1/x > 0 |- x > 0", {"x": "0"}),
    ("1/x != 0 |- x != 0", {"x": "0"}),
    ("|- x == x", {"x": "1/0"}),
    ("|- 1/x^2 > 0 or x > -1", {"x": "0*log(0)"}),
    ("|- x > 0", {"x": "1"}),
    ("|- x > 0", {"x": "-y^2"}),
    ("|- x > 0", {"x": "1 < 0"}),
    ("|- x > 0", {"x": "inf"}),
    ("|- x > 0", {"x": -1}),
    ("|- x > 0", {"x": "0", "y": "0"}),
    ("y > y |- x > 0", {"x": "0"}),
    ("|- x == 0 or 1/x != 0", {"x": "0"}),
    ("|- norm(u) > norm(v)", {"u": ["0"], "v": ["1", "1"]}),
    ("|- norm(u) > 0", {"u": []}),
    ("|- norm(u) > 0", {"u": "0"}),
    ("|- norm(u) > 0", {"u": ["0/0"]}),
    ("|- Var[X] >= 0", {"X": law("0", "1", weights=["2", "-1"])}),
    ("|- X > 0", {"X": law("0", "1", weights=["0", "1"])}),
    ("|- Pr[X > 0] <= 1", {"X": law("1", "1", weights=["1", "1"])}),
    ("|- X > 0", {"X": law("0")}),
    ("|- X > 0", {"X": law("0", "0", "0")}),
    ("|- X > Y", {"X": law("0", "0"), "Y": law("1", "1", weights=["1/3", "2/3"])}),
    ("X > 0 |- E[X] > 1", {"X": law("0", "1")}),
    ("|- a(1) > 1", {"a": function("1/t")}),
    ("|- a(1) > 1", {"a": function("0", {"1": "1", "2/2": "0"})}),
    ("|- a(1) > 1", {"a": function("0", {"pi": "1"})}),
    ("|- a(1) > 1", {"a": function("0", {"1,1": "1"})}),
    ("|- a(1, 2) > 1", {"a": function("0")}),
    ("|- a(1, 2) > 1", {"a": function("0", {}, "tt")}),
    ("|- a(1) > 1", {"a": function("0", {"1": "0*t"})}),
    ("all(a(i) == a(i) + 1, i, 1, inf) |- a(0) > 1", {"a": sequence("a(t) + 1")}),
    ("all(a(i) == a(i + 1)^2 + 1, i, 1, inf) |- a(0) > 1", {"a": sequence("a(t + 1)^2 + 1")}),
    ("|- a(0) > 1", {"a": sequence("a(t - 1) + a(2)")}),
    ("|- a(0) > 1", {"a": sequence("exp(sum(a(i), i, 0, t))")}),
    ("|- a(0) > 1", {"a": sequence("sum(i, i, 0, floor(a(t)))")}),
    ("|- a(0) > b(0)", {"a": sequence("b(t) + 1"), "b": sequence("a(t)")}),
    ("|- a(0) > b(0)", {"a": sequence("b(a(t))"), "b": function("t + 1")}),
    ("|- a(0) > 1", {"a": sequence("0/(t - 5)")}),
    ("|- a(0) > 1", {"a": sequence("1/a(t - 1)")}),
    ("|- a(0) > 1", {"a": sequence("y")}),
    ("|- a(0) > 1", {"a": sequence("sum(a(j - 1), j, 0, 99)", arguments="i")}),
    ("|- a(2) == 5", {"a": sequence("a(t - 1) + 1", values={"0": "1", "2": "5"})}),
    ("|- a(0) > 1", {"a": sequence("t > 0")}),
    ("|- a(0) > norm(u) + 1", {"a": sequence("u"), "u": ["1"]}),
    ("|- a(0) > E[X] + 1", {"a": sequence("X"), "X": law("0", "1")}),
    ("|- a(0) > 1", {"a": sequence("0", start="1/2")}),
    ("|- a(0) > 1", {"a": sequence("0", start="floor(exp(10^9))")}),
    ("|- a(0) > x", {"a": sequence("0", arguments="x"), "x": "1"}),
    ("|- a(0, 0) > 7", {"a": sequence("0", values={}, arguments="st")}),
    ("all(a(i) == 2*a(i - 1), i, 1, inf) |- a(0) > 1", {"a": sequence("a(t - 1)")}),
    ("all(a(i) == 2*a(i - 1), i, 0, inf) |- a(0) > 1", {"a": sequence("2*a(t - 1)")}),
]


@pytest.mark.parametrize(("source", "point", "reason"), COUNTEREXAMPLES, ids=range(len(COUNTEREXAMPLES)))
def test_a_counterexample_is_accepted_for_the_right_reason_only(source, point, reason):
    assert check(keys(source), point, ties=True) == reason
    judgement = refutation(source, point, reason)
    assert (judgement.verdict, judgement.reason) == ("refuted", reason)
    assert judgement.witness == judgement.example == point and judgement.rules == ["evident"]
    for other in {"false", "undefined", "wrong"} - {reason}:
        with pytest.raises(ProofError):
            refutation(source, point, other)


@pytest.mark.parametrize("reason", ["false", "undefined"])
def test_what_is_no_counterexample(reason):
    for source, point in NO_COUNTEREXAMPLES:
        with pytest.raises(ProofError):
            refutation(source, point, reason)
            pytest.fail(f"{source} at {point}")


def test_what_is_known_of_a_sequence_beyond_its_first_values():
    witness = Witness(claim("all(a(i) > 0, i, 0, inf) |- x > 0"), {"a": sequence("x*a(t - 1)"), "x": "2"})
    left = "exists(a(i) != 2*a(i - 1), i, 1, inf) or a(0) != 1 or all(a(i) > 0, i, 0, inf)"
    assert witness.example_goal() == goal(f"|- {left}")
    point = {"a": sequence("0"), "n": {"index": "k", "along": "k"}}
    with pytest.raises(ProofError):
        Witness(claim("|- a(n) > 0", limit="n"), point)


def test_sides_that_are_hard_to_show():
    def shown(source):
        return [value for _, value in sides(Witness(claim(f"|- {source}"), {}))]

    assert shown("sum(1/2^i, i, 1, inf) < sum(exp(i), i, 1, 30)") == ["not evaluated", "about 1.6905754e+13"]
    assert shown("floor(exp(10^9)) < 0") == ["floor(exp(1000000000))", "0"]
    assert len(shown("exp(1/10^90) < 1")[0]) == len("about 1.") + 99


def test_a_step_may_use_every_earlier_value():
    witness = Witness(claim("|- a(3) != 4"), {"a": sequence("sum(a(i), i, 0, t - 1)")})
    assert witness.refutation_goal("false", 0) == goal("|- all(all(j > i, i, 0, j - 1), j, 1, inf)")


def test_no_search_makes_a_counterexample_of_a_bad_sequence():
    for source, point in NO_COUNTEREXAMPLES:
        if "recurrence" in point.get("a", {}):
            assert not certificates.refutation(
                Oracle(Effort(60), METHODS, pruning=False), claim(source), point
            ), point


def test_the_sides_at_a_counterexample():
    assert refutation("|- 0 < x < 1 or x > 2", {"x": "1"}).sides == [
        ("0", "0"),
        ("x", "1"),
        ("1", "1"),
        ("2", "2"),
    ]
    assert refutation("|- x/3 > 1 and not log(x) < 0", {"x": "-1"}).sides == [
        ("x/3", "-1/3"),
        ("1", "1"),
        ("log(x)", "undefined"),
        ("0", "0"),
    ]
    assert refutation("|- exp(x) < e", {"x": "1 + 1/10^9"}).sides == [
        ("exp(x)", "about 2.718281831177327"),
        ("e", "about 2.718281828459045"),
    ]
    assert refutation("|- X > E[X]", {"X": law("0", "1")}).sides == [("E[X]", "1/2")]


def _along(show, along, reason="false", part=0, assume=""):
    witness = Witness(claim(f"{assume} |- {show}", limit="n"), {"n": {"index": "j", "along": along}})
    return set(witness.refutation_goal(reason, part).show.args)


def _growth(kind, f, g):
    return term(f"asymptotically({kind}({f}, {g}), k)")


@pytest.mark.parametrize(
    ("show", "reason"), [("x > 0 and n*log(x) = O(n)", "false"), ("log(x) < 1 and n^2 = O(n)", "undefined")]
)
def test_the_first_part_that_fails_gives_the_reason(show, reason):
    witness = Witness(claim(f"|- {show}", limit="n"), {"x": "-1", "n": {"index": "k", "along": "k"}})
    other = "undefined" if reason == "false" else "false"
    assert witness.refutation_goal(other, 1).show is term("false")
    assert witness.refutation_goal(reason, 0).show is not term("false")


def test_a_part_is_undefined_only_after_the_earlier_ones_hold():
    point = {"x": "-1", "n": {"index": "k", "along": "k"}}
    witness = Witness(claim("|- n < 5 and n*log(x) = O(n)", limit="n"), point)
    assert term("eventually(n < 5, n)") in witness.refutation_goal("undefined", 1).show.args


def test_a_limit_claim_fails_along_a_sequence_that_tends_to_infinity():
    legal = {term("eventually(k/2 == floor(k/2) and k > 0, k)").args[i] for i in (0, 1)} | {
        _growth("o", 1, "k/2")
    }
    nonzero = term("eventually(k^2 != 0, k)")
    assert _along("n^2 < 1", "j/2") == legal | {term("eventually(k^2 >= 4, k)")}
    assert _along("n < 0", "j/2", assume="n < 9") == legal | {
        term(f"eventually({f}, k)") for f in ("k >= 0", "k < 9")
    }
    assert _along("n^2 = O(n)", "j/2") == legal | {nonzero, _growth("o", "k/2", "k^2/4")}
    assert _along("n^2 = o(n)", "j/2") == legal | {nonzero, _growth("O", "k/2", "k^2/4")}
    assert _along("n = Theta(n^2)", "j/2", part=2) == _along("n^2 = O(n)", "j/2")
    assert term("eventually(k >= 0, k)") in _along("1 = O(sqrt(n))", "j")
    assert term("eventually(k < 0, k)") in _along("1 = O(sqrt(n))", "j", "undefined")
    assert term("eventually(k < 0, k)") in _along("sqrt(n) > 1", "j", "undefined")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("log(x) > 0 |- sqrt(y) > 0", "x > 0; log(x) > 0 |- y >= 0 and sqrt(y) > 0"),
        ("log(X) > 0 |- X > 1", "surely(X > 0); surely(log(X) > 0) |- surely(X > 1)"),
        ("|- E[X] > 0", "finite(X) |- finite(X) and E[X] > 0"),
        ("|- Var[X] > 0", "finite(X); finite(X^2) |- finite(X) and finite(X^2) and Var[X] > 0"),
        (
            "|- E[1/X] > 0",
            "not surely(X != 0) or finite(1/X) |- surely(X != 0) and finite(1/X) and E[1/X] > 0",
        ),
        (
            "|- sum(E[X^i], i, 1, n) > 0",
            "all(not surely(i >= 0 or X != 0) or finite(X^i), i, 1, n) |- "
            "all(surely(i >= 0 or X != 0) and finite(X^i), i, 1, n) and sum(E[X^i], i, 1, n) > 0",
        ),
    ],
    ids=range(6),
)
def test_the_goal_of_a_proof(source, expected):
    assert proof_goal(claim(source)) == goal(expected)


def test_the_goals_of_limit_claims_and_vacuity():
    limited = claim("n > x |- log(n) = O(n) and n > 1", limit="n", fixed=["x"])
    assert proof_goal(limited) == goal(
        "eventually(n > x, n) |- "
        "eventually(n > 0, n) and asymptotically(O(log(n), n), n) and eventually(n > 1, n)"
    )
    assert proof_goal(claim("|- E[n*X] > 0", limit="n")).given == (term("eventually(finite(n*X), n)"),)
    assert eventual_parts(written("n = Omega(x)")) == [same_sign := written("n*x >= 0"), written("x = O(n)")]
    assert eventual_parts(written("n = Theta(x)")) == [same_sign, written("n = O(x)"), written("x = O(n)")]
    assert eventual_parts(plain := written("n > 0 and 1/n > 0")) == [plain]
    assert vacuity_goal(claim("1/x > 0 |- E[X] > 0")) == goal("x != 0; 1/x > 0 |- false")
    assert not any(h.random for h in proof_goal(claim("|- sum(E[i*X], i, 1, floor(1/Y)) > 0")).given)
    assert proof_goal(claim("|- sum(E[X], i, 1, 1/x) > 0")).given == (term("x == 0 or finite(X)"),)


def test_a_lemma_holds_only_where_its_values_and_assumptions_do():
    user, lemma = claim("|- x > n"), claim("log(n) > 0 |- n >= 2")
    use = Lemma.parse(lemma, values={"n": "1/x"}, into=user, name="two")
    assert offered(use, user) is term("x == 0 or 1/x != floor(1/x) or 1/x <= 0 or log(1/x) <= 0 or 1/x >= 2")
    limited = claim("|- x > n", limit="n")
    square = claim("|- n^2 >= n")
    at_n = Lemma.parse(square, values={"n": "n"}, into=limited, name="s")
    assert offered(at_n, limited) is term("eventually(n^2 >= n, n)")
    assert offered(Lemma.parse(square, into=limited, name="s"), limited) is term("every(n^2 >= n, n)")
    user = claim("|- X > 0")
    use = Lemma.parse(claim("|- E[X^2] >= 0"), values={"X": "1/X"}, into=user, name="square")
    assert offered(use, user).args[:2] == term("not surely(X != 0) or not finite(X^(-2))").args


def _proved(source, proof=EVIDENT, **more):
    return verify(claim(source), {"format": 1, "verdict": "proved", "proof": proof, **more})


def test_only_cited_lemmas_count_and_only_for_proofs():
    source = "|- x > 0"
    offers = [
        Lemma.parse(claim(s), values={"x": "x"}, into=claim(source), name=n)
        for n, s in [("one", "|- x > 1"), ("no", "|- x > x")]
    ]
    certificate = {"format": 1, "verdict": "proved", "proof": EVIDENT, "lemmas": ["one"]}
    assert verify(claim(source), certificate, lemmas=offers).lemmas_used == ["one"]
    for change in [{"lemmas": []}, {"lemmas": ["one", "other"]}, {"verdict": "vacuous", "lemmas": ["no"]}]:
        with pytest.raises(ProofError):
            verify(claim(source), certificate | change, lemmas=offers)


def test_an_example_must_satisfy_the_assumptions():
    assert _proved("x > 1 |- x > 0").example is None
    assert _proved("x > 1 |- x > 0", example={"point": {"x": "2"}, "proof": EVIDENT}).example == {"x": "2"}
    for source, point in [("x > 1 |- x > 0", {"x": "1"}), ("X > 1 |- X > 1", {"X": law("1", "2")})]:
        with pytest.raises(ProofError):
            _proved(source, example={"point": point, "proof": EVIDENT})


def test_a_judgement_lists_what_it_rests_on():
    z3 = Proof("z3", ((("exp lies above its tangents", (term("x"), term("0"))),), False, "smt"))
    proof = Proof("cite", ("powers of -1", (term("1"),)), (Proof("evident"), z3))
    judgement = _proved("|- exp(x) >= x", proof=encode(proof))
    assert (judgement.verdict, judgement.rules) == ("proved", ["cite", "evident", "z3"])
    assert [name for name, _ in judgement.facts] == ["powers of -1", "exp lies above its tangents"]
    assert judgement.facts[1][1] == "exp(x) >= exp(y)*(1 + x - y)" and "(check-sat)" in judgement.queries[0]
    vacuous = verify(claim("x > 1; x < 0 |- x > 5"), {"format": 1, "verdict": "vacuous", "proof": EVIDENT})
    assert (vacuous.verdict, vacuous.rules) == ("vacuous", ["evident"])


def test_evaluation_catches_a_proof_that_should_not_have_passed(monkeypatch):
    monkeypatch.setattr("evoproof.kernel.judgement.check", lambda *_: [])
    for source, x in [
        ("x > 0 |- x > 1", "1"),
        ("x > 0 |- x > -1", "0"),
        ("|- 1/x > 0", "0"),
        ("1/x > 0 |- x == 0", "0"),
    ]:
        with pytest.raises(ProofError):
            _proved(source, example={"point": {"x": x}, "proof": EVIDENT})
    for source in ["|- x > 0", "x > 1 |- x > 2", "exp(log(x + 1)) == 2 |- x > 0"]:
        with pytest.raises(ProofError):
            refutation(source, {"x": "1"})


def test_an_assumed_lemma_may_be_false_at_the_example():
    source = "|- x > 0"
    false = Lemma.parse(claim("|- x > 1"), values={"x": "x"}, into=claim(source), name="one")
    example = {"point": {"x": "0"}, "proof": EVIDENT}
    certificate = {"format": 1, "verdict": "proved", "proof": EVIDENT, "lemmas": ["one"], "example": example}
    assert verify(claim(source), certificate, lemmas=[false]).example == {"x": "0"}


def test_a_vacuous_claim_has_no_example():
    certificate = {"format": 1, "verdict": "vacuous", "proof": EVIDENT, "example": "ignored"}
    assert verify(claim("x > x |- x > 0"), certificate).example is None


def test_a_certificate_names_the_part_that_fails():
    limited, witness = claim("|- n = Theta(n^2)", limit="n"), {"n": {"index": "k", "along": "k"}}
    certificate = {"verdict": "refuted", "witness": witness, "reason": "false"}
    first, second = (Witness(limited, witness).refutation_goal("false", part) for part in (0, 1))
    assert main_goal(limited, certificate, ()) == first != second
    assert main_goal(limited, certificate | {"part": 1}, ()) == second and second.given == ()


def test_a_limit_claim_is_not_evaluated_at_a_point():
    limited = claim("x > 0 |- x > 1 and n > 0", limit="n")
    point = {"x": "1", "n": {"index": "k", "along": "k"}}
    _cross_check(Witness(limited, point), shown=True)
    with pytest.raises(ProofError):
        _cross_check(Witness(claim("x > 0 |- x > 1"), {"x": "1"}), shown=True)


def test_an_instance_of_a_fact_has_its_conditions():
    premise, consequence = fact_instance("harmonic numbers never fall", (term("1/x"), term("n")))
    assert premise is term("x != 0 and 1/x == floor(1/x) and 1/x >= 0 and n >= 1/x")
    assert consequence is term("harmonic(1/x) <= harmonic(n)")
    assert not fact_instance("the Euler-Maclaurin series encloses harmonic numbers", (term("9"),))[1].free
    assert statement("log lies below its tangents") == "log(x) <= log(y) + x/y - 1, if x > 0 and y > 0"
    assert statement("exp lies above its tangents") == "exp(x) >= exp(y)*(1 + x - y)"
