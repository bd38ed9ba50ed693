"""Fitting with scikit-learn, from several threads, without its warnings about convergence."""

import warnings
from contextlib import ExitStack
from threading import Lock

from sklearn.exceptions import ConvergenceWarning


class _Quiet:
    """Takes the limit on iterations as part of a method, as R's packages do.

    All threads share the warning filters, so the first one in sets them and the last one out
    restores them. Every fit belongs inside, since scikit-learn swaps the filters too.
    """

    def __init__(self) -> None:
        self._lock, self._filters, self._inside = Lock(), ExitStack(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                ignoring = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
                self._filters.enter_context(ignoring)
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._filters.close()


quietly = _Quiet()
