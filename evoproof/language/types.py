"""Types, which nest, and how they are written.

Randomness stands apart: `int -> random vector` is a sequence of vectors that depends on the outcome.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from typing import NoReturn

from evoproof.errors import InputError

Size = str | int  # a name, or a numeral
SHARED_SIZE = ""  # the one dimension that all vectors and matrices without a stated size have
OPEN_SIZE = "?"  # of `identity`, until what stands beside it tells


class Sort(StrEnum):
    """The outermost part of a type."""

    REAL = "real"
    INT = "int"
    VECTOR = "vector"
    MATRIX = "matrix"
    ITEM = "item"
    SET = "set"
    SIGMA = "sigma"
    FORMULA = "formula"
    FUNCTION = "function"
    LAW = "law"
    INFINITE = "infinite"


NUMBERS = frozenset({Sort.REAL, Sort.INT})
ARRAYS = frozenset({Sort.VECTOR, Sort.MATRIX})


@dataclass(frozen=True, eq=False)
class Type:
    """Made by `type_of`, so that equal types are the same object. A function without `parameters` takes any
    number of reals."""

    sort: Sort
    sizes: tuple[Size, ...]
    parameters: tuple[Type, ...]
    result: Type | None
    random: bool

    def __reduce__(self) -> tuple[object, ...]:
        return _interned, (self.sort, self.sizes, self.parameters, self.result, self.random)

    def with_randomness(self, random: bool) -> Type:
        return type_of(self.sort, self.sizes, self.parameters, self.result, random=random)

    def with_sizes(self, new: Mapping[Size, Size]) -> Type:
        sizes = tuple(new.get(size, size) for size in self.sizes)
        parameters = tuple(parameter.with_sizes(new) for parameter in self.parameters)
        result = self.result and self.result.with_sizes(new)
        return type_of(self.sort, sizes, parameters, result, random=self.random)

    @property
    def all_sizes(self) -> tuple[Size, ...]:
        inner = (*self.parameters, self.result) if self.result else ()
        return self.sizes + tuple(size for part in inner for size in part.all_sizes)

    def __repr__(self) -> str:
        if self.result is not None and self.parameters:
            return f"{', '.join(map(repr, self.parameters))} -> {self.result.with_randomness(self.random)}"
        if self.sort is Sort.FORMULA and self.random:
            return "event"
        if self.random:
            return f"random {replace(self, random=False)}"
        if any(size != SHARED_SIZE for size in self.sizes):
            return f"{self.sort}[{','.join(map(str, self.sizes))}]"
        return self.sort.value


@cache
def _interned(
    sort: Sort, sizes: tuple[Size, ...], parameters: tuple[Type, ...], result: Type | None, random: bool
) -> Type:
    return Type(sort, sizes, parameters, result, random)


def type_of(
    sort: Sort,
    sizes: tuple[Size, ...] = (),
    parameters: tuple[Type, ...] = (),
    result: Type | None = None,
    *,
    random: bool = False,
) -> Type:
    if sort in ARRAYS and not sizes:
        sizes = (SHARED_SIZE,) if sort is Sort.VECTOR else (SHARED_SIZE, SHARED_SIZE)
    if sort is Sort.FUNCTION and result is None:
        result = REAL
    return _interned(sort, sizes, parameters, result, random)


def function_type(parameters: tuple[Type, ...], result: Type) -> Type:
    return type_of(Sort.FUNCTION, (), parameters, result.with_randomness(False), random=result.random)


REAL, INT, FORMULA = type_of(Sort.REAL), type_of(Sort.INT), type_of(Sort.FORMULA)
VECTOR, MATRIX, ITEM = type_of(Sort.VECTOR), type_of(Sort.MATRIX), type_of(Sort.ITEM)

# The keys that declare names in a claim, besides `types`.
SHORT_FORMS = {
    "real": REAL,
    "int": INT,
    "function": type_of(Sort.FUNCTION),
    "vector": VECTOR,
    "random": REAL.with_randomness(True),
}
_WORDS = {sort.value: type_of(sort) for sort in Sort} | {"event": FORMULA.with_randomness(True)}
_NOT_DECLARABLE = (Sort.FORMULA, Sort.LAW, Sort.INFINITE)
_TOKEN = re.compile(r"->|→|[^\W\d]\w*'*|\d+|\S")
_LONGEST = 1_000


def parse_type(source: str) -> Type:
    """The type of a name, such as `int -> random vector[n]`."""
    reader = _TypeReader(source)
    declared = reader.whole()
    for part in (*declared.parameters, declared.result or declared):
        if part.sort in _NOT_DECLARABLE and not (part.sort is Sort.FORMULA and declared.random):
            reader.fail(f"no name can be a {part.sort}")
    if any(part.random or part.sort is Sort.FUNCTION for part in declared.parameters):
        reader.fail("a parameter is neither random nor a function; at a random argument the value is random")
    if declared.result and declared.result.sort is Sort.FUNCTION:
        reader.fail("list all the parameters before one arrow, as in 'int, vector -> real'")
    if declared.random and (declared.result or declared).sort is Sort.SIGMA:
        reader.fail("a sigma cannot be random")
    return declared


def parse_signature(source: str) -> Type:
    """An operator's type, whose parameters may be functions, in brackets."""
    return _TypeReader(source).whole()


class _TypeReader:
    def __init__(self, source: str) -> None:
        self.source = source
        if len(source) > _LONGEST or source.count("(") + source.count("random") + source.count(">") > 50:
            self.fail("it is too long")
        self.tokens = _TOKEN.findall(source)[::-1]

    def fail(self, problem: str) -> NoReturn:
        raise InputError(f"cannot read the type {self.source[:80]!r}: {problem}")

    def take(self, *wanted: str) -> bool:
        if self.tokens and self.tokens[-1] in wanted:
            self.tokens.pop()
            return True
        return False

    def whole(self) -> Type:
        found = self.arrow()
        if self.tokens:
            self.fail(f"unexpected {self.tokens[-1]!r}")
        return found

    def arrow(self) -> Type:
        parts = [self.simple()]
        while self.take(","):
            parts.append(self.simple())
        if self.take("->", "→"):
            return function_type(tuple(parts), self.arrow())
        if parts[1:]:
            self.fail("an arrow is missing, as in 'int, int -> real'")
        return parts[0]

    def simple(self) -> Type:
        if self.take("random"):
            has_more = self.tokens and self.tokens[-1] not in (",", "->", "→", ")")
            return (self.simple() if has_more else REAL).with_randomness(True)
        if self.take("("):
            inner = self.arrow()
            if not self.take(")"):
                self.fail("close the bracket")
            return inner
        word = self.tokens.pop() if self.tokens else ""
        if word not in _WORDS:
            self.fail("write real, int, vector, matrix, item, set, event, sigma, 'random T' or 'A -> B'")
        found = _WORDS[word]
        if found.sort in ARRAYS and self.take("["):
            return type_of(found.sort, self.sizes(len(found.sizes)))
        return found

    def sizes(self, count: int) -> tuple[Size, ...]:
        sizes: list[Size] = []
        for closing in [*"," * (count - 1), "]"]:
            size = self.tokens.pop() if self.tokens else ""
            is_numeral = size.isascii() and size.isdigit() and 0 < int(size) < 10**9
            if not (is_numeral or size.rstrip("'").isidentifier()) or not self.take(closing):
                self.fail("a size is a name or a numeral from 1, as in vector[n] and matrix[m,3]")
            sizes.append(int(size) if is_numeral else size)
        return tuple(sizes)
