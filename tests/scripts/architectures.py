"""What the scripts make of this machine's tools, with stand-ins for those."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NVCC = "sm_100 sm_120 sm_75 sm_80 sm_86 sm_89 sm_90"


def call(function, **outputs):
    """Runs a function of common.sh, where each named program prints its words, one a line."""
    with tempfile.TemporaryDirectory() as folder:
        for name, words in outputs.items():
            program = Path(folder, name.replace("_", "-"))
            program.write_text(f"#!/bin/sh\nprintf '%s\\n' {words}\n")
            program.chmod(0o755)
        command = ["bash", "-euo", "pipefail", "-c", f"source scripts/common.sh; {function}"]
        path = {"PATH": f"{folder}:{os.environ['PATH']}"}
        return subprocess.run(
            command, cwd=ROOT, env=os.environ | path, capture_output=True, text=True, check=False
        )


class Tools(unittest.TestCase):
    def test_the_build_is_for_the_gpus_that_are_there(self):
        cases = {"7.5": "75", "9.0 8.6 9.0": "86,90", "12.1": "120", "": "80,90", "7.0": "80,90"}
        for gpus, wanted in cases.items():
            self.assertEqual(call("local_archs", nvcc=NVCC, nvidia_smi=gpus).stdout, wanted + "\n")

    def test_an_old_meson_is_refused_with_a_way_forward(self):
        for version in "0.61.2", "1.10.0":
            self.assertEqual(call("require_recent_meson", meson=version).returncode, 0)
        refusal = call("require_recent_meson", meson="0.53.2")
        self.assertNotEqual(refusal.returncode, 0)
        self.assertIn("pip install", refusal.stderr)


if __name__ == "__main__":
    unittest.main()
