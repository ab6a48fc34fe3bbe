"""Topology optimization of a heat sink, with gradients from strata.torch.solve.

A plate is heated evenly, and cooled at the middle of one edge. Three tenths of it may be a good
conductor. The method is SIMP with a density filter and the optimality criteria update (Bendsøe and
Sigmund 2003), on finite volumes. With a file's name as its argument, it draws the result there.
"""

import sys

import strata
import torch

SHARE, CONTRAST = 0.3, 1e-3
DEVICE = "cuda" if torch.cuda.is_available() and strata.device_count() > 0 else "cpu"


def conduction_matrix(density: torch.Tensor) -> torch.Tensor:
    edge = len(density)
    conductivity = (CONTRAST + (1 - CONTRAST) * density**3).ravel()
    cells = torch.arange(edge * edge, device=DEVICE).reshape(edge, edge)
    i = torch.cat([cells[:-1].ravel(), cells[:, :-1].ravel()])
    j = torch.cat([cells[1:].ravel(), cells[:, 1:].ravel()])
    cooled = cells[-1, edge * 9 // 20 : edge * 11 // 20]
    face = 2 / (1 / conductivity[i] + 1 / conductivity[j])
    places = torch.stack([torch.cat([i, j, i, j, cooled]), torch.cat([i, j, j, i, cooled])])
    entries = torch.cat([face, face, -face, -face, 2 * conductivity[cooled]])
    return torch.sparse_coo_tensor(places, entries, check_invariants=False)


def filtered(design: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.avg_pool2d(design[None], 3, 1, 1, count_include_pad=False)[0]


def improved(design: torch.Tensor, gradient: torch.Tensor) -> torch.Tensor:
    """Bisects for the multiplier at which the conductor's share is met."""
    low, high = -30.0, 30.0
    for _ in range(40):
        middle = (low + high) / 2
        wanted = design * (-gradient).clamp(min=0).sqrt() * 2**middle
        trial = wanted.clamp(design - 0.1, design + 0.1).clamp(1e-3, 1)
        low, high = (low, middle) if filtered(trial).mean() > SHARE else (middle, high)
    return trial


def optimize(edge: int, steps: int) -> tuple[torch.Tensor, list[float]]:
    """The conductor's density, and the mean temperature at each step."""
    design = torch.full((edge, edge), SHARE, dtype=torch.float64, device=DEVICE)
    heat = torch.full_like(design, 1 / edge**2).ravel()
    solver = strata.Solver(conduction_matrix(design))
    temperatures = []
    for _ in range(steps):
        matrix = conduction_matrix(filtered(design.requires_grad_()))
        temperature = strata.torch.solve(matrix, heat, solver=solver).mean()
        (gradient,) = torch.autograd.grad(temperature, design)
        design = improved(design.detach(), gradient)
        temperatures.append(temperature.item())
    return filtered(design), temperatures


if __name__ == "__main__":
    result, history = optimize(edge=200, steps=100)
    print(f"The mean temperature fell from {history[0]:.1f} to {history[-1]:.1f}.")
    if len(sys.argv) > 1:
        from matplotlib import pyplot

        pyplot.imsave(sys.argv[1], result.cpu(), cmap="gray_r")
