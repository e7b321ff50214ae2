"""Finding a paper's links by line, by label or by proof."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from evoproof.audit.model import nearest
from evoproof.errors import InputError
from evoproof.latex.document.model import Display, Kind, Link, Paper, Scope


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


def by_proof(paper: Paper) -> dict[str, list[Link]]:
    """Each link once, under a name for its proof. A theorem's own links go with its first proof."""
    proofs = [scope for scope in paper.scopes if scope.kind is Kind.PROOF]
    proofs += [
        scope
        for scope in paper.scopes
        if scope.kind is Kind.SECTION and scope.serves and not any(scope in p.outwards() for p in proofs)
    ]
    homes = {proof.serves: proof for proof in reversed(proofs) if proof.serves}
    homes |= {proof: proof for proof in proofs}
    links: dict[Scope | None, list[Link]] = {proof: [] for proof in sorted(proofs, key=lambda p: p.first)}
    for link in paper.links:
        around = (homes.get(scope.restates or scope) for scope in link.display.scope.outwards())
        links.setdefault(next(filter(None, around), None), []).append(link)
    named: dict[str, list[Link]] = {}
    for proof, own in links.items():
        name = proof.serves.heading if proof and proof.serves else "proof" if proof else "outside proofs"
        if proof and (name in named or not proof.serves):
            name += f" on line {proof.span.line} of {proof.span.file.removesuffix('.tex')}"
        named.setdefault(name, []).extend(own)
    return named
