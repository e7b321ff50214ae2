"""Running jobs in processes that are killed at their time or memory limit."""

from __future__ import annotations

import gc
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
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, Self

from evoproof.audit.processes import Process, flush_output, signals_held
from evoproof.errors import InputError

MEMORY_MB = 2048
MOST_DEFAULT_JOBS = 8
MOST_SECONDS = 10**6
ORPHAN_SECONDS = 5
POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Job:
    """A call to make in a worker. A number in place of the function picks one that the workers inherited."""

    function: Callable[..., Any] | int
    arguments: tuple[Any, ...]
    seconds: float


@dataclass(frozen=True)
class Failure:
    """What a job gives in place of its value when it hangs or crashes."""

    message: str
    by_clock: bool = False
    bad_input: bool = False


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


class Workers:
    """Up to `jobs` workers, forked on demand so that they inherit what is imported, closures included."""

    def __init__(
        self,
        *,
        jobs: int | None = None,
        memory: int = MEMORY_MB,
        inherit: Sequence[Callable[..., Any]] = (),
        progress: Progress | None = None,
    ) -> None:
        self._progress = progress
        self._ended = self._added = 0
        self._jobs = jobs or default_jobs()
        self._memory = memory
        self._inherit = inherit
        self._ran_inherited = False  # only such code starts programs of its own
        self._workers: list[Process] = []
        self._busy: dict[Process, tuple[Task, float]] = {}
        self._waiting: deque[Task] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with signals_held():
            for worker in list(self._workers):
                self._end(worker)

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
            for worker, (task, deadline) in list(self._busy.items()):
                if worker.connection.poll() or not worker.is_alive() or time.monotonic() > deadline:
                    del self._busy[worker]
                    self._advance(task, self._value(worker))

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
        if isinstance(job.function, int):
            self._ran_inherited = True
        worker = self._idle_worker()
        with suppress(ConnectionError):  # its death is noticed with its answer
            worker.connection.send_bytes(request)
        self._busy[worker] = (task, time.monotonic() + job.seconds)

    def _idle_worker(self) -> Process:
        for worker in [worker for worker in self._workers if worker not in self._busy]:
            if worker.is_alive():
                return worker
            self._end(worker)
        with signals_held():
            self._workers.append(Process(self._serve))
        return self._workers[-1]

    def _end(self, worker: Process) -> None:
        with signals_held():
            worker.end(search=self._ran_inherited)
            self._workers.remove(worker)

    def _value(self, worker: Process) -> Any:
        """The worker's answer. If there is none, it has died or is overdue."""
        is_overdue = worker.is_alive()
        if worker.connection.poll():
            try:
                return _unpacked(worker.connection.recv_bytes())
            except (EOFError, OSError):
                is_overdue = False
        self._end(worker)
        code = worker.exit_code or 0
        if is_overdue or code == -signal.SIGALRM:
            return Failure("it was stopped at its time limit", by_clock=True)
        how = f" ({signal.strsignal(-code)})" if code < 0 else ""
        return Failure(f"its worker died{how}; it may have run out of memory")

    def _serve(self, connection: Connection) -> None:
        _start_worker(self._memory)
        while True:
            value = _execute(connection.recv_bytes(), self._inherit)
            flush_output()
            connection.send_bytes(_packed(value))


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


def _start_worker(memory: int) -> None:
    gc.freeze()  # collecting would touch, and so copy, every page shared with the parent
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # standard output may be carrying JSON
    sys.stdout = sys.stderr
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError, ValueError):  # only Linux has this file, and enforces the limit
        inherited = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (inherited + memory * 2**20, hard))


def _execute(request: bytes, inherited: Sequence[Callable[..., Any]]) -> Any:
    try:
        job: Job = pickle.loads(request)
        # If the parent is killed while a library holds the interpreter, only the alarm can end this worker.
        signal.setitimer(signal.ITIMER_REAL, job.seconds + ORPHAN_SECONDS)
        function = inherited[job.function] if isinstance(job.function, int) else job.function
        return function(*job.arguments)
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
