"""What was written for earlier releases works with this build: compat.py BUILD_DIR [TEST...]

Each folder beside this file is a release's frozen record.
"""

import ctypes
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import old_header

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(sys.argv.pop(1)).resolve()
LIBRARY = BUILD / "src/libstrata.so.0"
ENVIRONMENT = os.environ | {"LD_LIBRARY_PATH": str(LIBRARY.parent)}

SYMMETRIC = "%%MatrixMarket matrix coordinate real symmetric\n"
FILES = {
    "spd.mtx": SYMMETRIC + "3 3 5\n1 1 4\n2 1 -1\n2 2 4\n3 2 -1\n3 3 4\n",
    "kershaw.mtx": SYMMETRIC + "4 4 8\n1 1 3\n2 1 -2\n4 1 2\n2 2 3\n3 2 -2\n3 3 3\n4 3 -2\n4 4 3\n",
    "gap.mtx": SYMMETRIC + "2 2 2\n1 1 2\n2 1 1\n",
    "nan.mtx": SYMMETRIC + "1 1 1\n1 1 nan\n",
    "b.mtx": "%%MatrixMarket matrix array real general\n3 1\n2\n4\n10\n",
}


def records(name):
    """The lines of every release's file of this name, each split at its arrow."""
    lines = [line for path in HERE.glob(f"*/{name}") for line in path.read_text().splitlines()]
    if not lines:
        raise AssertionError(f"no release has a {name}")
    return [line.partition(" -> ")[::2] for line in lines if not line.startswith("#")]


class Released(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def launch(self, *command, status=0):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done.stdout

    def run_c_client(self, include, *link):
        options = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-I", include, "-o", "client"]
        self.launch("cc", *options, HERE / "0.1.0/client.c", *link)
        self.launch("./client", "a.mtx.gz")

    def test_a_binary_runs_on_this_library(self):
        """It is linked against a stand-in with the old name and symbols, and binds them all."""
        (self.folder / "strata").mkdir()
        (self.folder / "strata/strata.h").write_text(old_header.header())
        names = old_header.exports()
        (self.folder / "old.c").write_text("".join(f"void {name}(void) {{}}\n" for name in names))
        self.launch("cc", "-shared", "-fPIC", "-Wl,-soname,libstrata.so.0", "old.c", "-o", "old.so")
        uses = "".join(f"void {name}(void); void (*use_{name})(void) = {name};\n" for name in names)
        (self.folder / "uses.c").write_text(uses)
        self.run_c_client(self.folder, "uses.c", "old.so")
        self.assertIn("soname: [libstrata.so.0]", self.launch("readelf", "-d", LIBRARY))

    def test_a_c_program_compiles_and_runs(self):
        self.run_c_client(ROOT / "include", LIBRARY)

    def test_a_fortran_program_compiles_and_runs(self):
        sources = ROOT / "src/fortran/strata.f90", HERE / "0.1.0/client.f90"
        self.launch("gfortran", *sources, LIBRARY, "-o", "client")
        self.launch("./client")

    def test_command_lines(self):
        for name, text in FILES.items():
            (self.folder / name).write_text(text)
        keys = {line.split()[0]: line.split()[1:] for line, _ in records("keys.txt")}
        for line, values in records("commands.txt"):
            status, *arguments = line.split()
            with self.subTest(line):
                command = [BUILD / "src/cli/strata", *arguments, "--device", "cpu", "--json"]
                report = json.loads(self.launch(*command, status=int(status)) or "{}")
                wanted = keys[arguments[0]] + (keys["amg"] if "amg" in arguments else [])
                self.assertEqual([key for key in report if key in wanted], wanted if values else [])
                for key, value in (word.split("=") for word in values.split()):
                    self.assertEqual(report[key], json.loads(value), key)

    def test_the_benchmarks_arguments(self):
        """--help checks them, and needs no GPU."""
        for line, _ in records("bench.txt"):
            self.launch(BUILD / "bench/strata-bench", *line.split(), "--help")

    def test_the_benchmarks_keys(self):
        rows = [json.loads(line) for line in self.launch(BUILD / "tests/bench-rows").splitlines()]
        by_name = {row.get("op") or row["precond"]: row for row in rows}
        for name, keys in records("bench_keys.txt"):
            self.assertEqual([key for key in by_name[name] if key in keys.split()], keys.split())

    def test_petsc_options(self):
        lines = [line for line, _ in records("petsc.txt")]
        options = ["-runs", ",".join(f"r{k}_" for k in range(len(lines))), "-options_left"]
        for k, line in enumerate(lines):
            options += re.sub(r"(^| )-(?=[a-z])", rf"\1-r{k}_", f"{line} -no_transpose").split()
        plugin = BUILD / "src/petsc/libstrata_petsc.so"
        text = self.launch(BUILD / "tests/petsc-application", "-dll_append", plugin, *options)
        self.assertIn("There are no unused options", text)
        for k, line in enumerate(lines):
            self.assertIn(f"solved r{k}_ first CONVERGED_RTOL", text, line)

    def test_settings_text(self):
        library = ctypes.CDLL(str(LIBRARY))
        library.strata_error_message.restype = ctypes.c_char_p
        for text, normal_form in records("settings.txt"):
            with self.subTest(text):
                form = ctypes.c_char_p()
                status = library.strata_settings_check(text.encode(), ctypes.byref(form))
                self.assertEqual(status, 0, library.strata_error_message())
                self.assertCountEqual(form.value.decode().split(), (normal_form or text).split())

    def test_every_setting_is_on_record(self):
        """Add a new key or value to the next release's settings.txt."""
        words = {word for text, _ in records("settings.txt") for word in text.split()}
        table = self.launch(BUILD / "src/cli/strata", "settings")
        rows = re.findall(r"^\| `(.+?)` \| (?:one of: (.+?) \|)?", table, re.MULTILINE)
        self.assertEqual(len(rows), len(table.splitlines()) - 2)
        for key, choices in rows:
            self.assertIn(key, {word.split("=")[0] for word in words})
            # A part's kinds are those of precond.
            named = "precond" if key in ("precond.first", "precond.second") else key
            self.assertEqual({f"{named}={choice}" for choice in choices.split()} - words, set())


if __name__ == "__main__":
    unittest.main()
