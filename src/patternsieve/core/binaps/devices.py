"""Which device trains, and whether the network fits there. Small inputs never import torch."""

import re
from importlib.util import find_spec

import psutil

from patternsieve.core.binaps.plan import Plan, make_plan
from patternsieve.core.errors import InputError, LimitError

# What one CPU core takes, in seconds: see docs/performance.md.
SECONDS_PER_WEIGHT_AND_WORD = 3e-9  # the paper's network, in a step
SECONDS_PER_ONE = 1e-8  # a growing network, in an epoch
# Importing torch, starting CUDA and compiling the kernels take several seconds, in which a few
# cores do this much. It is an estimate, not a measurement.
BREAK_EVEN_SECONDS = 40

BYTES_PER_WEIGHT = 32  # its column, value and four moments, and room for its draw and the result
TORCH_BYTES_PER_WEIGHT = 100  # the plain step holds dense copies and intermediate results too


def gains_from_gpu(n_rows: int, n_items: int, n_ones: int, preset: str | None = None) -> bool:
    """Whether a GPU would train on data of this shape sooner than a CPU, start-up included."""
    return n_ones > 0 and _is_long(make_plan(n_rows, n_items, preset), n_rows, n_items, n_ones)


def _is_long(plan: Plan, n_rows: int, n_items: int, n_ones: int) -> bool:
    if plan.grows:
        epoch = n_ones * SECONDS_PER_ONE
    else:
        words = n_rows / min(plan.batch_size, 64)
        epoch = plan.neurons(n_items) * n_items * words * SECONDS_PER_WEIGHT_AND_WORD
    return plan.epochs * epoch > BREAK_EVEN_SECONDS


def check_device(device: object, backend: str | None) -> None:
    """Refuse a device that is unknown, or that this machine lacks."""
    if device in ("auto", "cpu"):
        return
    if isinstance(device, str) and re.fullmatch(r"cuda(:\d+)?", device):
        if lack := _what_cuda_lacks(int(device.partition(":")[2] or 0), backend):
            raise InputError(f"device {device!r} was asked for, but {lack}; use device 'cpu'")
    elif backend == "torch":
        import torch

        try:
            torch.empty(0, device=str(device))
        except (RuntimeError, AssertionError, ImportError) as error:
            raise InputError(f"torch cannot use the device {device!r} here") from error
    else:
        raise InputError(f"device must be 'auto', 'cpu', 'cuda' or 'cuda:N', not {device!r}")


def choose_device(
    device: str, backend: str | None, plan: Plan, shape: tuple[int, int], n_ones: int
) -> str:
    """The device to train on. Raises LimitError if the network cannot fit there."""
    if device == "auto":
        uses_gpu = _is_long(plan, *shape, n_ones) and not _what_cuda_lacks(0, backend)
        device = "cuda" if uses_gpu else "cpu"
    n_items = shape[1]
    per_weight = TORCH_BYTES_PER_WEIGHT if backend == "torch" else BYTES_PER_WEIGHT
    # A growing network is small beside the data that is already in memory.
    needs = {
        "capacity": 0 if plan.grows else plan.neurons(n_items) * n_items * per_weight,
        "batch_size": plan.batch_size * min(n_items, n_ones) // 4,  # two bits a cell
    }
    _require_room(needs, psutil.virtual_memory().available, "memory")
    if device.startswith("cuda"):
        import torch

        # Blocks that torch has cached from an earlier fit are free to this one.
        cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        free = torch.cuda.mem_get_info(device)[0] + cached
        _require_room(needs, free - 4 * (n_ones + 2 * shape[0]), "GPU memory")
    return device


def _require_room(needs: dict[str, int], free: int, memory: str) -> None:
    if (needed := sum(needs.values())) > free:
        raise LimitError(
            f"the network needs {needed / 1e9:,.1f} GB of {memory}, but {max(free, 0) / 1e9:,.1f} "
            f"GB is free; lower {max(needs, key=needs.__getitem__)}"
        )


def _what_cuda_lacks(index: int, backend: str | None) -> str:
    if find_spec("torch") is None:
        return "torch is not installed"
    import torch

    if not torch.cuda.is_available():
        return "torch finds no GPU" if torch.version.cuda else "this torch was built without CUDA"
    if index >= torch.cuda.device_count():
        return f"the last GPU here is cuda:{torch.cuda.device_count() - 1}"
    if backend is None and find_spec("triton") is None:
        return "Triton is not installed"
    return ""
