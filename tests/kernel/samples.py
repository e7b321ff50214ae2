"""Expressions and points for comparing the kernel's computations with the independent evaluator."""

from evoproof.language import text
from tests.fuzzer.expressions import expression
from tests.fuzzer.points import point
from tests.independent import truth
from tests.kernel.notation import written

SCALARS = {"real": ["x", "y"], "int": ["n"]}


def drawn(random, depth=3, **options):
    """The text of an expression in x, y and n."""
    return expression(random, ["x", "x", "y", "n"], random.randint(1, depth), **options)


def points(random, count):
    return [point(random, SCALARS) for _ in range(count)]


def is_defined(source, at):
    """None if the evaluator is unsure."""
    is_formula = written(source).sort == "formula"
    outcome = truth(f"{source} or 1 > 0" if is_formula else f"0*({source}) == 0", at, ties=True)
    return None if outcome == "unsure" else outcome == "true"


def differs(source, term, at):
    """Whether `term` is undefined or has another value at a point where the text is defined."""
    return is_defined(source, at) and truth(f"{source} == {text(term)}", at, ties=True) in (
        "false",
        "undefined",
    )
