"""What a hint covers, from a file or a comment."""

import pytest

import evoproof
from evoproof.errors import InputError
from evoproof.latex.document.reading import read_text
from evoproof.reviewing.hints import read_hints

PAPER = r"""\newcommand\step{\eta} %1
\begin{lemma}\label{lem:a} Let $x > 0$. Then $y$ is small. %2
\end{lemma} \begin{proof} We have %3
\begin{align} \step x &\le x \label{eq:a} %4
\\ &\le y. %5
\end{align} \end{proof}
"""


def covered(hints):
    return [(hint.kind, hint.text, hint.link.span.line if hint.link else hint.scope.name) for hint in hints]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("type x_t, y: vector", [("type", "x_t, y: vector", "paper")]),
        ("in lem:a: assume x > 0", [("assume", "x > 0", "lemma")]),
        ("in eq:a: use lem:a", [("use", "lem:a", 4)]),
        ("  at paper.tex:4:  dismiss  checked by hand", [("dismiss", "checked by hand", 4)]),
        ("# a remark\n% another\n", []),
    ],
)
def test_a_line_of_a_hints_file(write, line, expected):
    assert covered(read_hints(read_text(PAPER), write("hints.txt", line))) == expected


@pytest.mark.parametrize(
    ("mark", "comment", "places"),
    [
        ("%1", "assume x > 0", ["paper"]),
        ("%2", "assume x > 0", ["lemma"]),
        ("%3", "assume x > 0", ["proof"]),
        ("%3", "dismiss", [4, 5]),
        ("%4", "dismiss", [4]),
        ("%5", "use eq:a", [5]),
    ],
)
def test_a_comment_covers_what_it_stands_in(mark, comment, places):
    hints = read_hints(read_text(PAPER.replace(mark, f"% evoproof: {comment}")))
    assert [place for _, _, place in covered(hints)] == places


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("suppose x > 0", "a hint reads like"),
        ("assume", "a hint reads like"),
        ("dismiss", "say what to dismiss"),
        ("in lem:b: dismiss", "no label 'lem:b'"),
        ("at paper.tex:2: dismiss", "no link"),
    ],
)
def test_a_hint_that_cannot_apply_is_refused_with_its_place(write, line, cause):
    with pytest.raises(InputError, match=f"hints.txt:2:1: .*{cause}"):
        read_hints(read_text(PAPER), write("hints.txt", f"\n{line}"))


def test_hints_change_statuses_and_are_listed(write):
    paper = write("paper.tex", PAPER)
    hints = write("hints.txt", "in lem:a: assume \\step \\le 1\nat paper.tex:5: dismiss")
    found = evoproof.review(paper, hints=hints, out="reports")
    assert [link.status for link in found.links] == ["follows", "given"]
    assert [premise.file for premise in found.links[0].premises].count("hints.txt") == 1
    assert "hints.txt:2:1: dismiss" in found.file.read_text()
    assert "follows" not in [link.status for link in evoproof.review(paper).links]
