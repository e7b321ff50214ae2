"""Stored certificates of format 1 still verify, and no altered one does."""

import json
from copy import deepcopy
from pathlib import Path

import pytest

from evoproof.kernel import ProofError, verify
from evoproof.kernel.proofs import Proof, decode, encode
from evoproof.language import Claim, parse_term
from evoproof.language.terms import number, variable
from tests.independent import check

# Each entry also has a false neighbour of its claim, and a point that shows it to be false.
STORED = json.loads(Path(__file__).with_name("certificates.json").read_text("utf-8"))
each_stored = pytest.mark.parametrize("entry", STORED.values(), ids=list(STORED))


def _rejected(keys, certificate):
    try:
        verify(Claim.parse(**keys), certificate)
    except ProofError:
        return True
    return False


@each_stored
def test_a_stored_certificate_verifies(entry):
    certificate = entry["certificate"]
    assert verify(Claim.parse(**entry["claim"]), certificate).verdict == certificate["verdict"]
    # `random` is short for `random real`.
    assert encode(decode(certificate["proof"])) == json.loads(
        json.dumps(certificate["proof"]).replace('"random"', '"random real"')
    )


@each_stored
def test_it_proves_no_other_claim(entry):
    certificate = entry["certificate"] | {"example": None}
    others = [
        other["claim"] for other in STORED.values() if other is not entry and other is not STORED["vacuous"]
    ]
    assert all(_rejected(keys, certificate) for keys in others)
    if "neighbour" in entry:
        neighbour = entry["claim"] | entry["neighbour"]
        assert check(neighbour, entry["point"], ties=True) in ("false", "undefined")
        assert _rejected(neighbour, certificate)


@each_stored
def test_a_dropped_premise_or_another_verdict_is_rejected(entry):
    certificate = entry["certificate"]
    for place, (_, _, premises) in enumerate(certificate["proof"]["steps"]):
        if premises:
            altered = deepcopy(certificate)
            altered["proof"]["steps"][place][2].pop(place % len(premises))
            assert _rejected(entry["claim"], altered)
    for verdict in {"proved", "refuted", "vacuous", "unknown"} - {certificate["verdict"]}:
        # What is vacuous is also true.
        if (certificate["verdict"], verdict) != ("vacuous", "proved"):
            assert _rejected(entry["claim"], certificate | {"verdict": verdict})


@each_stored
def test_no_changed_constant_proves_the_false_neighbour(entry):
    certificate = entry["certificate"] | {"example": None}
    for place, term in enumerate(certificate["proof"]["terms"] if "neighbour" in entry else []):
        for digits in ["0", "1", "-1"] if term[0] == "num" else []:
            altered = deepcopy(certificate)
            altered["proof"]["terms"][place] = ["num", digits]
            assert _rejected(entry["claim"] | entry["neighbour"], altered)


def _proof(terms=(), steps=(["evident", [], []],)):
    return {"format": 1, "verdict": "proved", "proof": {"terms": list(terms), "steps": list(steps)}}


ONE, X = ["num", "1"], ["var", "x", "real"]
TRUE_CLAIM = {"show": "x^2 >= 0"}
MALFORMED = [
    *[None, 1, "proved", [], {}, _proof(steps=[])],
    *(_proof() | change for change in [{"format": 3}, {"format": "1"}, {"proof": None}, {"example": {}}]),
    *(
        _proof(steps=steps)
        for steps in [
            [["evident", [], [0]]],
            [["evident", [], []], ["evident", [], [0]]],
            [["evident", [], []], ["drop", [[]], [-1]]],
            [["drop", [[]], []]],
            [["evident", [1], []]],
            [["evident", {"term": 0}, []]],
            [["evident", []]],
            [["__import__", [], []]],
            [[["evident"], [], []]],
            [["z3", [[], 0, "smt"], []]],
            [["z3", [[], False, ["smt"]], []]],
            [["z3", [[["powers of -1"]], False, "smt"], []]],
            [["z3", ["", False, "smt"], []]],
        ]
    ),
    *(
        _proof(terms)
        for terms in [
            [["num", 1]],
            [["num", "1/0"]],
            [["num", "0.5"]],
            [["var", "x", "law"]],
            [["var", "x", "int -> int -> real"]],
            [["origin", [], [0]]],
            [["identity", [], ["m", "n"]]],
            [["dimension", []]],
            [["var", 1, "real"]],
            [["exp", [0]]],
            [ONE, ["exp", [-1]]],
            [ONE, ["exp", [0, 0]]],
            [ONE, ["exp", [0], 1]],
            [ONE, ["sec", [0]]],
            [ONE, ["and", [0]]],
            [ONE, ["add", []]],
            [ONE, ["chain", [0, 0, 0]]],
            [ONE, ["root", [0, 0]]],
            [ONE, ["root", [0, 0], "1"]],
            [ONE, ["var", "n", "int"], ["root", [0, 1], 1]],
            [ONE, ["num", "1/2"], ["root", [0, 1], 1]],
            [ONE, X, ["sum", [0, 1, 0, 0]]],
            [ONE, ["inf", []], ["add", [0, 1]]],
            [X, *(["add", [place, place]] for place in range(25))],
        ]
    ),
]


def test_malformed_certificates_are_rejected():
    terms = [ONE, X, ["root", [0, 0], 1], ["var", "u", "vector"], ["dot", [3, 3]]]
    assert not _rejected(TRUE_CLAIM, _proof(terms))
    assert [certificate for certificate in MALFORMED if not _rejected(TRUE_CLAIM, certificate)] == []


def test_a_name_cannot_be_put_among_the_coefficients_of_a_root():
    z3 = Proof("z3", ((), False, "nlsat"))
    forged = encode(Proof("generalise", (variable("7"), number(-2)), (Proof("evident"), z3)))
    assert _rejected({"assume": ["y > 1"], "show": "root(x^2 - 2, 2) > y"}, _proof() | {"proof": forged})


def test_a_root_survives_storage():
    root = parse_term("root(x^3 - 3*x + 1, 2)")
    assert decode(json.loads(json.dumps(encode(Proof("estimate", (root, True)))))).arguments == (root, True)
