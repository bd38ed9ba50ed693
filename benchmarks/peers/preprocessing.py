"""Each preprocessing method beside its R original, and t-SNE beside scikit-learn's."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.cohorts import tumours
from benchmarks.measure import cpu_seconds
from benchmarks.peers.comparison import Comparison, run_r
from genotell.methods.batches import batch_anova, combat
from genotell.methods.components import most_variable, principal_components
from genotell.methods.imputation import impute
from genotell.methods.quantiles import match_quantiles, quantile_target
from genotell.methods.tsne import tsne
from genotell.methods.vst import apply_vst, fit_vst

_JOBS = {
    "vst": ("VST of LUSC", "DESeq2"),
    "vst_shortcut": ("VST of LUSC", "DESeq2's shortcut"),
    "quantiles": ("Quantile normalisation of LUSC", "preprocessCore"),
    "combat": ("ComBat of bladderbatch", "sva"),
    "combat_wide": ("ComBat of LUSC in 20 batches", "sva"),
    "anova": ("Batch ANOVA of bladderbatch", "R's qr"),
    "impute": ("Imputing bladderbatch", "impute"),
    "impute_wide": ("Imputing LUSC", "impute"),
}


def preprocessing(work: Path) -> Iterator[Comparison]:
    """Both sides leave out start-up, reading and writing."""

    def saved(name: str, n_samples: int) -> np.ndarray:
        return np.fromfile(work / name).reshape(n_samples, -1).T.astype(np.float32, order="C")

    counts = np.ascontiguousarray(tumours("LUSC").iloc[:, :500], np.float32)
    counts.T.astype(np.float64).tofile(work / "counts")
    peers = dict(line.split() for line in run_r("preprocessing.R", work).splitlines())
    logs, gapped_logs = saved("logs", 500), saved("gapped_logs", 500)
    arrays, gapped, batches = saved("arrays", 57), saved("gapped", 57), saved("batches", 1)[:, 0]
    jobs = {
        "vst": lambda: apply_vst(fit_vst(counts), counts),
        "vst_shortcut": lambda: apply_vst(fit_vst(counts), counts),
        "quantiles": lambda: match_quantiles(logs, quantile_target(logs)),
        "combat": lambda: combat(arrays, batches),
        "combat_wide": lambda: combat(logs, np.arange(1, 501) % 20),
        "anova": lambda: batch_anova(arrays, batches).p_value[:, None],
        "impute": lambda: impute(gapped),
        "impute_wide": lambda: impute(gapped_logs),
    }
    masked = {"impute": (arrays, gapped), "impute_wide": (logs, gapped_logs)}
    for name, job in jobs.items():
        ours, seconds = cpu_seconds(job)
        theirs, peer = saved(name, ours.shape[1]), float(peers[name])
        agreement = f"largest difference {np.abs(ours - theirs).max():.1g}"
        if name in masked:
            truth, given = masked[name]
            errors = [np.sqrt(np.mean((x - truth)[np.isnan(given)] ** 2)) for x in (ours, theirs)]
            agreement = f"error against the hidden values {errors[0]:.3f}, and R's {errors[1]:.3f}"
        yield Comparison(*_JOBS[name], seconds, peer, agreement)


def maps(_work: Path) -> Iterator[Comparison]:
    """Both get the same 50 components, perplexity 30 and 1,000 iterations."""
    from sklearn.manifold import TSNE, trustworthiness

    arrays = tumours("METABRIC").to_numpy(np.float32)
    points = principal_components(most_variable(arrays, 1000), 50)[0]
    tsne(points[:50])
    (ours, our_time), (theirs, their_time) = (
        cpu_seconds(partial(method, points), repeats=1)
        for method in (tsne, TSNE(random_state=0).fit_transform)
    )
    kept = [trustworthiness(points, places) for places in (ours, theirs)]
    agreement = f"trustworthiness {kept[0]:.3f} against {kept[1]:.3f}"
    yield Comparison("t-SNE of METABRIC", "scikit-learn", our_time, their_time, agreement)
