"""Whatever stops a run, the documented rerun ends with the results of an undisturbed one."""

import random
import shutil
import subprocess
from contextlib import suppress

import psutil
import pytest

from tests.workflow.pipeline import SMALL, command, findings, run

pytestmark = [pytest.mark.system, pytest.mark.xdist_group("pipeline")]


def test_twenty_kills_at_random_moments(small_run, tmp_path):
    chance, clean, kills = random.Random(0), findings(small_run), 0
    while kills < 20:
        arguments = command(tmp_path, SMALL, "--cores", "2")
        snakemake = psutil.Popen(arguments, cwd=tmp_path, stderr=subprocess.DEVNULL)
        try:
            assert snakemake.wait(chance.uniform(1.5, 6)) == 0
        except psutil.TimeoutExpired:
            kills += 1
            jobs = snakemake.children(recursive=True)
            victims = chance.choice([[snakemake], [snakemake, *jobs], jobs[-1:] or [snakemake]])
            for victim in victims:
                with suppress(psutil.NoSuchProcess):
                    victim.kill()
            if snakemake not in victims:  # it notices, and would go on with the other jobs
                with suppress(psutil.TimeoutExpired):
                    snakemake.wait(1)
                with suppress(psutil.NoSuchProcess):
                    snakemake.kill()
            snakemake.wait()
            # Any table that exists is whole.
            for path in (tmp_path / "results").glob("patterns/*/[!.]*.tsv"):
                assert path.read_text() == clean[str(path.relative_to(tmp_path / "results"))]
            run(tmp_path, SMALL, "--unlock")
        else:
            assert findings(tmp_path) == clean
            shutil.rmtree(tmp_path / "results")
    run(tmp_path, SMALL, "--cores", "2")
    assert findings(tmp_path) == clean


def test_a_full_disk(small_run, tmp_path):
    results = tmp_path / "results"
    results.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200k", "tmpfs", results]).returncode:
        pytest.skip("this machine does not let us mount a small disk")
    try:
        assert "No space left" in run(tmp_path, SMALL, "--cores", "2", succeeds=False)
        subprocess.run(["mount", "-o", "remount,size=50m", results], check=True)
        run(tmp_path, SMALL, "--cores", "2")
        assert findings(tmp_path) == findings(small_run)
    finally:
        subprocess.run(["umount", "--lazy", results], check=True)
