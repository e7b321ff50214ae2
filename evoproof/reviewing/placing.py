"""Where each part of an expression stands in the source, and a link as it reads after a change there."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from evoproof.latex.context.passages import Context
from evoproof.latex.context.sentences import owner_of
from evoproof.latex.document.model import Display, Link
from evoproof.latex.document.reading import read_text
from evoproof.latex.expressions.habits import Habits
from evoproof.latex.expressions.model import Expr, Head, Unreadable
from evoproof.latex.expressions.reader import Reader
from evoproof.latex.expressions.state import Factors
from evoproof.latex.formula.tree import Node
from evoproof.latex.tex.macros import Meaning
from evoproof.latex.tex.places import NOWHERE, Span

_BRACES = re.compile(r"\\.|%.*|[{}]")


class Change(NamedTuple):
    span: Span
    text: str

    def within(self, outer: Span) -> str:
        """The text of `outer`, which holds the change, with the change made."""
        whole = outer.source.text
        return whole[outer.start : self.span.start] + self.text + whole[self.span.end : outer.end]


def holds(outer: Span, inner: Span) -> bool:
    return outer.source is inner.source and outer.start <= inner.start and inner.end <= outer.end


def unmatched_braces(text: str) -> tuple[int, int]:
    """How many it closes without opening, and how many it leaves open."""
    closed = opened = 0
    for mark in _BRACES.findall(text):
        if mark == "{":
            opened += 1
        elif mark == "}":
            closed, opened = (closed, opened - 1) if opened else (closed + 1, 0)
    return closed, opened


def _with_whole_groups(span: Span) -> Span:
    r"""Braces that only group are no part of a node, so `{\bf z}_i` would begin at the z."""
    text = span.source.text
    while any(counts := unmatched_braces(span.text)):
        start = text.rfind("{", 0, span.start) if counts[0] else span.start
        end = text.find("}", span.end) + 1 if counts[1] else span.end
        if start < 0 or end == 0:
            break
        span = Span(span.source, start, end)
    return span


class PlacingReader(Reader):
    """It notes the spans of the expressions that it makes: without the brackets round them first."""

    def __init__(self, habits: Habits) -> None:
        super().__init__(habits)
        # By identity, since equal parts stand at different places.
        self._placed: dict[int, tuple[Expr, list[Span]]] = {}

    @property
    def placed(self) -> list[tuple[Expr, list[Span]]]:
        return list(self._placed.values())

    def spans(self, expr: Expr) -> list[Span]:
        return self._placed[id(expr)][1] if id(expr) in self._placed else []

    def expr(self, node: Node) -> Expr:
        return self._note(super().expr(node), node.span)

    def factor(self, rest: Factors) -> Expr:
        nodes = list(rest)
        expr = super().factor(rest)
        last = nodes[max(0, len(nodes) - len(rest) - 1)]
        return self._note(expr, nodes[0].span.joined(last.span))

    def _note(self, expr: Expr, span: Span) -> Expr:
        if span.source is NOWHERE.source:
            return expr
        span = _with_whole_groups(span)
        spans = self._placed.setdefault(id(expr), (expr, []))[1]
        if span not in spans:
            spans.append(span)
            if len(spans) == 1 and expr.head in (Head.POWER, Head.TRANSPOSE):
                self._note_base(expr, span)
        return expr

    def _note_base(self, expr: Expr, span: Span) -> None:
        """In `f(x)^2` the base is no node of the formula."""
        above = [one for arg in expr.args[1:] for one in self.spans(arg)]
        caret = span.source.text.rfind("^", span.start, above[-1].start if above else span.end)
        is_last = not above or not span.source.text[above[-1].end : span.end].strip("} ")
        base = Span(span.source, span.start, caret)
        if caret > span.start and is_last and not any(unmatched_braces(base.text)):
            self._note(expr.args[0], base)


def habits_at(link: Link, context: Context) -> Habits:
    return context.passages[owner_of(link.display.scope)].habits


def reread(link: Link, change: Change, context: Context) -> tuple[Expr, list[str]]:
    """The link and its doubts, with a change in its display or the one before. Raises Unreadable."""
    display, previous, macros = link.display, link.display.previous, context.paper.macros
    reader = Reader(habits_at(link, context))
    if holds(display.span, change.span):
        links = _changed(display, change, macros).links
        if len(links) != len(display.links):
            raise Unreadable("the change adds or removes a link")
        new = links[display.links.index(link)]
        is_continued = previous is not None and link.left is previous.last_side
        link = replace(new, left=link.left) if is_continued else new
    elif previous and holds(previous.span, change.span) and link.left is previous.last_side:
        link = replace(link, left=_changed(previous, change, macros).last_side)
    return reader.link(link.left, link.relation, link.right, link.clause.body), reader.doubts


def _changed(display: Display, change: Change, macros: dict[str, Meaning]) -> Display:
    text = change.within(display.span)
    # A stretch between two `\intertext`s has no environment of its own.
    for whole in (text, f"\\begin{{align}}{text}\n\\end{{align}}"):
        if displays := read_text(whole, macros=macros).displays:
            return displays[0]
    raise Unreadable("the change spoils the display")
