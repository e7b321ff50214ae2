"""Z3's solutions as exact values."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from flint import fmpz_poly

from evoproof.kernel import numeric
from evoproof.kernel.algebra import add, power, scaled
from evoproof.kernel.numeric import NoValue
from evoproof.kernel.polynomials import Problem
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, ZERO, Term, make, number
from evoproof.language.types import Sort
from evoproof.search.sampling.landscape import fraction
from evoproof.search.sampling.points import Values


def values_in(model: Any, query: Problem, names: Iterable[Term], *, integers: bool) -> Values:
    """Z3 knows little about atoms other than names, so these values are only a guess."""
    # A whole atom is declared as k0, k1, ... and any other as x0, x1, ...
    declared = {str(decl): decl for decl in model.decls()}
    values = dict.fromkeys(names, ZERO)
    for place, atom in enumerate(query.atoms):
        key = f"k{place}" if integers and atom.sort is Sort.INT else f"x{place}"
        if atom in values and key in declared:
            with suppress(ValueError):  # more digits than a claim may have
                values[atom] = _from_z3(model[declared[key]])
    return values


def _from_z3(numeral: Any) -> Term:
    if not hasattr(numeral, "poly"):
        return number(Fraction(numeral.as_string()))
    approximate = numeral.approx(40).as_fraction()
    polynomial = fmpz_poly([int(coefficient.as_string()) for coefficient in numeral.poly()])
    candidates = []
    for factor, _ in polynomial.factor()[1]:
        weights = [int(c) for c in factor.coeffs()]
        if len(weights) == 3:
            c, b, a = weights
            spread = power(number(Fraction(b * b - 4 * a * c, 4 * a * a)), HALF)
            candidates += [add(number(Fraction(-b, 2 * a)), scaled(side, spread)) for side in (1, -1)]
        else:
            candidates += [make(Op.ROOT, map(number, weights), index) for index in range(1, len(weights))]

    def distance(candidate: Term) -> Fraction | float:
        try:
            return abs(fraction(numeric.value(candidate, {})) - approximate)  # type: ignore[no-any-return]
        except NoValue:
            return math.inf

    return min(candidates, key=distance)
