"""Reads the JSON lines that bench/measure.sh leaves."""

import json
from pathlib import Path
from statistics import geometric_mean
from typing import Any

Row = dict[str, Any]
HARD_PROBLEMS = ("poisson3d", "contrast3d", "aniso2d")


class ResultsError(Exception):
    """A file that is not a benchmark's output, or that holds a wrong result."""


def parse(line: str) -> Row:
    row: Row = dict(json.loads(line))
    if row.get("note", "").startswith("WRONG"):
        raise ValueError(row["note"])
    if "matrix" in row:
        row["matrix"] = row["matrix"].removesuffix(".mtx.gz")
    return row


def read(path: Path) -> list[Row]:
    rows = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        try:
            if line.strip():
                rows.append(parse(line))
        except (TypeError, ValueError) as error:
            raise ResultsError(f"{path}, line {number}: {error}") from None
    if not rows:
        raise ResultsError(f"{path} is empty")
    return rows


def speedups(rows: list[Row]) -> dict[str, dict[str, float]]:
    """For each operation, the speed-up on each matrix. `auto` has two sets of problems."""
    groups: dict[str, dict[str, float]] = {}
    for row in rows:
        if "note" not in row and row.get("peer_ms") is not None:
            apart = row["op"] == "auto" and row["matrix"] in HARD_PROBLEMS
            group = groups.setdefault(row["op"] + ", hard" * apart, {})
            group[row["matrix"]] = row["peer_ms"] / row["strata_ms"]
    return groups


def mean(by_matrix: dict[str, float]) -> float:
    return geometric_mean(by_matrix.values())


def factor(ratio: float) -> str:
    decimals = 2 if ratio < 1.995 else 1 if ratio < 9.95 else 0
    return f"{ratio:.{decimals}f}\N{MULTIPLICATION SIGN}"
