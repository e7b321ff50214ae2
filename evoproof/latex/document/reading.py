"""Read a paper from its main file, or from a string."""

from __future__ import annotations

from pathlib import Path

from evoproof.latex.document.building import Builder
from evoproof.latex.document.linking import Linker, chain_displays
from evoproof.latex.document.model import Paper
from evoproof.latex.tex.macros import Meaning
from evoproof.latex.tex.places import SourceFile
from evoproof.latex.tex.reading import Expanded, expand_file, expand_text
from evoproof.latex.tex.tokens import COMMENT, Token


def read_paper(path: Path, root: Path | None = None) -> Paper:
    """No file outside `root` is read, which is the main file's folder by default."""
    return _paper(expand_file(path, root))


def read_text(text: str, name: str = "paper.tex", macros: dict[str, Meaning] | None = None) -> Paper:
    return _paper(expand_text(SourceFile(name, text), macros))


def _paper(expanded: Expanded) -> Paper:
    tokens = expanded.tokens
    start = next((place for place, token in enumerate(tokens) if token.text == r"\begin{document}"), 0)
    preamble = tokens[:start]
    builder = Builder([*(token for token in preamble if token.text[0] == COMMENT), *tokens[start:]])
    builder.read_all()
    outline = builder.outline
    outline.close(outline.scopes[0])
    for theorem, first in builder.relabelled.items():
        theorem.restates = first
    notices = expanded.notices + builder.notices
    paper = Paper(outline.items, outline.scopes, outline.labels, notices, builder.title or _title(preamble))
    paper.sources, paper.macros = expanded.sources, expanded.macros
    linker = Linker(paper, outline.cited)
    linker.find_restatements(builder.unfenced.scopes)
    linker.find_what_proofs_serve()
    chain_displays(paper)
    return paper


def _title(preamble: list[Token]) -> str:
    builder = Builder(preamble)
    builder.read_all()
    return builder.title
