"""What the notation for events, sets, norms, matrices, entropies and O-terms says, and what it does not."""

import pytest

from evoproof.latex.document.reading import read_text
from evoproof.reviewing.judging import Reviewer

MATRICES = "Let $A, B$ be matrices. "
COMPLEX = r"Let $A, B \in \mathbb{C}^{n \times n}$ be matrices, and $x, y \in \mathbb{C}^n$. "
ENTROPY = "We work with entropy. "


def blocks(*rows):
    return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"


def finding(text, seconds):
    """The formula is what follows the last `@`."""
    words, _, formula = text.rpartition("@")
    paper = read_text(rf"\begin{{proof}} {words} Then \[ {formula} \] \end{{proof}}")
    return Reviewer(paper).judge(paper.links[-1], seconds)


@pytest.mark.parametrize(
    "text",
    [
        r"\Pr[\exists v \in V \text{ s.t. } X_v > t] \le \sum_{v \in V} \Pr[X_v > t]",
        r"\Pr[\cup_{v \in V} A_v] \le \sum_{v \in V} \Pr[A_v]",
        r"\Pr[E_1 \cap E_2] \ge 1 - \Pr[E_1^c] - \Pr[\bar E_2]",
        r"Let $E = A \setminus B$. @ \Pr[E] \ge \Pr[A] - \Pr[B]",
        r"\{X + Y > 2\} \subseteq \{X > 1\} \cup \{Y > 1\}",
        r"Let $S \subseteq T$. @ \sum_{e \in S} w_e^2 \le \sum_{e \in T} w_e^2",
        r"|A \cup B| = |A| + |B| - |A \cap B|",
        r"\sum_{i=1}^n a_i = \sum_{i \in S} a_i + \sum_{i \notin S} a_i",
        r"\sum_{u \in U, v \in V} a_u b_v = \sum_{v \in V} b_v \sum_{u \in U} a_u",
        r"\sum_{x \in X} p(x) = \sum_{x \in X: p(x) > t} p(x) + \sum_{x \in X: p(x) \le t} p(x)",
        r"(\sum_{i=1}^n a_i)^2 = \sum_{i=1}^n a_i^2 + \sum_{i \ne j} a_i a_j",
        r"\sum_{i \le n} 2 a_i = 2 \sum_{i=1}^n a_i",
        r"\|f - h\|_{L^1} \le \|f - g\|_{L^1} + \|h - g\|_{L^1}",
        r"Let $\|f - g\|_V \le a$ and $\|g - h\|_V \le b$. @ \|f - h\|_V \le a + b",
        r"\|f + g\|_K^2 = \|f\|_K^2 + 2 \langle f, g \rangle_K + \|g\|_K^2",
        r"Let $z, w \in \mathbb{C}$. @ |zw + z| \le |z| |w| + |z|",
        MATRICES + r"@ \langle A, B \rangle_F \le \|A\|_{\text{F}} \|B\|_F",
        MATRICES + r"Suppose $Q^* Q = I$. @ \|QA\|_F^2 = \|A\|_F^2",
        MATRICES + r"Let $y, u \in \mathbb{R}^d$. @ (y - Au)'(y - Au) = y'y - 2 u'A'y + u'A'Au",
        MATRICES + r"@ x^\top A x = \|A^{1/2} x\|^2",
        MATRICES + r"We take the pseudoinverse. @ \|A A^\dagger A B\| \le \sigma_{\max}(A) \|B\|",
        MATRICES + r"@ \operatorname{logdet}(AB) = \log \det A + \log \det B",
        MATRICES + r"@ (A + B)_{ij} = A_{ij} + B_{ij}",
        r"Let $P$ be an orthogonal projector. @ \|x\|^2 = \|Px\|^2 + \|(I - P)x\|^2",
        COMPLEX + r"@ \|A^{\mathrm{H}} B x\| \le \|A\| \|B\| \|x\|",
        ENTROPY + r"@ I(X; Y, Z) = I(X; Y) + I(X; Z | Y)",
        ENTROPY + r"@ H(X | Y, Z) \le H(X | Y)",
        ENTROPY + r"Let $n \ge 1$. @ H(Y^n | W) = \sum_{i=1}^n H(Y_i | Y^{i-1}, W)",
        r"\frac{d^2}{n} + \frac{2d}{n} + O(d/n) = \frac{d^2}{n} + O(d/n)",
        r"Let $k, m, n > 0$. @ k \cdot O(n/k) + O(m) = O(n + m)",
        r"Let $b, c > 0$. We know $a \lesssim b$. @ a + c \lesssim b + c",
        r"Let $C > 0$ be a constant, and $x, y > 0$. @ C x + 2 C y \lesssim x + y",
        r"a_0 b_n + a_1 b_{n-1} + \dots + a_n b_0 = \sum_{k=0}^n a_k b_{n-k}",
        r"Let $d \ge 0$. @ a_d c^d + a_{d-1} c^{d-1} + \dots + a_1 c + a_0 = \sum_{k=0}^d a_k c^k",
        r"Let $n \ge 0$. @ 1 + c + c^2 + \dots + c^n = \frac{1 - c^{n+1}}{1 - c}",
        r"Let $n \ge 1$ be an integer. @ 1 + 3 + \dots + (2n - 1) = n^2",
        r"(x + 1) \cdots (x + n) = \prod_{k=1}^n (x + k)",
        r"Let $1 \le p \le m$. @ \sum_{i=1}^m a_i = a_1 + \dots + a_p + a_{p+1} + \dots + a_m",
        r"\int_a^b (f + 2g) = \int_a^c f + \int_c^b f + 2 \int_a^b g",
        r"\int_a^b c f = c \int_a^b f",
        r"\int_0^1 x^2 = \frac13",
        r"|\int_X f \, d\mu| \le \int_X |f(y)| \, d\mu(y)",
        r"\int_0^a x^2 \, dx = \left[ \frac{x^3}{3} \right]_0^a",
        r"\int_0^\infty e^{-t} \, dt = \left. -e^{-t} \right|_{t=0}^{\infty}",
        r"\frac{d}{dx} (x e^{-ax}) = (1 - ax) e^{-ax}",
        r"\sum_i a_i b_i \le \max_i |a_i| \sum_j |b_j|",
        r"\sup \{2 f(x) : x \in S\} = 2 \sup_{y \in S} f(y)",
        r"Let $x \in \mathbb{R}^d$. @ x - x = 0_d",
        r"Let $\|\mathbf{w}\| \le 1$. @ (\mathbf{w}_i - 1)^2 \ge 1 - 2 \mathbf{w}_i",
        blocks("1 & a", "0 & 1") + blocks("1 & b", "0 & 1") + "=" + blocks("1 & a + b", "0 & 1"),
        MATRICES + "@" + blocks("I & 0", "B & I") + blocks("A", "-BA") + "=" + blocks("A", "0"),
        MATRICES
        + "@"
        + blocks("A", "B")
        + r"^\top"
        + blocks("B", "A")
        + "="
        + blocks(r"A^\top B + B^\top A"),
        r"\Pr[\{X > 1\} \bigcap \{Y > 1\}] \le \Pr[X > 1]",
        r"\Pr[\bigcup_{k=1}^n |X_k| > t] \le \sum_{k=1}^n \Pr[|X_k| > t]",
        r"Let $x, y \in \mathbb{R}^d$. @ 2 (x - y)(x + y) \le 2 \|x\|^2",
        r"\mathbb{E}_{X, Y}[f(X, Y)] = \mathbb{E}_X[\mathbb{E}_Y[f(X, Y)]]",
        r"\mathbb{E}[X^2] = \sum_k k^2 \Pr[X = k]",
        r"\Pr[A] = \sum_k \Pr[A \mid X = k] \Pr[X = k]",
        r"Let $f(x) = x \ln x - x$. @ 2 f'(y) = 2 \ln y",
        r"Let $f(x) = x e^x$. @ f''(y) - f'(y) = e^y",
        r"f(b) - f(a) = \int_a^b f'(t) \, dt",
        r"\binom{t}{2} - 5 + 0 \cdot k = \Omega(t^2)",
        r"Let $c > 1$ be a constant. @ n \log c + 2 \log c = n \log c + O(1)",
        r"Let $t = 2x$ and $F(x) = \int_a^x f$. @ F(x) - F(c) = \int_a^x f - \int_a^c f",
    ],
)
def test_it_follows(text):
    assert finding(text, 4).status == "follows"


@pytest.mark.parametrize(
    "text",
    [
        r"\Pr[\exists v \in V: X_v > t] \le \sum_{v \in U} \Pr[X_v > t]",
        r"\Pr[E_1^c] = \Pr[E_1]",
        r"\sum_{e \in S} w_e^2 \le \sum_{e \in T} w_e^2",
        r"|A \cup B| = |A| + |B|",
        r"We use $\sum_{j=1}^n c_j$. @ \sum_{j \ne i} a_{ij} = \sum_{j \ne i} a_{ji}",
        r"\|x + y\|_{1/2} \le \|x\|_{1/2} + \|y\|_{1/2}",
        r"\|f + g\|_{L^1}^2 + \|f - g\|_{L^1}^2 = 2 \|f\|_{L^1}^2 + 2 \|g\|_{L^1}^2",
        r"\|f\|_{\mathcal{H}} = \|f\|_{L^2}",
        COMPLEX + r"@ x^{\mathrm{H}} y = y^{\mathrm{H}} x",
        COMPLEX + r"@ A^{\mathrm{H}} = A^\top",
        COMPLEX + r"@ \mathrm{tr}(A^{\mathrm{H}} B) = \mathrm{tr}(B^{\mathrm{H}} A)",
        COMPLEX + r"@ (zA)^{\mathrm{H}} = z A^{\mathrm{H}}",
        MATRICES + r"@ A A^\dagger A = A",
        ENTROPY + r"@ I(X; Y | Z) \le I(X; Y)",
        r"We work with differential entropy. @ h(X) \le h(X, Y)",
        r"Let $k, n > 0$. @ k \cdot O(n) = O(n)",
        r"Let $C, x > 0$. @ C x \lesssim x",
        r"1 + 2 + 4 + \dots + n = 3 + \sum_{i=4}^n i",
        r"a_1 - a_2 + \dots - a_{2n} = a_1 - \sum_{i=2}^{2n} a_i",
        MATRICES + r"@ \|A_n \cdots A_1 x\| = \|A_1 \cdots A_n x\|",
        r"\int_0^1 u = \frac12",
        r"We call $\mu$ a signed measure. @ \int_X f(x)^2 \, d\mu(x) \ge 0",
        r"We know $\frac{dy}{dx} = z$. @ \frac{d}{dx} (x y) = y",
        r"\sum_i (a_i + 1) = \sum_i a_i + \sum_j (b_j + 1) - \sum_j b_j",
        r"\max_{\hat w \in W} \hat w_1 = \hat w_1",
        r"\mathbb{E}[|Z|] = \mathbb{E}[Z]",
        r"We know $\Pr[Z \le 0] = p$. @ \mathbb{E}[\max(Z, 0)] = \mathbb{E}[Z]",
        "These are matrices. @" + blocks("A & 0", "0 & A") + blocks("B", "B") + "=" + blocks("BA", "BA"),
        r"\mathbb{E}_{X, Y}[f(X, Y)] = \mathbb{E}_X[\mathbb{E}_Z[f(X, Y)]]",
        r"\mathbb{E}[X] = \sum_{k=1}^n k \Pr[X = k]",
        r"\mathbb{E}[X Y] = \sum_k k Y \Pr[X = k]",
        r"Let $f(x) = x^2$ and $f'(x) = h(x)$. @ f'(y) + 1 = 2y + 1",
        r"Let $c > 1$ be a constant. @ n \log c + m = m + O(1)",
    ],
)
def test_it_stays_open(text):
    assert finding(text, 0.3).status == "open"
