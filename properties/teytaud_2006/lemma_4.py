"""Lemma 4: the programs that always reply C within k steps can be recognised."""

from typing import Any

from evoproof import Result, Run, Violation, machines
from evoproof.machines import Answer, Machine

from .common import bears_out, mostly_replying_one, require_no_solution

result = Result(
    "Lemma 4",
    "Bounded time is decidable",
    statement=(
        "The tree of all runs of `k` steps decides whether a program replies `C` within `k` steps on every "
        "input."
    ),
)


def check_all_machines(run: Run, size: int, time: int) -> str:
    from evoproof.machines import smt

    require_no_solution(run, "tree", smt.tree_query(size, time=time), size=size)
    # The tree is built from the automaton's step, and this query ties that step to the machine itself.
    require_no_solution(
        run, "step", smt.bisimulation_query(size, cells=time, output_bits=time + 1), size=size
    )
    return (
        f"all {machines.count_machines(size):,} tables of {size} states, `k = {time}`, every `C` and every "
        "input"
    )


@result.bounded(
    "lemma-4-two-states",
    "The tree is right for every two-state machine",
    states_result=True,
    note=(
        "One Z3 query over an unknown table asks for a yes with a failing input, or a no whose own input "
        "succeeds."
    ),
)
def two_states(run: Run) -> str:
    return check_all_machines(run, 2, 8 if run.thorough else 5)


@result.bounded(
    "lemma-4-more-states",
    "The tree is right for every machine with more states, on shorter runs",
    states_result=True,
)
def more_states(run: Run) -> str:
    return check_all_machines(run, *((4, 4) if run.thorough else (3, 3)))


def right(answer: Answer, machine: Machine, time: int, output: str) -> bool:
    return bears_out(answer, lambda bits: machines.run(machine, bits, steps=time).replies(output), time)


@result.bounded("lemma-4-brute-force", "The procedure in Python agrees with brute force")
def brute_force(run: Run) -> str:
    longest = 8 if run.thorough else 4
    for machine in machines.all_machines(1):
        for time in range(longest + 1):
            for output in ("", "1", "10"):
                if not right(machines.decide_time(machine, time=time, output=output), machine, time, output):
                    raise Violation("the tree is wrong", machine=str(machine), k=time, C=output)
    return f"all 792 one-state tables, `k` up to {longest} and three values of `C`"


@result.property(
    "lemma-4-generated", "Python, Z3 and brute force agree on larger machines", cases=25, thorough_cases=400
)
def generated(run: Run) -> Any:
    from hypothesis import given, strategies

    from evoproof.machines import smt

    @given(table=mostly_replying_one(), k=strategies.integers(1, 6))
    def test(table: str, k: int) -> None:
        machine = Machine.parse(table)
        assert right(machines.decide_time(machine, time=k, output="1"), machine, k, "1")
        assert right(smt.decide_time(machine, time=k, output="1"), machine, k, "1")

    return test


@result.bounded(
    "lemma-4-planted",
    "The query catches a tree that reads past the end",
    aside=True,
    note="This trap comes from the end marker, and is no fault of the paper's.",
)
def planted(run: Run) -> str:
    from evoproof.machines import smt

    query = smt.tree_query(2, time=2, branches=lambda ended: (0, 1, machines.END))
    assert query.solve() is not None
    run.query("faulty-tree", query.smtlib, answer="sat")
    return "a tree that forks three ways even after the end, which Z3 shows wrong at 2 states and `k = 2`"


result.remark(
    "Here and in Lemma 7, the sets are of functions where programs are meant, and $(k, C)$ lies in "
    r"$\mathbb{N}^2$.",
    kind="typo",
)
