"""The status of a link, and the premises that it may rest on."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoproof.errors import InputError
from evoproof.kernel import verify
from evoproof.language import Claim
from evoproof.latex.document.reading import read_text
from evoproof.reviewing.hints import read_hints
from evoproof.reviewing.judging import Reviewer

PREAMBLE = (
    r"\newtheorem{lemma}{Lemma} \newtheorem{assumption}{Assumption} \newtheorem{definition}{Definition}"
)


def reviewed(text):
    paper = read_text(f"{PREAMBLE}\n{text}")
    return Reviewer(paper, read_hints(paper)), paper.links


def last(text):
    reviewer, links = reviewed(text)
    return reviewer.judge(links[-1], 2)


def premises(text, place=-1):
    reviewer, links = reviewed(text)
    return [premise.formula for premise in reviewer.read(links[place]).premises]


def proof(statement, body):
    return rf"\begin{{lemma}} {statement} \end{{lemma}} \begin{{proof}} {body} \end{{proof}}"


@pytest.mark.parametrize(
    "text",
    [
        r"We have \[ (a + b)^2 = a^2 + 2ab + b^2 \]",
        r"We have \[ \mathbf{Adv}^{prf}_F(B) + d[X;Y|Z] = d[X;Y|Z] + \mathbf{Adv}^{prf}_F(B) \]",
        r"We have \[ \|x - y\|^2 = \|x\|^2 - 2 x^T y + \|y\|^2 \]",
        r"We have \[ a_1 + a_2 + \dots + a_n = \sum_{i=1}^n a_i \]",
        r"We have \[ \sum_i (a_i + b_i) = \sum_i a_i + \sum_i b_i \]",
        r"We have \[ 2n \log n - n \log n + O(\log n) = n \log n + O(\log n) \]",
        r"Define $\langle u, v \rangle_A = u^\top A v$. Then \[ \langle x, y \rangle_A = x^\top A y \]",
        r"We have \[ \sum_{i,j=1}^n a_i a_j = \sum_{n \ge i \ge 1} \sum_{j \in [n]} a_i a_j \]",
        r"Define $g(t) = t^2 + c$. Then \[ g(1) - g(0) = 1 \]",
        r"The update is \[ x^{(k+1)} = x^{(k)} - \eta v^{(k)}. \] Hence \[ x^{(t)} - x^{(t+1)} ="
        r" \eta v^{(t)} \]",
        r"\begin{algorithm} \State $w_{t+1} \gets w_t - g_t$ \end{algorithm}"
        + proof("It converges.", r"\[ \|w_{s+1} - w_s\| = \|g_s\| \]"),
        r"\begin{assumption} For all $t$, $\|g_t\| \le G$. \end{assumption}"
        + proof("It converges.", r"\[ \|g_k\| + 1 \le G + 1 \]"),
        r"\begin{lemma}\label{l} For all $x > 0$, \[ h(x) \le x. \] \end{lemma}"
        + proof("Let $a > 1$. Then $h(a) < 2a$.", r"By Lemma \ref{l}, \[ h(a) + 1 \le a + 1 \]"),
        proof("Let $a > 1$. Then $b > 0$.", r"\[ a^2 \ge a \]"),
        proof("Let $a > 2$. Then $b > 0$.", r"\[ a^2 \ge 2a \]").replace("lemma", "theorem"),
        proof("It holds.", r"\[ c + r \le c + 2k \] since $r \le 2k$."),
        proof("It holds.", r"Case 1: $x > 2$. Here \[ x^2 > 2x \]"),
        r"Let \[ F = \begin{cases} p & k \le l \\ q & \text{otherwise.} \end{cases} \] If $k > l$"
        r" then \[ 2F = 2q \]",
    ],
)
def test_a_right_link_follows_with_a_proof_that_the_kernel_accepts(text):
    finding = last(text)
    assert finding.status == "follows"
    assert verify(Claim.parse(**finding.claim), finding.certificate).verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"We have \[ \mathrm{s}(p) = s(p) \]",
        "Let $A, B \\subset G$ be finite sets.\n\nThen \\[ \\lvert A+B \\rvert \\le \\lvert A"
        " \\rvert + \\lvert B \\rvert \\]",
        r"Let \[ F = p \text{ if } k \le l \text{ and } F = q \text{ if } k > l. \] Then \[ p = q \]",
        r"Let \[ F = p \text{ if } k \le l \text{ and } q \text{ if } k > l. \] Then \[ F = p + 0 \]",
        r"We use matrices. We have \[ PQ = QP \]",
        r"Let $z \in \mathbb{C}$. Then \[ |z|^2 = z^2 \]",
        r"Let $x, y \in \mathbb{C}^n$. Then \[ \langle x, y \rangle = \langle y, x \rangle \]",
        r"We have \[ \|x\|_* \ge 0 \text{ and } \|x + y\|^2 + \|x - y\|^2 = 2\|x\|^2 + 2\|y\|^2 \]",
        r"We have \[ \mathbb{E}[g_t^2] = \mathbb{E}[g_t]^2 \]",
        r"We have \[ \mathbb{E}[w_t g_t] = w_t \mathbb{E}[g_t] \]",
        r"We have \[ \mathbb{E}_t[X] = \mathbb{E}_s[X] \]",
        r"We have \[ \mathbb{E}_{x \sim P}[f(x)] = \mathbb{E}_{x \sim Q}[f(x)] \]",
        r"If $X > 2$ then \[ \Pr[X > 2] = 1 \]",
        r"We have \[ \sum_{x \in S} x_1 y = x_1 \sum_{x \in S} y \]",
        r"Let $u = a_i + 1$. Then \[ \sum_{i=1}^3 u = 3u \]",
        r"We have \[ \sum_{i \in S} a_i = \sum_{i \in T} a_i \]",
        r"We have \[ \sum_i a_i + b_i = b_i + \sum_i a_i \]",
        r"We have \[ \operatorname{argmax}_x f(x, k) = \operatorname{argmax}_x f(x, k+1) \]",
        r"We have \[ \frac{d y}{d t} = \frac{y}{t} \]",
        r"We have \[ O(n) - O(n) = 0 \]",
        r"We have $a = O(1)$, and so $b = O(1)$. Thus \[ a = b \]",
        r"We have \[ 1 + 3 + \dots + (2n - 1) = 1 + \sum_{i=3}^{2n-1} i \]",
        r"We have \[ X + Y \overset{d}{=} 2X. \] Thus \[ Y = X \]",
        r"We have $p_i^0 = q$. Thus \[ p_i^{n+1} = p_i^n p_i^1 \]",
        r"This takes many bits: for $x \ge 1$, \[ \log x \le x - 1 \]",
        r"We have $a > 1$ and $a < 0$. Thus \[ b^2 < a - 1 \]",
        r"We claim that \[ a \le b. \] We have \[ a + 1 \le b + 1 \]",
        r"We have \[ a \le c. \] Indeed, \[ a = b \le c \]",
        r"We have \[ a \le b, \] since $a \le b$.",
        r"For every $\epsilon > 0$ there exists $N$ such that $a_N < \epsilon$. Thus \[ a_N \le 0 \]",
        proof(r"We have \[ a \le b. \]", r"\[ a + 1 \le b + 1 \]"),
        proof(r"If $a > 2$ then $b > 0$. If $a < 0$ then $b < 0$.", r"\[ a^2 \ge 2a \]"),
        proof(
            "It holds.",
            r"Case 1: $x > 2$. Here all is well." + "\n\n" + r"Case 2: $y > 0$. Here \[ x^2 > 2x + y - y \]",
        ),
        proof("It holds.", r"Suppose $b = 0$. Then $c = 0$, a contradiction. Thus \[ b + c = 0 \]"),
        proof("It holds.", r"Setting $k = 2$ gives $b < 1$. In any case \[ k^2 = 2k \]"),
        proof("It holds.", r"There are two cases: $k > 2$ and $k \le 2$. Now \[ k^2 > 2k \]"),
        proof("It holds.", r"We bound the probability that $X > t$. Now \[ X + 1 > t + 1 \]"),
        proof("It holds.", r"We have $a \le b$ up to constants. Thus \[ a + 1 \le b + 1 \]"),
        proof("It holds.", r"We have \[ a_T = 2. \] Thus \[ a_1 = 2 \]"),
        proof(r"The method outputs $x$ such that $f(x) \le c$.", r"\[ f(x) + 1 \le c + 1 \]"),
        proof(r"The solution is given by $x = 2$.", r"\[ x^2 = 4 \]"),
        proof(r"We have \[ a \le b. \]", r"\[ a + 1 \le b + 1 \]").replace("lemma", "theorem"),
        r"Let $\tau$ be a stopping time. We have \[ \mathbb{E}[\tau X] = \tau \mathbb{E}[X] \]",
        r"Let $\|\cdot\|$ be any norm. Then \[ \|x\|^2 = \langle x, x \rangle \]",
        r"Let $X = \sum_{i=1}^3 C_i$. Then \[ \mathbb{E}[X^2] = \mathbb{E}[X]^2 \]",
        r"We write \[ p \le q \] to mean that one lies in the other. Thus \[ p + 1 \le q + 1 \]",
        r"We have \[ \mathbb{I}[X : Y] \le 1 + \mathbb{I}[X : Z] \]",
        r"We have $a_i = b_i + 1$. Thus \[ D[(a_i)_{i=1}^n] = D[(b_i + 1)_{i=1}^n] \]",
        r"We have \[ (AB)^{-1} = A^{-1}B^{-1} \]",
        proof("It holds.", r"By induction, assume $a_k \le 1$. Then \[ a_{k+1} \le 1 \]"),
        proof("It holds.", r"Let $c = 2$. All is well.") + proof("It holds too.", r"\[ c^2 = 4 \]"),
        r"\begin{definition} We call $h$ small if \[ h(0) = 0. \] \end{definition}"
        + proof("It holds.", r"\[ 2h(0) = 0 \]"),
        r"\begin{lemma}\label{l} For all $x > 1$, \[ h(x) = x. \] \end{lemma}"
        + proof("It holds.", r"By Lemma \ref{l}, \[ h(1/2) = 1/2 \]"),
    ],
)
def test_a_link_that_a_misreading_would_prove_is_open(text):
    assert last(text).status == "open"


@pytest.mark.parametrize(
    "limit",
    [
        r"_{(i,j) \in S}",
        r"_{\lvert S \rvert = k}",
        r"_{\lfloor s \rfloor + 1}^\infty",
        r"_{\substack{i < j \\ j < n}}",
    ],
)
def test_a_sum_with_any_limits_is_read(limit):
    assert last(rf"We have \[ \sum{limit} 1 \le n \]").status == "open"


def test_a_fault_in_one_display_costs_no_other():
    reviewer, links = reviewed(r"We have \[ (a + b = c \] and \[ 2 < 3 \]")
    assert [reviewer.judge(link, 2).status for link in links] == ["unread", "follows"]


def test_each_row_of_an_implication_is_a_link():
    text = r"\begin{align*} (a+b)^2 &= a^2+b^2 \\ \implies (a+b)^2 - b^2 &= a^2 \end{align*}"
    reviewer, links = reviewed(text)
    first, second = (reviewer.judge(link, 2) for link in links)
    assert (first.status, second.status) == ("suspect", "follows")
    assert [premise.formula for premise in second.premises] == ["(a + b)^{2} = a^{2} + b^{2}"]


def test_a_letter_has_its_own_type_in_each_chapter():
    text = r"""\chapter{One} Let $L > 0$ and $M$ be constants. Then \[ LM = ML. \]
    \chapter{Two} Let $L$ and $M$ be matrices. Then \[ LM = ML. \]"""
    reviewer, links = reviewed(text)
    assert [reviewer.judge(link, 2).status for link in links] == ["follows", "open"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"Define \[ a = b + c \]", "a definition"),
        (r"Here \[ a := b + c \]", "a definition"),
        (r"Suppose that \[ a \le b \]", "a supposition"),
        (r"Choose $N$ such that \[ a_N < b \]", "a supposition"),
        (r"It remains to show that \[ a \le b \]", "what is to be shown"),
        (r"By \cite{smith}, \[ a \le b \]", "a quoted result"),
        (r"\begin{lemma} \[ a \le b \] \end{lemma}", "part of a statement"),
    ],
)
def test_a_link_with_nothing_to_check_is_given(text, reason):
    finding = last(text)
    assert (finding.status, finding.reason) == ("given", reason)


def test_the_second_link_of_a_definition_is_a_deduction():
    assert last(r"Let \[ a = b + b = 2b \]").status == "follows"


def test_a_link_that_needs_a_sign_is_conditional():
    finding = last(r"We have \[ \eta \|g\| + 1 \ge 1 \]")
    assert (finding.status, finding.conditions) == ("conditional", [r"\eta \ge 0"])


def test_an_open_link_says_what_is_left_and_its_hint_closes_it():
    display = r"We have \[ c + \sum_{t=1}^T \frac{h(t)}{2} \le c + \sum_{t=1}^T \frac{G}{2} \]"
    finding = last(display)
    assert (finding.status, finding.left) == ("open", r"h(t) \le G")
    assert last(f"% evoproof: {finding.hint}\n{display}").status == "follows"


def test_a_link_never_rests_on_a_later_one():
    assert premises(r"We have \[ a \le b. \] We also have \[ a + 1 \le b. \]", 0) == []


def test_a_lemma_that_rests_on_the_theorem_is_no_premise_of_its_proof():
    text = r"""\begin{lemma}\label{a} We have \[ p \le q. \] \end{lemma}
    \begin{proof} By Lemma \ref{b}, \[ p \le q + 0 \] \end{proof}
    \begin{lemma}\label{b} We have \[ p + 1 \le q + 1. \] \end{lemma}
    \begin{proof} USE \end{proof}"""
    assert premises(text.replace("USE", "Plain."), 1) == [r"p + 1 \le q + 1"]
    assert premises(text.replace("USE", r"This is Lemma \ref{a}."), 1) == []


def test_only_the_nearest_update_rule_is_in_force():
    text = r"""\section{One} The update is \[ x_{k+1} = x_k + 1. \]
    \section{Two} The update is \[ x_{k+1} = 2 x_k. \]"""
    assert premises(text + proof("It grows.", r"\[ x_{t+1} \ge x_t \]")) == [
        r"x_{t + 1} = 2 x_{t}",
        r"\forall k: x_{k + 1} = 2 x_{k}",
    ]


def test_a_theorem_that_cites_its_assumptions_has_no_others():
    text = r"""\begin{assumption}\label{a} $p < 1$. \end{assumption}
    \begin{assumption}\label{b} $p > 2$. \end{assumption}
    \begin{lemma} Under Assumption \ref{b}, all is well. \end{lemma}"""
    assert premises(text + proof(r"Let Assumption \ref{a} hold.", r"\[ p \le 3 \]")) == ["p < 1"]


@pytest.mark.parametrize(
    ("hint", "text", "status"),
    [
        ("type P, Q: real", r"We use matrices. We have \[ PQ = QP \]", "follows"),
        ("type a, b: matrix", r"We have \[ ab = ba \]", "open"),
        ("type c: random", r"We have \[ \mathbb{E}[cX] = c \mathbb{E}[X] \]", "open"),
        ("read x^k as index", r"We have \[ x^{k} x^{j} = x^{j+k} \]", "open"),
        ("read g(x) as product", r"We have \[ g(x) = xg \]", "follows"),
        (r"read \log as base 2", r"We have \[ \log 8 = 3 \]", "follows"),
        (r"assume a_i \le 1 \quad \forall i", r"We have \[ a_k + a_{k+1} \le 2 \]", "follows"),
        (
            "use far",
            r"We have \[ a \le b + 1 \] \begin{lemma} \[ \label{far} a \le b \] \end{lemma}",
            "follows",
        ),
        ("dismiss", r"\[ a \le b \]", "given"),
    ],
)
def test_a_hint_changes_the_status(hint, text, status):
    statuses = []
    for comment in ("", f"% evoproof: {hint}\n"):
        reviewer, links = reviewed(comment + text)
        statuses.append(reviewer.judge(links[0], 2).status)
    assert statuses[0] != statuses[1] == status


@pytest.mark.parametrize("hint", ["type x: tensor", "read x as nothing", "assume x", "use nowhere"])
def test_a_hint_without_a_meaning_is_refused_with_its_place(hint):
    with pytest.raises(InputError, match=r"paper\.tex:2"):
        reviewed(f"% evoproof: {hint}\n\\[ a \\le b \\]")


PIECES = (
    r"x n i f A e E P O 1 2 , : & \\ ( ) [ ] \{ \} | \| ^ _ ' ! + - / = < \le \in := \to \sim \cdot \frac"
)
PIECES += r" \sqrt \log \sum \int d \max \lim \Pr \mathbb{E} \hat \nabla \top \dots \infty \implies \cup"
PIECES += r" \sum_{i=1}^n x_i f(x) \langle \rangle \mathbb{R} \forall \text{if} \mathbf{x} _{x} ^{T} {} \mid"
FORMULAS = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=7).map(" ".join)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(FORMULAS, FORMULAS, FORMULAS)
def test_no_formula_crashes_the_reading_and_every_claim_reads_back(supposed, left, right):
    reviewer, links = reviewed(rf"Let ${supposed}$ and ${left} = {right}$. Then \[ {left} \le {right} = x \]")
    for link in links:
        if claim := reviewer.read(link).claim:
            assert Claim.parse(**claim).to_json() == claim
