"""The kinds of norm, and the facts that hold of each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evoproof.kernel.algebra import add, mul
from evoproof.language.terms import INFINITY, ONE, Term
from evoproof.search.methods.lemmas.gathering import Instance
from evoproof.search.methods.matrices.setting import cited, semidefinite


class Gauge(NamedTuple):
    """A norm, by the names of its two facts. It may have an exponent, or be that of a semidefinite form."""

    triangle: str
    multiple: str
    names: str = "xy"
    exponent: Term | None = None
    form: Instance | None = None

    def _cited(self, name: str, *arrays: Term, **numbers: Term) -> list[Instance]:
        values = numbers | dict(zip(self.names, arrays, strict=False))
        if self.form is not None:
            return cited(name, semidefinite(self.form), A=self.form.formula.args[0], **values)
        if self.exponent is not None and self.exponent is not INFINITY:
            values["p"] = self.exponent
        return cited(name, **values)

    def of_sum(self, weighted: Sequence[tuple[Term, Term]]) -> Iterator[Instance]:
        """What bounds the norm of a linear combination."""
        (a, first), *others = weighted
        if not others and a is not ONE:
            yield from self._cited(self.multiple, first, a=a)
        for b, second in others:
            yield from self._cited(self.triangle, first, second, a=a, b=b)
            a, first = ONE, add(mul(a, first), mul(b, second))


EUCLIDEAN = Gauge("the triangle inequality", "the norm of a multiple")
SPECTRAL = Gauge("the triangle inequality for the spectral norm", "the spectral norm of a multiple", "XY")
FROBENIUS = Gauge("the triangle inequality for the Frobenius norm", "the Frobenius norm of a multiple", "XY")


def with_exponent(p: Term) -> Gauge:
    if p is INFINITY:
        return Gauge(
            "the triangle inequality for the maximum norm", "the maximum norm of a multiple", "xy", p
        )
    return Gauge("Minkowski's inequality", "the p-norm of a multiple", "xy", p)


def with_form(known: Instance) -> Gauge:
    names = "the triangle inequality for a semidefinite form", "a semidefinite form at a multiple"
    return Gauge(*names, form=known)
