"""How long the tests take."""

import subprocess
import time

from benchmarks.commands import ROOT, table


def measure() -> str:
    start = time.perf_counter()
    printed = subprocess.run(["make", "-s", "test"], cwd=ROOT, capture_output=True, text=True).stdout
    minutes = (time.perf_counter() - start) / 60
    counts = printed.splitlines()[-1].strip("= ").rpartition(" in ")[0]
    return "## The tests\n\n" + table([(f"`make test` ({counts})", f"{minutes:.1f} minutes", "5 minutes")])


if __name__ == "__main__":
    print(measure())
