"""What a paper's setting gives to its proofs, and what it does not."""

import pytest

from evoproof.latex.document.reading import read_text
from evoproof.reviewing.judging import Reviewer

PREAMBLE = r"""\newtheorem{lemma}{Lemma} \newtheorem{assumption}{Assumption}
\newcommand{\E}{\mathbb{E}} \newcommand{\R}{\mathbb{R}} \section{Setting} """
LISTED = r"""We make the following assumptions. \begin{itemize}
\item[(A1)] $a \le 1$. \item[(A2)] $b \le 1$. \item[(A3)] $c \le 1$. \end{itemize}"""
LABELLED = r"""We impose the following assumptions: \begin{enumerate}
\item \label{first} $a \le 1$. \item \label{second} $b \le 1$. \end{enumerate}"""
PLAYED = r"""Let $K$ be a convex set of diameter $D$.
In round $t$ the learner plays $x_t \in K$, and sees a convex loss $f_t$ with $g_t \in \partial f_t(x_t)$."""
PROXIMAL = r"""Let $K$ be a convex set. The update is
\[ w_{t+1} = \arg\min_{w \in K} \{ \langle g_t, w \rangle + \frac{1}{2} \|w - w_t\|^2 \}. \]"""
SAMPLED = r"""The update is $x_{t+1} = x_t - g_t$.
\begin{assumption} $g_t$ is an unbiased estimate of $\nabla f(x_t)$. \end{assumption}"""
ORACLE = r"""The update is $w_{k+1} = w_k - \nabla f(w_k, z_k)$.
We always assume that $\E_{z_k} [f(w, z_k)] = f(w)$ for all $k$."""
OBTUSE = r"\[ \langle g_t + w_{t+1} - w_t, u - w_{t+1} \rangle \ge 0 \]"


def opened(setting, lemma, proof):
    body = rf"{setting} \section{{Proofs}} \begin{{lemma}} {lemma} \end{{lemma}} \begin{{proof}} {proof}"
    paper = read_text(PREAMBLE + body + r"\end{proof}")
    return Reviewer(paper), paper.links[-1]


@pytest.mark.parametrize(
    ("setting", "lemma", "proof"),
    [
        (LISTED, "It holds.", r"\[ a + b \le 2 \]"),
        (LISTED, "Under (A1)--(A3), it holds.", r"\[ 2b \le 2 \]"),
        (LABELLED, r"Under \ref{second}, it holds.", r"\[ 2b \le 2 \]"),
        (r"We use the notation $u = a + b$ and $v = a - b$.", "It holds.", r"\[ u + v = 2a \]"),
        (r"We use $R = a + b$ to denote the total.", "It holds.", r"\[ R - b = a \]"),
        (r"The momentum update is \[ m_{t+1} = m_t + 1. \]", "It holds.", r"\[ m_2 - m_1 = 1 \]"),
        (r"Unless stated otherwise, we assume $a \le 1$.", "It holds.", r"\[ 2a \le 2 \]"),
        (r"The agent earns rewards $r(s, a) \in [0, 1]$.", "It holds.", r"\[ 2 r(s_h, a_h) \le 2 \]"),
        (r"We solve \[ \min_x \left[ f(x) := x^2 \right]. \]", "It holds.", r"\[ 2 f(y) \ge 0 \]"),
        (PLAYED, r"Let $u \in K$.", r"\[ 2 \|x_s - u\| \le 2D \]"),
        (PLAYED, r"Let $u \in K$.", r"\[ f_t(x_t) - f_t(u) \le \langle g_t, x_t - u \rangle \]"),
        (PROXIMAL, r"Let $u \in K$.", OBTUSE),
        (SAMPLED, "It holds.", r"\[ \E \langle g_t, x_t \rangle = \E \langle \nabla f(x_t), x_t \rangle \]"),
        ("", r"Let $\eta_t$ be a non-increasing sequence.", r"\[ 2 \eta_{s+1} \le 2 \eta_s \]"),
        (r"The cost $h$ is assumed to be convex.", "So.", r"\[ 2 h(0) \le h(y) + h(-y) \]"),
        (r"Throughout, we assume $h(x) \le 1$.", "So.", r"\[ h(x) + h(2x) \le 2 \]"),
        (r"\begin{figure} Repeat \[ y_{t+1} = y_t + 1 \] \end{figure}", "So.", r"\[ y_2 - y_1 = 1 \]"),
        ("", "So.", r"Suppose it is odd. Define $u = a + 1$. Otherwise, \[ u - a = 1 \]"),
        (ORACLE, "So.", r"\[ \E_{z_k} [2 f(w_k, z_k)] = 2 f(w_k) \]"),
        ("", r"Let $\eta$ be the step size.", r"\[ a \le a + \eta \]"),
        (
            r"\begin{assumption} \label{few} $c_i \le 1$. \end{assumption}",
            r"Under Assumption \ref{few}, it holds.",
            r"\[ \sum_{j=1}^n c_j \le n \]",
        ),
    ],
)
def test_it_follows(setting, lemma, proof):
    reviewer, link = opened(setting, lemma, proof)
    assert reviewer.judge(link, 4).status == "follows"


@pytest.mark.parametrize(
    ("setting", "lemma", "proof", "unsaid"),
    [
        ("", "So.", r"Suppose it is odd. Set $u = a + 1$. Otherwise, \[ u - a = 1 \]", "a + 1"),
        (ORACLE, "So.", r"\[ \E_{z_k} [2 f(w_{k+1}, z_k)] = 2 f(w_{k+1}) \]", "= f(w_{k + 1})"),
        (r"The bound with $w = v$ gives \[ h(v) \le 1. \]", "So.", r"\[ 2 h(w) \le 2 h(v) \]", "w = v"),
        (LISTED, "Under (A1) and (A3), it holds.", r"\[ 2b \le 2 \]", r"b \le 1"),
        (LABELLED, r"Under \ref{first}, it holds.", r"\[ 2b \le 2 \]", r"b \le 1"),
        (LISTED.replace("make", "use one of"), "It holds.", r"\[ 2b \le 2 \]", r"b \le 1"),
        (
            r"The coins are $g_t \in [0, 1]$. Later we allow $g_t \in [0, 2]$.",
            "So.",
            r"\[ 2 g_t \le 2 \]",
            "1",
        ),
        (r"An input $x \in [0, 1]$ arrives.", "It holds.", r"\[ 2x \le 2 \]", "1"),
        (PLAYED + " The losses may be weakly convex.", "So.", r"\[ f_t(x_t) \le 2 f_t(u) \]", r"\langle"),
        (PROXIMAL.replace("convex ", "finite "), r"Let $u \in K$.", OBTUSE, r"\ge 0"),
        (PROXIMAL.replace(r"\|^2", r"\|_1^2"), r"Let $u \in K$.", OBTUSE, r"\ge 0"),
        (SAMPLED, "So.", r"\[ \E[g_t \mid \mathcal{F}_{t+1}] = \nabla f(x_t) \]", r"\mathcal{F}_{t + 1}] ="),
    ],
)
def test_it_is_no_premise(setting, lemma, proof, unsaid):
    reviewer, link = opened(setting, lemma, proof)
    assert not [one.formula for one in reviewer.read(link).premises if unsaid in one.formula]


def test_the_range_of_a_reason_is_no_condition_of_the_display():
    reviewer, link = opened("", "It holds.", r"\[ 2a \le e^a, \] where we used $2y \le e^y$ for $y \ge 0$.")
    assert r"y \ge 0" not in [one.formula for one in reviewer.read(link).premises]


def test_a_reason_beside_a_sum_is_not_about_other_indices():
    proof = r"""\[ \|x_0\|^2 \le 2 \|A x_0\|^2 \le \sum_{j=1}^n \langle A x_0, x_j \rangle
    \quad \text{since } \langle x_0, x_j \rangle = 0 \]"""
    reviewer, _ = opened("", "It holds.", proof)
    assumed = reviewer.read(next(iter(reviewer.steps.context.links))).claim["assume"]
    assert [one for one in assumed if "== 0" in one] == ["all(dot(x(0), x(j)) == 0, j, 1, n)"]


def test_a_mean_over_the_sample_is_offered_at_the_links_point():
    proof = r"\[ \E_{z_k} f(u, z_k) \le 1 \] Hence \[ f(u) \le 1 \]"
    reviewer, link = opened(ORACLE, "Let $u$ be a deterministic vector.", proof)
    assert "E[f(u, z(k)) | F_z(k)] == f_2(u)" in reviewer.read(link).claim["assume"]
