"""Judging links in workers, each within its time limit. A cached proof is checked again, never believed."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from evoproof.audit import sources
from evoproof.audit.cache import Entry, forget_old
from evoproof.audit.claim_steps import DAMAGED
from evoproof.audit.runner import Options
from evoproof.audit.workers import Failure, Job, Progress, Task, Workers
from evoproof.kernel import verify
from evoproof.language import Claim
from evoproof.latex.document.model import Link, Paper
from evoproof.latex.formula.printing import latex
from evoproof.reviewing.finding import Finding
from evoproof.reviewing.hints import Hint
from evoproof.reviewing.judging import Reviewer

# Reading a link's context is no part of its search, and a worker's first link reads the most.
READING_SECONDS = 5
CONFIRMED = ("follows", "conditional")


@dataclass(frozen=True, kw_only=True)
class ReviewedLink(Finding):
    """A finding with the link that it is about. `latex` is the link with the paper's macros expanded."""

    file: str
    line: int
    column: int
    result: str
    latex: str
    seconds: float
    cached: bool

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


def review_links(
    paper: Paper,
    hints: Sequence[Hint],
    links: Sequence[Link],
    options: Options,
    progress: Progress | None = None,
) -> list[ReviewedLink]:
    run = _Run(Reviewer(paper, hints), links, options)
    if options.cache:
        forget_old()
        sources.fingerprint()  # once, before the first fork
    with Workers(jobs=options.jobs, inherit=[run.judge, run.read], progress=progress) as workers:
        for number in range(len(links)):
            workers.add(run.task(number))
        workers.run()
    return [run.reviewed[number] for number in range(len(links))]


class _Run:
    def __init__(self, reviewer: Reviewer, links: Sequence[Link], options: Options) -> None:
        self.reviewer = reviewer
        self.links = links
        self.options = options
        self.reviewed: dict[int, ReviewedLink] = {}

    def task(self, number: int) -> Task:
        start = time.perf_counter()
        answer = yield Job(0, (number,), self.options.seconds + READING_SECONDS)
        if isinstance(answer, Failure):
            read = yield Job(1, (number,), READING_SECONDS)
            answer = _unfinished(read, answer), False
        finding, cached = answer
        link = self.links[number]
        self.reviewed[number] = ReviewedLink(
            **vars(finding),
            file=link.span.file,
            line=link.span.line,
            column=link.span.column,
            result=link.result,
            latex=f"{latex(link.left)} {link.relation.sign} {latex(link.right)}".strip(),
            seconds=time.perf_counter() - start,
            cached=cached,
        )

    def read(self, number: int) -> Finding:
        return self.reviewer.read(self.links[number])

    def judge(self, number: int) -> tuple[Finding, bool]:
        """The finding, and whether it came from the cache."""
        link, seconds = self.links[number], self.options.seconds
        if not self.options.cache:
            return self.reviewer.judge(link, seconds), False
        read = self.reviewer.read(link)
        if read.status != "open":
            return read, False
        # Places are left out of the key and the value, so that an edit elsewhere in the paper keeps both.
        key = vars(read) | {"premises": [premise.formula for premise in read.premises]}
        entry = Entry.of("link", key, seconds, enabled=True)
        if stored := entry.get():
            with suppress(*DAMAGED):
                finding = Finding(**stored | {"premises": [read.premises[at] for at in stored["premises"]]})
                if finding.status not in CONFIRMED or _is_proved(finding):
                    return finding, True
        finding = self.reviewer.judge(link, seconds)
        if set(finding.premises) <= set(read.premises):
            entry.put(vars(finding) | {"premises": [read.premises.index(one) for one in finding.premises]})
        return finding, False


def _is_proved(finding: Finding) -> bool:
    if finding.claim is None or finding.certificate is None:
        return False
    return verify(Claim.parse(**finding.claim), finding.certificate).verdict == "proved"


def _unfinished(read: Finding | Failure, failure: Failure) -> Finding:
    if isinstance(read, Failure):
        return Finding("unread", reason=f"reading it failed: {read.message}")
    if read.status != "open":
        return read
    return replace(read, reason=f"the search did not finish: {failure.message}")
