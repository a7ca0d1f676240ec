"""Make the moves that shorten a model's description, until none helps."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from patternsieve.core.refinement.columns import Counts
from patternsieve.core.refinement.model import Model
from patternsieve.core.refinement.moves import Plan, try_moves
from patternsieve.core.refinement.proposals import Move, proposals
from patternsieve.core.refinement.threads import Threads
from patternsieve.core.refinement.window import DRAFTS, Window, new_window, read_draft, write_counts

BATCH = 64
LEAST_GAIN = 0.01  # bits: above any rounding error
TOLERANCE = 1e-3  # of all the bits that the patterns save


class Descent:
    """Threads try a batch of moves on the model as it stands. Those that gain are then tried again
    and made, one by one and best first, so the result does not depend on the number of threads.
    """

    def __init__(self, model: Model, rng: np.random.Generator, threads: Threads, bar: tqdm) -> None:
        self.model, self.rng, self.threads, self.bar = model, rng, threads, bar
        self._tried: set[Move] = set()
        self._idle_windows: list[Window] = []
        self._room = 0

    def run(self) -> int:
        """Go on until a round saves next to nothing. Return the number of rounds."""
        saved, rounds = Model(self.model.columns).length() - self.model.length(), 0
        while True:
            gain = sum(map(self._apply, proposals(self.model, self.rng, self.threads)))
            saved, rounds = saved + gain, rounds + 1
            if gain <= TOLERANCE * abs(saved):
                return rounds

    def _apply(self, moves: list[Move]) -> float:
        # Any other move that failed on these very patterns seldom succeeds later.
        moves = [move for move in moves if move[0] == Plan.REFIT or move not in self._tried]
        self._tried.update(move for move in moves if max(move[1:]) >= 0)
        saved = 0.0
        for first in range(0, len(moves), BATCH):
            batch = list(filter(self._is_open, moves[first : first + BATCH]))
            gains = self._gains(np.array(batch, np.int64).reshape(-1, 3))
            for index in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > LEAST_GAIN)]:
                if self._is_open(batch[index]):
                    saved += self._make(batch[index])
            self.bar.set_postfix_str(f"{len(self.model.patterns):,} patterns", refresh=False)
            self.bar.update(len(batch))
        return saved

    def _is_open(self, move: Move) -> bool:
        _, a, b = move
        return (a < 0 or a in self.model.patterns) and (b < 0 or b in self.model.patterns)

    def _gains(self, moves: Counts) -> NDArray[np.float64]:
        model, gains = self.model, np.empty(len(moves))

        def try_some(first: int, last: int) -> None:
            with self._window() as window:
                try_moves(model.columns, model.cover, window, moves[first:last], gains[first:last])

        self._make_room()
        self.threads.split(try_some, len(moves), self.threads.count)
        return gains

    def _make(self, move: Move) -> float:
        model, gain = self.model, np.empty(1)
        self._make_room()
        with self._window() as window:
            try_moves(model.columns, model.cover, window, np.array([move], np.int64), gain)
            if gain[0] <= LEAST_GAIN:
                return 0.0
            for part in move[1:]:
                if part >= 0:
                    model.remove(part)
            for draft in range(DRAFTS):
                if window.members[draft, : window.state["n_slots"][0]].any():
                    model.add(read_draft(window, draft))
            write_counts(window, model)
        return gain.item()

    def _make_room(self) -> None:
        """Windows must have slots for any two parts."""
        if self._room < 2 * self.model.longest + 2:
            self._room = 4 * self.model.longest + 64
            self._idle_windows.clear()

    @contextmanager
    def _window(self) -> Iterator[Window]:
        try:
            window = self._idle_windows.pop()
        except IndexError:
            window = new_window(self.model.columns, self._room)
        yield window
        self._idle_windows.append(window)
