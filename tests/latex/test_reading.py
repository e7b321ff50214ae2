import tomllib
from pathlib import Path

import pytest

from evoproof.errors import InputError
from evoproof.language import Claim, parse_formula
from evoproof.latex import parse_claim
from evoproof.search import decide

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))["case"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_labelled_case_is_read_as_it_means_or_refused(case):
    if case.get("ambiguous"):
        with pytest.raises(InputError, match=r"reads two ways; write .+ or .+"):
            parse_claim(case["latex"])
        return
    claim = parse_claim(case["latex"])
    read, meant = claim.show, parse_formula(case["means"], claim.types)
    assert (read.op, read.value, len(read.args)) == (meant.op, meant.value, len(meant.args))
    for ours, theirs in zip(read.args, meant.args, strict=True):
        if ours is not theirs:
            bounds = [f"{name} > 1" for name in ours.free]
            same = Claim.parse(**claim.to_json() | {"show": f"{ours} == {theirs}", "assume": bounds})
            assert decide(same).verdict == "proved"


READINGS = [
    (
        r"\|x+y\|^2 \le 2\|x\|^2 + 2\|y\|_2^2",
        "norm(x + y)^2 <= 2*norm(x)^2 + 2*norm(y)^2",
        {"vector": ["x", "y"]},
    ),
    (r"|\langle x, y\rangle| \le \|x\| \|y\|", "abs(dot(x, y)) <= norm(x)*norm(y)", {"vector": ["x", "y"]}),
    (r"||\lambda x|| \le x^\top y", "norm(lambda*x) <= dot(x, y)", {"vector": ["x", "y"]}),
    (r"||x| - |y|| \le |x||y|", "abs(abs(x) - abs(y)) <= abs(x)*abs(y)", {}),
    (
        r"f(x_{k+1}) \le \langle \nabla f(x_k), x_{k+1}\rangle",
        "f(x(k + 1)) <= dot(grad(f, x(k)), x(k + 1))",
        {"types": {"f": "vector -> real", "x": "real -> vector"}},
    ),
    (
        r"P(|X - E[X]| \ge k) \le \operatorname{Var}(X)/k^2",
        "Pr[abs(X - E[X]) >= k] <= Var[X]/k^2",
        {"random": ["X"]},
    ),
    (r"\mathbb{E}[X]^2 \le \mathbb{E} X^2", "E[X]^2 <= E[X^2]", {"random": ["X"]}),
    (r"\Pr\{X \ge M\} \le \mathbf{E}[X]/M", "Pr[X >= M] <= E[X]/M", {"random": ["X"]}),
    (
        r"\sum_{i=1}^n \frac1i = \ln n + O(1)",
        "sum(1/i, i, 1, n) - log(n) = O(1)",
        {"int": ["n"], "limit": "n"},
    ),
    (r"n \log_2 n \in \mathcal{O}(n^2)", "n*log2(n) = O(n^2)", {"limit": "n"}),
    (
        r"\sum_{i\in[n]} a_i b_i \le \sum_{1\le i\le n} a_i^2 \sum_{i=1}^n b_i",
        "sum(a(i)*b(i), i, 1, n) <= sum(a(i)^2, i, 1, n)*sum(b(i), i, 1, n)",
        {"int": ["n"], "function": ["a", "b"]},
    ),
    (r"\sum_{k \ge 0} x^k/k! = e^x", "sum(x^k/factorial(k), k, 0, inf) == exp(x)", {}),
    (r"(1-p)^T x \le 2^T y", "(1 - p)^T*x <= 2^T*y", {}),
    (r"H_n \le \ln n + 1", "harmonic(n) <= log(n) + 1", {"int": ["n"]}),
    (r"T(n) \le 2T(n/2) + np(1-p)", "T(n) <= 2*T(n/2) + n*p*(1 - p)", {"function": ["T"]}),
    (r"\log n / n \le \log n/\log\log n", "log(n)/n <= log(n)/log(log(n))", {}),
    (r"\sqrt[4]{abc} \le {a \over b} + {(a+b)}^2", "(a*b*c)^(1/4) <= a/b + (a + b)^2", {}),
    (r"\hat p \le p^* + x'_i + \bar{x}_n + p_{max}", "p_hat <= p_star + x_i' + x_bar_n + p_max", {}),
    (r"$ε^2 ≤ λ − 1\,000 + .5$", "epsilon^2 <= lambda - 1000 + 1/2", {}),
    (r"\min\{a,b\} \le \underbrace{\max(a, b)}_\text{big}", "min(a, b) <= max(a, b)", {}),
    (
        r"a &\le b && \text{(by Jensen)} \\ &< c \\ &\quad - d & \text{since } c>0 \\ &= f.",
        "a <= b < c - d == f",
        {"assume": ["c > 0"]},
    ),
    (r"x \le 1 \\ -x &\le 2", "x <= 1 and -x <= 2", {}),
    (r"\ln(1+x) \ge x/2, \quad 0 \le x \le 1", "log(1 + x) >= x/2", {"assume": ["0 <= x <= 1"]}),
    (r"x < y \quad \text{for $x \in [0,1)$ and $y>1$.}", "x < y", {"assume": ["0 <= x < 1", "y > 1"]}),
    (r"\forall a, b > 0: ab > 0", "a*b > 0", {"assume": ["a > 0", "b > 0"]}),
    (r"x > 1 \implies x^2 > x", "x^2 > x", {"assume": ["x > 1"]}),
    (r"k \le n, \quad k = 1, \dots, n", "k <= n", {"int": ["k"], "assume": ["1 <= k <= n"]}),
    (r"\sum_{1 \le k \le x} k \ge 0", "sum(k, k, 1, floor(x)) >= 0", {}),
    (r"\sum_{k \ge n/2} 2^{-k} \ge 0", "sum(2^(-k), k, ceil(n/2), inf) >= 0", {}),
    (r"x^2 + 1 \ge 1 \;\;\; (3)", "x^2 + 1 >= 1", {}),
    (r"P\{X \ge a\} \le E\{X\}/a", "Pr[X >= a] <= E[X]/a", {"random": ["X"]}),
    (r"X/\mathbb{E}X \le \mathbb{E}X \mathbb{E}Y", "X/E[X] <= E[X]*E[Y]", {"random": ["X", "Y"]}),
    (
        r"\Pr[X > 0] \le \mathbb{E}[X] \text{ for } X \in \mathbb{N}_0",
        "Pr[X > 0] <= E[X]",
        {"random": ["X"], "assume": ["X >= 0", "X == floor(X)"]},
    ),
    (r"\exp{(x)}^2 = e^{2x}. \quad \square", "exp(x)^2 == exp(2*x)", {}),
    (r"\forall t \in \mathbb{R}: \sum_{1 \le k \le t} 1 \ge t", "sum(1, k, 1, floor(t)) >= t", {}),
    (r"\Gamma(n+1) = n!", "Gamma(n + 1) == factorial(n)", {"int": ["n"]}),
    (r"\|x\|_1 \ge \|x\|_\infty", "norm(x, 1) >= norm(x, inf)", {"vector": ["x"]}),
    (r"\mathbb{E}[X | Y] \ge 0", "E[X | sigma(Y)] >= 0", {"random": ["X", "Y"]}),
    (r"\int_0^1 \sin t \, dt \le 1", "integral(sin(t), t, 0, 1) <= 1", {}),
    (r"c_+ \ge c_- C_1^2", "c_pos >= c_neg*C_1^2", {}),
    (r"\forall x, y \in \mathbb{R}^n: 2x \cdot (x+y) \ge 0", "dot(2*x, x + y) >= 0", {"vector": ["x", "y"]}),
    (r"\|x - \frac1L g\| \le \Gamma \|x\|", "norm(x - 1/L*g) <= Gamma*norm(x)", {"vector": ["g", "x"]}),
    (r"\sum_{0<i<n} -\ln i \le 0", "sum(-log(i), i, 1, n - 1) <= 0", {"int": ["n"]}),
    (r"\sum_{k>n} 2^{-k} \le 1", "sum(2^(-k), k, n + 1, inf) <= 1", {"int": ["n"]}),
    (r"\sum_{k>t} 2^{-k} \le 1", "sum(2^(-k), k, floor(t) + 1, inf) <= 1", {}),
    (r"\sum_{i=1}^3 e^{it} \ge 2 \times 0", "sum(exp(i*t), i, 1, 3) >= 2*0", {}),
    (r"a_{2n+1} \le a_{2(n+1)}", "a(2*n + 1) <= a(2*(n + 1))", {"function": ["a"]}),
    (r"x^2 = x \text{ for } x \in \{0,1\}", "x^2 == x", {"assume": ["x == 0 or x == 1"]}),
    (r"\Pr[X \in [a,b]] \ge \Pr[X \in (a,b)]", "Pr[a <= X <= b] >= Pr[a < X < b]", {"random": ["X"]}),
]


@pytest.mark.parametrize(("latex", "show", "keys"), READINGS)
def test_notation_is_read(latex, show, keys):
    found = parse_claim(latex).to_json()
    found.pop("real", None)
    assert found == {"show": show, **keys}


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"\ln 2n \le n", "two ways"),
        (r"\log n/k \le n", "two ways"),
        (r"\log (n-k)! \le n", "two ways"),
        (r"e^{-t/2n} \le 1", "two ways"),
        (r"g(x+1) \le 3", "two ways"),
        (r"2\frac12 > 1", "two ways"),
        (r"2^23 > 1", "two ways"),
        (r"x \le 1e-6", "two ways"),
        (r"OPT \le log x", "two ways"),
        (r"\Delta x \le 1", "two ways"),
        (r"\lg n \le n", "no meaning"),
        (r"H_n \le n", "two ways"),
        (r"x^T y \le 1", "two ways"),
        (r"\mathbb{E}(X-\mu)^2 \ge 0", "two ways"),
        (r"\prod_{i=1}^n x_i \cdot c \le 1", "two ways"),
        (r"\sum_{i=1}^n (a_i) + b_i \le 1", "two ways"),
        (r"|2|x|-1| \ge 0", "two ways"),
        (r"x \le 10,000", "one number or two"),
        (r"{a+b}^2 \ge 0", "braces do not print"),
        (r"(f+g)(x) \ge 0", "no meaning"),
        (r"w^{(t)} \ge 0", "two ways"),
        (r"x^+ \ge x", "positive part"),
        (r"f^{-1}(x) \ge 0", "several ways"),
        (r"\|Ax\| \le \|x\|", "unclear"),
        (r"1/2(n+1) > 0", "two ways"),
        (r"\log n (n+1) > 0", "two ways"),
        (r"\|x\|_A \ge 0", "no meaning"),
        (r"\mathbb{E}[x^2] \ge x", "what is random"),
        (r"\Pr[x > N] \le 1", "what is random"),
        (r"\mathrm{sd}(Z) \le \mathbb{E}[Z]", "usual meaning"),
        (r"g(Z) \le \mathbb{E}[Z]", "depend on the law"),
        (r"e^x = 1 + x + O(x^2)", "which name grows"),
        (r"T = O(n)", "which name grows"),
        (r"x = 1 + O(1/n) \lor x = 0", "read only in"),
        (r"R = x(1), y(1)", "no meaning"),
        (r"a \le b \\ (c+d)", "joined on by no sign"),
        (r"a \le b \quad w.p. \; 1-\delta", "two ways"),
        (r"n! \le 2^n \text{ for large } n", "may restrict it"),
        (r"a \le c \text{ for some } c", "part of the statement"),
        (r"X \overset{d}{=} Y", "no meaning"),
        (r"\frac{dy}{dx} \ge 0", "no meaning"),
        (r"a := b", "definition"),
        (r"p \le 5% + x", "comment"),
        (r"\input{secret} \le 1", "missing"),
        ("x + 1", "not a statement"),
        ("", "no formula"),
        ("{" * 10_000 + "x" + "}" * 10_000, "longer than"),
        ("(" * 200 + "x" + ")" * 200 + "<1", "nests deeper"),
        (r"\ln" * 3_000 + " x<1", "too deeply"),
        ("9" * 5_000 + ">1", "digits"),
    ],
    ids=lambda value: value[:30],
)
def test_doubtful_or_bad_latex_is_refused_with_the_reason(latex, reason):
    with pytest.raises(InputError, match=reason):
        parse_claim(latex)


def test_declarations_settle_what_notation_leaves_open():
    assert str(parse_claim(r"g(x+1) \le 3", function=["g"], real=["x"]).show) == "g(x + 1) <= 3"
    assert str(parse_claim(r"g(x+1) \le 3", real=["g", "x"]).show) == "g*(x + 1) <= 3"
    assert parse_claim(r"e^2 \ge 0", real=["e"]).show.args[0].op == "pow"
    assert str(parse_claim(r"p(1-q) \le 1", real=["q"], let={"p": "q/2"}).show) == "q/2*(1 - q) <= 1"
    with pytest.raises(InputError, match="not declared"):
        parse_claim(r"n \le m", int=["n"])


@pytest.mark.parametrize(
    "assumption",
    [
        r"\forall i \in [n]: a_i \ge 0",
        r"a_i \ge 0 \quad \forall i \in [n]",
        r"a_i \ge 0 \text{ for } i = 1,\dots,n",
        r"a_i \ge 0, \text{ for all $1 \le i \le n$.}",
    ],
)
def test_an_assumption_may_hold_for_every_index(assumption):
    claim = parse_claim(r"\sum_{i=1}^n a_i \ge 0", assume=[assumption])
    assert claim.to_json()["assume"] == ["all(a(i) >= 0, i, 1, n)"]


def test_a_first_value_belongs_to_the_sequence_that_a_later_assumption_shows():
    given = ["a_0 = 1", r"\forall t \in \mathbb{N}_0: a_{t+1} \le 2a_t", r"n \in \mathbb{N}"]
    claim = parse_claim(r"a_n \le 2^n a_0", assume=given)
    assert "a(0) == 1" in claim.to_json()["assume"]
    assert (claim.to_json()["function"], claim.to_json()["int"]) == (["a"], ["n"])


def test_assumptions_may_be_latex_or_claim_syntax():
    given = ["epsilon > 0", "np <= 1", r"p \in (0, \frac12]", "log(n) >= 1"]
    claim = parse_claim(r"\varepsilon np \le 1", assume=given, int=["n"], others_real=True)
    assert set(map(str, claim.assume)) == {"epsilon > 0", "n*p <= 1", "0 < p <= 1/2", "log(n) >= 1"}
    with pytest.raises(InputError, match=r"assume 2: .*two ways"):
        parse_claim(r"x \le 1", assume=["x > 0", "x < 1/2e"])
