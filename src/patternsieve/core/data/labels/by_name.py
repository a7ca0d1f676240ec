"""Join a Series or a DataFrame to the data's rows by its index."""

from typing import Any

import pandas as pd

from patternsieve.core.errors import InputError


def joined_by_name(table: Any, what: str, rows: pd.Index) -> Any:
    """A line for each of `rows`, with missing values where the table lacks one."""
    # Names read from a file are text, where a user's table may hold the same as numbers.
    table, rows = table.set_axis(table.index.map(str)), rows.map(str)
    if table.index.has_duplicates:
        raise InputError(f"the {what} name row {table.index[table.index.duplicated()][0]!r} twice")
    if not rows.isin(table.index).any():
        raise InputError(
            f"the {what} name none of the data's rows, such as {rows[0]!r}; "
            "index them by row name, or pass an array to match by position"
        )
    # Nullable types, so that an absent row does not turn the labels 0 and 1 into 0.0 and 1.0.
    return table.convert_dtypes().reindex(rows)
