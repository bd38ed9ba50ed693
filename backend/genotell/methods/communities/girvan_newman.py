"""Girvan and Newman's clustering, with betweenness kept up to date as edges go.

Removing an edge changes only the shortest paths that ran through it. From each source, just the
nodes beyond that edge are routed again, and their flow is moved from the old paths to the new.
"""

import heapq
from typing import NamedTuple

import numpy as np

from genotell.methods.kernels import kernel
from genotell.methods.overlaps import Groups

_TIE = 1e-6
"""Betweenness that differs by less is equal but for rounding, and the earlier edge goes first."""


class _Graph(NamedTuple):
    """Kernels unpack it once, as numba counts references at every look at a field."""

    starts: np.ndarray
    stops: np.ndarray
    """Of each node's arcs that are left."""
    heads: np.ndarray
    edges: np.ndarray
    lengths: np.ndarray
    """Of each arc. They are whole numbers, so that equal paths have exactly equal sums."""

    def without(self, edge: int, ends: np.ndarray) -> _Graph:
        """Move the edge's arcs behind those that are left. This graph still has them."""
        stops = self.stops.copy()
        for node in ends:
            stops[node] -= 1
            arcs = self.edges[self.starts[node] : self.stops[node]]
            pair = [self.starts[node] + np.argmax(arcs == edge), stops[node]]
            for of_arcs in (self.heads, self.edges, self.lengths):
                of_arcs[pair] = of_arcs[pair[::-1]]
        return self._replace(stops=stops)


def girvan_newman(ends: np.ndarray, weights: np.ndarray, n_nodes: int) -> np.ndarray:
    """Each node's cluster, in the split of highest modularity.

    `ends` is edges × 2. An edge's length is 1 / weight for betweenness, and modularity takes the
    weight itself.
    """
    labels = np.arange(n_nodes)
    best, highest = labels, modularity(ends, weights, labels)
    for a, b in ends[removal_order(ends, weights, n_nodes)[::-1]]:
        if labels[a] != labels[b]:
            labels = np.where(labels == labels[b], labels[a], labels)
            if (score := modularity(ends, weights, labels)) > highest + 1e-12:
                best, highest = labels, score
    return best


def modularity(ends: np.ndarray, weights: np.ndarray, labels: np.ndarray) -> float:
    """The share of weight inside clusters, less what the nodes' strengths would put there."""
    a, b = labels[ends].T
    strengths = np.bincount(np.r_[a, b], np.r_[weights, weights]) / (2 * weights.sum())
    return float(weights[a == b].sum() / weights.sum() - strengths @ strengths)


def removal_order(ends: np.ndarray, weights: np.ndarray, n_nodes: int) -> np.ndarray:
    """The edges in the order in which each becomes the one of highest betweenness."""
    arcs = Groups.of(ends.ravel(), np.arange(ends.size), n_nodes)
    edges = arcs.items // 2
    lengths = np.ceil(2.0**40 * weights.min() / weights)
    heads = ends[:, ::-1].ravel()[arcs.items]
    graph = _Graph(arcs.starts[:-1], arcs.starts[1:], heads, edges, lengths[edges])
    distances, n_paths = np.full((n_nodes, n_nodes), np.inf), np.identity(n_nodes)
    np.fill_diagonal(distances, 0)
    betweenness, is_known = np.zeros(len(ends)), np.ones(n_nodes, bool)
    for source, paths in enumerate(zip(distances, n_paths, strict=True)):
        others = np.delete(np.arange(n_nodes), source)
        reached = others[: _route(graph, *paths, others)]
        _carry(graph, *paths, reached, 1.0, np.zeros(n_nodes), betweenness, is_known, others, 0)
    order = np.empty(len(ends), np.int64)
    for step in range(len(ends)):
        order[step] = edge = int(np.argmax(betweenness >= betweenness.max() - _TIE))
        before, graph = graph, graph.without(edge, ends[edge])
        a, b = ends[edge]
        _reroute(before, graph, distances, n_paths, a, b, lengths[edge], betweenness)
        betweenness[edge] = -np.inf
    return order


@kernel
def _reroute(
    before: _Graph,
    after: _Graph,
    distances: np.ndarray,
    n_paths: np.ndarray,
    a: int,
    b: int,
    length: float,
    betweenness: np.ndarray,
) -> None:
    """Bring the paths and the betweenness up to date, once the edge from `a` to `b` is gone."""
    starts, stops, heads, _, lengths = after
    n_nodes = len(distances)
    flow, is_known = np.zeros(n_nodes), np.zeros(n_nodes, np.bool_)
    found, above = np.empty(n_nodes, np.int64), np.empty(n_nodes, np.int64)
    for source in range(n_nodes):
        distance, paths = distances[source], n_paths[source]
        if distance[a] == np.inf or abs(distance[a] - distance[b]) != length:
            continue
        found[0], n_found, n_visited = (a if distance[a] > distance[b] else b), 1, 0
        is_known[:] = False
        is_known[found[0]] = True
        while n_visited < n_found:
            node, n_visited = found[n_visited], n_visited + 1
            for arc in range(starts[node], stops[node]):
                head = heads[arc]
                if distance[node] + lengths[arc] == distance[head] and not is_known[head]:
                    is_known[head], n_found = True, _insert(found, n_found, head, distance)
        beyond = found[:n_found]
        n_above = _carry(
            before, distance, paths, beyond, -1.0, flow, betweenness, is_known, above, 0
        )
        beyond = beyond[: _route(after, distance, paths, beyond)]
        n_above = _carry(
            after, distance, paths, beyond, 1.0, flow, betweenness, is_known, above, n_above
        )
        # The nodes above keep their paths, so only the change in their flow is carried on.
        _carry(after, distance, paths, beyond[:0], 0.0, flow, betweenness, is_known, above, n_above)


@kernel
def _insert(nodes: np.ndarray, n_nodes: int, node: int, distance: np.ndarray) -> int:
    """Add to the first `n_nodes`, which stay nearest first, and return how many they are now."""
    at = n_nodes
    while at and distance[nodes[at - 1]] > distance[node]:
        nodes[at], at = nodes[at - 1], at - 1
    nodes[at] = node
    return n_nodes + 1


@kernel
def _route(graph: _Graph, distance: np.ndarray, n_paths: np.ndarray, targets: np.ndarray) -> int:
    """Dijkstra's search for `targets`, given the shortest paths to all other nodes.

    Those that it reaches are put first in `targets`, nearest first. Returns their number.
    """
    starts, stops, heads, _, lengths = graph
    for node in targets:
        distance[node], n_paths[node] = np.inf, 0
    queue, n_reached = [(np.inf, 0)], 0
    for node in targets:
        nearest = np.inf
        for arc in range(starts[node], stops[node]):
            nearest = min(nearest, distance[heads[arc]] + lengths[arc])
        if nearest < np.inf:
            distance[node] = nearest
            heapq.heappush(queue, (nearest, node))
    while len(queue) > 1:
        reached, node = heapq.heappop(queue)
        if reached > distance[node]:
            continue
        targets[n_reached], n_reached = node, n_reached + 1
        for arc in range(starts[node], stops[node]):
            head, length = heads[arc], lengths[arc]
            if distance[head] + length == reached:
                n_paths[node] += n_paths[head]
            elif reached + length < distance[head]:
                distance[head] = reached + length
                heapq.heappush(queue, (distance[head], head))
    return n_reached


@kernel
def _carry(
    graph: _Graph,
    distance: np.ndarray,
    n_paths: np.ndarray,
    targets: np.ndarray,
    amount: float,
    flow: np.ndarray,
    betweenness: np.ndarray,
    is_known: np.ndarray,
    above: np.ndarray,
    n_above: int,
) -> int:
    """Send `amount` from each of `targets`, which are nearest first, towards the source.

    Other nodes that it reaches keep it in `flow`, and join `above`, whose new length is returned.
    With no amount, it is the flow of those above that is sent on, all the way.
    """
    starts, stops, heads, edges, lengths = graph
    n_left = len(targets)
    while n_left or (n_above and not amount):
        if n_left:
            n_left -= 1
            node = targets[n_left]
        else:
            n_above -= 1
            node = above[n_above]
        each, flow[node] = (flow[node] + amount) / n_paths[node], 0
        for arc in range(starts[node], stops[node]):
            head = heads[arc]
            if distance[head] + lengths[arc] == distance[node]:
                flow[head] += each * n_paths[head]
                betweenness[edges[arc]] += each * n_paths[head]
                if not is_known[head]:
                    is_known[head], n_above = True, _insert(above, n_above, head, distance)
    return n_above
