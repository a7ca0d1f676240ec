"""Check a user's data, labels and covariates, and join them into what a search needs."""

import logging
import reprlib
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from patternsieve.core.data.graphs import Graphs
from patternsieve.core.data.labels.by_name import joined_by_name
from patternsieve.core.data.transactions import as_transactions
from patternsieve.core.errors import InputError
from patternsieve.core.significance.covariates import stratify
from patternsieve.core.significance.gaps import CompleteCases
from patternsieve.core.significance.given import GivenSpace
from patternsieve.core.significance.itemsets.space import ItemsetSpace, merge_rows
from patternsieve.core.significance.judge import Flags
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
    complete_cases: CompleteCases | None  # if values are missing
    twins: dict[Hashable, list[Hashable]]  # the items that an item stands for


def pose(given: Any, labels: Any, covariates: Any, model: Any, max_size: int | None) -> Problem:
    given = list(given) if isinstance(given, Iterator) else given  # a miner reads it again
    data = given if isinstance(given, Graphs) else as_transactions(given)
    if labels is None and isinstance(data, Graphs):
        labels = data.labels
    if labels is None:
        raise InputError("labels are needed: one of two classes for each row")
    indexed = data is given or isinstance(given, pd.DataFrame)
    labels = _by_row(labels, "labels", data.rows, indexed)
    if labels.shape[1] != 1:
        raise InputError(f"labels must be one column, not {labels.shape[1]}")
    known, lacked = labels.notna().to_numpy()[:, 0], "a label"
    if covariates is not None:
        covariates = _by_row(covariates, "covariates", data.rows, indexed)
        known, lacked = known & covariates.notna().to_numpy().all(axis=1), "a label or a covariate"
    n_unlabelled = int((~known).sum())
    if n_unlabelled == len(known):
        raise InputError(f"every row lacks {lacked}" if len(known) else "the data has no rows")
    if n_unlabelled:
        logger.info("Left out %s of the rows, for want of %s.", f"{n_unlabelled:,}", lacked)
        data = data[known]
    classes, positive = _two_classes(labels.iloc[:, 0][known])
    strata = report = row_of = None
    if covariates is not None and covariates.shape[1]:
        strata, names = stratify(covariates[known].infer_objects(), positive)
        report = _report_strata(strata, names, positive)
    space: PatternSpace
    complete_cases, twins = None, {}
    if isinstance(data, Graphs):
        from patternsieve.core.significance.subgraphs.space import SubgraphSpace

        if model is not None:
            raise InputError("a miner's patterns are itemsets, and cannot be tested on graphs")
        space = SubgraphSpace(data, max_size)
    elif model is not None:
        space = _given_space(model, given, known, max_size)
        complete_cases = data.gaps and CompleteCases(data, space.items_of, model.items_)
    else:
        data, row_of = merge_rows(data, strata)
        space = ItemsetSpace(data.matrix, data.items, max_size)
        complete_cases = data.gaps and CompleteCases(data, space.items_of)
        twins = space.hidden_twins()
    sample = new_sample(positive, strata, row_of)
    return Problem(space, sample, classes, n_unlabelled, report, complete_cases, twins)


def _given_space(model: Any, given: Any, known: Flags, max_size: int | None) -> GivenSpace:
    if not hasattr(model, "items_"):
        raise InputError("patterns must be a fitted miner, such as BinaPs().fit(data)")
    data = model.align(given)[known]
    return GivenSpace(model.patterns_["pattern"].to_numpy(), model.transform(data), data, max_size)


def _by_row(values: Any, name: str, rows: pd.Index, indexed: bool) -> pd.DataFrame:
    """Join by row name where both sides have names, and otherwise go by position."""
    if sparse.issparse(values):
        values = values.toarray()
    if not pd.api.types.is_list_like(values, allow_sets=False) or getattr(values, "ndim", 1) > 2:
        raise InputError(f"{name} must hold a value for each row, not {reprlib.repr(values)}")
    if getattr(values, "shape", None) == (1, len(rows)):  # as a sparse vector is laid out
        values = values.T
    if isinstance(values, Mapping):
        if all(map(pd.api.types.is_scalar, values.values())):
            values = pd.Series(values)  # by row name
        elif any(isinstance(column, pd.Series) for column in values.values()):
            values = pd.DataFrame(values)
    table, positions = pd.DataFrame(values), pd.RangeIndex(len(rows))
    if indexed and isinstance(values, pd.Series | pd.DataFrame) and not table.index.equals(rows):
        if not rows.equals(positions) and not table.index.equals(pd.RangeIndex(len(table))):
            return joined_by_name(table, name, rows)
        if len(table) == len(rows) and set(table.index) == set(rows):
            raise InputError(
                f"the {name} and the data number their rows in different orders; "
                "put them in one order, or pass an array to match by position"
            )
    if len(table) != len(rows):
        raise InputError(f"the {name} have {len(table):,} rows, but the data has {len(rows):,}")
    return table


def _two_classes(labels: pd.Series) -> tuple[tuple[Hashable, Hashable], Flags]:
    """The greater value, or the last category, is the positive class."""
    codes, values = pd.factorize(labels, sort=True, size_hint=2)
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


def _report_strata(strata: Indices, names: list[str], positive: Flags) -> pd.DataFrame:
    n_negative = np.bincount(strata[~positive], minlength=len(names))
    n_positive = np.bincount(strata[positive], minlength=len(names))
    informative = (n_negative > 0) & (n_positive > 0)
    if not informative.any():
        raise InputError(
            f"each of the {len(names):,} strata holds one class only, so nothing can be tested; "
            "use fewer or coarser covariates"
        )
    if not informative.all():
        silent, n_silent_rows = np.flatnonzero(~informative), (~informative)[strata].sum()
        logger.warning(
            f"{len(silent):,} of {len(names):,} strata, with {n_silent_rows:,} rows, "
            f"hold one class only and say nothing; the first is {names[silent[0]]}."
        )
    columns = {"n_negative": n_negative, "n_positive": n_positive, "informative": informative}
    return pd.DataFrame({"stratum": names, **columns})
