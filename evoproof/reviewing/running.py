"""Judging links in workers, each within its time limit."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from evoproof.audit import sources
from evoproof.audit.cache import forget_old
from evoproof.audit.nursery import preload
from evoproof.audit.runner import THEOREM_SECONDS, Options
from evoproof.audit.theorem_file import Theorem
from evoproof.audit.workers import Failure, Job, Progress, Task, Workers
from evoproof.errors import InputError
from evoproof.latex.document.model import Link, Paper
from evoproof.latex.formula.printing import latex
from evoproof.reviewing.caution import is_indirect
from evoproof.reviewing.consequences import with_consequences
from evoproof.reviewing.finding import Finding, ReviewedLink, SourceEdit
from evoproof.reviewing.hints import Hint
from evoproof.reviewing.judging import Reviewer
from evoproof.reviewing.keeping import Kept
from evoproof.reviewing.trusted import by_theorems
from evoproof.reviewing.weighing import Weighing, Weight

# Reading a link's context is no part of its search, and a worker's first link reads the most.
READING_SECONDS = 5
_SEARCHES = 2  # one for a proof, and one for a slip
_LINKS_TO_WEIGH = 4  # following a slip through its chain may take as long as so many links
_JUDGE, _READ, _WEIGH, _TRUST = range(4)  # what the workers inherit


def review_links(
    paper: Paper,
    hints: Sequence[Hint],
    links: Sequence[Link],
    options: Options,
    progress: Progress | None = None,
    theorems: Sequence[Theorem] = (),
) -> list[ReviewedLink]:
    preload(__name__)
    if options.cache:
        preload(sources.fingerprint)
        forget_old()
    inherit = partial(_jobs, paper, hints, options, theorems)
    with Workers(jobs=options.jobs, inherit=inherit, progress=progress) as workers:
        workers.prepare()
        run = _Run(Reviewer(paper, hints), paper.links, options, theorems)
        for link in links:
            workers.add(run.task(link))
        workers.run()
    reviewed = {link: run.reviewed[link] for link in links}
    return with_consequences(reviewed, run.weights, run.reviewer.steps.context)


def _jobs(
    paper: Paper, hints: Sequence[Hint], options: Options, theorems: Sequence[Theorem]
) -> list[Callable[..., Any]]:
    """Called with a copy of the paper, in the process from which the workers are forked."""
    run = _Run(Reviewer(paper, hints), paper.links, options, theorems)
    return [run.judge, run.read, run.weigh, run.trust]


class _Run:
    """A job names a link by its number among all the paper's `links`."""

    def __init__(
        self, reviewer: Reviewer, links: Sequence[Link], options: Options, theorems: Sequence[Theorem]
    ) -> None:
        self.reviewer = reviewer
        self.theorems = theorems
        self.links = links
        self.numbers = {link: number for number, link in enumerate(links)}
        self.options = options
        self.answers: dict[Link, tuple[Finding, bool]] = {}
        self.reviewed: dict[Link, ReviewedLink] = {}
        self.weights: dict[Link, Weight] = {}

    def task(self, link: Link) -> Task:
        start, number = time.perf_counter(), self.numbers[link]
        finding, cached = yield from self._answer(link)
        if self.theorems and (finding.closing or finding).status == "open":
            answer = yield Job(_TRUST, (number, finding), 2 * self.options.seconds + THEOREM_SECONDS)
            if isinstance(answer, Failure) and answer.bad_input:
                raise InputError(answer.message)
            finding = finding if isinstance(answer, Failure) else answer
        if finding.status == "suspect" and (yield from self._has_a_suspect_proof(link)):
            read = yield Job(_READ, (number,), READING_SECONDS)
            finding = _unread(read) if isinstance(read, Failure) else read
        if finding.status == "suspect":
            limit = _LINKS_TO_WEIGH * self.options.seconds + READING_SECONDS
            weight = yield Job(_WEIGH, (number, finding.edit), limit)
            self.weights[link] = Weight() if isinstance(weight, Failure) else weight
        self.reviewed[link] = placed(link, finding, time.perf_counter() - start, cached)

    def _answer(self, link: Link) -> Generator[Job, Any, tuple[Finding, bool]]:
        if link not in self.answers:
            limit = _SEARCHES * self.options.seconds + READING_SECONDS
            answer = yield Job(_JUDGE, (self.numbers[link],), limit)
            if isinstance(answer, Failure):
                read = yield Job(_READ, (self.numbers[link],), READING_SECONDS)
                answer = _unfinished(read, answer), False
            self.answers[link] = answer
        return self.answers[link]

    def _has_a_suspect_proof(self, link: Link) -> Generator[Job, Any, bool]:
        """A statement is not blamed for differing from a proof that has a slip, picked for review or not."""
        closing = self.reviewer.steps.closing(link)
        for fact in reversed(closing.proof.facts) if closing else ():
            if fact.link and (yield from self._answer(fact.link))[0].status == "suspect":
                return True
        return False

    def weigh(self, number: int, edit: SourceEdit | None) -> Weight:
        return Weighing(self.reviewer, self.links[number], self.options.seconds).weight(edit)

    def trust(self, number: int, finding: Finding) -> Finding:
        link, found = self.links[number], finding.closing or finding
        found = by_theorems(found, self.reviewer.problem(link), self.theorems, self.options)
        return self.reviewer.reported(link, found)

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
        kept = Kept(
            link, read.closing or read, seconds, is_indirect=is_indirect(self.reviewer.steps.passage(link))
        )
        if finding := kept.get():
            return self.reviewer.reported(link, finding), True
        finding = self.reviewer.judge(link, seconds)
        kept.put(finding.closing or finding)
        return finding, False


def placed(link: Link, finding: Finding, seconds: float = 0, cached: bool = False) -> ReviewedLink:
    return ReviewedLink(
        **vars(finding),
        file=link.span.file,
        line=link.span.line,
        column=link.span.column,
        result=link.result,
        latex=f"{latex(link.left)} {link.relation.sign} {latex(link.right)}".strip(),
        seconds=seconds,
        cached=cached,
    )


def _unread(failure: Failure) -> Finding:
    return Finding("unread", reason=f"reading it failed: {failure.message}")


def _unfinished(read: Finding | Failure, failure: Failure) -> Finding:
    if isinstance(read, Failure):
        return _unread(read)
    if read.status != "open":
        return read
    return replace(read, reason=f"the search did not finish: {failure.message}")
