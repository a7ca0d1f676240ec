"""Run fits in a child process, which is stopped when it passes a limit of time or memory."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from typing import Any, NamedTuple, Self

import psutil
from tqdm import tqdm

from patternsieve.core.errors import LimitError
from patternsieve.core.experiments.job import end_with_parent
from patternsieve.core.messages import show_messages
from patternsieve.core.records import MEMORY_LIMIT, REFUSED, TIME_LIMIT


class Limits(NamedTuple):
    seconds: float | None = None
    memory_mb: float | None = None


class OverLimit(Exception):
    """A task was stopped, or refused, for its size. A crash is never reported this way."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.record = {"status": status, "reason": reason}


class Supervisor:
    """One child, which runs `set_up` outside the limits and then serves task after task."""

    def __init__(self, set_up: Callable[[], object], limits: Limits) -> None:
        self._set_up, self._limits = set_up, limits
        self._child: tuple[ProcessPoolExecutor, psutil.Process] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop()

    def run(self, task: Callable[..., Any], *arguments: Any) -> Any:
        pool, child = self._child or self._start()
        start, future = time.monotonic(), pool.submit(task, *arguments)
        while not wait([future], timeout=0.1).done:
            with suppress(psutil.NoSuchProcess):  # a crash, which the future is about to report
                self._enforce(time.monotonic() - start, child.memory_info().rss / 1e6)
        try:
            return future.result()
        except LimitError as error:
            raise OverLimit(REFUSED, str(error)) from error

    def _enforce(self, seconds: float, memory_mb: float) -> None:
        most_seconds, most_mb = self._limits
        if most_seconds and seconds > most_seconds:
            self._stop()
            raise OverLimit(TIME_LIMIT, f"stopped at the time limit of {most_seconds:,g} s")
        if most_mb and memory_mb > most_mb:
            self._stop()
            raise OverLimit(MEMORY_LIMIT, f"stopped at the memory limit of {most_mb:,g} MB")

    def _start(self) -> tuple[ProcessPoolExecutor, psutil.Process]:
        # Spawned, since neither CUDA nor a library's threads survive a fork.
        pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _become_child)
        self._child = pool, psutil.Process(pool.submit(os.getpid).result())
        pool.submit(self._set_up).result()
        return self._child

    def _stop(self) -> None:
        if self._child:
            (pool, child), self._child = self._child, None
            with suppress(psutil.NoSuchProcess):
                child.kill()
            pool.shutdown()


def _become_child() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and ends the child
    show_messages()
    tqdm.set_lock(threading.RLock())  # its default is a semaphore, which a killed child would leak
    end_with_parent()
