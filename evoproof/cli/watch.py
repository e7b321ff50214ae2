"""`evoproof check --watch`."""

import multiprocessing
import signal
import time
from collections.abc import Callable
from contextlib import suppress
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
    """Check now and after each change. Each round has its own process, so edited modules load afresh."""
    paths = paths or [bundled_folder()]
    for path in paths:
        candidates(path)
    for module in ("evoproof.api", "evoproof.audit.claim_steps", "evoproof.report.writing"):
        import_module(module)
    while True:
        seen = _stamps(paths)
        _run_round(check)
        typer.echo("Watching for changes; Ctrl-C stops.\n", err=True)
        while _stamps(paths) in (seen, None):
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


def _stamps(paths: list[Path]) -> dict[Path, int] | None:
    """None while a file is missing, as it is for a moment when some editors save."""
    with suppress(InputError, OSError):
        files = [file for path in paths for file in candidates(path)]
        files += [beside for file in files if file.suffix == ".py" for beside in file.parent.glob("[!.]*.py")]
        return {file: file.stat().st_ctime_ns for file in files}
    return None
