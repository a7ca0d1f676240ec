"""The two halves of a refit: a draft's rows given its items, and its items given its rows."""

import math

import numpy as np

from patternsieve.core.kernels.bits import ONE, lowest_bit, popcount
from patternsieve.core.kernels.jit import inlined, lean_subroutine
from patternsieve.core.kernels.lanes import add_where, positive_rows, zero_lanes
from patternsieve.core.refinement.columns import Columns
from patternsieve.core.refinement.lengths import entropy, surprise
from patternsieve.core.refinement.model import Cover
from patternsieve.core.refinement.window import (
    ALL_ROWS,
    DRAFTS,
    NO_ROWS,
    Window,
    add_slot,
    count_both,
    load,
    recount,
    size_of,
    uncovered_length,
    usage_of,
    window_length,
)

SAMPLED_ROWS = 32
LEAST_PRESENCE = 0.45
# About this many unrelated items may pass a sample by chance, however wide the data is.
CHANCE_RECRUITS = 64


@lean_subroutine
def weigh(window: Window, draft: int, least_error: float) -> float:
    """Set the bits that covering each cell saves; return the bits that a row pays to use it."""
    state = window.state[0]
    # Both rates are smoothed. With no cell covered, the error rate is 5%.
    error = max((state.zeros + 0.5) / (state.cells + 10), least_error)
    for slot in range(state.n_slots):
        if window.members[draft, slot]:
            counts = window.slots[slot]
            ones = counts.frequency - counts.cells + counts.zeros
            rate = (ones + 0.5) / (state.n_rows - counts.cells + 1)
            window.weights[slot, 0] = math.log2(error / (1 - rate))
            window.weights[slot, 1] = math.log2((1 - error) / rate)
    usage = usage_of(window, draft)
    return math.log2((state.n_rows - usage + 0.5) / (usage + 0.5))


@lean_subroutine
def choose_rows(window: Window, draft: int, price: float) -> bool:
    """Take the rows that save more than the price, hold two items, and have one still uncovered.

    Return whether the rows changed.
    """
    size = 0
    for candidate in range(window.state[0].n_slots):
        window.chosen[size] = candidate
        size += window.members[draft, candidate]
    second, third = (draft + 1) % DRAFTS, (draft + 2) % DRAFTS
    changed = False
    for place in range(window.state[0].n_words):
        one = two = useful = NO_ROWS
        for member in range(size):
            slot = np.uint32(window.chosen[member])
            ones = window.ones[slot, place]
            two |= one & ones
            one |= ones
        rows = NO_ROWS
        if two:
            saved = add_where(zero_lanes(), ALL_ROWS, np.float32(-price))
            for member in range(size):
                slot = np.uint32(window.chosen[member])
                covered = window.others[slot, place]
                covered |= window.rows[second, place] if window.members[second, slot] else NO_ROWS
                covered |= window.rows[third, place] if window.members[third, slot] else NO_ROWS
                ones = window.ones[slot, place]
                useful |= ones & ~covered
                saved = add_where(saved, ~ones & ~covered, window.weights[slot, 0])
                saved = add_where(saved, ones & ~covered, window.weights[slot, 1])
            rows = positive_rows(saved) & two & useful
        changed |= rows != window.rows[draft, place]
        window.rows[draft, place] = rows
    if changed:
        for member in range(size):
            recount(window, np.int64(window.chosen[member]))
    return changed


@inlined
def is_enriched(window: Window, draft: int, slot: int, usage: int) -> bool:
    """Whether the item is more frequent in the draft's rows than outside them."""
    present = count_both(window, window.rows[draft], window.ones[slot])
    return present * window.state[0].n_rows > window.slots[slot].frequency * usage


@inlined
def toggle(window: Window, draft: int, slot: int) -> None:
    window.members[draft, slot] = not window.members[draft, slot]
    recount(window, slot)


@lean_subroutine
def choose_items(window: Window, draft: int) -> bool:
    """Keep each item that pays for its place. Return whether the items changed."""
    state, usage = window.state[0], usage_of(window, draft)
    changed = False
    for slot in range(state.n_slots):
        was_member = window.members[draft, slot]
        if is_enriched(window, draft, slot, usage):
            saved = uncovered_length(window, slot) + entropy(state.zeros, state.cells)
            toggle(window, draft, slot)
            saved -= uncovered_length(window, slot) + entropy(state.zeros, state.cells)
            if saved <= math.log2(state.n_items) * (-1 if was_member else 1):
                toggle(window, draft, slot)
        elif was_member:
            toggle(window, draft, slot)
        changed |= window.members[draft, slot] != was_member
    if size_of(window, draft) < 2:
        discard(window, draft, np.bool_(False))
    return changed


@lean_subroutine
def discard(window: Window, draft: int, only_if_shorter: bool) -> float:
    """Empty the draft, or only if that shortens the description. Return the bits that it saved."""
    before, size = window_length(window), 0
    for slot in range(window.state[0].n_slots):
        if window.members[draft, slot]:
            window.chosen[size] = slot
            size += 1
            toggle(window, draft, slot)
    saved = window_length(window) - before
    if only_if_shorter and saved > 0:
        for member in range(size):
            toggle(window, draft, np.int64(window.chosen[member]))
    return saved


@lean_subroutine
def recruit(
    columns: Columns, cover: Cover, window: Window, draft: int, first: int, second: int
) -> None:
    """Load the items that a sample of the draft's rows suggests, so that no move scans them all."""
    state, usage = window.state[0], usage_of(window, draft)
    sample = min(usage, SAMPLED_ROWS)
    # Evenly spaced rows: one is taken whenever passed / usage reaches taken / sample.
    passed = taken = n_met = np.int64(0)
    for place in range(state.n_words):
        rows = window.rows[draft, place]
        if (passed + popcount(rows)) * sample <= taken * usage:
            passed += popcount(rows)
            continue
        while rows:
            if passed * sample >= taken * usage:
                taken += 1
                row = 64 * window.words[place] + lowest_bit(rows)
                for cell in range(columns.row_starts[row], columns.row_starts[row + 1]):
                    item = np.uint32(columns.row_items[np.uint32(cell)])
                    window.met[np.uint32(n_met)] = item
                    n_met += window.seen[item] == 0
                    window.seen[item] += 1
            passed += 1
            rows &= rows - ONE

    evidence = math.log2(state.n_items / CHANCE_RECRUITS)
    for item in window.met[:n_met]:
        hits = np.int64(window.seen[item])
        window.seen[item] = 0
        rate = columns.frequency[item] / state.n_rows
        if (
            hits > max(LEAST_PRESENCE, rate) * taken
            and window.slot_of[item] < 0
            and state.n_slots < len(window.slots)
            and surprise(hits, taken, rate) > evidence
        ):
            slot = add_slot(columns, cover, window, np.int64(item))
            load(columns, cover, window, slot, first, second)
            if not _might_pay(window, draft, slot):
                window.slot_of[item] = -1
                state.n_slots -= 1


@inlined
def _might_pay(window: Window, draft: int, slot: int) -> bool:
    """Whether covering the item in the draft's rows saves enough, were covered zeros cheap."""
    cells = ones = np.int64(0)
    for place in range(window.state[0].n_words):
        uncovered = window.rows[draft, place] & ~window.others[slot, place]
        cells += popcount(uncovered)
        ones += popcount(uncovered & window.ones[slot, place])
    if ones <= LEAST_PRESENCE * cells:
        return False
    state, counts = window.state[0], window.slots[slot]
    ones_left = counts.frequency - counts.cells + counts.zeros
    after = entropy(ones_left - ones, state.n_rows - counts.cells - cells)
    return counts.opening_bits - after - entropy(ones, cells) > math.log2(state.n_items)
