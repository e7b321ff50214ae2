"""Questions about the inner products in a goal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement

from flint import fmpq, fmpq_mat

from evoproof.kernel.algebra import (
    add,
    divide,
    expand,
    factors,
    minus,
    mul,
    power,
    remembered,
    scaled,
    split,
    summands,
)
from evoproof.kernel.arrays import combination, dot
from evoproof.kernel.formulas import COMPARISONS, compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.kernel.rings import factorise, is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, make, number, ordered, substitute, subterms, variable
from evoproof.language.types import ARRAYS, Sort
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import coefficients, formulas_of, is_root, is_scalar, parts
from evoproof.search.forms.words import in_one_dimension, is_about_matrices

Combination = tuple[tuple[Term, Term], ...]  # weights and vectors


def vector_names(goal: Goal) -> list[Term]:
    return ordered(name for name in goal.free if name.sort is Sort.VECTOR)


def has_only_names(goal: Goal) -> bool:
    """Whether its vectors are names of one size, in nothing but inner products and equations."""
    kinds = set()
    for term in subterms(*formulas_of(goal)):
        if term.sort in ARRAYS:
            kinds.add(term.kind)
            is_name = term.op is Op.VAR and term in goal.free and not term.random
            if term.sort is Sort.MATRIX or not (is_name or term.op in (Op.ADD, Op.MUL, Op.ORIGIN)):
                return False
        elif term.op not in (Op.DOT, Op.SAME) and any(arg.sort in ARRAYS for arg in term.args):
            return False
    return len(kinds) == 1


def products(*terms: Term) -> list[Term]:
    return parts(*terms, ops=(Op.DOT,))


def on_a_line(goal: Goal) -> Goal | None:
    """The goal in one dimension, if its vectors and matrices are only names and it is then about numbers."""
    if is_about_matrices(goal.show):
        return in_one_dimension(goal)
    names = vector_names(goal)
    if (
        not names
        or not all(name in names or is_scalar(name) for name in goal.free)
        or not has_only_names(goal)
    ):
        return None
    reals = {name: variable(f"{name.value}.0") for name in names}
    values = {}
    for term in subterms(*formulas_of(goal)):
        if term.op is Op.DOT:
            values[term] = mul(*(reals[name] for name in term.args))
    for term in subterms(*formulas_of(goal)):
        if term.op is Op.SAME:
            weights = combination(term.args[0]).items()
            values[term] = compare(Op.EQ, add(*(mul(put(w, values), reals[name]) for name, w in weights)))
    return goal.put(values)


def total(weighted: Combination) -> Term:
    return add(*(mul(*pair) for pair in weighted))


def definition(formula: Term, name: Term) -> tuple[Term, Combination] | None:
    """`(a, value)` if the formula says that a*norm(name - value)^2 is 0."""
    square = make(Op.DOT, [name, name])
    if formula.op not in (Op.EQ, Op.GE) or square not in products(formula):
        return None
    linear = coefficients(formula.args[0], [atom for atom in products(formula) if name in atom.args])
    if linear is None or square not in linear[0]:
        return None
    size = linear[0].pop(square)
    if is_zero(size) or (formula.op is Op.GE and (size.op is not Op.NUM or size.value > 0)):
        return None
    value = tuple(
        (divide(weight, scaled(-2, size)), next(other for other in atom.args if other is not name))
        for atom, weight in linear[0].items()
    )
    gap = minus(name, total(value))
    return (size, value) if is_zero(minus(formula.args[0], mul(size, dot(gap, gap)))) else None


def definitions(goal: Goal) -> Iterator[tuple[Term, Term, Term, Combination]]:
    """Each hypothesis that fixes a name, with the name and its definition. The plainest come first."""
    found = (
        (formula, name, *fixed)
        for formula in goal.given
        for name in vector_names(goal)
        if (fixed := definition(formula, name))
    )
    yield from sorted(
        found, key=lambda item: (item[2].size, total(item[3]).size, item[1] not in goal.show.free)
    )


@remembered
def _linear_part(term: Term) -> tuple[tuple[tuple[Term, Term], ...], tuple[Term, ...]]:
    """The (weight, inner product) pairs that `term` adds up, and the subterms in which others hide."""
    if term.op is Op.DOT:
        return ((ONE, term),), ()
    if term.op is Op.ADD:
        inner = [_linear_part(part) for part in term.args]
        return sum((pairs for pairs, _ in inner), ()), sum((hidden for _, hidden in inner), ())
    for factor in factors(term) if term.op is Op.MUL else ():
        pairs, hidden = _linear_part(factor)
        if pairs:
            others = tuple(other for other in term.args if other is not factor)
            return tuple((mul(weight, *others), atom) for weight, atom in pairs), hidden + others
    return (), term.args


def forms(*terms: Term) -> list[tuple[tuple[Term, Term], ...]]:
    """Every largest linear combination of inner products within the terms."""
    found, pending = {}, list(terms)
    while pending:
        term = pending.pop()
        if term not in found and any(name.sort is Sort.VECTOR for name in term.free):
            found[term], hidden = _linear_part(term)
            pending += hidden
    return [pairs for pairs in found.values() if pairs]


def differences(goal: Goal) -> dict[Term, Combination]:
    """The fewest combinations `name + shift` through which the goal depends on its vectors."""
    names = vector_names(goal)
    rows: dict[tuple[int, Term, Term], list[Fraction]] = {}
    for place, pairs in enumerate(forms(*formulas_of(goal))):
        for weight, atom in pairs:
            for share, rest in map(split, summands(expand(weight))):
                for x, y in (atom.args, atom.args[::-1]):
                    rows.setdefault((place, rest, x), [Fraction(0)] * len(names))[names.index(y)] += share
    if not rows:
        return {}
    reduced, rank = fmpq_mat([[fmpq(*x.as_integer_ratio()) for x in row] for row in rows.values()]).rref()
    basis = {}
    for row in reduced.tolist()[:rank]:
        entries = [
            (number(Fraction(int(x.p), int(x.q))), name) for x, name in zip(row, names, strict=True) if x
        ]
        basis[entries[0][1]] = tuple(entries[1:])
    return basis


def _linear_factors(pairs: tuple[tuple[Term, Term], ...]) -> Iterator[tuple[Term, int]]:
    """The factors of a form on the line, those that are linear in its names written as vectors."""
    vectors = ordered({vector for _, atom in pairs for vector in atom.args})
    reals = {vector: variable(f"#{place:03}") for place, vector in enumerate(vectors)}
    names = {real: name for name, real in reals.items()}
    on_line = add(*(mul(weight, *(reals[name] for name in atom.args)) for weight, atom in pairs))
    for factor, count in factorise(on_line):
        linear = coefficients(factor, names)
        if linear is not None:
            vector = add(*(mul(weight, names[real]) for real, weight in linear[0].items()))
            yield (factor if vector is ZERO else vector), count


@remembered
def square_root(square: Term) -> Term | None:
    """A vector v with dot(v, v) equal to `square`, if one is found."""
    found = _linear_factors(_linear_part(square)[0])
    halves = [(factor, count) for factor, count in found if count % 2 == 0 or not factor.free]
    if [count for factor, count in halves if factor.sort is Sort.VECTOR] != [2]:
        return None
    root = mul(*(power(factor, number(Fraction(count, 2))) for factor, count in halves))
    return root if is_zero(minus(square, dot(root, root))) else None


def lengths(goal: Goal) -> list[Term]:
    """The roots that have inner products under them, inner ones first."""
    return [part for part in parts(*formulas_of(goal)) if is_root(part) and products(part)]


def mentioned(goal: Goal) -> list[Term]:
    """The vectors whose norm or inner product stands on its own somewhere in the goal."""
    roots = [square_root(root.args[0]) for root in lengths(goal)]
    plain = [formula for formula in formulas_of(goal) if formula.op in COMPARISONS]
    found = [factor for pairs in forms(*plain) for factor, _ in _linear_factors(pairs)]
    vectors = [vector for vector in [*roots, *found] if vector is not None and vector.sort is Sort.VECTOR]
    return list({dot(vector, vector): vector for vector in vectors}.values())


def in_terms_of(target: Term, vectors: Sequence[Term]) -> list[Term] | None:
    """The weights that make up `target` from independent `vectors`, if there are any."""
    columns = [combination(vector) for vector in (*vectors, target)]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [[column.get(name, ZERO) for column in columns] for name in names]
    for place in range(len(vectors)):
        rows[place:] = sorted(rows[place:], key=lambda row: (row[place] is ZERO, row[place].size))
        if place >= len(rows) or rows[place][place] is ZERO:
            return None
        pivot = [divide(entry, rows[place][place]) for entry in rows[place]]
        rows = [
            [factored(minus(a, mul(row[place], b))) for a, b in zip(row, pivot, strict=True)] for row in rows
        ]
        rows[place] = pivot
    return (
        None
        if any(row[-1] is not ZERO for row in rows[len(vectors) :])
        else [row[-1] for row in rows[: len(vectors)]]
    )


def pairs_in_basis(goal: Goal, preferred: Sequence[Term]) -> list[tuple[Term, Term]]:
    """With a basis taken from `preferred` where possible, the pairs whose inner products the goal needs."""
    names = vector_names(goal)
    basis: list[Term] = []
    for vector in (*preferred, *names):
        if len(basis) < len(names) and in_terms_of(vector, basis) is None:
            basis.append(vector)
    weights = {name: in_terms_of(name, basis) or [ZERO] * len(basis) for name in names}
    hidden = dict.fromkeys(lengths(goal), variable("#"))
    outer = forms(*(substitute(formula, hidden) for formula in formulas_of(goal)))

    def share(form: tuple[tuple[Term, Term], ...], i: int, j: int) -> Term:
        ways = ((w, x, y) for w, atom in form for x, y in (atom.args, atom.args[::-1]))
        return add(*(mul(w, weights[x][i], weights[y][j]) for w, x, y in ways))

    places = combinations_with_replacement(range(len(basis)), 2)
    return [(basis[i], basis[j]) for i, j in places if not all(is_zero(share(form, i, j)) for form in outer)]
