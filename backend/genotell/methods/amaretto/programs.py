"""A module's regulatory program: a few drivers, chosen by cross-validation, and their weights."""

from dataclasses import dataclass

import numpy as np

from genotell.methods.amaretto.least_angle import refitted_paths

# The best of hundreds of drivers explains a few percent of anything. Below this, a module has none.
_LEAST_R2 = 0.1


@dataclass(frozen=True)
class _Fold:
    """The drivers as a fit sees them when some samples are held out."""

    held_out: np.ndarray
    n_kept: int
    mean: np.ndarray
    per_sd: np.ndarray
    """One over the standard deviation, or 0 for a driver that does not vary."""
    gram: np.ndarray
    values: np.ndarray
    """Drivers × held-out samples."""


class ProgramFitter:
    """Fits programs on fixed drivers and folds, whose correlations are worked out once.

    `drivers` is drivers × samples, roughly centred, and `folds` gives each sample's fold.
    """

    def __init__(
        self, drivers: np.ndarray, folds: np.ndarray, *, most_drivers: int, lasso: bool
    ) -> None:
        self.drivers = drivers = np.ascontiguousarray(drivers, np.float32)
        self._fold_of, self._most, self._lasso = folds, min(most_drivers, len(drivers)), lasso
        products, sums = drivers @ drivers.T, drivers.sum(axis=1)
        self._folds = []
        for is_held_out in [np.zeros(folds.size, bool), *(folds == np.unique(folds)[:, None])]:
            values = drivers[:, is_held_out]
            n_kept = folds.size - values.shape[1]
            mean = (sums - values.sum(axis=1)) / n_kept
            gram = (products - values @ values.T) / n_kept - np.outer(mean, mean)
            variance = np.diagonal(gram)
            per_sd = (variance > 1e-4) / np.sqrt(np.maximum(variance, 1e-4))
            gram *= per_sd
            gram *= per_sd[:, None]
            self._folds.append(_Fold(is_held_out, n_kept, mean, per_sd, gram, values))

    def on(self, samples: np.ndarray) -> ProgramFitter:
        """The same for resampled columns. Copies share a fold, so none is tested on itself."""
        drivers, folds = self.drivers[:, samples], self._fold_of[samples]
        return ProgramFitter(drivers, folds, most_drivers=self._most, lasso=self._lasso)

    def programs(
        self, genes: np.ndarray, modules: np.ndarray, rows: np.ndarray, wanted: np.ndarray
    ) -> np.ndarray:
        """The weights, modules × drivers, that explain the mean of each of the `wanted` modules.

        `modules` labels the rows of `genes`, and `rows` is each driver's row there, or −1. A
        driver may not explain itself: once chosen, it leaves its module's mean, which is refitted.
        """
        sums, sizes = module_sums(genes, modules, wanted)
        averaged = (modules[rows] == wanted[:, None]) & (rows >= 0)
        weights = np.zeros(averaged.shape, np.float32)
        open_ = np.flatnonzero(sizes)
        while open_.size:
            weights[open_] = self.fit(sums[open_] / sizes[open_, None])
            own = averaged[open_] & (weights[open_] != 0)
            open_, own = open_[own.any(axis=1)], own[own.any(axis=1)]
            averaged[open_] &= ~own
            sums[open_] -= own.astype(np.float32) @ self.drivers
            sizes[open_] -= own.sum(axis=1)
            weights[open_] = 0
            open_ = open_[sizes[open_] > 0]
        return weights

    def fit(self, means: np.ndarray) -> np.ndarray:
        """Modules × drivers: the weights that explain each row of modules × samples."""
        whole, *folds = self._folds
        products = means @ self.drivers.T
        covariances, centres = [], []
        for fold in self._folds:
            centre = means[:, ~fold.held_out].mean(axis=1, keepdims=True)
            kept = (products - means[:, fold.held_out] @ fold.values.T) / fold.n_kept
            covariances.append((kept - centre * fold.mean) * fold.per_sd)
            centres.append(centre)
        variances = means.var(axis=1)
        paths, lengths = self._paths(covariances, products / means.shape[1], variances)

        errors = []
        for fold, centre, (drivers, weights) in zip(folds, centres[1:], paths[1:], strict=True):
            values = (fold.values[drivers] - fold.mean[drivers, None]) * fold.per_sd[drivers, None]
            errors.append((weights @ values - (means[:, fold.held_out] - centre)[:, None]) ** 2)
        drivers, weights = paths[0]
        usable = weights.any(axis=2) & (np.arange(weights.shape[1]) < lengths[:, None])
        steps, error = self._choose(np.concatenate(errors, axis=2), usable)

        modules = np.arange(len(means))
        chosen = weights[modules, steps] * whole.per_sd[drivers]
        if not self._lasso:
            chosen[error > (1 - _LEAST_R2) * variances] = 0
        found = np.zeros(products.shape, np.float32)
        np.add.at(found, (modules[:, None], drivers), chosen.astype(np.float32))
        return found

    def _paths(
        self, covariances: list[np.ndarray], unscaled: np.ndarray, variances: np.ndarray
    ) -> tuple[list[tuple[np.ndarray, np.ndarray]], np.ndarray]:
        """Each fold's drivers and weights, and the length of each path on all samples."""
        pairs = zip(self._folds, covariances, strict=True)
        if not self._lasso:
            paths = [refitted_paths(f.gram, c, f.n_kept, self._most) for f, c in pairs]
            return paths, np.full(variances.size, self._most)
        from genotell.methods.amaretto.lasso import lasso_paths, penalties

        grid = penalties(unscaled)
        traced = [lasso_paths(f.gram, c, grid, variances, self._most) for f, c in pairs]
        longest = max(int(lengths.max(initial=1)) for *_, lengths in traced)
        return [(drivers, weights[:, :longest]) for drivers, weights, _ in traced], traced[0][2]

    def _choose(self, errors: np.ndarray, usable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each module's step and lowest error, from squared errors as modules × steps × samples.

        The lasso takes the lowest error. Refitted programs take the first step that is within one
        standard error of it, as a driver that adds nothing would otherwise get in half the time.
        """
        mean = np.where(usable, errors.mean(axis=2), np.inf)
        best, lowest = mean.argmin(axis=1), mean.min(axis=1)
        if self._lasso:
            return best, lowest
        excess = errors - errors[np.arange(len(errors)), best, None]
        slack = excess.std(axis=2) / np.sqrt(errors.shape[2])
        return (mean <= lowest[:, None] + slack).argmax(axis=1), lowest


def module_sums(
    genes: np.ndarray, modules: np.ndarray, wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The sum over each wanted module's rows of genes × samples, and their number."""
    members = [genes[modules == module] for module in wanted]
    sums = np.array([rows.sum(axis=0) for rows in members]).reshape(wanted.size, genes.shape[1])
    return sums, np.array([len(rows) for rows in members], np.float32)
