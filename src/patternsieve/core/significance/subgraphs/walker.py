"""One thread's search: it owns the kernel's arrays, grows them, and cuts off batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from patternsieve.core.errors import LimitError
from patternsieve.core.significance.bound import Bound, for_thread
from patternsieve.core.significance.lists import Indices, Lists
from patternsieve.core.significance.space import MAX_BATCH, Batch
from patternsieve.core.significance.subgraphs import gspan
from patternsieve.core.significance.subgraphs.arcs import Arcs
from patternsieve.core.significance.subgraphs.codes import MAX_NODES, new_shape
from patternsieve.core.significance.subgraphs.embeddings import EMBEDDING, HIT, VISIT, Matcher

MAX_EMBEDDINGS = 2**27  # 1 GiB
_BATCH_VALUES = 2**18
_FIRST_LENGTH = 2**12

Code = tuple[int, ...]


class Subtree(NamedTuple):
    code: Code
    rows: Indices


class Walker:
    def __init__(self, arcs: Arcs, n_graphs: int, max_size: int, bound: Bound) -> None:
        self._arcs, self._bound, self._shape = arcs, for_thread(bound), new_shape()
        self.is_busy = False
        n_nodes, n_keys = len(arcs.graph_of), 2 * MAX_NODES << arcs.kind_bits

        # Each node of the graphs is an embedding of the pattern without edges.
        embeddings = np.zeros(n_nodes + _FIRST_LENGTH, EMBEDDING)
        embeddings["node"][:n_nodes] = np.arange(n_nodes)
        self._matcher = Matcher(
            visit=np.zeros(1, VISIT),
            embeddings=embeddings,
            tickets=np.zeros(n_graphs, np.int64),
            found=np.zeros(n_graphs, np.int32),
            loaded=np.zeros(MAX_NODES, np.int64),
            image=np.zeros(MAX_NODES, np.uint32),
            preimage=np.zeros(n_nodes, np.uint32),
            sources=np.zeros(MAX_NODES, np.uint32),
            floors=np.zeros(MAX_NODES, np.uint32),
            may_close=np.zeros(MAX_NODES, np.bool_),
            hits=np.zeros(_FIRST_LENGTH, HIT),
            stamps=np.zeros(n_keys, np.int64),
        )
        self._search = gspan.Search(
            cursor=np.array([(0, gspan.NO_STEP, 0, 0)], gspan.CURSOR),
            steps=np.zeros(_FIRST_LENGTH, gspan.STEP),
            rows=np.zeros(n_graphs + _FIRST_LENGTH, np.int32),
            code=np.zeros(max_size, np.int32),
            levels=np.array([(1, n_nodes, -1)] * (max_size + 1), gspan.LEVEL),
            floors=np.zeros((max_size + 1, max_size + 1), np.int32),
            parent_of=np.full(MAX_NODES, -1, np.int32),
            tallies=np.zeros(n_keys, np.int32),
            keys=np.zeros(n_keys, np.uint32),
            max_size=max_size,
        )
        self._rows = Lists(_starts(), np.empty(n_graphs + _BATCH_VALUES, np.int32))
        self._codes = Lists(_starts(), np.empty(_BATCH_VALUES, np.int32))
        self._sizes, self._parents = np.empty((2, MAX_BATCH), np.int32)

    def explore(self, subtree: Subtree) -> None:
        """Start on a pattern and all that grows from it."""
        code, rows = subtree
        self._search.rows[: len(rows)] = rows
        self._plan(
            [
                (gspan.EXPLORE if size == len(code) else gspan.PASS, size, key, 0, len(rows))
                for size, key in enumerate(code, 1)
            ]
        )

    def look_up(self, codes: Sequence[Code], check: Callable[[], None]) -> Iterator[Indices]:
        """The graphs that hold each of these canonical codes, which are distinct and sorted."""
        steps = []
        for before, code in zip([(), *codes], codes, strict=False):
            shared = 0
            while shared < len(before) and before[shared] == code[shared]:
                shared += 1
            steps += [(gspan.PASS, n, code[n - 1], 0, 0) for n in range(shared + 1, len(code))]
            steps.append((gspan.LOOK_UP, len(code), code[-1], 0, 0))
        self._plan(steps)
        while self.is_busy:
            check()
            starts, values = self.next_batch(MAX_BATCH).rows
            yield from np.split(values[: starts[-1]].copy(), starts[1:])[:-1]

    def next_batch(self, limit: int) -> Batch:
        self._search.cursor["n_patterns"] = 0
        self._search.levels["batch_index"] = -1
        room = Batch(self._rows, self._codes, self._sizes[:limit], self._parents)
        status = gspan.advance(
            self._arcs, self._search, self._matcher, self._shape, self._bound, room
        )
        self.is_busy = status != gspan.FINISHED
        self._make_room(status)
        n = self._search.cursor["n_patterns"][0]
        return Batch(
            Lists(self._rows.starts[: n + 1], self._rows.values),
            Lists(self._codes.starts[: n + 1], self._codes.values),
            self._sizes[:n],
            self._parents[:n],
        )

    def give_away(self) -> Subtree | None:
        """Take out the waiting step that is nearest the root, for another thread to explore."""
        search = self._search
        n_steps = search.cursor["n_steps"][0]
        steps = search.steps[:n_steps]
        if n_steps < 2 or steps["action"][-1] != gspan.EXPLORE:
            return None
        _, size, key, first_row, end_row = steps[0].tolist()
        subtree = Subtree(
            (*search.code[: size - 1].tolist(), key), search.rows[first_row:end_row].copy()
        )
        steps[:-1] = steps[1:]
        search.cursor["n_steps"] -= 1
        return subtree

    def _plan(self, steps: Sequence[tuple[int, ...]]) -> None:
        if len(steps) > len(self._search.steps):
            self._search = self._search._replace(steps=np.zeros(len(steps), gspan.STEP))
        self._search.steps[: len(steps)] = steps[::-1]
        self._search.cursor["n_steps"] = len(steps)
        self.is_busy = True

    def _make_room(self, status: int) -> None:
        matcher, search = self._matcher, self._search
        match status:
            case gspan.NEEDS_EMBEDDINGS:
                if len(matcher.embeddings) >= MAX_EMBEDDINGS:
                    size = search.cursor["size"][0]
                    raise LimitError(
                        f"a subgraph of {size} edges lies in these graphs in too many ways (the "
                        f"limit is {MAX_EMBEDDINGS:,}); set max_size to {size} or less"
                    )
                embeddings = _grown(matcher.embeddings, MAX_EMBEDDINGS)
                self._matcher = matcher._replace(embeddings=embeddings)
            case gspan.NEEDS_HITS:
                self._matcher = matcher._replace(hits=_grown(matcher.hits))
            case gspan.NEEDS_ROWS:
                self._search = search._replace(rows=_grown(search.rows))
            case gspan.NEEDS_STEPS:
                self._search = search._replace(steps=_grown(search.steps))


def _starts() -> np.ndarray:
    return np.zeros(MAX_BATCH + 1, np.int64)


def _grown(array: np.ndarray, most: int = 2**31) -> np.ndarray:
    """A copy whose length is the next power of two."""
    grown = np.empty(min(1 << len(array).bit_length(), most), array.dtype)
    grown.view(np.uint8)[: array.nbytes] = array.view(np.uint8)  # records would copy one by one
    return grown
