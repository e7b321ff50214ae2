"""Whether a slip matters. The suspects are marked by hand here."""

from functools import partial

import pytest

from evoproof.audit.runner import Options
from evoproof.latex.document.reading import read_text
from evoproof.reviewing.finding import Finding, SourceEdit
from evoproof.reviewing.judging import Reviewer
from evoproof.reviewing.running import review_links
from evoproof.reviewing.selecting import selected
from evoproof.reviewing.weighing import Weighing
from tests import patches

PREAMBLE = r"\newtheorem{theorem}{Theorem} \newtheorem{lemma}{Lemma}"


def chain(*rows):
    """Row n is on line n + 2."""
    return "So \\begin{align}\n" + " \\\\\n".join(rows) + "\n\\end{align}"


def weight(rows, place, old=None, new=None, before=""):
    paper = read_text(f"{PREAMBLE} {before} {chain(*rows)}")
    link = paper.links[place]
    edit = old and SourceEdit("paper.tex", next(n for n, row in enumerate(rows, 2) if old in row), old, new)
    return Weighing(Reviewer(paper), link, 2).weight(edit)


MIDDLE = ["(a + b)^2 &= a^2 + 3 a b + b^2", r"&\le 2 a^2 + 2 b^2"]


@pytest.mark.parametrize(("place", "other"), [(0, "paper.tex:3:2"), (1, "paper.tex:2:12")])
@pytest.mark.parametrize("edit", [("3 a b", "2 a b"), ()])
def test_a_wrong_middle_side_is_a_typo(place, other, edit):
    found = weight(MIDDLE, place, *edit)
    assert (found.ends_compare, found.mends) == (True, (other,))


def test_a_wrong_sign_is_a_typo_if_the_chain_has_the_right_one_anyway():
    assert weight(["2 a b &= a^2 + b^2", r"&\le a^2 + b^2 + c^2"], 0, "&= a^2", r"&\le a^2").ends_compare
    found = weight(["2 a b &= a^2 + b^2", "&= b^2 + a^2"], 0, "&= a^2", r"&\le a^2")
    assert (found.ends_compare, found.carried) == (False, r"2 a b \le b^{2} + a^{2}")


@pytest.mark.parametrize(
    ("rows", "old", "new", "carried"),
    [
        (
            [r"4 a b + c &\le (a + b)^2 / 2 + c", r"&\le a^2 + b^2 + c", r"&\le 2 G^2 + c"],
            "(a + b)^2 / 2",
            "(a + b)^2",
            r"4 a b + c \le 4 G^{2} + c",
        ),
        (
            [r"(a + b)^2 + c &\le 1 (a^2 + b^2) + c", r"&\le 2 G^2 + c", r"&= c + \frac{4 G^2}{2}"],
            "1 (a^2",
            "2 (a^2",
            r"(a + b)^{2} + c \le c + 4 G^{2}",
        ),
        (
            ["(a - b)^2 &= a^2 + 2 a b + b^2", "&= b (2 a + b) + a^2"],
            "+ 2 a b",
            "- 2 a b",
            "(a - b)^{2} = b (-2 a + b) + a^{2}",
        ),
    ],
)
def test_a_corrected_constant_is_carried_to_the_end(rows, old, new, carried):
    found = weight(rows, 0, old, new, before=r"Let $|a| \le G$ and $|b| \le G$.")
    assert (found.ends_compare, found.carried) == (False, carried)


def reviewed(patch_workers, text, slips, at=()):
    """`slips` has the edit of each suspect, by its line."""
    findings = {
        line: Finding("suspect", edit=edit and SourceEdit("paper.tex", *edit)) for line, edit in slips.items()
    }
    patch_workers(patches.JUDGE, partial(patches.judged_by_hand, findings))
    paper = read_text(f"{PREAMBLE} {text}")
    return review_links(paper, [], selected(paper, at), Options(seconds=2, jobs=1, cache=False))


def test_one_slip_that_breaks_two_links_is_one_finding(patch_workers):
    first, second = reviewed(patch_workers, chain(*MIDDLE), {2: None, 3: (2, "3 a b", "2 a b")})
    assert (first.status, second.status) == ("suspect", "suspect")
    assert (first.same_slip_as, second.same_slip_as, second.is_typo) == (second.place, "", True)


def theorem(bound, *rows):
    statement = rf"\begin{{lemma}} \label{{lem}} We have \[ (a + b)^2 \le {bound} . \] \end{{lemma}}"
    return rf"{statement} \begin{{proof}} {chain(*rows)} \end{{proof}}"


def test_a_slip_carries_on_into_the_links_and_results_that_rest_on_it(patch_workers):
    text = theorem("a^2 + b^2", r"(a + b)^2 &\le a^2 + b^2") + (
        "\n\\begin{theorem} It is so. \\end{theorem} \\begin{proof} By Lemma \\ref{lem},"
        r" \[ (a + b)^2 + c \le a^2 + b^2 + c . \] Also \[ c \le |c| . \] \end{proof}"
    )
    statement, slip, user, other = reviewed(patch_workers, text, {2: (2, "a^2 + b^2", "2 a^2 + 2 b^2")})
    assert [link.rests_on for link in (statement, user, other)] == [[slip.place], [slip.place], []]
    assert (slip.is_typo, slip.affects) == (False, [statement.place, user.place])
    assert slip.matters == "It may carry on, into 2 other links, Lemma 1 (lem) and Theorem 1."


@pytest.mark.parametrize("at", [[], ["paper.tex:1"]])
def test_a_statement_is_not_blamed_for_a_typo_at_the_end_of_its_proof(patch_workers, at):
    text = theorem("2 a^2 + 2 b^2", r"(a + b)^2 &\le 2 a^2 + 2 b^3")
    statement, *rest = reviewed(patch_workers, text, {1: (1, "2 b^2", "2 b^3"), 2: (2, "2 b^3", "2 b^2")}, at)
    assert statement.status == "given"
    assert [link.matters for link in rest] == [
        "A typo: once it is corrected, Lemma 1 (lem) follows as stated."
    ] * (not at)
