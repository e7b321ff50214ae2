"""Prose, scopes, and which theorem each proof serves."""

import pytest

from evoproof.latex.document.model import Citation, Comment, Display, Inline, Kind, Prose, Reference
from evoproof.latex.document.reading import read_text

THEOREMS = r"""\newtheorem{thm}{Main Theorem}[section]\newtheorem{lemma}[thm]{Lemma}\newtheorem*{rem}{Remark}
\section{One}\begin{thm}\label{t} Every $x$ is small. \end{thm} \begin{lemma}\label{l} Some $y$. \end{lemma}
"""
STEP = r"\[ a < b \]"
THEOREM, LEMMA = "Theorem 1.1 (t)", "Lemma 1.2 (l)"


def paragraphs(text):
    found = {}
    for item in read_text(text).items:
        found[item.paragraph] = found.get(item.paragraph, "") + getattr(item, "text", "$")
    return [words.strip() for words in found.values()]


def test_items_come_in_reading_order():
    text = r"""\title{On \emph{Bits}\thanks{Paid.}}\begin{document}\maketitle
    Let~$f$ be \(L\)-smooth \cite[p.~2]{k}.
    % evoproof: type L: real
    By \cref{a,b}, \[ f \le L \label{e} \]"""
    paper = read_text(text)
    kinds = [type(item) for item in paper.items if not isinstance(item, Prose)]
    assert kinds == [Inline, Inline, Citation, Comment, Reference, Display]
    assert [item.text for item in paper.items if isinstance(item, Prose)][:3] == ["Let ", " be ", "-smooth "]
    assert (paper.title, paper.labels) == ("On Bits", {"e": paper.displays[0]})


@pytest.mark.parametrize(
    ("text", "served"),
    [
        (rf"\begin{{proof}}{STEP}\end{{proof}}", LEMMA),
        (rf"\begin{{rem}}So.\end{{rem}} Now: \begin{{proof}}{STEP}\end{{proof}}", LEMMA),
        (rf"\begin{{proof}}[Proof of Theorem~\ref{{t}}]{STEP}\end{{proof}}", THEOREM),
        (rf"\begin{{proof}}[Proof of Theorem 1.1]{STEP}\end{{proof}}", THEOREM),
        (rf"\begin{{proof}} (of \cref{{t}}) {STEP}\end{{proof}}", THEOREM),
        (rf"\begin{{proof}} By \cref{{t}}, {STEP}\end{{proof}}", LEMMA),
        (rf"\begin{{proof}}\end{{proof}} So: \begin{{proof}}{STEP}\end{{proof}}", "Section 1"),
        (rf"\section{{Proof of \cref{{t}}}} {STEP}", THEOREM),
        (rf"\section{{Proof of \cref{{t}}}} \begin{{proof}}{STEP}\end{{proof}}", THEOREM),
        (rf"\par\noindent\textbf{{Proof of Theorem \ref{{t}}.}} {STEP} \qed", THEOREM),
        (rf"\par{{\it Proof.}} Clear. $\square$ {STEP}", "Section 1"),
        (
            rf"\newenvironment{{why}}[1]{{\par{{\bf Proof of #1.}}}}{{}}"
            rf"\begin{{why}}{{\ref{{t}}}}{STEP}\end{{why}}",
            THEOREM,
        ),
        (
            rf"\begin{{lemma}}[\cref{{t}}, restated] Z. \end{{lemma}}\begin{{proof}}{STEP}\end{{proof}}",
            THEOREM,
        ),
        (rf"\begin{{thm}}\label{{t}} Z. \end{{thm}}\begin{{proof}}{STEP}\end{{proof}}", THEOREM),
        (
            r"\begin{restatable}{lemma}{again}\label{r} Z. \end{restatable} \begin{rem}R\end{rem}\appendix"
            rf"\section{{Two}}\again*\begin{{proof}}{STEP}\end{{proof}}",
            "Lemma 1.3 (r)",
        ),
        (
            r"\newtheorem*{inner}{\what}\newenvironment{rep}[1]{\def\what{Theorem \ref{#1}}\begin{inner}}"
            rf"{{\end{{inner}}}}\begin{{rep}}{{t}} Z. \end{{rep}}\begin{{proof}}{STEP}\end{{proof}}",
            THEOREM,
        ),
        (rf"\begin{{proof}}(\textbf{{Theorem \ref{{t}}}}) {STEP}\end{{proof}}", THEOREM),
        (rf"\begin{{proof}}\textbf{{Lemma \ref{{l}}}} {STEP}\end{{proof}}", LEMMA),
        (rf"We can now prove Theorem~\ref{{t}}. \begin{{proof}}{STEP}\end{{proof}}", THEOREM),
        (rf"It helps to prove \cref{{t}}. Here is why. \begin{{proof}}{STEP}\end{{proof}}", LEMMA),
        (rf"\begin{{proof}}[Proof of the main theorem]{STEP}\end{{proof}}", "Section 1"),
        (rf"\begin{{proof}}[Proof of the upper bound]{STEP}\end{{proof}}", LEMMA),
        (rf"\begin{{proofof}}{{Theorem \ref{{t}}}} {STEP}\end{{proofof}}", THEOREM),
        (rf"\par\textbf{{Theorem \ref{{t}}.}} Z. \begin{{proof}}{STEP}\end{{proof}}", THEOREM),
        (rf"\par{{\bf Theorem 1.1}} Z. \par Proof. {STEP}", THEOREM),
        (rf"\par\textbf{{Claim 7.}} If $a$ then {STEP}", "Claim 7"),
        (rf"\par\textbf{{Claim 7.}} If $a$ then $b$. \par Next, {STEP}", "Section 1"),
        (rf"\par Theorem 1.1 gives {STEP}", "Section 1"),
        (rf"\appendix\section{{Two}}\begin{{lemma}}{STEP}\end{{lemma}}", "Lemma A.1"),
    ],
)
def test_a_link_knows_its_result(text, served):
    assert [link.result for link in read_text(THEOREMS + text).links] == [served]


def test_a_proof_of_an_equation_derives_that_display():
    paper = read_text(THEOREMS + r"\[ a < b \label{e} \] \begin{proof}[Proof of \eqref{e}] \end{proof}")
    assert (paper.scopes[-1].derives, paper.scopes[-1].serves) == (paper.displays, None)


def test_prose_follows_a_title():
    assert paragraphs(r"\section{Proof of it} Words. \begin{lemma}[Big] More. \end{lemma}") == [
        "Proof of it",
        "Words.",
        "Big",
        "More.",
    ]


def test_a_statement_typed_twice_is_a_restatement():
    statement = r"\begin{lemma} For every real $x$ and $y$ of one sign, \[ |x + y| = |x| + |y| \] \end{lemma}"
    first, other, again = read_text(statement + r"\begin{lemma}No.\end{lemma}" + statement).scopes[1:]
    assert (first.restates, other.restates, again.restates) == (None, None, first)


def test_a_claim_within_a_proof_has_its_own_proof():
    text = (
        rf"\begin{{proof}}\begin{{claim}}C\end{{claim}}\begin{{proof}}{STEP}\end{{proof}}{STEP}\end{{proof}}"
    )
    assert [link.result for link in read_text(THEOREMS + text).links] == ["Claim", LEMMA]


def test_cases_and_items_end_where_the_next_begins():
    text = r"""\begin{proof} $a$

    \textbf{Case 1:} $b$ \paragraph{Case 2.} $c$
    \begin{itemize} \item $d$ \item[(ii)] $e$\footnote{$f$} \end{itemize} \end{proof} $g$"""
    inlines = [item for item in read_text(text).items if isinstance(item, Inline)]
    paths = ["/".join(scope.name for scope in item.scope.outwards()) for item in inlines]
    within = "item/itemize/case/proof/paper"
    assert paths == ["proof/paper", *["case/proof/paper"] * 2, within, within, f"footnote/{within}", "paper"]
    assert len({item.scope for item in inlines}) == len(inlines)


@pytest.mark.parametrize(
    "box",
    [
        r"\begin{algorithmic}[1] \FOR{$t$} \STATE $x$ \COMMENT{step} \ENDFOR \RETURN $x$ \end{algorithmic}",
        r"\begin{algorithm}[H] \For{$t$}{ $x$ \tcp*{step} } \KwRet{$x$}\; \end{algorithm}",
    ],
)
def test_an_algorithm_is_lines_of_words(box):
    assert paragraphs(box) == ["for $", "$", "end for", "return $"]
    assert all(item.scope.within(Kind.ALGORITHM) for item in read_text(box).items)


def test_a_chain_does_not_go_on_from_another_proof():
    _, link = read_text(rf"\begin{{proof}}{STEP}\end{{proof}}\begin{{proof}}\[ < c \]\end{{proof}}").links
    assert link.display.previous is None
