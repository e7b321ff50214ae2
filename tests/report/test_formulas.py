"""LaTeX as MathML, as plain text, and as LaTeX that only prints."""

import pytest

from evoproof.latex.formula import symbols
from evoproof.report.formulas.glyphs import glyph, in_font
from evoproof.report.formulas.plain import plain
from evoproof.report.formulas.portable import portable
from evoproof.report.pieces import Latex, pieces


def test_every_symbol_that_the_reader_knows_has_a_glyph():
    known = symbols.LETTERS | symbols.RELATIONS | symbols.OPERATORS | symbols.BIG_OPERATORS
    known |= symbols.OPENERS | symbols.CLOSERS | symbols.CONNECTIVES | symbols.SIGNS
    assert [name for name in known if glyph(name).startswith("\\")] == []
    misread = [name for name in known if symbols.SPELLINGS.get(glyph(name), name) != name]
    assert [name for name in misread if not name.startswith(r"\var") or name[4].islower()] == []


def test_fonts_are_alphabets():
    assert [in_font("R", "bb"), in_font("1", "bb"), in_font("LA", "cal"), in_font("θ", "bf")] == [
        *"ℝ𝟙",
        "ℒ𝒜",
        "𝛉",
    ]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{a+b}{2c}", "(a + b)/(2c)"),
        (r"\frac{1}{2} x", "(1/2)x"),
        (r"a / \frac{b}{c}", "a/(b/c)"),
        (r"\frac{\frac{a}{b}}{c^2}", "a/b/c²"),
        (r"2^{n+1} x_{t-1} y", "2^(n + 1) x_(t − 1) y"),
        (r"\sqrt{k} b \le \sqrt{2k}", "√k b ≤ √(2k)"),
        (r"1 + |\log \varepsilon|", "1 + |log ε|"),
        (r"\sum_{i=1}^n \binom{n}{i}", "∑_(i = 1)^n (n choose i)"),
        (r"f'(x), \hat\theta \in \mathbb{R}", "f′(x), θ̂ ∈ ℝ"),
        (r"(x", "(x"),
    ],
)
def test_plain_text_keeps_the_grouping(latex, text):
    assert plain(latex) == text


@pytest.mark.parametrize(
    "latex", [r"\input{x}", r"\def\a{}", "a}{", "{a", "a % b", "a$b", "^^5cinput", "a\\", "`"]
)
def test_latex_that_could_do_more_than_print_is_refused(latex):
    assert portable(latex) is None


def test_portable_latex_spells_out_what_github_or_tex_lacks():
    assert portable(r"\operatorname{tr} \{σ²\}") == r"\mathrm{tr} \{\sigma ^{2}\}"


def test_dollars_round_money_are_no_formula():
    assert [piece for piece in pieces("$5 or $6, `$a$` and $b$") if isinstance(piece, Latex)] == ["b"]
