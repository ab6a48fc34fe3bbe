"""The preconditioners' options in `strata solve`: python3 tests/cli/precond_command.py PROGRAM"""

from harness import CommandTest, main
from systems import BANNER, KERSHAW

GRID = "gallery:poisson3d:12"


class Options(CommandTest):
    def iterations(self, options: str, matrix: str = GRID) -> int:
        report = self.report("solve", matrix, "--precond", *options.split())
        self.assertTrue(report["converged"])
        return int(report["iterations"])

    def test_each_option_changes_the_count_as_it_should(self) -> None:
        exact = self.iterations("ic0")
        self.assertEqual(self.iterations("ic --fill 0"), exact)
        self.assertLess(self.iterations("ic --fill 2"), exact)
        self.assertLess(self.iterations("dilu --relaxation 0.9 --method cg"), exact)
        self.assertGreater(self.iterations("ic --sweeps 1"), exact)
        self.assertEqual(self.iterations("ic0 --rtol 1e-12", "gallery:band:100"), 1)
        self.assertEqual(self.iterations("ic0 --rtol 1e-12 --store-f32", "gallery:band:100"), 2)

    def test_repairs(self) -> None:
        gap = BANNER + "coordinate real general\n2 2 3\n1 1 2\n1 2 1\n2 1 1\n"
        repairs = [
            (KERSHAW, "ic0", "--grow-shift", "negative pivot"),
            (KERSHAW, "ic0", "--pivot-threshold=0.1", "negative pivot"),
            (gap, "ilu0", "--insert-diagonal", "missing diagonal"),
        ]
        for text, kind, repair, cause in repairs:
            matrix = self.save("a.mtx", text)
            self.report("solve", matrix, "--precond", kind, status=1, cause=cause)
            self.assertLessEqual(self.iterations(f"{kind} {repair}", matrix), 5)

    def test_refusals_name_their_cause(self) -> None:
        cases = {
            "ilu0 --fill 1": "for --fill, use --precond ilu",
            "ic0 --sweeps 2": "for --sweeps, use --precond ic",
            "ilu --fill -1": "at least 0",
            "ilu --fill 1.5": "whole number",
            "ilu --fill 3 --fill-limit 20000": "limit of 20000",
            "ilu --sweeps 1e10": "from 0 to 100",
            "dilu --relaxation 2": "from 0 to 1",
            "jacobi --fill 1": "fill does not apply to Jacobi",
        }
        for options, cause in cases.items():
            self.strata("solve", GRID, "--precond", *options.split(), status=2, cause=cause)


if __name__ == "__main__":
    main()
