"""The items and scopes of a paper while it is being read."""

from __future__ import annotations

import re
from typing import Any, TypeVar

from evoproof.latex.document.model import Display, Item, Kind, Prose, Scope
from evoproof.latex.tex.places import NOWHERE, Span
from evoproof.latex.tex.tokens import Token

SomeItem = TypeVar("SomeItem", bound=Item)

_SPACES = re.compile(r"\s+")


class Outline:
    """Words are gathered until the next item or scope, and then become one piece of prose."""

    def __init__(self) -> None:
        self.scope = Scope(Kind.PAPER, "paper", NOWHERE)
        self.scopes = [self.scope]
        self.items: list[Item] = []
        self.labels: dict[str, Display | Scope] = {}
        self.cited: dict[Scope, tuple[str, ...]] = {}  # the labels in each title
        self.paragraph = 0
        self.words: list[str] = []
        self._paragraphs = 0
        self._first: Token | None = None
        self._last: Token | None = None

    def write(self, text: str, token: Token) -> None:
        if not self.words:
            self._first = token
        self._last = token
        self.words.append(text)

    def flush(self) -> None:
        if not self.words or not self._first or not self._last:
            return
        text = _SPACES.sub(" ", "".join(self.words))
        self.words = []
        if text := text.lstrip() if self.is_fresh else text:
            span = self._first.span.joined(self._last.span)
            self.items.append(Prose(span, self.scope, len(self.items), self.paragraph, text))

    @property
    def is_fresh(self) -> bool:
        """Whether the paragraph has no item yet."""
        return not self.items or self.items[-1].paragraph != self.paragraph

    def add(self, kind: type[SomeItem], span: Span, *values: Any) -> SomeItem:
        self.flush()
        item = kind(span, self.scope, len(self.items), self.paragraph, *values)
        self.items.append(item)
        return item

    def new_paragraph(self) -> None:
        self.flush()
        self._paragraphs += 1
        self.paragraph = self._paragraphs

    def open(self, kind: Kind, name: str, span: Span) -> Scope:
        self.new_paragraph()
        self.scope = Scope(kind, name, span, self.scope, len(self.items))
        self.scopes.append(self.scope)
        return self.scope

    def close(self, scope: Scope | None) -> None:
        """Close `scope`, if it is open, and all within it."""
        if scope is None or scope not in self.scope.outwards():
            return
        self.new_paragraph()
        for inner in self.scope.outwards():
            inner.end = len(self.items)
            if inner is scope:
                break
        self.scope = scope.parent or scope
