"""Predictive values from the two error rates and a prevalence, by Bayes' rule."""

import numpy as np

from bounds.stats.arrays import Floats


def predictive_value(own_error: Floats, other_error: Floats, share: float) -> Floats:
    """How often a prediction of a class is right; NaN if it is never made.

    `share` is that class's. The value falls as either error rate rises.
    """
    right, wrong = share * (1 - own_error), (1 - share) * other_error
    made = right + wrong
    return np.where(made > 0, right / np.where(made > 0, made, 1.0), np.nan)
