"""The error that no classifier avoids, and the error that more rows would leave."""

import math

import numpy as np

from bounds.stats.arrays import Floats


def cover_hart(low: float, high: float, classes: int) -> tuple[float, float]:
    """Cover and Hart (1967): limits of the Bayes error, from limits of the 1-NN error.

    The lower one holds only as the rows grow without end.
    """
    guessing = (classes - 1) / classes
    return guessing * (1 - math.sqrt(1 - min(low, guessing) / guessing)), min(high, guessing)


def extrapolated(rows: Floats, errors: Floats) -> float:
    """Where a learning curve ends if it falls like one over the root of the rows."""
    if len(np.unique(rows)) < 2:
        return float(errors[-1])
    return float(np.polynomial.polynomial.polyfit(rows**-0.5, errors, 1)[0])
