#!/usr/bin/env python3
"""Fails unless the headers and the shared library have exactly what include/abi.txt records."""

import argparse
import sys
from pathlib import Path

from api.facts import facts_of
from api.headers import HeaderError

ROOT = Path(__file__).resolve().parent.parent
# A release replaces this heading by its own, "# Released in VERSION."
UNRELEASED = (
    "# Not yet released. Until they are, these lines may be removed to change what they record."
)


def refuse(problem: str, facts: list[str]) -> None:
    if facts:
        sys.exit("\n  ".join([problem, *facts]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="libstrata.so")
    parser.add_argument("--include", type=Path, default=ROOT / "include", help="the include folder")
    parser.add_argument("--add", action="store_true", help="record what is new")
    arguments = parser.parse_args()
    record = arguments.include / "abi.txt"
    lines = record.read_text(encoding="utf-8").splitlines()
    recorded = [line for line in lines if line and not line.startswith("#")]
    try:
        present = facts_of(arguments.include, arguments.library)
    except HeaderError as error:
        sys.exit(str(error))

    lost = [fact for fact in recorded if fact not in present]
    refuse("Released programs rely on these, which were removed or changed:", lost)
    new = [fact for fact in present if fact not in recorded]
    if arguments.add:
        heading = ["", UNRELEASED] if new and UNRELEASED not in lines else []
        record.write_text("\n".join([*lines, *heading, *new, ""]), encoding="utf-8")
    else:
        refuse("These are new. To record them, run scripts/abi.py LIBRARY --add:", new)


if __name__ == "__main__":
    main()
