"""A job for each analysis and each kind of import, in terms of the parts of `inputs`."""

from typing import Any

Job = tuple[dict[str, str | list[str]], dict[str, Any]]
"""Inputs, each a part or ``"an earlier kind/its output"``, and any parameters."""

_DNA = {name: name for name in ("expression", "mutations", "copy_number")}
_SECOND = {name: f"second_{name}" for name in _DNA}
_EXPRESSION = {"expression": "expression"}

# The four slowest get a part of their default work, of which the whole is a multiple.
ANALYSES: dict[str, Job] = {
    "overview": (_DNA | {"clinical": "clinical"}, {}),
    "preprocess": (_EXPRESSION, {}),
    "screen": (_DNA, {}),
    "predict": ({"model": "screen/model", "expression": "expression"}, {}),
    "validate": ({"model": "screen/model"} | _SECOND, {}),
    "pan-cancer": ({"model": ["screen/model"] * 2}, {"cohorts": ["A", "B"]}),
    "compare-algorithms": (_DNA, {"max_events": 2}),
    "robustness": (
        _DNA,
        {"genes": ["TP53"], "repeats": 4, "features": ["genes"], "perturbations": ["thinning"]},
    ),
    "aracne": (_EXPRESSION | {"regulators": "regulators"}, {"bootstraps": 20}),
    "regulons": ({"network": "aracne/saved_network"}, {}),
    "viper": (_EXPRESSION | {"network": "aracne/saved_network"}, {}),
    "wgcna": (_EXPRESSION, {"top_genes": 8000}),
    "crispr-screen": (
        {"cells": "cells"},
        {"target_column": "target", "guide_column": "guide", "control": "non-targeting"},
    ),
    "gistic": ({"copy_number": "copy_number"}, {}),
    "methylmix": (
        {"methylation": "second_methylation", "expression": "second_expression"}
        | {"normals": "normals"},
        {},
    ),
    "amaretto": (_EXPRESSION | {"copy_number": "copy_number", "methylation": "methylation"}, {}),
    "score-modules": ({"model": "amaretto/model"} | _EXPRESSION, {}),
    "communities": ({"runs": "modules"}, {}),
    "enrichment": ({"runs": "communities/network"}, {}),
    "gsea": ({"signatures": "knockdowns"}, {}),
    "deconvolve": ({"expression": "blood", "signature": "signature"}, {}),
    "associate": (
        _EXPRESSION | {"clinical": "clinical"},
        {"genes": ["MYC", "STAT1"], "all_genes": True},
    ),
}

IMPORTS = {
    "counts": ("expression", "expression"),
    "decimals": ("second_expression", "expression"),
    "mutations": ("second_mutations", "mutations"),
    "segments": ("copy_number", "copy_number"),
    "methylation": ("second_methylation", "methylation"),
    "clinical": ("clinical", "clinical"),
    "cells": ("cells", "cells"),
}
"""Each with its part and its kind."""
