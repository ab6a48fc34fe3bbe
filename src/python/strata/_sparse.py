"""Sparse matrices of other libraries, as the CSR or COO arrays that they are made of."""

import operator
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse

from . import _native
from ._arrays import TYPES, Array, DType, Library, is_from, library_of
from ._devices import device_name
from ._errors import ArgumentError

MatrixLike = Any
"""A matrix, sparse or dense, of SciPy, NumPy, CuPy or PyTorch; JAX's BCSR or BCOO; a `Matrix`; or
the CSR arrays `(values, columns, offsets)`."""


@dataclass
class SparseArrays:
    shape: tuple[int, ...]
    values: Array
    columns: Array
    rows: Array
    """Row offsets for CSR, and row indices for COO."""
    is_coo: bool = False
    block_size: int = 1

    def __post_init__(self) -> None:
        if len(self.shape) != 2:
            raise ArgumentError(f"A has shape {tuple(self.shape)}, which is not a matrix's")
        self.library: Library = library_of(self.values)

    @property
    def dtype(self) -> DType:
        return self.library.dtype(self.library.adopt(self.values))

    def _indices(self) -> list[Any]:
        """The two index arrays, in one width."""
        adopted = []
        for array in self.rows, self.columns:
            library = library_of(array)
            if library.device != self.library.device:
                raise ArgumentError(
                    f"A's values are on {device_name(self.library.device)}, but its indices are on "
                    f"{device_name(library.device)}"
                )
            adopted.append((library, library.adopt(array)))
        types = [library.dtype(array) for library, array in adopted if 0 not in array.shape]
        if any(dtype.kind not in "iu" for dtype in types):
            raise TypeError(f"A's indices are {' and '.join(map(str, types))}, not integers")
        width = np.int32 if all(np.can_cast(dtype, np.int32) for dtype in types) else np.int64
        return [library.lend(array, np.dtype(width)) for library, array in adopted]

    def to_native(self, context: _native.Context, dtype: DType) -> _native.Matrix:
        rows, columns = self._indices()
        values = self.library.lend(self.library.adopt(self.values), dtype)
        shape = self.shape[0] // self.block_size, self.shape[1] // self.block_size
        stream, tag = self.library.stream(), TYPES[dtype]
        if self.is_coo:
            return _native.Matrix.from_coo(context, stream, tag, shape, rows, columns, values)
        return _native.Matrix.from_csr(
            context, stream, tag, shape, self.block_size, rows, columns, values
        )


def _from_scipy_or_cupy(a: Any) -> SparseArrays:
    """Formats other than CSR and COO keep their order of values where the import allows it."""
    if a.format == "bsr" and a.blocksize[0] == a.blocksize[1]:
        return SparseArrays(a.shape, a.data, a.indices, a.indptr, block_size=a.blocksize[0])
    if a.format == "csr":
        return SparseArrays(a.shape, a.data[: a.nnz], a.indices[: a.nnz], a.indptr)
    a = a.tocoo()
    return SparseArrays(a.shape, a.data, a.col, a.row, is_coo=True)


def _from_torch(a: Any) -> SparseArrays:
    """The values stay in the autograd graph."""
    torch = sys.modules["torch"]
    if a.ndim != 2 or (a.layout != torch.strided and a.dense_dim() > 0):
        raise ArgumentError(f"A has shape {tuple(a.shape)}, and is no matrix of scalars")
    if a.layout == torch.sparse_csr:
        return SparseArrays(a.shape, a.values(), a.col_indices(), a.crow_indices())
    a = a.to_sparse_coo().coalesce()
    return SparseArrays(a.shape, a.values(), a.indices()[1], a.indices()[0], is_coo=True)


def _from_tuple(arrays: tuple[Array, ...], shape: tuple[int, int] | None) -> SparseArrays:
    if len(arrays) != 3:
        raise ArgumentError(f"A is a tuple of {len(arrays)}, not (values, columns, offsets)")
    values, columns, offsets = arrays
    lengths = [library_of(array).adopt(array).shape for array in arrays]
    rows = lengths[2][0] - 1 if len(lengths[2]) == 1 else -1
    if rows < 0 or len(lengths[0]) != 1 or lengths[0] != lengths[1]:
        raise ArgumentError(
            "A's values, columns and offsets have shapes {}, {} and {}".format(*map(tuple, lengths))
        )
    extents = (rows, rows) if shape is None else tuple(map(operator.index, shape))
    if extents[:1] != (rows,):
        raise ArgumentError(f"shape is {shape}, but A's offsets are those of {rows} rows")
    return SparseArrays(extents, values, columns, offsets)


def sparse_arrays(a: MatrixLike, shape: tuple[int, int] | None = None) -> SparseArrays:
    if isinstance(a, tuple):
        return _from_tuple(a, shape)
    if shape is not None:
        raise ArgumentError("shape goes only with a tuple of CSR arrays")
    if scipy.sparse.issparse(a) or is_from("cupyx.scipy.sparse", "spmatrix", a):
        return _from_scipy_or_cupy(a)
    if is_from("torch", "Tensor", a):
        return _from_torch(a)
    if is_from("jax.experimental.sparse", "BCOO", a) and a.n_sparse == a.ndim == 2:
        # Padding has indices past the end.
        kept = (a.indices[:, 0] < a.shape[0]) & (a.indices[:, 1] < a.shape[1])
        rows, columns = a.indices[kept].T
        return SparseArrays(a.shape, a.data[kept], columns, rows, is_coo=True)
    if any(is_from("jax.experimental.sparse", name, a) for name in ("BCSR", "CSR")):
        count = int(a.indptr[-1]) if a.ndim == 2 else 0
        return SparseArrays(a.shape, a.data[:count], a.indices[:count], a.indptr)
    dense = library_of(a).adopt(a)
    if dense.dtype == object:
        raise TypeError(f"A is a {type(a).__name__}, which is not a matrix with stored entries")
    if dense.ndim != 2:
        raise ArgumentError(f"A has shape {tuple(dense.shape)}, which is not a matrix's")
    rows, columns = dense.nonzero()
    return SparseArrays(dense.shape, dense[rows, columns], columns, rows, is_coo=True)
