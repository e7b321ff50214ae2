import json
import subprocess
import sys
import tomllib

import pytest

from evoproof.errors import InputError
from evoproof.latex.drafts import extract

PAPER = r"""\documentclass{article}
\usepackage{house}
\title{Waiting for \emph{Bits}}
\newcommand{\eps}{\varepsilon}
\newcommand\power[2][2]{\left(#2\right)^{#1}}
\def\be{\begin{equation}} \def\ee{\end{equation}}
\begin{document}
\section{Bounds}
\begin{lemma}\label{lem:flip}
Let $n \ge 2$ and $\eps \in (0,1)$. Then
\be \power[n]{1-\frac1n} \le \frac1e. \ee
\end{lemma}
% \[ 1 < 0 \]
\iffalse \[ 2 < 0 \] \fi \begin{verbatim} \[ 3 < 0 \] \end{verbatim} \ignore{\[ 4 < 0 \]}
\input{parts/proof}
\[ \int_0^1 x \, dx = 1/2 \]
\end{document}
\[ 5 < 0 \]
"""
STYLE = r"""\newtheorem{theorem}{Theorem}[section]
\newtheorem{lemma}[theorem]{Lemma}
\DeclarePairedDelimiter\abs{\lvert}{\rvert}
\newcommand{\ignore}[1]{}
"""
PROOF = r"""\begin{proof}
\begin{align*}
\Pr[A] &\le \abs*{\eps} \\ &\le \power{1+\eps} && \text{(by convexity)} \\ &= 1/2n
\end{align*}
\end{proof}
"""


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "paper" / "parts").mkdir(parents=True)
    for name, text in {"main.tex": PAPER, "house.sty": STYLE, "parts/proof.tex": PROOF}.items():
        (tmp_path / "paper" / name).write_text(text)
    return tmp_path / "paper" / "main.tex"


def extracted(tmp_path, text, **options):
    (tmp_path / "p.tex").write_text(text, encoding="utf-8")
    return extract(tmp_path / "p.tex", **options)


def shows(found):
    return [str(draft.claim.show) for draft in found.drafts]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_claims(paper, saved):
    clean = extract(paper).to_toml()
    paper.write_bytes(saved(PAPER))
    assert extract(paper).to_toml() == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PAPER.encode("utf-16"), "not UTF-8"),
        (b"%PDF-1.5", "LaTeX source"),
        (b"", "no displayed formula"),
    ],
    ids=["utf-16", "pdf", "empty"],
)
def test_a_file_that_cannot_be_read_names_the_cause(paper, content, cause):
    paper.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        extract(paper)


def test_a_latin_1_space_loses_no_hypothesis(paper):
    clean = extract(paper).drafts
    paper.write_bytes(PAPER.replace("Let $", "Let\xa0$").encode("latin-1"))
    assert extract(paper).drafts == clean


def test_input_reads_nothing_outside_the_folder(paper, tmp_path):
    (tmp_path / "outside.tex").write_text(r"\[ 42 > 0 \]")
    (paper.parent / "link.tex").symlink_to(tmp_path / "outside.tex")
    (paper.parent / "up").symlink_to(tmp_path)
    (paper.parent / "loop.tex").symlink_to(paper.parent / "loop.tex")
    names = ["../outside", tmp_path / "outside", "link", "up/outside", "loop", "main", "|touch made"]
    paper.write_text(
        "".join(f"\\input{{{name}}}\n" for name in names) + r"\write18{touch made} \input ../outside"
    )
    found = extract(paper)
    assert not found.drafts
    assert ["outside the paper's folder" in line for line in found.not_read] == [True] * 4 + [False] * 3 + [
        True
    ]
    assert not list(tmp_path.rglob("made"))


def test_a_macro_bomb_spoils_only_its_own_formula(tmp_path):
    found = extracted(tmp_path, r"\def\a{\a\a}\def\b#1{\b{#1#1}} \[\a<1\] \[\b x<1\] \[1<2\]")
    assert shows(found) == ["1 < 2"]
    assert ["recursive" in line for line in found.not_read if "In:" in line] == [True, True]


def test_text_from_the_paper_stays_text_in_the_claim_file(tmp_path):
    table = tomllib.loads(
        extracted(tmp_path, "\\title{a\"\x1b[2J'''\n[[claim]]}\\[ x' < (\\bad\x7f\" \\]").to_toml()
    )
    assert set(table) == {"title", "not_checked"}
    assert (table["title"] + table["not_checked"][0]).isprintable()


def test_from_extract_to_a_report(paper, tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "evoproof", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=100)

    assert "3 displayed relation(s): 3 read, 0 read in part, 0 not read." in run("extract", paper).stdout
    checked = run("check", "main.claims.toml", "--json", "-", "--no-cache")
    verdicts = [result["verdict"] for result in json.loads(checked.stdout)["results"]]
    assert (len(verdicts), verdicts[0], verdicts[2]) == (5, "proved", "proved")
    (tmp_path / "main.claims.toml").write_text("my edits")
    again = run("extract", paper)
    assert (again.returncode, (tmp_path / "main.claims.toml").read_text()) == (2, "my edits")


def test_a_hypothesis_shows_the_sign_under_a_root(tmp_path):
    assert shows(extracted(tmp_path, r"For $x > 0$, \[ \sqrt[n]{x} > 0 \]")) == ["x^(1/n) > 0"]


def test_with_nothing_readable_the_file_lists_why(tmp_path):
    (tmp_path / "p.tex").write_text(r"\[ x = 1 \pm 2 \]")
    command = [sys.executable, "-m", "evoproof", "extract", "p.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=100)
    assert done.returncode == 0 and "Nothing could be read" in done.stdout
    assert "evoproof check" not in done.stdout
    assert "stands for two formulas" in (tmp_path / "p.claims.toml").read_text()


def test_each_link_is_drafted_with_its_place_and_premises(paper):
    table = tomllib.loads(extract(paper).to_toml())
    assert table["title"] == "Waiting for Bits"
    claims = table["claim"]
    assert [claim["source"] for claim in claims] == ["main.tex:11", *["parts/proof.tex:3"] * 3, "main.tex:16"]
    assert (claims[2]["result"], claims[2]["show"], claims[2]["assume"], claims[2]["draft"]) == (
        "Lemma 1.1 (lem:flip)",
        "abs(epsilon) <= (1 + epsilon)^2",
        ["n >= 2", "0 < epsilon < 1"],
        True,
    )
    assert claims[1]["types"] == {"A": "event"}
    assert "two ways" in claims[3]["note"]


def test_definitions_and_suppositions_are_premises_and_no_drafts(tmp_path):
    (draft,) = extracted(tmp_path, r"Define \[ y = x^2. \] Then \[ y \ge 0. \]").drafts
    assert (str(draft.claim.show), list(map(str, draft.claim.assume))) == ("y >= 0", ["y == x^2"])


def test_a_growth_rate_does_not_weaken_the_links_before_it(tmp_path):
    drafts = extracted(tmp_path, r"\[ n! \le n^n = O(2^{n^2}) \]").drafts
    assert [draft.claim.limit for draft in drafts] == [None, "n"]
    assert extracted(tmp_path, r"As $n \to 0$, \[ n^2 = O(n) \]").drafts[0].claim.limit is None


def test_the_option_settles_the_base_of_a_logarithm(tmp_path):
    assert shows(extracted(tmp_path, r"$\ln 2$ \[ \log n \le n \]", log="2")) == ["log2(n) <= n"]
