"""The direct solver in `strata solve`: python3 tests/cli/direct_command.py PROGRAM"""

from harness import CommandTest, main
from systems import BANNER, KERSHAW, diagonal

# Its eigenvalues are 3, -1 and 5.
INDEFINITE = BANNER + "coordinate real symmetric\n3 3 4\n1 1 1\n2 1 2\n2 2 1\n3 3 5\n"
CYCLE = BANNER + "coordinate real general\n3 3 3\n1 2 2\n2 3 3\n3 1 4\n"


class Direct(CommandTest):
    def solve(self, text, kind, *options, **expected):
        matrix = self.save("a.mtx", text)
        return self.report("solve", matrix, "--precond", kind, *options, **expected)

    def test_each_kind_solves_at_once_and_gives_its_size(self):
        for kind, entries in {"cholesky": 10, "ldl": 10, "lu": 16}.items():
            report = self.solve(KERSHAW, kind)
            self.assertEqual((report["converged"], report["iterations"]), (True, 1))
            self.assertEqual((report["factorization"], report["factor_entries"]), (kind, entries))

    def test_direct_picks_by_symmetry(self):
        self.assertEqual(self.solve(INDEFINITE, "direct")["factorization"], "ldl")
        report = self.solve(CYCLE, "direct")
        self.assertEqual((report["factorization"], report["converged"]), ("lu", True))
        self.assertNotIn("negative_eigenvalues", report)

    def test_the_inertia_is_reported(self):
        report = self.solve(INDEFINITE, "ldl")
        self.assertEqual((report["negative_eigenvalues"], report["inertia_is_sure"]), (1, True))

    def test_failures_name_the_row_as_the_file_does(self):
        report = self.solve(diagonal(1, 1, -1, 1), "cholesky", status=1, cause="pivot in row 3")
        self.assertEqual(report["reason"], "bad_pivot")
        self.solve(diagonal(1, 0, 1), "lu", status=1, cause="row 2")

    def test_each_ordering_can_be_named(self):
        grid = ("solve", "gallery:grid2d:64", "--precond", "cholesky", "--ordering")
        natural = self.report(*grid, "natural")["factor_entries"]
        for ordering in ("amd", "dissection"):
            self.assertLess(self.report(*grid, ordering)["factor_entries"], natural / 2)


if __name__ == "__main__":
    main()
