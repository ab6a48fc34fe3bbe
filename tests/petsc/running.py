"""Running the test application under the plug-in. Both are named on the command line.

STRATA_TEST_DEVICE=gpu insists on the GPU, and adds aijcusparse matrices.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from typing import NamedTuple

APPLICATION, PLUGIN = map(os.path.abspath, sys.argv[1:3])
ON_GPU = os.environ.get("STRATA_TEST_DEVICE") == "gpu"
MATRIX_TYPES = ["aij", "aijcusparse"] if ON_GPU else ["aij"]

GOOD_STEPS = ["first", "transposed", "values", "lagged", "pattern", "replaced"]
WIND = "-wind 0.4"
CG = "-ksp_type cg"


class Solve(NamedTuple):
    reason: str
    iterations: int
    norm: float


def launch(runs: list[str], ranks: int = 1, *flags: str) -> subprocess.CompletedProcess[str]:
    """Runs the application once. Run k has the options runs[k], under the prefix rk_."""
    lines = ["-runs " + ",".join(f"r{k}_" for k in range(len(runs)))]
    for k, options in enumerate(runs):
        lines += [f"-r{k}_{option}" for option in re.split(r" -(?=[a-z])", f" {options}")[1:]]
    with tempfile.NamedTemporaryFile("w") as file:
        print(*lines, sep="\n", file=file, flush=True)
        command = ["mpiexec", "-n", str(ranks), APPLICATION, "-dll_append", PLUGIN, *flags]
        command += ["-options_file", file.name, "-malloc_dump"]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


class PluginTest(unittest.TestCase):
    def output(self, runs: list[str], ranks: int = 1, *flags: str) -> str:
        done = launch(runs, ranks, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotRegex(done.stdout, r"\d bytes", "PETSc lists memory that was not freed")
        return done.stdout

    def solves(self, runs: list[str], ranks: int = 1, *flags: str) -> list[dict[str, Solve]]:
        found: dict[str, dict[str, Solve]] = {}
        for line in self.output(runs, ranks, *flags).splitlines():
            if line.startswith("solved "):
                _, prefix, step, reason, iterations, norm = line.split()
                found.setdefault(prefix, {})[step] = Solve(reason, int(iterations), float(norm))
        self.assertEqual(len(found), len(runs))
        return list(found.values())

    def assert_solves_alike(self, seen, wanted, steps=GOOD_STEPS):
        for step in steps:
            self.assertRegex(seen[step].reason, "^CONVERGED", step)
            self.assertAlmostEqual(seen[step].norm / wanted[step].norm, 1, 3, step)
        self.assertAlmostEqual(seen["block"].norm, 1, 9)
