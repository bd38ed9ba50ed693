"""One value for a module in a sample: Tukey's biweight of its genes."""

from dataclasses import dataclass

import numpy as np

from genotell.methods.regulons import Regulons
from genotell.methods.rows import mean_and_sd, row_medians


@dataclass(frozen=True)
class Aggregates:
    """Modules, with what puts their genes on one scale. It is only arrays."""

    modules: Regulons
    mean: np.ndarray
    """Of each member in the training samples."""
    scale: np.ndarray | None
    """Each member's sign over its standard deviation; None to average the values as they are."""

    @classmethod
    def fit(cls, values: np.ndarray, modules: Regulons, *, align: bool = True) -> Aggregates:
        """Learn from training genes × samples, normalised and on a log scale.

        With `align`, genes are z-scored, and those of negative mode are turned over. The study
        did neither, so that a module's anticorrelated genes cancel.
        """
        mean, sd = mean_and_sd(values[modules.targets])
        return cls(modules, mean, np.where(modules.mode < 0, -1 / sd, 1 / sd) if align else None)

    def apply(self, values: np.ndarray) -> np.ndarray:
        """Modules × samples. No sample affects another; a missing value counts as the mean."""
        out = np.empty((self.modules.ids.size, values.shape[1]), dtype=values.dtype)
        for module in range(len(out)):
            edges = self.modules.edges(module)
            members = np.ascontiguousarray(values[self.modules.targets[edges]].T)
            np.copyto(members, self.mean[edges], where=np.isnan(members))
            if self.scale is not None:
                members -= self.mean[edges]
                members *= self.scale[edges]
            out[module] = tukey_biweight(members)
        return out


def tukey_biweight(values: np.ndarray) -> np.ndarray:
    """The one-step biweight mean of each row, with the constants of the affy package.

    >>> tukey_biweight(np.array([[1.0, 2.0, 3.0, 2.0, 100.0]]))
    array([2.])
    """
    median = row_medians(values)
    offsets = values - median[:, None]
    weights = offsets / (5 * row_medians(np.abs(offsets)) + 1e-4)[:, None]
    weights *= weights
    np.subtract(1, weights, out=weights)
    np.maximum(weights, 0, out=weights)
    weights *= weights
    return median + np.vecdot(weights, offsets) / weights.sum(axis=1)
