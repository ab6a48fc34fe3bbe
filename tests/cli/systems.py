"""Small systems, and their facts, as the text of Matrix Market files."""

BANNER = "%%MatrixMarket matrix "
TRIDIAGONAL = BANNER + "coordinate real symmetric\n3 3 5\n1 1 4\n2 1 -1\n2 2 4\n3 2 -1\n3 3 4\n"
TRIDIAGONAL_RHS = BANNER + "array real general\n3 1\n2\n4\n10\n"
# Positive definite, but IC(0) meets the pivot -5 in its last row.
KERSHAW = (
    BANNER + "coordinate integer symmetric\n4 4 8\n"
    "1 1 3\n2 1 -2\n4 1 2\n2 2 3\n3 2 -2\n3 3 3\n4 3 -2\n4 4 3\n"
)


def diagonal(*values):
    return coordinate(len(values), len(values), [(i, i, v) for i, v in enumerate(values)])


EDGE = 16
POINTS = [(x, y) for y in range(EDGE) for x in range(EDGE)]


def array(rows):
    values = "".join(f"{row[j]}\n" for j in range(len(rows[0])) for row in rows)
    return f"{BANNER}array real general\n{len(rows)} {len(rows[0])}\n{values}"


def coordinate(rows, columns, entries):
    lines = "".join(f"{i + 1} {j + 1} {value}\n" for i, j, value in entries)
    return f"{BANNER}coordinate real general\n{rows} {columns} {len(entries)}\n{lines}"


def truss():
    """Springs between neighbouring points, with nothing to hold them."""
    entries = []
    for i, (x, y) in enumerate(POINTS):
        for dx, dy in (1, 0), (0, 1), (1, 1), (-1, 1):
            if 0 <= x + dx < EDGE and y + dy < EDGE:
                j = i + dy * EDGE + dx
                entries += [
                    (2 * a + r, 2 * b + c, sign * (dx, dy)[r] * (dx, dy)[c])
                    for a, b, sign in ((i, i, 1), (j, j, 1), (i, j, -1), (j, i, -1))
                    for r in (0, 1)
                    for c in (0, 1)
                ]
    return coordinate(2 * len(POINTS), 2 * len(POINTS), entries)


MOTIONS = [row for x, y in POINTS for row in ((1, 0, -y), (0, 1, x))]
