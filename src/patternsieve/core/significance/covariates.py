"""Turn covariates into strata: sets of rows that are alike in all of them."""

import warnings

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from patternsieve.core.errors import InputError
from patternsieve.core.significance.fisher import Floats
from patternsieve.core.significance.lists import Indices

_FEW_VALUES = 10  # a numeric column with no more is a category, such as a coded sex or site
_MAX_GROUPS = 32
_ROWS_PER_STRATUM = 40


def stratify(covariates: pd.DataFrame, positive: NDArray[np.bool_]) -> tuple[Indices, list[str]]:
    """Each row's stratum, and the strata's names.

    Categorical columns are crossed. Numeric ones are first reduced to one score, which is cut into
    groups: crossing bins of ten principal components would leave each row alone.
    """
    columns = [column for _, column in covariates.items()]
    numeric = [column for column in columns if _is_numeric(column)]
    factors = [column for column in columns if not _is_numeric(column)]
    if numeric:
        crossed = _cross(factors, len(covariates))
        n_groups = len(covariates) // ((crossed.max() + 1) * _ROWS_PER_STRATUM)
        groups = _group(_score(numeric, crossed, positive), np.clip(n_groups, 2, _MAX_GROUPS))
        name = "+".join(str(column.name) for column in numeric)
        factors.append(pd.Series(groups + 1, name=f"{name} group"))
    strata = _cross(factors, len(covariates))
    examples = np.unique(strata, return_index=True)[1]
    parts = [[f"{factor.name}={value}" for value in factor.iloc[examples]] for factor in factors]
    return strata, [", ".join(part) for part in zip(*parts, strict=True)]


def _is_numeric(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and column.nunique() > _FEW_VALUES


def _cross(factors: list[pd.Series], n_rows: int) -> Indices:
    strata = np.zeros(n_rows, np.int64)
    for factor in factors:
        codes, values = pd.factorize(factor)
        strata = pd.factorize(strata * len(values) + codes)[0]
    return strata.astype(np.int32)


def _score(columns: list[pd.Series], crossed: Indices, positive: NDArray[np.bool_]) -> Floats:
    """A lone column itself; otherwise the label as the columns and their squares predict it.

    Rows with one prediction are exchangeable, however else they differ. Grouping rows that are near
    in all the columns would spend the groups on those that do not matter.
    """
    values = np.column_stack([column.to_numpy(float) for column in columns])
    for column, finite in zip(columns, np.isfinite(values).all(axis=0), strict=True):
        if not finite:
            raise InputError(f"the covariate {column.name!r} holds an infinite value")
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    if len(columns) == 1:
        return values[:, 0]
    terms = np.hstack([values, values**2])
    within = terms - pd.DataFrame(terms).groupby(crossed).transform("mean").to_numpy()
    return terms @ np.linalg.lstsq(within, positive.astype(float))[0]


def _group(scores: Floats, n_groups: int) -> NDArray[np.int32]:
    """By k-means, which keeps the groups narrow even where scores are few."""
    from scipy.cluster.vq import kmeans2

    n_groups = min(n_groups, len(np.unique(scores)))
    with warnings.catch_warnings(action="ignore"):  # of an empty group, which does no harm
        return kmeans2(scores, n_groups, iter=20, minit="++", seed=0)[1]
