"""scripts/layers.py passes the tree, and finds each kind of fault that is planted in a copy."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

FAULTS = [
    ("host/krylov/cg.c", "precond/kind.h", "not below host/krylov"),
    ("host/multigrid/level.c", "triangular/fill.h", "not below host/multigrid"),
    ("host/solver/search.c", "backend/cpu/cpu.h", "not below host/solver"),
    ("kernels/spmv/spmv.cu", "core/arena.h", "not below kernels"),
    ("common/views.h", "../host/core/error.h", "not below common"),
    ("cli/solve.c", "common/scalar.h", "not below cli"),
    ("host/krylov/batches.c", "krylov/solve.h", "a circle of includes"),
    ("host/misc/new.c", "core/error.h", "is in no layer"),
]


def check(src):
    command = [sys.executable, "-B", ROOT / "scripts/layers.py", src]
    return subprocess.run(command, capture_output=True, text=True, check=False)


class Layers(unittest.TestCase):
    def test_the_tree_passes(self):
        result = check(ROOT / "src")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_each_fault_is_found(self):
        for name, included, words in FAULTS:
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                src = shutil.copytree(ROOT / "src", Path(folder, "src"))
                (src / name).parent.mkdir(exist_ok=True)
                with open(src / name, "a") as file:
                    print(f'#include "{included}"', file=file)
                result = check(src)
                self.assertEqual(result.returncode, 1)
                self.assertIn(words, result.stderr)


if __name__ == "__main__":
    unittest.main()
