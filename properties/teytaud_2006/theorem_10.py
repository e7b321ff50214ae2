"""Theorem 10: the first program that fits is eventually right."""

from itertools import combinations

from evoproof import Result, Run, Violation, machines

from .common import computes, negation, parity

result = Result(
    "Theorem 10",
    "The first program that fits is eventually right",
    statement=(
        "In any fixed enumeration, the first program that fits the examples so far is, almost surely, right "
        "with probability 1 from some `m` on."
    ),
)

result.claim(
    "theorem-10-exposed",
    "(1 - p)^m falls at least as fast as 1/(1 + m p)",
    real=["p"],
    int=["m"],
    show="(1 - p)^m <= 1/(1 + m*p)",
    assume=["0 < p <= 1", "m >= 1"],
)
result.claim(
    "theorem-10-one",
    ("A program that errs with probability p fits m examples with probability at most (1 - p)^m"),
    int=["m"],
    real=["p"],
    types={"Fits": "int -> event"},
    assume=["m >= 1", "0 < p <= 1", "independent(Fits)", "all(Pr[Fits(i)] <= 1 - p, i, 1, m)"],
    show="Pr[all(Fits(i), i, 1, m)] <= (1 - p)^m",
)
result.claim(
    "theorem-10-union",
    "So the N programs before the first right one are unlikely to have a survivor",
    int=["N", "m"],
    real=["p"],
    types={"Survives": "int -> event"},
    assume=["N >= 0", "m >= 1", "0 < p <= 1", "all(Pr[Survives(j)] <= (1 - p)^m, j, 1, N)"],
    show="Pr[exists(Survives(j), j, 1, N)] <= N/(1 + m*p)",
    rests_on=["theorem-10-one"],
    uses=["theorem-10-exposed"],
    note="`p` is the least of their probabilities of error.",
)
result.claim(
    "theorem-10-surely",
    ("The chance that one survives m examples falls below any δ, so almost surely none survives them all"),
    uses=["theorem-10-union(N = N, m = m, p = p)"],
    states_result=True,
    int=["N", "m"],
    real=["p", "δ"],
    types={"Survives": "int -> event"},
    assume=[
        "N >= 1",
        "0 < p <= 1",
        "0 < δ < 1",
        "m >= N/(p*δ)",
        "all(Pr[Survives(j)] <= (1 - p)^m, j, 1, N)",
    ],
    show="Pr[exists(Survives(j), j, 1, N)] < δ",
    note="Once they are all exposed, the first right program is the first that fits.",
)


@result.bounded(
    "theorem-10-every-path",
    "On a finite support, every sequence of examples settles on the first right program",
    note=(
        "What is learned depends only on the set of inputs seen, so the subsets cover every sequence and "
        "every law."
    ),
)
def every_path(run: Run) -> str:
    support = machines.bit_strings(2) + ["011", "100", "111"] * run.thorough
    subsets = [frozenset(seen) for size in range(1, len(support) + 1) for seen in combinations(support, size)]
    for target in (negation, parity):
        first = {
            seen: machines.first_consistent(
                machines.examples_of(target, sorted(seen)), steps=5, most_states=2
            )
            for seen in subsets
        }
        limit = first[frozenset(support)]
        assert limit is not None and computes(limit, target, support)
        for seen, machine in first.items():
            if machine == limit and any(first[seen | {bits}] != limit for bits in support):
                raise Violation("a further example unsettles the learner", seen=str(sorted(seen)))
        settled = sum(machine == limit for machine in first.values())
        run.note(
            f"For {target.__name__}, {settled} of the subsets already give `{limit}`, the first program "
            "that is right on the support."
        )
    return (
        f"two targets and all {len(subsets):,} subsets of {len(support)} inputs, among machines of up to 2 "
        "states and 5 steps"
    )


result.remark(
    "$f$ names both the target and the program learned, and $P$ both the law and the learner.", kind="typo"
)
