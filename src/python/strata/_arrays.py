"""Dense arrays. Each array library has one adapter, and the extension reads them all by DLPack.

No library but NumPy and SciPy is imported here: a program that has one of its arrays has imported it.
"""

import sys
from functools import cache
from typing import Any

import numpy as np
import scipy.sparse

from . import _native
from ._devices import HOST, context_on

Array = Any
"""An array of NumPy, CuPy, PyTorch or JAX, or anything else that speaks DLPack."""

DType = np.dtype[Any]
Stream = tuple[int, object] | None

TYPES: dict[DType, _native.Type] = {
    np.dtype(np.float64): _native.Type.F64,
    np.dtype(np.float32): _native.Type.F32,
    np.dtype(np.complex128): _native.Type.C128,
    np.dtype(np.complex64): _native.Type.C64,
}

# DLPack's device types.
_ON_HOST = {1, 3}
_ON_CUDA = {2, 13}


def value_type(*dtypes: DType) -> DType:
    """The type in which Strata computes with such values. Integers become float64."""
    widened = [np.float64 if dtype.kind in "biu" else dtype for dtype in dtypes]
    if all(dtype.kind in "biufc" for dtype in dtypes):
        common = np.result_type(np.float32, *widened)
        if common in TYPES:
            return common
    raise TypeError(
        f"the values are {' and '.join(map(str, dtypes))}, but Strata takes float32, float64, "
        "complex64, complex128 and what they can hold"
    )


class Library:
    """NumPy, and the base of the other adapters. An adapter is for arrays on one device."""

    device = HOST

    def adopt(self, array: Array) -> Array:
        """What the other methods take: it has a shape, and can be transposed and conjugated."""
        return array.toarray() if scipy.sparse.issparse(array) else np.asarray(array)

    def dtype(self, array: Array) -> DType:
        dtype: DType = array.dtype
        return dtype

    def stream(self) -> Stream:
        return None

    def convert(self, array: Array, dtype: DType) -> Array:
        """In C's order and of this type. It is copied only if it has to be."""
        return np.require(array, dtype, ["C", "A"])

    def share(self, array: Array) -> Any:
        """What the extension is given, for one call."""
        return array

    def empty(self, shape: tuple[int, ...], dtype: DType) -> Array:
        return np.empty(shape, dtype)

    def deliver(self, result: Array) -> Array:
        """What the user gets, once `empty`'s array has been written."""
        return result

    def is_ready(self, array: Array, dtype: DType) -> bool:
        """Whether `share` takes the user's array as it is. False is always safe."""
        return type(array) is np.ndarray and array.dtype is dtype and array.flags.carray

    def empty_like(self, array: Array) -> Array:
        """For an array that is ready. The result needs no `deliver`."""
        return np.empty_like(array)

    def lend(self, array: Array, dtype: DType) -> Any:
        return self.share(self.convert(array, dtype))


class CuPy(Library):
    def __init__(self, device: int) -> None:
        self.device = device
        self._cupy = sys.modules["cupy"]

    def adopt(self, array: Array) -> Array:
        return array

    def stream(self) -> Stream:
        stream = self._cupy.cuda.get_current_stream(self.device)
        return stream.ptr, stream

    def convert(self, array: Array, dtype: DType) -> Array:
        if array.dtype == dtype and array.flags.c_contiguous:
            return array
        with array.device:
            return array.astype(dtype, order="C")

    def is_ready(self, array: Array, dtype: DType) -> bool:
        return bool(array.dtype is dtype and array.flags.c_contiguous)

    def empty_like(self, array: Array) -> Array:
        return self.empty(array.shape, array.dtype)

    def share(self, array: Array) -> Any:
        # -1 asks for no synchronization, since Strata works on the same stream.
        return array.__dlpack__(stream=-1)

    def empty(self, shape: tuple[int, ...], dtype: DType) -> Array:
        with self._cupy.cuda.Device(self.device):
            return self._cupy.ndarray(shape, dtype)


class Torch(Library):
    def __init__(self, device: int) -> None:
        self.device = device
        self._torch = torch = sys.modules["torch"]
        self._to_dlpack = torch.utils.dlpack.to_dlpack
        self._place = torch.device("cpu") if device == HOST else torch.device("cuda", device)
        names = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "float32"]
        names += ["float64", "complex64", "complex128"]
        self._own_types = {np.dtype(name): getattr(torch, name) for name in names}
        self._numpy_types = {own: dtype for dtype, own in self._own_types.items()}

    def adopt(self, array: Array) -> Array:
        if array.layout != self._torch.strided:
            return array.detach().to_dense()
        return array.detach() if array.requires_grad else array

    def dtype(self, array: Array) -> DType:
        # Those that NumPy lacks, such as bfloat16, fit in single precision.
        narrow = np.complex64 if array.is_complex() else np.float32
        return self._numpy_types.get(array.dtype) or np.dtype(narrow)

    def stream(self) -> Stream:
        if self.device == HOST:
            return None
        # The public call takes as long as the rest of a product. PyTorch never destroys a stream.
        return self._torch._C._cuda_getCurrentRawStream(self.device), self

    def convert(self, array: Array, dtype: DType) -> Array:
        if array.dtype != self._own_types[dtype]:
            array = array.to(self._own_types[dtype])
        return array.resolve_conj().resolve_neg().contiguous()

    def is_ready(self, array: Array, dtype: DType) -> bool:
        return (
            array.dtype is self._own_types[dtype]
            and array.layout is self._torch.strided
            and array.is_contiguous()
            and not (array.is_conj() or array.is_neg())
        )

    def empty_like(self, array: Array) -> Array:
        return self._torch.empty_like(array)

    def share(self, array: Array) -> Any:
        return self._to_dlpack(array)

    def empty(self, shape: tuple[int, ...], dtype: DType) -> Array:
        return self._torch.empty(shape, dtype=self._own_types[dtype], device=self._place)


class OtherOnHost(Library):
    """Any other library's host arrays, as NumPy's. Results go back by the array API standard."""

    def __init__(self, model: Array) -> None:
        self._namespace = getattr(model, "__array_namespace__", lambda: np)()
        self._place = None if self._namespace is np else model.device

    def adopt(self, array: Array) -> Array:
        return np.from_dlpack(array)

    def deliver(self, result: Array) -> Array:
        return self._namespace.asarray(result, device=self._place)


class _Bare:
    """A device array that offers DLPack alone, and so cannot be converted."""

    def __init__(self, array: Array) -> None:
        self.array = array
        self.shape = tuple(_native.shape(array))
        self.ndim = len(self.shape)
        self.dtype = np.dtype(_native.type_string(array))

    def __getattr__(self, name: str) -> Any:
        raise TypeError(
            f"a {type(self.array).__name__} offers only DLPack, so it must be a vector of the "
            "matrix's type"
        )


class OtherOnGpu(Library):
    """Any other library's device arrays, JAX's among them.

    Such arrays may be immutable, so results are Strata's own memory, handed over by DLPack.
    """

    def __init__(self, model: Array, device: int) -> None:
        self.device = device
        self._namespace: Any = getattr(model, "__array_namespace__", lambda: None)()

    def adopt(self, array: Array) -> Array:
        return _Bare(array) if self._namespace is None else array

    def dtype(self, array: Array) -> DType:
        if isinstance(array, _Bare):
            return array.dtype
        dtype = np.dtype(_native.type_string(array))
        return np.dtype(np.float32) if dtype.kind == "V" else dtype

    def stream(self) -> Stream:
        # The legacy default stream, which is the one that DLPack readies an array for.
        return 0, None

    def convert(self, array: Array, dtype: DType) -> Array:
        if isinstance(array, _Bare):
            return array.array
        return self._namespace.astype(array, getattr(self._namespace, dtype.name), copy=False)

    def empty(self, shape: tuple[int, ...], dtype: DType) -> Array:
        return _native.allocate(context_on(self.device), self.stream(), TYPES[dtype], shape)

    def deliver(self, result: Array) -> Array:
        return result if self._namespace is None else self._namespace.from_dlpack(result)


NUMPY = Library()
cupy_on = cache(CuPy)
torch_on = cache(Torch)


def is_from(package: str, name: str, value: object) -> bool:
    """isinstance(value, package.name), without importing the package."""
    return isinstance(value, getattr(sys.modules.get(package), name, ()))


def _other_library(array: Array) -> Library:
    kind, number = array.__dlpack_device__()
    if kind in _ON_HOST:
        return OtherOnHost(array)
    if kind in _ON_CUDA:
        return OtherOnGpu(array, number)
    raise TypeError(f"an array is on a device of DLPack's type {kind}, not the host or CUDA")


def _torch_library(array: Array) -> Library:
    if array.is_cuda or array.is_cpu:
        return torch_on(array.get_device())
    raise TypeError(f"a tensor is on {array.device}, not the host or CUDA")


def library_of(array: Array) -> Library:
    if isinstance(array, np.ndarray):
        return NUMPY
    if is_from("torch", "Tensor", array):
        return _torch_library(array)
    if is_from("cupy", "ndarray", array):
        return cupy_on(array.device.id)
    return _other_library(array) if hasattr(array, "__dlpack_device__") else NUMPY
