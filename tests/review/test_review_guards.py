"""What keeps a confirmation honest, and what an open link leaves."""

import pytest

from evoproof.language import Claim
from evoproof.latex.document.reading import read_text
from evoproof.reviewing import proving
from evoproof.reviewing.judging import Reviewer


def judged(text):
    paper = read_text(text)
    return Reviewer(paper).judge(paper.links[-1], 1)


@pytest.mark.parametrize(("clash", "is_found"), [("l <= e1/4", True), ("l <= e1/2", False)])
def test_a_clash_of_two_short_premises_is_found_among_long_ones(clash, is_found):
    long = [f"f(x + {k}) >= log(1 + exp(b*f(x)))/b - {k}*x*b" for k in range(1, 20)]
    names = {"real": ["x", "b", "l", "e1"], "function": ["f"]}
    claim = Claim.parse("f(x) >= b*x", assume=[*long, "l > e1/4", clash], **names)
    assert proving._is_contradictory(claim, 5) == is_found


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("Let $f$ be a function.", "open"),
        ("We study the iterates of $f$.", "open"),
        (r"Let $x \in \mathbb{R}^d$.", "follows"),
    ],
)
def test_a_square_may_be_an_iterate(words, status):
    assert judged(words + r" We have \[ f^2(x) = f(x) f(x) \]").status == status


def test_a_link_is_not_its_own_condition():
    assert judged(r"We have \[ \tau \ge 0 \]").status == "open"
    assert judged(r"We have \[ 2\tau \ge \tau \]").conditions == [r"\tau \ge 0"]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (r"We have \[ c + \eta^2 a \le c + \eta^2 b \]", r"a \le b"),
        (r"We have \[ \eta a \le \eta b \]", r"a \le b \land \eta \ge 0"),
        (r"Let $\eta > 0$. We have \[ \frac{\eta}{2} a < \frac{\eta}{2} b \]", "a < b"),
        (r"Let $\eta \ge 0$. We have \[ \eta a < \eta b \]", r"a < b \land \eta > 0"),
    ],
)
def test_what_is_left_omits_the_signs_that_are_known(text, left):
    assert judged(text).left == left


def test_a_defined_symbol_gets_no_condition_of_its_own():
    assert judged(r"Define $r = a - b$. Then \[ 2r \ge r \]").status == "open"
    assert judged(r"Define $r = 3a$. Then \[ 2r \ge r \]").conditions == [r"a \ge 0"]


def test_a_definition_does_not_make_a_random_value_fixed():
    assert (
        judged(r"Define $X = \sum_{i=1}^r c_i^2$. Then \[ \mathrm{Var}[X] \le \mathbb{E}[X]^2 \]").status
        == "open"
    )
