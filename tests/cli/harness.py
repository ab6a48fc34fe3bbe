"""Running the `strata` command in a test. STRATA_TEST_DEVICE is cpu (the default) or gpu."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from systems import BANNER

DEVICE = os.environ.get("STRATA_TEST_DEVICE", "cpu")
TIMEOUT_S = 600


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


class CommandTest(unittest.TestCase):
    program = "strata"

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def save(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def strata(self, *arguments, status=0, cause="", **streams):
        """Runs the command in this test's folder, and checks how it ends."""
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        done = subprocess.run(
            [self.program, *arguments], cwd=self.folder, timeout=TIMEOUT_S, check=False, **streams
        )
        errors = done.stderr.decode()
        self.assertEqual(done.returncode, status, f"{arguments}: {errors}")
        self.assertIn(cause, errors)
        self.assertEqual(errors == "", status == 0 and cause == "", errors)
        return (done.stdout or b"").decode()

    def report(self, *arguments, **expected):
        text = self.strata(*arguments, "--device", DEVICE, "--json", **expected)
        return json.loads(text, parse_constant=refuse_constant)

    def assert_fields(self, report, **wanted):
        self.assertEqual({key: report[key] for key in wanted}, wanted)

    def assert_solution(self, text, wanted, places=7):
        lines = text.splitlines()
        self.assertEqual(lines[:2], [BANNER + "array real general", f"{len(wanted)} 1"])
        self.assertEqual(len(lines), 2 + len(wanted))
        for index, value in enumerate(wanted):
            self.assertAlmostEqual(float(lines[2 + index]), value, places=places)


def main():
    """Runs a module's tests on the program that the first argument names."""
    CommandTest.program = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
