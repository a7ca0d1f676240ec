from pathlib import Path

import pytest
from hypothesis import settings

# Seeded, and without a deadline because the first example compiles kernels.
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and reference values beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the real data in ../shared, which is absent")
    return folder


def pytest_addoption(parser):
    parser.addoption("--system", action="store_true", help="also run the tests marked `system`")


def pytest_runtest_setup(item):
    if item.get_closest_marker("system") and not item.config.getoption("--system"):
        pytest.skip("starts daemons or a browser, or installs packages; run with --system")
