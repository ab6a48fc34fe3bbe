"""Sets out the application suite and the time loop as Markdown tables."""

from statistics import geometric_mean

from results import Row, factor
from tables import bold, markdown, ms

OPERATIONS = ("application", "application-bare")
MISSING = "\N{EN DASH}"


def solved(row: Row) -> bool:
    """A row that only the peer failed has a note too, but Strata's figures stand."""
    return "note" not in row or row["note"].startswith("left out: the peer failed")


def own_cell(row: Row) -> str:
    return f"{ms(row['strata_ms'])} ({row['iterations']:,})" if solved(row) else "fails"


def peer_cell(row: Row) -> str:
    if row["peer_ms"] is not None:
        return f"{ms(row['peer_ms'])} ({row['peer_iterations']:,})"
    return "fails" if "note" in row and solved(row) else MISSING


def speedup(row: Row) -> float | None:
    return None if row["peer_ms"] is None else row["peer_ms"] / row["strata_ms"]


def speedup_cell(ratio: float | None) -> str:
    return MISSING if ratio is None else bold(factor(ratio), ratio < 1)


def memory_cell(row: Row) -> str:
    return factor(row["strata_bytes"] / row["matrix_bytes"]) if solved(row) else MISSING


def peer_memory_cell(row: Row) -> str:
    return factor(row["peer_bytes"] / row["matrix_bytes"]) if row.get("peer_bytes") else MISSING


def mean_speedup(rows: list[Row]) -> float | None:
    ratios = [ratio for ratio in map(speedup, rows) if ratio is not None]
    return geometric_mean(ratios) if ratios else None


def problem_line(stated: Row, bare: Row) -> list[str]:
    return [
        f"`{stated['matrix']}`",
        f"{stated['rows']:,}",
        own_cell(stated),
        own_cell(bare),
        peer_cell(stated if stated["peer_ms"] is not None else bare),
        speedup_cell(speedup(stated)),
        speedup_cell(speedup(bare)),
        f"{memory_cell(stated)} / {memory_cell(bare)} / {peer_memory_cell(stated)}",
    ]


def suite(rows: list[Row]) -> str:
    """Times are in ms, with iterations in brackets. Each problem needs both operations."""
    found = {(row["op"], row["matrix"]): row for row in rows}
    problems = dict.fromkeys(row["matrix"] for row in rows)
    stated, bare = ([found[op, problem] for problem in problems] for op in OPERATIONS)
    heading = ["Problem", "Rows", "Strata", "Bare", "hypre", "Speed-up", "Bare speed-up"]
    lines = [problem_line(*pair) for pair in zip(stated, bare, strict=True)]
    means = [speedup_cell(mean_speedup(column)) for column in (stated, bare)]
    return markdown(
        [
            [*heading, "Memory over A's, Strata / bare / hypre"],
            *lines,
            ["Geometric mean", "", "", "", "", *means, ""],
        ]
    )


def alone(rows: list[Row]) -> str:
    """For runs with no peer."""
    lines = [
        [f"`{row['matrix']}`", f"{row['rows']:,}", own_cell(row), memory_cell(row)] for row in rows
    ]
    return markdown([["Problem", "Rows", "Strata", "Memory over A's"], *lines])


def time_loop(rows: list[Row]) -> str:
    least = min((row["total_ms"] for row in rows if row["converged"]), default=None)

    def line(row: Row) -> list[str]:
        time = bold(ms(row["total_ms"]), row["total_ms"] == least)
        return [
            f"`{row['settings']}`" if row["settings"] else "The defaults",
            time if row["converged"] else "fails",
            f"{row['iterations']:,}",
        ]

    return markdown([["Settings", "All steps, ms", "Iterations"], *map(line, rows)])
