"""Flows and reservoirs on a small grid, as the text of Matrix Market files."""

import math

from systems import array, coordinate

EDGE = 12
CELLS = {(x, y): y * EDGE + x for y in range(EDGE) for x in range(EDGE)}
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
# A face lies between a cell and the next one along an axis.
INNER_FACES = [(axis, x, y) for axis in (0, 1) for x, y in CELLS if (x, y)[axis] < EDGE - 1]
FACES = {face: row for row, face in enumerate(INNER_FACES)}
ROWS = len(FACES) + len(CELLS)


def staggered(own, coupling):
    """Velocities on faces and then pressures in cells. `coupling` is to the face a step away."""
    entries = []
    for (axis, x, y), row in FACES.items():
        entries.append((row, row, own))
        for dx, dy in STEPS:
            if coupling(dx) != 0 and (axis, x + dx, y + dy) in FACES:
                entries.append((row, FACES[axis, x + dx, y + dy], coupling(dx)))
        for cell, sign in ((x, y), -1), ((x + 1 - axis, y + axis), 1):
            pressure = len(FACES) + CELLS[cell]
            entries += [(row, pressure, sign), (pressure, row, sign)]
    return coordinate(ROWS, ROWS, entries)


def blocks(size, own, coupling):
    """Each cell's unknowns together. Both functions give entry (r, c) of a block."""
    entries = []
    pairs = [(r, c) for r in range(size) for c in range(size)]
    for (x, y), cell in CELLS.items():
        entries += [(size * cell + r, size * cell + c, own(r, c)) for r, c in pairs]
        for other in (CELLS.get((x + dx, y + dy)) for dx, dy in STEPS):
            if other is not None:
                entries += [(size * cell + r, size * other + c, coupling(r, c)) for r, c in pairs]
    return coordinate(size * len(CELLS), size * len(CELLS), entries)


FILES = {
    "stokes.mtx": staggered(4, lambda _: -1),
    "oseen.mtx": staggered(4, lambda dx: -1 + 0.4 * dx),
    "darcy.mtx": staggered(1, lambda _: 0),
    "fields.mtx": array([(int(row >= len(FACES)),) for row in range(ROWS)]),
    "mass.mtx": coordinate(len(CELLS), len(CELLS), [(k, k, 1) for k in CELLS.values()]),
    "reservoir.mtx": blocks(
        2, lambda r, c: ((4, 1), (2, -1))[r][c], lambda r, c: ((-1, -0.1), (-0.5, 0.1))[r][c]
    ),
    "euler.mtx": blocks(
        5, lambda r, c: 6 * (r == c) + math.sin(r + 2 * c), lambda r, c: -(r == c) + 0.01 * r
    ),
}
