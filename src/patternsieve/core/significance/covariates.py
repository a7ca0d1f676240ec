"""Turn covariates into strata: sets of rows that are alike in all of them."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from patternsieve.core.errors import InputError
from patternsieve.core.significance.lists import Indices

_FEW_VALUES = 10  # a numeric column with no more is a category, such as a coded sex or site
_MAX_STRATA = 256
_ROWS_PER_STRATUM = 20


def stratify(covariates: pd.DataFrame, positive: NDArray[np.bool_]) -> tuple[Indices, list[str]]:
    """Each row's stratum, and the strata's names.

    Categorical columns are crossed. Numeric ones are first cut into groups together: crossing
    bins of ten principal components would leave each row alone.
    """
    columns = [column for _, column in covariates.items()]
    numeric = [column for column in columns if _is_numeric(column)]
    factors = [column for column in columns if not _is_numeric(column)]
    if numeric:
        groups = _group(numeric, _cross(factors, len(covariates)), positive)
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


def _group(columns: list[pd.Series], crossed: Indices, positive: NDArray[np.bool_]) -> np.ndarray:
    """The leaves of a tree that predicts the label, since rows at one risk are exchangeable.

    Grouping rows that are near in all the columns would spend the groups on those that do not
    matter. A tree follows steps and interactions, and a linear score gives it the smooth trends.
    """
    from sklearn.tree import DecisionTreeRegressor

    for column in columns:
        if np.isinf(column.to_numpy(float)).any():
            raise InputError(f"the covariate {column.name!r} holds an infinite value")
    # Ranks, which a few wild values cannot upset.
    ranks = np.column_stack([column.rank().to_numpy(float) for column in columns])
    table = pd.DataFrame(np.column_stack([ranks, positive]))
    within = (table - table.groupby(crossed).transform("mean")).to_numpy()
    label = within[:, -1]
    if len(columns) > 1:
        ranks = np.column_stack([ranks, ranks @ np.linalg.lstsq(within[:, :-1], label)[0]])
    least = max(_ROWS_PER_STRATUM, len(label) // _MAX_STRATA) * (crossed.max() + 1)
    tree = DecisionTreeRegressor(min_samples_leaf=min(least, len(label) // 3), random_state=0)
    return np.unique(tree.fit(ranks, label).apply(ranks), return_inverse=True)[1]
