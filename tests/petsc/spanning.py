"""Multigrid across ranks.

usage: spanning.py APPLICATION PLUGIN BENCHMARK [TEST...]
"""

import json
import os
import re
import subprocess
import sys
import unittest

from running import CG, MATRIX_TYPES, PLUGIN, WIND, PluginTest, launch

BENCHMARK = os.path.abspath(sys.argv[3])
AMG = "-pc_type strata -pc_strata_type amg"
# With so few rows a rank, small problems have several levels that span ranks.
DEEP = "-pc_strata_rank_rows 200"


class Spanning(PluginTest):
    def benchmark(self, ranks, options):
        command = ["mpiexec", "-n", str(ranks), BENCHMARK, "-dll_append", PLUGIN]
        done = subprocess.run(
            command + f"{AMG} {options}".split(),
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def iterations(self, ranks, options):
        result = json.loads(self.benchmark(ranks, options))
        self.assertTrue(result["converged"], options)
        self.assertLess(result["error"], 1e-7, options)
        return result["iterations"]

    def test_the_count_does_not_grow_with_the_ranks(self):
        problems = ["poisson -size 24", "porous -size 12", "beam -size 4", "bubble -size 16"]
        problems += ["recirculating -size 64 -ksp_type gmres"]
        for problem in problems:
            alone = self.iterations(1, f"-problem {problem}")
            for ranks, depth in (2, ""), (8, DEEP):
                with self.subTest(problem, ranks=ranks):
                    count = self.iterations(ranks, f"-problem {problem} {depth}")
                    self.assertLessEqual(count, 1.3 * alone + 2)

    def test_no_rank_holds_more_as_the_problem_grows_with_the_ranks(self):
        def loads(ranks):
            text = self.benchmark(ranks, f"-size 16 -length {16 * ranks} {DEEP} -ksp_view")
            levels = re.findall(r"on (\d+) ranks, at most (\d+) entries", text)
            self.assertEqual(levels[-1][0], "1")
            return [int(entries) for _, entries in levels]

        few, many = loads(3), loads(12)
        self.assertEqual(max(many), max(few))
        self.assertLess(sum(many), 1.25 * sum(few))

    def test_petscs_facts_are_used(self):
        for ranks in 1, 3:
            vectors, coordinates, none = (
                self.iterations(ranks, f"-problem beam -size 4 -facts {facts}")
                for facts in ("near_null", "coordinates", "none")
            )
            self.assertEqual(coordinates, vectors)
            self.assertLess(vectors, 0.6 * none)

    @unittest.skipUnless(os.environ.get("STRATA_TEST_COMPLEX"), "PETSc is real")
    def test_complex_problems(self):
        damped = "helmholtz -size 16 -pc_strata_imaginary_shift -0.2"
        for problem in "harmonic -size 16", damped:
            options = f"-problem {problem} -ksp_type gmres"
            alone = self.iterations(1, options)
            self.assertLessEqual(self.iterations(4, f"{options} {DEEP}"), 1.3 * alone + 2)

    def test_every_change_on_uneven_ranks(self):
        for layout in [], ["-empty_rank"], ["-empty_rank", "-its_rows", "1"]:
            runs = ["-pc_type jacobi -ksp_rtol 1e-9", f"-pc_type jacobi -ksp_rtol 1e-9 {WIND}"]
            for name in MATRIX_TYPES:
                common = f"{AMG} -mat_type {name} -pc_strata_rank_rows 10 -bad_start"
                # GMRES needs VecMAXPY, which PETSc gets wrong on a GPU for a rank of under 8 rows.
                method = "bcgs" if name == "aijcusparse" and "-its_rows" in layout else "gmres"
                runs += [f"{common} {CG}", f"{common} {WIND} -ksp_type {method}"]
            solves = self.solves(runs, 4, *layout)
            for k, seen in enumerate(solves[2:]):
                with self.subTest(runs[k + 2], layout=layout):
                    self.assert_solves_alike(seen, solves[k % 2])
                    self.assertLess(seen["replaced"].iterations, 12)
                    self.assertEqual(seen["start"].reason, "DIVERGED_PC_FAILED")
                    self.assertEqual(seen["pivot"].reason, "DIVERGED_PC_FAILED")
                    self.assertEqual(seen["mended"].reason, "CONVERGED_RTOL")

    def test_an_update_keeps_up_with_the_values(self):
        (solves,) = self.solves([f"{AMG} {CG} -pc_strata_rank_rows 10 -nudge"], 4)
        self.assertLessEqual(solves["nudged"].iterations, solves["first"].iterations)
        self.assertEqual(solves["nudged"].reason, "CONVERGED_RTOL")
        # CG's count does not depend on the scale of M, but M should have tripled as A has.
        self.assertAlmostEqual(solves["applied"].norm / solves["reapplied"].norm, 3, delta=0.3)

    def test_each_setting_has_its_effect(self):
        settings = [
            "type amg",
            "cycle w",
            "smoother chebyshev",
            "smoother ilu",
            "smoother_degree 1",
        ]
        settings += ["strength 0.9", "unknowns_per_node 2", "mg_levels_pc_type sor"]
        common = f"{AMG} -pc_strata_rank_rows 10 {WIND} -no_transpose"
        runs = self.solves([f"{common} -pc_strata_{each}" for each in settings], 2)
        for solves in runs:
            self.assert_solves_alike(solves, runs[0])
        self.assertEqual(len({solves["first"] for solves in runs}), len(runs))

    def test_a_strength_of_zero_is_not_the_default(self):
        common = f"{AMG} -pc_strata_rank_rows 10 {WIND} -no_transpose -pc_strata_settings"
        zero, tiny = self.solves([f"{common} precond.strength={each}" for each in (0, 1e-30)], 2)
        self.assertEqual(zero["first"], tiny["first"])

    def test_a_failure_on_one_rank_is_every_ranks(self):
        """Only the large rank is past the limit, and only the small one has part of a node."""
        for options in (
            "-pc_strata_fill 3 -pc_strata_fill_limit 900",
            "-pc_strata_type amg -pc_strata_unknowns_per_node 3",
        ):
            done = launch(
                [f"-pc_type strata {options} -survive"], 2, "-empty_rank", "-its_rows", "1"
            )
            codes = re.findall(r"survived (\d+)", done.stdout)
            self.assertEqual((len(codes), len(set(codes))), (2, 1), done.stderr)
            self.assertNotEqual(codes[0], "0")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[4:])
