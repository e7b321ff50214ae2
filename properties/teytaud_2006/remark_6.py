"""Remark 6: other fitnesses."""

from evoproof import Result

result = Result(
    "Remark 6",
    "Other fitnesses",
    statement=(
        "Other fitnesses, in particular mixtures of size, time and space, cannot be optimised either, "
        "because their optimal programs also form recursive sets."
    ),
    conjecture=True,
    not_checked=["Fitnesses other than linear mixtures that weigh size."],
)

result.remark(
    "The remark is informal, and names its condition: the optimal programs must form a recursive "
    "set. Some such condition is needed, since the time on one fixed input is a fitness that the "
    "construction under Corollary 3 optimises."
)
result.claim(
    "remark-6-mixtures",
    "A linear mixture that weighs size leaves `Y` finite",
    note=(
        "So Theorem 1's proof covers these mixtures. `B` is the tolerance applied to the best fitness for 1."
    ),
    real=["u", "v", "w", "time", "space", "size", "B"],
    assume=["u >= 0", "v >= 0", "w > 0", "time >= 0", "space >= 0", "u*time + v*space + w*size <= B"],
    show="size <= B/w",
)
