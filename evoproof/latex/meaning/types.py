"""The type of each symbol at a place in the paper."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from evoproof.latex.context.passages import Context, Passage
from evoproof.latex.context.phrases import Declaration, Sort
from evoproof.latex.context.standing import division
from evoproof.latex.document.model import Kind, Scope
from evoproof.latex.expressions.model import (
    INDEX_LETTERS,
    ORDERS,
    Expr,
    Head,
    conjuncts,
    holds,
    number,
    parts_of,
)
from evoproof.latex.meaning.inference import Solver
from evoproof.latex.meaning.misfits import mend
from evoproof.latex.meaning.randomness import Randomness
from evoproof.latex.meaning.shapes import LABELLED_INNER, Shape, label_of, shape_of

SHAPES = {
    **dict.fromkeys((Sort.REAL, Sort.INT), Shape.SCALAR),
    Sort.VECTOR: Shape.VECTOR,
    Sort.MATRIX: Shape.MATRIX,
    Sort.SET: Shape.THING,
    Sort.EVENT: Shape.EVENT,
}
_UNITS = frozenset({"i", r"\mathrm{i}", r"\imath", r"\mathbf{i}"})
DUAL_NORMS = (r"\|_{*}", r"\|_{\ast}", r"\|_{\star}")
_NEIGHBOURS_ASKED = 4


@dataclass
class Types:
    """Each set holds the `text` of names. `log` is the base of a bare logarithm, or "" if it is in doubt."""

    shapes: dict[str, Shape]
    whole: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    complex: set[str] = field(default_factory=set)
    arguments: dict[str, list[Shape]] = field(default_factory=dict)  # those of a first call
    hidden: dict[str, frozenset[Expr]] = field(default_factory=dict)  # i for u, after "let u = a_i"
    mended: set[str] = field(default_factory=set)  # those whose first shape left formulas without meaning
    log: str = "e"
    is_euclidean: bool = True
    is_real: bool = True  # whether the paper never speaks of complex numbers
    entropy: str = ""  # "discrete" or "signed", if H and I are those of information theory
    inner_labels: set[str] = field(default_factory=set)  # the subscripts of its inner products

    def shape(self, expr: Expr) -> Shape:
        return shape_of(expr, lambda text: self.shapes.get(text, Shape.SCALAR)) or Shape.SCALAR

    def note_calls(self, exprs: Iterable[Expr]) -> None:
        for part in (part for expr in exprs for part in parts_of(expr)):
            if part.head is Head.NAME and part.calls and number(0) not in part.arguments:
                self.arguments.setdefault(part.text, [self.shape(arg) for arg in part.args])


def _summed(expr: Expr) -> Iterator[Expr]:
    """The names that are added up or multiplied in it."""
    if expr.head is Head.NAME:
        yield expr
    elif expr.head in (Head.ADD, Head.NEGATIVE) or (
        expr.head is Head.TIMES and expr.args[0].head is Head.NUMBER
    ):
        for arg in expr.args:
            yield from _summed(arg)


def counted_names(exprs: Iterable[Expr]) -> set[str]:
    """The names that the formulas use as only a whole number can be used."""
    whole: set[str] = set()
    for part in (part for expr in exprs for part in parts_of(expr)):
        counts: Sequence[Expr] = ()
        if part.head is Head.RANGED and part.text != "integral":
            counts = [_unrounded(limit) for limit in part.args[1:]]
        elif part.head is Head.INTEGERS or part.text in ("factorial", "binomial", "harmonic"):
            counts = part.args
        whole.update(name.text for count in counts for name in _summed(count))
    return whole


def _unrounded(limit: Expr) -> Expr:
    """In a sum over i <= n, n is whole; in one over k <= x, x need not be."""
    if limit.head is Head.ADD:
        return Expr(Head.ADD, tuple(map(_unrounded, limit.args)))
    is_rounded = limit.head is Head.FUNCTION and limit.text.endswith("of a limit")
    return limit.args[0] if is_rounded and limit.args[0].text in set("dijklmnNKT") else limit


def index_names(exprs: Iterable[Expr]) -> set[str]:
    """The usual letters for an index, where they are used as one and never vary continuously."""
    used, continuous = set[str](), set[str]()
    for part in (part for expr in exprs for part in parts_of(expr)):
        if part.head is Head.NAME:
            used.update(name.text for index in part.indices for name in _summed(index))
        if part.head is Head.RANGED and part.text == "integral":
            continuous.update(name.text for limit in (*part.bound, *part.args[1:]) for name in _summed(limit))
        if part.head is Head.NAME and part.text.startswith((r"\frac{d}", r"\dot")):
            continuous.update(name.text for name in part.free if name.text in "st")
    return {text for text in used - continuous if text.rstrip("'") in INDEX_LETTERS}


def _stepped(exprs: Iterable[Expr]) -> set[str]:
    """k, where there is an `x_{k+1}`."""
    indices = (
        index for expr in exprs for part in parts_of(expr) if part.head is Head.NAME for index in part.indices
    )
    return {name.text for index in indices if index.head is Head.ADD for name in _summed(index)}


def imaginary_names(exprs: Iterable[Expr], whole: set[str], *, anywhere: bool = False) -> set[str]:
    """An i that counts nothing, and is a factor in an exponent, or `anywhere`."""
    parts = [part for expr in exprs for part in parts_of(expr)]
    holders = [
        part
        for part in parts
        if part.text == "exp" or (anywhere and part.head is Head.TIMES and _has_unit(part))
    ]
    counting = {name.text for part in parts for name in part.bound} | whole
    if anywhere:
        counting |= {side.text for part in parts if part.text in (*ORDERS, r"\in") for side in part.args}
    return {name.text for part in holders for name in part.free} & (_UNITS - counting)


def _has_unit(product: Expr) -> bool:
    return any(factor.text in _UNITS for factor in product.args)


def _hidden_names(defined: Sequence[tuple[Expr, Expr]]) -> dict[str, frozenset[Expr]]:
    """For each defined symbol, the names that it depends on without showing them."""
    hidden: dict[str, frozenset[Expr]] = {}
    # Twice, since a definition may use one that comes later.
    for name, definition in (*defined, *defined):
        through = [hidden.get(text, frozenset()) for text in definition.unbound_symbols]
        own = name.free if name.args else frozenset([name])
        hidden[name.text] = definition.free.union(*through) - own
    return hidden


def _declared_as(text: str) -> list[str]:
    """The symbols whose declaration bears on a name: its own, and that of the function it is a value of."""
    head, bracket, _ = text.rpartition("(◻")
    return [text, f"{head}("] if bracket else [text]


class Typing:
    """`given` holds the types that the user gave, for the scopes that they hold in."""

    def __init__(
        self, context: Context, given: Mapping[Scope, Sequence[Declaration]], log: str | None
    ) -> None:
        self.context, self.given, self.log = context, given, log
        self.declarations: dict[str, list[tuple[Declaration, Passage]]] = {}
        self.users: dict[str, list[Passage]] = {}
        for passage in context.passages.values():
            for declaration in passage.declared:
                self.declarations.setdefault(declaration.symbol, []).append((declaration, passage))
            for text in {text for expr in passage.exprs for text in expr.symbols}:
                self.users.setdefault(text, []).append(passage)
        self._firm: dict[Passage, dict[str, Shape]] = {}

    def own(self, passage: Passage) -> list[Passage]:
        return [passage, *self.context.statements_for(passage)]

    def sorts(self, text: str, passage: Passage, place: int, *, near: bool) -> list[Sort]:
        """What is declared of a symbol, nearest first: `near` is within the passage and its theorem."""
        symbols = _declared_as(text)
        if near:
            scopes = self.context.scopes_round(passage)
            hinted = [d.sort for scope in scopes for d in self.given.get(scope, ()) if d.symbol in symbols]
            if hinted:
                return hinted
        own = self.own(passage)
        found = [pair for symbol in symbols for pair in self.declarations.get(symbol, ())]
        if near:
            chosen = [declaration for declaration, home in found if home in own]
        else:
            chosen = [
                d for d, home in found if home not in own and d.place <= place and self.reaches(home, passage)
            ]
        chosen.sort(key=lambda declaration: (declaration.place > place, abs(place - declaration.place)))
        return [declaration.sort for declaration in chosen]

    def _declared_shape(self, text: str, passage: Passage, place: int, *, near: bool) -> Shape | None:
        shape = next(
            (SHAPES[sort] for sort in self.sorts(text, passage, place, near=near) if sort in SHAPES), None
        )
        return None if shape is Shape.THING and not near else shape

    def _solver(self, passage: Passage, exprs: Sequence[Expr], place: int) -> Solver:
        symbols = {text for expr in exprs for text in expr.symbols}
        near = {text: self._declared_shape(text, passage, place, near=True) for text in symbols}
        counting = dict.fromkeys(index_names(exprs) & (counted_names(exprs) | _stepped(exprs)), Shape.SCALAR)
        solver = Solver(exprs, {text: shape for text, shape in near.items() if shape} | counting)
        solver.from_use(lambda text: self._declared_shape(text, passage, place, near=False))
        return solver

    def firm_shapes(self, passage: Passage) -> dict[str, Shape]:
        """Those for which the passage itself has evidence."""
        if passage not in self._firm:
            self._firm[passage] = self._solver(passage, self._exprs(passage), passage.scope.end).shapes
        return self._firm[passage]

    def _exprs(self, passage: Passage) -> list[Expr]:
        own = self.own(passage)
        described = [fact.expr for part in own for fact in part.facts if holds(fact.expr, Head.PROPERTY)]
        return [expr for part in own for expr in part.exprs] + described

    def _used_elsewhere(self, text: str, passage: Passage) -> Shape | None:
        others = [other for other in self.users.get(text, ()) if other is not passage]
        others.sort(key=lambda other: abs(other.scope.first - passage.scope.first))
        shapes = (self.firm_shapes(other).get(text) for other in others[:_NEIGHBOURS_ASKED])
        return next((shape for shape in shapes if shape and shape is not Shape.THING), None)

    @cached_property
    def sizes(self) -> dict[str, set[Expr]]:
        """The sizes of the spaces that each letter is said to lie in; under "", a size that all share."""
        found: dict[str, set[Expr]] = {}
        stated = [part for p in self.context.passages.values() for e in p.exprs for part in conjuncts(e)]
        for name, space in (
            part.args for part in stated if part.head is Head.RELATION and part.text == r"\in"
        ):
            is_space = space.head is Head.SPACE or (space.letter == r"\Delta" and not space.calls)
            if is_space and len(space.args) == 1 and name.letter:
                found.setdefault(name.letter, set()).add(space.args[0])
        sizes = set[Expr]().union(*found.values())
        return found | {"": sizes if len(sizes) == 1 else set()}

    def is_absolute(self, name: Expr) -> bool:
        """Whether it is like C or c_1, in a paper that calls such a letter a constant."""
        if name.letter not in ("c", "C") or name.calls or any(index.free for index in name.args):
            return False
        alike = (found for text, found in self.declarations.items() if text.startswith(name.letter))
        return any(declaration.sort is Sort.CONSTANT for found in alike for declaration, _ in found)

    @cached_property
    def _is_real(self) -> bool:
        sorts = {declaration.sort for found in self.declarations.values() for declaration, _ in found}
        return Sort.COMPLEX not in sorts and "complex" not in self.context.habits.words

    @cached_property
    def _randomness(self) -> Randomness:
        return Randomness([expr for passage in self.context.passages.values() for expr in passage.exprs])

    def types(
        self, passage: Passage, place: int, premises: Sequence[Expr], defined: Sequence[tuple[Expr, Expr]]
    ) -> Types:
        """For the passage's own formulas as at the item `place`, and for premises from elsewhere."""
        own = self._exprs(passage)
        exprs = [*own, *premises]
        symbols = {text for expr in exprs for text in expr.symbols}
        near = {text: self.sorts(text, passage, place, near=True) for text in symbols}
        said = {text: near[text] + self.sorts(text, passage, place, near=False)[:2] for text in symbols}
        words = self.context.habits.words
        solver = Solver(exprs, self._solver(passage, own, place).shapes)
        solver.from_use(lambda text: self._declared_shape(text, passage, place, near=False))
        things = {text for text in symbols if Sort.SET in said[text][:1]}
        members = {text for text in symbols if Sort.MEMBER in near[text]}
        solver.complete(
            lambda text: self._used_elsewhere(text, passage),
            things,
            members,
            has_matrices="matrices" in words,
        )
        declared = {
            text: SHAPES[sorts[0]] for text in symbols if (sorts := [s for s in said[text] if s in SHAPES])
        }
        hinted = {d.symbol for scope in self.context.scopes_round(passage) for d in self.given.get(scope, ())}
        guessed = dict(solver.shapes)
        mend(
            solver.parts,
            solver.shapes,
            declared,
            members | {t for t in symbols if hinted & {*_declared_as(t)}},
        )
        whole = counted_names(exprs) | index_names(exprs)
        for text in symbols:
            sort = next((sort for sort in (near[text] or said[text]) if sort in (Sort.INT, Sort.REAL)), None)
            if sort is Sort.INT and (near[text] or text in INDEX_LETTERS):
                whole.add(text)
            elif sort is Sort.REAL and near[text] and text not in counted_names(own):
                whole.discard(text)
        types = Types(solver.shapes, whole, log=self.log or _base(words))
        types.mended = {text for text, shape in guessed.items() if solver.shapes[text] is not shape}
        types.note_calls(exprs)
        types.hidden = _hidden_names(defined)
        types.complex = {text for text in symbols if Sort.COMPLEX in said[text]} | imaginary_names(
            exprs, whole, anywhere=True
        )
        names = [part for expr in exprs for part in parts_of(expr) if part.head is Head.NAME]
        types.complex |= {name.text for name in names if name.letter in types.complex and name.letter != "i"}
        types.is_real = self._is_real
        if "entropy" in words and "cross entropy" not in words:
            types.entropy = "signed" if "signed entropy" in words else "discrete"
        types.inner_labels = {label_of(part) for part in solver.parts if part.text.startswith(LABELLED_INNER)}
        types.is_euclidean = self._is_euclidean(passage, own)
        if any(holds(expr, Head.MOMENT) for expr in own):
            types.random = self._randomness.solve(
                exprs, lambda text: self._is_random(text, passage, place), defined
            )
        return types

    def _is_euclidean(self, passage: Passage, own: Sequence[Expr]) -> bool:
        if any(part.text.endswith(DUAL_NORMS) for expr in own for part in parts_of(expr)):
            return False
        sections = [scope for scope in self.context.scopes_round(passage) if scope.kind is Kind.SECTION][:1]
        near = [passage, *(self.context.passages.get(scope) for scope in sections)]
        return not any("other norm" in part.habits.words for part in near if part)

    def _is_random(self, text: str, passage: Passage, place: int) -> bool | None:
        sorts = self.sorts(text, passage, place, near=True) + self.sorts(text, passage, place, near=False)
        return next((sort is Sort.RANDOM for sort in sorts if sort in (Sort.RANDOM, Sort.CONSTANT)), None)

    def reaches(self, home: Passage, passage: Passage) -> bool:
        """What a proof, a lemma or a chapter declares ends with it."""
        is_open = (
            home.is_running_text
            or home.is_definition
            or home.is_assumption
            or home.scope.kind is Kind.ALGORITHM
        )
        chapter = division(home.scope)
        return is_open and (chapter.name != "chapter" or chapter in self.context.scopes_round(passage))


def _base(words: set[str]) -> str:
    if "base 2" in words and "base e" not in words:
        return "2"
    is_doubtful = "base 2" in words or (("other base" in words or r"\ln" in words) and "base e" not in words)
    return "" if is_doubtful else "e"
