"""Clinical tables, and looking samples up in them."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property

import polars as pl

from genotell.data.datasets import Facts, SampleSheet, positions
from genotell.data.samples import SampleIndex
from genotell.errors import InputError

_CONDITION = re.compile(r"(.+?)\s*(!=|<=|>=|==?|<|>)\s*(.+)")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True, kw_only=True)
class Clinical(SampleSheet):
    """What is known of samples, or of patients."""

    kind = "clinical"
    columns: pl.DataFrame
    """A row for each of `samples`. A column is Float64 or String, with null for unknown."""
    by_position: bool = False
    """Whether the file, like a CLS, names no samples but follows the order of a matrix."""

    def facts(self) -> Facts:
        return super().facts() | {"n_columns": self.columns.width}

    def table(self, most_samples: int | None = None) -> pl.DataFrame:
        return pl.DataFrame({"sample": self.samples}).hstack(self.columns)

    @property
    def n_features(self) -> int:
        return self.columns.width

    @cached_property
    def index(self) -> SampleIndex:
        return SampleIndex(self.samples, with_normals=True)

    def named_after(self, samples: list[str]) -> Clinical:
        """With the names of `samples`, if it has none of its own."""
        if not self.by_position:
            return self
        if len(samples) != len(self.samples):
            raise InputError(
                f"The class labels are for {len(self.samples)} samples, "
                f"but the data has {len(samples)}.",
                code="wrong_shape",
                hint="Labels pair with samples by position.",
            )
        return replace(self, samples=samples, by_position=False)


@dataclass(frozen=True)
class ClinicalTables:
    """A run's clinical tables, as one. A table of patients speaks for all their samples."""

    sheets: Sequence[Clinical] = ()

    @property
    def names(self) -> list[str]:
        """The columns that there are."""
        return list(dict.fromkeys(name for sheet in self.sheets for name in sheet.columns.columns))

    @property
    def patients(self) -> dict[str, str] | None:
        """The patient of each sample that has one in any table; None if no table names any."""
        return {key: name for sheet in self.sheets for key, name in sheet.patients.items()} or None

    def find(self, name: str) -> str:
        """The column that a user means by `name`, in any letter case."""
        if not self.sheets:
            raise InputError(
                f"The column {name!r} needs a clinical table.",
                code="clinical_needed",
                option="clinical",
            )
        known = {column.lower(): column for column in self.names} | {n: n for n in self.names}
        if found := known.get(name, known.get(name.strip().lower())):
            return found
        similar = get_close_matches(name.lower(), self.names, n=5, cutoff=0.4) or self.names[:10]
        raise InputError(
            f"There is no clinical column {name!r}; there are {', '.join(similar)}.",
            code="no_such_column",
        )

    def about(self, samples: list[str], names: Sequence[str] | None = None) -> pl.DataFrame:
        """A row for each sample, with the columns `names`, or all. Unknown is null."""
        wanted = self.names if names is None else list(dict.fromkeys(map(self.find, names)))
        found: dict[str, pl.Series] = {}
        for sheet in self.sheets:
            rows = self._rows(sheet, samples)
            for name in set(wanted) & set(sheet.columns.columns):
                values = sheet.columns.get_column(name).gather(rows)
                found[name] = found[name].fill_null(values) if name in found else values
        return pl.DataFrame({name: found[name] for name in wanted})

    @cached_property
    def _listed(self) -> SampleIndex:
        return SampleIndex(list(self.patients or {}), with_normals=True)

    def _rows(self, sheet: Clinical, samples: list[str]) -> pl.Series:
        """Each sample's own row, or else its patient's, or else null."""
        exact = positions(pl.Series(samples, dtype=pl.String), pl.Series(sheet.samples))
        if (exact >= 0).all():  # no name need be parsed, which counts for single cells
            return pl.Series(exact)
        patients, index, listed = self.patients or {}, sheet.index, self._listed
        names = [
            index.find(sample) or ((entry := listed.find(sample)) and index.find(patients[entry]))
            for sample in samples
        ]
        rows = positions(pl.Series(names, dtype=pl.String), pl.Series(sheet.samples))
        return pl.Series(rows).replace(-1, None)

    def check_overlap(self, samples: list[str]) -> None:
        """Raise if a table says nothing of any of `samples`."""
        for sheet in self.sheets:
            if not self._rows(sheet, samples).count():
                raise InputError(
                    "A clinical table has no sample in common with the data (first names: "
                    f"{', '.join(sheet.samples[:3])}; and {', '.join(samples[:3])}).",
                    code="no_shared_samples",
                    hint="If it lists patients, add a table with columns sample and patient.",
                )

    def choose(self, samples: list[str], conditions: Sequence[str]) -> list[str]:
        """The samples that meet all `conditions`. An unknown value meets none."""
        meets = pl.Series([True] * len(samples))
        for condition in conditions:
            meets &= self._test(samples, condition).fill_null(False)
        return pl.Series(samples, dtype=pl.String).filter(meets).to_list()

    def _test(self, samples: list[str], condition: str) -> pl.Series:
        def refusal(cause: str) -> InputError:
            return InputError(f"In the condition {condition!r}, {cause}.", code="bad_condition")

        if not (parts := _CONDITION.fullmatch(condition.strip())):
            raise refusal("there is none of =, !=, <, <=, > and >= between a column and a value")
        name, sign = self.find(parts[1]), parts[2]
        column, wanted = self.about(samples, [name]).to_series(), pl.Series(parts[3].split("|"))
        wanted = wanted.str.strip_chars().str.strip_chars("\"'")
        if column.dtype.is_numeric():
            if (wanted := wanted.cast(pl.Float64, strict=False)).has_nulls():
                raise refusal(f"{name} holds numbers, but {parts[3]!r} is not one")
            if sign in _COMPARISONS:
                return _COMPARISONS[sign](column, wanted[0])
        elif sign in _COMPARISONS:
            raise refusal(f"{name} holds text, which has no order")
        else:
            levels = self._levels(name)
            if unknown := [value for value in wanted if value.lower() not in levels]:
                raise refusal(f"{name} is never {unknown[0]!r}, but {', '.join(levels[:12])}")
            column, wanted = column.str.to_lowercase(), wanted.str.to_lowercase()
        return column.is_in(wanted.implode()) != (sign == "!=")

    def _levels(self, name: str) -> list[str]:
        columns = (s.columns.get_column(name) for s in self.sheets if name in s.columns.columns)
        return sorted({str(value).lower() for column in columns for value in column.drop_nulls()})
