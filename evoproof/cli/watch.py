"""`--watch`: run now, and again after each change."""

import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn, Self

import typer

from evoproof.audit import PROVER, REVIEWER
from evoproof.audit.loading import candidates
from evoproof.audit.nursery import preload, spawn
from evoproof.audit.processes import ENDING_SIGNALS, signals_held
from evoproof.audit.sources import bundled_folder
from evoproof.cli import guarded, tidy_up_on_termination
from evoproof.errors import InputError

POLL_SECONDS = 0.2
GRACE_SECONDS = 5


def keep_checking(paths: list[Path], check: Callable[[], None]) -> NoReturn:
    paths = paths or [bundled_folder()]
    for path in paths:
        candidates(path)
    with _Rounds(check, PROVER, "evoproof.report.writing") as rounds:
        while True:
            rounds.run_and_wait(partial(_audit_files, paths))


def keep_reviewing(
    paper: Path, root: Path | None, further: list[Path], review: Callable[[], None]
) -> NoReturn:
    from evoproof.reviewing.opening import folder_of, open_paper

    if not paper.exists():
        open_paper(paper)  # says what is wrong
    sources: list[Path] = []
    with _Rounds(review, REVIEWER, "evoproof.report.review_writing") as rounds:
        while True:
            # While the paper cannot be read, the files that it last read are watched.
            with suppress(InputError):
                if folder := folder_of(paper):
                    sources = [folder / source.name for source in open_paper(paper, root).sources]
            rounds.run_and_wait(partial(_paper_files, paper, [*sources, *further]))


class _Rounds:
    """Each round has its own process, so edited modules load afresh. It starts ahead, to import the rest."""

    def __init__(self, action: Callable[[], None], for_workers: str, for_reports: str) -> None:
        self._action = action
        self._modules = for_workers, for_reports

    def __enter__(self) -> Self:
        self._start_next()
        return self

    def __exit__(self, *_: object) -> None:
        with signals_held():
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE_SECONDS)
            self._process.kill()
            self._process.wait()

    def run_and_wait(self, files: Callable[[], list[Path]]) -> None:
        seen = _stamps(files)
        with self._connection:
            self._connection.send(self._action)
        self._process.wait()
        self._start_next()
        typer.echo("Watching for changes; Ctrl-C stops.\n", err=True)
        while _stamps(files) in (seen, None):
            time.sleep(POLL_SECONDS)

    def _start_next(self) -> None:
        with signals_held():
            self._process, self._connection = spawn(_round)
        self._connection.send((sys.argv, *self._modules))


def _round(connection: Connection) -> None:
    # Ctrl-C reaches the watcher too, which passes it on. A second signal would cut the tidying short.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tidy_up_on_termination()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDING_SIGNALS)
    try:
        sys.argv[:], for_workers, for_reports = connection.recv()
        preload(for_workers)
        for module in ("evoproof.api", for_workers, for_reports):
            import_module(module)
        action = connection.recv()
    except (EOFError, ConnectionError):  # the watcher was killed
        return
    guarded(action)


def _stamps(files: Callable[[], list[Path]]) -> dict[Path, int] | None:
    """None while a file is missing, as it is for a moment when some editors save."""
    with suppress(InputError, OSError):
        return {file: file.stat().st_ctime_ns for file in files()}
    return None


def _audit_files(paths: list[Path]) -> list[Path]:
    files = [file for path in paths for file in candidates(path)]
    # Theorems mostly lie beside the claims that use them.
    theorems = [beside for folder in {file.parent for file in files} for beside in folder.glob("[!.]*.toml")]
    modules = [beside for file in files if file.suffix == ".py" for beside in file.parent.glob("[!.]*.py")]
    return [*files, *theorems, *modules]


def _paper_files(paper: Path, read: list[Path]) -> list[Path]:
    """With the LaTeX files beside them, since the paper may name one that is not there yet."""
    folders = {paper if paper.is_dir() else paper.parent, *(file.parent for file in read)}
    beside = [file for folder in folders for file in folder.glob("[!.]*.tex")]
    return [*([] if paper.is_dir() else [paper]), *filter(Path.exists, [*read, *beside])]
