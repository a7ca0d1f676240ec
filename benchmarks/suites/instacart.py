"""Simulated tables of the size and shape of Instacart's, read by a program of their own."""

import sys
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.measure import Options, Row, time_program

PRODUCTS, AISLES, DEPARTMENTS = 49_688, 134, 21
LINES = {"prior": 32_434_489, "train": 1_384_617}
_CHUNK = 2_000_000
_READ = (
    "import sys; from patternsieve.core.data.instacart import read_instacart; "
    "print(*read_instacart(sys.argv[1]).shape)"
)


def run(options: Options) -> Iterator[Row]:
    for divisor in (10, 1):
        lines = {name: count // divisor for name, count in LINES.items()}
        if not options.wants(f"simulated {sum(lines.values())}"):
            continue
        with tempfile.TemporaryDirectory() as folder:
            _simulate(Path(folder), lines)
            timing = time_program([sys.executable, "-c", _READ, folder])
        if timing.exit_code:
            raise RuntimeError(timing.result)
        orders, items = map(int, timing.result.split()[-2:])
        yield {
            "simulated lines": f"{sum(lines.values()):,}",
            "orders": f"{orders:,}",
            "items": f"{items:,}",
            "s": timing.seconds,
            "CPU s": timing.cpu_seconds,
            "peak MB": timing.peak_mb,
        }


def _simulate(folder: Path, lines: dict[str, int]) -> None:
    random = np.random.default_rng(0)
    for level, count in (("aisle", AISLES), ("department", DEPARTMENTS)):
        names = {f"{level}_id": range(count), level: [f"{level} {n}" for n in range(count)]}
        pd.DataFrame(names).to_csv(folder / f"{level}s.csv", index=False)
    words = ["".join(letters) for letters in product("bdfgklmnpr", "aiou", "bdfgklmnpr")]
    brands, nouns = random.choice(words[10:], (PRODUCTS, 3)), random.choice(words[:10], PRODUCTS)
    aisles = random.integers(AISLES, size=PRODUCTS)
    products = {
        "product_id": range(PRODUCTS),
        "product_name": list(map(" ".join, np.column_stack([brands, nouns]))),
        "aisle_id": aisles,
        "department_id": aisles % DEPARTMENTS,
    }
    pd.DataFrame(products).to_csv(folder / "products.csv", index=False)

    popularity = random.permutation(1 / np.arange(10, PRODUCTS + 10))
    last_order = 0
    for name, count in lines.items():
        with (folder / f"order_products__{name}.csv").open("wb") as file:
            file.write(b"order_id,product_id,add_to_cart_order,reordered\n")
            for start in range(0, count, _CHUNK):
                size = min(_CHUNK, count - start)
                orders = last_order + 1 + np.cumsum(random.random(size) < 0.1)
                columns = [
                    orders,
                    random.choice(PRODUCTS, size, p=popularity / popularity.sum()),
                    np.arange(size) - np.searchsorted(orders, orders) + 1,
                    random.integers(2, size=size),
                ]
                table = pa.table(columns, names=list("abcd"))
                csv.write_csv(table, file, csv.WriteOptions(include_header=False))
                last_order = orders[-1]
