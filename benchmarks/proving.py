"""How many labelled claims are decided, and how soon, by evoproof and by its peers.

EVOPROOF_OUTSIDE_CLAIMS may name a folder with further labelled claim files, such as public sets.
"""

import multiprocessing
import os
import signal
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import z3
from matplotlib.figure import Figure
from pebble import ProcessExpired, ProcessPool

from benchmarks.labelled import CLAIMS, Labelled, labelled
from benchmarks.peers import PEERS
from evoproof.language import Claim
from evoproof.search import decide

SECONDS, PEER_SECONDS = 10, 3
STEPS = ("paper-steps", "published-steps")
PLOT = CLAIMS.parent.parent / "docs" / "decided-against-time.svg"


class Outcome(NamedTuple):
    is_right: bool
    is_wrong: bool
    seconds: float


def _timed(tool: str, claim: Claim, seconds: float) -> tuple[str, float]:
    # The signal ends the worker even where a solver ignores its own limit.
    signal.setitimer(signal.ITIMER_PROF, seconds)
    start, verdict = time.process_time(), "unknown"
    if tool == "evoproof":
        verdict = decide(claim, seconds=seconds).verdict
    else:
        with suppress(Exception):  # a peer cannot state every claim
            verdict = PEERS[tool](claim)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return verdict, time.process_time() - start


def _outcomes(tool: str, entries: list[Labelled], seconds: float) -> list[Outcome]:
    outcomes = []
    with ProcessPool(os.cpu_count() or 1, context=multiprocessing.get_context("fork")) as pool:
        futures = [pool.schedule(_timed, [tool, entry.claim, seconds]) for entry in entries]
        for entry, future in zip(entries, futures, strict=True):
            verdict, spent = "unknown", seconds
            with suppress(ProcessExpired):
                verdict, spent = future.result()
            outcomes.append(Outcome(verdict == entry.expect, verdict not in (entry.expect, "unknown"), spent))
    return outcomes


def _cells(outcomes: list[Outcome]) -> str:
    times = [outcome.seconds for outcome in outcomes if outcome.is_right]
    share = f"{len(times)} of {len(outcomes)} ({len(times) / len(outcomes):.0%})"
    return f"{share} | {sum(o.is_wrong for o in outcomes)} | {median(times or [0]):.3f} s |"


def _set_rows(name: str, entries: list[Labelled], outcomes: list[Outcome]) -> Iterator[str]:
    yield f"| {name} | {_cells(outcomes)}"
    for family in dict.fromkeys(entry.family for entry in entries) if name == "structures" else ():
        own = [outcome for entry, outcome in zip(entries, outcomes, strict=True) if entry.family == family]
        yield f"| {name}: {family} | {_cells(own)}"


def _plot(curves: dict[str, list[Outcome]]) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for tool, outcomes in curves.items():
        times = sorted(outcome.seconds for outcome in outcomes if outcome.is_right)
        end = SECONDS if tool == "evoproof" else PEER_SECONDS
        axes.step([*times, end], [*range(1, len(times) + 1), len(times)], where="post", label=tool)
    axes.set(xscale="log", xlim=(1e-3, SECONDS), ylim=(0, len(curves["evoproof"])))
    axes.set(xlabel="seconds of processor time for one claim", ylabel="claims decided")
    axes.legend()
    figure.savefig(PLOT, metadata={"Date": None})


def _beside_peers(entries: list[Labelled], own: list[Outcome]) -> Iterator[str]:
    curves = {"evoproof": own} | {tool: _outcomes(tool, entries, PEER_SECONDS) for tool in PEERS}
    together = [
        min(tries, key=lambda outcome: (not outcome.is_right, not outcome.is_wrong, outcome.seconds))
        for tries in zip(*(curves[tool] for tool in PEERS), strict=True)
    ]
    yield f"| evoproof | 1 s | {_cells(_outcomes('evoproof', entries, 1))}"
    for tool, outcomes in (curves | {"The best of the three peers": together}).items():
        yield f"| {tool} | {SECONDS if tool == 'evoproof' else PEER_SECONDS} s | {_cells(outcomes)}"
    _plot(curves)
    yield f"\n![Claims decided against time]({PLOT.name})\n"
    yield _beside_z3("these steps", own, curves["Z3"])


def _beside_z3(name: str, own: list[Outcome], plain: list[Outcome]) -> str:
    pairs = [(a, b) for a, b in zip(own, plain, strict=True) if b.is_right]
    own_time, plain_time = (sum(outcome.seconds for outcome in side) for side in zip(*pairs, strict=True))
    return (
        f"Plain Z3 decides {len(pairs)} of {name}, in {plain_time:.1f} s in all. "
        f"evoproof decides {sum(a.is_right for a, _ in pairs)} of those, in {own_time:.1f} s."
    )


def measure() -> str:
    z3.Context()  # no tool pays for loading its libraries
    outside = os.environ.get("EVOPROOF_OUTSIDE_CLAIMS")
    paths = [*sorted(CLAIMS.glob("*.toml")), *(sorted(Path(outside).glob("*.toml")) if outside else [])]
    sets = {path.stem: labelled(path) for path in paths}
    outcomes = {name: _outcomes("evoproof", entries, SECONDS) for name, entries in sets.items()}
    steps = [entry for name in STEPS for entry in sets[name]]
    lines = [
        "## Claims decided\n",
        f"Each claim gets {SECONDS} s. Times are processor time for the search and the kernel, without "
        "imports; the median is over the claims decided. The sets in `benchmarks/claims` are model-written "
        "and model-labelled, and the prover was developed on all sets shown here but the held-out ones; "
        "[the prover's page]"
        "(prover.md#on-claims-it-has-not-seen) has the scores on unseen claims. Public sets are not part of "
        "the project; `EVOPROOF_OUTSIDE_CLAIMS` names a folder that holds them.\n",
        "| Set | Decided | Wrong | Median |\n|---|---|---|---|",
        *(row for name, entries in sets.items() for row in _set_rows(name, entries, outcomes[name])),
        "\n## Beside Z3, cvc5 and SymPy\n",
        f"The claims are those of {' and '.join(STEPS)}. The solvers get a direct translation with the "
        "conditions for being defined. SymPy tries `simplify`, `solveset` and `ask`. Where a solver is "
        "wrong, it answers `sat` to a true claim about `exp`, with a model that is no counterexample.\n",
        "| Tool | Limit | Decided | Wrong | Median |\n|---|---|---|---|---|",
        *_beside_peers(steps, [outcome for name in STEPS for outcome in outcomes[name]]),
    ]
    if "olympiad" in sets:
        plain = _outcomes("Z3", sets["olympiad"], PEER_SECONDS)
        lines.append(_beside_z3("the olympiad inequalities", outcomes["olympiad"], plain))
    return "\n".join(lines)


if __name__ == "__main__":
    print(measure())
