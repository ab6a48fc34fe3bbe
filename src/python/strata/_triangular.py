"""Triangular solves and level schedules."""

from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from . import _native
from ._arrays import Array
from ._matrix import as_matrix
from ._operator import Trans
from ._preconditioner import Snapshot
from ._solver import common_type_of
from ._sparse import MatrixLike


def _refuse_rest(options: dict[str, Any]) -> None:
    if options:
        raise TypeError(f"unexpected keyword argument {next(iter(options))!r}")


class TriangularSolver(Snapshot):
    """One triangle of a square matrix, analysed for any number of solves. The other is ignored.

    Args:
        A: A square matrix, as for `solve`.
        lower: Which triangle.
        unit_diagonal: Take the diagonal for 1, whatever is stored.
        **options: The keywords of `Matrix`.
    """

    _handle: _native.Sweep

    def __init__(
        self, A: MatrixLike, lower: bool = True, *, unit_diagonal: bool = False, **options: Any
    ) -> None:
        matrix = self._begin(A, options)
        _refuse_rest(options)
        self._handle = _native.Sweep.create(
            matrix._handle, self._home.stream(), bool(lower), bool(unit_diagonal)
        )

    def solve(self, b: Array, *, trans: Trans = "N") -> Array:
        """Solves with the triangle, its transpose ("T") or its conjugate transpose ("H")."""
        self._operand("b", b, self.shape[0])
        return self.apply(b, trans)


def solve_triangular(
    A: MatrixLike, b: Array, lower: bool = True, *, trans: Trans = "N", **options: Any
) -> Array:
    """One solve of a `TriangularSolver`, whose keywords it takes."""
    with TriangularSolver(common_type_of(A, b, options), lower, **options) as solver:
        return solver.solve(b, trans=trans)


class Levels(NamedTuple):
    """The rows of a triangle, grouped so that each depends only on earlier groups."""

    offsets: npt.NDArray[np.int32]
    """Level k has `rows[offsets[k]:offsets[k + 1]]`."""
    rows: npt.NDArray[np.int32]
    row_levels: npt.NDArray[np.int32]
    """The level of each row."""


def levels(A: MatrixLike, lower: bool = True, **options: Any) -> Levels:
    """The level schedule of one triangle, in NumPy's arrays. `options` are those of `Matrix`."""
    matrix = as_matrix(A, options)
    _refuse_rest(options)
    offsets, rows, row_levels = np.empty((3, matrix.shape[0] + 1), np.int32)
    stream = matrix._home.stream()
    count = _native.find_levels(matrix._handle, stream, bool(lower), offsets, rows, row_levels)
    return Levels(offsets[: count + 1], rows[:-1], row_levels[:-1])
