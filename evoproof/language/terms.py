"""Hash-consed terms. Building one never simplifies it, so no point of undefinedness is lost.

| `op` | `args` | `value` |
|---|---|---|
| `num` | | a Fraction |
| `var` | | the name (`sort` is the declared one) |
| `e`, `pi`, `euler`, `inf`, `true`, `false` | | |
| `add`, `mul`, `min`, `max`, `and`, `or` | two or more | |
| `neg`, `div`, `pow`, `not`, `dot`, `norm`, each named function | its arguments | |
| `lt`, `le`, `gt`, `ge`, `eq`, `ne`, `O`, `o`, `Omega`, `Theta` | left, right | |
| `chain` | three or more sides | the relations between them |
| `sum`, `prod`, `all`, `exists` | body, index, low, high | |
| `apply` | function, arguments | |
| `E`, `Var`, `Pr` | body | |
| `root` | integer coefficients, the constant first | which real root, from 1 upwards |

The kernel adds `indicator`, `coordinates`, `surely`, `finite`, `converges`, `eventually`
and `asymptotically`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import StrEnum
from fractions import Fraction
from itertools import count, pairwise
from typing import Any
from weakref import WeakValueDictionary
from zlib import crc32

from evoproof.errors import ProofError


class Sort(StrEnum):
    REAL = "real"
    INT = "int"
    FUNCTION = "function"
    VECTOR = "vector"
    RANDOM = "random"
    FORMULA = "formula"


RELATIONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}
GROWTH = frozenset({"O", "o", "Omega", "Theta"})
BINDERS = frozenset({"sum", "prod", "all", "exists", "eventually", "asymptotically"})
MOMENTS = frozenset({"E", "Var", "Pr"})
_AVERAGING = MOMENTS | {"surely", "finite"}
_FORMULAS = {*RELATIONS, *GROWTH, "chain", "and", "or", "not", "true", "false", "all", "exists"}
_FORMULAS |= {"surely", "finite", "converges", "eventually", "asymptotically"}
_ALWAYS_WHOLE = frozenset({"floor", "ceil", "factorial", "binomial", "indicator"})
_KEEPS_WHOLE = frozenset({"add", "mul", "neg", "abs", "min", "max"})
_KEEPS_VECTOR = frozenset({"add", "mul", "neg", "div"})


class Captured(ProofError):
    """A value at one outcome would end up inside a bracket, which ranges over all outcomes."""


class Term:
    """An expression or a formula. Equal terms are the same object.

    `sort` is INT only where the value is whole wherever it is defined. `free` holds the free names.
    `random` says that a random variable occurs outside every bracket. `order` sorts terms the same way
    in every process.
    """

    __slots__ = ("__weakref__", "args", "depth", "free", "op", "order", "random", "size", "sort", "value")
    op: str
    args: tuple[Term, ...]
    value: Any
    sort: Sort
    free: frozenset[Term]
    random: bool
    size: int
    depth: int
    order: tuple[int, int]

    def __reduce__(self) -> tuple[Any, ...]:
        if self.op == "var":
            return variable, (self.value, self.sort)
        return (number, (self.value,)) if self.op == "num" else (make, (self.op, self.args, self.value))

    def __repr__(self) -> str:
        from evoproof.language.printing import text

        return text(self)


_TERMS: WeakValueDictionary[Any, Term] = WeakValueDictionary()


def _leaf(key: Any, op: str, value: Any, sort: Sort, stamp: int) -> Term:
    term = _TERMS[key] = Term()
    term.op, term.args, term.value, term.sort = op, (), value, sort
    term.free = frozenset([term] if op == "var" else ())
    term.random, term.size, term.depth, term.order = sort is Sort.RANDOM, 1, 1, (op == "var", stamp)
    return term


def number(value: int | Fraction) -> Term:
    key = value.as_integer_ratio()
    sort = Sort.INT if key[1] == 1 else Sort.REAL
    # Doubled, because Python hashes -1 and -2 alike.
    return _TERMS.get(key) or _leaf(key, "num", Fraction(value), sort, hash((2 * key[0], key[1])))


def variable(name: str, sort: Sort = Sort.REAL) -> Term:
    key = ("var", name, sort)
    return _TERMS.get(key) or _leaf(key, "var", name, sort, int.from_bytes(name.encode().ljust(24, b"\0")))


def _sort_of(op: str, args: tuple[Term, ...]) -> Sort:
    if op in _FORMULAS:
        return Sort.FORMULA
    sorts = {arg.sort for arg in args}
    if op == "coordinates" or (Sort.VECTOR in sorts and op in _KEEPS_VECTOR):
        return Sort.VECTOR
    if op == "pow":
        whole = sorts == {Sort.INT} and args[1].op == "num" and args[1].value >= 0
    else:
        whole = op in _ALWAYS_WHOLE or (op in _KEEPS_WHOLE and sorts == {Sort.INT})
    return Sort.INT if whole else Sort.REAL


def make(op: str, args: Iterable[Term] = (), value: Any = None) -> Term:
    """The term with exactly this head and these arguments."""
    args = tuple(args)
    key = (op, args, value)
    term = _TERMS.get(key)
    if term is not None:
        return term
    term = Term()
    free: frozenset[Term] = frozenset()
    size, depth, random, stamps = 1, 0, False, [crc32(f"{op}{value}".encode())]
    for arg in args:
        free = arg.free if free <= arg.free else free | arg.free
        size += arg.size
        depth = max(depth, arg.depth)
        random |= arg.random
        stamps.append(arg.order[1])
    if op in BINDERS:
        free = (args[0].free - {args[1]}).union(*(limit.free for limit in args[2:]))
    term.op, term.args, term.value, term.sort, term.free = op, args, value, _sort_of(op, args), free
    term.random, term.size, term.depth = random and op not in _AVERAGING, size, depth + 1
    term.order = (size + 1, hash(tuple(stamps)))
    _TERMS[key] = term
    return term


ZERO, ONE, TWO, MINUS_ONE = map(number, (0, 1, 2, -1))
HALF = number(Fraction(1, 2))
E, PI, EULER, INFINITY, TRUE, FALSE = map(make, ("e", "pi", "euler", "inf", "true", "false"))


def ordered(terms: Iterable[Term]) -> list[Term]:
    """Terms in their canonical order. Iterating a set of terms directly differs between runs."""
    return sorted(terms, key=lambda term: term.order)


def free_names(terms: Iterable[Term]) -> list[Term]:
    return ordered({name for term in terms for name in term.free})


def fresh(stem: str, sort: Sort, taken: Collection[Term]) -> Term:
    """A variable named like `stem` whose name no variable in `taken` has."""
    names = {term.value for term in taken}
    numbered = (f"{stem}{suffix}" if suffix else stem for suffix in count())
    return variable(next(name for name in numbered if name not in names), sort)


def subterms(*terms: Term, opaque: Collection[str] = ()) -> Iterator[Term]:
    """Each distinct subterm once, inner ones first, without entering the heads in `opaque`."""
    seen: set[Term] = set()
    stack = [(term, False) for term in reversed(terms)]
    while stack:
        term, entered = stack.pop()
        if entered:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            if term.op not in opaque:
                stack.extend((arg, False) for arg in reversed(term.args))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace each key (a name or a whole subterm) by its value, all at once and without capture."""
    done = dict(values)
    at_one_outcome = [key for key, value in values.items() if value.random and not key.random]
    touched = frozenset().union(*(key.free for key in values)) if all(key.free for key in values) else None

    def visit(node: Term) -> Term:
        if node not in done:
            # The arguments of a root are its coefficients, which must stay numbers.
            if not node.args or node.op == "root" or (touched is not None and touched.isdisjoint(node.free)):
                return node
            if node.op in _AVERAGING and any(key.free <= node.free for key in at_one_outcome):
                raise Captured(f"a random value cannot be put for a fixed one inside {node.op}")
            args = under_binder(node) if node.op in BINDERS else map(visit, node.args)
            done[node] = make(node.op, args, node.value)
        return done[node]

    def under_binder(node: Term) -> Iterable[Term]:
        body, index, *limits = node.args
        inner = {
            key: value for key, value in values.items() if index not in key.free and key.free <= body.free
        }
        incoming = free_names(inner.values())
        if any(name.value == index.value for name in incoming):
            inner[node.args[1]] = index = fresh(index.value, index.sort, [*incoming, *body.free])
        return (substitute(body, inner), index, *map(visit, limits))

    return visit(term)


def links(formula: Term) -> list[Term]:
    """The two-sided comparisons that make up a chain; any other formula is its own only link."""
    if formula.op != "chain":
        return [formula]
    return [make(op, sides) for op, sides in zip(formula.value, pairwise(formula.args), strict=True)]
