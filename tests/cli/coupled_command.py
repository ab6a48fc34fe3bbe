"""The manual's recipes for coupled physics: python3 tests/cli/coupled_command.py PROGRAM"""

import math
import re
import shlex
import sys
import unittest
from pathlib import Path

from command import DEVICE, CommandTest
from facts_command import array, coordinate

ROOT = Path(__file__).resolve().parents[2]
MANUAL = [ROOT / "docs/guide/problems.md", ROOT / "docs/reference/coupled.md"]
EDGE = 12
CELLS = {(x, y): y * EDGE + x for y in range(EDGE) for x in range(EDGE)}
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
# A face lies between a cell and the next one along an axis.
INNER_FACES = [(axis, x, y) for axis in (0, 1) for x, y in CELLS if (x, y)[axis] < EDGE - 1]
FACES = {face: row for row, face in enumerate(INNER_FACES)}
ROWS = len(FACES) + len(CELLS)


def staggered(own, coupling):
    """Velocities on faces and then pressures in cells. `coupling` is to the face a step away."""
    entries = []
    for (axis, x, y), row in FACES.items():
        entries.append((row, row, own))
        for dx, dy in STEPS:
            if coupling(dx) != 0 and (axis, x + dx, y + dy) in FACES:
                entries.append((row, FACES[axis, x + dx, y + dy], coupling(dx)))
        for cell, sign in ((x, y), -1), ((x + 1 - axis, y + axis), 1):
            pressure = len(FACES) + CELLS[cell]
            entries += [(row, pressure, sign), (pressure, row, sign)]
    return coordinate(ROWS, ROWS, entries)


def blocks(size, own, coupling):
    """Each cell's unknowns together. Both functions give entry (r, c) of a block."""
    entries = []
    pairs = [(r, c) for r in range(size) for c in range(size)]
    for (x, y), cell in CELLS.items():
        entries += [(size * cell + r, size * cell + c, own(r, c)) for r, c in pairs]
        for other in (CELLS.get((x + dx, y + dy)) for dx, dy in STEPS):
            if other is not None:
                entries += [(size * cell + r, size * other + c, coupling(r, c)) for r, c in pairs]
    return coordinate(size * len(CELLS), size * len(CELLS), entries)


FILES = {
    "stokes.mtx": staggered(4, lambda _: -1),
    "oseen.mtx": staggered(4, lambda dx: -1 + 0.4 * dx),
    "darcy.mtx": staggered(1, lambda _: 0),
    "fields.mtx": array([(int(row >= len(FACES)),) for row in range(ROWS)]),
    "mass.mtx": coordinate(len(CELLS), len(CELLS), [(k, k, 1) for k in CELLS.values()]),
    "reservoir.mtx": blocks(
        2, lambda r, c: ((4, 1), (2, -1))[r][c], lambda r, c: ((-1, -0.1), (-0.5, 0.1))[r][c]
    ),
    "euler.mtx": blocks(
        5, lambda r, c: 6 * (r == c) + math.sin(r + 2 * c), lambda r, c: -(r == c) + 0.01 * r
    ),
}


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
    CommandTest.program = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
