"""One context for each device, which the whole process shares."""

import atexit
import os
import re
import threading

from . import _native
from ._errors import ArgumentError, DeviceError, FallbackWarning, warn

HOST = -1
"""The device number of host memory, and of the CPU back end."""

Device = str | None
"""None for the default, or "cpu", "cuda" or "cuda:N". A device of PyTorch's will do too."""

# The key None has the default.
_contexts: dict[int | None, _native.Context] = {}
_opening = threading.RLock()
_parent_used_gpu = False


def device_name(number: int) -> str:
    return "cpu" if number == HOST else f"cuda:{number}"


def _open_gpu(number: int) -> _native.Context:
    """A negative number is the current GPU."""
    if _parent_used_gpu:
        raise DeviceError(
            "CUDA cannot be used in a forked child once its parent has used it; start the child "
            'with multiprocessing\'s "spawn" or "forkserver"'
        )
    context = _native.Context.open(True, number)
    return _contexts.setdefault(context.device, context)


def context_on(number: int) -> _native.Context:
    with _opening:
        if number not in _contexts:
            _contexts[number] = (
                _native.Context.open(False, HOST) if number == HOST else _open_gpu(number)
            )
        return _contexts[number]


def _default_context(needs_gpu: bool) -> _native.Context:
    with _opening:
        if None not in _contexts or (needs_gpu and _contexts[None].device == HOST):
            try:
                _contexts[None] = _open_gpu(-1)
            except DeviceError as error:
                if needs_gpu or _parent_used_gpu:
                    raise
                _contexts[None] = context_on(HOST)
                advice = 'The serial CPU back end runs instead; device="cpu" asks for it.'
                warn(f"Strata found {error}. {advice}", FallbackWarning)
        return _contexts[None]


def context_for(device: Device) -> _native.Context:
    if device is None:
        return _default_context(needs_gpu=False)
    parts = re.fullmatch(r"cpu|(cuda|gpu)(?::(\d{1,6}))?", str(device).lower())
    if parts is None:
        raise ArgumentError(f'device is {device!r}, not "cpu", "cuda" or "cuda:N"')
    if parts[1] is None:
        return context_on(HOST)
    return _default_context(needs_gpu=True) if parts[2] is None else context_on(int(parts[2]))


def device_count() -> int:
    """The number of GPUs that Strata sees: 0 without a driver, or if it was built without CUDA."""
    return _native.device_count()


def bytes_in_use(device: Device = None) -> int:
    """The memory that Strata's objects hold on a device."""
    return context_for(device).bytes_in_use()


def trim() -> None:
    """Returns to the driver the GPU memory that Strata has kept for later objects."""
    for context in set(_contexts.values()):
        context.trim()


@atexit.register
def _shut_down() -> None:
    for context in set(_contexts.values()):
        context.shut_down()


def _forget_parent() -> None:
    global _opening, _parent_used_gpu
    _parent_used_gpu |= any(context.device != HOST for context in _contexts.values())
    _opening = threading.RLock()
    fell_back = None in _contexts and not _parent_used_gpu
    _contexts.clear()
    if fell_back:
        _contexts[None] = context_on(HOST)


os.register_at_fork(after_in_child=_forget_parent)
