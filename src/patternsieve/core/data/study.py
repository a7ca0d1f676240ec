"""Read data together with its labels and covariates."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from patternsieve.core.data.categories import (
    categorise,
    exclude,
    read_categories,
    warn_of_lookalikes,
    without_items,
)
from patternsieve.core.data.dataset import Reading
from patternsieve.core.data.dataset import Study as Study
from patternsieve.core.data.forms.detect import container_of, open_text
from patternsieve.core.data.forms.headings import find_column, listed
from patternsieve.core.data.forms.values import guess_numbers, levels
from patternsieve.core.data.joins import SideTable
from patternsieve.core.data.labels import as_column, is_one_a_line, read_lines, two_classes
from patternsieve.core.data.opening import open_data
from patternsieve.core.data.options import (
    GENOTYPE_FORMS,
    ReadOptions,
    as_names,
    spelled,
    suggestion,
)
from patternsieve.core.data.transactions import Transactions
from patternsieve.core.errors import InputError

logger = logging.getLogger(__name__)


def read_study(
    path: str | os.PathLike[str],
    labels: Any = None,
    positive: object = None,
    covariates: str | Sequence[str] | None = None,
    **options: Any,
) -> Study:
    """Read any file that `read` or `read_graphs` takes, with labels and covariates for its rows.

    Args:
        labels: A file, with one label a line or a table to join on row name; a column of the data;
            or the values themselves. By default, those that the file itself carries, if any.
        positive: The class of interest. Needed if the labels have more than two values.
        covariates: Columns of the data, of `covariate_table` or of the labels' table.
        options: The fields of `ReadOptions`.
    """
    return assemble_study(
        path, ReadOptions.from_keywords(options), labels, positive, as_names(covariates)
    )


def assemble_study(
    path: str | os.PathLike[str],
    options: ReadOptions,
    labels: Any = None,
    positive: object = None,
    covariates: Sequence[str] = (),
    *,
    own_labels: bool = True,
) -> Study:
    path = Path(path).expanduser()
    is_name = isinstance(labels, str | int | os.PathLike)
    file = Path(str(labels)).expanduser() if is_name else None
    if file and (not os.path.exists(file) or file.is_dir()):  # noqa: PTH110  (a name may be any text)
        file = None
    # A labels table that is the data file itself must not leave its column among the items.
    is_inside = labels is None or (file is not None and path.exists() and file.samefile(path))
    column = str(labels) if is_name and not file else options.label_column if is_inside else None
    file = None if column else file
    wanted = [*covariates, *([column] if column else [])]
    reading = _items_held_back(open_data(path, options, wanted), wanted)

    outside = _open_labels(file, reading.data.rows, options) if file else None
    if labels is not None and not is_name:
        outside = pd.Series(labels)
    reading = _without_blank_rows(reading, outside)
    data = _with_chosen_items(reading, options, path)

    values = reading.labels if own_labels else None
    if column:
        values = _label_column(reading, column, path)
    elif isinstance(outside, SideTable):
        values = outside.labels(options.label_column, data.rows)
    elif outside is not None:
        values = _by_position(outside, data.rows, file or "the list of labels")
    elif values is not None and values.isna().all():
        values = None
    if values is None and positive is not None:
        raise InputError(f"{spelled('positive')} is set, but {spelled('labels')} is not")
    classes = None if values is None else two_classes(values.set_axis(data.rows), positive)
    if classes is not None and reading.form in GENOTYPE_FORMS:
        assert isinstance(reading.data, Transactions)
        from patternsieve.core.data.genomes import report_missing_calls

        report_missing_calls(reading.data, classes)
    tables = [outside] if isinstance(outside, SideTable) else []
    return Study(data, classes, _covariates(reading, covariates, tables, options, path))


def _items_held_back(reading: Reading, wanted: Sequence[str]) -> Reading:
    """In a form without columns, an item can be the label or a covariate."""
    data, apart = reading.data, dict(reading.apart)
    names = [name for name in wanted if name not in apart]
    if not names or not isinstance(data, Transactions):
        return reading
    dropped = np.zeros(len(data.items), bool)
    for name in set(names) & set(data.items):
        column = data.items.index(name)
        dropped[column] = True
        apart[name] = pd.Series(data.matrix[:, [column]].toarray().ravel().astype(int), name=name)
    return (
        reading._replace(data=without_items(data, dropped), apart=apart)
        if dropped.any()
        else reading
    )


def _open_labels(path: Path, rows: pd.Index, options: ReadOptions) -> pd.Series | SideTable:
    if container_of(path) in ("text", "workbook"):
        text, _ = open_text(path, ReadOptions(encoding=options.encoding))
        names_columns = (
            options.label_column
            and text.head.split(None, 1)[0].strip(b'"') != options.label_column.encode()
        )
        if is_one_a_line(text) and not names_columns:
            return read_lines(text, len(rows))
    return SideTable(path, rows, options.encoding, options.label_column)


def _n_written(labels: pd.Series) -> int:
    """How many labels there are, not counting blank lines after the last."""
    return int(np.flatnonzero((labels != "").to_numpy(bool, na_value=True)).max(initial=-1)) + 1


def _without_blank_rows(reading: Reading, labels: pd.Series | SideTable | None) -> Reading:
    """A blank line is a row in FIMI but not among baskets, unless the labels' count differs."""
    blank = reading.blank
    if blank is None or not blank.any():
        return reading
    everything = np.ones(len(blank), bool)
    to_the_last = np.arange(len(blank)) <= np.flatnonzero(~blank).max(initial=-1)
    choices = {"fimi": [everything, to_the_last], "wide": [to_the_last, everything]}.get(
        reading.form, [~blank, to_the_last, everything]
    )
    count = _n_written(labels) if isinstance(labels, pd.Series) else labels and len(labels)
    kept = next((choice for choice in choices if choice.sum() == count), choices[0])
    if kept.all():
        return reading
    logger.info("Passed over %s blank lines.", f"{np.count_nonzero(~kept):,}")
    data = reading.data[kept]
    if isinstance(reading.data.rows, pd.RangeIndex):
        data.rows = pd.RangeIndex(len(data))  # type: ignore[misc]
    return reading._replace(
        data=data, apart={name: cells[kept] for name, cells in reading.apart.items()}
    )


def _with_chosen_items(reading: Reading, options: ReadOptions, path: Path) -> Any:
    data = reading.data
    if not isinstance(data, Transactions):
        logger.info("Read %s: %s graphs.", path.name, f"{len(data):,}")
        return data
    if options.exclude:
        data = exclude(data, options.exclude)
    if options.categories:
        data = categorise(
            data, read_categories(Path(options.categories).expanduser(), options.encoding)
        )
    if not all(data.shape):
        raise InputError(f"{path} leaves no {'items' if len(data) else 'rows'} to mine")
    if reading.form in ("baskets", "long"):
        warn_of_lookalikes(data)
    n_rows, n_items = (f"{count:,}" for count in data.shape)
    logger.info("Read %s (%s form): %s rows, %s items.", path.name, reading.form, n_rows, n_items)
    return data


def _label_column(reading: Reading, name: str, path: Path) -> pd.Series:
    if name not in reading.apart:
        raise InputError(
            f"{spelled('labels')} is {name!r}, which is neither a file nor a column of {path}"
            + _hint(reading, name)
        )
    return reading.apart[name]


def _hint(reading: Reading, name: str) -> str:
    items = getattr(reading.data, "items", [])
    columns = [str(item).split("=")[0].split("<")[0].rstrip(">") for item in items]
    return suggestion(name, [*reading.apart, *columns])


def _by_position(labels: pd.Series, rows: pd.Index, source: object) -> pd.Series:
    if not _n_written(labels) <= len(rows) <= len(labels):
        raise InputError(
            f"{source} has {_n_written(labels):,} labels, but the data has {len(rows):,} rows"
        )
    is_named = not isinstance(labels.index, pd.RangeIndex) and labels.index.is_unique
    return labels[rows] if is_named and rows.isin(labels.index).all() else labels[: len(rows)]


def _covariates(
    reading: Reading,
    names: Sequence[str],
    tables: list[SideTable],
    options: ReadOptions,
    path: Path,
) -> pd.DataFrame | None:
    rows = reading.data.rows
    if options.covariate_table:
        table = SideTable(
            Path(options.covariate_table).expanduser(),
            rows,
            options.encoding,
            next(iter(names), None),
        )
        tables = [table, *tables]
        if not names:
            raise InputError(
                f"{table.path}: set {spelled('covariates')} from {listed(table.names)}"
            )
    if not names:
        return reading.covariates
    if reading.form == "plink" and not set(names) <= set(reading.apart):
        prefix = path.with_suffix("") if path.exists() else path
        tables = [*tables, SideTable(Path(f"{prefix}.fam"), rows, options.encoding)]
    found = {}
    for name in names:
        home = next((table for table in tables if find_column(table.names, name) is not None), None)
        if name in reading.apart:
            found[name] = _strata(reading.apart[name], name, options)
        elif home:
            found[name] = _strata(home.column(name, rows), name, options)
        else:
            places = " or ".join(map(str, [path, *(table.path for table in tables)]))
            known = [other for table in tables for other in table.names]
            raise InputError(
                f"{spelled('covariates')} lists {name!r}, which is no column of {places}"
                + (suggestion(name, known) or _hint(reading, name))
            )
    return pd.DataFrame(found, rows)


def _strata(values: pd.Series, name: str, options: ReadOptions) -> pd.Categorical:
    """A measurement is binned: a stratum for each of its values would leave nothing to test."""
    column = as_column(values.mask(values == "-9"))
    is_coded = name in options.categorical
    numbers = None if is_coded else guess_numbers(column.values, name, options.decimal, ".")
    codes, named = levels(column, name, numbers, options.bins)
    strata = pd.Categorical.from_codes(
        codes, [level.removeprefix("=") for level in named.to_pylist()]
    )
    return strata.remove_categories(
        [""] if "" in strata.categories else []
    ).remove_unused_categories()
