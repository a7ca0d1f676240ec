"""Each feature through Python, the command and the workflow, at scales that grow tenfold.

Times are by the clock, for a whole process with its kernels compiled. "Call" is the feature alone.
"""

import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.features import FEATURES, Feature
from benchmarks.measure import Options, Row, Timing, run_program

_TINY = 0.04
# The call on tiny data first, which loads all that it needs.
_PROGRAM = """
import os, sys, time
import patternsieve as ps
for folder in sys.argv[2:]:
    os.chdir(folder)
    start = time.perf_counter()
    exec(sys.argv[1])
print(f"\\n{time.perf_counter() - start}")
"""


def run(options: Options) -> Iterator[Row]:
    scales = (_TINY, 1, 10, 100) if options.full else (_TINY, 1, 10)
    wanted = [feature for feature in FEATURES.values() if options.wants(feature.name)]
    for simulate, features in groupby(wanted, lambda feature: feature.simulate):
        with TemporaryDirectory() as scratch:
            tiny, *folders = (Path(scratch, str(scale)) for scale in scales)
            for scale, folder in zip(scales, [tiny, *folders], strict=True):
                folder.mkdir()
                simulate(folder, scale)
            yield from (_through_each_interface(feature, tiny, folders) for feature in features)


def _through_each_interface(feature: Feature, tiny: Path, folders: list[Path]) -> Row:
    python: list[Timing] = []
    command: list[Timing] = []
    workflow: list[Timing] = []
    if feature.arguments:
        run_program(feature.command(), cwd=folders[0])  # compiles
        command = [run_program(feature.command(), cwd=folder) for folder in folders]
    if feature.python:
        program = [sys.executable, "-c", _PROGRAM, feature.python, tiny]
        python = [run_program([*program, folder]) for folder in folders]
    if feature.dataset:
        workflow = [run_program(feature.workflow(f), with_children=True, cwd=f) for f in folders]
    row: Row = {
        "Feature (simulated data)": feature.name,
        "Call, s": _each(float(timing.result.split()[-1]) for timing in python),
    }
    for interface, timings in {"Python": python, "Command": command, "Workflow": workflow}.items():
        row[f"{interface}, s"] = _each(timing.seconds for timing in timings)
        row[f"{interface}, MB"] = _each(timing.peak_mb for timing in timings)
    return row


def _each(values: Iterable[float]) -> str:
    return " / ".join(f"{value:,.0f}" if value >= 99 else f"{value:.2g}" for value in values)
