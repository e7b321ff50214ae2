"""Claims in an audit: lemmas, chains, repairs, and a cache that is checked rather than believed."""

import time

import pytest

from evoproof import Audit, Claim, InputError, check, prove, replay
from evoproof.audit.cache import Entry
from evoproof.search import decide


def audit_of(**claims):
    audit = Audit("paper")
    result = audit.result("Lemma")
    for name, keys in claims.items():
        result.claim(name, **keys)
    return audit


def test_the_reason_can_be_pinned():
    claim = {"show": "x/x == 1", "expect": "refuted"}
    report = check(audit_of(right=claim | {"reason": "undefined"}, wrong=claim | {"reason": "false"}))
    assert [(step.verdict, step.status) for step in report.steps] == [("refuted", 0), ("refuted", 1)]


def test_a_refuted_lemma_is_not_offered_and_an_assumed_one_is_searched():
    report = check(
        audit_of(false={"show": "x > 0", "assumed": "Obvious."}, rests={"show": "x > -1", "uses": ["false"]})
    )
    assert [step.verdict for step in report.steps] == ["refuted", "refuted"]
    assert report["rests"].outcome.lemmas == []


def test_a_derived_claim_is_built_in_the_worker():
    audit, built = Audit("paper"), []

    @audit.result("Lemma").derived_claim("derived")
    def derived():
        built.append(True)
        return Claim.parse("x^2 + 1 >= 2*x")

    assert (check(audit)["derived"].verdict, built) == ("proved", [])


@pytest.mark.parametrize(
    ("show", "links", "ends", "verdict"),
    [
        ("x <= x + 2 < x + 1", ["proved", "refuted"], "x < x + 1", "proved"),
        ("x + 1 == x >= x - 1 >= x + 2", ["refuted", "proved", "refuted"], "x + 1 >= x + 2", "refuted"),
        ("x <= x + 1 >= x + 2", ["proved", "refuted"], None, None),
    ],
)
def test_a_chain_is_checked_link_by_link(show, links, ends, verdict):
    (record,) = prove(show, repair=False).to_json()["results"]
    assert [link["verdict"] for link in record["links"]] == links
    assert [record.get("ends", {}).get(key) for key in ("statement", "verdict")] == [ends, verdict]


def test_repairs_are_proved_claims_and_replay_checks_them(tmp_path):
    audit = audit_of(false={"show": "x^2 + 1 > 2*x"})
    assert check(audit).to_json()["results"][0]["repairs"] == []
    for _ in ("fresh", "cached"):
        repairs = check(audit, repair=True, out=tmp_path, figures=False).to_json()["results"][0]["repairs"]
        assert repairs and all(prove(repair["show"], assume=repair["assume"]) for repair in repairs)
    assert replay(tmp_path, second_opinion=0).proofs == 1 + len(repairs)


def test_unneeded_assumptions_and_tight_points_on_request():
    claim = {"show": "x^2 + 1 >= 2*x", "assume": ["x > 0"]}
    assert "unneeded" not in prove(**claim).to_json()["results"][0]
    (record,) = prove(**claim, unneeded=True, tight=True).to_json()["results"]
    assert (record["unneeded"], record["tight"]) == (["x > 0"], [{"x": "1"}])


def test_a_cached_proof_is_checked_and_not_believed():
    true, false = Claim.parse("x^2 + 1 >= 2*x"), Claim.parse("x^2 + 1 >= 3*x")
    audit = audit_of(true={"show": true})
    assert [check(audit)["true"].outcome.cached for _ in range(2)] == [False, True]
    entry = Entry.of("claim", true.to_json(), [], None, enabled=True)
    assert entry.get() == decide(true).certificate
    Entry.of("claim", false.to_json(), [], None, enabled=True).put(entry.get())
    step = check(audit_of(false={"show": false}))["false"]
    assert (step.verdict, step.outcome.cached) == ("refuted", False)


def hang(*_, **__):
    time.sleep(60)


def test_a_search_that_ignores_its_limit_is_killed(patch_workers):
    patch_workers("evoproof.audit.claim_steps:decide", hang)
    answer = prove("x^2 >= 0", seconds=0.01)
    assert (answer.verdict, answer.status, bool(answer)) == ("unknown", 3, False)
    assert "stopped by the clock" in str(answer)


def test_only_checks_a_step_with_what_it_rests_on():
    audit = audit_of(a={"show": "1 < 2"}, b={"show": "2 < 3", "uses": ["a"]}, other={"show": "3 < 2"})
    report = check(audit, only=["b"])
    assert ([step.step.id for step in report.steps], report.status) == (["a", "b"], 0)
    assert report.to_json()["standings"] == []
    assert len(check(audit, only=["Lemma"]).steps) == 3
    with pytest.raises(InputError, match="did you mean 'other'"):
        check(audit, only=["othre"])


def test_what_is_proved_from_an_assumed_lemma_is_assumed():
    irrational = {"show": "pi*n > floor(pi*n)", "int": ["n"], "assume": ["n >= 1"], "assumed": "Lambert."}
    doubled = {"show": "pi*(2*m) > floor(pi*(2*m))", "int": ["m"], "assume": ["m >= 1"]}
    audit = audit_of(pi=irrational, alone=doubled, helped=doubled | {"uses": ["pi(n = 1)", "pi(n = 2*m)"]})
    report = check(audit, seconds=0.5)
    assert [step.verdict for step in report.steps] == ["assumed", "unknown", "assumed"]
    assert (report["helped"].outcome.verdict, report["helped"].weakened_by) == ("proved", ["pi"])
