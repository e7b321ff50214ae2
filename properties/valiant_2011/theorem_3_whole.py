"""Theorem 3, concluded: where the statement fails, what remains open, and what the repairs add up to."""

from collections.abc import Callable

from evoproof import Frequency, Run

from .theorem_3 import result

result.gap(
    "t3-bounded",
    "The genome stays within bounded distance of the target",
    because=(
        "Lemma 2 needs `norm(x) <= 1` in every generation, and the sample size needs the bound `b`, which "
        "holds only inside the class. Neither mutation nor selection keeps the genome there: it can "
        "drift in directions that the distribution barely tests."
    ),
    expect="gap",
    severity="step",
    fault="Nothing keeps the genome where Lemma 2 applies",
    source="third and fourth paragraphs of the proof",
    printed=r"\|x\| \le 1",
    remedy=(
        "Prove that the drift is harmless, or make boundedness a hypothesis. Under that hypothesis "
        "the repaired steps give the theorem."
    ),
    comment=(
        r"Lemma 2 needs $\|x\| \le 1$ in every generation, and the sample size needs the bound $b$, "
        "which holds only within the class. Neither mutation nor selection ensures this: the genome "
        "can drift in directions that $D$ barely tests, and some simulated runs do leave the region."
    ),
    defence=(r"Those directions barely affect the loss, and every simulated run still reached $\epsilon$."),
)


@result.experiment(
    "t3-bounded-run",
    "Some runs leave Lemma 2's region, and still reach ε",
    aside=True,
)
def drift(run: Run) -> str:
    from .theorem_3_runs import drift_from_the_target

    return drift_from_the_target(run)


result.claim(
    "t3-far-start",
    "g steps of length at most u cannot return from afar",
    int=["g"],
    real=["u"],
    function=["distance"],
    assume=["g >= 0", "all(distance(i + 1) >= distance(i) - u, i, 0, g - 1)"],
    show="distance(g) >= distance(0) - g*u",
)
result.claim(
    "t3-any-start",
    "Generation g is within ε from any start",
    assume=["g >= 1", "u > 0", "0 < ε < 1", "start >= 0"],
    show="max(0, start - g*u)^2 <= ε",
    expect="refuted",
    reason="false",
    states_result=True,
    rests_on=["t3-far-start"],
    witness={"g": "1000", "u": "1", "ε": "1/2", "start": "1001"},
    note=(
        "For inputs that are always 0, the loss is the squared error of the constant term, which "
        "begins at `start`. By the step above it ends at the left side or more. The start is chosen "
        "after `g` and `u`, so `g*u + 1` defeats any choice of them."
    ),
    fault="The theorem fails for an arbitrary start",
    source="statement, with Definitions 5 and 10",
    printed=r"r_0 \in R",
    comment=(
        "Definition 5 allows any initial genome in $R$, and Definition 10 makes $R$ all of "
        r"$\mathbb{R}^k$. Steps have length at most $u$, so a start farther than $gu + 1$ from the "
        "target cannot return in $g$ generations."
    ),
    defence=(
        "Definition 10 opens with bounded coefficients, and Section 2 explains why a bound is needed, "
        "so a start within the class is probably meant."
    ),
    remedy="Require $r_0$ to lie in the class.",
)
result.claim(
    "t3-last-pool",
    "Whatever the scales and the pool size, a small enough ε defeats them",
    assume=["l > 0", "c >= 1", "0 < ε < l^2/(c + l^2)"],
    show="c * (pi*ε)/(pi*l^2) < 1 - ε",
    note=(
        "For lines tested at `-1` and `1`, the genomes with loss at most `ε` form a disc of area "
        "`pi*ε`, and a child's density is at most `1/(pi*l^2)`. So the left side bounds the chance "
        "that the last pool has a child in that disc."
    ),
)
result.claim(
    "t3-any-epsilon",
    "One choice of scales and pool size serves every ε",
    assume=["l > 0", "c >= 1", "0 < ε < 1"],
    show="c * (pi*ε)/(pi*l^2) >= 1 - ε",
    expect="refuted",
    reason="false",
    states_result=True,
    rests_on=["t3-last-pool"],
    witness={"l": "1/10", "c": "100", "ε": "1/100000"},
    note=(
        "The theorem needs this chance to be at least `1 - ε`. By the step above, every `l` and `c` "
        "have such a counterexample."
    ),
    minor=True,
    fault="The scales and the pool size must depend on ε",
    source="statement",
    printed=r"c = \mathrm{poly}(n, m, r)",
    comment=(
        r"The statement chooses $\ell$, $u$ and $c$ before $\epsilon$. For lines tested at $\pm 1$, a "
        r"pool then holds a child of loss at most $\epsilon$ with probability at most "
        r"$c\epsilon/\ell^2$, which tends to $0$ with $\epsilon$."
    ),
    defence=r"The proof does let them depend on $\epsilon$, as Definition 5 allows.",
    remedy=r"Write $c = \mathrm{poly}(n, m, r, 1/\epsilon)$, and let $\ell$ depend on $\epsilon$.",
)

# The repaired steps add up, if the genome stays bounded.

LOSSES = {"Loss": "int -> random real"}
PROGRESS = "Loss(i + 1) <= max(ε + G, Loss(i) - G/3)"
result.claim(
    "t3-generations",
    "Each such generation brings the loss G/3 closer to ε + G",
    int=["g"],
    real=["ε", "G", "b"],
    types=LOSSES | {"Unlucky": "event"},
    assume=["g >= 0", "G > 0", "Loss(0) <= b", f"all(Unlucky or {PROGRESS}, i, 0, g - 1)"],
    show="Unlucky or Loss(g) <= max(ε + G, b - g*G/3)",
    rests_on=["t3-generation"],
    note="`Unlucky` says that some generation is not of that kind. The paper gives no formula for `g`.",
)
result.claim(
    "t3-pools",
    "Every pool has the child that it needs, except with probability ε/2",
    int=["g"],
    real=["ε"],
    types={"Lacks": "int -> event"},
    assume=["g >= 1", "all(Pr[Lacks(i)] <= ε/(2*g), i, 1, g)"],
    show="Pr[exists(Lacks(i), i, 1, g)] <= ε/2",
    rests_on=["pool-size", "t3-larger-radius", "t3-window", "t3-no-abort"],
)
result.claim(
    "theorem-3",
    (
        "From a start in the class, and if the genome stays bounded, generation g is within 2ε with "
        "probability 1 - ε"
    ),
    int=["g"],
    real=["ε", "G", "b"],
    show="Pr[Loss(g) <= 2*ε] >= 1 - ε",
    repairs=["t3-any-start", "t3-any-epsilon"],
    types=LOSSES | {"Lacking": "event", "Misjudged": "event"},
    assume=[
        "0 < G <= ε < 1",
        "b > 0",
        "g >= 3*b/G",
        "Pr[Lacking] <= ε/2",
        "Pr[Misjudged] <= ε/2",
        "Loss(0) <= b",
        f"all(Lacking or Misjudged or {PROGRESS}, i, 0, g - 1)",
    ],
    uses=["t3-generations(g = g, Unlucky = Lacking or Misjudged)"],
    rests_on=[
        "t3-pools",
        "sample-size",
        "t3-stays",
        "t3-oblivious",
        "t3-form",
        "t3-form-psd",
    ],
    note=(
        "`Lacking` says that some pool lacks the child that it needs, and `Misjudged` that some "
        "estimate is off by more than the accuracy. The bounds on their chances hold only while the "
        "genome stays where Lemma 2 and `b` apply. The last assumption is `t3-generation`."
    ),
)


@result.property(
    "t3-simulated",
    "With every repair, runs reach ε and stay there",
    cases=15,
    false_alarm=1e-6,
    note=(
        "Each run starts at the corner farthest from the target, with the proof's own parameters. It "
        "continues for 10 generations after reaching `ε`, since all `g` of them are out of reach."
    ),
)
def simulated(run: Run) -> Callable[..., Frequency]:
    from .instances import noise_property

    return noise_property(run, axes=False)
