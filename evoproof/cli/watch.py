"""`--watch`: run now, and again after each change."""

import multiprocessing
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import typer

from evoproof.audit.loading import candidates
from evoproof.audit.processes import ENDING_SIGNALS, signals_held
from evoproof.audit.sources import bundled_folder
from evoproof.cli import guarded
from evoproof.errors import InputError

POLL_SECONDS = 0.2
GRACE_SECONDS = 5


def keep_checking(paths: list[Path], check: Callable[[], None]) -> NoReturn:
    paths = paths or [bundled_folder()]
    for path in paths:
        candidates(path)
    for module in ("evoproof.api", "evoproof.audit.claim_steps", "evoproof.report.writing"):
        import_module(module)
    while True:
        _run_and_wait(check, partial(_audit_files, paths))


def keep_reviewing(
    paper: Path, root: Path | None, further: list[Path], review: Callable[[], None]
) -> NoReturn:
    from evoproof.reviewing.opening import folder_of, open_paper

    if not paper.exists():
        open_paper(paper)  # says what is wrong
    for module in ("evoproof.api", "evoproof.reviewing.running", "evoproof.report.review_writing"):
        import_module(module)
    sources: list[Path] = []
    while True:
        # While the paper cannot be read, the files that it last read are watched.
        with suppress(InputError):
            if folder := folder_of(paper):
                sources = [folder / source.name for source in open_paper(paper, root).sources]
        _run_and_wait(review, partial(_paper_files, paper, [*sources, *further]))


def _run_and_wait(action: Callable[[], None], files: Callable[[], list[Path]]) -> None:
    """Each round has its own process, so edited modules load afresh."""
    seen = _stamps(files)
    _run_round(action)
    typer.echo("Watching for changes; Ctrl-C stops.\n", err=True)
    while _stamps(files) in (seen, None):
        time.sleep(POLL_SECONDS)


def _run_round(check: Callable[[], None]) -> None:
    process = multiprocessing.get_context("fork").Process(target=_round, args=(check,))
    try:
        with signals_held():
            process.start()
        process.join()
    finally:
        with signals_held():
            if process.is_alive():
                process.terminate()
                process.join(GRACE_SECONDS)
                process.kill()
                process.join()


def _round(check: Callable[[], None]) -> None:
    # Ctrl-C reaches the watcher too, which passes it on. A second signal would cut the tidying short.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDING_SIGNALS)
    guarded(check)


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
