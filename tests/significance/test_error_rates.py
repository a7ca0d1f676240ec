"""Are the permutations fair, and is the error what was promised? All data here is simulated."""

from math import comb

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from patternsieve.core.data.simulated_graphs import simulated_graphs
from patternsieve.core.significance.calibration import family_wise_error
from patternsieve.core.significance.estimator import WestfallYoung
from tests.significance import naive

ALPHA, N_TRIALS = 0.2, 250
TOLERANCE = 3 * (ALPHA * (1 - ALPHA) / N_TRIALS) ** 0.5


def error_rate(data, rates, covariates=None, n_trials=N_TRIALS, **settings):
    """Fresh labels from numpy, and fresh permutations, in each trial."""
    random = np.random.default_rng(0)
    fits = (
        WestfallYoung(ALPHA, 99, n_jobs=1, random_state=trial, **settings).fit(
            data, random.random(len(data)) < rates, covariates
        )
        for trial in range(n_trials)
    )
    return np.mean([test.n_significant_ > 0 for test in fits])


@pytest.mark.parametrize("n_positive", [1, 3, 4, 6])
def test_every_arrangement_is_equally_likely(n_positive):
    drawn = naive.permutations(np.arange(8) < n_positive, 4000)
    assert (drawn.sum(axis=1) == n_positive).all()
    counts = np.unique(drawn, axis=0, return_counts=True)[1]
    assert len(counts) == comb(8, n_positive)
    assert stats.chisquare(counts).pvalue > 1e-3


def test_permutations_stay_in_their_strata_and_favour_no_row():
    strata = (np.arange(3000) % 3).astype(np.int32)
    labels = np.random.default_rng(0).random(3000) < np.array([0.03, 0.4, 0.9])[strata]
    drawn = naive.permutations(labels, 1024, strata=strata)
    for stratum in range(3):
        inside, rate = drawn[:, strata == stratum], labels[strata == stratum].mean()
        assert (inside.mean(axis=1) == rate).all()
        spread = inside.mean(axis=0).var() / (rate * (1 - rate) / 1024)
        assert spread == pytest.approx(1, abs=0.15)
    assert (naive.permutations(labels, 100, strata=strata) == drawn[:100]).all()


def test_itemsets():
    data = np.random.default_rng(1).random((200, 10)) < 0.4
    assert error_rate(data, 0.3) == pytest.approx(ALPHA, abs=TOLERANCE)


def test_subgraphs():
    assert error_rate(simulated_graphs(100), 0.4, max_size=3) == pytest.approx(ALPHA, abs=TOLERANCE)


def test_a_confounded_label_needs_its_covariate():
    site = np.arange(400) % 2
    data = np.random.default_rng(2).random((400, 8)) < 0.25 + 0.4 * site[:, None]
    rates = 0.25 + 0.5 * site
    assert error_rate(data, rates, site) == pytest.approx(ALPHA, abs=TOLERANCE)
    assert error_rate(data, rates, n_trials=20) == 1


def test_numeric_covariates_are_grouped_together():
    random = np.random.default_rng(3)
    origin = np.arange(900) % 3
    components = random.normal(size=(900, 6))
    components[:, :2] += 12 * np.eye(3)[origin, :2]
    data = random.random((900, 6)) < 0.2 + 0.25 * origin[:, None]
    rates = 0.2 + 0.3 * origin
    assert error_rate(data, rates, pd.DataFrame(components), n_trials=40) < 2 * ALPHA
    assert error_rate(data, rates, n_trials=5) == 1


def test_one_confounder_among_many_numeric_covariates():
    random = np.random.default_rng(4)
    components = random.normal(size=(3000, 10))
    rates = stats.norm.cdf(0.7 * components[:, 0])
    data = random.random((3000, 3)) < rates[:, None]
    assert error_rate(data, rates, components, n_trials=20) < 2 * ALPHA


def test_numeric_covariates_that_confound_only_together():
    random = np.random.default_rng(6)
    components = random.normal(size=(1500, 2))
    components[:5, 0] = 1e6  # slips of the pen
    exposed = (components[:, 0] > 0) ^ (components[:, 1] > 0)
    data = random.random((1500, 3)) < 0.2 + 0.3 * exposed[:, None]
    assert error_rate(data, 0.2 + 0.4 * exposed, components, n_trials=20) <= 2 * ALPHA


def test_tarone_with_rare_patterns_in_unbalanced_strata():
    data = np.random.default_rng(5).random((400, 60)) < 0.04
    assert error_rate(data, 0.05, np.arange(400) % 8, 30, correction="tarone") <= ALPHA


@pytest.mark.parametrize("seed", range(3))
def test_only_what_was_planted_improves(seed):
    random = np.random.default_rng(seed)
    data = random.random((3000, 25)) < 0.3
    for planted in [(4,), (4, 9)]:
        labels = random.random(3000) < np.where(naive.rows_of(data, planted), 0.8, 0.2)
        found = WestfallYoung(n_permutations=999, n_jobs=1).fit(data, labels).patterns_
        marked = found["pattern"][found["improves"]]
        assert len(found) > 100
        assert planted in set(marked)
        assert all(set(pattern) <= set(planted) for pattern in marked)


def test_family_wise_error_counts_the_permutations_below_each_threshold():
    data, labels = naive.random_data(4, n_rows=80, n_items=7)
    thresholds = [0.01, 0.0003, 0.05]
    minima = naive.minima(naive.itemsets(data).values(), naive.permutations(labels, 700, seed=1))
    expected = [(minima < threshold).mean() for threshold in thresholds]
    assert family_wise_error(data, labels, thresholds, 700).tolist() == expected
    assert expected[1] < expected[0] < expected[2]
