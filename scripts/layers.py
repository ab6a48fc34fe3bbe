#!/usr/bin/env python3
"""Fails if a file under src includes what its layer may not, or if files include each other in a
circle. docs/internals/architecture.md describes the layers."""

import argparse
import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# From the bottom up. A folder may include the rows before its own, and not its neighbours.
HOST_ROWS = [
    ["core"],
    ["matrix"],
    ["io", "gallery", "algebra"],
    ["ordering"],
    ["settings"],
    ["krylov"],
    ["multigrid", "direct", "triangular"],
    ["precond"],
    ["solver"],
]
SUFFIXES = {".c", ".cpp", ".cu", ".cuh", ".def", ".h"}


def allowed_layers() -> dict[str, set[str]]:
    """What each layer may include besides itself. No layer has a back end among them: the code
    above reaches one only through the table in common/contract."""
    allowed = {
        "common": set(),
        "kernels": {"common"},
        "host/backend": {"common", "host/core", "host/backend/cpu", "host/backend/cuda"},
        "host/backend/cpu": {"common", "host/core"},
        "host/backend/cuda": {"common", "host/core", "kernels"},
        "cli": set(),
        "petsc": set(),
        "python": set(),
    }
    below = {"common"}
    for row in HOST_ROWS:
        layers = {f"host/{folder}" for folder in row}
        allowed |= dict.fromkeys(layers, below)
        below = below | layers
    return allowed


ALLOWED = allowed_layers()


def layer_of(file: Path) -> str | None:
    return next((str(folder) for folder in file.parents if str(folder) in ALLOWED), None)


def module_of(file: Path) -> Path:
    """A header and the source of its name count as one. A header of kernels serves its folder."""
    return file if layer_of(file) == "kernels" else file.with_suffix("")


def includes_of(src: Path, file: Path) -> list[Path]:
    """The project's own files that it includes, found as the compiler finds them."""
    text = (src / file).read_text(encoding="utf-8")
    found = []
    for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.MULTILINE):
        places = (folder / name for folder in ((src / file).parent, src / "host", src))
        found += [place.resolve().relative_to(src) for place in places if place.is_file()][:1]
    return found


def faults_in(src: Path) -> list[str]:
    faults = []
    uses: dict[Path, set[Path]] = {}
    for file in sorted(path.relative_to(src) for path in src.rglob("*") if path.suffix in SUFFIXES):
        layer = layer_of(file)
        if layer is None:
            faults.append(f"{file} is in no layer")
            continue
        for included in includes_of(src, file):
            if layer_of(included) not in ALLOWED[layer] | {layer}:
                faults.append(f"{file} includes {included}, which is not below {layer}")
            if module_of(included) != module_of(file):
                uses.setdefault(module_of(file), set()).add(module_of(included))
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as circle:
        faults.append("a circle of includes: " + " -> ".join(map(str, reversed(circle.args[1]))))
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("src", type=Path, nargs="?", default=ROOT / "src", help="the src folder")
    faults = faults_in(parser.parse_args().src.resolve())
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
