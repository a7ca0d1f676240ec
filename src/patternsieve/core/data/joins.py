"""A table beside the data, such as one of labels, joined to its rows by their names."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from patternsieve.core.data.forms.columns import Column
from patternsieve.core.data.forms.detect import open_table
from patternsieve.core.data.forms.headings import listed, names_an_id, plain
from patternsieve.core.data.options import ReadOptions, spelled
from patternsieve.core.errors import InputError

logger = logging.getLogger(__name__)

_FAM = ["FID", "IID", "father", "mother", "sex", "phenotype"]


class SideTable:
    """The key is the column that holds most of the row names. Without one, position decides."""

    def __init__(
        self, path: Path, rows: pd.Index, encoding: str, column: str | None = None
    ) -> None:
        self.path = path
        is_fam = ".fam" in map(str.lower, path.suffixes)
        header = "absent" if is_fam else None
        table = open_table(path, ReadOptions(encoding=encoding, label_column=column, header=header))
        if table.names[0] in rows and not names_an_id(table.names[0]):  # that was no header
            table = open_table(path, ReadOptions(encoding=encoding, header="absent"))
        if is_fam and len(table.names) == len(_FAM):
            table.names = _FAM
        self._table, self.names, self.is_fam = table, table.names, table.names == _FAM
        self._columns = table.load(range(len(table.names)))

    def __len__(self) -> int:
        return len(self._columns[0].codes)

    def labels(self, name: str | None, rows: pd.Index) -> pd.Series:
        """The column named, or else the only one that could hold labels."""
        if name is None and self.is_fam:
            name = "phenotype"
        if name is None:
            key = self._key(rows)[0]
            others = [
                at
                for at, column in self._columns.items()
                if at != key and not self._is_id(at) and len(column.values) > 1
            ] or [len(self.names) - 1]
            if len(others) > 1:
                choices = listed([self.names[at] for at in others])
                raise InputError(f"{self.path}: set {spelled('label_column')} to one of {choices}")
            name = (
                str(others[0] + 1)
                if self.names.count(self.names[others[0]]) > 1
                else self.names[others[0]]
            )
        return self.column(name, rows)

    def column(self, name: str, rows: pd.Index) -> pd.Series:
        """One text for each of `rows`; missing for a row that the table lacks."""
        at = self._table.position(name)
        values = self._columns[at].series(self.names[at])
        if self.is_fam and at >= _FAM.index("sex") and (values == "2").any():
            values = values.mask(values == "0")  # beside 1 and 2, PLINK's 0 is unknown
        key, names = self._key(rows)
        if key is None:
            if len(values) != len(rows):
                raise InputError(
                    f"{self.path} has {len(values):,} rows, but the data has {len(rows):,}, "
                    "and no row names by which to join them"
                )
            return values.set_axis(rows)
        pairs = pd.DataFrame({"key": self._columns[key].index(), "value": values}).drop_duplicates()
        pairs = pairs[pairs["key"].isin(names)]
        for repeated in pairs["key"][pairs["key"].duplicated()][:1]:
            raise InputError(f"{self.path} gives row {repeated!r} more than one {values.name!r}")
        if n_absent := np.count_nonzero(~names.isin(pairs["key"])):
            logger.warning("%s lacks %s of the data's rows.", self.path.name, f"{n_absent:,}")
        return pairs.set_index("key")["value"].reindex(names).set_axis(rows).rename(values.name)

    def _is_id(self, at: int) -> bool:
        n_values = len(self._columns[at].values)
        is_distinct = n_values == len(self) > 2
        return (
            is_distinct
            or plain(self.names[at]) == "fid"
            or (names_an_id(self.names[at]) and n_values > 2)
        )

    def _key(self, rows: pd.Index) -> tuple[int | None, pd.Index]:
        """The column to join on, and the names that it should hold."""

        def matches(column: Column, names: pd.Index) -> int:
            return np.count_nonzero(pd.Index(column.values, dtype="str").isin(names))

        if isinstance(rows, pd.RangeIndex):  # unnamed, but a table may number them all
            for names in (rows.astype("str"), (rows + 1).astype("str")):
                for at, column in self._columns.items():
                    if len(column.values) == len(rows) > 2 and matches(column, names) == len(rows):
                        return at, names
            return None, rows
        names = rows.astype("str")
        # A column of a few classes is no key, though 0 and 1 may be row names too.
        keys = [
            at
            for at in self._columns
            if self._is_id(at) or 2 * len(self._columns[at].values) > len(self)
        ]
        counts = {at: matches(self._columns[at], names) for at in keys}
        if any(counts.values()):
            return max(keys, key=lambda at: (counts[at], plain(self.names[at]) == "iid")), names
        if keys and len(self.names) > 1:
            theirs = self._columns[keys[0]].values[:3].to_pylist()
            raise InputError(
                f"{self.path} names none of the data's rows: it has {listed(theirs)}, "
                f"and the data has {listed(list(rows[:3]))}"
            )
        return None, rows
