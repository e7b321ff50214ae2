r"""`\input`, `\usepackage` and the other commands that read a file."""

from __future__ import annotations

import re
from functools import cache
from importlib import resources
from pathlib import Path

from evoproof.latex.tex.engine import Engine, Handler
from evoproof.latex.tex.files import Outside
from evoproof.latex.tex.places import Notice, SourceFile
from evoproof.latex.tex.tokens import Token, commands, is_blank, spelled, tokenise

_PICTURE_FILES = (
    ".pgf",
    ".tikz",
    ".pdf_tex",
    ".pdf_t",
    ".pstex_t",
    ".pspdftex",
    ".eepic",
    ".eps_tex",
    ".bbl",
)
_FILE_NAME = re.compile(r"[\w./-]+")
_OUTSIDE = "it lies outside the paper's folder; --root names a folder above that may be read"


@cache
def built_in_package(name: str) -> list[Token]:
    """Our own account of a well-known package, or nothing."""
    for file in resources.files(__package__).joinpath("packages").iterdir():
        if file.name == f"{name}.sty":
            return tokenise(SourceFile(file.name, file.read_text(encoding="utf-8")))
    return []


def read_file(engine: Engine, path: Path, *, only_body: bool = False) -> None:
    assert engine.files
    tokens = tokenise(engine.files.load(path))
    if tokens:
        engine.charge(len(tokens), tokens[0])
    if only_body:
        tokens = _body(tokens)
    engine.open_files.append(path)
    try:
        engine.run(tokens)
    finally:
        engine.open_files.pop()


def _body(tokens: list[Token]) -> list[Token]:
    r"""What follows `\begin{document}` in a file that can also be typeset by itself."""
    for place, token in enumerate(tokens):
        if token.text == r"\begin" and spelled(tokens[place + 1 : place + 4]) == "{document}":
            return tokens[place + 4 :]
    return tokens


def _find(engine: Engine, names: list[str]) -> Path | None:
    if engine.files is None:
        return None
    beside = [path.parent for path in engine.open_files[-1:]]
    return engine.files.find(names, [*reversed(engine.import_folders), engine.files.folder, *beside])


def _unread(engine: Engine, token: Token, name: str, reason: str) -> None:
    engine.notices[Notice(token.span, f"{name[:100]} was not read: {reason}")] = None


def _follow(engine: Engine, token: Token, name: str) -> None:
    name = name.strip('"')
    if name.endswith(_PICTURE_FILES):
        return
    try:
        path = _find(engine, [f"{name}.tex", name])
    except Outside:
        _unread(engine, token, name, _OUTSIDE)
        return
    if path is None:
        engine.notice(token, f"{name[:100]} was not read: there is no such file")
    elif path in engine.open_files:
        _unread(engine, token, name, "it includes itself")
    else:
        read_file(engine, path, only_body=token.text != r"\input" or engine.in_body)


def _input(engine: Engine, token: Token) -> None:
    stream = engine.stream
    if stream.peek() == "{":
        _follow(engine, token, engine.name_argument())
        return
    while stream.rest and is_blank(stream.rest[-1]):
        stream.rest.pop()
    name = ""
    while stream.rest and _FILE_NAME.fullmatch(stream.rest[-1].text):
        name += stream.rest.pop().text
    _follow(engine, token, name)


def _import(engine: Engine, token: Token) -> None:
    engine.stream.accept("*")
    folder, name = engine.name_argument(), engine.name_argument()
    base = engine.files.folder if engine.files else Path()
    if token.text.startswith(r"\sub") and engine.import_folders:
        base = engine.import_folders[-1]
    engine.import_folders.append(base / folder)
    try:
        _follow(engine, token, name)
    finally:
        engine.import_folders.pop()


def _use_package(engine: Engine, token: Token) -> None:
    options = spelled(engine.stream.option() or [])
    suffix = ".cls" if "class" in token.text.lower() else ".sty"
    for name in engine.name_argument().replace(" ", "").split(","):
        if name and name not in engine.packages:
            engine.packages.add(name)
            _load_package(engine, token, name, suffix, options)


def _load_package(engine: Engine, token: Token, name: str, suffix: str, options: str) -> None:
    try:
        path = _find(engine, [name + suffix])
    except Outside:
        _unread(engine, token, name + suffix, _OUTSIDE)
        return
    if path is None and "/" in name:
        _unread(engine, token, name + suffix, "there is no such file")
    outer = engine.in_package, engine.output, engine.options, engine.open_conditionals
    depth = len(engine.meanings.groups)
    engine.in_package, engine.output = True, []
    engine.options = frozenset(option.strip() for option in options.split(","))
    try:
        if known := built_in_package(name):
            engine.run(known)
        elif path:
            read_file(engine, path)
    finally:
        engine.in_package, engine.output, engine.options, engine.open_conditionals = outer
        del engine.meanings.groups[depth:]


def _declare_option(engine: Engine, token: Token) -> None:
    name, code = spelled(engine.stream.argument()), engine.stream.argument()
    if name in engine.options:
        engine.option_code += code


def _process_options(engine: Engine, token: Token) -> None:
    engine.stream.push(engine.option_code)
    engine.option_code = []


def _file_exists(engine: Engine, token: Token) -> None:
    name = engine.name_argument()
    try:
        exists = _find(engine, [name, f"{name}.tex"]) is not None
    except Outside:
        exists = False
    engine.choose(exists)


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(commands("input include subfile subfileinclude"), _input),
    **dict.fromkeys(commands("import subimport inputfrom subinputfrom includefrom subincludefrom"), _import),
    **dict.fromkeys(commands("usepackage RequirePackage documentclass LoadClass"), _use_package),
    r"\DeclareOption": _declare_option,
    r"\ProcessOptions": _process_options,
    r"\IfFileExists": _file_exists,
    r"\endinput": lambda engine, _: engine.stream.rest.clear(),
}
