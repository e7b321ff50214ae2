"""Expressions as the author writes them, with the paper's macros."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from evoproof.latex.context.passages import Context
from evoproof.latex.document.model import Display
from evoproof.latex.expressions.model import Expr, Head, Unreadable
from evoproof.latex.expressions.reader import Reader
from evoproof.latex.expressions.writing import written
from evoproof.latex.formula.reading import parse_formula
from evoproof.latex.tex.places import Span
from evoproof.reviewing.placing import Change, PlacingReader, holds

_LAYOUT = re.compile(
    r"(?P<kept>\\[%&])|%.*|&|\\\\(?:\[[^\]]*\])?|\\(?:nonumber|notag|q?quad)\b|\\(?:label|tag)\*?\{[^{}]*\}"
)
_ARITHMETIC = (Head.ADD, Head.NEGATIVE, Head.TIMES, Head.CDOT, Head.POWER, Head.DIVIDE)
_MOST_MODELS = 3


def is_alike(one: Expr, other: Expr) -> bool:
    """Whether they differ in their parts only."""
    shapes = [(expr.head, expr.text, expr.bound, len(expr.args)) for expr in (one, other)]
    return bool(one.args) and shapes[0] == shapes[1]


def put(span: Span, text: str) -> Change:
    """`text` in the place of `span`: in braces as a script, and apart from a command beside it."""
    before, after = span.source.text[max(0, span.start - 40) : span.start], span.source.text[span.end :][:1]
    if len(text) > 1 and before.rstrip().endswith(("^", "_")):
        text = f"{{{text}}}"
    if text[:1].isalpha() and re.search(r"\\[a-zA-Z]+$", before):
        text = f" {text}"
    if after.isalpha() and re.search(r"\\[a-zA-Z]+$", text):
        text = f"{text} "
    return Change(span, text)


def as_one(changes: Sequence[Change]) -> Change | None:
    """From the first to the last. None if two overlap, as do parts that one macro makes."""
    first, *rest = sorted(changes, key=lambda change: change.span.start)
    span, text = first
    for change in rest:
        if change.span.source is not span.source or change.span.start < span.end:
            return None
        text += span.source.text[span.end : change.span.start] + change.text
        span = span.joined(change.span)
    return Change(span, text)


def _on_one_line(text: str) -> str:
    if r"\begin" not in text:
        text = _LAYOUT.sub(lambda found: found["kept"] or " ", text)
    return " ".join(text.split())


class Speller:
    """`reader` has read the link, whose spellings come first. Those of the formulas at `places` come next."""

    def __init__(self, context: Context, reader: PlacingReader, places: Iterable[Span]) -> None:
        self.context, self.reader, self.places = context, reader, set(places)
        self._spelled: dict[Expr, Expr] = {}

    def text(self, expr: Expr) -> str:
        return written(self.spelled(expr))

    def spelled(self, expr: Expr) -> Expr:
        if expr.head in (Head.NUMBER, Head.NOTHING):
            return expr
        if expr not in self._spelled:
            text = self._quoted(expr) or self._modelled(expr)
            self._spelled[expr] = replace(expr, args=tuple(map(self.spelled, expr.args)), spelling=text)
        return self._spelled[expr]

    @cached_property
    def _examples(self) -> list[tuple[Expr, Span, PlacingReader]]:
        readers = [self.reader]
        for passage in self.context.passages.values():
            for mention in passage.mentions:
                item = mention.item
                links = item.links if isinstance(item, Display) else []
                if not self.places.isdisjoint([item.span, *(link.span for link in links)]):
                    readers.append(PlacingReader(passage.habits))
                    with suppress(Unreadable):
                        readers[-1].statement(mention.clause.body)
        return [(expr, spans[0], reader) for reader in readers for expr, spans in reader.placed]

    def _quoted(self, expr: Expr) -> str:
        texts = (_on_one_line(span.text) for other, span, _ in self._examples if other == expr)
        return next((text for text in dict.fromkeys(texts) if self._reading(text) == expr), "")

    def _modelled(self, expr: Expr) -> str:
        r"""`\norm{b}`, where the author has `\norm{a}`."""
        if expr.head in _ARITHMETIC:
            return ""
        models = {
            span.text: (one, span, reader) for one, span, reader in self._examples if is_alike(one, expr)
        }
        meant = self._reading(written(expr)) if models else None
        for model, span, reader in list(models.values())[:_MOST_MODELS]:
            holes = [
                (reader.spans(old), new) for old, new in zip(model.args, expr.args, strict=True) if old != new
            ]
            if holes and all(spans and holds(span, spans[0]) for spans, _ in holes):
                change = as_one([put(spans[0], self.text(new)) for spans, new in holes])
                text = _on_one_line(change.within(span)) if change else ""
                if text and meant and self._reading(text) == meant:
                    return text
        return ""

    def _reading(self, text: str) -> Expr | None:
        """A part that a macro makes has the span of the whole call, so every spelling is read again."""
        clauses = parse_formula(text, self.context.paper.macros).clauses

        with suppress(Unreadable):
            return Reader(self.reader.habits).statement(clauses[0].body) if len(clauses) == 1 else None
        return None
