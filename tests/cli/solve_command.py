"""The vectors and files of `strata solve`: python3 tests/cli/solve_command.py PROGRAM"""

import csv
import io
import math
import os
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from command import BANNER, DEVICE, TIMEOUT_S, TRIDIAGONAL, TRIDIAGONAL_RHS, CommandTest

GRID = "gallery:grid2d:20"


def vector(*values):
    return f"{BANNER}array real general\n{len(values)} 1\n" + "".join(f"{v}\n" for v in values)


def with_amgx_line(words, tail):
    banner, rest = TRIDIAGONAL.split("\n", 1)
    return f"{banner}\n{words}\n{rest}{tail}"


class Vectors(CommandTest):
    def test_an_absolute_tolerance_ends_the_solve_as_soon_as_it_is_met(self):
        b = [1e-3 * math.sin(i * i) for i in range(400)]
        command = ["solve", GRID, "--rhs", self.save("b.mtx", vector(*b)), "--history", "h.csv"]
        report = self.report(*command, "--rtol", "0", "--atol", "1e-12")
        self.assertLessEqual(report["relative_residual"] * math.hypot(*b), 1e-12)
        with open(self.folder / "h.csv", newline="") as file:
            before_last = list(csv.DictReader(file))[-2]
        self.assertGreater(float(before_last["relative_residual"]) * math.hypot(*b), 1e-12)

    def test_a_guess(self):
        files = [self.save("a.mtx", TRIDIAGONAL), "--rhs", self.save("b.mtx", TRIDIAGONAL_RHS)]
        for value_type in "f64", "f32":
            command = ["solve", *files, "--type", value_type, "--guess"]
            report = self.report(*command, self.save("x.mtx", vector(1, 2, 3)))
            self.assert_fields(report, iterations=0, relative_residual=0)
        short = self.save("short.mtx", vector(1, 2))
        self.strata(*command, short, "--device", DEVICE, status=2, cause="length 3")
        self.assert_fields(self.report("solve", *files, "--use-guess"), converged=True)

    def test_keep_best_lets_a_solve_be_taken_up_again(self):
        command = ["solve", GRID, "--method", "gmres", "--precond", "jacobi", "--max-iters", "5"]
        command += ["--out", "x.mtx", "--keep-best"]
        first = self.report(*command, status=1, cause="but --out was written")
        second = self.report(*command, "--guess", "x.mtx", "--history", "h.csv", status=1)
        start = (self.folder / "h.csv").read_text().splitlines()[1]
        self.assertEqual(start, f"0,{first['relative_residual']:.17g}")
        self.assertLess(second["relative_residual"], first["relative_residual"])
        self.strata("solve", GRID, "--keep-best", status=2, cause="needs --out")

    def test_the_history_has_every_iteration_and_changes_nothing(self):
        plain = self.report("solve", "gallery:convdiff3d:32")
        command = ["solve", "gallery:convdiff3d:32", "--device", DEVICE, "--history", "-"]
        rows = list(csv.DictReader(io.StringIO(self.strata(*command, cause="converged"))))
        self.assertEqual([int(row["iteration"]) for row in rows], [*range(plain["iterations"] + 1)])
        self.assertEqual(float(rows[0]["relative_residual"]), 1)
        last = float(rows[-1]["relative_residual"])
        self.assertAlmostEqual(last / plain["relative_residual"], 1, places=3)

    def test_a_history_that_cannot_be_written_is_refused_first(self):
        self.strata(
            "solve", "a", "--history", "absent/h.csv", status=2, cause="cannot write absent"
        )
        for same in "x", "./x":
            self.strata("solve", "a", "--history", same, "--out", "x", status=2, cause="both x")

    def test_an_amgx_file_brings_its_vectors_even_through_a_pipe(self):
        cases = {
            ("%%AMGX rhs", "2\n4\n10\n"): "method=cg precond=jacobi",
            ("%%NVAMG 1 1 rhs solution", "3\n2\n4\n10\n3\n0\n0\n0\n"): "method=cg precond=jacobi",
            ("%%AMGX rhs solution", "2 4 10\n1 2 2\n"): "method=cg use_guess=true precond=jacobi",
        }
        for parts, settings in cases.items():
            report = self.report("solve", "-", "--out", "x", input=with_amgx_line(*parts).encode())
            self.assert_fields(report, settings=settings)
            self.assert_solution((self.folder / "x").read_text(), [1, 2, 3])
        matrix = self.save("a.mtx", with_amgx_line("%%AMGX rhs", "1\n1\n1\n"))
        self.report("solve", matrix, "--rhs", self.save("b.mtx", TRIDIAGONAL_RHS), "--out", "x")
        self.assert_solution((self.folder / "x").read_text(), [1, 2, 3])


class Interrupts(CommandTest):
    def start(self, *arguments):
        """With Ctrl-C's usual effect, even if this test was started with it ignored."""
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, before)
        command = [self.program, *arguments, "--device", "cpu", "--out", self.save("c.mtx", "old")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
        process = subprocess.Popen(command, cwd=self.folder, **pipes)
        self.addCleanup(process.stdin.close)
        return process

    def wait_until_open(self, process, is_wanted):
        deadline = time.monotonic() + TIMEOUT_S
        while process.poll() is None and time.monotonic() < deadline:
            try:
                descriptors = list(Path(f"/proc/{process.pid}/fd").iterdir())
                if any(int(each.name) > 2 and is_wanted(os.readlink(each)) for each in descriptors):
                    return
            except FileNotFoundError:
                continue
        self.fail("the file was never opened")

    def assert_ends_cleanly(self, process, number):
        process.send_signal(number)
        self.assertEqual(process.wait(TIMEOUT_S), -number)
        files = {path.name: path.read_text() for path in self.folder.iterdir()}
        self.assertEqual(files, {"c.mtx": "old"})

    def test_while_the_result_is_written(self):
        for number in signal.SIGINT, signal.SIGTERM:
            process = self.start("add", *["gallery:grid2d:500"] * 2)
            self.wait_until_open(process, lambda path: path.startswith(str(self.folder.resolve())))
            self.assert_ends_cleanly(process, number)

    def test_where_the_temporary_file_has_a_name(self):
        process = self.start("solve", "-")
        self.wait_until_open(process, lambda path: path.startswith("pipe:"))
        self.save(f".strata-{process.pid}-0.tmp", "half")
        self.assert_ends_cleanly(process, signal.SIGINT)


if __name__ == "__main__":
    CommandTest.program = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
