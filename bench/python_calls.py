"""Times the shortest calls with each library's device arrays, as strata-calls does from C."""

import json
import time
from collections.abc import Callable
from typing import Any

import cupy
import strata
import torch

EDGE, CALLS, SAMPLES = 4, 200, 10


def least_microseconds(call: Callable[[Any], object], b: Any) -> float:
    samples = []
    for _ in range(SAMPLES):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(CALLS):
            call(b)
        samples.append(1e6 * (time.perf_counter() - start) / CALLS)
    return min(samples)


def main() -> None:
    matrix, b = strata.gallery("poisson3d", EDGE, device="cuda")
    solver = strata.Solver(matrix, "jacobi", method="cg")
    calls: dict[str, Callable[[Any], object]] = {"solve": solver.solve, "product": matrix.matvec}
    for caller, array in ("CuPy", cupy.asarray(b)), ("PyTorch", torch.tensor(b, device="cuda")):
        for name, call in calls.items():
            microseconds = round(least_microseconds(call, array), 2)
            print(json.dumps({"call": name, "caller": caller, "us": microseconds}))


if __name__ == "__main__":
    main()
