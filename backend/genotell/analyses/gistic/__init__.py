"""The regions and arms that a cohort's tumours gain or lose more often than chance would."""

from typing import Literal

from genotell.analyses.declaration import (
    Analysis,
    CohortParameters,
    Example,
    FigureSpec,
    GeneRows,
    Input,
    TableSpec,
    View,
)
from genotell.methods.gistic.settings import Settings


class GisticParameters(Settings, CohortParameters):
    """The options of a GISTIC run."""


class GisticView(View):
    """A locus is that of `peak`, or else of `gene`, or else of the strongest peak."""

    peak: str | None = None
    measure: Literal["q_value", "g_score"] = "q_value"


_ALTERATION = {"alteration": "amplification or deletion."}
_PEAK = {"peak": "The peak's name: its band and alteration, numbered if that is not enough."}
_GENE = {"gene": "The gene."}
_SAMPLE = {"sample": "The sample, as it was uploaded."}
_PLACE = {"chrom": "The chromosome.", "start": "The first base.", "end": "The last base."}

GISTIC = Analysis(
    kind="gistic",
    title="GISTIC",
    description="Find the regions and arms that are gained or lost more often than by chance.",
    topic="Drivers and modules",
    package=__name__,
    queue="heavy",
    inputs=(
        Input(
            "copy_number",
            "copy_number",
            "Segments",
            "A SEG file of log2 ratios or absolute copies.",
            required=True,
        ),
        Input("samples", "samples", "Samples to use", "By default, one tumour of each patient."),
        Input(
            "patients",
            "samples",
            "Patients",
            "The patient of each sample, if some share one and names are not TCGA barcodes.",
        ),
        Input(
            "genes",
            "positions",
            "Gene table",
            "Columns gene, chrom, start and end. Needed for a build other than hg19 and hg38.",
        ),
        Input(
            "cytobands",
            "positions",
            "Cytobands",
            "Columns chrom, start, end and band. Needed for a build other than hg19 and hg38.",
        ),
        Input(
            "markers",
            "positions",
            "Markers",
            "The platform's probes: name, chrom and position. By default, one every 10 kb.",
        ),
        Input(
            "germline",
            "positions",
            "Germline variants",
            "Regions to leave out, or the names of markers to leave out.",
        ),
    ),
    parameters=GisticParameters,
    headlines={
        "n_patients": "Tumours",
        "n_amplification_peaks": "Amplification peaks",
        "n_deletion_peaks": "Deletion peaks",
        "n_arms_gained": "Arms gained",
        "n_arms_lost": "Arms lost",
    },
    view=GisticView,
    outputs={"peak_set": "peaks", "copy_number": "copy_number"},
    examples=(Example("Simulated GISTIC", {"copy_number": "simulated_segments.seg"}),),
    tables=(
        TableSpec(
            "peaks",
            "The significant focal amplifications and deletions, strongest first.",
            _ALTERATION
            | {
                "chrom": _PLACE["chrom"],
                "start": "The first base of the wide peak, which should hold the target.",
                "end": "Its last base.",
                "q_value": "The false discovery rate at the summit.",
                "genes": "A comma list of its genes, or if it has none, the nearest coding gene.",
                "n_genes": "How many lie in it.",
                "drivers": "Those that are known to drive cancer through this alteration.",
                "residual_q_value": "The q-value without what belongs to neighbouring peaks.",
                "g_score": "The summit's score, which grows with frequency and amplitude.",
                "frequency": "The share of tumours altered at the summit, broadly or focally.",
                "high_frequency": "The share in which the change exceeds that of any arm.",
                "cytoband": "The summit's band.",
                "summit_start": "The summit's first marker.",
                "summit_end": "Its last marker.",
            }
            | _PEAK,
        ),
        TableSpec(
            "peak_calls",
            "Each sample at each summit: 0, 1 if altered, or 2 if by more than any of its arms.",
            _PEAK,
            by_sample=True,
        ),
        TableSpec(
            "arms",
            "How often each arm is gained and lost as a whole.",
            {"arm": "The chromosome arm."}
            | _ALTERATION
            | {
                "n_genes": "The genes on it.",
                "n_altered": "The tumours that have the alteration.",
                "frequency": "Their share of the tumours that do not have the opposite one.",
                "expected": "The share that is usual for an arm with so many genes.",
                "z_score": "The difference, in binomial standard deviations.",
                "q_value": "The false discovery rate.",
                "significant": "Whether that is within the run's limit.",
            },
        ),
        TableSpec(
            "arm_values",
            "The copies that each sample has gained or lost of each arm.",
            {"arm": "The chromosome arm."},
            by_sample=True,
        ),
        TableSpec(
            "genes",
            "Where each gene lies, and how often it is altered.",
            _GENE
            | {"symbol": "Its current symbol.", "cytoband": "Its band."}
            | _PLACE
            | {
                "gained": "The share of tumours with a call of 1 or 2.",
                "amplified": "The share with 2.",
                "lost": "The share with -1 or -2.",
                "deleted": "The share with -2.",
            },
        ),
        TableSpec(
            "gene_values",
            "Each gene's log2 ratio to the sample's median; blank where segments leave a long gap.",
            _GENE,
            by_sample=True,
        ),
        TableSpec(
            "gene_calls",
            "-2 to 2: 1 for a change beyond the threshold, and 2 for one beyond that of any arm.",
            _GENE,
            by_sample=True,
        ),
        TableSpec(
            "scores",
            "The evidence for focal alterations along the genome.",
            _ALTERATION
            | _PLACE
            | {"g_score": "The summed scores of focal events.", "q_value": "Its q-value."},
        ),
        TableSpec(
            "segments",
            "The segments that were analysed, after joining, centring and capping.",
            _SAMPLE | _PLACE | {"log2_ratio": "The ratio to the sample's median."},
        ),
        TableSpec(
            "samples",
            "Which samples were used.",
            _SAMPLE
            | {
                "patient": "Its patient.",
                "status": "used, normal, same patient, noisy or incomplete.",
                "n_segments": "Its segments after joining.",
                "low": "The change in copies below which its call is -2.",
                "high": "The change above which it is 2.",
            },
        ),
    ),
    gene_page=(
        GeneRows(
            "Copy number",
            "How often it is gained or lost",
            "genes",
            ("cytoband", "gained", "amplified", "lost", "deleted"),
            page="/genes/{gene}",
        ),
    ),
    figures=(
        FigureSpec("genome", "Focal alterations along the genome"),
        FigureSpec("arms", "Whole arms"),
        FigureSpec("profiles", "Copy number of the tumours"),
        FigureSpec("locus", "Around a peak"),
    ),
)
