"""Small tables that show what a stage did to genes × samples."""

import numpy as np
import polars as pl

from genotell.methods.components import most_variable, principal_components
from genotell.methods.rows import centred, row_means

_MOST_GENES = 5000
_VARIABLE_GENES = 1000
_LEVELS = 25


def profiles(stage: str, values: np.ndarray, samples: list[str]) -> pl.DataFrame:
    """Each sample's quartiles and first two principal components."""
    ordered = np.sort(np.ascontiguousarray(_some_genes(values).T))  # NaN sorts last
    n_known = np.isfinite(ordered).sum(axis=1, keepdims=True)
    quartiles = np.take_along_axis(ordered, n_known * np.arange(1, 4) // 4, axis=1)
    scores, _ = principal_components(most_variable(values, _VARIABLE_GENES), 2)
    names = ["lower_quartile", "median", "upper_quartile", "pc1", "pc2"]
    table = pl.DataFrame(np.hstack([quartiles, scores]), names, orient="row")
    return table.select(pl.lit(stage).alias("stage"), pl.Series("sample", samples), pl.all())


def spread(stage: str, values: np.ndarray) -> pl.DataFrame:
    """The typical standard deviation of genes, from the lowest to the highest."""
    values = _some_genes(values)
    sd = np.sqrt(np.square(centred(values)).sum(axis=1) / max(values.shape[1] - 1, 1))
    groups = np.array_split(sd[np.argsort(row_means(values))], min(_LEVELS, len(sd)))
    return pl.DataFrame(
        {
            "stage": stage,
            "percentile": 100 * (np.arange(len(groups)) + 0.5) / len(groups),
            "sd": [float(np.median(group)) for group in groups],
        }
    )


def _some_genes(values: np.ndarray) -> np.ndarray:
    return values[:: len(values) // _MOST_GENES + 1]
