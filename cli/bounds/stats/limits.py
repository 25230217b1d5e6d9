"""What the formulas for limits share."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bounds.stats.arrays import Floats, Mask

Numbers = Floats | float
Limits = tuple[Floats, Floats]  # lower and upper


def normal_quantile(tail: float) -> float:
    """The value that a standard normal exceeds with this probability."""
    return -float(special.ndtri(tail))


def normal_p(z: Numbers) -> Floats:
    """The two-sided p-value of a standard normal."""
    return np.asarray(2 * special.ndtr(-np.abs(z)))


def clipped(low: Numbers, high: Numbers, floor: float = 0.0) -> Limits:
    """Limits cut to what a rate can be, or with a floor of -1 a difference of rates."""
    return np.asarray(np.clip(low, floor, 1.0)), np.asarray(np.clip(high, floor, 1.0))


def around(centre: Numbers, reach: Numbers, floor: float = 0.0) -> Limits:
    """Symmetric limits, clipped."""
    return clipped(centre - reach, centre + reach, floor)


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """The quotient, or zero where there is nothing to divide by."""
    divisible = np.greater(bottom, 0)
    return np.where(divisible, np.divide(top, np.where(divisible, bottom, 1.0)), 0.0)


def bisect(holds: Callable[[Floats], Mask], start: Floats, end: float, steps: int) -> Floats:
    """Where a condition that holds at `start` fails on the way to `end`, rounded outward."""
    inside, outside = start, np.full_like(start, end)
    for _ in range(steps):
        middle = (inside + outside) / 2
        held = holds(middle)
        inside, outside = np.where(held, middle, inside), np.where(held, outside, middle)
    return outside
