"""What a user waits for through each door: the command line, Python and pytest."""

import json
import os
import random
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from statistics import median

from benchmarks.commands import EVOPROOF, ROOT, Row, Run, in_a_new_folder, table, timed

REPEATS = 9
PROVE = [*EVOPROOF, "prove", "log(1+x) <= x", "--assume", "x > -1"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]

# Each is (show, assumption); {a} and {b} become random constants below 1,000. The last two are false.
TEMPLATES = [
    ("{a}*x^2 + y^2/{a} >= 2*x*y", "x + y > -{b}"),
    ("x/({a} + x) <= x/{a} + 1/{b}", "x >= 0"),
    ("log({b} + {a}*x) <= log({b}) + {a}*x/{b}", "x >= 0"),
    ("exp(-x/{a}) >= 1 - x/{a}", "x <= {b}"),
    ("sqrt({a}*x + {b}*y) <= sqrt({a}*x) + sqrt({b}*y)", "x >= 0 and y >= 0"),
    ("(1 - x)^{a} <= exp(-{a}*x)", "0 <= x <= 1/{b}"),
    ("{a}*x^2 + 1/{b} >= {a}*x", "x >= 0"),
    ("log(1 + {a}*x) >= {a}*x/{b}", "x > 0"),
]


def _write_claims(name: str, count: int) -> str:
    draw = random.Random(count)
    entries = []
    for index in range(count):
        constants = {"a": draw.randint(5, 999), "b": draw.randint(2, 999)}
        show, assume = (part.format(**constants) for part in TEMPLATES[index % len(TEMPLATES)])
        entries.append(f'[[claim]]\nid = "c{index}"\nassume = ["{assume}"]\nshow = "{show}"\n')
    Path(name).write_text("\n".join(entries))
    return name


def _medians(*commands: list[str]) -> list[float]:
    """The commands take turns, after one round that warms the disk cache and writes bytecode."""
    rounds = [[timed(*command).seconds for command in commands] for _ in range(REPEATS + 1)]
    return [median(times) for times in zip(*rounds[1:], strict=True)]


def _start_up() -> Iterator[Row]:
    Path("test_other.py").write_text("def test(): pass\n")
    peer, prove, help_ = _medians([sys.executable, "-c", "import sympy, z3"], PROVE, [*EVOPROOF, "--help"])
    idle, without = _medians([*PYTEST, "test_other.py"], [*PYTEST, "test_other.py", "-p", "no:evoproof"])
    yield '`python -c "import sympy, z3"`', f"{peer:.2f} s", ""
    yield (
        '`evoproof prove "log(1+x) <= x" --assume "x > -1"`',
        f"{prove:.2f} s, {prove / peer:.2f}x that",
        "1.5x",
    )
    yield "`evoproof --help`", f"{help_:.2f} s", ""
    yield "pytest in another project, with and without the plugin", f"{idle:.2f} s, {without:.2f} s", ""


def _calls() -> Iterator[Row]:
    from evoproof import Claim, prove
    from evoproof.search import decide

    def milliseconds(call: Callable[[], object]) -> str:
        return f"{1000 * median(timeit.repeat(call, number=1, repeat=REPEATS)):.0f} ms"

    claim = Claim.parse("log(1+x) <= x", assume=["x > -1"])
    yield "The same claim from Python: `evoproof.prove`, in a worker", milliseconds(lambda: prove(claim)), ""
    yield "The same claim from Python: `search.decide`, in process", milliseconds(lambda: decide(claim)), ""


def _audit_at(commit: str) -> float:
    Path("baseline").mkdir()
    archive = subprocess.check_output(["git", "archive", commit, "evoproof", "properties"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", "baseline"], input=archive, check=True)
    with chdir("baseline"):  # `python -m` then takes the package from there
        timed("env", "EVOPROOF_CACHE=first", *EVOPROOF, "check")  # writes bytecode and numba's code
        return timed("env", "EVOPROOF_CACHE=cache", *EVOPROOF, "check", "--jobs", "2").seconds


def _papers() -> Iterator[Row]:
    first, second = (timed(*EVOPROOF, "check", "--jobs", "2").seconds for _ in range(2))
    yield "Both papers, with an empty cache", f"{first:.1f} s", "45 s"
    if commit := os.environ.get("BASELINE"):
        yield f"The same at commit {commit}", f"{_audit_at(commit):.1f} s", "no faster than now"
    yield "Both papers, a second time", f"{second:.1f} s", "5 s"
    replay = timed(*EVOPROOF, "replay", "reports", "--second-opinion", "0", "--jobs", "2").seconds
    yield "`evoproof replay` on both, without cvc5", f"{replay:.1f} s", ""


def _files() -> Iterator[Row]:
    def check(path: str, *options: str) -> Run:
        return timed(*EVOPROOF, "check", path, "--json", "results.json", *options)

    path = _write_claims("edited.claims.toml", 100)
    check(path)
    Path(path).write_text(Path(path).read_text().replace(">= 2*x*y", ">= 2*x*y - 1", 1))
    yield "100 claims, after editing one", f"{check(path).seconds:.1f} s", "2 s"
    few, many = _write_claims("few.claims.toml", 200), _write_claims("many.claims.toml", 2000)
    small, alone, large = (
        check(p, "--no-cache", "--jobs", jobs) for p, jobs in ((few, "2"), (many, "1"), (many, "2"))
    )
    decided = sum(r["verdict"] != "unknown" for r in json.loads(Path("results.json").read_text())["results"])
    yield "200 claims", f"{small.seconds:.1f} s", ""
    yield (
        "200 claims through pytest",
        f"{timed(*PYTEST, few, '--evoproof-no-cache', '--tb=no').seconds:.1f} s",
        "",
    )
    growth = large.seconds / small.seconds
    yield (
        f"2,000 claims ({decided:,} decided)",
        f"{large.seconds:.1f} s, {growth:.1f}x the time of 200",
        "11x",
    )
    yield "2,000 claims: peak memory of all processes", f"{large.megabytes:.0f} MB", "1 GB"
    speedup = alone.seconds / large.seconds
    yield "2,000 claims: `--jobs 2` against `--jobs 1`", f"{speedup:.2f}x as fast", "1.8x"


def measure() -> str:
    with in_a_new_folder():
        rows = [*_start_up(), *_papers(), *_files(), *_calls()]
    method = (
        f"Wall time of whole processes, with two workers, reports and figures: the median of {REPEATS} "
        f"for short commands, and one run of the rest. The claim files come from {len(TEMPLATES)} templates "
        "(polynomials, roots, exp and log) with random constants; a quarter of the claims are false."
    )
    return "\n".join(["## Command line, Python and pytest", "", method, "", table(rows), ""])


if __name__ == "__main__":
    print(measure())
