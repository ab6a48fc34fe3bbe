"""The plug-in against PETSc's own preconditioners, in a program that knows nothing of Strata.

usage: plugin.py APPLICATION PLUGIN [TEST...]
"""

import re
import sys
import unittest

from running import CG, GOOD_STEPS, MATRIX_TYPES, ON_GPU, WIND, PluginTest, launch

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


class Plugin(PluginTest):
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
                    self.assertEqual(failed, {"start", "pivot", "block"})
                    self.assertEqual(solves["start"].reason, "DIVERGED_PC_FAILED")
                    for step in solves.keys() - failed - {"block"}:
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

    def test_block_formats(self) -> None:
        for ranks in 1, 2:
            runs = [f"-mat_type baij -mat_block_size 2 {WIND} {BJACOBI_ILU}"]
            runs += [f"-mat_type baij -mat_block_size 2 {WIND} -pc_type strata"]
            runs += [
                f"-pc_type strata -pc_strata_type {kind} {CG} -mat_type {name}"
                for kind in ("ic", "amg")
                for name in ("aij", "sbaij")
            ]
            theirs, ours, *symmetric = self.solves(runs, ranks)
            for step in "first", "values", "pattern", "replaced":
                self.assertEqual(ours[step].iterations, theirs[step].iterations)
                for full, halved in symmetric[:2], symmetric[2:]:
                    self.assertEqual(halved[step].iterations, full[step].iterations)
            self.assert_solves_alike(ours, theirs)

    def test_every_kind_serves_each_way_of_applying(self) -> None:
        kinds = ["none", "jacobi", "ilu", "ic", "dilu", "chebyshev", "amg", "direct"]
        kinds += ["ilu -pc_strata_unknowns_per_node 2", "cpr -mat_block_size 2"]
        ways = ["", "-ksp_pc_side symmetric -no_transpose", "-ksp_type bicg"]
        runs = [f"-pc_type strata -pc_strata_type {kind} {way}" for kind in kinds for way in ways]
        for ranks in 1, 2:
            wanted, *seen = self.solves(["-pc_type jacobi", *runs], ranks, "-options_left", "0")
            for options, solves in zip(runs, seen, strict=True):
                with self.subTest(options, ranks=ranks):
                    self.assert_solves_alike(solves, wanted)

    def test_the_halves_of_a_symmetric_application_are_petscs(self) -> None:
        """QCG relies on the two being each other's transposes."""
        common = "-ksp_pc_side symmetric -no_transpose"
        for ours, theirs in ("ic", "icc"), ("jacobi", "jacobi"):
            runs = [
                f"{common} -pc_type strata -pc_strata_type {ours}",
                f"{common} -pc_type {theirs}",
            ]
            seen, wanted = (solves["first"] for solves in self.solves(runs))
            self.assertEqual(seen.iterations, wanted.iterations)
            self.assertAlmostEqual(seen.norm / wanted.norm, 1, 10)

    def test_the_direct_solver_as_a_package(self) -> None:
        common = "-ksp_type preonly -pc_factor_mat_solver_type strata"
        formats = [*MATRIX_TYPES, "baij -mat_block_size 2"]
        runs = [f"{common} -pc_type lu {WIND} -mat_type {name}" for name in formats]
        runs += [f"{common} -pc_type cholesky -mat_type {name}" for name in (*formats, "sbaij")]
        exact = [f"-ksp_type preonly -pc_type lu {wind}" for wind in (WIND, "")]
        windy, still, *seen = self.solves(exact + runs)
        for options, solves in zip(runs, seen, strict=True):
            with self.subTest(options):
                wanted = windy if WIND in options else still
                self.assert_solves_alike(solves, wanted, set(GOOD_STEPS) - {"lagged"})
                self.assertAlmostEqual(solves["first"].norm / wanted["first"].norm, 1, 11)
                # Unlike PETSc's own, it exchanges rows.
                self.assertEqual(solves["pivot"].reason, "CONVERGED_ITS")
        text = self.output([f"{runs[0]} -mat_strata_ordering natural -ksp_view"])
        self.assertIn("package used to perform factorization: strata", text)
        self.assertIn("settings: precond=lu precond.ordering=natural", text)

    def test_levels_are_chosen_again_only_when_the_couplings_have_moved(self) -> None:
        options = "-pc_type strata -pc_strata_type amg -nudge -ksp_view"
        for ranks in 1, 2:
            counts = re.findall(r"analyses: (\d+)", self.output([options], ranks))
            # The solves are the first, the transposed one, the nudged one and that with new values.
            self.assertEqual(counts[:4], ["1", "1", "1", "2"])

    def test_refusals(self) -> None:
        causes = {
            "-mat_type dense": "Strata takes AIJ, BAIJ and SBAIJ matrices, and this one is seqdense",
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
