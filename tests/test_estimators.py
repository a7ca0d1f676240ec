"""What every estimator promises, as a user of scikit-learn meets it."""

import pickle

import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import patternsieve as ps
from patternsieve.core.data.builtin import endgames
from patternsieve.core.data.synthetic import planted
from patternsieve.core.methods import METHODS, MINERS


def test_the_endgames_are_those_of_the_rules():
    boards, outcomes = endgames()
    assert boards.shape == (958, 27)
    assert (outcomes == "x wins").sum() == 626


def test_every_public_name_exists():
    assert all(getattr(ps, name).__name__ == name for name in ps.__all__)


@pytest.mark.parametrize("method", METHODS)
def test_a_clone_and_a_pickle_give_the_same_patterns(method):
    settings = {} if method in MINERS else {"n_permutations": 100}
    data, labels = endgames() if settings else (planted(600, 6).data, None)
    fitted = METHODS[method].build(**settings).fit(data, labels)
    assert len(fitted.patterns_) > 0
    for twin in (clone(fitted).fit(data, labels), pickle.loads(pickle.dumps(fitted))):
        pd.testing.assert_frame_equal(twin.patterns_, fitted.patterns_)


@pytest.mark.parametrize("miner", [ps.BinaPs, ps.Search, ps.Asso, ps.Slim, ps.Desc])
def test_patterns_are_features_in_a_pipeline(miner):
    data, truth = planted(1500, 6)
    label = data.matrix[:, list(max(truth, key=len))].toarray().all(axis=1)
    pipeline = make_pipeline(miner(), LogisticRegression(C=100))
    assert cross_val_score(pipeline, data, label, cv=2, scoring="roc_auc").min() > 0.95
