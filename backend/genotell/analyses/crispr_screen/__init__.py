"""Single-cell CRISPR screens: which knockouts leave a signature."""

from genotell.analyses.crispr_screen.parameters import CrisprParameters, TargetView
from genotell.analyses.declaration import Analysis, Example, FigureSpec, GeneRows, Input, TableSpec

_TARGET = {"target": "The gene that was knocked out, as it was labelled."}
_FEATURES = {"features": "What the classifier saw: expression, or viper for regulators' activity."}
_GUIDE = {"guide": "The guide, as it was labelled."}
_CELL = {"cell": "The cell's barcode."}
_AUROC = {
    "auroc": "How well its cells are told from the controls: 0.5 by chance, 1 at best.",
    "auroc_low": "The lower end of its 95% interval.",
    "auroc_high": "The upper end.",
}
_COVARIATES = {
    "batch": "Its batch, if a column was given.",
    "n_counts": "Its UMIs.",
    "phase": "G1, S or G2M, if the cycle's markers are measured.",
}

TABLES = (
    TableSpec(
        "targets",
        "Each target against the controls, on each kind of features; the clearest first.",
        _TARGET
        | _FEATURES
        | {"n_cells": "Its cells that were used."}
        | _AUROC
        | {
            "q_value": "The false discovery rate, among the targets on these features.",
            "p_value": "Against groups of controls that stand in for targets.",
            "significant": "Whether the q-value passes.",
            "n_guides": "Its guides that have at least five cells.",
            "replicated": "False if that is only one, so that cells were held out and not guides.",
            "n_guides_agreeing": "Guides whose own interval lies above 0.5.",
            "own_measured": "Whether its own transcript goes into the features.",
            "auroc_held_out": "The rigorous protocol's AUROC, to which p-values and the next "
            "columns belong under either protocol.",
            "auroc_without_own": "The same without its transcript, or the regulons that hold it.",
            "q_value_without_own": "That AUROC's false discovery rate.",
            "share_escaped": "The share of its cells that look like controls, if that can be told.",
            "auroc_sd": "Under the published protocol, the SD over the splits. The AUROC is then "
            "their mean, and the interval holds 95% of them.",
        },
    ),
    TableSpec(
        "guides",
        "Each guide's cells, as scored by what its target's other guides taught.",
        _TARGET | _GUIDE | _FEATURES | {"n_cells": "Its cells that were used."} | _AUROC,
    ),
    TableSpec(
        "scores",
        "Each knockout cell's score, from a classifier that did not see it.",
        _CELL
        | _TARGET
        | _GUIDE
        | _FEATURES
        | {
            "score": "How far it lies towards its target's signature, in SDs of the controls.",
            "score_without_own": "The same without the target's transcript.",
            "p_perturbed": "The chance that the knockout took effect in it. Only for significant "
            "targets whose perturbed cells stand apart.",
            "call": "Perturbed if that is over a half, else escaped.",
        },
    ),
    TableSpec(
        "signatures",
        "The 20 features that differ most between each target's cells and the controls.",
        _TARGET
        | _FEATURES
        | {"feature": "A gene or a regulator.", "shift": "The difference, in SDs of all cells."},
    ),
    TableSpec(
        "cells",
        "Every cell, and whether it was used.",
        _CELL
        | _TARGET
        | _GUIDE
        | {"status": "Used, or why not."}
        | _COVARIATES
        | {
            "s_score": "Its S markers' expression, above that of comparable genes.",
            "g2m_score": "The same for G2M.",
            "control": "Whether it is a control.",
            "fold": "The fold in which it was held out; for a control, from replicated targets.",
        },
    ),
    TableSpec(
        "batches",
        "The labelled cells of each batch that pass the quality filters.",
        {
            "batch": "The batch.",
            "n_cells": "Its cells.",
            "n_controls": "Those that are controls.",
            "n_control_guides": "Their guides.",
        },
    ),
    TableSpec(
        "regulons",
        "How much of the network the cells cover.",
        {
            "regulator": "The regulator.",
            "n_targets": "Its targets in the network.",
            "n_measured": "Those detected in at least 1% of the cells.",
            "coverage": "Their share.",
            "scored": "Whether they were enough.",
        },
    ),
    TableSpec(
        "splits",
        "Under the published protocol, gbm's result on each random split.",
        _TARGET | _FEATURES | {"split": "Its number.", "auroc": "On its quarter of test cells."},
    ),
    TableSpec(
        "embedding",
        "A t-SNE of up to 1,500 of the cells, before and after the regression.",
        _CELL
        | _TARGET
        | _COVARIATES
        | {"stage": "Before or after.", "x": "The first coordinate.", "y": "The second."},
    ),
    TableSpec(
        "control_scores",
        "Even quantiles of the controls' scores by each target's classifier.",
        _TARGET | _FEATURES | {"score": "One quantile."},
        exported=False,
    ),
)

CRISPR_SCREEN = Analysis(
    kind="crispr-screen",
    title="Single-cell CRISPR screen",
    description="Find which knockouts leave a signature, and which cells escaped them.",
    topic="Predict alterations",
    package=__name__,
    queue="heavy",
    inputs=(
        Input("cells", "cells", "Cells", "An h5ad, 10x files or a table of counts.", required=True),
        Input(
            "network",
            "network",
            "Network",
            "From bulk samples, to test regulators' activity too.",
            main=True,
        ),
        Input(
            "clinical",
            "clinical",
            "Tables about the cells",
            "A row for each barcode, if its guide is not in the file of cells.",
            repeated=True,
            main=True,
        ),
    ),
    parameters=CrisprParameters,
    headlines={
        "n_cells": "Cells used",
        "n_controls": "Control cells",
        "n_targets": "Targets",
        "n_significant": "Targets with a signature",
        "mean_auroc_expression": "Mean AUROC on expression",
        "mean_auroc_viper": "Mean AUROC on VIPER activity",
    },
    tables=TABLES,
    gene_page=(
        GeneRows(
            "Experiments",
            "Its knockout in a single-cell CRISPR screen",
            "targets",
            ("features", "n_cells", "n_guides", "auroc", "q_value", "auroc_without_own"),
            key="target",
            page="/targets/{target}",
        ),
    ),
    figures=(
        FigureSpec("targets", "How well each knockout is told from the controls"),
        FigureSpec("own_transcript", "With and without the target's own transcript"),
        FigureSpec("embedding", "Cells before and after the regression"),
        FigureSpec("coverage", "How much of each regulon is measured"),
        FigureSpec("scores", "Each cell's score, by guide", needs=("target",)),
        FigureSpec("signature", "What differs most from the controls", needs=("target",)),
    ),
    view=TargetView,
    examples=(
        Example(
            "Simulated CRISPR screen",
            {"cells": "simulated_cells.h5ad", "network": "Simulated network/saved_network"},
            {
                "target_column": "target",
                "guide_column": "guide",
                "batch_column": "batch",
                "control": "non-targeting",
            },
            view={"target": "STAT1"},
        ),
    ),
)
