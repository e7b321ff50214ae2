"""Links with matrices, and the symmetry that authors leave unsaid."""

from evoproof.latex.document.reading import read_text
from evoproof.reviewing.judging import Reviewer

DECLARED = r"Let $A \in \mathbb{R}^{d \times d}$ and $x, y \in \mathbb{R}^d$. "


def judged(text):
    paper = read_text(DECLARED + text)
    return Reviewer(paper).judge(paper.links[-1], 20)


def test_a_bound_by_the_spectral_norm_follows():
    assert judged(r"\[ \|A(x - y)\| \le \|A\| (\|x\| + \|y\|) \]").status == "follows"


def test_a_quadratic_form_may_need_its_matrix_to_be_symmetric():
    finding = judged(r"\[ (x + y)^\top A (x + y) = x^\top A x + 2 x^\top A y + y^\top A y \]")
    assert (finding.status, list(finding.conditions)) == ("conditional", [r"A = {A}^\top"])


def test_another_matrix_is_not_supposed_symmetric():
    assert judged(r"\[ x^\top A y = y^\top A x \]").status not in ("follows", "conditional")
