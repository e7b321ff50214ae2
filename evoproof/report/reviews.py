"""What a review found, as JSON and as lines for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from evoproof.latex.document.model import Paper
from evoproof.report.escaping import one_line, slugs
from evoproof.report.wording import counted
from evoproof.reviewing.finding import CONFIRMED, ReviewedLink, Status
from evoproof.reviewing.hints import Hint

_NEED_NO_ATTENTION = ("follows", "given")


@dataclass(frozen=True, repr=False)
class Review:
    """`notices` name what was not read, `hints` are those that the user gave, and `file` is the report."""

    title: str
    links: list[ReviewedLink]
    notices: list[str]
    hints: list[str]
    file: Path | None = None

    @classmethod
    def of(cls, paper: Paper, hints: Sequence[Hint], links: list[ReviewedLink]) -> Review:
        given = dict.fromkeys(f"{hint.span}: {hint.kind} {hint.text}".strip() for hint in hints)
        notices = [str(notice) for notice in paper.notices]
        return cls(paper.title or paper.sources[0].name, links, notices, list(given))

    @property
    def status(self) -> int:
        """The command's exit status: 1 if a link is suspect, otherwise 0."""
        return 1 if self.counts["suspect"] else 0

    @property
    def counts(self) -> dict[str, int]:
        return count_statuses(self.links)

    @property
    def lacking(self) -> dict[str, list[str]]:
        """For each result, the conditions that its links need and that it was not seen to state."""
        needed: dict[str, list[str]] = {}
        for link in self.links:
            for condition in (link.closing or link).conditions:
                if condition not in needed.setdefault(link.result, []):
                    needed[link.result].append(condition)
        return needed

    @property
    def ids(self) -> list[str]:
        """A name for each link's claim and stored proof."""
        names = (f"{Path(link.file).stem[:40]}-{link.line}-{link.column}" for link in self.links)
        return slugs(names, fallback="link")

    @property
    def summary(self) -> str:
        counts = self.counts
        if not self.links:
            return "No link was found, so nothing was decided."
        tally = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
        is_decided = any(counts[status] for status in (*CONFIRMED, "suspect"))
        return f"{counted(len(self.links), 'link')}: {tally}." + (
            "" if is_decided else " Nothing was decided."
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "title": self.title,
            "counts": self.counts,
            "notices": self.notices,
            "hints": self.hints,
            "lacking": self.lacking,
            "links": [_record(link, id) for link, id in zip(self.links, self.ids, strict=True)],
        }

    def lines(
        self, paint: Callable[[str, str], str] | None = None, *, verbose: bool = False
    ) -> Iterator[str]:
        """Unless `verbose`, links that follow or are given are only counted."""
        yield from map(one_line, self.notices)
        for link in self.links:
            if link.status in _NEED_NO_ATTENTION and not verbose:
                continue
            status = paint(link.status, link.status) if paint else link.status
            yield f"{one_line(link.place)}: {status}: {one_line(message(link, str))}"
            yield from (f"  {one_line(line)}" for line in _details(link, verbose))
        yield self.summary
        if self.file:
            yield f"Report: {one_line(str(self.file))}"

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def count_statuses(links: Sequence[ReviewedLink]) -> dict[str, int]:
    counts = Counter(link.status for link in links)
    return {status: counts[status] for status in get_args(Status)}


def message(link: ReviewedLink, formula: Callable[[str], str], words: Callable[[str], str] = str) -> str:
    """What there is to say of a link. `formula` and `words` dress the paper's text."""
    if link.status == "conditional":
        return f"follows if {' and '.join(map(formula, link.conditions))}"
    if link.status == "open" and link.left:
        return f"follows if {formula(link.left)}" + (f" ({words(link.reason)})" if link.reason else "")
    return words(link.reason) if link.reason else formula(link.latex)


def telling_hint(link: ReviewedLink) -> str:
    """The link's hint, unless that only repeats its message."""
    return "" if link.hint == f"assume {link.left}" else link.hint


def _details(link: ReviewedLink, verbose: bool) -> Iterator[str]:
    if verbose and link.status in CONFIRMED:
        yield from (f"from {one.file}:{one.line}: {one.formula}" for one in link.premises)
    if verbose:
        yield from (f"reading: {reading}" for reading in link.readings)
    if hint := link.hint if verbose else telling_hint(link):
        yield f"hint: {hint}"


def _record(link: ReviewedLink, id: str) -> dict[str, Any]:
    record = {key: getattr(link, key) for key in ("file", "line", "column", "status", "result", "latex")}
    record |= link.to_json() | {"seconds": round(link.seconds, 4)}
    record["claim"] = link.claim and {"id": id} | link.claim
    return record
