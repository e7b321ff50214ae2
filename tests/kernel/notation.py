"""Terms and goals in a short notation, and what the independent evaluator makes of them."""

from fractions import Fraction
from itertools import product
from random import Random
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal
from evoproof.kernel.rules import apply_rule, registry
from evoproof.language import parse_term, text
from evoproof.language.operators import RELATIONS, Op
from evoproof.language.terms import make, number, ordered, variable
from evoproof.language.types import INT, ITEM, SHORT_FORMS, Sort, type_of
from tests.fuzzer.expressions import SORTS
from tests.independent import truth
from tests.independent_parser import parse

NAMES = {name: SHORT_FORMS[sort] for sort, names in SORTS.items() for name in names} | dict.fromkeys(
    ["i", "j", "#1"], INT
)
NAMES |= {"Set": type_of(Sort.SET), "Other": type_of(Sort.SET), "item": ITEM, "each": ITEM}
_HEADS = {"+": Op.ADD, "*": Op.MUL, "/": Op.DIV, "^": Op.POW} | {sign: op for op, sign in RELATIONS.items()}
_GRID = {
    Sort.REAL: ["0", "1", "-1", "1/2", "2", "-1/2", "-2", "3"],
    Sort.INT: ["0", "1", "-1", "2", "-2", "3"],
    Sort.ITEM: ["1", "2"],
    Sort.SET: [frozenset(), frozenset({Fraction(1)}), frozenset({Fraction(1), Fraction(2)})],
    Sort.VECTOR: [["0", "0"], ["1", "0"], ["-1", "2"]],
}


def written(source):
    """As the parser reads it, with sorts by first letter."""
    return parse_term(source, NAMES)


def term(source):
    """The normal form of a term that may use the kernel's own heads, such as `exists`."""

    if "root(" in source:
        return normal(written(source))

    def build(tree):
        match tree:
            case ("number", value):
                return number(value)
            case ("name", "inf" | "true" | "false" | "e" | "pi" as constant):
                return make(constant)
            case ("name", name):
                return variable(name, NAMES.get(name, Sort.REAL))
            case ("chain", signs, *sides):
                return make("chain", map(build, sides), tuple(_HEADS[sign] for sign in signs))
            case ("call", "a" | "b" as name, *parts):
                return make("apply", [written(name), *map(build, parts)])
            case ("call" | "moment", head, *parts) | (head, *parts):
                return make(_HEADS.get(head, head), map(build, parts))

    return normal(build(parse(source)))


def goal(source):
    """`x > 0; y > x |- y > 0`"""
    given, show = source.split("|-")
    return Goal.of([term(part) for part in given.split(";") if part.strip()], term(show))


def unscoped(rule, goal, arguments):
    """`apply_rule`, but the arguments may have names that the goal lacks, which keeps a case short."""
    with patch.object(registry, "_check_names", _check_new_names):
        return apply_rule(rule, goal, arguments)


def _check_new_names(rule, goal, terms, check=registry._check_names):
    check(rule, goal, [(kind, term) for kind, term in terms if kind.startswith("new")])


def outcome(formula, point):
    """Of a normal formula, read as in a goal."""
    return truth(text(formula), point, ties=True, strict_order=False)


def grid(names):
    names = ordered(names)
    for values in product(*(_GRID[name.sort] for name in names)):
        yield {name.value: value for name, value in zip(names, values, strict=True)}


def admitted(formulas, points):
    sources = [text(formula) for formula in formulas]
    return (p for p in points if all(truth(s, p, ties=True, strict_order=False) == "true" for s in sources))


def fails(goal, outcomes=("false",)):
    """Whether the goal fails somewhere on a grid of small values."""
    return any(outcome(goal.show, point) in outcomes for point in admitted(goal.given, grid(goal.free)))


def seeded(count):
    """Run a test with `count` random generators, the same ones every time."""
    fixed = settings(
        max_examples=count,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: fixed(given(random=st.integers(0, 2**32).map(Random))(test))


def lines(table):
    """The entries of a table that has one or more to a line, with ` | ` between them."""
    return [entry.strip() for line in table.strip().splitlines() for entry in line.split(" | ")]
