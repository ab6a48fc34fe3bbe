"""usage: abi.py LIBRARY. The library keeps its recorded interface, and a break would be caught."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = sys.argv.pop(1)

BREAKS = [
    ("strata/types.h", "STRATA_UPPER = 1", "STRATA_UPPER = 2", "STRATA_UPPER = 1"),
    ("strata/sweep.h", "int32_t unit_diagonal", "int64_t unit_diagonal", "at 8+4 unit_diagonal"),
    ("strata/levels.h", "int64_t rows;", "int64_t cols; int64_t rows;", "at 8+8 rows"),
    ("strata/gallery.h", "(int64_t index)", "(int32_t index)", "function strata_gallery_name"),
    ("strata/solver.h", "double *values", "float *values", "callback strata_sum_fn"),
    ("strata/multigrid.h", "LEVELS 24", "LEVELS 25", "MAX_LEVELS = 24"),
    ("abi.txt", "export strata_version", "export strata_gone", "export strata_gone"),
]


class Interface(unittest.TestCase):
    def copy_with(self, name, old, new):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        include = shutil.copytree(ROOT / "include", Path(folder.name, "include"))
        text = (include / name).read_text()
        self.assertIn(old, text)
        (include / name).write_text(text.replace(old, new))
        return include

    def check(self, include, *options):
        command = [sys.executable, "-B", ROOT / "scripts/abi.py", LIBRARY, "--include", include]
        return subprocess.run([*command, *options], capture_output=True, text=True, check=False)

    def test_the_library_is_as_recorded(self):
        result = self.check(ROOT / "include")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_a_break_is_named_and_cannot_be_recorded(self):
        for name, old, new, named in BREAKS:
            with self.subTest(named):
                result = self.check(self.copy_with(name, old, new), "--add")
                self.assertEqual(result.returncode, 1)
                self.assertIn("removed or changed", result.stderr)
                self.assertIn(named, result.stderr)

    def test_growth_passes_once_it_is_recorded(self):
        include = self.copy_with("strata/matrix.h", "} strata_csr;", "int64_t more; } strata_csr;")
        unrecorded = self.check(include)
        self.assertNotEqual(unrecorded.returncode, 0)
        self.assertIn("more: int64_t", unrecorded.stderr)
        self.assertEqual(self.check(include, "--add").returncode, 0)
        self.assertEqual(self.check(include).returncode, 0)
        sections = (include / "abi.txt").read_text().split("# Not yet released.")
        self.assertEqual(["more: int64_t" in section for section in sections], [False, True])


if __name__ == "__main__":
    unittest.main()
