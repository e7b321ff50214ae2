"""Fixtures for tests that run evoproof as a user would."""

import logging
import subprocess
import sys
import textwrap
from functools import partial
from pathlib import Path

import pytest

from evoproof.audit import processes, workers
from tests import patches

pytest_plugins = ["pytester"]


@pytest.fixture(autouse=True)
def _own_surroundings(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's cache, or annotates a pull request."""
    monkeypatch.setenv("EVOPROOF_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)


@pytest.fixture(autouse=True)
def patch_workers(monkeypatch):
    """`patch_workers("module:Class.method", wrapper)`. The wrapper must be a top-level function."""
    changes = [patches.stop_at_faults]
    monkeypatch.setattr(
        workers, "Brood", lambda prepare: processes.Brood(partial(patches.prepared, changes, prepare))
    )
    return lambda target, wrapper: changes.append(partial(patches.wrap, target, wrapper))


class _Failing(logging.Handler):
    def emit(self, record):
        pytest.fail(record.getMessage())


@pytest.fixture(autouse=True)
def faults_fail(monkeypatch):
    """A proof of the search's own that cannot be checked or worded fails the test, whatever that expects."""
    log = logging.getLogger("evoproof.search.decision")
    log.setLevel(logging.INFO)
    monkeypatch.setattr(log, "handlers", [_Failing()])
    return log


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file into an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    return write


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run the command in its own process, in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **options):
        command = [sys.executable, "-m", "evoproof", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)

    return run
