"""A set of patterns with the rows that use each, and the counts that give its length."""

from typing import NamedTuple

import numpy as np

from patternsieve.core.kernels.bits import Words
from patternsieve.core.kernels.jit import lean_kernel
from patternsieve.core.refinement.columns import Columns, Counts, Positions
from patternsieve.core.refinement.lengths import pattern_length, total_entropy

# An item gets a tally once its patterns' rows fill this many whole columns.
TALLIED_COLUMNS = 6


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

    Which of an item's cells are covered follows from its members, which are chained from
    `first_member` through `next_member` to -1. Only an item of many patterns, whose chain is slow
    to walk, also has a tally: for each cell, the number of patterns that cover it, in binary.
    """

    member_spans: Counts  # by pattern: start and end in `items`, `owners` and `next_member`
    row_spans: Counts  # by pattern: start and end in `words` and `bits`; empty once removed
    items: Positions
    owners: Positions
    next_member: Positions
    first_member: Positions  # by item
    words: Positions
    bits: Words
    tally_of: Positions  # by item, or -1
    tallies: Words  # digits × tallies × words
    digits: Counts  # by tally: how many are in use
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
            _register(self.cover, number, False)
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
        covered = total_entropy(self._total[1:], self._total[:1])
        return patterns + covered + total_entropy(self.ones_left(), n_rows - self._covered[:, 0])

    def _lay_out(self, more_members: int, more_words: int) -> None:
        """Move the live patterns to new arrays, with as much room again."""
        live, n_items, n_words = self.patterns, len(self._covered), self.columns.n_words
        members = 2 * sum(len(pattern.items) for pattern in live.values()) + more_members + 512
        words = 2 * sum(len(pattern.words) for pattern in live.values()) + more_words + 2**18
        walks = np.zeros(n_items, np.int64)
        for pattern in live.values():
            walks[pattern.items] += len(pattern.words)
        tallied = np.flatnonzero(walks > TALLIED_COLUMNS * n_words)
        self.cover = Cover(
            member_spans=np.zeros((self.next_number + members, 2), np.int64),
            row_spans=np.zeros((self.next_number + members, 2), np.int64),
            items=np.empty(members, np.int32),
            owners=np.empty(members, np.int32),
            next_member=np.empty(members, np.int32),
            first_member=np.full(n_items, -1, np.int32),
            words=np.empty(words, np.int32),
            bits=np.empty(words, np.uint64),
            tally_of=np.full(n_items, -1, np.int32),
            tallies=np.zeros((members.bit_length(), len(tallied), n_words), np.uint64),
            digits=np.zeros(len(tallied), np.int64),
            covered=self._covered,
            total=self._total,
        )
        self.cover.tally_of[tallied] = np.arange(len(tallied))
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
        _register(cover, number, True)
        self.patterns[number] = Pattern(cover.items[members], cover.words[rows], cover.bits[rows])


@lean_kernel
def _register(cover: Cover, number: int, is_added: bool) -> None:
    """Enter a stored pattern in its items' chains and tallies, or take it out of the tallies."""
    for member in range(cover.member_spans[number, 0], cover.member_spans[number, 1]):
        item = cover.items[member]
        if is_added:
            cover.owners[member], cover.next_member[member] = number, cover.first_member[item]
            cover.first_member[item] = member
        tally = cover.tally_of[item]
        if tally < 0:
            continue
        for at in range(cover.row_spans[number, 0], cover.row_spans[number, 1]):
            word, carry, digit = cover.words[at], cover.bits[at], 0
            while carry:
                before = cover.tallies[digit, tally, word]
                cover.tallies[digit, tally, word] = before ^ carry
                carry &= before if is_added else ~before
                digit += 1
            cover.digits[tally] = max(cover.digits[tally], digit)
