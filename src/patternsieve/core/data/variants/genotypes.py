"""Genotypes as Transactions, with the calls that are missing."""

from array import array
from collections import Counter

import numpy as np
import pandas as pd
from natsort import natsorted
from scipy import sparse

from patternsieve.core.data.transactions import MAX_ONES, Gaps, Transactions
from patternsieve.core.data.variants.coding import Item, Mask, Variant
from patternsieve.core.errors import LimitError


class _Columns:
    """A sparse matrix that grows by a column at a time."""

    def __init__(self) -> None:
        self._rows, self._starts = array("i"), array("i", [0])

    def append(self, column: Mask) -> None:
        self._rows.frombytes(column.nonzero()[0].astype(np.intc).tobytes())
        if len(self._rows) > MAX_ONES:
            raise LimitError(
                f"the genotypes hold more than {MAX_ONES:,} ones; name regions or gene_names"
            )
        self._starts.append(len(self._rows))

    def matrix(self, n_rows: int) -> sparse.csc_array:
        rows, starts = (np.frombuffer(part, np.intc) for part in (self._rows, self._starts))
        return sparse.csc_array((np.ones(len(rows), bool), rows, starts), (n_rows, len(starts) - 1))


class Collector:
    """Gathers items as a file yields them."""

    def __init__(self) -> None:
        self._held, self._unknown = _Columns(), _Columns()
        self._names: Counter[str] = Counter()
        self._facts: list[tuple[str, str, int, str, str]] = []

    def __len__(self) -> int:
        return len(self._facts)

    def add(self, variant: Variant, item: Item) -> None:
        site = f"{variant.chromosome}:{variant.position}"
        name = f"{site}:{variant.alleles[0]}>{item.alternative}={item.genotype}"
        self._names[name] += 1
        if self._names[name] > 1:  # arrays often assay one site twice
            name += f"#{self._names[name]}"
        self._facts.append((name, variant.chromosome, variant.position, variant.id, item.genotype))
        self._held.append(item.holders)
        self._unknown.append(item.unknown)

    def genotypes(self, samples: list[str]) -> Transactions:
        """The items in genome order, which is then the same with an index as without."""
        columns = ["item", "chromosome", "position", "id", "genotype"]
        facts = pd.DataFrame(self._facts, columns=columns).set_index("item")
        chromosomes = facts["chromosome"]
        ranks = pd.Index(natsorted(chromosomes.unique())).get_indexer(chromosomes)
        order = np.lexsort((facts["position"], ranks))
        held, unknown = self._held.matrix(len(samples)), self._unknown.matrix(len(samples))
        if (np.diff(order) < 0).any():
            facts, held, unknown = facts.iloc[order], held[:, order], unknown[:, order]
        gaps = Gaps(unknown.tocsr(), np.arange(len(facts)))
        return Transactions(held, facts.index, samples, facts, gaps)
