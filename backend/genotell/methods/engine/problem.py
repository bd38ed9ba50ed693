"""What is to be learnt, and a fold of it made ready for any learner."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from genotell.data.features import Features
from genotell.data.kinds import Units
from genotell.data.labels import beyond
from genotell.data.model import Scaling
from genotell.methods.engine.dosage import Loci, soft_labels
from genotell.methods.engine.features import Representation, features_of, fit_features
from genotell.methods.engine.novelty import N_PATTERNS, distance, main_patterns, telling_genes
from genotell.methods.engine.ridge import RidgeBasis, decompose
from genotell.methods.engine.scaling import fit_and_standardise, standardise
from genotell.methods.significance import Decoys


@dataclass(frozen=True)
class Events:
    """Events that share their patients."""

    patients: np.ndarray
    """The columns of the expression that the labels belong to."""
    spans: np.ndarray
    """2 × events × 2: the first and stop rows of each event's own gene, and then of its arm."""
    decoys: Decoys


@dataclass(frozen=True)
class StatusEvents(Events):
    """Mutations or custom events, which a patient has or has not."""

    labels: np.ndarray


@dataclass(frozen=True)
class CopyNumberEvents(Events):
    """Amplifications and deletions, which have a size and a place."""

    copies: np.ndarray
    """`dosage_scale` of every gene of the expression."""
    loci: Loci
    signs: np.ndarray
    """1 for an amplification and -1 for a deletion."""
    signed_ratios: np.ndarray
    """Events × patients: the log2 ratio times the sign."""
    threshold: float

    @property
    def labels(self) -> np.ndarray:
        return beyond(self.signed_ratios, self.threshold)

    @cached_property
    def soft_labels(self) -> np.ndarray:
        return soft_labels(self.signed_ratios, self.threshold)


@dataclass(frozen=True)
class Problem:
    """Expression in genome order, and the events to predict from it."""

    expression: np.ndarray
    units: Units
    parts: list[StatusEvents | CopyNumberEvents]
    representation: Representation = field(default_factory=Representation)

    @cached_property
    def labels(self) -> np.ndarray:
        """The events of all parts × all patients."""
        return np.vstack([self.for_everyone(part, part.labels) for part in self.parts])

    def for_everyone(self, part: Events, values: np.ndarray) -> np.ndarray:
        """Rows over a part's patients, with NaN put in for the others."""
        if part.patients.size == self.expression.shape[1]:
            return values
        wide = np.full((len(values), self.expression.shape[1]), np.nan, dtype=np.float32)
        wide[:, part.patients] = values
        return wide


class Split:
    """Centred features of the training patients, and of the `held_out` ones (a mask).

    If the features are genes, `rows` says which of the problem's expression.
    """

    def __init__(
        self,
        held_out: np.ndarray,
        training: np.ndarray,
        testing: np.ndarray,
        rows: np.ndarray | None,
    ) -> None:
        self.held_out, self.training, self.testing, self.rows = held_out, training, testing, rows
        self._latest: tuple[bytes, RidgeBasis] | None = None
        self._axes = training.T[:0]

    def trainees(self, patients: np.ndarray) -> np.ndarray:
        """The positions among `patients` of those that train."""
        return np.flatnonzero(~self.held_out[patients])

    def basis(self, patients: np.ndarray) -> RidgeBasis:
        """The decomposed features of the `patients` that train."""
        columns = np.flatnonzero(np.isin(np.flatnonzero(~self.held_out), patients))
        if not self._latest or self._latest[0] != columns.tobytes():
            self._latest = None  # frees its copy of the features before the next is made
            is_everyone = columns.size == self.training.shape[1]
            basis = RidgeBasis(
                self.training if is_everyone else self.training.take(columns, axis=1)
            )
            self._latest = columns.tobytes(), basis
            self._axes = max(self._axes, basis.axes, key=len)
        return self._latest[1]

    def spans(self, part: Events) -> np.ndarray:
        """`Events.spans`, counted among the features. They are empty if those are not genes."""
        return 0 * part.spans if self.rows is None else np.searchsorted(self.rows, part.spans)


class Fold(Split):
    """Scaling and features learnt without the `held_out` patients, applied to everyone."""

    def __init__(self, problem: Problem, held_out: np.ndarray) -> None:
        self.genes, self.scaling, self._scaled = fit_and_standardise(
            problem.expression.take(np.flatnonzero(~held_out), axis=1, mode="clip"), problem.units
        )
        self.features, training = fit_features(
            problem.representation, self.genes, self.scaling.sd, self._scaled
        )
        self._new = problem.expression.compress(held_out, axis=1)[self.genes]
        self._scaled_new = standardise(self.scaling, self._new)
        rows = self.genes[self.features.genes] if self.features.kind == "genes" else None
        super().__init__(held_out, training, features_of(self.features, self._scaled_new), rows)

    def frame(self) -> Frame:
        """What a model keeps besides its learners."""
        if len(self._axes) and self.training is self._scaled:
            axes = self._axes
        else:
            axes = decompose(self._scaled, 3 * N_PATTERNS)[0]
        return Frame(self.genes, self.scaling, self.features, main_patterns(axes))

    def distances(self) -> np.ndarray:
        """How far each held-out patient is from the training ones."""
        counted = np.isfinite(self._new) & telling_genes(self.scaling)[:, None]
        return distance(self.frame().patterns, self._scaled_new, counted)


@dataclass(frozen=True)
class Frame:
    """What is learnt from training patients without their labels."""

    genes: np.ndarray
    """The rows of the expression that the model reads."""
    scaling: Scaling
    features: Features
    patterns: np.ndarray
