"""Models on samples that are not like their own: other tissues, units, platforms and swaps.

python -m benchmarks.agreement.transfer [lung] [rsem] [metabric]
"""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import genotell
from benchmarks.cohorts import SHARED, files, read, three_to_one, tumours

Row = dict[str, Any]
EVENT = ["gene", "alteration"]


def _row(name: str, validation: Any) -> Row:
    summary = validation.summary
    refused = summary["n_patients_without_calls"] / summary["n_patients"]
    figures = {key: summary[key] for key in ("mean_auroc", "calibration_error", "n_likely_swaps")}
    return {"samples": name, "refused": refused} | figures


def as_fpkm(counts: pd.DataFrame) -> pd.DataFrame:
    """LUSC's counts over the GDC's own lengths, which normal lung shows in both kinds of unit."""
    normal = [read(files(cohort)["expression"]).filter(like="-11") for cohort in ("LUSC", "LUAD")]
    lengths = normal[0].median(axis=1) / normal[1].median(axis=1)
    lengths = lengths.where(np.isfinite(lengths) & (lengths > 0), lengths.median())
    return counts.div(lengths, axis=0)


def lung() -> Iterator[Row]:
    """A LUSC model on left-out patients as counts and as FPKM, with swaps, and on other tumours."""
    training, new = three_to_one(tumours("LUSC"))
    model = genotell.screen(**files("LUSC") | {"expression": training}).model

    def validate(expression: pd.DataFrame, **options: Any) -> Any:
        return genotell.validate(model, **files("LUSC") | {"expression": expression}, **options)

    yield _row("counts", validate(new))
    yield _row("FPKM", validate(fpkm := as_fpkm(new)))
    yield _row("FPKM, aligned", validate(fpkm, align="cohort"))
    names = np.array(new.columns)
    swapped = names[:20].copy()
    names[:20] = swapped.reshape(-1, 2)[:, ::-1].ravel()
    validation = validate(new.set_axis(names, axis=1))
    found = validation.discordance.query("finding == 'likely sample swap'")["sample"].isin(swapped)
    yield _row(f"ten swaps ({found.sum()} of 20 samples found)", validation)
    yield _row("LUAD", genotell.validate(model, **files("LUAD")))
    for align in ("sample", "cohort"):
        reasons = genotell.predict(model, tumours("GBM"), align=align).samples["reason"]
        yield {"samples": f"GBM, by {align}", "refused": reasons.notna().mean()}


def rsem() -> Iterator[Row]:
    """A GBM model of counts on left-out patients' RSEM values, each scored in a run of its own."""
    training, new = three_to_one(tumours("GBM"))
    model = genotell.screen(**files("GBM") | {"expression": training}).model
    values = read(SHARED / "data/GBM/rsem.tsv.gz")
    values = values.loc[:, values.columns.str[:15].isin(new.columns.str[:15])]
    values = values.loc[:, ~values.columns.str[:15].duplicated()]
    for name, expression, align in (
        ("counts", new, "sample"),
        ("RSEM", values, "sample"),
        ("RSEM, aligned", values, "cohort"),
    ):
        arguments = files("GBM") | {"expression": expression, "align": align}
        yield _row(name, genotell.validate(model, **arguments))
    together = genotell.predict(model, values).predictions["probability"]
    alone = pd.concat(
        genotell.predict(model, values[[s]]).predictions["probability"] for s in values
    )
    yield {"samples": f"alone: at most {np.abs(alone.to_numpy() - together).max():.0e} apart"}


def metabric() -> Iterator[Row]:
    """A BRCA model, restricted to the array's genes, on METABRIC's TP53 mutations."""
    arrays, folder = files("METABRIC"), SHARED / "data/METABRIC"
    screen = genotell.screen(**files("BRCA"), restrict_to=arrays["expression"], genes=["TP53"])
    sequenced = {"sequenced": folder / "sequenced_samples.txt"}
    validation = genotell.validate(screen.model, **arrays, **sequenced, align="cohort")
    tp53 = validation.events.set_index(EVENT).loc["TP53", "mutation"]
    yield _row("METABRIC", validation) | tp53[["auroc", "screen_auroc", "n_samples"]].to_dict()


CHECKS = {"lung": lung, "rsem": rsem, "metabric": metabric}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", default=list(CHECKS))
    for check in parser.parse_args().checks:
        print(
            f"\n{check}\n{pd.DataFrame(CHECKS[check]()).round(4).to_string(index=False)}",
            flush=True,
        )
