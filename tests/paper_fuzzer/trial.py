"""One seed of the paper fuzzer: what evoproof did wrong with it."""

import random
import signal
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.resources import files as package_files
from pathlib import Path

from evoproof.audit.runner import Options
from evoproof.audit.workers import described
from evoproof.errors import InputError
from evoproof.report.review_writing import write_review
from evoproof.report.reviews import Review
from evoproof.reviewing.judging import Reviewer
from evoproof.reviewing.opening import open_paper
from evoproof.reviewing.running import placed
from tests.paper_fuzzer.damage import damaged
from tests.paper_fuzzer.papers import files, lemmas
from tests.paper_fuzzer.styles import Style

SECONDS = 0.5  # for each link
HANG_SECONDS = 60  # of processor time, for a whole trial
REWRITES = 3
_WRONG = {(False, "follows"), (True, "suspect")}


@dataclass
class Trial:
    """`counts` is by truth and status."""

    counts: Counter[tuple[bool | None, str]] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)


class _HangError(BaseException):
    """No handler of evoproof's catches it."""


def _hang(*_: object) -> None:
    raise _HangError


@contextmanager
def _watched(trial: Trial) -> Iterator[None]:
    before = signal.signal(signal.SIGVTALRM, _hang)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
    try:
        yield
    except (Exception, _HangError) as error:
        trial.faults.append(described(error))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


@contextmanager
def _saved(texts: dict[str, str]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        yield Path(folder, "main.tex")


def generated(seed: int) -> Trial:
    """No link of a generated paper gets a wrong status, or another one when the paper is rewritten."""
    trial, known = Trial(), lemmas(seed)
    # The search is repeatable, so a link that is read alike need not be judged again.
    statuses: dict[object, str] = {}
    with _watched(trial):
        versions = [_statuses(files(known, Style(f"{seed} {k}")), statuses) for k in range(1 + REWRITES)]
        for place, (lemma, *found) in enumerate(zip(known, *versions, strict=True), 1):
            trial.counts[lemma.truth, found[0]] += 1
            if len(set(found)) > 1 or (lemma.truth, found[0]) in _WRONG:
                trial.faults.append(f"link {place} is {lemma.truth}, and its statuses are {found}")
    return trial


def _statuses(texts: dict[str, str], statuses: dict[object, str]) -> list[str]:
    with _saved(texts) as main:
        paper = open_paper(main)
    reviewer, found = Reviewer(paper), []
    for place, link in enumerate(paper.links):
        read = reviewer.read(link)
        key = place, read.status, repr(read.claim)
        if key not in statuses:
            statuses[key] = reviewer.judge(link, SECONDS).status
        found.append(statuses[key])
    return found


def damaged_files(seed: int) -> dict[str, str]:
    draw = random.Random(seed)
    example = package_files("evoproof.cli").joinpath("descent.tex").read_text(encoding="utf-8")
    texts = files(lemmas(seed), Style(seed)) if seed % 2 else {"main.tex": example}
    name = draw.choice(["main.tex", *texts])
    return {**texts, name: damaged(texts[name], draw)}


def broken(seed: int) -> Trial:
    """A damaged paper is refused with a message, or is read and reported, without a search."""
    trial = Trial()
    with _saved(damaged_files(seed)) as main, _watched(trial):
        try:
            paper = open_paper(main)
        except InputError:
            return trial
        reviewer = Reviewer(paper)
        links = [placed(link, reviewer.read(link)) for link in paper.links]
        trial.counts.update((None, link.status) for link in links)
        write_review(Review.of(paper, [], links), paper, main, main.parent / "reports", Options())
    return trial
