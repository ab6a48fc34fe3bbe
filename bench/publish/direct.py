"""Sets out the complete factorizations as a Markdown table."""

from statistics import geometric_mean

from applications import MISSING, solved, speedup_cell
from results import Row
from tables import bold, markdown, ms

# A heading, an operation, and the key of the peer's time.
Column = tuple[str, str, str]

LU_COLUMNS: list[Column] = [
    ("First solution", "direct-setup", "peer_ms"),
    ("First of many", "first-of-many", "peer_ms"),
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
MARKS = {"cuDSS": "\N{DAGGER}", "Strata": "\N{DOUBLE DAGGER}"}


def mark_of(side: str, error: float | None) -> str:
    return MARKS[side] if (error or 0) > TOLERANCE else ""


def cell(row: Row | None, key: str) -> str:
    if row is None or not solved(row):
        return ""
    own, peer = row["strata_ms"], row.get(key)
    if "note" in row:
        return f"{ms(own)} / {'fails' if key == 'peer_ms' else MISSING}"
    marks = mark_of("cuDSS", row.get("peer_error")) if key == "peer_ms" else ""
    marks += mark_of("Strata", row.get("error"))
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


def first_of_many(rows: list[Row]) -> list[Row]:
    """The set-up that Strata's refactorizations follow, against cuDSS's only one."""
    own = {row["matrix"]: row for row in rows if row["op"] == "direct-refactor"}
    return [
        {**row, "op": "first-of-many", "strata_ms": many["setup_ms"], "error": many["error"]}
        for row in rows
        if row["op"] == "direct-setup" and (many := own.get(row["matrix"])) and solved(many)
    ]


def table(rows: list[Row]) -> str:
    """A second table follows for cuDSS's other settings, if they were timed."""
    rows = rows + first_of_many(rows)
    cholesky = [each for each in CHOLESKY_COLUMNS if timed(rows, each[1], "strata_ms")]
    variants = [each for each in VARIANT_COLUMNS if timed(rows, each[1], each[2])]
    parts = [by_matrix(rows, LU_COLUMNS + cholesky)]
    parts += [
        f"{mark} {side}'s unrefined solution has a relative residual above 1e-8.\n"
        for side, mark in MARKS.items()
        if mark in parts[0]
    ]
    if variants:
        parts.append(by_matrix(rows, variants))
    return "\n".join(parts)
