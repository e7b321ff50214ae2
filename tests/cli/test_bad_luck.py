"""Interruptions leave no orphan and no half-written report."""

import itertools
import multiprocessing
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from evoproof import check, prove

AUDIT = """
    import os, pathlib, subprocess, time
    from evoproof import Audit

    audit = Audit("paper")

    @audit.result("Lemma").bounded("step")
    def step(run):
        run.note("long " * int(os.environ.get("WORDS", 1)))
        if "HANG" in os.environ:
            child = subprocess.Popen(["sleep", "600"])
            apart = subprocess.Popen(["sleep", "600"], start_new_session=True)
            orphan = subprocess.check_output("sleep 600 >/dev/null & echo $!", shell=True, text=True)
            pathlib.Path("pid.tmp").write_text(f"{os.getpid()} {child.pid} {apart.pid} {orphan}")
            os.rename("pid.tmp", "pid")
            time.sleep(float(os.environ["HANG"]))
        return "all"
"""
STEPS = Path("reports/paper/steps/lemma.md")
COMMAND = [sys.executable, "-m", "evoproof", "check", "audit_paper.py"]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    status = Path(f"/proc/{pid}/stat")
    try:
        return status.read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def reports():
    return {path: path.read_bytes() for path in Path("reports").rglob("*") if path.is_file()}


@pytest.fixture
def earlier(write):
    check(write("audit_paper.py", AUDIT), out="reports", cache=False)
    return reports()


reads_proc = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@contextmanager
def started(command, **environment):
    """The command as a terminal's job, to whose whole group Ctrl-C goes."""
    with subprocess.Popen(
        command,
        env=os.environ | environment,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell starts background jobs with Ctrl-C ignored, which the command would inherit.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            yield run
        finally:
            run.kill()


def assert_all_end():
    pids = Path("pid").read_text().split()
    assert len(pids) == 4
    eventually(lambda: not any(map(is_running, pids)))


@reads_proc
@pytest.mark.parametrize("options", [[], ["--watch"]])
@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_a_signal_ends_every_process_and_keeps_the_old_report(earlier, options, number, status):
    with started([*COMMAND, *options], HANG="600") as run:
        eventually(Path("pid").exists)
        os.killpg(run.pid, number)
        assert "Traceback" not in run.communicate(timeout=60)[1]
    assert run.returncode == status
    assert_all_end()
    assert reports() == earlier


@reads_proc
def test_what_a_step_started_ends_with_the_run(write, monkeypatch):
    monkeypatch.setenv("HANG", "0")
    assert check(write("audit_paper.py", AUDIT))["step"].verdict == "bounded"
    assert_all_end()


@reads_proc
def test_what_a_step_started_ends_at_its_time_limit(write, monkeypatch):
    monkeypatch.setenv("HANG", "600")
    # The limit passes once the programs are running, however long they took to start.
    late = itertools.count(10**6, 10**6)
    clock = SimpleNamespace(monotonic=lambda: next(late) if Path("pid").exists() else 0)
    monkeypatch.setattr("evoproof.audit.workers.time", clock)
    assert check(write("audit_paper.py", AUDIT))["step"].outcome.stopped_by_clock
    assert_all_end()


# Z3 needs hours to see that 15 pigeons do not fit into 14 holes.
PIGEONS = """
    import pathlib, sys, threading, z3
    from evoproof import cli
    from evoproof.machines import smt
    from evoproof.machines.smt.query import satisfiable

    def decide(*_, **__):
        solver = z3.SimpleSolver()
        sits = [[z3.Bool(f"p{pigeon}h{hole}") for hole in range(14)] for pigeon in range(15)]
        solver.add([z3.Or(row) for row in sits])
        solver.add([z3.Or(~a, ~b) for hole in zip(*sits) for i, a in enumerate(hole) for b in hole[:i]])
        threading.Timer(0.3, pathlib.Path("solving").touch).start()
        satisfiable(solver)

    smt.decide_time = decide
    cli.main() if sys.argv[1:] else cli.guarded(decide)
"""


@pytest.mark.parametrize("arguments", ["machine decide rAAZ --output 1 --time 1 --method z3", ""])
def test_ctrl_c_stops_z3_in_the_command_and_in_the_library(write, arguments):
    with started([sys.executable, write("pigeons.py", PIGEONS), *arguments.split()]) as run:
        eventually(Path("solving").exists)
        os.killpg(run.pid, signal.SIGINT)
        assert (run.communicate(timeout=60)[1], run.returncode) == ("", 130)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_prove_works_in_a_pool(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        answers = pool.map_async(prove, ["x^2 >= 0", "x^2 > 0"]).get(120)
    assert [answer.verdict for answer in answers] == ["proved", "refuted"]


def test_a_full_disk_changes_nothing(earlier, cli):
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    environment = os.environ | {"WORDS": "9000", "PYTHONDONTWRITEBYTECODE": "1"}
    run = cli("check", "audit_paper.py", env=environment, preexec_fn=fill_up)
    assert (run.returncode, run.stderr) == (2, f"error: {STEPS}: cannot write it: File too large\n")
    assert reports() == earlier
    assert [path for path in Path(os.environ["EVOPROOF_CACHE"]).rglob("*") if path.is_file()] == []


def test_runs_at_once_leave_one_whole_report(write):
    write("audit_paper.py", AUDIT)
    runs = [subprocess.Popen([*COMMAND, "--no-cache"], env=os.environ | {"WORDS": str(n)}) for n in (1, 2, 3)]
    assert [run.wait(60) for run in runs] == [0, 0, 0]
    assert STEPS.read_text().count("long") in (1, 2, 3)
    check("audit_paper.py", out="reports")
    assert len(reports()) == 5


@reads_proc
def test_a_worker_killed_while_idle_is_replaced():
    from evoproof.audit.workers import Job, Workers

    pids = []

    def task():
        pids.append((yield Job(os.getpid, (), 5)))
        os.kill(pids[0], signal.SIGKILL)
        eventually(lambda: not is_running(pids[0]) and len(os.listdir(f"/proc/{pids[0]}/task")) == 1)
        pids.append((yield Job(os.getpid, (), 5)))

    with Workers(jobs=1) as workers:
        workers.add(task())
        workers.run()
    assert isinstance(pids[1], int) and pids[0] != pids[1]


def test_skipped_asserts_are_no_pass(write, cli):
    run = cli("check", write("audit_paper.py", AUDIT), env=os.environ | {"PYTHONOPTIMIZE": "1"})
    assert run.returncode == 3 and "without -O" in run.stdout


def test_watch_checks_again_after_an_edit(write):
    write("audit_paper.py", AUDIT)
    with subprocess.Popen(
        [*COMMAND, "--watch"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            assert "Watching" in run.stderr.readline()
            write("audit_paper.py", "broken (")
            assert any("SyntaxError" in line for line in run.stderr)
            write("audit_paper.py", AUDIT.replace('"all"', '"the edited bounds"'))
            eventually(lambda: "the edited bounds" in STEPS.read_text())
        finally:
            run.terminate()
