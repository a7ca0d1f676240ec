"""The pipeline from a built wheel, away from the checkout."""

import os
import site
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement

from tests.workflow.pipeline import HOME


def test_the_conda_environment_and_the_constraints_follow_the_packages_list():
    project = tomllib.loads((HOME / "pyproject.toml").read_text())["project"]
    pins = yaml.safe_load((HOME / "envs/patternsieve.yaml").read_text())["dependencies"][-1]["pip"]
    constraints = (HOME / "constraints.txt").read_text().splitlines()
    for wanted, pin in zip(map(Requirement, project["dependencies"]), pins, strict=True):
        name, version = pin.split("==")
        assert (name, version in wanted.specifier, pin in constraints) == (wanted.name, True, True)


@pytest.mark.system
def test_a_wheel_runs_in_an_empty_folder_and_is_left_untouched(tmp_path):
    installation, work = tmp_path / "installation", tmp_path / "work"
    subprocess.run([sys.executable, "-m", "venv", installation], check=True)
    subprocess.run([installation / "bin/pip", "install", "--quiet", "--no-deps", HOME], check=True)
    # The dependencies are borrowed, which saves minutes. They come after the wheel on the path.
    (libraries,) = installation.glob("lib/*/site-packages")
    (libraries / "borrowed.pth").write_text(site.getsitepackages()[0])

    def contents():
        return {path: path.stat().st_mtime_ns for path in installation.rglob("*")}

    before, environment = contents(), {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    work.mkdir()
    for arguments in (["toy_network"], ["--dry-run", "--configfile", "config/laptop.yaml"]):
        program = [installation / "bin/patternsieve", "run", "--cores", "2", *arguments]
        subprocess.run(program, cwd=work, env=environment, check=True)
    assert (work / "results/figures/toy_network.png").exists()
    assert contents() == before
