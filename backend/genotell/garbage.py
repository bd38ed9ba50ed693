"""The garbage collector's settings, for the processes that are Genotell's own."""

import atexit
import gc


def collect_seldom() -> None:
    """Stop scanning the many lasting objects that imports make, and skip the last scan at exit.

    Those scans take a fifth of a short run.
    """
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
