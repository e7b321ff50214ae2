"""Definition 14: Kolmogorov complexity in bounded time, and what the paper says of it."""

from evoproof import Result, Run, machines

from .common import require_no_solution

result = Result(
    "Definition 14",
    "Complexity in bounded time",
    statement=(
        "An integer is `T,S`-complex if no program of size at most `S` writes it within `T` steps. This is "
        "decidable in a time `C(T, S)` that does not depend on the integer."
    ),
    not_checked=["That optimising the fitness costs more than deciding this, which is said without proof."],
)


@result.bounded(
    "definition-14-decidable",
    "Complexity is decidable",
    note="Integers are written in bijective base 2, so that 0 is the empty string, and size is states here.",
)
def decidable(run: Run) -> str:
    from evoproof.machines import smt

    bounds = [(1, 4), (2, 3), (2, 6), (3, 5)] + [(2, 10), (3, 7)] * run.thorough
    rows = []
    for states, time in bounds:
        least = machines.smallest_complex(time=time, states=states)
        complex_, simple = (
            smt.synthesis_query([("", machines.from_integer(number))], size=states, steps=[time])
            for number in (least, least - 1)
        )
        require_no_solution(run, f"complex-{states}-{time}", complex_, size=states)
        assert simple.solve() is not None
        rows.append(
            (states, time, least, f"`{machines.time_reduction(least - 1, time=time, most_states=states)}`")
        )
    run.table("The smallest complex integers", ["`S`", "`T`", "`y`", "the reduction of `y - 1`"], rows)
    return "the bounds in the table; Z3 confirms that `y` is complex and that `y - 1` is not"


result.claim(
    "definition-14-finite",
    "T steps write at most T bits, so `C(T, S)` is finite",
    int=["T"],
    function=["written"],
    assume=["T >= 0", "written(0) == 0", "all(written(t + 1) <= written(t) + 1, t, 0, T - 1)"],
    show="written(T) <= T",
    note=(
        "So a longer integer is complex, and the decider need not read further. That needs an "
        "encoding of `<x, T, S>` in which `T` and `S` come before `x`."
    ),
)
result.remark(
    "The paragraph after the definition says, by way of motivation, that optimising the fitness "
    "costs more than deciding complexity. No result depends on it, but it is the link from "
    "Theorem 15 to genetic programming, and would deserve a reduction: an optimiser for one fixed "
    "`c` does not tell whether some program meets both `T` and `S`."
)
