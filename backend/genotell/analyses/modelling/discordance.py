"""The list of samples whose RNA and DNA disagree."""

import numpy as np
import polars as pl

from genotell.analyses.modelling import DISCORDANCE
from genotell.analyses.modelling.events import ARM, IS_COPY_NUMBER, LEADS, Events, is_driver_event
from genotell.methods.discordance import confident_disagreements, find_swaps, label_fits, ratio_fits

SWAP = "likely sample swap"
_MISSED = "possible missed call or phenocopy"
_SILENT = "possible false call or no effect"
_MOST_OTHERS = 8


def discordance(
    events: Events,
    probability: np.ndarray,
    ratio_lines: np.ndarray,
    samples: list[str],
    clinical: pl.DataFrame,
) -> pl.DataFrame:
    """`DISCORDANCE`, from events whose table has a model's columns.

    `probability` is events × samples, NaN where the model made no call.
    """
    drivers = _altered_drivers(events, samples)
    kept = events.table.select(LEADS & pl.col("detectable")).to_numpy()[:, 0]
    events, probability = events.only(kept), probability[kept].astype(np.float64)
    table, prevalence = events.table, events.table["prevalence"].to_numpy()
    labels = events.clear_labels
    swaps = find_swaps(*_fits(events, probability, ratio_lines[kept]))

    names = pl.Series(samples, dtype=pl.String)
    about = pl.DataFrame(
        {
            "sample": names,
            "n_disagreements": (np.abs(labels - probability) > 0.5).sum(axis=0),
            "clinical": _texts(clinical, len(names)),
        }
    )
    swapped = about.select(
        "sample",
        finding=pl.lit(SWAP),
        better_match=names.gather(swaps.partner),
        log10_odds=(swaps.log_odds / np.log(10)).round(2),
    ).filter(swaps.is_likely)
    rows, columns = np.nonzero(
        confident_disagreements(probability, labels, prevalence) & ~swaps.is_likely
    )
    p = pl.col("probability")
    single = table.select("gene", "alteration")[rows].with_columns(
        sample=names.gather(columns), probability=probability[rows, columns].round(6)
    )
    single = single.with_columns(
        finding=pl.when(p > 0.5).then(pl.lit(_MISSED)).otherwise(pl.lit(_SILENT))
    )
    ranked = pl.concat(
        [
            swapped.sort("log10_odds", descending=True, maintain_order=True),
            single.sort(pl.min_horizontal(p, 1 - p), maintain_order=True),
        ],
        how="diagonal",
    )
    own = pl.concat_list((pl.col("gene") + " " + pl.col("alteration")).fill_null(""))
    others = pl.col("drivers").list.set_difference(own).list.sort().list.head(_MOST_OTHERS)
    return (
        ranked.join(about, on="sample", maintain_order="left")
        .join(drivers, on="sample", how="left", maintain_order="left")
        .with_columns(
            rank=pl.int_range(1, pl.len() + 1),
            other_alterations=others.list.join(", ").replace("", None),
        )
        .select(*DISCORDANCE.columns)
    )


def _fits(events: Events, probability: np.ndarray, lines: np.ndarray) -> list[np.ndarray]:
    """Regions of one arm rise and fall together, so they share a vote, as do a gene's events."""
    group = pl.when(IS_COPY_NUMBER).then(ARM).fill_null(pl.col("symbol"))
    table = events.table.with_columns(group=group, sized=IS_COPY_NUMBER)
    weights = 1 / table.select(pl.len().over("group")).to_numpy()[:, 0]
    sized, prevalence = table["sized"].to_numpy(), table["prevalence"].to_numpy()
    of_ratios = (each[sized] for each in (probability, events.values, lines, weights))
    of_labels = (each[~sized] for each in (probability, events.values, prevalence, weights))
    return list(map(np.vstack, zip(ratio_fits(*of_ratios), label_fits(*of_labels), strict=True)))


def _altered_drivers(events: Events, samples: list[str]) -> pl.DataFrame:
    drivers = events.only(events.table.select(LEADS & is_driver_event()).to_numpy()[:, 0])
    rows, columns = np.nonzero(drivers.labels == 1)
    table = drivers.table[rows].select(
        drivers=pl.col("gene") + " " + pl.col("alteration"),
        sample=pl.Series(samples, dtype=pl.String).gather(columns),
    )
    return table.group_by("sample").agg("drivers")


def _texts(clinical: pl.DataFrame, n_samples: int) -> pl.Series:
    if not clinical.width:
        return pl.Series([None] * n_samples, dtype=pl.String)
    pairs = (f"{column.name}=" + column.cast(pl.String) for column in clinical)
    return pl.select(pl.concat_str(*pairs, separator="; ", ignore_nulls=True)).to_series()
