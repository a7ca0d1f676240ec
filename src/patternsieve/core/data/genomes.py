"""Genotypes from VCF, BCF and PLINK files: one row a sample, one item a genotype at an SNV."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from patternsieve.core.data.forms.limits import check_limit
from patternsieve.core.data.transactions import Transactions
from patternsieve.core.data.variants.builds import vcf_build
from patternsieve.core.data.variants.coding import CODINGS, Variant, code
from patternsieve.core.data.variants.genotypes import Collector, Genotypes
from patternsieve.core.data.variants.selection import Selection
from patternsieve.core.errors import InputError
from patternsieve.core.settings import check_between, check_choice

logger = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
PAPER_WINDOW = 1000
PAPER_FREQUENCY = 0.01


def read_vcf(
    path: PathLike, genes: PathLike | None = None, coding: str = "dominant", **options: Any
) -> Genotypes:
    """Read the SNVs of a VCF or BCF file, through its index if it has one.

    Args:
        path: The file, plain or compressed.
        genes: A GTF annotation of the same genome build. It gives each item its genes.
        coding: "dominant" makes an item of carrying a minor allele, and "recessive" of having no
            other allele. "phased" is the BinaPs paper's A.4: the items 1|0, 0|1 and 1|1 for each
            autosomal biallelic SNV, with the paper's `window` and `min_frequency` as defaults.
        regions: Read only these, such as "19" or "chr19:45,400,000-45,420,000".
        gene_names: Read only these genes, given by symbol or id, besides any `regions`.
        window: Read only from each gene's transcription start site to this many bases downstream.
        min_frequency: The least frequency of the coded allele among those called.
        gene_type: The type of the genes that count, or "all". A named gene may be of any type.
    """
    from patternsieve.core.data.variants.vcf import VcfFile

    recipe = _Recipe(genes, coding, **options)
    with ExitStack() as stack:
        file = VcfFile(Path(path), stack)
        recipe.selection.check_build(vcf_build(file.header), file.path)
        return recipe.apply(file.variants(recipe.selection.cover), file.samples, file.path)


def read_plink(
    path: PathLike, genes: PathLike | None = None, coding: str = "dominant", **options: Any
) -> Genotypes:
    """Read a PLINK set, named by its prefix or any of its files, with the options of `read_vcf`."""
    from patternsieve.core.data.variants.plink import PlinkSet

    if coding == "phased":
        raise InputError("PLINK files hold no phase; use coding='dominant' or 'recessive'")
    recipe = _Recipe(genes, coding, **options)
    files = PlinkSet(Path(path))
    data = recipe.apply(files.variants(recipe.selection.cover), files.samples, files.path)
    data.phenotypes = files.phenotypes
    return data


class _Recipe:
    """The options, checked and with their defaults filled in."""

    def __init__(
        self,
        genes: PathLike | None,
        coding: str,
        *,
        regions: Iterable[str] | None = None,
        gene_names: Iterable[str] | None = None,
        window: int | None = None,
        min_frequency: float | None = None,
        gene_type: str = "protein_coding",
    ) -> None:
        check_choice("coding", coding, CODINGS)
        as_paper = coding == "phased"
        if window is None and as_paper and genes is not None:
            window = PAPER_WINDOW
        if min_frequency is None:
            min_frequency = PAPER_FREQUENCY if as_paper else 0
        check_between("min_frequency", min_frequency, 0, 1 if as_paper else 0.5, inclusive=True)
        self.coding, self.min_frequency = coding, min_frequency
        self.selection = Selection(genes, regions, gene_names, window, gene_type)

    def apply(self, variants: Iterator[Variant], samples: list[str], path: Path) -> Genotypes:
        collector, n_variants = Collector(), 0
        for variant in variants:
            n_variants += 1
            try:
                items = list(code(variant, self.coding, self.min_frequency))
            except InputError as error:
                raise InputError(
                    f"{path}, at {variant.chromosome}:{variant.position}: {error}"
                ) from None
            for item in items:
                if self.coding == "phased" or item.holders.any():
                    collector.add(variant, item)
            check_limit("items", len(collector), f"{path} (name regions or gene_names)")
        if not collector:
            raise InputError(f"{path} gives no items: {self._why_none(n_variants)}")
        data = collector.genotypes(samples)
        assert data.annotations is not None
        self.selection.check_found(data.annotations, path)
        data.annotations["genes"] = self.selection.genes_of(data.annotations)
        if data.missing.nnz:
            share = data.missing.nnz / (len(data) * len(data.items))
            logger.info("%.3g%% of the calls are missing, and count as not held.", 100 * share)
        return data

    def _why_none(self, n_variants: int) -> str:
        if n_variants:
            demand = {
                "dominant": "varies",
                "recessive": "has a sample without the major allele",
                "phased": "is autosomal and biallelic",
            }[self.coding]
            floor = (
                f" at a frequency of {self.min_frequency:g} or more" if self.min_frequency else ""
            )
            return f"none of its {n_variants:,} SNVs {demand}{floor}"
        if self.selection.cover is None:
            return "it has no SNVs"
        return "no SNV lies in the regions or genes; check their chromosomes and genome build"


def merge_chromosomes(parts: Sequence[Transactions]) -> Transactions:
    """Put the items of several files side by side. They must have the same samples."""
    samples = parts[0].rows
    for number, part in enumerate(parts, start=1):
        if len(strays := samples.symmetric_difference(part.rows)):
            raise InputError(
                f"genotype files 1 and {number} have different samples: "
                f"{len(strays):,} are in only one, such as {strays[0]!r}"
            )
    aligned = [
        part if part.rows.equals(samples) else part[part.rows.get_indexer(samples)]
        for part in parts
    ]
    data = Transactions(
        sparse.hstack([part.matrix for part in aligned], format="csr"),
        [item for part in aligned for item in part.items],
        samples,
        pd.concat([part.annotations for part in aligned]),
    )
    missing = [part.missing for part in aligned if isinstance(part, Genotypes)]
    return Genotypes(data, sparse.hstack(missing)) if len(missing) == len(parts) else data


def report_missing_calls(data: Transactions, labels: pd.Series) -> pd.DataFrame | None:
    """Log and return the share of missing calls in each class; None if `data` is not genotypes.

    A missing call counts as not held, so calls that fail in one class can pass for an association.
    Items where they do so beyond chance (Fisher's test, Bonferroni at 0.05) are named in a warning.
    """
    if not isinstance(data, Genotypes):
        return None
    classes = pd.Categorical(labels).remove_unused_categories()
    members = [classes.codes == level for level in range(len(classes.categories))]
    gaps = [np.bincount(data.missing[rows].indices, minlength=len(data.items)) for rows in members]
    table = pd.DataFrame(
        {"samples": [rows.sum() for rows in members], "missing": [count.sum() for count in gaps]},
        classes.categories,
    )
    table["share"] = table["missing"] / (table["samples"] * len(data.items))
    shares = (f"{100 * share:.3g}% in {name}" for name, share in table["share"].items())
    logger.info("Missing calls: %s.", ", ".join(shares))
    if len(table) == 2 and table["missing"].any():
        uneven = _unevenly_missing(gaps, table["samples"].tolist())
        if len(uneven):
            logger.warning(
                "Calls are missing more often in one class for %d items, such as %s. "
                "That alone can make a pattern significant; consider excluding them.",
                len(uneven),
                ", ".join(str(data.items[item]) for item in uneven[:5]),
            )
    return table


def _unevenly_missing(gaps: list[np.ndarray], sizes: list[int]) -> np.ndarray:
    from scipy.stats import hypergeom  # slow to import, and most files have no missing calls

    cases, case_of = np.unique(np.column_stack(gaps), axis=0, return_inverse=True)
    tails = [
        hypergeom.sf(cases[:, side] - 1, sum(sizes), sizes[side], cases.sum(axis=1))
        for side in (0, 1)
    ]
    p_values = 2 * np.minimum(*tails)[case_of.ravel()]
    return np.flatnonzero(p_values < 0.05 / len(p_values))
