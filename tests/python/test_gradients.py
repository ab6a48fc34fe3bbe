"""strata.torch.solve, against finite differences."""

import pytest
import strata
from problems import assert_close, unsymmetric, values

torch = pytest.importorskip("torch")

EXACT = {"precond": "direct", "rtol": 1e-13}


def leaves(tensors, dtype, columns=()):
    data, indices, offsets = tensors.arrays(unsymmetric(dtype, edge=2))
    b = tensors.array(values((4, *columns), dtype))
    return data.requires_grad_(), b.requires_grad_(), indices, offsets


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize("columns", [(), (2,)])
def test_first_and_second_derivatives(tensors, dtype, columns):
    data, b, *pattern = leaves(tensors, dtype, columns)

    def solve(data, b):
        return strata.torch.solve((data, *pattern), b, **EXACT)

    assert torch.autograd.gradcheck(solve, (data, b))
    assert torch.autograd.gradgradcheck(solve, (data, b), fast_mode=True, nondet_tol=1e-12)


@pytest.mark.parametrize(("dtype", "layout"), [("f8", "csr"), ("f8", "coo"), ("c16", "coo")])
def test_through_a_sparse_tensor(tensors, dtype, layout):
    """PyTorch cannot differentiate the making of a complex CSR tensor."""
    data, b, indices, offsets = leaves(tensors, dtype)
    places = tensors.array(unsymmetric(edge=2).tocoo().coords).long()

    def solve(data, b):
        if layout == "coo":
            return strata.torch.solve(torch.sparse_coo_tensor(places, data), b, rtol=1e-13)
        a = torch.sparse_csr_tensor(offsets.long(), indices.long(), data, (4, 4))
        return strata.torch.solve(a, b, rtol=1e-13)

    assert torch.autograd.gradcheck(solve, (data, b))


def test_a_real_matrix_with_a_complex_right_side(tensors):
    data, _, *pattern = leaves(tensors, "float64")
    b = leaves(tensors, "complex128")[1]
    assert torch.autograd.gradcheck(
        lambda data, b: strata.torch.solve((data, *pattern), b, **EXACT), (data, b)
    )


def test_one_solver_serves_two_matrices_in_one_graph(tensors):
    data, b, *pattern = leaves(tensors, "float64")
    solver = strata.Solver((data.detach().clone(), *pattern), **EXACT)

    def twice(data, b):
        x = strata.torch.solve((data, *pattern), b, solver=solver)
        return strata.torch.solve((data * data, *pattern), x, solver=solver)

    assert torch.autograd.gradcheck(twice, (data, b))


def test_the_backward_pass_is_one_solve_on_the_same_set_up(tensors, dtype):
    a, b = unsymmetric(dtype), values(36, dtype)
    given = tensors.matrix(a).requires_grad_()
    solver = strata.Solver(given, "direct")
    x = strata.torch.solve(given, tensors.array(b), solver=solver)
    calls, solve = [], solver.solve
    solver.solve = lambda b, trans: calls.append(trans) or solve(b, trans=trans)
    solver.matrix.update = calls.append
    x.real.sum().backward()
    assert calls == ["H"]
    y = strata.solve(a, b * 0 + 1, trans="H")
    rows, columns = a.tocoo().coords
    assert_close(tensors.host(given.grad.values()), -y[rows] * tensors.host(x)[columns].conj())
