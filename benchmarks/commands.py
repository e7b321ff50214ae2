"""The wall time and memory of whole commands, and tables of them."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
EVOPROOF = [sys.executable, "-m", "evoproof"]
Row = tuple[str, str, str]


class Run(NamedTuple):
    seconds: float
    megabytes: float


def _megabytes(pid: int) -> float:
    """The memory of a process and its descendants, with shared pages counted once. Linux only."""
    with suppress(OSError):
        own = re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
        return (int(own[1]) / 1024 if own else 0) + sum(_megabytes(int(child)) for child in children.split())
    return 0


def timed(*command: str) -> Run:
    start, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        waiter = threading.Thread(target=process.wait)
        waiter.start()
        while waiter.is_alive():
            waiter.join(1)
            peak = max(peak, _megabytes(process.pid))
    if process.returncode not in (0, 1, 3):
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(time.perf_counter() - start, peak)


@contextmanager
def in_a_new_folder() -> Iterator[None]:
    """With an empty cache."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["EVOPROOF_CACHE"] = f"{folder}/cache"
        yield


def table(rows: Iterable[Sequence[str]], heads: Sequence[str] = ("Work", "Measured", "Target")) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows])
