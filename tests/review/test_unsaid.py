"""What a reader takes from notation and habit, and where that must stop."""

import pytest

from evoproof.latex.document.reading import read_text
from evoproof.reviewing.judging import Reviewer

PREAMBLE = r"""\newtheorem{lemma}{Lemma} \newtheorem{assumption}{Assumption}
\newcommand{\E}{\mathbb{E}} \newcommand{\R}{\mathbb{R}}"""
SAMPLING = r"""\section{Method}
The iterates are \[ x_{t+1} = x_t - \eta g_t, \] where $g_t = \nabla F(x_t, \xi_t)$.
\begin{assumption} For all $x$, $\E_\xi \|\nabla F(x, \xi)\|^2 \le G$. \end{assumption}"""
PROJECTED = r"Let $K$ be a convex set, and $w_{t+1} = \Pi_K(w_t - g_t)$ a projection. "
POSED = r"\section{Setting} We solve \[ \min_x F(x) := \frac{1}{n} \sum_{i=1}^n F_i(x). \] "
INDUCTION = r"\begin{lemma} \[ a_n \le n \] \end{lemma} \begin{proof} We use induction. "


def proof(body):
    return rf"\begin{{lemma}} It holds. \end{{lemma}} \begin{{proof}} {body} \end{{proof}}"


def opened(text):
    paper = read_text(f"{PREAMBLE}\n{text}")
    return Reviewer(paper), paper.links[-1]


def judged(text):
    reviewer, link = opened(text)
    return reviewer.judge(link, 4)


def offered(text):
    reviewer, link = opened(text)
    return [premise.formula for premise in reviewer.read(link).premises]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ 2 * 3 x = 6x \]",
        r"\[ (n \wedge 1) \le 1 \]",
        r"\[ \cot x \sin 2x = 2 \cos^2 x \]",
        r"\[ 4 \tan^{-1}(1) = \pi \]",
        r"\[ \bar{x_t} - \bar{x}_t = 0 \]",
        r"\[ \sum_{i=1}^n 2 a_i = 2 \sum_i a_i \]",
        r"\[ \prod_{i=1}^n (1 - a_i) \|x\| = \|x\| \prod_{i=1}^n (1 - a_i) \]",
        r"\[ \sum_{t=1}^T f(x_t) - f(y) = \sum_{t=1}^T (f(x_t) - f(y)) \]",
        r"\[ \min_{r \in \{-1, 1\}} r a = -|a| \]",
        r"\[ \sum_{s \in S} c = c |S| \]",
        r"\[ A^\top I_d = A^\top \]",
        r"Let $A$ be a matrix. Then \[ \|x\|_A^2 = x^\top A x \]",
        r"\[ \|(H(\vec w)^{-1} - H(\vec v)^{-1}) g\|"
        r" = \|H(\vec w)^{-1} (H(\vec v) - H(\vec w)) H(\vec v)^{-1} g\| \]",
        r"Let $v, z \in \R^d$. Then \[ \langle v, z \rangle = \sum_{j=1}^d v_j z_j \]",
        r"\[ \sum_{s'} P(s' | s) c = c \]",
        r"\[ \langle g, v - z \rangle \le \|g\|_* \|z - v\| \]",
        r"Let $y \in X$ and $z = \arg\min_{x \in X} f(x)$. Then \[ f(z) \le f(y) \]",
        r"Let $f^* = \inf_x f(x)$. Then \[ f^* \le f(y) \]",
        r"Let $z$ be a minimizer of $f$. Then \[ \langle \nabla f(z), y \rangle = 0 \]",
        r"Let $F_t(x) = \ln(x + t)$. Then \[ \sum_{s=1}^n F_s(a_s) = \sum_{s=1}^n \ln(a_s + s) \]",
        r"Suppose $\nabla f$ is Lipschitz with constant $L$."
        r" Then \[ \|\nabla f(x) - \nabla f(y)\| \le L \|x - y\| \]",
        r"Suppose that $\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|$ for all $x, y$. Then"
        r" \[ f(u) \le f(v) + \langle \nabla f(v), u - v \rangle + \frac{L}{2} \|u - v\|^2 \]",
        r"\begin{assumption} $|h(x)| \le B$. \end{assumption}" + proof(r"\[ h(z_t) \le B \]"),
        r"The update is $x_{t+1} = x_t - g_t$. Hence"
        r" \[ \E \|x_{t+1}\|^2 = \|x_t\|^2 - 2 \langle x_t, \E g_t \rangle + \E \|g_t\|^2 \]",
        SAMPLING + proof(r"\[ \E_t \|x_{t+1} - x_t\|^2 \le \eta^2 G \]"),
        PROJECTED + r"Let $u \in K$. Then \[ \|w_{t+1} - u\|^2 \le \|w_t - g_t - u\|^2 \]",
        INDUCTION + r"By the induction hypothesis, \[ a_{n+1} = a_n + 1 \le n + 1 \] \end{proof}",
        r"\[ |2a + 3b| \le O(|a| + |b|) \]",
        r"\[ a^2 + 2 |a b| \lesssim a^2 + b^2 \]",
        r"\[ \sum_{a=1}^K n_a = \sum_{a: d_a \le c} n_a + \sum_{a: d_a > c} n_a \]",
        r"Define the event $B = \{ X \le c \}$. Then \[ \Pr[B^c] = \Pr[X > c] \]",
        r"\[ \E[Z] = \E[Z \mathbb{1}_B] + \E[Z \mathbb{1}_{B^c}] \]",
        r"Let $a_1, \dots, a_n \ge 0$. Then \[ \sum_{i=1}^n a_i \ge 0 \]",
        r"By the convexity of $h$, \[ h(y) \ge h(x) + \langle \nabla h(x), y - x \rangle \]",
        POSED + r"Its optimal value is $F^*$." + proof(r"\[ F^* \le F(y) \]"),
        POSED + proof(r"\[ n \nabla F(y) = \sum_{i=1}^n \nabla F_i(y) \]"),
        r"\begin{assumption} $c_t \le 1$ for all $t \ge 1$. \end{assumption}" + proof(r"\[ 2 c_t \le 2 \]"),
        r"\[ x \le \underbrace{2a}_{T_1} + \underbrace{3b}_{=: r} \] Here \[ T_1 - r = 2a - 3b \]",
        r"\[ x \le \underbrace{|u + v|}_{\text{(I)}} + 1 \] and \[ \text{(I)} \le |u| + |v| \]",
        r"\[ (n + O(1)) (n + O(1)) = n^2 + O(n) \]",
    ],
)
def test_it_follows(text):
    assert judged(text).status == "follows"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"\[ 2 cost \le 2 cots \]", "2*cost <= 2*cots"),
        (r"\[ \sum_{t=1}^T cost_t \ge 0 \]", "sum(cost(t), t, 1, T) >= 0"),
        (r"\[ 2abc \le a + b + c \]", "2*a*b*c <= a + b + c"),
        (r"\[ f^2(x) \ge 0 \]", "square_or_iterate(f(x), x) >= 0"),
        (r"\[ 1 + f * g \ge 0 \]", "1 + op(f, g) >= 0"),
        (r"\[ a + b \wedge 1 \ge 0 \]", "a + wedge(b, 1) >= 0"),
        (r"\[ 2 G^\pi \ge 0 \]", "2*G(pi) >= 0"),
        (r"\[ \|x^2 - x^1\| \ge 0 \]", "norm(x(2) - x(1)) >= 0"),
        (r"\[ 2 \lambda_{\min}(A) \ge 0 \]", "2*eigmin(A) >= 0"),
        (r"\[ \max_{p \in [0, 1]} p \ge 0 \]", "sup(p, p: real, 0, 1) >= 0"),
    ],
)
def test_how_it_is_read(text, shown):
    reviewer, link = opened(text)
    assert reviewer.read(link).claim["show"] == shown


@pytest.mark.parametrize(
    ("text", "unsaid"),
    [
        (r"Let $v \in \R^d$. Then \[ \|v\|^2 = \sum_{j=1}^k v_j^2 \]", r"\langle"),
        (r"\[ \sum_{s' \in B} P(s' | s) c = c \]", "= 1"),
        (r"\[ \sum_{s} P(s' | s) c = c \]", "= 1"),
        (r"Let $z = \arg\min_{x \in X} f(x)$. Then \[ \langle \nabla f(z), y \rangle = 0 \]", r"\nabla"),
        (r"Let $z$ be a local minimizer of $f$. Then \[ f(z) \le f(y) \]", r"\le"),
        (r"Let $z$ be a minimizer of $f$ over $X$. Then \[ f(z) \le f(y) \]", r"\le"),
        (
            r"Suppose the gradient of $f$ is $L$-Lipschitz. Then \[ |f(x) - f(y)| \le L \|x - y\| \]",
            "lipschitz",
        ),
        (r"Let $f$ be logarithmically concave. Then \[ f(x) + f(-x) \le 2 f(0) \]", "concave"),
        (r"Suppose $\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|$. Then \[ f(x) \le f(y) \]", "smooth"),
        (SAMPLING + proof(r"\[ \E_t \|\nabla F(x_{t+1}, \xi_t)\|^2 \le G \]"), r"x_{t + 1}, \xi_{t})\|"),
        (SAMPLING + proof(r"\[ \E_t \|\nabla F(x_t, \xi_{t-1})\|^2 \le G \]"), r"\xi_{t - 1})\|"),
        (r"When $X = 1$, we get $Y = -1$, so \[ \E[X Y] = -\E[X] \]", "Y = -1"),
        (POSED + r"The true parameter is $x^*$." + proof(r"\[ F(x^*) \le F(y) \]"), r"\le"),
        (r"Let $f(x) = \E[F(x, Z)]$. Let $X$ be random. Then \[ \E[f(X)] = \E[F(X, Z)] \]", "f(X) ="),
        (r"By the lack of convexity of $h$, \[ h(y) \ge h(x) + \langle \nabla h(x), y \rangle \]", "convex"),
        (r"\[ 2x \le \underbrace{2a}_{\le B} + \underbrace{b}_{n} \] Here \[ B + n \ge 0 \]", ":="),
        (
            r"\[ 2x \le \underbrace{2a}_{T_1} \] and \[ 2y \le \underbrace{b}_{T_1} \] so \[ T_1 \ge 0 \]",
            ":= 2 a",
        ),
        (r"Recall that $\forall G \ge 0$, $h(G) \ge 0$. We find \[ G = a - b \ge 0 \]", "G: G ="),
        (r"We have \[ 2 |a| \le |a| \le b^2 \]", r"\le"),
        (INDUCTION + r"By the induction hypothesis, \[ a_n + 0 \le n \] \end{proof}", r"\le n"),
        (proof(r"Let $c = 2d$. Then \[ c \ge d \]") + proof(r"\[ c \le 2d \]"), "c ="),
    ],
)
def test_no_premise_says_so(text, unsaid):
    assert not [formula for formula in offered(text) if unsaid in formula]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ d n = O(n) \]",
        r"We have \[ \E[X | c > 0] = 1. \] Hence \[ \E[X | c > 1] = 1 \]",
        r"\[ a \lesssim a^2 \]",
        r"\begin{assumption} $c_t \le 1$ for all $t \ge T$. \end{assumption}" + proof(r"\[ c_t - 1 \le 0 \]"),
        r"Here $\sum_{a=1}^K d_a = 1$. Then \[ \sum_{a: d_a \ne 0} d_a / d_a = K \]",
    ],
)
def test_it_stays_unconfirmed(text):
    assert judged(text).status != "follows"


def test_a_chain_is_a_premise_from_end_to_end():
    assert offered(r"We have \[ 2a \le 3b = 4c < 5d. \] Hence \[ a < 3d \]")[0] == "2 a < 5 d"
    assert r"2 a \le 4 c" not in offered(r"We have \[ 2a \le 3b \ge 4c. \] Hence \[ a < 3c \]")


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        (r"\[ a x^2 + 1 \ge 1 \]", [r"a \ge 0"]),
        (r"\[ a x^2 + a > 0 \]", ["a > 0"]),
        (r"\[ 2 \lfloor m \rfloor = 2m \]", [r"m \in \mathbb{Z}"]),
    ],
)
def test_a_condition_is_as_weak_as_will_do(text, conditions):
    assert judged(text).conditions == conditions


def test_a_named_law_is_a_premise():
    reviewer, link = opened(r"Let $X \sim \mathcal{N}(0, s^2)$. Then \[ \E[X^2] = s^2 \]")
    assert "X ~ Normal(0, s^2)" in reviewer.read(link).claim["assume"]


def test_a_reason_may_open_the_sentence_after_the_display():
    body = r"\[ u + z \le w + z. \] The last inequality holds because $u < v < w$."
    assert judged(proof(body)).status == "follows"
    assert judged(proof(body.replace("The last inequality holds because", "Next we use"))).status == "open"


@pytest.mark.parametrize("place", ["at $w = u$", "at $v = z$ and $w = u$", "near the point $w = u$"])
def test_a_place_of_evaluation_is_no_assumption(place):
    supposed = rf"\begin{{assumption}} Assume that the slope {place} is finite. \end{{assumption}}"
    assert judged(supposed + proof(r"\[ 2 w = w + u. \]")).status == "open"
