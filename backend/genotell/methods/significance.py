"""P-values for cross-validated scores, which the usual tests would overstate.

A patient's score depends on the labels of the other folds, so out-of-fold scores are not
independent, and the Mann-Whitney z of a useless model spreads wider than a standard normal.
Decoy events with shuffled patients go through the same cross-validation and show how wide.
"""

import math
from dataclasses import dataclass

import numpy as np

from genotell.methods.ranking import Order


@dataclass(frozen=True)
class Decoys:
    """Copies of real events, each with its patients shuffled in its own way."""

    events: np.ndarray
    donors: np.ndarray
    """Decoys × patients: whose label each patient is given."""

    @classmethod
    def draw(cls, n_events: int, n_patients: int, size: int, rng: np.random.Generator) -> Decoys:
        """`size` decoys, spread evenly over the events."""
        patients = np.tile(np.arange(n_patients, dtype=np.int32), (size, 1))
        return cls(np.arange(size) * n_events // size, rng.permuted(patients, axis=1))

    def of(self, labels: np.ndarray) -> np.ndarray:
        """The decoys' version of events × patients."""
        return labels[self.events[:, None], self.donors]


def null_p_values(observed: np.ndarray, null: np.ndarray) -> np.ndarray:
    """Upper-tail p-values from a gamma distribution with the spread and skew of `null`.

    A fitted tail reaches p-values that a few hundred decoys could not count out. To err on the
    safe side, the mean is taken as at least zero, and the skew one standard error higher.
    """
    sd = null_spread(null)
    skew = max(float(np.mean(((null - null.mean()) / sd) ** 3)), 0) + math.sqrt(6 / null.size)
    standard = (observed - max(null.mean(), 0)) / sd
    # Wilson and Hilferty's cube root turns a gamma variable into a normal one.
    normal = 6 / skew * (np.cbrt(1 + skew * standard / 2) - 1) + skew / 6
    return np.maximum([math.erfc(value / math.sqrt(2)) / 2 for value in normal], 1e-300)


def null_spread(null: np.ndarray) -> float:
    """How many times wider than a standard normal the decoys' z spreads; at least one."""
    return max(float(null.std(ddof=1)), 1.0)


def benjamini_hochberg(p_values: np.ndarray) -> np.ndarray:
    """The lowest false discovery rate at which each test passes.

    >>> benjamini_hochberg(np.array([0.04, 0.01, 0.9]))
    array([0.06, 0.03, 0.9 ])
    """
    order = np.argsort(p_values)[::-1]
    q_values = np.empty_like(p_values)
    scaled = p_values[order] * p_values.size / np.arange(p_values.size, 0, -1)
    q_values[order] = np.minimum.accumulate(scaled)
    return q_values


def q_values_by_family(p_values: np.ndarray, families: np.ndarray) -> np.ndarray:
    """The larger of each test's q-value among all tests and among its own family.

    Thousands of easy copy-number events would otherwise carry weak mutations past the cut.
    """
    q_values = benjamini_hochberg(p_values)
    for family in np.unique(families):
        members = families == family
        q_values[members] = np.maximum(q_values[members], benjamini_hochberg(p_values[members]))
    return q_values


def stratified_rank_sum(values: np.ndarray, is_member: np.ndarray, strata: np.ndarray) -> float:
    """The two-sided p-value that members rank like the rest of their strata (van Elteren, 1960).

    With one stratum it is the Mann-Whitney test, in its normal approximation.
    """
    total = variance = 0.0
    for stratum in np.unique(strata):
        own, members = values[strata == stratum][None], is_member[strata == stratum]
        n, k = members.size, members.sum()
        ranks = (Order(own).below(np.ones(own.shape, dtype=bool))[0] - n / 2) / (n + 1)
        total += ranks[members].sum()
        variance += k * (n - k) / max(n * (n - 1), 1) * (ranks @ ranks)
    return math.erfc(abs(total) / math.sqrt(2 * variance)) if variance else 1.0
