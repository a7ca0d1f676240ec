"""Check a user's data, labels and covariates, and join them into what a search needs."""

import logging
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from patternsieve.core.data.graphs import Graphs
from patternsieve.core.data.transactions import Transactions, as_transactions
from patternsieve.core.errors import InputError
from patternsieve.core.significance.covariates import stratify
from patternsieve.core.significance.given import GivenSpace
from patternsieve.core.significance.itemsets.space import ItemsetSpace, merge_rows
from patternsieve.core.significance.lists import Indices
from patternsieve.core.significance.sample import Sample, new_sample
from patternsieve.core.significance.space import PatternSpace

logger = logging.getLogger(__name__)


class Problem(NamedTuple):
    space: PatternSpace
    sample: Sample
    classes: tuple[Hashable, Hashable]  # negative, positive
    n_unlabelled: int  # rows left out for want of a label or a covariate
    strata: pd.DataFrame | None


def pose(data: Any, labels: Any, covariates: Any, model: Any, max_size: int | None) -> Problem:
    if isinstance(data, Graphs):
        labels = data.labels if labels is None else labels
    else:
        data = as_transactions(data)
    if labels is None:
        raise InputError("labels are needed: one of two classes for each row")
    label_table = _by_row(labels, data.rows, "labels")
    if label_table.shape[1] != 1:
        raise InputError(f"labels must be one column, not {label_table.shape[1]}")
    labels = label_table.iloc[:, 0]
    known = labels.notna().to_numpy()
    if covariates is not None:
        covariates = _by_row(covariates, data.rows, "covariates")
        known = known & covariates.notna().all(axis=1).to_numpy()
    n_unlabelled = int((~known).sum())
    lacked = "a label" if covariates is None else "a label or a covariate"
    if n_unlabelled == len(known):
        raise InputError(f"every row lacks {lacked}" if len(known) else "the data has no rows")
    if n_unlabelled:
        logger.info("Left out %s of the rows, for want of %s.", f"{n_unlabelled:,}", lacked)
        data, labels = data[known], labels[known]
    classes, positive = _two_classes(labels)
    strata = report = None
    if covariates is not None and covariates.shape[1]:
        strata, names = stratify(covariates[known])
        report = _report_strata(strata, names, positive)
    space, row_of = _space_of(data, strata, model, max_size)
    return Problem(space, new_sample(positive, strata, row_of), classes, n_unlabelled, report)


def _space_of(
    data: Transactions | Graphs, strata: Indices | None, model: Any, max_size: int | None
) -> tuple[PatternSpace, Indices | None]:
    if isinstance(data, Graphs):
        if model is not None:
            raise InputError("a miner's patterns are itemsets, and cannot be tested on graphs")
        from patternsieve.core.significance.subgraphs.space import SubgraphSpace

        return SubgraphSpace(data, max_size), None
    if model is not None:
        return GivenSpace(model, data, max_size), None
    matrix, row_of = merge_rows(data.matrix, strata)
    return ItemsetSpace(matrix, data.items, max_size), row_of


def _by_row(values: Any, rows: pd.Index, name: str) -> pd.DataFrame:
    """Join by row name where both sides have names, and otherwise go by position."""
    if isinstance(values, str | bytes) or not hasattr(values, "__len__"):
        raise InputError(f"{name} must hold a value for each row, not {values!r}")
    table = pd.DataFrame(values)
    if _has_names(rows) and _has_names(table.index) and not table.index.equals(rows):
        # Names read from a file are text, where a user's table may hold the same as numbers.
        table, rows = table.set_axis(table.index.map(str)), rows.map(str)
        if table.index.has_duplicates:
            twice = table.index[table.index.duplicated()][0]
            raise InputError(f"the {name} name the row {twice!r} twice")
        if not rows.isin(table.index).any():
            raise InputError(
                f"the {name} name none of the data's rows: the first is {table.index[0]!r}, "
                f"and the data's is {rows[0]!r}"
            )
        return table.convert_dtypes(convert_string=False, convert_floating=False).reindex(rows)
    if len(table) != len(rows):
        raise InputError(f"there are {len(table):,} {name} for {len(rows):,} rows")
    return table


def _has_names(index: pd.Index) -> bool:
    return not index.equals(pd.RangeIndex(len(index)))


def _two_classes(labels: pd.Series) -> tuple[tuple[Hashable, Hashable], NDArray[np.bool_]]:
    """The greater value, or the last category, is the positive class."""
    codes, values = pd.factorize(labels, sort=True)
    classes = values.tolist()
    if len(classes) == 1:
        raise InputError(f"the labels have one class only, {classes[0]!r}; two are needed")
    if len(classes) > 2:
        shown = ", ".join(map(repr, classes[:4])) + (", …" if len(classes) > 4 else "")
        raise InputError(
            f"the labels have {len(classes):,} classes ({shown}); "
            f"compare one with the others, as in labels == {classes[0]!r}"
        )
    return (classes[0], classes[1]), codes == 1


def _report_strata(strata: Indices, names: list[str], positive: NDArray[np.bool_]) -> pd.DataFrame:
    n_negative = np.bincount(strata[~positive], minlength=len(names))
    n_positive = np.bincount(strata[positive], minlength=len(names))
    informative = (n_negative > 0) & (n_positive > 0)
    if not informative.any():
        raise InputError(
            f"each of the {len(names):,} strata holds one class only, so nothing can be tested; "
            "use fewer or coarser covariates"
        )
    if not informative.all():
        silent = np.flatnonzero(~informative)
        logger.warning(
            f"{len(silent):,} of {len(names):,} strata, with {(~informative)[strata].sum():,} rows, "
            f"hold one class only and say nothing; the first is {names[silent[0]]}."
        )
    columns = {"n_negative": n_negative, "n_positive": n_positive, "informative": informative}
    return pd.DataFrame({"stratum": names, **columns})
