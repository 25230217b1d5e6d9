"""Upper bounds on the true error of a classifier, from the very rows it was trained on.

`rows` are the rows that a bound counts. Each bound fails with probability at most `delta`.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import gammaln, ndtr, rel_entr

from bounds.stats.arrays import Floats
from bounds.stats.priors import log_choose, log_subset, log_zeta

# Stored losses are indexed by these two grids, so their values can never change.
MARGINS = 2.0 ** -np.arange(16)
SHARPNESS = 2.0 ** (np.arange(48) / 4)


def occam(rows: int, errors: int, log_prior: float, delta: float) -> float:
    """For a classifier with a prior that was fixed before the rows (Langford 2005)."""
    return _binomial_upper(errors, rows, math.log(delta) + log_prior)


def compression(rows: int, size: int, errors: int, log_message: float, delta: float) -> float:
    """For a classifier rebuilt from `size` rows and a message, with `errors` on the others."""
    log_delta = math.log(delta) + log_subset(size, rows) + log_message
    return _binomial_upper(errors, rows - size, log_delta)


def compression_closed_form(
    rows: int, size: int, errors: int, log_message: float, delta: float
) -> float:
    """Theorem 2 of Shah (2008), which is never tighter than `compression`."""
    right = rows - size - errors
    if right == 0:
        return 1.0
    log_delta = math.log(delta) + log_subset(size, rows) + log_message
    return -math.expm1((log_delta - log_choose(rows - size, errors)) / right)


def preferent(rows: int, size: int, delta: float) -> float:
    """For a preferent compression to `size` rows, the misclassified ones included.

    Campi and Garatti (2023), Theorem 4.
    """
    if size == rows:
        return 1.0
    m = np.arange(size, rows)
    log_terms = gammaln(m + 1) - gammaln(m - size + 1) - gammaln(size + 1) - log_choose(rows, size)
    limit = math.log(rows / delta)
    return _largest(lambda eps: _log_sum(log_terms - (rows - m) * math.log1p(-eps)) <= limit)


def vc(rows: int, errors: int, dimension: int, delta: float) -> float:
    """For two classes and a family of this VC dimension (Mohri, Rostamizadeh, Talwalkar 2018)."""
    if dimension > rows:
        return 1.0
    capacity = math.sqrt(2 * dimension * (1 + math.log(rows / dimension)) / rows)
    return min(1.0, errors / rows + capacity + math.sqrt(-math.log(delta) / (2 * rows)))


def ramp_losses(margins: Floats) -> list[float]:
    """For each of `MARGINS`, the mean ramp loss of rows with these normalised margins."""
    return [float(np.clip(1 - margins / width, 0, 1).mean()) for width in MARGINS]


def rademacher_margin(rows: int, losses: Sequence[float], trace: float, delta: float) -> float:
    """The best over `MARGINS`, each paid for; `trace` sums K(x, x) + 1 over the rows.

    Bartlett and Mendelson (2002), with the constants of Mohri, Rostamizadeh and Talwalkar (2018).
    """
    uppers = [
        loss
        + 2 * math.sqrt(trace) / (rows * width)
        + 3 * math.sqrt((math.log(2 / delta) - log_zeta(j)) / (2 * rows))
        for j, (width, loss) in enumerate(zip(MARGINS, losses, strict=False))
    ]
    return float(min([1.0, *uppers]))


def gibbs_loss(margins: Floats, diagonal: Floats, sharpness: float) -> float:
    """The training error of weights drawn around the classifier's; `diagonal` is K(x, x) + 1."""
    return float(ndtr(-sharpness * margins / np.sqrt(diagonal)).mean())


def gibbs_upper(rows: int, loss: float, sharpness: float, delta: float) -> float:
    """The PAC-Bayes bound on the error of those random weights (Langford 2005)."""
    limit = (sharpness**2 / 2 + math.log((rows + 1) / delta)) / rows
    return _largest(lambda p: p <= loss or rel_entr(loss, p) + rel_entr(1 - loss, 1 - p) <= limit)


def pac_bayes_margin(rows: int, losses: Sequence[float], delta: float) -> float:
    """Twice the best Gibbs bound over `SHARPNESS` (Langford and Shawe-Taylor 2002)."""
    pairs = zip(SHARPNESS, losses, strict=False)
    return min([1.0, *(2 * gibbs_upper(rows, loss, mu, delta) for mu, loss in pairs)])


def _binomial_upper(errors: int, rows: int, log_delta: float) -> float:
    """The exact binomial limit, for a delta too small to be a float."""
    if errors == rows:
        return 1.0
    k = np.arange(errors + 1)
    log_ways = gammaln(rows + 1) - gammaln(k + 1) - gammaln(rows - k + 1)
    return _largest(
        lambda p: _log_sum(log_ways + k * math.log(p) + (rows - k) * math.log1p(-p)) >= log_delta
    )


def _log_sum(logs: Floats) -> float:
    # scipy's logsumexp spends ten times as long on its checks, and this runs in a bisection.
    top = logs.max()
    return float(top + math.log(np.exp(logs - top).sum()))


def _largest(plausible: Callable[[float], bool]) -> float:
    """Where in (0, 1) an error rate stops being plausible, rounded up."""
    low, high = 0.0, 1.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if plausible(middle) else (low, middle)
    return high
