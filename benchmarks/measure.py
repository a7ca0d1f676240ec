"""How a call or a program is timed."""

import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

Row = dict[str, object]


class Options(NamedTuple):
    peers: dict[str, Path]
    data: Path | None
    full: bool
    only: str

    def wants(self, case: str) -> bool:
        return re.search(self.only, case) is not None


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float  # what one-core figures use: other work on the machine hardly moves it
    result: Any  # a call's value, or a program's output
    peak_mb: float | None = None
    exit_code: int = 0
    timed_out: bool = False


def time_call(call: Callable[[], Any], repeats: int = 1) -> Timing:
    """The median of several calls. Compile the kernels first."""
    timings = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        result = call()
        timings.append(Timing(time.perf_counter() - wall, time.process_time() - cpu, result))
    return sorted(timings, key=lambda timing: timing.seconds)[repeats // 2]


def thread_scaling(seconds_on: Callable[[int], float], rounds: int = 5) -> Row:
    """One thread against two, in turns. The quickest of each is the least disturbed."""
    timings = [(seconds_on(1), seconds_on(2)) for _ in range(rounds)]
    one, two = map(min, zip(*timings, strict=True))
    return {"one thread, s": one, "two threads, s": two, "ratio": one / two}


def time_program(
    command: Sequence[str | Path],
    cpu_limit: float | None = None,
    with_children: bool = False,
    **popen: Any,
) -> Timing:
    """Run a program to its end, or until it has used `cpu_limit` seconds of CPU.

    `with_children` adds their memory to its own. Finding them takes time, so it samples less often.
    """
    peak, timed_out, ended = 0, False, threading.Event()

    def watch() -> None:
        # The kernel's own high-water mark, rusage's, starts at the size of this process.
        nonlocal peak, timed_out
        with suppress(psutil.NoSuchProcess):
            child = psutil.Process(process.pid)
            while not ended.wait(0.1 if with_children else 0.01):
                family = [child, *child.children(recursive=True)] if with_children else [child]
                peak = max(peak, sum(map(_resident_bytes, family)))
                if cpu_limit and sum(child.cpu_times()[:2]) > cpu_limit:
                    timed_out = True
                    child.kill()

    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT, **popen)
        threading.Thread(target=watch, daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Timing(
            seconds, cpu_seconds, output.read(), peak / 1e6, process.returncode, timed_out
        )


def run_program(command: Sequence[str | Path], **options: Any) -> Timing:
    """`time_program`, for one that must succeed."""
    timing = time_program(command, **options)
    if timing.exit_code:
        raise RuntimeError(timing.result)
    return timing


def _resident_bytes(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        return process.memory_info().rss
    return 0
