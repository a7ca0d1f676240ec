"""Share a range of independent jobs among threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from types import TracebackType
from typing import Self


class Threads:
    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._pool.shutdown(cancel_futures=True)  # so that Ctrl-C waits for one piece at most

    def split(self, work: Callable[[int, int], None], n_jobs: int, n_pieces: int) -> None:
        """Call work(first, last) on even pieces of range(n_jobs)."""
        n_pieces = max(min(n_pieces, n_jobs), 1)
        pieces = pairwise(n_jobs * piece // n_pieces for piece in range(n_pieces + 1))
        run = map if 1 in (self.count, n_pieces) else self._pool.map
        list(run(lambda piece: work(*piece), pieces))
