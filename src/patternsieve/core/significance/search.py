"""Run walks over a space of patterns: on threads, with progress, and within a limit of time."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import TypeVar

from numba.core import event

from patternsieve.core.errors import LimitError
from patternsieve.core.progress import progress_bar
from patternsieve.core.significance.bound import Reach, new_bound
from patternsieve.core.significance.sample import Sample
from patternsieve.core.significance.space import Batch, PatternSpace

logger = logging.getLogger(__name__)

_COMPILER = "numba:compiler_lock"
_PATIENCE_SECONDS = 20  # after which the advice is given, rather than only at the time limit
Task = TypeVar("Task")
Result = TypeVar("Result")


class Cutoff:
    """A log p-value that only falls, and the bound that keeps patterns within reach of it."""

    def __init__(self, search: "Search", level: float = 0.0) -> None:
        self._reach = search.reach
        self.bound = new_bound(search.sample)
        self.level = math.inf
        self.lock = threading.Lock()  # held by whoever lowers it from a thread
        self.lower(level)

    def lower(self, level: float) -> None:
        if level < self.level:
            self.level = float(level)
            self._reach.tighten(self.bound, self.level)


class Search:
    """What the passes of one fit share."""

    def __init__(
        self,
        space: PatternSpace,
        sample: Sample,
        n_threads: int,
        time_limit: float | None = None,
        advice: str = "",
    ) -> None:
        self.space, self.sample, self.n_threads = space, sample, n_threads
        self.reach = Reach(sample)
        self.advice = advice  # what would make the search smaller
        self.n_visited = 0
        self._bar = progress_bar("Searching", unit=" patterns", unit_scale=True)
        self._bar_lock = threading.Lock()
        self._time_limit, self._started = time_limit, time.monotonic()
        self._has_advised = not advice
        # Compiling does not count: a first run must not fail where a second would not.
        self._compiling = event.TimingListener()
        self._failure: BaseException | None = None

    def __enter__(self) -> "Search":
        event.register(_COMPILER, self._compiling)
        return self

    def __exit__(self, *_: object) -> None:
        event.unregister(_COMPILER, self._compiling)
        self._bar.close()

    def walk(
        self, cutoff: Cutoff, visit: Callable[[Iterator[Batch]], None], n_threads: int | None = None
    ) -> None:
        """Call `visit` once in each thread, with that thread's share of the patterns."""
        walkers = self.space.walkers(cutoff.bound, n_threads or self.n_threads)
        self.map(visit, [self._watched(walker, cutoff) for walker in walkers])

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
        """Run tasks on the threads. One failure, or Ctrl-C, ends the others at their next check."""

        def checked(task: Task) -> Result:
            try:
                self.check()
                return work(task)
            except BaseException as failure:
                self._failure = self._failure or failure
                raise

        tasks = list(tasks)
        if self.n_threads == 1 or len(tasks) == 1:
            return list(map(checked, tasks))
        with ThreadPoolExecutor(self.n_threads) as pool:
            try:
                return list(pool.map(checked, tasks))
            except BaseException as failure:
                self._failure = self._failure or failure
        raise self._failure

    def check(self) -> None:
        if self._failure:
            raise CancelledError
        if self._time_limit and self._seconds() > self._time_limit:
            raise LimitError(
                f"the search was unfinished at its time_limit of {self._time_limit:g} seconds, "
                f"after {self.n_visited:,} patterns; {self.advice}, or raise time_limit"
            )

    def _seconds(self) -> float:
        compiling = self._compiling.duration if self._compiling.done else 0
        return time.monotonic() - self._started - compiling

    def _watched(self, walker: Iterator[Batch], cutoff: Cutoff) -> Iterator[Batch]:
        for batch in walker:
            self.check()
            if len(batch.sizes):
                yield batch
            with self._bar_lock:
                self.n_visited += len(batch.sizes)
                status = f"minimum support {cutoff.bound.min_support[0]:,}"
                self._bar.set_postfix_str(status, refresh=False)
                self._bar.update(len(batch.sizes))
                if not self._has_advised and self._seconds() > _PATIENCE_SECONDS:
                    self._has_advised = True
                    self._bar.clear()
                    logger.warning("Still searching. For a quicker answer, %s.", self.advice)
