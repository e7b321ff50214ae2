"""A paper's files as one text, without comments and definitions. Nothing outside its folder is read."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

from evoproof.errors import InputError
from evoproof.latex.macros import DEFINERS, Macros
from evoproof.latex.old_tex import TOKEN, Macro, Stream, Unreadable
from evoproof.latex.tidying import commands

MOST_BYTES = 1_500_000
MOST_MARKS = 150_000
MOST_FILES = 1_000
MOST_EXPANDED = 300_000

_INPUTS = commands("input include subfile")
_IMPORTS = commands("import subimport")
_PACKAGES = commands("usepackage RequirePackage")
_STRUCTURE = commands("begin end [ ] label ref section chapter") | _INPUTS
_NOT_CONDITIONALS = commands("iff ifthenelse iftoggle ifbool ifdef ifstrempty ifstrequal")
_UNPRINTED = re.compile(
    r"\\verb\*?([^a-zA-Z\s*]).{0,200}?\1|\\(?:url|href)\{[^{}\n]{0,500}\}"
    r"|\\begin\{([vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}(?s:.*?)(?:\\end\{\2\}|\Z)"
    r"|%.*|(?P<kept>\\.)"
)


def _is_conditional(token: str) -> bool:
    return token.startswith(r"\if") and token not in _NOT_CONDITIONALS


class Source:
    """`text` is the whole paper. `problems` lists the files that were asked for and not read."""

    def __init__(self, path: Path) -> None:
        self.folder = path.absolute().parent.resolve()
        self.macros = Macros()
        self.problems: list[str] = []
        self._pieces: list[str] = []
        self._length = self._bytes = self._marks = self._files = self._expanded = self._skipped = 0
        self._places: list[tuple[int, str]] = []
        self._reading: list[Path] = []
        self._switches = {r"\iffalse": False, r"\iftrue": True}
        self._file(path, path.name)
        self.text = "".join(self._pieces)

    def place(self, position: int) -> str:
        """The file and line that a position of `text` came from."""
        return self._places[bisect_right(self._places, position, key=lambda place: place[0]) - 1][1]

    def _load(self, path: Path, name: str) -> str:
        try:
            if not path.is_file():
                raise InputError(f"{name} is not a file; give the paper's main .tex file")
            self._bytes += path.stat().st_size
            self._files += 1
            if self._bytes > MOST_BYTES or self._files > MOST_FILES:
                limits = f"{MOST_BYTES:,} bytes or {MOST_FILES:,} files"
                raise InputError(f"{name} takes the paper past {limits}; extract one part at a time")
            # Old papers have Latin-1 in their prose. In a formula, a replaced byte is refused.
            content = path.read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise InputError(f"cannot read {name}: {error.strerror}") from None
        if "\0" in content or content.startswith("%PDF"):
            raise InputError(f"{name} is not UTF-8 text; give the LaTeX source, saved as UTF-8")
        content = _UNPRINTED.sub(lambda found: found["kept"] or "\n" * found[0].count("\n"), content)
        self._marks += sum(map(content.count, "\\{}$"))
        if self._marks > MOST_MARKS:
            limit = f"{MOST_MARKS:,} commands, braces and dollar signs"
            raise InputError(f"{name} takes the paper past {limit}; extract one part at a time")
        return content

    def _file(self, path: Path, name: str, *, is_package: bool = False) -> None:
        flat = TOKEN.findall(self._load(path, name))
        lines = list(accumulate((token.count("\n") for token in flat), initial=1))
        stream, unread, line, place = Stream(flat), len(flat), 0, name
        self._reading.append(path.resolve())
        while stream.rest:
            unread = min(unread, len(stream.rest))
            if line != (line := lines[len(flat) - unread]) or self._places[-1][1] is not place:
                self._places.append((self._length, place := f"{name}:{line}"))
            token = stream.rest.pop()
            try:
                kept = self._command(token, stream, place, is_package) if token[0] == "\\" else token
            except Unreadable as error:
                if is_package:
                    break
                raise InputError(f"{place}: after {token}, {error}") from None
            if kept == "{":
                self.macros.enter_group()
            elif kept == "}":
                self.macros.leave_group(self._length)
            if not is_package:
                self._write(kept)
        self._reading.pop()

    def _write(self, piece: str) -> None:
        if piece.isspace():
            piece = "\n\n" if piece.count("\n") > 1 else " " * (self._pieces[-1:] != [" "])
        if piece:
            self._pieces.append(piece)
            self._length += len(piece)

    def _command(self, token: str, stream: Stream, place: str, is_package: bool) -> str:
        """Obey a command that shapes the text, and return what stays of it."""
        if token in DEFINERS:
            self.macros.define(token, stream, self._length)
        elif token in _PACKAGES:
            stream.option()
            for name in "".join(stream.argument()).split(","):
                self._follow(f"{name.strip()}.sty", place, is_package=True)
        elif token in _INPUTS | _IMPORTS:
            names = ["".join(stream.argument()) for _ in range(1 + (token in _IMPORTS))]
            while len(names[0]) == 1 and stream.rest and re.fullmatch(r"[\w./-]", stream.rest[-1]):
                names.append(stream.take())
            self._follow("".join(names).strip().strip('"'), place, is_package=is_package)
        elif token == r"\newtheorem" and is_package:
            self._write(token)
            while stream.rest and "\n" not in stream.rest[-1]:
                self._write(stream.rest.pop())
        elif token == r"\endinput":
            stream.rest.clear()
        elif not self._conditional(token, stream):
            return token if is_package else self._structure(token, stream)
        return " "

    def _conditional(self, token: str, stream: Stream) -> bool:
        if token == r"\newif":
            self._switches[stream.take()] = False
        elif (switch := re.fullmatch(r"\\(\w+)(true|false)", token)) and rf"\if{switch[1]}" in self._switches:
            self._switches[rf"\if{switch[1]}"] = switch[2] == "true"
        elif token in self._switches:
            self._skipped += _keep_branch(stream, self._switches[token])
            if self._skipped > 5 * MOST_BYTES:
                raise Unreadable("conditionals nest too deeply")
        elif token == r"\fi":
            self.macros.open_conditionals = max(0, self.macros.open_conditionals - 1)
            return False
        else:
            self.macros.open_conditionals += _is_conditional(token) and not self.macros.at(
                self._length, token
            )
            return False
        return True

    def _structure(self, token: str, stream: Stream) -> str:
        """Expand the macros that give structure or hide their argument; the rest wait for a formula."""
        name = environment = ""
        if token in (r"\begin", r"\end"):
            name = "".join(stream.argument()).strip()
            environment = f"{{{name}}}"
        macro = self.macros.at(self._length, token + name)
        if (
            macro
            and self._is_structural(macro, 3)
            and not re.match(r"(proof|abstract|document|eq|align)", name)
        ):
            meaning = macro.expansion(token, stream)
            self._expanded += len(meaning) + 1
            if self._expanded > MOST_EXPANDED:
                raise Unreadable(f"macros have added more than {MOST_EXPANDED:,} symbols; is one recursive?")
            stream.push([part for part in meaning if part != r"\noexpand"])
            return " "
        if token == r"\begin":
            self.macros.enter_group()
        elif token == r"\end":
            self.macros.leave_group(self._length)
            if name == "document":
                stream.rest.clear()
        is_joined = token[-1].isalpha() and not name and stream.rest and stream.rest[-1][0].isalpha()
        return token + environment + " " * bool(is_joined)

    def _is_structural(self, macro: Macro, depth: int) -> bool:
        body = macro.body
        if any("@" in token or _is_conditional(token) for token in body):
            return False
        inner = (self.macros.at(self._length, token) for token in set(body)) if depth and not body[8:] else ()
        is_direct = (
            not _STRUCTURE.isdisjoint(body) or "$$" in "".join(body) or bool(macro.arguments and not body)
        )
        return is_direct or any(other and self._is_structural(other, depth - 1) for other in inner)

    def _follow(self, name: str, place: str, *, is_package: bool) -> None:
        problem = "there is no such file"
        for folder in (self.folder, self._reading[-1].parent):
            for candidate in (f"{name}.tex", name):
                try:
                    path = (folder / candidate).resolve()
                    if not path.is_relative_to(self.folder):
                        problem = "it lies outside the paper's folder"
                        continue
                    if not path.is_file():
                        continue
                except (OSError, RuntimeError):  # an overlong name, or a loop of links
                    continue
                if path not in self._reading and len(self._reading) < 20:
                    return self._file(path, path.relative_to(self.folder).as_posix(), is_package=is_package)
                problem = "it includes itself, or files nest too deeply"
        if not is_package:
            self.problems.append(rf"{place}: \input{{{name[:100]}}} was not read: {problem}")


def _keep_branch(stream: Stream, is_true: bool) -> int:
    """Blank the unprinted branch in place, so that lines stay right. Returns the length of both branches."""
    depth, is_printed = 0, is_true
    for place in reversed(range(len(stream.rest))):
        token = stream.rest[place]
        is_own = depth == 0 and token in (r"\else", r"\fi")
        depth += _is_conditional(token) - (token == r"\fi")
        if is_own or not is_printed:
            stream.rest[place] = " "
        if is_own and token == r"\fi":
            return len(stream.rest) - place
        is_printed ^= is_own
    raise Unreadable(r"a \fi is missing")
