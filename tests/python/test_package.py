"""The examples, the stubs and the docstrings."""

import ast
import inspect
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import strata

ROOT = Path(__file__).resolve().parents[2]


def example(name):
    return runpy.run_path(ROOT / "examples" / name)


def test_the_cantilever_bends_as_beam_theory_says():
    results = example("cantilever.py")["bend"](cells=3)
    assert results["deflection"] == pytest.approx(results["theory"], rel=0.05)
    assert results["stiffer"] == pytest.approx(results["deflection"] / 2, rel=1e-6)


def test_the_cantilevers_coordinates_save_iterations():
    assemble = example("cantilever.py")["assemble"]
    stiffness, load, coordinates = assemble(3)
    counts = [
        strata.solve(stiffness, load, precond="amg", return_report=True, **facts)[1].iterations
        for facts in ({"coordinates": coordinates}, {})
    ]
    assert counts[0] < counts[1]


def test_the_optimized_heat_sink_is_cooler():
    pytest.importorskip("torch")
    density, temperatures = example("heat_sink.py")["optimize"](edge=24, steps=30)
    assert temperatures[-1] < temperatures[0] / 2
    assert float(density.mean()) == pytest.approx(0.3, abs=0.01)


def declarations(stub):
    """The names of its classes, functions and parameters, in the order of the text."""
    nodes = ast.walk(ast.parse(stub.read_text()))
    named = (ast.ClassDef, ast.FunctionDef, ast.arg)
    found = [node for node in nodes if isinstance(node, named)]
    found.sort(key=lambda node: (node.lineno, node.col_offset))
    return [node.arg if isinstance(node, ast.arg) else node.name for node in found]


def test_the_stub_is_that_of_the_extension(tmp_path):
    """scripts/stub writes it."""
    stub = tmp_path / "_native.pyi"
    command = [sys.executable, "-m", "nanobind.stubgen", "-q", "-m", "strata._native", "-o", stub]
    subprocess.run(command, check=True)
    committed = Path(strata.__file__).with_name("_native.pyi")
    assert declarations(stub) == declarations(committed)


def test_everything_public_has_a_docstring():
    for name in strata.__all__:
        item = getattr(strata, name)
        members = [value for key, value in vars(item).items() if not key.startswith("_")]
        for part in [item, *filter(inspect.isfunction, members)]:
            assert part.__doc__, (name, part)
