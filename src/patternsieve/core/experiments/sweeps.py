"""The planted datasets of a sweep, and how they are shared out among jobs."""

import itertools
from typing import Any, NamedTuple

# A job costs seconds to start, so small datasets share one until they add up to this many ones.
_ONES_IN_A_BATCH = 10_000_000


class Point(NamedTuple):
    """One place on a figure's x axis."""

    kind: str
    rows: int
    patterns: int
    noise: float

    @property
    def items(self) -> int:
        """About how many columns the generator makes."""
        return round(3.8 * self.patterns)

    @property
    def ones(self) -> int:
        """About how many cells it sets: six items a pattern in 5% of the rows, and the noise."""
        return round(self.rows * (0.3 * self.patterns + self.noise * self.items))


def batches(sweep: dict[str, Any]) -> list[list[Point]]:
    """Every combination of each grid's values, in groups that one job can take."""
    points = dict.fromkeys(point for grid in sweep["grids"] for point in _points(grid))
    groups: list[list[Point]] = []
    room = 0
    for point in points:
        ones = point.ones * sweep["replicates"]
        if ones > room:
            groups.append([])
            room = _ONES_IN_A_BATCH
        groups[-1].append(point)
        room -= ones
    return groups


def _points(grid: dict[str, Any]) -> list[Point]:
    grid = {"kind": "paper", "noise": 0.001} | grid
    axes = [_values(grid[axis]) for axis in Point._fields]
    return [Point(*values) for values in itertools.product(*axes)]


def _values(axis: Any) -> list[Any]:
    if isinstance(axis, dict):
        return list(range(axis["from"], axis["to"] + 1, axis["step"]))
    return axis if isinstance(axis, list) else [axis]
