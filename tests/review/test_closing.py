"""A theorem's conclusion, checked against its proof."""

import pytest

import evoproof
from evoproof.kernel import verify
from evoproof.language import Claim
from evoproof.latex.document.reading import read_text
from evoproof.reviewing.judging import Reviewer

PROOF = r"We have \[ r \le (a + b)^2 \le 2 a^2 + 2 b^2 \le 4 G^2 . \]"


def paper(conclusion=r"\[ r \le 4 G^2 . \]", proof=PROOF, hypotheses=r"Let $|a| \le G$ and $|b| \le G$."):
    statement = rf"\begin{{theorem}} {hypotheses} Then {conclusion} \end{{theorem}}"
    return f"\\newtheorem{{theorem}}{{Theorem}}\n{statement}\n\\begin{{proof}} {proof} \\end{{proof}}"


def conclusion_of(text):
    read = read_text(text)
    return Reviewer(read).judge(read.links[0], 2)


@pytest.mark.parametrize("bound", ["4 G^2", "5 G^2", "(2 G)^2"])
def test_a_conclusion_follows_from_the_links_of_its_proof(bound):
    finding = conclusion_of(paper(rf"\[ r \le {bound} . \]"))
    closing = finding.closing
    assert (finding.status, closing.status, closing.premises[0].line) == ("given", "follows", 3)
    assert verify(Claim.parse(**closing.claim), closing.certificate).verdict == "proved"


def test_a_conclusion_that_the_proof_does_not_reach_is_open():
    finding = conclusion_of(paper(proof=r"We have \[ (r - a)^2 \ge 0 . \] The rest is routine."))
    assert (finding.status, finding.closing.status) == ("given", "open")


@pytest.mark.parametrize(
    "proof",
    [
        rf"Suppose that $a = b$. {PROOF}",
        rf"We use induction. {PROOF}",
        rf"If $a > 0$, we are lucky. {PROOF}",
        rf"\textbf{{Case 1.}} {PROOF}",
    ],
)
def test_a_proof_with_cases_or_suppositions_is_not_closed(proof):
    assert conclusion_of(paper(proof=proof)).closing is None


@pytest.mark.parametrize(
    "proof",
    [
        r"We show that \[ r \le 4 G^2 . \] Indeed \[ r - G \le |r - G| . \]",
        r"Note $r \le 4 G^2$. Indeed \[ r - G \le |r - G| . \]",
        r"Let $G \ge 1$. We have \[ r \le 4 G . \]",
    ],
)
def test_the_proof_may_not_take_its_aim_or_a_further_hypothesis_for_granted(proof):
    assert conclusion_of(paper(proof=proof)).closing.status != "follows"


@pytest.mark.parametrize("hypotheses", ["There exists $C > 0$ with this property.", "Let $C$ be universal."])
def test_a_constant_that_the_proof_does_not_have_is_left_alone(hypotheses):
    assert conclusion_of(paper(r"\[ r \le C G^2 . \]", hypotheses=hypotheses)).closing is None


def test_the_conditions_that_a_theorem_lacks_are_gathered_and_survive_the_cache(tmp_path):
    text = paper(r"\[ r \le 3 G . \]", r"So \[ r \le 2 G . \] Also \[ c \le 2 c . \]", "Let $r$ be real.")
    (tmp_path / "p.tex").write_text(text)
    for is_cached in (False, True):
        found = evoproof.review(tmp_path / "p.tex", jobs=1)
        assert found.lacking == {"Theorem 1": [r"G \ge 0", r"c \ge 0"]}
        statement = found.to_json()["links"][0]
        assert (statement["status"], statement["closing"]["status"]) == ("given", "conditional")
        assert statement["cached"] is is_cached
