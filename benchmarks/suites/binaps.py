"""BinaPs on one core, beside the plain torch step and `--peer binaps=FOLDER`. Data is simulated."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.binaps_peer import run_peer
from benchmarks.measure import Options, Row, Timing, time_call
from patternsieve.core.binaps.estimator import BinaPs
from patternsieve.core.binaps.network import fully_wired
from patternsieve.core.binaps.plan import Plan, make_plan
from patternsieve.core.binaps.step import Epoch, Step
from patternsieve.core.binaps.torch_step import TorchStep
from patternsieve.core.data.synthetic import planted
from patternsieve.core.recovery import exact_f1

# Rows, patterns, and whether the authors' program runs to its end.
QUICK = [(10_000, 50, True), (10_000, 100, True)]
FULL = [(10_000, 300, True), (100_000, 50, True), (100_000, 100, True), (100_000, 300, False)]
OURS = {"network": {"refine": False}, "whole fit": {}, "paper preset": {"preset": "paper"}}


def run(options: Options) -> Iterator[Row]:
    BinaPs().fit(planted(2000, 5).data)  # loads the kernels
    for n_rows, n_patterns, whole in QUICK + FULL * options.full:
        case = f"{n_rows:,} × {n_patterns}"
        if not options.wants(case):
            continue
        data, truth = planted(n_rows, n_patterns, seed=1)
        results: dict[str, tuple[float, float | None]] = {}
        for name, settings in OURS.items():
            model = BinaPs(device="cpu", n_jobs=1, **settings)
            timing = time_call(partial(model.fit, data), repeats=1 if model.preset else 3)
            results[name] = timing.cpu_seconds, exact_f1(model.patterns_, truth)

        plan = make_plan(*data.shape, "paper")
        plain = time_epoch(TorchStep(data[:2048], plan.batch_size, "cpu"), plan).cpu_seconds
        results["plain torch step, extrapolated"] = plain * plan.epochs * n_rows / 2048, None
        peer = None
        if "binaps" in options.peers:
            peer = run_peer(options.peers["binaps"], data, plan, "cpu", whole)
            results[f"authors' program, {peer.how}"] = peer.seconds, peer.f1(truth)
        for name, (seconds, f1) in results.items():
            yield {
                "rows × patterns": case,
                "path": name,
                "CPU s": seconds,
                "F1": f1,
                "times as fast as the authors'": peer and peer.seconds / seconds,
            }


def time_epoch(step: Step, plan: Plan) -> Timing:
    """The second epoch of a fully wired network."""
    step.load(fully_wired(plan.neurons(step.n_items), step.n_items))
    epoch = Epoch(np.arange(step.n_rows, dtype=np.int32), 0, plan.learning_rate, 0)
    step.run(epoch, lambda _: None)
    second = epoch._replace(key=1, steps_taken=step.n_steps)
    return time_call(partial(step.run, second, lambda _: None))
