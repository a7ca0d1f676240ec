"""Carry a pattern's embeddings over to a child, and note which edges could extend that child."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.kernels.jit import inlined, lean_subroutine
from patternsieve.core.significance.lists import Indices
from patternsieve.core.significance.subgraphs.arcs import Arcs, Positions
from patternsieve.core.significance.subgraphs.codes import backward_key, forward_key

# An embedding is the image of its newest node and the embedding of the nodes before that.
EMBEDDING = np.dtype([("node", np.uint32), ("earlier", np.uint32)])
HIT = np.dtype([("key", np.uint32), ("graph", np.uint32)])

# The child being visited, and how far the visit has come: it may be paused and resumed.
VISIT = np.dtype(
    [
        *((name, np.int64) for name in ("source", "target", "kind", "n_parent_nodes")),
        ("is_twin", np.bool_),  # a second leaf just like the one before it
        ("keeps", np.bool_),  # whether its embeddings are stored
        ("scans", np.bool_),  # whether its extensions are sought
        ("ticket", np.int64),  # it is sought in the graphs that have this ticket; 0 for all
        ("first_kind", np.int64),  # no edge of a canonical code is less than its first
        ("n_sources", np.int64),
        ("next", np.int64),  # of the parent's embeddings
        ("end", np.int64),
        ("top", np.int64),  # of all embeddings
        ("n_found", np.int64),
        ("n_hits", np.int64),
        ("stamp", np.int64),  # another number for each graph of each visit
    ],
    align=True,
)


class Matcher(NamedTuple):
    visit: np.ndarray  # one VISIT
    embeddings: np.ndarray  # a stack: those of each prefix of the code, graph by graph
    tickets: NDArray[np.int64]  # by graph
    found: Indices  # the graphs that hold the child
    # The embedding at hand, by node of the pattern:
    loaded: NDArray[np.int64]
    image: Positions
    preimage: Positions  # by node of the graphs; stale wherever `image` does not agree
    # Where the child may be extended:
    sources: Positions  # the older nodes that may get a forward edge
    floors: Positions  # by source: the least kind that such an edge may have
    may_close: NDArray[np.bool_]  # by node: whether the newest may get a backward edge to it
    # Each extension's key, once for each graph that has it:
    hits: np.ndarray
    stamps: NDArray[np.int64]  # by key: when it was last hit


@lean_subroutine
def match(arcs: Arcs, matcher: Matcher, budget: int) -> int:
    """Go on with the visit until it is done, out of room or over budget; return what is left."""
    visit, embeddings, image = matcher.visit[0], matcher.embeddings, matcher.image
    source, target, kind, n_nodes = visit.source, visit.target, visit.kind, visit.n_parent_nodes
    is_forward, is_twin, keeps, scans = target == n_nodes, visit.is_twin, visit.keeps, visit.scans
    ticket, parent, end, top = visit.ticket, visit.next, visit.end, visit.top
    last_graph = matcher.found[visit.n_found - 1] if visit.n_found else -1
    most_embeddings = len(embeddings) - arcs.max_degree
    most_hits = len(matcher.hits) - hits_per_graph(arcs, n_nodes)

    while parent < end and budget > 0 and top <= most_embeddings and visit.n_hits <= most_hits:
        graph = arcs.graph_of[embeddings[np.uint32(parent)].node]
        parent += 1
        budget -= 1
        if ticket and matcher.tickets[graph] != ticket:
            continue
        if graph == last_graph and not (keeps or scans):
            continue
        _load(matcher, parent - 1, n_nodes)
        budget -= n_nodes

        n_children, taken = 0, -1
        tail = image[np.uint32(source)]
        for arc in range(arcs.starts[tail], arcs.starts[tail + 1]):
            if arcs.kinds[arc] != kind:
                continue
            head = arcs.heads[arc]
            if not is_forward:
                if head != image[target]:
                    continue
            elif _is_used(matcher, head, n_nodes) or (is_twin and head < image[n_nodes - 1]):
                continue
            if graph != last_graph:
                last_graph = matcher.found[visit.n_found] = graph
                visit.n_found += 1
                visit.stamp += 1
            n_children, taken = n_children + 1, head
            if keeps:
                embeddings[top].node = head if is_forward else tail
                embeddings[top].earlier = (
                    parent - 1 if is_forward else embeddings[parent - 1].earlier
                )
                top += 1
            if scans and not is_twin:
                budget -= _scan_newest(arcs, matcher, head if is_forward else tail, graph)
        if scans and n_children:
            # With two images to choose from, the new node is in no other edge's way.
            _scan_older(arcs, matcher, taken if n_children == 1 else -1, graph)
    visit.next, visit.top = parent, top
    return budget


@lean_subroutine
def hits_per_graph(arcs: Arcs, n_parent_nodes: int) -> int:
    return 2 * (n_parent_nodes + 1) * len(arcs.reverse)


@inlined
def _load(matcher: Matcher, embedding: int, n_nodes: int) -> None:
    """Spell out an embedding, back to where it agrees with the one before."""
    node = n_nodes - 1
    while node >= 0 and matcher.loaded[node] != embedding:
        link = matcher.embeddings[np.uint32(embedding)]
        matcher.loaded[node] = embedding
        matcher.image[node] = link.node
        matcher.preimage[link.node] = node
        embedding = link.earlier
        node -= 1


@inlined
def _is_used(matcher: Matcher, node: np.uint32, n_nodes: int) -> bool:
    preimage = matcher.preimage[node]
    return (matcher.image[preimage] == node) & (preimage < n_nodes)


@inlined
def _scan_newest(arcs: Arcs, matcher: Matcher, tail: np.uint32, graph: int) -> int:
    visit = matcher.visit[0]
    newest = max(visit.source, visit.target)
    for arc in range(arcs.starts[tail], arcs.starts[tail + 1]):
        head, kind = arcs.heads[arc], arcs.kinds[arc]
        if kind < visit.first_kind:
            break
        if not _is_used(matcher, head, visit.n_parent_nodes):
            _hit(matcher, forward_key(newest, kind, arcs.kind_bits), graph)
        elif matcher.may_close[matcher.preimage[head]]:
            _hit(
                matcher, backward_key(np.int64(matcher.preimage[head]), kind, arcs.kind_bits), graph
            )
    return len(arcs.heads[arcs.starts[tail] : arcs.starts[tail + 1]])


@inlined
def _scan_older(arcs: Arcs, matcher: Matcher, taken: int, graph: int) -> None:
    visit = matcher.visit[0]
    for index in range(visit.n_sources):
        source, floor = matcher.sources[index], matcher.floors[index]
        tail = matcher.image[source]
        for arc in range(arcs.starts[tail], arcs.starts[tail + 1]):
            head, kind = arcs.heads[arc], arcs.kinds[arc]
            if kind < floor:
                break
            if head != taken and not _is_used(matcher, head, visit.n_parent_nodes):
                _hit(matcher, forward_key(source, kind, arcs.kind_bits), graph)


@inlined
def _hit(matcher: Matcher, key: int, graph: int) -> None:
    visit = matcher.visit[0]
    if matcher.stamps[np.uint32(key)] != visit.stamp:
        matcher.stamps[np.uint32(key)] = visit.stamp
        matcher.hits[visit.n_hits].key = key
        matcher.hits[visit.n_hits].graph = graph
        visit.n_hits += 1
