"""Reading any dataset: the one way in for files, folders, uploads and data frames."""

import glob
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import polars as pl

from genotell.data.datasets import Dataset
from genotell.data.kinds import Kind, ReadOptions, kinds_serving
from genotell.data.study import Study
from genotell.errors import InputError
from genotell.formats.archives import unpack
from genotell.formats.detection import evident_kind, likely_kind, matrix_kind
from genotell.formats.kinds import clinical, lists, loci
from genotell.formats.kinds.copy_number import read_copy_number
from genotell.formats.kinds.expression import as_expression
from genotell.formats.kinds.methylation import as_methylation, probes_in
from genotell.formats.kinds.mutations import read_mutations
from genotell.formats.kinds.network import read_network
from genotell.formats.kinds.ranked import read_ranked_list
from genotell.formats.matrices.matrix import read_matrix
from genotell.formats.matrices.per_sample import join_samples
from genotell.formats.saved import read_saved
from genotell.formats.source import Source
from genotell.formats.study import Member, study_members
from genotell.formats.text.containers import open_table
from genotell.formats.text.table import Table


def _expression(table: Table, options: ReadOptions) -> Dataset:
    return as_expression(table.source, read_matrix(table, options), options)


def _methylation(table: Table, options: ReadOptions) -> Dataset:
    return as_methylation(table.source, read_matrix(table, options), options, probes_in(table))


_READERS: dict[Kind, Callable[[Table, ReadOptions], Dataset]] = {
    "expression": _expression,
    "cells": _expression,
    "mutations": read_mutations,
    "copy_number": read_copy_number,
    "methylation": _methylation,
    "clinical": clinical.read_clinical,
    "samples": clinical.read_sample_sheet,
    "genes": lists.read_gene_list,
    "gene_sets": lists.read_gene_sets,
    "ranked_list": read_ranked_list,
    "id_map": lists.read_id_map,
    "network": read_network,
    "peaks": loci.read_peaks,
    "gistic_scores": loci.read_gistic_scores,
    "positions": loci.read_positions,
}


@dataclass(frozen=True)
class Opened:
    """A file whose kind is known, though reading it may still fail."""

    kind: Kind
    read: Callable[[], Dataset]
    members: Sequence[Member] = ()
    """The datasets of a study."""


def read_dataset(source: Source, kind: Kind | None, options: ReadOptions) -> Dataset:
    """Read a file as `kind`, or as what it appears to hold."""
    return open_dataset(source, kind, options).read()


def open_dataset(source: Source, kind: Kind | None, options: ReadOptions) -> Opened:
    """Find out how to read a file, a folder or an archive."""
    files = unpack(source)
    if saved := read_saved(source, files):
        return _choose(source, kind, [Opened(d.kind, partial(_same, d)) for d in saved])
    if members := study_members(files):
        return _open_study(source, files, members, kind, options)
    if kind == "study":
        raise source.error("it is not a cBioPortal study.", code="wrong_kind")
    if kind == "modules" and files[0].name.lower().endswith((".gmt", ".gmt.gz")):
        kind = "gene_sets"
    if kind and kind not in _READERS:
        raise source.error(
            f"this is not a saved {kind}.",
            code="bad_artifact",
            hint="Give the folder that a run wrote, or a zip of it.",
        )
    if files[0].starts_with(b"\x89HDF") or any(".mtx" in file.file_name[-7:] for file in files):
        return _choose(
            source, kind, [Opened("cells", partial(_read_cells, source, files, options))]
        )
    if len(files) > 1:
        return _choose(source, kind, [_open_per_sample(source, files, kind, options)])
    table = open_table(files[0], options.sheet)
    if clinical.is_class_labels(table):
        labels = Opened("clinical", partial(clinical.read_class_labels, table.source))
        return _choose(source, kind, [labels])
    # Samples and genes can be taken from the column of any table.
    if kind not in (None, "samples", "genes") and (evident := evident_kind(table)):
        return _choose(source, kind, [Opened(evident, partial(_READERS[evident], table, options))])
    kind = kind or likely_kind(table, options)
    return Opened(kind, partial(_READERS[kind], table, options))


def _same(dataset: Dataset) -> Dataset:
    return dataset


def _choose(source: Source, kind: Kind | None, parts: Sequence[Opened]) -> Opened:
    """The first of a file's parts that serves as `kind`; without one, its only part."""
    held = list(dict.fromkeys(str(part.kind) for part in parts))
    if fitting := [p for p in parts if (p.kind in kinds_serving(kind) if kind else not held[1:])]:
        return fitting[0]
    raise _wrong_kind(source, kind, held)


def _wrong_kind(source: Source, kind: Kind | None, held: list[str]) -> InputError:
    wanted = f"not {kind}" if kind else "of which one must be chosen"
    message = f"it holds {', '.join(held)}, {wanted}.".replace("_", " ")
    return source.error(message, code="wrong_kind", option="kind", choices=held)


def _open_study(
    source: Source,
    files: Sequence[Source],
    members: Sequence[Member],
    kind: Kind | None,
    options: ReadOptions,
) -> Opened:
    """The study as a whole, or its dataset of `kind`. What its meta files say comes first."""
    given = options.model_dump(exclude_none=True)
    members = [
        replace(m, options=ReadOptions(**given | m.options.model_dump(exclude_none=True)))
        for m in members
    ]
    if kind not in (None, "study"):
        parts = [
            Opened(m.kind, partial(read_dataset, m.source, m.kind, m.options)) for m in members
        ]
        return _choose(source, kind, parts)
    kinds = {member.source.name: member.kind for member in members}
    rows = [
        (f.file_name, kinds.get(f.name)) for f in files if f.name in kinds or "data_" in f.file_name
    ]
    table = pl.DataFrame(rows, {"file": pl.String, "kind": pl.String}, orient="row")
    return Opened("study", partial(Study, parts=table.sort("kind", nulls_last=True)), members)


def _open_per_sample(
    source: Source, files: Sequence[Source], kind: Kind | None, options: ReadOptions
) -> Opened:
    if kind not in (None, "expression", "cells", "methylation"):
        raise source.error(
            f"it holds {len(files)} files, where one is expected.", code="wrong_kind"
        )
    join = cache(partial(join_samples, files, options))
    if (kind or matrix_kind(source, join, options)) == "methylation":
        return Opened("methylation", lambda: as_methylation(source, join(), options))
    return Opened("expression", lambda: as_expression(source, join(), options))


def _read_cells(source: Source, files: Sequence[Source], options: ReadOptions) -> Dataset:
    # Imported late, so that other files do not wait for SciPy and HDF5.
    from genotell.formats.kinds.cells import as_cells, read_mtx
    from genotell.formats.kinds.hdf5 import read_hdf5

    if len(files) == 1 and files[0].starts_with(b"\x89HDF"):
        return as_cells(source, read_hdf5(files[0], options), options)
    if len(files) == 1 and (path := files[0].path):  # the lists lie beside the matrix
        beside = path.parent.glob(f"{glob.escape(path.name.partition('matrix')[0])}*.tsv*")
        files = [*files, *map(Source.from_path, beside)]
    return as_cells(source, read_mtx(source, files), options)
