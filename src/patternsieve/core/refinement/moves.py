"""Moves: one or two parts of the model give way to at most three drafts, which are then refitted.

A part is a pattern's number, or ~item for an item's uncovered ones. The parts A and B split both
the items and the rows into three regions, and a plan says which regions each draft starts from.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.kernels.jit import lean_kernel, lean_subroutine
from patternsieve.core.refinement.columns import Columns, Counts
from patternsieve.core.refinement.drafts import choose_items, choose_rows, discard, recruit, weigh
from patternsieve.core.refinement.model import Cover
from patternsieve.core.refinement.window import (
    DRAFTS,
    NO_ROWS,
    Window,
    open_window,
    recount,
    size_of,
    usage_of,
    window_length,
)

NOTHING = np.iinfo(np.int32).min  # part B of a move on one pattern
REFITS, RECRUITS = 3, 2  # passes over the drafts, and those that look for more items

ONLY_A, ONLY_B, BOTH = 1, 2, 4
A, B, EITHER = ONLY_A | BOTH, ONLY_B | BOTH, ONLY_A | ONLY_B | BOTH


class Plan(IntEnum):
    REFIT = 0  # which drops a pattern that does not pay
    SPLIT = 1  # by the presence of its most often missing item, which serves as B
    JOIN = 2
    UNION = 3
    DIFFERENCE = 4
    FACTOR = 5
    DROP = 6


_DRAFTS_BY_PLAN = {  # each draft's (items, rows)
    Plan.REFIT: [(A, A)],
    Plan.SPLIT: [(A, BOTH), (ONLY_A, ONLY_A)],
    Plan.JOIN: [(EITHER, BOTH), (A, ONLY_A), (B, ONLY_B)],
    Plan.UNION: [(EITHER, EITHER)],
    Plan.DIFFERENCE: [(A, EITHER), (ONLY_B, B)],
    Plan.FACTOR: [(BOTH, EITHER), (ONLY_A, A), (ONLY_B, B)],
    Plan.DROP: [],
}
_REGIONS = np.array([(_DRAFTS_BY_PLAN[plan] + [(0, 0)] * DRAFTS)[:DRAFTS] for plan in Plan])


@lean_kernel
def try_moves(
    columns: Columns, cover: Cover, window: Window, moves: Counts, gains: NDArray[np.float64]
) -> None:
    """The bits that each (plan, A, B) would save. The last one's drafts stay in the window."""
    for move in range(len(moves)):
        plan, a, b = moves[move, 0], moves[move, 1], moves[move, 2]
        n_items = 0
        for part in (a, b):
            if part >= 0:
                for member in range(cover.member_spans[part, 0], cover.member_spans[part, 1]):
                    window.met[n_items] = cover.items[member]
                    n_items += 1
            elif part != NOTHING:
                window.met[n_items] = ~part
                n_items += 1
        open_window(columns, cover, window, window.met[:n_items], a, b)
        before = window_length(window)
        gains[move] = 0
        if not _start_drafts(window, plan, a, b):
            continue

        for refit in range(REFITS + 1):
            changed = False
            for draft in range(DRAFTS):
                if size_of(window, draft):
                    choose_rows(window, draft, weigh(window, draft, 0.0))
                    if draft == 0 and refit < RECRUITS:
                        recruit(columns, cover, window, draft, a, b)
                    changed |= refit < REFITS and choose_items(window, draft)
            if not changed:
                break
        for draft in range(DRAFTS - 1, -1, -1):
            if size_of(window, draft):
                discard(window, draft, np.bool_(True))
        gains[move] = before - window_length(window)


@lean_subroutine
def _start_drafts(window: Window, plan: int, a: int, b: int) -> bool:
    """Replace the parts by the plan's drafts. Return False if there is nothing to split or join."""
    state, rows, members = window.state[0], window.rows, window.members
    if plan == Plan.SPLIT:
        most = 1
        for slot in range(state.n_slots):
            zeros = window.slots[slot].zeros - window.slots[slot].other_zeros
            if zeros > most:
                b, most = ~window.slots[slot].item, zeros
        if b == NOTHING:
            return False
    for draft in range(2):
        part = b if draft else a
        if NOTHING < part < 0:
            slot = window.slot_of[~part]
            members[draft, slot] = True
            for place in range(state.n_words):
                rows[draft, place] = window.ones[slot, place] & ~window.others[slot, place]

    for place in range(state.n_words):
        in_a, in_b = rows[0, place], rows[1, place]
        for draft in range(DRAFTS):
            regions = _REGIONS[plan, draft, 1]
            rows[draft, place] = (
                (in_a & ~in_b if regions & ONLY_A else NO_ROWS)
                | (in_b & ~in_a if regions & ONLY_B else NO_ROWS)
                | (in_a & in_b if regions & BOTH else NO_ROWS)
            )
    if plan == Plan.JOIN and usage_of(window, np.int64(0)) < 2:
        return False
    for slot in range(state.n_slots):
        region = (BOTH if members[1, slot] else ONLY_A) if members[0, slot] else ONLY_B
        for draft in range(DRAFTS):
            members[draft, slot] = _REGIONS[plan, draft, 0] & region != 0
    for draft in range(DRAFTS):
        if size_of(window, draft) < 2:
            for slot in range(state.n_slots):
                members[draft, slot] = False
    for slot in range(state.n_slots):
        recount(window, slot)
    return True
