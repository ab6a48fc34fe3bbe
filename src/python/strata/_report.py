"""How a solve went."""

import sys
import time
from dataclasses import dataclass, field

import numpy as np
import numpy.typing as npt

from . import _native


@dataclass(frozen=True, eq=False)
class Report:
    """How a solve went. Printing it gives a few lines."""

    converged: bool
    """Whether the recomputed |b - A x| <= max(rtol |b|, atol)."""
    reason: str
    """converged, iteration_limit, stagnation, breakdown, indefinite, non_finite or stopped."""
    iterations: int
    """Those of all attempts."""
    residual: float
    """|b - A x|, recomputed from the x that was returned."""
    relative_residual: float
    scaled_residual: float
    """The relative residual once each row is divided by its largest entry."""
    null_share: float
    """The share of |b| that lay in the stated null space, and was left out."""
    inconsistent: bool
    """Whether A proved singular, with b outside its range."""
    method: str
    precond: str
    settings: str
    """What finally ran. Pass it back as `settings` to skip the automatic choice."""
    device: str
    account: str = field(repr=False)
    """What ran and why, in words."""
    advice: str = field(repr=False)
    """What to try next, or "" after convergence."""
    warning: str = field(repr=False)
    history: npt.NDArray[np.float64] = field(repr=False)
    """The method's estimate of the relative residual, at the start and after each iteration."""

    def __str__(self) -> str:
        verdict = "converged" if self.converged else f"did not converge ({self.reason})"
        rows = {
            "device": self.device,
            "settings": self.settings,
            "account": self.account,
            "warning": self.warning,
            "advice": self.advice,
        }
        headline = (
            f"{verdict} after {self.iterations} iteration{'s' * (self.iterations != 1)}, "
            f"at a relative residual of {self.relative_residual:.2e}"
        )
        return "\n".join([headline, *(f"  {key:9} {text}" for key, text in rows.items() if text)])


def report_of(outcome: _native.Outcome, context: _native.Context) -> Report:
    fields = outcome.fields()
    fields["history"] = np.array(fields["history"], np.float64)
    return Report(device=context.name, **fields)


class ProgressLine:
    """Shows the residual on standard error, in one line that is rewritten."""

    _SECONDS_BETWEEN = 0.2

    def __init__(self) -> None:
        self._start = self._due = time.monotonic()
        self._line = ""

    def __call__(self, iteration: int, residual: float) -> None:
        now = time.monotonic()
        self._line = (
            f"\riteration {iteration:<7} residual {residual:.2e}  {now - self._start:.1f} s"
        )
        if now >= self._due:
            self._due = now + self._SECONDS_BETWEEN
            print(self._line, end="", file=sys.stderr, flush=True)

    def finish(self) -> None:
        print(self._line, file=sys.stderr)
