"""A paper with a link of each status."""

from functools import partial

import pytest

from evoproof import Claim
from evoproof.reviewing.finding import Finding, SourceEdit, Value
from evoproof.search import decide
from tests import patches

PAPER = r"""\documentclass{article}\title{Squares}\begin{document}
\begin{lemma}\label{lem} Let $a$ and $b$ be real, with $a \ge 1$. Then \[ a \le a^2 + b^2. \] \end{lemma}
\begin{proof} We have
\[ a \le a^2 + b^2. \]
\end{proof}
\begin{lemma}\label{wrong} Squares expand. \end{lemma}
\begin{proof} For real $x$,
\[ (x+1)^2 = x^2 + 3x + 1. \]
\end{proof}
\begin{proof} Hence \[ \sqrt{z^2} = z \] \end{proof}
\begin{proof} Hence \[ f(u) \le g(v) \] and \[ (w \le 1 \] \end{proof}
\end{document}
"""


def _suspect():
    printed, corrected = (Claim.parse(f"(x + 1)^2 == x^2 + {n}*x + 1") for n in (3, 2))
    return Finding(
        "suspect",
        printed.to_json(),
        certificate=decide(printed, hint={"x": "1"}).certificate,
        witness={"x": "1"},
        values=[Value("x", "1")],
        evidence="It fails, and a small edit makes it follow.",
        edit=SourceEdit("p.tex", 8, "3x", "2x"),
        corrected=corrected.to_json(),
        corrected_certificate=decide(corrected).certificate,
    )


@pytest.fixture
def paper(write, patch_workers):
    """The finding on line 8 is fixed here, so that the reports' tests do not hang on how slips are sought."""
    patch_workers(patches.JUDGE, partial(patches.judged_by_hand, {8: _suspect()}))
    return write("p.tex", PAPER)
