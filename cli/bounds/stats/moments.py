"""Limits for a loss between 0 and 1 from its variance and from what one more row could do to it.

`tail` is the probability with which each limit, taken alone, may fail.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from bounds.stats.arrays import Floats, Ints, Mask
from bounds.stats.limits import Limits, bisect, normal_p, normal_quantile, ratio

# The shares of its wealth that each of a few bettors stakes on every row.
_BETS = np.array([0.9, 0.6, 0.3, 0.12, 0.04, 0.01])


@dataclass(frozen=True, eq=False)
class Moments:
    """What the influence of each row shows of a loss. Each array runs over classifiers."""

    variance: Floats  # by the luck of the rows, or of their groups
    delong: Floats  # the same of independent rows, with each class's degrees of freedom
    in_splits: Floats  # the variance of the fits' own losses, by what the rows of a split share
    on_probes: Floats  # the same, by the probe rows or by each split's own ranking
    apart: Floats  # what the rows would add to the variance if two fits were compared on them
    shift: Floats  # the shipped fit's loss on the probes, less the other fits' mean
    drift: Floats  # the same, if the loss goes in proportion to the balanced error
    differ: Floats  # in that proportion, the share of probes on which it and another fit differ
    unlike: Floats  # likewise, beyond the share on which two of those fits do
    easier: Floats  # likewise, by how much the fits do better on the probes than on held-out rows
    skew: Floats  # of a row's mistakes between fits, at what each is worth
    untied: Floats  # the share of pairs that a fit ties and the pooled ranking does not
    least: Floats  # the lowest reading of the loss that the fits' rankings leave open
    above: Floats  # one more row or group moves it at most 1 / (above + 1) of the way to 1
    below: Floats  # likewise to 0
    counted: Floats  # the rows that it is a share or a mean of
    right_counts: Floats  # in a share, how many wrong rows a right one weighs
    ranks: bool  # only the order of the scores counts
    by_shares: bool  # it depends on how common the classes are in the sample


@dataclass(frozen=True, eq=False)
class PairMoments:
    """The same variances, of differences."""

    variance: Floats
    delong: Floats
    alike: Floats  # the correlation of the two classifiers' losses from fit to fit


def sums(values: Floats, part: Ints, parts: int = 0) -> Floats:
    """Of each line of values, by the part that each is of."""
    parts = max(parts, int(part.max()) + 1)
    cells = part + parts * np.arange(len(values))[:, None]
    found = np.bincount(cells.ravel(), values.ravel(), len(values) * parts)
    return found.astype(np.float64, copy=False).reshape(-1, parts)


def upper(loss: Floats, variance: Floats, units: Floats, tail: float) -> Floats:
    """The beta quantile with the moments that one more unit, at the far end, would give.

    For a share of independent rows it is Clopper and Pearson's limit. Fay and Feuer (1997) treat
    weighted counts in the same way.
    """
    mean = np.clip(loss + (1 - loss) / (units + 1), 1e-15, 1 - 1e-15)
    spread = (units**2 * variance + units / (units + 1) * (1 - loss) ** 2) / (units + 1)
    size = np.maximum(ratio(mean * (1 - mean) * (units + 2), spread) - 1, 1e-3)
    limit = np.maximum(special.betainccinv(mean * size, (1 - mean) * size, tail), mean)
    return np.where(loss >= 1, 1.0, limit)


def difference(gap: Floats, variance: Floats, units: Floats, tail: float) -> Limits:
    """The differences that a score test accepts. At zero it is `difference_p`.

    As in Tango (1998), a true difference larger in size than the one seen takes units that were not
    seen, and they add to the variance. Such units may also outweigh a small, steady difference.
    """
    z, variance = normal_quantile(tail), variance + gap**2 / units
    slope = z**2 / units

    def reach(ahead: Floats) -> Floats:
        """`ahead` is the difference, signed so that this limit lies above it."""
        unseen = slope / 2 + np.sqrt(
            np.maximum(slope**2 / 4 + slope * (ahead - np.abs(ahead)) + z**2 * variance, 0)
        )
        seen = z * np.sqrt(variance)
        return np.maximum(np.where(ahead + seen > np.abs(ahead), unseen, seen), slope)

    return np.maximum(gap - reach(-gap), -1), np.minimum(gap + reach(gap), 1)


def difference_p(gap: Floats, variance: Floats, units: Floats) -> Floats:
    """Two-sided. For shares of the same rows it is about McNemar's normal test."""
    squares = gap**2 / (variance + gap**2 / units + 1e-300)
    return normal_p(np.sqrt(np.minimum(squares, np.abs(gap) * units)))


def betting(mean: Floats, variance: Floats, rows: Floats, tail: float) -> Limits:
    """For a mean of independent values between 0 and 1, whose `variance` is that of the mean.

    Waudby-Smith and Ramdas (2024): bets against the true mean seldom grow by 1 / tail. Fan, Grama
    and Liu's (2015) inequality bounds their growth from below by these two moments.
    """
    bets = _BETS[:, None]

    def from_below(seen: Floats) -> Floats:
        def accepted(true: Floats) -> Mask:
            true = np.maximum(true, 1e-100)
            gain = (seen - true) / true
            square = gain**2 + rows * variance / true**2
            growth = rows * (bets * gain + (np.log1p(-bets) + bets) * square)
            return np.asarray(np.exp(np.minimum(growth, 100)).mean(axis=0) * tail < 1)

        return bisect(accepted, seen, 0.0, steps=30)

    return from_below(mean), 1 - from_below(1 - mean)
