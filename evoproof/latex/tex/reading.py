"""From a paper's files, or a string, to tokens with no macro left in them."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple

from evoproof.latex.tex import conditionals, definitions, environments, inclusion
from evoproof.latex.tex.engine import Engine
from evoproof.latex.tex.files import Files
from evoproof.latex.tex.macros import Meaning
from evoproof.latex.tex.places import Notice, SourceFile
from evoproof.latex.tex.tokens import Token, tokenise

_HANDLERS = definitions.HANDLERS | conditionals.HANDLERS | environments.HANDLERS | inclusion.HANDLERS
_FALLBACKS = (conditionals.unknown_conditional, environments.bare_environment, definitions.kind_of_reference)


class Expanded(NamedTuple):
    """`macros` are those in force at the end."""

    tokens: list[Token]
    notices: list[Notice]
    sources: list[SourceFile]
    macros: dict[str, Meaning]


@cache
def _latex_itself() -> dict[str, Meaning]:
    engine = Engine(_HANDLERS, _FALLBACKS, None)
    engine.run(inclusion.built_in_package("latex"))
    return engine.meanings.current


def _engine(files: Files | None) -> Engine:
    engine = Engine(_HANDLERS, _FALLBACKS, files)
    engine.meanings.current.update(_latex_itself())
    engine.built_in = frozenset(_latex_itself())
    return engine


def expand_file(path: Path, root: Path | None = None) -> Expanded:
    files = Files(path.absolute().parent, root)
    engine = _engine(files)
    inclusion.read_file(engine, files.folder / path.name)
    return Expanded(engine.output, list(engine.notices), files.read, engine.meanings.current)


def expand_text(source: SourceFile, macros: dict[str, Meaning] | None = None) -> Expanded:
    """No file is read."""
    engine = _engine(None)
    engine.meanings.current.update(macros or {})
    engine.run(tokenise(source))
    return Expanded(engine.output, list(engine.notices), [source], engine.meanings.current)
