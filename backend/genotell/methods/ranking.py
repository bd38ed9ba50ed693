"""How well scores rank altered samples above wild type. Labels are 1, 0 or NaN (left out)."""

from dataclasses import dataclass

import numpy as np

from genotell.methods.blocks import by_blocks

Z_95 = 1.959964


@dataclass(frozen=True)
class Ranking:
    """One value per event."""

    n_altered: np.ndarray
    n_wild_type: np.ndarray
    auroc: np.ndarray
    """Ties count as half."""
    aupr: np.ndarray
    """Average precision; tied samples enter together."""

    @property
    def z(self) -> np.ndarray:
        """The Mann-Whitney statistic in its own standard deviations."""
        pairs, n = self.n_altered * self.n_wild_type, self.n_altered + self.n_wild_type
        return (self.auroc - 0.5) * np.sqrt(12 * pairs / (n + 1))

    def interval(self, inflation: float | np.ndarray = 1.0) -> tuple[np.ndarray, np.ndarray]:
        """A 95% interval for the AUROC, with its standard error multiplied by `inflation`.

        It is a score interval on Hanley and McNeil's variance, in Newcombe's symmetric form, so
        it stays within 0 to 1 and does not shrink to a point at a perfect AUROC.
        """
        a, half = self.auroc, (self.n_altered + self.n_wild_type) / 2
        dependence = 1 + (half - 1) * ((1 - a) / (2 - a) + a / (1 + a))
        k = (Z_95 * inflation) ** 2 * dependence / (self.n_altered * self.n_wild_type)
        centre, reach = a + k / 2, np.sqrt(k * a * (1 - a) + k**2 / 4)
        return np.clip((centre - reach) / (1 + k), 0, a), np.clip((centre + reach) / (1 + k), a, 1)


def rank_events(scores: np.ndarray, labels: np.ndarray) -> Ranking:
    """AUROC and AUPR for each row of events × samples."""
    n_altered, n_wild_type, auroc, aupr = _areas(scores, labels).T
    return Ranking(n_altered.astype(np.int64), n_wild_type.astype(np.int64), auroc, aupr)


@by_blocks
def _areas(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    hits, misses = _counts_above(scores, labels)
    n_altered, n_wild_type = hits[:, -1], misses[:, -1]
    new_hits = np.diff(hits)
    pairs_won = np.vecdot(new_hits, n_wild_type[:, None] - (misses[:, 1:] + misses[:, :-1]) / 2)
    precision = hits[:, 1:] / np.maximum(hits + misses, 1)[:, 1:]
    auroc, aupr = pairs_won / n_altered / n_wild_type, np.vecdot(new_hits, precision) / n_altered
    return np.column_stack([n_altered, n_wild_type, auroc, aupr])


@by_blocks
def aurocs(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The AUROC alone, or NaN for a row that lacks either kind of sample."""
    altered, wild_type = labels == 1, labels == 0
    pairs = altered.sum(axis=1) * wild_type.sum(axis=1)
    return np.vecdot(Order(scores).below(wild_type), altered) / np.where(pairs, pairs, np.nan)


def curves(scores: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One event's false-positive rate, sensitivity and precision as the threshold falls."""
    hits, misses = np.unique(np.vstack(_counts_above(scores[None], labels[None])), axis=1)
    precision = hits[1:] / (hits + misses)[1:]
    return misses / misses[-1], hits / hits[-1], np.r_[precision[0], precision]


def sensitivities(scores: np.ndarray, labels: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """Each row's ROC curve at some false-positive `rates`; NaN if it lacks either kind of sample.

    >>> sensitivities(np.array([[4, 3, 2, 2]]), np.array([[1, 0, 1, 0]]), np.array([0, 0.75, 1]))
    array([[0.5 , 0.75, 1.  ]])
    """
    found = np.full((len(scores), rates.size), np.nan)
    for row, hits, misses in zip(found, *_counts_above(scores, labels), strict=True):
        if hits[-1] and misses[-1]:
            row[:] = np.interp(rates * misses[-1], misses, hits) / hits[-1]
    return found


def _counts_above(scores: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Running counts of altered and wild-type samples from the top score down, starting at zero.

    The counts stand still within a tie, and jump at its end.
    """
    order = np.argsort(-scores, axis=1)
    ranked, labels = (np.take_along_axis(values, order, axis=1) for values in (scores, labels))
    counts = np.zeros((2, len(scores), scores.shape[1] + 1), dtype=np.int32)
    for running, label in zip(counts, (1, 0), strict=True):
        np.cumsum(labels == label, axis=1, out=running[:, 1:])
        running[:, 1:-1] *= ranked[:, 1:] != ranked[:, :-1]
        np.maximum.accumulate(running, axis=1, out=running)
    return counts[0], counts[1]


class Order:
    """Each row of events × samples, sorted once for several counts."""

    def __init__(self, scores: np.ndarray) -> None:
        n_events, n_samples = scores.shape
        self._order = np.argsort(scores, axis=1) + n_samples * np.arange(n_events)[:, None]
        ranked = scores.take(self._order)
        opens = np.ones(scores.shape, dtype=bool)
        opens[:, 1:] = ranked[:, 1:] != ranked[:, :-1]
        bounds = np.r_[np.flatnonzero(opens), scores.size]
        tie = np.empty(scores.size, dtype=np.int64)
        tie[self._order.ravel()] = np.cumsum(opens) - 1
        self._first, self._stop = (ends[tie].reshape(scores.shape) for ends in (bounds, bounds[1:]))

    def below(self, members: np.ndarray) -> np.ndarray:
        """For each sample, how many `members` (a mask) of its row score lower. Ties count as half.

        >>> Order(np.array([[3, 1, 3, 2]])).below(np.array([[True, True, False, False]]))
        array([[1.5, 0.5, 1.5, 1. ]])
        """
        running = np.zeros(members.size + 1, dtype=np.int32)
        np.cumsum(members.take(self._order), out=running[1:])
        before = running[: -1 : members.shape[1], None]
        return (running[self._first] + running[self._stop]) / 2 - before


def largest(values: np.ndarray, size: int) -> np.ndarray:
    """The columns of each row's `size` largest values, largest first."""
    size = min(size, values.shape[1])
    top = np.argpartition(-values, size - 1, axis=1)[:, :size]
    order = np.argsort(-np.take_along_axis(values, top, axis=1), axis=1, kind="stable")
    return np.take_along_axis(top, order, axis=1)
