"""The datasets that are made, not read."""

from pathlib import Path
from tempfile import TemporaryDirectory

from patternsieve.core.data.builtin import digits, endgames
from patternsieve.core.data.dataset import Study
from patternsieve.core.data.transactions import Transactions


def generate(name: str, seed: int) -> Study:
    if name == "endgames":
        return Study(*endgames())
    if name == "digits":
        return Study(digits())
    if name == "graphs-simulated":
        from patternsieve.core.data.simulated_graphs import simulated_graphs

        graphs = simulated_graphs(seed=seed)
        return Study(graphs, graphs.labels)
    from patternsieve.core.data.standins import stand_in

    return Study(stand_in(name.removesuffix("-simulated"), seed=seed).data)


def generate_chromosome(number: int, seed: int) -> Transactions:
    """Simulated genotypes, written as a VCF and read back by the paper's recipe."""
    from patternsieve.core.data.genomes import read_vcf
    from patternsieve.core.data.simulated_genotypes import simulate_genotypes

    with TemporaryDirectory() as folder:
        vcf, gtf = Path(folder, "simulated.vcf"), Path(folder, "simulated.gtf")
        simulate_genotypes(vcf, gtf, chromosome=str(number), seed=seed)
        return read_vcf(vcf, genes=gtf, coding="phased")
