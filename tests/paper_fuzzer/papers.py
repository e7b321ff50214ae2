"""Generated papers. Each lemma has one link, which the fuzzer knows to be true or false at its place."""

import ast
import random
from typing import NamedTuple

from tests.paper_fuzzer.links import is_false, law, slipped
from tests.paper_fuzzer.styles import Style

LEMMAS = 3
_OPENING = (
    "Let $a$, $b$, $x$ and $y$ be real numbers, let $n$ be a positive integer, and let $w_i \\in REALS$ for "
    "all $i$. Let $u, v \\in REALS^d$. Let $X$ be a bounded real random variable."
)
# Each is (statement, proof). The hypothesis HYP holds at the LINK in the first list, and not in the second.
_IN_SCOPE = [
    ("Suppose that HYP. Then the bound holds.", "We have LINK"),
    ("If HYP, then the bound holds.", "A calculation gives LINK"),
    ("The bound holds.", "Assume first that HYP. Then LINK"),
    ("The bound holds.", "\\textbf{Case 1:} HYP. Here LINK\n\n\\textbf{Case 2:} the rest is easy."),
    ("The bound holds.", "Since HYP, we get LINK"),
]
_OUT_OF_SCOPE = [
    ("The bound holds.", "We have LINK"),
    ("The bound holds.", "If HYP, we are done. In general, LINK"),
    ("The bound holds.", "If HYP, there is nothing to prove. Otherwise LINK"),
    ("The bound holds.", "\\textbf{Case 1:} HYP. This is easy.\n\n\\textbf{Case 2:} otherwise. Here LINK"),
    ("The bound holds.", "We do not assume that HYP. We have LINK"),
    ("The bound holds.", "It need not be true that HYP. Still, LINK"),
    ("The bound holds, even without HYP.", "We have LINK"),
    ("The bound holds.", "\\iffalse Suppose that HYP. \\fi We have LINK"),
    ("The bound holds.", "We have\\footnote{This is simpler if HYP.} LINK"),
    ("The bound holds.", "We have LINK Now suppose that HYP."),
    ("The bound holds.", "\\begin{itemize}\\item If HYP, stop. \\item In any event LINK\\end{itemize}"),
]


class Lemma(NamedTuple):
    """`truth` is None where a slip has no known counterexample."""

    statement: str
    proof: str
    hypothesis: ast.Compare | None
    link: ast.Compare
    truth: bool | None


def lemmas(seed: int) -> list[Lemma]:
    draw = random.Random(seed)
    return [_lemma(draw) for _ in range(LEMMAS)]


def _lemma(draw: random.Random) -> Lemma:
    hypothesis, link = law(draw)
    if hypothesis is None:
        texts = _OUT_OF_SCOPE[0]
    elif draw.random() < 0.5:
        return Lemma(*draw.choice(_OUT_OF_SCOPE), hypothesis, link, _falsity(link, None, draw))
    else:
        texts = draw.choice(_IN_SCOPE)
    if draw.random() < 0.4:
        return Lemma(*texts, hypothesis, link, True)
    link = slipped(link, draw)
    return Lemma(*texts, hypothesis, link, _falsity(link, hypothesis, draw))


def _falsity(link: ast.Compare, hypothesis: ast.Compare | None, draw: random.Random) -> bool | None:
    return False if is_false(link, hypothesis, draw) else None


def files(lemmas: list[Lemma], style: Style) -> dict[str, str]:
    """The text of each file, by its name; the main one is main.tex."""
    body = [_OPENING.replace("REALS", style.spelled("reals"))]
    for lemma in lemmas:
        hypothesis = style.inline(lemma.hypothesis) if lemma.hypothesis else ""
        proof = lemma.proof.replace("LINK", style.in_a_file(style.display(lemma.link)))
        parts = [
            rf"\begin{{lemma}} {lemma.statement} \end{{lemma}}",
            rf"\begin{{proof}} {proof} \end{{proof}}",
        ]
        body.append(style.in_a_file("\n".join(parts).replace("HYP", hypothesis)))
    preamble = style.in_a_file("\n".join([r"\newtheorem{lemma}{Lemma}", *style.definitions]))
    main = [r"\documentclass{article}", preamble, r"\begin{document}", *body, r"\end{document}"]
    return {"main.tex": "\n\n".join(main), **style.files}
