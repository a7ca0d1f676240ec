import pytest

from tests.workflow.pipeline import SMALL, run


@pytest.fixture(scope="session")
def small_run(tmp_path_factory):
    """The folder of an undisturbed run on two cores."""
    folder = tmp_path_factory.mktemp("small run")
    run(folder, SMALL, "--cores", "2")
    return folder
