"""What a review writes and prints, and how an author keeps a paper checked."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import pytest
from typer.testing import CliRunner

import evoproof
from evoproof.cli import application
from tests.report.conftest import PAPER
from tests.report.github import assert_renders, rendered


def run(*arguments):
    return CliRunner().invoke(application("review"), ["review", *map(str, arguments), "--seconds", "0.5"])


def test_a_suspect_comes_first_everywhere_and_its_proofs_replay(paper):
    done = run(paper, "--json", "out.json")
    assert done.exit_code == 1
    assert done.stdout.startswith("p.tex:8:12: suspect: ")
    assert "  counterexample: x = 1\n  edit: at p.tex:8 write 2x for 3x\n" in done.stdout
    link = json.loads(Path("out.json").read_text())["links"][2]
    assert (link["witness"], link["edit"]["new"]) == ({"x": "1"}, "2x")

    _, verdict, _, heading, title, *_ = Path("reports/p.md").read_text().split("\n\n")
    assert verdict.startswith("1 step seems to be wrong, in Lemma (wrong).")
    assert (heading, title[:24]) == ("## A constant factor seems wrong", "### `3x` should be `2x` ")
    comments = Path("reports/p/comments.md").read_text()
    assert "The step (x + 1)² = x² + 3x + 1 does not seem to hold: it fails for x = 1." in comments
    assert r"It follows if you write \texttt{2x} for \texttt{3x}." in comments
    assert_renders(Path("reports"))
    replayed = evoproof.replay("reports", second_opinion=0)
    assert (replayed.proofs, replayed.rejected) == (5, [])


def test_hundreds_of_open_links_bury_no_suspect(paper):
    found = evoproof.review(paper, seconds=0.5)
    suspect, left = found.links[2], found.links[4]
    crowded = replace(found, links=[*[left] * 300, suspect], notices=["a notice"] * 50)
    lines = [*crowded.lines()]
    assert lines[0].startswith(suspect.place) and suspect.place in lines[-1] and len(lines) < 30
    assert "290 more links and 40 more notices" in lines[-3]
    assert len([*crowded.lines(verbose=True)]) > 350


def test_slips_are_listed_by_severity(paper):
    found = evoproof.review(paper, seconds=0.5)
    stated, _, slip, *_ = found.links

    def mended_by(show):
        return replace(slip, corrected={"show": show})

    typo, in_statement = replace(slip, is_typo=True), replace(slip, line=stated.line, column=stated.column)
    constants = [mended_by(f"(x + 1)^2 == x^2 + {term} + 1") for term in ("x", "x/2", "3*x/2")]
    steps = [mended_by(show) for show in ("(x + 1)^3 == x^2 + 3*x + 1", "x + 1^2 == x^2 + 3*x + 1")]
    graded = replace(found, links=[typo, *constants, *steps, in_statement]).by_severity
    assert [*graded.values()] == [[in_statement], steps, constants, [typo]]


def test_a_formula_that_could_do_more_than_print_is_shown_as_code(write):
    text = r"\title{$\style{x}{y}$ and $x_{1}$} Words."
    html = rendered(evoproof.review(write("p.tex", text), out="reports").file)
    assert r"of <code>\style{x}{y}</code> and $<code>x_{1}</code>$" in html


def test_an_edited_or_foreign_page_is_never_replaced(write):
    paper, page = write("p.tex", "Words."), write("reports/p.html", "mine")
    for _ in ("foreign", "edited"):
        with pytest.raises(evoproof.InputError, match=r"p\.html: evoproof did not write this"):
            evoproof.review(paper, out="reports")
        assert page.read_text() == "mine"
        page.unlink()
        assert evoproof.review(paper, out="reports").page == page
        page.write_text("mine")


def test_github_actions_gets_annotations_and_no_command_from_the_paper(paper, monkeypatch):
    folder = Path("a,b")
    folder.mkdir()
    paper.rename(folder / paper)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(Path.cwd()))
    error, notice, stop, *text, resume = run(folder).stdout.splitlines()
    assert error.startswith("::error file=a%2Cb/p.tex,line=8,col=12,title=evoproof%3A 3x should be 2x::")
    assert "%0A  edit: at p.tex:8 write 2x for 3x" in error
    assert notice.startswith("::notice file=a%2Cb/p.tex,line=10,")
    assert resume == f"::{stop.removeprefix('::stop-commands::')}::" and "suspect" in text[0]
    with_json = run(folder, "--json", "-")
    assert json.loads(with_json.stdout)["status"] == 1 and with_json.stderr.startswith(error)


def test_pytest_has_an_item_for_each_proof_of_a_named_paper(paper, pytester):
    pytester.makefile(".tex", p=PAPER)
    assert pytester.runpytest().ret == pytest.ExitCode.NO_TESTS_COLLECTED
    done = pytester.runpytest("p.tex", "-v", "--evoproof-seconds=0.5")
    done.assert_outcomes(passed=2, failed=1, skipped=1)
    done.stdout.fnmatch_lines(["*::Lemma (lem) PASSED*", "*::Lemma (wrong) FAILED*", "*write 2x for 3x*"])


def test_watch_reviews_again_when_an_included_file_appears_or_changes(write):
    write("main.tex", r"\begin{proof} Hence \input{part} \end{proof}")
    command = [sys.executable, "-m", "evoproof", "review", "main.tex", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watcher:

        def printed():
            return "".join(takewhile(lambda line: "Watching" not in line, watcher.stdout))

        try:
            assert "No link was found" in printed()
            for text, summary in [(r"\[ 1 < 2 \]", "1 follows"), (r"\[ 1 < 2 < 3 \]", "2 follows")]:
                write("new", text).replace("part.tex")
                assert summary in printed()
        finally:
            watcher.terminate()
