"""Bounds on each norm that a goal mentions by the others, and on its inner products by norms."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from evoproof.kernel.algebra import divide, minus, mul
from evoproof.kernel.arrays import inverse, matmul, outer, transpose
from evoproof.kernel.definedness import conditions, defined
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, ZERO, Term, make, subterms
from evoproof.language.types import Sort
from evoproof.search.forms.completing_squares import forms_in, plain_squares, under_the_root
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import is_root, parts
from evoproof.search.forms.words import (
    Word,
    bases,
    closed_atoms,
    identity,
    inner,
    is_square,
    letters,
    longest,
    tidied,
    weights,
)
from evoproof.search.methods.lemmas.gathering import Instance
from evoproof.search.methods.matrices.gauges import (
    EUCLIDEAN,
    FROBENIUS,
    SPECTRAL,
    Gauge,
    with_exponent,
    with_form,
)
from evoproof.search.methods.matrices.order import Order
from evoproof.search.methods.matrices.setting import Setting, cited, semidefinite

_MOST_OF_A_GAUGE = 8
_MOST_PRODUCTS = 120
_MOST_PIECES = 8
_MOST_BRANCHES = 8
_MOST_TRIES = 30
_MOST_WAYS = 3


class Product(NamedTuple):
    """Arrays with known norms. That at `place` is measured as the product is; -1 is for `outer`."""

    factors: Word
    place: int
    value: Term  # after rewriting


Way = tuple[tuple[Term, Product], ...]  # a linear combination


def plain_gauge(array: Term) -> Gauge:
    return EUCLIDEAN if array.sort is Sort.VECTOR else FROBENIUS


class Norms:
    """`measured` has the arrays under each kind of norm, those of the conclusion first."""

    def __init__(self, setting: Setting, order: Order) -> None:
        self.setting, self.order = setting, order
        self.measured: dict[Gauge, list[Term]] = {EUCLIDEAN: [], FROBENIUS: [], SPECTRAL: []}
        self._products: dict[tuple[Gauge, int], list[Product]] = {}
        for formula in (setting.show, *(each.formula for each in setting.comparisons)):
            self.read(formula)
        for letter in (*setting.present(Op.MATPOW), *setting.present(Op.INV)):
            is_ordered = any(order.matrix(each) is letter for each in order.known)
            if letter.args[0] in self.measured[SPECTRAL] and (letter.op is Op.MATPOW or is_ordered):
                self.note(SPECTRAL, letter)

    def note(self, gauge: Gauge, array: Term) -> None:
        known = self.measured.setdefault(gauge, [])
        value = tidied(self.setting.reduced(array))
        if value is not ZERO and len(known) < _MOST_OF_A_GAUGE:
            # The norm of a vector's negative has the same normal form.
            signs = (value, tidied(mul(minus(ZERO, ONE), value))) if gauge.exponent is None else (value,)
            signs = signs[:1] if gauge is SPECTRAL else signs
            if all(tidied(self.setting.reduced(other)) not in signs for other in known):
                known.append(array)
                self._products = {}

    def read(self, formula: Term, *, word_by_word: bool = False) -> None:
        """In what is multiplied out already, completing squares would find only accidents."""
        self.setting.oracle.effort.spend(5 * formula.size)
        for part in parts(formula):
            if part.op is Op.P_NORM:
                self.note(with_exponent(part.args[1]), part.args[0])
            elif part.op in (Op.SPECTRAL_NORM, Op.EIGMIN, Op.EIGMAX):
                self.note(SPECTRAL, part.args[0])
            elif is_root(part) and closed_atoms(part):
                self._read_root(part.args[0])
        for form in closed_atoms(*forms_in(formula)) if word_by_word else forms_in(formula):
            for array in plain_squares(form):
                self.note(plain_gauge(array), array)

    def _read_root(self, square: Term) -> None:
        if (array := under_the_root(square)) is not None:
            self.note(plain_gauge(array), array)
            return
        square = self.setting.rewritten(square)
        for each in self.order.known:
            for array in self.order.points(each, [square])[:1]:
                own = self.setting.rewritten(inner(array, matmul(each.formula.args[0], array)))
                if array.sort is Sort.VECTOR and factored(divide(own, square)).op is Op.NUM:
                    self.note(with_form(each), array)

    def _operators(self) -> list[Term]:
        """The matrices that may multiply: those with a known norm, and their transposes where such occur."""
        known = [m for m in (*self.measured[SPECTRAL], *self.measured[FROBENIUS]) if m.op is not Op.IDENTITY]
        stated = {*subterms(*self.setting.formulas)}
        turned = (m for m in known if not self.setting.is_symmetric(m))
        wanted = (
            m
            for m in turned
            if any(
                transpose(x) in stated for atom in weights(m) for x in letters(atom) if x.sort is Sort.MATRIX
            )
        )
        return list(dict.fromkeys([*known, *map(transpose, wanted)]))

    def _simple(self, gauge: Gauge) -> Iterator[Product]:
        arrays = self._operators() if gauge is SPECTRAL else list(self.measured[gauge])
        if gauge is FROBENIUS:
            arrays += map(transpose, self.measured[gauge])
        if gauge is SPECTRAL:
            arrays += {identity(m.kind.sizes[0]): None for m in arrays if is_square(m)}
            outers = {atom for m in self.measured[gauge] for atom in weights(m) if atom.op is Op.OUTER}
            pairs = product(self.measured[EUCLIDEAN], repeat=2) if outers else ()
            yield from (Product(pair, -1, self.setting.reduced(outer(*pair))) for pair in pairs)
        yield from (Product((array,), 0, self.setting.reduced(array)) for array in dict.fromkeys(arrays))

    def products(self, gauge: Gauge, most_letters: int) -> list[Product]:
        """The shortest first."""
        if (gauge, most_letters) in self._products:
            return self._products[gauge, most_letters]
        found = list(self._simple(gauge))
        operators = self._operators() if gauge in (EUCLIDEAN, FROBENIUS, SPECTRAL) else []
        seen = {each.value for each in found}
        repeated: list[Product] = []
        tries = 0
        for factors, place, value in found:
            if place < 0 or value is ZERO or factors[0].op is Op.IDENTITY or len(factors) > 3:
                continue
            for operator in operators if tries < _MOST_PRODUCTS else ():
                longer = []
                if operator.kind.sizes[1] == value.kind.sizes[0]:
                    longer.append(((operator, *factors), place + 1, (operator, value)))
                if gauge is FROBENIUS and operator.kind.sizes[0] == value.kind.sizes[1]:
                    longer.append(((*factors, operator), place, (value, operator)))
                for word, own, pair in longer:
                    tries += 1
                    self.setting.oracle.effort.spend(40 + 20 * len(weights(operator)) * len(weights(value)))
                    result = tidied(self.setting.reduced(matmul(*pair)))
                    # A product that shares its value may have a better bound, but extending it adds little.
                    if result is not ZERO and longest(result) <= most_letters:
                        (repeated if result in seen else found).append(Product(word, own, result))
                        seen.add(result)
        self._products[gauge, most_letters] = sorted(found + repeated, key=lambda each: len(each.factors))
        return self._products[gauge, most_letters]

    def _combinations(
        self, rest: Term, options: list[Product], most: int, tries: Iterator[int]
    ) -> Iterator[Way]:
        """Ways to make up an array of `most` products, by cancelling the atom that the fewest have."""
        if rest is ZERO or not most:
            yield from [()] if rest is ZERO and not most else ()
            return
        having = {atom: [each for each in options if atom in weights(each.value)] for atom in weights(rest)}
        atom = min(having, key=lambda atom: len(having[atom]))
        fitting = having[atom]
        if most == 1:
            fitting = [each for each in fitting if weights(each.value).keys() == having.keys()]
        for each, _ in zip(fitting[:_MOST_BRANCHES], tries, strict=False):
            self.setting.oracle.effort.spend(60 + 15 * len(weights(each.value)))
            weight = factored(divide(weights(rest)[atom], weights(each.value)[atom]))
            is_allowed = most == 1 or {*conditions(weight)} <= {*conditions(rest)}
            if is_allowed and self.setting.gathering.is_plain(defined(weight)):
                left = tidied(minus(rest, mul(weight, each.value)))
                others = [other for other in options if other is not each]
                for way in self._combinations(left, others, most - 1, tries):
                    yield ((weight, each), *way)

    def _ways(self, target: Term, options: list[Product]) -> list[Way]:
        """The shortest ones."""
        found: dict[frozenset[tuple[Term, Product]], Way] = {}
        for most in range(1, _MOST_PIECES + 1):
            ways = self._combinations(target, options, most, iter(range(_MOST_TRIES)))
            found |= {frozenset(way): way for way in islice(ways, 2 * _MOST_WAYS)}
            if len(found) >= _MOST_WAYS or any(len(way) < most - 1 for way in found.values()):
                break
        return list(found.values())[:_MOST_WAYS]

    def triangles(self) -> Iterator[Instance]:
        for gauge, arrays in list(self.measured.items()):
            targets = [tidied(self.setting.reduced(array)) for array in arrays]
            has_inverse = bool(self.setting.present(Op.INV))
            most = max(map(longest, targets), default=0) + (2 if has_inverse else 0)
            for array, target in zip(arrays, targets, strict=True):
                options = [
                    each
                    for each in self.products(gauge, most)
                    if each.value.kind is target.kind and each.factors != (array,)
                ]
                for way in self._ways(target, options):
                    yield from gauge.of_sum([(weight, _whole(each)) for weight, each in way])
                    for _, each in way:
                        yield from self._of_product(gauge, each)

    def _of_product(self, gauge: Gauge, each: Product) -> Iterator[Instance]:
        factors, place, _ = each
        if place < 0:
            yield from cited("the norm of an outer product", u=factors[0], x=factors[1])
            return
        operators = factors if gauge is SPECTRAL else factors[:place] + factors[place + 1 :]
        for operator in operators:
            if operator.op is Op.IDENTITY:
                yield from cited("the norm of the identity", A=operator)
            elif operator not in (*self.measured[SPECTRAL], *self.measured[FROBENIUS]):
                yield from cited("the norm of a transpose", X=transpose(operator))
        name = (
            "the Frobenius norm of a product"
            if gauge is FROBENIUS
            else "the spectral norm is submultiplicative"
        )
        done = factors[place]
        for operator in factors[place + 1 :]:
            yield from cited(name, X=done, Z=operator)
            done = matmul(done, operator)
        for operator in reversed(factors[:place]):
            if gauge is EUCLIDEAN:
                yield from cited("the spectral norm bounds a matrix's action", X=operator, x=done)
            else:
                yield from cited(name, X=operator, Z=done)
            done = matmul(operator, done)

    def of_matrices(self) -> Iterator[Instance]:
        """What ties the norm of a matrix to that of its Gram matrix, its base or its entries."""
        has_traces = bool(parts(*self.setting.formulas, ops=(Op.TRACE,)))
        for matrix in (*self.measured[FROBENIUS], *self.measured[SPECTRAL]) if has_traces else ():
            yield from cited("the spectral and the Frobenius norm", X=matrix)
        for matrix in self.measured[SPECTRAL]:
            if matrix.op is Op.INV:
                yield from cited("the eigenvalues of an inverse", A=matrix.args[0])
            if matrix.op is Op.MATPOW:
                base, k = matrix.args
                for c in bases(k, *self.setting.formulas) or [make(Op.SPECTRAL_NORM, [base])]:
                    yield from cited("the norm of a power", A=base, c=c, k=k)
            stated = {self.setting.reduced(other) for other in self.measured[SPECTRAL]}
            for own in (matrix, transpose(matrix)):
                gram = self.setting.reduced(matmul(transpose(own), own))
                if gram in stated or gram.op is Op.IDENTITY:
                    yield from cited("the norm of a Gram matrix", X=own)
                    yield from cited("the norm of a transpose", X=matrix)
                    yield from cited("the norm of the identity", A=gram) if gram.op is Op.IDENTITY else ()

    def inner_products(self, atoms: set[Term]) -> Iterator[Instance]:
        """The inequalities of Cauchy-Schwarz and Hölder, for pairs whose product has only these atoms."""

        def is_wanted(left: Term, right: Term) -> bool:
            if left.kind is not right.kind:
                return False
            self.setting.oracle.effort.spend(40 + 15 * len(weights(left)) * len(weights(right)))
            own = closed_atoms(self.setting.reduced(inner(left, right)))
            return bool(own) and atoms.issuperset(own)

        for gauge in (EUCLIDEAN, FROBENIUS):
            own = [atom for atom in atoms if (atom.op is Op.DOT) == (gauge is EUCLIDEAN)]
            most = max((len(letters(atom)) - 1 for atom in own), default=0)
            arrays = self.measured[gauge] if own else []
            for place, left in enumerate(arrays):
                for each in self.products(gauge, most):
                    is_mirror = len(each.factors) == 1 and each.factors[0] in arrays[: place + 1]
                    if not is_mirror and is_wanted(left, each.value):
                        yield from _cauchy_schwarz(left, _whole(each))
                        yield from self._of_product(gauge, each)
        vectors = [(g, x) for g, arrays in self.measured.items() if g.names == "xy" for x in arrays]
        for first, second in product(vectors, repeat=2):
            yield from (
                each
                for middle, facts in self._dual(*first, *second)
                if is_wanted(first[1], matmul(*middle, second[1]))
                for each in facts
            )

    def _dual(self, own: Gauge, x: Term, other: Gauge, y: Term) -> Iterator[tuple[Word, list[Instance]]]:
        """The matrices that may stand between two vectors so measured, each with the bound."""
        if x.kind is not y.kind:
            return
        if own.form is not None and other.form is not None:
            matrix = own.form.formula.args[0]
            if own == other and x.order < y.order:
                name = "the Cauchy-Schwarz inequality for a semidefinite form"
                yield (matrix,), cited(name, semidefinite(own.form), A=matrix, x=x, y=y)
            if (
                self.order.matrix(other.form) is self.setting.reduced(inverse(matrix))
                and matrix.op is not Op.INV
            ):
                yield (
                    (),
                    cited("the norms of a definite matrix and of its inverse are dual", A=matrix, x=x, y=y),
                )
        elif own.exponent is ONE and other.exponent is INFINITY:
            yield (), cited("the 1-norm and the maximum norm are dual", x=x, y=y)
        elif (
            own.exponent
            and other.exponent
            and own != other
            and INFINITY not in (own.exponent, other.exponent)
        ):
            yield (), cited("Hölder's inequality for vectors", p=own.exponent, q=other.exponent, x=x, y=y)


def _whole(each: Product) -> Term:
    return outer(*each.factors) if each.place < 0 else matmul(*each.factors)


def _cauchy_schwarz(left: Term, right: Term) -> list[Instance]:
    if left.sort is Sort.VECTOR:
        return cited("the Cauchy-Schwarz inequality", x=left, y=right)
    return cited("the Cauchy-Schwarz inequality for matrices", X=left, Y=right)


def not_negative(array: Term) -> list[Instance]:
    if array.sort is Sort.VECTOR:
        return cited("a squared norm is not negative", x=array)
    return cited("a squared Frobenius norm is not negative", X=array)
