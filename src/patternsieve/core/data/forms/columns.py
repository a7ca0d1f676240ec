"""Long runs of text held as codes, and the matrix that such codes make."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from patternsieve.core.data.forms.limits import LIMITS, check_limit
from patternsieve.core.data.transactions import Transactions

_DIGITS = 20  # numbers are padded to this length, to sort as text


class Column(NamedTuple):
    codes: np.ndarray
    values: pa.Array  # distinct; "" is an empty cell

    @classmethod
    def of(cls, text: pa.Array) -> "Column":
        encoded = text.dictionary_encode()
        return cls(encoded.indices.to_numpy(), encoded.dictionary)

    def holds(self, value: str) -> np.ndarray:
        return self.codes == self.values.index(value).as_py()

    def take(self, chosen: np.ndarray) -> "Column":
        """The chosen cells, with only the values that they hold."""
        codes = self.codes[chosen]
        used = np.zeros(len(self.values), bool)
        used[codes] = True
        return Column((np.cumsum(used, dtype=np.int32) - 1)[codes], self.values.filter(used))

    def as_index(self, name: str | None = None) -> pd.Index:
        return pd.Index(self.values.take(self.codes), dtype="str", name=name)

    def series(self, name: str) -> pd.Series:
        return pd.Series(self.as_index(), name=name)


class ColumnBuilder:
    """Gathers a column block by block. Only its distinct cells are ever cleaned."""

    def __init__(
        self, clean: Callable[[pa.Array], pa.Array], source: str, limit: str = "rows"
    ) -> None:
        self._clean, self._source, self._limit = clean, source, limit
        self._distinct = pa.array([], pa.string())
        self._codes = [np.empty(0, np.int32)]
        self._waiting: list[pa.Array] = []

    def add(self, raw: pa.Array) -> None:
        self._waiting.append(raw)
        # Encoding hashes the known cells again, so it waits for a few times as many new ones.
        patience = min(3 * len(self._distinct), LIMITS[self._limit])
        if sum(map(len, self._waiting)) > max(patience, 10**6):
            self._encode()

    def finish(self) -> Column:
        """The column, with its values in order of first appearance."""
        self._encode()
        cleaned, values = Column.of(self._clean(self._distinct))
        codes, self._codes = np.concatenate(self._codes), []
        return Column(codes if len(values) == len(cleaned) else cleaned[codes], values)

    def _encode(self) -> None:
        encoded = Column.of(pa.concat_arrays([self._distinct, *self._waiting]))
        self._codes.append(encoded.codes[len(self._distinct) :].copy())
        self._distinct, self._waiting = encoded.values, []
        if len(self._distinct) > LIMITS[self._limit]:  # but spellings of one value count once
            n_values = pc.count_distinct(self._clean(self._distinct)).as_py()
            check_limit(self._limit, n_values, self._source)


def natural_order(names: pa.Array) -> np.ndarray:
    """The order of `Transactions.from_baskets`, in which a2 precedes a10, without a Python loop."""
    if pc.all(pc.ascii_is_decimal(names)).as_py():
        key = pc.ascii_lpad(names, _DIGITS, "0")
    else:
        key = pc.utf8_normalize(names, "NFD")
        key = pc.replace_substring_regex(key, r"\d+", "\x01" + "0" * _DIGITS + r"\0")
        key = pc.replace_substring_regex(key, rf"\x010*(\d{{{_DIGITS}}})", "\x01\\1")
    keys = pa.table({"key": key, "name": names})
    return pc.sort_indices(keys, [("key", "ascending"), ("name", "ascending")]).to_numpy()


def assemble(starts: np.ndarray, items: Column, rows: pd.Index | None = None) -> Transactions:
    """Row r holds the cells of `items` from `starts[r]` up to `starts[r + 1]`, but empty ones."""
    order = natural_order(items.values)
    is_item = pc.not_equal(items.values, "").to_numpy(zero_copy_only=False)
    order = order[is_item[order]]
    position = np.zeros(len(is_item), np.int32)
    position[order] = np.arange(len(order))
    ones = np.ones(len(items.codes), bool) if is_item.all() else is_item[items.codes]
    shape = len(starts) - 1, max(len(order), 1)
    matrix = sparse.csr_array((ones, position[items.codes], narrowed(starts)), shape)
    if not is_item.all():
        matrix.eliminate_zeros()
    matrix.sum_duplicates()
    matrix.resize(shape[0], len(order))
    return Transactions(matrix, items.values.take(order).to_pylist(), rows)


def narrowed(starts: np.ndarray) -> np.ndarray:
    """As 32-bit numbers if they fit, for scipy widens all of a matrix's indices to its widest."""
    return starts.astype(np.int32) if starts[-1] < 2**31 else starts
