"""Settings, facts, updates, reports and failures."""

import pickle

import numpy as np
import pytest
import scipy.sparse
import strata
from problems import assert_solves, laplacian, unsymmetric, values


def report_of(a, b=None, **options):
    b = a @ values(a.shape[0]) if b is None else b
    return strata.solve(a, b, return_report=True, **options)[1]


@pytest.mark.parametrize("keyword", ["fill", "precond_fill", "precond__fill", "precond.fill"])
def test_keywords_are_settings(keyword):
    report = report_of(laplacian(8), method="gmres", precond="ilu", rtol=1e-10, **{keyword: 2})
    assert (report.method, report.precond) == ("gmres", "ilu")
    assert "precond.fill=2" in report.settings
    assert report.relative_residual <= 1e-10


def test_a_reports_settings_repeat_the_solve():
    first = report_of(laplacian(30), rtol=np.float32(1e-6), without_graphs=True, atol=None)
    again = report_of(laplacian(30), settings=first.settings + " # a comment", atol=1e-30)
    assert "atol=1e-30" in again.settings
    assert np.array_equal(first.history, again.history)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rtl": 1}, "^there is no setting .* nearest is rtol"),
        ({"method": "cg rtol=1"}, "not a number"),
        ({"precond": "ilu#"}, "not a number"),
        ({"x0": np.ones(16)}, "SciPy's keyword; give guess"),
        ({"settings": "rtol=1\0x"}, "null"),
        ({"precond": "jacobi", "fill": 1}, "fill"),
        ({"device": "tpu"}, "tpu"),
        ({"trans": "C"}, "trans"),
        ({"null_space": "ones"}, "constant"),
        ({"coordinates": np.ones((5, 2))}, "5 nodes"),
        ({"fields": np.ones(3)}, r"\(3,\).*\(16, 16\)"),
        ({"fields": np.full(16, 2**32)}, "whole"),
        ({"order": np.zeros(16, int)}, "order"),
        ({"guess": np.ones((16, 1))}, r"\(16, 1\).*\(16,\)"),
    ],
)
def test_bad_keywords(options, words):
    with pytest.raises(strata.ArgumentError, match=words):
        report_of(laplacian(4), **options)


def test_settings_must_be_text():
    with pytest.raises(TypeError, match="settings is a dict"):
        report_of(laplacian(4), settings={"rtol": 1})


def test_a_guess_is_used_once_and_not_written(kind):
    a, b = unsymmetric(), kind.array(values((36, 2)))
    solver = strata.Solver(kind.matrix(a))
    assert solver.report is None
    x = solver.solve(b)
    from_zero = solver.report.iterations
    solver.solve(b, guess=x)
    assert solver.report.iterations == 0 < from_zero
    poor = kind.array(np.ones((36, 2)))
    assert_solves(a, kind.host(solver.solve(b, poor)), kind.host(b))
    assert (kind.host(poor) == 1).all()
    assert np.array_equal(kind.host(solver.solve(b)), kind.host(x))


@pytest.mark.parametrize("precond", [None, "ilu", "direct"])
def test_updates_and_transposes(kind, dtype, precond):
    first, b = unsymmetric(dtype), values(36, dtype)
    given = kind.matrix(first)
    solver = strata.Solver(given, precond)
    for seed, form in enumerate([kind.matrix, kind.arrays, lambda a: kind.array(a.data)], 2):
        a = unsymmetric(dtype, seed=seed)
        solver.update(form(a))
        for trans, wanted in ("N", a), ("T", a.T), ("H", a.T.conj()):
            assert_solves(wanted, kind.host(solver.solve(kind.array(b), trans=trans)), b)
    assert (strata.Matrix(given).to_scipy() != first).nnz == 0


def test_an_update_may_change_the_format_but_not_the_pattern():
    a, b = unsymmetric(), values(36)
    solver = strata.Solver(a.tocsc())
    solver.update(2 * a)
    for wrong in a @ a, laplacian(5), a[::-1]:
        with pytest.raises(ValueError, match="pattern has changed"):
            solver.update(wrong)
    with pytest.raises(ValueError, match=f"3 elements, but {a.nnz}"):
        solver.update(np.ones(3))
    with pytest.raises(ValueError, match="own copy"):
        solver.update()
    assert_solves(2 * a, solver.solve(b), b)


def test_the_history_has_each_iteration_and_progress_sees_it():
    seen = []
    a = laplacian(100)
    report = report_of(a, precond="jacobi", progress=lambda *step: seen.append(step))
    assert report.iterations > 200
    assert seen == list(enumerate(report.history))
    assert len(report.history) == report.iterations + 1
    assert report.history[0] == 1
    assert report.history[-1] == pytest.approx(report.relative_residual, rel=1e-3)
    assert str(report).startswith(f"converged after {report.iterations} iterations")


def test_each_column_has_its_own_report_and_history(kind):
    a, b = laplacian(20), values((400, 11))
    b[:, 2], b[5, 9] = 0, np.nan
    solver = strata.Solver(kind.matrix(a), "amg")
    with pytest.raises(strata.NotConvergedError, match="1 of 11") as caught:
        solver.solve(kind.array(b))
    assert caught.value.report.reason == solver.reports[9].reason == "non_finite"
    assert_solves(a, kind.host(caught.value.x)[:, 3:9], b[:, 3:9])
    for j, report in enumerate(solver.reports):
        assert len(report.history) == report.iterations + 1
        assert (report.iterations == 0) == (j in (2, 9))


def test_an_exception_in_progress_ends_all_columns():
    seen = []

    def fail(iteration, residual):
        seen.append(iteration)
        return 1 / (iteration - 3) > residual

    with pytest.raises(ZeroDivisionError):
        strata.solve(laplacian(20), values((400, 20)), progress=fail)
    assert seen[-1] == 3
    assert seen.count(3) == 1


def test_the_progress_line(capsys):
    report = report_of(laplacian(10), progress=True)
    assert f"\riteration {report.iterations} " in capsys.readouterr().err


def test_progress_can_stop_a_solve_or_raise():
    solver, b = strata.Solver(laplacian(100), "none"), values(10000)
    with pytest.raises(strata.NotConvergedError, match="stopped"):
        solver.solve(b, progress=lambda iteration, residual: iteration == 3)
    with pytest.raises(ZeroDivisionError):
        solver.solve(b, progress=lambda iteration, residual: 1 / (iteration - 3) > 9)
    with pytest.raises(strata.UnsupportedError, match="progress callback"):
        solver.solve(b, progress=lambda iteration, residual: solver.solve(b))
    solver.solve(b)
    assert solver.report.converged


def test_not_converging_raises_with_the_best_x(kind):
    a, b = laplacian(10), values((100, 2)) * [0, 1]
    solver = strata.Solver(kind.matrix(a), "none", max_iterations=5)
    with pytest.raises(strata.NotConvergedError, match="1 of 2 .*iteration_limit") as caught:
        solver.solve(kind.array(b))
    error = caught.value
    assert [report.converged for report in solver.reports] == [True, False]
    assert error.report.residual == pytest.approx(np.linalg.norm(b - a @ kind.host(error.x)))
    assert pickle.loads(pickle.dumps(error)).report.iterations == 5


def test_errors_have_the_librarys_message_and_row():
    with pytest.raises(np.linalg.LinAlgError, match="row 1") as caught:
        strata.solve(np.ones((2, 2)), np.ones(2), precond="ilu")
    assert pickle.loads(pickle.dumps(caught.value)).row == 1
    with pytest.raises(strata.DeviceError, match="no GPU"):
        strata.Matrix(np.eye(2), device="cuda:99")


def test_a_null_space_and_its_warning(kind):
    a = laplacian(8)
    a.setdiag(a.diagonal() - a.sum(axis=1))
    b = kind.array(values(64) + 1)
    for null_space in "constant", np.ones(64), kind.array(np.ones((64, 1))):
        with pytest.warns(strata.SolveWarning, match="null space") as caught:
            x = kind.host(strata.solve(kind.matrix(a), b, null_space=null_space))
        assert caught[0].filename == __file__
        assert np.allclose(a @ x, kind.host(b) - kind.host(b).mean())
        assert abs(x.sum()) < 1e-9


def test_the_facts_of_a_saddle_point(kind):
    stiffness, divergence = laplacian(6), unsymmetric()[::4]
    a = scipy.sparse.block_array([[stiffness, divergence.T], [divergence, None]], format="csr")
    schur = scipy.sparse.csr_array(
        divergence @ np.linalg.solve(stiffness.toarray(), divergence.T.toarray())
    )
    report = report_of(
        kind.matrix(a),
        kind.array(values(45)),
        fields=kind.array(np.arange(45) >= 36),
        schur_matrix=kind.matrix(schur),
        precond="schur",
        first="direct",
        precond_second="ilu",
        second_fill=1,
    )
    assert "precond.second.fill=1" in report.settings
    assert report.iterations <= 2


def test_an_order_and_a_block_size():
    a = unsymmetric()
    assert report_of(a, precond="lu", ordering="given", order=np.arange(36)[::-1]).iterations == 1
    blocks = scipy.sparse.block_diag([values((3, 3), seed=seed) for seed in range(9)])
    assert report_of(blocks, precond="jacobi", block_size=3).iterations == 1


def test_a_preconditioner_of_ones_own_may_lag():
    a, b = unsymmetric(), values(36)
    m = strata.Preconditioner(a, "direct")
    solver = strata.Solver(a, m)
    newer = unsymmetric(seed=5)
    solver.update(newer)
    solver.solve(b)
    assert solver.report.iterations > 1
    m.update(newer)
    m.close()
    assert_solves(newer, solver.solve(b), b)
    assert solver.report.iterations == 1
