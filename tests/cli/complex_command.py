"""Complex values in the command: python3 tests/cli/complex_command.py PROGRAM"""

import cmath
import math

from harness import DEVICE, CommandTest, main
from systems import BANNER, TRIDIAGONAL, TRIDIAGONAL_RHS

GENERAL = [[4, 1j, 0], [2 - 1j, 5 + 1j, 1], [0, -2j, 3]]
HERMITIAN = [[4, 1j, 0], [-1j, 5, 1 + 1j], [0, 1 - 1j, 3]]
SYMMETRIC = [[4, 1j, 0], [1j, 5, 1 + 1j], [0, 1 + 1j, 3]]
REAL = [[4, -1, 0], [-1, 4, -1], [0, -1, 4]]
X = [1 + 2j, -1j, 3]


def array(rows):
    values = [complex(row[j]) for j in range(len(rows[0])) for row in rows]
    lines = "".join(f"{value.real} {value.imag}\n" for value in values)
    return f"{BANNER}array complex general\n{len(rows)} {len(rows[0])}\n{lines}"


def column(values):
    return array([[value] for value in values])


def product(rows, x):
    return [sum(a * b for a, b in zip(row, x, strict=True)) for row in rows]


def transpose(rows):
    return list(zip(*rows, strict=True))


def adjoint(rows):
    return [[value.conjugate() for value in row] for row in transpose(rows)]


class Complex(CommandTest):
    def setUp(self):
        super().setUp()
        self.save("a.mtx", array(GENERAL))
        self.save("real.mtx", TRIDIAGONAL)

    def written(self, *arguments, **streams):
        """The words of each line of --out that follows the size."""
        self.report(*arguments, "--out", "out.mtx", **streams)
        lines = (self.folder / "out.mtx").read_text().splitlines()
        self.assertIn(" complex general", lines[0])
        return [line.split() for line in lines[2:]]

    def assert_solves(self, wanted, *arguments, **streams):
        lines = self.written("solve", *arguments, **streams)
        for (real, imaginary), value in zip(lines, wanted, strict=True):
            self.assertAlmostEqual(complex(float(real), float(imaginary)), value, places=3)

    def assert_makes(self, entry, *arguments, **streams):
        lines = self.written(*arguments, **streams)
        found = {(int(i), int(j)): complex(float(x), float(y)) for i, j, x, y in lines}
        for i in range(3):
            for j in range(3):
                self.assertTrue(cmath.isclose(found.get((i + 1, j + 1), 0), entry(i, j)), (i, j))

    def test_info_tells_hermitian_from_symmetric(self):
        for rows in GENERAL, HERMITIAN, SYMMETRIC:
            report = self.report("info", "-", input=array(rows).encode())
            self.assert_fields(
                report, type="c128", symmetric=rows is SYMMETRIC, hermitian=rows is HERMITIAN
            )
        report = self.report("info", "real.mtx", "--type", "c64")
        self.assert_fields(report, type="c64", symmetric=True, hermitian=True)

    def test_a_real_type_refuses_complex_input(self):
        self.save("b.mtx", column(X))
        for line, cause in {
            "info a.mtx --type f64": "use the type c128",
            "solve real.mtx --rhs b.mtx --type f32": "use the type c64",
            "solve real.mtx --near-null b.mtx --type f64": "use the type c128",
            "add real.mtx real.mtx --beta 2i --type f64": "beta",
        }.items():
            self.strata(*line.split(), "--device", DEVICE, status=2, cause=cause)

    def test_the_default_right_side(self):
        v = [complex(math.cos(k), math.sin(2 * k)) for k in range(3)]
        self.assert_solves(v, "a.mtx")
        self.assert_solves(v, "a.mtx", "--type", "c64")
        self.assert_solves(v, "real.mtx", "--type", "c128")

    def test_both_transposes(self):
        for option, op in ("--transpose", transpose), ("--conjugate-transpose", adjoint):
            self.save("b.mtx", column(product(op(GENERAL), X)))
            self.assert_solves(X, "a.mtx", "--rhs", "b.mtx", option)
        both = "--transpose", "--conjugate-transpose"
        self.strata("solve", "a.mtx", *both, status=2, cause="choose one")

    def test_a_real_matrix_meets_complex_input(self):
        b = column(product(REAL, X))
        self.assert_solves(X, "real.mtx", "--rhs", "-", input=b.encode())
        self.assert_solves(X, "-", "--rhs", self.save("b.mtx", b), input=TRIDIAGONAL.encode())
        self.save("b.mtx", TRIDIAGONAL_RHS)
        self.save("amgx.mtx", TRIDIAGONAL.replace("\n", "\n%%AMGX rhs\n", 1) + "2\n4\n10\n")
        for system in ["real.mtx", "--rhs", "b.mtx"], ["amgx.mtx"]:
            for option in "--guess", "--near-null":
                self.assert_solves([1, 2, 3], *system, option, "-", input=column(X).encode())

    def test_a_complex_matrix_meets_real_input(self):
        self.save("b.mtx", TRIDIAGONAL_RHS)
        self.save("a.mtx", array([[1j * value for value in row] for row in REAL]))
        self.assert_solves([-1j, -2j, -3j], "a.mtx", "--rhs", "b.mtx", "--near-null", "b.mtx")

    def test_sums_and_products(self):
        star = adjoint(GENERAL)
        self.assert_makes(
            lambda i, j: REAL[i][j] + star[i][j],
            *("add", "-", "a.mtx", "--conjugate-transpose-b"),
            input=TRIDIAGONAL.encode(),
        )
        self.assert_makes(
            lambda i, j: 2j * product(star, REAL[j])[i],
            *("multiply", "a.mtx", "real.mtx", "--conjugate-transpose-a", "--alpha", "2i"),
        )

    def test_spellings_of_a_factor(self):
        for text, value in {"i": 1j, "-j": -1j, "2-0.5i": 2 - 0.5j, "1e-1+i": 0.1 + 1j}.items():
            self.assert_makes(
                lambda i, j, beta=value: (1 + beta) * REAL[i][j],
                *("add", "real.mtx", "real.mtx", "--beta", text),
            )
        for text in "", "-", "1+2", "1+", "2ii", "i2", "1,2", "nani", "1+infi", "inf":
            self.strata("add", "a", "a", "--beta", text, status=2, cause="finite number")


if __name__ == "__main__":
    main()
