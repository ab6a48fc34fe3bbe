"""Sets out multigrid's counts and times under PETSc as Markdown tables."""

from results import Row
from tables import markdown, ms

# The solvers stop at 1e-8 by their recurrences, which drift from the true residual.
LARGEST_ERROR = 1e-7


def solved(row: Row) -> bool:
    return bool(row["converged"] and row["error"] is not None and row["error"] <= LARGEST_ERROR)


def table(rows: list[Row]) -> str:
    runs: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        runs.setdefault((row["matrix"], row["scaling"]), []).append(row)

    def line(problem: str, run: list[Row]) -> list[str]:
        sizes = " to ".join(dict.fromkeys(f"{row['rows']:,}" for row in (run[0], run[-1])))
        counts = [str(row["iterations"]) if solved(row) else "fails" for row in run]
        traffic = [str(run[-1]["messages"]), f"{run[-1]['bytes'] / 1e6:.2f}"]
        return [f"`{problem}`", sizes, *counts, *traffic]

    ranks = [str(row["ranks"]) for row in next(iter(runs.values()))]
    lines = [line(problem, run) for (problem, _), run in runs.items()]
    return markdown([["Problem", "Rows", *ranks, "Messages", "MB"], *lines])


def against_gamg(rows: list[Row]) -> str:
    cells = {
        (row["matrix"], row["precond"], row["ranks"]): (
            f"{ms(row['ms'])} ({row['iterations']})" if solved(row) else "fails"
        )
        for row in rows
    }
    ranks = dict.fromkeys(row["ranks"] for row in rows)
    lines = [
        [f"`{name}`", *(f"{cells[name, 'strata', n]} / {cells[name, 'gamg', n]}" for n in ranks)]
        for name in dict.fromkeys(row["matrix"] for row in rows)
    ]
    return markdown([["Strata / `gamg`, by ranks", *map(str, ranks)], *lines])
