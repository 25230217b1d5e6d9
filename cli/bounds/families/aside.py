"""The rows that set a certified classifier's preprocessing and are not counted by its bound."""

import numpy as np

from bounds.stats.arrays import Mask
from bounds.stats.seeds import generator

# These rows also give a learner its start: with 50, Pick-to-Learn is a tenth tighter than with 30.
MOST_ROWS_ASIDE = 50


def rows_aside(rows: int, seed: int) -> Mask:
    """A fifth of the rows, at most 50. Drawing them by label or content would void the bound."""
    count = min(MOST_ROWS_ASIDE, max(1, rows // 5))
    aside = np.zeros(rows, dtype=bool)
    aside[generator(seed, "aside").permutation(rows)[:count]] = True
    return aside
