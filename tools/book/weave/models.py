"""Models fitted to results."""

from __future__ import annotations

from typing import Iterable


def fit_line(points: Iterable[tuple[float, float]]) -> tuple[float, float]:
    """The a and b for which a + b x has the least squared relative error in y.

    Absolute errors would let the largest point decide both numbers.
    """
    scaled = [(1 / y, x / y) for x, y in points]
    uu, uv, vv = (sum(p[i] * p[j] for p in scaled) for i, j in ((0, 0), (0, 1), (1, 1)))
    u, v = (sum(p[i] for p in scaled) for i in (0, 1))
    determinant = uu * vv - uv * uv
    if determinant <= 1e-12 * uu * vv:
        raise ValueError("a line needs points at two values of x")
    return (u * vv - v * uv) / determinant, (v * uu - u * uv) / determinant
