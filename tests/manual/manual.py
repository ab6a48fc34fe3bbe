"""Tests README.md and docs/. docs/internals/contributing.md has the rules for their code."""

import argparse
import sys
import unittest
from pathlib import Path

from blocks import Blocks
from references import References


def absolute(name):
    return Path(name).absolute()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "command", "library", "check_settings":
        parser.add_argument(name, type=absolute)
    parser.add_argument("--cc", required=True, help="the C compiler, with its flags")
    parser.add_argument("--fortran", help="the Fortran compiler, with its flags")
    parser.add_argument("--mpicc")
    parser.add_argument("--petsc", nargs=2, type=absolute, metavar=("PLUGIN", "APPLICATION"))
    parser.add_argument("--orderings", action="store_true", help="AMD and Scotch are linked")
    parser.add_argument("--python", action="store_true", help="the package can be imported")
    Blocks.build = References.build = parser.parse_args()
    unittest.main(argv=sys.argv[:1], verbosity=2)
