"""Show that a homogeneous polynomial is not negative where its variables are not.

Ordering the variables and substituting their differences moves zeros on the diagonal into corners, and often
leaves no negative coefficient. The few that remain can be absorbed in squares.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, pairwise, permutations
from math import factorial
from typing import Any, NamedTuple

from evoproof.kernel.errors import ProofError
from evoproof.kernel.rings import Polynomial
from evoproof.search.forms.effort import Effort
from evoproof.search.methods.squares.gram import Block, decompose, price
from evoproof.search.methods.squares.system import EFFORT_FOR_A_TERM, variables

_MOST_DEPTH = 7
_MOST_SEARCH = 150_000
_PAIRS_FOR_A_TERM = 8


class Leaf(NamedTuple):
    """The polynomial is `plain`, whose coefficients are positive, plus each weight times a square."""

    plain: Polynomial
    squares: Sequence[tuple[Polynomial, Polynomial]] = ()


class Split(NamedTuple):
    """For each ordering of some variables, the largest first, a tree in their differences."""

    orderings: dict[tuple[int, ...], Leaf | Split]


Tree = Leaf | Split


class Negative(ProofError):
    """The polynomial takes a negative value."""


def monomials(context: Any, places: Sequence[int], degree: int) -> Iterator[Polynomial]:
    for chosen in combinations_with_replacement(places, degree) if degree >= 0 else ():
        yield context.term(1, [chosen.count(place) for place in range(context.nvars())])


def differences(polynomial: Polynomial, ordering: Sequence[int]) -> Polynomial:
    """In new variables: each is now its excess over the next in the ordering."""
    values = list(polynomial.context().gens())
    for place, smaller in reversed(list(pairwise(ordering))):
        values[place] += values[smaller]
    return polynomial.compose(*values)


def size(tree: Tree) -> int:
    if isinstance(tree, Split):
        return sum(map(size, tree.orderings.values()))
    return len(tree.plain) + sum(len(base) for _, base in tree.squares)


class Orthant:
    """`allowance` bounds the effort of writing the certificate, and `solving` that of a numerical step."""

    def __init__(self, effort: Effort, allowance: int, solving: int) -> None:
        self._effort, self._allowance, self._solving = effort, allowance, solving
        self._known: dict[tuple[str, int, int], Tree | None] = {}
        self._stop = 0

    def tree(self, polynomial: Polynomial) -> Tree | None:
        """Raises Negative. Cells are all split alike before any is solved, which finds most false goals."""
        self._stop = self._effort.spent + min(self._allowance // 4, _MOST_SEARCH)
        found = self._tree(polynomial, _MOST_DEPTH, -1)
        if self._solving and (found is None or size(found) * EFFORT_FOR_A_TERM > 2 * self._solving):
            self._stop = self._effort.spent + 4 * self._solving
            found = self._tree(polynomial, 3, 3) or found
        self._allowance -= size(found) * EFFORT_FOR_A_TERM if found else 0
        return found if self._allowance >= 0 else None

    def _tree(self, polynomial: Polynomial, depth: int, solve_from: int) -> Tree | None:
        key = str(polynomial), depth, solve_from
        if key not in self._known:
            self._effort.spend(20 + 3 * len(polynomial))
            self._known[key] = self._new_tree(polynomial, depth, solve_from)
        return self._known[key]

    def _new_tree(self, polynomial: Polynomial, depth: int, solve_from: int) -> Tree | None:
        negative = [powers for powers, coefficient in polynomial.terms() if coefficient < 0]
        if not negative:
            return Leaf(polynomial)
        _require_plausible(polynomial)
        if self._effort.spent > self._stop:
            return None
        centred = sum(polynomial.coeffs()) == 0
        if depth <= solve_from and not centred and (leaf := self._absorbed(polynomial, negative)):
            return leaf
        places = variables(polynomial)
        orderings: dict[tuple[int, ...], Tree] = {}
        written = factorial(len(places)) * len(polynomial) * EFFORT_FOR_A_TERM
        if depth == 0 or written > self._allowance:
            return self._absorbed(polynomial, negative) if centred and depth <= solve_from else None
        cells = {ordering: differences(polynomial, ordering) for ordering in permutations(places)}
        self._effort.spend(sum(15 * len(cell) for cell in cells.values()))
        for cell in cells.values():
            _require_plausible(cell)
        total = 0
        for ordering, cell in cells.items():
            if (tree := self._tree(cell, depth - 1, solve_from)) is None:
                return None
            orderings[ordering], total = tree, total + size(tree)
            if total * EFFORT_FOR_A_TERM > self._allowance:
                return None
        return Split(orderings)

    def _absorbed(self, polynomial: Polynomial, negative: list[Any]) -> Leaf | None:
        context = polynomial.context()
        for blocks in (_pairs(polynomial, negative), _all_squares(polynomial)):
            if not blocks or price(blocks) > 4 * self._solving:
                continue
            touched = {(w * b * b).monoms()[0] for w, basis in blocks for b in basis} | {*negative}
            touched |= {(w * a * b).monoms()[0] for w, basis in blocks for a in basis for b in basis}
            target = context.from_dict({p: c for p, c in polynomial.terms() if p in touched})
            blocks += [Block(context.term(1, p), [context.constant(1)]) for p, c in target.terms() if c > 0]
            if found := decompose(target, blocks, (), self._effort, self._solving):
                squares = [(c * blocks[place].weight, base) for place, c, base in found.squares]
                plain = sum(
                    (weight * base**2 for weight, base in squares if len(base) == 1), polynomial - target
                )
                return Leaf(plain, [square for square in squares if len(square[1]) > 1])
        return None


def _require_plausible(polynomial: Polynomial) -> None:
    """Near a corner or an edge the extreme monomials decide the sign, and at the centre their sum."""
    terms = list(polynomial.terms())
    count = polynomial.context().nvars()
    extremes = (
        pick(terms, key=lambda term: term[0][place:] + term[0][:place])
        for place in range(count)
        for pick in (min, max)
    )
    if terms and (sum(polynomial.coeffs()) < 0 or any(coefficient < 0 for _, coefficient in extremes)):
        raise Negative


def _pairs(polynomial: Polynomial, negative: list[Any]) -> list[Block]:
    """For each negative term, squares of binomials whose outer terms are positive terms nearby."""
    context, blocks = polynomial.context(), []
    positive = {powers: c for powers, c in polynomial.terms() if c > 0}
    for middle in negative:
        mirrored = ((p, tuple(2 * m - k for m, k in zip(middle, p, strict=True))) for p in positive)
        pairs = sorted(
            (pair for pair in mirrored if pair[1] in positive and pair[0] < pair[1]),
            key=lambda pair: -positive[pair[0]] * positive[pair[1]],
        )
        if not pairs:
            return []
        for pair in pairs[:_PAIRS_FOR_A_TERM]:
            common = list(map(min, *pair))
            halves = ([(k - c) // 2 for k, c in zip(powers, common, strict=True)] for powers in pair)
            blocks.append(Block(context.term(1, common), [context.term(1, half) for half in halves]))
    return blocks


def _all_squares(polynomial: Polynomial) -> list[Block]:
    """One block for each pattern of odd exponents, within the polynomial's range of exponents."""
    context = polynomial.context()
    groups: dict[tuple[int, ...], list[Polynomial]] = {}
    ranges = [(min(column), max(column)) for column in zip(*polynomial.monoms(), strict=True)]
    for square in monomials(context, variables(polynomial), int(polynomial.total_degree())):
        powers = square.monoms()[0]
        if all(low <= k <= high for k, (low, high) in zip(powers, ranges, strict=True)):
            groups.setdefault(tuple(k % 2 for k in powers), []).append(
                context.term(1, [k // 2 for k in powers])
            )
    return [Block(context.term(1, odd), basis) for odd, basis in groups.items() if basis[1:]]
