"""Which names are vectors, random or whole, as far as the notation shows it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from evoproof.language.operators import BINDERS, GROWTH, MOMENTS
from evoproof.language.printing import text
from evoproof.language.terms import Term, free_names, ordered, substitute, subterms, variable
from evoproof.language.types import Sort
from evoproof.latex.notation import FUNCTION_LETTERS
from evoproof.latex.syntax import letter_of
from evoproof.latex.old_tex import Unreadable
from evoproof.latex.typesetting import GREEK, typeset

_SPELT = {"+": " plus ", "-": " minus ", "/": " over ", "*": " times ", "^": " sup ", ".": "p", "'": "p"}


def _letter(term: Term) -> str:
    name = term.args[0] if term.op == "apply" else term
    return letter_of(name.value) if name.op == "var" else ""


def is_vector(term: Term, declared: Mapping[str, Sort]) -> bool:
    """Whether a declaration or a bold letter shows it."""
    if term.op == "var":
        is_bold = "bf" in term.value.split("_")[1:2]
        return term.sort is Sort.REAL and (is_bold or declared.get(term.value) is Sort.VECTOR)
    return term.op in ("add", "neg", "mul", "div") and any(is_vector(arg, declared) for arg in term.args)


def _possible_matrices(factor: Term) -> Iterator[Term]:
    """The capitals in a factor, except where only a number can stand."""
    if factor.op in ("var", "apply"):
        yield from [factor.args[0] if factor.args else factor] * _letter(factor)[:1].isupper()
    elif factor.op in ("add", "neg", "mul", "sqrt", "exp", "div", "pow", "sum", "prod"):
        for arg in factor.args[: None if factor.op in ("add", "mul") else 1]:
            yield from _possible_matrices(arg)


class _Vectors:
    """Spreads "is a vector" from norms and inner products down to the names."""

    def __init__(
        self, formulas: Sequence[Term], declared: Mapping[str, Sort], letters: frozenset[str]
    ) -> None:
        self.declared = declared
        self.found = {name for name in free_names(formulas) if is_vector(name, declared)}
        parts = list(subterms(*formulas))
        places = [arg for term in parts if term.op in ("norm", "dot") for arg in term.args]
        arguments = (arg for term in parts if term.op == "apply" for arg in term.args[1:])
        places += [arg for arg in arguments if any(_letter(name) in letters for name in arg.free)]
        # Plain cases first, so that they settle which factor of a product is the vector.
        for is_final in (False, True):
            for place in places:
                self.mark(place, is_final)
        for term in parts:
            is_named = self.found and any(_letter(side) in letters for side in term.args)
            if term.op == "eq" and (is_named or any(map(self.holds, term.args))):
                for side in term.args:
                    self.mark(side, True)

    def holds(self, term: Term) -> bool:
        return term in self.found or (
            term.op in ("add", "neg", "mul", "div") and any(map(self.holds, term.args))
        )

    def mark(self, term: Term, is_final: bool) -> None:
        if term.op in ("add", "neg", "div", "sum"):
            for arg in term.args[: 1 if term.op in ("div", "sum") else None]:
                self.mark(arg, is_final)
        elif term.op == "mul":
            if is_final:
                self.mark(self.vector_factor(term), True)
        elif term.op in ("var", "apply"):
            letter = _letter(term)
            is_capital = letter[:1].isupper() and (not letter[1:] or (letter in GREEK and term.op == "var"))
            if is_capital and term.value not in self.declared:
                raise Unreadable(
                    f"{typeset(term)} in a norm or inner product may be a matrix; declare it a vector"
                )
            self.found.add(term)

    def vector_factor(self, product: Term) -> Term:
        *scalars, last = product.args
        known = [factor for factor in product.args if self.holds(factor)]
        vector = known[0] if known else last
        for name in (n for f in product.args if f is not vector for n in _possible_matrices(f)):
            if name.value not in self.declared:
                raise Unreadable(
                    f"whether {typeset(name)} in {typeset(product)} is a number or a matrix is unclear;"
                    " declare it if it is a number"
                )
        is_doubtful = any(
            name.value not in self.declared and _letter(name) not in {*GREEK, *"abcthnkL"}
            for name in free_names(scalars)
        )
        if known[1:] or (is_doubtful and not known):
            raise Unreadable(
                f"which factors of {typeset(product)} are numbers is unclear; declare the vectors,"
                r" or write \langle x, y \rangle"
            )
        return vector


def with_vectors(
    formulas: Sequence[Term], declared: Mapping[str, Sort], letters: frozenset[str]
) -> tuple[list[Term], set[str]]:
    """The formulas and their vectors' names. A function to or from vectors, which claims lack, gives way to
    one name for each of its values. The paper uses `letters` for vectors elsewhere."""
    vectors = _Vectors(formulas, declared, letters)
    parts = list(subterms(*formulas))
    functions = {term.args[0] for term in vectors.found if term.op == "apply"}
    values = [term for term in parts if term.op == "apply"]
    vectors.found |= {term for term in values if term.args[0] in functions}
    functions |= {term.args[0] for term in values if any(map(vectors.holds, term.args[1:]))}
    indices = {term.args[1] for term in parts if term.op in BINDERS}
    taken = {name.value for name in free_names(formulas)}
    names = {}
    for term in values:
        if term.args[0] in functions:
            name = "_".join(re.findall(r"\w+", "".join(_SPELT.get(c, c) for c in text(term))))
            if name in taken or not indices.isdisjoint(term.free) or term.args[0].value in declared:
                raise Unreadable(f"claims have no sequences or functions of vectors, such as {typeset(term)}")
            taken.add(name)
            names[term] = variable(name)
    _check_coordinates(formulas, vectors.found | functions, declared)
    return [substitute(formula, names) for formula in formulas], {
        names.get(v, v).value for v in vectors.found
    }


def _check_coordinates(formulas: Sequence[Term], vectors: set[Term], declared: Mapping[str, Sort]) -> None:
    stems = {vector.value for vector in vectors if vector.op == "var" and vector.sort is not Sort.FUNCTION}
    for name in free_names(formulas):
        stem = re.sub(r"_(seq|\d+|[a-z])$", "", name.value)
        if stem in stems and name not in vectors and declared.get(name.value, Sort.VECTOR) is Sort.VECTOR:
            raise Unreadable(
                f"claims have no coordinates of vectors such as {stem}; use norms and inner products"
            )


def may_be_random(name: Term, moment: Term, declared: Mapping[str, Sort]) -> bool:
    """Whether a name beside an expectation may be one of its random variables."""
    if name.value in declared:
        return declared[name.value] is Sort.RANDOM
    return _letter(name) in ("X", "Y", "Z", "W", "xi") or (_letter(name).isupper() and name in moment.free)


def random_names(formulas: Sequence[Term], declared: Mapping[str, Sort]) -> set[str]:
    """Capital letters are random where they occur only inside E, Var or Pr, or where nothing else can be."""
    found = {name for name, sort in declared.items() if sort is Sort.RANDOM}
    outside = set(subterms(*formulas, opaque=MOMENTS))
    moments = [term for term in subterms(*formulas) if term.op in MOMENTS]
    for moment in moments:
        parts = list(subterms(moment))
        for term in parts:
            if term.op in ("norm", "dot") or (term.op == "apply" and _letter(term).isupper()):
                raise Unreadable(
                    f"{typeset(term)} may be random, and claims have no random sequences or vectors"
                )
        capitals = [
            name
            for name in ordered(moment.free)
            if name.value not in declared and name.sort is Sort.REAL and _letter(name)[:1].isupper()
        ]
        found |= {name.value for name in capitals if name not in outside or moment.args[0] is name}
    for moment in moments:
        doubtful = any(
            _letter(name) in ("x", "y", "z", "xi") and name not in outside and name.value.upper() not in found
            for name in moment.free
        )
        is_open = Sort.RANDOM not in declared.values() and (
            not declared or any(name.value not in declared for name in moment.free)
        )
        if is_open and (doubtful or found.isdisjoint(name.value for name in moment.free)):
            raise Unreadable(f"what is random in {typeset(moment)} is unclear; declare it under random")
    for term in subterms(*formulas):
        is_operator = term.op == "apply" and _letter(term) not in FUNCTION_LETTERS
        if (
            is_operator
            and term.args[0].value not in declared
            and any(name.value in found for name in term.free)
        ):
            raise Unreadable(
                f"{typeset(term)} may depend on the law and not the value; write it with E, Var and Pr"
            )
    return found


def is_count(term: Term, declared: Mapping[str, Sort]) -> bool:
    """Whether a limit of a sum is whole once `whole_names` are."""
    if term.op == "var":
        return (
            declared.get(term.value, Sort.REAL if _letter(term) in ("x", "y", "z") else Sort.INT) is Sort.INT
        )
    if term.op in ("add", "neg") or (term.op == "mul" and len(term.free) == 1):
        return all(is_count(arg, declared) for arg in term.args)
    return term.sort is Sort.INT or term.op in ("floor", "ceil", "inf")


def whole_names(formulas: Sequence[Term]) -> set[str]:
    """The names that count something: in the limits of sums, in factorials and in binomials."""

    def counted(term: Term) -> Iterator[Term]:
        if term.op == "var":
            yield term
        elif term.op in ("add", "neg") or (term.op == "mul" and len(term.free) == 1):
            for arg in term.args:
                yield from counted(arg)

    places = [
        arg
        for term in subterms(*formulas)
        if term.op in BINDERS or term.op in ("factorial", "binomial", "harmonic")
        for arg in term.args[2 * (term.op in BINDERS) :]
    ]
    return {name.value for place in places for name in counted(place) if _letter(name) not in "xyz"}


def growing_name(formulas: Sequence[Term]) -> str | None:
    """The limit of the growth rates, where their notation leaves no doubt."""
    rates = [term for term in subterms(*formulas) if term.op in GROWTH]
    if not rates:
        return None
    names = [name for name in free_names(rates) if name.sort is not Sort.FUNCTION]
    if len(names) > 1 or not names or names[0].value not in ("n", "N", "m", "k", "T", "d"):
        raise Unreadable(
            'which name grows while the others stay fixed is unclear; say it with limit = "n", or --limit n'
        )
    return str(names[0].value)
