"""The matrices that are known to be semidefinite, and what their forms say of a goal's vectors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from evoproof.kernel.algebra import divide, minus, mul, negative
from evoproof.kernel.arrays import matmul
from evoproof.kernel.normal import bind, opened
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, Term, make
from evoproof.language.types import Sort
from evoproof.search.forms.completing_squares import squares
from evoproof.search.forms.shapes import parts
from evoproof.search.forms.words import closed_atoms, identity, letters, weights
from evoproof.search.methods.lemmas.gathering import Instance
from evoproof.search.methods.matrices.setting import Setting, cited, semidefinite

_MOST_KNOWN = 10
_MOST_POINTS = 6


def _shifted(matrix: Term, base: Term) -> tuple[Term, Term] | None:
    """Numbers a and c with matrix = a*base + c*identity, where a is a numeral."""
    own, unit = weights(base), identity(base.kind.sizes[0])
    lead = next((atom for atom in own if atom is not unit), None)
    if lead not in weights(matrix) or (ratio := divide(weights(matrix)[lead], own[lead])).op is not Op.NUM:
        return None
    rest = weights(minus(matrix, mul(ratio, base)))
    return (ratio, rest.get(unit, ZERO)) if rest.keys() <= {unit} else None


class Order:
    """`known` are instances `psd` or `pd`, and `bounds` what they say of eigenvalues."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.known = list(setting.orders)
        self.bounds: list[Instance] = []
        self._add(self._of_letters())
        self._add(self._of_inverses())
        self._add(self._of_eigenvalues())

    def _add(self, instances: Iterator[Instance]) -> None:
        for each in instances:
            is_new = all(each.formula is not other.formula for other in self.known)
            is_about_one = each.formula.op in (Op.PSD, Op.PD) and each.formula is not self.setting.show
            if is_new and is_about_one and len(self.known) < _MOST_KNOWN and self.setting.is_usable(each):
                self.known.append(each)

    def matrix(self, each: Instance) -> Term:
        return self.setting.reduced(each.formula.args[0])

    def _of_letters(self) -> Iterator[Instance]:
        for letter in self.setting.present(Op.MATPOW):
            yield from cited(
                "a power of a semidefinite matrix is semidefinite", A=letter.args[0], k=letter.args[1]
            )
        for letter in self.setting.present(Op.SUM):
            terms, (low, high) = bind(Op.FUN, *opened(letter)), letter.args[2:]
            if high.sort is not Sort.INFINITE and letter.kind.sizes[0] == letter.kind.sizes[1]:
                yield from cited("a sum of semidefinite matrices is semidefinite", M=terms, j=low, k=high)
        for letter in self.setting.present(Op.EXPECTATION):
            if letter.kind.sizes[0] == letter.kind.sizes[1]:
                yield from cited("the mean of a semidefinite matrix is semidefinite", R=letter.args[0])

    def _of_inverses(self) -> Iterator[Instance]:
        inverted = [letter.args[0] for letter in self.setting.present(Op.INV)]
        for matrix in inverted:
            name = "the inverse of a definite matrix is definite"
            is_stated = make(Op.PD, [matrix]) in self.setting.stated_orders
            definite = [] if is_stated else cited("an invertible semidefinite matrix is definite", A=matrix)
            yield from cited(name, *definite, A=matrix)
        pairs = [pair for a, b in combinations(inverted, 2) if a.kind is b.kind for pair in ((a, b), (b, a))]
        for matrix in inverted:
            unit = identity(matrix.kind.sizes[0])
            if unit in weights(matrix):
                pairs.append((mul(weights(matrix)[unit], unit), matrix))
            for each in self.setting.orders:
                if (shift := _shifted(self.matrix(each), matrix)) and shift[1] is not ZERO:
                    level = mul(divide(negative(shift[1]), shift[0]), unit)
                    pairs.append((level, matrix) if shift[0].value > 0 else (matrix, level))
            for eigenvalue in self._eigenvalues():
                if self.setting.reduced(eigenvalue.args[0]) is matrix:
                    level = mul(eigenvalue, unit)
                    pairs.append((level, matrix) if eigenvalue.op is Op.EIGMIN else (matrix, level))
        for smaller, larger in dict.fromkeys(pairs):
            yield from cited("inverting reverses the semidefinite order", A=smaller, B=larger)

    def _eigenvalues(self) -> list[Term]:
        return parts(*self.setting.formulas, ops=(Op.EIGMIN, Op.EIGMAX))

    def _of_eigenvalues(self) -> Iterator[Instance]:
        eigenvalues = self._eigenvalues()
        for norm in parts(*self.setting.formulas, ops=(Op.SPECTRAL_NORM,)):
            matrix = norm.args[0]
            shifts = (_shifted(self.matrix(each), self.setting.reduced(matrix)) for each in self.known)
            is_bounded = any(shift and shift[1] is not ZERO for shift in shifts)
            if is_bounded and self.setting.is_symmetric(matrix):
                eigenvalues += [make(op, [matrix]) for op in (Op.EIGMIN, Op.EIGMAX)]
                self.bounds += cited("the norm of a symmetric matrix", A=matrix)
        for matrix in dict.fromkeys(eigenvalue.args[0] for eigenvalue in eigenvalues):
            for each in self.known:
                if shift := _shifted(self.matrix(each), self.setting.reduced(matrix)):
                    name = f"a bound from {'below' if shift[0].value > 0 else 'above'} on all eigenvalues"
                    self.bounds += cited(name, A=matrix, c=divide(negative(shift[1]), shift[0]))
        for eigenvalue in dict.fromkeys(eigenvalues):
            both = cited("Rayleigh's bounds", A=eigenvalue.args[0])
            yield from (each for each in both if eigenvalue in parts(each.formula))

    def add_products(self) -> list[Instance]:
        """Those of matrices that commute, as A - mu*I and L*I - A do."""
        found = []
        for first, second in combinations(map(semidefinite, self.known), 2):
            a, b = first.formula.args[0], second.formula.args[0]
            if a.kind is b.kind and not weights(self.setting.reduced(minus(matmul(a, b), matmul(b, a)))):
                name = "a product of commuting semidefinite matrices is semidefinite"
                found += [each for each in cited(name, first, second, A=a, B=b) if each.formula.op is Op.PSD]
        return found

    def points(self, each: Instance, forms: Sequence[Term]) -> list[Term]:
        """The arrays at which the forms hold a matrix's own."""
        found = []
        for atom in weights(self.matrix(each)):
            if letters(atom) and atom.op is not Op.OUTER:
                for form in forms:
                    self.setting.oracle.effort.spend(100 + 40 * len(closed_atoms(form)))
                    found += squares(form, letters(atom), self.setting.reduced)
        return list(dict.fromkeys(found))

    def at(self, each: Instance, arrays: Sequence[Term]) -> Iterator[Instance]:
        matrix = each.formula.args[0]
        fitting = [array for array in dict.fromkeys(arrays) if array.kind.sizes[0] == matrix.kind.sizes[0]]
        for array in fitting[:_MOST_POINTS]:
            if array.sort is Sort.MATRIX:
                name = "a semidefinite form is not negative on matrices"
                yield from cited(name, semidefinite(each), A=matrix, X=array)
                continue
            yield from cited("a semidefinite form is not negative", semidefinite(each), A=matrix, x=array)
            if each.formula.op is Op.PD and self.setting.show.op is not Op.GE:
                yield from cited("a definite form is positive", each, A=matrix, x=array)

    def traces(self) -> Iterator[Instance]:
        if not parts(*self.setting.formulas, ops=(Op.TRACE,)):
            return
        known = list(map(semidefinite, self.known))
        for norm in parts(*self.setting.formulas, ops=(Op.SPECTRAL_NORM,))[:2] if known else ():
            known += cited("the norm bounds a Gram matrix", X=norm.args[0])
        for each in known:
            yield from self.at(each, [identity(each.formula.args[0].kind.sizes[0])])
        for first, second in combinations_with_replacement(known, 2):
            a, b = first.formula.args[0], second.formula.args[0]
            if a.kind is b.kind:
                yield from cited("the trace of a product of semidefinite matrices", first, second, A=a, B=b)
