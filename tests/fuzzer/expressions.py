"""Random expressions, as text. A name's letter gives its sort."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from random import Random

SORTS = {"real": "xyzpc", "int": "nmk", "function": "ab", "vector": "uvw", "random": "XY"}
TYPES = {
    **dict.fromkeys("LMQ", "real"),
    **dict.fromkeys("VW", "vector"),
    **dict.fromkeys("fg", "vector -> real"),
    **dict.fromkeys("sd", "int -> vector"),
    "h": "int, vector -> real",
    "q": "int -> int",
    "T": "vector -> vector",
    "N": "random int",
    "Z": "random vector",
    "R": "int -> random real",
    "S": "int -> random vector",
}
BOUND = ("Q", "V", "W")  # these are never free
NUMBERS = ["0", "1", "1", "2", "2", "3", "(-1)", "(-2)", "(1/2)", "(-1/2)", "(1/3)", "(3/2)", "4"]
WHOLE_NUMBERS = ["0", "1", "2", "3", "-1", "-2", "4", "5"]

# @ is any expression, & a whole one, and $ an expression that may use the index i.
RATIONAL = [
    *["(@ + @)", "(@ - @)", "(@*@)"] * 2,
    *["(@/@)", "(1/@)", "@^2", "@^3", "@^(-1)", "@^(-2)", "(1 + @)", "(1 - @)"],
]
PIECEWISE = ["abs(@)", "abs(@)", "min(@, @)", "max(@, @)", "floor(@)", "ceil(@)"]
POWERS = ["sqrt(@)", "sqrt(@)", "@^(1/3)", "@^(-1/2)", "@^(3/2)", "@^@", "@^&", "2^@", "(-1)^&", "0^@"]
ANALYTIC = [*["exp(@)", "log(@)"] * 3, "log(1 + @)", "log2(@)", "log(@, @)", "sinh(@)", "cosh(@)", "tanh(@)"]
CIRCULAR = ["sin(@)", "cos(@)", "tan(@)", "atan(@)", "sin(pi*@)", "cos(pi*@)", "tan(pi*@)"]
COUNTING = ["factorial(&)", "binomial(&, &)", "harmonic(&)", "factorial(@)", "2^&", "(@/&)"]
BINDERS = ["sum($, i, &, &)", "sum($, i, 1, &)", "sum($, i, 0, &)", "prod($, i, 1, &)"]
SCALAR = [*RATIONAL, *PIECEWISE, *POWERS, *ANALYTIC, *COUNTING, *BINDERS]


def expression(random: Random, names: Sequence[str], depth: int, shapes: Sequence[str] = SCALAR) -> str:
    """Brackets are such that it can stand anywhere. `names` may hold any such expressions."""
    if depth == 0:
        return random.choice(names if names and random.random() < 0.7 else [*NUMBERS, "e", "pi"])

    def fill(hole: re.Match[str]) -> str:
        if hole[0] == "&":
            whole = random.choice([name for name in names if name in "nmki"] or WHOLE_NUMBERS)
            return random.choice(["(%s)"] * 4 + ["(%s + 1)", "(%s - 1)", "(2*%s)", "(3)%.0s"]) % whole
        inner = [*names, "i", "i"] if hole[0] == "$" else names
        return expression(random, inner, random.choice([0, depth - 1, depth - 1]), shapes)

    shape = random.choice(shapes)
    return re.sub("[@&$]", fill, f"({shape})" if "^" in shape else shape)


def names_in(*formulas: str) -> list[str]:
    return sorted(set(re.findall(rf"\b[{''.join([*SORTS.values(), *TYPES])}]\b", " ".join(formulas))))


def replaced(formula: str, values: Mapping[str, str]) -> str:
    return re.sub(
        r"\b[A-Za-z]\b", lambda name: f"({values[name[0]]})" if name[0] in values else name[0], formula
    )


def _rewritten_moments(formula: str, rewrite: Callable[[str, str], str]) -> str:
    """`rewrite` gets the name and the body of each outermost E, Var and Pr."""
    opening = re.search(r"\b(E|Var|Pr)\[", formula)
    if opening is None:
        return formula
    end = opening.end()
    while formula.count("[", opening.start(), end) > formula.count("]", opening.start(), end):
        end += 1
    moment = rewrite(opening[1], formula[opening.end() : end - 1])
    return formula[: opening.start()] + moment + _rewritten_moments(formula[end:], rewrite)


def is_random(formula: str) -> bool:
    outside = _rewritten_moments(formula, lambda name, body: "0")
    return re.search(r"\b[XYNZRS]\b", outside) is not None


def without_idle_brackets(formula: str) -> str:
    """A mean of what is not random would be refused."""

    def rewrite(name: str, body: str) -> str:
        body = without_idle_brackets(body)
        if is_random(body):
            return f"{name}[{body}]"
        return f"Pr[X > 0 and ({body})]" if name == "Pr" else f"({body})"

    return _rewritten_moments(formula, rewrite)
