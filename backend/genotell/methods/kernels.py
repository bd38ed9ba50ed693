"""Loops that numba compiles, with the options that all of them share."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba


def _cache_folder() -> Path:
    """A folder for each version of the kernels' sources.

    Numba looks only at a kernel's own file, so a change to one that it calls would go unnoticed.
    """
    texts = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    digest = hashlib.sha256(b"".join(text for text in texts if b"@kernel" in text)).hexdigest()
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("NUMBA_CACHE_DIR") or caches / "genotell") / digest[:16]


numba.config.CACHE_DIR = str(_cache_folder())  # type: ignore[attr-defined]


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first use, and keep the result on disk. Threads run kernels side by side.

    Sums may be reordered, which lets them vectorise; NaN and infinity keep their meaning.
    Dividing by zero gives what it does in NumPy.
    """
    compiled = numba.njit(
        function, nogil=True, cache=True, fastmath={"reassoc", "contract"}, error_model="numpy"
    )
    return cast(F, compiled)
