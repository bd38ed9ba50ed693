import io

import h5py
import numpy as np
import pytest
from scipy import sparse
from scipy.io import mmwrite
from tests.support.reading import read, zipped

import genotell
from genotell import InputError
from genotell.data import cells
from genotell.formats.kinds import cells as reader

COUNTS = np.array([[3, 0, 1, 9], [0, 0, 2, 0], [5, 40, 0, 7]])
"""Cells × features: TP53, KRAS, KRAS again and a guide."""
FEATURES = "".join(
    f"{id_}\t{name}\t{kind}\n"
    for id_, name, kind in [
        ("ENSG00000141510", "TP53", "Gene Expression"),
        ("ENSG00000133703", "KRAS", "Gene Expression"),
        ("unknown-1", "KRAS", "Gene Expression"),
        ("TP53-g1", "TP53-g1", "CRISPR Guide Capture"),
    ]
)


def mtx(values):
    mmwrite(text := io.BytesIO(), sparse.coo_array(values))
    return text.getvalue()


def folder(counts=COUNTS, barcodes="c1\nc2\nc3\n"):
    return zipped(
        **{"matrix.mtx": mtx(counts.T), "features.tsv": FEATURES, "barcodes.tsv": barcodes}
    )


def h5ad(change=lambda file: None, layout="csr"):
    with h5py.File(packed := io.BytesIO(), "w") as file:
        file["X"] = np.log1p(COUNTS[:, :2])
        if layout == "dense":
            file["layers/counts"] = COUNTS[:, :2]
        else:
            matrix = sparse.csr_array(COUNTS[:, :2]).asformat(layout)
            group = file.create_group("layers/counts")
            group.attrs.update({"encoding-type": f"{layout}_matrix", "shape": matrix.shape})
            group.update({name: getattr(matrix, name) for name in ("data", "indices", "indptr")})
        file.update({"obs/_index": ["c1", "c2", "c3"], "var/_index": ["TP53", "KRAS"]})
        file.update({"obs/target/categories": ["control", "MYC"], "obs/target/codes": [1, -1, 0]})
        file["obs"].attrs.update({"_index": "_index", "column-order": ["target"]})
        file["var"].attrs.update({"_index": "_index", "column-order": []})
        change(file)
    return packed.getvalue()


def test_a_10x_folder_gives_genes_and_guides():
    found = read(folder())

    assert (found.samples, found.genes["symbol"].to_list()) == (
        ["c1", "c2", "c3"],
        ["TP53", "KRAS"],
    )
    assert found.counts.matrix.toarray().tolist() == [[3, 1], [0, 2], [5, 40]]
    assert found.guide_counts.matrix.toarray().tolist() == [[9], [0], [7]]


@pytest.mark.parametrize("layout", ["csr", "csc", "dense"])
def test_an_h5ad_gives_its_counts_and_what_it_says_of_cells(layout):
    found = read(h5ad(layout=layout))

    assert (found.units, found.counts.matrix.toarray().tolist()) == (
        "counts",
        COUNTS[:, :2].tolist(),
    )
    assert found.metadata["target"].to_list() == ["MYC", None, "control"]
    assert read(h5ad(), measure="X").units == "log"


def test_sparse_and_dense_files_give_the_same_result(monkeypatch, screen, new_samples, tmp_path):
    monkeypatch.setattr(cells, "_CELLS_AT_ONCE", 7)
    counts = new_samples.iloc[:, :30]
    (tmp_path / "matrix.mtx").write_bytes(mtx(counts.to_numpy()))
    (tmp_path / "genes.tsv").write_text("\n".join(counts.index))
    (tmp_path / "barcodes.tsv").write_text("\n".join(counts.columns))
    dense = genotell.predict(screen.model, counts).predictions

    for path in (tmp_path, tmp_path / "matrix.mtx"):
        assert genotell.predict(screen.model, path).predictions.equals(dense)


def spoil_an_index(file):
    file["layers/counts/indices"][0] = 50


def link_out(file):
    file["uns"] = h5py.ExternalLink("another.h5", "/")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: folder(barcodes="c1\nc2\n"), "3 cells × 4 features, but 2 and 4 are named"),
        (lambda: folder(barcodes="c1\nc2\nc1\n"), "'c1' appears more than once"),
        (lambda: zipped(**{"matrix.mtx": mtx(COUNTS), "barcodes.tsv": "c1"}), "0 files named like"),
        (lambda: h5ad(spoil_an_index), "not an h5ad"),
        (lambda: h5ad(link_out), "uns is a link, which is not followed"),
        (lambda: h5ad()[:900], "not an h5ad"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(make, message):
    with pytest.raises(InputError, match=message):
        read(make())


@pytest.mark.parametrize("make", [folder, h5ad])
def test_a_matrix_past_the_limit_is_refused(monkeypatch, make):
    monkeypatch.setattr(reader, "MAX_CELLS", 2)
    with pytest.raises(InputError, match="may have 2 cells"):
        read(make())
