"""Notation whose nearest reading is not what the author says."""

import pytest

from evoproof.errors import InputError
from evoproof.latex import parse_claim
from evoproof.search import decide


def read(latex, **keys):
    claim = parse_claim(latex, **keys)
    return " | ".join(map(str, [claim.show, *claim.assume]))


SETTINGS = [
    r"\text{ # }",
    r"\text{#}",
    r"\mbox{ # }",
    r"\textrm{#}\,",
    r"\mathrm{\ #\ }",
    r"\;\mathrm{#}\;",
    r"{\rm ~#~}",
    r"\operatorname{#}",
    r"\quad\text{#}\quad",
    r"\quad\mathit{#}\quad",
    r", \text{# }",
    r"&& \text{#} &&",
    r"\\ \text{#}\ ",
]


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("second", [r"x \ge 0", r"-x \ge 0", r"(x) \ge 0"])
def test_no_unknown_word_joins_two_relations(setting, second):
    for word in ("therefore", "unless", "except", "but", "while", "Whereas", "donc", "only if"):
        with pytest.raises(InputError):
            parse_claim(rf"x^2 \ge 0 {setting.replace('#', word)} {second}")


@pytest.mark.parametrize(
    ("latex", "reading"),
    [
        (r"x^2 \ge 0 \text{ implies } x \ge 0", "x >= 0 | x^2 >= 0"),
        (r"x^2 \ge 0 \quad\text{implies}\quad x \ge 0", "x >= 0 | x^2 >= 0"),
        (r"\text{If } x > 1, \text{ then } x^2 > x", "x^2 > x | x > 1"),
        (r"x > 0 \text{ or } x \le 0", "x > 0 or x <= 0"),
        (r"\text{ALG} \;\le\; 2\,\text{OPT} - 1 \le x_{\text{max}}", "ALG <= 2*OPT - 1 <= x_max"),
        (r"\text{cost} - 1 \le 2\,\mathrm{cost} + {\rm OPT} y", "cost - 1 <= 2*cost + OPT*y"),
        (r"\mathrm{cost}(y) \le 2 \operatorname{cost}(x) \le b", "cost(y) <= 2*cost(x) <= b"),
        (r"f(x) \le g(x), \quad x > 0", "f(x) <= g(x) | x > 0"),
        (r"f(x) \le 1 \quad (x > 0)", "f(x) <= 1 | x > 0"),
        (r"f(x) \le 1 \quad (\text{for } x > 0)", "f(x) <= 1 | x > 0"),
        (r"f(x) \le 1 \tag{if $x > 0$}", "f(x) <= 1 | x > 0"),
        (r"a + b \ge \sqrt{ab}, \quad a, b \ge 0", "a + b >= sqrt(a*b) | a >= 0 | b >= 0"),
        (r"a + b \ge \sqrt{ab} \quad (a, b \ge 0)", "a + b >= sqrt(a*b) | a >= 0 | b >= 0"),
        (r"x^2 \le 1, \quad x^2 \le x", "x^2 <= 1 and x^2 <= x"),
        (r"e^x \ge 1 + x, \quad x \le e^x", "exp(x) >= 1 + x and x <= exp(x)"),
        (r"e^x \ge 1 + x. \quad x > 5", "exp(x) >= 1 + x and x > 5"),
        (r"x^3 \le x^2, \quad |x| < 1", "x^3 <= x^2 | abs(x) < 1"),
        (r"ab \le 1 \text{ for } a, b > 0 \text{ with } a + b = 1", "a*b <= 1 | a > 0 | b > 0 | a + b == 1"),
        (r"\forall x > 0: \forall y > 0: xy > 0", "x*y > 0 | x > 0 | y > 0"),
        (r"\forall x > 0: x \ne 1 \implies x^2 \ne x", "x^2 != x | x > 0 | x != 1"),
        (r"x^2 \ge x \quad \text{(since $x \ge 1$)}", "x^2 >= x | x >= 1"),
        (r"e^x > x \quad \text{(by $1 + x \le e^x$)}", "exp(x) > x"),
        (r"e^x > x \quad \text{(Bernoulli)}", "exp(x) > x"),
        (r"[a+b]^2 \ge 2[a+b] - [a-b]", "(a + b)^2 >= 2*(a + b) - (a - b)"),
        (r"1/[n(n+1)] \le \exp\{n\}", "1/(n*(n + 1)) <= exp(n)"),
        (r"\sum_{i \in [n]} [i + 1] \le \mathbb{E}[X]", "sum(i + 1, i, 1, n) <= E[X]"),
        (r"n2^n \ge n", "n*2^n >= n"),
        (r"x > 0 \text{ for } 2x \in \mathbb{N}", "x > 0 | 2*x >= 1 | 2*x == floor(2*x)"),
        (r"\sum_{j=1}^n U_{1j} = \sum_{j=1}^n U_{j1}", "sum(U(1, j), j, 1, n) == sum(U(j, 1), j, 1, n)"),
        (r"x &\le 1 & y &\le 3 \\ &\le 2 & &\le 4", "x <= 1 <= 2 and y <= 3 <= 4"),
        (r"\mathrm{s}(p) = s(p)", "s(p) == s_2(p)"),
        (r"x^\frac{1}{2} \ge 0", "x^(1/2) >= 0"),
        (r"\sqrt[3]{-8} = -2", "-8^(1/3) == -2"),
        (r"\sqrt[3]{x} < 1", "max(x, 0)^(1/3) - max(-x, 0)^(1/3) < 1"),
        (r"\sqrt[3]{n-1} < n \text{ for } n \ge 1", "(n - 1)^(1/3) < n | n >= 1"),
        (r"\sqrt[n]{n} \le \sqrt[n]{n!} + \sqrt[4]{x}", "n^(1/n) <= factorial(n)^(1/n) + x^(1/4)"),
        (r"\sum_{i=1}^n \sqrt[3]{i} = O(\sqrt[3]{n^5})", "sum(i^(1/3), i, 1, n) = O((n^5)^(1/3))"),
    ],
)
def test_the_authors_reading_is_kept(latex, reading):
    assert read(latex) == reading


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"x^2 \ge 0 \text{ iff } x \ge 0", "several statements"),
        (r"x^2 \ge 0 \;\text{always}", "the word 'always'"),
        (r"\text{not } -x > 0", "the word 'not'"),
        (r"x > 0 \quad \text{false}", "may restrict"),
        (r"x > 0 \text{ or } x < 0 \text{ and } y > 0", "add brackets"),
        (r"0 \le a, b \le 1", "two ways"),
        (r"1 \ge a, b, c \ge 0", "two ways"),
        (r"0 \le f(x), g(x) \le 1", "two ways"),
        (r"x < 1 \text{ for } 0 < a, b, x < 1", "two ways"),
        (r"\eta \le 1, \quad \eta \le 1/2.", "two ways"),
        (r"2 \eta L \le 1, \quad \eta \in (0, 1)", "two ways"),
        (r"f(x) \le 1, \quad y \le 1", "two ways"),
        (r"f(x) \le g(x), \quad x > 0, \quad f(x) \ge 0", "two ways"),
        (r"f(x) > 0 \text{ for } x > 0 \text{ and } f(x) < 0 \text{ for } x < 0", "two ways"),
        (r"y \le 1 \text{ if } x > 0, y \le 2 \text{ if } x < 0", "two ways"),
        (r"\forall x > 0, f(x) \le g(x), \quad y > 0", "two ways"),
        (r"x > 0: e^x > 1", "two ways"),
        (r"x > 0 \; y > 0", "only a space"),
        (r"x > 0 \text{ and } y > 0 \implies xy > 0", "how far the arrow"),
        (r"x > 1 \implies", "nothing follows"),
        (r"e^x > x \text{ (by convexity) } \ge 5", "comes after the words"),
        (r"e^x > x \text{ by convexity, and } x \ge 5", "may restrict"),
        (r"e^x > x \text{ by convexity} \implies x \le 0", "part of the statement"),
        (r"(-1)^n = 1 \quad \text{(n even)}", "may restrict"),
        (r"(-1)^n = 1 \text{ for } n \text{ even}", "not a condition"),
        (r"x > 1 \text{ if } A", "may restrict"),
        (r"k \le 1 \text{ for } k = n, \dots, 1", "count down"),
        (r"\sum_{i=1}^n a_i \ge 0 \text{ for } a_i \ge 0", "for every i"),
        (r"\{x\} < 1", r"x - \\lfloor x \\rfloor for the fractional part"),
        (r"[x] \ge x", r"\\lfloor x \\rfloor for the integer part"),
        (r"[x]^2 \ge 0", "integer part"),
        (r"\left[\frac n2\right] \le n", "integer part"),
        (r"2[n/2] = n", "integer part"),
        (r"[x + 1/2] > x", "integer part"),
        (r"-[-x] = x", "integer part"),
        (r"[\sqrt n] \le n", "integer part"),
        (r"\sqrt[n]{x} \le 1", "depends on the degree"),
        (r"\sqrt[3]{" * 30 + "x" + "}" * 30 + "<1", "other roots"),
        (r"x_{(1)} \le x_1", "rank or an index"),
        (r"n^{\underline{k}} \le n^k", "falling or rising"),
        (r"x^2 \ge 0 \; for \; 2x \ge 0", "only a space"),
        (r"xy > 0 \text{ for } x \text{ and } y > 0", "not a condition"),
        (r"a \le b \quad (\text{OPT} + 1)", "not a statement"),
        (r"\operatorname{sgn}(x) x \ge 0", "usual meaning"),
        (r"a \operatorname{mod} 2 \le 1", "usual meaning"),
        (r"x1 + x2 = 3x", "two ways"),
        (r"n != 1", "two ways"),
        (r"\sqrt16 = 4", "two ways"),
        (r"H_n \ge \ln n + \gamma", "Euler's constant"),
        (r"e^{i\pi} = -1", "imaginary"),
        (r"|e^{it}| = 1", "imaginary"),
        (r"\exp(-2i\theta) = 1", "imaginary"),
        (r"\|\Phi x\|\|y\| = \|\Phi y\|\|x\|", "matrix"),
        (r"\|(I - \eta A) x\| \le \|x\|", "matrix"),
        (r"\|x \Sigma^{-1}\| \le \|x\|", "matrix"),
        (r"\|\Sigma\|^2 = \langle \Sigma, \Sigma \rangle", "matrix"),
        (r"\forall x, y \in \mathbb{R}^3: x \times y = y \times x", "no meaning"),
        (r"\mathbb{E}[X - \mathbb{E}X]^2 = 0", "two ways"),
        (r"a_n \le a_{n+2} \text{ if } a_n \le a_{n+1} \quad \forall n", "may govern"),
        (r"f(x) \le f(2x) \text{ where } f(x) = x^2", "may define"),
        (r"\|x\|^2 = \sum_{i=1}^n x_i^2", "coordinates"),
        (r"\|x\|^2 = x_1^2 + x_2^2", "coordinates"),
        (r"U_{(1)j} = U_{(j)1}", "two ways"),
        (r"a_{ij+1} = a_{ji+1}", "two ways"),
        (r"x > 0 \text{ for } x \in \mathbb{R}_+", "two ways"),
        (r"n > 0 \text{ for } n \in \mathbb{Z}_+", "two ways"),
        (r"C_n^k \le n^k", "binom"),
        (r"x_+ \ge 0", "two ways"),
        (r"c_+ \ge c", "two ways"),
        (r"\sum_{j>i} 2^{-j} \le 1", "both its limits"),
        (r"EX^2 \ge (EX)^2", "two ways"),
        (r"E|X + Y| \le E|X| + E|Y|", "two ways"),
        (r"\mathbb{E}(X - \mathbb{E}X)(Y - \mathbb{E}Y) = 0", "two ways"),
        (r"\mathbb{E} X \ln X \ge 0", "two ways"),
        (r"\mathbb{E} X \cdot Y \ge 0", "two ways"),
        (r"\log{(n)}^2 \le 2\log n", "two ways"),
        (r"\pi(1 - \pi) \ge 0 \text{ for } \pi \in (0, 1)", "about the constant"),
        (r"H_2 \le \log n", "two ways"),
        (r"\ln 2 = 0.693...", "dots"),
        (r"x^2 + 1 \ge 1 ~ (3)", "equation's number"),
        (r"X + Y \overset{\text{law}}{=} 2X", "no meaning"),
        (r"a \wedge b \le a", "no meaning"),
    ],
)
def test_what_may_be_read_another_way_is_refused(latex, reason):
    with pytest.raises(InputError, match=reason):
        parse_claim(latex)


@pytest.mark.parametrize(
    "assumption",
    [
        r"x > 0 \quad y > 0",
        r"x > 0 \text{ but } y > 0",
        r"1 \ge x, y \ge 0",
        r"a_i > 0 \text{ for } i \in [n] \text{ or } x > 0",
    ],
)
def test_an_assumption_is_read_as_carefully(assumption):
    with pytest.raises(InputError, match="assume 1"):
        parse_claim(r"xy \ge 0", assume=[assumption])


def test_assumptions_in_claim_syntax_show_the_sign_under_a_root():
    assert read(r"\sqrt[n]{x} \ge 0", assume=["x > y", "y >= 0"]) == "x^(1/n) >= 0 | x > y | y >= 0"
    assert "max" in read(r"\sqrt[3]{x - y} \ge 0", assume=["x > 0", "y > 0"])
    assert "max" in read(r"\sum_{i=-1}^n \sqrt[3]{i} \ge i", assume=["i > 0"], int=["i", "n"])


@pytest.mark.parametrize(
    ("latex", "assume", "verdicts"),
    [
        (r"\sqrt[3]{-8} = -2", [], {"proved"}),
        (r"\sqrt[3]{-8} = 2", [], {"refuted"}),
        (r"\sqrt[3]{x^3} = x", [], {"proved", "unknown"}),
        (r"\sqrt[3]{x} \ge 0", [], {"refuted"}),
        (r"x \ge 0", [r"\sqrt[3]{x} \le 1"], {"refuted"}),
        (r"\sqrt[3]{n} \le n", ["n >= 1"], {"proved"}),
        (r"\sqrt[3]{abc} \le (a+b+c)/3", ["a > 0", "b > 0", "c > 0"], {"proved"}),
    ],
)
def test_an_odd_root_is_real_for_every_argument(latex, assume, verdicts):
    assert decide(parse_claim(latex, assume=assume)).verdict in verdicts
