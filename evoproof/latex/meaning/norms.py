"""What holds of every norm, at the vectors whose unknown norms a link takes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import permutations

from evoproof.latex.expressions.model import Expr, Head, joined, relation, throughout, with_binders
from evoproof.latex.meaning.shapes import Shape
from evoproof.latex.meaning.types import DUAL_NORMS, Types

_MOST = 5


def _terms(vector: Expr, sign: int = 1) -> Counter[Expr]:
    found = Counter[Expr]()
    if vector.head is Head.NEGATIVE:
        return _terms(vector.args[0], -sign)
    for term in vector.args if vector.head is Head.ADD else ():
        found.update(_terms(term, sign))
    return found or Counter({vector: sign})


def _cancel(*signed: tuple[Expr, int]) -> bool:
    total = Counter[Expr]()
    for vector, sign in signed:
        total.update(_terms(vector, sign))
    return not any(total.values())


def _inside(part: Expr, types: Types) -> tuple[Expr, bool] | None:
    """The vector of an unknown norm, and whether that is the dual one."""
    if part.head is Head.NORM and not part.text and not types.is_euclidean:
        found = part.args[0], False
    elif part.head is Head.BARS and part.text == "norm" and part.args[0].text.endswith(DUAL_NORMS):
        found = part.args[0].args[0], True
    else:
        return None
    return found if types.shape(found[0]) is Shape.VECTOR else None


def laws_of_norms(link: Expr, types: Types) -> Iterator[Expr]:
    """Symmetry, the triangle inequality, and that the dual norm bounds inner products."""
    levels: dict[tuple[Expr, ...], dict[Expr, tuple[Expr, bool]]] = {}
    for part, binders in with_binders(link):
        if inside := _inside(part, types):
            ranges = tuple(Expr(b.head, (b.bound[0], *b.args[1:]), "all", b.bound) for b in binders)
            levels.setdefault(ranges, {})[part] = inside
    for ranges, found in levels.items():
        norms = list(found)[:_MOST]
        for first, second in permutations(norms, 2):
            (u, is_dual), (v, is_other_dual) = found[first], found[second]
            if is_dual and not is_other_dual:
                size = Expr(Head.BARS, (Expr(Head.INNER, (u, v)),))
                yield throughout(ranges, relation(size, r"\le", Expr(Head.TIMES, (first, second))))
            if is_dual != is_other_dual:
                continue
            if _cancel((u, 1), (v, 1)):
                yield throughout(ranges, relation(first, r"\le", second))
            for third in norms[norms.index(second) + 1 :]:
                w, is_third_dual = found[third]
                is_triangle = any(_cancel((u, 1), (v, a), (w, b)) for a in (1, -1) for b in (1, -1))
                if is_triangle and is_third_dual == is_dual:
                    yield throughout(ranges, relation(first, r"\le", joined(Head.ADD, [second, third])))
