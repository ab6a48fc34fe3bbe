"""Sets results out as Markdown tables."""

from collections.abc import Callable

from results import Row, factor, mean, speedups


def markdown(rows: list[list[str]]) -> str:
    escaped = [[cell.replace("|", "\\|") for cell in row] for row in rows]
    lines = ["| " + " | ".join(row) + " |" for row in escaped]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]) + "\n"


def by_matrix(rows: list[Row], key: str, cell: Callable[[Row], str]) -> str:
    """A line for each value of `key`, and a column for each matrix."""
    cells = {(row[key], row["matrix"]): cell(row) for row in rows}
    matrices = list(dict.fromkeys(row["matrix"] for row in rows))
    names = dict.fromkeys(row[key] for row in rows)
    lines = [[f"`{name}`", *(cells.get((name, each), "") for each in matrices)] for name in names]
    return markdown([["", *matrices], *lines])


def bold(text: str, wanted: bool) -> str:
    return f"**{text}**" if wanted else text


def ms(time: float | None) -> str:
    if time is None:
        return "\N{EN DASH}"
    return f"{time:.0f}" if time >= 100 else f"{time:.3g}" if time >= 0.1 else f"{time:.2g}"


def mean_and_worst(ratios: dict[str, float] | None) -> list[str]:
    if ratios is None:
        return ["", ""]
    worst = min(ratios, key=lambda matrix: ratios[matrix])
    return [factor(mean(ratios)), f"{bold(factor(ratios[worst]), ratios[worst] < 1)} {worst}"]


def means(runs: dict[str, list[Row]]) -> str:
    by_run = [speedups(rows) for rows in runs.values()]
    groups = dict.fromkeys(group for run in by_run for group in run)
    heading = ["", *(f"{name} {what}" for name in runs for what in ("mean", "worst"))]
    lines = [[f"`{g}`", *(x for run in by_run for x in mean_and_worst(run.get(g)))] for g in groups]
    return markdown([heading, *lines])


def both_times(row: Row) -> str:
    peer = None if "note" in row else row["peer_ms"]
    return bold(f"{ms(row['strata_ms'])} / {ms(peer)}", bool(peer and peer < row["strata_ms"]))


def times(rows: list[Row]) -> str:
    """The problems of the first operation, and then the others."""
    first = {row["matrix"] for row in rows if row["op"] == rows[0]["op"]}
    parts = [[row for row in rows if (row["matrix"] in first) == side] for side in (True, False)]
    return "\n".join(by_matrix(part, "op", both_times) for part in parts if part)


def times_by_matrix(rows: list[Row]) -> str:
    """A line for each matrix, and a column for each operation."""
    cells = {(row["matrix"], row["op"]): both_times(row) for row in rows}
    ops = dict.fromkeys(row["op"] for row in rows)
    matrices = dict.fromkeys(row["matrix"] for row in rows)
    lines = [[each, *(cells.get((each, op), "") for op in ops)] for each in matrices]
    return markdown([["", *(f"`{op}`" for op in ops)], *lines])


def iteration_times(rows: list[Row]) -> str:
    """Each side's microseconds an iteration."""

    def cell(row: Row) -> str:
        peer = None if "note" in row else 1e3 * row["peer_ms"] / row["peer_iterations"]
        return f"{ms(row['iteration_us'])} / {ms(peer)}"

    return by_matrix([{**row, "matrix": f"{row['rows']:,} rows"} for row in rows], "op", cell)


def right_sides(rows: list[Row]) -> str:
    lines = [
        [
            f"`{row['matrix']}`",
            ms(row["one_column_ms"]),
            ms(row["strata_ms"]),
            "fails" if "note" in row else factor(row["strata_ms"] / row["one_column_ms"]),
        ]
        for row in rows
    ]
    return markdown([["Problem", "One", "Eight", "Ratio"], *lines])


def own_times(rows: list[Row]) -> str:
    return by_matrix(rows, "op", lambda row: ms(row["strata_ms"]))


def growth(small: list[Row], large: list[Row]) -> str:
    larger = {(row["op"], row["matrix"]): row for row in large}

    def cell(row: Row) -> str:
        figure = "strata_bytes" if row["line"] == "memory" else "strata_ms"
        return factor(larger[row["op"], row["matrix"]][figure] / row[figure])

    lines = [{**row, "line": row["op"]} for row in small]
    memory = [{**row, "line": "memory"} for row in small if row["op"] == "ilu0-setup"]
    return by_matrix(lines + memory, "line", cell)


def preconds(rows: list[Row]) -> str:
    def cell(row: Row) -> str:
        if "note" in row:
            return "fails"
        rivals = [each for each in rows if each["matrix"] == row["matrix"] and "note" not in each]
        text = f"{row['setup_ms']:.1f} + {ms(row['solve_ms'])} ({row['iterations']:,})"
        return bold(text, row["strata_ms"] == min(each["strata_ms"] for each in rivals))

    return by_matrix(rows, "precond", cell)


def updates(rows: list[Row]) -> str:
    def cell(row: Row) -> str:
        return f"{ms(row['update_ms'])} ({row['strata_bytes'] / 1e9:.2g})"

    return by_matrix([row for row in rows if "note" not in row], "precond", cell)


def crossover(rows: list[Row]) -> str:
    def cell(cpu: float, gpu: float) -> str:
        return f"{bold(ms(cpu), cpu < gpu)} / {bold(ms(gpu), gpu <= cpu)}"

    lines = [
        [
            row["matrix"],
            f"{row['rows']:,}",
            cell(row["cpu_ms"], row["gpu_ms"]),
            cell(row["cpu_again_ms"], row["gpu_again_ms"]),
        ]
        for row in rows
        if "matrix" in row
    ]
    return markdown([["Problem", "Rows", "Whole job", "Another solve"], *lines])


def files(rows: list[Row]) -> str:
    def rate(row: Row, time: str) -> str:
        return f"{1e3 * row['text_mb'] / row[time]:.0f}"

    lines = [
        [row["file"], f"{row['text_mb']:.0f}", rate(row, "read_ms"), rate(row, "write_ms")]
        for row in rows
    ]
    return markdown([["File", "Text, MB", "Read", "Write"], *lines])
