"""Which samples of different files are the same tumour."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from genotell.errors import InputError

_BARCODE = re.compile(r"(TCGA-\w{2}-\w{4})(?:-(\d{2})([A-Z])?(?:-.*)?)?")
_FIRST_NORMAL_TYPE = "10"


@dataclass(frozen=True)
class SampleId:
    """A sample name, and what can be read from it."""

    name: str
    key: str
    """The patient of a TCGA barcode; otherwise the name without case or punctuation style."""
    is_barcode: bool = False
    sample_type: str = ""
    vial: str = ""

    @classmethod
    def parse(cls, name: str) -> SampleId:
        """Read a name, undoing what R does to headers (dots for dashes, X before a digit).

        >>> SampleId.parse("tcga.02.0047.11A").key
        'TCGA-02-0047'
        """
        key = re.sub(r"^X(?=\d)", "", re.sub(r"[\s._-]", "-", name.upper()))
        if barcode := _BARCODE.fullmatch(key):
            patient, sample_type, vial = barcode.groups("")
            return cls(name, patient, True, sample_type, vial)
        return cls(name, key)

    @property
    def is_normal(self) -> bool:
        return self.sample_type >= _FIRST_NORMAL_TYPE


class SampleIndex:
    """The tumours of one file, to be found by the names that another file gives them."""

    def __init__(self, names: Sequence[str], *, with_normals: bool = False) -> None:
        self._with_normals = with_normals
        self._by_key: dict[str, list[SampleId]] = defaultdict(list)
        for sample in map(SampleId.parse, sorted(names)):
            if with_normals or not sample.is_normal:
                self._by_key[sample.key].append(sample)

    def find(self, name: str) -> str | None:
        """This file's name for the same tumour. A recurrence is not its primary."""
        sample = SampleId.parse(name)
        candidates = [
            other
            for other in self._by_key.get(sample.key, [])
            if "" in (sample.sample_type, other.sample_type)
            or sample.sample_type == other.sample_type
        ]
        if (sample.is_normal and not self._with_normals) or not candidates:
            return None
        best = min(candidates, key=lambda c: (c.name != name, c.sample_type, c.vial != sample.vial))
        if len(candidates) > 1 and not sample.is_barcode and best.name != name:
            raise _collision(name, [candidate.name for candidate in candidates])
        return best.name

    def find_all(self, names: Sequence[str]) -> list[str | None]:
        """`find` for each name. Only barcodes may share a partner."""
        partners = [self.find(name) for name in names]
        suitors = defaultdict(list)
        for position, partner in enumerate(partners):
            if partner and not SampleId.parse(partner).is_barcode:
                suitors[partner].append(position)
        for partner, rivals in suitors.items():
            if len(rivals) > 1:
                if all(names[rival] != partner for rival in rivals):
                    raise _collision(partner, [names[rival] for rival in rivals])
                for rival in rivals:
                    partners[rival] = partner if names[rival] == partner else None
        return partners


def _collision(name: str, candidates: Sequence[str]) -> InputError:
    return InputError(
        f"Sample {name!r} could be {' or '.join(map(repr, candidates))} in another file.",
        code="ambiguous_sample",
        hint="Spell the sample's name the same way in every file.",
    )


def match_samples(
    expression: Sequence[str],
    dna: Mapping[str, Sequence[str]],
    patients: Mapping[str, str] | None = None,
    *,
    twins: Mapping[str, str] | None = None,
    failed: Collection[str] = (),
) -> pl.DataFrame:
    """Pair each expression sample with its DNA, and choose one tumour per patient.

    A patient is represented by the tumour with the most kinds of DNA data, then by the primary,
    then by the first name in alphabetical order. `patients` maps sample names to patients for
    names that are not TCGA barcodes. `twins` maps a sample to another whose patient it shares.

    Returns a row per expression sample: sample, patient, a column for each file in `dna` with the
    sample's name there, and status ("used", "normal", "failed", "no DNA" or "same patient").
    """
    ids = [SampleId.parse(name) for name in expression]
    owners = patients or {}
    listed = SampleIndex(list(owners)).find_all(expression)
    if patients is not None and not any(listed):
        raise InputError(
            f"The patients table gives no patient for any sample, such as {expression[0]}.",
            code="no_shared_samples",
            hint="It needs columns sample and patient, with the data's sample names.",
        )
    table = pl.DataFrame(
        {
            "sample": expression,
            "patient": [
                owners[entry] if entry else sample.key if sample.is_barcode else sample.name
                for sample, entry in zip(ids, listed, strict=True)
            ],
            **{
                name: pl.Series(SampleIndex(names).find_all(expression), dtype=pl.String)
                for name, names in dna.items()
            },
            "is_normal": [sample.is_normal for sample in ids],
            "type": [sample.sample_type for sample in ids],
        }
    )
    patient_of = dict(table.select("sample", "patient").rows())
    merged = {patient_of[twin]: patient_of[first] for twin, first in (twins or {}).items()}
    table = table.with_columns(
        pl.col("patient").replace(merged), failed=pl.col("sample").is_in(list(failed))
    )
    n_missing = pl.sum_horizontal(pl.repeat(0, pl.len()), *(pl.col(name).is_null() for name in dna))
    chosen = pl.col("sample").sort_by("failed", n_missing, "type", "sample").first().over("patient")
    status = (
        pl.when("is_normal")
        .then(pl.lit("normal"))
        .when("failed")
        .then(pl.lit("failed"))
        .when((n_missing == len(dna)) & bool(dna))
        .then(pl.lit("no DNA"))
        .when(pl.col("sample") != chosen)
        .then(pl.lit("same patient"))
        .otherwise(pl.lit("used"))
    )
    for name, names in dna.items():
        if table[name].null_count() == table.height:
            raise InputError(
                f"Expression and {name.replace('_', ' ')} have no tumour in common "
                f"(first names: {', '.join(expression[:3])}; and {', '.join(names[:3])}).",
                code="no_shared_samples",
                hint="Check whether one file names patients and the other samples.",
            )
    return table.select("sample", "patient", *dna, status=status)
