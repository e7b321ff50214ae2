"""Claims in which every kind of thing may stand inside every other.

They are made as a careless author would make them: a term is put for an index, and what is known is used,
without a thought for the brackets and binders in between. So many are true, and many only look it.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from tests.fuzzer.expressions import is_random

Grammar = Mapping[str, Sequence[str]]
LAWS: dict[str, list[str]] = {
    group: lines.strip().splitlines()
    for group, lines in tomllib.loads(Path(__file__).with_name("laws.toml").read_text("utf-8")).items()
}

# A hole is a sort between braces. A "signed" term looks as if it could not be negative, and a "chance" is a
# number with something random in it. `{real@}` may use the index `@`, which runs from `{low}` to `{high}`.
LEAVES: Grammar = {
    "whole": ["0", "1", "2", "3", "(-1)", "n", "n", "k", "floor(X)", "ceil(Y)", *["floor(abs(X))"] * 2],
    "real": ["x", "c", "X", "X", "Y", "1", "2", "(1/2)", "a({whole})", "a({whole})"],
    "chance": ["X", "Y"],
    "signed": ["1", "2", "abs(X)", "(x^2)"],
    "vector": ["u", "v"],
}
SHAPES: Grammar = {
    "whole": ["({whole} + {whole})", "({whole} - {whole})", "(2*{whole})", "abs({whole})", "floor({real})"],
    "real": [
        *["({real} + {real})", "({real} - {real})", "({real}*{real})", "({whole} - {whole})"],
        *["({real}/{real})", "({real}^2)", "abs({real})", "max({real}, {real})", "(2^{whole})"],
        *["exp({real})", "log({signed})", "a({whole})", "a({whole})", "b({real})", "dot({vector}, {vector})"],
        *["E[{chance}]", "E[{chance}]", "E[{chance}]", "Var[{chance}]", "Pr[{event}]", "Pr[{event}]"],
        *["sum({real@}, @, {low}, {high})"] * 3,
        *["prod({real@}, @, {low}, {high})", "binomial({whole}, {whole})"],
    ],
    "signed": [
        *["({signed} + {signed})", "({signed}*{signed})", "({signed}*{signed})", "({real}^2)", "abs({real})"],
        *["E[{signed}]", "E[{signed}]", "Pr[{event}]", "sqrt({signed})", "min({signed}, {signed})"],
        *["(abs(a({whole}))*{signed})", "norm({vector})", "prod({signed@}, @, {low}, {high})"],
        *["sum({signed@}, @, {low}, {high})"] * 3,
    ],
    "vector": ["({vector} + {vector})", "({vector} - {vector})", "({real}*{vector})"],
    "formula": [
        *["{real} >= {real}", "{real} > {real}", "{whole} == {whole}", "{whole} <= {whole}", "{signed} >= 0"],
        *["({formula} or {formula})", "({formula} and {formula})", "(not {formula})"],
        "all({formula@}, @, {low}, {high})",
    ],
}
TYPED_LEAVES: Grammar = {
    **LEAVES,
    "whole": [*LEAVES["whole"], "N", "N", "q(n)", "floor(R(0))"],
    "chance": ["X", "N", "R({whole})", "dot(Z, u)", "f(S({whole}))"],
    "vector": ["u", "v", "Z", "s({whole})", "S({whole})"],
}
_MORE_SHAPES: Grammar = {
    "whole": ["q({whole})"],
    "real": [
        *["f({vector})", "h({whole}, {vector})", "R({whole})", "dot({vector}, {vector})", "norm({vector})"]
        * 2,
        *["sin({real})", "atan({real})", "inf({real@}, @, {low}, {high})", "sup({real@}, @, {low}, {high})"],
    ],
    "signed": ["inf({signed@}, @, {low}, {high})", "sup({signed@}, @, {low}, {high})", "(1 - cos({real}))"],
    "vector": [
        *["s({whole})", "S({whole})", "T({vector})", "E[{vector} + Z]", "sum({vector@}, @, {low}, {high})"],
        *["grad(f, {vector})", "grad(h({whole}, _), {vector})"],
    ],
    "formula": [
        *["implies({formula}, {formula})", "exists({formula@}, @, {low}, {high})", "{vector} == {vector}"],
        *["convex(h({whole}, _))", "smooth(f, {real})"],
    ],
}
TYPED_SHAPES: Grammar = {sort: [*SHAPES[sort], *_MORE_SHAPES[sort]] for sort in SHAPES}
_HOLE = re.compile(r"\{(\w+)(@?)\}")
_LAW_HOLE = re.compile(r"\{([A-Z])(?::([^{}]*))?\}")
_LAW_SORTS = {"ABCFG": "real", "JKL": "whole", "I": "natural", "UVW": "vector", "P": "formula"}
# What keeps a sign, and ways for an index to meet another term inside a bracket.
_CARRIERS = ["E[%s]", "E[%s]", "(abs({real})*%s)", "(abs({real})*%s)", "sum(%s, l, 1, {whole})"]
_MEETINGS = ["E[%s(%s - %s)]", "E[%s(%s + %s)]", "E[%s(%s*%s)]", "Pr[%s(%s - %s) <= 0]", "Var[%s(%s - %s)]"]
_BENDS = ["", "", "abs", "exp", "2^"]
_ARGUMENT = "§"


@dataclass(frozen=True)
class Writer:
    """`indices` are the bound names in scope, and `known` the terms that are not negative there."""

    random: Random
    leaves: Grammar
    shapes: Grammar
    indices: tuple[str, ...] = ()
    known: tuple[str, ...] = ()
    motifs: list[str] = field(default_factory=list)

    def term(self, sort: str, depth: int) -> str:
        if sort in ("chance", "event"):
            return self._with_chance(sort, depth)
        if sort == "natural":
            whole = self._leaf_again()
            return whole if whole.startswith("floor(abs") else f"abs({whole})"
        if sort in self.leaves and (depth <= 0 or self.random.random() < 0.15):
            return self._leaf(sort)
        options = self.shapes[sort]
        if depth <= 0:
            options = [shape for shape in options if "{formula" not in shape] or ["{real} >= 0"]
        return self.filled(self.random.choice(options), depth - 1)

    def _leaf(self, sort: str) -> str:
        random = self.random
        if sort == "signed" and self.known and random.random() < 0.75:
            known = random.choice(self.known)
            for carrier in random.sample(_CARRIERS, random.randint(0, 2)):
                known = self.filled(carrier, 0) % known
            return known
        if sort == "real" and self.indices and random.random() < 0.25:
            return random.choice(_MEETINGS) % (
                random.choice(_BENDS),
                random.choice(self.indices),
                self._leaf_again(),
            )
        if sort == "real" and random.random() < (0.6 if self.indices else 0.3):
            sort = "whole"
        if sort == "whole" and self.indices and random.random() < 0.6:
            index = random.choice(self.indices)
            return random.choice([index, index, f"({index} - {self._leaf_again()})"])
        if sort == "whole" and random.random() < 0.7:
            return self._leaf_again()
        return self.filled(random.choice(self.leaves[sort]), 0)

    def _leaf_again(self) -> str:
        """One of the few whole terms that recur throughout a claim, since slips need a coincidence."""
        return self.random.choice(self.motifs)

    def _with_chance(self, sort: str, depth: int) -> str:
        for _ in range(4):
            drawn = self.term("real" if sort == "chance" else "formula", depth)
            if is_random(drawn):
                return drawn
        return self.filled("({chance} + {real})" if sort == "chance" else "{chance} >= {real}", -1)

    def filled(self, shape: str, depth: int) -> str:
        inner = self
        if "@" in shape:
            low, high = self._range()
            # Now and then the index hides a name that is in use.
            unused = [name for name in "ijl" if name not in self.indices] or ["i"]
            index = unused[0] if self.random.random() < 0.9 else self.random.choice("ik")
            gaps = f"({index} - {low})", f"({high} - {index})", f"({high} - {low})"
            inner = replace(self, indices=(*self.indices, index), known=(*self.known, *gaps))
            shape = shape.replace(" @", f" {index}").replace("{low}", low).replace("{high}", high)

        def fill(hole: re.Match[str]) -> str:
            if hole[1] == "chance" and depth < 0:
                return self._leaf("chance")
            return (inner if hole[2] else self).term(hole[1], depth - self.random.choice([0, 0, 1]))

        return _HOLE.sub(fill, shape)

    def _range(self) -> tuple[str, str]:
        one, other = self.term("whole", 0), self.term("whole", self.random.choice([0, 0, 1]))
        start = self.random.choice("012")
        ranges = [(start, one), (start, one), (one, other), (one, f"({one} + {other})")]
        return self.random.choice([*ranges, (one, f"({one} + {start})")])


def writer(random: Random, leaves: Grammar, shapes: Grammar) -> Writer:
    """Each claim uses only some of the shapes, so that those meet often."""

    def some(options: Sequence[str]) -> list[str]:
        return random.sample(options, min(len(options), random.randint(3, 8)))

    motifs = [random.choice(leaves["whole"][4:]) for _ in range(random.randint(1, 2))]
    return Writer(random, leaves, {sort: some(options) for sort, options in shapes.items()}, motifs=motifs)


def by_law(author: Writer, laws: Sequence[str]) -> list[str]:
    random, law = author.random, author.random.choice(laws)
    around = random.choice(["%s", "%s", "E[%s]", "E[%s]", "sum(%s, l, 1, n)", "E[sum(%s, l, 0, {K})]"])
    if "|" in law:
        *assume, show = law.split("; ")
        left, relation, right = show.split("|")
        law = "; ".join([*assume, f"{around % left.strip()} {relation} {around % right.strip()}"])
    chosen: dict[str, str] = {}

    def fill(hole: re.Match[str]) -> str:
        letter, argument = hole.groups()
        if letter not in chosen:
            sort = next(sort for letters, sort in _LAW_SORTS.items() if letter in letters)
            depth = random.choice([0, 0, 0, 1] if sort == "whole" else [0, 1, 1, 2, 2, 3])
            chosen[letter] = _depending(author, sort, depth) if argument else author.term(sort, depth)
        return f"({chosen[letter].replace(_ARGUMENT, f'({argument})')})" if argument else chosen[letter]

    while _LAW_HOLE.search(law):
        law = _LAW_HOLE.sub(fill, law)
    return law.split("; ")


def _depending(author: Writer, sort: str, depth: int) -> str:
    inner = replace(author, indices=(_ARGUMENT,))
    drawn = (inner.term(sort, depth) for _ in range(5))
    return next((term for term in drawn if _ARGUMENT in term), inner.term(sort, depth))


def by_signs(author: Writer) -> list[str]:
    """That a term is not negative, which is plain if all that is known holds everywhere in it."""
    random, assume = author.random, []
    for _ in range(random.choice([0, 0, 1, 2])):
        if random.random() < 0.5:
            gap = author.filled("({real} - {real})", 1)
            assume.append(f"{gap} >= 0")
        else:
            body, place = _depending(author, "real", random.randint(1, 2)), author.term("natural", 0)
            assume.append(f"all({body.replace(_ARGUMENT, 'i')} >= 0, i, 0, inf)")
            gap = body.replace(_ARGUMENT, place)
        author = replace(author, known=(*author.known, gap))
    shape = random.choice(["{signed}", "sum({signed@}, @, {low}, {high})"])
    signed = random.choice(["%s", "E[%s]", "E[%s]"]) % author.filled(shape, random.randint(0, 3))
    if random.random() < 0.15:
        return [*assume, f"{signed} < 0", author.term("formula", 1)]
    return [*assume, f"{signed} {random.choice(['>=', '>=', '>=', '>'])} 0"]


def by_chance(author: Writer) -> list[str]:
    """Formulas with nothing to connect them, which are mostly false."""
    return [author.term("formula", author.random.randint(1, 3)) for _ in range(author.random.randint(1, 2))]


def under_a_limit(author: Writer, formulas: list[str]) -> list[str]:
    """The same for large n, or as a growth rate, perhaps with n or a sequence held to something."""
    random, (*assume, show) = author.random, formulas
    about_n = ["n == 2*floor(n/2)", "n != 2*floor(n/2)", "(-1)^n > 0", "n >= c", "k <= n", "n <= 9"]
    about_a = ["a(n) = O(1)", "a(n) = o(1)", "a(n) = Omega(1)", "a(n) >= 0", "a(n) = Theta(n)", "X <= n"]
    assume += random.sample(about_n + about_a, random.choice([0, 1, 1, 2]))
    if random.random() < 0.6:
        f = replace(author, indices=("n",)).term("real", random.randint(1, 3))
        f = f"E[{f}]" if is_random(f) else f
        rate = random.choice(["O", "o", "Omega", "Theta"])
        lead = random.choice(["", "", "", "1 + ", "1 - ", "n - "])
        assume = assume[-random.randint(1, 3) :]
        show = f"{f} = {lead}{rate}({random.choice(['1', 'n', 'n^2', '1/n', '-n', 'a(n)', f])})"
    return [*assume, show]
