"""A slip is pointed out with its edit, and a step that merely lacks a premise never is."""

import pytest

from evoproof.kernel import verify
from evoproof.language import Claim
from evoproof.reviewing.rewriting import with_edit
from tests.review.test_statuses import last, proof, reviewed

VECTORS = r"Let $x, y, x^* \in \mathbb{R}^d$ and $\eta > 0$."
DESCENT = r"Let $x_t, g_t, x^* \in \mathbb{R}^d$, $\eta > 0$ and $x_{t+1} = x_t - \eta g_t$."
SMOOTH = r"Let $f : \mathbb{R}^d \to \mathbb{R}$ be $L$-smooth, and $x, y \in \mathbb{R}^d$."


def step(statement, display):
    return proof(statement, rf"We have \[ {display} \]")


@pytest.mark.parametrize(
    ("statement", "printed", "meant"),
    [
        ("", "(a + b)^2 = a^2 + 3 a b + b^2", "(a + b)^2 = a^2 + 2 a b + b^2"),
        ("", "(a + b)^2 = a^2 + b^2", "(a + b)^2 = a^2 + b^2 + 2 b a"),
        ("", r"\sum_{i=1}^n i = \frac{n (n - 1)}{2}", r"\sum_{i=1}^n i = \frac{n (n + 1)}{2}"),
        (
            VECTORS,
            r"\|x - y\|^2 = \|x\|^2 + 2 \langle x, y \rangle + \|y\|^2",
            r"\|x - y\|^2 = \|x\|^2 - 2 \langle x, y \rangle + \|y\|^2",
        ),
        (
            DESCENT,
            r"\|x_{t+1}\|^2 = \|x_t\|^2 - 2 \eta \langle g_t, x_t \rangle + \eta \|g_t\|^2",
            r"\|x_{t+1}\|^2 = \|x_t\|^2 - 2 \eta \langle g_t, x_t \rangle + \eta^2 \|g_t\|^2",
        ),
        (VECTORS, r"\|x + y\| \ge \|x\| + \|y\|", r"\|x + y\| \le \|x\| + \|y\|"),
        (VECTORS, r"\|x + y\| = \|x\| + \|y\|", r"\|x + y\| \le \|x\| + \|y\|"),
        (
            VECTORS,
            r"\langle x, y \rangle \le \frac{1}{4} (\|x\|^2 + \|y\|^2)",
            r"\langle x, y \rangle \le \frac{1}{2} (\|x\|^2 + \|y\|^2)",
        ),
        (
            SMOOTH,
            r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{4} \|y - x\|^2",
            r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2",
        ),
        (
            "",
            r"(\nabla f(x) \cdot \nabla f(y))^2 = |\nabla f(x)|^2 |\nabla f(y)|^2",
            r"(\nabla f(x) \cdot \nabla f(y))^2 \le |\nabla f(x)|^2 |\nabla f(y)|^2",
        ),
        (
            "",
            r"\sum_{u \in U} 3 (w_u + 1) = 2 \sum_{u \in U} (1 + w_u)",
            r"\sum_{u \in U} 3 (w_u + 1) = 3 \sum_{u \in U} (1 + w_u)",
        ),
        (r"Let $S_n = \sum_{i=1}^n a_i$.", "S_{n+1} = S_n + a_n", "S_{n+1} = S_n + a_{n+1}"),
    ],
)
def test_a_slip_is_mended_as_the_author_meant(statement, printed, meant):
    reviewer, links = reviewed(step(statement, printed))
    found = reviewer.judge(links[-1], 2)
    assert found.status == "suspect"
    assert verify(Claim.parse(**found.claim), found.certificate).verdict == "refuted"
    assert verify(Claim.parse(**found.corrected), found.corrected_certificate).verdict == "proved"
    right, own = reviewed(step(statement, meant))
    assert with_edit(links[-1], found.edit, reviewer.steps.context) == right.problem(own[-1]).link


@pytest.mark.parametrize(
    ("statement", "display"),
    [
        ("", r"a + b \le a + c"),
        ("", r"x_{t+1} \le x_t"),
        ("", r"\eta^2 L u \le \eta u"),
        ("", r"n + 3 \le 2 n"),
        (r"Let $n \ge 2$.", r"n + 7 \le 2 n"),
        ("", r"\frac{1}{1 - \epsilon} \le 1 + 2 \epsilon"),
        ("", r"C n + C n \le C n"),
        ("", r"\sum_{i=1}^n p_i (u + v) = u + v"),
        ("", r"\sum_{i=0}^n a_i = \sum_{i=1}^n a_i"),
        ("", r"g(-u) + g(u) = 2 g(u)"),
        ("", r"|u - v| + v = u"),
        ("", r"\log(4 u) = 2 + \log u"),
        ("", r"\max(u, v) + u = 2 u"),
        ("", r"\mathbb{E}[(X + 1)^2] = 3 \mathbb{E}[X] + 1"),
        ("", r"\mathbb{E}[2 X Y] = 2 \mathbb{E}[X] \mathbb{E}[Y]"),
        ("", r"\mathrm{Var}[X] = \mathbb{E}[X^2]"),
        ("", r"\mathbb{E}[X_1 + X_2] = 2 \mathbb{E}[X_1]"),
        ("", r"\Pr[A \cup B] = \Pr[A] + \Pr[B]"),
        ("", r"\mathbb{E}[(X + Y)^2] \le \mathbb{E}[X^2] + \mathbb{E}[Y^2]"),
        (VECTORS, r"\|x + y\|^2 = \|x\|^2 + \|y\|^2"),
        (VECTORS, r"\|x - y\|^2 \le 0"),
        ("", "|u_n - 0| = u_n"),
        (r"Let $\gamma_0 = \mu$.", r"\gamma_k = (1 - \alpha_k) \mu + \alpha_k \mu"),
        ("Let $M_1 = g(u)$.", "g(u) = 1"),
        ("Let $Z$ be a random variable.", "Z^2 \\ge |Z - u|"),
        ("", "|f(u) - 0| = |u|"),
        ("Let $y_{k+1} = x_k - s v_k$ for all $k$.", "y_k = x_k - s v_k"),
        ("", "a_j = a_j + b_j = a_{j+1}"),
        ("", r"u_k v_k - u_k w_k = |u_k| v_k + |u_k| w_k"),
        (r"Let $\eta_t = 2/(t + 2)$.", r"(1 - \eta_t) u + v = (1 - 1) u + v"),
        ("All sums are taken modulo $10$.", "5 + 7 = 2"),
        (r"Let $a, b \in \mathbb{F}_2$.", "(a + b)^2 = a^2 + b^2"),
        ("", "(1 + i)^2 = 2 i"),
        ("", "t = 2 t"),
        ("", r"2 \frac{1}{2} = \frac{5}{2}"),
        ("", r"\log 1000 = 3"),
        (r"Let $g(u) + g(v) \le g(w)$.", r"2 (g(u) + g(v)) \le g(w)"),
        ("All logarithms are in base 2.", r"\log(u e^{-v}) = \log u - v"),
        ("Let $v = 0$.", "u w = v"),
        ("", r"\sum_{i=1}^n (a_i - a_{i-1}) = \sum_{i=1}^n a_i - \sum_{i=1}^{n-1} a_i"),
        (r"Let $\eta < 1/\beta$ and $u = \eta v$, where $u > 0$.", r"\eta v \le \eta \beta u"),
        (DESCENT, r"\|x_{t+1} - x^*\| \le \|x_t - x^*\|"),
        (DESCENT, r"\eta^2 \|g_t\|^2 \le \eta^2 G^2"),
    ],
)
def test_a_step_that_an_unseen_premise_would_save_is_no_suspect(statement, display):
    assert last(step(statement, display)).status in ("open", "conditional")


def test_a_step_towards_a_contradiction_is_no_suspect():
    body = r"Suppose not. Then \[ u^2 + 1 < 2 u, \] {}"
    assert last(proof("", body.format("a contradiction."))).status == "open"
    assert last(proof("", body.format("as we wanted.").replace("Suppose not.", ""))).status == "suspect"


def test_the_counterexample_meets_the_hypotheses():
    found = last(step(r"Let $a \ge 7$ and $b = a + 5$.", "(a + b)^2 = a^2 + 3 a b + b^2"))
    a, b = (int(found.witness[name]) for name in "ab")
    assert a >= 7
    assert b == a + 5
    assert [value.value for value in found.values[-2:]] == [str((a + b) ** 2), str((a + b) ** 2 + a * b)]


def test_a_variant_of_an_earlier_rule_is_no_suspect():
    assert last(r"We have \[ u_t + v_t = w_t. \] Thus \[ u_t + v_t = 2 w_t \]").status == "open"


def test_a_statement_that_differs_from_its_proof_is_suspect():
    statement = r"Let $0 \le u \le G$ and $r = (u + u)^2$. Then \[ r \le 2 G^2. \]"
    reviewer, links = reviewed(proof(statement, r"We have \[ r = 4 u^2 \le 4 G^2. \]"))
    assert reviewer.judge(links[0], 2).edit.new.count("4") == 1


def test_a_rough_model_does_not_end_the_search_for_a_proof():
    assert last(step("", r"\int_0^{40} 2 u e^{-u^2} du = 1 - e^{-1600}")).status == "follows"


def test_wrong_arithmetic_needs_no_edit():
    found = last(step("", r"17 \cdot 23 + 5^3 = 7 \cdot 11"))
    assert found.status == "suspect"


def test_a_rounded_decimal_is_no_slip():
    assert last(step("", r"\ln 2 = 0.693")).status == "open"
