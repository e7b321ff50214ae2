"""Workers start without forking the caller, and still run a user's steps as written."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from evoproof import Audit, check, prove
from evoproof.audit import nursery
from evoproof.audit.workers import Job, Workers

SCRIPT = """
    import functools, os, sys
    from dataclasses import dataclass
    from hypothesis import example, given, strategies
    import evoproof

    print("ran")
    sys.addaudithook(lambda event, _: event == "os.fork" and os._exit(9))
    audit = evoproof.Audit("script")
    lemma = audit.result("Lemma")

    @dataclass
    class Bound:
        largest: int

    @functools.cache
    def fibonacci(n):
        return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

    @lemma.bounded("growth")
    def growth(run):
        assert all(fibonacci(n) < 2**n for n in range(BOUND.largest))
        return f"every n below {BOUND.largest}"

    @lemma.property("small")
    @given(n=strategies.integers(0, 50).map(lambda n: 2 * n))
    def small(n):
        assert fibonacci(n) < 50

    @strategies.composite
    def pairs(draw):
        return draw(strategies.lists(strategies.sampled_from([1, 2]) | strategies.floats(0, 1), max_size=2))

    @lemma.property("short", cases=5)
    @example([1, 2, 3])
    @given(pairs())
    def short(pair):
        assert len(pair) < 3

    @lemma.property("typed", cases=5)
    @given(strategies.builds(Bound), strategies.text())
    def typed(bound, text):
        assert isinstance(bound, Bound)

    @lemma.derived_claim("square")
    def square():
        return evoproof.Claim.parse(f"x^2 + {BOUND.largest} > 0", real=["x"])

    BOUND = Bound(90)
    report = evoproof.check(audit)
    print([step.verdict for step in report.steps], report["growth"].outcome.details)
    print(report["small"].outcome.instance)
"""


@pytest.mark.parametrize("how", [["script.py"], ["-"], ["-c", "import script"]])
def test_a_script_needs_no_main_guard_and_is_never_forked(write, how):
    text = write("script.py", SCRIPT).read_text()
    run = subprocess.run([sys.executable, *how], input=text, capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.splitlines() == [
        "ran",
        "['bounded', 'violated', 'violated', 'tested', 'proved'] ['Holds for every n below 90.']",
        "{'n': '10'}",
    ]


def test_a_step_that_cannot_be_sent_says_so_and_costs_no_other():
    audit, numbers = Audit("paper"), (n for n in range(3))
    audit.result("Lemma").bounded("bad")(lambda run: f"{list(numbers)}")
    audit.results[0].bounded("good")(lambda run: "all")
    report = check(audit)
    assert [step.verdict for step in report.steps] == ["unknown", "bounded"]
    assert "cannot be sent to a worker (cannot pickle 'generator'" in report["bad"].outcome.error


def test_loading_an_audit_counts_against_no_limit_of_its_steps(write):
    text = """
        import os, sqlite3, time
        from evoproof import Audit
        os.chdir(os.path.dirname(__file__))
        audit, database, table = Audit("paper"), sqlite3.connect(":memory:"), bytes(300 * 2**20)
        time.sleep(2)
        audit.result("Lemma").bounded("step", seconds=1.9)(lambda run: f"{len(bytes(2**24))} bytes")
    """
    assert check(write("inner/audit_paper.py", text), memory=100)["step"].verdict == "bounded"


def answers(*calls):
    found = []

    def task():
        for function, *arguments in calls:
            found.append((yield Job(function, tuple(arguments), 60)))

    with Workers(jobs=1) as workers:
        workers.add(task())
        workers.run()
    return found


def test_each_run_takes_on_the_present_folder_and_environment(tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        monkeypatch.setenv("NAME", name)
        assert answers([os.getcwd], [os.getenv, "NAME"]) == [os.getcwd(), name]


def test_a_module_in_the_working_folder_is_not_run(write):
    write("signal.py", "open('ran', 'w')")
    command = [sys.executable, "-P", "-m", "evoproof", "prove", "1 < 2"]
    assert subprocess.run(command, capture_output=True, timeout=120).stdout.startswith(b"proved")
    assert not Path("ran").exists()


SERVER = """
    import os, evoproof
    from evoproof.audit.workers import Workers
    end = Workers.__exit__
    def looked_at(workers, *_):
        if workers._brood:
            print("numpy" in open(f"/proc/{workers._brood._pid}/maps").read())
            print(len(os.listdir(f"/proc/{workers._brood._pid}/task")) > 1)
        end(workers)
    Workers.__exit__ = looked_at
    evoproof.review("descent.tex", seconds=0.2, out="reports")
    evoproof.prove("x^2 >= x").plot()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_what_is_forked_has_no_thread_and_no_numpy(write, cli):
    cli("init", "--paper")
    run = subprocess.run([sys.executable, write("look.py", SERVER)], capture_output=True, text=True)
    assert (set(run.stdout.split()), run.stderr) == ({"False"}, "")


def test_calls_from_several_threads_at_once():
    with ThreadPoolExecutor(3) as pool:
        verdicts = [answer.verdict for answer in pool.map(prove, ["1 < 2", "2 < 1", "x^2 >= 0"])]
    assert verdicts == ["proved", "refuted", "proved"]


def test_a_killed_server_is_replaced():
    nursery.root()
    server, _ = nursery.root._running
    os.kill(server.pid, signal.SIGKILL)
    server.wait()
    assert prove("1 < 2")


def test_a_death_is_noticed_though_the_step_has_forked(write):
    text = """
        import os, time
        from evoproof import Audit
        audit = Audit("paper")

        @audit.result("Lemma").bounded("step")
        def step(run):
            os._exit(1) if os.fork() else time.sleep(600)
    """
    assert "its worker died" in check(write("audit_paper.py", text))["step"].outcome.error


def test_a_closed_standard_error_does_no_harm(cli):
    assert cli("prove", "1 < 2", preexec_fn=lambda: os.close(2)).stdout.startswith("proved")
