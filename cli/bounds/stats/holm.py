"""Holm's (1979) adjustment for many tests, valid under any dependence."""

import numpy as np

from bounds.stats.arrays import Floats


def holm(p: Floats) -> Floats:
    """The adjusted p-values. An undefined one (NaN) stays so, and still counts as a test."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted
