"""Theorem 1: no program makes programs nearly shortest."""

from functools import partial

from evoproof import Result, Run, machines

from .reduction import check_reduction

result = Result(
    "Theorem 1",
    "No size optimiser",
    statement=(
        "For no tolerance `C` is there a program `P` that turns every total program into an equivalent one "
        "whose size is at most `C` of the least possible."
    ),
)


@result.experiment(
    "theorem-1-reduction",
    "With a limit on the steps, a size optimiser decides halting within that limit",
    source="Steps 1 to 3",
    note=(
        "`Y` is the finite list of one-state programs that always reply 1, and `P` searches for the "
        "shortest equivalent. This shows only that the reduction is wired correctly; no run can cover "
        "halting without a limit."
    ),
)
def reduction(run: Run) -> str:
    # One state that works never halts after its first move, so Lemma 7 with one cell finds them all.
    y = {m for m in machines.all_machines(1) if machines.decide_space(m, space=2, output="1").member}
    return check_reduction(run, partial(machines.shortest_equivalent, most_states=1), y.__contains__)


result.assumption(
    "theorem-1-emptiness",
    "No program decides halting without a limit, so no optimiser exists",
    because=(
        "Whether a machine halts on no input is Turing-equivalent to the halting problem (cited as [31]). "
        "`Y` is finite, and so decidable even if `C` is not computable."
    ),
    source="Step 3",
    states_result=True,
    rests_on=["theorem-1-reduction"],
)
result.remark(
    "As worded, the oracle clause says nothing: every machine solves some problem in `0'`. The proof gives "
    "more, a problem that is complete for `0'`."
)
result.remark(
    r"In step 3, the input of $S$ is $x, \langle a, b \rangle$; the $x$ is printed twice.", kind="typo"
)
