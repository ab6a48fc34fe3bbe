"""End-to-end tests of the `strata` command: python3 tests/cli/command.py PROGRAM [PART_OF_A_NAME]...

STRATA_TEST_DEVICE is cpu (the default) or gpu. STRATA_TEST_DATA names the folder of public test
files (default ../shared). STRATA_TEST_NO_SKIPS=1 or =data turns their skips into failures.
"""

import csv
import gzip
import json
import math
import os
import pty
import select
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import DEVICE, TIMEOUT_S, CommandTest
from systems import BANNER, KERSHAW, TRIDIAGONAL, TRIDIAGONAL_RHS, diagonal

MATRICES = Path(os.environ.get("STRATA_TEST_DATA", "../shared")).resolve() / "matrices"

SOLVE_KEYS = [
    "device", "rows", "nnz", "method", "precond", "fill", "shift", "inserted_diagonals",
    "replaced_pivots", "converged", "reason", "iterations", "relative_residual",
    "scaled_residual", "setup_ms", "solve_ms", "account", "advice", "warning", "settings",
]  # fmt: skip


class Usage(CommandTest):
    def test_help_and_version(self):
        self.assertRegex(self.strata("--version"), r"^strata \d+\.\d+\.\d+\n$")
        self.assertRegex(self.strata("--help"), r"(?s)solve .* info ")
        self.assertRegex(self.strata("solve", "--help"), r"(?s)--max-iters N .*--json .*convdiff3d")
        self.assertNotIn("--rhs", self.strata("info", "-h"))

    def test_control_characters_do_not_reach_the_terminal(self):
        for line in ("@", "info @", "info a @", "info a --@", "info a -@", "solve a --rtol @"):
            self.strata(*line.replace("@", "x\x1b[2J\ny").split(" "), status=2, cause="x?[2J?y")

    def test_bad_usage_names_its_cause(self):
        cases = {
            "": "Usage:",
            "factor": '"factor" is not a command',
            "solve": "needs MATRIX",
            "solve a b": '"b" is one argument too many',
            "solve a --fast": "--fast",
            "solve a --rhs": "--rhs needs a value",
            "solve a --json=1": "--json=1 takes no value",
            "solve a --r 1": "short for several",
            "info a --rtol 1": "--rtol",
            "solve a --method qmr": "cg bicgstab gmres",
            "solve a --precond best": "ilu0 ic0 none jacobi",
            "solve a --type f16": "f64 f32",
            "solve a --device tpu": "auto gpu cpu",
            "solve a --rtol 1,5": "finite number",
            "solve a --rtol nan": "finite number",
            "solve a --rtol -1": "at least 0",
            "solve a --max-iters 0": "at least 1",
            "solve a --max-iters 2.5": "whole number",
            "solve a --shift 0.1": "--precond",
            "solve a --shift 0.1 --precond none": "--precond",
            "solve a --out absent/x.mtx": "cannot write absent/x.mtx",
            "solve a --out .": "Is a directory",
            "info absent.mtx --device cpu": "cannot read absent.mtx",
            "info --device cpu -- -a.mtx": "cannot read -a.mtx",
            "info gallery:cube --device cpu": "poisson3d",
            "info gallery:band:0 --device cpu": "at least 1",
            "info gallery:poisson3d:9999 --device cpu": "past the limit",
        }
        for line, cause in cases.items():
            self.assertEqual(self.strata(*line.split(), status=2, cause=cause), "")

    def test_a_hidden_gpu_is_an_error_only_when_asked_for(self):
        hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
        self.strata("solve", "gallery:band:9", "--device", "gpu", status=2, cause="GPU", env=hidden)
        self.assertRegex(self.strata("solve", "gallery:band:9", env=hidden), r"device +CPU")

    def test_a_gpu_for_which_there_is_no_code_is_passed_over(self):
        no_code = {**os.environ, "CUDA_FORCE_PTX_JIT": "1", "CUDA_DISABLE_PTX_JIT": "1"}
        command = ["solve", "gallery:band:9"]
        cause = "has no code in this build" if DEVICE == "gpu" else "GPU"
        self.strata(*command, "--device", "gpu", status=2, cause=cause, env=no_code)
        self.assertRegex(self.strata(*command, env=no_code), r"device +CPU")

    def test_a_report_that_cannot_be_written_is_a_failure(self):
        with open(self.folder / self.save("report", "")) as read_only:
            self.strata("--version", status=2, cause="standard output", stdout=read_only)
            command = ["solve", "gallery:band:9", "--device", "cpu", "--out", "x.mtx"]
            self.strata(*command, status=2, cause="standard output", stdout=read_only)
        self.assertFalse((self.folder / "x.mtx").exists())

    def test_progress_shows_on_a_terminal(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        arguments = [self.program, "solve", "-", "--device", "cpu", "--json"]
        pipe = subprocess.PIPE
        with subprocess.Popen(arguments, stdin=pipe, stdout=pipe, stderr=terminal) as process:
            shown = b""
            while b"reading the matrix" not in shown:
                self.assertTrue(select.select([screen], [], [], 60)[0], shown)
                shown += os.read(screen, 4096)
            output = process.communicate(TRIDIAGONAL.encode(), timeout=TIMEOUT_S)[0]
        self.assertTrue(json.loads(output)["converged"])


class Info(CommandTest):
    def test_every_field_from_a_gzipped_pipe(self):
        report = self.report("info", "-", input=gzip.compress(TRIDIAGONAL.encode()))
        self.assertAlmostEqual(report.pop("frobenius_norm"), math.sqrt(52), places=13)
        wanted = {"rows": 3, "cols": 3, "nnz": 7, "symmetric": True, "missing_diagonals": 0}
        self.assertEqual(report, {**wanted, "levels_lower": 3, "levels_upper": 3})

    def test_what_does_not_apply_is_null(self):
        matrix = self.save("a.mtx", BANNER + "coordinate real general\n2 3 1\n1 3 inf\n")
        report = self.report("info", matrix)
        self.assert_fields(report, symmetric=False, missing_diagonals=2, frobenius_norm=None)
        self.assert_fields(report, levels_lower=None, levels_upper=None)

    def test_a_bad_file_gives_its_line(self):
        matrix = self.save("a.mtx", diagonal(1, "1,5"))
        self.strata("info", matrix, "--device", DEVICE, status=2, cause="a.mtx, line 4")


class Solve(CommandTest):
    def test_defaults_are_chosen_and_reported(self):
        report = self.report("solve", "gallery:poisson3d:8")
        self.assertEqual(list(report), SOLVE_KEYS)
        self.assert_fields(report, rows=512, nnz=3200, method="cg", reason="converged")
        self.assertEqual(report["device"] == "CPU", DEVICE == "cpu")
        self.assertLessEqual(report["relative_residual"], 1e-8)
        self.assertGreater(min(report["setup_ms"], report["solve_ms"]), 0)
        self.assert_fields(self.report("solve", "gallery:convdiff3d:8"), method="bicgstab")

    def test_every_method_can_be_named(self):
        for method in "cg", "minres", "bicgstab", "gmres", "fgmres":
            report = self.report("solve", "gallery:poisson3d:6", "--method", method.upper())
            self.assert_fields(report, method=method, converged=True, advice=None)
            self.assertIn(f"; {method} with jacobi: ", report["account"])

    def test_only_the_plain_factorization_is_called_ic0(self):
        command = ["solve", "gallery:grid2d:8", "--precond", "ic"]
        self.assert_fields(self.report(*command), precond="ic0", fill=0)
        self.assert_fields(self.report(*command, "--fill", "2"), precond="ic", fill=2)
        self.assert_fields(self.report(*command, "--sweeps", "2"), precond="ic", fill=0)

    def test_restart_counts_and_graphs_do_not(self):
        command = ["solve", "gallery:grid2d:20", "--method", "gmres", "--precond", "jacobi"]
        whole = self.report(*command, "--restart", "400")
        self.assertLess(whole["iterations"], self.report(*command, "--restart", "5")["iterations"])
        again = self.report(*command, "--restart", "400", "--no-graphs")
        self.assert_fields(again, relative_residual=whole["relative_residual"])

    def test_multigrid_is_summarised_whether_named_or_chosen(self):
        for options in ["--precond", "amg"], []:
            report = self.report("solve", "gallery:aniso2d:64", *options)
            self.assert_fields(report, precond="amg", amg_levels=len(report["amg_rows"]))
            self.assertEqual(report["amg_rows"][0], 4096)
            complexity = sum(report["amg_nnz"]) / report["nnz"]
            self.assertAlmostEqual(report["operator_complexity"], complexity)

    def test_rhs_and_out_in_both_types(self):
        files = [self.save("a.mtx", TRIDIAGONAL), "--rhs", self.save("b.mtx", TRIDIAGONAL_RHS)]
        for value_type, places in ("f64", 7), ("f32", 4):
            self.report("solve", *files, "--out", value_type, "--type", value_type)
            self.assert_solution((self.folder / value_type).read_text(), [1, 2, 3], places)

    def test_out_on_standard_output_moves_the_report(self):
        matrix = self.save("a.mtx", TRIDIAGONAL)
        text = self.strata("solve", matrix, "--out", "-", "--device", DEVICE, cause="converged")
        self.assert_solution(text, [math.cos(i) for i in range(3)])

    def test_a_diffusion_problem_has_its_own_rhs(self):
        self.report("solve", "gallery:poisson3d:1", "--out", "x.mtx")
        self.assert_solution((self.folder / "x.mtx").read_text(), [1 / 6])

    def test_no_convergence_leaves_out_alone(self):
        options = ["--max-iters", "2", "--out", self.save("x.mtx", "old")]
        report = self.report("solve", "gallery:grid2d:20", *options, status=1, cause="limit")
        self.assert_fields(report, converged=False, reason="iteration_limit", iterations=2)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old"])

    def test_rtol_is_used_even_when_zero(self):
        loose = self.report("solve", "gallery:grid2d:20", "--rtol", "1e-2")
        self.assertTrue(1e-4 < loose["relative_residual"] <= 1e-2, loose)
        exact = self.report("solve", "gallery:grid2d:20", "--rtol", "0", status=1)
        self.assertLess(exact["relative_residual"], 1e-13)

    def test_a_named_preconditioner_is_not_repaired(self):
        command = ["solve", self.save("a.mtx", KERSHAW), "--precond", "ic0"]
        report = self.report(*command, "--shift", "0.15", status=1, cause="row 4 ")
        self.assertEqual(list(report), SOLVE_KEYS)
        self.assert_fields(report, converged=False, reason="bad_pivot", relative_residual=None)
        self.assert_fields(self.report(*command, "--shift", "0.16"), precond="ic0", converged=True)

    def test_a_missing_diagonal_is_not_solved(self):
        matrix = self.save("a.mtx", BANNER + "coordinate real symmetric\n2 2 2\n1 1 2\n2 1 1\n")
        report = self.report("solve", matrix, "--precond", "ilu0", status=1, cause="row 2 ")
        self.assert_fields(report, reason="missing_diagonal")
        self.assert_fields(self.report("solve", matrix), converged=True)

    def test_non_finite_input_still_gives_json(self):
        report = self.report("solve", self.save("a.mtx", diagonal(1, "nan")), status=1, cause="NaN")
        self.assert_fields(report, reason="non_finite", relative_residual=None)

    def test_an_empty_system_is_solved(self):
        report = self.report("solve", self.save("a.mtx", diagonal()), "--out", "x.mtx")
        self.assert_fields(report, converged=True, iterations=0)
        self.assert_solution((self.folder / "x.mtx").read_text(), [])

    def test_shapes_must_fit(self):
        rhs = self.save("b.mtx", TRIDIAGONAL_RHS)
        self.strata("solve", rhs, "--device", DEVICE, status=2, cause="square")
        command = ["solve", "gallery:band:4", "--rhs", rhs, "--device", DEVICE]
        self.strata(*command, status=2, cause="length 4")


class Combine(CommandTest):
    GENERAL = BANNER + "coordinate real general\n"
    WIDE = GENERAL + "2 3 4\n1 1 1\n1 3 2\n2 2 3\n2 3 -1\n"

    def entries(self, *arguments, **streams):
        self.report(*arguments, "--out", "c.mtx", **streams)
        lines = (self.folder / "c.mtx").read_text().splitlines()[2:]
        return {(int(i), int(j)): float(value) for i, j, value in map(str.split, lines)}

    def test_a_product_with_either_operand_transposed(self):
        wide = self.save("wide.mtx", self.WIDE)
        self.assertEqual(
            self.entries("multiply", wide, wide, "--transpose-b", "--alpha", "-2"),
            {(1, 1): -10, (1, 2): 4, (2, 1): 4, (2, 2): -20},
        )
        report = self.report("multiply", wide, wide, "--transpose-a")
        self.assertEqual(list(report), ["rows", "cols", "nnz", "frobenius_norm"])
        self.assert_fields(report, rows=3, cols=3, nnz=7)
        self.assertAlmostEqual(report["frobenius_norm"], math.sqrt(133))

    def test_a_sum_keeps_zeros_unless_they_are_dropped(self):
        a, b = self.save("a.mtx", diagonal(2, 5)), self.save("b.mtx", diagonal(3, 1))
        command = ["add", a, b, "--alpha", "3", "--beta", "-2"]
        self.assertEqual(self.entries(*command), {(1, 1): 0, (2, 2): 13})
        self.assertEqual(self.entries(*command, "--drop", "13"), {(2, 2): 13})

    def test_values_keep_their_bits_and_a_pipe_serves_twice(self):
        values = [0.1, 1 / 3, 1e-150]
        squares = self.entries("multiply", "-", "-", input=diagonal(*values).encode())
        self.assertEqual(list(squares.values()), [value * value for value in values])

    def test_an_overflow_is_no_success(self):
        a = self.save("a.mtx", diagonal(1e30, 2))
        cases = {
            "alpha is 1e+300, past the range of f32": f"add {a} {a} --type f32 --alpha 1e300",
            "entries past the range of f32": f"multiply {a} {a} --type f32",
            "entries past the range of f64": f"add {a} {a} --beta 1e300",
        }
        for cause, line in cases.items():
            self.strata(*line.split(), "--device", DEVICE, "--out", "c.mtx", status=2, cause=cause)
        self.assertFalse((self.folder / "c.mtx").exists())
        infinite = self.save("b.mtx", diagonal("inf", 2))
        self.assertEqual(self.entries("add", a, infinite), {(1, 1): math.inf, (2, 2): 4})

    def test_bad_input_writes_nothing(self):
        wide = self.save("wide.mtx", self.WIDE)
        cases = {
            "2 x 3 and B is 2 x 3": ["multiply", wide, wide],
            "B transposed is 3 x 2": ["add", wide, wide, "--transpose-b"],
            "--beta": ["multiply", wide, wide, "--beta", "2"],
            "at least 0": ["add", wide, wide, "--drop", "-1"],
            "needs A B": ["add", wide],
            "absent.mtx": ["add", wide, "absent.mtx"],
        }
        for cause, command in cases.items():
            self.strata(*command, "--device", DEVICE, "--out", "c.mtx", status=2, cause=cause)
        self.assertFalse((self.folder / "c.mtx").exists())


class PublicMatrix(CommandTest):
    """One check of one matrix against its row of answers.tsv."""

    # Longer runs depend too much on rounding for their counts to be compared.
    COMPARED_BELOW = 200

    def __init__(self, check, answers, solver=""):
        super().__init__(check)
        self.answers = answers
        self.solver = solver
        self.path = str(MATRICES / f"{answers.get('matrix')}.mtx.gz")

    def __str__(self):
        return f"{super().__str__()} {self.answers.get('matrix', '')} {self.solver}"

    @classmethod
    def cases(cls):
        if not (MATRICES / "answers.tsv").exists():
            yield cls("skip_all", {})
            return
        with open(MATRICES / "answers.tsv", newline="") as file:
            table = list(csv.DictReader(file, delimiter="\t"))
        for row in table:
            answers = {key: value for key, value in row.items() if value != "-"}
            yield cls("check_complex" if row["matrix"] == "young1c" else "check_info", answers)
            if "ic0_fails_at" in answers:
                yield cls("check_pivot", answers)
            for solver in "cg+jacobi", "cg+ic0", "gmres+ilu0", "bicgstab+ilu0":
                if solver in answers:
                    yield cls("check_iterations", answers, solver)

    def skip_all(self):
        self.skipTest("the public test files are absent")

    def check_complex(self):
        self.strata("info", self.path, "--type", "f64", status=2, cause="complex")
        self.assert_fields(self.report("info", self.path), type="c128", rows=841)

    def check_info(self):
        keys = "rows", "cols", "nnz", "levels_lower", "levels_upper"
        wanted = {key: int(self.answers[key]) if key in self.answers else None for key in keys}
        self.assert_fields(self.report("info", self.path), **wanted)

    def check_pivot(self):
        row = int(self.answers["ic0_fails_at"]) + 1
        self.report("solve", self.path, "--precond", "ic0", status=1, cause=f"row {row} ")

    def check_iterations(self):
        method, precond = self.solver.split("+")
        report = self.report("solve", self.path, "--method", method, "--precond", precond)
        self.assert_fields(report, method=method, precond=precond, converged=True)
        self.assertLessEqual(report["relative_residual"], 1e-8)
        wanted = int(self.answers[self.solver])
        if wanted < self.COMPARED_BELOW:
            slack = (0.3 if method == "bicgstab" else 0.1) * wanted + 2
            self.assertAlmostEqual(report["iterations"], wanted, delta=slack)


def run_case(case):
    result = unittest.TestResult()
    case.run(result)
    for _, trace in result.errors + result.failures:
        print(f"FAILED {case}\n{trace}")
    for _, reason in result.skipped:
        print(f"Not run: {reason}")
    if not result.wasSuccessful():
        return "failed"
    if result.skipped:
        return "skipped" if os.environ.get("STRATA_TEST_NO_SKIPS", "0") == "0" else "failed"
    return "passed"


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    CommandTest.program = str(Path(sys.argv[1]).resolve())
    load = unittest.defaultTestLoader.loadTestsFromTestCase
    cases = [case for group in (Usage, Info, Solve, Combine) for case in load(group)]
    cases += PublicMatrix.cases()
    chosen = [case for case in cases if all(word in str(case) for word in sys.argv[2:])]
    # Starting CUDA takes most of a run's time, so runs overlap.
    with ThreadPoolExecutor(min(8, len(os.sched_getaffinity(0)))) as pool:
        outcomes = list(pool.map(run_case, chosen))
    print(", ".join(f"{outcomes.count(kind)} {kind}" for kind in ("passed", "failed", "skipped")))
    return 0 if "passed" in outcomes and "failed" not in outcomes else 1


if __name__ == "__main__":
    sys.exit(main())
