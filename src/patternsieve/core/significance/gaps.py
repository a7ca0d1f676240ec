"""The complete-case test: is a pattern still significant among the rows where it is known?

A missing value counts as an item not held, so gaps that differ by class pass for an association.
They distort the effect too, so a pattern that stays takes the odds ratio of those rows, and the
larger of its two p-values.
"""

from collections.abc import Callable, Hashable

import numpy as np

from patternsieve.core.data.transactions import Transactions
from patternsieve.core.kernels.jit import lean_kernel
from patternsieve.core.significance.judge import Flags, Judge, Tabulated, matters_without
from patternsieve.core.significance.lists import Indices, Lists, lists_of, take
from patternsieve.core.significance.tables import log_p


class CompleteCases:
    """`items_of` turns codes into positions in `items`, some of which the data may lack."""

    def __init__(
        self, data: Transactions, items: list[Hashable], items_of: Callable[[Lists], Lists]
    ) -> None:
        assert data.gaps
        variable_of = dict(zip(data.items, data.gaps.variables.tolist(), strict=True))
        self._variables = np.array([variable_of.get(item, -1) for item in items], np.int32)
        self._gaps, self._items_of = lists_of(data.gaps.cells.tocsc()), items_of
        self.n_failed = 0

    def __call__(self, patterns: Tabulated, codes: Lists, judge: Judge) -> Flags:
        items = self._items_of(take(codes, patterns.picks))
        variables = Lists(items.starts, self._variables[items.values])
        n_rows, verdicts = len(judge.calculator.sample.copies), np.empty(len(patterns.picks), bool)
        is_unknown, rows = np.zeros(n_rows, bool), np.empty(n_rows + 1, np.int32)
        _judge_known(patterns, variables, self._gaps, judge, is_unknown, rows, verdicts)
        self.n_failed += int((~verdicts).sum())
        return verdicts


@lean_kernel
def _judge_known(
    patterns: Tabulated,
    variables: Lists,
    gaps: Lists,
    judge: Judge,
    is_unknown: Flags,
    rows: Indices,
    verdicts: Flags,
) -> None:
    """`rows` takes the rows where a pattern is unknown, then those of its own that remain."""
    for pick, i in enumerate(patterns.picks):
        n_unknown = 0
        for variable in variables.values[variables.starts[pick] : variables.starts[pick + 1]]:
            if variable >= 0:
                for row in gaps.values[gaps.starts[variable] : gaps.starts[variable + 1]]:
                    rows[n_unknown] = row
                    n_unknown += not is_unknown[row]
                    is_unknown[row] = True
        end = n_unknown
        for row in patterns.rows.values[patterns.rows.starts[i] : patterns.rows.starts[i + 1]]:
            rows[end] = row
            end += not is_unknown[row]  # a row may use a mined pattern without holding all of it
        for row in rows[:n_unknown]:
            is_unknown[row] = False
        table, known = patterns.tables[i], judge.within[0]
        verdicts[pick] = not n_unknown or matters_without(
            judge, rows[n_unknown:end], table, rows[:n_unknown]
        )
        if n_unknown and verdicts[pick]:
            known_p = log_p(judge.calculator, known, np.int64(known.positives), judge.level)
            table.odds_ratio, table.log_p = known.odds_ratio, max(table.log_p, known_p)
