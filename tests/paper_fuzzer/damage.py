"""Damage to a paper's text, as from careless editing or a broken transfer."""

import random
import re

_TOKEN = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\[A-Za-z]+|\\.|[A-Za-z]+|\s+|.", re.DOTALL)
_STRAYS = r"""
    { } $ $$ & \\ ^ _ # #1 % ( ) [ ] | \| ' ! , . : ; / = < - 0 1e999 \[ \] \left \right \left. \middle|
    \frac \sqrt \sqrt[ \over \choose \sum \sum_{} \prod_ \int \lim \max_ \log \dots \infty \partial \nabla
    \hat \mathbb \text \text{if} \forall \in \mid \to \implies \not \pm \pmod \underbrace \substack \tag
    \label \ref \eqref{} \item \section \footnote \intertext \def \let \newcommand \csname \expandafter
    \iffalse \ifx \else \fi \verb \input \input{main} \def\x{\x\x}\x \begin \end \begin{cases}
    \begin{pmatrix} \begin{proof} \end{proof} \begin{lemma} \begin{align} \end{align} \begin{algorithmic}
    \end{document} ^{-1} ^\top _{} () {}^{} 9^{9^{9^9}} \frac{1}{0} ≤ ∑ ² ٣ 𝑥
""".split()  # noqa: SIM905


def damaged(text: str, draw: random.Random) -> str:
    tokens = _TOKEN.findall(text)
    for _ in range(draw.choice([1, 2, 4, 12])):
        start = draw.randrange(len(tokens) + 1)
        end = start + draw.choice([1, 1, 2, 6])
        elsewhere = draw.randrange(len(tokens) + 1)
        tokens[start:end] = draw.choice(
            [
                [],
                tokens[start:end] * draw.choice([2, 2, 300]),
                tokens[start:end][::-1],
                tokens[elsewhere : elsewhere + 8],
                [draw.choice(_STRAYS), " "],
                [draw.choice(_STRAYS), " ", *tokens[start:end]],
            ]
        )
    return "".join(tokens[: draw.randrange(len(tokens) + 1)] if draw.random() < 0.05 else tokens)
