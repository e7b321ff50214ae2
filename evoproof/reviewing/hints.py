"""The user's hints, from a file or from `% evoproof:` comments, and what each one covers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from evoproof.errors import InputError
from evoproof.files import read_text
from evoproof.latex.document.model import Comment, Display, Kind, Link, Paper, Scope
from evoproof.latex.tex.places import SourceFile, Span
from evoproof.reviewing.selecting import labelled, links_at, links_of

KINDS = ("type", "assume", "read", "use", "dismiss")
MOST_BYTES = 1_000_000

_FOR_LINKS = ("use", "dismiss")
_KIND = "|".join(KINDS)
_HINT = re.compile(
    rf"(?:(?P<preposition>in|at)\s+(?P<place>\S.*?):\s+)?(?P<kind>{_KIND})(?:\s+(?P<text>.*))?"
)
_EXAMPLE = r"'type x: vector', 'assume \eta L \le 1', 'read x^k as index', 'use LABEL' or 'dismiss'"


@dataclass(frozen=True)
class Hint:
    """It covers `link` alone if that is given, and otherwise `scope`. `span` is where it is written."""

    kind: str
    text: str
    scope: Scope
    link: Link | None
    span: Span


def read_hints(paper: Paper, path: Path | None = None) -> list[Hint]:
    """Those of the paper's comments, then those of the file."""
    hints = []
    for item in paper.items:
        if isinstance(item, Comment):
            hints += _hints(paper, item.text, item.span, item)
    if path is not None:
        source = SourceFile(path.name, read_text(path, most_bytes=MOST_BYTES))
        for line in re.finditer(r"^[^\S\n]*([^\s#%].*)", source.text, re.MULTILINE):
            hints += _hints(paper, line[1], Span(source, *line.span(1)), None)
    return hints


def _hints(paper: Paper, line: str, span: Span, comment: Comment | None) -> list[Hint]:
    try:
        found = _HINT.fullmatch(" ".join(line.split()))
        if not found or not (found["text"] or found["kind"] == "dismiss"):
            raise InputError(f"a hint reads like {_EXAMPLE}, perhaps after 'in LABEL:' or 'at FILE:LINE:'")
        kind, text = found["kind"], found["text"] or ""
        covered = _covered(paper, kind, found["preposition"], found["place"], comment)
        return [Hint(kind, text, scope, link, span) for scope, link in covered]
    except InputError as error:
        raise InputError(f"{span}: {error}") from None


def _covered(
    paper: Paper, kind: str, preposition: str | None, place: str, comment: Comment | None
) -> list[tuple[Scope, Link | None]]:
    if preposition == "in" and isinstance(target := labelled(paper, place), Scope):
        return [(target.restates or target, None)]
    if preposition:
        links = links_of(paper, place) if preposition == "in" else _own_links_at(paper, place)
    elif comment and kind in _FOR_LINKS:
        links = _links_beside(paper, comment)
    elif kind == "dismiss":
        raise InputError("say what to dismiss, with 'at FILE:LINE:' or 'in LABEL:' before it")
    else:
        return [(_holder(comment.scope) if comment else paper.scopes[0], None)]
    if not links:
        raise InputError("there is no link at that place")
    return [(_holder(link.display.scope), link) for link in links]


def _own_links_at(paper: Paper, place: str) -> list[Link]:
    """A side is shared by two links, so those whose sign is on the line come first."""
    links = links_at(paper, place)
    return _on_line(links, int(place.rpartition(":")[2])) or links


def _on_line(links: Sequence[Link], line: int) -> list[Link]:
    return [link for link in links if link.span.line == line]


def _holder(scope: Scope) -> Scope:
    kinds = (Kind.PROOF, Kind.THEOREM, Kind.PAPER)
    return next(outer for outer in scope.outwards() if outer.kind in kinds)


def _links_beside(paper: Paper, comment: Comment) -> list[Link]:
    """Within a display, those of the comment's line or the next; before a display, all of its links."""
    display = next(_displays_after(paper, comment), None)
    if display is None:
        return []
    line = comment.span.line
    if display.span.source is not comment.span.source or comment.span.start < display.span.start:
        return display.links
    covering = [link for link in display.links if link.span.line <= line <= link.right.span.last_line]
    return covering or _on_line(display.links, line + 1) or display.links


def _displays_after(paper: Paper, comment: Comment) -> Iterator[Display]:
    for item in paper.items[comment.index : _holder(comment.scope).end]:
        if isinstance(item, Display):
            yield item
