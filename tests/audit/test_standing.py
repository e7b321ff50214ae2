"""Verdicts pass to what rests on them, and each result takes the first standing that fits."""

import pytest

from evoproof import Audit, InputError
from evoproof.audit.model import Step
from evoproof.audit.outcome import Outcome
from evoproof.audit.plan import Plan
from evoproof.audit.standing import assess, exit_status
from evoproof.report.wording import standing_in_words


def assessed(*steps, rests_on=None):
    """Each step is (id, its own verdict, options). An id that starts with "t" belongs to the theorem."""
    audit = Audit("paper")
    for name, is_theorem in (("Lemma", False), ("Theorem", True)):
        own = [
            Step(id, "bounded", result=name, **options)
            for id, _, options in steps
            if id.startswith("t") == is_theorem
        ]
        if own:
            audit.result(name, rests_on=rests_on if is_theorem and rests_on else ()).steps.extend(own)
    return assess(Plan(audit), {id: Outcome(verdict) for id, verdict, _ in steps})


STATEMENT = {"states_result": True}
TYPO = {"severity": "typo"}
FAULT = ("a", "refuted", {})
REPAIR = ("b", "proved", {"repairs": "a"})


@pytest.mark.parametrize(
    ("steps", "standing"),
    [
        ([("a", "proved", {}), ("b", "tested", {}), ("c", "assumed", {})], "stands"),
        ([("a", "refuted", STATEMENT), ("b", "gap", {})], "false as stated"),
        ([("a", "violated", STATEMENT), REPAIR], "false as stated"),
        ([("a", "vacuous", STATEMENT)], "has a gap"),
        ([FAULT], "has a gap"),
        ([("a", "gap", {}), ("b", "unknown", {})], "has a gap"),
        ([FAULT, ("b", "unknown", {"repairs": "a"})], "has a gap"),
        ([FAULT, ("b", "refuted", {"repairs": "a"})], "has a gap"),
        ([FAULT, REPAIR, ("c", "proved", {"rests_on": ["a"]})], "has a gap"),
        (
            [FAULT, ("b", "proved", {"repairs": "a", "rests_on": ["c"]}), ("c", "gap", {"aside": True})],
            "has a gap",
        ),
        ([FAULT, REPAIR, ("c", "unknown", {})], "undecided"),
        ([("a", "refuted", {"draft": True} | STATEMENT)], "undecided"),
        ([FAULT, REPAIR, ("c", "proved", {"rests_on": ["b"]})], "stands with repairs"),
        (
            [FAULT, ("b", "refuted", {"repairs": "a"}), ("c", "tested", {"repairs": "b"})],
            "stands with repairs",
        ),
        ([("a", "proved", {"fills": "the pool size"})], "stands with repairs"),
        ([("a", "proved", {}), ("b", "violated", {"aside": True})], "stands"),
        ([("a", "refuted", TYPO | STATEMENT), REPAIR, ("c", "proved", {"rests_on": "a"})], "stands"),
        ([("a", "refuted", TYPO), ("b", "refuted", {"repairs": "a"})], "has a gap"),
        ([("a", "refuted", TYPO | STATEMENT)], "false as stated"),
        ([("a", "assumed", STATEMENT), ("b", "proved", {})], "assumed"),
        ([("a", "assumed", {}), ("b", "proved", {"rests_on": "a"} | STATEMENT)], "assumed"),
        ([("a", "assumed", {})], "assumed"),
    ],
)
def test_standing(steps, standing):
    assert assessed(*steps).results[0].standing == standing


@pytest.mark.parametrize(
    ("lemma", "standing"),
    [
        ([("a", "bounded", {})], "stands"),
        ([("a", "unknown", {})], "undecided"),
        ([("a", "refuted", STATEMENT)], "has a gap"),
        ([("a", "refuted", STATEMENT), REPAIR], "stands with repairs"),
    ],
)
def test_a_theorem_rests_on_its_lemma_as_repaired(lemma, standing):
    assert assessed(*lemma, ("t", "proved", {}), rests_on=["Lemma"]).results[1].standing == standing
    assert assessed(*lemma, ("t", "proved", {"rests_on": ["Lemma"]})).results[1].standing == standing


@pytest.mark.parametrize(
    ("premise", "passed"),
    [(word, word) for word in ("proved", "bounded", "tested", "assumed", "unknown", "gap")]
    + [(word, "gap") for word in ("refuted", "violated", "vacuous")],
)
def test_a_weaker_verdict_passes_on(premise, passed):
    audit = assessed(
        ("a", premise, {}), ("b", "proved", {"rests_on": "a"}), ("c", "proved", {"rests_on": "b"})
    )
    assert audit.steps["c"].verdict == passed


def test_a_stronger_verdict_does_not_pass_on():
    assert assessed(("a", "proved", {}), ("b", "tested", {"rests_on": "a"})).steps["b"].verdict == "tested"


def test_a_result_lists_what_is_short_of_proof():
    audit = assessed(
        ("a", "tested", {}), ("t", "proved", STATEMENT), ("t2", "assumed", {}), rests_on=["Lemma"]
    )
    lemma, theorem = audit.results
    assert [[c.step.id for c in theorem.only(word)] for word in ("tested", "assumed")] == [["a"], ["t2"]]
    assert (lemma.adds_up, theorem.adds_up) == (False, True)


def test_whether_a_repaired_statement_stands():
    false = ("a", "refuted", STATEMENT)
    assert assessed(false, REPAIR).results[0].repaired_statement_stands
    assert not assessed(false, ("b", "assumed", {"repairs": "a"})).results[0].repaired_statement_stands
    assert not assessed(false).results[0].repaired_statement_stands
    assert not assessed(false, REPAIR, ("c", "gap", {})).results[0].repaired_statement_stands


@pytest.mark.parametrize(
    ("verdict", "standing"), [("tested", "open"), ("proved", "stands"), ("refuted", "false as stated")]
)
def test_evidence_leaves_a_conjecture_open(verdict, standing):
    audit = Audit("paper")
    audit.result("Conjecture", conjecture=True).steps.append(Step("a", "bounded", **STATEMENT))
    assert assess(Plan(audit), {"a": Outcome(verdict)}).results[0].standing == standing


def test_a_minor_finding_is_listed_later():
    audit = assessed(("a", "refuted", {"minor": True}), ("b", "refuted", {}))
    assert [checked.step.id for checked in audit.findings] == ["b", "a"]


def test_findings_come_worst_first():
    audit = assessed(
        ("e", "proved", {"fills": "x"}), FAULT, REPAIR, ("c", "gap", {}), ("d", "refuted", STATEMENT)
    )
    assert [checked.step.id for checked in audit.findings] == ["d", "c", "a", "e"]
    assert [checked.severity for checked in audit.findings] == ["statement", "step", "step", "omission"]


def test_a_stated_severity_orders_the_findings():
    names = ["statement", "construction", "step", "constant", "omission", "typo"]
    audit = assessed(*((f"s-{name}", "refuted", {"severity": name}) for name in reversed(names)))
    assert [checked.severity for checked in audit.findings] == names


def test_one_mistake_is_one_finding():
    part = ("b", "refuted", {"part_of": "a"})
    (finding,) = assessed(FAULT, part).findings
    assert [checked.step.id for checked in (finding, *finding.parts)] == ["a", "b"]
    assert [checked.step.id for checked in assessed(("a", "proved", {}), part).findings] == ["b"]


@pytest.mark.parametrize(
    ("steps", "status"),
    [
        ([("proved", None), ("assumed", None), ("tested", None)], 0),
        ([("refuted", "refuted"), ("gap", "gap"), ("unknown", "unknown")], 0),
        *(([(word, None), ("unknown", None)], 1) for word in ("refuted", "violated", "vacuous", "gap")),
        ([("proved", "refuted")], 1),
        ([("assumed", "proved")], 1),
        ([("unknown", "refuted"), ("proved", None)], 3),
    ],
)
def test_exit_status(steps, status):
    audit = assessed(*((f"s{i}", verdict, {"expect": expect}) for i, (verdict, expect) in enumerate(steps)))
    assert exit_status(audit.steps.values()) == status


def test_a_long_chain_of_premises_needs_no_recursion():
    steps = [(f"s{i}", "proved", {"rests_on": f"s{i - 1}"}) for i in range(1, 3000)]
    assert assessed(("s0", "assumed", {}), *steps).steps["s2999"].verdict == "assumed"


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([("a", "proved", {"rests_on": "b"}), ("b", "proved", {"rests_on": "a"})], "cycle"),
        ([("a", "proved", {"rests_on": "Lemma"})], "cycle"),
        ([("a", "proved", {"rests_on": "lemma"})], "did you mean 'Lemma'"),
        ([("a", "proved", {"repairs": "zzz"})], "repairs 'zzz', which does not exist"),
        ([("a", "proved", {}), ("a", "proved", {})], "used 2 times"),
        ([("a", "refuted", {"part_of": "a"})], "itself a part"),
        ([("a", "refuted", {"severity": "bad"})], "severity is one of statement, construction"),
    ],
)
def test_broken_references_are_bad_input(steps, message):
    with pytest.raises(InputError, match=message):
        assessed(*steps)


@pytest.mark.parametrize(
    ("others", "words"),
    [
        ([], "no repair stands"),
        ([REPAIR], "stands as repaired"),
        ([REPAIR, ("c", "gap", {})], "as repaired, it has a gap"),
    ],
)
def test_a_false_statement_says_how_its_repair_fares(others, words):
    (result,) = assessed(("a", "refuted", STATEMENT), *others).results
    assert standing_in_words(result) == f"false as stated; {words}"
