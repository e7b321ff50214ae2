"""Hash-consed, typed terms. Building one never simplifies it, so no point of undefinedness is lost."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import count, pairwise
from typing import Any
from weakref import WeakValueDictionary
from zlib import crc32

from evoproof.errors import ProofError
from evoproof.language.operators import AVERAGING, BINDERS, BY_NAME, Op
from evoproof.language.signatures import IllTyped, result_type
from evoproof.language.types import ARRAYS, INT, ITEM, REAL, Size, Sort, Type, type_of

_SIZED = (Op.ORIGIN, Op.IDENTITY, Op.DIMENSION)


class Captured(ProofError):
    """A value at one outcome would end up inside a bracket, which ranges over all outcomes."""


class Term:
    """An expression or a formula. Equal terms are the same object.

    `kind` is the type without its randomness, and `sort` the outermost part of that: INT only where the
    value is whole wherever it is defined. `free` holds the free names, and `random` says that the outcome is
    free too. `order` sorts terms the same way in every process.
    """

    __slots__ = (
        "__weakref__",
        "args",
        "depth",
        "free",
        "kind",
        "op",
        "order",
        "random",
        "size",
        "sort",
        "value",
    )
    op: Op
    args: tuple[Term, ...]
    value: Any
    kind: Type
    sort: Sort
    free: frozenset[Term]
    random: bool
    size: int
    depth: int
    order: tuple[int, int]

    @property
    def type(self) -> Type:
        return self.kind.with_randomness(True) if self.random else self.kind

    def __reduce__(self) -> tuple[Any, ...]:
        if self.op is Op.VAR:
            return variable, (self.value, self.type)
        return (number, (self.value,)) if self.op is Op.NUM else (make, (self.op, self.args, self.value))


_TERMS: WeakValueDictionary[Any, Term] = WeakValueDictionary()


def _leaf(key: Any, op: Op, value: Any, kind: Type, stamp: int) -> Term:
    term = _TERMS[key] = Term()
    term.op, term.args, term.value, term.sort = op, (), value, kind.sort
    term.kind, term.random = kind.with_randomness(False) if kind.random else kind, kind.random
    term.free = frozenset([term] if op is Op.VAR else ())
    term.size, term.depth, term.order = 1, 1, (1 if op is Op.VAR else 0, stamp)
    return term


def number(value: int | Fraction) -> Term:
    key = value.as_integer_ratio()
    # Doubled, because Python hashes -1 and -2 alike.
    return _TERMS.get(key) or _leaf(
        key, Op.NUM, Fraction(value), INT if key[1] == 1 else REAL, hash((2 * key[0], key[1]))
    )


def variable(name: str, kind: Type | Sort = REAL) -> Term:
    """A sort stands for the plainest type of that sort."""
    kind = type_of(kind) if isinstance(kind, Sort) else kind
    key = (name, kind)
    return _TERMS.get(key) or _leaf(key, Op.VAR, name, kind, int.from_bytes(name.encode().ljust(24, b"\0")))


def make(op: Op, args: Iterable[Term] = (), value: Any = None) -> Term:
    """The term with exactly this head and these arguments. Raises IllTyped."""
    args = tuple(args)
    key = (op, args, value)
    term = _TERMS.get(key)
    if term is not None:
        return term
    op = BY_NAME[op]
    free: frozenset[Term] = frozenset()
    size, depth, random, kinds, stamps = 1, 0, False, [], [crc32(f"{op}{value}".encode())]
    for arg in args:
        free = arg.free if free <= arg.free else free | arg.free
        size += arg.size
        depth = max(depth, arg.depth)
        random |= arg.random
        kinds.append(arg.kind)
        stamps.append(arg.order[1])
    kind = result_type(op, tuple(kinds), value)
    if op in _SPECIAL:
        if op is Op.POW and kinds[0] is kinds[1] is INT and args[1].op is Op.NUM and args[1].value >= 0:
            kind = INT
        elif op in BINDERS:
            free = _free_in_binder(op, *args)
        elif op in AVERAGING:
            random = _is_random_average(op, args)
    term = _TERMS[key] = Term()
    term.op, term.args, term.value, term.kind, term.sort, term.free = op, args, value, kind, kind.sort, free
    term.random, term.size, term.depth = random, size, depth + 1
    term.order = (size + 1, hash(tuple(stamps)))
    return term


_SPECIAL = BINDERS | AVERAGING | {Op.POW}


def _free_in_binder(op: Op, body: Term, index: Term, *limits: Term) -> frozenset[Term]:
    if index.op is not Op.VAR or index.random:
        raise IllTyped("expected a name that is not random", 1)
    if (
        len(limits) == 2
        and op is not Op.INTEGRAL
        and (limits[0].op is Op.INFINITY or limits[1].op is Op.MINUS_INFINITY)
    ):
        raise IllTyped("a range runs from its lower limit to its upper one")
    return (body.free - {index}).union(*(limit.free for limit in limits))


def _is_random_average(op: Op, args: tuple[Term, ...]) -> bool:
    """Only what is conditioned on a sigma depends on the outcome again."""
    if any(arg.random and arg.sort in (Sort.SIGMA, Sort.LAW) for arg in args):
        raise IllTyped("a sigma or a law cannot depend on the outcome")
    return len(args) == 2 and args[1].sort is Sort.SIGMA and op not in (Op.SIGMA, Op.KNOWN, Op.INDEPENDENT)


ZERO, ONE, TWO, MINUS_ONE = map(number, (0, 1, 2, -1))
HALF = number(Fraction(1, 2))
E, PI, EULER, TRUE, FALSE = map(make, (Op.E, Op.PI, Op.EULER, Op.TRUE, Op.FALSE))
INFINITY, MINUS_INFINITY = make(Op.INFINITY), make(Op.MINUS_INFINITY)


def as_kind(term: Term, kind: Type) -> Term:
    """The number 0 stands for a zero of any type; this is the one of type `kind`."""
    return make(Op.ORIGIN, (), kind.sizes) if term is ZERO and kind.sort in ARRAYS else term


def dimension(size: Size) -> Term:
    """The number that a size stands for. A size's name is only a label, so no rule can move it."""
    return number(size) if isinstance(size, int) else make(Op.DIMENSION, (), (size,))


def usual_type(op: Op, limits: Sequence[Term]) -> Type:
    """Of a bound name whose type is not stated."""
    if op in (Op.INTEGRAL, Op.LIM, Op.DIFF, Op.FUN):
        return REAL
    return ITEM if len(limits) == 1 else INT


def with_sizes(term: Term, new: Mapping[Size, Size]) -> Term:
    """The term with other sizes in all its types."""
    done: dict[Term, Term] = {}
    for part in subterms(term):
        if part.op is Op.VAR:
            done[part] = variable(part.value, part.type.with_sizes(new))
        elif part.op is Op.DIMENSION:
            done[part] = dimension(new.get(part.value[0], part.value[0]))
        elif part.op in _SIZED:
            done[part] = make(part.op, (), tuple(new.get(size, size) for size in part.value))
        else:
            done[part] = make(part.op, (done[arg] for arg in part.args), part.value) if part.args else part
    return done[term]


def ordered(terms: Iterable[Term]) -> list[Term]:
    """Terms in their canonical order. Iterating a set of terms directly differs between runs."""
    return sorted(terms, key=lambda term: term.order)


def free_names(terms: Iterable[Term]) -> list[Term]:
    return ordered({name for term in terms for name in term.free})


def fresh(stem: str, kind: Type | Sort, taken: Collection[Term]) -> Term:
    """A variable named like `stem` whose name no variable in `taken` has."""
    names = {term.value for term in taken}
    numbered = (f"{stem}{suffix}" if suffix else stem for suffix in count())
    return variable(next(name for name in numbered if name not in names), kind)


def subterms(*terms: Term, opaque: Collection[Op] = ()) -> Iterator[Term]:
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
    values = {key: value for key, value in values.items() if key.op is not Op.VAR or key in term.free}
    if not values:
        return term
    done = {key: as_kind(value, key.kind) for key, value in values.items()}
    at_one_outcome = [key for key, value in values.items() if value.random and not key.random]
    touched = frozenset().union(*(key.free for key in values)) if all(key.free for key in values) else None

    def visit(node: Term) -> Term:
        if node not in done:
            # The arguments of a root are its coefficients, which must stay numbers.
            if not node.args or node.op is Op.ROOT or (touched is not None and touched.isdisjoint(node.free)):
                return node
            if node.op in AVERAGING and any(key.free <= node.free for key in at_one_outcome):
                raise Captured(f"a random value cannot be put for a fixed one inside {node.op}")
            args = under_binder(node) if node.op in BINDERS else map(visit, node.args)
            done[node] = _remade(node, tuple(args))
        return done[node]

    def under_binder(node: Term) -> Iterable[Term]:
        body, index, *limits = node.args
        inner = {
            key: value for key, value in values.items() if index not in key.free and key.free <= body.free
        }
        incoming = free_names(inner.values())
        if any(name.value == index.value for name in incoming):
            inner[node.args[1]] = index = fresh(index.value, index.kind, [*incoming, *body.free])
        return (substitute(body, inner), index, *map(visit, limits))

    return visit(term)


def _remade(node: Term, args: tuple[Term, ...]) -> Term:
    """A call of `fun(body, u)` becomes the body, at the argument."""
    if node.op is Op.APPLY and args[0].op is Op.FUN and len(args) == 2:
        return substitute(args[0].args[0], {args[0].args[1]: args[1]})
    return make(node.op, args, node.value)


def links(formula: Term) -> list[Term]:
    """The two-sided comparisons that make up a chain; any other formula is its own only link."""
    if formula.op is not Op.CHAIN:
        return [formula]
    return [make(op, sides) for op, sides in zip(formula.value, pairwise(formula.args), strict=True)]
