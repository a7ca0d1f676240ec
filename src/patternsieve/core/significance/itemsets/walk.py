"""Walk the closed itemsets depth first, a batch at a time."""

from typing import Any

import numpy as np

from patternsieve.core.significance.bound import Bound, within_reach
from patternsieve.core.significance.itemsets.children import (
    NO_ROOM,
    REPEAT,
    child_of_dense,
    child_of_sparse,
    is_repeat,
    list_rows,
)
from patternsieve.core.significance.itemsets.tree import Database, Tree
from patternsieve.core.significance.space import Batch
from patternsieve.core.significance.vectors import inlined, lean_kernel

FINISHED = -1  # as the cursor's depth
_MAX_WORK = 2**26  # words and cells read before returning to Python


@lean_kernel
def walk(database: Database, tree: Tree, bound: Bound, batch: Batch, limit: int) -> int:
    """Put up to `limit` itemsets in the batch, and return their number."""
    cursor, numbers, starts = tree.cursor[0], tree.numbers, batch.rows.starts
    for depth in range(cursor.depth + 1):
        tree.nodes[depth].in_batch = -1
    n_found = work = 0
    while n_found < limit and work < _MAX_WORK:
        depth = cursor.depth
        node, child = tree.nodes[depth], tree.nodes[depth + 1]
        if depth == 0:
            slot = item = cursor.unit // cursor.n_stripes
            cursor.stripe = cursor.unit % cursor.n_stripes
            if item >= len(tree.tallies):
                cursor.depth = FINISHED
                break
            listed = database.rows.values[
                database.rows.starts[item] : database.rows.starts[item + 1]
            ]
            count = len(listed)
        elif node.next < node.n_tail:
            slot = node.next
            item, count = (
                np.int64(numbers[node.items + slot]),
                np.int64(numbers[node.counts + slot]),
            )
            listed = numbers[0 if node.width else numbers[node.frame + slot] :]
        else:
            cursor.depth -= 1
            continue
        rows = batch.rows.values[starts[n_found] : starts[n_found] + count]
        if len(rows) < count or batch.codes.starts[n_found] + len(tree.closure) > len(
            batch.codes.values
        ):
            break
        work += node.n_items * node.width if node.width else count * len(tree.closure)
        last, outcome = depth + 1 == database.max_size, REPEAT
        if (
            (count < bound.min_support[0] and not bound.sample.merged)
            or (depth == 1 and item % cursor.n_stripes != cursor.stripe)
            or database.twins[item]
        ):
            pass
        elif not node.width:
            for i in range(count):
                rows[i] = listed[i]
            if within_reach(bound, rows):
                outcome = child_of_sparse(database, tree, bound, depth, item, rows, last)
        elif database.max_size or not is_repeat(tree, node, slot):
            list_rows(tree, node, slot, rows)
            if within_reach(bound, rows):
                outcome = child_of_dense(database, tree, bound, depth, slot, rows, last)
        if outcome == NO_ROOM:
            break
        node.next += 1
        cursor.unit += cursor.unit_step if depth == 0 else 0
        if outcome == REPEAT:
            continue
        tree.path[depth], child.next, child.in_batch = item, 0, -1
        if depth or not cursor.stripe:
            _emit(database, tree, depth, node, child, count, batch, n_found)
            n_found += 1
        cursor.depth += child.n_tail > 0
    return n_found


@inlined
def _emit(
    database: Database,
    tree: Tree,
    depth: int,
    node: Any,
    child: Any,
    n_rows: int,
    batch: Batch,
    position: int,
) -> None:
    """An itemset is given as its closure, or as its path if the closure is past the size limit."""
    fits = not 0 < database.max_size < child.size
    items = tree.closure[: child.size] if fits else tree.path[: depth + 1]
    code = batch.codes.values[batch.codes.starts[position] :]
    for i in range(len(items)):
        code[i] = items[i]
    batch.codes.starts[position + 1] = batch.codes.starts[position] + len(items)
    batch.rows.starts[position + 1] = batch.rows.starts[position] + n_rows
    batch.sizes[position], batch.parents[position] = len(items), node.in_batch
    child.in_batch = position
