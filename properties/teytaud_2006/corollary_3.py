"""Corollary 3: no program makes programs nearly fastest. As printed, one does."""

from evoproof import Result, Run, Violation, machines
from evoproof.machines import Enumeration, Example, Machine

from .common import small_machines
from .reduction import check_reduction

result = Result(
    "Corollary 3",
    "No time optimiser",
    statement=(
        "For no tolerance `C` is there a program `P` that turns every total program into an equivalent one "
        "that nothing dominates. `y` dominates `P(x)` if `time(P(x)(z)) >= C(time(y(z)))` for every input "
        "`z`, strictly for some."
    ),
)

result.claim(
    "corollary-3-escape",
    "One fast input escapes domination",
    note=(
        "Writing `n` bits takes any program `t >= max(1, n)` steps. So a program that takes just that on one "
        "input is dominated by none, for any tolerance with `C(t) >= t + 1`."
    ),
    int=["n", "t"],
    function=["C"],
    assume=["n >= 0", "t >= max(1, n)", "C(t) >= t + 1"],
    show="max(1, n) < C(t)",
)


@result.experiment(
    "corollary-3-construction",
    "Any total program can be made that fast on the empty input",
    note="`P(x)` runs `x` on the empty input, stores the reply, and otherwise behaves as `x`.",
)
def construction(run: Run) -> str:
    longest, larger = (5, 5_000) if run.thorough else (3, 500)
    inputs, tried = machines.bit_strings(longest), 0
    for machine in small_machines(run, larger):
        runs = [machines.run(machine, bits, steps=40) for bits in inputs]
        if all(each.halted for each in runs):
            tried += 1
            rebuilt = machines.fast_on_empty(machine)
            same = all(
                machines.run(rebuilt, bits, steps=42).replies(each.output)
                for bits, each in zip(inputs, runs, strict=True)
            )
            if not same or machines.run(rebuilt).steps > max(1, len(runs[0].output)):
                raise Violation("the construction fails", machine=str(machine))
    return f"{tried:,} machines of 1 to 4 states, on every input of at most {longest} bits"


@result.bounded(
    "corollary-3-statement",
    "No time optimiser exists, as printed",
    states_result=True,
    expect="violated",
    rests_on=["corollary-3-escape", "corollary-3-construction"],
    note=(
        "The two steps above apply to every total `x`, so restricting `x`, as the corollary also does, is "
        "no help. Here is one instance."
    ),
    fault="The displayed dominance lets a time optimiser exist",
    source="statement",
    printed=r"\forall z;\ \mathrm{time}(P(x)(z)) \ge C(\mathrm{time}(y(z)))",
    comment=(
        "With $C$ in the line for all $z$, a program is undominated as soon as it is fast on one "
        "input. Let $P(x)$ store the reply of $x$ to the empty input, and otherwise run $x$. This $P$ "
        r"is computable, and meets the condition whenever $C(t) \ge t + 1$. The proof fails where it "
        "infers a time bound on every input."
    ),
    defence=(
        "The sentence before the corollary describes the right notion: as fast on all entries, and "
        "better on some. For $C(t) = t$ the two agree."
    ),
    remedy=(
        r"Keep $C$ in the strict line only, and write $\forall z;\ \mathrm{time}(P(x)(z)) \ge "
        r"\mathrm{time}(y(z))$. The proof then goes through."
    ),
)
def statement(run: Run) -> str:
    wasteful = Machine.parse("0RB0RB_0LC0LC_rCCZi")
    optimised = machines.fast_on_empty(wasteful)
    fast = machines.run(optimised)
    # With C(t) = t + 1, a dominating program would have to be faster on the empty input.
    if not any(Enumeration(3, [Example("", fast.output)], [fast.steps - 1])):
        raise Violation(
            "a computable `P` returns an equivalent program that nothing dominates",
            tolerance="C(t) = t + 1",
            x=str(wasteful),
            steps_of_x_on_the_empty_input=machines.run(wasteful).steps,
            steps_of_its_image=fast.steps,
        )
    return "one program, against rivals of up to 3 states"


TIMES = (
    "`K` is the time of the fastest program for 1, `least` and `t` are the times of `P(x)` on its best "
    "input and on any input, and `B` is `C(K)`."
)

result.claim(
    "corollary-3-printed-class",
    "An undominated program for 1 is in `Y`",
    note=f"{TIMES} The machine `rAAZi` is an instance: it reads its whole input before it replies 1.",
    int=["K", "B", "least", "t"],
    assume=["1 <= K <= B", "K <= least <= t", "not (least >= B and t > B)"],
    show="t <= B",
    expect="refuted",
    reason="false",
    part_of="corollary-3-statement",
    fault="Being undominated bounds the time on one input only",
    source="second paragraph of the proof",
)
result.claim(
    "corollary-3-class",
    "With the tolerance in the strict line only, an undominated program for 1 is in `Y`",
    int=["K", "B", "least", "t"],
    assume=["K <= least <= t", "not (least >= K and t > B)"],
    show="t <= B",
    repairs="corollary-3-printed-class",
)


@result.experiment(
    "corollary-3-reduction",
    "With a limit on the steps, a time optimiser decides halting within that limit",
    note="`Y` is tested by Lemma 4 with `C(K) = 2`.",
    rests_on=["lemma-4-two-states", "lemma-4-more-states"],
)
def reduction(run: Run) -> str:
    return check_reduction(
        run,
        machines.fastest_equivalent,
        lambda program: machines.decide_time(program, time=2, output="1").member,
    )


result.assumption(
    "corollary-3-repaired",
    "No time optimiser exists, with the tolerance in the strict line only",
    because=(
        "Once `P(x)` is in `Y`, the paper's argument applies unchanged; it ends in the undecidability that "
        "Theorem 1 cites. For `C(t) = t` the two wordings agree."
    ),
    repairs="corollary-3-statement",
    rests_on=["corollary-3-class", "corollary-3-reduction", "Corollary 2"],
)
result.remark(
    "A footnote separates the stroke of the negated quantifier over `y` from the quantifier itself.",
    kind="extraction",
)
