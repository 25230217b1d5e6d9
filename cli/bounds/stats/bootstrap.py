"""Bootstrap estimates of error, from the apparent and the out-of-bag error."""

import numpy as np

from bounds.stats.arrays import Floats
from bounds.stats.limits import Numbers, ratio


def point_632(apparent: Numbers, out_of_bag: Numbers) -> Floats:
    """Efron (1983)."""
    return np.asarray(0.368 * apparent + 0.632 * out_of_bag)


def point_632_plus(apparent: Numbers, out_of_bag: Numbers, chance: Numbers) -> Floats:
    """Efron and Tibshirani (1997); `chance` is the error if predictions ignored the labels."""
    excess = np.maximum(np.minimum(out_of_bag, chance) - apparent, 0)
    overfit = ratio(excess, chance - apparent)
    correction = excess * 0.368 * 0.632 * overfit / (1 - 0.368 * overfit)
    return np.asarray(np.minimum(point_632(apparent, out_of_bag) + correction, 1))
