"""LaTeX that only prints: it defines, reads and links nothing, and needs only amsmath and amssymb."""

from __future__ import annotations

import re
import unicodedata

from evoproof.latex.formula import symbols
from evoproof.latex.tex.tokens import commands
from evoproof.report.escaping import one_line

_PLAIN_COMMANDS = (
    commands(
        "frac tfrac dfrac binom sqrt left right middle big Big bigl bigr Bigl Bigr bigg biggl biggr text"
        " mathrm mathbf mathbb mathcal mathsf mathit mathtt mathfrak boldsymbol hat bar tilde vec dot ddot"
        " check widehat widetilde overline underline quad qquad , ; : ! | mid not lt gt leq geq neq notin"
        " forall exists land lor neg lbrace rbrace rightarrow leftarrow Rightarrow Leftrightarrow bmod"
        " pmod pm mp prime ast colon varnothing displaystyle limits sum prod int bigcup bigcap ldots cdots"
    )
    | {"\\ "}
    | symbols.LETTERS
    | symbols.RELATIONS
    | symbols.OPERATORS
    | symbols.CONNECTIVES
    | symbols.NAMED
    | symbols.OPENERS
    | symbols.CLOSERS
    | set(symbols.SIDED_BARS)
) - commands("llbracket rrbracket")
_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.|$)")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+")


def spelled_out(latex: str) -> str:
    """With commands for the symbols beyond ASCII that have one."""
    latex = _SUPERSCRIPTS.sub(lambda run: f"^{{{unicodedata.normalize('NFKC', run[0])}}}", latex)
    return re.sub(r"[^\0-\x7f]", lambda found: _spelling(found[0]), latex)


def _spelling(symbol: str) -> str:
    if symbol in symbols.BLACKBOARD:
        return rf"\mathbb{{{symbols.BLACKBOARD[symbol]}}}"
    return f"{symbols.SPELLINGS[symbol]} " if symbol in symbols.SPELLINGS else symbol


def portable(latex: str) -> str | None:
    """None if the formula has anything else, or could reach beyond its dollars."""
    latex = re.sub(r"\\operatorname\*?", r"\\mathrm", spelled_out(one_line(latex))).strip()
    bare = _COMMAND.sub("", latex)
    if not set(_COMMAND.findall(latex)) <= _PLAIN_COMMANDS or re.search(r"[$`]|\^\^", latex):
        return None
    depths = [bare.count("{", 0, end) - bare.count("}", 0, end) for end in range(len(bare) + 1)]
    return None if re.search("[%#&]", bare) or min(depths) < 0 or depths[-1] else latex
