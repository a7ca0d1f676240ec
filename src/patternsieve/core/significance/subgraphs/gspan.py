"""gSpan's depth-first search (Yan and Han 2002) as a kernel that can pause and resume."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.kernels.jit import inlined, lean_kernel, lean_subroutine
from patternsieve.core.significance.bound import Bound, within_reach
from patternsieve.core.significance.lists import Indices
from patternsieve.core.significance.space import Batch
from patternsieve.core.significance.subgraphs.arcs import MAX_KINDS, Arcs
from patternsieve.core.significance.subgraphs.codes import (
    Shape,
    compiled_edge_of,
    draw_shape,
    search_codes,
)
from patternsieve.core.significance.subgraphs.embeddings import Matcher, match

# What a step does with its pattern:
EXPLORE = 0  # hand it out and queue its children, if it is canonical and within the bound
PASS = 1  # only find its embeddings, on the way to a longer code
LOOK_UP = 2  # find its graphs and hand it out
NO_STEP = -1

# A step adds the edge `key` to the first `size - 1` edges of the code at hand. It is sought in
# the graphs `rows[first_row:end_row]`, or in all if that span is empty.
STEP = np.dtype([(name, np.int64) for name in ("action", "size", "key", "first_row", "end_row")])
# By size, for each prefix of the code at hand. `batch_index` is -1 if it is not in the batch.
LEVEL = np.dtype([(name, np.int64) for name in ("n_nodes", "end_embedding", "batch_index")])
CURSOR = np.dtype([(name, np.int64) for name in ("n_steps", "action", "size", "n_patterns")])

# Why `advance` returned.
FINISHED, PAUSED, NEEDS_EMBEDDINGS, NEEDS_HITS, NEEDS_ROWS, NEEDS_STEPS = range(6)
_BUDGET = 20_000_000  # about a tenth of a second
_CLOSED = MAX_KINDS  # the floor of a node that gets no more edges


class Search(NamedTuple):
    cursor: np.ndarray  # one CURSOR: the stack's height, the step under way, the batch's length
    steps: np.ndarray  # a stack
    rows: Indices  # a stack: the steps' graphs
    code: Indices
    levels: np.ndarray
    floors: Indices  # size × node: the least kind of a forward edge worth trying from it
    parent_of: Indices  # by node
    tallies: Indices  # by key; zero between steps
    keys: NDArray[np.uint32]  # those with a tally
    max_size: int


@lean_kernel
def advance(
    arcs: Arcs, search: Search, matcher: Matcher, shape: Shape, bound: Bound, batch: Batch
) -> int:
    """Take steps, adding patterns to the batch, until one of the reasons above to return."""
    cursor, visit = search.cursor[0], matcher.visit[0]
    budget = _BUDGET
    while budget > 0 and _has_room(batch, cursor.n_patterns, len(matcher.found), search.max_size):
        if cursor.action == NO_STEP:
            if cursor.n_steps == 0:
                return FINISHED
            cursor.n_steps -= 1
            step = search.steps[cursor.n_steps]
            cursor.size, search.code[step.size - 1] = step.size, step.key
            rows = search.rows[step.first_row : step.end_row]
            budget -= 20 * step.size
            if step.action == EXPLORE:
                if not within_reach(bound, rows):
                    continue
                code = search.code[: step.size]
                n_nodes = draw_shape(arcs, shape, code, np.int64(-1))
                if not search_codes(shape, n_nodes, arcs.kind_bits, code, np.bool_(True)):
                    continue
                _hand_out(search, batch, rows)
                if step.size == search.max_size:
                    continue
            cursor.action = step.action
            _begin_visit(arcs, search, matcher, rows)
            continue

        budget = match(arcs, matcher, budget)
        if visit.next < visit.end:
            if budget <= 0:
                return PAUSED
            is_full = visit.top + arcs.max_degree > len(matcher.embeddings)
            return NEEDS_EMBEDDINGS if is_full else NEEDS_HITS
        search.levels[cursor.size].end_embedding = visit.top
        if cursor.action == LOOK_UP:
            _hand_out(search, batch, matcher.found[: visit.n_found])
        elif cursor.action == EXPLORE:
            first_row = search.steps[cursor.n_steps - 1].end_row if cursor.n_steps else 0
            if first_row + visit.n_hits > len(search.rows):
                return NEEDS_ROWS
            if cursor.n_steps + min(visit.n_hits, len(search.keys)) > len(search.steps):
                return NEEDS_STEPS
            _queue_children(arcs, search, matcher, bound.min_support[0], first_row)
        cursor.action = NO_STEP
    return PAUSED


@inlined
def _has_room(batch: Batch, n_patterns: int, n_graphs: int, max_size: int) -> bool:
    return (
        n_patterns < len(batch.sizes)
        and batch.rows.starts[n_patterns] + n_graphs <= len(batch.rows.values)
        and batch.codes.starts[n_patterns] + max_size <= len(batch.codes.values)
    )


@lean_subroutine
def _hand_out(search: Search, batch: Batch, rows: Indices) -> None:
    index, size = search.cursor[0].n_patterns, search.cursor[0].size
    search.cursor[0].n_patterns += 1
    for lists, values in ((batch.rows, rows), (batch.codes, search.code[:size])):
        start = lists.starts[index]
        lists.starts[index + 1] = start + len(values)
        copy = lists.values[start:]
        for position in range(len(values)):
            copy[position] = values[position]
    batch.sizes[index] = size
    batch.parents[index] = search.levels[size - 1].batch_index
    search.levels[size].batch_index = index


@lean_subroutine
def _begin_visit(arcs: Arcs, search: Search, matcher: Matcher, rows: Indices) -> None:
    cursor, visit, size = search.cursor[0], matcher.visit[0], search.cursor[0].size
    n_nodes, key = search.levels[size - 1].n_nodes, search.code[size - 1]
    visit.source, visit.target, visit.kind = compiled_edge_of(key, n_nodes, arcs.kind_bits)
    visit.n_parent_nodes = n_nodes
    visit.first_kind = search.code[0] & ((1 << arcs.kind_bits) - 1)
    # A canonical code leaves both twins as leaves, so their images can be taken in one order.
    visit.is_twin = size > 1 and key == search.code[size - 2]
    visit.scans = cursor.action == EXPLORE
    if visit.scans:
        visit.keeps = size + 1 < search.max_size
    else:
        visit.keeps = cursor.n_steps > 0 and search.steps[cursor.n_steps - 1].size > size
    visit.next = search.levels[size - 2].end_embedding if size > 1 else 0
    visit.end = visit.top = search.levels[size - 1].end_embedding
    visit.n_found = visit.n_hits = 0
    visit.stamp += 1
    visit.ticket = visit.stamp if len(rows) else 0
    for graph in rows:
        matcher.tickets[graph] = visit.ticket
    for node in range(n_nodes):
        matcher.loaded[node] = -1
        matcher.may_close[node] = False

    # Forward edges leave the rightmost path, and are no less than the path's own edge there.
    floors, inherited = search.floors[size], search.floors[size - 1]
    for node in range(n_nodes):
        floors[node] = inherited[node] if node <= visit.source else _CLOSED
    newest, last_target = visit.source, visit.target
    if visit.target == n_nodes:
        newest, last_target = visit.target, -1
        search.parent_of[newest] = visit.source
        floors[visit.source] = max(floors[visit.source], visit.kind)
        floors[newest] = visit.first_kind
    search.levels[size].n_nodes = newest + 1
    visit.n_sources = 0
    for node in range(newest):
        if floors[node] != _CLOSED:
            matcher.sources[visit.n_sources], matcher.floors[visit.n_sources] = node, floors[node]
            visit.n_sources += 1
    # Backward edges end on that path too, in rising order of target.
    ancestor = search.parent_of[search.parent_of[newest]]
    while ancestor > last_target:
        matcher.may_close[ancestor] = True
        ancestor = search.parent_of[ancestor]


@lean_subroutine
def _queue_children(
    arcs: Arcs, search: Search, matcher: Matcher, min_support: int, first_row: int
) -> None:
    """Turn the hits into steps, the most frequent on top: it tightens the bound the soonest."""
    cursor, tallies, keys = search.cursor[0], search.tallies, search.keys
    hits = matcher.hits[: matcher.visit[0].n_hits]
    n_keys = 0
    for hit in hits:
        keys[n_keys] = hit.key
        n_keys += tallies[hit.key] == 0
        tallies[hit.key] += 1

    n_frequent = 0
    for index in range(n_keys):
        key = keys[index]
        if tallies[key] < min_support:
            tallies[key] = 0
            continue
        slot = n_frequent
        while slot > 0 and tallies[keys[slot - 1]] > tallies[key]:
            keys[slot] = keys[slot - 1]
            slot -= 1
        keys[slot] = key
        n_frequent += 1

    # An edge that is too rare here is too rare in every descendant.
    floors, n_nodes = search.floors[cursor.size], search.levels[cursor.size].n_nodes
    for node in range(n_nodes):
        floors[node] = _CLOSED
    for key in keys[:n_frequent]:
        source, target, kind = compiled_edge_of(np.int32(key), n_nodes, arcs.kind_bits)
        if target == n_nodes:
            floors[source] = min(floors[source], kind)
        step = search.steps[cursor.n_steps]
        cursor.n_steps += 1
        step.action, step.size, step.key = EXPLORE, cursor.size + 1, key
        step.first_row, step.end_row = first_row, first_row + tallies[key]
        tallies[key], first_row = first_row + 1, step.end_row  # now one past where to write
    for hit in hits:
        if tallies[hit.key]:
            search.rows[tallies[hit.key] - 1] = hit.graph
            tallies[hit.key] += 1
    for key in keys[:n_frequent]:
        tallies[key] = 0
