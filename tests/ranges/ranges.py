"""What a profiler sees of the command. usage: ranges.py STRATA PROFILER_LIBRARY"""

import os
import subprocess
import sys
import unittest

COMMAND, PROFILER = sys.argv[1:3]
SINGULAR = "%%MatrixMarket matrix array real general\n2 2\n1\n1\n1\n1\n"


class Ranges(unittest.TestCase):
    def phases(self, *arguments: str, text: str = "", fails: bool = False) -> set[str]:
        """The names of the ranges in Strata's domain, each of which must have been closed."""
        environment = os.environ | {"NVTX_INJECTION64_PATH": os.path.abspath(PROFILER)}
        run = subprocess.run(
            [COMMAND, *arguments],
            env=environment,
            input=text,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(run.returncode != 0, fails, run.stderr)
        names, depth = set(), 0
        for line in run.stderr.splitlines():
            if line.startswith("push:Strata:"):
                names.add(line.removeprefix("push:Strata:"))
                depth += 1
            elif line == "pop:Strata:":
                depth -= 1
                self.assertGreaterEqual(depth, 0)
        self.assertEqual(depth, 0)
        return names

    def test_solve(self) -> None:
        seen = self.phases("solve", "gallery:grid2d:8", "--precond", "ilu0")
        self.assertLessEqual({"precond analyze", "precond update", "precond check"}, seen)
        self.assertLessEqual({"solver set-up", "solve"}, seen)

    def test_product(self) -> None:
        self.assertIn("product", self.phases("multiply", "gallery:grid2d:4", "gallery:grid2d:4"))

    def test_a_failure_closes_its_ranges(self) -> None:
        seen = self.phases("solve", "/dev/stdin", "--precond", "ilu0", text=SINGULAR, fails=True)
        self.assertLessEqual({"matrix read", "precond check"}, seen)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
