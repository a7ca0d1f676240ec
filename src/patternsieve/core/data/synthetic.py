"""Simulated data with planted patterns: the BinaPs paper's (section 4.1), and four harder kinds."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import entr

from patternsieve.core.data.transactions import MAX_ONES, Transactions
from patternsieve.core.errors import LimitError
from patternsieve.core.settings import check_between, check_choice, check_count

KINDS = ("paper", "missing", "skewed", "nested", "baskets")
MISSING_SHARE = 0.25
ITEMS_PER_PATTERN_IN_BASKETS = 20
BASKET_SIZE = 8

Positions = NDArray[np.integer]


class Planted(NamedTuple):
    data: Transactions
    patterns: list[tuple[Hashable, ...]]


def planted(
    n_rows: int, n_patterns: int, noise: float = 0.001, seed: int = 0, kind: str = "paper"
) -> Planted:
    """Plant patterns in random rows, then flip a share `noise` of all cells.

    Kinds:
        paper: 2 to 10 items a pattern, from a pool as large as the sizes' sum; each pattern is in
            about 5% of the rows.
        missing: each occurrence lacks each of its items with probability 1/4.
        skewed: frequencies run from 0.4% to 20%.
        nested: half of the patterns are another pattern plus 1 to 4 items.
        baskets: 2 to 6 items, in 0.05% to 1% of the rows, among Zipf-distributed purchases.

    For the four harder kinds, the truth leaves out the patterns that are too rare to pay for their
    own description. They stay in the data.
    """
    check_count("n_rows", n_rows)
    check_count("n_patterns", n_patterns)
    check_between("noise", noise, 0, 1, inclusive=True)
    check_count("seed", seed, least=0)
    check_choice("kind", kind, KINDS)
    rng = np.random.default_rng(seed)
    itemsets, background = _draw_itemsets(rng, n_patterns, kind)
    usage = np.rint(n_rows * _draw_frequencies(rng, n_patterns, kind)).clip(1, n_rows).astype(int)
    ones = usage @ list(map(len, itemsets)) + n_rows * (background + noise).sum()
    if ones > MAX_ONES:
        raise LimitError(f"about {ones:,.0f} ones are past the limit of {MAX_ONES:,}; lower n_rows")
    rows = [rng.choice(n_rows, count, replace=False).astype(np.int32) for count in usage]

    occurrences: list[list[Positions]] = [[] for _ in background]
    for itemset, where in zip(itemsets, rows, strict=True):
        for item in itemset:
            kept = rng.random(len(where)) >= MISSING_SHARE if kind == "missing" else slice(None)
            occurrences[item].append(where[kept])
    columns = _draw_columns(rng, n_rows, occurrences, background, noise)

    truth = [
        tuple(itemset.tolist())
        for itemset, where in zip(itemsets, rows, strict=True)
        if kind == "paper" or _pays_for_itself(columns, itemset, where)
    ]
    return Planted(Transactions(columns), list(dict.fromkeys(truth)))


def _draw_itemsets(
    rng: np.random.Generator, n_patterns: int, kind: str
) -> tuple[list[Positions], NDArray[np.float64]]:
    """The itemsets, and how often each item occurs without any pattern."""
    if kind == "baskets":
        n_items = ITEMS_PER_PATTERN_IN_BASKETS * n_patterns
        popularity = 1 / np.arange(1, n_items + 1)
        # Patterns favour popular items too, but less than purchases do.
        appeal = np.sqrt(popularity) / np.sqrt(popularity).sum()
        itemsets = [
            np.sort(rng.choice(n_items, size, replace=False, p=appeal))
            for size in rng.integers(2, 7, n_patterns)
        ]
        return itemsets, -np.expm1(-BASKET_SIZE * popularity / popularity.sum())

    sizes = rng.integers(2, 11, n_patterns)
    itemsets = [rng.choice(sizes.sum(), size, replace=False) for size in sizes]
    if kind == "nested":
        for inner in range(0, n_patterns - 1, 2):
            extra = itemsets[inner + 1][: rng.integers(1, 5)]
            itemsets[inner + 1] = np.union1d(itemsets[inner], extra)
    used = np.unique(np.concatenate(itemsets))
    return [np.searchsorted(used, np.sort(itemset)) for itemset in itemsets], np.zeros(len(used))


def _draw_frequencies(rng: np.random.Generator, n_patterns: int, kind: str) -> NDArray[np.float64]:
    spans = {"skewed": (0.004, 0.2), "baskets": (0.0005, 0.01)}
    if kind in spans:
        low, high = np.log(spans[kind])
        return np.exp(rng.uniform(low, high, n_patterns))
    return rng.normal(0.05, 0.005, n_patterns)


def _draw_columns(
    rng: np.random.Generator,
    n_rows: int,
    occurrences: list[list[Positions]],
    background: NDArray[np.float64],
    noise: float,
) -> sparse.csc_array:
    def random_rows(share: float) -> Positions:
        return rng.choice(n_rows, rng.binomial(n_rows, share), replace=False, shuffle=False)

    columns = []
    for planted_rows, share in zip(occurrences, background, strict=True):
        column = np.zeros(n_rows, bool)
        for rows in (*planted_rows, random_rows(share)):
            column[rows] = True
        column[random_rows(noise)] ^= True
        columns.append(np.flatnonzero(column).astype(np.int32))
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    ones = np.ones(starts[-1], bool)
    return sparse.csc_array((ones, np.concatenate(columns), starts), (n_rows, len(columns)))


def _pays_for_itself(columns: sparse.csc_array, itemset: Positions, rows: Positions) -> bool:
    """Whether this pattern alone, in its planted rows, shortens the description of the data."""

    def bits(ones: int | Positions, cells: int) -> float:
        return float((entr(ones) + entr(cells - ones) - entr(cells)).sum() / np.log(2))

    n_rows, n_items = columns.shape
    block = columns[:, itemset]
    rows = rows[block[rows].sum(axis=1) >= 2]  # the encoding lets no other row use a pattern
    total, inside = block.sum(axis=0), block[rows].sum(axis=0)
    pattern = len(itemset) * np.log2(n_items) + bits(len(rows), n_rows) + np.log2(n_rows)
    covered = bits(inside.sum(), len(rows) * len(itemset))
    return pattern + covered + bits(total - inside, n_rows - len(rows)) < bits(total, n_rows)
