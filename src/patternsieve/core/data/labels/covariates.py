"""Find the covariates that were asked for, in the data or in a table beside it."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from patternsieve.core.data.dataset import Reading
from patternsieve.core.data.forms.headings import find_column, listed
from patternsieve.core.data.forms.values import measurements
from patternsieve.core.data.labels.classes import as_column
from patternsieve.core.data.labels.joins import SideTable
from patternsieve.core.data.options import ReadOptions, spelled, suggestion
from patternsieve.core.errors import InputError


def find_covariates(
    names: Sequence[str],
    reading: Reading,
    path: Path,
    label_table: SideTable | None,
    options: ReadOptions,
) -> pd.DataFrame | None:
    """Columns of numbers as floats and others as Categoricals, with NaN where missing."""
    rows = reading.data.rows
    tables = [] if label_table is None else [label_table]
    if options.covariate_table:
        file = Path(options.covariate_table).expanduser()
        tables.insert(0, SideTable(file, rows, options.encoding, names[0] if names else None))
        if not names:
            raise InputError(f"{file}: set {spelled('covariates')} from {listed(tables[0].names)}")
    if not names:
        return reading.covariates
    if reading.form == "plink":
        prefix = path.with_suffix("") if path.exists() else path
        tables.append(SideTable(Path(f"{prefix}.fam"), rows, options.encoding))

    annotations = getattr(reading.data, "annotations", None)  # an archive's form does not tell
    are_genotypes, found = annotations is not None and "genotype" in annotations, {}
    for name in names:
        home = next((table for table in tables if find_column(table.names, name) is not None), None)
        if name in reading.apart:
            source, values = path, reading.apart[name]
        elif home is not None:
            source, values = home.path, home.column(name, rows)
        else:
            places = " or ".join(map(str, [path, *(table.path for table in tables)]))
            known = [*reading.names(), *(other for table in tables for other in table.names)]
            raise InputError(
                f"{spelled('covariates')} lists {name!r}, which is no column of {places}"
                + suggestion(name, known)
            )
        if are_genotypes:
            values = values.mask(values == "-9")  # PLINK's mark for a missing value
        try:
            found[name] = _typed(values, name, options).array
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
    return pd.DataFrame(found, rows)


def _typed(values: pd.Series, name: str, options: ReadOptions) -> pd.Series:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values
    column = as_column(values)
    is_coded = name in options.categorical
    numbers = None if is_coded else measurements(column.values, name, options.decimal)
    if numbers is not None:
        return pd.Series(numbers[column.codes])
    return column.series(name).mask(column.holds("")).astype("category")
