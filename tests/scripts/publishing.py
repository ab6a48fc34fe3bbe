"""bench/publish turns the benchmark's output into the chart and the tables of the manual."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
PUBLISH = [sys.executable, "-B", ROOT / "bench/publish"]
PAGE = "".join(f"<!-- table: {name} -->\n<!-- end -->\n" for name in ("means", "f64"))
TIMES = "\N{MULTIPLICATION SIGN}"


def row(matrix, strata_ms, peer_ms, **more):
    fields = {"op": "spmv", "matrix": matrix, "device": "<GPU> & co"}
    return json.dumps({**fields, "strata_ms": strata_ms, "peer_ms": peer_ms, **more})


class Publishing(unittest.TestCase):
    def publish(self, *lines, page=PAGE, gamg=()):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.docs = Path(folder.name)
        self.page = self.docs / "performance.md"
        self.page.write_text(page)
        for name in ("f64", "f32", "shapes", "small", "real", "applications", "direct"):
            (self.docs / f"{name}.jsonl").write_text("\r\n".join(lines))
        (self.docs / "gamg.jsonl").write_text("\n".join(gamg))
        command = [*PUBLISH, "--results", self.docs, "--docs", self.docs]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def test_means_losses_and_names(self):
        left_out = row("c", 1, 100, note="left out: unstable")
        result = self.publish(row("a|<b>", 2, 1), "", row("b", 1, 18), left_out)
        self.assertEqual(result.returncode, 0, result.stderr)
        page = self.page.read_text(encoding="utf-8")
        self.assertIn(f"| `spmv` | 3.0{TIMES} | **0.50{TIMES}** a\\|<b> |", page)
        self.assertIn("| `spmv` | **2 / 1** | 1 / 18 | 1 / \N{EN DASH} |", page)
        chart = ElementTree.parse(self.docs / "speedups.svg").getroot()
        self.assertIn("<GPU> & co", "".join(chart.itertext()))
        dots = chart.findall(".//{*}circle")
        self.assertEqual(len(dots), 2)
        self.assertEqual(dots[0][0].text, f"a|<b>: 0.50{TIMES}")
        self.assertNotEqual(dots[0].get("fill"), dots[1].get("fill"))
        self.assertLess(float(dots[0].get("cx")), float(dots[1].get("cx")))

    def test_one_chart_has_each_peer_that_ran(self):
        alone = row("euler", 1, None, op="application")
        lines = row("a", 1, 2), row("beam", 1, 8, op="application"), alone
        result = self.publish(*lines, page="")
        self.assertEqual(result.returncode, 0, result.stderr)
        chart = ElementTree.parse(self.docs / "speedups.svg").getroot()
        words = [each.text for each in chart.findall(".//{*}text")]
        self.assertEqual(words[-8:-4], ["hypre", "Set-up and solve", f"8.0{TIMES}", f"8.0{TIMES}"])
        self.assertEqual(words[-4:], ["cuSPARSE", "SpMV", f"2.0{TIMES}", f"2.0{TIMES}"])

    def test_the_second_suite_and_small_systems(self):
        solve = {"rows": 1024, "iteration_us": 2.5, "peer_iterations": 100}
        too_large = row("arrow", None, None, note="left out: too large", **solve)
        names = ("shapes", "shape means", "small")
        page = "".join(f"<!-- table: {name} -->\n<!-- end -->\n" for name in names)
        result = self.publish(too_large, row("dense", 1, 4, **solve), page=page)
        self.assertEqual(result.returncode, 0, result.stderr)
        page = self.page.read_text(encoding="utf-8")
        self.assertIn("| arrow | \N{EN DASH} / \N{EN DASH} |\n| dense | 1 / 4 |", page)
        self.assertIn(f"| `spmv` | 4.0{TIMES} | 4.0{TIMES} dense |", page)
        self.assertIn("|  | 1,024 rows |\n|---|---|\n| `spmv` | 2.5 / 40 |", page)

    def test_a_direct_solve_that_misses_is_marked_and_one_that_fails_is_left_out(self):
        errors = {"good": (0, 0), "theirs": (0, 1), "ours": (1, 0)}
        lines = [
            row(name, 1, 2, op="direct-solve", error=own, peer_error=peer)
            for name, (own, peer) in errors.items()
        ]
        lines += [row("failed", 1, None, op="direct-solve", note="left out: the peer failed: nan")]
        result = self.publish(*lines, page="<!-- table: direct -->\n<!-- end -->\n")
        self.assertEqual(result.returncode, 0, result.stderr)
        page = self.page.read_text(encoding="utf-8")
        cells = ["1 / 2", "1 / 2\N{DAGGER}", "1 / 2\N{DOUBLE DAGGER}", "1 / fails"]
        for name, cell in zip([*errors, "failed"], cells, strict=True):
            self.assertIn(f"| `{name}` |  |  |  | {cell} |", page)
        self.assertIn(f"| 2.0{TIMES} |", page)
        self.assertNotIn("failed", (self.docs / "speedups.svg").read_text(encoding="utf-8"))

    def test_the_set_up_before_refactorizations_is_shown_though_it_loses(self):
        once = row("a", 1, 4, op="direct-setup")
        often = row("a", 0.25, 0.5, op="direct-refactor", setup_ms=8, error=0)
        result = self.publish(once, often, page="<!-- table: direct -->\n<!-- end -->\n")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("| `a` | 1 / 4 | **8 / 4** | 0.25 / 0.5 |", self.page.read_text("utf-8"))

    def test_a_claim_under_petsc_that_the_residual_belies_is_a_failure(self):
        run = {"matrix": "a", "ranks": 1, "converged": True, "iterations": 9, "ms": 5}
        errors = {"strata": 1e-3, "gamg": 1e-9}
        lines = [json.dumps({**run, "precond": name, "error": errors[name]}) for name in errors]
        result = self.publish(
            row("a", 1, 2), page="<!-- table: gamg -->\n<!-- end -->\n", gamg=lines
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("| `a` | fails / 5 (9) |", self.page.read_text("utf-8"))

    def test_bad_runs_change_nothing(self):
        for line, cause in [
            (row("b", 1, 2, note="WRONG: it differs"), "line 2: WRONG: it differs"),
            ("spmv b 1 2", "line 2: Expecting value"),
            ('{"precond": "amg"}', "'op', which is missing"),
        ]:
            with self.subTest(cause):
                refusal = self.publish(row("a", 1, 2), line)
                self.assertNotEqual(refusal.returncode, 0)
                self.assertIn(cause, refusal.stderr)
                self.assertEqual(self.page.read_text(), PAGE)


if __name__ == "__main__":
    unittest.main()
