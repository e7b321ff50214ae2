"""An edit of a link's term, in the author's own LaTeX."""

import pytest

from evoproof.advice.edits import Edit, Slip
from evoproof.language import Op
from evoproof.language.terms import ONE, make, substitute
from evoproof.latex.document.reading import read_text
from evoproof.reviewing.judging import Reviewer
from evoproof.reviewing.notation import in_notation
from evoproof.reviewing.rewriting import in_source

MACROS = (
    r"\newcommand{\norm}[1]{\left\lVert #1 \right\rVert} \newcommand{\sq}[1]{\|#1\|^2}"
    r"\newcommand{\x}{\mathbf{x}} \newcommand{\step}{\eta} \newcommand{\E}[1]{\mathbb{E}\left[#1\right]}"
)


def last_problem(body):
    paper = read_text(f"{MACROS}\n{body}")
    return paper.links[-1], Reviewer(paper).steps.problem(paper.links[-1])


def rewritten(body, meant):
    link, problem = last_problem(body)
    return in_source(link, problem, Edit.between(problem.goal, last_problem(meant)[1].goal, Slip.TERM, 0))


@pytest.mark.parametrize(
    ("formula", "old", "new"),
    [
        (r"(a + b)^2 = a^2 - 2 a b + b^2", "- 2 a b", "+ 2 a b"),
        (r"a \le \frac{L}{2} b + \frac{M}{2} b", r"\frac{M}{2}", r"\frac{M}{4}"),
        (r"a \le \tfrac{L}{2} \norm{\x_t} + b", r"\norm{\x_t}", r"\norm{\x_t}^{2}"),
        (r"a \le \tfrac{L}{2} \norm{\x_t}^2 + b", r"\norm{\x_t}^2", r"\norm{\x_t}"),
        (r"\norm{\x_1} \le \norm{\x_t - \x_1}", r"\x_t - \x_1", r"\x_{t + 1} - \x_1"),
        (r"\step a \le \step b + c \sqrt{d}", r"c \sqrt{d}", r"c \step \sqrt{d}"),
        (r"a + b = \sqrt{c}", r"= \sqrt{c}", r"\le \sqrt{c}"),
        (r"a = \sum_{i=1}^n b_i", r"\sum_{i=1}^n b_i", r"\sum_{i=0}^n b_i"),
        (r"a = c \left(b + d\right)", r"\left(b + d\right)", r"\left(b + d\right)^{2}"),
        (r"c + a = \sum_{i=1}^n b_i", r"\sum_{i=1}^n b_i", r"\sum_{i=1}^n b_i + c"),
        (r"a = \frac12 \sqrt{b}", r"\frac12", r"\frac14"),
        (r"a = \sqrt{b} + \step + c", r"+ \step + c", r"+ c"),
        (r"\step a = \sqrt{b}", r"\sqrt{b}", r"\sqrt{b} - \step"),
        (r"a = c \sqrt{b} + d", r"c \sqrt{b} + d", r"c (\sqrt{b} + d)"),
        (r"\E{X + Y} \le \E{X} + \sqrt{c}", r"+ \sqrt{c}", r"+ \E{2 X}"),
        (r"a \le \sq{\x} + b", r"\sq{\x}", r"\|\x\|^{3}"),
    ],
)
def test_the_edit_keeps_the_authors_macros_and_little_else(formula, old, new):
    body = rf"We have \[ {formula} \]"
    assert rewritten(body, body.replace(old, new)) == ("paper.tex", 2, old, new)


def test_the_rows_of_a_long_side_are_left_alone():
    body = "So \\begin{align} a &= \\sqrt{b} \\nonumber \\\\\n&\\quad + \\frac{c}{2} \\\\\n&+ d \\end{align}"
    assert rewritten(body, body.replace("{2}", "{3}"))[1:] == (3, r"\frac{c}{2}", r"\frac{c}{3}")


def test_what_is_quoted_stands_only_once_on_its_line():
    body = r"So \[ \sqrt{2 a} + b \le \sqrt{2 a} + c \]"
    edit = rewritten(body, body.replace("2 a} + c", "3 a} + c"))
    assert (edit.old, edit.new) == (r"\sqrt{2 a} + c", r"\sqrt{3 a} + c")


def test_a_left_side_in_the_display_before():
    body = "So \\[ a = \\sqrt{2 b} \\] which is\n\\[ \\le c \\]"
    assert rewritten(body, body.replace("2 b", "3 b"))[1:] == (2, r"\sqrt{2 b}", r"\sqrt{3 b}")


def test_a_new_part_is_spelled_as_in_a_premise():
    body = r"Let $\step > 0$ and $a = \step \sqrt{b}$. So \[ a + 1 = \sqrt{b} + 1 \]"
    assert rewritten(body, body.replace(r"= \sqrt", r"= \step \sqrt")).new == r"\step \sqrt{b} + 1"


def test_there_is_no_edit_where_no_text_would_read_as_it():
    link, problem = last_problem(r"So \[ a \lesssim b \]")
    constant = problem.goal.args[1].args[0]
    edit = Edit.between(problem.goal, substitute(problem.goal, {constant: ONE}), Slip.CONSTANT, 0)
    assert in_source(link, problem, edit) is None


def test_a_name_of_the_claim_language_is_not_written_into_the_paper():
    link, problem = last_problem(r"Let $S$ be a set. So \[ |S| \le b \]")
    count = problem.goal.args[0].args[0]
    show = substitute(problem.goal, {count: make(Op.ADD, [count, ONE])})
    assert in_source(link, problem, Edit.between(problem.goal, show, Slip.TERM, 0)) is None


def test_terms_in_the_papers_notation():
    _, problem = last_problem(r"So \[ f(\x_t) \le \norm{\hat{\x}_{t+1}} \]")
    call, norm = problem.goal.args
    at_one = substitute(call, {call.args[1].args[1]: ONE})
    assert [in_notation(problem, term) for term in (norm, at_one, call.args[0])] == [
        r"\|\hat{\mathbf{x}}_{t + 1}\|",
        r"f(\mathbf{x}_{1})",
        r"f(\cdot)",
    ]
