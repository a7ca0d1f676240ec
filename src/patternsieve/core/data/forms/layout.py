"""Tell from a text's first lines its separator, its header, and whether it is a table."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from patternsieve.core.data.forms.cells import split_block
from patternsieve.core.data.forms.headings import listed, numbered, with_role
from patternsieve.core.data.forms.text import Text
from patternsieve.core.data.forms.values import MISSING, flag, is_number
from patternsieve.core.data.options import TABLE_FORMS, ReadOptions, spelled
from patternsieve.core.errors import InputError

SAMPLE_ROWS = 500
_TITLE_ROWS = 20  # a header lies within these
_ENOUGH_ROWS = 10  # fewer show no habit
_SEPARATORS = "\t;,|"  # where two are plausible, the earlier is less likely to be part of a name

Rows = list[list[str]]


class Layout(NamedTuple):
    form: str | None  # None is a table, whose columns will tell which kind
    separator: str
    header: list[str] | None
    first_line: int
    sample: Rows  # the first rows of data, but blank ones


def find_layout(text: Text, options: ReadOptions, *, is_table: bool = False) -> Layout:
    separator, first_line = _separator(text, options)
    cells = split_block(text.head, separator, text.skip_rows + 1)[0].from_line(first_line)
    numbered_rows = zip(cells.lines.tolist(), cells.rows(0, SAMPLE_ROWS), strict=False)
    filled = {line: row for line, row in numbered_rows if any(row)}
    lines, rows = list(filled), list(filled.values())
    form = options.form
    is_table = is_table or form in TABLE_FORMS
    if not rows or form == "fimi":
        return Layout(None if is_table else form or "baskets", separator, None, first_line, rows)

    top = _widest_at_top(rows, options)
    header, body = _trimmed(rows[top]), [row for row in rows[top + 1 :] if row != rows[top]]
    if options.header:
        has_header = options.header == "present"
        top = top if is_table or form is None else 0
    elif top and _is_short_header(rows[top - 1], rows[top:]):
        has_header, top, header = True, top - 1, ["", *rows[top - 1]]
    elif is_table:
        has_header = _is_header(header, body) or _has_named(header, options)
    else:
        has_header = _heads_a_list(header, body) or (
            form is None and _heads_a_table(text, lines[top], rows, top)
        )
    if not has_header:
        form = form or (None if is_table else _form_without_header(text, rows, separator))
        return Layout(form, separator, None, first_line, rows)
    if form is None and not is_table and _heads_a_list(header, body):
        form = "baskets"
    sample = [row for row in rows[top + 1 :] if row != rows[top]]
    return Layout(
        form,
        separator,
        header if header[:1] == [""] else _trimmed(rows[top]),
        lines[top] + 1,
        sample,
    )


def _separator(text: Text, options: ReadOptions) -> tuple[str, int]:
    """The separator, and the first line after Excel's note of it."""
    note = re.match(rb'"?sep=([ -~\t])"?\n', text.head)
    first_line = text.skip_rows + (2 if note else 1)
    given = options.separator or (note and note[1].decode()) or (options.form == "fimi" and " ")
    if given:
        given = {"tab": "\t", r"\t": "\t", "space": " "}.get(given, given)
        if len(given.encode()) != 1 or given in '"\n':
            raise InputError(f"{spelled('separator')} must be one ASCII character, not {given!r}")
        return given, first_line
    unquoted = re.sub(rb'"(?<![^\s,;|]")[^"]*"', b"_", text.head).split(b"\n", SAMPLE_ROWS)[:-1]
    lines = [line.strip(b" ") for line in unquoted if line.strip()]
    if options.form not in TABLE_FORMS and not b"".join(lines).translate(None, b"0123456789 \t"):
        return " ", first_line

    def steadiest(counts: list[int]) -> int:
        return max(Counter(filter(None, counts)).values(), default=0)

    counts = {mark: [line.count(mark.encode()) for line in lines] for mark in _SEPARATORS}
    steady = max(_SEPARATORS, key=lambda mark: steadiest(counts[mark]))
    if steadiest(counts[steady]) >= 0.9 * len(lines):
        return steady, first_line
    used = {mark: len(lines) - counts[mark].count(0) for mark in _SEPARATORS}
    most = max(used.values())
    spaced = [line.split() for line in lines if b" " in line]
    n_spaced_numbers = sum(b"".join(words).isdigit() for words in spaced)
    is_aligned = steadiest([len(words) for words in spaced]) >= 0.9 * len(lines) > 20 * most
    if not most or n_spaced_numbers > most or is_aligned:
        return " ", first_line
    return next(mark for mark in _SEPARATORS if 2 * used[mark] > most), first_line


def _trimmed(row: list[str]) -> list[str]:
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return row[:end]


def _has_named(row: list[str], options: ReadOptions) -> bool:
    """Whether the row names a column that the user named, or those of the long form."""
    named = {*options.order_columns, options.item_column, options.id_column, options.label_column}
    return any(name and not name.isdecimal() and name in row for name in named) or bool(
        len(row) < 200 and with_role(row, "order", "customer") and with_role(row, "code", "name")
    )


def _widest_at_top(rows: Rows, options: ReadOptions) -> int:
    """The row that is the header if any is: the first as full as the data, so below any title."""
    for top, row in enumerate(rows[:_TITLE_ROWS]):
        if _has_named(row, options):
            return top
    counts = [len(row) - row.count("") for row in rows]
    full = sorted(counts)[len(counts) * 9 // 10]
    for top, row in enumerate(rows[:_TITLE_ROWS]):
        if counts[top] + (not row[0]) >= full:  # the column of row names may have no name
            return top
    return 0


def columns_of(rows: Rows) -> list[tuple[str, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


def _values(cells: Sequence[str]) -> set[str]:
    return {cell for cell in set(cells) if cell.lower() not in MISSING}


def are_flags(cells: Sequence[str]) -> bool:
    values = _values(cells)
    return bool(values) and all(flag(value) is not None for value in values)


def _are_numbers(cells: Sequence[str]) -> bool:
    values = _values(cells)
    return bool(values) and all(map(is_number, values))


def mostly_flags(columns: Sequence[Sequence[str]]) -> bool:
    filled = [cells for cells in columns if any(cells)]
    return 2 * sum(map(are_flags, filled)) > len(filled)


def _is_regular(rows: Rows) -> bool:
    return max(Counter(map(len, rows)).values(), default=0) >= 0.9 * len(rows)


def _share_repeating(rows: Rows) -> float:
    repeating = sum(len(set(row) - {""}) < len(row) - row.count("") for row in rows)
    return repeating / max(len(rows), 1)


def _is_typed(header: list[str], body: Rows) -> bool:
    """Whether a word heads numbers, or anything but a flag heads flags."""
    return len(body) > 0 and any(
        (flag(name) is None and are_flags(cells) and (_is_regular(body) or "0" in cells))
        or (not re.match(r"[-+.]?\d", name) and _are_numbers(cells))
        for name, cells in zip(header, columns_of(body), strict=False)
        if name.lower() not in MISSING and name not in cells
    )


def _is_header(header: list[str], body: Rows) -> bool:
    if _is_typed(header, body):
        return True
    seen = {cell for row in body for cell in row}
    names = [name for name in header if name]
    return not any(is_number(name) or name in seen for name in names)


def _is_short_header(row: list[str], body: Rows) -> bool:
    """R writes no name for the column of row names."""
    return (
        len(row) > 1
        and all(row)
        and all(len(other) == len(row) + 1 for other in body)
        and len({other[0] for other in body}) == len(body) > 2
        and not _is_header(body[0], body[1:])
        and _is_header(["", *row], body)
    )


def _are_baskets(rows: Rows) -> bool:
    """In baskets, empty cells come last, and an item moves between columns but seldom repeats."""
    if any("" in _trimmed(row) for row in rows) or _share_repeating(rows) > 0.25:
        return False
    homes = Counter(value for cells in columns_of(rows) for value in set(cells))
    cells = [cell for row in rows for cell in row if cell]
    return 3 * sum(homes[cell] > 1 for cell in cells) > len(cells)


def _heads_a_list(header: list[str], body: Rows) -> bool:
    """Whether this is a header like "id, item 1, item 2" above baskets."""
    run = numbered(header)
    if not run or not body:
        return False
    baskets = [row[run[0] :] for row in body]
    lengths = {len(_trimmed(row)) for row in baskets}
    stem = header[-1].rstrip("0123456789")
    return (
        max(lengths) <= len(run)
        and (len(lengths) > 1 or bool(stem and with_role([stem], "name")))
        and not {cell for row in baskets for cell in row} & set(header[run[0] :])
        and not mostly_flags(columns_of(baskets))
        and (_are_baskets(baskets) or len(body) < _ENOUGH_ROWS)
    )


def _heads_a_table(text: Text, line: int, rows: Rows, top: int) -> bool:
    header, body = _trimmed(rows[top]), [row for row in rows[top + 1 :] if row != rows[top]]
    if _has_named(header, ReadOptions()):
        return True
    is_widest = all(len(_trimmed(row)) <= len(header) for row in body)
    is_regular = _is_regular(body)
    if not body or not _is_header(header, body):
        return False
    if _is_typed(header, body):
        return is_regular or (is_widest and not top)
    counts = Counter(cell for row in body for cell in set(row) if cell)
    n_familiar = sum(any(counts[cell] > 1 for cell in row) for row in body)
    if is_regular and is_widest and n_familiar and not _are_baskets(body):
        return len({len(_trimmed(row)) for row in body}) == 1 or n_familiar >= 0.9 * len(body)
    if is_widest and not top and n_familiar >= max(0.95 * len(body), _ENOUGH_ROWS):
        raise InputError(
            f"{text.at(line)} ({listed(header, 4)}) may be a header or a basket; set "
            f"{spelled('form')} to table or baskets, and {spelled('header')} to present or absent"
        )
    return False


def in_runs(cells: Sequence[str]) -> bool:
    """Whether these look like the orders of a long file: many, short runs of one value each."""
    runs = [value for value, _ in groupby(cells)]
    return len(runs) == len(set(runs)) and max(5, len(cells) / 30) <= len(runs) < 0.9 * len(cells)


def _form_without_header(text: Text, rows: Rows, separator: str) -> str:
    n_cells = sum(map(len, rows))
    n_whole = sum(sum(map(str.isdecimal, row)) for row in rows)
    form = "fimi" if separator == " " and 2 * n_whole > n_cells else "baskets"
    # A truncated last row must not make a matrix look like baskets.
    whole_rows = rows[:-1] if len(rows) > 2 else rows
    if not _is_regular(whole_rows) or max(map(len, rows)) < 2:
        return form
    columns = columns_of(rows)
    if mostly_flags(columns) and (_share_repeating(rows) or "0" in rows[0]) and len(rows) > 1:
        return "wide"
    if len(rows) < _ENOUGH_ROWS:
        return form
    full = [cells for cells in columns if all(cells)]
    numeric = [cells for cells in full if _are_numbers(cells)]
    has_fractions = any(not "".join(cells).isdecimal() for cells in numeric)
    if len(columns) == len(full) <= 3 and in_runs(columns[0]):
        cause, other = "its first column runs like order numbers", "long"
    elif _share_repeating(rows) > 0.5 and len(full) > 1:
        cause, other = "most rows repeat a value", "table"
    elif has_fractions or 0 < len(numeric) < len(full):
        cause, other = "some columns hold numbers of their own", "table"
    else:
        return form
    raise InputError(
        f"{text.path} has no header, and {cause}; "
        f"set {spelled('form', other)} or {spelled('form', form)}"
    )
