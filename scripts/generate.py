#!/usr/bin/env python3
"""Writes the Fortran module and the API reference from the headers in include/strata."""

import argparse
import sys
from pathlib import Path

from api.fortran import Module
from api.headers import HeaderError, read_headers
from api.reference import Reference

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if one is stale")
    check = parser.parse_args().check
    try:
        headers = read_headers(ROOT / "include/strata")
        files = {
            "src/fortran/strata.f90": Module(headers).text(),
            "docs/reference/api.md": Reference(headers).text(),
        }
    except HeaderError as error:
        sys.exit(str(error))

    stale = []
    for name, text in files.items():
        path = ROOT / name
        if not check:
            path.write_text(text, encoding="utf-8")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            stale.append(name)
    if stale:
        sys.exit(f"behind the headers: {', '.join(stale)}; run scripts/generate.py")


if __name__ == "__main__":
    main()
