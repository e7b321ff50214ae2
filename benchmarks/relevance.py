"""What irrelevant assumptions of every type cost the prover."""

import random
import statistics
import time

from benchmarks.labelled import CLAIMS, labelled
from evoproof.language import Claim
from evoproof.language.types import Sort
from evoproof.search import decide

SETS = ("paper-steps", "structures")
ADDED = 200
# In each, # is a number that tells its names apart, and @ is one of the claim's own numbers.
PATTERNS = (
    ("0 < za# < 1", {"za#": "real"}),
    ("zn# >= 2", {"zn#": "int"}),
    ("za#^2 + zb# <= 3", {"za#": "real", "zb#": "real"}),
    ("za# >= @ + 1", {"za#": "real"}),
    ("za# == 2*@ - zb#", {"za#": "real", "zb#": "real"}),
    ("norm(zu#) <= za#", {"zu#": "vector", "za#": "real"}),
    ("zv# == zu# - za#*zw#", {"zu#": "vector", "zv#": "vector", "zw#": "vector", "za#": "real"}),
    ("convex(zf#)", {"zf#": "vector -> real"}),
    ("smooth(zf#, za#)", {"zf#": "vector -> real", "za#": "real"}),
    ("all(zs#(zk + 1) <= zs#(zk), zk, 0, inf)", {"zs#": "int -> real"}),
    ("E[zX#] == 0", {"zX#": "random real"}),
    ("E[zX#^2] <= za#", {"zX#": "random real", "za#": "real"}),
)


def burdened(claim: Claim, seed: int) -> Claim:
    """The claim with further assumptions among its own. They can be met wherever its own are."""
    chance = random.Random(seed)
    keys = claim.to_json()
    numbers = [name.value for name in claim.names if name.sort in (Sort.REAL, Sort.INT) and not name.random]
    assume, types = list(keys.get("assume", ())), dict(keys.get("types", {}))
    for serial in map(str, range(ADDED)):
        formula, names = chance.choice(PATTERNS)
        formula = formula.replace("#", serial).replace("@", chance.choice(numbers or ["1"]))
        assume.insert(chance.randint(0, len(assume)), formula)
        types |= {name.replace("#", serial): kind for name, kind in names.items()}
    keys.update(assume=assume, types=types)
    return Claim.parse(**keys)


def _timed(claim: Claim) -> tuple[str, float]:
    start = time.process_time()
    return decide(claim).verdict, time.process_time() - start


def measure() -> str:
    entries = [entry for name in SETS for entry in labelled(CLAIMS / f"{name}.toml")]
    plain = [_timed(entry.claim) for entry in entries]
    mixed = [_timed(burdened(entry.claim, seed)) for seed, entry in enumerate(entries)]
    rows = []
    for title, results in (("As stated", plain), (f"With {ADDED} more", mixed)):
        pairs = [(verdict, entry.expect) for (verdict, _), entry in zip(results, entries, strict=True)]
        right = sum(verdict == expect for verdict, expect in pairs)
        wrong = sum(verdict not in (expect, "unknown") for verdict, expect in pairs)
        median = statistics.median(seconds for _, seconds in results)
        rows.append(f"| {title} | {right} of {len(entries)} | {wrong} | {median:.3f} s |")
    return "\n".join(
        [
            "## Irrelevant assumptions",
            "",
            f"The claims of {' and '.join(f'`{name}`' for name in SETS)}, with more assumptions on "
            "numbers, vectors, functions, sequences and random variables shuffled in. One in six mentions a "
            "number of the claim. The times are processor time in one process, without parsing.",
            "",
            "| Assumptions | Decided | Wrong | Median time |",
            "|---|---|---|---|",
            *rows,
        ]
    )


if __name__ == "__main__":
    print(measure())
