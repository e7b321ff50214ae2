"""Finding a paper's links by line or by label."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from evoproof.audit.model import nearest
from evoproof.errors import InputError
from evoproof.latex.document.model import Display, Link, Paper, Scope


def selected(paper: Paper, at: Sequence[str] = (), only: Sequence[str] = ()) -> list[Link]:
    """The links at any of these places or labels, in the paper's order. With neither, all of them."""
    if not at and not only:
        return paper.links
    chosen = {link for place in at for link in links_at(paper, place)}
    chosen |= {link for label in only for link in links_of(paper, label)}
    displays = {link.display for link in chosen}
    return [
        link for display in paper.displays if display in displays for link in display.links if link in chosen
    ]


def links_at(paper: Paper, place: str) -> list[Link]:
    """Those whose text covers FILE:LINE."""
    name, _, digits = place.rpartition(":")
    if not name or not (digits.isascii() and digits.isdigit() and len(digits) < 10):
        raise InputError(f"write a place as FILE:LINE, such as main.tex:120, not {place!r}")
    file, line = posixpath.normpath(name), int(digits)
    files = [source.name for source in paper.sources]
    if file not in files:
        raise InputError(f"the paper reads no file {name!r}{nearest(file, files)}")
    return [
        link
        for display in paper.displays
        if display.span.file == file and display.span.line <= line <= display.span.last_line
        for link in display.links
        if link.extent.line <= line <= link.extent.last_line
    ]


def labelled(paper: Paper, label: str) -> Display | Scope:
    if label not in paper.labels:
        raise InputError(f"the paper has no label {label!r}{nearest(label, list(paper.labels))}")
    return paper.labels[label]


def links_of(paper: Paper, label: str) -> list[Link]:
    """Those of an equation, a section, or a theorem with its proofs."""
    target = labelled(paper, label)
    if isinstance(target, Display):
        return [link for link in target.links if label in link.labels] or target.links
    theorem = target.restates or target
    return [
        link
        for display in paper.displays
        if any(theorem in (scope, scope.serves, scope.restates) for scope in display.scope.outwards())
        for link in display.links
    ]
