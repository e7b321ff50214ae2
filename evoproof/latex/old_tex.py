"""TeX's tokens, groups and macros. Macros only ever substitute text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from evoproof.errors import InputError

MOST_TOKENS = 20_000
MOST_NESTING = 50
PROBLEM = "\0"  # starts a token that is a reason: it spoils only the side of a chain that it stands in
TOKEN = re.compile(r"\\[a-zA-Z@]+|\\.|%[^\n]*|#[1-9]|\s+|.", re.DOTALL)

Node: TypeAlias = "str | list[Node]"  # a token, or a group in braces


class Unreadable(InputError):
    """LaTeX that has no reading in the claim language, or more than one."""


def two_readings(written: str, first: str, second: str) -> Unreadable:
    return Unreadable(f"{written} reads two ways; write {first} or {second}")


def tokens(source: str) -> list[str]:
    return [" " if token.isspace() else token for token in TOKEN.findall(source) if token[0] != "%"]


def nested(flat: Iterable[str]) -> list[Node]:
    """Tokens with each pair of braces made a list."""
    stack: list[list[Node]] = [[]]
    for token in flat:
        if token == "{":
            if len(stack) > MOST_NESTING:
                raise Unreadable(f"braces nest deeper than {MOST_NESTING}; split the formula")
            stack.append([])
        elif token != "}":
            stack[-1].append(token)
        elif len(stack) > 1:
            stack[-2].append(stack.pop())
        else:
            raise Unreadable("a } closes nothing; check the braces")
    if len(stack) > 1:
        raise Unreadable("a { is never closed; check the braces")
    return stack[0]


def flattened(nodes: Iterable[Node]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, str):
            yield node
        else:
            yield from ("{", *flattened(node), "}")


def written(nodes: Iterable[Node]) -> str:
    """Nodes as LaTeX on one line."""
    flat = [r"\dots" if token[0] == PROBLEM else token for token in flattened(nodes)]
    spaced = (
        f"{token} " if token[0] == "\\" and token[-1].isalpha() and after[:1].isalpha() else token
        for token, after in pairwise([*flat, ""])
    )
    return " ".join("".join(spaced).split())


def without_spaces(nodes: Iterable[Node]) -> list[Node]:
    return [node for node in nodes if node != " "]


class Stream:
    """Tokens still to be read. A macro's expansion goes back on the front."""

    def __init__(self, flat: Sequence[str]) -> None:
        self.rest = list(reversed(flat))

    def push(self, flat: Sequence[str]) -> None:
        self.rest.extend(reversed(flat))

    def peek(self) -> str:
        """The next token that is not a space, or "" at the end."""
        return next((token for token in reversed(self.rest) if not token.isspace()), "")

    def take(self) -> str:
        while self.rest:
            if not (token := self.rest.pop()).isspace():
                return token
        return ""

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def until(self, closer: str) -> list[str]:
        """Everything before the next `closer` outside braces."""
        taken: list[str] = []
        depth = 0
        while self.rest:
            token = self.rest.pop()
            if token == closer and depth <= 0:
                return taken
            depth += (token == "{") - (token == "}")
            taken.append(token)
        raise Unreadable(f"a {closer} is missing; check the brackets")

    def argument(self) -> list[str]:
        token = self.take()
        return self.until("}") if token == "{" else [token] if token else []

    def option(self) -> list[str] | None:
        return self.until("]") if self.accept("[") else None


@dataclass(frozen=True)
class Macro:
    """`default` makes the first argument optional. `problem` says why the macro cannot be expanded."""

    body: tuple[str, ...] = ()
    arguments: int = 0
    default: tuple[str, ...] | None = None
    is_delimiter: bool = False
    problem: str = ""

    def expansion(self, name: str, stream: Stream) -> list[str]:
        if self.problem:
            raise Unreadable(f"{name} {self.problem}")
        if self.is_delimiter and not stream.accept("*"):
            stream.option()
        values: list[Sequence[str]] = []
        if self.default is not None:
            option = stream.option()
            values.append(self.default if option is None else option)
        values += [stream.argument() for _ in range(self.arguments - len(values))]
        by_token = {f"#{place}": value for place, value in enumerate(values, 1)}
        if sum(len(by_token.get(token, " ")) for token in self.body) > MOST_TOKENS:
            raise _too_long(name)
        return [part for token in self.body for part in by_token.get(token, [token])]


def _too_long(name: str) -> Unreadable:
    return Unreadable(
        f"with {name} expanded it is longer than {MOST_TOKENS:,} symbols; is a macro recursive?"
    )


def expanded(flat: Sequence[str], macro: Callable[[str], Macro | None]) -> list[str]:
    """`flat` with every macro replaced by its meaning."""
    stream, done, spent = Stream(flat), [], len(flat)
    while stream.rest:
        token = stream.rest.pop()
        if token == r"\noexpand":
            done += stream.argument()
        elif token[0] == "\\" and (found := macro(token)):
            meaning = found.expansion(token, stream)
            if (spent := spent + len(meaning) + 1) > MOST_TOKENS:
                raise _too_long(token)
            stream.push(meaning)
        else:
            done.append(token)
    return done
