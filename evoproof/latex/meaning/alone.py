"""The types in a formula that has no paper round it. Where they are in doubt, it is refused."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from evoproof.language import Sort, Type
from evoproof.latex.context import phrases
from evoproof.latex.expressions.model import HOLE, Expr, Head, Unreadable, parts_of
from evoproof.latex.expressions.writing import written
from evoproof.latex.meaning.inference import Solver
from evoproof.latex.meaning.randomness import names_outside
from evoproof.latex.meaning.shapes import ARRAYS, Shape, is_bold, is_capital, is_greek
from evoproof.latex.meaning.symbols import spelling
from evoproof.latex.meaning.types import SHAPES, Types, counted_names, imaginary_names
from evoproof.latex.typesetting import GREEK

_SHAPES = {Sort.VECTOR: Shape.VECTOR, Sort.MATRIX: Shape.MATRIX, Sort.FORMULA: Shape.EVENT}
_SHAPES |= dict.fromkeys((Sort.ITEM, Sort.SET), Shape.THING)


def declared_spellings(exprs: Sequence[Expr], declared: Mapping[str, Type]) -> dict[str, str]:
    """The declared name that each symbol stands for: `x_2` is x_2 or x2, and `a_i` is a or a_seq."""
    found = {}
    for name in (part for expr in exprs for part in parts_of(expr) if part.head is Head.NAME):
        own = spelling(name.text)
        for spelt in (f"{own}_seq", re.sub(r"_(?=\d)", "", own), own):
            if spelt in declared and (declared[spelt].sort is Sort.FUNCTION) == bool(name.args):
                found[name.text] = spelt
    return found


def _check_names(names: Sequence[Expr], types: Types) -> None:
    for name in names:
        command = re.fullmatch(r"\\([a-zA-Z]+)", name.letter)
        if command and command[1] not in GREEK:
            raise Unreadable(f"{name.letter} has no meaning in a claim")
        is_part = name.text.startswith(f"{name.letter}_") and types.shapes[name.text] is Shape.SCALAR
        if is_part and types.shapes.get(name.letter) in ARRAYS:
            raise Unreadable(
                f"{written(name)} may be one of the coordinates of {name.letter};"
                " write the claim in claim syntax"
            )


def _check_matrices(
    exprs: Sequence[Expr], firm: Mapping[str, Shape], types: Types, declared: set[str]
) -> None:
    """A capital that nothing shows to be a number may be a matrix."""
    for part in (part for expr in exprs for part in parts_of(expr)):
        is_scaled = part.head is Head.TIMES and types.shape(part) in ARRAYS
        for name in parts_of(part) if is_scaled or part.head is Head.NORM else ():
            if (
                name.head is Head.NAME
                and is_capital(name)
                and name.text not in declared
                and not is_bold(name)
            ) and (name.text not in firm or (is_greek(name) and firm[name.text] is Shape.VECTOR)):
                raise Unreadable(
                    f"it is unclear whether {written(name)} is a number, a vector or a matrix; declare it"
                )


def _random_names(exprs: Sequence[Expr], declared: Mapping[str, Type], types: Types) -> set[str]:
    """Capitals are random where they occur only inside means and probabilities."""
    outside = {name.text for expr in exprs for name in names_outside(expr)}
    moments = [part for expr in exprs for part in parts_of(expr) if part.head is Head.MOMENT]
    inside = [name for moment in moments for name in parts_of(moment) if name.head is Head.NAME]
    unsaid = [
        name
        for name in inside
        if name.text not in declared and (name.text not in types.whole or name.letter in "XYZ")
    ]
    random = {text for text, kind in declared.items() if kind.random}
    averaged = {moment.args[0] for moment in moments}
    random |= {
        name.text for name in unsaid if is_capital(name) and (name.text not in outside or name in averaged)
    }
    random |= {name.text for name in inside if types.shapes[name.text] is Shape.EVENT}
    for moment in moments:
        lower = {
            name.text
            for name in unsaid
            if name.letter in ("x", "y", "z", r"\xi") and name.text in moment.symbols
        }
        is_doubtful = any(text not in outside and text.upper() not in random for text in lower)
        is_open = not any(kind.random for kind in declared.values()) and not moment.symbols <= declared.keys()
        if is_open and (is_doubtful or moment.symbols.isdisjoint(random)):
            raise Unreadable(f"what is random in {written(moment)} is unclear; declare it under random")
    for name in (name for expr in exprs for name in names_outside(expr)):
        if (
            name.calls
            and name.text not in declared
            and any(not arg.symbols.isdisjoint(random) for arg in name.args)
        ):
            raise Unreadable(
                f"{written(name)} may depend on the law of its argument, or on its value;"
                " declare it a function"
            )
    return random


def types_alone(shown: Sequence[Expr], assumed: Sequence[Expr], declared: Mapping[str, Type]) -> Types:
    """Raises Unreadable."""
    exprs = [*shown, *assumed]
    names = list(dict.fromkeys(part for expr in exprs for part in parts_of(expr) if part.head is Head.NAME))
    given = {text: declared[spelt] for text, spelt in declared_spellings(exprs, declared).items()}
    said = [
        (name.text, sort)
        for expr in assumed
        for part in parts_of(expr)
        for name, sort in phrases.formula_sorts(part)
        if name.head is Head.NAME
    ]
    shapes = {text: SHAPES[sort] for text, sort in said if sort in SHAPES}
    shapes |= {text: _SHAPES.get((kind.result or kind).sort, Shape.SCALAR) for text, kind in given.items()}
    solver = Solver(exprs, shapes)
    solver.from_use(lambda _: None)
    firm = dict(solver.shapes)
    solver.complete(lambda _: None, set(), set(), has_matrices=False)
    reals = {
        part.args[0].text
        for expr in assumed
        for part in parts_of(expr)
        if part.text == r"\in" and part.args[1].text.startswith("R")
    }
    whole = {text for text in counted_names(shown) - reals if text not in "xyz" and HOLE not in text}
    whole |= {text for text, sort in said if sort is phrases.Sort.INT and HOLE not in text}
    types = Types(
        solver.shapes, whole - given.keys() | {text for text, kind in given.items() if kind.sort is Sort.INT}
    )
    types.note_calls(exprs)
    _check_names(names, types)
    _check_matrices(exprs, firm, types, set(given))
    if imaginary_names(
        exprs, counted_names(exprs) | given.keys() | {i.text for name in names for i in name.indices}
    ):
        raise Unreadable("i in e^{i t} may be imaginary, and claims have only real numbers; declare it")
    if any(sort is phrases.Sort.COMPLEX for _, sort in said):
        raise Unreadable("claims have only real numbers, and no complex ones")
    types.random = _random_names(exprs, given, types)
    types.whole -= types.random - given.keys()
    return types
