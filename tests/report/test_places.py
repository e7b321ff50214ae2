"""A report replaces only the earlier report of the same source. `released/` was written by version 0.1.0."""

import json
import shutil
from pathlib import Path

import pytest

from evoproof import Audit, InputError, check, replay
from evoproof.audit.loading import find, load
from evoproof.audit.sources import bundled_folder
from evoproof.report import writing
from evoproof.report.places import report_files

RELEASED = Path(__file__).with_name("released")
CLAIMS = (RELEASED / "A/main.claims.toml").read_text()
OTHER_CLAIMS = CLAIMS.replace(">= 2", ">= 1")


def names(*audits, out="reports"):
    return [path.stem for path in check(*audits, out=out, figures=False, jobs=1).files]


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture
def papers(write):
    return write("A/main.claims.toml", CLAIMS), write("B/main.claims.toml", OTHER_CLAIMS)


def test_sources_of_one_name_keep_their_own_reports(papers, monkeypatch):
    a, b = papers
    assert names(a) == ["main"]
    first = contents("reports")
    assert names(b) == ["main-2"]
    assert first.items() <= contents("reports").items()
    assert names(b, a) == ["main-2", "main"]
    found = replay("reports", second_opinion=0, jobs=1)
    assert (found.status, found.proofs) == (0, 4)
    shutil.rmtree("reports/main")
    Path("reports/main.md").unlink()
    monkeypatch.chdir("B")
    assert names("main.claims.toml", out="../reports") == ["main-2"]


def test_an_audit_object_replaces_only_its_own_report(papers):
    audit = Audit("main")
    audit.result("").gap("step", "A step", because="It is missing.")
    assert [names(papers[0]), names(audit), names(audit)] == [["main"], ["main-2"], ["main-2"]]


def test_an_edited_source_in_a_moved_project_is_the_same_source(write):
    names(write("old/main.claims.toml", CLAIMS), out="old/reports")
    Path("old").rename("new")
    assert names(write("new/main.claims.toml", OTHER_CLAIMS), out="new/reports") == ["main"]


def test_a_name_that_another_run_takes_at_the_last_moment_is_given_up(papers, monkeypatch):
    command = writing.rerun_command

    def overtaken(*arguments):
        monkeypatch.setattr(writing, "rerun_command", command)
        assert names(papers[1]) == ["main"]
        return command(*arguments)

    monkeypatch.setattr(writing, "rerun_command", overtaken)
    assert names(papers[0]) == ["main-2"]


@pytest.mark.parametrize("name", ["main.md", "main/proofs/holds.json"])
def test_a_read_only_file_stays(papers, write, name):
    names(papers[0])
    Path("reports", name).chmod(0o444)
    before = contents("reports")
    with pytest.raises(InputError, match="read-only"):
        names(write(papers[0], OTHER_CLAIMS))
    assert contents("reports") == before


def test_exported_leaves_replace_only_those_of_the_same_reports(papers):
    for paper in papers:
        names(paper, out=paper.parent / "reports")
    for _ in range(2):
        replay("A/reports", export="leaves", second_opinion=0, jobs=1)
    with pytest.raises(InputError, match="another source"):
        replay("B/reports", export="leaves", second_opinion=0, jobs=1)


@pytest.fixture
def released(papers):
    shutil.copytree(RELEASED / "reports", "reports")


def test_a_released_report_replays_and_is_replaced_by_its_source_alone(released, papers, write):
    found = replay("reports", second_opinion=0, jobs=1)
    assert (found.status, found.proofs) == (0, 2)
    assert names(papers[1]) == ["main-2"]
    assert names(write(papers[0], OTHER_CLAIMS)) == ["main"]


def test_a_released_report_that_lies_elsewhere_is_known_by_its_claims(released, papers, write):
    shutil.move("reports", "far/reports")
    assert names(write("other/A/main.claims.toml", OTHER_CLAIMS), out="far/reports") == ["main-2"]
    assert names(papers[0], out="far/reports") == ["main"]


def test_a_released_report_of_a_bundled_audit_is_replaced(write):
    plan = load(find([bundled_folder()])[0])
    write("reports/teytaud-2006.md", "<sub>Rerun: `evoproof check --only model-census`</sub>\n")
    manifest = {"written_by": "evoproof", "files": {"teytaud-2006.md": "its digest"}}
    write("reports/teytaud-2006/manifest.json", json.dumps(manifest))
    namesake = load(write("teytaud-2006.claims.toml", CLAIMS))
    places = report_files([namesake, plan], Path("reports"))
    assert [files.name for files in places] == ["teytaud-2006-2", "teytaud-2006"]
