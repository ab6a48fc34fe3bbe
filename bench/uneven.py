#!/usr/bin/env python3
"""Writes the deep and uneven matrices of docs/performance.md, as Matrix Market files."""

import argparse
import random
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

Pairs = Iterable[tuple[int, int]]


def path_graph(rows: int) -> Pairs:
    return ((row, row - 1) for row in range(1, rows))


def profile(rows: int, rng: random.Random) -> Iterator[tuple[int, int]]:
    for row in range(rows):
        yield from ((row, column) for column in range(max(0, row - rng.randint(1, 24)), row))


def grid_with_hubs(edge: int, rng: random.Random) -> Iterator[tuple[int, int]]:
    rows = edge * edge
    yield from ((row, row - 1) for row in range(rows) if row % edge)
    yield from ((row, row - edge) for row in range(edge, rows))
    for hub in rng.sample(range(rows), 20):
        others = rng.sample(range(rows), 5000)
        yield from ((max(hub, other), min(hub, other)) for other in others if other != hub)


def write(path: Path, rows: int, pairs: Pairs, symmetry: str, rng: random.Random) -> None:
    """Random weights off the diagonal, which dominates them."""
    weights = {pair: rng.randint(50, 150) for pair in pairs}
    diagonal = [1] * rows
    for (row, column), weight in weights.items():
        diagonal[row] += weight
        diagonal[column] += weight
    with path.open("w", encoding="ascii") as file:
        file.write(f"%%MatrixMarket matrix coordinate integer {symmetry}\n")
        file.write(f"{rows} {rows} {rows + len(weights)}\n")
        file.writelines(f"{k} {k} {value}\n" for k, value in enumerate(diagonal, 1))
        file.writelines(f"{i + 1} {j + 1} {-weight}\n" for (i, j), weight in weights.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    rng = random.Random(1)
    write(folder / "tridiagonal", 100_000, path_graph(100_000), "symmetric", rng)
    write(folder / "profile", 50_000, profile(50_000, rng), "symmetric", rng)
    write(folder / "hubs", 300 * 300, grid_with_hubs(300, rng), "symmetric", rng)
    million = 1_000_000
    last_row = ((million - 1, column) for column in range(million - 1))
    write(folder / "bidiagonal", million, path_graph(million), "general", rng)
    write(folder / "full-row", million, chain(path_graph(million), last_row), "general", rng)


if __name__ == "__main__":
    main()
