"""The likely mutations, amplifications and deletions of samples that have only RNA."""

from genotell.analyses.declaration import Analysis, Example, FigureSpec, FileSpec, Input, TableSpec
from genotell.analyses.modelling import (
    EVENT,
    MODEL,
    PASSENGER,
    REGION,
    SUITABILITY,
    VERDICT,
    ScoringParameters,
)

_SAMPLE = {"sample": "The sample, as it was uploaded."}
_EVIDENCE = {
    "auroc": "How well the event was predicted in the screen's cross-validation.",
    "prevalence": "Its share of the screen's patients.",
}

PREDICT = Analysis(
    kind="predict",
    title="Prediction",
    description="Score new samples, from one up, with the model that a screen saved.",
    topic="Predict alterations",
    package=__name__,
    queue="quick",
    inputs=(
        MODEL,
        Input(
            "expression",
            "expression",
            "Expression",
            "The new samples: counts, CPM, FPKM, TPM, or the units that the model was trained on.",
            required=True,
        ),
    ),
    parameters=ScoringParameters,
    headlines={
        "model": "Model",
        "n_samples": "Samples",
        "n_samples_without_calls": "Samples without calls",
        "n_events": "Events in the model",
        "n_detectable": "Events that it can call",
    },
    examples=(
        Example(
            "Simulated biopsies",
            {"model": "Simulated screen/model", "expression": "simulated_biopsies.tsv"},
            view={"sample": "NEW-01", "gene": "TP53", "alteration": "mutation"},
        ),
    ),
    tables=(
        TableSpec(
            "samples",
            "Whether each sample suits the model, and how many calls it got.",
            _SAMPLE
            | {
                "n_mutations": "Mutations called; blank if none could have been.",
                "n_amplifications": "Genes called amplified.",
                "n_deletions": "Genes called deleted.",
                **SUITABILITY,
            },
        ),
        TableSpec(
            "findings",
            "The alterations that were called, with neighbouring genes grouped; likeliest first.",
            _SAMPLE
            | REGION
            | {
                "gene": "The region's likeliest known driver, or else its likeliest gene.",
                "alteration": EVENT["alteration"],
            }
            | {"probability": "That gene's probability."}
            | _EVIDENCE
            | PASSENGER
            | {"n_genes": "The region's genes that were called.", "genes": "Their names."}
            | {"evidence": "The genes that did most for the call, each high or low."},
        ),
        TableSpec(
            "contributions",
            "The five genes that do most for each finding, and for each mutation that has a call.",
            _SAMPLE
            | EVENT
            | {
                "predictor": "The gene whose expression is read, or another feature.",
                "z": "Its expression, in the training cohort's standard deviations.",
                "contribution": "What that adds to the log odds of the event.",
            },
        ),
        TableSpec(
            "predictions",
            "Every sample and event.",
            _SAMPLE
            | EVENT
            | {
                "probability": "The calibrated probability that the sample has the alteration.",
                "call": "altered (probability 0.5 or more), wild type, or no call.",
                "reason": "Why there is no call, if so.",
                "coverage": "The share of the event's weight that lies on measured genes.",
            }
            | _EVIDENCE,
        ),
        TableSpec(
            "events",
            "The model's events.",
            EVENT
            | {"symbol": "The gene's current symbol.", "detectable": "Whether it can be called."}
            | VERDICT
            | _EVIDENCE
            | REGION
            | {
                "cytoband": "The gene's band.",
                "chrom": "Its chromosome.",
                "start": "Its first base.",
            }
            | PASSENGER,
        ),
    ),
    figures=(
        FigureSpec("calls", "Calls per sample"),
        FigureSpec("mutations", "Mutations", needs=("sample",)),
        FigureSpec("genome", "Copy number along the genome", needs=("sample",)),
        FigureSpec(
            "contributions", "The genes behind a call", needs=("sample", "gene", "alteration")
        ),
        FigureSpec("distances", "Distance from the training cohort"),
    ),
    files=(FileSpec("sample_reports.html", "A printable report for each sample"),),
)
