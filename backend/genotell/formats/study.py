"""cBioPortal studies: several datasets in one folder or archive, each described by a meta file."""

import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from genotell.data.kinds import Kind, ReadOptions
from genotell.formats.source import Source
from genotell.formats.text.lines import lines

_TYPES: dict[str, tuple[Kind, ReadOptions]] = {
    "MRNA_EXPRESSION CONTINUOUS": ("expression", ReadOptions()),
    "MRNA_EXPRESSION Z-SCORE": ("expression", ReadOptions(units="zscore")),
    "MUTATION_EXTENDED MAF": ("mutations", ReadOptions()),
    "COPY_NUMBER_ALTERATION SEG": ("copy_number", ReadOptions()),
    "COPY_NUMBER_ALTERATION LOG2-VALUE": (
        "copy_number",
        ReadOptions(copy_number_units="log2_ratio"),
    ),
    "COPY_NUMBER_ALTERATION DISCRETE": ("copy_number", ReadOptions(copy_number_units="gistic")),
    "COPY_NUMBER_ALTERATION CONTINUOUS": ("copy_number", ReadOptions()),
    "METHYLATION CONTINUOUS": ("methylation", ReadOptions()),
    "GENERIC_ASSAY methylation_hm27_hm450_merge": ("methylation", ReadOptions()),
    "GISTIC_GENES_AMP Q-VALUE": ("peaks", ReadOptions()),
    "GISTIC_GENES_DEL Q-VALUE": ("peaks", ReadOptions()),
    "CLINICAL SAMPLE_ATTRIBUTES": ("clinical", ReadOptions()),
    "CLINICAL PATIENT_ATTRIBUTES": ("clinical", ReadOptions()),
}
"""By genetic_alteration_type and datatype. Of one kind, the more useful form comes first."""
_COMPLEMENTARY = ("peaks", "clinical")
_USUAL_NAMES = {
    r"(mrna|rna_seq|expression).*zscores": "MRNA_EXPRESSION Z-SCORE",
    r"mrna|rna_seq|expression": "MRNA_EXPRESSION CONTINUOUS",
    r"mutations(_extended)?\.": "MUTATION_EXTENDED MAF",
    r".*\.seg$": "COPY_NUMBER_ALTERATION SEG",
    r"cna\.": "COPY_NUMBER_ALTERATION DISCRETE",
    r"clinical_sample": "CLINICAL SAMPLE_ATTRIBUTES",
    r"clinical_patient": "CLINICAL PATIENT_ATTRIBUTES",
}
"""What follows ``data_`` in the names of a study that has lost its meta files."""
_MOST_META_LINES = 100


@dataclass(frozen=True)
class Member:
    """One dataset of a study."""

    source: Source
    kind: Kind
    options: ReadOptions

    def write(self, path: Path) -> None:
        """Make it a file of its own."""
        with path.open("wb") as file:
            if self.source.comments:
                texts = (*self.source.comments, *(text for _, text in lines(self.source)))
                file.writelines(f"{text}\n".encode() for text in texts)
            else:
                with self.source.open() as original:
                    shutil.copyfileobj(original, file)


def study_members(files: Sequence[Source]) -> list[Member]:
    """The most useful form of each kind of data; nothing if the files are not a study."""
    described = list(_by_meta_files(files)) or list(_by_names(files))
    members: list[Member] = []
    for name, (kind, options) in _TYPES.items():
        if kind not in _COMPLEMENTARY and any(member.kind == kind for member in members):
            continue
        for file, _, genome in (each for each in described if each[1] == name):
            source = replace(file, comments=_sequenced(files)) if kind == "mutations" else file
            build = {"genome": genome} if genome in ("hg19", "hg38") else {}
            members.append(Member(source, kind, options.model_copy(update=build)))
    return members if len(files) > 1 else []


def _by_meta_files(files: Sequence[Source]) -> Iterator[tuple[Source, str, str | None]]:
    by_name = {file.name: file for file in files}
    for meta in files:
        if re.search(r"(^|_)meta_.*\.txt$", meta.file_name) and "/normals/" not in meta.name:
            fields = _fields(meta)
            name = meta.name.removesuffix(meta.file_name) + fields.get("data_filename", "")
            alteration = fields.get("genetic_alteration_type")
            detail = fields.get("stable_id" if alteration == "GENERIC_ASSAY" else "datatype")
            if name in by_name:
                yield by_name[name], f"{alteration} {detail}", fields.get("reference_genome_id")


def _by_names(files: Sequence[Source]) -> Iterator[tuple[Source, str, str | None]]:
    for file in files:
        for pattern, name in _USUAL_NAMES.items():
            if re.search(f"(?i)(^|_)data_({pattern})", file.file_name):
                yield file, name, None
                break


def _fields(meta: Source) -> dict[str, str]:
    pairs = (text.partition(":") for _, text in islice(lines(meta), _MOST_META_LINES))
    return {key.strip(): value.strip() for key, _, value in pairs}


def _sequenced(files: Sequence[Source]) -> tuple[str, ...]:
    """The study's list of sequenced samples, as the comment that a MAF would have."""
    lists = (_fields(file) for file in files if file.file_name == "cases_sequenced.txt")
    names = (" ".join(fields.get("case_list_ids", "").split()) for fields in lists)
    return tuple(f"#sequenced_samples: {each}" for each in names if each)
