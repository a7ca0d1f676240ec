"""Make the moves that shorten a model's description, until none helps."""

import math
from collections.abc import Iterable
from itertools import starmap

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from patternsieve.core.kernels.crew import Crew
from patternsieve.core.refinement.columns import Counts
from patternsieve.core.refinement.model import Change, Model
from patternsieve.core.refinement.moves import NOTHING, Plan, try_moves
from patternsieve.core.refinement.proposals import (
    Move,
    on_each_pattern,
    on_shared_items,
    on_shared_rows,
    replaceable,
    similar_patterns,
)
from patternsieve.core.refinement.window import Window, new_window, read_change

BATCH, MOVES_PER_CALL = 64, 8
LEAST_GAIN = 0.01  # bits: above any rounding error
TOLERANCE = 2e-3  # of all the bits that the patterns save


class Descent:
    """A local search that changes its model in place.

    Threads try a batch of moves on the model as it stands. Those that gain are then tried again
    and made, one by one and best first, so the result does not depend on the number of threads.
    """

    def __init__(self, model: Model, rng: np.random.Generator, crew: Crew, bar: tqdm) -> None:
        self.model, self.rng, self.crew, self.bar = model, rng, crew, bar
        self._tried: set[tuple[int, ...]] = set()
        self._windows: list[Window] = []
        self._room = 0

    def run(self) -> int:
        """Go on until a round saves next to nothing. Return the number of rounds."""
        model, rounds = self.model, 0
        saved = Model(model.columns).length() - model.length()
        while True:
            gain = self._try(on_each_pattern(model, Plan.REFIT))
            gain += self._try(on_each_pattern(model, Plan.SPLIT))
            gain += self._try(on_shared_rows(model, self.rng, self.crew))
            gain += self._try(on_shared_items(similar_patterns(model, self.rng, self.crew)))
            heirs = replaceable(model, similar_patterns(model, self.rng, self.crew))
            gain += sum(starmap(self._dissolve, heirs.items()))
            saved, rounds = saved + gain, rounds + 1
            if gain <= TOLERANCE * abs(saved):
                return rounds

    def _try(self, proposed: Iterable[Move]) -> float:
        """Make the moves that gain. Return the bits saved."""
        moves = [move for move in proposed if move[0] == Plan.REFIT or self._is_new(move)]
        saved = 0.0
        for first in range(0, len(moves), BATCH):
            batch = list(filter(self._is_open, moves[first : first + BATCH]))
            gains = self._gains(np.array(batch, np.int64).reshape(-1, 3))
            for index in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > LEAST_GAIN)]:
                saved += sum(gain for gain, _ in self._make(batch[index]))
            self.bar.set_postfix_str(f"{len(self.model.patterns):,} patterns", refresh=False)
            self.bar.update(len(batch))
        return saved

    def _dissolve(self, number: int, heirs: list[int]) -> float:
        """Drop a pattern and let its heirs take its rows; undo it all unless that saves bits."""
        drop = (Plan.DROP, number, NOTHING)
        if not self._is_open(drop) or not self._is_new((*drop, *sorted(heirs))):
            return 0.0
        made = self._make(drop, least_gain=-math.inf)
        for heir in heirs:
            made += self._make((Plan.REFIT, heir, NOTHING))
        saved = sum(gain for gain, _ in made)
        if saved > LEAST_GAIN:
            return saved
        for _, undo in reversed(made):
            self.model.apply(undo)
        return 0.0

    def _is_new(self, move: tuple[int, ...]) -> bool:
        """A move that failed seldom succeeds later, unless one of its parts has changed."""
        covered = self.model.cover.covered
        key = (*move, *(covered.item(~part, 0) for part in move[1:] if NOTHING < part < 0))
        is_new = key not in self._tried
        self._tried.add(key)
        return is_new

    def _is_open(self, move: Move) -> bool:
        _, a, b = move
        return (a < 0 or a in self.model.patterns) and (b < 0 or b in self.model.patterns)

    def _gains(self, moves: Counts) -> NDArray[np.float64]:
        model, windows, gains = self.model, self._roomy_windows(), np.empty(len(moves))

        def try_some(first: int, thread: int) -> None:
            some = slice(first, first + MOVES_PER_CALL)
            try_moves(model.columns, model.cover, windows[thread], moves[some], gains[some])

        self.crew.map(try_some, range(0, len(moves), MOVES_PER_CALL), self.crew.size)
        return gains

    def _make(self, move: Move, least_gain: float = LEAST_GAIN) -> list[tuple[float, Change]]:
        """Make the move if it gains. Return [(its gain, the change that undoes it)], or []."""
        if not self._is_open(move):
            return []
        model, window, gain = self.model, self._roomy_windows()[0], np.empty(1)
        try_moves(model.columns, model.cover, window, np.array([move], np.int64), gain)
        if gain[0] <= least_gain:
            return []
        return [(gain.item(), model.apply(read_change(window, list(move[1:]), model.next_number)))]

    def _roomy_windows(self) -> list[Window]:
        """One for each thread that a batch can occupy, with slots for any two parts."""
        if self._room < 2 * self.model.longest + 2:
            self._room = 4 * self.model.longest + 64
            count = min(self.crew.size, BATCH // MOVES_PER_CALL)
            self._windows = [new_window(self.model.columns, self._room) for _ in range(count)]
        return self._windows
