"""One row a line and one variable a column: the wide form, of flags, and the table form."""

import logging
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from patternsieve.core.data.dataset import Reading
from patternsieve.core.data.forms.columns import Column, assemble, narrowed
from patternsieve.core.data.forms.headings import find_column, listed, names_an_id
from patternsieve.core.data.forms.layout import are_flags, mostly_flags
from patternsieve.core.data.forms.limits import check_limit
from patternsieve.core.data.forms.tables import Grid, Table
from patternsieve.core.data.forms.values import (
    MISSING,
    StrayText,
    flag,
    guess_numbers,
    is_number,
    levels,
)
from patternsieve.core.data.options import ReadOptions, spelled
from patternsieve.core.errors import InputError

logger = logging.getLogger(__name__)


def read_wide(table: Table, options: ReadOptions, apart: Sequence[str]) -> Reading:
    """In the wide form a column of flags is one item. Any other column is an item per level."""
    names = table.names
    held = {name: at for name in apart if (at := find_column(names, name)) is not None}
    aside = {*held.values(), *map(table.position, options.ignore_columns)}
    id_column = find_id_column(table, options, aside)
    used = [at for at, name in enumerate(names) if name and at not in aside and at != id_column]
    _require_names(table, used, aside | {id_column})
    form = options.form or ("wide" if mostly_flags([table.sample[at] for at in used]) else "table")
    categorical = {find_column(names, name) for name in options.categorical}
    flagged = [
        at
        for at in used
        if form == "wide" and at not in categorical and _meant_as_flags(table.sample[at])
    ]
    levelled = sorted(set(used) - set(flagged))

    flags = _FlagBlocks(table, flagged)
    whole = [*levelled, *held.values(), *([] if id_column is None else [id_column])]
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
    rows = None if id_column is None else columns[id_column].index(names[id_column] or None)
    data = assemble(matrix.indptr, Column(matrix.indices, pa.array(items, pa.string())), rows)
    return Reading(form, data, {name: columns[at].series(names[at]) for name, at in held.items()})


def find_id_column(table: Table, options: ReadOptions, aside: set[int]) -> int | None:
    if options.id_column:
        return None if options.id_column == "none" else table.position(options.id_column)
    distinct = [
        at
        for at, cells in enumerate(table.sample)
        if at not in aside and len(set(cells)) > 0.9 * len(cells) and not are_flags(cells)
    ]
    named = [at for at in distinct if names_an_id(table.names[at]) and any(table.sample[at])]
    if not named and distinct[:1] == [0]:
        first = table.sample[0]
        is_text = not any(map(is_number, first)) and len(first) >= 10
        is_count = len(first) >= 10 and first in (_counting(0, first), _counting(1, first))
        heads_flags = len(table.names) > 1 and all(map(_meant_as_flags, table.sample[1:]))
        named = [0] if is_text or is_count or heads_flags else []
    if named:
        logger.info("%s: rows are named by column %r.", table.path.name, table.names[named[0]])
    return named[0] if named else None


def _counting(start: int, like: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(str, range(start, start + len(like))))


def _require_names(table: Table, used: list[int], aside: set[int | None]) -> None:
    for at, name in enumerate(table.names):
        if not name and at not in aside and any(table.sample[at]):
            raise InputError(
                f"{table.path}: column {at + 1} has no name; name it, "
                f"or list its number in {spelled('ignore_columns')}"
            )
    if not used:
        raise InputError(f"{table.path} has no column of items, only {listed(table.names)}")
    name, count = Counter(table.names[at] for at in used).most_common(1)[0]
    if count > 1:
        raise InputError(f"{table.path} has {count} columns named {name!r}")


def _meant_as_flags(cells: Sequence[str]) -> bool:
    """Whether most cells are flags, so that any other is a mistake to report."""
    others = {cell for cell in set(cells) if flag(cell) is None and cell.lower() not in MISSING}
    if not others:
        return True
    has_zeros = any(flag(cell) is False for cell in cells)
    return has_zeros and 2 * sum(cell in others for cell in cells) <= len(cells)


class _FlagBlocks:
    """Keeps the ones of each block, so that no dense rows × items array is ever held."""

    def __init__(self, table: Table, columns: list[int]) -> None:
        self._table, self._columns = table, columns
        self._blocks: list[sparse.csr_array] = []
        self._n_missing = 0

    def add(self, grid: Grid) -> None:
        if not self._columns:
            return
        positions = grid.row_starts[:, None] + [grid.offsets[at] for at in self._columns]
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
                self._n_missing += np.count_nonzero(codes == code)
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
    name = table.names[at]
    try:
        numbers = (
            None
            if is_categorical
            else guess_numbers(column.values, name, options.decimal, table.usual_decimal)
        )
        codes, suffixes = levels(column, name, numbers, options.bins)
    except InputError as error:
        place = table.locate(at, error.value) if isinstance(error, StrayText) else table.path
        raise InputError(f"{place}: {error}") from None
    items = pc.binary_join_element_wise(name, suffixes, "")
    return Column(codes, pc.if_else(pc.equal(suffixes, ""), "", items))
