"""The fuzzers' long run: generated claims and forged certificates, held against the independent evaluator."""

from __future__ import annotations

import argparse
import json
import resource
import signal
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pebble import ProcessExpired, ProcessPool

from evoproof.kernel.rules import RULES
from tests.fuzzer import forgery
from tests.fuzzer.claims import KINDS, generated
from tests.fuzzer.trial import MORE_SECONDS, SECONDS, Trial, trial

SEEDS = 1_000
CHUNK = 100
ALL_KINDS = [*KINDS, forgery.KIND]
VERDICTS = ("proved", "refuted", "vacuous", "unknown", "refused")
METHOD = """\
`python -m benchmarks.soundness --seeds {seeds}` generates near misses of true claims, random functions
compared with their own value at a point, claims that are trivial wherever they are defined, and textbook laws
filled with terms of mixed kinds. Each is decided twice, with and without numeric pruning, with the effort of
`--seconds {seconds:g}` (every 50th with {more:g}, and mixed ones with three times as much). An evaluator that
shares no code with evoproof checks each witness, and looks for a counterexample to each proof at up to 40
points. Confirmed: it was sure of the witness, or of at least one point. Disputed: it disagrees. Refused: the
text is no legal claim. Crashes include a trial that runs out of time or memory."""
FORGERIES = """\
For {verdicts:,} verdicts that the evaluator shows to be wrong, the certificate fuzzer made {steps:,} steps
with random arguments, by {used} of the {rules} rules, and gave their subgoals to the quick search.
Certificates accepted: {faults}. Crashes: {crashes}."""


def _limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))


def _trials(kind: str, seeds: Sequence[int], scale: float) -> list[Trial]:
    """For a worker process: the timer kills it if one seed takes too much processor time."""
    results = []
    for seed in seeds:
        signal.setitimer(signal.ITIMER_VIRTUAL, 20 + 5 * scale)
        results.append(forgery.forged(seed, scale) if kind == forgery.KIND else trial(seed, kind, scale))
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return results


def _run(pool: ProcessPool, kind: str, seeds: Sequence[int], scale: float) -> Iterator[Trial]:
    """A seed that kills its worker is found by running the seeds one by one."""
    try:
        yield from pool.schedule(_trials, [kind, seeds, scale]).result()
    except ProcessExpired:
        if len(seeds) == 1:
            yield Trial(seeds[0], kind, ("unknown",), crashes=("out of time or memory",))
        else:
            for seed in seeds:
                yield from _run(pool, kind, [seed], scale)


def fuzz(
    kinds: Sequence[str], seeds: Sequence[int], *, scale: float = 1, journal: Path | None = None
) -> list[Trial]:
    """Seeds that `journal` already holds are not run again."""
    lines = journal.read_text("utf-8").splitlines() if journal and journal.exists() else []
    done = {(result.kind, result.seed): result for result in (Trial(*json.loads(line)) for line in lines)}
    with ProcessPool(1, max_tasks=20, initializer=_limit_memory) as pool:
        for start in range(0, len(seeds), CHUNK):
            for kind in kinds:
                left = [seed for seed in seeds[start : start + CHUNK] if (kind, seed) not in done]
                chunk = list(_run(pool, kind, left, scale))
                done |= {(kind, result.seed): result for result in chunk}
                if journal:
                    with journal.open("a", encoding="utf-8") as file:
                        file.write("".join(json.dumps(result) + "\n" for result in chunk))
    return [done[kind, seed] for kind in kinds for seed in seeds]


def _row(title: str, results: list[Trial]) -> str:
    counts = Counter(next((v for v in VERDICTS if v in result.verdicts), "unknown") for result in results)
    cells = [
        len(results),
        *(counts[verdict] for verdict in VERDICTS),
        len([result for result in results if result.verdicts[-1] in VERDICTS[:3]]),
        len([result for result in results if result.confirmed]),
        len([result for result in results if result.faults]),
        len([result for result in results if result.crashes]),
    ]
    return f"| {title} | {' | '.join(f'{cell:,}' for cell in cells)} |"


def _forgeries(results: list[Trial]) -> str:
    steps = [rule for result in results for rule in result.verdicts[1:]]
    return FORGERIES.format(
        verdicts=len(results),
        steps=len(steps),
        used=len(set(steps)),
        rules=len(RULES),
        faults=len([result for result in results if result.faults]),
        crashes=len([result for result in results if result.crashes]),
    )


def section(results: list[Trial], scale: float = 1) -> str:
    claims = [result for result in results if result.kind != forgery.KIND]
    heads = [
        "Kind",
        "Claims",
        *map(str.title, VERDICTS),
        "Decided unpruned",
        "Confirmed",
        "Disputed",
        "Crashes",
    ]
    seeds = len({result.seed for result in results})
    return "\n".join(
        [
            "## Soundness fuzzer\n",
            f"| {' | '.join(heads)} |",
            f"|---|{'--:|' * (len(heads) - 1)}",
            *(_row(kind, [result for result in claims if result.kind == kind]) for kind in KINDS),
            _row("all", claims),
            "",
            METHOD.format(seeds=seeds, seconds=scale * SECONDS, more=scale * MORE_SECONDS),
            "",
            _forgeries([result for result in results if result.kind == forgery.KIND]),
        ]
    )


def measure() -> str:
    return section(fuzz(ALL_KINDS, range(SEEDS)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=SEEDS, help="how many of each kind")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the effort")
    parser.add_argument("--journal", type=Path, help="keeps the results, so that a run can be resumed")
    parser.add_argument("--kinds", nargs="+", choices=ALL_KINDS, default=ALL_KINDS)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.seeds)
    results = fuzz(options.kinds, seeds, scale=options.scale, journal=options.journal)
    for result in results:
        for problem in (*result.faults, *result.crashes):
            print(f"{result.kind}, seed {result.seed}: {problem}", file=sys.stderr)
            if result.kind != forgery.KIND:
                print(f"  {generated(result.seed, result.kind)}", file=sys.stderr)
    print(section(results, options.scale))
    sys.exit(any(result.faults for result in results))


if __name__ == "__main__":
    main()
