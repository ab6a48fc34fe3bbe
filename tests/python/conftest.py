"""Each kind of array that is installed, on each device that there is."""

import os

import pytest
from kinds import KINDS

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def make(name):
    try:
        return KINDS[name]()
    except ImportError as error:
        if os.environ.get("STRATA_TEST_NO_SKIPS") == "1":
            raise
        pytest.skip(str(error))


@pytest.fixture(params=KINDS)
def kind(request):
    return make(request.param)


@pytest.fixture(params=["cupy", "torch-gpu"])
def streamed(request):
    """The kinds whose device arrays can be written, and that have streams."""
    return make(request.param)


@pytest.fixture(params=["torch-cpu", "torch-gpu"])
def tensors(request):
    return make(request.param)


@pytest.fixture(params=["float64", "float32", "complex128", "complex64"])
def dtype(request):
    return request.param
