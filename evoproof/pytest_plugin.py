"""pytest collects `*.claims.toml` and `audit_*.py`, with one item for each step.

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
    from evoproof.audit.standing import CheckedStep


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("evoproof")
    group.addoption(
        "--evoproof-seconds", type=float, default=10.0, metavar="N", help="time limit for each claim"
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


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    others = yield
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
            selected = [
                item.step for item in self.session.items if isinstance(item, StepItem) and item.parent is self
            ]
            if hasattr(self.config, "workerinput"):  # pytest-xdist shares out the items itself
                selected = []
            given = {
                key: self.config.getoption(f"evoproof_{key}")
                for key in ("seconds", "jobs", "seed", "thorough", "repair")
            }
            try:
                options = runner.Options(cache=not self.config.getoption("evoproof_no_cache"), **given)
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


def _printable(text: object) -> str:
    from evoproof.report.escaping import printable

    return printable(str(text))
