"""Give each job on a workstation a GPU of its own, which Snakemake does not."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_cache_path

logger = logging.getLogger(__name__)
_held: list[BaseFileLock] = []  # the system releases these when the process ends, however it ends


def claim_gpu() -> None:
    """Wait for a GPU that none of this user's other jobs holds, and make it torch's current one."""
    import torch

    # By UUID: the numbering differs between jobs with different CUDA_VISIBLE_DEVICES.
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if names := [str(torch.cuda.get_device_properties(index).uuid) for index in range(count)]:
        torch.cuda.set_device(claim_one(names, user_cache_path("patternsieve") / "gpus"))


def claim_one(names: Sequence[str], folder: Path) -> int:
    """The position of a name that this process now holds alone."""
    folder.mkdir(parents=True, exist_ok=True)
    locks = [FileLock(folder / f"{name}.lock", blocking=False) for name in names]
    waiting = False
    while True:
        for position, lock in enumerate(locks):
            with suppress(Timeout):
                lock.acquire()
                _held.append(lock)
                return position
        if not waiting:
            waiting = True
            logger.info("Waiting for a free GPU.")
        time.sleep(0.5)
