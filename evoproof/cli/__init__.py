"""The `evoproof` command. Each subcommand imports its machinery only when it runs."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, Any

import typer

from evoproof import __version__
from evoproof.errors import EvoproofError
from evoproof.report.escaping import printable

COMMANDS = ("review", "check", "prove", "extract", "init", "replay", "evolve", "machine")
BAD_INPUT, INTERNAL_ERROR = 2, 70


def _version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"evoproof {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """A proof checker for referees and authors of theory papers."""


def application(*names: str) -> typer.Typer:
    """The command with these subcommands, or with all. Module NAME holds a function NAME or a group `app`."""
    app = typer.Typer(
        callback=_options, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    for name in names or COMMANDS:
        module = import_module(f"evoproof.cli.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name, context_settings=getattr(module, "SETTINGS", None))(getattr(module, name))
    return app


def load_for_workers(module: str) -> None:
    """Call it before a command's own imports, so that both go on at once."""
    from evoproof.audit.nursery import collect_rarely, preload

    preload(module)
    collect_rarely()


def tidy_up_on_termination() -> None:
    """Termination then stops the workers and removes unfinished files, as Ctrl-C does."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    atexit.register(gc.freeze)  # a last collection of everything would only delay the exit


def guarded(action: Callable[[], Any]) -> None:
    """Run the action so that neither bad input nor a fault of ours exits with a verdict's status."""
    try:
        action()
    except (EvoproofError, OSError) as error:
        typer.echo(printable(f"error: {error}"), err=True)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except Exception:
        traceback.print_exc()
        sys.exit(INTERNAL_ERROR)


def _exit_at_once_on_signals() -> None:
    """Z3 takes Ctrl-C for itself, and its bindings and numba's swallow it. A waiting thread gets it first."""
    numbers = [n for n in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(n) != signal.SIG_IGN]
    signal.pthread_sigmask(signal.SIG_BLOCK, numbers)
    threading.Thread(target=lambda: os._exit(128 + signal.sigwait(numbers)), daemon=True).start()


def main() -> None:
    tidy_up_on_termination()
    chosen = [name for name in sys.argv[1:2] if name in COMMANDS]
    if chosen == ["machine"]:  # the others leave solvers to workers, which they must stop
        _exit_at_once_on_signals()
    guarded(lambda: application(*chosen)(prog_name="evoproof"))
