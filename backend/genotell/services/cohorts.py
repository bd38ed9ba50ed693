"""Which of a project's files belong together, and analysing all such cohorts at once."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os.path import commonprefix
from typing import Any

from genotell.analyses.amaretto import AMARETTO
from genotell.analyses.modelling import MIN_PATIENTS
from genotell.data.datasets import SampleData
from genotell.data.matching import DNA
from genotell.data.samples import SampleId
from genotell.errors import InputError
from genotell.formats.paths import sample_named_after
from genotell.services.caller import Caller
from genotell.services.datasets import contents_of, list_datasets
from genotell.services.runs import submit
from genotell.store.models import IMPORT, Dataset, Project, Run

LONGEST_NAME = 150
_DRIVER_DNA = ("copy_number", "methylation")
_ALL_DNA = tuple(dict.fromkeys([*DNA, *_DRIVER_DNA]))
_SAME_COHORT = 0.9
"""An expression file is no cohort of its own if better ones have this share of its patients."""


@dataclass(frozen=True)
class Cohort:
    """An uploaded expression file, and the DNA files that share most patients with it."""

    name: str
    inputs: dict[str, Dataset]
    n_patients: int


@dataclass(frozen=True)
class _Upload:
    dataset: Dataset
    patients: set[str]
    n_features: int


def find_cohorts(caller: Caller, project_id: str) -> list[Cohort]:
    """Those with some DNA. Of files for the same patients, the largest counts, or the newest."""
    uploads: dict[str, list[_Upload]] = {kind: [] for kind in ("expression", *_ALL_DNA)}
    for dataset in list_datasets(caller, project_id):
        is_read = dataset.run.kind == IMPORT and dataset.run.state == "succeeded"
        if is_read and dataset.kind in uploads:
            uploads[dataset.kind].append(_opened(caller, dataset))
    cohorts: list[Cohort] = []
    taken: set[str] = set()
    for expression in _best_first(uploads["expression"]):
        patients = expression.patients
        if len(patients & taken) >= _SAME_COHORT * len(patients):
            continue
        inputs, matched = {"expression": expression.dataset}, set[str]()
        for kind in _ALL_DNA:
            best = max(uploads[kind], key=lambda dna: len(dna.patients & patients), default=None)
            if best and len(shared := best.patients & patients) >= MIN_PATIENTS:
                inputs[kind], matched = best.dataset, matched | shared
        if matched:
            name = _name_after([dataset.name for dataset in inputs.values()])[:LONGEST_NAME]
            if any(cohort.name == name for cohort in cohorts):
                name += f" ({len(cohorts) + 1})"
            cohorts.append(Cohort(name, inputs, len(matched)))
            taken |= patients
    return cohorts


def screen_cohorts(
    caller: Caller, project_id: str, names: Mapping[str, str], parameters: Mapping[str, Any]
) -> list[Run]:
    """Queue a screen of each cohort, and last a pan-cancer view that waits for their models."""
    if not (cohorts := _chosen(caller, project_id, names, DNA)):
        raise InputError(
            f"No expression file of this project shares {MIN_PATIENTS} patients with a file of "
            "mutations or copy number.",
            code="no_shared_samples",
        )
    screens = [
        _submit(caller, "screen", cohort, {**parameters, "model_name": cohort.name}, "Screen")
        for cohort in cohorts
    ]
    models = {"model": [run.outputs[0].id for run in screens]}
    return [*screens, submit(caller, project_id, "pan-cancer", models, {}, "All cohorts")]


def link_cohorts(
    caller: Caller, project_id: str, names: Mapping[str, str], parameters: Mapping[str, Any]
) -> list[Run]:
    """Queue AMARETTO on each cohort, and last the communities, which wait for their modules."""
    if len(cohorts := _chosen(caller, project_id, names, _DRIVER_DNA)) < 2:
        raise InputError(
            f"Finding shared drivers needs two cohorts, not {len(cohorts)}.",
            code="no_shared_samples",
            hint=f"A cohort is an expression file that shares {MIN_PATIENTS} patients with a file "
            "of copy number or methylation.",
        )
    fits = [_submit(caller, "amaretto", cohort, parameters, AMARETTO.title) for cohort in cohorts]
    runs = {"runs": [run.outputs[0].id for run in fits]}
    title = f"Communities of {len(cohorts)} cohorts"
    return [*fits, submit(caller, project_id, "communities", runs, {}, title)]


def _chosen(
    caller: Caller, project_id: str, names: Mapping[str, str], dna: Sequence[str]
) -> list[Cohort]:
    """The cohorts that have some `dna`: all, or those named by their expression's id."""
    caller.get(Project, project_id, "editor")
    found = {each.inputs["expression"].id: each for each in find_cohorts(caller, project_id)}
    if unknown := names.keys() - found.keys():
        raise InputError(f"No cohort has the expression {min(unknown)}.", code="bad_inputs")
    if len(set(names.values())) < len(names):
        raise InputError("Each cohort needs a name of its own.", code="bad_parameter")
    named = [replace(found[key], name=name) for key, name in names.items()]
    roles = ("expression", *dna)
    return [
        replace(
            cohort, inputs={role: cohort.inputs[role] for role in roles if role in cohort.inputs}
        )
        for cohort in named or found.values()
        if cohort.inputs.keys() & dna
    ]


def _submit(
    caller: Caller, kind: str, cohort: Cohort, parameters: Mapping[str, Any], title: str
) -> Run:
    project_id = cohort.inputs["expression"].project_id
    inputs = {role: dataset.id for role, dataset in cohort.inputs.items()}
    return submit(caller, project_id, kind, inputs, parameters, f"{title} of {cohort.name}")


def _name_after(files: list[str]) -> str:
    """The words that all the files' names start with, or else the first one's name.

    >>> _name_after(["TCGA GBM data_mrna.txt", "TCGA GBM data_mutations.txt"])
    'TCGA GBM'
    >>> _name_after(["lung.tsv.gz", "lesions.seg"])
    'lung'
    """
    start = commonprefix(files)  # noqa: RUF071 (these are names, not paths)
    words = re.sub(r"(\bdata_)?[^\s_.-]*$", "", start).strip(" _.-")
    return words or sample_named_after(files[0])


def _best_first(uploads: list[_Upload]) -> list[_Upload]:
    """Those with most patients first, but panels after the files that have far more genes."""
    enough = 2 / 3 * max((each.n_features for each in uploads), default=0)
    return sorted(uploads, key=lambda each: (each.n_features < enough, -len(each.patients)))


def _opened(caller: Caller, dataset: Dataset) -> _Upload:
    contents = contents_of(caller, dataset.id)
    assert isinstance(contents, SampleData)
    tumours = {each.key for each in map(SampleId.parse, contents.samples) if not each.is_normal}
    return _Upload(dataset, tumours, contents.n_features)
