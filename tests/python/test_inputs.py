"""Every form of matrix and of right side, and what is refused."""

import numpy as np
import pytest
import scipy.sparse.linalg
import strata
from kinds import OnlyDlpack
from problems import assert_close, assert_solves, laplacian, unsymmetric, values


@pytest.mark.parametrize("columns", [(), (1,), (3,)])
def test_the_result_is_of_the_right_sides_kind(kind, dtype, columns):
    a, b = unsymmetric(dtype), values((36, *columns), dtype)
    for given in kind.matrix(a), kind.arrays(a):
        assert_solves(a, kind.host(strata.solve(given, kind.array(b))), b, dtype)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "lil", "dok", "dia"])
@pytest.mark.parametrize("family", ["array", "matrix"])
def test_each_format_of_scipy(form, family):
    a, b = unsymmetric("complex128"), values(36)
    assert_solves(a, strata.solve(getattr(scipy.sparse, f"{form}_{family}")(a), b), b)


@pytest.mark.parametrize("blocks", [(2, 2), (3, 3), (2, 3)])
def test_block_csr(blocks):
    a, b = unsymmetric(), values(36)
    solver = strata.Solver(a.tobsr(blocks))
    assert_solves(a, solver.solve(b), b)
    solver.update(2 * a.tobsr(blocks))
    assert_solves(2 * a, solver.solve(b), b)


def test_dense_matrices(kind):
    a, b = unsymmetric(), values(36)
    assert_solves(a, kind.host(strata.solve(kind.array(a.toarray()), kind.array(b))), b)


def test_the_other_formats_of_each_library(kind):
    a, b = unsymmetric(), values(36)
    csr = kind.matrix(a)
    names = ["tocoo", "tocsc", "to_sparse_coo", "to_sparse_csc", "to_bcoo"]
    others = [getattr(csr, name)() for name in names if hasattr(csr, name)]
    assert others
    for other in others:
        assert_solves(a, kind.host(strata.solve(other, kind.array(b))), b)


def test_arrays_that_offer_only_dlpack(kind):
    a, b = unsymmetric(), values(36)
    x = strata.solve(tuple(map(OnlyDlpack, kind.arrays(a))), OnlyDlpack(kind.array(b)))
    assert_solves(a, x if kind.device == "cpu" else np.array(library_copy(x)), b)


def library_copy(x):
    import torch

    return torch.from_dlpack(x).tolist()


def test_unsorted_and_repeated_entries_are_summed(kind):
    arrays = [1.0, 3.0, 1.0, 2.0], np.int32([1, 0, 0, 1]), np.int32([0, 3, 4])
    x = strata.solve(tuple(map(kind.array, arrays)), kind.array([6.0, 4.0]))
    assert_close(kind.host(x), np.array([1.0, 2.0]))


@pytest.mark.parametrize(
    ("of_a", "of_b", "wanted"),
    [
        ("int32", "int64", "float64"),
        ("int8", "float32", "float64"),
        ("float32", "float64", "float64"),
        ("float32", "float16", "float32"),
        ("float64", "bool", "float64"),
        ("float64", "complex64", "complex128"),
        ("complex64", "float32", "complex64"),
    ],
)
def test_types_are_promoted(kind, of_a, of_b, wanted):
    a, b = laplacian(4), np.ones(16)
    given = kind.arrays(a.astype(of_a))
    x = strata.solve(given, kind.array(b.astype(of_b)))
    assert_solves(a, kind.host(x), b, wanted)


@pytest.mark.parametrize("index", ["int16", "uint32", "int64", "uint64"])
def test_any_width_of_indices(index):
    a, b = unsymmetric(), values(36)
    assert_solves(a, strata.solve((a.data, a.indices.astype(index), a.indptr), b), b)


def test_a_real_solver_takes_a_complex_right_side(kind):
    a, b = unsymmetric(), values((36, 2), "complex128")
    solver = strata.Solver(kind.matrix(a))
    x = solver.solve(kind.array(b))
    assert_solves(a, kind.host(x), b)
    solver.solve(kind.array(b), guess=x)
    assert [report.iterations for report in solver.reports] == [0] * 4
    assert_close(kind.host(solver.matrix @ kind.array(b)), a @ b)


def test_strided_and_column_major_arrays(kind):
    a, b = unsymmetric(), values((72, 4))
    solver = strata.Solver(kind.matrix(a))
    views = [kind.array(b)[::2, 1], kind.array(b)[::2, ::3], kind.array(b[:36].T.copy()).T]
    for view, wanted in zip(views, [b[::2, 1], b[::2, ::3], b[:36]], strict=True):
        assert_solves(a, kind.host(solver.solve(view)), wanted)
        assert_close(kind.host(solver.matrix @ view), a @ wanted)


def test_what_else_numpy_holds():
    a, b = unsymmetric(), values(36)
    for array in a.data, a.indices, a.indptr, b:
        array.flags.writeable = False
    unaligned = np.frombuffer(b"\0" + b.tobytes(), offset=1)
    for given in (
        b,
        b.astype(">f8"),
        b[::-1].copy()[::-1],
        unaligned,
        b.tolist(),
        scipy.sparse.coo_array(b),
    ):
        assert_solves(a, strata.solve(a, given), b)
    assert_solves(a, strata.solve(a, np.broadcast_to(2.0, 36)), np.full(36, 2.0))


def test_lazy_conjugates_are_resolved(tensors):
    a, b = unsymmetric("complex128"), values(36, "complex128")
    solver = strata.Solver(tensors.matrix(a))
    assert_solves(a, tensors.host(solver.solve(tensors.array(b).conj())), b.conj())
    assert not solver.solve(tensors.array(b).requires_grad_()).requires_grad
    assert_solves(a, tensors.host(solver.solve(tensors.array(b).conj().imag)), -b.imag)


def test_nothing_to_solve(kind):
    empty = kind.arrays(scipy.sparse.csr_array((0, 0)))
    assert kind.host(strata.solve(empty, kind.array(np.empty(0)))).shape == (0,)
    solver = strata.Solver(kind.matrix(laplacian(2)))
    assert kind.host(solver.solve(kind.array(np.empty((4, 0))))).shape == (4, 0)
    assert kind.host(solver.matrix @ kind.array(np.empty((4, 0)))).shape == (4, 0)


@pytest.mark.parametrize("shape", [(35,), (1, 36), (36, 1, 1), ()])
def test_a_wrong_shape_is_named_with_the_matrixs(kind, shape):
    with pytest.raises(ValueError, match=r"\(36, 36\)") as caught:
        strata.solve(kind.matrix(unsymmetric()), kind.array(np.ones(shape)))
    assert f"b has shape {shape}" in str(caught.value)


def test_mixed_devices_are_both_named(streamed):
    a, b = unsymmetric(), values(36)
    with pytest.raises(ValueError, match="b is on cuda:0, but the matrix is on cpu"):
        strata.solve(a, streamed.array(b))
    with pytest.raises(ValueError, match="b is on cpu, but the matrix is on cuda:0"):
        strata.solve(streamed.matrix(a), b)
    with pytest.raises(ValueError, match="values are on cpu, but its indices are on cuda:0"):
        strata.solve((a.data, streamed.array(a.indices), a.indptr), b)
    with pytest.raises(ValueError, match="A is on cuda:0, but device is cpu"):
        strata.Matrix(streamed.matrix(a), device="cpu")
    solver = strata.Solver(a, device="cuda")
    with pytest.raises(ValueError, match="guess is a ndarray on cpu"):
        solver.solve(streamed.array(b), guess=b)
    assert np.array_equal(streamed.host(solver.solve(streamed.array(b))), solver.solve(b))


@pytest.mark.parametrize(
    ("a", "error", "words"),
    [
        (None, TypeError, "NoneType"),
        ("A.mtx", ValueError, "shape"),
        (scipy.sparse.linalg.aslinearoperator(np.eye(2)), TypeError, "stored entries"),
        (np.eye(2, dtype=np.longdouble), TypeError, "float128"),
        (np.ones((2, 3)), ValueError, "square"),
        (scipy.sparse.coo_array(np.ones(2)), ValueError, r"shape \(2,\)"),
        (([1.0], [0]), ValueError, "tuple of 2"),
        (([1.0, 1.0], [0], [0, 1, 2]), ValueError, r"\(2,\), \(1,\) and \(3,\)"),
        (([1.0, 1.0], [0.0, 1.0], [0, 1, 2]), TypeError, "not integers"),
        (([1.0, 1.0], [0, 2], [0, 1, 2]), ValueError, "row 1"),
        (([1.0, 1.0], [0, 2**32], [0, 1, 2]), strata.Error, "4294967296"),
        (([1.0, 1.0], [0, 1], [0, 1, 9]), ValueError, "9"),
    ],
)
def test_what_is_no_matrix(a, error, words):
    with pytest.raises(error, match=words):
        strata.solve(a, np.ones(2))


def test_an_imaginary_part_is_never_dropped():
    real, complex_ = unsymmetric(), unsymmetric("complex128")
    with pytest.raises(TypeError, match="imaginary"):
        strata.Matrix(complex_, dtype=float)
    for new in complex_, complex_.data, strata.Matrix(complex_):
        with pytest.raises(TypeError, match="imaginary"):
            strata.Matrix(real).update(new)
    with pytest.raises(TypeError, match="guess is complex"):
        strata.solve(real, values(36), guess=values(36, complex))
