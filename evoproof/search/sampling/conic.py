"""Conic programmes in floating point. A solution is only a suggestion."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

Array = Any


def minimised(
    costs: Array, matrix: Array, right: Array, cones: tuple[int, int, Sequence[int]], seconds: float
) -> Array | None:
    """The last iterate towards the cheapest x for which `right - matrix @ x` lies in the cones.

    `cones` counts the rows that are 0, then those that are not negative, and then has the size of each
    semidefinite matrix. That is given by the columns of its upper triangle, times sqrt(2) off the diagonal.
    """
    import clarabel
    import numpy as np
    from scipy import sparse

    zeros, signs, sizes = cones
    listed = [clarabel.ZeroConeT(zeros), clarabel.NonnegativeConeT(signs)]
    listed += [clarabel.PSDTriangleConeT(n) if n > 1 else clarabel.NonnegativeConeT(1) for n in sizes if n]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, 40
    settings.time_limit = max(seconds, 0.01)
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
    quadratic = sparse.csc_matrix((len(costs), len(costs)))
    try:
        solver = clarabel.DefaultSolver(quadratic, costs, sparse.csc_matrix(matrix), right, listed, settings)
        return np.array(solver.solve().x)
    except BaseException as failure:
        # A numerical breakdown inside Clarabel arrives as a Rust panic, which is not an Exception.
        if type(failure).__name__ != "PanicException":
            raise
        return None
