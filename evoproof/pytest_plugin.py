"""pytest collects `*.claims.toml` and `audit_*.py`, with one item for each step, and a paper that is
named to it, with one item for each proof.

This module is loaded by every pytest run on the machine, so it imports nothing until it meets such a file.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from evoproof.audit import is_audit_file
from evoproof.errors import InputError

if TYPE_CHECKING:
    from evoproof.audit.runner import Options
    from evoproof.audit.standing import CheckedStep
    from evoproof.latex.document.model import Link
    from evoproof.report.reviews import Review
    from evoproof.reviewing.finding import ReviewedLink


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("evoproof")
    group.addoption(
        "--evoproof-seconds", type=float, metavar="N", help="time limit for each claim (10) or link (2)"
    )
    group.addoption("--evoproof-jobs", type=int, metavar="N", help="number of workers")
    group.addoption(
        "--evoproof-seed", type=int, default=0, metavar="N", help="seed of fuzzed and statistical checks"
    )
    group.addoption(
        "--evoproof-thorough", action="store_true", help="raise the bounds and run long experiments"
    )
    group.addoption("--evoproof-repair", action="store_true", help="search for repairs of refuted claims")
    group.addoption("--evoproof-no-cache", action="store_true", help="neither read nor write the cache")
    group.addoption(
        "--evoproof-root", type=Path, metavar="DIR", help="a folder above a paper that it may read"
    )
    group.addoption("--evoproof-hints", type=Path, metavar="FILE", help="hints for the paper")


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    others = yield
    if file_path.suffix == ".tex" and parent.session.isinitpath(file_path) and not others:
        return [PaperFile.from_parent(parent, path=file_path)]
    if not (is_audit_file(file_path.name) and _is_ours(file_path, parent.session)):
        return others
    # pytest would also import a file named on its command line as a test module.
    kept = [other for other in others if not isinstance(other, pytest.Module)]
    return [*kept, AuditFile.from_parent(parent, path=file_path)]


def _is_ours(path: Path, session: pytest.Session) -> bool:
    """Another project's audit_log.py or jwt.claims.toml is none of our business."""
    from evoproof.audit.recognition import is_audit

    if path.suffix == ".toml" and session.isinitpath(path):
        return True
    try:
        return is_audit(path)
    except InputError:
        return session.isinitpath(path)


def _options(config: pytest.Config, *, seconds: float) -> Options:
    from evoproof.audit.runner import Options

    given = {
        key: config.getoption(f"evoproof_{key}") for key in ("seconds", "jobs", "seed", "thorough", "repair")
    }
    if given["seconds"] is None:
        given["seconds"] = seconds
    return Options(cache=not config.getoption("evoproof_no_cache"), **given)


def _selected(file: pytest.File) -> list[pytest.Item]:
    if hasattr(file.config, "workerinput"):  # pytest-xdist shares out the items itself
        return []
    return [item for item in file.session.items if item.parent is file]


class AuditFile(pytest.File):
    def collect(self) -> Iterator[StepItem]:
        from evoproof.audit.loading import load

        try:
            self.plan = load(self.path)
        except InputError as error:
            raise self.CollectError(_printable(error)) from None
        self._checked: dict[str, CheckedStep] = {}
        self._error: InputError | None = None
        for name in self.plan.steps:
            yield StepItem.from_parent(self, name=_printable(name), step=name)

    def checked(self, name: str) -> CheckedStep:
        """The first item to ask checks all the file's selected steps, so that they run in parallel."""
        from evoproof.audit import runner
        from evoproof.audit.standing import assess

        if name not in self._checked and not self._error:
            selected = [item.step for item in _selected(self) if isinstance(item, StepItem)]
            try:
                options = _options(self.config, seconds=10)
                (outcomes,) = runner.run([(self.plan, self.plan.needed_for([name, *selected]))], options)
                self._checked |= assess(self.plan, outcomes).steps
            except InputError as error:
                self._error = error
        if self._error:
            pytest.fail(_printable(self._error), pytrace=False)
        return self._checked[name]


class StepItem(pytest.Item):
    """Passes when the step holds or matches its `expect`. An unknown step fails."""

    def __init__(self, *, step: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.step = step

    def runtest(self) -> None:
        from evoproof.report.terminal import step_lines

        assert isinstance(self.parent, AuditFile)
        checked = self.parent.checked(self.step)
        self.user_properties.append(("verdict", checked.verdict))
        if checked.status:
            pytest.fail("\n".join(step_lines(checked)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class PaperFile(pytest.File):
    def collect(self) -> Iterator[ProofItem]:
        from evoproof.reviewing.hints import read_hints
        from evoproof.reviewing.opening import open_paper
        from evoproof.reviewing.selecting import by_proof

        try:
            self.paper = open_paper(self.path, self.config.getoption("evoproof_root"))
            self.hints = read_hints(self.paper, self.config.getoption("evoproof_hints"))
        except InputError as error:
            raise self.CollectError(_printable(error)) from None
        self._reviewed: dict[Link, ReviewedLink] = {}
        for name, links in by_proof(self.paper).items():
            yield ProofItem.from_parent(self, name=_printable(name), links=links)

    def reviewed(self, links: list[Link]) -> Review:
        """The first item to ask reviews the links of all the selected ones, so that they run in parallel."""
        from evoproof.report.reviews import Review
        from evoproof.reviewing.running import review_links

        if not self._reviewed.keys() >= set(links):
            wanted = set(links).union(
                *(item.links for item in _selected(self) if isinstance(item, ProofItem))
            )
            todo = [link for link in self.paper.links if link in wanted]
            try:
                found = review_links(self.paper, self.hints, todo, _options(self.config, seconds=2))
            except InputError as error:
                raise pytest.fail.Exception(_printable(error), pytrace=False) from None
            self._reviewed |= zip(todo, found, strict=True)
        return Review.of(self.paper, self.hints, [self._reviewed[link] for link in links])


class ProofItem(pytest.Item):
    """Fails when a link is suspect. It is skipped, not passed, where nothing was decided."""

    def __init__(self, *, links: list[Link], **arguments: Any) -> None:
        super().__init__(**arguments)
        self.links = links

    def runtest(self) -> None:
        assert isinstance(self.parent, PaperFile)
        review = self.parent.reviewed(self.links)
        self.user_properties += review.counts.items()
        if review.status:
            pytest.fail("\n".join(review.lines()), pytrace=False)
        if not review.is_decided:
            pytest.skip(review.summary)

    def reportinfo(self) -> tuple[Path, int, str]:
        if not self.links:
            return self.path, 0, self.name
        return self.path.parent / self.links[0].span.file, self.links[0].span.line - 1, self.name


def _printable(text: object) -> str:
    from evoproof.report.escaping import printable

    return printable(str(text))
