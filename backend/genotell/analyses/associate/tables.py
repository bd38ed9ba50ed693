"""Intervals, false discovery rates and pooled effects, for a table of tests."""

import numpy as np
import polars as pl

from genotell.methods.associations import pool
from genotell.methods.ranking import Z_95
from genotell.methods.significance import q_values_by_family

_IS_CORRELATION = pl.col("test").is_in(["pearson", "spearman"])
_ESTIMATE = (
    pl.when(_IS_CORRELATION)
    .then(pl.col("effect").clip(-0.999999, 0.999999).arctanh())
    .otherwise("effect")
)
"""The effect on the scale of its standard error."""


def _as_effect(estimate: pl.Expr) -> pl.Expr:
    bounded = pl.when(test="cox").then(estimate).otherwise(estimate.clip(-1, 1))
    return pl.when(_IS_CORRELATION).then(estimate.tanh()).otherwise(bounded)


def with_intervals(tests: pl.DataFrame) -> pl.DataFrame:
    """From the columns test, effect and se."""
    reach = Z_95 * pl.col("se")
    return tests.with_columns(
        ci_low=_as_effect(_ESTIMATE - reach), ci_high=_as_effect(_ESTIMATE + reach)
    )


def with_q_values(tests: pl.DataFrame) -> pl.DataFrame:
    """The surest first."""
    kinds = tests["kind"].rank("dense").to_numpy()
    tests = tests.with_columns(q_value=q_values_by_family(tests["p_value"].to_numpy(), kinds))
    return tests.sort("q_value", "p_value", -pl.col("effect").abs(), maintain_order=True)


def pooled(tests: pl.DataFrame) -> pl.DataFrame:
    """Effects are pooled if they mean the same: two groups must be the same two."""
    contrast = pl.when(test="wilcoxon").then(pl.col("levels").str.to_lowercase())
    keys = ["subject", "target", "kind", "test", "contrast"]
    tests = tests.drop_nulls("se").with_columns(contrast=contrast, estimate=_ESTIMATE)
    is_clear = pl.col("q_value") < 0.05
    pairs = (
        tests.group_by(keys, maintain_order=True)
        .agg(
            "estimate",
            "se",
            pl.sum("n"),
            n_cohorts=pl.len(),
            n_up=(is_clear & (pl.col("effect") > 0)).sum(),
            n_down=(is_clear & (pl.col("effect") < 0)).sum(),
        )
        .filter(pl.col("n_cohorts") > 1)
    )
    counts = pairs["n_cohorts"].to_numpy()
    is_there = np.arange(counts.max(initial=0)) < counts[:, None]
    estimates, errors = np.full((2, *is_there.shape), np.nan)
    estimates[is_there], errors[is_there] = (
        pairs[name].explode().drop_nulls().to_numpy() for name in ("estimate", "se")
    )
    mean, se, p_value, i2 = pool(estimates, errors)
    pairs = pairs.with_columns(estimate=mean, se=se, p_value=p_value, i2=i2).with_columns(
        effect=_as_effect(pl.col("estimate")),
        n_significant=pl.when(pl.col("estimate") > 0).then("n_up").otherwise("n_down"),
    )
    return with_q_values(with_intervals(pairs))
