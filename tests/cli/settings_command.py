"""Settings in `strata solve`: python3 tests/cli/settings_command.py PROGRAM"""

import re
from pathlib import Path

from harness import CommandTest, main
from systems import KERSHAW

GRID = "gallery:poisson3d:10"
MANUAL = Path(__file__).resolve().parents[2] / "docs/reference/settings.md"


class Settings(CommandTest):
    def outcome(self, *arguments):
        report = self.report("solve", *arguments)
        return report["settings"], report["iterations"], report["relative_residual"]

    def test_text_a_file_and_options_say_the_same(self):
        text = "method=bicgstab rtol=1e-10 precond=ilu precond.fill=1 precond.absolute_shift=0.5"
        options = "--method bicgstab --rtol 1e-10 --precond ilu --fill 1 --absolute-shift 0.5"
        wanted = self.outcome(GRID, *options.split())
        self.assertEqual(wanted[0], text)
        saved = "\ufeff# Saved on Windows\r\n\r\n" + text.upper().replace(" ", "\r\n") + " # end"
        (self.folder / "saved.txt").write_bytes(saved.encode())
        self.assertEqual(self.outcome(GRID, "--settings", text), wanted)
        self.assertEqual(self.outcome(GRID, "--settings", "@saved.txt"), wanted)
        mixed = ["--settings", "precond=ilu # kind", *options.split()[:4], *options.split()[6:]]
        self.assertEqual(self.outcome(GRID, *mixed), wanted)

    def test_a_reports_settings_skip_the_search(self):
        searched = self.report("solve", "gallery:convdiff3d:40")
        self.assertEqual(searched["account"].count("bicgstab with"), 2)
        direct = self.report("solve", "gallery:convdiff3d:40", "--settings", searched["settings"])
        self.assertRegex(direct["account"], r"^bicgstab with amg: \d+ iterations, converged$")

    def test_a_refused_preconditioner_reports_what_was_asked(self):
        command = ["solve", self.save("a.mtx", KERSHAW), "--settings", "precond=ic0 rtol=0.5"]
        report = self.report(*command, status=1, cause="negative pivot")
        self.assert_fields(report, settings="rtol=0.5 precond=ic", method="auto", precond="ic0")

    def test_options_that_change_nothing_are_still_taken(self):
        options = "--method cg --restart 5 --precond amg --fill 0 --shift 0.0 --relaxation 0"
        self.assertEqual(self.outcome(GRID, *options.split())[0], "method=cg precond=amg")

    def test_refusals_come_before_the_matrix_is_read(self):
        (self.folder / "wide.txt").write_bytes("method=cg".encode("utf-16"))
        self.save("typo.txt", "method=cg\n\nrtl=1e-8\n")
        self.save("long.txt", "#" * 70000)
        cases = {
            'line 3 of the settings: there is no setting "rtl"; the nearest is rtol': "@typo.txt",
            "precond.fill does not apply to multigrid": "precond=amg precond.fill=1",
            "save UTF-16 text as UTF-8": "@wide.txt",
            "limit of 65536 bytes": "@long.txt",
            "cannot read absent.txt": "@absent.txt",
            "takes a file as @typo.txt": "typo.txt",
            "cannot read .: Is a directory": "@.",
        }
        for cause, text in cases.items():
            self.strata("solve", "absent.mtx", "--settings", text, status=2, cause=cause)
        twice = ["solve", "absent.mtx", "--settings", "rtol=1e-3"]
        self.strata(*twice, "--rtol", "1e-4", status=2, cause="rtol is given twice")
        self.strata(*twice, "--settings", "atol=1", status=2, cause="--settings is given twice")

    def test_a_bad_option_is_not_blamed_on_the_file(self):
        self.save("good.txt", "method=cg\nrtol=1e-6\n")
        options = ["--settings", "@good.txt", "--atol", "abc"]
        self.strata("solve", GRID, *options, status=2, cause='strata: --atol is "abc"')

    def test_an_option_without_effect_is_still_checked(self):
        options = ["--method", "cg", "--restart", "abc"]
        self.strata("solve", GRID, *options, status=2, cause='--restart is "abc"')

    def test_an_options_value_cannot_add_words(self):
        for value in "1e-3 method=cg", "1e-3#", "":
            self.strata("solve", GRID, "--rtol", value, status=2, cause=f'--rtol is "{value}"')

    def test_every_setting_has_an_option_and_is_in_the_manual(self):
        table = self.strata("settings")
        self.assertIn(table, MANUAL.read_text(), "paste the output of strata settings there")
        keys = re.findall(r"^\| `(.+?)`", table, re.MULTILINE)
        self.assertIn("precond.absolute_shift", keys)
        for key in keys:
            name = key.split(".")[-1].replace("_", "-")
            is_flag = f"`{key}` | true or false" in table
            self.strata("solve", f"--{name}", *([] if is_flag else ["1"]), "--help")


if __name__ == "__main__":
    main()
