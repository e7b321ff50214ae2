"""Tokens still to be read, and TeX's ways of taking arguments from them."""

from __future__ import annotations

from collections.abc import Sequence

from evoproof.latex.tex.tokens import PARAGRAPH, Token, is_blank


class Runaway(Exception):
    """An argument never ends. Nothing of it was taken from the stream."""


class Stream:
    """A macro's expansion goes back on the front. `last` is the latest token taken as part of an argument."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.rest = list(reversed(tokens))
        self.last: Token | None = None
        self.searched = 0  # tokens looked through in vain, which count towards a paper's limit

    def push(self, tokens: Sequence[Token]) -> None:
        self.rest.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token that is not a space, or "" at the end."""
        for token in reversed(self.rest):
            if not is_blank(token):
                return token.text
        return ""

    def take(self) -> Token | None:
        """The next token that is not a space. Of a run of letters, that is the first."""
        while self.rest:
            token = self.rest.pop()
            if is_blank(token):
                continue
            if len(token.text) > 1 and token.text[0].isalpha():
                token, others = split_letters(token, 1)
                self.rest.append(others)
            self.last = token
            return token
        return None

    def accept(self, text: str) -> bool:
        if self.peek() != text:
            return False
        while is_blank(self.rest[-1]):
            self.rest.pop()
        self.last = self.rest.pop()
        return True

    def until(self, closer: str, opener: str = "") -> list[Token]:
        """Everything before the next `closer` that is outside braces and pairs with no `opener`."""
        depth = pairs = 0
        for place in range(len(self.rest) - 1, -1, -1):
            text = self.rest[place].text
            if depth == 0 and text == closer:
                if pairs == 0:
                    return self.cut(place)
                pairs -= 1
            elif text == "{":
                depth += 1
            elif text == "}":
                depth -= 1
                if depth < 0:
                    break
            elif depth == 0 and text == opener:
                pairs += 1
            elif depth == 0 and text == PARAGRAPH and closer == "]":
                break
        else:
            place = 0
        self.searched += len(self.rest) - place
        raise Runaway(f"a {closer} is missing")

    def cut(self, place: int) -> list[Token]:
        taken = self.rest[:place:-1]
        self.last = self.rest[place]
        del self.rest[place:]
        return taken

    def argument(self) -> list[Token]:
        if self.peek() == "}":
            return []
        token = self.take()
        if token is None:
            return []
        if token.text != "{":
            return [token]
        try:
            return self.until("}")
        except Runaway:
            self.rest.append(token)
            raise

    def option(self, opener: str = "[", closer: str = "]", *, nests: bool = False) -> list[Token] | None:
        if not self.accept(opener):
            return None
        opening = self.last
        try:
            return self.until(closer, opener if nests else "")
        except Runaway:
            self.push([opening] if opening else [])
            return None


def split_letters(token: Token, count: int) -> tuple[Token, Token]:
    """A run of letters as its first `count` and the rest."""
    first, rest = token.text[:count], token.text[count:]
    if not token.source.text.startswith(token.text, token.start):
        return token.saying(first), token.saying(rest)
    middle = token.start + count
    return Token(first, token.source, token.start, middle), Token(rest, token.source, middle, token.end)


def unbraced(tokens: list[Token]) -> list[Token]:
    """Without one pair of braces round the whole, as TeX passes a delimited argument."""
    if len(tokens) < 2 or tokens[0].text != "{":
        return tokens
    stream = Stream(tokens)
    inside = stream.argument()
    return tokens if stream.rest else inside


def split(tokens: Sequence[Token], separator: str) -> list[list[Token]]:
    """The stretches between separators that are outside braces and environments."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        if token.text == separator and depth == 0:
            parts.append([])
            continue
        if token.text == "{" or token.text.startswith(r"\begin{"):
            depth += 1
        elif token.text == "}" or token.text.startswith(r"\end{"):
            depth -= 1
        parts[-1].append(token)
    return parts
