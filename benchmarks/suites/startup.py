"""A first ever run, which compiles, beside a later one; and how soon Ctrl-C ends a long fit."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.features import COMMAND, FEATURES
from benchmarks.measure import Options, Row, run_program

_IN_EACH_INTERFACE = ("mine: binaps", "itemsets: westfall-young", "subgraphs: westfall-young")
# Flags that make each of these run for minutes.
_ENDLESS = {
    "mine: binaps-paper": "--epochs=10000",
    "itemsets: westfall-young": "--max-size=5 --permutations=100000",
    "subgraphs: westfall-young": "--max-size=12 --permutations=1000000",
}


def run(options: Options) -> Iterator[Row]:
    yield _cold_and_warm("--help", [COMMAND, "--help"])
    if options.data and options.wants("DNA"):
        dna = options.data / "dna/dna_amplification.dat.gz"
        yield _cold_and_warm("mine: DNA", [COMMAND, "mine", dna])
    for name, feature in FEATURES.items():
        compiles = name.startswith(("mine", "itemsets", "subgraphs", "test"))
        if options.wants(name) and (name in _IN_EACH_INTERFACE or (compiles and options.full)):
            with TemporaryDirectory() as scratch:
                feature.simulate(folder := Path(scratch), 1)
                yield _cold_and_warm(name, feature.command(), folder)
                if name in _IN_EACH_INTERFACE and options.full:
                    program = [sys.executable, "-c", f"import patternsieve as ps\n{feature.python}"]
                    yield _cold_and_warm(f"{name}, in Python", program, folder)
                    yield _cold_and_warm(f"{name}, as a workflow", feature.workflow(folder), folder)
    if options.wants("Ctrl-C"):
        # A background job ignores the signal, and its children would inherit that.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        yield from map(_interrupted, _ENDLESS)


def _cold_and_warm(name: str, command: list, folder: Path | None = None) -> Row:
    with TemporaryDirectory() as cache:
        environment = os.environ | {"PATTERNSIEVE_CACHE": cache}
        cold, *later = (
            run_program(command, with_children="run" in command, cwd=folder, env=environment)
            for _ in range(4)
        )
    warm = sorted(later)[1]
    return {
        "Command (simulated data, but for DNA)": name,
        "First ever run, s": cold.seconds,
        "Its MB": cold.peak_mb,
        "Warm, s": warm.seconds,
        "Warm MB": warm.peak_mb,
    }


def _interrupted(name: str) -> Row:
    feature = FEATURES[name]
    with TemporaryDirectory() as folder:
        feature.simulate(Path(folder), 10)
        run_program(feature.command(), cwd=folder)  # compiles
        endless = [*feature.command(), *_ENDLESS[name].split()]
        with subprocess.Popen(endless, cwd=folder, stderr=subprocess.DEVNULL) as process:
            time.sleep(4)
            start = time.perf_counter()
            process.send_signal(signal.SIGINT)
            stopped = process.wait() == 130
        seconds = time.perf_counter() - start
    return {"Ctrl-C after 4 s": name, "Stops in, s": seconds if stopped else "had ended"}
