"""The complete-case test: is a pattern still significant among the rows where it is known?

A missing value counts as an item not held, so gaps that differ by class pass for an association.
They distort the effect too, so a pattern that stays takes the odds ratio of those rows, and the
larger of its two p-values.
"""

from collections.abc import Callable, Hashable
from functools import partial, reduce

import numpy as np
import pandas as pd

from patternsieve.core.data.transactions import Transactions
from patternsieve.core.kernels.jit import lean_kernel
from patternsieve.core.significance.itemsets.implied import NO_ITEM, strike_implied
from patternsieve.core.significance.itemsets.rests import all_items_matter
from patternsieve.core.significance.judge import Flags, Judge, Tabulated, matters_without
from patternsieve.core.significance.lists import (
    Indices,
    Lists,
    fingerprints,
    lists_of,
    starts_of,
    take,
)
from patternsieve.core.significance.tables import log_p

# A row uses a mined pattern if it holds most of it, so a gap in a tenth of its items hardly counts.
_MINED_TOLERANCE = 0.1


class CompleteCases:
    """`items_of` turns codes into positions in the data's items, or else in `mined_items`."""

    def __init__(
        self,
        data: Transactions,
        items_of: Callable[[Lists], Lists],
        mined_items: list[Hashable] | None = None,
    ) -> None:
        assert data.gaps
        self._holders, self._gaps = lists_of(data.matrix.tocsc()), lists_of(data.gaps.cells.tocsc())
        self._variables = data.gaps.variables.astype(np.int32)
        self._n_gaps = np.diff(self._gaps.starts)[self._variables]
        self._has_gaps = self._n_gaps > 0
        self._items_of, self._are_mined = items_of, mined_items is not None
        if mined_items is None:  # of items with the same rows, the best known answers for all
            twins = pd.Series(self._n_gaps).groupby(fingerprints(self._holders))
            self._columns = twins.transform("idxmin").to_numpy(np.int32)
        else:
            column_of = {item: column for column, item in enumerate(data.items)}
            self._columns = np.array([column_of.get(i, NO_ITEM) for i in mined_items], np.int32)
        self.n_failed = 0

    def __call__(self, patterns: Tabulated, codes: Lists, judge: Judge) -> Flags:
        starts, items = self._defining_items(take(codes, patterns.picks))
        variables = Lists(starts, self._variables[items])
        tolerances = (np.diff(starts) * _MINED_TOLERANCE * self._are_mined).astype(np.int32)
        n_rows, verdicts = len(judge.calculator.sample.copies), np.empty(len(tolerances), bool)
        scratch = np.zeros(n_rows, np.int32), np.empty(n_rows + 1, np.int32)
        _judge_known(patterns, variables, tolerances, self._gaps, judge, *scratch, verdicts)
        self.n_failed += int((~verdicts).sum())
        return verdicts

    def improves(self, codes: Lists, judge: Judge, check: Callable[[], None]) -> Flags:
        """Whether every defining item matters, and one with gaps also where it is known."""
        itemsets = self._defining_items(codes)
        verdicts = all_items_matter(itemsets, self._holders, judge, check)
        for position in np.flatnonzero(verdicts).tolist():
            check()
            verdicts[position] = self._gappy_items_matter(_list(itemsets, position), judge)
        return verdicts

    def _gappy_items_matter(self, items: Indices, judge: Judge) -> bool:
        holders = [_list(self._holders, item) for item in items]
        both = partial(np.intersect1d, assume_unique=True)
        for place in np.flatnonzero(self._has_gaps[items]) if len(items) > 1 else ():
            rest = reduce(both, holders[:place] + holders[place + 1 :])
            unknown = _list(self._gaps, self._variables[items[place]])
            known = np.setdiff1d(rest, unknown, assume_unique=True)
            if not judge(_alone(both(rest, holders[place])), _alone(known))[0]:
                return False
        return True

    def _defining_items(self, codes: Lists) -> Lists:
        """A closed itemset may hold items that add nothing but their gaps. Those are struck out."""
        starts, positions = self._items_of(codes)
        items = self._columns[positions[: starts[-1]]]
        if not self._are_mined:
            owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
            items = items[np.lexsort((-self._n_gaps[items], owners))]
            strike_implied(Lists(starts, items), self._holders, self._has_gaps)
        kept = items != NO_ITEM
        return Lists(starts_of(kept)[starts], items[kept])


def _list(lists: Lists, position: int) -> Indices:
    return lists.values[lists.starts[position] : lists.starts[position + 1]]


def _alone(rows: Indices) -> Lists:
    return Lists(np.array([0, len(rows)], np.int64), rows)


@lean_kernel
def _judge_known(
    patterns: Tabulated,
    variables: Lists,
    tolerances: Indices,
    gaps: Lists,
    judge: Judge,
    gaps_by_row: Indices,
    rows: Indices,
    verdicts: Flags,
) -> None:
    """`rows` takes the rows where a pattern is unknown, then those of its own that remain."""
    for pick, i in enumerate(patterns.picks):
        own = variables.values[variables.starts[pick] : variables.starts[pick + 1]]
        n_unknown = 0
        for variable in own:
            for row in gaps.values[gaps.starts[variable] : gaps.starts[variable + 1]]:
                rows[n_unknown] = row
                n_unknown += gaps_by_row[row] == tolerances[pick]
                gaps_by_row[row] += 1
        end = n_unknown
        for row in patterns.rows.values[patterns.rows.starts[i] : patterns.rows.starts[i + 1]]:
            rows[end] = row
            end += gaps_by_row[row] <= tolerances[pick]
        for variable in own:
            for row in gaps.values[gaps.starts[variable] : gaps.starts[variable + 1]]:
                gaps_by_row[row] = 0
        table, known = patterns.tables[i], judge.within[0]
        verdicts[pick] = not n_unknown or matters_without(
            judge, rows[n_unknown:end], table, rows[:n_unknown]
        )
        if n_unknown and verdicts[pick]:
            known_p = log_p(judge.calculator, known, np.int64(known.positives), judge.level)
            table.odds_ratio, table.log_p = known.odds_ratio, max(table.log_p, known_p)
