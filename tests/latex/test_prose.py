"""What a paper's sentences say about a display."""

import pytest

from evoproof.latex.drafts import extract


@pytest.fixture
def lemma(tmp_path):
    def read(text):
        (tmp_path / "p.tex").write_text(rf"\begin{{lemma}} {text} \end{{lemma}}")
        return extract(tmp_path / "p.tex")

    return read


@pytest.mark.parametrize(
    ("text", "assumed"),
    [
        (r"If $a > 1$ or $a < -1$, then #", []),
        (r"Suppose that $a \ge 1$ or $t \ge 1$. Then #", []),
        (r"Let $a > 1$ and $r > 0$, or let $a < 0$. Then #", []),
        (r"Let $a > 1$. Or let $a < 0$. Then #", []),
        (r"If $a > 1$ then $a^2 > 1$, and otherwise #", []),
        (r"If $a > 1$ then $a^2 > 1$. Otherwise #", []),
        (r"Suppose $a > 1$. Then $a^2 > 1$. Otherwise #", []),
        (r"If $a > 1$, $a^2 > 1$. In general #", []),
        (r"It is not the case that for $a > 1$ #", []),
        (r"# for $a > 1$ or $a < -1$.", []),
        (r"# for $a > 1$, and the reverse for $a < -1$.", ["a > 1"]),
        (r"If $a > 1$ then $a^2 > 1$, and if $a < 0$ then #", ["a < 0"]),
        (r"For $a > 1$ this is plain, while for $a < 0$ #", ["a < 0"]),
        (r"For $a > 1$, \[ a > 0. \] For $a < 0$, #", ["a < 0"]),
        (r"For $a > 1$, \[ a > 0 \] and for $a < 0$, #", ["a < 0"]),
        (r"Let $a > 1$. Then \[ a > 0. \] Now let $a < 0$. Then #", []),
        (r"Let $a > 0$. If $a > 2$ or $a < 1$, then #", ["a > 0"]),
        (r"Let $a > 0$, and let $a < 2$. Then \[ a > -1 \] and # This is not tight.", ["a > 0", "a < 2"]),
        (r"For all $b > 0$ and for $a < 2$ we have \[ a > -b \] and #", ["a < 2"]),
        (r"For $a > 1$ and for $a < -1$ we have #", []),
        (r"Let $a \in \mathbb{R}_+$. Then #", ["a >= 0"]),
        (r"We have \[ a^2 \ge a \] for $a \ge 1$, and # for all $a \ge 0$.", ["a >= 0"]),
        (r"Suppose $x_a \le 1$ for all $a \ge 1$. Then #", []),
        (r"Suppose $x_a \le 1$, for all $a \ge 1$. Then #", []),
        (r"Let $a \ge 0$. (i) Suppose $a \le 1$. Then \[ a^2 \le a. \] (ii) We have #", ["a >= 0"]),
        (r"Let $a \ge 0$. Then $a^2 \le a$ for $a \le 1$, and in general #", ["a >= 0"]),
        (r"Let $a \ge 0$.\footnote{If $a \ge 1$ this is known.} Then #", ["a >= 0"]),
        (r"[Smith, for $a \ge 1$] \label{s} For $a \ge 0$, #", ["a >= 0"]),
        (r"Since the claim is trivial if $a \ge 1$, we may use #", []),
        (r"Smith proved this for $a \ge 1$, and we show #", []),
        (r"The following holds for all $a \ge 1$: #", ["a >= 1"]),
        (
            r"Let $a \ge 1$. \end{lemma} \begin{proof} For all $a \ge 0$, # \end{proof} \begin{lemma}",
            ["a >= 0"],
        ),
        (
            r"Let $a \in \mathbb{N}$. \end{lemma} \begin{proof} For real $a$, # \end{proof} \begin{lemma}",
            [],
        ),
    ],
)
def test_no_more_is_assumed_than_is_said(lemma, text, assumed):
    claim = lemma(text.replace("#", r"\[ a^3 \ge a. \]")).drafts[-1].claim
    assert list(map(str, claim.assume)) == assumed


@pytest.mark.parametrize(
    ("text", "sorts"),
    [
        (r"Let $X,Y$ be random variables. Then \[ \mathbb{E}[XY] = Y\mathbb{E}[X] \]", "random random"),
        (r"Let $X$ and $\varepsilon$ be random variables. \[ Var(X+\varepsilon) = 1 \]", "random random"),
        (r"Let $c > 0$ and $X \ge 0$ be a random variable. \[ \mathbb{E}[cX] \ge 0 \]", "random real"),
        (
            r"Let $X$ be a random variable and $s$ a Rademacher sign. \[ \mathbb{E}[sX] = 0 \]",
            "random random",
        ),
        (r"Let $c$ be a constant and $X$ a random variable. \[ \mathbb{E}[cX] = 0 \]", "random real"),
        (r"Let $e$ be the base of natural logarithms. \[ x < e \]", "real"),
        (r"Let $w$ be Gaussian noise, and $s$ be Gaussian. \[ Var(X + s + w) = 1 \]", "random random random"),
        (r"Let $C \in \mathbb{R}$ be a constant. Then \[ Var(X + C) = Var(X) \]", "real random"),
        (r"Let $t > 0$ be a real number. Then \[ \sum_{1 \le k \le t} 1 \ge t \]", "real"),
        (r"Let $t \in \mathbb{R}_+$. Then \[ \sum_{1 \le k \le t} 1 \ge t \]", "real"),
        (r"Let $s$ be the noise level. Then \[ Var(X + s) = 1 \]", "random real"),
        (r"For all real $t > 0$, \[ \sum_{k \ge t} 2^{-k} = 2^{1-t} \]", "real"),
        (
            r"If the step $h$ is set to $1/L$, and we set $L = 2$, in other words $L > 1$, \[ hL \le 1 \]",
            "real real",
        ),
        (r"Let $\eta \sim N(0,1)$. Then \[ \mathbb{E}[X\eta] = 0 \]", "random random"),
        (r"Let $u, v \in \mathbb{R}^d$. Then \[ u \cdot v = v \cdot u \]", "vector vector"),
        (r"For all $c > 0$ and all unit vectors $u$ and $v$, \[ c u \cdot v \le c \]", "real vector vector"),
        (r"Let $x \in \mathcal{X}$ and $f \in \mathcal{F}$. Then \[ f(x)^2 \ge 0 \]", "function real"),
        (r"Let $n \in \mathbb{N} \setminus \{1\}$, $p \in (0, 1]$. Then \[ np > 0 \]", "real real"),
        (r"Let $n$ be the number of vectors and $k$ the size of a set. \[ n \ge k \]", "real real"),
    ],
)
def test_a_stated_type_is_used(lemma, text, sorts):
    assert " ".join(lemma(text).drafts[0].claim.types.values()) == sorts


@pytest.mark.parametrize(
    "text",
    [
        r"Let $u,v \in \mathbb{R}^d$. Then \[ |u \cdot v| = |u|\,|v| \]",
        r"Let $u,v \in \mathbb{R}_+^d$. Then \[ uv = vu \]",
        r"Let $u \in \{0,1\}^n$. Then \[ |u|^2 = u^2 \]",
        r"Let $z \in \mathbb{C}$. Then \[ |z|^2 = z^2 \]",
        r"Let $t > 0, z \in \mathbb{C}$. Then \[ \bar z^2 \ge 0 \]",
        r"Let $z$ be a non-zero complex number. Then \[ z^2 > 0 \]",
        r"\[ z^2 \ge 0 \quad \forall z \in \mathbb{C} \]",
        r"\[ z^2 \ge 0 \] for all $z \in \mathbb{C}$.",
        r"Let $z \in \mathbb{C}$. \end{lemma} \begin{proof} \[ z^2 \ge 0 \] \end{proof} \begin{lemma}",
        r"Let $f \colon \mathbb{R} \to \mathbb{C}$. Then \[ f(t)^2 \ge 0 \]",
        r"Let $x, y \in \mathbb{C}^n$. Then \[ \langle x, y \rangle = \langle y, x \rangle \]",
        r"Let $A, B$ be positive semidefinite. Then \[ AB = BA \]",
        r"Let $A, B \succeq 0$. Then \[ AB = BA \]",
        r"Let $u, v$ be binary strings. Then \[ |uv| = |u| + |v| \]",
        r"A planar graph with $v$ vertices and $e$ edges has \[ e \le 2v - 3 \]",
        r"Let $\pi \in (0, 1)$. Then \[ \pi(1 - \pi) \le 1/8 \]",
        r"As $n \to 0$, \[ n = O(n^2) \]",
        r"Let $A$ be a real $n \times n$ matrix. Then \[ AB = BA \]",
        r"Let $A$ be a Gaussian, symmetric matrix. Then \[ AB = BA \]",
        r"Let $g, h \in G$. Then \[ gh = hg \]",
        r"Let $A$ and $B$ be $n \times n$ matrices. Then \[ AB = BA \]",
        r"Let $\Phi \in \mathbb{R}^{m \times n}$. Then \[ \Phi^2 \ge 0 \]",
        r"Let $A, B \subseteq V$. Then \[ |A + B| \le |A| + |B| \]",
        r"Let $s_1, \dots, s_n$ be i.i.d. random variables. \[ Var(X + \sum_{i=1}^n s_i) = Var(X) \]",
    ],
)
def test_a_name_is_not_read_against_its_stated_type(lemma, text):
    found = lemma(text)
    assert not found.drafts
    assert "the text" in found.not_read[0] or "matrix" in found.not_read[0]


def test_an_existence_statement_gets_a_note(lemma):
    assert "exists" in lemma(r"There exists $n$ such that \[ n^2 > 5 \]").drafts[0].note
    assert not lemma(r"For all $n$, \[ n^2 > 5 \]").drafts[0].note


@pytest.mark.parametrize(
    ("opening", "result", "assumed"),
    [
        (r"\begin{proof}", "Lemma 2", ["x >= 1"]),
        (r"\begin{proof}[Sketch of proof]", "Lemma 2", ["x >= 1"]),
        (r"This follows from the bound of Lemma~\ref{a}. \begin{proof}", "Lemma 2", ["x >= 1"]),
        (r"\begin{proof}[Proof of \lemmaref{a}.]", "Lemma 1 (a)", ["x >= 0"]),
        (r"\begin{proof}(of Lemma~\ref{a})", "Lemma 1 (a)", ["x >= 0"]),
        (r"\begin{proof}[Proof of Lemma 1]", "Lemma 1 (a)", []),
        (r"We can now prove Lemma~\ref{a}. \begin{proof}", "Lemma 1 (a)", []),
        (r"\begin{proof}[Proof of the main theorem]", "Proof of the main theorem", []),
        (r"\begin{proof} Plain. \end{proof} \begin{proof}", "Lemma 2", []),
    ],
)
def test_a_proof_has_the_hypotheses_only_of_what_it_certainly_proves(lemma, opening, result, assumed):
    lemmas = r"\label{a} Let $x \ge 0$. \end{lemma} \begin{lemma} Let $x \ge 1$. \end{lemma}"
    (draft,) = lemma(rf"{lemmas} {opening} \[ x^2 \ge x \] \end{{proof}} \begin{{lemma}}").drafts
    assert (draft.result, list(map(str, draft.claim.assume))) == (result, assumed)


@pytest.mark.parametrize("words", ["All logarithms are binary.", "Logarithms are to base $10$."])
def test_a_logarithm_in_another_base_waits_for_the_option(lemma, words):
    assert "--log" in lemma(rf"{words} \[ \log n \le n \]").not_read[0]
