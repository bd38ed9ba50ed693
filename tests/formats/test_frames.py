import numpy as np
import pandas as pd
import pytest
from tests.support.reading import read

from genotell import InputError
from genotell.data.kinds import ReadOptions
from genotell.formats.datasets import read_dataset
from genotell.formats.frames import frame_source

PLAIN = pd.DataFrame([[1, 0], [np.nan, 1]], ["TP53", "KRAS"], ["1001", "1002"])
SHAPES = {
    "plain": PLAIN,
    "genes as a column": PLAIN.reset_index(names="gene"),
    "samples in rows": PLAIN.T,
    "booleans": PLAIN.astype(bool).mask(PLAIN.isna()),
    "sparse": PLAIN.astype(pd.SparseDtype(float, 0)),
    "floats as names": PLAIN.set_axis([7157.0, 3845.0]).set_axis([1001.0, 1002.0], axis=1),
    "a column of notes": PLAIN.assign(length=[2500, 5300])[["1001", "length", "1002"]],
    "genes in a later column": PLAIN.set_axis(["x7a", "x7b"]).assign(entrez=[7157.0, 3845.0]),
    "two levels": PLAIN.set_index([PLAIN.index, pd.Index([7157, 3845], name="Entrez_Gene_Id")]),
}


def read_frame(frame, kind):
    return read_dataset(frame_source(frame, "frame"), kind, ReadOptions())


def read_its_text(frame, kind):
    return read(frame_source(frame, "frame").open().read(), kind)


@pytest.mark.parametrize("way", [read_frame, read_its_text])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_frame_reads_the_same_in_any_shape(shape, way):
    matrix = way(SHAPES[shape], "mutations")

    assert (matrix.genes["gene"].to_list(), matrix.samples) == (["TP53", "KRAS"], ["1001", "1002"])
    np.testing.assert_array_equal(matrix.values, PLAIN)


def test_every_cell_of_a_long_frame_is_checked_and_hashed(frames):
    counts = frames["expression"].astype(float)
    changed = counts.copy()
    changed.iloc[-1, 0] = np.inf

    np.testing.assert_array_equal(read_frame(counts, "expression").values, counts)
    assert frame_source(changed, "frame").sha256() != frame_source(counts, "frame").sha256()
    with pytest.raises(InputError, match=f"line {len(counts) + 1}: 'inf' under 'SIM-001'"):
        read_frame(changed, "expression")
