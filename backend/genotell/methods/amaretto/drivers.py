"""Candidate drivers: genes whose expression follows their own copy number or methylation."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from genotell.methods.effects import Effects, effects_on_expression, failings
from genotell.methods.rows import centred

_LEAST_VARIANCE = 1e-4


class Outcome(IntEnum):
    """How far a gene got with one kind of evidence."""

    NOT_ALTERED = 0
    CONSTANT = 1
    WRONG_SIGN = 2
    NOT_SIGNIFICANT = 3
    WEAK = 4
    KEPT = 5


@dataclass(frozen=True)
class Evidence:
    effects: Effects
    outcome: np.ndarray

    @property
    def kept(self) -> np.ndarray:
        return self.outcome == Outcome.KEPT


@dataclass(frozen=True)
class Candidates:
    copy_number: Evidence
    methylation: Evidence
    r2: np.ndarray
    """The share of a gene's variance that its evidence explains."""


def find_candidates(
    expression: np.ndarray,
    copy_number: np.ndarray,
    methylation: np.ndarray,
    *,
    joint: bool,
    largest_p: float,
    least_r2: float,
    covariates: np.ndarray | None = None,
) -> Candidates:
    """Test each row of three aligned matrices of genes × samples, with NaN where unknown.

    With `joint`, as in the paper, each effect is adjusted for the other: it must have the expected
    sign and a small p-value, and together those that do must explain `least_r2`. Otherwise, as in
    the R package, copy number is tested alone, and any methylation that varies is kept.
    """
    values = (copy_number, methylation)
    effects, outcomes = [], []
    for own, other, sign in zip(values, values[::-1], (1, -1), strict=True):
        found = effects_on_expression(
            expression, own, other=other if joint else None, covariates=covariates
        )
        effects.append(found)
        untestable, *others = failings(found, sign, largest_p)
        failed = [
            np.isnan(own).all(axis=1),
            untestable | (_variance(own) < _LEAST_VARIANCE),
            *others,
        ]
        outcomes.append(np.select(failed, list(Outcome)[:4], Outcome.KEPT))

    counts = np.array(outcomes) == Outcome.KEPT
    alone = np.array([found.r2 for found in effects])
    r2 = np.fmax.reduce(np.where(counts | ~counts.any(axis=0), alone, np.nan))
    if joint:
        r2 = np.where(counts.all(axis=0), np.fmax(*(found.r2_joint for found in effects)), r2)
    for outcome, explained in zip(outcomes, [r2, r2] if joint else alone, strict=True):
        outcome[(outcome == Outcome.KEPT) & (explained <= least_r2)] = Outcome.WEAK
    if not joint:
        outcomes[1][_variance(methylation) >= _LEAST_VARIANCE] = Outcome.KEPT
    return Candidates(Evidence(effects[0], outcomes[0]), Evidence(effects[1], outcomes[1]), r2)


def _variance(values: np.ndarray) -> np.ndarray:
    deviations = centred(values.astype(np.float64))
    return np.vecdot(deviations, deviations) / np.maximum((~np.isnan(values)).sum(axis=1) - 1, 1)
