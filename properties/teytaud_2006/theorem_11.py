"""Theorem 11: minimising a fitness of mean time and size learns the target."""

from fractions import Fraction
from random import Random

from evoproof import Result, Run, Violation, machines
from evoproof.machines import Example

from .common import computes, copy, negation, ones_mod_3, parity, require_no_solution

result = Result(
    "Theorem 11",
    "Learning with a combined fitness",
    statement=(
        "The program `f_m` that fits `m` examples with the least `c(mean time, size)` is computable, is "
        "almost surely right from some `m` on, and its true fitness tends to the optimum."
    ),
    rests_on=["strong-law"],
)

SHORT, LONG = Example("01", ""), Example("0000", "0")


def total(time: Fraction, size: int) -> Fraction:
    return time + size


def mean_time(machine: machines.Machine) -> Fraction:
    """Under the uniform law on the two examples."""
    return Fraction(sum(machines.run(machine, x).steps for x, _ in (SHORT, LONG)), 2)


@result.bounded(
    "theorem-11-printed-limit",
    "The displayed limit",
    states_result=True,
    expect="violated",
    severity="typo",
    fault="The infimum has the wrong program inside",
    source="displayed limit",
    printed=r"\inf_f c(\mathbb{E}\,\mathrm{time}(f_m(x)), |f|)",
    comment="Inside the infimum, the expected time is that of $f_m$.",
    defence="The last line of the proof has it right.",
    remedy="Write $f$ for $f_m$ there.",
)
def printed_limit(run: Run) -> str:
    learned = machines.learn([SHORT, LONG], fitness=total).machine
    smallest = next(machines.smallest_machines([SHORT, LONG], steps=9, most_states=learned.size))
    left, right = (total(mean_time(learned), machine.size) for machine in (learned, smallest))
    if left != right:
        raise Violation(
            "the two sides differ however large `m` is",
            law="01 gives the empty string and 0000 gives 0, each with probability 1/2",
            fitness="a + b",
            limit_of_f_m=str(learned),
            smallest_right_program=str(smallest),
            left_side=str(left),
            printed_right_side=str(right),
        )
    return "one law"


@result.bounded(
    "theorem-11-limit",
    "The limit, with the expected time of `f`",
    repairs="theorem-11-printed-limit",
    note="For the same law. Z3 confirms on its own that no machine has a true fitness below 4.",
)
def limit(run: Run) -> str:
    from evoproof.machines import smt

    for size in (1, 2):  # with 3 states the fitness is 4 or more
        budget = 2 * (4 - size) - 1
        query = smt.synthesis_query([SHORT, LONG], size=size, steps=[budget] * 2, budget=budget)
        require_no_solution(run, f"below-4-size-{size}", query, size=size)
    most = 100 if run.thorough else 20
    for m in range(2, most + 1):
        for long in (count for count in range(m) if 2 * m <= 5 * count <= 3 * m):
            learned = machines.learn([LONG] * long + [SHORT] * (m - long), fitness=total)
            if not learned.optimal or total(mean_time(learned.machine), learned.machine.size) != 4:
                raise Violation("`f_m` is not optimal", m=m, long=long, machine=str(learned.machine))
    return f"every sample of up to {most} examples in which each has a share between `2/5` and `3/5`"


@result.experiment(
    "theorem-11-learning",
    "`f_m` is computable, and generalises",
    states_result=True,
)
def learning(run: Run) -> str:
    random, longest, rows = Random(11), 12 if run.thorough else 9, []
    for target in (copy, negation, parity, ones_mod_3):
        inputs = ["".join(random.choices("01", k=random.randint(0, 6))) for _ in range(40)]
        learned = machines.learn(machines.examples_of(target, inputs))
        rows.append((target.__name__.replace("_", " "), f"`{learned.machine}`", float(learned.mean_time)))
        if not learned.optimal or not computes(learned.machine, target, machines.bit_strings(longest)):
            raise Violation(
                "the machine learned is wrong", target=target.__name__, machine=str(learned.machine)
            )
    run.table("The optimum for `c(a, b) = (a + 1)*4^b`", ["target", "machine", "mean time"], rows)
    return (
        "four targets, each learned from 40 examples of up to 6 bits and tried on all inputs of up to "
        f"{longest}"
    )


result.claim(
    "theorem-11-countable",
    "What holds almost surely for each program holds almost surely for all at once",
    types={"Fails": "int -> event"},
    assume=["all(Pr[Fails(j)] == 0, j, 1, inf)"],
    show="Pr[exists(Fails(j), j, 1, inf)] == 0",
    rests_on=["theorem-10-surely"],
    note=(
        "`Fails(j)` says that program `j` is wrong and never exposed, or that its mean time does not "
        "converge."
    ),
    fills="A program to compare with, and an intersection over all programs",
    fault="Steps 1 and 6 take more for granted than is shown",
    source="steps 1 to 6",
    printed=r"f^* \text{ with } \mathbb{E}\,\mathrm{time}(f^*(x)) \text{ minimal}",
    comment=(
        "Such an $f^*$ need not exist, since ever larger lookup tables can keep lowering the expected "
        "time. And the finite family of step 5 depends on the sample, so step 6 needs more than a "
        "finite intersection."
    ),
    defence="The proof uses only that $f^*$ is correct and has finite expected time.",
    remedy=("Take the given $f$ for $f^*$, and intersect over all programs, which are countably many."),
)
result.claim(
    "theorem-11-uniform",
    "Uniform convergence carries the minimum over",
    source="Steps 8 to 10",
    note="`chosen` and `other` are true fitnesses, each within `epsilon` of its value on `m` examples.",
    assume=[
        "abs(chosen_m - chosen) <= epsilon",
        "abs(other_m - other) <= epsilon",
        "chosen_m <= other_m",
    ],
    show="chosen <= other + 2*epsilon",
)
result.remark("$CT_m$ and $ACT_m$ are the same mean time, and two steps are numbered 10.", kind="typo")
