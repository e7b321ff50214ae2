"""From text to a parse tree, with the limits on input and a remedy for each slip."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from itertools import accumulate
from typing import NoReturn

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from evoproof.errors import InputError

MOST_CHARACTERS = 100_000
MOST_DIGITS = 4_000
MOST_DEPTH = 100
MOST_NODES = 100_000

_NESTING = {"(": 1, "[": 1, ")": -1, "]": -1}
_ADVICE = {
    "|": "write abs(x) for |x|, and 'or' for alternatives",
    "&": "write 'and'",
    "\\": "this looks like LaTeX; use the latex key, or prove --latex",
    "{": "group with round brackets",
    "%": "write a percentage as a fraction, and a remainder as a - b*floor(a/b)",
    "√": "write sqrt(x)",
    ",": "a comma only separates a function's arguments; write decimals with a point",
    "!": "write (n!)! for a repeated factorial; the language has no double factorial",
    ")": "check the brackets and that each operator has both its operands",
}


class FormulaError(InputError):
    """A slip at one position of a formula."""

    def __init__(self, source: str, position: int, problem: str) -> None:
        start = max(0, position - 60)
        excerpt = "".join(c if c.isprintable() else " " for c in source[start : position + 40])
        super().__init__(f"column {position + 1}: {problem}\n    {excerpt}\n    {' ' * (position - start)}^")

    def __reduce__(self) -> tuple[type[InputError], tuple[str]]:
        return InputError, (str(self),)


@cache
def _grammar() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr", lexer="basic", propagate_positions=True)


@lru_cache(maxsize=1024)
def parse_tree(source: str) -> Tree[Token]:
    if len(source) > MOST_CHARACTERS:
        raise FormulaError(source, 0, f"longer than {MOST_CHARACTERS:,} characters; split the claim")
    for position, depth in enumerate(accumulate(_NESTING.get(c, 0) for c in source)):
        if depth > MOST_DEPTH:
            raise FormulaError(source, position, f"brackets nest deeper than {MOST_DEPTH}; split the claim")
    if clash := re.search(r"([\w']+|\))!=(?!=)\s*([\w.']*)", source):
        left, right = clash[1].replace(")", "(...)"), clash[2]
        problem = (
            f"this reads two ways; write '{left} != {right}' (unequal) or '{left}! == {right}' (factorial)"
        )
        raise FormulaError(source, clash.end(1), problem)
    try:
        return _grammar().parse(source)
    except UnexpectedCharacters as error:
        advice = _ADVICE.get(error.char, "write it another way, or remove it")
        raise FormulaError(source, error.pos_in_stream or 0, f"unexpected {error.char!r}; {advice}") from None
    except UnexpectedToken as error:
        _unexpected(source, error.token)


def _unexpected(source: str, token: Token) -> NoReturn:
    if token.type == "$END":
        advice = "close the bracket" if source.count("(") > source.count(")") else "complete it"
        raise FormulaError(source, len(source), f"the formula ends too early; {advice}") from None
    position = token.start_pos or 0
    before = re.search(r"([\w.']+|[)\]!])\s*$", source[max(0, position - 40) : position])
    if before and token.type in ("NAME", "NUMBER", "LPAR"):
        left, right = before[1].replace(")", "(...)"), token.replace("(", "(...)")
        advice = f"an operator is missing; did you mean {left}*{right}"
        if before[1] in ("log", "ln", "log2", "exp", "sqrt"):
            advice = f"a function needs brackets; did you mean {before[1]}({token})"
        raise FormulaError(source, position, advice) from None
    advice = _ADVICE.get(token, "check that each operator has both its operands")
    raise FormulaError(source, position, f"unexpected {str(token)!r}; {advice}") from None
