"""Two-sided tests of two error counts, as if they came from separate test sets."""

from functools import lru_cache

import numpy as np
from scipy import special

from bounds.stats.arrays import Floats
from bounds.stats.limits import Numbers, normal_p, ratio


def pooled_z(errors_a: Numbers, rows_a: Numbers, errors_b: Numbers, rows_b: Numbers) -> Floats:
    """Alippi and Braione (2006), Eq. 3 and 4, with rows where the print has error counts."""
    pooled = (errors_a + errors_b) / (rows_a + rows_b)
    deviation = np.sqrt(pooled * (1 - pooled) * (1 / rows_a + 1 / rows_b))
    return normal_p(ratio(errors_a / rows_a - errors_b / rows_b, deviation))


@lru_cache(maxsize=2**16)
def fisher_exact(errors_a: int, rows_a: int, errors_b: int, rows_b: int) -> float:
    """Fisher (1935): the probability of the tables that are no likelier than this one."""
    errors = errors_a + errors_b
    first = max(0, errors - rows_b)
    in_a = np.arange(first, min(errors, rows_a) + 1)
    cells = np.stack([in_a, rows_a - in_a, errors - in_a, rows_b - errors + in_a])
    log_weight = -special.gammaln(cells + 1).sum(axis=0)
    weight = np.exp(log_weight - log_weight.max())
    # The slack keeps tables that tie with this one but for rounding.
    no_likelier = log_weight <= log_weight[errors_a - first] + 1e-7
    return float(weight[no_likelier].sum() / weight.sum())
