"""The plug-in against PETSc's own preconditioners, in a program that knows nothing of Strata.

usage: plugin.py APPLICATION PLUGIN [TEST...]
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
BJACOBI_ILU = "-pc_type bjacobi -sub_pc_type ilu"
# Strata's options, and PETSc's for the same preconditioner.
TWINS = [
    (f"{WIND} -pc_type strata", f"{WIND} {BJACOBI_ILU}"),
    (f"{WIND} -pc_type bjacobi -sub_pc_type strata", f"{WIND} {BJACOBI_ILU}"),
    (f"{WIND} -pc_type asm -sub_pc_type strata", f"{WIND} -pc_type asm -sub_pc_type ilu"),
    (
        f"{CG} -pc_type bjacobi -sub_pc_type strata -sub_pc_strata_type ic",
        f"{CG} -pc_type bjacobi -sub_pc_type icc",
    ),
    (
        f"{WIND} -pc_type strata -pc_strata_fill 2",
        f"{WIND} {BJACOBI_ILU} -sub_pc_factor_levels 2",
    ),
    (
        f"{CG} -pc_type strata -pc_strata_type ic -pc_strata_fill 1",
        f"{CG} -pc_type bjacobi -sub_pc_type icc -sub_pc_factor_levels 1",
    ),
    ("-pc_type strata -pc_strata_type jacobi -pc_strata_backend cpu", "-pc_type jacobi"),
]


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


class Plugin(unittest.TestCase):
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

    def compare_twins(self, ranks: int, *flags: str) -> None:
        runs = []
        for ours, theirs in TWINS:
            runs += [theirs, *(f"{ours} -mat_type {name}" for name in MATRIX_TYPES)]
        solves = self.solves(runs, ranks, *flags)
        for k, options in enumerate(runs):
            if "strata" not in options:
                expected = solves[k]
                continue
            for step in GOOD_STEPS:
                # Some releases refactor the blocks of a bjacobi that was told to lag.
                if step == "lagged" and "sub_pc" not in options:
                    continue
                with self.subTest(options=options, step=step):
                    seen = solves[k][step]
                    self.assertEqual(seen.reason, "CONVERGED_RTOL")
                    self.assertEqual(seen.iterations, expected[step].iterations)
                    self.assertAlmostEqual(seen.norm / expected[step].norm, 1, delta=1e-8)
            with self.subTest(options=options):
                self.assertEqual(solves[k]["pivot"].reason, "DIVERGED_PC_FAILED")
                self.assertEqual(solves[k]["mended"].reason, "CONVERGED_RTOL")

    def test_one_rank(self) -> None:
        self.compare_twins(1)

    def test_two_ranks(self) -> None:
        self.compare_twins(2)

    def test_two_ranks_one_empty(self) -> None:
        self.compare_twins(2, "-empty_rank")

    def test_four_ranks_one_empty(self) -> None:
        self.compare_twins(4, "-empty_rank")

    def test_a_lagged_preconditioner_outlives_its_matrix(self) -> None:
        ours = [f"-pc_type strata -mat_type {name}" for name in MATRIX_TYPES]
        expected, *seen = self.solves(["-pc_type ilu", *ours])
        for solves in seen:
            self.assertEqual(solves["lagged"].iterations, expected["lagged"].iterations)
            self.assertAlmostEqual(solves["lagged"].norm, expected["lagged"].norm, delta=1e-8)

    def test_view_counts_analyses(self) -> None:
        for name in MATRIX_TYPES:
            options = f"-pc_type strata -pc_strata_absolute_shift 0.5 -ksp_view -mat_type {name}"
            text = self.output([options])
            counts = [line.strip() for line in text.splitlines() if "analyses: " in line]
            expected = [(1, 1), (1, 2), (1, 2), (2, 3), (3, 4), (3, 5), (3, 6)]
            self.assertEqual(
                counts[-7:], [f"analyses: {a}, numeric phases: {n}" for a, n in expected]
            )
            self.assertIn("-pc_strata_type ilu\n", text)
            self.assertIn("-pc_strata_absolute_shift 0.5\n", text)
            self.assertIn("400 rows, 1920 entries, on " + ("NVIDIA" if ON_GPU else ""), text)
            self.assertIn("factors: 1920 entries", text)
            self.assertIn("values copied" if name == "aij" else "values borrowed", text)

    def test_view_of_multigrid(self) -> None:
        text = self.output(["-pc_type strata -pc_strata_type amg -ksp_view"])
        self.assertRegex(text, r"levels: [2-9], operator complexity [12]\.")

    def test_a_bad_pivot_is_explained(self) -> None:
        text = self.output(["-pc_type strata -ksp_view -ksp_converged_reason"], 2)
        self.assertEqual(text.count("FACTOR_NUMERIC_ZEROPIVOT"), 1)
        self.assertEqual(text.count("bad pivot in row 0 of the block"), 1)

    def test_remedies_for_a_bad_pivot(self) -> None:
        remedies = ["absolute_shift 3", "pivot_threshold 3"]
        for solves in self.solves([f"-pc_type strata -pc_strata_{each}" for each in remedies]):
            self.assertEqual(solves["pivot"].reason, "CONVERGED_RTOL")

    def test_every_kind_and_option_has_its_effect(self) -> None:
        settings = ["type ilu", "sweeps 1", "store_f32", "relative_shift 0.5"]
        settings += ["type dilu -pc_strata_relaxation 0.5", "type chebyshev", "type amg"]
        settings += ["type chebyshev -pc_strata_degree 6", "type amg -mat_block_size 2"]
        settings += ["type amg -pc_strata_unknowns_per_node 2"]
        for name in MATRIX_TYPES:
            common = f"-mat_type {name} -bad_start -pc_type strata"
            runs = self.solves([f"{common} -pc_strata_{each}" for each in settings], 2)
            for setting, solves in zip(settings, runs, strict=True):
                with self.subTest(setting, matrix=name):
                    failed = {step for step in solves if solves[step].reason != "CONVERGED_RTOL"}
                    self.assertEqual(failed, {"start", "pivot"})
                    self.assertEqual(solves["start"].reason, "DIVERGED_PC_FAILED")
                    for step in solves.keys() - failed:
                        self.assertAlmostEqual(solves[step].norm / runs[0][step].norm, 1, 3)
            # The last two say the same, and no others do.
            self.assertEqual(runs[-1], runs[-2])
            self.assertEqual(len({solves["first"] for solves in runs}), len(runs) - 1)

    def test_an_option_changed_after_set_up(self) -> None:
        runs = ["-pc_type strata -later pc_strata_fill,3", "-pc_type strata -pc_strata_fill 3"]
        changed, filled = self.solves(runs)
        self.assertEqual(changed["later"], filled["mended"])
        self.assertLess(changed["later"].iterations, changed["mended"].iterations)

    def test_settings_as_text(self) -> None:
        runs = [
            'settings "precond=ic precond.fill=2"',
            "settings precond.fill=2 -pc_strata_type ic",
        ]
        runs += ["type ic -pc_strata_fill 2 -pc_strata_degree 0 -pc_strata_store_f32 false"]
        runs += ["settings precond.fill=2", "fill 2", "fill 1"]
        solves = [
            each["first"] for each in self.solves([f"-pc_type strata -pc_strata_{r}" for r in runs])
        ]
        self.assertEqual(solves[:3], [solves[0]] * 3)
        self.assertEqual(solves[3], solves[4])
        self.assertNotEqual(solves[4], solves[5])
        text = self.output(["-pc_type strata -pc_strata_fill 2 -ksp_view"])
        self.assertIn("settings: precond=ilu precond.fill=2\n", text)

    def test_refusals(self) -> None:
        causes = {
            "-mat_type baij": "Strata takes AIJ matrices, and this one is seqbaij",
            "-pc_strata_type qr": "none jacobi ilu ic",
            "-pc_strata_pivot_threshold -1": "pivot_threshold is -1",
            "-pc_strata_fill 3 -pc_strata_fill_limit 2000": "fill_limit",
            "-pc_strata_degree 2": "degree does not apply",
            "-pc_strata_settings precond.fil=1": "the nearest is precond.fill",
            "-pc_strata_settings rtol=1": "rtol is a solver's setting",
            "-pc_strata_device 99": "no GPU",
            "-ksp_error_if_not_converged": "zero pivot in row 0",
        }
        for options, cause in causes.items():
            with self.subTest(options):
                done = launch([f"-pc_type strata {options}"])
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
