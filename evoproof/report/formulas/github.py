"""Formulas in Markdown. Between bare dollars GitHub finds italics in `}_{`, so each is fenced as code."""

from __future__ import annotations

from evoproof.report.escaping import code, fenced, prose
from evoproof.report.formulas.portable import portable
from evoproof.report.pieces import Code, Latex, Line, Place, pieces

MOST_ON_A_PAGE = 2_000
"""GitHub typesets no more formulas and opening braces than this."""
LONGEST_DISPLAY = 240  # characters; a displayed formula cannot wrap, and an inline one can


class Maths:
    """The formulas of one page. Those past GitHub's limit are shown as code."""

    def __init__(self) -> None:
        self.spent = 0

    def _spend(self, latex: str) -> bool:
        cost = 1 + latex.count("{")
        if self.spent + cost > MOST_ON_A_PAGE:
            return False
        self.spent += cost
        return True

    def inline(self, latex: str) -> str:
        return f"$`{latex}`$" if self._spend(latex) else code(latex)

    def _block(self, latex: str) -> str:
        return fenced(latex, "math" if self._spend(latex) else "latex")

    def display(self, latex: str) -> str:
        if len(latex) <= LONGEST_DISPLAY:
            return self._block(latex)
        return "> " + self.inline(rf"\displaystyle {latex}")

    def line(self, line: Line) -> str:
        written = ""
        for piece in line:
            text = self._piece(piece)
            # GitHub sees a formula only after a space or a bracket, and two code spans would fuse.
            is_stuck = (text[:1] == "$" and written[-1:] not in " (") or written[-1:] == text[:1] == "`"
            written += f" {text}" if is_stuck else text
        return written.strip()

    def text(self, text: str) -> str:
        """Text with `code` and $LaTeX$."""
        return self.line(pieces(text))

    def _piece(self, piece: str) -> str:
        if isinstance(piece, Latex) and (latex := portable(piece)):
            return self.inline(latex.replace("<", r"\lt ").replace(">", r"\gt ").strip())
        if isinstance(piece, Latex | Code | Place):
            return code(piece)
        before, after = " " * piece[:1].isspace(), " " * piece[-1:].isspace()
        return before + prose(piece.replace("`", "'")) + after if piece.strip() else before


class NotebookMaths(Maths):
    """Jupyter knows bare dollars only, and has no limit."""

    def inline(self, latex: str) -> str:
        return f"${latex}$"

    def _block(self, latex: str) -> str:
        return f"$$\n{latex}\n$$"
