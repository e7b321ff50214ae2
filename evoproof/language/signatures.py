"""The type of an operator's value, given those of its arguments."""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NoReturn

from evoproof.errors import ProofError
from evoproof.language.operators import Op
from evoproof.language.types import (
    ARRAYS,
    FORMULA,
    INT,
    NUMBERS,
    REAL,
    Size,
    Sort,
    Type,
    function_type,
    parse_signature,
    type_of,
)

_LINEAR = NUMBERS | ARRAYS
_VALUES = _LINEAR | {Sort.ITEM, Sort.SET, Sort.FORMULA}
_CONDITIONS = (Sort.FORMULA, Sort.SIGMA)
_WORDS = {Sort.REAL: "a number", Sort.INT: "a number", Sort.ITEM: "an item", Sort.INFINITE: "inf"}


class IllTyped(ProofError):
    """An operator cannot take these arguments. `place` is that of the one to blame, if there is one."""

    def __init__(self, problem: str, place: int | None = None) -> None:
        super().__init__(problem)
        self.place = place


def described(kind: Type) -> str:
    return _WORDS.get(kind.sort) or f"a {'function ' if kind.parameters else ''}{kind}"


def _refuse(place: int, wanted: str) -> NoReturn:
    raise IllTyped(f"expected {wanted}", place)


def fits(wanted: Type, given: Type, sizes: dict[Size, Size] | None = None) -> bool:
    """Whether a value of type `given` can stand for one of type `wanted`. Being whole is left to the kernel.

    With `sizes`, the named sizes of `wanted` are variables, whose values are recorded there.
    """
    if wanted.sort in NUMBERS:
        return given.sort in NUMBERS
    if wanted.sort is not given.sort:
        return False
    if wanted.result and given.result:
        own = wanted.parameters or tuple(REAL for _ in given.parameters)
        theirs = given.parameters or tuple(REAL for _ in own)
        if len(own) != len(theirs) or any(
            a is not INT and b is INT for a, b in zip(own, theirs, strict=True)
        ):
            return False
        if wanted.result is INT and given.result is not INT:
            return False
        return all(
            fits(a, b, sizes) for a, b in zip((*own, wanted.result), (*theirs, given.result), strict=True)
        )
    if sizes is None:
        return wanted.sizes == given.sizes
    pairs = zip(wanted.sizes, given.sizes, strict=True)
    return all(
        (size if isinstance(size, int) else sizes.setdefault(size, other)) == other for size, other in pairs
    )


@cache
def signatures_of(op: Op) -> list[Type]:
    return [parse_signature(source) for source in op.record.signatures.split(" | ") if source]


def _by_signatures(op: Op, kinds: tuple[Type, ...]) -> Type:
    failures = []
    for signature in signatures_of(op):
        wanted = signature.parameters
        if op.record.is_variadic:
            wanted += wanted[-1:] * (len(kinds) - len(wanted))
        if len(wanted) != len(kinds):
            continue
        sizes: dict[Size, Size] = {}
        place = next((i for i, kind in enumerate(kinds) if not fits(wanted[i], kind, sizes)), None)
        if place is not None:
            failures.append((place, wanted[place].with_sizes(dict.fromkeys("mn", "") | sizes)))
        elif op.record.keeps_whole and {*kinds} <= {INT, FORMULA}:
            return INT
        else:
            return (signature.result or signature).with_sizes(sizes)
    if not failures:
        count = len(signatures_of(op)[0].parameters)
        raise IllTyped(f"{op} takes {count} argument(s), not {len(kinds)}")
    place, kind = max(failures, key=lambda failure: failure[0])
    _refuse(place, described(kind))


def _common(kinds: tuple[Type, ...]) -> Type:
    """Of a sum."""
    wanted = next((kind for kind in kinds if kind.sort in ARRAYS), REAL)
    for place, kind in enumerate(kinds):
        if not fits(wanted, kind):
            _refuse(place, described(wanted))
    return INT if {*kinds} == {INT} else wanted


def _multiple(kinds: tuple[Type, ...]) -> Type:
    """Of a product of numbers, and at most one vector or matrix."""
    array = next((place for place, kind in enumerate(kinds) if kind.sort in ARRAYS), None)
    for place, kind in enumerate(kinds):
        if place != array and kind.sort not in NUMBERS:
            _refuse(place, "a number")
    return _common(kinds) if array is None else kinds[array]


def _matrix_product(kinds: tuple[Type, ...]) -> Type:
    for place, (left, right) in enumerate(pairwise(kinds), 1):
        if left.sort is not Sort.MATRIX:
            _refuse(place, "a number")
        if right.sort not in ARRAYS or right.sizes[0] != left.sizes[1]:
            _refuse(place, f"a vector or a matrix that fits a {left}")
    if len(kinds) < 2:
        raise IllTyped("a product of matrices has two factors or more")
    return type_of(kinds[-1].sort, (kinds[0].sizes[0], *kinds[-1].sizes[1:]))


def _value_of_call(kinds: tuple[Type, ...]) -> Type:
    function, *arguments = kinds
    if function.result is None or not arguments:
        raise IllTyped("only a declared function takes arguments")
    wanted = function.parameters or [REAL for _ in arguments]
    if len(wanted) != len(arguments):
        raise IllTyped(f"a function {function} takes {len(wanted)} argument(s), not {len(arguments)}")
    for place, (parameter, kind) in enumerate(zip(wanted, arguments, strict=True), 1):
        if not fits(parameter, kind):
            _refuse(place, described(parameter))
    return function.result


def _of_moment(op: Op, kinds: tuple[Type, ...]) -> Type:
    body, *conditions = kinds
    is_normal = op in (Op.CONDITIONAL, Op.MEAN)
    if len(conditions) > 1 or (op is Op.CONDITIONAL and not conditions):
        raise IllTyped(f"{op} takes one argument, and perhaps a condition after |")
    if conditions and conditions[0].sort not in ((Sort.SIGMA,) if is_normal else _CONDITIONS):
        _refuse(1, "a formula, a sigma or a random value")
    if op is Op.PROBABILITY:
        return REAL if body is FORMULA else _refuse(0, "a formula")
    if body.sort in ARRAYS and op is not Op.VARIANCE:
        return body
    return REAL if body.sort in NUMBERS else _refuse(0, "a number")


def _check_range(op: Op, index: Type, limits: list[Type]) -> None:
    is_total = op in (Op.SUM, Op.PROD)
    if op in (Op.FUN, Op.EVERY, Op.SOME):
        is_right = not limits
    elif op in (Op.EVENTUALLY, Op.ASYMPTOTICALLY):
        is_right = not limits and index.sort in NUMBERS
    elif op in (Op.INTEGRAL, Op.LIM, Op.DIFF):
        is_right = index is REAL and len(limits) == (2 if op is Op.INTEGRAL else 1)
    elif len(limits) == 2:
        is_right = index is INT or (index is REAL and not is_total)
    elif limits:
        is_right = len(limits) == 1 and index.sort is Sort.ITEM and limits[0].sort is Sort.SET
    else:
        is_right = not is_total
    is_factor = op in (Op.EVERY, Op.SOME) and index.sort is Sort.FUNCTION  # that of an O-term
    if not is_right or not (is_factor or index.sort in _VALUES - {Sort.FORMULA}):
        raise IllTyped(f"{op} cannot run through that range with a name of type {index}")
    for place, limit in enumerate(limits if index.sort in NUMBERS else (), 2):
        may_be_infinite = op not in (Op.PROD, Op.DIFF) and not (op is Op.SUM and place == 2)
        if limit.sort not in NUMBERS and not (limit.sort is Sort.INFINITE and may_be_infinite):
            _refuse(place, "a number")


def _of_binder(op: Op, kinds: tuple[Type, ...]) -> Type:
    if len(kinds) < 2:
        raise IllTyped(f"{op} takes a body and a name")
    body, index, *limits = kinds
    _check_range(op, index, limits)
    if op in (Op.ALL, Op.EXISTS, Op.EVERY, Op.SOME, Op.EVENTUALLY, Op.ASYMPTOTICALLY):
        return FORMULA if body is FORMULA else _refuse(0, "a formula")
    if op is Op.FUN:
        return function_type((index,), body) if body.sort in _VALUES | {Sort.SIGMA} else _refuse(0, "a value")
    if body.sort in ARRAYS and op in (Op.SUM, Op.INTEGRAL):
        return body
    return REAL if body.sort in NUMBERS else _refuse(0, "a number")


def _of_information(op: Op, kinds: tuple[Type, ...]) -> Type:
    """Of the operators that take random values of any type."""
    values = kinds
    if op is Op.KNOWN:
        if len(kinds) != 2 or kinds[1].sort is not Sort.SIGMA:
            raise IllTyped("write known(X, G) for a sigma G")
        values = kinds[:1]
    if op is Op.INDEPENDENT and len(kinds) == 1:
        return FORMULA if len(kinds[0].parameters) == 1 else _refuse(0, "a sequence, or several values")
    for place, kind in enumerate(values):
        if kind.sort not in _VALUES | {Sort.SIGMA, Sort.FUNCTION}:
            _refuse(place, "a random value")
    return type_of(Sort.SIGMA) if op is Op.SIGMA else FORMULA


@lru_cache(maxsize=1 << 14)
def result_type(op: Op, kinds: tuple[Type, ...], value: Any) -> Type:
    """Raises IllTyped. No type here is random."""
    if op.record.signatures:
        return _by_signatures(op, kinds)
    if op.record.binds:
        return _of_binder(op, kinds)
    match op, len(kinds):
        case Op.ORIGIN, 0 if len(value) in (1, 2):
            return type_of(Sort.VECTOR if len(value) == 1 else Sort.MATRIX, value)
        case Op.IDENTITY, 0 if len(value) == 1:
            return type_of(Sort.MATRIX, value * 2)
        case Op.DIMENSION, 0 if len(value) == 1:
            return INT
        case _, 0:
            pass
        case Op.ADD, _:
            return _common(kinds)
        case Op.MUL, _:
            return _multiple(kinds)
        case Op.MATMUL, _:
            return _matrix_product(kinds)
        case Op.VECTOR, count if _common(kinds).sort in NUMBERS:
            return type_of(Sort.VECTOR, (count,))
        case Op.MATRIX, count if _common(kinds).sort is Sort.VECTOR:
            return type_of(Sort.MATRIX, (count, *kinds[0].sizes))
        case Op.VECTOR | Op.MATRIX, _:
            _refuse(0, "a number" if op is Op.VECTOR else "a row such as vector(1, 0)")
        case Op.APPLY, _:
            return _value_of_call(kinds)
        case Op.CHAIN, count if count == len(value) + 1:
            for place, (relation, sides) in enumerate(zip(value, pairwise(kinds), strict=True)):
                try:
                    _by_signatures(relation, sides)
                except IllTyped as error:
                    raise IllTyped(str(error), place + (error.place or 0)) from None
            return FORMULA
        case Op.DEFINED, 1:
            return FORMULA
        case Op.EXPECTATION | Op.VARIANCE | Op.PROBABILITY | Op.CONDITIONAL | Op.MEAN, _:
            return _of_moment(op, kinds)
        case Op.SIGMA | Op.KNOWN | Op.INDEPENDENT, _:
            return _of_information(op, kinds)
    raise IllTyped(f"{op} cannot take {len(kinds)} argument(s)")
