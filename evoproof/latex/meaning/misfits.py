"""Mend guessed shapes that leave formulas without a meaning."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from evoproof.latex.expressions.model import EQUALS, ORDERS, Expr, Head
from evoproof.latex.meaning.shapes import ARRAYS, Shape, is_bold, is_capital, remaining_factors, shape_of

_WRONG, _ODD, _UNUSUAL = 4, 2, 1
_MOST_MENDED = 12
_MOST_IN_PAIRS = 5

Change = dict[str, Shape]


def _cost(part: Expr, shapes: Mapping[str, Shape]) -> int:
    """How badly the shapes of its operands suit this operation."""
    found = [shape_of(arg, shapes.get) for arg in part.args]
    known = {shape for shape in found if shape}
    are_numbers = known <= {Shape.SCALAR}
    match part.head:
        case Head.RELATION if part.text in ORDERS:
            return 0 if are_numbers else _ODD if len(known) == 1 and Shape.THING not in known else _WRONG
        case Head.RELATION if "prec" in part.text or "succ" in part.text:
            return 0 if known <= {Shape.MATRIX} else _ODD
        case Head.ADD | Head.RELATION if part.head is Head.ADD or part.text in EQUALS:
            return _WRONG if len(known) > 1 else 0
        case Head.TIMES if Shape.THING not in known:
            left = remaining_factors([shape or Shape.SCALAR for shape in found])
            if left[:2] == [Shape.VECTOR, Shape.ROW] or left[:1] == [Shape.ROW]:
                left = left[1 + left.index(Shape.ROW) :]
            return 0 if left == [Shape.VECTOR] or set(left) <= {Shape.MATRIX} else _WRONG
        case Head.POWER | Head.DIVIDE:
            is_bad_base = part.head is Head.POWER and found[0] in (Shape.VECTOR, Shape.ROW)
            return _WRONG if is_bad_base or found[1] not in (None, Shape.SCALAR) else 0
        case Head.FUNCTION if part.text in ("trace", "det"):
            return 0 if known == {Shape.MATRIX} else _WRONG
        case Head.FUNCTION if part.text == "sqrt" and Shape.VECTOR in known:
            return _ODD
        case Head.FUNCTION | Head.BARS | Head.GROWTH if part.text != "norm":
            return _UNUSUAL if known & set(ARRAYS) else 0
        case Head.RANGED:
            return 0 if set(found[1:]) <= {None, Shape.SCALAR} else _WRONG
        case Head.INNER:
            return 0 if known <= {Shape.VECTOR} else _ODD if known == {Shape.MATRIX} else _WRONG
        case Head.NORM:
            return _WRONG if are_numbers else _ODD if part.text == "F" and Shape.MATRIX not in known else 0
        case Head.TRANSPOSE:
            return (_ODD if part.text else _WRONG) if are_numbers else 0
        case Head.GRADIENT:
            is_of_vector = shape_of(part.args[0].arguments[0], shapes.get) is Shape.VECTOR
            return 0 if are_numbers and is_of_vector else _ODD
    return 0


def _oddity(name: Expr, shape: Shape) -> int:
    if shape is Shape.SCALAR:
        return 0
    if shape is Shape.MATRIX:
        return 0 if is_capital(name) else _WRONG
    return _ODD if shape is Shape.ROW else _UNUSUAL if is_capital(name) else 0


class _Mender:
    def __init__(
        self, parts: Sequence[Expr], shapes: dict[str, Shape], declared: Mapping[str, Shape]
    ) -> None:
        self.shapes, self.declared = shapes, declared
        self.names = {part.text: part for part in parts if part.head is Head.NAME}
        self.costs = {part: _cost(part, shapes) for part in parts if part.args and part.head is not Head.NAME}

    def _may_be_an_entry(self, name: Expr) -> bool:
        """Whether it is an array with as many indices added as that has dimensions."""
        return any(
            len(name.args) - len(array.args) == {Shape.VECTOR: 1, Shape.MATRIX: 2}.get(self.shapes[text])
            for text, array in self.names.items()
            if array.letter == name.letter and is_bold(array) and text in self.shapes
        )

    def _options(self, text: str) -> list[Shape]:
        """What is declared or set in bold as an array never becomes a number, but its entries may."""
        shape, said = self.shapes.get(text), self.declared.get(text)
        if shape is Shape.THING:
            return [Shape.SCALAR, Shape.VECTOR]
        if shape in (None, Shape.EVENT) or said in (Shape.SCALAR, Shape.MATRIX):
            return []
        is_array = is_bold(self.names[text]) and not self._may_be_an_entry(self.names[text])
        options = [Shape.ROW] if said else [*ARRAYS] if is_array else [Shape.SCALAR, *ARRAYS]
        return [option for option in options if option is not shape]

    def _changes(self, misfit: Expr, frozen: Collection[str]) -> Iterator[list[Change]]:
        """One symbol or all of one letter; failing that, two of those."""
        singles: list[Change] = []
        texts = sorted(text for text in misfit.symbols if text in self.names and text not in frozen)
        for text in texts:
            letter, shape = self.names[text].letter, self.shapes.get(text)
            alike = [
                t for t, name in self.names.items() if name.letter == letter and self.shapes.get(t) is shape
            ]
            for option in self._options(text):
                singles.append({text: option})
                family = {
                    t: option for t in alike if letter and t not in frozen and option in self._options(t)
                }
                singles += [family] if len(family) > 1 else []
        yield singles
        if len(texts) <= _MOST_IN_PAIRS:
            yield [one | other for one, other in combinations(singles, 2) if one.keys().isdisjoint(other)]

    def _gain(self, change: Change, misfit: Expr) -> int:
        """An array becomes a number only if that spoils nothing."""
        shapes = self.shapes | change
        if _cost(misfit, shapes) >= self.costs[misfit]:
            return 0
        touched = [part for part in self.costs if not part.symbols.isdisjoint(change)]
        gain = sum(self.costs[part] for part in touched)
        gain += sum(
            _oddity(self.names[text], self.shapes[text]) - _oddity(self.names[text], shape)
            for text, shape in change.items()
        )
        for part in touched:
            cost = _cost(part, shapes)
            gain -= cost
            if gain <= 0 or (Shape.SCALAR in change.values() and cost > max(self.costs[part], _UNUSUAL)):
                return 0
        return gain

    def mend(self, frozen: Collection[str]) -> None:
        misfits = sorted(
            (part for part, cost in self.costs.items() if cost == _WRONG), key=lambda p: len(p.symbols)
        )
        for misfit in misfits[:_MOST_MENDED]:
            for changes in self._changes(misfit, frozen):
                gains = [self._gain(change, misfit) for change in changes] if self.costs[misfit] else []
                if max(gains, default=0) > _UNUSUAL:
                    change = changes[gains.index(max(gains))]
                    self.shapes |= change
                    self.costs |= {
                        p: _cost(p, self.shapes) for p in self.costs if not p.symbols.isdisjoint(change)
                    }
                    break


def mend(
    parts: Sequence[Expr], shapes: dict[str, Shape], declared: Mapping[str, Shape], frozen: Collection[str]
) -> None:
    """Change `shapes` wherever another choice for a symbol or two makes more of the `parts` meaningful."""
    _Mender(parts, shapes, declared).mend(frozen)
