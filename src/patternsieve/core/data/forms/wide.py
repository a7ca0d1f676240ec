"""One row a line and one variable a column: the wide form, of flags, and the table form."""

import logging
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from natsort import natsorted
from scipy import sparse

from patternsieve.core.data.dataset import Reading
from patternsieve.core.data.forms.columns import Column, assemble, narrowed
from patternsieve.core.data.forms.headings import find_column, listed, names_an_id
from patternsieve.core.data.forms.limits import check_limit
from patternsieve.core.data.forms.samples import (
    ENOUGH_ROWS,
    are_flags,
    meant_as_flags,
    mostly_flags,
)
from patternsieve.core.data.forms.tables import Grid, Table
from patternsieve.core.data.forms.values import (
    MISSING,
    StrayText,
    flag,
    is_number,
    levels,
    measurements,
)
from patternsieve.core.data.options import ReadOptions, spelled
from patternsieve.core.errors import InputError

logger = logging.getLogger(__name__)


def read_wide(table: Table, options: ReadOptions, apart: Sequence[str]) -> Reading:
    """In the wide form a column of flags is one item. Any other column is an item per level."""
    names = table.names
    held = {name: at for name in apart if (at := find_column(names, name)) is not None}
    aside = {*held.values(), *map(table.position, options.ignore_columns)}
    ids = id_columns(table, options, aside)
    used = _named(table, sorted(set(range(len(names))).difference(aside, ids)))
    check_limit("items", len(used), str(table.path))
    form = options.form or ("wide" if mostly_flags([table.sample[at] for at in used]) else "table")
    categorical = {table.position(name) for name in options.categorical if name not in apart}
    flagged = [
        at
        for at in used
        if form == "wide" and at not in categorical and meant_as_flags(table.sample[at])
    ]
    # In the order that their items will have, which saves sorting every row.
    levelled = natsorted(set(used) - set(flagged), key=names.__getitem__)

    flags = _FlagBlocks(table, flagged)
    whole = [*levelled, *held.values(), *ids[:1]]
    # Where 0 is written as an empty cell, a row of them is a row with no items.
    zeros = (flag(cell) is False for at in flagged for cell in table.sample[at])
    table.keeps_empty_rows = not whole and not any(zeros)
    columns = table.load(whole, also=flagged, visit=flags.add)
    parts, items = [flags.finish()], [names[at] for at in flagged]
    if levelled:
        found = [_items_of(table, at, columns[at], options, at in categorical) for at in levelled]
        sizes = np.cumsum([0, *(len(part.values) for part in found)], dtype=np.int32)
        check_limit("items", len(items) + sizes[-1], str(table.path))
        codes = np.stack([part.codes for part in found], axis=1) + sizes[:-1]
        starts = narrowed(np.arange(0, codes.size + 1, len(found)))
        ones = np.ones(codes.size, bool)
        parts.append(sparse.csr_array((ones, codes.ravel(), starts), (len(codes), sizes[-1])))
        items += [item for part in found for item in part.values.to_pylist()]
    matrix = sparse.hstack(parts, "csr") if flagged and levelled else parts[-1]
    rows = columns[ids[0]].as_index(names[ids[0]] or None) if ids else None
    data = assemble(matrix.indptr, Column(matrix.indices, pa.array(items, pa.string())), rows)
    blank = np.diff(data.matrix.indptr) == 0 if table.keeps_empty_rows else None
    return Reading(
        form, data, {name: columns[at].series(names[at]) for name, at in held.items()}, blank
    )


def id_columns(table: Table, options: ReadOptions, aside: set[int]) -> list[int]:
    """The columns that only identify a row. The first of them names it."""
    if options.id_column:
        return [] if options.id_column == "none" else [table.position(options.id_column)]
    distinct = [
        at
        for at, cells in enumerate(table.sample)
        if at not in aside and len(set(cells) - {""}) > 0.9 * len(cells) and not are_flags(cells)
    ]
    ids = [at for at in distinct if names_an_id(table.names[at])]
    ids.sort(key=lambda at: not table.names[at])  # pandas' unnamed index is the last resort
    if not ids and distinct[:1] == [0] and _names_rows(*table.sample):
        ids = [0]
    if ids:
        logger.info("%s: rows are named by column %r.", table.path.name, table.names[ids[0]])
    return ids


def _names_rows(first: Sequence[str], *others: Sequence[str]) -> bool:
    """Whether a first column of distinct values is text, counts the rows, or leads flags alone."""
    if others and all(map(meant_as_flags, others)):
        return all(cell.isdecimal() or not is_number(cell) for cell in first)
    counts = any(all(cell == str(n) for n, cell in enumerate(first, start)) for start in (0, 1))
    return len(first) >= ENOUGH_ROWS and (counts or not any(map(is_number, first)))


def _named(table: Table, columns: list[int]) -> list[int]:
    """These columns but the empty, nameless ones. The others must each have a name of their own."""
    for at in columns:
        if not table.names[at] and any(table.sample[at]):
            raise InputError(
                f"{table.path}: column {at + 1} has no name; name it, "
                f"or list its number in {spelled('ignore_columns')}"
            )
    named = [at for at in columns if table.names[at]]
    if not named:
        raise InputError(f"{table.path} has no column of items, only {listed(table.names)}")
    name, count = Counter(table.names[at] for at in named).most_common(1)[0]
    if count > 1:
        raise InputError(f"{table.path} has {count} columns named {name!r}")
    return named


class _FlagBlocks:
    """Keeps the ones of each block, so that no dense rows × items array is ever held."""

    def __init__(self, table: Table, columns: list[int]) -> None:
        self._table, self._columns = table, np.array(columns, np.int64)
        self._blocks: list[sparse.csr_array] = []
        self._n_missing = 0

    def add(self, grid: Grid) -> None:
        if not len(self._columns):
            return
        positions = grid.row_starts[:, None] + grid.offsets[self._columns]
        is_other = pc.not_equal(grid.raw, self._table.zero).to_numpy(zero_copy_only=False)
        others = np.flatnonzero(is_other[positions])
        codes, raw = Column.of(grid.raw.take(positions.ravel()[others]))
        values = self._table.clean(raw).to_pylist()
        for code, value in enumerate(values):
            if flag(value) is None and value.lower() not in MISSING:
                row, column = divmod(others[(codes == code).argmax()], len(self._columns))
                raise InputError(
                    f"{self._table.at(grid.lines[row])}: column "
                    f"{self._table.names[self._columns[column]]!r} holds {value[:40]!r} among 0s "
                    f"and 1s; correct that, list the column in {spelled('categorical')}, "
                    f"or set {spelled('form', 'table')}"
                )
            if value and flag(value) is None:
                self._n_missing += int(np.count_nonzero(codes == code))
        ones = others[np.array([bool(flag(value)) for value in values], bool)[codes]]
        starts = np.searchsorted(ones, np.arange(0, positions.size + 1, len(self._columns)))
        indices = (ones % len(self._columns)).astype(np.int32)
        self._blocks.append(
            sparse.csr_array((np.ones(len(ones), bool), indices, narrowed(starts)), positions.shape)
        )

    def finish(self) -> sparse.csr_array:
        if self._n_missing:
            logger.info("%s missing cells count as 0.", f"{self._n_missing:,}")
        return sparse.vstack(self._blocks, "csr") if self._blocks else sparse.csr_array((0, 0))


def _items_of(
    table: Table, at: int, column: Column, options: ReadOptions, is_categorical: bool
) -> Column:
    name, numbers = table.names[at], None
    try:
        if not is_categorical:
            numbers = measurements(column.values, name, options.decimal, table.usual_decimal)
    except InputError as error:
        place = table.locate(at, error.value) if isinstance(error, StrayText) else table.path
        raise InputError(f"{place}: {error}") from None
    codes, suffixes = levels(column, numbers, options.bins)
    items = pc.binary_join_element_wise(name, suffixes, "")
    return Column(codes, pc.if_else(pc.equal(suffixes, ""), "", items))
