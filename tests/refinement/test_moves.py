import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patternsieve.core.data.transactions import Transactions
from patternsieve.core.refinement import model as models
from patternsieve.core.refinement.assignment import assign
from patternsieve.core.refinement.columns import columns_of
from patternsieve.core.refinement.moves import NOTHING, Plan, try_moves
from patternsieve.core.refinement.window import new_window, read_change
from tests.refinement import naive
from tests.refinement.cases import noisy_blocks


def naive_length(data, model):
    rows = np.arange(len(data))
    return naive.length(data, [(np.isin(rows, p.rows()), p.items) for p in model.patterns.values()])


@given(st.integers(0, 10**6), st.sampled_from([0, 10**6]))
def test_each_gain_is_the_change_in_length_and_can_be_undone(seed, tallied_columns):
    data, itemsets = noisy_blocks(seed)
    rng, columns = np.random.default_rng(seed), columns_of(Transactions(data))
    model, window, gain = assign(columns, itemsets).model, new_window(columns, 64), np.empty(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(models, "TALLIED_COLUMNS", tallied_columns)
        model._lay_out(0, 0)
    length = start = naive_length(data, model)
    undoing = []
    for plan in rng.permutation(list(Plan)):
        if len(model.patterns) < 2:
            break
        a, b = rng.choice(list(model.patterns), 2, replace=False).tolist()
        if plan in (Plan.REFIT, Plan.SPLIT, Plan.DROP):
            b = NOTHING
        elif plan == Plan.JOIN:
            b = ~int(rng.integers(data.shape[1]))
        try_moves(columns, model.cover, window, np.array([[plan, a, b]]), gain)
        if gain[0]:
            undoing.append(model.apply(read_change(window, [a, b], model.next_number)))
            length -= gain[0]
            assert naive_length(data, model) == pytest.approx(length)
            assert model.length() == pytest.approx(length)
    for change in reversed(undoing):
        model.apply(change)
    assert (model.length(), naive_length(data, model)) == pytest.approx((start, start))
