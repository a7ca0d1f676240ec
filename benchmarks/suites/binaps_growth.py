"""The growing network's patterns beside the paper's network's, and beside its own wiring alone."""

from collections.abc import Iterator

from benchmarks.measure import Options, Row
from patternsieve.core.binaps.estimator import BinaPs
from patternsieve.core.data.reader import read
from patternsieve.core.data.synthetic import KINDS, planted
from patternsieve.core.recovery import exact_f1

NETWORKS = {
    "paper preset": BinaPs(preset="paper", device="cpu"),
    "growing": BinaPs(refine=False),
    "growing, rate near 0": BinaPs(refine=False, learning_rate=1e-9),
}
REAL = [
    "dna/dna_amplification.dat",
    "fimi/mushroom.dat",
    "fimi/chess.dat",
    "fimi/accidents.sample.dat",
    "baskets/groceries.csv",
]


def run(options: Options) -> Iterator[Row]:
    for kind in filter(options.wants, KINDS):
        data, truth = planted(10_000, 100, seed=1, kind=kind)
        scores = {name: exact_f1(net.fit(data).patterns_, truth) for name, net in NETWORKS.items()}
        yield {"F1, simulated 10,000 × 100": kind} | scores
    for file in filter(options.wants, REAL if options.data else []):
        data = read(options.data / f"{file}.gz")
        row: Row = {"length against no patterns (last loss)": file}
        for name, net in NETWORKS.items():
            length = net.fit(data).description_length_ / net.empty_length_
            row[name] = f"{length:.3f} ({net.loss_[-1]:.3g})"
        yield row
