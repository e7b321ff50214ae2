"""Formula trees: what is printed decides, and nothing is refused."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoproof.latex.document.reading import read_text
from evoproof.latex.formula import tree
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.reading import OWN_FAULT, parse_formula
from evoproof.latex.formula.tree import (
    Bracket,
    Listing,
    Number,
    Product,
    Scripts,
    Sum,
    Symbol,
    Unparsed,
    walk,
)

a, b, c, x = map(Symbol, "abcx")


def node(text):
    (clause,) = parse_formula(text).clauses
    return clause.body


def links(text):
    found = read_text(text if r"\[" in text else rf"\begin{{align}}{text}\end{{align}}").links
    return [f"{latex(link.left)} {link.relation.sign} {latex(link.right)}".strip() for link in found]


def bars(inside):
    return Bracket("|", inside, "|")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a(b)^2", Product((a, Scripts(Bracket("(", b, ")"), sup=Number("2"))))),
        ("x^23", Product((Scripts(x, sup=Number("2")), Number("3")))),
        ("a/bc", tree.Infix("/", a, Product((b, c)))),
        (r"\sum_x ab + c", Sum(("+", "+"), (tree.BigOperator("sum", x, None, Product((a, b))), c))),
        ("|a|b|c|", Product((bars(a), b, bars(c)))),
        ("||a|-|b||", bars(Sum(("+", "-"), (bars(a), bars(b))))),
        ("[a | |b|]", Bracket("[", Listing("|", (a, bars(b))), "]")),
        ("[a|b; c|x]", Bracket("[", Listing("|", (a, Listing(";", (b, c)), x)), "]")),
        ("(a||b)", Bracket("(", Listing(r"\|", (a, b)), ")")),
        (r"\mathrm{s} s \mathbf{s}", Product((Symbol("s", "rm"), Symbol("s"), Symbol("s", "bf")))),
        (r"\foo{a+b} @", Product((tree.Command(r"\foo", (Sum(("+", "+"), (a, b)),)), Symbol("@")))),
        (r"x^{**}_+", Scripts(x, Symbol("+"), Product((Symbol("*"), Symbol("*"))))),
        (r"\mathbf{x_a}", Scripts(Symbol("x", "bf"), a)),
    ],
)
def test_the_tree(text, expected):
    assert node(text) == expected


@pytest.mark.parametrize(
    "spellings",
    [
        (r"x^{\frac{1}{2}}", r"x^\frac{1}{2}", r"x^\frac12", r"x^{1 \over 2}", r"{x}^{\tfrac 1 2}"),
        (
            r"\|x\|_2^2",
            r"||x||^2_2",
            r"\left\lVert x \right\rVert_2^2",
            r"\Bigl\|x\Bigr\|_2^2",
            r"{\|x\|_2}^2",
        ),
        (r"\langle a, b \rangle + c", r"\left< a,b \right> + c", "<a,b> + c"),
        (r"\log x", r"\operatorname{log} x", r"\mathrm{log}\,x", r"\text{log} x", "log x", r"{\rm log} x"),
        (r"\mathbf{x}", r"\symbfup{x}", r"{\bf x}", r"\bm x", r"\mbox{\boldmath $x$}", r"\textbf{x}"),
        ("f''", r"f^{\prime\prime}", "f^{''}"),
        (r"\arg\min_x f", r"\underset{x}{\operatorname{argmin}}\; f", r"\mathop{\rm arg\,min}\limits_{x} f"),
        (r"\sum_{a<b, b<c} x", r"\sum_{\substack{a<b \\ b<c}} x", r"\sum\nolimits_{a<b \atop b<c} x"),
        (
            r"[a \mid b]",
            r"\left[a \middle| b\right]",
            r"\left[\left. a \right| b\right]",
            r"\Big[a \Big| b\Big]",
        ),
        ("a := b", r"a \triangleq b", r"a \stackrel{\text{def}}{=} b", r"a \mathrel{\mathop:}= b"),
        (r"α ≤ 1000", r"\alpha \leqslant 1{,}000", r"\alpha <= 1\,000"),
        (
            "a + b",
            r"\underbrace{a}_{\le 1} + \boxed{b}",
            r"a \hspace{1cm} + \phantom{c} b \nonumber",
            "a + b.",
        ),
        (
            r"x = \begin{cases} a & b < c \\ 0 & \text{otherwise} \end{cases}",
            r"x = \left\{\begin{array}{ll} a, & \mbox{if $b<c$}, \\ 0, & \text{else}. \end{array}\right.",
            r"x = \begin{cases*} a & for $b<c$ \\[2pt] 0 & otherwise \end{cases*}",
        ),
    ],
    ids=lambda spellings: spellings[0],
)
def test_what_prints_alike_is_one_tree_and_reads_back(spellings):
    first, *others = map(node, spellings)
    assert others == [first] * len(others)
    assert node(latex(first)) == first


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            r"a &= b \\ &\le c + \\ &\quad x \\ &\qquad - 1 < 2",
            ["a = b", r"b \le c + x - 1", "c + x - 1 < 2"],
        ),
        (r"a &= b \\ -c &= x", ["a = b", "-c = x"]),
        (r"a &= b, \\ &= c", ["a = b", "b = c"]),
        (r"a &= b = \\ &= c \times \\ & \times x", ["a = b", r"b = c \times x"]),
        (r"&a \\ &= b \\ &x \\ &= c", ["a = b", "x = c"]),
        (r"a &= b \\ &x \\ &\vdots \\ &= c", ["a = b x", "b x = c"]),
        (r"a &= b \\ &\quad x \\ &= c", ["a = b x", "b x = c"]),
        (r"a &= b \quad (x + 1) \\ &\qquad (x > 0) \\ &= c \quad (*)", ["a = b(x + 1)", "b(x + 1) = c"]),
        (r"a &= b \qquad -1 \le x", ["a = b", r"-1 \le x"]),
        (r"a &= b \\ \text{(Jensen)} \quad &\le c", ["a = b", r"b \le c"]),
        (r"\text{(I)} + \text{(II)} \le c", [r"\text{(I)} + \text{(II)} \le c"]),
        (r"a = \left( \begin{array}{l} b \\ + c \end{array} \right)", ["a = (b + c)"]),
        (r"x \ge 1 \land (x > 1 \lor \lnot (x < 2))", [r"x \ge 1"]),
        (r"&a \\ &= b", ["a = b"]),
        (r"a &= b & c &= x \\ &= 1 & &= 2", ["a = b", "b = 1", "c = x", "x = 2"]),
        (r"a &= b && \text{as } x > 0 \\ &= c", ["a = b", "b = c", "x > 0"]),
        (r"a &= b \tag{since $x > 0$} \\ &= c", ["a = b", "b = c", "x > 0"]),
        (r"a &= b \ (\text{by } \eqref{e}) \\ &= c \quad \text{Jensen}", ["a = b", "b = c"]),
        (r"a &= \left( b \right. \\ &\quad \left. + c \right) x", ["a = (b + c) x"]),
        (r"a &= \left\| b \right. \\ &\quad \left. + c \right\|^2", [r"a = \lVert b + c\rVert^2"]),
        (r"a &= b \intertext{so by $x > 0$} &= c", ["a = b", "b = c"]),
        (r"\[ a = b. \] Hence \[ \le c \]", ["a = b", r"b \le c"]),
        (r"\[ a = \] \[ b \] \[ + c < x \]", ["a = b + c", "b + c < x"]),
        (r"(a+b)^2 &= a^2 \\ \implies b &= c \iff x = 0", ["(a + b)^2 = a^2", "b = c", "x = 0"]),
        (r"F = p \text{ if } k \le l \text{ and } q \text{ if } k > l", ["F = p", r"k \le l", "k > l"]),
        (r"a < 1, \quad b, c \in S, i = 1, \dots, n", ["a < 1", r"b, c \in S", r"i = 1, \dots, n"]),
        (r"\Pr[a < b] = \sum_{i=1}^n c", [r"\Pr[a < b] = \sum_{i = 1}^n c"]),
        (r"\sum_{(i,j) \in S} 1 \le n", [r"\sum_{(i, j) \in S} 1 \le n"]),
        (r"\sum_{\lvert S \rvert = k} 1 = n", [r"\sum_{\lvert S\rvert = k} 1 = n"]),
        (r"\sum_{\lfloor s \rfloor + 1}^\infty a < 1", [r"\sum_{\lfloor s\rfloor + 1}^{\infty} a < 1"]),
        (r"\begin{cases} a = b \\ c = x \end{cases}", ["a = b", "c = x"]),
        (r"0 \le a \wedge b \le 1", [r"0 \le a \wedge b", r"a \wedge b \le 1"]),
        (r"\text{total cost} \le a + \text{the rest}", [r"\text{total cost} \le a + \text{the rest}"]),
    ],
)
def test_the_links_of_a_display(text, expected):
    assert links(text) == expected


def test_a_sign_keeps_its_notes_and_its_row():
    text = r"\begin{align} a &\overset{(i)}{=} b \label{one}"
    text += r"\\ &\le c && \text{by \eqref{e}} \tag{J} \end{align}"
    first, second = read_text(text).links
    formula = first.display.formula
    assert (latex(first.relation.above), first.labels, formula.beside(first.relation)) == (
        "(i)",
        ("one",),
        [],
    )
    assert [clause.words for clause in formula.beside(second.relation)] == [tree.Text("by", ("e",))]
    assert formula.rows[second.relation.row].tag == tree.Text("J")


def test_clauses_know_what_leads_up_to_them():
    clauses = parse_formula(r"\forall x > 0: a < b \implies c = 0 \text{ or } c = 1").clauses
    leads = [(clause.joint, clause.words and clause.words.words) for clause in clauses]
    assert leads == [("", "for all"), (":", None), (r"\implies", None), ("", "or")]


def test_a_stray_bracket_spoils_only_its_side():
    found = read_text(r"\begin{align} a &= (b \\ &= c \\ &= x \end{align}").links
    spoilt = [any(isinstance(part, Unparsed) for part in walk(link.right)) for link in found]
    assert spoilt == [True, False, False]


@pytest.mark.parametrize("text", ["{" * 500 + "}" * 500, "(" * 2000 + ")" * 2000, "a+" * 15_000, "a/" * 3000])
def test_a_formula_past_the_limits_is_one_unparsed_link(text):
    spoilt, whole = read_text(rf"\[ x = {text} a \] \[ 1 < 2 \]").links
    assert isinstance(spoilt.right, Unparsed) and whole.right == Number("2")


WORDS = r"""
a 1 . , ; : = < > + - ^ _ ' ! | \| ( ) [ ] { } \{ & \\ $ # \quad \, \left \right \middle \big \frac \sqrt
\sum \max \hat \mathbf \text \text{if} \text{cost} \over \not \overset \underset \underbrace \implies
\wedge \cup \cdot \dots \forall \label \tag \eqref{e} \begin{cases} \end{cases} \begin{array} \end{array}
\bmod \substack \mathrel \intertext \def \let \ifx \else \fi \csname \expandafter \begin \end \item \[ \]
\hskip
"""
PIECES = WORDS.split()


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_tokens_give_a_tree(pieces):
    for clause in parse_formula(" ".join(pieces)).clauses:
        assert isinstance(latex(clause), str)
        assert OWN_FAULT not in repr(clause)
