import numpy as np
import polars as pl
import pytest
from tests.support.reading import read, tsv

from genotell import InputError
from genotell.data.labels import gene_copy_number, most_overlapping, mutation_status
from genotell.genome.coordinates import locate

MAF = tsv(
    "Hugo_Symbol Variant_Classification Tumor_Sample_Barcode / TP53 Missense_Mutation a"
    " / TP53 Silent b / MLL3 frame_shift_del b / KRAS 3'UTR a"
)
SEG = "ID chrom loc.start loc.end seg.mean"


def ratios(dataset, *symbols):
    genes = locate(pl.DataFrame({"symbol": symbols}), "hg19")
    return gene_copy_number(dataset, genes, dataset.samples)


def test_only_protein_changing_variants_count():
    status = mutation_status(read(MAF), pl.Series(["TP53", "KMT2C", "KRAS"]), ["a", "b"])

    assert status.tolist() == [[1, 0], [0, 1], [0, 0]]


def test_a_maf_can_list_its_sequenced_samples():
    maf = read("#version 2.4\n#sequenced_samples: a b c\n" + MAF)

    assert (maf.samples, maf.lists_sequenced) == (["a", "b", "c"], True)


def test_a_blank_or_an_absent_gene_in_a_mutation_matrix_is_unknown():
    matrix = read(tsv("gene a b / TP53 1 NA / KRAS 0 1"))
    status = mutation_status(matrix, pl.Series(["TP53", "EGFR"]), ["a", "b"])

    np.testing.assert_array_equal(status, [[1, np.nan], [np.nan, np.nan]])


def test_most_overlapping_matches_a_plain_loop(rng):
    start = np.sort(rng.integers(1, 1000, 40))
    end = start + rng.integers(0, 60, 40)
    gene_start = rng.integers(1, 1100, 500)
    gene_end = gene_start + rng.integers(0, 80, 500)

    def plain(first, last):
        shared = [min(last, b) - max(first, a) + 1 for a, b in zip(start, end, strict=True)]
        return int(np.argmax(shared)) if max(shared) > 0 else -1

    expected = list(map(plain, gene_start, gene_end, strict=True))
    assert most_overlapping(gene_start, gene_end, start, end).tolist() == expected


def test_a_gene_takes_the_segment_that_overlaps_it_most():
    # On hg19, EGFR spans 55,086,714 to 55,324,313.
    text = tsv(f"{SEG} / a chr7 1 55100000 -0.25 / a chr7 55100001 6e7 1.5 / a 23 1 1.5e8 -1")

    unknown = ratios(read(text, genome="hg19", gaps="unknown"), "EGFR", "AR", "MYC")
    neutral = ratios(read(text, genome="hg19", gaps="neutral"), "EGFR", "AR", "MYC")

    np.testing.assert_array_equal(unknown[:, 0], [1.5, -1, np.nan])
    np.testing.assert_array_equal(neutral[:, 0], [1.5, -1, 0])


def test_absolute_copies_are_compared_with_the_ploidy_only_if_the_file_shows_it():
    panel = tsv("gene a b / EGFR 8 8 / ERBB2 8 8 / RB1 1 2")
    genome = panel + "".join(f"other{n}\t2\t4\n" for n in range(300))

    assert ratios(read(genome, "copy_number"), "EGFR", "RB1").tolist() == [[2, 1], [-1, -1]]
    assert ratios(read(panel, copy_number_units="absolute"), "EGFR", "RB1").tolist() == [
        [2, 2],
        [-1, 0],
    ]


def test_gistic_calls_are_told_from_log2_ratios():
    assert read(tsv("gene a b / EGFR 2 0 / TP53 -1 0")).units == "gistic"
    assert read(tsv("gene a b / EGFR 2.1 0.1 / TP53 -1 0"), "copy_number").units == "log2_ratio"


@pytest.mark.parametrize(
    ("text", "arguments", "message", "option"),
    [
        (tsv(f"{SEG} / a 1 1 2e8 -0.1"), {}, "which genome build", "genome"),
        (tsv(f"{SEG} / a 2 1 243199373 -0.1"), {"genome": "hg38"}, "242,193,529 bases", "genome"),
        (tsv(f"{SEG} / a 7 1 6e7 -0.9"), {"genome": "hg19"}, "cover only 2%", "gaps"),
        (tsv(f"{SEG} / a 1 9 5 0.1"), {"genome": "hg19"}, "line 2: a segment needs", None),
        (MAF.replace("Silent", "Odd"), {}, "line 3: .*class 'Odd'", None),
        (MAF, {"kind": "expression"}, "holds mutations, not expression", "kind"),
        (tsv("gene a / TP53 3 / KRAS 0"), {"kind": "mutations"}, "TP53 in a is 3", None),
        (tsv("sample patient / a p1 / a p2"), {}, "belongs to both", None),
    ],
)
def test_what_cannot_be_known_is_asked_for(text, arguments, message, option):
    with pytest.raises(InputError, match=message) as raised:
        read(text, **arguments)
    assert raised.value.problem.option == option


def test_a_maf_from_r_or_vep():
    more = tsv("NA Missense_Mutation a / MLL2 missense_variant&splice_region_variant b")

    assert read(MAF + more).calls.filter(changes_protein=True)["symbol"].to_list() == [
        "TP53",
        "KMT2C",
        "KMT2D",
    ]


def test_true_and_false_are_mutated_and_wild_type():
    assert read(tsv("gene a b / TP53 TRUE False")).values.tolist() == [[1, 0]]


def test_a_patient_called_na_is_no_patient():
    assert read("sample,patient\na,p\nb,NA\nc,NA\n").patients == {"a": "p"}
