"""Local search on description length."""

import math
from queue import SimpleQueue

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from patternsieve.core.data.transactions import Transactions
from patternsieve.core.progress import progress_bar
from patternsieve.core.refinement.assignment import Assignment, assign
from patternsieve.core.refinement.columns import Columns, Counts, Positions, columns_of
from patternsieve.core.refinement.model import Model
from patternsieve.core.refinement.moves import NOTHING, Plan, try_moves
from patternsieve.core.refinement.partners import best_partners, leftovers
from patternsieve.core.refinement.threads import Threads
from patternsieve.core.refinement.window import DRAFTS, new_window, read_draft, write_counts

BATCH = 64
LEAST_GAIN = 0.01
TOLERANCE = 1e-4
MAX_ROUNDS = 50
RESTARTS = 3
PARTNERS = 2
NEIGHBOURS = 2
DEBUG = False


def refine(
    data: Transactions, itemsets: list[NDArray[np.integer]], n_threads: int
) -> list[Positions]:
    columns = columns_of(data)
    with Threads(n_threads) as threads:
        return _descend(columns, itemsets, threads)[1]


def _descend(columns, itemsets, threads):
    best = (math.inf, [])
    assignment = assign(columns, itemsets)
    for _ in range(RESTARTS):
        search = _Search(assignment.model, threads)
        search.run()
        inner = search.model.length()
        assignment = assign(columns, [p.items for p in search.model.patterns.values()])
        length = assignment.length()
        if DEBUG:
            print(
                "canonical", inner / search.empty, length / search.empty, len(assignment.itemsets)
            )
        best = min(best, (length, assignment.itemsets), key=lambda pair: pair[0])
        if length - inner < TOLERANCE * length:
            break
    return best


class _Search:
    def __init__(self, model: Model, threads: Threads) -> None:
        self.model, self.threads = model, threads
        self.room = 0
        self.empty = Model(model.columns).length()

    def run(self) -> None:
        length = self.model.length()
        for _ in range(MAX_ROUNDS):
            saved = self.apply(self.single_moves(Plan.REFIT))
            saved += self.apply(self.single_moves(Plan.DROP))
            saved += self.apply(self.row_moves())
            saved += self.apply(self.item_moves())
            length -= saved
            if DEBUG:
                print(" round", round(length / self.empty, 5), len(self.model.patterns))
            if saved < TOLERANCE * length:
                break

    def single_moves(self, plan):
        return [(plan, number, NOTHING) for number in self.model.patterns]

    def row_moves(self):
        model = self.model
        n_items = len(model.columns.frequency)
        parts = np.concatenate([~np.arange(n_items), np.fromiter(model.patterns, int)])
        budget = 2e7 + 8 * len(model.columns.row_items)
        pairs = best_partners(
            leftovers(model), PARTNERS, math.log2(n_items) + 6, budget, self.threads
        )
        moves = []
        for a, b in parts[pairs].tolist():
            moves.append((Plan.JOIN, a, b))
            if a >= 0:
                moves.append((Plan.UNION, a, b))
        return moves

    def item_moves(self):
        model = self.model
        if not model.patterns:
            return []
        itemsets = [p.items for p in model.patterns.values()]
        starts = np.cumsum([0, *map(len, itemsets)], dtype=np.int32)
        matrix = sparse.csc_array(
            (np.ones(starts[-1], bool), np.concatenate(itemsets), starts),
            (len(model.columns.frequency), len(itemsets)),
        )
        pairs = best_partners(matrix, NEIGHBOURS, 0.0, 2e7, self.threads)
        moves = []
        for a, b in np.fromiter(model.patterns, int)[pairs].tolist():
            moves += [(Plan.UNION, a, b), (Plan.FACTOR, a, b), (Plan.JOIN, a, b)]
            moves += [
                (plan, *pair)
                for plan in (Plan.ABSORB, Plan.DIFFERENCE)
                for pair in ((a, b), (b, a))
            ]
        return moves

    def apply(self, moves) -> float:
        saved = 0.0
        for first in range(0, len(moves), BATCH):
            batch = [move for move in moves[first : first + BATCH] if self.is_open(move)]
            if not batch:
                continue
            gains = self.gains(np.array(batch))
            for index in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > LEAST_GAIN)]:
                if self.is_open(batch[index]):
                    saved += self.commit(batch[index])
        return saved

    def is_open(self, move) -> bool:
        live = self.model.patterns
        return (move[1] < 0 or move[1] in live) and (move[2] < 0 or move[2] in live)

    def make_room(self):
        if self.room < 2 * self.model.longest + 2:
            self.room = 4 * self.model.longest + 64
            self.windows = SimpleQueue()
            for _ in range(self.threads.count):
                self.windows.put(new_window(self.model.columns, self.room))

    def gains(self, moves):
        self.make_room()
        gains = np.empty(len(moves))

        def work(first, last):
            window = self.windows.get()
            try_moves(
                self.model.columns, self.model.cover, window, moves[first:last], gains[first:last]
            )
            self.windows.put(window)

        self.threads.split(work, len(moves), self.threads.count)
        return gains

    def commit(self, move) -> float:
        self.make_room()
        model, window, gain = self.model, self.windows.get(), np.empty(1)
        self.windows.put(window)
        try_moves(model.columns, model.cover, window, np.array([move]), gain)
        if gain[0] <= LEAST_GAIN:
            return 0.0
        for part in move[1:]:
            if part >= 0:
                model.remove(part)
        for draft in range(DRAFTS):
            pattern = read_draft(window, draft)
            if len(pattern.items):
                model.add(pattern)
        write_counts(window, model)
        return gain[0]
