"""The manual's recipes for coupled physics: python3 tests/cli/coupled_command.py PROGRAM"""

import re
import shlex
from pathlib import Path

from coupled_systems import FACES, FILES, ROWS
from harness import DEVICE, CommandTest, main
from systems import array, coordinate

ROOT = Path(__file__).resolve().parents[2]
MANUAL = [ROOT / "docs/guide/problems.md", ROOT / "docs/reference/coupled.md"]


class Recipes(CommandTest):
    def setUp(self):
        super().setUp()
        for name, text in FILES.items():
            self.save(name, text)

    def test_each_command_of_the_manual_converges(self):
        text = "".join(page.read_text("utf-8") for page in MANUAL)
        commands = re.findall(rf"^strata (solve (?:{'|'.join(FILES)}).*)$", text, re.MULTILINE)
        self.assertGreaterEqual(len(commands), 8)
        for command in commands:
            for value_type in "f64", "f32":
                with self.subTest(command=command, type=value_type):
                    report = self.report(*shlex.split(command), "--type", value_type)
                    self.assertTrue(report["converged"])
                    self.assertLess(report["iterations"], 80)

    def test_the_reported_settings_repeat_the_solve(self):
        command = ["solve", "stokes.mtx", "--fields", "fields.mtx", "--schur-matrix", "mass.mtx"]
        first = self.report(*command)
        self.assertIn("precond.complement=given", first["settings"])
        again = self.report(*command, "--settings", first["settings"])
        self.assertEqual(again["relative_residual"], first["relative_residual"])

    def test_fields_as_people_save_them(self):
        ones = [(row, 0, "1.0D0") for row in range(len(FACES), ROWS)]
        files = [
            FILES["fields.mtx"],
            FILES["fields.mtx"].replace("real", "INTEGER").replace("\n", "\r\n\r\n"),
            coordinate(ROWS, 1, ones),
        ]
        reports = [
            self.report("solve", "stokes.mtx", "--fields", self.save("f.mtx", text))
            for text in files
        ]
        self.assertEqual(len({report["relative_residual"] for report in reports}), 1)

    def test_bad_input_names_its_cause(self):
        causes = {
            ("--fields", self.save("zeros.mtx", array([(0,)] * ROWS))): "field 1 is empty",
            ("--fields", self.save("two.mtx", array([(2,)] * ROWS))): "entry 1 is 2,",
            ("--fields", self.save("short.mtx", array([(0,), (1,)]))): str(ROWS),
            ("--fields", "fields.mtx", "--schur-matrix", "reservoir.mtx"): "field 1 has 144",
            ("--schur-matrix", "absent.mtx"): "absent.mtx",
            ("--settings", "method=cg precond=schur precond.first.method=cg"): "fgmres",
        }
        for options, cause in causes.items():
            with self.subTest(options):
                self.strata(
                    "solve", "stokes.mtx", *options, "--device", DEVICE, status=2, cause=cause
                )


if __name__ == "__main__":
    main()
