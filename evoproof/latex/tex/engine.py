"""The loop that expands macros and obeys the commands that shape a paper's text."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from evoproof.errors import InputError
from evoproof.latex.tex.files import Files
from evoproof.latex.tex.macros import Broken, Macro, Meanings, Primitive
from evoproof.latex.tex.places import Notice, SourceFile
from evoproof.latex.tex.stream import Runaway, Stream
from evoproof.latex.tex.tokens import Token, commands, spelled

MOST_FROM_ONE_CALL = 20_000
MOST_WORK = 6_000_000
MOST_DEPTH = 40
# Arguments are charged at a discount, since whole sections pass through macros that only colour them.
_ARGUMENT_DISCOUNT = 50
# A macro that builds boxes or counts is left as an unknown command, which is safer than its debris.
_MACHINERY = commands(
    "setbox sbox savebox advance vrule hrule futurelet catcode ooalign wd ht dp vbox vtop halign ialign"
    " afterassignment aftergroup write uppercase lowercase loop lastskip lastbox mathchar mathaccent"
    " mathcode ExplSyntaxOn tikz pgfmathparse"
)
_STRUCTURE = commands("begin end input label [ ]")

Handler = Callable[["Engine", Token], None]
Fallback = Callable[["Engine", Token], bool]


class Engine:
    """Turns a paper's tokens into `output`, which holds no macro, definition or conditional."""

    def __init__(
        self, handlers: Mapping[str, Handler], fallbacks: Sequence[Fallback], files: Files | None
    ) -> None:
        self.handlers = handlers
        self.fallbacks = fallbacks
        self.files = files
        self.meanings = Meanings()
        self.stream = Stream([])
        self.output: list[Token] = []
        self.notices: dict[Notice, None] = {}
        self.in_package = False
        self.next_is_global = False
        self.in_body = False
        self.open_conditionals = 0
        self.doubtful: set[str] = set()  # defined in a branch that may or may not be taken
        self.built_in: frozenset[str] = frozenset()
        self.packages: set[str] = set()
        self.options: frozenset[str] = frozenset()  # of the package being read
        self.option_code: list[Token] = []
        self.open_files: list[Path] = []
        self.import_folders: list[Path] = []
        self._calls: dict[tuple[SourceFile, int], tuple[str, int]] = {}
        self._work = 0
        self._depth = 0

    def run(self, tokens: Sequence[Token]) -> None:
        """Read `tokens` to their end. No argument reaches past it."""
        if self._depth >= MOST_DEPTH:
            raise Runaway(f"files or macros nest deeper than {MOST_DEPTH}")
        outer, self.stream = self.stream, Stream(tokens)
        self._depth += 1
        try:
            self._read_all()
        finally:
            self._depth -= 1
            self.stream = outer

    def _read_all(self) -> None:
        rest, output = self.stream.rest, self.output
        while rest:
            token = rest.pop()
            first = token.text[0]
            if first == "\\":
                if not self.obey(token):
                    output.append(self._primitive(token))
                continue
            if first == "{":
                self.meanings.enter_group()
            elif first == "}":
                self.meanings.leave_group()
            output.append(token)

    def _primitive(self, token: Token) -> Token:
        meaning = self.meanings.current.get(token.text)
        return token.saying(meaning.name) if isinstance(meaning, Primitive) else token

    def obey(self, token: Token) -> bool:
        """Expand or carry out one command. False if it is to be printed."""
        meaning = self.meanings.current.get(token.text)
        try:
            if isinstance(meaning, Macro):
                if token.text in self.doubtful:
                    reason = rf"{token.text} has two definitions under an \if, and which counts is not known"
                    self.output.append(token.problem(reason))
                    return True
                if self.is_machinery(meaning):
                    return False
                self.expand(meaning, token)
            elif isinstance(meaning, Broken):
                self.output.append(token.problem(meaning.reason))
            elif handler := self.handlers.get(meaning.name if meaning else token.text):
                handler(self, self._primitive(token))
            else:
                return any(fallback(self, self._primitive(token)) for fallback in self.fallbacks)
        except Runaway as error:
            self.output.append(token.problem(f"after {token.text}, {error}"))
            self.notice(token, f"after {token.text}, {error}")
            self.charge(0, token)
        return True

    def is_machinery(self, macro: Macro) -> bool:
        used = macro.commands
        if not macro.is_packaged and not _STRUCTURE.isdisjoint(used):
            return False
        if not _MACHINERY.isdisjoint(used):
            return True
        if self.in_package or not macro.is_packaged:
            return False
        return any("@" in name[1:] and len(name) > 2 and not self.knows(name) for name in used)

    def knows(self, name: str) -> bool:
        return name in self.meanings.current or name in self.handlers

    def expand(self, macro: Macro, token: Token) -> None:
        self.stream.last = None
        values = macro.arguments(self.stream, token)
        last = self.stream.last
        if last and last.source is token.source and last.end > token.end:
            token = token._replace(end=last.end)
        size = sum(len(values[int(text[1]) - 1]) for text in macro.body if _is_used(text, len(values)))
        key = (token.source, token.start)
        called, spent = self._calls.get(key, (token.text, 0))
        spent += len(macro.body) + 1 + size // _ARGUMENT_DISCOUNT
        self._calls[key] = (called, spent)
        if spent > MOST_FROM_ONE_CALL:
            reason = f"{called} expands to more than {MOST_FROM_ONE_CALL:,} symbols; is a macro recursive?"
            self.meanings.define(called, Broken(reason), is_global=True)
            self.output.append(token.problem(reason))
            self.notice(token, reason)
            return
        self.charge(len(macro.body) + size + 1, token)
        self.stream.push(macro.expansion(values, token))

    def charge(self, work: int, token: Token) -> None:
        self._work += work + self.stream.searched
        self.stream.searched = 0
        if self._work > MOST_WORK:
            limit = f"{MOST_WORK:,} symbols"
            raise InputError(f"{token.span}: with its macros expanded, the paper is longer than {limit}")

    def expanded(self, tokens: Sequence[Token]) -> list[Token]:
        outer, self.output = self.output, []
        try:
            self.run(tokens)
            return self.output
        finally:
            self.output = outer

    def name_argument(self) -> str:
        """The next argument as a name, with its macros expanded."""
        return spelled(self.expanded(self.stream.argument()))

    def choose(self, is_first: bool) -> None:
        """Keep one of the next two arguments."""
        first, second = self.stream.argument(), self.stream.argument()
        self.stream.push(first if is_first else second)

    def notice(self, token: Token, message: str) -> None:
        if not self.in_package:
            self.notices[Notice(token.span, message)] = None


def _is_used(text: str, count: int) -> bool:
    return text[0] == "#" and len(text) == 2 and int(text[1]) <= count
