"""Sets out the times from Python as Markdown tables."""

from results import Row
from tables import markdown, ms

SOLVERS = {
    "strata": "Strata",
    "cg": "CuPy's `cg`",
    "spsolve": "CuPy's `spsolve`",
    "pyamg": "PyAMG",
    "splu": "SciPy's `splu`",
    "strata-on-device": "Strata, on the device",
    "cg-on-device": "CuPy's `cg`, on the device",
}

# Ten times the tolerance, since the peers stop by a recursive residual.
SOLVED = 1e-7


def peers(rows: list[Row]) -> str:
    found = {(row["solver"], row["matrix"]): row for row in rows}
    problems = {row["matrix"]: row["rows"] for row in rows}

    def cell(row: Row | None) -> str:
        return ms(None) if row is None else ms(row["ms"]) if row["residual"] <= SOLVED else "fails"

    heading = ["", *(f"`{name}`, {count:,} rows" for name, count in problems.items())]
    lines = [
        [title, *(cell(found.get((solver, name))) for name in problems)]
        for solver, title in SOLVERS.items()
    ]
    return markdown([heading, *lines])


def calls(rows: list[Row]) -> str:
    found = {(row["call"], row["caller"]): f"{row['us']:.1f}" for row in rows}
    callers = list(dict.fromkeys(row["caller"] for row in rows))
    names = dict.fromkeys(row["call"] for row in rows)
    lines = [[f"A {name}", *(found[name, caller] for caller in callers)] for name in names]
    return markdown([["", *callers], *lines])
