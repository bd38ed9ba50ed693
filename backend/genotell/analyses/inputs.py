"""From the datasets that a run was given to those that its stages see."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from genotell.analyses.declaration import Analysis, CohortParameters, Input, Parameters
from genotell.analyses.record import InputRecord
from genotell.analyses.registry import REGISTRY
from genotell.data.cells import Cells
from genotell.data.clinical import Clinical, ClinicalTables
from genotell.data.datasets import Dataset, Expression, GeneMatrix, SampleData, Variants
from genotell.data.gene_lists import GeneList
from genotell.data.merging import map_ids
from genotell.errors import InputError
from genotell.formats.paths import sample_named_after

_TITLES = re.compile(f"^(({'|'.join(re.escape(each.title) for each in REGISTRY.values())}) of )+")


@dataclass(frozen=True)
class Inputs:
    """A run's datasets, with its mapping table, panel and `where` applied."""

    by_name: dict[str, Any]
    clinical: ClinicalTables
    notices: list[str]


def arrange(
    analysis: Analysis,
    datasets: Mapping[str, Dataset],
    records: Mapping[str, InputRecord],
    parameters: Parameters,
) -> Inputs:
    """Prepare `datasets`, which like their `records` are by slot."""
    specs = {slot: analysis.input_of(slot) for slot in datasets}
    slots, clinical, notices = dict(datasets), ClinicalTables(), list[str]()
    if isinstance(parameters, CohortParameters):
        slots = _with_genes(slots)
        sheets = {slot: slots.pop(slot) for slot in datasets if specs[slot].name == "clinical"}
        cohort = {
            slot: dataset
            for slot, dataset in slots.items()
            if isinstance(dataset, SampleData) and specs[slot].in_cohort
        }
        clinical = _clinical(list(sheets.values()), list(cohort.values()))
        if parameters.where:
            slots |= _chosen(cohort, records, clinical, parameters.where, notices)
        datasets = slots | sheets
    notices += [f"{records[s].name}: {text}" for s in datasets for text in datasets[s].notices]

    by_name: dict[str, Any] = {}
    for slot, dataset in slots.items():
        spec = specs[slot]
        if spec.repeated:
            group = by_name.setdefault(spec.name, {})
            name = short_name(records[slot].name)
            group[f"{name} ({len(group) + 1})" if name in group else name] = _as(spec, dataset)
        else:
            by_name[spec.name] = _as(spec, dataset)
    return Inputs(by_name, clinical, notices)


def short_name(name: str) -> str:
    """That of a file or a run's output, without an ending or the title of the run.

    >>> short_name("GBM.tsv.gz"), short_name("Drivers and modules (AMARETTO) of GBM")
    ('GBM', 'GBM')
    """
    return sample_named_after(_TITLES.sub("", name))


def _with_genes(slots: dict[str, Any]) -> dict[str, Dataset]:
    """Apply the mapping table and the panel, and leave them out."""
    id_map, panel = slots.pop("id_map", None), slots.pop("panel", None)
    unmapped = {s: d for s, d in slots.items() if isinstance(d, GeneMatrix) and not d.names_genes}
    if id_map and unmapped:
        fitting = {slot: matrix for slot, matrix in unmapped.items() if id_map.fits(matrix)}
        slots |= {slot: map_ids(matrix, id_map) for slot, matrix in (fitting or unmapped).items()}
    for slot, dataset in slots.items():
        if panel and isinstance(dataset, Variants):
            slots[slot] = replace(dataset, panel=panel.genes["symbol"].to_list())
    return slots


def _clinical(sheets: list[Any], cohort: list[SampleData]) -> ClinicalTables:
    """The given tables, followed by what files of cells say themselves."""
    own = [
        Clinical(samples=dataset.samples, patients={}, columns=dataset.metadata)
        for dataset in cohort
        if isinstance(dataset, Cells) and dataset.metadata is not None
    ]
    if not sheets:
        return ClinicalTables(own)
    first = cohort[0].samples if cohort else []
    tables = ClinicalTables([sheet.named_after(first) for sheet in sheets] + own)
    tables.check_overlap([sample for dataset in cohort for sample in dataset.samples])
    return tables


def _chosen(
    cohort: dict[str, SampleData],
    records: Mapping[str, InputRecord],
    clinical: ClinicalTables,
    where: list[str],
    notices: list[str],
) -> dict[str, SampleData]:
    """The datasets with only the samples that meet the conditions."""
    chosen, wording = {}, " and ".join(where)
    for slot, dataset in cohort.items():
        if dataset.kind in ("samples", "clinical"):
            continue  # lists only say things about the samples of other files
        if not (samples := clinical.choose(dataset.samples, where)):
            raise InputError(
                f"No sample of {records[slot].name} has {wording}.",
                code="no_samples",
                hint="Check the conditions, and that the clinical table names these samples.",
            )
        chosen[slot] = dataset.only(samples)
        notices.append(
            f"{records[slot].name}: {len(samples):,} of {len(dataset.samples):,} samples "
            f"have {wording}, and were used."
        )
    return chosen


def _as(spec: Input, dataset: Dataset) -> Dataset:
    if spec.kind == "expression" and isinstance(dataset, Cells):
        return dataset.as_expression()
    if spec.kind == "genes" and isinstance(dataset, Expression):
        return GeneList(ids=dataset.ids)
    if spec.kind == "cells" and isinstance(dataset, Expression):
        return Cells.of(dataset)
    return dataset
