import os
import time
from concurrent.futures.process import BrokenProcessPool
from functools import partial

import psutil
import pytest

from patternsieve.core.experiments.supervisor import Limits, OverLimit, Supervisor

# The child imports each task by name, so they are the standard library's.
HOARD = "import time; hoard = b'x' * 600_000_000; time.sleep(60)"
REFUSE = "from patternsieve import LimitError; raise LimitError('too wide')"


@pytest.mark.parametrize(
    ("limits", "task", "status"),
    [
        (Limits(seconds=0.3), partial(time.sleep, 60), "time limit"),
        (Limits(seconds=30), partial(exec, REFUSE), "refused"),
        (Limits(), partial(exec, REFUSE), "refused"),
    ],
)
def test_a_limit_is_recorded_and_the_next_task_runs(limits, task, status):
    with Supervisor(os.getpid, limits) as supervisor:
        with pytest.raises(OverLimit) as stopped:
            supervisor.run(task)
        assert stopped.value.record["status"] == status
        assert supervisor.run(abs, -2) == 2


def test_memory_is_limited():
    # A fork starts smaller than its parent, whose libraries it has not yet touched.
    with Supervisor(os.getpid, Limits(seconds=30)) as supervisor:
        idle_mb = psutil.Process(supervisor.run(os.getpid)).memory_info().rss / 1e6
    with Supervisor(os.getpid, Limits(memory_mb=idle_mb + 300)) as supervisor:
        assert supervisor.run(time.sleep, 0.3) is None
        with pytest.raises(OverLimit, match="memory limit"):
            supervisor.run(exec, HOARD)


@pytest.mark.parametrize(
    ("task", "error"),
    [(partial(os._exit, 139), BrokenProcessPool), (partial(divmod, 1, 0), ZeroDivisionError)],
)
def test_a_crash_is_no_limit(task, error):
    with Supervisor(os.getpid, Limits(seconds=30)) as supervisor, pytest.raises(error):
        supervisor.run(task)


def test_setting_up_does_not_count_against_the_limit():
    with Supervisor(partial(time.sleep, 1.5), Limits(seconds=1)) as supervisor:
        assert supervisor.run(os.getpid) != os.getpid()
