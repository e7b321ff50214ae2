"""Corollary 5: no program makes programs nearly smallest in space."""

from functools import partial

from evoproof import Result, Run, machines

from .reduction import check_reduction

result = Result(
    "Corollary 5",
    "No space optimiser",
    statement="Corollary 3, with space in the place of time.",
    rests_on=["Corollary 2"],
)

UNDOMINATED = ["1 <= size < least <= s", "not (least >= B and s > B)"]

result.claim(
    "corollary-5-printed-class",
    "An undominated program for 1 has bounded space",
    note=(
        "`B` is `C(S)`; `least` and `s` are the space of `P(x)` on its best input and on any input. The "
        "machine `rBBZi_0RA0RA` is an instance: it takes a new cell for each input bit before it replies 1."
    ),
    int=["size", "least", "s", "B"],
    assume=UNDOMINATED,
    show="s <= B",
    expect="refuted",
    reason="false",
    fault="Being undominated bounds the space on one input only",
    source="proof",
    printed=r"\text{a program in } Y \ldots \text{ within space complexity } C(S)",
    comment=(
        "As in Corollary 3, an undominated $P(x)$ need have space at most $C(S)$ on only one input, "
        "so it need not lie in $Y$."
    ),
    defence="The corollary itself is true as printed.",
    remedy=(
        r"Space includes size, so $|P(x)| \le C(S)$. The finite $Y$ of Theorem 1 then applies, and "
        "Lemma 7 is not needed."
    ),
)
result.claim(
    "corollary-5-class",
    "An undominated program for 1 has bounded size",
    int=["size", "least", "s", "B"],
    assume=UNDOMINATED,
    show="size <= B",
    repairs="corollary-5-printed-class",
)


@result.experiment(
    "corollary-5-reduction",
    "With a limit on the steps, a space optimiser decides halting within that limit",
    note="`Y` is tested as the paper does it, by Lemma 7 with `C(S) = 3`.",
)
def reduction(run: Run) -> str:
    return check_reduction(
        run,
        partial(machines.shortest_equivalent, most_states=1),
        lambda program: machines.decide_space(program, space=3, output="1").member,
    )


result.assumption(
    "corollary-5-conclusion",
    "No space optimiser exists",
    because="With the size of `P(x)` bounded, the undecidability of Theorem 1 and Corollary 2 applies.",
    states_result=True,
    rests_on=["corollary-5-class"],
)
