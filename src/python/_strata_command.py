"""Runs the strata command, which is a program inside the package.

This module is outside the package, whose import loads SciPy and takes longer than many commands do.
"""

import os
import sys
from importlib.util import find_spec


def main() -> None:
    package = find_spec("strata")
    if package is None or package.origin is None:
        sys.exit("strata: the package is not installed for this Python")
    os.execv(os.path.join(os.path.dirname(package.origin), "command"), ["strata", *sys.argv[1:]])
