"""Runs or compiles each fenced block of the manual. Its arguments are what the build has."""

import argparse
import contextlib
import importlib.util
import io
import os
import re
import shlex
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

from inputs import write_inputs
from pages import PAGES, ROOT

HERE = Path(__file__).resolve().parent
NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d*)?(?:e[-+]\d+)?(?![\w.])")
MEASURED = ("iterations", "relative_residual", "account")

FORTRAN_FRAGMENT = """subroutine fragment(context, buffer, n)
use, intrinsic :: iso_c_binding
use strata
implicit none
type(strata_context) :: context
type(c_ptr) :: buffer
integer(c_int) :: n, status
{}end subroutine
"""


def comparable(line):
    """Counts and residuals differ between machines and releases, so their values are left out."""
    words = " ".join(line.split())
    return NUMBER.sub("N", words) if words.startswith(MEASURED) else words


class Blocks(unittest.TestCase):
    build: argparse.Namespace

    @classmethod
    def setUpClass(cls):
        """Makes a folder that looks like a user's: their files, a checkout and an installed copy."""
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.addClassCleanup(os.chdir, Path.cwd())
        os.chdir(folder.name)
        write_inputs(Path())
        links = {
            "examples": ROOT / "examples",
            "include": ROOT / "include",
            "build/src": cls.build.library.parent,
            "bin/strata": cls.build.command,
        }
        scripts = {"bin/cc": f"env PATH={shlex.quote(os.environ['PATH'])} {cls.build.cc}"}
        if cls.build.petsc:
            plugin, application = cls.build.petsc
            links["strata/lib/libstrata_petsc.so"] = plugin
            options = "-size 10 -ksp_error_if_not_converged -options_left"
            scripts["app"] = f"{shlex.quote(str(application))} {options}"
        for name, target in links.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).symlink_to(target)
        for name, command in scripts.items():
            Path(name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            Path(name).chmod(0o755)
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
        cls.environment = os.environ | {
            "HOME": folder.name,
            "PATH": f"{folder.name}/bin:{os.environ['PATH']}",
        }

    def output(self, *command):
        done = subprocess.run(
            command,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def require(self, need):
        has = {
            "fortran": self.build.fortran,
            "mpi": self.build.mpicc,
            "orderings": self.build.orderings,
            "petsc": self.build.petsc,
            "python": self.build.python,
            "torch": self.build.python and importlib.util.find_spec("torch"),
        }
        if not has[need]:
            self.skipTest(f"the build lacks {need}")

    def check_sh(self, block):
        output = self.output("bash", "-euo", "pipefail", "-c", block.code)
        self.assertNotIn("Option left", output, "PETSc did not know an option")

    def check_console(self, block):
        lines = block.code.splitlines()
        commands = [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
        shown = [line for line in lines if not line.startswith("$ ")]
        self.assertTrue(shown, "with no output to compare, it is a block of sh")
        output = self.output("bash", "-c", "\n".join([*commands, "true"]))
        remaining = map(comparable, output.splitlines())
        for line in shown:
            self.assertTrue(comparable(line) in remaining, f"{line!r} is not in:\n{output}")

    def check_settings(self, block):
        self.output(self.build.check_settings, block.code)

    def check_python(self, block):
        code = compile(block.code, block.place, "exec")
        self.require("python")
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            warnings.simplefilter("ignore", importlib.import_module("strata").FallbackWarning)
            exec(code, self.variables)  # noqa: S102

    def compile_and_run(self, *command):
        folder = self.build.library.parent
        self.output(*command, self.build.library, f"-Wl,-rpath,{folder}", "-o", "program")
        self.output("./program")

    def check_c(self, block):
        is_file = "#include" in block.code
        fragment = f'#include "fragment.h"\nvoid fragment(void)\n{{\n{block.code}}}\n'
        Path("block.c").write_text(block.code if is_file else fragment)
        compiler = self.build.mpicc if "mpi" in block.argument.split() else "cc"
        command = [compiler, "-std=c11", "-Wall", "-Werror", "block.c"]
        command += [f"-I{path}" for path in (HERE, "include", ROOT / "src", ROOT / "src/host")]
        if "int main(" in block.code:
            self.compile_and_run(*command)
        else:
            self.output(*command, "-fsyntax-only")

    def check_fortran(self, block):
        self.require("fortran")
        is_whole = re.search(r"^program ", block.code, re.MULTILINE)
        Path("block.f90").write_text(
            block.code if is_whole else FORTRAN_FRAGMENT.format(block.code)
        )
        command = [*shlex.split(self.build.fortran), ROOT / "src/fortran/strata.f90", "block.f90"]
        if is_whole:
            self.compile_and_run(*command)
        else:
            self.output(*command, "-fsyntax-only")

    def check_what_is_not_run(self, block):
        self.assertNotRegex(block.code, r"(?m)^(\$ )?strata ", "give this a block that is run")
        if block.language == "sh":
            self.output("bash", "-n", "-c", block.code)

    def check(self, block):
        if block.note == "not run":
            self.check_what_is_not_run(block)
            return
        if block.note == "same as":
            self.assertEqual(block.code, (ROOT / block.argument).read_text("utf-8"))
        if block.note == "needs":
            for need in block.argument.split():
                self.require(need)
        self.assertIn(
            block.language,
            ["c", "console", "fortran", "python", "settings", "sh"],
            "if it cannot be tested, put <!-- not run: the reason --> on the line before it",
        )
        getattr(self, f"check_{block.language}")(block)

    def test_each_block(self):
        for page in PAGES:
            self.variables = {}
            # The API reference is generated from the headers, and its blocks are their text.
            for block in page.blocks if page.path.name != "api.md" else []:
                with self.subTest(block.place):
                    self.check(block)

    def test_no_code_escapes_by_being_indented(self):
        for page in PAGES:
            with self.subTest(page.name):
                self.assertNotRegex(page.prose, r"\n\n(    |\t)|```", "fence it, with its language")
