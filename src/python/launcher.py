#!python
"""Runs the strata command, which is a program inside the package."""

import os
import sys
from importlib.util import find_spec

# Importing the package would load SciPy, and take longer than many commands do.
package = find_spec("strata")
if package is None or package.origin is None:
    sys.exit("strata: the package is not installed for this Python")
os.execv(os.path.join(os.path.dirname(package.origin), "command"), ["strata", *sys.argv[1:]])
