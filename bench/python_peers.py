"""Times Python's solvers on gallery problems, set-up included, and prints a JSON line for each.

Each goes from SciPy's arrays to a NumPy answer, but those "on the device" start and end in CuPy's.
"""

import argparse
import json
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse.linalg
import strata

RTOL = 1e-8
SAMPLES, SAMPLING_SECONDS = 5, 0.5


def to_device(a: Any, b: Any) -> tuple[Any, Any]:
    import cupy
    import cupyx.scipy.sparse

    return cupyx.scipy.sparse.csr_matrix(a), cupy.asarray(b)


def cupy_cg(a: Any, b: Any) -> Any:
    from cupyx.scipy.sparse.linalg import cg

    return cg(a, b, rtol=RTOL)[0]


def cupy_spsolve(a: Any, b: Any) -> Any:
    from cupyx.scipy.sparse.linalg import spsolve

    return spsolve(*to_device(a, b)).get()


def pyamg_cg(a: Any, b: Any) -> Any:
    import pyamg

    return pyamg.smoothed_aggregation_solver(a).solve(b, tol=RTOL, accel="cg", maxiter=1000)


SOLVERS: dict[str, Callable[[Any, Any], Any]] = {
    "strata": strata.solve,
    "cg": lambda a, b: cupy_cg(*to_device(a, b)).get(),
    "spsolve": cupy_spsolve,
    "pyamg": pyamg_cg,
    "splu": lambda a, b: scipy.sparse.linalg.splu(a.tocsc()).solve(b),
    "strata-on-device": strata.solve,
    "cg-on-device": cupy_cg,
}


def problem(name: str, size: int) -> tuple[Any, Any]:
    matrix, b = strata.gallery(name, size, device="cpu")
    return matrix.to_scipy(), b


def measure(solver: str, a: Any, b: Any) -> dict[str, float]:
    """The median of as many runs as fit in the sampling time, and at least one."""
    on_device = solver.endswith("on-device")
    given = to_device(a, b) if on_device else (a, b)
    seconds: list[float] = []
    while len(seconds) < SAMPLES and sum(seconds) < SAMPLING_SECONDS:
        start = time.perf_counter()
        x = SOLVERS[solver](*given)
        if on_device:
            x.device.synchronize()
        seconds.append(time.perf_counter() - start)
    residual = np.linalg.norm(b - a @ (x.get() if on_device else x)) / np.linalg.norm(b)
    return {"ms": round(1000 * float(np.median(seconds)), 2), "residual": float(f"{residual:.2g}")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solver", action="append", choices=SOLVERS, required=True)
    parser.add_argument("problems", nargs="+", metavar="NAME:SIZE")
    arguments = parser.parse_args()
    for text in arguments.problems:
        name, _, size = text.partition(":")
        a, b = problem(name, int(size or 0))
        for solver in arguments.solver:
            # This loads or compiles the solver's code.
            measure(solver, *problem(name, 12))
            row = {"matrix": text, "rows": len(b), "solver": solver, **measure(solver, a, b)}
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
