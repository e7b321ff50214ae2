"""The comments to the authors, to paste into a review: as plain text, and as LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evoproof.audit.standing import CheckedAudit, CheckedStep
from evoproof.report import account, findings
from evoproof.report.escaping import fenced, one_line
from evoproof.report.formulas.plain import plain
from evoproof.report.formulas.portable import portable, spelled_out
from evoproof.report.pages import page
from evoproof.report.pieces import Code, Latex, Line, pieces, with_formulas
from evoproof.report.reviews import Review
from evoproof.report.wording import sentence
from evoproof.reviewing.finding import ReviewedLink

COMMENTS = "comments.md"
OPENING = "I checked steps of the paper with a proof checker. The points below may deserve a second look."
_SPECIAL = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


class Comment(NamedTuple):
    line: Line
    is_minor: bool


def audit_comments(audit: CheckedAudit) -> list[Comment]:
    """The findings, worst first, then the typos. Drafts and undecided steps are left out."""
    comments = [Comment(_on_step(checked), checked.severity == "typo") for checked in audit.findings]
    return comments + [Comment(pieces(text), True) for text in findings.typos(audit)]


def _on_step(checked: CheckedStep) -> Line:
    step = checked.step
    heading = sentence(findings.place(step) or step.title or step.id)
    parts = [findings.complaint(checked), sentence(step.defence), findings.remedy(checked)]
    words = " ".join(filter(None, parts))
    return [f"{heading} ", *with_formulas(pieces(words), checked.outcome.claim)]


def review_comments(review: Review) -> list[Comment]:
    return [Comment([*_on_link(link)], link.is_typo) for link in review.suspects]


def _on_link(link: ReviewedLink) -> Iterator[str]:
    yield from (*account.where(link), ". The step ", Latex(link.latex), " does not seem to hold")
    if link.values:
        values = account.joined([Latex(one.formula), " = ", one.value] for one in link.values)
        yield from (": it fails for ", *values)
    yield "."
    if link.edit:
        yield from (" It follows if you ", *account.change(link.edit), ".")
    if link.matters:
        yield from (" ", *pieces(sentence(link.matters)))


def comments_page(comments: Sequence[Comment]) -> str:
    return page(["# Comments to the authors", *comments_blocks(comments)])


def comments_blocks(comments: Sequence[Comment]) -> Iterator[str]:
    """Lines are not wrapped, since the form that they are pasted into wraps them."""
    major = [comment.line for comment in comments if not comment.is_minor]
    minor = [comment.line for comment in comments if comment.is_minor]
    text = [OPENING, *(f"{number}. {_as_text(line)}" for number, line in enumerate(major, 1))]
    latex = [OPENING, *_environment("enumerate", major)]
    if minor:
        text.append("\n".join(["Minor points:", *(f"- {_as_text(line)}" for line in minor)]))
        latex += ["Minor points:", *_environment("itemize", minor)]
    yield from ("## As text", fenced("\n\n".join(text)))
    yield from ("## As LaTeX", "It needs `amsmath` and `amssymb`.", fenced("\n\n".join(latex), "latex"))


def _as_text(line: Line) -> str:
    return one_line("".join(plain(piece) if isinstance(piece, Latex) else piece for piece in line))


def _environment(name: str, lines: Sequence[Line]) -> list[str]:
    # The braces keep a bracket that begins a line from becoming the item's label.
    items = (rf"\item{{}} {one_line(''.join(map(_as_latex, line)))}" for line in lines)
    return ["\n".join([rf"\begin{{{name}}}", *items, rf"\end{{{name}}}"])] if lines else []


def _as_latex(piece: str) -> str:
    if isinstance(piece, Latex) and (formula := portable(piece)):
        return "$" + re.sub(r"\\([lg])t(?![a-zA-Z])", lambda sign: "<>"[sign[1] == "g"], formula) + "$"
    text = re.sub(r"[^\0-\x7f]", lambda found: _symbol(found[0]), piece.translate(_SPECIAL))
    return rf"\texttt{{{text}}}" if isinstance(piece, Latex | Code) else re.sub(r'"([^"]*)"', r"``\1''", text)


def _symbol(character: str) -> str:
    """pdfLaTeX takes accented letters and dashes in text, and no symbol of maths."""
    spelled = spelled_out(character).strip()
    return rf"\ensuremath{{{spelled}}}" if spelled[:1] in ("\\", "^", "-") and character != "–" else character
