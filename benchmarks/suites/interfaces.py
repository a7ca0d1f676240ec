"""Each feature through Python, the command and the workflow, at one size and at ten times it."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import yaml

import patternsieve as ps
from benchmarks.measure import Options, Row, Timing, time_call, time_program
from patternsieve.core.data.archive import write_archive
from patternsieve.core.data.simulated_graphs import simulated_graphs
from patternsieve.core.data.synthetic import planted
from patternsieve.core.methods import CORRECTIONS, METHODS, MINERS
from patternsieve.core.store import Result, write_result

COMMAND = Path(sys.executable).with_name("patternsieve")
PERMUTATIONS = {"fastwy": 20}  # it mines once for each
SEED = 9091  # used nowhere else, so nothing was tuned to it


class Feature(NamedTuple):
    name: str
    method: str
    file: str  # in the folder of one size
    settings: dict[str, int]


FEATURES = [
    *(Feature(f"mine: {method}", method, "planted.dat", {}) for method in MINERS),
    *(
        Feature(
            f"{kind}: {method}",
            method,
            file,
            {"n_permutations": PERMUTATIONS.get(method, 1000), "max_size": size},
        )
        for kind, file, size in (("itemsets", "planted.dat", 2), ("subgraphs", "graphs.npz", 4))
        for method in CORRECTIONS
    ),
]
IN_THE_WORKFLOW = ("binaps", "westfall-young")  # what a user's own data gets


def run(options: Options) -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        folders = [_simulate(Path(scratch, str(rows)), rows) for rows in (10_000, 100_000)]
        for feature in (feature for feature in FEATURES if options.wants(feature.name)):
            yield _through_each_interface(feature, folders)
        if options.wants("after the fit"):
            yield from _after_the_fit(folders)
        if options.wants("start-up"):
            yield from _start_up(folders[0], options)
        if options.wants("Ctrl-C"):
            yield from _interruptions(folders[1])


def _simulate(folder: Path, rows: int) -> Path:
    """A FIMI file with 60 planted patterns, labels tied to one, and a graph for each 20 rows."""
    folder.mkdir()
    data, truth = planted(rows, 60, seed=SEED)
    baskets = (data.matrix.indices[start:end] for start, end in pairwise(data.matrix.indptr))
    (folder / "planted.dat").write_text("".join(" ".join(map(str, b)) + "\n" for b in baskets))
    holds = data.matrix[:, list(truth[0])].toarray().all(axis=1)
    np.savetxt(
        folder / "labels", np.random.default_rng(SEED).random(rows) < 0.3 + 0.3 * holds, "%d"
    )
    graphs = simulated_graphs(rows // 20, SEED)
    write_archive(ps.Study(graphs, graphs.labels), folder / "graphs.npz")
    return folder


def _through_each_interface(feature: Feature, folders: list[Path]) -> Row:
    _in_python(feature, folders[0])  # compiles
    python = [time_call(partial(_in_python, feature, folder)) for folder in folders]
    command = [_checked(_arguments(feature, folder)) for folder in folders]
    workflow = [_in_workflow(feature, f) for f in folders if feature.method in IN_THE_WORKFLOW]
    return {
        "Feature (simulated data, 1× / 10×)": feature.name,
        "Python, s": _both(timing.seconds for timing in python),
        "Growth": python[1].seconds / python[0].seconds,
        "Command, s": _both(timing.seconds for timing in command),
        "Command, peak MB": _both(timing.peak_mb for timing in command),
        "Workflow, s": _both(timing.seconds for timing in workflow),
    }


def _labels(feature: Feature, folder: Path) -> Path | None:
    return folder / "labels" if feature.method in CORRECTIONS and "dat" in feature.file else None


def _in_python(feature: Feature, folder: Path) -> None:
    study = ps.read_study(folder / feature.file, _labels(feature, folder))
    METHODS[feature.method].build(**feature.settings).fit(study.data, study.labels)


def _arguments(feature: Feature, folder: Path) -> list[str | Path]:
    verb = ["mine", "--method"] if feature.method in MINERS else ["significant", "--correction"]
    flags = feature.settings | {"labels": _labels(feature, folder), "output": folder / "out.tsv"}
    given = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items() if value]
    return [COMMAND, *verb, feature.method, folder / feature.file, *given]


def _in_workflow(feature: Feature, folder: Path) -> Timing:
    """From the file to the report, in a new folder."""
    entry: dict[str, object] = {"file": str(folder / feature.file)}
    if feature.method in CORRECTIONS:
        entry |= {"mine": False, "significant": feature.settings}
    if labels := _labels(feature, folder):
        entry["labels"] = str(labels)
    with TemporaryDirectory() as work:
        Path(work, "own.yaml").write_text(yaml.safe_dump({"datasets": {"own": entry}}))
        return _checked([COMMAND, "run", "--cores", "all", "--configfile", "own.yaml"], cwd=work)


def _after_the_fit(folders: list[Path]) -> Iterator[Row]:
    small, large = (ps.read(folder / "planted.dat") for folder in folders)
    model = ps.BinaPs().fit(small)
    tables = [model.patterns_.sample(5 * len(data), replace=True) for data in (small, large)]
    stored = folders[0] / "stored.tsv"
    tasks: dict[str, tuple[Callable, list]] = {
        "transform": (model.transform, [small, large]),
        "description_length": (
            partial(ps.description_length, patterns=model.patterns_),
            [small, large],
        ),
        "writing 50,000 / 500,000 patterns": (
            lambda t: write_result(Result(t, {}), stored),
            tables,
        ),
    }
    for name, (task, inputs) in tasks.items():
        seconds = [time_call(partial(task, given), repeats=3).seconds for given in inputs]
        yield {
            "Python (simulated, 1× / 10×)": name,
            "s": _both(seconds),
            "Growth": seconds[1] / seconds[0],
        }


def _start_up(folder: Path, options: Options) -> Iterator[Row]:
    commands = {"--help": [COMMAND, "--help"]}
    commands |= {f.name: _arguments(f, folder) for f in FEATURES if f.method in IN_THE_WORKFLOW}
    if options.data:
        commands["mine: DNA"] = [COMMAND, "mine", options.data / "dna/dna_amplification.dat.gz"]
    for name, arguments in commands.items():
        with TemporaryDirectory() as cache:
            environment = os.environ | {"PATTERNSIEVE_CACHE": cache}
            cold, *warm = (_checked(arguments, env=environment) for _ in range(4))
        median = sorted(timing.seconds for timing in warm)[1]
        yield {
            "Command": name,
            "First ever run, s": cold.seconds,
            "Its peak MB": cold.peak_mb,
            "Warm, s": median,
        }


def _interruptions(folder: Path) -> Iterator[Row]:
    """How long a fit that would run for minutes takes to stop."""
    endless = [
        Feature("mine", "binaps-paper", "planted.dat", {"epochs": 1000}),
        Feature("itemsets", "westfall-young", "planted.dat", {"n_permutations": 10_000}),
        Feature("subgraphs", "westfall-young", "graphs.npz", {"n_permutations": 1_000_000}),
    ]
    for feature in endless:
        with subprocess.Popen(_arguments(feature, folder), stderr=subprocess.DEVNULL) as process:
            time.sleep(5)
            start = time.perf_counter()
            process.send_signal(signal.SIGINT)
            stopped = process.wait() == 130
        yield {
            "Ctrl-C after 5 s": feature.name,
            "Stops in, s": time.perf_counter() - start if stopped else "had ended",
        }


def _checked(arguments: list[str | Path], **popen: object) -> Timing:
    timing = time_program(arguments, **popen)
    if timing.exit_code:
        raise RuntimeError(timing.result)
    return timing


def _both(values: Iterator[float] | list[float]) -> str:
    return " / ".join(f"{value:,.0f}" if value >= 100 else f"{value:.2g}" for value in values)
