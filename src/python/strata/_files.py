"""Matrix Market files, and generated problems."""

import os
from typing import Any, Literal

import numpy as np
import numpy.typing as npt

from . import _native
from ._arrays import TYPES, Array, library_of, value_type
from ._devices import HOST, Device, context_for
from ._errors import ArgumentError
from ._matrix import Matrix, is_sparse
from ._operator import Home
from ._sparse import MatrixLike, sparse_arrays

Path = str | os.PathLike[str]
Symmetry = Literal["general", "symmetric", "skew_symmetric", "hermitian", "auto"]


def read(path: Path, *, dtype: npt.DTypeLike | None = None, device: Device = None) -> Matrix:
    """Reads a Matrix Market file, gzipped or not, as float64 or complex128 unless told otherwise.

    The matrix takes operands from the host and from its device.
    """
    context = context_for(device)
    tag = None if dtype is None else TYPES[value_type(np.dtype(dtype))]
    return Matrix._wrap(_native.Matrix.read(context, path, tag), Home.open_to_host(context))


def read_array(path: Path, *, dtype: npt.DTypeLike | None = None) -> npt.NDArray[Any]:
    """Reads a Matrix Market file as a dense array: a vector, if it has one row or one column.

    For a plain table of numbers, use numpy.loadtxt.
    """
    with read(path, dtype=dtype, device="cpu") as matrix:
        dense: npt.NDArray[Any] = matrix.to_scipy().toarray()
    return dense.ravel() if 1 in dense.shape else dense


def write(path: Path, A: MatrixLike | Array, *, symmetry: Symmetry = "general") -> None:
    """Writes a sparse matrix or a dense array, so that its values read back exactly.

    A path that ends in ".gz" is gzipped. A symmetry that the values lack is refused, and "auto"
    takes the one that they have. On failure an existing file stays as it was.
    """
    tag = _native.Symmetry.__members__.get(symmetry)
    if tag is None:
        names = ", ".join(_native.Symmetry.__members__)
        raise ArgumentError(f"symmetry is {symmetry!r}, not one of: {names}")
    is_dense = not (is_sparse(A) or isinstance(A, tuple))
    if is_dense and library_of(A).adopt(A).ndim == 1:
        A = library_of(A).adopt(A)[:, None]
    if not isinstance(A, Matrix):
        arrays = sparse_arrays(A)
        A = Matrix(arrays, device="cpu" if arrays.library.device == HOST else None)
    A._handle.write(path, is_dense, tag)


def gallery(
    name: str, size: int = 0, *, dtype: npt.DTypeLike = np.float64, device: Device = None
) -> tuple[Matrix, npt.NDArray[Any]]:
    """A generated problem's A and b, such as `gallery("poisson3d", 64)`.

    The size is the grid's edge, and 0 is the benchmark's. `strata solve --help` has the names.
    """
    context = context_for(device)
    values = value_type(np.dtype(dtype))
    handle = _native.Matrix.from_gallery(context, name, size, TYPES[values])
    b = np.empty(handle.shape[0], values)
    handle.gallery_rhs(name, b)
    return Matrix._wrap(handle, Home.open_to_host(context)), b
