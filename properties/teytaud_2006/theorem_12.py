"""Theorem 12: the population algorithm."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from random import Random

from evoproof import Result, Run, Series, Violation, machines
from evoproof.machines import Machine, Round

from .common import computes, copy, negation, parity

result = Result(
    "Theorem 12",
    "The population algorithm converges",
    statement=(
        "An algorithm that keeps a growing population, and runs each member for `L(m)` steps on example "
        "`m`, costs `O(L(m))` a round, and the true fitness of its best member `f_m` tends to the least "
        "fitness of any program equivalent to the target. The runs below use the complete population, "
        "`c(a, b) = a + 8*b`, `L(m) = floor(log2(m)) + 1` and uniform inputs of up to 3 bits, unless they "
        "say otherwise."
    ),
    rests_on=["Lemma 13"],
)

SUPPORT = machines.bit_strings(3)
Target = Callable[[str], str]


def fitness(time: Fraction, size: int) -> Fraction:
    return time + 8 * size


def rounds(
    target: Target,
    count: int,
    *,
    support: list[str] = SUPPORT,
    cutoff: Callable[[int], int] = int.bit_length,
    forget_errors: bool = False,
) -> list[Round]:
    examples = machines.examples_of(target, Random(12).choices(support, k=count))
    return list(
        machines.population_algorithm(examples, fitness=fitness, cutoff=cutoff, forget_errors=forget_errors)
    )


@cache
def true_fitness(machine: Machine | None, support: tuple[str, ...] = tuple(SUPPORT)) -> Fraction | float:
    """The paper's L(f), exactly; infinite for a machine that is still running after 200 steps."""
    runs = [machines.run(machine, bits, steps=200) for bits in support] if machine else []
    if machine is None or not all(each.halted for each in runs):
        return math.inf
    return fitness(Fraction(sum(each.steps for each in runs), len(runs)), machine.size)


def optimum(target: Target, support: list[str] = SUPPORT) -> Fraction:
    """The least true fitness of a program that is right with probability 1."""
    learned = machines.learn(machines.examples_of(target, support), fitness=fitness)
    assert learned.optimal
    return learned.value


@result.bounded(
    "theorem-12-first-round",
    "The algorithm is well defined",
    expect="violated",
    severity="omission",
    fault="The first round is undefined",
    source="algorithm",
    printed=r"Pop_m = \{f;\ c(0, |f|) \le \min(\Delta_m, fit_{m-1}(f_{m-1}))\} \cup Pop_{m-1}",
    comment=(
        r"Since $fit_0 = 0$, $Pop_1$ is empty and $f_1$ does not exist. Also $\Delta_m$ is used before "
        "it is set, and $t(f, m)$ has no starting value for a program that joins late."
    ),
    defence="The limit does not depend on how these are settled.",
    remedy=(
        r"Give an empty population infinite fitness, use $\Delta_{m-1}$, and start the mean of a "
        "program when it joins."
    ),
)
def first_round(run: Run) -> str:
    if rounds(copy, 1)[0].population == 0:
        raise Violation(
            "`f_1` is the best member of an empty population", fitness="any with c(0, size) > 0", m=1
        )
    return "the first round"


@result.experiment(
    "theorem-12-defined",
    "With three conventions added, the algorithm is well defined",
    repairs="theorem-12-first-round",
    note=(
        "An empty population has infinite fitness, `Pop_m` uses `Delta_(m-1)`, and a member's mean starts "
        "when it joins. Every run below needs these, those marked as printed too."
    ),
)
def defined(run: Run) -> str:
    history = rounds(copy, 100)
    first = next(each.number for each in history if each.population)
    assert all(each.best for each in history[first - 1 :])
    return f"100 rounds for copying, in which `f_m` exists from round {first} on"


@result.experiment(
    "theorem-12-forgets",
    "The true fitness of `f_m` converges, for the algorithm as printed",
    states_result=True,
    expect="violated",
    rests_on=["theorem-12-defined"],
    note=(
        "This never ends. `rZoZiZ` takes one step, so its fitness is 9, and it copies inputs of up to one "
        "bit. In every round with such an input it beats each correct program, however ties are broken."
    ),
    severity="construction",
    fault="The algorithm forgets earlier errors",
    source="second and third bullets",
    printed="fit_m(f) = c(t(f, m), |f|)",
    comment=(
        r"The second bullet recomputes every fitness, and so erases the $\infty$ that the third set a "
        "round earlier. Only the last example counts, so a fast wrong program wins infinitely often "
        "and $L(f_m)$ does not converge."
    ),
    defence="The proof treats an infinite fitness as permanent, so that is surely what is meant.",
    remedy=r"Keep $fit_m(f) = \infty$ once it is set.",
)
def forgets(run: Run) -> str:
    count, best = 20_000 if run.thorough else 2_000, optimum(copy)
    printed, repaired = rounds(copy, count, forget_errors=True), rounds(copy, 150)

    def curve(history: list[Round]) -> tuple[list[int], list[Fraction | float]]:
        shown = [each for each in history[:150] if true_fitness(each.best) < math.inf]
        return [each.number for each in shown], [true_fitness(each.best) for each in shown]

    run.plot(
        "Copying: as printed `f_m` keeps jumping to wrong programs, which undercut the optimum by being "
        "faster; as repaired it settles",
        [
            Series("as printed", *curve(printed), style="points"),
            Series("as repaired: the optimum", *curve(repaired), style="steps"),
        ],
        x_label="round m",
        y_label="true fitness of f_m",
    )
    late = printed[count // 2 :]
    if missed := sum(true_fitness(each.best) != best for each in late):
        raise Violation(
            "the true fitness of `f_m` does not converge",
            target="copy",
            optimum=str(best),
            rounds_off_the_optimum=f"{missed:,} of the last {len(late):,}",
        )
    return f"{count:,} rounds"


@result.experiment(
    "theorem-12-bounded-cutoff",
    "The limit holds for any non-decreasing `L`",
    states_result=True,
    expect="violated",
    rests_on=["theorem-12-defined"],
    note=(
        "Errors are remembered here. A one-state program that is cut off before it replies keeps the "
        "fitness 9 for ever, so the two states that parity needs are never admitted."
    ),
    fault="The cutoff L must tend to infinity",
    source="statement",
    printed=r"\min(\mathrm{time}(f(x_m)), L(m))",
    comment=(
        "The theorem asks only that $L(m)$ not decrease. With $L(m) = 1$, a program that is cut off "
        "before it replies is never found wrong, and $f_m$ can settle on it."
    ),
    defence=r"Lemma 13 assumes $L(m) \to \infty$, and the example $\log_2$ has it.",
    remedy=r"Add the hypothesis $L(m) \to \infty$.",
)
def bounded_cutoff(run: Run) -> str:
    last, best = rounds(parity, 500, cutoff=lambda m: 1)[-1], optimum(parity)
    if true_fitness(last.best) != best:
        raise Violation(
            "`f_m` settles on a wrong program",
            target="parity",
            cutoff=1,
            f_m=str(last.best),
            true_fitness=str(true_fitness(last.best)),
            optimum=str(best),
        )
    return "500 rounds"


@result.experiment(
    "theorem-12-support",
    "The limit is the infimum over equivalent programs",
    states_result=True,
    expect="violated",
    rests_on=["theorem-12-defined"],
    note="Errors are remembered here, and `L` is unbounded.",
    fault="The infimum is over too few programs",
    source="statement",
    printed=r"L(f_m) \to \inf_{f \equiv g} L(f)",
    comment=(
        "Examples say nothing about inputs of probability $0$. If $g$ is parity and the input is "
        "always $1$, then $f_m$ settles on a constant program, whose fitness is below this infimum."
    ),
    defence="The limit is right when every input has positive probability, and Theorem 11 has the right set.",
    remedy=r"Take the infimum over the $f$ with $Proba(f(x) \ne y) = 0$.",
)
def support(run: Run) -> str:
    last = rounds(parity, 500, support=["1"])[-1]
    fewest = next(
        machines.smallest_machines(machines.examples_of(parity, SUPPORT), steps=50, most_states=2)
    ).size
    reached, least = true_fitness(last.best, ("1",)), fitness(Fraction(1), fewest)
    if reached < least:
        raise Violation(
            "`f_m` settles below the stated infimum",
            target="parity, with the input always 1",
            f_m=str(last.best),
            true_fitness=str(reached),
            any_parity_program=f"at least {least}",
        )
    return "500 rounds"


@result.experiment(
    "theorem-12-repaired",
    "With errors remembered, `L` unbounded and Theorem 11's infimum, it converges",
    repairs=["theorem-12-forgets", "theorem-12-bounded-cutoff", "theorem-12-support"],
    rests_on=["theorem-12-defined"],
    note=(
        "The population stops growing, so a round does cost `O(L(m))`, with the population as the constant. "
        "`--thorough` adds parity, for which it grows to all 4,101,417 tables of up to two states."
    ),
)
def repaired(run: Run) -> str:
    cases = [
        ("copy", copy, SUPPORT, rounds(copy, 2_000)),
        ("negation", negation, SUPPORT, rounds(negation, 2_000)),
        ("parity, input always 1", parity, ["1"], rounds(parity, 500, support=["1"])),
    ]
    if run.thorough:
        cases.append(("parity, `L(m) = m`", parity, SUPPORT, rounds(parity, 80, cutoff=int)))
    rows = []
    for name, target, inputs, history in cases:
        best = optimum(target, inputs)
        good = {
            machine
            for machine in {each.best for each in history}
            if machine and computes(machine, target, inputs) and true_fitness(machine, tuple(inputs)) == best
        }
        last_miss = max(each.number for each in history if each.best not in good)
        rows.append(
            (name, len(history), last_miss + 1, f"`{history[-1].best}`", str(best), history[-1].population)
        )
        if last_miss > len(history) * 3 // 4:
            raise Violation("`f_m` has not settled on the optimum", target=name, round=last_miss)
    columns = ["target", "rounds", "optimal from round", "last `f_m`", "optimum", "population"]
    run.table("The repaired algorithm", columns, rows)
    return f"the {len(rows)} runs in the table"
