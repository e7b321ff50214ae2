"""`replay` accepts what `check` wrote, and rejects it once tampered with, even by a careful forger."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import z3

from evoproof import Audit, InputError, check, replay
from evoproof.language import Claim, Lemma
from evoproof.report import smtlib
from evoproof.report.folder import digest
from evoproof.search import decide

QUERY = "(set-logic QF_BV)\n(declare-const x (_ BitVec 4))\n(assert (bvult x #x0))\n(check-sat)\n"
PAGE = "a/steps/lemma.md"


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    audit = Audit("a")
    lemma = audit.result("Lemma")
    lemma.claim("cube", show="x^3 + 2 >= 3*x", assume=["x >= 0"])
    lemma.claim("other", show="x^2 + 7 >= x")
    lemma.claim("false", show="x^2 >= x + 5", assume=["x >= 1"], witness={"x": "1"})
    lemma.claim("chain", show="x <= x^2 <= x^2 + x + 1", assume=["x >= 0"], witness={"x": "1/2"})
    whole = {"int": ["n"], "assume": ["n >= 1"]}
    lemma.claim("trusted", show="pi*n > floor(pi*n)", **whole, assumed="Lambert.")
    lemma.claim("helped", "Helped", show="pi*n != floor(pi*n)", **whole, uses=["trusted"])

    @lemma.bounded("query")
    def query(run):
        run.query("none below zero", QUERY, answer="unsat")
        return "four bits"

    out = tmp_path_factory.mktemp("written")
    check(audit, out=out, figures=False, cache=False, seconds=1)
    return out


@pytest.fixture
def out(written, tmp_path):
    return shutil.copytree(written, tmp_path / "out")


def forge(out, path, old, new):
    """Edit a file, and the manifest to match."""
    text = (out / path).read_text()
    assert old in text
    (out / path).write_text(text.replace(old, new))
    manifest = out / "a/manifest.json"
    manifest.write_text(manifest.read_text().replace(digest(text), digest(text.replace(old, new))))


def rejections(out):
    found = replay(out, second_opinion=0)
    assert found.status == 1
    return "\n".join(found.rejected)


def test_an_honest_folder_is_confirmed_by_both_solvers(out, tmp_path):
    found = replay(out, export=tmp_path / "leaves")
    assert (found.status, found.proofs, found.assumed, found.queries) == (0, 8, 1, 1)
    leaves = list((tmp_path / "leaves").rglob("*.smt2"))
    assert found.leaves == found.leaves_confirmed == len(leaves) > 0
    for leaf in leaves:
        solver = z3.Solver()
        solver.from_file(str(leaf))
        assert solver.check() == z3.unsat


def test_an_assumed_claim_may_be_shown_as_a_gap(tmp_path):
    audit = Audit("a")
    lemma = audit.result("Lemma")
    lemma.gap("missing", "A missing step", because="No proof is given.")
    lemma.claim("cited", show="x^2 >= 0", assumed="A textbook.", rests_on=["missing"])
    assert check(audit, out=tmp_path, figures=False)["cited"].verdict == "gap"
    assert replay(tmp_path, second_opinion=0).status == 0


def test_leaves_exported_beside_the_reports_are_no_report(out):
    replay(out, export=out, second_opinion=0)
    found = replay(out, second_opinion=0)
    assert (found.status, found.reports) == (0, 1)


def test_replay_works_without_the_search_and_sympy(out):
    script = (
        "import sys; sys.modules.update({'sympy': None, 'evoproof.search': None}); import evoproof.__main__"
    )
    run = subprocess.run([sys.executable, "-c", script, "replay", out], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ([("a/proofs/cube.json", "x^3 + 2 >=", "x^3 + 1 >=")], "another value of 'claim'"),
        ([(PAGE, "x^3 + 2 >=", "x^3 + 1 >=")], "another value of 'claim'"),
        ([(path, "x^3 + 2 >=", "x^3 + 1 >=") for path in ("a/proofs/cube.json", PAGE)], "cube.json: z3"),
        ([(path, '"assume": ["x >= 0"], ', "") for path in ("a/proofs/cube.json", PAGE)], "cube.json"),
        ([(PAGE, "🔴 **refuted** (", "🟢 **proved** (")], "the report shows proved"),
        ([(PAGE, "⚪ **assumed**\n", "🟢 **proved**\n")], "the report shows proved"),
        (
            [
                (PAGE, "⚪ **assumed**\n", "🟢 **proved**\n"),
                ("a/proofs/trusted.json", '"assumed"', '"proved"'),
            ],
            "trusted",
        ),
        ([(PAGE, "Helped\n\n⚪ **assumed**", "Helped\n\n🟢 **proved**")], "its lemma 'trusted' as assumed"),
        ([("a/proofs/helped.json", '"id": "trusted"', '"id": "cube"')], "no confirmed claim"),
        ([(PAGE, "🔵 **bounded** (", "🟢 **proved** (")], "is missing"),
        ([(PAGE, '"witness": {"x": "1"}', '"witness": {"x": "9"}')], "another value of 'witness'"),
        ([(PAGE, '"links": [{"verdict": "refuted"', '"links": [{"verdict": "proved"')], "of 'links'"),
        ([("a/proofs/chain.json", '"links"', '"dropped"')], "another value of 'links'"),
        ([(PAGE, "As checked", "As typed")], "another value of 'claim'"),
        ([("a/verdicts.json", '"false": "refuted"', '"false": "proved"')], "verdicts.json does not"),
        ([("a/proofs/other.json", '"id": "other"', '"id": "zzz"')], "verdicts.json does not"),
        ([("a/proofs/cube.json", '"format": 2,\n "id"', '"format": 3,\n "id"')], "format"),
        ([("a/proofs/cube.json", "{", "[")], "not a stored proof"),
        ([("a/queries/query.1.smt2", "bvult", "bvule")], "Z3 answers sat"),
        ([("a/queries/query.1.smt2", "(check-sat)", "(push)")], "may only declare"),
    ],
)
def test_a_forgery_is_rejected(out, edits, reason):
    for edit in edits:
        forge(out, *edit)
    assert reason in rejections(out)


def test_replay_does_not_depend_on_the_typesetting(out):
    forge(out, PAGE, "x^{3} + 2", "{x}^3+2")
    assert replay(out, second_opinion=0).status == 0


def test_a_folder_of_format_1_replays_and_says_what_was_decided_again(tmp_path):
    out = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "out")
    found = replay(out, second_opinion=0)
    assert (found.status, found.proofs, found.decided_again) == (0, 8, 2)
    assert "had to be decided again: 2" in repr(found)
    proof = out / "stored/proofs/cube.json"
    proof.write_text(proof.read_text().replace("x^3 + 2", "x^3 + 3"))
    assert "cube.json: has been edited" in rejections(out)


def test_a_claim_cannot_be_its_own_lemma(out):
    helped = json.loads((out / "a/proofs/helped.json").read_text())
    claim = Claim.parse(**helped["claim"])
    lemma = Lemma.parse(claim, into=claim, name="helped")
    helped["lemmas"] = [{"id": "helped"} | lemma.to_json()]
    helped["certificate"] = decide(claim, lemmas=[lemma], seconds=1).certificate
    (out / "a/proofs/helped.json").write_text(json.dumps(helped))
    assert "rests on itself" in rejections(out)


def test_another_claims_proof_is_rejected(out):
    cube, false = (json.loads((out / f"a/proofs/{name}.json").read_text()) for name in ("cube", "false"))
    (out / "a/proofs/false.json").write_text(json.dumps(false | {"certificate": cube["certificate"]}))
    shutil.copy(out / "a/proofs/cube.json", out / "a/proofs/other.json")
    assert all(name in rejections(out) for name in ("false.json", "other.json"))


@pytest.mark.parametrize(
    "path", ["a/proofs/cube.json", "a/manifest.json", "a.md", PAGE, "a/queries/query.1.smt2"]
)
def test_a_missing_file_is_noticed(out, path):
    (out / path).unlink()
    assert rejections(out)


def test_an_edited_summary_is_noticed(out):
    (out / "a.md").write_text((out / "a.md").read_text().replace("has a gap", "stands"))
    assert "has been edited" in rejections(out)


def test_a_figure_is_held_to_the_manifest(tmp_path):
    audit = Audit("a")
    audit.result("").claim("false", show="x^2 >= x")
    check(audit, out=tmp_path)
    (tmp_path / "a/figures/false.1.svg").write_text("<svg/>")
    assert "false.1.svg: has been edited" in rejections(tmp_path)


def test_a_damaged_manifest_is_named(out):
    (out / "a/manifest.json").write_text('{"written')
    assert rejections(out).endswith("manifest.json: is missing or damaged")


def test_other_peoples_files_are_passed_over(out):
    (out / "notes.md").write_bytes("café".encode("latin-1"))
    (out / "web").mkdir()
    (out / "web/manifest.json").write_text("{}")
    found = replay(out, second_opinion=0)
    assert (found.status, found.reports) == (0, 1)


@pytest.mark.parametrize("option", [{"jobs": -1}, {"second_opinion": -1}, {"second_opinion": float("nan")}])
def test_a_bad_option_is_refused(out, option):
    with pytest.raises(InputError):
        replay(out, **option)


def test_a_disagreement_between_the_solvers_is_an_error(out, monkeypatch):
    monkeypatch.setattr(smtlib, "cvc5_answer", always_sat)
    assert "the solvers disagree" in replay(out).rejected[0]


def always_sat(script, seconds):
    return "sat"


def test_cvc5_can_say_sat():
    assert smtlib.cvc5_answer("(declare-const x Real)(assert (> (* x x) 2.0))(check-sat)", 5) == "sat"


@pytest.mark.parametrize("comment", ["", "; note\n", '"'])
def test_a_query_cannot_write_a_file(tmp_path, comment):
    with pytest.raises(InputError):
        smtlib.z3_answer(f'({comment}set-option :regular-output-channel "{tmp_path}/file")(echo "x")')
    assert list(tmp_path.iterdir()) == []


def test_a_folder_without_reports_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="holds no report"):
        replay(tmp_path)
