"""The package's exceptions and warnings."""

from __future__ import annotations

import inspect
import os
import warnings
from typing import TYPE_CHECKING, Any

from numpy.linalg import LinAlgError

from ._native import Status

if TYPE_CHECKING:
    from ._report import Report


class Error(Exception):
    """The base of Strata's exceptions.

    `row` counts from 0 and `line`, of a file, from 1. Each is None if the failure has none.
    """

    row: int | None = None
    line: int | None = None


class ArgumentError(Error, ValueError):
    """An argument or a setting is wrong, or operands do not fit together."""


class PivotError(Error, LinAlgError):
    """A pivot is missing, zero, not finite, or negative where it must be positive."""


class FileError(Error, OSError):
    """A file cannot be opened, read or written."""


class FormatError(Error, ValueError):
    """A file's content is malformed."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device has no room."""


class DeviceError(Error, RuntimeError):
    """The GPU that was asked for is not there, or CUDA reported a failure."""


class UnsupportedError(Error, RuntimeError):
    """The request is valid, but past what Strata can do."""


class NotConvergedError(Error, RuntimeError):
    """A solve ended above its tolerance. `x` is the best iterate, and `report` says why."""

    def __init__(self, message: str, x: Any, report: Report) -> None:
        super().__init__(message)
        self.x = x
        self.report = report

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.x, self.report)


class SolveWarning(RuntimeWarning):
    """A solve converged, but its x may not be what you want."""


class FallbackWarning(RuntimeWarning):
    """There is no usable GPU, so the serial CPU back end runs."""


_CLASSES: dict[Status, type[Error]] = {
    Status.ARGUMENT: ArgumentError,
    Status.STRUCTURE: ArgumentError,
    Status.OVERFLOW: UnsupportedError,
    Status.OUT_OF_MEMORY: OutOfMemoryError,
    Status.MISSING_DIAGONAL: PivotError,
    Status.PIVOT: PivotError,
    Status.FILE: FileError,
    Status.FORMAT: FormatError,
    Status.UNSUPPORTED: UnsupportedError,
    Status.NO_DEVICE: DeviceError,
    Status.DEVICE: DeviceError,
    Status.CAPTURE: UnsupportedError,
}


def from_status(status: Status, message: bytes, row: int, line: int) -> Error:
    """The exception for a failed call. The extension calls this."""
    error = _CLASSES.get(status, Error)(message.decode(errors="backslashreplace"))
    error.row = row if row >= 0 else None
    error.line = line if line >= 0 else None
    return error


def warn(message: str, category: type[Warning]) -> None:
    """Warns at the caller's line, however deep in the package this is."""
    package = os.path.dirname(__file__)
    frame, level = inspect.currentframe(), 1
    while frame is not None and os.path.dirname(frame.f_code.co_filename) == package:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
