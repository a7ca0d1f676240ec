"""Rewrite a published file as the catalogue holds it: FIMI rows, with the labels apart."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

Fields = list[bytes]

# The last item of a row of the Internet Advertisements set is its class.
_ADVERTISEMENT = b"1555"

_ROW_CONVERSIONS: dict[str, Callable[[Fields], Iterable[bytes]]] = {
    "dense-items": lambda row: (b"%d" % item for item, cell in enumerate(row[1:]) if cell == b"1"),
    "dense-class": lambda row: row[:1],
    "inetads-items": lambda row: row[:-1],
    "inetads-class": lambda row: [b"1" if _ADVERTISEMENT in row else b"0"],
    "utility-items": lambda row: b" ".join(row).split(b":")[:1],
}


def converted(lines: Iterable[bytes], conversion: str) -> Iterator[bytes]:
    """The lines after a conversion: `first N`, or one of those above."""
    if conversion.startswith("first "):
        return islice(lines, int(conversion.removeprefix("first ")))
    convert = _ROW_CONVERSIONS[conversion]
    return (b" ".join(convert(line.split())) + b"\n" for line in lines)
