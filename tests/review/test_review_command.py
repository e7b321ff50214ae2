"""`evoproof review` and `evoproof.review`, from a paper to a replayed report."""

import json
import os
import time
from functools import partial
from pathlib import Path

import pytest

import evoproof
from evoproof.audit.cache import Entry, cache_folder
from evoproof.reviewing import running
from tests import patches
from tests.report.github import rendered

PAPER = r"""\documentclass{article}\title{Squares}\begin{document}
\begin{lemma}\label{lem} Let $a$ and $b$ be real numbers. Then $4ab \le (a+b)^2$. \end{lemma}
\begin{proof} We have
\begin{align}
  (a+b)^2 &= (a-b)^2
    + 4ab \label{first} \\
  &\ge 4ab. \label{second}
\end{align}
\end{proof}
\section{More} \begin{proof} Hence \[ f(a) \le g(b) \] \end{proof}
\end{document}
"""


def statuses(found):
    return [(link.line, link.status) for link in found.links]


def test_the_example_paper_is_reviewed_and_its_proofs_replay(cli):
    assert cli("init", "--paper").returncode == 0
    run = cli("review", "descent.tex", "--json", "out.json")
    assert run.returncode == 0, run.stderr
    links = json.loads(Path("out.json").read_text())["links"]
    assert [link["status"] for link in links] == [
        *["given", "given", "follows", "follows", "follows"],
        *["given", "follows", "open", "follows"],
    ]
    assert run.stdout.startswith("descent.tex:38:6: open: follows if ")
    assert {"file": "descent.tex", "line": 14} in [
        {key: premise[key] for key in ("file", "line")} for premise in links[2]["premises"]
    ]
    replayed = evoproof.replay("reports", second_opinion=0)
    assert (replayed.proofs, replayed.rejected) == (7, [])  # five links, and both conclusions


def test_replay_rejects_a_stored_proof_of_another_claim(write):
    found = evoproof.review(write("p.tex", PAPER), out="reports")
    first, second = sorted(Path("reports/p/proofs").iterdir())
    first.write_text(second.read_text())
    assert found.file == Path("reports/p.md")
    assert evoproof.replay("reports", second_opinion=0).status == 1


def test_check_takes_the_claim_of_a_link_as_it_stands(write):
    claim = evoproof.review(write("p.tex", PAPER), at=["p.tex:5"]).to_json()["links"][0]["claim"]

    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{json.dumps(key)} = {toml(item)}" for key, item in value.items()) + "}"
        return json.dumps(value)

    report = evoproof.check(write("p.claims.toml", f"claim = [{toml(claim)}]"))
    assert report[claim["id"]].verdict == "proved"


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        ({"at": ["p.tex:5"]}, [5, 7]),
        ({"at": ["./p.tex:7", "p.tex:10"]}, [7, 10]),
        ({"at": ["p.tex:1"]}, []),
        ({"only": ["lem"]}, [5, 7]),
        ({"only": "first"}, [5]),
    ],
)
def test_chosen_links_have_the_status_of_a_full_run(write, options, lines):
    whole = {5: "follows", 7: "follows", 10: "open"}
    assert statuses(evoproof.review(write("p.tex", PAPER), **options)) == [(n, whole[n]) for n in lines]
    assert not Path("reports").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["none.tex"], "no file or folder"),
        (["p.tex", "--at", "5"], "FILE:LINE"),
        (["p.tex", "--at", "q.tex:5"], "reads no file 'q.tex'"),
        (["p.tex", "--only", "frist"], "'first'"),
        (["p.tex", "--only", "lem", "--out", "r"], "whole paper"),
        (["p.tex", "--seconds", "0"], "above 0"),
        (["p.tex", "--json", "p.tex"], "would overwrite"),
    ],
)
def test_bad_input_names_its_cause_and_loses_nothing(cli, write, arguments, cause):
    paper = write("p.tex", PAPER)
    run = cli("review", *arguments)
    assert (run.returncode, cause in run.stderr, paper.read_text()) == (2, True, PAPER), run.stderr


def test_two_papers_of_one_name_keep_their_reports(write):
    files = [evoproof.review(write(f"{name}/main.tex", "Words."), out="r").file for name in "ABA"]
    assert files == [Path("r/main.md"), Path("r/main-2.md"), Path("r/main.md")]


@pytest.mark.parametrize("text", ["Words.", r"\begin{proof} Hence \[ f(a) \le g(b) \] \end{proof}"])
def test_a_report_says_when_nothing_was_decided(write, text):
    found = evoproof.review(write("p.tex", text), out="reports")
    assert "nothing was decided" in found.file.read_text().lower()
    assert "nothing was decided" in repr(found).lower()


def test_text_from_the_paper_stays_text(write):
    text = "\\title{<b>\x1b[2J}\\section*{a|b <i>}\\input{\x1b[1m}"
    text += "\\begin{proof}\\[ ` \x1b \\le y \\]\\end{proof}"
    found = evoproof.review(write("p.tex", text), out="reports")
    page = rendered(found.file)
    assert "\x1b" not in page + repr(found) + found.page.read_text()
    assert "<b>" not in page and "<i>" not in page
    assert "<td>Section (a|b &lt;i&gt;)</td>" in page


def test_the_cache_survives_an_edit_elsewhere_and_is_not_believed(write):
    paper = write("p.tex", PAPER)
    first = evoproof.review(paper, only=["lem"])
    paper.write_text("%\n" + PAPER)
    again = evoproof.review(paper, only=["lem"])
    assert [link.cached for link in (*first.links, *again.links)] == [False, False, True, True]
    assert [link.certificate for link in again.links] == [link.certificate for link in first.links]
    for path in cache_folder().glob("*/*.json"):
        entry = Entry(path)
        entry.put(entry.get() | {"claim": {"show": "1 < 0"}})
    forged = evoproof.review(paper, only=["lem"])
    assert [(link.cached, link.claim) for link in forged.links] == [
        (False, link.claim) for link in first.links
    ]


@pytest.mark.parametrize("mishap", [partial(time.sleep, 60), partial(os._exit, 1), partial(divmod, 1, 0)])
def test_a_link_that_hangs_or_crashes_costs_no_other(write, monkeypatch, patch_workers, mishap):
    monkeypatch.setattr(running, "READING_SECONDS", 1)
    patch_workers(patches.JUDGE, partial(patches.judged_by_hand, {5: mishap}))
    found = evoproof.review(write("p.tex", PAPER), only=["lem"], seconds=1)
    assert statuses(found) == [(5, "open"), (7, "follows")]
    assert "did not finish" in found.links[0].reason
