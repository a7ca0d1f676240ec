"""Default BinaPs fits on the CPU at the paper's scale, and their thread scaling. All is simulated.

The larger cases need `--full`. Each fit runs in a process of its own, for its peak memory.
The times of fits include the scoring of their patterns; those of thread scaling do not.
"""

import json
import logging
import pickle
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Options, Row, time_call, time_program
from patternsieve.core.binaps.estimator import BinaPs
from patternsieve.core.data.standins import SHAPES, stand_in
from patternsieve.core.data.synthetic import Planted, planted
from patternsieve.core.recovery import exact_f1, share_recovered

CASES: dict[str, Callable[[], Planted]] = {
    **{f"{name} stand-in": partial(stand_in, name, seed=1) for name in SHAPES},
    **{f"{n:,} patterns": partial(planted, 100_000, n, seed=1) for n in (1000, 3000, 5000)},
}
QUICK = ("dna stand-in", "accidents stand-in", "1,000 patterns")
THREADED = {
    **{
        case: (CASES[case], None)
        for case in ("instacart stand-in", "genomes stand-in", "3,000 patterns")
    },
    "300 patterns, paper preset": (partial(planted, 10_000, 300, seed=1), "paper"),
}


def run(options: Options) -> Iterator[Row]:
    for case, make in CASES.items():
        if (options.full or case in QUICK) and options.wants(f"fit {case}"):
            yield {"case": case} | _in_own_process(make())
    for case, (make, preset) in THREADED.items():
        if options.full and options.wants(f"threads {case}"):
            yield {"case": case} | _scaling(make(), preset)


def _in_own_process(case: Planted) -> Row:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "case.pickle")
        with path.open("wb") as file:
            pickle.dump(case, file, protocol=5)
        timing = time_program([sys.executable, "-m", __name__, path])
    if timing.exit_code:
        raise RuntimeError(timing.result)
    shape = "{:,} × {:,}".format(*case.data.shape)
    return {"shape": shape, **json.loads(timing.result), "peak MB": timing.peak_mb}


def _fits(case: Planted) -> Row:
    BinaPs().fit(planted(2000, 5).data)  # loads the kernels
    row: Row = {}
    for name, refine in (("network", False), ("whole fit", True)):
        timing = time_call(partial(BinaPs(refine, device="cpu").fit, case.data))
        found = timing.result.patterns_
        row[f"{name}: s"], row[f"{name}: CPU s"] = timing.seconds, timing.cpu_seconds
        row[f"{name}: F1"] = exact_f1(found, case.patterns)
    return row | {"recovered": share_recovered(found, case.patterns)}


def _scaling(case: Planted, preset: str | None) -> Row:
    BinaPs(refine=False).fit(planted(2000, 5).data)
    models = [BinaPs(False, preset, "cpu", n_jobs=n) for n in (1, 2)]
    rounds = [[model.fit(case.data).network_seconds_ for model in models] for _ in range(3)]
    one, two = map(statistics.median, zip(*rounds, strict=True))
    return {"network, one thread: s": one, "two threads: s": two, "ratio": one / two}


if __name__ == "__main__":
    logging.getLogger("patternsieve").setLevel(logging.WARNING)
    with Path(sys.argv[1]).open("rb") as saved:
        print(json.dumps(_fits(pickle.load(saved))))
