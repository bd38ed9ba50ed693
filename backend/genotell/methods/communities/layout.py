"""Places for a network's nodes: each cluster in a disc, beside those that it is linked to."""

import numpy as np

from genotell.methods.stress import spread_out

_GAP = 1.5
"""Between discs, where neighbouring nodes are about two units apart."""


def lay_out(ends: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Nodes × 2. Clusters are placed in the order of their labels, which run from 0."""
    if not len(labels):
        return np.zeros((0, 2))
    places, sizes = np.zeros((len(labels), 2)), np.bincount(labels)
    links = np.zeros((len(sizes), len(sizes)))
    np.add.at(links, tuple(labels[ends].T), 1)
    radii = 1.4 * np.sqrt(sizes - 0.9)
    for label, centre in enumerate(_pack(radii + _GAP, links + links.T)):
        nodes = np.flatnonzero(labels == label)
        inside = ends[(labels[ends] == label).all(axis=1)]
        own = spread_out(len(nodes), np.searchsorted(nodes, inside))
        own -= own.mean(axis=0)
        places[nodes] = centre + own * radii[label] / max(np.hypot(*own.T).max(), 1e-9)
    return places


def _pack(radii: np.ndarray, links: np.ndarray) -> np.ndarray:
    """Put each disc at the free point that is nearest to the middle and to its partners."""
    reach = 3 * np.sqrt(radii @ radii)
    points = np.mgrid[-reach:reach:151j, -reach:reach:151j].reshape(2, -1).T
    from_middle = np.hypot(*(points * [0.6, 1]).T)  # pages are wider than they are high
    room, centres = np.full(len(points), np.inf), np.zeros((len(radii), 2))
    for disc, radius in enumerate(radii):
        cost = from_middle
        if (pulls := links[disc, :disc]).any():
            cost = cost + 0.5 * np.hypot(*(points - pulls @ centres[:disc] / pulls.sum()).T)
        centres[disc] = points[np.argmin(np.where(room >= radius, cost, np.inf))]
        room = np.minimum(room, np.hypot(*(points - centres[disc]).T) - radius)
    return centres
