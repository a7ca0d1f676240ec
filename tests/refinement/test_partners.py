import numpy as np
import pytest
from scipy import sparse
from scipy.stats import entropy

from patternsieve.core.kernels.crew import Crew
from patternsieve.core.refinement import partners
from patternsieve.core.refinement.partners import surprising_pairs


def pairs_of(data, evidence, threads=1):
    with Crew(threads) as crew:
        found = surprising_pairs(sparse.csc_array(data), evidence, np.random.default_rng(0), crew)
    return list(map(tuple, found.tolist()))


def test_counting_finds_the_best_partners_that_a_table_of_all_pairs_would():
    rng = np.random.default_rng(0)
    data = rng.random((500, 30)) < rng.uniform(0.05, 0.6, 30)
    expected = set()
    for column in range(30):
        inside, rate = data[data[:, column]].mean(axis=0), data.mean(axis=0)
        bits = data[:, column].sum() * entropy([inside, 1 - inside], [rate, 1 - rate], base=2)
        bits[(inside <= rate) | (np.arange(30) == column)] = 0
        best = np.argsort(-bits)[: partners.PARTNERS]
        expected |= {tuple(sorted((column, other))) for other in best if bits[other] > 1}
    assert len(expected) > 10
    assert sorted(pairs_of(data, 1.0)) == sorted(expected)


@pytest.mark.parametrize("threads", [1, 3])
def test_sketches_find_the_twins_among_many_columns(monkeypatch, threads):
    monkeypatch.setattr(partners, "WIDE_STEPS_PER_ONE", -np.inf)
    rng = np.random.default_rng(0)
    data = rng.random((600, 6000)) < 0.05
    data[:, 100:110] = False
    data[:, -50:] = data[:, :50] ^ (rng.random((600, 50)) < 0.01)
    assert sorted(pairs_of(data, 40.0, threads)) == [(twin, 5950 + twin) for twin in range(50)]
