"""Why the fully wired network recovers less as data widens. Data is simulated; needs `--full`.

Training it whole at 5,000 patterns would take hours on a CPU, so the cause is shown in two halves:
width brings stray items into the draws, and stray items cost patterns.
"""

from collections.abc import Iterator

import numpy as np

from benchmarks.measure import Options, Row
from patternsieve.core.binaps.cpu_step import CpuStep
from patternsieve.core.binaps.network import Neuron, wired
from patternsieve.core.binaps.plan import make_plan
from patternsieve.core.binaps.step import Epoch
from patternsieve.core.binaps.training import train
from patternsieve.core.data.synthetic import Planted, planted
from patternsieve.core.kernels.crew import Crew
from patternsieve.core.recovery import exact_f1, share_recovered

N_ROWS, N_FULLY_WIRED, N_EPOCHS = 10_000, 25, 3


def run(options: Options) -> Iterator[Row]:
    if not options.full:
        return
    for n_patterns in (100, 1000, 5000):
        case = planted(N_ROWS, n_patterns)
        strays = {f"stray items at rate {rate}": _strays(case, rate) for rate in (0.01, 0.002)}
        yield {"patterns": n_patterns, "items": case.data.shape[1]} | strays
    case = planted(N_ROWS, 200)
    for n_strays in (1, 2, 4, 10):
        yield {"stray items forced by the floor": n_strays} | _recovery(case, n_strays)


def _strays(case: Planted, rate: float) -> float:
    """Items outside its pattern that a fully wired neuron draws, if all start at the truth."""
    data, patterns = case
    n_items = data.shape[1]
    is_own = np.zeros((N_FULLY_WIRED, n_items), bool)
    for row, pattern in zip(is_own, patterns, strict=False):
        row[list(pattern)] = True
    network = wired(
        [Neuron(np.arange(n_items, dtype=np.int32), np.float32(own)) for own in is_own]
        + [Neuron(np.int32(p), np.ones(len(p), np.float32)) for p in patterns[N_FULLY_WIRED:]]
    )
    step, rng = CpuStep(data, 64, Crew(1)), np.random.default_rng(0)
    step.load(network)
    for number in range(N_EPOCHS):
        order = rng.permutation(N_ROWS).astype(np.int32)
        step.run(Epoch(order, number, rate, number * step.n_steps), lambda _: None)
    return float(network.weights[: is_own.size][~is_own.ravel()].sum() / N_FULLY_WIRED)


def _recovery(case: Planted, n_strays: int) -> Row:
    data, patterns = case
    plan = make_plan(*data.shape, "paper")
    step = CpuStep(data, plan.batch_size, Crew(1))
    step.floor *= n_strays
    network = train(step, plan, seed=0, growth=None, checkpoint=None).network
    found = [neuron.items.tolist() for neuron in network.neurons(step.floor)]
    small, large = ([p for p in patterns if (len(p) <= 4) == is_small] for is_small in (1, 0))
    return {
        "F1": exact_f1(found, patterns),
        "found of 2 to 4 items": share_recovered(found, small, jaccard=1),
        "found of 5 to 10": share_recovered(found, large, jaccard=1),
    }
