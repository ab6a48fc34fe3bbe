"""Each kind of file as people save it: python3 tests/cli/saved_files_command.py PROGRAM"""

from harness import DEVICE, CommandTest, main
from systems import BANNER, MOTIONS, POINTS, array, coordinate, truss

ROWS = len(MOTIONS)


def table(rows, spelling="{}", between=" "):
    return "".join(between.join(map(spelling.format, row)) + "\n" for row in rows)


def as_windows_saves(text):
    return "\ufeff" + text.upper().replace("\n", " \t\r\n\r\n").rstrip()


def dense_forms(rows):
    columns = list(zip(*rows))
    entries = [(i, j, v) for i, row in enumerate(rows) for j, v in enumerate(row) if v]
    forms = {
        "scipy.io.mmwrite": array(rows).replace("\n", "\n%\n", 1),
        "a sparse scipy.io.mmwrite": coordinate(len(rows), len(columns), entries),
        "numpy.savetxt": "# a header\n" + table(rows, "{:.18e}"),
        "MATLAB's save -ascii": table(rows, "{:16.7e}", ""),
        "MATLAB's writematrix": table(rows, "{:.15g}", ","),
        "a Windows editor's Matrix Market": as_windows_saves(array(rows)),
        "a Windows editor's table": as_windows_saves(table(rows, between="\t")),
    }
    if len(columns) == 1:
        forms["a MATLAB row"] = table(columns, between=",")
    return forms


class SavedFiles(CommandTest):
    def setUp(self):
        super().setUp()
        self.save("a.mtx", truss())

    def outcome(self, *arguments):
        """x after a few iterations, in which every input has its share."""
        command = ["solve", *arguments, "--max-iters", "2", "--out", "x", "--keep-best"]
        self.report(*command, status=1, cause="limit")
        return (self.folder / "x").read_text()

    def assert_same(self, command, option, clean, forms):
        wanted = self.outcome(*command, option, self.save("file", clean))
        for name, text in forms.items():
            with self.subTest(name, option=option):
                (self.folder / "file").write_bytes(text.encode())
                self.assertEqual(self.outcome(*command, option, "file"), wanted)
        return wanted

    def assert_read(self, option, rows, options, **more_forms):
        command = ["a.mtx", *options.split()]
        wanted = self.assert_same(command, option, array(rows), dense_forms(rows) | more_forms)
        return command, wanted

    def test_vectors_and_facts(self):
        cases = {
            "--rhs": ([(i % 7 / 4, i % 3) for i in range(ROWS)], "--precond jacobi"),
            "--guess": ([(i % 5 / 2,) for i in range(ROWS)], "--precond jacobi"),
            "--coordinates": ([(x / 2, y / 2) for x, y in POINTS], "--precond amg"),
            "--near-null": (MOTIONS, "--precond amg --block-size 2"),
            "--null-space": (MOTIONS, "--precond jacobi"),
        }
        for option, (rows, options) in cases.items():
            command, wanted = self.assert_read(option, rows, options)
            self.assertNotEqual(self.outcome(*command), wanted)

    def test_fields_and_the_schur_matrix(self):
        command, _ = self.assert_read(
            "--fields", [(i % 2,) for i in range(ROWS)], "--precond schur"
        )
        command += ["--fields", self.save("fields", table([(i % 2,) for i in range(ROWS)]))]
        schur = coordinate(ROWS // 2, ROWS // 2, [(i, i, -4.5) for i in range(ROWS // 2)])
        self.assert_same(command, "--schur-matrix", schur, {"Windows": as_windows_saves(schur)})

    def test_an_order_counts_from_1_or_from_0(self):
        order = [5 * i % ROWS for i in range(ROWS)]
        options = "--precond ilu --ordering given --shift 1"
        from_0 = table([(i,) for i in order])
        self.assert_read("--order", [(i + 1,) for i in order], options, numpy=from_0)

    def test_a_complex_table_makes_the_run_complex(self):
        clean = f"{BANNER}array complex general\n{ROWS} 1\n" + table([(i, -1) for i in range(ROWS)])
        forms = {
            "numpy.savetxt": table([(i - 1j,) for i in range(ROWS)], " ({:.18e})"),
            "MATLAB's writematrix": table([(i,) for i in range(ROWS)], "{}-1i"),
        }
        self.assertIn("complex", self.assert_same(["a.mtx"], "--rhs", clean, forms))

    def test_a_file_is_refused_as_soon_as_it_is_past_its_limit(self):
        """What follows that place would be another error."""
        columns = {"--coordinates": 3, "--near-null": 16, "--null-space": 16, "--rhs": 4096}
        columns |= {"--guess": 4096, "--fields": 1, "--order": 1}
        for option, most in columns.items():
            command = ["solve", "gallery:band:2", "--device", DEVICE, option]
            long = self.save("long", "1\n" * (2 * most + 1) + "oops\n")
            self.strata(*command, long, status=2, cause=f"past the limit of {2 * most} values")
            wide = self.save("wide", f"{BANNER}array real general\n2 {most + 1}\noops\n")
            self.strata(*command, wide, status=2, cause=f"line 2: the file is 2 by {most + 1}")

    def test_what_is_not_read_says_how_to_save_it(self):
        command = ["solve", "a.mtx", "--device", DEVICE]
        causes = {
            b"\x93NUMPY\x01\x00v\x00{'descr': '<f8'}\n": "save an array (.npy, .mat) as text",
            "1\r\n".encode("utf-16"): "save UTF-16 text as UTF-8",
            b"0,5\n" * ROWS: "decimal comma",
        }
        for content, cause in causes.items():
            (self.folder / "file").write_bytes(content)
            self.strata(*command, "--rhs", "file", status=2, cause=cause)
        triplets = self.save("triplets", "1 1 2.0\n")
        self.strata("info", triplets, "--device", DEVICE, status=2, cause="ROWS COLUMNS ENTRIES")

    def test_a_fault_in_a_settings_file_keeps_its_line_with_any_line_ends(self):
        for end in "\n", "\r\n", "\r":
            (self.folder / "file").write_bytes(f"method=cg{end}rtol=x{end}atol=0{end}".encode())
            cause = 'line 2 of the settings: rtol is "x"'
            self.strata("solve", "a.mtx", "--settings", "@file", status=2, cause=cause)

    def test_names_and_comments_do_not_reach_the_json(self):
        name = self.save('"}, \\ \n é.mtx', truss())
        report = self.report(
            "solve", name, "--settings", 'method=cg rtol=0.5 precond=jacobi # "}, \\ é'
        )
        self.assertEqual(report["settings"], "method=cg rtol=0.5 precond=jacobi")


if __name__ == "__main__":
    main()
