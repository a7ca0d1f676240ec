import re
import tempfile
from pathlib import Path

import pytest
import yaml

from tests.workflow.pipeline import SMALL, findings, run
from tests.workflow.slurm import one_node_slurm, output

pytestmark = [pytest.mark.system, pytest.mark.xdist_group("pipeline")]

SLURM = [
    *("--profile", "workflow/profiles/slurm"),
    # The test cluster keeps no accounts, and nobody minds being asked often.
    *("--slurm-status-command", "squeue"),
    *("--slurm-init-seconds-before-status-checks", "1"),
    *("--seconds-between-status-checks", "1"),
]


@pytest.fixture
def cluster():
    # Not under pytest's folder, whose path can be too long for a socket.
    with tempfile.TemporaryDirectory() as folder, one_node_slurm(Path(folder)) as environment:
        yield environment


def submitted(cluster):
    lines = output(cluster, "scontrol", "show", "jobs", "--oneliner").splitlines()
    return [dict(re.findall(r"(\S+?)=(\S*)", line)) for line in lines]


def test_slurm_gives_the_local_results_and_only_training_asks_for_a_gpu(
    cluster, small_run, tmp_path
):
    site = {"slurm": {"cpu_partition": "cpu", "gpu_partition": "gpu", "max_minutes": 600}}
    (tmp_path / "site.yaml").write_text(yaml.safe_dump(site))
    run(tmp_path, SMALL, *SLURM, env=cluster)
    assert findings(tmp_path) == findings(small_run)
    assert "Nothing to be done" in run(tmp_path, SMALL, *SLURM, env=cluster)

    jobs = submitted(cluster)
    assert {job["JobState"] for job in jobs} <= {"COMPLETED", "COMPLETING"}
    assert {job["Partition"] for job in jobs} == {"cpu"}
    assert not any("TresPerJob" in job for job in jobs)
    fits = [job for job in jobs if re.match(r"rule_(mine|significant)", job["Comment"])]
    assert len(fits) == 4
    assert {job["CPUs/Task"] for job in fits} == {"2"}
    assert all(job["TimeLimit"] != "UNLIMITED" and job["MinMemoryNode"] != "0" for job in jobs)

    # The node's GPU is a mere file, so a job that insists on one is scheduled and then fails.
    config = SMALL | {
        "real": SMALL["real"] | {"settings": {"endgames": {"binaps": {"device": "cuda"}}}}
    }
    target = "results/patterns/endgames/binaps.tsv"
    run(tmp_path, config, target, *SLURM, "--retries", "1", env=cluster, succeeds=False)
    assert (
        "'cuda' was asked for" in (tmp_path / "results/logs/mine/endgames/binaps.log").read_text()
    )
    first, retry = submitted(cluster)[len(jobs) :]
    for job in (first, retry):
        assert job["Partition"] == "gpu"
        assert re.fullmatch(r"gres[:/]gpu:1", job["TresPerJob"])
    assert int(retry["MinMemoryNode"][:-1]) == 2 * int(first["MinMemoryNode"][:-1])
    assert retry["TimeLimit"] > first["TimeLimit"]
