"""From scaled genes to the features that a learner sees.

This is the one place where they differ. Like the scaling, it is fitted on the training samples of
each fold and stored in the model. No sample's features depend on another's.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from genotell.data.features import FeatureKind, Features, Groups
from genotell.errors import InputError
from genotell.methods.engine.groups import (
    MIN_TARGETS,
    Membership,
    infer_modules,
    infer_regulons,
    largest_rows,
)
from genotell.methods.engine.novelty import N_PATTERNS, main_patterns
from genotell.methods.engine.ridge import decompose
from genotell.methods.regulons import Regulons
from genotell.methods.rows import mean_and_sd
from genotell.methods.wgcna.aggregates import Aggregates

_PUBLISHED_GENES = 10_000
_RANKED_GENES = 10_000
"""VIPER ranks the targets among this many genes, which is background enough."""


@dataclass(frozen=True)
class Representation:
    """Which features to make. Its rows are those of the problem's expression."""

    kind: FeatureKind = "genes"
    is_published: bool = False
    outside: Membership | None = None
    """Regulons or modules that are not to be inferred in each fold."""
    symbols: list[str] = field(default_factory=list)
    """The name of each row, if regulons are to be inferred."""

    @property
    def seconds(self) -> float:
        """Roughly what inferring groups adds to a fold."""
        return 3.0 * (self.kind in ("viper", "wgcna") and not self.outside)

    def inferred(self, rows: np.ndarray, sd: np.ndarray, z: np.ndarray) -> Membership:
        """The regulons or modules in `z`, which has the scaled `rows` and their spreads `sd`."""
        if self.kind == "viper":
            return infer_regulons(z, sd, pl.Series(self.symbols).gather(rows)).moved(rows)
        return infer_modules(z, sd, is_published=self.is_published).moved(rows)


def fit_features(
    wanted: Representation, rows: np.ndarray, sd: np.ndarray, z: np.ndarray
) -> tuple[Features, np.ndarray]:
    """The features of training samples, and their values. See `Representation.inferred`."""
    if wanted.kind == "genes":
        features = Features(largest_rows(sd, _PUBLISHED_GENES if wanted.is_published else None))
        return features, features_of(features, z)
    if wanted.kind == "pca":
        return fit_components(z)
    return _with_standard(_grouped(wanted, rows, sd, z), z)


def fit_components(z: np.ndarray) -> tuple[Features, np.ndarray]:
    """`fit_features` for the principal components of centred rows."""
    axes = main_patterns(decompose(z, 3 * N_PATTERNS)[0])
    return _with_standard(Features(np.arange(len(z)), "pca", axes=axes), z)


def _with_standard(features: Features, z: np.ndarray) -> tuple[Features, np.ndarray]:
    summaries = features_of(features, z)
    mean, spread = mean_and_sd(summaries)
    standard = np.c_[mean, 1 / np.maximum(spread, 1e-4)]
    return replace(features, standard=standard), _standardised(summaries, standard)


def _grouped(wanted: Representation, rows: np.ndarray, sd: np.ndarray, z: np.ndarray) -> Features:
    membership = wanted.outside or wanted.inferred(rows, sd, z)
    least = MIN_TARGETS if wanted.kind == "viper" else 1
    if not (groups := membership.among(rows).groups(z, least)):
        raise _no_groups(wanted)
    priority = sd.copy()
    priority[groups.member] = np.inf
    n_members = int(np.isinf(priority).sum())
    genes = largest_rows(priority, max(n_members, _RANKED_GENES * (wanted.kind == "viper")))
    places = np.empty(len(z), dtype=np.int64)
    places[genes] = np.arange(genes.size)
    return Features(genes, wanted.kind, replace(groups, member=places[groups.member]))


def _no_groups(wanted: Representation) -> InputError:
    lack = (
        f"No regulator has {MIN_TARGETS} expressed targets"
        if wanted.kind == "viper"
        else "No module has an expressed gene"
    )
    source = "that was given" if wanted.outside else "that was inferred from these patients"
    return InputError(
        f"{lack} in the network {source}, so there are no {wanted.kind} features to learn from.",
        code="no_features",
        hint="Give a network of a larger cohort of this tissue, or choose other features.",
        option="features",
    )


def features_of(features: Features, z: np.ndarray) -> np.ndarray:
    """Features × samples, from the model's scaled genes × samples."""
    values = _inputs(features, z)
    if features.axes is not None:
        values = features.axes @ values
    elif features.groups:
        values = _summaries(features.kind, features.groups, values)
    return values if features.standard is None else _standardised(values, features.standard)


def _summaries(kind: FeatureKind, groups: Groups, z: np.ndarray) -> np.ndarray:
    regulons = _regulons(groups)
    if kind == "viper":
        from genotell.methods.viper import Viper

        zeros = np.zeros(len(z), dtype=np.float32)
        return Viper.against(zeros, zeros + 1, regulons).apply(z).astype(z.dtype, copy=False)
    if kind == "wgcna":
        return Aggregates(regulons, np.zeros_like(regulons.mode), np.sign(regulons.mode)).apply(z)
    return _means(regulons, z)


def measured_share(features: Features, measured: np.ndarray) -> np.ndarray:
    """Features × samples: how much of each was measured, from 0 or 1 for genes × samples."""
    measured = _inputs(features, measured)
    if features.axes is not None:
        return np.square(features.axes) @ measured
    return _means(_regulons(features.groups), measured) if features.groups else measured


def feature_names(features: Features, genes: list[str]) -> list[str]:
    """What to call each feature, given the names of the model's genes."""
    if features.axes is not None:
        return [f"PC{number + 1}" for number in range(features.size)]
    if features.groups:
        return [name + " activity" * (features.kind == "viper") for name in features.groups.names]
    return [genes[position] for position in features.genes]


def _inputs(features: Features, values: np.ndarray) -> np.ndarray:
    return values if features.genes.size == len(values) else values[features.genes]


def _regulons(groups: Groups) -> Regulons:
    return Regulons.from_edges(groups.group, groups.member, groups.mode, groups.weight)


def _means(groups: Regulons, values: np.ndarray) -> np.ndarray:
    edges = map(groups.edges, range(groups.ids.size))
    return np.array([values[groups.targets[own]].mean(axis=0) for own in edges])


def _standardised(summaries: np.ndarray, standard: np.ndarray) -> np.ndarray:
    return (summaries - standard[:, :1]) * standard[:, 1:]
