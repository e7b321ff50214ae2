"""Theorem 8: optimal programs for a finite sample."""

from itertools import product

from evoproof import Result, Run, Violation, machines
from evoproof.machines import Enumeration, Example

from .common import negation, parity, require_no_solution

result = Result(
    "Theorem 8",
    "Specialising on a finite sample",
    statement=(
        "Among the programs that fit a finite sample, one can compute (a) one of least mean time or space, "
        "and (c) one of least mean cost `c(time, space, size)` if `c` is unbounded in time or in space, but "
        "(b) not one of least size."
    ),
)

result.claim(
    "theorem-8-states",
    "At most `4^T` states run within `T` steps",
    note="Each step has at most four successors, so the bound is right, with room to spare.",
    int=["T"],
    assume=["T >= 1"],
    show="sum(4^t, t, 0, T - 1) <= 4^T",
)


@result.bounded(
    "theorem-8-time",
    "Part a, time: one program is fastest on every example at once",
    states_result=True,
    note=(
        "It is the lookup table that writes each bit as soon as the input settles it. So nothing is lost by "
        "cutting every run at the naive program's longest time, as the proof does."
    ),
)
def fastest(run: Run) -> str:
    size = 4 if run.thorough else 2
    inputs = ["", "1", "10"]
    samples = [list(map(Example, inputs, outputs)) for outputs in product(machines.bit_strings(2), repeat=3)]
    for sample in samples:
        table = machines.lookup_table(sample)
        runs = [machines.run(table, x) for x, _ in sample]
        assert [each.output for each in runs] == [y for _, y in sample]
        budget = sum(each.steps for each in runs) - 1
        for rival in Enumeration(size, sample, [budget] * 3, time_budget=budget):
            raise Violation("a machine beats the lookup table", sample=str(sample), machine=str(rival))
    return (
        f"all {len(samples)} ways to give three inputs outputs of up to 2 bits, against every machine of up "
        f"to {size} states"
    )


result.claim(
    "theorem-8-one-example",
    "A mean cost of at most `B` bounds each example by `m*B`",
    fills="The bound on one example, for space and for part c",
    int=["m", "j"],
    real=["B"],
    function=["cost"],
    assume=["1 <= j <= m", "all(cost(i) >= 0, i, 1, m)", "sum(cost(i), i, 1, m)/m <= B"],
    show="cost(j) <= sum(cost(i), i, 1, m) <= m*B",
    fault="The search for space and for part c is not bounded",
    source="parts a and c, and their proof",
    printed=r"\frac{1}{n} \sum_{i=1}^n \mathrm{space}(P(\langle x_1, \dots, y_m \rangle)(x_i))",
    comment=(
        "A bound $B$ on the mean bounds a single example only by $mB$, and a run within a space bound "
        "may never halt."
    ),
    defence="Both points are routine, and the argument for time needs neither.",
    remedy=("Search up to $mB$, and cut off a run once it has outlasted its number of configurations."),
)

SAMPLES = {
    "parity": machines.examples_of(parity, ["", "1", "11", "01"]),
    "negation": machines.examples_of(negation, ["", "01", "1"]),
    "doubling": [Example("0", "00"), Example("1", "11"), Example("", "")],
}


def against_z3(run: Run, step_price: int) -> str:
    """The least mean of `step_price * time + space`, by lazy enumeration and by Z3."""
    from evoproof.machines import smt

    steps, rows = 8 if run.thorough else 5, []
    for name, sample in SAMPLES.items():
        best = machines.specialise(sample, cost=lambda time, space, size: step_price * time + space)
        assert best.optimal
        count, total = len(sample), int(best.value * len(sample))

        def query(size: int, most: int, sample: list[Example] = sample) -> smt.Query:
            limits, budget = [steps] * len(sample), most - size * len(sample)
            return smt.synthesis_query(
                sample, size=size, steps=limits, budget=budget, step_price=step_price, cell_price=1
            )

        assert query(best.machine.size, total).solve() is not None
        # Every example takes a step and a cell, which leaves larger machines no chance.
        for size in range(1, (total - 1) // count - step_price):
            require_no_solution(run, f"{name}-{size}", query(size, total - 1), size=size)
        rows.append((name, count, f"`{best.machine}`", str(best.value)))
    run.table("The optimal machines", ["sample", "examples", "machine", "mean cost"], rows)
    return (
        "three samples: enumeration covers every machine, and Z3 confirms the optimum among runs of up to "
        f"{steps} steps"
    )


@result.bounded("theorem-8-space", "Part a, space: the least mean space is found", states_result=True)
def smallest(run: Run) -> str:
    return against_z3(run, step_price=0)


@result.bounded(
    "theorem-8-cost",
    "Part c: the least mean of `time + space` is found",
    states_result=True,
    note=(
        "Growth in time or in space is indeed enough. No machine larger than the lookup table can beat it, "
        "so finitely many sizes remain, and either kind of growth bounds their runs. `c` must take values "
        "that can be compared exactly, such as rationals."
    ),
)
def cheapest(run: Run) -> str:
    return against_z3(run, step_price=1)


result.assumption(
    "theorem-8-size",
    "Part b: the least size is not computable",
    states_result=True,
    because=(
        "On one example it is Kolmogorov complexity, which is not computable (cited as [4], [8] and [27])."
    ),
)
result.remark(
    "Part b is about finite time. On a fixed sample the least size is computable in the limit, by running "
    "all programs ever longer, so part b alone does not support the introduction's remark that size stays "
    "out of reach of iterative algorithms."
)
result.remark(
    "The means in part a run over $m$ examples, not $n$. In part c it is the program returned, "
    "not $P$, whose cost is optimal.",
    kind="typo",
)
