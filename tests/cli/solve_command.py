"""The vectors and files of `strata solve`: python3 tests/cli/solve_command.py PROGRAM"""

import csv
import io
import math
import os
import signal
import subprocess
import time
from pathlib import Path

from harness import DEVICE, TIMEOUT_S, CommandTest, main
from systems import BANNER, TRIDIAGONAL, TRIDIAGONAL_RHS, array

GRID = "gallery:grid2d:20"


def columns(*each):
    return array(list(zip(*each, strict=True)))


def vector(*values):
    return columns(values)


def with_amgx_line(words, tail):
    banner, rest = TRIDIAGONAL.split("\n", 1)
    return f"{banner}\n{words}\n{rest}{tail}"


class Columns(CommandTest):
    def command(self, *each):
        return ["solve", self.save("a.mtx", TRIDIAGONAL), "--rhs", self.save("b", columns(*each))]

    def assert_written(self, *each):
        lines = (self.folder / "x").read_text().splitlines()
        self.assertEqual(lines[1], f"3 {len(each)}")
        self.assertEqual([round(float(line), 3) for line in lines[2:]], [*sum(each, ())])

    def test_each_has_its_solution_and_its_verdict(self):
        command = self.command((2, 4, 10), (0, 0, 0), (3, 2, 3))
        for value_type in "f64", "f32":
            report = self.report(*command, "--out", "x", "--type", value_type)
            self.assert_written((1, 2, 3), (0, 0, 0), (1, 1, 1))
            self.assertEqual([column["iterations"] for column in report["columns"]], [3, 0, 2])
            self.assertTrue(report["converged"])
        text = self.strata(*command, "--device", DEVICE)
        self.assertRegex(text, r"column 2 +converged, iterations 0, relative_residual 0\n")
        self.assertNotIn("columns", self.report(*self.command((2, 4, 10))))

    def test_one_failure_fails_the_run(self):
        command = [*self.command((2, 4, 10), (1, "nan", 1)), "--out", "x"]
        report = self.report(*command, status=1, cause="1 of 2 columns")
        self.assert_fields(report, converged=False, reason="non_finite")
        self.assertEqual([column["converged"] for column in report["columns"]], [True, False])
        self.assertFalse((self.folder / "x").exists())
        self.report(*command, "--keep-best", status=1, cause="was written")
        self.assert_written((1, 2, 3), (0, 0, 0))

    def test_a_guess_for_each_or_for_all(self):
        command = [*self.command((2, 4, 10), (3, 2, 3)), "--guess"]
        for guess, exact in [((1, 2, 3), (1, 1, 1)), [True, True]], [((1, 1, 1),), [False, True]]:
            report = self.report(*command, self.save("g", columns(*guess)))
            self.assertEqual([column["iterations"] == 0 for column in report["columns"]], exact)
        three = self.save("g", columns(*[(1, 1, 1)] * 3))
        self.strata(*command, three, "--device", DEVICE, status=2, cause="3 columns, but b has 2")

    def test_sparse_loads_from_a_pipe_with_a_history(self):
        loads = f"{BANNER}coordinate real general\n400 10 2\n7 1 1\n200 10 -1\n".encode()
        report = self.report("solve", GRID, "--rhs", "-", "--history", "h.csv", input=loads)
        with open(self.folder / "h.csv", newline="") as file:
            rows = list(csv.DictReader(file))
        for j, column in enumerate(report["columns"], 1):
            seen = [int(row["iteration"]) for row in rows if row["column"] == str(j)]
            self.assertEqual(seen, [*range(column["iterations"] + 1)])
            self.assertEqual(len(seen) > 1, j in (1, 10))

    def test_columns_of_the_wrong_length_or_too_many_are_refused(self):
        command = [*self.command((1, 2), (3, 4), (5, 6)), "--device", DEVICE]
        self.strata(*command, status=2, cause="2 by 3, but a vector of length 3")
        self.save("b", f"{BANNER}coordinate real general\n3 2000000000 0\n")
        self.strata(*command, status=2, cause="the most columns are 4096")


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
    main()
