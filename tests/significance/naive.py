"""Slow, obvious versions: every itemset, every permutation, and scipy's p-values."""

from functools import cache
from itertools import combinations

import numpy as np
from scipy import special, stats

from patternsieve.core.significance.permutations import permute, positives_in
from patternsieve.core.significance.sample import new_sample
from patternsieve.core.significance.search import Search

CLOSE = 1 + 1e-7


def random_data(seed, n_rows=None, n_items=None):
    """Rows with a signal, a twin item, an implied item, and now and then many copies."""
    random = np.random.default_rng(seed)
    n_rows, n_items = n_rows or random.integers(12, 90), n_items or random.integers(4, 8)
    data = random.random((n_rows, n_items)) < random.uniform(0.1, 0.95, n_items)
    if seed % 2:
        data[:, 2] = data[:, 0]
        data[:, 3] |= data[:, 1]
    if seed % 3 == 0:
        data = data[random.integers(n_rows // 4, size=n_rows)]
    labels = random.random(n_rows) < np.where(data[:, 0] & data[:, 1], 0.95, random.uniform(0, 0.4))
    labels[:2] = True, False
    return data, labels


def rows_of(data, items):
    return data[:, list(items)].all(axis=1)


def itemsets(data, max_size=None):
    """Each closure that up to `max_size` items give, with its rows."""
    found = {}
    for size in range(1, (max_size or data.shape[1]) + 1):
        for items in combinations(range(data.shape[1]), size):
            if (rows := rows_of(data, items)).any():
                found[closure(data, rows)] = rows
    return found


def closure(data, rows):
    return tuple(np.flatnonzero(data[rows].all(axis=0)).tolist())


@cache
def fisher(n_rows, n_positive, support, count):
    table = [[count, support - count], [n_positive - count, n_rows - n_positive - support + count]]
    return stats.fisher_exact(table).pvalue


def p_values(rows, labellings, strata=None):
    """Of one pattern under each labelling, all with the same margins."""
    labellings = np.atleast_2d(labellings)
    counts = labellings[:, rows].sum(axis=1)
    if strata is None:
        margins = len(rows), labellings[0].sum(), rows.sum()
        distinct, position = np.unique(counts, return_inverse=True)
        return np.array([fisher(*margins, count) for count in distinct.tolist()])[position]
    expected = variance = 0
    for stratum in set(strata):
        inside = strata == stratum
        size, n, x = inside.sum(), labellings[0][inside].sum(), rows[inside].sum()
        expected += n * x / size
        variance += n * (size - n) * x * (size - x) / (size**2 * max(size - 1, 1))
    if not variance:
        return np.ones(len(counts))
    return special.chdtrc(1, (counts - expected) ** 2 / variance)


def exact_p(rows, labels, strata):
    """The chance of a count as far from its mean, by the strata's hypergeometric laws."""
    law = np.ones(1)
    for inside in (strata == stratum for stratum in set(strata)):
        margins = inside.sum(), labels[inside].sum(), rows[inside].sum()
        law = np.convolve(law, stats.hypergeom.pmf(np.arange(margins[2] + 1), *margins))
    distances = abs(np.arange(len(law)) - law @ np.arange(len(law)))
    return law[distances >= distances[labels[rows].sum()] - 1e-7].sum()


def least_p(rows, labels, strata=None):
    """Crowd the positives into the pattern's rows, or out of them."""
    extremes = np.zeros((2, len(rows)), bool)
    groups = np.zeros(len(rows)) if strata is None else strata
    for extreme, first in zip(extremes, (rows, ~rows), strict=True):
        for group in set(groups):
            members = sorted(np.flatnonzero(groups == group), key=lambda row: not first[row])
            extreme[members[: labels[members].sum()]] = True
    return p_values(rows, extremes, strata).min()


def permutations(labels, n_permutations, seed=0, strata=None):
    """The product's own draws, unmerged and as plain arrays."""
    search = Search(None, new_sample(labels, strata), n_threads=1)
    drawn = permute(search, seed, range(n_permutations))
    return np.array([positives_in(drawn, lane) for lane in range(n_permutations)], bool)


def minima(occurrences, labellings, strata=None):
    least = np.ones(len(labellings))
    for rows in occurrences:
        least = np.minimum(least, p_values(rows, labellings, strata))
    return np.sort(least)


def tarone(occurrences, labels, alpha, strata=None):
    """The least p-values of the testable patterns."""
    least = np.sort([least_p(rows, labels, strata) for rows in occurrences])
    for level in least[::-1]:
        if level * (testable := least <= level * CLOSE).sum() <= alpha * CLOSE:
            return least[testable]
    return least[:0]


def passes_within(rest, own, labels, threshold, strata=None):
    groups = np.zeros(len(own)) if strata is None else strata

    def lean(inside):
        means = {group: labels[inside & (groups == group)].mean() for group in set(groups[own])}
        return sum(labels[row] - means[groups[row]] for row in np.flatnonzero(own))

    p = p_values(own[rest], labels[rest], None if strata is None else strata[rest])[0]
    return p * CLOSE < threshold and lean(rest) * lean(np.ones_like(own)) > 0


def improves(data, items, labels, threshold, strata=None):
    own = rows_of(data, items)
    held = {frozenset(np.array(items)[row].tolist()) for row in data[~own][:, list(items)]}
    return all(
        passes_within(rows_of(data, part), own, labels, threshold, strata)
        for part in held
        if not any(part < other for other in held)
    )
