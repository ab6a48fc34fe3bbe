"""A sparse solve that PyTorch can differentiate.

If A x = b and g is the gradient of a loss in x, then one adjoint solve, A^H y = g, gives both
gradients: y in b, and -y[i] conj(x[j]) in each stored entry (i, j) (Giles 2008).
"""

from typing import Any

import torch

from ._arrays import value_type
from ._errors import ArgumentError
from ._matrix import Matrix, as_matrix
from ._solver import Solver
from ._sparse import MatrixLike, SparseArrays, sparse_arrays

__all__ = ["solve"]


class _System:
    """One A, and a solver that may since have been given other values."""

    def __init__(self, arrays: SparseArrays, solver: Solver, is_loaded: bool) -> None:
        self._arrays, self._solver = arrays, solver
        self._updates = solver.matrix._updates if is_loaded else None

    def solve(self, b: torch.Tensor, adjoint: bool) -> torch.Tensor:
        matrix = self._solver.matrix
        if matrix._updates != self._updates:
            matrix.update(Matrix(self._arrays, dtype=matrix.dtype, device=matrix.device))
            self._updates = matrix._updates
        return self._solver.solve(b, trans="H" if adjoint else "N")

    def positions(self) -> tuple[torch.Tensor, torch.Tensor]:
        arrays = self._arrays
        if arrays.is_coo:
            return arrays.rows, arrays.columns
        rows = torch.repeat_interleave(arrays.rows.diff(), output_size=len(arrays.columns))
        return rows, arrays.columns


class _Solve(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(
        context: Any, values: torch.Tensor, b: torch.Tensor, system: _System, adjoint: bool
    ) -> torch.Tensor:
        x = system.solve(b, adjoint).to(b.dtype)
        context.save_for_backward(values, x)
        context.system, context.adjoint = system, adjoint
        return x

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        """It is made of differentiable steps, so second derivatives work too."""
        values, x = context.saved_tensors
        y = _Solve.apply(values, gradient, context.system, not context.adjoint)
        if not context.needs_input_grad[0]:
            return None, y, None, None
        rows, columns = context.system.positions()
        left, right = (x, y) if context.adjoint else (y, x)
        products = -left[rows] * right[columns].conj()
        return products.sum(1) if x.ndim == 2 else products, y, None, None


def solve(
    A: MatrixLike, b: torch.Tensor, *, solver: Solver | None = None, **options: Any
) -> torch.Tensor:
    """Solves A x = b, differentiably in b and in A's stored values.

    The backward pass is one adjoint solve on the same set-up. Gradients are as accurate as `rtol`
    makes the two solves.

    Args:
        A: A sparse tensor, or the CSR tensors `(values, columns, offsets)`.
        b: A vector, or a block with a right side in each column.
        solver: One that was made for this pattern. It is given A's values and keeps its analysis,
            which saves most of the set-up in a loop.
        **options: Facts and settings for a new solver, as for `strata.Solver`.
    """
    arrays = sparse_arrays(A, options.pop("shape", None))
    for name, value in ("A", arrays.values), ("b", b):
        if not isinstance(value, torch.Tensor):
            raise TypeError(f"{name} holds a {type(value).__name__}, not a tensor")
    dtype = value_type(arrays.dtype, arrays.library.dtype(b))
    own_type = getattr(torch, dtype.name)
    values = arrays.values.to(own_type)
    if solver is None:
        matrix = as_matrix(arrays, options := {"dtype": dtype, **options})
        system = _System(arrays, Solver(matrix, **options), is_loaded=True)
    elif options:
        raise ArgumentError(f"give a solver or options for one, not both: {', '.join(options)}")
    else:
        system = _System(arrays, solver, is_loaded=False)
    return _Solve.apply(values, b.to(own_type), system, False)
