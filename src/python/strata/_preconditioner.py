"""Preconditioners on their own."""

import re
from typing import Any

from scipy.sparse.linalg import LinearOperator

from . import _native
from ._arrays import Array
from ._errors import ArgumentError
from ._matrix import Matrix, as_matrix, is_sparse
from ._operator import Operator
from ._settings import settings_text
from ._sparse import MatrixLike


class Snapshot(Operator):
    """An operator that keeps the values of its matrix until its own update."""

    def _begin(self, A: MatrixLike, options: dict[str, Any]) -> Matrix:
        self._matrix = matrix = as_matrix(A, options)
        self._owns_matrix = matrix is not A
        self.shape, self.dtype, self._home = matrix.shape, matrix.dtype, matrix._home
        return matrix

    def close(self) -> None:
        """Frees the memory now. Objects that were made from this one stay usable."""
        super().close()
        if self._owns_matrix:
            self._matrix.close()

    def update(self, A: MatrixLike | Array | None = None) -> None:
        """Takes new values, in any form that `Matrix.update` takes, and reuses the analysis.

        If it was made from a `Matrix`, that is not changed, and None takes its present values.
        """
        source = self._matrix
        if self._owns_matrix and not isinstance(A, Matrix):
            source.update(A)
        elif A is not None:
            if not (isinstance(A, tuple) or is_sparse(A)):
                raise ArgumentError(
                    "this was made from a Matrix: give a matrix, or update that one"
                )
            source = source._alike("the new matrix", A)
        self._handle.update(self._home.stream(), source._handle)


class Preconditioner(Snapshot, LinearOperator):  # type: ignore[misc]
    """M, as the `LinearOperator` that applies its inverse. Give it to any iterative solver as `M`.

    Args:
        A: A square matrix, as for `solve`.
        precond: The kind: "amg", "ilu", "ic", "dilu", "jacobi", "chebyshev", "schur" or "cpr"; or
            a complete factorization: "direct", "cholesky", "ldl" or "lu". The default is "amg",
            unless `settings` name one.
        settings: Settings as text.
        **options: The keywords of `Matrix` and of `Matrix.set_facts`, and the kind's settings, such as
            `fill=2`.
    """

    _handle: _native.Precond

    def __init__(
        self, A: MatrixLike, precond: str | None = None, *, settings: str = "", **options: Any
    ) -> None:
        matrix = self._begin(A, options)
        LinearOperator.__init__(self, self.dtype, self.shape)
        is_named = precond is not None or re.search(r"(?im)^[^#]*precond\s*=", settings)
        kind = precond if is_named else "amg"
        text = settings_text(settings, {"precond": kind, **options})
        self._handle = _native.Precond.create(matrix._handle, self._home.stream(), text)

    # SciPy's sums, products and transposes of operators call these.
    _matvec = _matmat = Operator.matvec
    _rmatvec = _rmatmat = Operator.rmatvec

    def dot(self, x: Any) -> Any:
        """The inverse of M times an array, or SciPy's product with a scalar or an operator."""
        if hasattr(x, "__dlpack__") and getattr(x, "ndim", 1) > 0:
            return self.apply(x)
        return LinearOperator.dot(self, x)

    @property
    def settings(self) -> str:
        """The text of the settings that make this M."""
        return self._handle.settings()

    def factors(self) -> tuple[Matrix, ...]:
        """Copies of L and U for ILU and DILU, where L's unit diagonal is implied; of L for IC."""
        sides = [True] if "precond=ic" in self.settings else [True, False]
        return tuple(Matrix._wrap(self._handle.factor(lower), self._home) for lower in sides)

    def inertia(self) -> tuple[int, int] | None:
        """The counts of A's negative and positive eigenvalues, from a complete factorization.

        None unless A is Hermitian and the factorization is accurate enough to be sure of them.
        """
        return self._handle.inertia()
