"""A steel cantilever under its own weight, assembled by scikit-fem."""

from typing import Any

import numpy as np
import skfem
import strata
from skfem.models.elasticity import lame_parameters, linear_elasticity

LENGTH, SIDE = 1.0, 0.1
YOUNG, POISSON, WEIGHT = 2e11, 0.3, 7.7e4


def assemble(cells: int) -> tuple[Any, Any, Any]:
    """K, f and the coordinates of the nodes that are not clamped, with `cells` across the side."""
    across = np.linspace(0, SIDE, cells + 1)
    mesh = skfem.MeshTet.init_tensor(np.linspace(0, LENGTH, 10 * cells + 1), across, across)
    basis = skfem.Basis(mesh, skfem.ElementVector(skfem.ElementTetP2()))
    stiffness = linear_elasticity(*lame_parameters(YOUNG, POISSON)).assemble(basis)
    load = skfem.LinearForm(lambda v, _: -WEIGHT * v[2]).assemble(basis)
    clamped = basis.get_dofs(lambda x: x[0] == 0)
    stiffness, load, _, free = skfem.condense(stiffness, load, D=clamped)
    # A node's three unknowns are consecutive, and share a place.
    return stiffness, load, basis.doflocs[:, free[::3]].T


def bend(cells: int) -> dict[str, float]:
    stiffness, load, coordinates = assemble(cells)
    solver = strata.Solver(stiffness, coordinates=coordinates)
    u = solver.solve(load)
    print(solver.report)

    solver.update(2 * stiffness)
    stiffer = solver.solve(load, guess=u)
    return {
        "deflection": -u[2::3].min(),
        "theory": 1.5 * WEIGHT * LENGTH**4 / (YOUNG * SIDE**2),
        "stiffer": -stiffer[2::3].min(),
    }


if __name__ == "__main__":
    for name, metres in bend(cells=5).items():
        print(f"{name}: {1000 * metres:.4f} mm")
