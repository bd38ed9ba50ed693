"""Regulons and modules among a fold's genes: inferred from them, or brought from outside."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from genotell.data.features import Groups
from genotell.genome.names import is_transcription_factor

MIN_TARGETS = 10
_INFERRED_GENES = 5000
_RESAMPLES = 5
_P_VALUE = 1e-5


@dataclass(frozen=True)
class Membership:
    """Groups of the rows of a matrix."""

    names: list[str]
    edges: pl.DataFrame
    """Columns group (a position among the names), regulator and target (rows, or -1 if there is
    none), mode (null if it has to be learnt) and weight.
    """

    @classmethod
    def of(cls, edges: pl.DataFrame) -> Self:
        """From edges whose group is a name."""
        names = edges["group"].unique(maintain_order=True).to_list()
        number = pl.col("group").cast(pl.Enum(names)).to_physical().cast(pl.Int64)
        return cls(names, edges.select(number, "regulator", "target", "mode", "weight"))

    def moved(self, new_rows: np.ndarray, ends: tuple[str, ...] = ("regulator", "target")) -> Self:
        """With ``new_rows[row]`` in place of each row. Rows past its end become -1."""
        lookup = np.append(new_rows, -1)
        moved = {end: lookup[np.minimum(self.edges[end].to_numpy(), new_rows.size)] for end in ends}
        return replace(self, edges=self.edges.with_columns(**moved))

    def among(self, rows: np.ndarray) -> Self:
        """Counted among some ascending `rows`."""
        places = np.full(rows[-1] + 1, -1)
        places[rows] = np.arange(rows.size)
        return self.moved(places)

    def shuffled(self, rows: np.ndarray, rng: np.random.Generator) -> Self:
        """With the genes of `rows` exchanged at random; sizes, overlaps and weights remain."""
        places = np.full(rows[-1] + 1, -1)
        places[rows] = rng.permutation(rows)
        return self.moved(places, ("target",))

    def groups(self, z: np.ndarray, least: int) -> Groups | None:
        """Those with `least` members or more among the rows of training genes × samples, if any."""
        edges = self.edges.filter(pl.col("target") >= 0, pl.col("weight") > 0)
        large = np.bincount(edges["group"].to_numpy(), minlength=len(self.names)) >= least
        if not large.any():
            return None
        edges = edges.filter(large[edges["group"].to_numpy()])
        modes = _learnt_modes(edges, z) if edges["mode"].has_nulls() else edges["mode"]
        return Groups(
            [self.names[group] for group in np.flatnonzero(large)],
            (np.cumsum(large) - 1)[edges["group"].to_numpy()],
            edges["target"].to_numpy(),
            modes.to_numpy().astype(np.float32),
            edges["weight"].to_numpy().astype(np.float32),
        )


def largest_rows(sd: np.ndarray, size: int | None) -> np.ndarray:
    """The rows of the `size` largest, ascending."""
    return np.sort(np.argsort(-sd, kind="stable")[:size])


def infer_regulons(z: np.ndarray, sd: np.ndarray, symbols: pl.Series) -> Membership:
    """A quick ARACNe of the transcription factors and the genes that vary most.

    With so few resamples any edge counts, weighted by its information summed over them.
    """
    from genotell.methods.aracne import inference, information

    is_factor = pl.select(is_transcription_factor(pl.lit(symbols))).to_series().to_numpy()
    rows = np.union1d(largest_rows(sd, _INFERRED_GENES), np.flatnonzero(is_factor))
    edges = pl.DataFrame(
        schema=dict.fromkeys(["regulator", "target", "found"], pl.Int64) | {"mi": pl.Float64}
    )
    rng = np.random.default_rng(0)
    order = information.sample_order(z[rows], rng)
    if (regulators := np.flatnonzero(is_factor[rows])).size:
        least = information.threshold(inference.resample_size(z.shape[1]), _P_VALUE, rng)
        found = [inference.infer_resample(order, regulators, least, rng) for _ in range(_RESAMPLES)]
        edges = inference.tally(found, regulators)
    edges = inference.with_modes(edges, order).with_columns(
        group=symbols.gather(rows).gather(edges["regulator"]), weight=pl.col("mi") * pl.col("found")
    )
    return Membership.of(edges).moved(rows)


def infer_modules(z: np.ndarray, sd: np.ndarray, *, is_published: bool) -> Membership:
    """WGCNA of the genes that vary most. The study did not turn anticorrelated members over."""
    from genotell.methods.wgcna.modules import PUBLISHED_POWER, find_modules

    rows = largest_rows(sd, _INFERRED_GENES)
    found = find_modules(z[rows], power=PUBLISHED_POWER if is_published else None)
    edges = pl.DataFrame({"target": rows, "module": found.labels, "kme": found.kme})
    return Membership.of(
        edges.filter(pl.col("module") > 0)
        .sort("module", "target")
        .with_columns(
            group=pl.format("module {}", "module"),
            regulator=pl.lit(-1, pl.Int64),
            mode=1.0 if is_published else pl.col("kme").sign(),
            weight=pl.col("kme").abs(),
        )
    )


def _learnt_modes(edges: pl.DataFrame, z: np.ndarray) -> pl.Series:
    """Fill the gaps as ARACNe would. An edge whose regulator is not measured has no direction."""
    from genotell.methods.aracne.inference import with_modes
    from genotell.methods.aracne.information import sample_order

    learnt = with_modes(edges, sample_order(z, np.random.default_rng(0)))["mode"]
    return edges["mode"].fill_null(learnt * (edges["regulator"] >= 0))
