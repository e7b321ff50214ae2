"""An edit of a link's term as the smallest change of the author's own LaTeX that reads back as it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import product

from evoproof.advice.edits import Edit
from evoproof.errors import EvoproofError
from evoproof.kernel.normal import normal
from evoproof.language import Term
from evoproof.latex.context.passages import Context
from evoproof.latex.document.model import Link
from evoproof.latex.expressions.model import NOTHING, Expr, Head, Unreadable
from evoproof.latex.expressions.writing import written
from evoproof.latex.steps.problems import Problem, problem_of
from evoproof.latex.tex.places import Span
from evoproof.reviewing.finding import SourceEdit
from evoproof.reviewing.notation import edited_link
from evoproof.reviewing.placing import Change, PlacingReader, habits_at, holds, reread, unmatched_braces
from evoproof.reviewing.spelling import Speller, as_one, is_alike, put

_DEEPEST = 12
_SHORTEST_QUOTE = 6
_COST_OF_A_NEIGHBOUR = 8  # in characters: a part that holds the change says more than one beside it
_PRODUCTS = (Head.TIMES, Head.CDOT)
_SIGN_BEFORE = re.compile(r"[+-](?:[\s&{}~]|\\[,;:! ]|\\q?quad)*$")


def in_source(link: Link, problem: Problem, edit: Edit) -> SourceEdit | None:
    """None if no change of the source was found that reads as `edit.show`.

    One that makes the link read two ways is taken only if there is no other.
    """
    context = problem.setting.around.context
    reader = PlacingReader(habits_at(link, context))
    old = reader.link(link.left, link.relation, link.right, link.clause.body)
    new = edited_link(problem, edit.show)
    if new is None:
        return None
    speller = Speller(context, reader, (one.span for one in problem.assumptions))
    best = None
    for change in filter(_is_well_formed, _candidates(link, reader, speller, old, new)):
        doubts = _doubts_if_it_reads_as(edit.show, link, problem, change)
        if doubts is not None and len(doubts) <= len(reader.doubts):
            best = change
            break
        if doubts is not None:
            best = best or change
    if best is None:
        return None
    quoted = _quotable(best, [span for _, spans in reader.placed for span in spans])
    return SourceEdit(quoted.file, quoted.line, quoted.text, best.within(quoted))


def with_edit(link: Link, edit: SourceEdit, context: Context) -> Expr:
    """Any link, as it reads once the edit is made. Raises Unreadable."""
    source = next(source for source in context.paper.sources if source.name == edit.file)
    start = source.text.index(edit.old, source.line_starts[edit.line - 1])
    return reread(link, Change(Span(source, start, start + len(edit.old)), edit.new), context)[0]


def _candidates(
    link: Link, reader: PlacingReader, speller: Speller, old: Expr, new: Expr
) -> Iterator[Change]:
    """The smallest first. The last write a whole side anew, without the paper's macros."""
    sign = [put(link.span, new.text)] if new.text != old.text else []
    ways = [
        *(
            (speller.spelled, depth, is_fenced)
            for depth, is_fenced in product(range(_DEEPEST, -1, -1), (False, True))
        ),
        *((lambda expr: expr, depth, False) for depth in (_DEEPEST, 1, 0)),
    ]
    seen = set()
    for spell, depth, is_fenced in ways:
        changes = _Comparison(reader, spell, is_fenced).of_each(old.args, new.args, depth)
        change = as_one([*sign, *changes]) if changes is not None and (sign or changes) else None
        if change and change not in seen:
            seen.add(change)
            yield change


class _Comparison:
    """The changes that turn one expression into another, or None if a part has no place of its own.

    `depth` says how far to look for a smaller part. If `is_fenced`, a new sum gets brackets.
    """

    def __init__(self, reader: PlacingReader, spell: Callable[[Expr], Expr], is_fenced: bool) -> None:
        self.spans, self.spell, self.is_fenced = reader.spans, spell, is_fenced

    def of_each(self, olds: Sequence[Expr], news: Sequence[Expr], depth: int) -> list[Change] | None:
        found = [self.of(old, new, depth) for old, new in zip(olds, news, strict=True) if old != new]
        return None if None in found else [change for changes in found for change in changes or ()]

    def of(self, old: Expr, new: Expr, depth: int) -> list[Change] | None:
        if depth and (changes := self._within(old, new, depth - 1)):
            return changes
        text = written(self.spell(new))
        if self.is_fenced and new.head in (Head.ADD, Head.NEGATIVE, *_PRODUCTS):
            text = f"({text})"
        return [put(spans[0], text)] if (spans := self.spans(old)) else None

    def _within(self, old: Expr, new: Expr, depth: int) -> list[Change] | None:
        if new.head is Head.ADD and (old.head is Head.ADD or old in new.args):
            return self._in_list(_listed(old, [Head.ADD]), new.args, depth, self._terms)
        if new.head in _PRODUCTS and (old.head in _PRODUCTS or old in new.args):
            return self._in_list(_listed(old, _PRODUCTS), _listed(new, _PRODUCTS), depth, self._factors)
        if _is_power_of(old, new) and (outer := self.spans(old)[1:]) and outer[-1].text.endswith((")", "]")):
            end = outer[-1]._replace(start=outer[-1].end)
            return [Change(end, f"^{{{written(self.spell(new.args[1]))}}}")]
        if not is_alike(old, new):
            return None
        base, other = old.args[0], new.args[0]
        # Only the whole knows whether a new base needs brackets.
        if old.head in (Head.POWER, Head.TRANSPOSE, Head.NEGATIVE) and not _binds_alike(base, other):
            return None
        return self.of_each(old.args, new.args, depth)

    def _in_list(
        self,
        olds: Sequence[Expr],
        news: Sequence[Expr],
        depth: int,
        stretch: Callable[[Sequence[Expr], int, int, Sequence[Expr]], Change | None],
    ) -> list[Change] | None:
        is_paired = len(olds) == len(news) and all(map(_binds_alike, olds, news))
        if is_paired and (changes := self.of_each(olds, news, depth)):
            return changes
        start = _shared(olds, news)
        kept = _shared(olds[start:][::-1], news[start:][::-1])
        change = stretch(olds, start, len(olds) - kept, news[start : len(news) - kept])
        return [change] if change else None

    def _terms(self, olds: Sequence[Expr], start: int, end: int, news: Sequence[Expr]) -> Change | None:
        """`news` for `olds[start:end]`, with their signs."""
        if start == 0 and (end == 0 or not news):
            end, news = end + 1, [*news, olds[end]]
        spans = [self._signed(term) for term in olds]
        if not all(spans[max(0, start - 1) : end]):
            return None
        text = written(Expr(Head.ADD, (*[NOTHING][:start], *map(self.spell, news)))).strip()
        placed = [span for span in spans[start:end] if span]
        if start and (before := spans[start - 1]) and not placed:
            return Change(before._replace(start=before.end), f" {text}")
        span = placed[0].joined(placed[-1])
        if len(news) == len(placed) == 1 and start and _unsigned(news[0]) == _unsigned(olds[start]):
            return Change(span._replace(end=span.start + 1), text[0])
        if not news and span.source.text.startswith((" +", " -"), span.end):
            span = span._replace(end=span.end + 1)
        return put(span, text)

    def _signed(self, term: Expr) -> Span | None:
        if not (spans := self.spans(_unsigned(term))):
            return None
        span = spans[-1]
        sign = _SIGN_BEFORE.search(span.source.text, max(0, span.start - 40), span.start)
        return span._replace(start=sign.start()) if sign else span

    def _factors(self, olds: Sequence[Expr], start: int, end: int, news: Sequence[Expr]) -> Change | None:
        """`news` for `olds[start:end]`. Where either is empty, a neighbour joins both."""
        if start == end or not news:
            if start:
                start, news = start - 1, [olds[start - 1], *news]
            else:
                end, news = end + 1, [*news, olds[end]]
        first, last = self.spans(olds[start]), self.spans(olds[end - 1])
        if not (first and last):
            return None
        return put(first[-1].joined(last[-1]), written(Expr(Head.TIMES, tuple(map(self.spell, news)))))


def _listed(expr: Expr, heads: Sequence[Head]) -> list[Expr]:
    if expr.head not in heads:
        return [expr]
    return [part for arg in expr.args for part in (_listed(arg, heads) if heads == _PRODUCTS else [arg])]


def _binds_alike(old: Expr, new: Expr) -> bool:
    """Whether `new` needs brackets just where `old` does."""
    heads = {old.head, new.head}
    if old.head is Head.ADD and _is_power_of(old, new):
        return True
    return len(heads) == 1 or heads <= set(_PRODUCTS) or heads <= {Head.NAME, Head.NUMBER}


def _is_power_of(base: Expr, expr: Expr) -> bool:
    return expr.head is Head.POWER and expr.args[0] == base


def _shared(olds: Sequence[Expr], news: Sequence[Expr]) -> int:
    """The length of their common beginning."""
    pairs = list(zip(olds, news, strict=False))
    return next((place for place, (old, new) in enumerate(pairs) if old != new), len(pairs))


def _unsigned(term: Expr) -> Expr:
    return term.args[0] if term.head is Head.NEGATIVE else term


def _is_well_formed(change: Change) -> bool:
    """The reader forgives an unmatched brace or fence, and TeX does not."""

    def unmatched(text: str) -> tuple[tuple[int, int], int]:
        return unmatched_braces(text), len(re.findall(r"\\left\b", text)) - len(
            re.findall(r"\\right\b", text)
        )

    return unmatched(change.span.text) == unmatched(change.text)


def _doubts_if_it_reads_as(show: Term, link: Link, problem: Problem, change: Change) -> list[str] | None:
    with suppress(Unreadable, EvoproofError):
        expr, doubts = reread(link, change, problem.setting.around.context)
        if _means(problem_of(problem.setting, link, expr, [], []), show, problem):
            return doubts
    return None


def _means(read: Problem, show: Term, problem: Problem) -> bool:
    """Whether the goal of `read` is `show`, whose names are those of `problem`."""
    goal, letters, others = read.goal, read.work.symbols.written, problem.work.symbols.written
    if goal.op is not show.op or any(letters.get(name) != others.get(name) for name in goal.free):
        return False
    return [*map(normal, goal.args)] == [*map(normal, show.args)]


def _quotable(change: Change, parts: Sequence[Span]) -> Span:
    """What is changed, with as much round it as a reader needs to find it."""
    span = change.span

    def cost(part: Span) -> tuple[int, int]:
        whole = _without_cuts(span.joined(part), parts)
        distance = 0 if holds(part, span) else 1 if part.start >= span.start else 2
        return whole.last_line - whole.line, len(whole.text) + distance * _COST_OF_A_NEIGHBOUR

    for part in sorted([span, *parts], key=cost):
        whole = _without_cuts(span.joined(part), parts)
        is_telling = len(whole.text) >= _SHORTEST_QUOTE and change.within(whole).strip()
        is_whole = not whole.text[:1].isspace() and not any(unmatched_braces(whole.text))
        if is_telling and is_whole and _begins_once(whole):
            return whole
    source = span.source
    line_end = source.text.find("\n", span.end)
    return Span(source, source.line_starts[span.line - 1], line_end if line_end >= 0 else len(source.text))


def _without_cuts(span: Span, parts: Sequence[Span]) -> Span:
    """With the rest of each part that one of its ends lies in, unless both do."""
    for part in parts:
        overlaps = part.source is span.source and part.start < span.end and span.start < part.end
        if overlaps and not holds(part, span):
            span = span.joined(part)
    return span


def _begins_once(span: Span) -> bool:
    text, start = span.source.text, span.source.line_starts[span.line - 1]
    again = text.find(span.text, span.start + 1)
    return text.find(span.text, start) == span.start and (again < 0 or "\n" in text[span.start : again])
