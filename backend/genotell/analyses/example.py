"""The simulated files of the demo, and the order of the runs that are made of them."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from genotell.analyses.crispr_screen.example import example_cells
from genotell.analyses.declaration import Analysis, Example
from genotell.analyses.registry import REGISTRY
from genotell.formats.exports import gmt
from genotell.methods.simulated_experiments import blood, follow_up, knockdowns
from genotell.methods.simulation import METHYLATION, simulate_cohort

GENOME = "hg38"
_N_NEW = 12


def example_files(n_patients: int = 240, n_genes: int = 6000) -> dict[str, bytes]:
    """A cohort with RNA and DNA, a second of half its size, RNA-only biopsies, and cells."""
    n_both = n_patients + n_patients // 2
    cohort = simulate_cohort(n_both + _N_NEW, n_genes, np.random.default_rng(0))
    samples = cohort.clinical["sample"].to_list()
    new = {name: f"NEW-{number:02}" for number, name in enumerate(samples[n_both:], 1)}
    rng = np.random.default_rng(1)
    signature, bloods = blood(cohort, n_both, rng)
    tables = {
        "simulated_biopsies.tsv": cohort.counts.select("gene", *new).rename(new),
        "simulated_normals.tsv": cohort.normals,
        "simulated_clinical.tsv": cohort.clinical.hstack(follow_up(cohort, rng)).head(n_both),
        "simulated_knockdowns.tsv": knockdowns(cohort, rng),
        "simulated_signature.tsv": signature,
        "simulated_blood.tsv": bloods,
    }
    for prefix, names in (
        ("simulated", samples[:n_patients]),
        ("simulated_second", samples[n_patients:n_both]),
    ):
        is_theirs = pl.col("Tumor_Sample_Barcode").is_in(names)
        tables |= {
            f"{prefix}_counts.tsv": cohort.counts.select("gene", *names),
            f"{prefix}_mutations.maf": cohort.maf.filter(is_theirs),
            f"{prefix}_segments.seg": cohort.segments.filter(pl.col("Sample").is_in(names)),
            f"{prefix}_methylation.tsv": cohort.methylation.select("gene", *names),
        }
    regulons = cohort.regulons.group_by(pl.format("{}_PATHWAY", "regulator"), maintain_order=True)
    pathways = dict(regulons.agg("target").rows()) | {"METHYLATED_REGULATORS": list(METHYLATION)}
    files = {name: table.write_csv(separator="\t").encode() for name, table in tables.items()}
    return files | {
        "simulated_pathways.gmt": gmt(pathways),
        "simulated_cells.h5ad": example_cells(cohort, 12 * n_patients),
    }


def example_runs() -> dict[str, tuple[Analysis, Example]]:
    """Every example by name, after those whose outputs it takes. Screen and prediction lead."""
    runs = {each.name: (kind, each) for kind in REGISTRY.values() for each in kind.examples}

    def with_its_needs(name: str) -> Iterator[str]:
        analysis, example = runs[name]
        for _, given in analysis.slots(example.inputs).values():
            if "/" in given:
                yield from with_its_needs(given.partition("/")[0])
        yield name

    wanted = sorted(runs, key=lambda name: runs[name][0].kind != "predict")
    return {name: runs[name] for goal in wanted for name in with_its_needs(goal)}
