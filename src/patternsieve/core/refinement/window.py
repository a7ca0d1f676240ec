"""The part of the data that one move touches, unpacked, with the patterns being drafted on it.

A window has a slot for each of its items, and holds only the words of rows that could use a draft.
Opening one reads the model and never writes to it, so threads can try moves side by side.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.kernels.bits import Words, popcount
from patternsieve.core.kernels.jit import inlined, lean_subroutine
from patternsieve.core.refinement.columns import FULL_SHARE, Columns, Positions
from patternsieve.core.refinement.lengths import entropy, pattern_length
from patternsieve.core.refinement.model import Change, Cover, Pattern

DRAFTS = 3
NO_ROWS, ALL_ROWS = np.uint64(0), ~np.uint64(0)
_STATE = np.dtype(
    [(name, np.int64) for name in ("n_words", "n_slots", "cells", "zeros", "n_rows", "n_items")]
)
_SLOT = np.dtype(
    [
        ("item", np.int64),
        ("frequency", np.int64),
        ("cells", np.int64),  # covered by any pattern or draft
        ("zeros", np.int64),  # among those
        ("other_cells", np.int64),  # the same two without the drafts
        ("other_zeros", np.int64),
        ("opening_bits", np.float64),  # the length of its uncovered cells before the move
    ]
)
_SPARE_WORDS = 2**21  # for items that join a draft


class Window(NamedTuple):
    state: NDArray[np.void]  # one record
    slots: NDArray[np.void]
    slot_of: Positions  # by item, or -1
    words: Positions  # which words of the data are here
    place_of: Positions  # by word of the data; the absent share one spare place
    ones: Words  # slots × words
    others: Words  # slots × words: the cells that patterns outside the move cover
    members: NDArray[np.bool_]  # drafts × slots
    rows: Words  # drafts × words
    weights: NDArray[np.float32]  # slots × (bits saved by covering a zero, a one)
    chosen: Positions  # scratch, by slot
    seen: Positions  # scratch, by item; zero between uses
    met: Positions  # scratch


def new_window(columns: Columns, n_slots: int) -> Window:
    """A window with at least this many slots."""
    n_items, n_words = len(columns.frequency), columns.n_words
    n_slots = min(n_slots + _SPARE_WORDS // (n_words + 1) + 16, n_items)
    state = np.zeros(1, _STATE)
    state["n_rows"], state["n_items"] = columns.n_rows, n_items
    return Window(
        state=state,
        slots=np.zeros(n_slots, _SLOT),
        slot_of=np.full(n_items, -1, np.int32),
        words=np.zeros(n_words, np.int32),
        place_of=np.full(n_words, n_words, np.int32),
        ones=np.zeros((n_slots, n_words + 1), np.uint64),
        others=np.zeros((n_slots, n_words + 1), np.uint64),
        members=np.zeros((DRAFTS, n_slots), bool),
        rows=np.zeros((DRAFTS, n_words + 1), np.uint64),
        weights=np.zeros((n_slots, 2), np.float32),
        chosen=np.zeros(n_slots, np.int32),
        seen=np.zeros(n_items, np.int32),
        met=np.zeros(2 * n_items + 1, np.int32),
    )


def read_change(window: Window, removed: list[int], next_number: int) -> Change:
    """The change that puts the drafts in the place of these patterns."""
    n_words, n_slots, *_ = window.state.item()
    slots = window.slots[:n_slots]
    added: dict[int, Pattern] = {}
    items = slots["item"].copy()
    for members, rows in zip(window.members, window.rows, strict=True):
        own = items[members[:n_slots]]
        if len(own):
            words, bits = window.words[:n_words], rows[:n_words]
            if n_words < len(window.words) or np.count_nonzero(bits) <= FULL_SHARE * n_words:
                words, bits = words[bits != 0], bits[bits != 0]
            added[next_number + len(added)] = Pattern(own, words, bits)
    covered = np.array([slots["cells"], slots["zeros"]]).T
    return Change([number for number in removed if number >= 0], added, items, covered)


@lean_subroutine
def open_window(
    columns: Columns, cover: Cover, window: Window, items: Positions, first: int, second: int
) -> None:
    """Unpack these items, which may repeat. Two patterns among them become drafts 0 and 1.

    A negative number stands for no pattern.
    """
    state = window.state[0]
    for slot in range(state.n_slots):
        window.slot_of[window.slots[slot].item] = -1
    state.n_slots, state.cells, state.zeros = 0, cover.total[0], cover.total[1]
    _choose_words(columns, cover, window, items, first, second)
    for item in items:
        if window.slot_of[item] < 0:
            add_slot(columns, cover, window, np.int64(item))
    for draft in range(DRAFTS):
        rows = window.rows[draft]
        for place in range(state.n_words):
            rows[place] = 0
        pattern = first if draft == 0 else second if draft == 1 else -1
        if pattern >= 0:
            start, end = cover.row_spans[pattern, 0], cover.row_spans[pattern, 1]
            _unpack(window, cover.words[start:end], cover.bits[start:end], rows)
            for member in range(cover.member_spans[pattern, 0], cover.member_spans[pattern, 1]):
                window.members[draft, window.slot_of[cover.items[member]]] = True
    for slot in range(state.n_slots):
        load(columns, cover, window, slot, first, second)
        cells, zeros = _drafted_cells(window, slot)
        window.slots[slot].other_cells -= cells
        window.slots[slot].other_zeros -= zeros


@lean_subroutine
def _choose_words(
    columns: Columns, cover: Cover, window: Window, items: Positions, first: int, second: int
) -> None:
    """A row needs two of the items, so the words of all but the longest column will do."""
    state = window.state[0]
    longest, longest_length, bound = -1, -1, 0
    for item in items:
        length = columns.starts[item + 1] - columns.starts[item]
        bound += length
        if length > longest_length:
            longest, longest_length = item, length
    bound -= longest_length
    for pattern in (first, second):
        if pattern >= 0:
            bound += cover.row_spans[pattern, 1] - cover.row_spans[pattern, 0]

    if 2 * bound >= columns.n_words:
        if state.n_words < columns.n_words:
            for word in range(columns.n_words):
                window.words[word] = window.place_of[word] = word
            state.n_words = columns.n_words
        return
    for place in range(state.n_words):
        window.place_of[window.words[place]] = columns.n_words
    state.n_words = 0
    for item in items:
        if item != longest:
            _admit(window, columns.words[columns.starts[item] : columns.starts[item + 1]])
    for pattern in (first, second):
        if pattern >= 0:
            _admit(window, cover.words[cover.row_spans[pattern, 0] : cover.row_spans[pattern, 1]])


@inlined
def _admit(window: Window, words: Positions) -> None:
    state = window.state[0]
    for word in words:
        if window.place_of[word] == len(window.words):
            window.place_of[word] = state.n_words
            window.words[state.n_words] = word
            state.n_words += 1


@lean_subroutine
def add_slot(columns: Columns, cover: Cover, window: Window, item: int) -> int:
    state = window.state[0]
    slot = window.slot_of[item] = state.n_slots
    state.n_slots += 1
    counts = window.slots[slot]
    counts.item, counts.frequency = item, columns.frequency[item]
    counts.cells = counts.other_cells = cover.covered[item, 0]
    counts.zeros = counts.other_zeros = cover.covered[item, 1]
    counts.opening_bits = uncovered_length(window, slot)
    for draft in range(DRAFTS):
        window.members[draft, slot] = False
    return slot


@lean_subroutine
def load(
    columns: Columns, cover: Cover, window: Window, slot: int, first: int, second: int
) -> None:
    """Unpack the slot's ones, and the cells that all but the two opening patterns cover."""
    item, ones, others = window.slots[slot].item, window.ones[slot], window.others[slot]
    n_words = window.state[0].n_words
    for place in range(n_words):
        ones[place] = others[place] = 0
    start, end = columns.starts[item], columns.starts[item + 1]
    _unpack(window, columns.words[start:end], columns.bits[start:end], ones)

    tally = cover.tally_of[item]
    if tally < 0:
        member = cover.first_member[item]
        while member >= 0:
            pattern = cover.owners[member]
            start, end = cover.row_spans[pattern, 0], cover.row_spans[pattern, 1]
            if start < end and pattern != first and pattern != second:
                _unpack(window, cover.words[start:end], cover.bits[start:end], others)
            member = cover.next_member[member]
        return
    in_first = ALL_ROWS if window.members[0, slot] else NO_ROWS
    in_second = ALL_ROWS if window.members[1, slot] else NO_ROWS
    for place in range(n_words):
        # Others cover a cell if its count differs from what the two patterns add to it.
        word = np.uint32(window.words[place])
        a, b = window.rows[0, place] & in_first, window.rows[1, place] & in_second
        differs = (cover.tallies[0, tally, word] ^ a ^ b) | (
            cover.tallies[1, tally, word] ^ (a & b)
        )
        for digit in range(2, cover.digits[tally]):
            differs |= cover.tallies[digit, tally, word]
        others[place] = differs


@inlined
def _unpack(window: Window, words: Positions, bits: Words, target: Words) -> None:
    n_words = window.state[0].n_words
    if len(words) < len(window.words):
        for at in range(len(words)):
            target[np.uint32(window.place_of[np.uint32(words[at])])] |= bits[at]
    elif n_words < len(words):
        for place in range(n_words):
            target[place] |= bits[window.words[place]]
    else:
        for place in range(n_words):
            target[place] |= bits[place]


@inlined
def _drafted_cells(window: Window, slot: int) -> tuple[int, int]:
    """The slot's cells that only drafts cover, and the zeros among them."""
    in_0 = ALL_ROWS if window.members[0, slot] else NO_ROWS
    in_1 = ALL_ROWS if window.members[1, slot] else NO_ROWS
    in_2 = ALL_ROWS if window.members[2, slot] else NO_ROWS
    cells = zeros = 0
    if in_0 | in_1 | in_2:
        rows, ones, others = window.rows, window.ones[slot], window.others[slot]
        for place in range(window.state[0].n_words):
            drafted = rows[0, place] & in_0 | rows[1, place] & in_1 | rows[2, place] & in_2
            drafted &= ~others[place]
            cells += popcount(drafted)
            zeros += popcount(drafted & ~ones[place])
    return cells, zeros


@lean_subroutine
def recount(window: Window, slot: int) -> None:
    """Bring the counts up to date after a change to the drafts at this slot."""
    state, counts = window.state[0], window.slots[slot]
    cells, zeros = _drafted_cells(window, slot)
    state.cells += counts.other_cells + cells - counts.cells
    state.zeros += counts.other_zeros + zeros - counts.zeros
    counts.cells, counts.zeros = counts.other_cells + cells, counts.other_zeros + zeros


@inlined
def count_both(window: Window, first: Words, second: Words) -> int:
    count = 0
    for place in range(window.state[0].n_words):
        count += popcount(first[place] & second[place])
    return count


@inlined
def usage_of(window: Window, draft: int) -> int:
    return count_both(window, window.rows[draft], window.rows[draft])


@inlined
def size_of(window: Window, draft: int) -> int:
    size = 0
    for slot in range(window.state[0].n_slots):
        size += window.members[draft, slot]
    return size


@inlined
def uncovered_length(window: Window, slot: int) -> float:
    counts = window.slots[slot]
    ones = counts.frequency - counts.cells + counts.zeros
    return entropy(ones, window.state[0].n_rows - counts.cells)


@lean_subroutine
def window_length(window: Window) -> float:
    """The description length, up to a constant that holds while the window is open."""
    state = window.state[0]
    bits = entropy(state.zeros, state.cells)
    for slot in range(state.n_slots):
        bits += uncovered_length(window, slot) - window.slots[slot].opening_bits
    for draft in range(DRAFTS):
        size = size_of(window, draft)
        if size:
            bits += pattern_length(size, usage_of(window, draft), state.n_rows, state.n_items)
    return bits
