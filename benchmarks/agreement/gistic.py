"""GISTIC beside GISTIC 2's published results, and on simulated truth.

python -m benchmarks.agreement.gistic
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

import genotell
from benchmarks.cohorts import SHARED
from benchmarks.simulated import simulate_segments
from genotell.data.kinds import ReadOptions
from genotell.formats.datasets import read_dataset
from genotell.formats.source import Source
from genotell.methods.gistic.run import run_gistic
from genotell.methods.gistic.settings import SIGNS, Settings

GLIOMA = SHARED / "data/gistic_glioma"
TCGA = {
    "join": 4,
    "broad_length": 0.7,
    "confidence": 0.99,
    "max_segments": 2000,
    "arm_peel": True,
    "include_x": True,
}
"""The settings assumed for TCGA's published runs, whose tables do not record them."""


def arguments(cohort: str) -> dict[str, Any]:
    """The arguments of `genotell.gistic` that match the published run."""
    if cohort != "glioma":
        return {
            "copy_number": SHARED / "data" / cohort / "segments.seg.gz",
            "genome": "hg19",
        } | TCGA
    files = {
        "copy_number": "segmentationfile.txt",
        "samples": "arraylistfile.txt",
        "markers": "markersfile.txt.gz",
        "germline": "cnvfile.txt.gz",
        "genes": "hg16_genes.tsv.gz",
        "cytobands": "hg16_cytobands.tsv",
    }
    settings = {"join": 4, "broad_length": 0.5, "confidence": 0.9}
    return {name: GLIOMA / "input" / file for name, file in files.items()} | settings


def read(path: Path) -> Any:
    return read_dataset(Source.from_path(path), None, ReadOptions())


def published_peaks(cohort: str, ours: pd.DataFrame) -> pd.DataFrame:
    """GISTIC 2's peaks in its own order, and whether a wide peak of ours overlaps each."""
    pattern = GLIOMA / "gistic2_output/{}_genes.conf_90.txt"
    if cohort != "glioma":
        pattern = SHARED / "data" / cohort / "gistic_table_{}.conf_99.txt"
    parts = (read(Path(str(pattern).format(kind))).peaks for kind in ("amp", "del"))
    peaks = pl.concat(parts).cast({"chrom": pl.String}).to_pandas()
    pairs = peaks.reset_index().merge(ours, on=["alteration", "chrom"], suffixes=("", "_ours"))
    overlapping = pairs.query("start <= end_ours and start_ours <= end")["index"]
    return peaks.assign(found=peaks.index.isin(overlapping))


def median_width(peaks: pd.DataFrame) -> float:
    return float((peaks["end"] - peaks["start"] + 1).median())


def glioma_scores(ours: pd.DataFrame) -> pd.DataFrame:
    """GISTIC 2's runs of scores, each with ours at its first marker."""
    theirs = read(GLIOMA / "gistic2_output/scores.gistic").scores.cast({"chrom": pl.String})
    return pd.merge_asof(
        theirs.to_pandas().sort_values("start"),
        ours.sort_values("start"),
        on="start",
        by=["alteration", "chrom"],
        suffixes=("", "_ours"),
    )


def gbm_calls_agree(ours: pd.DataFrame) -> float:
    """The share of GISTIC 2's calls, for the genes and tumours in common, that we repeat."""
    theirs = pd.read_csv(SHARED / "data/GBM/gistic_thresholded.tsv.gz", sep="\t", index_col=0)
    ours = ours.set_index("gene").rename(columns=lambda name: name[:15])
    theirs, ours = theirs[~theirs.index.duplicated()].align(ours, join="inner")
    return float(np.mean(theirs.to_numpy() == ours.to_numpy()))


def agreement() -> None:
    for cohort in ("glioma", "GBM", "LUAD"):
        result = genotell.gistic(**arguments(cohort), threads=1)
        ours = result.peaks
        theirs = published_peaks(cohort, ours)
        print(
            f"{cohort}: {len(ours)} peaks against {len(theirs)}; median width "
            f"{median_width(ours) / 1e6:.2f} Mb against {median_width(theirs) / 1e6:.2f}; "
            f"{theirs.nsmallest(20, 'q_value')['found'].sum()} of the 20 strongest found"
        )
        for alteration, group in theirs.groupby("alteration"):
            strongest = group.nsmallest(10, "q_value")["found"].sum()
            print(f"  {alteration}s: {group['found'].sum()} of {len(group)}, top 10: {strongest}")
        if cohort == "glioma":
            for alteration, group in glioma_scores(result.scores).groupby("alteration"):
                r = group["g_score"].corr(group["g_score_ours"])
                print(f"  {alteration} G-scores: r = {r:.3f}")
        if cohort == "GBM":
            print(f"  gene calls: {gbm_calls_agree(result.gene_calls):.1%} the same")
        if cohort != "glioma":
            ours = genotell.gistic(arguments(cohort)["copy_number"], genome="hg19").peaks
            found = published_peaks(cohort, ours).nsmallest(20, "q_value")["found"].sum()
            print(f"  default settings: {len(ours)} peaks, {found} of the 20 strongest found")


def calibration(n_cohorts: int = 40) -> None:
    """Cohorts of 100 tumours on six chromosomes: noise, and then a target on each."""
    chroms, n_false, others = tuple("123456"), 0, []
    held: dict[float, list[bool]] = {0.75: [], 0.99: []}
    for rng in map(np.random.default_rng, range(n_cohorts)):
        noise = simulate_segments(100, rng, chroms=chroms)
        n_false += run_gistic(noise, Settings(), rng).peaks["alteration"].n_unique()
        planted = [(c, int(rng.uniform(1e7, 1.6e8)), (-1) ** int(c), 0.2) for c in chroms]
        cohort = simulate_segments(100, rng, planted, chroms=chroms)
        for confidence, hits in held.items():
            peaks = run_gistic(cohort, Settings(confidence=confidence), rng).peaks
            holds = np.array(
                [
                    [
                        (c, SIGNS[kind]) == (chrom, sign) and start <= at <= end
                        for chrom, at, sign, _ in planted
                    ]
                    for kind, c, start, end in peaks.select(
                        "alteration", "chrom", "start", "end"
                    ).rows()
                ]
            )
            hits += list(holds.any(axis=0))
        others += peaks.filter(~holds.any(axis=1))["residual_q_value"].to_list()
    print(f"noise: a peak in {n_false / (2 * n_cohorts):.0%} of tests, at q = 0.25")
    for confidence, hits in held.items():
        print(f"confidence {confidence}: {np.mean(hits):.0%} of targets are in a wide peak")
    print(
        f"other peaks: {len(others) / n_cohorts:.1f} a cohort, "
        f"{np.sum(np.array(others) < 0.01) / n_cohorts:.1f} with a residual q under 0.01"
    )


if __name__ == "__main__":
    agreement()
    calibration()
