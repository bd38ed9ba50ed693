"""Where to write the names of points, so that they do not cover each other."""

from collections.abc import Sequence

import numpy as np

FONT_SIZE = 11
_PLOT_PIXELS = np.array([800, 420])
"""Of a small plot. In a larger one, the points move apart and the labels keep their size."""
_SIDES = {
    "top center": (0, 1),
    "bottom center": (0, -1),
    "middle right": (1, 0),
    "middle left": (-1, 0),
}


def free_sides(places: np.ndarray, sizes: np.ndarray, labels: Sequence[str]) -> list[str | None]:
    """Plotly's text position for each label, or None if no side is free. Large points go first."""
    pixels = places / np.maximum(np.ptp(places, axis=0), 1e-9) * _PLOT_PIXELS
    sides: list[str | None] = [None] * len(labels)
    lows, highs = np.empty((2, 0, 2))
    for point in (n for n in np.argsort(-sizes, kind="stable") if labels[n]):
        half = FONT_SIZE * np.array([0.35 * len(labels[point]), 0.55])
        for side, direction in _SIDES.items():
            centre = pixels[point] + direction * (half + sizes[point] / 2 + 2)
            if not ((centre - half < highs) & (centre + half > lows)).all(axis=1).any():
                lows, highs = np.vstack([lows, centre - half]), np.vstack([highs, centre + half])
                sides[point] = side
                break
    return sides
