"""A polynomial as weighted squares: Clarabel proposes Gram matrices, which are rounded and made exact."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import log2, sqrt
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from evoproof.kernel.errors import require
from evoproof.kernel.rings import Polynomial
from evoproof.search.forms.effort import Effort
from evoproof.search.sampling.conic import minimised

Matrix = Any  # a numpy array
Entry = tuple[int, int, int]  # block, row, column; block -1 holds the free multiples
_INSIDE = 2e-8  # a least eigenvalue above this survives rounding
_ROUNDS = 7


class Block(NamedTuple):
    """`weight` times any sum of squares of combinations of `basis`."""

    weight: Polynomial
    basis: list[Polynomial]


class Squares(NamedTuple):
    """Each (block, c, p) stands for c * weight * p^2 with c > 0; `multiples` go with the free polynomials."""

    squares: list[tuple[int, Any, Polynomial]]
    multiples: list[Any]


def price(blocks: Sequence[Block]) -> int:
    """The effort of one numerical solution."""
    sizes = [len(block.basis) * (len(block.basis) + 1) // 2 for block in blocks]
    return 3_000 + sum(60 * size + size**2 + size**3 // 1000 for size in sizes)


def decompose(
    target: Polynomial, blocks: list[Block], free: Sequence[Polynomial], effort: Effort, allowance: int
) -> Squares | None:
    """A zero of the target makes every solution singular; each round drops such directions."""
    pending = [blocks]
    for _ in range(_ROUNDS):
        if not pending:
            break
        blocks = _without_forced_zeros(target, pending.pop(), free)
        effort.spend(sum(4 * len(block.basis) ** 2 for block in blocks))
        if price(blocks) > allowance:
            break
        effort.spend(price(blocks))
        programme = _Programme(target, blocks, free)
        margin, matrices, multiples = programme.solved(effort.seconds_left)
        if margin > _INSIDE and (found := programme.rounded(margin, matrices, multiples, effort)):
            return found
        if margin > -1e-6:
            pending = programme.faces(matrices)[::-1]
    return None


def _without_forced_zeros(target: Polynomial, blocks: list[Block], free: Sequence[Polynomial]) -> list[Block]:
    """If only squares of one sign give a monomial that the target lacks, none of them can occur."""
    while True:
        sources: dict[Any, list[tuple[int, int, int]]] = {}
        mixed = {powers for polynomial in (target, *free) for powers in polynomial.monoms()}
        for place, (weight, basis) in enumerate(blocks):
            for j, b in enumerate(basis):
                weighted = weight * b
                for powers, coefficient in (weighted * b).terms():
                    sources.setdefault(powers, []).append((place, j, coefficient > 0))
                mixed.update(powers for a in basis[:j] for powers in (weighted * a).monoms())
        useless = {
            source[:2]
            for powers, group in sources.items()
            if powers not in mixed and len({source[2] for source in group}) == 1
            for source in group
        }
        if not useless:
            return blocks
        blocks = [
            Block(weight, [b for j, b in enumerate(basis) if (place, j) not in useless])
            for place, (weight, basis) in enumerate(blocks)
        ]


def kernel_complement(basis: Sequence[Polynomial], rows: list[list[Any]]) -> list[Polynomial]:
    """A basis of the combinations whose coefficients are orthogonal to each of these rational rows."""
    if not rows or not basis:
        return list(basis)
    reduced, rank = fmpq_mat(rows).rref()
    echelon = reduced.tolist()[:rank]
    pivots = [next(j for j, entry in enumerate(row) if entry) for row in echelon]
    return [
        b - sum(row[j] * basis[pivot] for row, pivot in zip(echelon, pivots, strict=True))
        for j, b in enumerate(basis)
        if j not in pivots
    ]


def _size(value: Any) -> float:
    return log2(abs(int(value.p))) - log2(int(value.q))


class _Programme:
    """Maximise the least eigenvalue of the Gram matrices, scaled to the target's coefficients."""

    def __init__(self, target: Polynomial, blocks: list[Block], free: Sequence[Polynomial]) -> None:
        self.target, self.free, self.blocks = target, free, blocks
        sizes = {powers: _size(coefficient) for powers, coefficient in target.terms()}
        typical = sorted(sizes.values())[len(sizes) // 2]

        def room(polynomial: Polynomial) -> float:
            """The binary logarithm of a multiple of the polynomial that is about as large as the target."""
            ratios = [max(sizes.get(p, typical), typical - 6) - _size(c) for p, c in polynomial.terms()]
            return sum(ratios) / len(ratios)

        self.scales = [[round(room(w * b * b) / 2) for b in basis] for w, basis in blocks]
        self.bases = [
            [b * fmpq(2) ** k for b, k in zip(block.basis, scales, strict=True)]
            for block, scales in zip(blocks, self.scales, strict=True)
        ]
        self.free_scales = [fmpq(2) ** round(room(polynomial)) for polynomial in free]
        self.columns: dict[Entry, Polynomial] = {
            (place, i, j): block.weight * basis[i] * basis[j] * (1 if i == j else 2)
            for place, (block, basis) in enumerate(zip(blocks, self.bases, strict=True))
            for j in range(len(basis))
            for i in range(j + 1)
        }
        self.columns |= {
            (-1, i, i): p * s for i, (p, s) in enumerate(zip(free, self.free_scales, strict=True))
        }
        self.matrix, self.right, self.rows = equations(target, list(self.columns.values()))

    def solved(self, seconds: float) -> tuple[float, list[Matrix], Matrix]:
        import numpy as np
        from scipy import sparse

        entries = [entry for entry in self.columns if entry[0] >= 0]
        count, width = len(entries), len(self.columns)
        diagonal = np.array([float(i == j) for _, i, j in entries])
        weights = sparse.diags(-np.where(diagonal > 0, 1, sqrt(2)), shape=(count, width))
        # The unknowns are the entries and then the margin, which is at most 1.
        constraints = sparse.bmat([[self.matrix, None], [None, [[1.0]]], [weights, diagonal[:, None]]], "csc")
        cones = len(self.right), 1, [len(basis) for basis in self.bases]
        right, costs = np.concatenate([self.right, [1], np.zeros(count)]), np.append(np.zeros(width), -1)
        solution = minimised(costs, constraints, right, cones, seconds)
        if solution is None or not np.abs(self.matrix @ solution[:-1] - self.right).max() < 1e-5:
            return -1, [], None
        matrices = [np.zeros((len(basis), len(basis))) for basis in self.bases]
        for (place, i, j), value in zip(entries, solution, strict=False):
            matrices[place][i, j] = matrices[place][j, i] = value
        return solution[-1], matrices, solution[count:-1]

    def faces(self, matrices: list[Matrix]) -> list[list[Block]]:
        """The bases without the directions in which the matrices vanish, cut at the two clearest gaps."""
        import numpy as np

        spectra = [np.linalg.eigh(matrix) for matrix in matrices]
        values = np.sort(np.concatenate([[1], *(np.clip(sizes, 1e-9, 1) for sizes, _ in spectra)]))
        gaps = np.where(values[:-1] < 1e-4, values[1:] / values[:-1], 0)
        return [
            [
                Block(
                    weight, kernel_complement(basis, _rational_rows(ways[:, sizes < cut].T / np.exp2(scales)))
                )
                for (weight, basis), scales, (sizes, ways) in zip(
                    self.blocks, self.scales, spectra, strict=True
                )
            ]
            for cut in (sqrt(values[i] * values[i + 1]) for i in np.argsort(-gaps)[:2] if gaps[i] > 8)
        ]

    def rounded(
        self, margin: float, matrices: list[Matrix], multiples: Matrix, effort: Effort
    ) -> Squares | None:
        """Round every entry, and restore the identity exactly by changing as few as there are equations."""
        guesses = [matrices[place][i, j] if place >= 0 else multiples[i] for place, i, j in self.columns]
        columns, first = list(self.columns.values()), max(1, round(-log2(margin)))
        pivots = independent_columns(self.matrix)
        for bits in (first + 2, first + 6, first + 14):
            effort.spend(20 * len(columns) + len(self.rows) ** 2)
            values = [fmpq(round(guess * 2**bits), 2**bits) for guess in guesses]
            rest = self.target - sum(value * column for value, column in zip(values, columns, strict=True))
            changes = exact_combination(rest, [columns[pivot] for pivot in pivots])
            if changes is None:
                return None
            for pivot, change in zip(pivots, changes, strict=True):
                values[pivot] += change
            if (squares := self._squares(dict(zip(self.columns, values, strict=True)))) is not None:
                return squares
        return None

    def _squares(self, gram: dict[Entry, Any]) -> Squares | None:
        """Complete the squares; None if a matrix is not positive semidefinite."""
        squares = []
        for place, basis in enumerate(self.bases):
            size = len(basis)
            rows = [[gram[place, min(i, j), max(i, j)] for j in range(size)] for i in range(size)]
            for i, row in enumerate(rows):
                if row[i] < 0 or (row[i] == 0 and any(row[i:])):
                    return None
                if row[i] > 0:
                    squares.append((place, 1 / row[i], sum(row[j] * basis[j] for j in range(i, size))))
                    for j in (j for j in range(i + 1, size) if row[j]):
                        ratio = row[j] / row[i]
                        rows[j][j:] = [a - ratio * b for a, b in zip(rows[j][j:], row[j:], strict=True)]
        return Squares(squares, [gram[-1, i, i] * scale for i, scale in enumerate(self.free_scales)])


def equations(target: Polynomial, columns: Sequence[Polynomial]) -> tuple[Matrix, Matrix, list[Any]]:
    """In floats, that a combination of the columns is the target: one row for each monomial, of size 1."""
    import numpy as np
    from scipy import sparse

    sizes = (_size(c) for polynomial in (target, *columns) for c in polynomial.coeffs())
    require(all(abs(size) < 900 for size in sizes), "squares: a coefficient is beyond floating point")
    rows: dict[Any, int] = {}
    entries = [
        (rows.setdefault(powers, len(rows)), place, float(coefficient))
        for place, column in enumerate([*columns, target])
        for powers, coefficient in column.terms()
    ]
    row, place, value = map(np.array, zip(*entries, strict=True))
    largest = np.zeros(len(rows))
    np.maximum.at(largest, row, np.abs(value))
    matrix = sparse.csc_matrix((value / largest[row], (row, place)))
    return matrix[:, :-1], matrix[:, -1].toarray().ravel(), list(rows)


def independent_columns(matrix: Matrix) -> list[int]:
    from scipy.linalg import qr

    triangle, order = qr(matrix.toarray(), mode="r", pivoting=True)
    return [int(place) for place, size in zip(order, triangle.diagonal(), strict=False) if abs(size) > 1e-10]


def exact_combination(target: Polynomial, columns: Sequence[Polynomial]) -> list[Any] | None:
    """Rational weights with which the columns add up to the target."""
    rows = {powers: None for polynomial in (target, *columns) for powers in polynomial.monoms()}
    places = {powers: row for row, powers in enumerate(rows)}
    matrix = fmpq_mat(len(rows), len(columns) + 1)
    for place, column in enumerate([*columns, target]):
        for powers, coefficient in column.terms():
            matrix[places[powers], place] = coefficient
    reduced, rank = matrix.rref()
    weights, pivot = [fmpq(0)] * len(columns), 0
    for row in range(rank):
        while not reduced[row, pivot]:
            pivot += 1
        if pivot == len(columns):
            return None
        weights[pivot] = reduced[row, len(columns)]
    return weights


def _rational_rows(directions: Matrix) -> list[list[Any]]:
    """The same row space in echelon form, with simple fractions for entries."""
    import numpy as np

    if not len(directions):
        return []
    from scipy.linalg import qr

    pivots = qr(directions, mode="r", pivoting=True)[1][: len(directions)]
    echelon = np.linalg.lstsq(directions[:, pivots], directions, rcond=None)[0]
    return [[_simple(entry) for entry in row] for row in echelon]


def _simple(value: float) -> Any:
    guesses = (Fraction(value).limit_denominator(most) for most in (1, 6, 36, 300, 10_000))
    guess = next(guess for guess in guesses if abs(guess - value) < max(2e-4, 5e-3 / guess.denominator))
    return fmpq(guess.numerator, guess.denominator)
