"""What a review found, as JSON and as lines for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from evoproof.latex.document.linking import NOT_PROVED
from evoproof.latex.document.model import Kind, Link, Paper
from evoproof.report import account
from evoproof.report.escaping import one_line, slugs
from evoproof.report.terminal import Paint, plain
from evoproof.report.wording import counted, listing
from evoproof.reviewing.finding import CONFIRMED, ReviewedLink, Status
from evoproof.reviewing.hints import Hint

SCOPE = "A link is one relation sign of a display. Each was checked by itself; the prose between was not."
MOST_PRINTED = 10


@dataclass(frozen=True, repr=False)
class Review:
    """`notices` name what was not read, and `hints` are those that the user gave.

    `file` is the Markdown report, and `page` the HTML one. `stated` has the places of the links in theorems.
    """

    title: str
    links: list[ReviewedLink]
    notices: list[str]
    hints: list[str]
    file: Path | None = None
    page: Path | None = None
    stated: frozenset[str] = frozenset()

    @classmethod
    def of(cls, paper: Paper, hints: Sequence[Hint], links: list[ReviewedLink]) -> Review:
        given = dict.fromkeys(f"{hint.span}: {hint.kind} {hint.text}".strip() for hint in hints)
        notices = [str(notice) for notice in paper.notices]
        stated = frozenset(str(link.span) for link in paper.links if _is_in_statement(link))
        return cls(paper.title or paper.sources[0].name, links, notices, list(given), stated=stated)

    @property
    def status(self) -> int:
        """The command's exit status: 1 if a link is suspect, otherwise 0."""
        return 1 if self.counts["suspect"] else 0

    @property
    def counts(self) -> dict[str, int]:
        return count_statuses(self.links)

    @property
    def suspects(self) -> list[ReviewedLink]:
        """One link for each slip, worst first."""
        return [link for links in self.by_severity.values() for link in links]

    @property
    def by_severity(self) -> dict[str, list[ReviewedLink]]:
        """The slips under their headings."""
        found = [link for link in self.links if link.status == "suspect"]
        places = {link.place for link in found}
        groups: dict[str, list[ReviewedLink]] = {heading: [] for heading in account.SEVERITIES}
        for link in found:
            if link.same_slip_as not in places:
                groups[account.severity(link, is_in_statement=link.place in self.stated)].append(link)
        return {heading: links for heading, links in groups.items() if links}

    @property
    def conditional(self) -> list[ReviewedLink]:
        """The steps and the theorems' conclusions that need a condition."""
        return [link for link in self.links if account.checked(link).status == "conditional"]

    @property
    def by_result(self) -> dict[str, list[ReviewedLink]]:
        results: dict[str, list[ReviewedLink]] = {}
        for link in self.links:
            results.setdefault(link.result or "Elsewhere", []).append(link)
        return results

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
    def is_decided(self) -> bool:
        return any(link.status in (*CONFIRMED, "suspect") for link in self.links)

    @property
    def summary(self) -> str:
        if not self.links:
            return "No link was found, so nothing was decided."
        tally = ", ".join(f"{count:,} {status}" for status, count in self.counts.items() if count)
        return f"{counted(len(self.links), 'link')}: {tally}." + (
            "" if self.is_decided else " Nothing was decided."
        )

    @property
    def verdict(self) -> str:
        """A few sentences on what fails, how badly, and how much was checked."""
        if not self.is_decided:
            return "Nothing was decided, so this report says nothing of the paper."
        counts = self.counts
        confirmed, left = sum(counts[status] for status in CONFIRMED), counts["open"] + counts["unread"]
        steps = counted(len(self.links) - counts["given"], "step")
        words = f"Of {steps} to check, the kernel confirmed {confirmed:,}"
        if counts["conditional"]:
            words += f" ({counts['conditional']:,} under conditions that the paper was not seen to state)"
        if on_trust := sum(bool(account.checked(link).theorems) for link in self.links):
            words += f" ({on_trust:,} from theorems of yours, taken on trust)"
        words += f" and left {left:,} to the reader, which says nothing against the paper." if left else "."
        return f"{_slips(self.suspects)} {words}"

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

    def lines(self, paint: Paint = plain, *, verbose: bool = False) -> Iterator[str]:
        """The suspects first. Unless `verbose`, the rest is cut short, so that they stay on the screen."""
        suspects = [link for link in self.links if link.status == "suspect"] if verbose else self.suspects
        others = [link for link in self.links if link.status != "suspect"]
        if not verbose:
            left = [link for status in ("open", "unread") for link in others if link.status == status]
            others = [*self.conditional, *left]
        most = None if verbose else MOST_PRINTED
        for link in [*suspects, *others[:most]]:
            yield from link_lines(link, paint, verbose=verbose)
        yield from map(one_line, self.notices[:most])
        rests = ((others, "link"), (self.notices, "notice"))
        if unlisted := [
            counted(len(rest) - most, f"more {noun}") for rest, noun in rests if most and rest[most:]
        ]:
            yield f"Not listed: {' and '.join(unlisted)}; see the report, or use --verbose."
        yield self.summary
        if suspects and others:
            yield f"{paint('Suspect', 'suspect')}: {one_line(', '.join(link.place for link in suspects))}"
        for label, path in (("Report", self.file), ("Page", self.page)):
            if path:
                yield f"{label}: {one_line(str(path))}"

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def _is_in_statement(link: Link) -> bool:
    theorem, proof = map(link.display.scope.within, (Kind.THEOREM, Kind.PROOF))
    return theorem is not None and theorem.name not in NOT_PROVED and proof is None


def count_statuses(links: Sequence[ReviewedLink]) -> dict[str, int]:
    counts = Counter(link.status for link in links)
    return {status: counts[status] for status in get_args(Status)}


def _slips(suspects: Sequence[ReviewedLink]) -> str:
    if not suspects:
        return "No slip was found."
    results = dict.fromkeys(link.result for link in suspects if link.result)
    words = f"{counted(len(suspects), 'step')} {'seem' if suspects[1:] else 'seems'} to be wrong"
    words += f", in {listing(results)}." if results else "."
    if typos := sum(link.is_typo for link in suspects):
        some = "It is" if not suspects[1:] else "Each is"
        if typos < len(suspects):
            some = f"Each of {typos:,} is" if typos > 1 else "One is"
        words += f" {some} only a typo, since the chain holds without it."
    affected = dict.fromkeys(name for link in suspects if not link.is_typo for name in link.affected_results)
    return f"{words} What is wrong may affect {listing(affected)}." if affected else words


def link_lines(link: ReviewedLink, paint: Paint = plain, *, verbose: bool = False) -> Iterator[str]:
    words = one_line("".join(account.message(link)) or link.latex)
    yield f"{one_line(link.place)}: {paint(link.status, link.status)}: {words}"
    points = [*account.points(link)]
    if link.status == "suspect":
        points.insert(0, account.Point("As printed", [[link.latex]]))
    if verbose:
        # An open link lists every premise on offer, which would fill the screen.
        grounds = account.grounds(account.checked(link))
        points += [point for point in grounds if point.label != account.ON_OFFER]
    for label, lines in points:
        lead = label.lower() + ("" if label == account.USED else ":")
        yield from (f"  {lead} {one_line(''.join(line))}" for line in lines)


def _record(link: ReviewedLink, id: str) -> dict[str, Any]:
    record = {key: getattr(link, key) for key in ("file", "line", "column", "status", "result", "latex")}
    record |= link.to_json() | {"seconds": round(link.seconds, 4)}
    record["claim"] = link.claim and {"id": id} | link.claim
    return record
