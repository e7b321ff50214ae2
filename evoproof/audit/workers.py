"""Running jobs in processes that are killed at their time or memory limit."""

from __future__ import annotations

import os
import pickle
import resource
import signal
import sys
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, Self

from evoproof.audit.processes import Brood, Process, signals_held
from evoproof.errors import InputError

MEMORY_MB = 2048
MOST_DEFAULT_JOBS = 8
MOST_SECONDS = 10**6
ORPHAN_SECONDS = 5
POLL_SECONDS = 0.05
SETUP_SECONDS = 600

_STARTED = b""
_inherited: list[Callable[..., Any]] = []  # filled in a run's fork server


@dataclass(frozen=True)
class Job:
    """A call to make in a worker. A number in place of the function picks one that the workers inherited.

    `setup` loads a user's code, outside the limits. Its value goes before the other arguments.
    """

    function: Callable[..., Any] | int
    arguments: tuple[Any, ...]
    seconds: float
    setup: Callable[[], Any] | None = None


@dataclass(frozen=True)
class Failure:
    """What a job gives in place of its value when it hangs or crashes."""

    message: str
    by_clock: bool = False
    bad_input: bool = False


_OVERDUE = Failure("it was stopped at its time limit", by_clock=True)

Task = Generator[Job, Any, None]
"""A sequence of jobs, each of which is sent the value of the one before, or a `Failure`."""


Progress = Callable[[int, int], None]
"""Is told how many tasks have ended, and how many there are so far."""


def check_seconds(seconds: float) -> None:
    if not 0 < seconds <= MOST_SECONDS:
        raise InputError(f"seconds must be above 0 and at most {MOST_SECONDS:,}, not {seconds:g}")


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}")


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_DEFAULT_JOBS)


@dataclass
class _Running:
    task: Task
    seconds: float
    deadline: float


class Workers:
    """Up to `jobs` workers, started on demand.

    `inherit` is called once, in their fork server, and gives functions that they all share.
    """

    def __init__(
        self,
        *,
        jobs: int | None = None,
        memory: int = MEMORY_MB,
        inherit: Callable[[], Sequence[Callable[..., Any]]] = tuple,
        progress: Progress | None = None,
    ) -> None:
        self._progress = progress
        self._ended = self._added = 0
        self._jobs = jobs or default_jobs()
        self._memory = memory
        self._inherit = inherit
        self._brood: Brood | None = None
        self._ran_users_code = False  # only such code starts programs of its own
        self._workers: list[Process] = []
        self._busy: dict[Process, _Running] = {}
        self._waiting: deque[Task] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with signals_held():
            for worker in list(self._workers):
                self._end(worker)
            if self._brood:
                self._brood.end()

    def prepare(self) -> Brood:
        """Have `inherit` called now, while this process goes on. Otherwise the first job does so."""
        if self._brood is None:
            self._brood = Brood(partial(_prepare, self._inherit))
        return self._brood

    def add(self, task: Task) -> None:
        """Queue a task; a running task may do so too."""
        self._added += 1
        self._waiting.append(task)

    def run(self) -> None:
        """Run until every task has ended."""
        while self._waiting or self._busy:
            while self._waiting and len(self._busy) < self._jobs:
                self._advance(self._waiting.popleft(), None)
            if self._busy:
                wait([worker.connection for worker in self._busy], POLL_SECONDS)
            for worker, running in list(self._busy.items()):
                if worker.connection.poll():
                    self._receive(worker, running)
                elif time.monotonic() > running.deadline:
                    self._end(worker)
                    self._advance(running.task, _OVERDUE)

    def _advance(self, task: Task, value: Any) -> None:
        try:
            job = task.send(value)
        except StopIteration:
            self._ended += 1
            if self._progress:
                self._progress(self._ended, self._added)
            return
        try:
            request = pickle.dumps(job)
        except RecursionError:
            self._advance(task, Failure("it is nested too deeply to hand to a worker"))
            return
        if job.setup:
            self._ran_users_code = True
        worker = self._idle_worker()
        with suppress(ConnectionError):  # its death is noticed with its answer
            worker.connection.send_bytes(request)
        self._busy[worker] = _Running(task, job.seconds, time.monotonic() + SETUP_SECONDS)

    def _idle_worker(self) -> Process:
        for worker in [worker for worker in self._workers if worker not in self._busy]:
            if not worker.connection.poll():  # an idle one has nothing to say but that it died
                return worker
            self._end(worker)
        self._workers.append(self.prepare().start(partial(_serve, self._memory)))
        return self._workers[-1]

    def _end(self, worker: Process) -> int:
        with signals_held():
            self._workers.remove(worker)
            self._busy.pop(worker, None)
            return worker.end(search=self._ran_users_code)

    def _receive(self, worker: Process, running: _Running) -> None:
        try:
            message = worker.connection.recv_bytes()
        except (EOFError, OSError):
            self._advance(running.task, _death(self._end(worker)))
            return
        if message == _STARTED:
            running.deadline = time.monotonic() + running.seconds
        else:
            del self._busy[worker]
            self._advance(running.task, _unpacked(message))


def _death(code: int) -> Failure:
    if code == -signal.SIGALRM:
        return _OVERDUE
    how = f" ({signal.strsignal(-code)})" if code < 0 else ""
    return Failure(f"its worker died{how}; it may have run out of memory")


def _packed(value: Any) -> bytes:
    try:
        return pickle.dumps(value)
    except Exception as error:
        return pickle.dumps(Failure(f"its answer could not be sent: {error}"))


def _unpacked(answer: bytes) -> Any:
    try:
        return pickle.loads(answer)
    except Exception as error:
        return Failure(f"its answer could not be read: {error}")


def _prepare(inherit: Callable[[], Sequence[Callable[..., Any]]]) -> None:
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _inherited[:] = inherit()


def _serve(memory: int, connection: Connection) -> None:
    limit = _MemoryLimit(memory)
    while True:
        value = _execute(connection.recv_bytes(), connection, limit)
        for stream in (sys.stdout, sys.stderr):
            with suppress(AttributeError, OSError, ValueError):  # absent or closed
                stream.flush()
        connection.send_bytes(_packed(value))


class _MemoryLimit:
    """So many MB beyond what the worker began with. Only Linux tells the size, and enforces the limit."""

    def __init__(self, memory: int) -> None:
        self._bytes = self._size() + memory * 2**20
        self._set(self._bytes)

    def exempt(self, function: Callable[[], Any]) -> Any:
        """Call it without the limit, and leave out of the count what it keeps."""
        before = self._size()
        self._set(resource.getrlimit(resource.RLIMIT_AS)[1])
        try:
            return function()
        finally:
            self._bytes += max(self._size() - before, 0)
            self._set(self._bytes)

    @staticmethod
    def _size() -> int:
        with suppress(OSError):
            return int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        return 0

    def _set(self, size: int) -> None:
        if self._size():
            with suppress(ValueError):  # the hard limit is lower
                resource.setrlimit(resource.RLIMIT_AS, (size, resource.getrlimit(resource.RLIMIT_AS)[1]))


def _execute(request: bytes, connection: Connection, limit: _MemoryLimit) -> Any:
    try:
        job: Job = pickle.loads(request)
        loaded = [limit.exempt(job.setup)] if job.setup else []
        connection.send_bytes(_STARTED)
        # If the parent is killed while a library holds the interpreter, only the alarm can end this worker.
        signal.setitimer(signal.ITIMER_REAL, job.seconds + ORPHAN_SECONDS)
        function = _inherited[job.function] if isinstance(job.function, int) else job.function
        return function(*loaded, *job.arguments)
    except MemoryError:
        return Failure("it was stopped at its memory limit")
    except InputError as error:
        return Failure(str(error), bad_input=True)
    except BaseException as error:
        return Failure(described(error))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def described(error: BaseException) -> str:
    """An unforeseen error in one line, with the innermost place outside the libraries."""
    message = " ".join([str(error), *getattr(error, "__notes__", ())[-1:]])
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((f for f in reversed(frames) if "/lib/python" not in f.filename), frames[-1])
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}: {message}"
