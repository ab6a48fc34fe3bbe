"""Sparse linear systems on NVIDIA GPUs.

    x = strata.solve(A, b)

A is a sparse matrix of SciPy, CuPy, PyTorch or JAX, and x is an array of b's kind. `Solver` keeps
its set-up for further solves, and `strata.torch.solve` is differentiable.
"""

from typing import TYPE_CHECKING

from . import _native
from ._devices import bytes_in_use, device_count, trim
from ._errors import (
    ArgumentError,
    DeviceError,
    Error,
    FallbackWarning,
    FileError,
    FormatError,
    NotConvergedError,
    OutOfMemoryError,
    PivotError,
    SolveWarning,
    UnsupportedError,
)
from ._files import gallery, read, read_array, write
from ._matrix import Matrix
from ._preconditioner import Preconditioner
from ._report import Report
from ._solver import Solver, solve
from ._triangular import Levels, TriangularSolver, levels, solve_triangular

if TYPE_CHECKING:
    from . import torch as torch

__version__: str = _native.version()

__all__ = [
    "ArgumentError",
    "DeviceError",
    "Error",
    "FallbackWarning",
    "FileError",
    "FormatError",
    "Levels",
    "Matrix",
    "NotConvergedError",
    "OutOfMemoryError",
    "PivotError",
    "Preconditioner",
    "Report",
    "SolveWarning",
    "Solver",
    "TriangularSolver",
    "UnsupportedError",
    "bytes_in_use",
    "device_count",
    "gallery",
    "levels",
    "read",
    "read_array",
    "solve",
    "solve_triangular",
    "trim",
    "write",
]

# Tracebacks and help then show the names that a program uses.
for _name in __all__:
    globals()[_name].__module__ = __name__


def __getattr__(name: str) -> object:
    """Loads `strata.torch` on first use, since importing PyTorch takes seconds."""
    if name != "torch":
        raise AttributeError(f"module 'strata' has no attribute {name!r}")
    from importlib import import_module

    return import_module(".torch", __name__)
