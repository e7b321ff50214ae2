"""Judging links in workers, each within its time limit."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace

from evoproof.audit import sources
from evoproof.audit.cache import forget_old
from evoproof.audit.runner import Options
from evoproof.audit.workers import Failure, Job, Progress, Task, Workers
from evoproof.latex.document.model import Link, Paper
from evoproof.latex.formula.printing import latex
from evoproof.reviewing.finding import Finding, ReviewedLink
from evoproof.reviewing.hints import Hint
from evoproof.reviewing.judging import Reviewer
from evoproof.reviewing.keeping import Kept

# Reading a link's context is no part of its search, and a worker's first link reads the most.
READING_SECONDS = 5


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
        if (read.closing or read).status != "open":
            return read, False
        kept = Kept(link, read.closing or read, seconds)
        if finding := kept.get():
            return self.reviewer.reported(link, finding), True
        finding = self.reviewer.judge(link, seconds)
        kept.put(finding.closing or finding)
        return finding, False


def _unfinished(read: Finding | Failure, failure: Failure) -> Finding:
    if isinstance(read, Failure):
        return Finding("unread", reason=f"reading it failed: {read.message}")
    if read.status != "open":
        return read
    return replace(read, reason=f"the search did not finish: {failure.message}")
