"""Strata's own sparse matrix."""

from __future__ import annotations

import numbers
import operator
from typing import Any

import numpy as np
import numpy.typing as npt
import scipy.sparse

from . import _native
from ._arrays import (
    NUMPY,
    TYPES,
    Array,
    DType,
    Library,
    cupy_on,
    is_from,
    library_of,
    torch_on,
    value_type,
)
from ._devices import HOST, Device, context_for, context_on, device_name
from ._errors import ArgumentError
from ._operator import Home, Operator
from ._sparse import MatrixLike, SparseArrays, sparse_arrays

FACTS = ("block_size", "coordinates", "near_null", "null_space", "fields", "schur_matrix", "order")

_DTYPES = {tag: dtype for dtype, tag in TYPES.items()}
_INDEX = np.dtype(np.int32)


def _home_for(library: Library, device: Device) -> Home:
    if device is None:
        context = context_for(None) if library.device == HOST else context_on(library.device)
        return Home(context, frozenset({library.device}), library)
    home = Home.open_to_host(context_for(device), library)
    if library.device not in home.devices:
        raise ArgumentError(f"A is on {device_name(library.device)}, but device is {device}")
    return home


def _require_fit(name: str, given: DType, wanted: DType) -> None:
    if value_type(given).kind == "c" and wanted.kind != "c":
        raise TypeError(f"{name} is {given}, and {wanted} would drop its imaginary parts")


def is_sparse(value: object) -> bool:
    return (
        isinstance(value, Matrix)
        or scipy.sparse.issparse(value)
        or is_from("cupyx.scipy.sparse", "spmatrix", value)
        or is_from("jax.experimental.sparse", "JAXSparse", value)
        or "sparse" in str(getattr(value, "layout", ""))
    )


class Matrix(Operator):
    """A sparse matrix on the GPU. Its pattern is fixed, and its values can change.

    Args:
        A: Any matrix that `solve` takes. CSR arrays on the GPU are not copied if they have 32-bit
            indices, sorted and unique: after writing their values, call `update()`.
        shape: For a tuple `(values, columns, offsets)` that is not square.
        dtype: float64, float32, complex128 or complex64. The default is A's; integers become
            float64.
        device: "cpu", "cuda" or "cuda:N". Operands may then be on the host or on that device.
            Otherwise they must be where A's arrays are, and host data goes to the GPU if there is
            one.
        **facts: As for `set_facts`.

    `A @ x` multiplies by a vector or a block. `A @ B`, `A + B`, `A - B` and `2 * A` are computed on
    the device, and keep entries that cancel as stored zeros.
    """

    nnz: int
    """The number of stored entries."""

    _handle: _native.Matrix
    _updates = 0
    __array_ufunc__ = None

    def __init__(
        self,
        A: MatrixLike,
        *,
        shape: tuple[int, int] | None = None,
        dtype: npt.DTypeLike | None = None,
        device: Device = None,
        **facts: Any,
    ) -> None:
        if isinstance(A, Matrix):
            home = A._home if device is None else Home.open_to_host(context_for(device))
            arrays = sparse_arrays(A.to_scipy(), shape)
        else:
            arrays = A if isinstance(A, SparseArrays) else sparse_arrays(A, shape)
            home = _home_for(arrays.library, device)
        wanted = value_type(arrays.dtype if dtype is None else np.dtype(dtype))
        _require_fit("A", arrays.dtype, wanted)
        self._take(arrays.to_native(home.context, wanted), home)
        self.set_facts(**facts)

    def _take(self, handle: _native.Matrix, home: Home) -> None:
        self._handle, self._home = handle, home
        self.shape, self.dtype, self.nnz = handle.shape, _DTYPES[handle.type], handle.nnz

    @classmethod
    def _wrap(cls, handle: _native.Matrix, home: Home) -> Matrix:
        matrix = cls.__new__(cls)
        matrix._take(handle, home)
        return matrix

    def __repr__(self) -> str:
        return super().__repr__().replace(",", f", {self.nnz} entries,", 1)

    def set_facts(
        self,
        *,
        block_size: int | None = None,
        coordinates: Array | None = None,
        near_null: Array | None = None,
        null_space: Array | None = None,
        fields: Array | None = None,
        schur_matrix: MatrixLike | None = None,
        order: Array | None = None,
    ) -> None:
        """States what you know about the problem, for the solvers that are made afterwards.

        Facts outlast updates. Their arrays may be on the host or on the matrix's device.

        Args:
            block_size: So many consecutive rows are one node's unknowns.
            coordinates: A row for each node, in 2 or 3 columns. They give the rigid motions.
            near_null: Columns that A nearly annihilates.
            null_space: Columns that A annihilates, or "constant".
            fields: 0 or 1 for each row of a saddle point, such as 1 for the pressures.
            schur_matrix: Close to minus the Schur complement of field 1.
            order: The order of elimination, for the direct solver.
        """
        handle = self._handle
        if block_size is not None:
            handle.set_block_size(operator.index(block_size))
        if coordinates is not None:
            handle.set_coordinates(*self._table("coordinates", coordinates))
        if near_null is not None:
            handle.set_near_null(*self._table("near_null", near_null))
        if isinstance(null_space, str):
            if null_space != "constant":
                raise ArgumentError(f'null_space is {null_space!r}, not "constant" or an array')
            handle.set_constant_null_space()
        elif null_space is not None:
            handle.set_null_space(*self._table("null_space", null_space))
        if fields is not None:
            handle.set_fields(None, self._row_numbers("fields", fields))
        if schur_matrix is not None:
            handle.set_schur_matrix(self._alike("schur_matrix", schur_matrix, True)._handle)
        if order is not None:
            handle.set_order(None, self._row_numbers("order", order))

    def _table(self, name: str, given: Array) -> tuple[Any, Any, tuple[int, int]]:
        library = library_of(given)
        Home.open_to_host(self._home.context).admit(name, library.device)
        table = library.adopt(given)
        if table.ndim not in (1, 2):
            raise ArgumentError(f"{name} has shape {tuple(table.shape)}, not that of columns")
        _require_fit(name, library.dtype(table), self.dtype)
        lent = library.lend(table, self.dtype)
        return library.stream(), lent, (table.shape[0], table.shape[1] if table.ndim == 2 else 1)

    def _row_numbers(self, name: str, given: Array) -> Array:
        """They go by way of the host, where their range can be checked."""
        numbers = np.asarray(given.tolist() if library_of(given).device != HOST else given)
        if numbers.shape != self.shape[:1]:
            raise ArgumentError(
                f"{name} has shape {numbers.shape}, but the matrix has shape {self.shape}"
            )
        if not (np.abs(numbers.astype(np.float64)) < 2**31).all() or (numbers % 1).any():
            raise ArgumentError(f"{name} must be whole numbers, below 2^31")
        return numbers.astype(_INDEX)

    def _alike(self, name: str, other: MatrixLike, from_anywhere: bool = False) -> Matrix:
        """Another matrix in this one's context and type."""
        home = Home.open_to_host(self._home.context) if from_anywhere else self._home
        if isinstance(other, Matrix):
            if other._home.context is not home.context:
                raise ArgumentError(
                    f"{name} is on {other.device}, but the matrix is on {self.device}"
                )
            _require_fit(name, other.dtype, self.dtype)
            return other if other.dtype == self.dtype else Matrix(other, dtype=self.dtype)
        arrays = sparse_arrays(other)
        home.admit(name, arrays.library.device)
        _require_fit(name, arrays.dtype, self.dtype)
        return Matrix._wrap(arrays.to_native(home.context, self.dtype), home)

    def update(self, A: MatrixLike | Array | None = None) -> None:
        """Replaces the values. The arrays that made the matrix are never written.

        Args:
            A: A matrix with the same pattern, in any format; or a vector of values, in the order of
                the CSR or COO arrays that made this one; or None, if those arrays were not copied
                and their values have been written in place.
        """
        if A is None:
            self._handle.update_in_place(self._home.stream())
        elif isinstance(A, tuple):
            self.update(Matrix(A, shape=self.shape, dtype=self.dtype, device=self.device))
        elif is_sparse(A) or library_of(A).adopt(A).ndim != 1:
            source = self._alike("the new matrix", A)
            self._handle.update_from(self._home.stream(), source._handle)
        else:
            library = library_of(A)
            values = library.adopt(A)
            self._home.admit("the values", library.device)
            _require_fit("the values", library.dtype(values), self.dtype)
            lent = library.lend(values, self.dtype)
            self._handle.update_values(library.stream(), lent)
        self._updates += 1

    def _export(self, library: Library) -> tuple[Array, Array, Array]:
        offsets = library.empty((self.shape[0] + 1,), _INDEX)
        columns = library.empty((self.nnz,), _INDEX)
        values = library.empty((self.nnz,), self.dtype)
        stream = library.stream() or self._home.stream()
        self._handle.export_csr(stream, *map(library.share, (offsets, columns, values)))
        return values, columns, offsets

    def to_scipy(self) -> scipy.sparse.csr_array:
        """A copy on the host."""
        return scipy.sparse.csr_array(self._export(NUMPY), shape=self.shape)

    def to_cupy(self) -> Any:
        """A copy as CuPy's `csr_matrix`."""
        import cupy
        import cupyx.scipy.sparse

        device = self._home.context.device
        if device == HOST:
            return cupyx.scipy.sparse.csr_matrix(self.to_scipy())
        with cupy.cuda.Device(device):
            return cupyx.scipy.sparse.csr_matrix(self._export(cupy_on(device)), shape=self.shape)

    def to_torch(self) -> Any:
        """A copy as PyTorch's sparse CSR tensor, on the matrix's device."""
        import torch

        values, columns, offsets = self._export(torch_on(self._home.context.device))
        return torch.sparse_csr_tensor(offsets, columns, values, self.shape, check_invariants=False)

    def diagonal(self) -> Array:
        """The diagonal, as an array of the kind that made the matrix."""
        library = self._home.library
        values = library.empty((min(self.shape),), self.dtype)
        self._handle.diagonal(library.stream(), library.share(values))
        return library.deliver(values)

    def submatrix(self, rows: npt.ArrayLike, columns: npt.ArrayLike) -> Matrix:
        """C[i, j] = A[rows[i], columns[j]]. Neither set, on the host, holds a number twice."""
        sets = [np.ravel(numbers) for numbers in (rows, columns)]
        if any(numbers.size > 0 and numbers.dtype.kind not in "iu" for numbers in sets):
            raise TypeError(f"the sets are {sets[0].dtype} and {sets[1].dtype}, not integers")
        lent = [NUMPY.lend(numbers, np.dtype(np.int64)) for numbers in sets]
        return self._wrap(self._handle.submatrix(self._home.stream(), *lent), self._home)

    @property
    def T(self) -> Matrix:
        """The transpose, as a new matrix."""
        return self._wrap(self._handle.transpose(self._home.stream(), False), self._home)

    @property
    def H(self) -> Matrix:
        """The conjugate transpose, as a new matrix."""
        return self._wrap(self._handle.transpose(self._home.stream(), True), self._home)

    def _with_type_for(self, dtype: DType) -> Matrix:
        common = value_type(self.dtype, dtype)
        return self if common == self.dtype else Matrix(self, dtype=common)

    def _pair(self, other: MatrixLike) -> tuple[_native.Matrix, _native.Matrix]:
        own = self._with_type_for(
            (other if isinstance(other, Matrix) else sparse_arrays(other)).dtype
        )
        return own._handle, own._alike("the other matrix", other)._handle

    def _sum(self, alpha: complex, beta: complex, other: MatrixLike) -> Matrix:
        if not is_sparse(other):
            return NotImplemented  # type: ignore[no-any-return]
        own, given = self._pair(other)
        return self._wrap(own.add(self._home.stream(), alpha, beta, given), self._home)

    def __add__(self, other: MatrixLike) -> Matrix:
        return self._sum(1, 1, other)

    __radd__ = __add__

    def __sub__(self, other: MatrixLike) -> Matrix:
        return self._sum(1, -1, other)

    def __rsub__(self, other: MatrixLike) -> Matrix:
        return self._sum(-1, 1, other)

    def __mul__(self, factor: complex) -> Matrix:
        if not isinstance(factor, numbers.Complex):
            return NotImplemented
        own = self if factor.imag == 0 else self._with_type_for(np.dtype(np.complex64))
        nothing = own._alike("", scipy.sparse.csr_array(self.shape), True)
        return own._sum(complex(factor), 0, nothing)

    __rmul__ = __mul__

    def __truediv__(self, divisor: complex) -> Matrix:
        return self * (1 / divisor)

    def __neg__(self) -> Matrix:
        return self * -1

    def __matmul__(self, other: MatrixLike | Array) -> Any:
        if not is_sparse(other):
            return self.apply(other)
        own, given = self._pair(other)
        return self._wrap(own.multiply(self._home.stream(), given), self._home)

    def __rmatmul__(self, other: MatrixLike | Array) -> Any:
        if not is_sparse(other):
            rows = library_of(other).adopt(other)
            if rows.ndim == 1:
                return self.apply(other, "T")
            return self.apply((other if hasattr(other, "T") else rows).T, "T").T
        own, given = self._pair(other)
        return self._wrap(given.multiply(self._home.stream(), own), self._home)


def as_matrix(A: MatrixLike, options: dict[str, Any]) -> Matrix:
    """A itself, or a Matrix made of it. The keywords of Matrix are taken out of `options`."""
    making = {key: options.pop(key) for key in ("shape", "dtype", "device") if key in options}
    facts = {key: options.pop(key) for key in FACTS if key in options}
    if not isinstance(A, Matrix):
        return Matrix(A, **making, **facts)
    if any(value is not None for value in making.values()):
        raise ArgumentError(f"A is a strata.Matrix, which has its {' and '.join(making)} already")
    A.set_facts(**facts)
    return A
