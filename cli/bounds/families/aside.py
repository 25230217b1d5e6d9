"""The rows that set a certified classifier's preprocessing and are not counted by its bound."""

import numpy as np

from bounds.stats.arrays import Mask
from bounds.stats.seeds import generator

MOST_ROWS_ASIDE = 30


def rows_aside(rows: int, seed: int) -> Mask:
    """A fifth of the rows, at most 30. Drawing them by label or content would void the bound."""
    count = min(MOST_ROWS_ASIDE, max(1, rows // 5))
    aside = np.zeros(rows, dtype=bool)
    aside[generator(seed, "aside").permutation(rows)[:count]] = True
    return aside
