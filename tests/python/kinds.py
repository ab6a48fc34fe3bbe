"""Moves SciPy's and NumPy's data to and from each library."""

from functools import partial

import numpy as np
import strata


def require_gpu():
    if strata.device_count() == 0:
        raise ImportError("there is no GPU")


class NumPy:
    device = "cpu"

    def array(self, values):
        return np.array(values)

    def matrix(self, a):
        return a.copy()

    def host(self, array):
        assert type(array) is np.ndarray
        return array

    def arrays(self, a):
        return self.array(a.data), self.array(a.indices), self.array(a.indptr)


class CuPy(NumPy):
    device = "cuda:0"

    def __init__(self):
        require_gpu()
        import cupy
        import cupyx.scipy.sparse

        self.xp, self.sparse = cupy, cupyx.scipy.sparse

    def array(self, values):
        return self.xp.asarray(values)

    def matrix(self, a):
        return self.sparse.csr_matrix(self.arrays(a), shape=a.shape)

    def host(self, array):
        assert isinstance(array, self.xp.ndarray)
        return array.get()

    def new_stream(self):
        return self.xp.cuda.Stream(non_blocking=True)

    def pause(self):
        code = """extern "C" __global__ void pause() {
            for (long long start = clock64(); clock64() - start < 100000000;) {}
        }"""
        self.xp.RawKernel(code, "pause")((1,), (1,), ())


class Torch(NumPy):
    def __init__(self, device):
        if device != "cpu":
            require_gpu()
        import torch

        self.xp, self.device = torch, device

    def array(self, values):
        return self.xp.tensor(np.asarray(values), device=self.device)

    def matrix(self, a):
        return self.xp.sparse_csr_tensor(*self.arrays(a)[::-1], a.shape, check_invariants=True)

    def host(self, array):
        assert str(array.device) == self.device
        return array.detach().cpu().numpy()

    def new_stream(self):
        return self.xp.cuda.stream(self.xp.cuda.Stream())

    def pause(self):
        self.xp.cuda._sleep(100_000_000)


class Jax(NumPy):
    def __init__(self, platform):
        if platform != "cpu":
            require_gpu()
        import jax

        jax.config.update("jax_enable_x64", True)
        self.jax, self.place = jax, jax.devices(platform)[0]
        self.device = "cpu" if platform == "cpu" else "cuda:0"

    def array(self, values):
        return self.jax.device_put(np.asarray(values), self.place)

    def matrix(self, a):
        from jax.experimental.sparse import BCSR

        return BCSR(self.arrays(a), shape=a.shape)

    def host(self, array):
        assert array.device == self.place
        return np.asarray(array)


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack_device__ = array.__dlpack_device__
        self._array = array

    def __dlpack__(self, **options):
        return self._array.__dlpack__(**options)


KINDS = {
    "numpy": NumPy,
    "cupy": CuPy,
    "torch-cpu": partial(Torch, "cpu"),
    "torch-gpu": partial(Torch, "cuda:0"),
    "jax-cpu": partial(Jax, "cpu"),
    "jax-gpu": partial(Jax, "gpu"),
}
