"""The interval of nested cross-validation (Bates, Hastie and Tibshirani, 2023)."""

import numpy as np

from bounds.inference.evidence import Evidence
from bounds.inference.methods.method import SHARED, IntervalMethod
from bounds.stats.limits import Limits, normal_quantile, ratio


def interval(evidence: Evidence, tail: float) -> Limits:
    """Their estimate of the mean squared error, and their correction of the bias, by arcsines."""
    assert evidence.inner is not None
    inner, outer, rows = evidence.inner, evidence.by_split, evidence.units
    folds = 1 + 1 / evidence.test_ratio
    luck = outer * (1 - outer) / np.maximum(rows / folds - 1, 1)[:, None]
    squared_error = (folds - 1) / folds * np.mean((inner - outer) ** 2 - luck, axis=1)
    rate = inner.mean(axis=1)
    inflation = np.clip(ratio(squared_error * rows, rate * (1 - rate)), 1, folds)
    centre = rate - (1 + (folds - 2) / folds) * (rate - evidence.held_out)
    angle = np.arcsin(np.sqrt(np.clip(centre, 0, 1)))
    reach = normal_quantile(tail) * np.sqrt(inflation / (4 * rows))
    low, high = (np.sin(np.clip(angle + s * reach, 0, np.pi / 2)) ** 2 for s in (-1, 1))
    return low, high


METHODS = (
    IntervalMethod(
        "nested_cv",
        "Bates, Hastie and Tibshirani: by how far inner estimates miss the outer folds.",
        SHARED,
        interval,
        serves=lambda traits: traits.nested,
        aspects=("error",),
        needs_all_rows=True,
        in_a_paper="nested cross-validation (Bates et al., 2023)",
    ),
)
