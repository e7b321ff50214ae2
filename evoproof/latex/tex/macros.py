"""What a command can mean, and how a macro takes its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from evoproof.latex.tex.stream import Stream, unbraced
from evoproof.latex.tex.tokens import Token

NO_VALUE = r"\NoValue"
TRUE, FALSE = r"\BooleanTrue", r"\BooleanFalse"


def _placed(texts: Sequence[str], call: Token) -> list[Token]:
    return [call.saying(text) for text in texts]


@dataclass(frozen=True)
class Mandatory:
    def read(self, stream: Stream, call: Token) -> list[Token]:
        return stream.argument()


@dataclass(frozen=True)
class Optional:
    default: tuple[str, ...] = (NO_VALUE,)
    opener: str = "["
    closer: str = "]"
    nests: bool = True

    def read(self, stream: Stream, call: Token) -> list[Token]:
        if self.opener == "{":
            return stream.argument() if stream.peek() == "{" else _placed(self.default, call)
        value = stream.option(self.opener, self.closer, nests=self.nests)
        return _placed(self.default, call) if value is None else unbraced(value)


@dataclass(frozen=True)
class Flag:
    mark: str

    def read(self, stream: Stream, call: Token) -> list[Token]:
        return [call.saying(TRUE if stream.accept(self.mark) else FALSE)]


@dataclass(frozen=True)
class Script:
    """An optional argument after a mark such as `_`."""

    mark: str

    def read(self, stream: Stream, call: Token) -> list[Token]:
        return stream.argument() if stream.accept(self.mark) else [call.saying(NO_VALUE)]


@dataclass(frozen=True)
class Delimited:
    closers: tuple[str, ...]

    def read(self, stream: Stream, call: Token) -> list[Token]:
        value = stream.until(self.closers[0])
        for closer in self.closers[1:]:
            stream.accept(closer)
        return unbraced(value)


Parameter = Mandatory | Optional | Flag | Script | Delimited


@dataclass(frozen=True)
class Macro:
    """`prefix` is what a call must have before its first argument."""

    body: tuple[str, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()
    is_packaged: bool = field(default=False, compare=False)

    @cached_property
    def commands(self) -> frozenset[str]:
        return frozenset(text for text in self.body if text[0] == "\\")

    def arguments(self, stream: Stream, call: Token) -> list[list[Token]]:
        for text in self.prefix:
            stream.accept(text)
        return [parameter.read(stream, call) for parameter in self.parameters]

    def expansion(self, values: Sequence[Sequence[Token]], call: Token) -> list[Token]:
        _, source, start, end = call
        tokens: list[Token] = []
        for text in self.body:
            if text[0] != "#" or len(text) == 1:
                tokens.append(Token(text, source, start, end))
            elif text[1] == "#":
                tokens.append(Token(text[1:], source, start, end))
            elif int(text[1]) <= len(values):
                tokens += values[int(text[1]) - 1]
        return tokens


@dataclass(frozen=True)
class Primitive:
    r"""What `name` meant before the paper defined anything, as `\let` keeps it."""

    name: str


@dataclass(frozen=True)
class Broken:
    reason: str


Meaning = Macro | Primitive | Broken


class Meanings:
    """What each command means now. A definition made inside a group ends with the group."""

    def __init__(self) -> None:
        self.current: dict[str, Meaning] = {}
        self.groups: list[dict[str, Meaning | None]] = []

    def of(self, name: str) -> Meaning:
        return self.current.get(name) or Primitive(name)

    def define(self, name: str, meaning: Meaning, *, is_global: bool = False) -> None:
        if is_global:
            for group in self.groups:
                group.pop(name, None)
        elif self.groups:
            self.groups[-1].setdefault(name, self.current.get(name))
        self.current[name] = meaning

    def enter_group(self) -> None:
        self.groups.append({})

    def leave_group(self) -> None:
        if not self.groups:
            return
        for name, earlier in self.groups.pop().items():
            if earlier is None:
                self.current.pop(name, None)
            else:
                self.current[name] = earlier
