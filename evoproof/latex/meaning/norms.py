"""What holds of every norm, and of the modulus of complex numbers, where a link takes an unknown one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, product
from typing import NamedTuple

from evoproof.latex.expressions.model import (
    NOTHING,
    Expr,
    Head,
    implies,
    joined,
    number,
    parts_of,
    relation,
    throughout,
    with_binders,
)
from evoproof.latex.expressions.writing import written
from evoproof.latex.meaning.algebra import is_known_size
from evoproof.latex.meaning.base import Elaboration
from evoproof.latex.meaning.shapes import Shape, label_of
from evoproof.latex.meaning.types import DUAL_NORMS

_MOST_NORMS, _MOST_PIECES, _MOST_STEPS = 7, 3, 6
# Counts of entries, powers below 1 and the weak norms lack the triangle inequality.
_NO_NORM = re.compile(r"(?<![\d.])0|\\frac|,\s*\\infty|^\{[-+]\}|weak")
_ORDERS = ("p", "q", "r", "s")


class _Norm(NamedTuple):
    """`blank` has nothing where its argument stands."""

    blank: Expr
    inside: Expr

    @property
    def label(self) -> str:
        return label_of(self.blank.args[0])

    def of(self, inside: Expr) -> Expr:
        if self.blank.text != "norm":
            return replace(self.blank, args=(inside,))
        fenced = self.blank.args[0]
        return replace(self.blank, args=(replace(fenced, args=(inside, *fenced.args[1:])),))


def _norm(part: Expr, work: Elaboration) -> _Norm | None:
    if part.head not in (Head.NORM, Head.BARS) or is_known_size(work, part):
        return None
    if part.text != "norm":
        inside = part.args[0]
        is_modulus = work.shape(inside) is Shape.SCALAR
        return _Norm(replace(part, args=(NOTHING,)), inside) if part.head is Head.NORM or is_modulus else None
    found = _Norm(_Norm(part, NOTHING).of(NOTHING), part.args[0].args[0])
    is_single = re.match(r"\S+ ◻ \S+_", part.args[0].text)
    return found if is_single and not _NO_NORM.search(found.label) else None


def _terms(vector: Expr, sign: int = 1) -> Counter[Expr]:
    found = Counter[Expr]()
    if vector.head is Head.NEGATIVE:
        return _terms(vector.args[0], -sign)
    for term in vector.args if vector.head is Head.ADD else ():
        found.update(_terms(term, sign))
    return found or Counter({vector: sign})


def _add_up_to(whole: Expr, pieces: Sequence[Expr]) -> bool:
    """Whether they do with some choice of signs."""
    for signs in product((1, -1), repeat=len(pieces)):
        total = _terms(whole)
        for piece, sign in zip(pieces, signs, strict=True):
            total.update(_terms(piece, sign))
        if not any(total.values()):
            return True
    return False


def _plain_numbers(expr: Expr) -> set[str]:
    """The symbols that stand outside all norms. Within one, a factor may be a function."""
    if expr.head is Head.NORM or expr.text == "norm":
        return set()
    own = {expr.text} if expr.head is Head.NAME else set()
    return own.union(*map(_plain_numbers, expr.args))


class _Laws:
    def __init__(self, link: Expr, work: Elaboration) -> None:
        self.work, self.numbers = work, _plain_numbers(link) | work.types.whole

    def _is_number(self, factor: Expr) -> bool:
        return self.work.shape(factor) is Shape.SCALAR and factor.symbols <= self.numbers

    def _scaled(self, norm: _Norm, inside: Expr) -> tuple[Expr, list[Expr]] | None:
        """The norm of a product or a quotient, and the arguments that are left under it."""
        is_modulus = norm.blank == Expr(Head.BARS, (NOTHING,))
        if inside.head is Head.DIVIDE and self._is_number(inside.args[1]):
            top, bottom = inside.args
            return replace(inside, args=(norm.of(top), Expr(Head.BARS, (bottom,)))), [top]
        if inside.head not in (Head.TIMES, Head.CDOT):
            return None
        sizes = [Expr(Head.BARS, (factor,)) for factor in inside.args if self._is_number(factor)]
        rest = [factor for factor in inside.args if not self._is_number(factor)]
        if is_modulus and not rest:
            return joined(Head.TIMES, sizes), list(inside.args)
        if not (sizes and rest):
            return None
        return joined(Head.TIMES, [*sizes, norm.of(left := joined(Head.TIMES, rest))]), [left]

    def taken_apart(self, norm: _Norm, inside: Expr) -> Iterator[Expr]:
        whole, parts = norm.of(inside), list[Expr]()
        if self.work.shape(inside) is Shape.THING and inside.head is not Head.ADD:
            return
        if inside.head in (Head.ADD, Head.NEGATIVE):
            parts = [term.args[0] if term.head is Head.NEGATIVE else term for term in inside.args]
            sign = r"\le" if parts[1:] else "="
            yield relation(whole, sign, joined(Head.ADD, map(norm.of, parts)))
        elif scaled := self._scaled(norm, inside):
            value, parts = scaled
            yield relation(whole, "=", value)
        elif inside.head in (Head.RANGED, Head.OVER) and inside.text == "sum":
            body = inside.args[0]
            if norm.blank.free.isdisjoint(inside.bound):
                yield relation(whole, r"\le", replace(inside, args=(norm.of(body), *inside.args[1:])))
                yield from (throughout([inside], law) for law in self.taken_apart(norm, body))
        for part in parts:
            yield from self.taken_apart(norm, part)

    def triangles(self, norm: _Norm, others: Sequence[_Norm]) -> Iterator[Expr]:
        alike = [other.inside for other in others if other.blank == norm.blank and other != norm]
        for count in range(1, _MOST_PIECES + 1):
            for pieces in combinations(alike[:_MOST_NORMS], count):
                if _add_up_to(norm.inside, pieces):
                    yield relation(norm.of(norm.inside), r"\le", joined(Head.ADD, map(norm.of, pieces)))

    def dualities(self, norm: _Norm, others: Sequence[_Norm]) -> Iterator[Expr]:
        for other in others if written(norm.blank).endswith(DUAL_NORMS) else ():
            shapes = {self.work.shape(one.inside) for one in (norm, other)}
            if other.blank == Expr(Head.NORM, (NOTHING,)) and shapes == {Shape.VECTOR}:
                size = Expr(Head.BARS, (Expr(Head.INNER, (norm.inside, other.inside)),))
                sizes = tuple(one.of(one.inside) for one in (norm, other))
                yield relation(size, r"\le", Expr(Head.TIMES, sizes))


def laws_of_norms(link: Expr, stated: Sequence[Expr], work: Elaboration) -> Iterator[Expr]:
    """The triangle inequality, scaling and the bound by the dual. `stated` are the nearest premises."""
    levels: dict[tuple[Expr, ...], dict[_Norm, None]] = {}
    for part, binders in with_binders(link):
        if norm := _norm(part, work):
            ranges = tuple(Expr(b.head, (b.bound[0], *b.args[1:]), "all", b.bound) for b in binders)
            levels.setdefault(ranges, {})[norm] = None
    if not levels:
        return
    known = [norm for expr in stated for part in parts_of(expr) if (norm := _norm(part, work))]
    laws = _Laws(link, work)
    for ranges, own in levels.items():
        others = list(dict.fromkeys([*own, *known]))
        for norm in list(own)[:_MOST_NORMS]:
            orders = [relation(name, r"\ge", number(1)) for name in norm.blank.free if name.text in _ORDERS]
            steps = islice(laws.taken_apart(norm, norm.inside), _MOST_STEPS)
            for law in (*laws.dualities(norm, list(own)), *laws.triangles(norm, others), *steps):
                yield throughout(ranges, implies(orders, law))
