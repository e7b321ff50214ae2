"""A fork server: a fresh Python without threads, which imports once and then forks processes quickly.

The calling program is never forked, as that is unsafe on macOS and beside threads. The server of
multiprocessing would not do: it runs the caller's script again, and cannot serve a pool's worker.
"""

from __future__ import annotations

import atexit
import gc
import multiprocessing.util
import os
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from multiprocessing.reduction import recv_handle, send_handle
from pathlib import Path
from typing import Any, NoReturn

import evoproof

# The same evoproof as the caller's, then the caller's path. Nothing comes from the working folder.
_BOOT = """
import sys
home, handle, module, name, *path = sys.argv[1:]
sys.path[:] = [home, *path]
import evoproof
sys.path[:] = path
from importlib import import_module
from multiprocessing.connection import Connection
getattr(import_module(module), name)(Connection(int(handle)))
"""


def spawn(main: Callable[[Connection], None], **options: Any) -> tuple[subprocess.Popen[bytes], Connection]:
    """A new Python with this one's flags, which calls `main` with the other end of the connection."""
    ours, theirs = Pipe()
    flags = multiprocessing.util._args_from_interpreter_flags()  # type: ignore[attr-defined]
    home = Path(evoproof.__file__).parent.parent
    arguments = [home, theirs.fileno(), main.__module__, main.__name__, *sys.path]
    command = [sys.executable, *flags, "-P", "-c", _BOOT, *map(str, arguments)]
    with theirs:
        return subprocess.Popen(command, pass_fds=[theirs.fileno()], **options), ours


class Nursery:
    """The way to a server. Each request has its own connection, so an interrupted one upsets no other."""

    def __init__(self, door: Connection) -> None:
        self._door = door

    def ask(self, function: Callable[..., None], *arguments: Any) -> Connection:
        """Have the server call the function with its end of a new connection, and the arguments."""
        ours, theirs = Pipe()
        with theirs:
            send_handle(self._door, theirs.fileno(), 0)
        ours.send((function, arguments))
        return ours

    def fork(self, main: Callable[[Connection], None]) -> tuple[int, Connection]:
        """A child of the server, which calls `main` in a session of its own."""
        connection = self.ask(_fork, main)
        return answer(connection), connection

    def wait_for(self, pid: int) -> int:
        """The exit code of a child."""
        with self.ask(_wait_for, pid) as connection:
            code: int = answer(connection)
        return code


def answer(connection: Connection) -> Any:
    """What the server answers to a request. An error there is raised here."""
    try:
        value = connection.recv()
    except EOFError:
        raise ChildProcessError("the process that starts the workers has died") from None
    if isinstance(value, Exception):
        raise value
    return value


def serve(door: Connection) -> None:
    """Answer requests until the caller has gone."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGALRM, signal.SIGCHLD):
        signal.signal(number, signal.SIG_DFL)  # a Python handler would not run inside a solver's call
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    keep_from_children(door)
    collect_rarely()
    with suppress(EOFError, ConnectionError):
        while True:
            with Connection(recv_handle(door)) as connection, suppress(EOFError, OSError):
                try:
                    function, arguments = connection.recv()
                    function(connection, *arguments)
                except Exception as error:
                    error.add_note(traceback.format_exc())
                    connection.send(error)
    os._exit(0)


def collect_rarely() -> None:
    """For our own processes. Most of what they make lasts, so the usual search for garbage finds little."""
    gc.set_threshold(50_000)


def keep_from_children(connection: Connection) -> None:
    """The other end then sees it close as soon as this process ends."""
    os.set_inheritable(connection.fileno(), False)
    os.register_at_fork(after_in_child=connection.close)


def _fork(connection: Connection, main: Callable[[Connection], None]) -> None:
    gc.freeze()  # collecting would touch, and so copy, every page shared with the server
    if os.fork() == 0:
        _live(connection, main)


def _live(connection: Connection, main: Callable[[Connection], None]) -> NoReturn:
    try:
        os.setsid()
        with suppress(EOFError, ConnectionError):
            connection.send(os.getpid())
            main(connection)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _wait_for(connection: Connection, pid: int) -> None:
    connection.send(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def _load(_: Connection, what: str | Callable[[], object]) -> None:
    if isinstance(what, str):
        import_module(what)
    else:
        what()


class _Root:
    """This process's server. It starts on first use and lasts, so that later calls start at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None
        atexit.register(self._stop)
        os.register_at_fork(after_in_child=self._disown)

    def __call__(self) -> Nursery:
        with self._lock:
            if self._running is None or self._running[0].poll() is not None:
                nowhere = subprocess.DEVNULL
                streams = {"stdin": nowhere, "stdout": nowhere, "stderr": None if sys.__stderr__ else nowhere}
                self._running = spawn(serve, start_new_session=True, **streams)
            return Nursery(self._running[1])

    def _stop(self) -> None:
        if self._running:
            self._running[0].kill()
            self._running[0].wait()

    def _disown(self) -> None:
        """A fork of the calling program starts a server of its own."""
        if self._running:
            self._running[0].returncode = 0
            self._running[1].close()
        self._lock, self._running = threading.Lock(), None


root = _Root()


def preload(what: str | Callable[[], object]) -> None:
    """Have the server import a module, or fill a function's cache, for all later workers. Nothing waits.

    Neither may start a thread, as NumPy does.
    """
    root().ask(_load, what).close()
