"""How many threads a run may use."""

import os

# Each thread holds its own copy of a fold's data, so more would cost memory for little gain.
_MOST_BY_DEFAULT = 3


def default_threads() -> int:
    """The processors that this process may use, up to three."""
    return min(os.process_cpu_count() or 1, _MOST_BY_DEFAULT)


def thread_environment(threads: int) -> dict[str, str]:
    """The variables that hold native libraries to a budget. Set them before importing those."""
    # BLAS gets one thread: a run's threads go to its folds, which keeps results identical.
    return {
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "MKL_NUM_THREADS": "1",
        "VECLIB_MAXIMUM_THREADS": "1",
        "POLARS_MAX_THREADS": str(threads),
    }
