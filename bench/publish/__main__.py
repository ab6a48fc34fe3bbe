"""Draws the chart, and fills in the tables of docs/performance.md, from the benchmark's results."""

import argparse
import re
import sys
from collections.abc import Callable
from pathlib import Path

import applications
import direct
import ranks
import tables
from chart import Chart
from results import ResultsError, Row, read

import python

ROOT = Path(__file__).resolve().parents[2]


def by_method(rows: list[Row], method: str) -> list[Row]:
    return [row for row in rows if row["method"] == method]


def recipes(part: Callable[[str], list[Row]]) -> dict[str, Callable[[], str]]:
    return {
        "means": lambda: tables.means({"f64": part("f64"), "f32": part("f32")}),
        "f64": lambda: tables.times(part("f64")),
        "f32": lambda: tables.times(part("f32")),
        "c128 means": lambda: tables.means({"c128": part("c128")}),
        "c128 applications": lambda: applications.alone(part("applications-c128")),
        "shapes": lambda: tables.times_by_matrix(part("shapes")),
        "shape means": lambda: tables.means({"f64": part("shapes")}),
        "small": lambda: tables.iteration_times(part("small")),
        "columns": lambda: tables.right_sides(part("columns")),
        "real": lambda: tables.means({"f64": part("real")}),
        "full row": lambda: tables.own_times(part("full-row")),
        "growth": lambda: tables.growth(part("tenth"), part("f64")),
        "cg": lambda: tables.preconds(by_method(part("preconds"), "cg")),
        "cg, real": lambda: tables.preconds(by_method(part("preconds-real"), "cg")),
        "bicgstab": lambda: tables.preconds(
            by_method(part("preconds") + part("preconds-real"), "bicgstab")
        ),
        "updates": lambda: tables.updates(part("preconds")),
        "applications": lambda: applications.suite(part("applications")),
        "blocks": lambda: tables.times(part("blocks")),
        "block means": lambda: tables.means({"f64": part("blocks")}),
        "direct": lambda: direct.table(part("direct")),
        "python": lambda: python.peers(part("python")),
        "calls": lambda: python.calls(part("calls")),
        "ranks": lambda: ranks.table(part("ranks")),
        "gamg": lambda: ranks.against_gamg(part("gamg")),
        "time loop": lambda: applications.time_loop(part("time-loop")),
        "crossover": lambda: tables.crossover(part("crossover")),
        "files": lambda: tables.files(part("files")),
    }


def publish(results: Path, docs: Path) -> None:
    """Each table replaces what stands between <!-- table: NAME --> and <!-- end -->."""

    def part(name: str) -> list[Row]:
        return read(results / f"{name}.jsonl")

    page = re.sub(
        r"(<!-- table: (.*?) -->\n).*?(?=<!-- end -->)",
        lambda place: f"{place[1]}\n{recipes(part)[place[2]]()}\n",
        (docs / "performance.md").read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    chart = Chart(part).text()
    (docs / "speedups.svg").write_text(chart, encoding="utf-8")
    (docs / "performance.md").write_text(page, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 bench/publish", description=__doc__)
    parser.add_argument("--results", type=Path, default=ROOT / "bench/results", metavar="FOLDER")
    parser.add_argument("--docs", type=Path, default=ROOT / "docs", metavar="FOLDER")
    arguments = parser.parse_args()
    try:
        publish(arguments.results, arguments.docs)
    except KeyError as error:
        sys.exit(f"the page or the results name {error}, which is missing")
    except (ResultsError, OSError, UnicodeError) as error:
        sys.exit(str(error))


main()
