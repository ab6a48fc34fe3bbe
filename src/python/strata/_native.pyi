import enum
import os
from collections.abc import Sequence
from typing import Any

def version() -> str: ...
def device_count() -> int: ...
def setting_keys() -> list[str]: ...

class Type(enum.Enum):
    F64 = 0

    F32 = 1

    C128 = 2

    C64 = 3

class Op(enum.Enum):
    N = 0

    T = 1

    H = 2

class Symmetry(enum.Enum):
    general = 0

    symmetric = 1

    skew_symmetric = 2

    hermitian = 3

    auto = 4

class Status(enum.Enum):
    ARGUMENT = 1

    STRUCTURE = 2

    OVERFLOW = 3

    OUT_OF_MEMORY = 4

    MISSING_DIAGONAL = 5

    PIVOT = 6

    FILE = 7

    FORMAT = 8

    UNSUPPORTED = 9

    NO_DEVICE = 10

    DEVICE = 11

    CAPTURE = 12

    CALLBACK = 13

def allocate(
    context: Context, stream: tuple[int, object] | None, type: Type, shape: Sequence[int]
) -> Any: ...
def type_string(array: object) -> str: ...
def shape(array: object) -> list[int]: ...

class Context:
    @staticmethod
    def open(on_gpu: bool, device: int) -> Context: ...
    @property
    def device(self) -> int: ...
    @property
    def name(self) -> str: ...
    def bytes_in_use(self) -> int: ...
    def trim(self) -> None: ...
    def shut_down(self) -> None: ...

class Matrix:
    @staticmethod
    def from_csr(
        context: Context,
        stream: tuple[int, object] | None,
        type: Type,
        shape: tuple[int, int],
        block_size: int,
        offsets: object,
        columns: object,
        values: object,
    ) -> Matrix: ...
    @staticmethod
    def from_coo(
        context: Context,
        stream: tuple[int, object] | None,
        type: Type,
        shape: tuple[int, int],
        rows: object,
        columns: object,
        values: object,
    ) -> Matrix: ...
    @staticmethod
    def read(context: Context, path: str | os.PathLike[str], type: Type | None) -> Matrix: ...
    @staticmethod
    def from_gallery(context: Context, name: str, size: int, type: Type) -> Matrix: ...
    @property
    def type(self) -> Type: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def nnz(self) -> int: ...
    def close(self) -> None: ...
    def gallery_rhs(self, name: str, b: object) -> None: ...
    def write(self, path: str | os.PathLike[str], as_array: bool, symmetry: Symmetry) -> None: ...
    def export_csr(
        self, stream: tuple[int, object] | None, offsets: object, columns: object, values: object
    ) -> None: ...
    def diagonal(self, stream: tuple[int, object] | None, values: object) -> None: ...
    def update_values(self, stream: tuple[int, object] | None, values: object) -> None: ...
    def update_in_place(self, stream: tuple[int, object] | None) -> None: ...
    def update_from(self, stream: tuple[int, object] | None, source: Matrix) -> None: ...
    def apply(self, stream: tuple[int, object] | None, op: Op, x: object, y: object) -> None: ...
    def set_block_size(self, arg: int, /) -> None: ...
    def set_coordinates(
        self, stream: tuple[int, object] | None, table: object, shape: tuple[int, int]
    ) -> None: ...
    def set_near_null(
        self, stream: tuple[int, object] | None, table: object, shape: tuple[int, int]
    ) -> None: ...
    def set_null_space(
        self, stream: tuple[int, object] | None, table: object, shape: tuple[int, int]
    ) -> None: ...
    def set_constant_null_space(self) -> None: ...
    def set_fields(self, stream: tuple[int, object] | None, fields: object) -> None: ...
    def set_order(self, stream: tuple[int, object] | None, order: object) -> None: ...
    def set_schur_matrix(self, arg: Matrix, /) -> None: ...
    def multiply(self, stream: tuple[int, object] | None, b: Matrix) -> Matrix: ...
    def add(
        self, stream: tuple[int, object] | None, alpha: complex, beta: complex, b: Matrix
    ) -> Matrix: ...
    def transpose(self, stream: tuple[int, object] | None, conjugates: bool) -> Matrix: ...
    def submatrix(
        self, stream: tuple[int, object] | None, rows: object, columns: object
    ) -> Matrix: ...

class Precond:
    @staticmethod
    def create(a: Matrix, stream: tuple[int, object] | None, settings: str) -> Precond: ...
    def close(self) -> None: ...
    def update(self, stream: tuple[int, object] | None, a: Matrix) -> None: ...
    def apply(self, stream: tuple[int, object] | None, op: Op, x: object, y: object) -> None: ...
    def settings(self) -> str: ...
    def factor(self, lower: bool) -> Matrix: ...
    def inertia(self) -> tuple[int, int] | None: ...

class Sweep:
    @staticmethod
    def create(
        a: Matrix, stream: tuple[int, object] | None, lower: bool, unit_diagonal: bool
    ) -> Sweep: ...
    def close(self) -> None: ...
    def update(self, stream: tuple[int, object] | None, a: Matrix) -> None: ...
    def apply(self, stream: tuple[int, object] | None, op: Op, x: object, y: object) -> None: ...

def find_levels(
    a: Matrix,
    stream: tuple[int, object] | None,
    lower: bool,
    offsets: object,
    rows: object,
    row_levels: object,
) -> int: ...

class Outcome:
    @property
    def needs_telling(self) -> bool: ...
    def fields(self) -> dict[str, Any]: ...

class Solver:
    @staticmethod
    def create(
        a: Matrix, stream: tuple[int, object] | None, precond: Precond | None, settings: str
    ) -> Solver: ...
    def close(self) -> None: ...
    def solve(
        self,
        stream: tuple[int, object] | None,
        op: Op,
        b: object,
        guess: object | None,
        x: object,
        progress: object | None,
    ) -> list[Outcome]: ...
