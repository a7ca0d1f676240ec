"""A set of patterns with the rows that use each, and the counts that give its length."""

from typing import NamedTuple

import numpy as np

from patternsieve.core.kernels.bits import Words
from patternsieve.core.refinement.columns import Columns, Counts, Positions
from patternsieve.core.refinement.lengths import entropy, pattern_length


class Pattern(NamedTuple):
    """Its items, and the rows that use it, stored as a column is."""

    items: Positions
    words: Positions
    bits: Words

    @property
    def usage(self) -> int:
        return int(np.bitwise_count(self.bits).sum())

    def rows(self) -> Positions:
        order = np.argsort(self.words, kind="stable")
        as_bytes = self.bits[order].astype("<u8", copy=False).view(np.uint8)
        places = np.flatnonzero(np.unpackbits(as_bytes, bitorder="little").view(bool))
        return (64 * self.words[order][places >> 6] + (places & 63)).astype(np.int32)


class Cover(NamedTuple):
    """The model, flat for kernels. A member is one item of one pattern.

    Nothing is stored per cell. Which of an item's cells are covered follows from its members,
    which are chained from `first_member` through `next_member` to -1.
    """

    member_spans: Counts  # by pattern: start and end in `items`, `owners` and `next_member`
    row_spans: Counts  # by pattern: start and end in `words` and `bits`; empty once removed
    items: Positions
    owners: Positions
    next_member: Positions
    first_member: Positions  # by item
    words: Positions
    bits: Words
    covered: Counts  # by item: its covered cells, and the zeros among them
    total: Counts  # the same two, over all items


class Change(NamedTuple):
    """Some patterns go, others come, and these items are left with these counts."""

    removed: list[int]
    added: dict[int, Pattern]
    items: Counts
    covered: Counts


class Model:
    """Patterns by number. A pattern that changes gets a new number."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.patterns: dict[int, Pattern] = {}
        self.longest = 0
        self.next_number = 0
        self._covered = np.zeros((len(columns.frequency), 2), np.int64)
        self._total = np.zeros(2, np.int64)
        self._lay_out(0, 0)

    def apply(self, change: Change) -> Change:
        """Make the change, and return the one that undoes it."""
        removed = {number: self.patterns.pop(number) for number in change.removed}
        for number in removed:
            self.cover.row_spans[number] = 0
        for number, pattern in change.added.items():
            self.next_number = max(self.next_number, number + 1)
            self.longest = max(self.longest, len(pattern.items))
            if (
                number >= len(self.cover.row_spans)
                or self._n_members + len(pattern.items) > len(self.cover.items)
                or self._n_words + len(pattern.words) > len(self.cover.words)
            ):
                self._lay_out(len(pattern.items), len(pattern.words))
            self._append(number, pattern)
        before = self._covered[change.items]
        self._covered[change.items] = change.covered
        self._total += (change.covered - before).sum(axis=0)
        return Change(list(change.added), removed, change.items, before)

    def ones_left(self) -> Counts:
        """Each item's uncovered ones."""
        return self.columns.frequency - self._covered[:, 0] + self._covered[:, 1]

    def length(self) -> float:
        n_rows, n_items = self.columns.n_rows, len(self._covered)
        patterns = sum(
            pattern_length(len(pattern.items), pattern.usage, n_rows, n_items)
            for pattern in self.patterns.values()
        )
        cells_left = n_rows - self._covered[:, 0]
        uncovered = sum(map(entropy, self.ones_left().tolist(), cells_left.tolist()))
        return patterns + entropy(int(self._total[1]), int(self._total[0])) + uncovered

    def _lay_out(self, more_members: int, more_words: int) -> None:
        """Move the live patterns to new arrays, with as much room again."""
        live = self.patterns
        members = 2 * sum(len(pattern.items) for pattern in live.values()) + more_members + 2048
        words = 2 * sum(len(pattern.words) for pattern in live.values()) + more_words + 2**18
        member_spans, row_spans = np.zeros((2, self.next_number + members, 2), np.int64)
        items, owners, next_member = np.empty((3, members), np.int32)
        first_member = np.full(len(self._covered), -1, np.int32)
        self.cover = Cover(
            *(member_spans, row_spans, items, owners, next_member, first_member),
            *(np.empty(words, np.int32), np.empty(words, np.uint64), self._covered, self._total),
        )
        self._n_members = self._n_words = 0
        for number, pattern in list(live.items()):
            self._append(number, pattern)

    def _append(self, number: int, pattern: Pattern) -> None:
        cover = self.cover
        members = slice(self._n_members, self._n_members + len(pattern.items))
        rows = slice(self._n_words, self._n_words + len(pattern.words))
        self._n_members, self._n_words = members.stop, rows.stop
        cover.member_spans[number] = members.start, members.stop
        cover.row_spans[number] = rows.start, rows.stop
        cover.items[members], cover.words[rows], cover.bits[rows] = pattern
        cover.owners[members] = number
        cover.next_member[members] = cover.first_member[pattern.items]
        cover.first_member[pattern.items] = np.arange(members.start, members.stop)
        self.patterns[number] = Pattern(cover.items[members], cover.words[rows], cover.bits[rows])
