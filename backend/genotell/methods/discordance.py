"""Where RNA and DNA disagree, and whether another patient's DNA would fit better.

Probabilities, labels and ratios are events × samples, with NaN for unknown. A table of *fits* is
RNA samples × DNA samples: the log likelihood of that DNA given that RNA, against its likelihood
for any patient. `weights` share one vote among events that tell the same story.

Such a table grows with the square of the cohort, so it is kept as the two factors of a product:
terms × RNA samples, and terms × DNA samples.
"""

from dataclasses import dataclass

import numpy as np

from genotell.methods.blocks import by_blocks, row_blocks
from genotell.methods.rows import row_means

_SURELY_ALTERED = 0.9
_SURELY_WILD_TYPE = 0.05
_LEAST_ODDS = 100
"""How much better than the sample's own DNA another's must fit, times the number of candidates."""
_ERROR_RATE = 0.02
"""No label is trusted further than this, so that one wrong call cannot make a swap."""
_LEAST_SPREAD = 0.05
_LARGEST_LOG_ODDS = 15
_SAMPLES_AT_ONCE = 256


@dataclass(frozen=True)
class Swaps:
    """A value per sample."""

    partner: np.ndarray
    """The other sample whose DNA fits this one's RNA best."""
    log_odds: np.ndarray
    """How much better that pairing fits than the given one, as a natural logarithm."""
    is_likely: np.ndarray


def confident_disagreements(
    probability: np.ndarray, labels: np.ndarray, prevalence: np.ndarray
) -> np.ndarray:
    """A mask. To be sure of wild type, the RNA must also say more than that the event is rare."""
    floor = np.minimum(_SURELY_WILD_TYPE, prevalence / 5)[:, None]
    return ((labels == 0) & (probability >= _SURELY_ALTERED)) | (
        (labels == 1) & (probability <= floor)
    )


def label_fits(
    probability: np.ndarray, labels: np.ndarray, prevalence: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The fits of events that are there or not."""
    base, weights = prevalence[:, None], weights[:, None]
    p = np.where(np.isnan(probability), base, (1 - _ERROR_RATE) * probability + _ERROR_RATE * base)
    of_rna = [weights * np.log(p / base), weights * np.log((1 - p) / (1 - base))]
    return np.vstack(of_rna), np.vstack([labels == 1, labels == 0])


@by_blocks
def fit_ratio_lines(probability: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """Events × 5: how the log2 ratio, capped at ±1, follows the log odds.

    The columns are a line's intercept and slope, the standard deviation around it, and the ratio's
    own mean and standard deviation.
    """
    x, y = _log_odds(probability), np.clip(ratios, -1, 1)
    x, y = x + 0 * y, y + 0 * x  # each is unknown where the other is
    mean_x, mean_y = row_means(x), row_means(y)
    x, y = x - mean_x[:, None], y - mean_y[:, None]
    cross, variance = row_means(x * y), row_means(y * y) + _LEAST_SPREAD**2
    slope = cross / (row_means(x * x) + 1e-6)
    rest = np.sqrt(variance - slope * cross)
    return np.c_[mean_y - slope * mean_x, slope, rest, mean_y, np.sqrt(variance)]


def ratio_fits(
    probability: np.ndarray, ratios: np.ndarray, lines: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The fits of copy-number events, by normal errors around the `fit_ratio_lines`.

    Ratios far short of any threshold count too, and they are most of a tumour's fingerprint.
    """
    intercept, slope, rest, mean, sd = lines.T[..., None]
    expected = np.nan_to_num(intercept + slope * _log_odds(probability)).clip(-1, 1) / rest
    y, has_dna = np.nan_to_num(np.clip(ratios, -1, 1)), ~np.isnan(ratios)
    votes = weights[:, None] * ~np.isnan(probability)
    of_dna = has_dna * (((y - mean) / sd) ** 2 - (y / rest) ** 2) / 2 + has_dna * np.log(sd / rest)
    of_rna = [votes * expected, -votes * expected**2 / 2, votes]
    return np.vstack(of_rna), np.vstack([y / rest, has_dna, of_dna])


def _log_odds(probability: np.ndarray) -> np.ndarray:
    least = np.exp(-_LARGEST_LOG_ODDS)
    p = np.clip(probability, least, 1 - least, dtype=np.float64)
    return np.log(p / (1 - p))


def find_swaps(rna: np.ndarray, dna: np.ndarray) -> Swaps:
    """A swap is likely when another's DNA fits better than the best of so many would by chance.

    The RNA must also speak for that DNA, and either against its own or for an exchange of the two.
    """
    samples, own = np.arange(rna.shape[1]), np.vecdot(rna.T, dna.T)
    partner, best = np.empty_like(samples), np.empty(samples.size)
    for some in row_blocks(samples.size, samples.size, least=_SAMPLES_AT_ONCE):
        gains, in_return = rna[:, some].T @ dna - own[some, None], dna[:, some].T @ rna - own
        log_odds = gains + np.maximum(in_return, 0) * (gains > 0)  # in an exchange both gain
        np.fill_diagonal(log_odds[:, some], -np.inf)
        partner[some], best[some] = log_odds.argmax(axis=1), log_odds.max(axis=1)
    is_likely = best > np.log(_LEAST_ODDS * samples.size)
    is_likely &= np.vecdot(rna.T, dna.T[partner]) > 0
    return Swaps(partner, best, is_likely & ((own < 0) | (partner[partner] == samples)))
