"""Sets out the complete factorizations as a Markdown table."""

from statistics import geometric_mean

from applications import MISSING, solved, speedup_cell
from results import Row
from tables import bold, markdown, ms

# A heading, an operation, and the key of the peer's time.
Column = tuple[str, str, str]

LU_COLUMNS: list[Column] = [
    ("First solution", "direct-setup", "peer_ms"),
    ("Refactor", "direct-refactor", "peer_ms"),
    ("Solve", "direct-solve", "peer_ms"),
]
CHOLESKY_COLUMNS: list[Column] = [
    ("Cholesky, refactor", "cholesky-refactor", "peer_ms"),
    ("Cholesky, solve", "cholesky-solve", "peer_ms"),
]
VARIANT_COLUMNS: list[Column] = [
    ("First solution, cuDSS with AMD", "direct-setup", "peer_amd_ms"),
    ("Refactor, cuDSS deterministic", "direct-refactor", "peer_deterministic_ms"),
    ("Solve, cuDSS deterministic", "direct-solve", "peer_deterministic_ms"),
]
TOLERANCE = 1e-8
MARKS = {"peer_error": "\N{DAGGER}", "error": "\N{DOUBLE DAGGER}"}
OWNERS = {"peer_error": "cuDSS", "error": "Strata"}


def cell(row: Row | None, key: str) -> str:
    if row is None or not solved(row):
        return ""
    own, peer = row["strata_ms"], row.get(key)
    if "note" in row:
        return f"{ms(own)} / {'fails' if key == 'peer_ms' else MISSING}"
    errors = MARKS if key == "peer_ms" else ["error"]
    marks = "".join(MARKS[name] for name in errors if (row.get(name) or 0) > TOLERANCE)
    return bold(f"{ms(own)} / {ms(peer)}", peer is not None and peer < own) + marks


def timed(rows: list[Row], op: str, key: str) -> list[Row]:
    return [row for row in rows if row["op"] == op and "note" not in row and row.get(key)]


def mean_cell(rows: list[Row], op: str, key: str) -> str:
    ratios = [row[key] / row["strata_ms"] for row in timed(rows, op, key)]
    return speedup_cell(geometric_mean(ratios)) if ratios else MISSING


def by_matrix(rows: list[Row], columns: list[Column]) -> str:
    found = {(row["op"], row["matrix"]): row for row in rows}
    lines = [
        [f"`{matrix}`", *(cell(found.get((op, matrix)), key) for _, op, key in columns)]
        for matrix in dict.fromkeys(row["matrix"] for row in rows)
    ]
    means = ["Geometric-mean speed-up", *(mean_cell(rows, op, key) for _, op, key in columns)]
    return markdown([["Strata / cuDSS, ms", *(each[0] for each in columns)], *lines, means])


def table(rows: list[Row]) -> str:
    """A second table follows for cuDSS's other settings, if they were timed."""
    cholesky = [each for each in CHOLESKY_COLUMNS if timed(rows, each[1], "strata_ms")]
    variants = [each for each in VARIANT_COLUMNS if timed(rows, each[1], each[2])]
    parts = [by_matrix(rows, LU_COLUMNS + cholesky)]
    parts += [
        f"{mark} {OWNERS[name]}'s unrefined solution has a relative residual above 1e-8.\n"
        for name, mark in MARKS.items()
        if mark in parts[0]
    ]
    if variants:
        parts.append(by_matrix(rows, variants))
    return "\n".join(parts)
