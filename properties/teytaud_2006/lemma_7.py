"""Lemma 7: the programs that always reply C within space k can be recognised."""

from collections.abc import Hashable
from typing import Any

from evoproof import Result, Run, Violation, machines
from evoproof.machines import Answer, Automaton, Configuration, Machine

from .common import bears_out, mostly_replying_one, require_no_solution

result = Result(
    "Lemma 7",
    "Bounded space is decidable",
    statement=(
        "A finite automaton, whose states pair a configuration with the output so far, decides whether a "
        "program replies `C` within space `k` on every input."
    ),
)


class WithoutHead(Automaton):
    """Forgets where the head is."""

    def identity(self, configuration: Configuration) -> Hashable:
        return configuration._replace(head=0)


class EveryCycleIsBad(Automaton):
    """Takes any cycle for a run that never halts."""

    def progresses(self, symbol: int | None) -> bool:
        return False


class WithoutEndFlag(Automaton):
    """Forgets that the input has ended."""

    def symbols(self, configuration: Configuration) -> tuple[int | None, ...]:
        return super().symbols(configuration._replace(ended=False))


def right(answer: Answer, machine: Machine, space: int, output: str) -> bool:
    def succeeds(bits: str) -> bool:
        outcome = machines.run(machine, bits, steps=300)
        return outcome.replies(output) and outcome.space <= space

    return bears_out(answer, succeeds, 5)


@result.bounded(
    "lemma-7-bisimulation",
    "The automaton follows every machine step by step",
    source="footnote 2",
    note=(
        "One Z3 query over an unknown table and unbounded tapes. The state of a tape is taken to "
        "include its head. The automaton also has a rejecting state, entered when the machine leaves "
        "its cells or writes something that does not begin `C`."
    ),
)
def bisimulation(run: Run) -> str:
    from evoproof.machines import smt

    size, cells, bits = (16, 12, 12) if run.thorough else (6, 5, 4)
    require_no_solution(run, "step", smt.bisimulation_query(size, cells=cells, output_bits=bits), size=size)
    return (
        f"every table of {size} states on {cells} cells, every `C` of up to {bits} bits, and inputs and "
        "runs of any length"
    )


@result.bounded(
    "lemma-7-certificates",
    "Halting on every input is decided by a graph search, whose answers Z3 checks",
    rests_on=["lemma-7-bisimulation"],
    fills="A procedure for the two conditions that the proof calls decidable",
    note="A yes comes with an invariant and a rank that falls until a bit is read, and a no with an input.",
    minor=True,
    fault="The two conditions are called decidable without a procedure",
    source="end of the proof",
    printed=r"A'_f \text{ halts in } Q \times \{C\} \text{ on any entry}",
    comment=(
        "The proof ends with two conditions on $A'_f$ and gives no test for either. The second ranges "
        "over infinitely many entries."
    ),
    defence="Both are the right conditions, and are standard for finite automata.",
    remedy=(
        "Reject on leaving the allowed cells; then search the reachable states for a rejection, or "
        "for a cycle that reads no input bit."
    ),
)
def certificates(run: Run) -> str:
    from evoproof.machines import smt

    chosen = ["rAAZi", "rZiZiB_rZoZoZi", "1LB1LZi_0RB0LZi", "rZiZiA", "rBBZi_0RA0RA", "rABZo_rBAZi"]
    rows = []
    for number, machine in enumerate([*map(Machine.parse, chosen), *machines.all_machines(1)]):
        if number >= len(chosen) and number % 16 and not run.thorough:
            continue
        answer = machines.decide_space(machine, space=4, output="1")
        query = smt.certificate_query(machine, answer, space=4, output="1")
        if query.solve() is not None:
            raise Violation("Z3 finds a flaw in the certificate", machine=str(machine))
        if number < len(chosen):
            run.query(f"certificate-{number + 1}", query.smtlib, answer="unsat")
        evidence = (
            f"invariant of size {len(answer.ranks)}"
            if answer.member
            else f"input {answer.input or '(empty)'}"
        )
        rows.append((f"`{machine}`", "yes" if answer.member else "no", evidence))
    run.table(
        "Some answers for `k = 4` and `C = 1`", ["machine", "answer", "certificate"], rows[: len(chosen)]
    )
    return f"{len(rows)} machines of one and two states, with `k = 4` and `C = 1`"


@result.bounded(
    "lemma-7-brute-force",
    "The procedure agrees with brute force",
    states_result=True,
    rests_on=["lemma-7-certificates"],
)
def brute_force(run: Run) -> str:
    most = 8 if run.thorough else 3
    for machine in machines.all_machines(1):
        for space in range(1, most + 1):
            for output in ("", "1"):
                if not right(
                    machines.decide_space(machine, space=space, output=output), machine, space, output
                ):
                    raise Violation("the graph search is wrong", machine=str(machine), k=space, C=output)
    return f"all 792 one-state tables, `k` up to {most}, two values of `C`, and inputs of up to 5 bits"


@result.property(
    "lemma-7-generated",
    "The search, its certificates, Z3 alone and brute force agree on larger machines",
    cases=25,
    thorough_cases=400,
)
def generated(run: Run) -> Any:
    from hypothesis import given, strategies

    from evoproof.machines import smt

    @given(table=mostly_replying_one(), cells=strategies.integers(1, 4))
    def test(table: str, cells: int) -> None:
        machine = Machine.parse(table)
        space = machine.size + cells
        answer = machines.decide_space(machine, space=space, output="1")
        assert right(answer, machine, space, "1")
        assert smt.certificate_query(machine, answer, space=space, output="1").solve() is None
        assert smt.decide_space(machine, space=space, output="1").member == answer.member

    return test


@result.bounded("lemma-7-planted", "The certificates catch faulty deciders", aside=True)
def planted(run: Run) -> str:
    from evoproof.machines import smt

    faults = [
        ("forgets the head", WithoutHead, "1LB1LZi_0RB0LZi"),
        ("rejects every cycle", EveryCycleIsBad, "rAAZi"),
        ("forgets that the input has ended", WithoutEndFlag, "rZiZiB_rZoZoZi"),
    ]
    for fault, construction, table in faults:
        machine = Machine.parse(table)
        answer = machines.search_graph(construction(machine, output="1", cells=4 - machine.size))
        query = smt.certificate_query(machine, answer, space=4, output="1")
        if query.solve() is None:
            raise Violation("a faulty decider goes unnoticed", fault=fault)
        run.query(fault.replace(" ", "-"), query.smtlib, answer="sat")
    run.table(
        "Faults planted and caught", ["the decider", "caught on"], [(f, f"`{t}`") for f, _, t in faults]
    )
    return "three faulty deciders, with `k = 4` and `C = 1`"


result.remark(
    "For a fixed `k` the set is finite, since space includes size. The lemma has content only in its uniform "
    "form, which is what is checked here."
)
result.remark(
    "$k$ names both the space bound and the length of $C$; the input is read at $q_i$, not $q_j$; "
    "and the initial state is set twice.",
    kind="typo",
)
