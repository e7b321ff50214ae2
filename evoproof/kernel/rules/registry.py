"""The table of rules, and the check of their arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any, NamedTuple, TypeVar

from evoproof.kernel.errors import require
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, Term
from evoproof.language.types import INT, NUMBERS, REAL, Sort

Function = TypeVar("Function", bound=Callable[..., list[Goal]])


class Rule(NamedTuple):
    function: Callable[..., list[Goal]]
    kinds: tuple[Any, ...]


RULES: dict[str, Rule] = {}
_VALUES = frozenset({Sort.REAL, Sort.INT, Sort.VECTOR, Sort.MATRIX, Sort.ITEM, Sort.SET})
_TERM_KINDS: dict[str, Callable[[Term], bool]] = {
    "formula": lambda term: term.sort is Sort.FORMULA and not term.random,
    "statement": lambda term: term.sort is Sort.FORMULA,
    "function": lambda term: term.sort is Sort.FUNCTION and not term.random,
    "number": lambda term: term.sort in NUMBERS and not term.random,
    "end": lambda term: term is INFINITY or (term.sort in NUMBERS and not term.random),
    "limit": lambda term: term.sort in (*NUMBERS, Sort.INFINITE) and not term.random,
    "random": lambda term: term.sort in NUMBERS,
    "vector": lambda term: term.sort is Sort.VECTOR and not term.random,
    "value": lambda term: term.sort in _VALUES,
    "term": lambda term: term.sort is not Sort.INFINITE,
    "name": lambda term: term.op is Op.VAR and term.type in (REAL, INT),
    "index": lambda term: term.op is Op.VAR and term.type is INT,
    "variable": lambda term: term.op is Op.VAR and term.sort in _VALUES,
    "unknown": lambda term: term.op is Op.VAR and term.sort in (*_VALUES, Sort.FUNCTION),
}
# Names that a step brings in.
_NEW = {"new name": "name", "new index": "index", "new variable": "variable", "new unknown": "unknown"}
# Terms that a rule only looks for, or whose names it checks itself.
_KEYS = {"listed formula": "formula", "listed number": "number"}
_TERM_KINDS |= {kind: _TERM_KINDS[plain] for kind, plain in (_NEW | _KEYS).items()}


def rule(*kinds: Any) -> Callable[[Function], Function]:
    """Register a rule. A kind is a key of _TERM_KINDS, a type, a set of allowed values,
    `[kind]` for any number of that kind, or a tuple of kinds."""

    def register(function: Function) -> Function:
        require(function.__name__ not in RULES, f"two rules are named {function.__name__}")
        RULES[function.__name__] = Rule(function, kinds)
        return function

    return register


def _is(kind: Any, argument: Any) -> bool:
    if isinstance(kind, str):
        return isinstance(argument, Term) and _TERM_KINDS[kind](argument)
    if isinstance(kind, list):
        return isinstance(argument, tuple) and all(_is(kind[0], item) for item in argument)
    if isinstance(kind, tuple):
        return isinstance(argument, tuple) and len(kind) == len(argument) and all(map(_is, kind, argument))
    if isinstance(kind, set):
        # 1.0 and True equal 1, and a float would round all that it touches.
        return type(argument) in (int, str, Op) and argument in kind
    return type(argument) is kind


def _terms(kind: Any, argument: Any) -> Iterator[tuple[str, Term]]:
    """Each term among the arguments, with its kind."""
    if isinstance(kind, str):
        yield kind, argument
    elif isinstance(kind, list | tuple):
        for inner, item in zip(cycle(kind), argument):
            yield from _terms(inner, item)


def _check_names(rule_name: str, goal: Goal, terms: list[tuple[str, Term]]) -> None:
    """A step may spell only the goal's names and those that it brings in, so never one that a rule makes."""
    own = goal.free
    known = set(own)
    for kind, name in terms:
        if kind in _NEW:
            require(name not in known, f"{rule_name}: {name.value} is not fresh")
            known.add(name)
    # Normal forms bind names that begin with #, and a rule may look inside a binder.
    for name in frozenset().union(*(term.free for _, term in terms)) - own:
        require(not name.value.startswith("#"), f"{rule_name}: {name.value} is not fresh")
    for kind, term in terms:
        require(
            kind in _KEYS or term.free <= known, f"{rule_name}: an argument has a name that the goal lacks"
        )


def _as_declared(kind: Any, argument: Any) -> Any:
    """A stored proof has an operator's name where a rule takes the operator."""
    return next(option for option in kind if option == argument) if isinstance(kind, set) else argument


def apply_rule(name: str, goal: Goal, arguments: tuple[Any, ...]) -> list[Goal]:
    """Raises ProofError if the rule does not apply. Terms among the arguments must be normal."""
    require(name in RULES, f"there is no rule {name!r}")
    function, kinds = RULES[name]
    require(_is(kinds, arguments), f"{name}: an argument is missing or of the wrong kind")
    if arguments:
        _check_names(name, goal, list(_terms(kinds, arguments)))
    return function(goal, *map(_as_declared, kinds, arguments))


def require_apart(rule_name: str, name: Term, *terms: Term) -> None:
    require(all(name not in term.free for term in terms), f"{rule_name}: an argument depends on {name.value}")
