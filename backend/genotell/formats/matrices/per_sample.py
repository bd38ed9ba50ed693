"""A file for each sample, joined into one matrix."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from genotell.data.kinds import ReadOptions
from genotell.formats.matrices.matrix import Matrix, read_matrix
from genotell.formats.paths import sample_named_after
from genotell.formats.source import Source
from genotell.formats.text.containers import open_table

# What the GDC and salmon put beside the quantifications.
_BYSTANDERS = ("manifest.txt", "annotations.txt", ".json", ".log", ".parcel")
_FILE_AND_SAMPLE = {"file": ("File Name",), "sample": ("Sample ID",)}


def join_samples(files: Sequence[Source], options: ReadOptions) -> Matrix:
    """Join files that have the same genes. A GDC sample sheet among them names the samples."""
    names: dict[str, str] = {}
    matrices: list[tuple[Source, Matrix]] = []
    for file in files:
        if file.name.lower().endswith(_BYSTANDERS):
            continue
        table = open_table(file, options.sheet)
        if table.find("File Name") is not None:
            rows = table.columns(**table.require(_FILE_AND_SAMPLE))
            names |= {sample_named_after(name): sample for _, name, sample in rows.iter_rows()}
            continue
        matrix = read_matrix(table, options)
        matrices.append((file, _in_order_of(*matrices[0], file, matrix) if matrices else matrix))
    if not matrices:
        raise files[0].error("the archive holds no expression.", code="empty_file")

    file_of: dict[str, Source] = {}
    for file, matrix in matrices:
        for sample in (names.get(name, name) for name in matrix.samples):
            if file_of.setdefault(sample, file) is not file:
                raise file.error(
                    f"sample {sample!r} is in {file_of[sample].name} as well.",
                    code="duplicate_sample",
                    hint="Remove one of them, or give it another name.",
                )
    notices = dict.fromkeys(notice for _, matrix in matrices for notice in matrix.notices)
    values = np.hstack([matrix.values for _, matrix in matrices])
    return Matrix(matrices[0][1].ids, list(file_of), values, list(notices))


def _in_order_of(first_file: Source, first: Matrix, file: Source, matrix: Matrix) -> Matrix:
    """The matrix with the first one's ids, which are then held only once."""
    if matrix.ids == first.ids:
        return replace(matrix, ids=first.ids)
    if sorted(matrix.ids) != sorted(first.ids):
        raise file.error(
            f"its genes are not those of {first_file.name}.",
            code="different_genes",
            hint="Quantify all samples with the same tool and annotation.",
        )
    values = np.empty_like(matrix.values)
    values[np.argsort(first.ids, kind="stable")] = matrix.values[
        np.argsort(matrix.ids, kind="stable")
    ]
    return replace(matrix, ids=first.ids, values=values)
