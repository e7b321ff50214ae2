"""Processes that answer requests, and that end together with everything they started."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import invalidate_caches
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from pathlib import Path

from evoproof.audit import nursery

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def signals_held() -> Iterator[None]:
    """Put off Ctrl-C and termination, which would lose track of a process that is starting or ending."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, ENDING_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Brood:
    """A fork server for one run. It takes on the caller's present surroundings, then calls `prepare`.

    What that builds is shared by all its processes. It must start no thread.
    """

    def __init__(self, prepare: Callable[[], None]) -> None:
        self._root = nursery.root()
        self._pid, self._door = self._root.fork(nursery.serve)
        self._server = nursery.Nursery(self._door)
        folder = None
        with suppress(FileNotFoundError):  # it has been deleted
            folder = os.getcwd()
        with (
            self._server.ask(_settle, folder, dict(os.environ), sys.path, sys.argv) as settled,
            open(os.devnull, "w") as nowhere,
        ):
            send_handle(settled, 2 if sys.__stderr__ else nowhere.fileno(), 0)
            nursery.answer(settled)
        self._ready = self._server.ask(_prepare, prepare)

    def start(self, serve: Callable[[Connection], None]) -> Process:
        if not self._ready.closed:
            with self._ready:
                nursery.answer(self._ready)
        return Process(self._server, serve)

    def end(self) -> None:
        _kill(self._pid)
        self._ready.close()
        self._door.close()
        with suppress(OSError):
            self._root.ask(_bury, self._pid).close()


def _settle(
    connection: Connection, folder: str | None, environment: dict[str, str], path: list[str], argv: list[str]
) -> None:
    errors = recv_handle(connection)
    os.dup2(errors, 2)
    os.dup2(errors, 1)  # standard output may be carrying JSON
    os.close(errors)
    sys.stdout = sys.stderr
    if folder:
        os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:], sys.argv[:] = path, argv
    invalidate_caches()
    connection.send(None)


def _prepare(connection: Connection, prepare: Callable[[], None]) -> None:
    prepare()
    connection.send(None)


def _bury(_: Connection, pid: int) -> None:
    os.waitpid(pid, 0)


class Process:
    """Runs `serve` in a session of its own. Its connection closes when it dies."""

    def __init__(self, server: nursery.Nursery, serve: Callable[[Connection], None]) -> None:
        self._server = server
        self.pid, self.connection = server.fork(partial(_live, serve))

    def end(self, *, search: bool) -> int:
        """Kill it and its process group, and give its exit code.

        `search` also looks for descendants that have left the group.
        """
        if search:
            _kill_descendants(self.pid)
        _kill(-self.pid)
        self.connection.close()
        with suppress(OSError):  # the server may have been killed too
            return self._server.wait_for(self.pid)
        return 0


def _live(serve: Callable[[Connection], None], connection: Connection) -> None:
    nursery.keep_from_children(connection)
    threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    with suppress(EOFError, ConnectionError):
        serve(connection)
    _end_own_session()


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
