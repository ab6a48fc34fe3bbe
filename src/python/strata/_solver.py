"""Solving A x = b."""

from collections.abc import Callable
from typing import Any

from . import _native
from ._arrays import Array, Library, library_of, value_type
from ._devices import device_name
from ._errors import ArgumentError, NotConvergedError, SolveWarning, warn
from ._matrix import Matrix, as_matrix
from ._operator import Resource, Trans, op_of
from ._preconditioner import Preconditioner
from ._report import ProgressLine, Report, report_of
from ._settings import settings_text
from ._sparse import MatrixLike, sparse_arrays

Progress = bool | Callable[[int, float], object] | None


def _worst(reports: tuple[Report, ...]) -> Report:
    return max(reports, key=lambda report: (not report.converged, report.relative_residual))


class Solver(Resource):
    """A solver that keeps its set-up, for more right sides and for new values of A.

    Args:
        A: A square matrix, as for `solve`. A `Matrix` is shared and not copied, so each solve uses
            the values that it has by then.
        precond: A kind, such as "amg", "ilu" or "direct"; or a `Preconditioner`, which then is
            yours to update. By default the solver chooses, and moves on if its choice does badly.
        settings: Settings as text, such as a report's.
        **options: The keywords of `Matrix` and of `Matrix.set_facts`, and any setting: `method`,
            `rtol`, `atol`, `max_iterations`, `fill`, `first_smoother` and the others that
            `strata settings` lists, with _ for each dot.
    """

    matrix: Matrix
    """A, as the solver has it."""

    _handle: _native.Solver

    def __init__(
        self,
        A: MatrixLike,
        precond: str | Preconditioner | None = None,
        *,
        settings: str = "",
        **options: Any,
    ) -> None:
        own = precond if isinstance(precond, Preconditioner) else None
        self.matrix = matrix = as_matrix(A, options)
        self._owns_matrix = matrix is not A
        self.shape, self.dtype, self._home = matrix.shape, matrix.dtype, matrix._home
        self._outcomes: list[_native.Outcome] = []
        text = settings_text(settings, {"precond": None if own else precond, **options})
        self._handle = _native.Solver.create(
            matrix._handle, self._home.stream(), own._handle if own else None, text
        )

    def close(self) -> None:
        """Frees the solver's memory now, and its matrix's unless that was given as a `Matrix`."""
        super().close()
        if self._owns_matrix:
            self.matrix.close()

    def update(self, A: MatrixLike | Array | None = None) -> None:
        """Takes new values, as `Matrix.update` does. The next solve reuses the analysis."""
        self.matrix.update(A)

    @property
    def reports(self) -> tuple[Report, ...]:
        """The latest solve's reports, one for each column.

        A real matrix solves for the real parts of a complex b, and then for the imaginary parts.
        """
        return tuple(report_of(outcome, self._home.context) for outcome in self._outcomes)

    @property
    def report(self) -> Report | None:
        """The latest solve's report, or that of its worst column. None before the first."""
        return _worst(self.reports) if self._outcomes else None

    def solve(
        self, b: Array, guess: Array | None = None, *, trans: Trans = "N", progress: Progress = None
    ) -> Array:
        """Solves A x = b. x is a new array of b's kind, on its device, in the matrix's precision.

        Args:
            b: A vector, or a block with a right side in each column. The columns share their
                passes over A and the preconditioner, and each has its own report.
            guess: Where to start, in b's shape. It is not written.
            trans: "T" or "H" solves with the transpose or the conjugate transpose, on the same
                set-up.
            progress: True shows the residual on standard error. A function gets each iteration and
                its relative residual, and stops that column by returning True.

        Raises:
            NotConvergedError: It has the best x and the report.
        """
        if progress is True:
            line = ProgressLine()
            try:
                return self.solve(b, guess, trans=trans, progress=line)
            finally:
                line.finish()
        self._outcomes = []
        op, library = op_of(trans), library_of(b)
        # The general way would be a good part of a small solve's time.
        if guess is None and self._is_ready(library, b):
            x = library.empty_like(b)
            outcomes = self._handle.solve(
                library.stream(), op, library.share(b), None, library.share(x), progress or None
            )
        else:
            x, outcomes = self._convert_and_solve(b, guess, op, progress or None)
        self._outcomes = outcomes
        for outcome in outcomes:
            if outcome.needs_telling:
                self._tell(outcomes, x)
                break
        return x

    def _is_ready(self, library: Library, b: Array) -> bool:
        return (
            library.is_ready(b, self.dtype)
            and b.shape == self.shape[:1]
            and library.device in self._home.devices
        )

    def _convert_and_solve(
        self, b: Array, guess: Array | None, op: _native.Op, progress: Progress
    ) -> tuple[Array, list[_native.Outcome]]:
        library, sides = self._operand("b", b, self.shape[0])
        start = None if guess is None else self._guess(guess, library, sides)
        outcomes: list[_native.Outcome] = []

        def solve_for(part: Array, start: Array | None) -> Array:
            # The library works on columns whose elements are adjacent.
            is_block = part.ndim == 2
            given = library.lend(part.T if is_block else part, self.dtype)
            if start is not None:
                start = library.lend(start.T if is_block else start, self.dtype)
            x = library.empty(part.shape[::-1], self.dtype)
            outcomes.extend(
                self._handle.solve(library.stream(), op, given, start, library.share(x), progress)
            )
            return library.deliver(x).T if is_block else library.deliver(x)

        if not self._needs_parts(library, sides):
            return solve_for(sides, start), outcomes
        starts = (None, None) if start is None else ((start + 0j).real, (start + 0j).imag)
        return solve_for(sides.real, starts[0]) + 1j * solve_for(sides.imag, starts[1]), outcomes

    def _guess(self, guess: Array, library: Library, sides: Array) -> Array:
        own, start = self._operand("guess", guess, self.shape[0])
        if start.shape != sides.shape:
            raise ArgumentError(
                f"guess has shape {tuple(start.shape)}, but b has shape {tuple(sides.shape)}"
            )
        if type(own) is not type(library) or own.device != library.device:
            raise ArgumentError(
                f"guess is a {type(start).__name__} on {device_name(own.device)}, but b is a "
                f"{type(sides).__name__} on {device_name(library.device)}"
            )
        if self._needs_parts(own, start) and not self._needs_parts(library, sides):
            raise TypeError("guess is complex, but A and b are real")
        return start

    def _tell(self, outcomes: list[_native.Outcome], x: Array) -> None:
        reports = tuple(report_of(outcome, self._home.context) for outcome in outcomes)
        failures = sum(not report.converged for report in reports)
        if failures > 0:
            subject = "the solve" if len(reports) == 1 else f"{failures} of {len(reports)} solves"
            raise NotConvergedError(f"{subject} {_worst(reports)}", x, _worst(reports))
        for warning in dict.fromkeys(report.warning for report in reports if report.warning):
            warn(warning, SolveWarning)


def common_type_of(A: MatrixLike, b: Array, options: dict[str, Any]) -> MatrixLike:
    """Makes `options` name a type that holds both A and b, and returns A's arrays."""
    if isinstance(A, Matrix) or options.get("dtype") is not None:
        return A
    arrays = sparse_arrays(A, options.pop("shape", None))
    library = library_of(b)
    options["dtype"] = value_type(arrays.dtype, library.dtype(library.adopt(b)))
    return arrays


def solve(
    A: MatrixLike,
    b: Array,
    guess: Array | None = None,
    *,
    trans: Trans = "N",
    progress: Progress = None,
    return_report: bool = False,
    **options: Any,
) -> Any:
    """Solves A x = b, and chooses the method and the preconditioner from A.

    Args:
        A: A square matrix: SciPy's or CuPy's in any format, PyTorch's sparse tensor, JAX's BCSR or
            BCOO, a `Matrix`, or the CSR arrays `(values, columns, offsets)` of any library that
            speaks DLPack.
        b: A vector or a block of columns, on the same device as A.
        guess, trans, progress: As for `Solver.solve`.
        return_report: Return `(x, report)`.
        **options: Facts such as `coordinates=X`, and settings such as `rtol=1e-10` or
            `precond="direct"`, as for `Solver`.

    Returns:
        x, an array of b's kind on b's device, in a type that holds both A and b.

    Raises:
        NotConvergedError: It has the best x and the report.
    """
    matrix = as_matrix(common_type_of(A, b, options), options)
    try:
        matrix._operand("b", b, matrix.shape[0])
        if guess is not None:
            options["use_guess"] = True
        with Solver(matrix, **options) as solver:
            x = solver.solve(b, guess, trans=trans, progress=progress)
            return (x, solver.report) if return_report else x
    finally:
        if matrix is not A:
            matrix.close()
