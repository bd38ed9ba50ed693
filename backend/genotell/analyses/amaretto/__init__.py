"""Drivers that copy number or methylation deregulates, and the modules that follow them."""

from genotell.analyses.amaretto.parameters import AmarettoParameters
from genotell.analyses.declaration import (
    Analysis,
    Example,
    FigureSpec,
    FileSpec,
    GeneRows,
    Input,
    TableSpec,
    View,
)
from genotell.analyses.pathways import NAME_COLUMNS, SOME_SETS, TEST_COLUMNS

FUNNEL = {
    "not expressed": "Measured, or listed",
    "not among the modelled genes": "Expressed",
    "no recurrent alteration": "Among the modelled genes",
    "does not vary": "In a peak, or with a state",
    "effect has the wrong sign": "Varies",
    "effect not significant": "Effect has the right sign",
    "effect too weak": "Effect significant",
    "not listed, or beyond the most candidates": "Effect large enough",
    "in no program": "Candidate",
    "in a program": "In a program",
}
"""Each outcome, and what is true of the genes that got at least that far."""


class ModuleView(View):
    """Which module, and which clinical columns to draw over it."""

    module: int | None = None
    tracks: str | None = None
    """A comma list. By default, the columns that go with the module most."""


_GENE = {"gene": "The gene, as the expression named it."}
_SYMBOL = {"symbol": "The gene's current symbol."}
_MODULE = {"module": "Numbered from 1, the largest first."}
_EVIDENCE = {
    "evidence": "copy_number, methylation, both, or list if it was only listed.",
    "direction": "gain, loss, hyper or hypo; a comma list if several, and blank if unknown.",
}
_SAMPLE = {"sample": "The sample, as the expression named it."}
_FIT = {
    "r2_train": "The share of the variance of the module's mean that its program explains.",
    "r2_test": "The same in the held-out patients; negative if their own mean does better.",
    "mse_test": "The mean squared error in the held-out patients, in z-scores.",
}
_SIMULATED = {"modules": 20, "top_genes": 1000}

AMARETTO = Analysis(
    kind="amaretto",
    title="Drivers and modules (AMARETTO)",
    description="Find the genes whose expression follows their copy number or methylation, and "
    "the modules of co-expressed genes that they predict.",
    topic="Drivers and modules",
    package=__name__,
    queue="heavy",
    inputs=(
        Input("expression", "expression", "Expression", "Of a cohort's tumours.", required=True),
        Input(
            "copy_number",
            "copy_number",
            "Copy number",
            "Segments, on which GISTIC is run, or values by gene, such as GISTIC 2's.",
        ),
        Input(
            "methylation",
            "methylation",
            "Methylation",
            "Beta values, on which MethylMix is run, or its states.",
        ),
        Input(
            "normals",
            "methylation",
            "Normal tissue",
            "Beta values of normal samples, which tell hyper from hypo.",
            main=True,
            in_cohort=False,
        ),
        Input("drivers", "genes", "Candidate drivers", "Your own, with or without DNA data."),
        Input(
            "peaks",
            "peaks",
            "GISTIC peaks",
            "Found earlier. Only their genes can then be copy-number drivers.",
            repeated=True,
        ),
    ),
    one_of=("copy_number", "methylation", "drivers"),
    parameters=AmarettoParameters,
    headlines={
        "n_training_patients": "Training patients",
        "n_test_patients": "Held-out patients",
        "n_genes": "Genes",
        "n_modules": "Modules",
        "n_candidates": "Candidate drivers",
        "n_drivers": "Drivers",
        "mean_r2_train": "Mean R² in training",
        "mean_r2_test": "Mean R², held out",
    },
    view=ModuleView,
    outputs={"model": "modules"},
    examples=(
        Example(
            "Simulated modules",
            {
                "expression": "simulated_counts.tsv",
                "copy_number": "simulated_segments.seg",
                "methylation": "simulated_methylation.tsv",
                "normals": "simulated_normals.tsv",
                "clinical": "simulated_clinical.tsv",
            },
            _SIMULATED | {"bootstraps": 20},
            view={"module": 1, "gene": "HOXA9"},
        ),
        Example(
            "Second cohort's modules",
            {
                "expression": "simulated_second_counts.tsv",
                "copy_number": "simulated_second_segments.seg",
                "methylation": "simulated_second_methylation.tsv",
                "normals": "simulated_normals.tsv",
            },
            _SIMULATED,
            view={"module": 1, "gene": "HOXA9"},
        ),
    ),
    tables=(
        TableSpec(
            "fit",
            "Each module, and how well its program predicts it.",
            _MODULE
            | _FIT
            | {
                "adjusted_r2_test": "r2_test, less a penalty for the number of drivers.",
                "n_genes": "Its genes.",
                "n_drivers": "The drivers in its program.",
                "activators": "Those with a positive weight, strongest first, as a comma list.",
                "repressors": "Those with a negative weight.",
            }
            | NAME_COLUMNS,
        ),
        TableSpec(
            "programs",
            "The drivers that predict each module's mean, strongest first.",
            _MODULE
            | {
                "driver": _GENE["gene"],
                "weight": "Applies to the driver's z-scored log expression.",
                "stability": "The share of bootstraps that chose it, with the same sign.",
            }
            | _EVIDENCE
            | _SYMBOL,
        ),
        TableSpec(
            "modules",
            "Every modelled gene, and its module.",
            _GENE
            | _MODULE
            | {"correlation": "With what the module's program predicts, in the training patients."}
            | _SYMBOL,
        ),
        TableSpec(
            "drivers",
            "The candidate drivers, those in most programs first.",
            _GENE
            | _EVIDENCE
            | {
                "r2": "The share of its variance in expression that this evidence explains.",
                "n_modules": "The programs that it is in.",
                "n_targets": "The genes of those modules.",
                "stability": "Its highest stability in any of them.",
                "neighbours": "Candidates with nearly the same copy number (r > 0.95), any of "
                "which could be the true driver; the ten closest, as a comma list.",
            }
            | _SYMBOL,
        ),
        TableSpec(
            "enrichment",
            f"The bundled gene sets that modules are enriched in: {SOME_SETS}.",
            _MODULE | TEST_COLUMNS,
        ),
        TableSpec(
            "candidates",
            "Every gene that had a chance to be a driver, and why it stayed or went.",
            _GENE
            | {
                "evidence": "copy_number, methylation or list.",
                "outcome": "The first test that it failed, or: in a program.",
                "slope": "Of its z-scored expression on this evidence.",
                "p_value": "Of that slope, two-sided.",
                "r2": "What this evidence explains by itself.",
            }
            | _SYMBOL,
        ),
        TableSpec(
            "comparison",
            "Modules fitted on the drivers of each kind of evidence, with their mean fit.",
            {
                "evidence": "copy_number, methylation, or both for all candidates.",
                "n_candidates": "The drivers that programs could choose from.",
                "n_modules": "The modules that were left.",
            }
            | _FIT
            | {
                "gene_r2_test": "The mean over genes of the squared held-out correlation with "
                "their module's prediction, which does not depend on the sizes of modules."
            },
        ),
        TableSpec(
            "peaks",
            "The recurrent gains and losses that were found or given.",
            {
                "alteration": "amplification or deletion.",
                "cytoband": "Its band.",
                "chrom": "Its chromosome.",
                "start": "The first base of the wide peak.",
                "end": "Its last.",
                "q_value": "The false discovery rate.",
                "genes": "Its genes, as a comma list.",
            },
        ),
        TableSpec(
            "samples",
            "Each expression sample, and what it was used for.",
            _SAMPLE
            | {
                "patient": "Its patient.",
                "status": "train, test, or why it was left out.",
                "copy_number": "Its name in the copy number, if it is there.",
                "methylation": "Its name in the methylation.",
            },
        ),
        TableSpec("scores", "The mean z-score of each module's genes.", _MODULE, by_sample=True),
        TableSpec(
            "dna",
            "The copy number and methylation of the candidates, as they were given.",
            _GENE | {"measure": "copy_number or methylation."},
            by_sample=True,
        ),
        TableSpec(
            "expression",
            "The z-scores that weights apply to, to two decimals.",
            _GENE,
            by_sample=True,
            exported=False,
        ),
        TableSpec(
            "clinical",
            "The clinical columns of the samples used.",
            _SAMPLE,
            by_sample=True,
            exported=False,
        ),
    ),
    gene_page=(
        GeneRows(
            "Modules",
            "Whether its expression follows its DNA",
            "candidates",
            ("evidence", "outcome", "slope", "r2", "p_value"),
        ),
        GeneRows(
            "Modules",
            "Modules that it drives",
            "programs",
            ("module", "weight", "stability", "evidence", "direction"),
            page="/modules/{module}",
            named_in=("fit", "module"),
        ),
        GeneRows(
            "Modules",
            "Modules that it is in",
            "modules",
            ("module", "correlation"),
            page="/modules/{module}",
            named_in=("fit", "module"),
        ),
    ),
    figures=(
        FigureSpec("fit", "How well programs predict their modules"),
        FigureSpec("network", "Drivers and modules"),
        FigureSpec("funnel", "Why candidates stayed or went"),
        FigureSpec("evidence", "Drivers by kind of evidence"),
        FigureSpec("comparison", "Copy number, methylation or both"),
        FigureSpec("heatmap", "A module under its drivers", needs=("module",)),
        FigureSpec("program", "Activators and repressors", needs=("module",)),
        FigureSpec("prediction", "A module against its prediction", needs=("module",)),
        FigureSpec("driver", "A driver's expression against its DNA", needs=("gene",)),
    ),
    files=(
        FileSpec("modules.gmt", "Modules as gene sets (GMT)"),
        FileSpec("network.graphml", "Drivers and modules (GraphML)"),
    ),
)
