"""What matrices, preconditioners and solvers share: a handle, and checks of their operands."""

from dataclasses import dataclass
from types import TracebackType
from typing import Any, Literal, Self

from . import _native
from ._arrays import NUMPY, Array, DType, Library, Stream, library_of, value_type
from ._devices import HOST, device_name
from ._errors import ArgumentError

Trans = Literal["N", "T", "H"]
"""A itself, its transpose or its conjugate transpose."""

_OPS = dict(_native.Op.__members__)


def op_of(trans: Trans) -> _native.Op:
    if trans not in _OPS:
        raise ArgumentError(f'trans is {trans!r}, not "N", "T" or "H"')
    return _OPS[trans]


@dataclass(frozen=True)
class Home:
    """Where a matrix and all that is made from it compute, and where their operands may be."""

    context: _native.Context
    devices: frozenset[int]
    library: Library = NUMPY
    """That of the matrix's own arrays."""

    @classmethod
    def open_to_host(cls, context: _native.Context, library: Library = NUMPY) -> "Home":
        return cls(context, frozenset({HOST, context.device}), library)

    def stream(self) -> Stream:
        return self.library.stream()

    def admit(self, name: str, device: int) -> None:
        if device in self.devices:
            return
        own = max(self.devices)
        remedy = f'device="{device_name(max(device, own))}"'
        raise ArgumentError(
            f"{name} is on {device_name(device)}, but the matrix is on {device_name(own)}; move "
            f"one of them"
            + (f", or make the matrix with {remedy}" if HOST in (own, device) else "")
        )


class Resource:
    """An object of the C library. It is freed when it is collected, or earlier by `close`."""

    shape: tuple[int, int]
    dtype: DType
    _home: Home
    _handle: Any

    @property
    def device(self) -> str:
        """Where it computes: "cpu" or "cuda:N"."""
        return device_name(self._home.context.device)

    def close(self) -> None:
        """Frees the memory now. Objects that were made from this one stay usable."""
        self._handle.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def __repr__(self) -> str:
        rows, cols = self.shape
        return f"<strata.{type(self).__name__} {rows} x {cols}, {self.dtype}, on {self.device}>"

    def _operand(self, name: str, given: Array, rows: int) -> tuple[Library, Array]:
        """A vector or a block of columns, checked, and its library."""
        library = library_of(given)
        self._home.admit(name, library.device)
        array = library.adopt(given)
        if array.ndim not in (1, 2) or array.shape[0] != rows:
            raise ArgumentError(
                f"{name} has shape {tuple(array.shape)}, but the matrix has shape {self.shape}"
            )
        return library, array

    def _needs_parts(self, library: Library, array: Array) -> bool:
        """Whether a complex array meets a real matrix, which then takes its parts in turn."""
        dtype = library.dtype(array)
        return dtype != self.dtype and value_type(dtype).kind == "c" and self.dtype.kind != "c"


class Operator(Resource):
    """A linear map, which SciPy's and CuPy's iterative solvers accept."""

    def apply(self, x: Array, trans: Trans = "N") -> Array:
        """The map, its transpose ("T") or its conjugate transpose ("H"), times x.

        x is a vector or a block of columns. The result is of its kind and on its device, in this
        object's precision. With device arrays the call only enqueues, on the current stream.
        """
        op = op_of(trans)
        rows_out, rows_in = self.shape if trans == "N" else self.shape[::-1]
        library, array = self._operand("x", x, rows_in)

        def apply_to(part: Array) -> Array:
            given = library.lend(part, self.dtype)
            result = library.empty((rows_out, *array.shape[1:]), self.dtype)
            self._handle.apply(library.stream(), op, given, library.share(result))
            return library.deliver(result)

        if self._needs_parts(library, array):
            return apply_to(array.real) + 1j * apply_to(array.imag)
        return apply_to(array)

    def matvec(self, x: Array) -> Array:
        """`apply(x)`, by the name that iterative solvers call."""
        return self.apply(x)

    def rmatvec(self, x: Array) -> Array:
        """`apply(x, "H")`, by the name that iterative solvers call."""
        return self.apply(x, "H")

    matmat = matvec
    rmatmat = rmatvec
