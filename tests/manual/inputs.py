"""The files that the manual's commands name. Each is a small system of the kind that it says."""

import gzip
import math
from pathlib import Path

from coupled_systems import CELLS, EDGE, FILES, STEPS
from systems import BANNER, MOTIONS, POINTS, array, coordinate, truss

ROWS = len(CELLS)
UNKNOWNS = 2 * len(POINTS)


def neighbours(x, y):
    return [CELLS[x + dx, y + dy] for dx, dy in STEPS if (x + dx, y + dy) in CELLS]


def laplacian(diagonal):
    """The five-point stencil. `diagonal` gets a cell's number of neighbours."""
    entries = []
    for (x, y), row in CELLS.items():
        entries.append((row, row, diagonal(len(neighbours(x, y)))))
        entries += [(row, other, -1) for other in neighbours(x, y)]
    return entries


def helmholtz():
    """k h is 0.625, and the boundary absorbs."""
    kh = 0.625
    entries = laplacian(lambda count: count - kh**2 - 1j * kh * (4 - count))
    parts = [(i, j, f"{value.real} {value.imag}") for i, j, value in entries]
    return coordinate(ROWS, ROWS, parts).replace("real", "complex")


def circuit():
    """Resistors in a grid, with a voltage source at each node of one edge, and a transistor."""
    entries = laplacian(lambda count: count + 1e-3) + [(ROWS - 1, EDGE, 50)]
    for node in range(EDGE):
        entries += [(node, ROWS + node, 1), (ROWS + node, node, 1)]
    return coordinate(ROWS + EDGE, ROWS + EDGE, entries)


def held_truss():
    """Stiff springs tie the nodes at x = 0 to a wall."""
    _, _, *lines = truss().splitlines()
    entries = [(int(i) - 1, int(j) - 1, value) for i, j, value in map(str.split, lines)]
    held = [row for row in range(UNKNOWNS) if POINTS[row // 2][0] == 0]
    return coordinate(UNKNOWNS, UNKNOWNS, entries + [(row, row, 10) for row in held])


def frame():
    """A plane frame, held at x = 0. Each node has two displacements and a rotation."""
    entries = [
        (3 * CELLS[0, y] + k, 3 * CELLS[0, y] + k, 10) for y in range(EDGE) for k in range(3)
    ]
    for (x, y), node in CELLS.items():
        for dx, dy in (1, 0), (0, 1):
            if (x + dx, y + dy) in CELLS:
                i, j = 3 * node, 3 * CELLS[x + dx, y + dy]
                # A member resists each of these combinations, which vanish for rigid motions.
                for strain in (
                    {j: 1, i: -1, i + 2: dy / 2, j + 2: dy / 2},
                    {j + 1: 1, i + 1: -1, i + 2: -dx / 2, j + 2: -dx / 2},
                    {j + 2: 1, i + 2: -1},
                ):
                    entries += [(r, c, strain[r] * strain[c]) for r in strain for c in strain]
    return coordinate(3 * ROWS, 3 * ROWS, entries)


def waves(rows, columns):
    return array([[math.sin(j + i * i) for j in range(columns)] for i in range(rows)])


def write_inputs(folder: Path) -> None:
    poisson = coordinate(ROWS, ROWS, laplacian(lambda _: 4))
    files = FILES | {
        "A.mtx": poisson,
        "b.mtx": waves(ROWS, 1),
        "neumann.mtx": coordinate(ROWS, ROWS, laplacian(lambda count: count)),
        "helmholtz.mtx": helmholtz(),
        "circuit.mtx": circuit(),
        "K.mtx": held_truss(),
        "M.mtx": coordinate(UNKNOWNS, UNKNOWNS, [(k, k, 0.01) for k in range(UNKNOWNS)]),
        "floating.mtx": truss(),
        "points.mtx": array(POINTS),
        "motions.mtx": array(MOTIONS),
        "frame.mtx": frame(),
        "frame-motions.mtx": array(
            [row for x, y in CELLS for row in ((1, 0, -y), (0, 1, x), (0, 0, 1))]
        ),
        "f.mtx": waves(UNKNOWNS, 1),
        "loads.mtx": waves(UNKNOWNS, 3),
        "complex-load.mtx": f"{BANNER}coordinate complex general\n{UNKNOWNS} 1 1\n99 1 1 -2\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    (folder / "A.mtx.gz").write_bytes(gzip.compress(poisson.encode()))
