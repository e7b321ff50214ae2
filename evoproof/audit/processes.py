"""A forked process that answers requests, and that ends together with everything it started."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import NoReturn

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def signals_held() -> Iterator[None]:
    """Put off Ctrl-C and termination, which would lose track of a process that is starting or ending."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, ENDING_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Process:
    """Runs `serve` in a session of its own.

    multiprocessing would not do: it cannot start a process from a pool's worker, and kills no grandchild.
    """

    def __init__(self, serve: Callable[[Connection], None]) -> None:
        self.exit_code: int | None = None
        self.connection, theirs = Pipe()
        parent = os.getpid()
        flush_output()
        with warnings.catch_warnings():
            # Python warns of any fork beside threads, such as those of NumPy or of a notebook.
            warnings.filterwarnings("ignore", ".*multi-threaded.*fork", DeprecationWarning)
            self.pid = os.fork()
        if self.pid == 0:
            self.connection.close()
            _live(serve, theirs, parent)
        theirs.close()

    def is_alive(self) -> bool:
        self._reap(os.WNOHANG)
        return self.exit_code is None

    def end(self, *, search: bool) -> None:
        """Kill it and its process group. `search` also looks for descendants that have left the group."""
        if search:
            _kill_descendants(self.pid)
        if self.exit_code is None:
            _kill(self.pid)  # it may be too young to have its group
        _kill(-self.pid)
        self._reap(0)
        self.connection.close()

    def _reap(self, options: int) -> None:
        if self.exit_code is not None:
            return
        try:
            pid, status = os.waitpid(self.pid, options)
        except ChildProcessError:  # the calling program reaps children itself
            pid, status = self.pid, 0
        if pid:
            self.exit_code = os.waitstatus_to_exitcode(status)


def flush_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):  # absent or closed
            stream.flush()


def _live(serve: Callable[[Connection], None], connection: Connection, parent: int) -> NoReturn:
    try:
        os.setsid()
        # A Python handler does not run inside a solver's call; the default one needs no Python.
        for number in (*ENDING_SIGNALS, signal.SIGALRM):
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
        with suppress(EOFError, ConnectionError):
            serve(connection)
        _end_own_session()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    _end_own_session()


def _end_own_session() -> None:
    _kill_descendants(os.getpid())
    _kill(-os.getpid())


def _kill(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, signal.SIGKILL)


def _kill_descendants(leader: int) -> None:
    """Kill the rest of the leader's session, and whatever descends from it. Only Linux lists them."""
    elders: dict[int, set[int]] = {}
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            _, parent, _, session, *_ = (path / "stat").read_bytes().rpartition(b")")[2].split()
            elders[int(path.name)] = {int(parent), int(session)}
    family = {leader}
    while more := {pid for pid in elders.keys() - family if elders[pid] & family}:
        family |= more
    for pid in family - {leader}:
        _kill(pid)
