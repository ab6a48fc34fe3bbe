"""The facts that `strata solve` takes: python3 tests/cli/facts_command.py PROGRAM"""

import math

from harness import DEVICE, CommandTest, main
from systems import MOTIONS, POINTS, array, coordinate, truss


class Facts(CommandTest):
    def setUp(self):
        super().setUp()
        self.command = ["solve", self.save("a.mtx", truss()), "--precond", "amg"]

    def test_coordinates_as_people_save_them(self):
        sparse = [(i, j, v) for i, point in enumerate(POINTS) for j, v in enumerate(point) if v]
        files = [
            array(POINTS),
            array(POINTS).upper().replace("\n", "\r\n\r\n"),
            array(list(zip(*POINTS))),
            coordinate(len(POINTS), 2, sparse),
        ]
        for value_type in "f64", "f32":
            command = [*self.command, "--type", value_type]
            bare = self.report(*command)
            reports = [self.report(*command, "--coordinates", self.save("x.mtx", f)) for f in files]
            self.assertLess(reports[0]["iterations"], bare["iterations"])
            self.assertEqual(len({report["relative_residual"] for report in reports}), 1)

    def test_near_null_vectors_do_as_coordinates_do(self):
        given = self.report(*self.command, "--coordinates", self.save("x.mtx", array(POINTS)))
        stated = ["--block-size", "2", "--near-null", self.save("v.mtx", array(MOTIONS))]
        self.assert_fields(self.report(*self.command, *stated), amg_rows=given["amg_rows"])

    def test_a_null_space_makes_an_inconsistent_system_solvable(self):
        load = self.save("b.mtx", array([(1 + math.sin(i),) for i in range(len(MOTIONS))]))
        command = ["solve", "a.mtx", "--rhs", load]
        self.report(*command, status=1, cause="b is inconsistent")
        report = self.report(*command, "--null-space", self.save("v.mtx", array(MOTIONS)))
        self.assertAlmostEqual(report["null_share"], math.sqrt(2 / 3), places=2)
        self.assertIn("null space", report["warning"])
        self.assertIsNone(self.report("solve", "a.mtx", "--null-space", "Constant")["warning"])

    def test_bad_facts_name_their_cause(self):
        causes = {
            ("--block-size", "3"): "does not divide the 512 rows",
            ("--block-size", "1.5"): "whole number",
            ("--coordinates", self.save("short.mtx", array(POINTS[1:]))): "255 nodes",
            ("--coordinates", self.save("one.mtx", array([(1,)] * 256))): "2 or 3 columns",
            ("--coordinates", self.save("nan.mtx", array([*POINTS[1:], (1, "nan")]))): "row 256 ",
            ("--near-null", self.save("wide.mtx", coordinate(512, 10**9, []))): "most columns",
            ("--near-null", self.save("few.mtx", array(POINTS))): "256 for the vectors",
            ("--null-space", self.save("e.mtx", coordinate(512, 2, [(0, 1, 1)]))): "vector 2 ",
            ("--null-space", "absent.mtx"): "absent.mtx",
        }
        for options, cause in causes.items():
            with self.subTest(options):
                self.strata(*self.command, *options, "--device", DEVICE, status=2, cause=cause)

    def test_an_order_is_used_by_ilu_only_if_it_is_asked_for(self):
        """ILU(0) of an arrow is exact once the hub goes last."""
        spokes = [entry for i in range(1, 8) for entry in ((0, i, i), (i, 0, 1), (i, i, 2 + i))]
        matrix = self.save("arrow.mtx", coordinate(8, 8, [(0, 0, 9), *spokes]))
        order = self.save("o.mtx", array([(i,) for i in (*range(2, 9), 1)]))
        for value_type in "f64", "f32":
            command = ["solve", matrix, "--precond", "ilu", "--method", "gmres"]
            command += ["--type", value_type, "--order", order]
            self.assertGreater(self.report(*command)["iterations"], 1)
            self.assertEqual(self.report(*command, "--ordering", "given")["iterations"], 1)

    def test_bad_orders_name_their_entry(self):
        causes = {
            -1: "entry 512 is -1,",
            513: "from 0 to 512",
            512.00001: "512.00001",
            511.99999: "511.99999",
            "nan": "entry 512 ",
            7: "order[511] is 7, as order[6] is",
        }
        command = [*self.command, "--device", DEVICE, "--type", "f32", "--order"]
        for last, cause in causes.items():
            with self.subTest(last):
                order = self.save("o.mtx", array([(i,) for i in (*range(1, 512), last)]))
                self.strata(*command, order, status=2, cause=cause)
        self.strata(*command, self.save("o.mtx", array([(1,), (2,)])), status=2, cause="512")

    def test_the_transpose(self):
        matrix = self.save("t.mtx", coordinate(2, 2, [(0, 0, 2), (1, 0, 3), (1, 1, 4)]))
        files = [matrix, "--rhs", self.save("b.mtx", array([(8,), (8,)])), "--out", "x.mtx"]
        self.report("solve", *files, "--transpose")
        self.assert_solution((self.folder / "x.mtx").read_text(), [1, 2])


if __name__ == "__main__":
    main()
