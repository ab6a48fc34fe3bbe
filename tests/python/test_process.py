"""Lifetimes, streams, threads, signals, forks and exits."""

import gc
import os
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import strata
from problems import assert_close, assert_solves, laplacian, run, unsymmetric, values


def test_use_after_close_is_an_error():
    a, b = unsymmetric(), values(36)
    with strata.Matrix(a) as matrix, strata.Preconditioner(matrix, "ilu") as m:
        solver = strata.Solver(matrix, m)
    assert_solves(a, solver.solve(b), b)
    solver.close()
    solver.close()
    uses = [matrix.to_scipy, matrix.diagonal, m.factors, lambda: m @ b, lambda: solver.solve(b)]
    uses += [lambda: matrix.T, lambda: strata.Solver(matrix), lambda: strata.Solver(a, m)]
    uses += [lambda: strata.Matrix(a) @ matrix, lambda: solver.update(a)]
    for use in uses:
        with pytest.raises(ValueError, match="closed"):
            use()


def test_closing_during_a_solve_waits_for_its_end():
    a, b = laplacian(10), values(100)
    before = strata.bytes_in_use()
    solver = strata.Solver(a)
    assert_solves(a, solver.solve(b, progress=lambda *step: solver.close()), b)
    assert strata.bytes_in_use() == before


def test_memory_stays_flat(kind):
    a, b = kind.matrix(laplacian(4)), kind.array(values(16))
    solver = strata.Solver(a)

    def use():
        for _ in range(300):
            solver.update(a)
            solver.solve(b)
            strata.solve(a, b)
        gc.collect()
        return strata.bytes_in_use(), tracemalloc.get_traced_memory()[0]

    use()
    tracemalloc.start()
    first, second = use(), use()
    tracemalloc.stop()
    assert second[0] == first[0]
    # Python's own caches may still grow by a few kilobytes.
    assert second[1] - first[1] < 300 * 32


def test_objects_outlive_a_trim(kind):
    a, b = laplacian(4), values(16)
    solver = strata.Solver(kind.matrix(a))
    strata.trim()
    assert_solves(a, kind.host(solver.solve(kind.array(b))), b)


def test_device_arrays_are_borrowed_and_kept_alive(streamed):
    a, b = laplacian(100), values(10000)
    arrays = streamed.arrays(a)
    before = strata.bytes_in_use()
    matrix = strata.Matrix(arrays)
    assert strata.bytes_in_use() - before < a.nnz
    solver = strata.Solver(matrix)
    arrays[0].__imul__(2)
    solver.update()
    matrix.close()
    del arrays, matrix
    # These would take the place of arrays that had been freed.
    _ = [streamed.arrays(-a) for _ in range(3)]
    assert_close(2 * a @ streamed.host(solver.solve(streamed.array(b))), b)


def test_host_arrays_are_let_go():
    a = unsymmetric()
    data = weakref.ref(a.data)
    solver = strata.Solver(a)
    del a
    assert data() is None
    assert solver.shape == (36, 36)


def test_work_is_ordered_with_the_current_stream(streamed):
    """Whatever ran on another stream would do so during a pause, and see zeros."""
    a, b = unsymmetric(), values(36)
    arrays, given = streamed.arrays(a), streamed.array(b)
    solver = strata.Solver(arrays, "ilu")
    m = strata.Preconditioner(arrays, "direct")
    solver.solve(given)
    for scale in 1, 2:
        late_values, late_b = arrays[0] * 0, given * 0
        streamed.host(late_b)
        with streamed.new_stream():
            streamed.pause()
            late_values += scale * arrays[0]
            solver.update((late_values, *arrays[1:]))
            streamed.pause()
            late_b += given
            product = solver.matrix @ (m @ late_b)
            assert_close(streamed.host(product + 0), scale * b)
            streamed.pause()
            late_b *= 3
            assert_solves(scale * a, streamed.host(solver.solve(late_b)), 3 * b)
        gc.collect()
    assert_solves(a, streamed.host(m @ given), b)


def test_threads_share_a_solver(kind):
    a = laplacian(20)
    solver = strata.Solver(kind.matrix(a), "ic")
    sides = [kind.array(values(400, seed=seed)) for seed in range(32)]

    def work(b):
        strata.Preconditioner(solver.matrix, "jacobi").matvec(b)
        return kind.host(solver.solve(b))

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(work, sides))
    assert np.array_equal(together, [work(b) for b in sides])


def test_other_threads_run_during_a_solve():
    """With the GIL held throughout, the solve would end before the main thread saw it start."""
    result = run("""
        import os, sys, threading, time
        solver = strata.Solver(a, **slow)
        sys.setswitchinterval(1000)
        threading.Thread(target=solver.solve, args=[b]).start()
        time.sleep(0.3)
        print(threading.active_count(), flush=True)
        os._exit(0)
    """)
    assert result.stdout == "2\n"


def test_closing_under_other_threads():
    solver, b = strata.Solver(laplacian(20)), values(400)
    started = threading.Event()

    def work():
        with pytest.raises(ValueError, match="closed"):
            while True:
                solver.solve(b)
                started.set()

    with ThreadPoolExecutor(3) as pool:
        futures = [pool.submit(work) for _ in range(3)]
        started.wait()
        solver.close()
    for future in futures:
        future.result()


def test_ctrl_c_stops_a_solve_and_leaves_the_solver_usable():
    result = run("""
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        solver = strata.Solver(a, **slow)
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            solver.solve(b)
        except KeyboardInterrupt:
            print(solver.solve(0 * b).any())
    """)
    assert (result.returncode, result.stdout) == (0, "False\n"), result.stderr


def run_with_background(program, watched):
    """The program also has `solve_in_background`. Only a watched solve can tell that it began."""
    return run(f"""
        import threading
        def solve_in_background(solver, threads):
            begun = threading.Event()
            watch = dict(progress=lambda *_: begun.set()) if {watched} else dict()
            for _ in range(threads):
                threading.Thread(target=solver.solve, args=[b], kwargs=watch, daemon=True).start()
            begun.wait(None if watch else 0.3)
        {program}""")


@pytest.mark.parametrize("watched", [False, True])
def test_exit_with_live_objects_and_daemon_threads_at_work(watched):
    program = """
        solver = strata.Solver(a, **slow)
        solver.itself = solver
        m = strata.Preconditioner(a, "jacobi")
        solve_in_background(solver, 2)
    """
    result = run_with_background(program, watched)
    assert result.returncode == 0
    assert all("FallbackWarning" in line for line in result.stderr.splitlines())


@pytest.mark.parametrize("watched", [False, True])
def test_a_forked_child_gets_errors_though_a_thread_was_solving(watched):
    program = """
        import os, sys
        solver = strata.Solver(a, **slow)
        solve_in_background(solver, 1)
        if os.fork() == 0:
            for use in lambda: solver.solve(b), lambda: strata.solve(np.eye(1), [2.0]):
                try:
                    print(use())
                except strata.Error as error:
                    print("forked" in str(error))
            print(strata.solve(np.eye(1), [3.0], device="cpu"))
            sys.exit(0)
        print(os.wait()[1])
    """
    result = run_with_background(program, watched)
    fresh = "True" if strata.device_count() > 0 else "[2.]"
    assert result.stdout.split() == ["True", fresh, "[3.]", "0"], result.stderr


def test_falling_back_on_the_cpu_warns_once():
    program = """
        import warnings
        warnings.simplefilter("always")
        strata.solve(np.eye(2), b[:2], device="cpu")
        print(strata.Matrix(np.eye(2)).device, strata.Matrix(np.eye(2)).device)
    """
    result = run(program, env={**os.environ, "CUDA_VISIBLE_DEVICES": ""})
    assert result.stdout == "cpu cpu\n"
    assert result.stderr.count("FallbackWarning: Strata found no GPU") == 1
