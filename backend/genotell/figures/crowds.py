"""Thousands of points, which a browser is slow to draw one by one."""

import polars as pl

CROWD = 2000


def uncovered(points: pl.DataFrame, *looks: str, grid: tuple[int, int]) -> pl.DataFrame:
    """Of a crowd with columns x and y, the last point of each look in each cell of a grid.

    With cells smaller than a marker, only points that others cover are left out.
    """
    if points.height <= CROWD:
        return points
    cells = [
        ((pl.col(axis) - pl.min(axis)) / (pl.max(axis) - pl.min(axis)) * n).round()
        for axis, n in zip("xy", grid, strict=True)
    ]
    return points.filter(pl.struct(*cells, *looks).is_last_distinct())
