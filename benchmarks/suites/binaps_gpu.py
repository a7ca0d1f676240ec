"""BinaPs on a GPU, beside `--peer binaps=FOLDER` on the same GPU. Data is simulated.

The authors' program runs to its end where its dense copies of the data fit in about 25 GB,
with `--full`; otherwise its time is extrapolated from timed steps.
"""

import statistics
from collections.abc import Iterator
from functools import partial

import torch

from benchmarks.binaps_peer import run_peer
from benchmarks.measure import Options, Row, time_call
from benchmarks.suites.binaps import LARGE, time_epoch
from patternsieve.core.binaps.estimator import BinaPs
from patternsieve.core.binaps.plan import Plan, make_plan
from patternsieve.core.data.transactions import Transactions
from patternsieve.core.recovery import exact_f1

# A step must read and write each weight and its four moments, in four bytes each.
LEAST_BYTES_PER_WEIGHT = 40
MOST_DENSE_CELLS = 2e9


def run(options: Options) -> Iterator[Row]:
    if not torch.cuda.is_available():
        yield {"not measured": "torch finds no GPU"}
        return
    bandwidth, ratios = _copy_bandwidth(), []
    for case, make in LARGE.items():
        if case == "3,000 patterns" or not options.wants(case):
            continue
        data, truth = make()
        plan = make_plan(*data.shape, "paper")
        if case.startswith("instacart"):
            plan = plan._replace(epochs=3)  # as in the paper's A.1
        row: Row = {"case": case}
        for device in ("cpu", "cuda"):
            model = BinaPs(refine=False, device=device)
            seconds = model.fit(data).fit(data).network_seconds_  # the first fit compiles
            row[f"network on {device}: s"] = seconds
        per_step = _seconds_per_step(data, plan)
        moved = plan.neurons(data.shape[1]) * data.shape[1] * LEAST_BYTES_PER_WEIGHT
        row["F1"] = exact_f1(model.patterns_, truth)
        row["paper preset: ms a step"] = 1000 * per_step
        row["share of a copy's bandwidth"] = moved / per_step / bandwidth
        if "binaps" in options.peers:
            whole = options.full and len(data) * data.shape[1] < MOST_DENSE_CELLS
            peer = run_peer(options.peers["binaps"], data, plan, "cuda", whole)
            ratios.append(peer.seconds / seconds)
            row["authors': s"], row["authors' F1"] = peer.seconds, peer.f1(truth)
            row["ratio"], row["ratio per step"] = ratios[-1], peer.seconds_per_step / per_step
        yield row
    if ratios:
        name = torch.cuda.get_device_name()
        yield {"GPU": name, "geometric mean of the ratios": statistics.geometric_mean(ratios)}


def _seconds_per_step(data: Transactions, plan: Plan) -> float:
    from patternsieve.core.binaps.cuda_step import CudaStep

    step = CudaStep(data[: 256 * plan.batch_size], plan.batch_size, "cuda")
    seconds = time_epoch(step, plan).seconds / step.n_steps
    del step
    torch.cuda.empty_cache()  # the authors' program needs the room
    return seconds


def _copy_bandwidth() -> float:
    """Bytes read and written in a second."""

    def copy(source: torch.Tensor, target: torch.Tensor) -> None:
        target.copy_(source)
        torch.cuda.synchronize()

    source, target = torch.rand((2, 2**28), device="cuda")
    return 2 * source.nbytes / time_call(partial(copy, source, target), repeats=9).seconds
