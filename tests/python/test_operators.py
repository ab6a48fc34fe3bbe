"""Products, sums, preconditioners, triangular solves, level schedules and files."""

import numpy as np
import pytest
import scipy.io
import scipy.sparse.linalg
import strata
from kinds import CuPy, OnlyDlpack
from problems import assert_close, assert_solves, laplacian, unsymmetric, values


def assert_same(got, wanted):
    assert_close(got.to_scipy().toarray(), wanted.toarray(), wanted.dtype)


@pytest.mark.parametrize("columns", [(), (5,)])
def test_products_with_arrays(kind, dtype, columns):
    a = unsymmetric(dtype)[:20]
    matrix = strata.Matrix(kind.arrays(a), shape=a.shape)
    x, y = values((36, *columns), dtype), values((20, *columns), dtype)
    assert_close(kind.host(matrix @ kind.array(x)), a @ x)
    assert_close(kind.host(matrix.apply(kind.array(y), "T")), a.T @ y)
    assert_close(kind.host(matrix.rmatvec(kind.array(y))), a.T.conj() @ y)
    assert_close(kind.host(matrix.diagonal()), a.diagonal())


def test_sparse_algebra(kind, dtype):
    a, b = unsymmetric(dtype), unsymmetric(dtype, seed=2)[::-1]
    ours, theirs = strata.Matrix(kind.matrix(a)), kind.matrix(b)
    assert_same(ours @ theirs, a @ b)
    assert_same(ours + theirs, a + b)
    assert_same(2 * ours.T - ours.H * 1j / 2, 2 * a.T - a.T.conj() * 0.5j)
    assert_same(-ours.submatrix([5, 0], range(7)), -a[[5, 0]][:, :7])
    with pytest.raises(ValueError, match="36 x 36.* 2 x 7"):
        ours + ours.submatrix([5, 0], range(7))


def test_a_matrix_on_the_right_and_of_another_type():
    a, b, x = unsymmetric("float32"), unsymmetric("complex128", seed=2), values((3, 36), "float32")
    ours = strata.Matrix(a)
    assert_same(b @ ours, b @ a)
    assert_same(b - ours, b - a)
    assert_same(strata.Matrix(b) + ours, b + a)
    assert_same(np.float32(3) * ours, 3 * a)
    assert_close(x @ ours, x @ a)
    assert_close(x[0] @ ours, x[0] @ a)
    for bare in np.ndarray.tolist, OnlyDlpack:
        assert_close(bare(x) @ ours, x @ a)
        assert_close(bare(x[0]) @ ours, x[0] @ a)
    assert repr(ours).startswith("<strata.Matrix 36 x 36, 156 entries, float32, on ")
    with pytest.raises(TypeError):
        ours + 1


def test_exports(streamed):
    a = unsymmetric("complex64")
    ours = strata.Matrix(a)
    assert np.array_equal(ours.to_cupy().toarray().get(), a.toarray())
    assert np.array_equal(ours.to_torch().to_dense().cpu().numpy(), a.toarray())


@pytest.mark.parametrize("precond", ["amg", "ic", "direct"])
def test_a_preconditioner_in_scipys_solvers(precond):
    a, b = laplacian(40), values(1600)
    m = strata.Preconditioner(a, precond)
    assert isinstance(m, scipy.sparse.linalg.LinearOperator)
    assert scipy.sparse.linalg.cg(a, b, rtol=1e-9, maxiter=60)[1] != 0
    for method in scipy.sparse.linalg.cg, scipy.sparse.linalg.bicg:
        x, info = method(strata.Matrix(a), b, rtol=1e-9, maxiter=60, M=m)
        assert info == 0
        assert_solves(a, x, b)


def test_a_preconditioner_in_cupys_solvers():
    pytest.importorskip("cupy")
    from cupyx.scipy.sparse import linalg

    kind, a, b = CuPy(), laplacian(40), values(1600)
    m = strata.Preconditioner(kind.matrix(a))
    for method in linalg.cg, linalg.gmres:
        x, info = method(kind.matrix(a), kind.array(b), rtol=1e-9, maxiter=60, M=m)
        assert info == 0
        assert_solves(a, kind.host(x), b)


def test_a_complete_factorization_is_an_inverse(kind, dtype):
    a, b = unsymmetric(dtype), values((36, 2), dtype)
    m = strata.Preconditioner(kind.matrix(a), settings="precond=lu")
    assert_solves(a, kind.host(m @ kind.array(b)), b)
    m.update(kind.matrix(2 * a))
    assert_solves(2 * a.T.conj(), kind.host(m.rmatmat(kind.array(b))), b)


def test_a_preconditioner_is_multigrid_unless_another_is_named():
    for text, kind in ("precond.cycle=w # precond=ilu", "amg"), ("PRECOND = ic", "ic"):
        assert (
            strata.Preconditioner(laplacian(4), settings=text).settings.split()[0]
            == f"precond={kind}"
        )


def test_operators_combine_as_scipys_do():
    a, b = unsymmetric("complex128"), values(36, "complex128")
    m = strata.Preconditioner(a, "direct")
    assert_solves(a.T @ a, (2 * m @ m.T) @ b, 2 * b)


def test_a_snapshot_leaves_a_shared_matrix_alone():
    a, b = unsymmetric(), values(36)
    matrix = strata.Matrix(a)
    m = strata.Preconditioner(matrix, "direct")
    m.update(2 * a)
    assert_same(matrix, a)
    matrix.update(4 * a.data)
    assert_solves(2 * a, m @ b, b)
    m.update()
    assert_solves(4 * a, m @ b, b)
    with pytest.raises(ValueError, match="update that"):
        m.update(a.data)


def test_factors_and_inertia():
    a, identity = laplacian(4), scipy.sparse.eye_array(16)
    lower, upper = strata.Preconditioner(a, "ilu", fill=16).factors()
    assert_same((lower + identity) @ upper, a)
    (lower,) = strata.Preconditioner(a, "ic", fill=16).factors()
    assert_same(lower @ lower.T, a)
    shifted = a - 2.5 * identity
    negative = (np.linalg.eigvalsh(shifted.toarray()) < 0).sum()
    assert strata.Preconditioner(shifted, "ldl").inertia() == (negative, 16 - negative)
    assert strata.Preconditioner(unsymmetric(), "lu").inertia() is None


@pytest.mark.parametrize("lower", [True, False])
def test_triangular_solves(kind, dtype, lower):
    a, b = unsymmetric(dtype), values((36, 3), dtype)
    triangle = scipy.sparse.tril(a) if lower else scipy.sparse.triu(a)
    solver = strata.TriangularSolver(kind.matrix(2 * a), lower)
    solver.update(kind.matrix(a))
    assert_solves(triangle, kind.host(solver.solve(kind.array(b))), b)
    triangle.setdiag(1)
    x = strata.solve_triangular(
        kind.matrix(a), kind.array(b[:, 0]), lower, unit_diagonal=True, trans="H"
    )
    assert_solves(triangle.T.conj(), kind.host(x), b[:, 0])


def test_levels(kind):
    levels = strata.levels(kind.matrix(laplacian(3)))
    assert levels.offsets.tolist() == [0, 1, 3, 6, 8, 9]
    assert levels.rows.tolist() == [0, 1, 3, 2, 4, 6, 5, 7, 8]
    assert levels.row_levels.tolist() == [0, 1, 2, 1, 2, 3, 2, 3, 4]
    assert strata.levels(kind.matrix(laplacian(3)), lower=False).rows[0] == 8
    with pytest.raises(TypeError, match="rtol"):
        strata.levels(laplacian(3), rtol=1)


@pytest.mark.parametrize("name", ["a.mtx", "é b.mtx.gz"])
def test_files_read_back_exactly(tmp_path, kind, dtype, name):
    a, path = unsymmetric(dtype), tmp_path / name
    strata.write(path, kind.matrix(a))
    assert (strata.read(path, dtype=dtype).to_scipy() != a).nnz == 0
    assert strata.read(path).dtype == np.result_type(dtype, np.float64)
    for dense in values(5, dtype), values((5, 2), dtype):
        strata.write(str(path), kind.array(dense))
        assert np.array_equal(strata.read_array(path, dtype=dtype), dense)


def test_symmetry_and_faults_in_files(tmp_path):
    path = tmp_path / "a.mtx"
    strata.write(path, laplacian(3), symmetry="auto")
    with pytest.raises(strata.Error, match="symmetric"):
        strata.write(path, unsymmetric(), symmetry="symmetric")
    assert scipy.io.mminfo(path)[2:] == (21, "coordinate", "real", "symmetric")
    path.write_text("%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 x\n")
    with pytest.raises(strata.FormatError) as caught:
        strata.read(path)
    assert caught.value.line == 3
    with pytest.raises(OSError, match="absent"):
        strata.read(tmp_path / "absent\udcff")


def test_the_gallery():
    a, b = strata.gallery("poisson3d", 8, dtype="float32")
    assert_solves(a.to_scipy(), strata.solve(a, b), np.ones(512), "float32")
    with pytest.raises(ValueError, match="poisson3d"):
        strata.gallery("nothing")
