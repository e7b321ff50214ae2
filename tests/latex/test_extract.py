import json
import subprocess
import sys
import tomllib

import pytest

from evoproof.errors import InputError
from evoproof.latex.drafts import extract

PAPER = r"""\documentclass{article}
\usepackage{house}
\title{Waiting for \emph{Bits}\thanks{Funded.}}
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


def test_each_relation_is_drafted_or_listed_with_its_place(paper):
    found = extract(paper)
    table = tomllib.loads(found.to_toml())
    assert table["title"] == "Waiting for Bits"
    assert [(c["result"], c["source"], c["show"], c["assume"], c["draft"]) for c in table["claim"]] == [
        ("Lemma 1.1 (lem:flip)", "main.tex:11", "(1 - 1/n)^n <= 1/e", ["n >= 2"], True),
        (
            "Lemma 1.1 (lem:flip)",
            "parts/proof.tex:2",
            "abs(epsilon) <= (1 + epsilon)^2",
            ["0 < epsilon < 1"],
            True,
        ),
    ]
    places, reasons = zip(*(line.split(": ")[:2] for line in table["not_checked"]), strict=True)
    assert places == ("parts/proof.tex:2, link 1 of 3", "parts/proof.tex:2, link 3 of 3", "main.tex:16")
    assert ["named events" in reasons[0], "two ways" in reasons[1], "integrals" in reasons[2]] == [True] * 3
    assert found.relations == {"whole": 1, "part": 1, "none": 1}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("Funded", "Gefördert").encode("latin-1"),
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
        (b"x" * 1_500_001, "1,500,000 bytes"),
    ],
    ids=["utf-16", "pdf", "empty", "huge"],
)
def test_a_file_that_cannot_be_read_names_the_cause(paper, content, cause):
    paper.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        extract(paper)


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


def test_a_macro_has_the_meaning_that_it_has_at_that_place(tmp_path):
    text = r"""\newcommand\c{2} \let\old\phi \renewcommand\phi{\old + 1} \newif\iflong \longtrue
    \[\c < \phi\] \begin{proof}\renewcommand\c{3}\[\c < 4\]\end{proof} \[\c < 5\]
    \iflong\def\k{6}\else\def\k{7}\fi \ifx\a\b\def\m{8}\else\def\m{9}\fi \[\k < 7\] \[\m < 9\]"""
    found = extracted(tmp_path, text)
    assert shows(found) == ["2 < phi + 1", "3 < 4", "2 < 5", "6 < 7"]
    assert "two definitions" in found.not_read[0]


def test_a_macro_bomb_spoils_only_its_own_formula(tmp_path):
    found = extracted(tmp_path, r"\def\a{\a\a}\def\b#1{\b{#1#1}} \[\a<1\] \[\b x<1\] \[1<2\]")
    assert shows(found) == ["1 < 2"]
    assert ["recursive" in line for line in found.not_read] == [True, True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\def\a{\label{x}\a\a}\a", "recursive"),
        (r"\def\a{\a\a}" + r"\[\a\]" * 500, "recursive"),
        ("{" * 5_000, "too deeply"),
        (r"\newcommand{\a}{", "p.tex:1: .* missing"),
    ],
    ids=["structure", "many", "braces", "unclosed"],
)
def test_a_paper_past_the_limits_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        extracted(tmp_path, text)


def test_the_rest_of_the_paper_casts_doubt_on_a_formula(tmp_path):
    text = r"""Logarithms are base 2. With $\|x^k\| \le 1$, $A \in \mathbb{R}^{n \times n}$ and $p(n)$:
    \[ \log n \le n \] \[ x^{k+1} \le x^k \] \[ A B = B A \] \[ p(1-q) \le 1 \] \[ H_n \le \ln n \]"""
    found = extracted(tmp_path, text)
    assert shows(found) == ["H_n <= log(n)"]
    for line, reason in zip(found.not_read, ["--log", "label or a power", "matrix", "two ways"], strict=True):
        assert reason in line
    assert shows(extracted(tmp_path, text, log="2"))[0] == "log2(n) <= n"


def test_only_suppositions_become_assumptions(tmp_path):
    text = r"""\begin{lemma} Let $y > 0$. If $x < 0$ then \[ x < y \]
    and if $x > 1$ then \[ x > -y \] \end{lemma}
    We get $z > 0$ from this. For $z \le 1$ we have \[ z^2 \le z \] whenever $z \ge 0$. Also $z > 5$."""
    assumed = [list(map(str, draft.claim.assume)) for draft in extracted(tmp_path, text).drafts]
    assert assumed == [["y > 0", "x < 0"], ["y > 0", "x > 1"], ["z <= 1", "z >= 0"]]


def test_a_growth_rate_does_not_weaken_the_links_before_it(tmp_path):
    claims = [draft.claim for draft in extracted(tmp_path, r"\[ n! \le n^n = O(2^{n^2}) \]").drafts]
    assert [(claim.limit, claim.types["n"]) for claim in claims] == [(None, "int"), ("n", "real")]


def test_text_from_the_paper_stays_text_in_the_claim_file(tmp_path):
    table = tomllib.loads(
        extracted(tmp_path, "\\title{a\"\x1b[2J'''\n[[claim]]}\\[ x' < \\bad\x7f\" \\]").to_toml()
    )
    assert set(table) == {"title", "not_checked"}
    assert (table["title"] + table["not_checked"][0]).isprintable()


def test_from_extract_to_a_report(paper, tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "evoproof", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=100)

    assert "3 displayed relation(s): 1 read, 1 read in part, 1 not read." in run("extract", paper).stdout
    checked = run("check", "main.claims.toml", "--json", "-", "--no-cache")
    assert [result["verdict"] for result in json.loads(checked.stdout)["results"]] == ["proved", "proved"]
    (tmp_path / "main.claims.toml").write_text("my edits")
    again = run("extract", paper)
    assert (again.returncode, (tmp_path / "main.claims.toml").read_text()) == (2, "my edits")


@pytest.mark.parametrize("hint", [r"$k \log e$", "This takes many bits.", r"$\ln 2$", r"$\log_2 8$"])
def test_a_bare_logarithm_is_not_guessed_where_it_may_be_binary(tmp_path, hint):
    assert shows(extracted(tmp_path, r"\[ \log n \le n \]")) == ["log(n) <= n"]
    assert "--log" in extracted(tmp_path, hint + r"\[ \log n \le n \]").not_read[0]


def test_a_second_result_is_not_taken_for_a_condition(tmp_path):
    text = r"""\[ \eta \le 1, \quad \eta \le 1/2. \] \[ x^2 \ge 0 \quad\text{unless}\quad x \ge 0 \]
    \begin{gather} \forall x > 0: e^x > 1 \\ x^3 > 0 \end{gather}
    Except for $y > 0$ we have \[ y^3 \le 0 \]"""
    found = extracted(tmp_path, text)
    assert [(str(d.claim.show), len(d.claim.assume)) for d in found.drafts] == [
        ("exp(x) > 1", 1),
        ("x^3 > 0", 0),
        ("y^3 <= 0", 0),
    ]
    assert len(found.not_read) == 2


def test_a_hypothesis_shows_the_sign_under_a_root(tmp_path):
    assert shows(extracted(tmp_path, r"For $x > 0$, \[ \sqrt[n]{x} > 0 \]")) == ["x^(1/n) > 0"]


def test_without_sections_a_display_is_filed_after_the_last_result(tmp_path):
    text = (
        r"\[ 0 < 1 \] \begin{lemma} Let $x > 0$. \[ x > -1 \] \end{lemma} \[ x < 2 \] \section{A} \[ 2 < 3 \]"
    )
    drafts = extracted(tmp_path, text).drafts
    assert [draft.result for draft in drafts] == [
        "Start of the paper",
        "Lemma 1",
        "After Lemma 1",
        "Section 1",
    ]
    assert not drafts[2].claim.assume


def test_with_nothing_readable_the_file_lists_why(tmp_path):
    (tmp_path / "p.tex").write_text(r"\[ \int_0^1 x \, dx = 1/2 \]")
    command = [sys.executable, "-m", "evoproof", "extract", "p.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=100)
    assert done.returncode == 0 and "Nothing could be read" in done.stdout
    assert "evoproof check" not in done.stdout
    assert "p.tex:1: claims have no integrals" in (tmp_path / "p.claims.toml").read_text()
