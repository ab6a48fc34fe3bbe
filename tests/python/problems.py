"""Small seeded problems, and checks of their answers."""

import subprocess
import sys
import textwrap

import numpy as np
import scipy.sparse


def values(shape, dtype="float64", seed=0):
    random = np.random.default_rng(seed)
    parts = random.uniform(-1, 1, (2, *np.atleast_1d(shape)))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def laplacian(edge):
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(edge, edge))
    return scipy.sparse.csr_array(scipy.sparse.kronsum(line, line))


def unsymmetric(dtype="float64", edge=6, seed=1):
    """Diagonally dominant, and neither symmetric nor Hermitian."""
    a = laplacian(edge)
    a = scipy.sparse.csr_array((values(a.nnz, dtype, seed), a.indices, a.indptr))
    a.setdiag(a.diagonal() + 7)
    return a


def assert_close(got, wanted, dtype=None):
    dtype = np.dtype(dtype or wanted.dtype)
    assert got.dtype == dtype
    assert got.shape == wanted.shape
    tolerance = 1e-6 if np.finfo(dtype).bits == 64 else 1e-4
    assert np.linalg.norm(got - wanted) <= tolerance * np.linalg.norm(wanted)


def assert_solves(a, x, b, dtype=None):
    assert_close(x, np.linalg.solve(a.toarray(), b), dtype)


def run(program, **options):
    """A program in an interpreter of its own, which has `a` and `b`, and is slow to solve."""
    opening = """
        import numpy as np, scipy.sparse, strata
        a = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(10**6, 10**6))
        b = np.random.default_rng(0).random(10**6)
        slow = {"method": "cg", "precond": "none", "max_iterations": 10**9, "rtol": 1e-14}
    """
    text = textwrap.dedent(opening) + textwrap.dedent(program)
    return subprocess.run(
        [sys.executable, "-c", text],
        capture_output=True,
        text=True,
        timeout=100,
        check=False,
        **options,
    )
