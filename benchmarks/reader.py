"""The paper fuzzer's long run. Its faults go to standard error, each with its seed."""

import argparse
import sys
from collections.abc import Callable

from benchmarks.commands import table
from tests.paper_fuzzer.papers import LEMMAS
from tests.paper_fuzzer.trial import REWRITES, Trial, broken, generated

SEEDS = 500
STATUSES = ("follows", "conditional", "suspect", "given", "open", "unread")
METHOD = """\
`python -m benchmarks.reader --seeds {seeds}` writes {seeds:,} papers of {links} links. A true link is an
instance of a law. A false one has a slip, or a hypothesis that is out of scope, and an exact counterexample;
it may rightly be `conditional`. Each paper is rewritten {rewrites} times, with other macros, spacing and
files. A fault is a false link that follows, a true one that is suspect, a status that changes, a crash or a
hang."""


def _run(kind: Callable[[int], Trial], seeds: range) -> Trial:
    total = Trial()
    for seed in seeds:
        trial = kind(seed)
        total.counts += trial.counts
        total.faults += trial.faults
        for fault in trial.faults:
            print(f"{kind.__name__}({seed}): {fault}", file=sys.stderr)
    return total


def measure(seeds: int = SEEDS) -> str:
    whole, damaged = _run(generated, range(seeds)), _run(broken, range(4 * seeds))
    method = METHOD.format(seeds=seeds, links=LEMMAS, rewrites=REWRITES)
    rows = [
        [name, *(f"{whole.counts[truth, status]:,}" for status in STATUSES)]
        for name, truth in (("True", True), ("False", False))
    ]
    faults = (
        f"Faults: {len(whole.faults)}. A further {4 * seeds:,} papers were damaged, then read and reported "
        f"without a search. Crashes and hangs: {len(damaged.faults)}."
    )
    return "\n\n".join(["## Paper fuzzer", method, table(rows, ["Links", *STATUSES]), faults])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=SEEDS)
    print(measure(parser.parse_args().seeds))
