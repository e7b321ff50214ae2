"""What a paper's sentences say about a display."""

import pytest

from evoproof.latex.drafts import extract


@pytest.fixture
def lemma(tmp_path):
    def read(text):
        (tmp_path / "p.tex").write_text(
            rf"\newtheorem{{lemma}}{{Lemma}} \begin{{lemma}} {text} \end{{lemma}}"
        )
        return extract(tmp_path / "p.tex")

    return read


def outright(claim):
    """What is assumed of `a` with no condition or quantifier."""
    assumed = map(str, claim.assume)
    return sorted(text for text in assumed if text.startswith("a") and not text.startswith("all"))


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
        (r"# for $a > 1$, and the reverse for $a < -1$.", []),
        (r"If $a > 1$ then $a^2 > 1$, and if $a < 0$ then #", ["a < 0"]),
        (r"For $a > 1$ this is plain, while for $a < 0$ #", ["a < 0"]),
        (r"For $a > 1$, \[ a > 0. \] For $a < 0$, #", ["a < 0"]),
        (r"For $a > 1$, \[ a > 0 \] and for $a < 0$, #", ["a < 0"]),
        (r"Let $a > 1$. Then \[ a > 0. \] Now let $a < 0$. Then #", ["a < 0"]),
        (r"Let $a > 0$. If $a > 2$ or $a < 1$, then #", ["a > 0"]),
        (r"Let $a > 0$, and let $a < 2$. Then # This is not tight.", ["a < 2", "a > 0"]),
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
        (r"The minimum is attained at $a = 1$. Thus #", []),
        (
            r"Let $a \ge 1$. \end{lemma} \begin{proof} For all $a \ge 0$, # \end{proof} \begin{lemma}",
            ["a >= 0"],
        ),
        (r"Let $a \in \mathbb{N}$. \end{lemma} \begin{proof} For real $a$, # \end{proof} \begin{lemma}", []),
    ],
)
def test_no_more_is_assumed_than_is_said(lemma, text, assumed):
    claim = lemma(text.replace("#", r"\[ a^3 \ge a. \]")).drafts[-1].claim
    assert (str(claim.show), outright(claim)) == ("a^3 >= a", assumed)


RANDOM, MATRICES = "random real", {"A": "matrix", "B": "matrix"}


@pytest.mark.parametrize(
    ("text", "types"),
    [
        (r"Let $X,Y$ be random variables. Then \[ \mathbb{E}[XY] = Y\mathbb{E}[X] \]", {"Y": RANDOM}),
        (r"Let $X$ and $\varepsilon$ be random variables. \[ Var(X+\varepsilon) = 1 \]", {"epsilon": RANDOM}),
        (
            r"Let $c > 0$ and $X \ge 0$ be a random variable. \[ \mathbb{E}[cX] \ge 0 \]",
            {"X": RANDOM, "c": "real"},
        ),
        (r"Let $X$ be a random variable and $c$ a Rademacher sign. \[ \mathbb{E}[cX] = 0 \]", {"c": RANDOM}),
        (r"Let $Z$ be a constant and $X$ a random variable. \[ \mathbb{E}[ZX] = 0 \]", {"Z": "real"}),
        (
            r"Let $a$ be Gaussian noise, and $b$ be Gaussian. \[ Var(X + a + b) = 1 \]",
            {"a": RANDOM, "b": RANDOM},
        ),
        (r"Let $C \in \mathbb{R}$ be a constant. Then \[ Var(X + C) = Var(X) \]", {"C": "real", "X": RANDOM}),
        (r"Let $\eta \sim N(0,1)$. Then \[ \mathbb{E}[X\eta] = 0 \]", {"eta": RANDOM}),
        (r"\[ \mathbb{E}[\eta g_t] = \eta g_t \]", {"eta": "real", "g": "real -> random real"}),
        (r"Let $s_1, \dots, s_n$ be i.i.d. \[ Var(\sum_{i=1}^n s_i) = 1 \]", {"s": "real -> random real"}),
        (r"Let $t > 0$ be a real number. Then \[ \sum_{1 \le k \le t} 1 \ge t \]", {"t": "real"}),
        (r"Let $t \in \mathbb{R}_+$. Then \[ \sum_{1 \le k \le t} 1 \ge t \]", {"t": "real"}),
        (r"For all real $t > 0$, \[ \sum_{k \ge t} 2^{-k} = 2^{1-t} \]", {"t": "real"}),
        (r"If the step $h$ is set to $1/L$, then \[ hL \le 1 \]", {"h": "real", "L": "real"}),
        (r"Let $u, v \in \mathbb{R}^d$. Then \[ u \cdot v = v \cdot u \]", {"u": "vector", "v": "vector"}),
        (
            r"For all $c > 0$ and all unit vectors $u$ and $v$, \[ c u \cdot v \le c \]",
            {"c": "real", "u": "vector"},
        ),
        (r"Let $n$ be the number of vectors and $k$ the size of a set. \[ n \ge k \]", {"n": "int"}),
        (r"Let $A, B$ be positive semidefinite. Then \[ AB = BA \]", MATRICES),
        (r"Let $A, B \succeq 0$. Then \[ AB = BA \]", MATRICES),
        (r"Let $A$ be a real $n \times n$ matrix. Then \[ AB = BA \]", MATRICES),
        (r"Let $A$ be a Gaussian, symmetric matrix. Then \[ AB = BA \]", MATRICES),
        (r"Let $A$ and $B$ be $n \times n$ matrices. Then \[ AB = BA \]", MATRICES),
        (r"A planar graph with $v$ vertices and $e$ edges has \[ e \le 2v - 3 \]", {"e": "real"}),
        (r"Let $\pi \in (0, 1)$. Then \[ \pi(1 - \pi) \le 1/8 \]", {"pi": "real"}),
        (r"Let $g, h \in G$. Then \[ gh = hg \]", {"g": "item", "h": "item"}),
        (r"Let $u, v$ be binary strings. Then \[ |uv| = |u| + |v| \]", {"u": "item"}),
        (r"\[ \| w - \eta \nabla f(w) \| \le 1 \]", {"w": "vector", "eta": "real", "f": "vector -> real"}),
        (r"\[ x^\top Q y = y^\top Q x \]", {"x": "vector", "Q": "matrix"}),
    ],
)
def test_a_name_has_the_type_that_the_text_shows(lemma, text, types):
    found = lemma(text).drafts[0].claim.types
    assert {name: str(found[name]) for name in types} == types


def test_e_is_the_constant_unless_it_is_introduced_as_a_name(lemma):
    assert set(lemma(r"Let $e$ be the base of natural logarithms. \[ x < e \]").drafts[0].claim.types) == {
        "x"
    }


@pytest.mark.parametrize(
    "text",
    [
        r"Let $t > 0, z \in \mathbb{C}$. Then \[ \bar z^2 \ge 0 \]",
        r"Let $z$ be a non-zero complex number. Then \[ z^2 > 0 \]",
        r"\[ z^2 \ge 0 \quad \forall z \in \mathbb{C} \]",
        r"\[ z^2 \ge 0 \] for all $z \in \mathbb{C}$.",
        r"Let $z \in \mathbb{C}$. \end{lemma} \begin{proof} \[ z^2 \ge 0 \] \end{proof} \begin{lemma}",
        r"Let $f \colon \mathbb{R} \to \mathbb{C}$. Then \[ f(t)^2 \ge 0 \]",
    ],
)
def test_complex_numbers_are_not_ordered(lemma, text):
    found = lemma(text)
    assert not found.drafts
    assert "complex" in found.not_read[0]


@pytest.mark.parametrize(
    ("text", "assumed"),
    [
        (r"Let $f$ be a convex, $L$-smooth function.", {"convex(f)", "smooth(f, L)"}),
        (r"Assume that $f$ is $\mu$-strongly convex.", {"strongly_convex(f, mu)", "convex(f)"}),
        (r"For any $G$-Lipschitz function $f$, the following holds. Then", {"lipschitz(f, G)"}),
        (r"Let $f \colon \mathbb{R}^d \to \mathbb{R}$ be concave.", {"concave(f)"}),
        (r"Let $f$ be smooth, but not convex.", set()),
        (r"Let $f$ be quasi-convex.", set()),
        (r"Let $f$ be $L$-smooth with respect to some norm.", set()),
        (r"Let $f$ be a function on a convex set.", set()),
        (r"Let $x$ be a unit vector.", {"norm(x) == 1"}),
    ],
)
def test_the_standard_phrases(lemma, text, assumed):
    claim = lemma(rf"{text} \[ f(x) \le \|\nabla f(x)\| \]").drafts[0].claim
    assert set(map(str, claim.assume)) == assumed


@pytest.mark.parametrize(
    ("opening", "assumed"),
    [
        (r"\begin{proof}", ["x >= 1"]),
        (r"\begin{proof}[Sketch of proof]", ["x >= 1"]),
        (r"This follows from the bound of Lemma~\ref{a}. \begin{proof}", ["x >= 1"]),
        (r"\begin{proof}[Proof of \lemmaref{a}.]", ["x >= 0"]),
        (r"\begin{proof}(of Lemma~\ref{a})", ["x >= 0"]),
        (r"\begin{proof}[Proof of Lemma 1]", ["x >= 0"]),
        (r"We can now prove Lemma~\ref{a}. \begin{proof}", ["x >= 0"]),
        (r"\begin{proof}[Proof of the main theorem]", []),
        (r"\begin{proof} Plain. \end{proof} \begin{proof}", []),
    ],
)
def test_a_proof_has_the_hypotheses_only_of_what_it_certainly_proves(lemma, opening, assumed):
    lemmas = r"\label{a} Let $x \ge 0$. \end{lemma} \begin{lemma} Let $x \ge 1$. \end{lemma}"
    (draft,) = lemma(rf"{lemmas} {opening} \[ x^2 \ge x \] \end{{proof}} \begin{{lemma}}").drafts
    assert list(map(str, draft.claim.assume)) == assumed


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("", "log(n) <= n"),
        ("All logarithms are binary.", "log2(n) <= n"),
        ("The base of each logarithm is $2$.", "log2(n) <= n"),
        ("Logarithms are to base $10$.", "log(n, log_base) <= n"),
        ("This takes many bits.", "log(n, log_base) <= n"),
        (r"We know $\ln 2$.", "log(n, log_base) <= n"),
        (r"We know $k \log e$.", "log(n, log_base) <= n"),
    ],
)
def test_a_logarithm_has_any_base_above_one_where_the_paper_leaves_it_in_doubt(lemma, words, shown):
    assert str(lemma(rf"{words} \[ \log n \le n \]").drafts[0].claim.show) == shown
