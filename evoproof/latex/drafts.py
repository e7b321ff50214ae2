"""From a paper's LaTeX to draft claims: one for each link, with its premises."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from evoproof.errors import InputError
from evoproof.language import Claim, Op
from evoproof.latex.context.passages import Context
from evoproof.latex.context.sentences import Role
from evoproof.latex.document.model import Link, Paper
from evoproof.latex.document.reading import read_paper
from evoproof.latex.expressions.model import Unreadable
from evoproof.latex.expressions.writing import written
from evoproof.latex.meaning.roots import with_plain_roots
from evoproof.latex.steps.problems import Problem
from evoproof.latex.steps.reading import Steps


@dataclass(frozen=True)
class Draft:
    """A claim as it was read. Its side conditions may be incomplete."""

    id: str
    result: str
    source: str
    latex: str
    claim: Claim
    note: str

    def to_json(self) -> dict[str, Any]:
        """The keys of its entry in the claim file."""
        keys = {"id": self.id, "result": self.result, "source": self.source, "latex": self.latex}
        return keys | self.claim.to_json() | {"draft": True} | ({"note": self.note} if self.note else {})


@dataclass
class Extraction:
    """`relations` counts the displayed relations read in `whole`, in `part` and not at all (`none`)."""

    title: str
    drafts: list[Draft] = field(default_factory=list)
    not_read: list[str] = field(default_factory=list)
    relations: Counter[str] = field(default_factory=Counter)

    def to_json(self) -> dict[str, Any]:
        counts = {kind: self.relations[kind] for kind in ("whole", "part", "none")}
        claims = [draft.to_json() for draft in self.drafts]
        return {"title": self.title, "relations": counts, "claims": claims, "not_checked": self.not_read}

    def to_toml(self) -> str:
        """The claim file."""
        lines = [
            "# Compare each `show` with its `latex`, add side conditions to `assume`, put whole numbers",
            "# under `int`, and then remove `draft`. Until then a refutation is not counted as an error.",
            f"title = {_toml(self.title)}",
            "not_checked = [",
            *(f"    {_toml(reason)}," for reason in self.not_read),
            "]",
        ]
        order = {result: place for place, result in enumerate(dict.fromkeys(d.result for d in self.drafts))}
        for draft in sorted(self.drafts, key=lambda draft: order[draft.result]):
            lines += ["", "[[claim]]", *(f"{key} = {_toml(value)}" for key, value in draft.to_json().items())]
        return "\n".join(lines) + "\n"


def _printable(words: str) -> str:
    return "".join(character if character.isprintable() else " " for character in words)


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return (
            "{ "
            + ", ".join(
                f"{json.dumps(key, ensure_ascii=False)} = {_toml(item)}" for key, item in value.items()
            )
            + " }"
        )
    if isinstance(value, str):
        value = _printable(value)
        if "\\" in value and "'" not in value:
            return f"'{value}'"
    return json.dumps(value, ensure_ascii=False)


def extract(path: Path | str, *, log: Literal["e", "2"] | None = None) -> Extraction:
    """Read a paper. `log` is the base of a bare `\\log`, for a paper that leaves it in doubt."""
    return drafts_of(read_paper(Path(path)), Path(path), log=log)


def drafts_of(paper: Paper, path: Path, *, log: Literal["e", "2"] | None = None) -> Extraction:
    if not paper.displays and not paper.notices:
        raise InputError(f"{path} has no displayed formula; give the paper's main .tex file")
    steps = Steps(Context(paper), {}, log)
    found = Extraction(
        paper.title or path.name, not_read=[_printable(str(notice)) for notice in paper.notices]
    )
    ids = Counter[str]()
    for display in paper.displays:
        outcomes: dict[int, set[bool]] = {}
        for link in display.links:
            if _is_claimed(steps, link):
                outcomes.setdefault(id(link.clause), set()).add(_add(found, steps, link, ids))
        found.relations.update(
            "part" if len(kinds) > 1 else "whole" if all(kinds) else "none" for kinds in outcomes.values()
        )
    return found


def _is_claimed(steps: Steps, link: Link) -> bool:
    """A deduction, or what a theorem asserts."""
    is_asserted = steps.context.links[link].mention.role in (Role.ASSERTION, Role.GOAL)
    return is_asserted or steps.why_given(link) is None


def _add(found: Extraction, steps: Steps, link: Link, ids: Counter[str]) -> bool:
    place = f"{link.span.file}:{link.span.line}"
    try:
        problem = steps.problem(link, from_its_proof=False)  # a draft of a theorem has its hypotheses alone
    except Unreadable as error:
        found.not_read.append(_printable(f"{place}: {error}. In: {_excerpt(link.extent.text)}"))
        return False
    stem = "-".join(re.findall(r"[a-z0-9]+", re.sub(r"\.tex:", ":", place).lower()))
    ids[stem] += 1
    name = stem if ids[stem] == 1 else f"{stem}.{ids[stem]}"
    granted = [term for term in problem.granted if term.op is not Op.DEFINED]
    claim = with_plain_roots(
        Claim((), (*granted, *(one.term for one in problem.assumptions)), problem.goal, problem.limit)
    )
    note = " ".join(_notes(steps, link, problem))
    found.drafts.append(Draft(name, link.result, place, written(problem.link), claim, note))
    return True


def _notes(steps: Steps, link: Link, problem: Problem) -> Iterator[str]:
    reading = steps.context.links[link]
    if reading.mention.sentence.is_hedged:
        yield "Its sentence has a condition that was not read."
    if problem.work.unknown:
        yield f"Read as an unknown function: {_excerpt(', '.join(dict.fromkeys(problem.work.unknown)))}."
    yield from (f"{doubt}; the first is taken." for doubt in reading.doubts)


def _excerpt(latex: str) -> str:
    line = " ".join(re.sub(r"\\(begin|end|label)\{[^}]*\}", "", latex).split())
    return line if len(line) <= 80 else f"{line[:77]}..."
