"""Accuracy on real cohorts: in cross-validation, on left-out patients, and on shuffled ones.

python -m benchmarks.agreement.accuracy [cross-validation] [left-out] [shuffled] [--repeats N]
"""

import argparse
from collections.abc import Iterator
from typing import Any

import pandas as pd

import genotell
from benchmarks.cohorts import DRIVERS, EXPRESSION, files, shuffled, three_to_one, tumours

WITH_SEGMENTS = ["GBM", "LUSC", "LUAD", "BRCA"]
Row = dict[str, Any]


def mean_aurocs(cohort: str, events: pd.DataFrame, column: str = "auroc") -> tuple[float, float]:
    """The mean over copy-number events, and over the cohort's five driver mutations."""
    is_mutation = events["alteration"] == "mutation"
    is_driver = is_mutation & events["gene"].isin(DRIVERS.get(cohort, []))
    return events.loc[~is_mutation, column].mean(), events.loc[is_driver, column].mean()


def cross_validation(repeats: int) -> Iterator[Row]:
    for cohort in EXPRESSION:
        for seed in range(repeats if cohort in DRIVERS else 1):
            events = genotell.screen(**files(cohort), seed=seed).events
            copy_number, drivers = mean_aurocs(cohort, events)
            mutations = events[events["alteration"] == "mutation"].set_index("gene")
            yield {
                "cohort": cohort,
                "seed": seed,
                "events": len(events),
                "copy_number": copy_number,
                "drivers": drivers,
                "TP53": mutations["auroc"].get("TP53"),
                "beat_chance": f"{(mutations['q_value'] <= 0.05).sum()}/{len(mutations)}",
                "detectable": mutations["detectable"].sum(),
            }


def left_out_row(cohort: str) -> Row:
    """Train on three patients in four, and validate on the rest."""
    training, new = three_to_one(tumours(cohort))
    model = genotell.screen(**files(cohort) | {"expression": training}).model
    validation = genotell.validate(model, **files(cohort) | {"expression": new})
    said, found = (mean_aurocs(cohort, validation.events, c) for c in ("screen_auroc", "auroc"))
    summary = validation.summary
    return {
        "cohort": cohort,
        "copy_number_cv": said[0],
        "copy_number_new": found[0],
        "drivers_cv": said[1],
        "drivers_new": found[1],
        "calibration_error": summary["calibration_error"],
        "refused": summary["n_patients_without_calls"] / summary["n_patients"],
    }


def left_out(repeats: int) -> Iterator[Row]:
    return map(left_out_row, WITH_SEGMENTS)


def shuffled_patients(repeats: int) -> Iterator[Row]:
    for cohort in WITH_SEGMENTS:
        expression = tumours(cohort)
        for seed in range(repeats):
            events = genotell.screen(
                **files(cohort) | {"expression": shuffled(expression, seed)}
            ).events
            small = (events["p_value"] < 0.05).groupby(events["alteration"] == "mutation").mean()
            yield {
                "cohort": cohort,
                "shuffle": seed,
                "auroc": events["auroc"].mean(),
                "p<0.05": (events["p_value"] < 0.05).mean(),
                "copy_number": small[False],
                "mutations": small[True],
                "pass_fdr": events["detectable"].sum(),
            }


CHECKS = {
    "cross-validation": cross_validation,
    "left-out": left_out,
    "shuffled": shuffled_patients,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", default=list(CHECKS))
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    for check in arguments.checks:
        table = pd.DataFrame(CHECKS[check](arguments.repeats))
        print(f"\n{check}\n{table.round(4).to_string(index=False)}", flush=True)
