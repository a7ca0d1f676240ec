from math import comb

import pandas as pd
import pytest

from patternsieve.core.report.claims import judge
from patternsieve.core.report.figures import chance_overlap

CLAIM = {
    "section": "1",
    "claim": "",
    "method": "binaps-paper",
    "default": "binaps",
    "measure": "value",
}
FASTER = {"measure": "seconds", "below": ["slim"], "at": ["dataset"]}


def runs(*rows):
    base = {"dataset": "a", "title": "A", "status": "finished", "hardware": "CPU", "reason": None}
    return pd.DataFrame([base | row | {"seconds": row.get("value")} for row in rows])


PAPER, DEFAULT = {"method": "binaps-paper", "value": 0.3}, {"method": "binaps", "value": 1.0}
STOPPED = {"status": "time limit", "reason": "stopped", "value": None}


@pytest.mark.parametrize(
    ("test", "table", "verdict"),
    [
        ({"between": [0.2, 0.4]}, runs(PAPER, DEFAULT), "reproduced"),
        ({"between": [0.7, 1]}, runs(PAPER, DEFAULT), "not reproduced"),
        ({}, runs(PAPER), "no published value"),
        ({"incomparable": "other hardware"}, runs(PAPER), "not comparable"),
        ({"between": [0, 1]}, None, "not run at this scale"),
        ({"between": [0, 1]}, runs(PAPER | STOPPED, DEFAULT), "not run at this scale"),
        ({"between": [0, 1], "where": {"dataset": "b"}}, runs(PAPER), "not run at this scale"),
        (
            {"between": [0, 1], "where": {"dataset": "b"}, "instead": {"dataset": "a"}},
            runs(PAPER),
            "not comparable",
        ),
        (FASTER, runs(PAPER, {"method": "slim", "value": 2}), "reproduced"),
        (FASTER, runs(PAPER, {"method": "slim", "value": 0.1}), "not reproduced"),
        (FASTER, runs(PAPER, {"method": "slim"} | STOPPED), "reproduced"),
        (FASTER, runs(PAPER, {"method": "slim", "value": 2, "hardware": "GPU"}), "not comparable"),
        (FASTER, runs(PAPER), "not run at this scale"),
    ],
)
def test_the_verdict_follows_from_the_papers_preset(test, table, verdict):
    assert judge(CLAIM | test, table)["verdict"] == verdict


def test_the_default_is_shown_beside_it():
    row = judge(CLAIM, runs(PAPER, DEFAULT))
    assert (row["ours"], row["default"]) == ("0.3", "1")


def test_the_calculation_of_a2_equals_exact_arithmetic():
    def tail(overlap):
        return sum(comb(50, i) * comb(950, 50 - i) for i in range(overlap, 51)) / comb(1000, 50)

    row = chance_overlap.tabulate([]).set_index("overlap").loc[8]
    assert row["bound"] == pytest.approx(99 * tail(8))
    assert round(row["bound"], 3) == 0.233  # as published
    least = row["least_overlap"]
    assert tail(least) < 0.01 < tail(least - 1)
